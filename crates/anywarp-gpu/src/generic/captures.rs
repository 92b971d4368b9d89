//! Captures what other libraries enqueue on a stream, as a graph.

use crate::driver::Driver;
use anywarp_hal::{Capture, Result, Stream};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, LazyLock, Mutex, PoisonError};

/// Keeps captures and context-wide waits apart, since the driver fails both if they overlap. Any
/// number of either kind may run together.
#[derive(Default)]
pub(super) struct Captures {
    /// How many captures are under way, or if negative, how many waits.
    balance: Mutex<isize>,
    changed: Condvar,
}

/// A capture or a wait that is under way. It ends when this is dropped, even by a panic.
struct Turn<'a>(&'a Captures, isize);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.0.balance.lock().unwrap_or_else(PoisonError::into_inner) -= self.1;
        self.0.changed.notify_all();
    }
}

impl Captures {
    /// Those of a new context, which it shares with all others if the driver has one list of them.
    pub(super) fn of_context<D: Driver>() -> Arc<Self> {
        static OF_PROCESS: LazyLock<Arc<Captures>> = LazyLock::new(Arc::default);
        if D::HAS_ONE_LIST_OF_CAPTURES { OF_PROCESS.clone() } else { Arc::default() }
    }

    /// Runs `code` as a capture if `side` is 1, or as a wait if it is -1.
    fn on_side<T>(&self, side: isize, code: impl FnOnce() -> T) -> T {
        let balance = self.balance.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.changed.wait_while(balance, |balance| *balance * side < 0);
        *waited.unwrap_or_else(PoisonError::into_inner) += side;
        let _turn = Turn(self, side);
        code()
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
