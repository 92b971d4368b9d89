//! Loaded code: modules, and the kernels and globals in them.
//!
//! A module is PTX for the vector engine, or a shared object for the reference engine.

mod image;
mod library;
mod lines;
mod object;
mod ptx;

use anywarp_hal::{DeviceInfo, Global, Kernel, Result};
use anywarp_pool::sync::lock;
pub(crate) use object::{Object, ObjectKernel};
pub(crate) use ptx::{Ptx, PtxKernel};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

pub(crate) enum Code {
    Object(Arc<Object>),
    Ptx(Arc<Ptx>),
}

pub(crate) struct Module {
    pub(crate) code: Code,
    functions: Mutex<HashMap<String, Arc<Function>>>,
}

pub(crate) enum Compiled {
    Object(ObjectKernel),
    Ptx(PtxKernel),
}

pub(crate) struct Function {
    pub(crate) kernel: Kernel,
    pub(crate) compiled: Compiled,
    pub(crate) param_sizes: Vec<u32>,
    pub(crate) static_shared: u32,
    pub(crate) max_threads: u32,
    /// The bits of the seconds that one thread took in the last launch; 0 before the first.
    seconds_per_thread: AtomicU64,
}

impl Module {
    /// # Safety
    /// `bytes` is what anywarp's compiler made, or isn't a shared object at all.
    pub(crate) unsafe fn load(bytes: &[u8], device: &DeviceInfo) -> Result<Self> {
        let code = if bytes.starts_with(b"\x7fELF") {
            let image = image::Image::read(bytes)?;
            // SAFETY: `Image` has removed everything that loading would run.
            let library = unsafe { library::Library::open(image.bytes()) }?;
            // SAFETY: anywarp's compiler made it.
            match unsafe { Ptx::text_in(&library) }.map(|text| Ptx::load(text, device)) {
                Some(ptx) => Code::Ptx(ptx?.with_precompiled(library).into()),
                None => Code::Object(Object::new(image, library).into()),
            }
        } else {
            Code::Ptx(Ptx::load(bytes, device)?.into())
        };
        Ok(Self { code, functions: Mutex::default() })
    }

    /// The function lives as long as the module.
    pub(crate) fn function(&self, kernel: &Kernel, device: &DeviceInfo) -> Result<Arc<Function>> {
        let mut functions = lock(&self.functions);
        if let Some(known) = functions.get(&kernel.symbol) {
            return Ok(known.clone());
        }
        let function = Arc::new(match &self.code {
            Code::Object(object) => object.function(kernel, device)?,
            Code::Ptx(ptx) => ptx.function(kernel)?,
        });
        functions.insert(kernel.symbol.clone(), function.clone());
        Ok(function)
    }

    pub(crate) fn global(&self, symbol: &str) -> Result<Global> {
        let found = match &self.code {
            Code::Object(object) => object.global(symbol),
            Code::Ptx(ptx) => ptx.global(symbol),
        };
        found.ok_or_else(|| {
            anywarp_hal::Error::new(
                anywarp_hal::Cause::NotFound,
                format!("the module has no global `{symbol}`"),
            )
        })
    }
}

impl Function {
    pub(crate) fn seconds_per_thread(&self) -> Option<f64> {
        Some(f64::from_bits(self.seconds_per_thread.load(Relaxed))).filter(|&seconds| seconds > 0.0)
    }

    pub(crate) fn set_seconds_per_thread(&self, seconds: f64) {
        self.seconds_per_thread.store(seconds.to_bits(), Relaxed);
    }
}
