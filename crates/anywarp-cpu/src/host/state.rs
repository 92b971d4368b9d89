//! What a context shares with the threads that run its work.

use super::memory::Memory;
use super::module::Module;
use anywarp_hal::{Cause, DeviceInfo, Error, Result};
use anywarp_pool::Pool;
use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

pub(crate) struct ContextState {
    pub(crate) info: DeviceInfo,
    pub(crate) pool: Arc<Pool>,
    pub(crate) memory: Mutex<Memory>,
    pub(crate) modules: Mutex<HashMap<usize, Arc<Module>>>,
    fault: OnceLock<Error>,
}

impl ContextState {
    pub(crate) fn new(info: DeviceInfo, pool: Arc<Pool>) -> Self {
        let memory = Mutex::new(Memory::new(info.total_memory));
        Self { info, pool, memory, modules: Mutex::default(), fault: OnceLock::new() }
    }

    /// Faults the context for good. Only the first fault is kept, so later ones aren't even
    /// described.
    pub(crate) fn fail(&self, describe: impl FnOnce() -> Error) {
        self.fault.get_or_init(describe);
    }

    /// Faults the context after a panic of ours. The payload is leaked, since dropping it may
    /// panic.
    pub(crate) fn fail_with_panic(&self, panic: Box<dyn Any + Send>) {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        self.fail(|| {
            Error::new(Cause::Fault, format!("the CPU device panicked: {text}"))
                .note("this is a bug in anywarp; please report it, and open a new context")
        });
        std::mem::forget(panic);
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.fault.get().is_some()
    }

    pub(crate) fn health(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(fault.clone()))
    }
}
