//! The recordings that a thread is in. A call of the host's that would seem to wait for recorded
//! work is refused, since that work runs only when its graph is replayed.

use super::State;
use crate::{Error, Result};
use anywarp_hal::Mode;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

thread_local! {
    static ACTIVE: RefCell<Vec<Arc<dyn Recording>>> = const { RefCell::new(Vec::new()) };
}

/// Bytes that recorded work uses. Two touches can overlap only if they have the same `space`, which
/// is one of the constants below or the index of a module's key.
#[derive(Clone, Debug)]
pub(crate) struct Touch {
    pub(crate) space: usize,
    pub(crate) range: Range<usize>,
    pub(crate) mode: Mode,
}

impl Touch {
    /// The space of ordinary buffers, in which ranges are device addresses.
    pub(crate) const MEMORY: usize = usize::MAX;
    /// A space that all native work writes, which keeps that work in order.
    pub(crate) const LIBRARIES: usize = usize::MAX - 1;
}

pub(crate) trait Recording {
    /// Whether it is of this context, and holds work that the access would have to wait for. With
    /// no access, any work counts.
    fn holds_up(&self, state: &State, access: Option<&Touch>) -> bool;
}

/// While it lives, this thread counts as being in a recording.
pub(crate) struct InRecording(());

impl InRecording {
    pub(crate) fn new(recording: Arc<dyn Recording>) -> Self {
        let _ = ACTIVE.try_with(|active| active.borrow_mut().push(recording));
        Self(())
    }
}

impl Drop for InRecording {
    fn drop(&mut self) {
        let _ = ACTIVE.try_with(|active| active.borrow_mut().pop());
    }
}

impl State {
    /// Fails if this thread is recording work that the host's `call` would seem to wait for.
    pub(crate) fn check_not_recorded(&self, access: Option<&Touch>, call: &str) -> Result<()> {
        let holds_up = |recording: &Arc<dyn Recording>| recording.holds_up(self, access);
        match ACTIVE.try_with(|active| active.borrow().iter().any(holds_up)) {
            Ok(true) => Err(too_early(call)),
            _ => Ok(()),
        }
    }
}

pub(crate) fn too_early(call: &str) -> Error {
    Error::invalid(format!(
        "can't {call} while recording, since recorded work runs only when the graph is replayed; \
         do it after `record` returns"
    ))
}
