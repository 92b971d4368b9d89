//! Captures what other libraries enqueue on a stream, as a graph.

use crate::driver::Driver;
use anywarp_hal::{Capture, Result, Stream};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, PoisonError};

/// Keeps a context's captures and its context-wide waits apart, since the driver fails both if they
/// overlap. Any number of either kind may run together.
#[derive(Default)]
pub(super) struct Captures {
    /// How many captures are under way, or if negative, how many waits.
    balance: Mutex<isize>,
    changed: Condvar,
}

impl Captures {
    /// Runs `code` as a capture if `side` is 1, or as a wait if it is -1.
    fn on_side<T>(&self, side: isize, code: impl FnOnce() -> T) -> T {
        let lock = || self.balance.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.changed.wait_while(lock(), |balance| *balance * side < 0);
        *waited.unwrap_or_else(PoisonError::into_inner) += side;
        let result = code();
        *lock() -= side;
        self.changed.notify_all();
        result
    }

    /// Runs `wait` at a time when no capture is under way.
    pub(super) fn with_none<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.on_side(-1, wait)
    }

    /// # Safety
    /// The stream is alive and nobody else uses it, and its context is current.
    pub(super) unsafe fn run<D: Driver>(
        &self,
        stream: Stream,
        code: &mut dyn FnMut(),
    ) -> Result<Capture> {
        let mut ran = Ok(());
        // SAFETY: the stream is alive, and its context is current.
        let captured = self.on_side(1, || unsafe {
            D::begin_capture(stream)?;
            ran = catch_unwind(AssertUnwindSafe(code));
            D::end_capture(stream)
        });
        if let Err(panic) = ran {
            // SAFETY: the graph has just been made, and nothing else has it.
            let _ = captured.and_then(|graph| unsafe { D::destroy_graph(graph) });
            resume_unwind(panic);
        }
        captured
    }
}
