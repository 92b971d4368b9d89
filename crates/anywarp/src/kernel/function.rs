//! A kernel that is loaded and ready to launch.

use crate::loaded::{Kernel, Param};
use crate::sync::lock;
use crate::types::{Accepted, TypeCode};
use crate::{Context, Error, Module, Result};
use anywarp_hal as hal;
use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;

/// A kernel, from [`Module::function`]. Cloning is cheap.
#[derive(Clone)]
pub struct Function {
    pub(super) kernel: Arc<Kernel>,
    pub(super) module: Module,
}

impl Function {
    /// Its name, such as `ops::saxpy<float>`.
    pub fn name(&self) -> &str {
        &self.kernel.name
    }

    /// Its name and parameter types, such as `scale(int, float*)`.
    pub fn signature(&self) -> String {
        let name = self.name();
        let types: Vec<_> =
            self.params().unwrap_or_default().iter().map(Param::type_name).collect();
        if name.ends_with(')') || self.params().is_none() {
            name.into()
        } else {
            format!("{name}({})", types.join(", "))
        }
    }

    /// Its parameters, or `None` for vendor code that doesn't describe them.
    pub fn params(&self) -> Option<&[Param]> {
        self.kernel.params.as_deref()
    }

    /// The module that it is in.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The context that it belongs to.
    #[inline]
    pub fn context(&self) -> &Context {
        self.module.context()
    }

    /// The native function, such as a `CUfunction`. It stays alive as long as this one.
    pub fn as_raw(&self) -> *mut c_void {
        self.kernel.native.0 as *mut c_void
    }

    /// The most threads that a block of it can have.
    pub fn max_threads_per_block(&self) -> u32 {
        self.kernel.info.max_threads_per_block
    }

    /// Its static shared memory, in bytes.
    pub fn static_shared_memory(&self) -> u32 {
        self.kernel.info.static_shared
    }

    /// Its registers per thread, or 0 on the CPU.
    pub fn registers(&self) -> u32 {
        self.kernel.info.registers
    }

    /// Its local memory per thread, in bytes, spilled registers included.
    pub fn local_memory(&self) -> u32 {
        self.kernel.info.local_memory
    }

    /// How many blocks of `threads`, with `shared` bytes of dynamic shared memory each, one
    /// multiprocessor holds at once.
    pub fn occupancy(&self, threads: u32, shared: usize) -> Result<u32> {
        self.check_block(threads.into(), shared)?;
        // SAFETY: the function is alive while `self` is.
        self.context()
            .state()
            .call(|backend| unsafe { backend.occupancy(self.native(), threads, shared as u32) })
    }

    /// The largest block with which a multiprocessor holds the most threads.
    pub fn suggested_block_size(&self, shared: usize) -> Result<u32> {
        let (most, warp) = (self.max_threads_per_block(), self.context().device().warp_size());
        let sizes = (1..=most.div_ceil(warp)).map(|warps| most.min(warps * warp));
        let resident =
            sizes.map(|threads| Ok((self.occupancy(threads, shared)? * threads, threads)));
        Ok(resident
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .max()
            .map_or(most, |(_, threads)| threads))
    }

    #[inline]
    pub(crate) fn native(&self) -> hal::Function {
        self.kernel.native
    }

    #[inline]
    pub(crate) fn codes(&self) -> Option<&[TypeCode]> {
        self.kernel.codes.as_deref()
    }

    /// The caller has checked that there is a parameter at `index`.
    #[inline]
    pub(crate) fn accepted(&self, index: usize) -> &Accepted {
        &self.kernel.accepted[index]
    }

    #[inline]
    pub(super) fn limits(&self) -> &[[u32; 3]; 2] {
        &self.kernel.limits
    }

    /// Fails unless a block can be like this, and opts in to the shared memory if that is needed.
    #[inline]
    pub(super) fn check_block(&self, threads: u64, shared: usize) -> Result<()> {
        if threads == 0 || threads > self.kernel.info.max_threads_per_block.into() {
            return Err(self.wrong_thread_count(threads));
        }
        if shared > self.kernel.allowed_shared.load(Ordering::Acquire) as usize {
            self.allow_shared(shared)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn wrong_thread_count(&self, threads: u64) -> Error {
        let most = self.max_threads_per_block();
        self.refusal(format_args!(
            "a block has {threads} threads, and this kernel's limit is from 1 to {most}"
        ))
    }

    #[cold]
    fn allow_shared(&self, shared: usize) -> Result<()> {
        let (fixed, limit) =
            (self.static_shared_memory(), self.context().device().max_shared_memory());
        let Some(shared) =
            u32::try_from(shared).ok().filter(|&shared| shared <= limit.saturating_sub(fixed))
        else {
            return Err(self.refusal(format_args!(
                "a block has {shared} bytes of dynamic and {fixed} of static shared memory, and the device's limit is {limit} together"
            )));
        };
        self.context().state().call(|backend| {
            let _allowing = lock(&self.kernel.allowing);
            if shared > self.kernel.allowed_shared.load(Ordering::Acquire) {
                // SAFETY: the function is alive while `self` is.
                unsafe { backend.allow_shared(self.native(), shared)? };
                self.kernel.allowed_shared.store(shared, Ordering::Release);
            }
            Ok(())
        })
    }

    #[cold]
    pub(super) fn refusal(&self, why: fmt::Arguments<'_>) -> Error {
        Error::invalid(format!("can't launch `{}`: {why}", self.name()))
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Function({})", self.signature())
    }
}
