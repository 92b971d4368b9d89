//! Loaded code: modules, and the kernels and globals in them.
//!
//! A module is PTX for the vector engine, or a shared object for the reference engine.

mod image;
mod library;
mod lines;
mod object;
mod ptx;

use anywarp_compile::vector::Deferred;
use anywarp_hal::{DeviceInfo, Global, Kernel, Result};
use anywarp_pool::sync::lock;
pub(crate) use object::{Object, ObjectKernel};
pub(crate) use ptx::{Ptx, PtxKernel};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

enum Code {
    Object(Arc<Object>),
    Ptx(Arc<Ptx>),
    /// Each kernel becomes a module of PTX by itself, when it is first asked for.
    Deferred(Deferred),
}

pub(crate) struct Module {
    code: Code,
    /// What deferred code has become so far.
    parts: Mutex<Vec<Arc<Ptx>>>,
    functions: Mutex<HashMap<String, Arc<Function>>>,
}

pub(crate) enum Compiled {
    Object(ObjectKernel),
    Ptx(Box<PtxKernel>),
}

pub(crate) struct Function {
    pub(crate) kernel: Kernel,
    pub(crate) compiled: Compiled,
    pub(crate) param_sizes: Vec<u32>,
    pub(crate) static_shared: u32,
    pub(crate) max_threads: u32,
    /// The bits of the seconds that one thread took in the last launch; 0 before the first.
    seconds_per_thread: AtomicU64,
    pub(crate) futile_sites: crate::host::engine::regrouping::FutileSites,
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
        } else if let Some(deferred) = Deferred::read(bytes) {
            Code::Deferred(deferred)
        } else {
            Code::Ptx(Ptx::load(bytes, device)?.into())
        };
        Ok(Self { code, parts: Mutex::default(), functions: Mutex::default() })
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
            Code::Deferred(deferred) => {
                let part = Arc::new(Ptx::load(&deferred.ptx(&kernel.symbol)?, device)?);
                part.function(kernel).inspect(|_| lock(&self.parts).push(part.clone()))?
            }
        });
        functions.insert(kernel.symbol.clone(), function.clone());
        Ok(function)
    }

    /// For the checker: the addresses of the variable that holds this one, and whether kernels may write it.
    pub(crate) fn variable_at(&self, address: usize) -> Option<(Range<usize>, bool)> {
        let find = |ptx: &Ptx| {
            let found = ptx.landmarks.iter().find(|(_, range, _)| range.contains(&address));
            found.map(|(_, range, is_writable)| (range.clone(), *is_writable))
        };
        match &self.code {
            Code::Object(_) => None,
            Code::Ptx(ptx) => find(ptx),
            Code::Deferred(_) => lock(&self.parts).iter().find_map(|ptx| find(ptx)),
        }
    }

    pub(crate) fn global(&self, symbol: &str) -> Result<Global> {
        let found = match &self.code {
            Code::Object(object) => object.global(symbol),
            Code::Ptx(ptx) => ptx.global(symbol),
            Code::Deferred(_) => None,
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
