//! Lets a library report that work which it enqueued has failed.

use crate::{Context, Error};

/// A context's suspension, from [`Context::suspend`]. If it is dropped, that lasts for good.
#[derive(Debug)]
pub struct Suspension {
    context: Context,
    id: u64,
}

impl Context {
    /// Makes every call on the context return `error`, as after a fault: waits that end from now on
    /// included. Meanwhile no memory is released or reused. Work that was enqueued before still
    /// runs.
    ///
    /// It is for a library whose enqueued work has failed, so that nobody takes what that left in a
    /// buffer for a result. It may be called from a stream's callback.
    pub fn suspend(&self, error: Error) -> Suspension {
        Suspension { context: self.clone(), id: self.state().order.suspensions.add(error.0) }
    }
}

impl Suspension {
    /// Makes the context usable again, unless it has another suspension or a fault.
    pub fn lift(self) {
        self.context.state().resume(self.id);
    }
}
