//! The driver's contexts. All share the one session, and each owns what was made while it was current.

use super::Session;
use super::texture::Sampled;
use super::unit::Registration;
use crate::abi::*;
use crate::handle::{Handle, Object};
use crate::status::Status;
use std::cell::Cell;
use std::sync::LazyLock;

pub(crate) struct Context;

impl Object for Context {
    const UNKNOWN: Status = Status::Own(CUDA_ERROR_INVALID_CONTEXT);
    const IS_THE_DEVICES: bool = false;
}

thread_local! {
    pub(crate) static CURRENT_CONTEXT: Cell<CUcontext> = const { Cell::new(Handle::NULL) };
}

pub(crate) static PRIMARY_CONTEXT: LazyLock<CUcontext> = LazyLock::new(|| Handle::new(Context));

/// The context that this thread works in: the current one, or else the primary one.
pub(crate) fn working_context() -> CUcontext {
    Some(CURRENT_CONTEXT.get()).filter(|it| it.0 != 0).unwrap_or_else(|| *PRIMARY_CONTEXT)
}

impl Session {
    /// Destroys what one context owns. Pools, virtual memory and graphs belong to no context, as in CUDA.
    pub(crate) fn empty_context(&self, context: CUcontext) {
        // After a fault it isn't known what still runs, so all is kept until the session ends.
        if self.wait_for_all().is_err() {
            return;
        }
        cudaStream_t::made_in(context).for_each(|it| _ = self.destroy_stream(it));
        CUmodule::made_in(context).for_each(|it| _ = it.take().map(|unit| unit.unload(self)));
        Registration::unload_from(self, context);
        cudaEvent_t::made_in(context).for_each(|it| _ = it.take());
        cudaArray_t::made_in(context).for_each(|it| _ = it.take());
        Handle::<Sampled>::made_in(context).for_each(|it| _ = it.take());
        _ = self.free_all_of(context);
    }
}
