//! Memory that another library has let go of, though work that it has enqueued may still use it.
//!
//! That work is on streams that we don't know, or that are gone by now, so only a wait for the
//! whole context covers it. Such a wait ends any stream capture that is under way, and no driver
//! tells whether there is one. So letting go never waits. The memory is held back until the user
//! synchronises or trims, or until an allocation can't do without it.

use super::{Owner, State};
use crate::Result;
use crate::process;
use crate::sync::lock;

/// A new allocation first releases what is held back, once that is more than the device's memory
/// divided by this...
const MAX_SHARE: u64 = 16;
/// ...or once this many allocations are held back.
const MAX_COUNT: usize = 4096;

/// What is held back. Dropping an owner releases its memory.
#[derive(Default)]
pub(super) struct Returned {
    owners: Vec<Owner>,
    bytes: usize,
}

impl State {
    /// Keeps `owner`, which has this many bytes, until all work so far in the context has
    /// completed.
    pub(crate) fn hold_back(&self, owner: Owner, bytes: usize) {
        if process::is_forked() {
            return std::mem::forget(owner);
        }
        let mut returned = lock(&self.returned);
        returned.owners.push(owner);
        returned.bytes += bytes;
    }

    /// Waits for all work in the context, and then releases what was held back before the wait.
    pub(super) fn wait_for_all(&self) -> Result<()> {
        let mut covered = std::mem::take(&mut *lock(&self.returned));
        // No thread can record native work during the driver's wait. So the streams are waited for
        // first, in case they are in a collective whose other part is yet to be recorded.
        let streams = self.last_submissions().iter().try_for_each(|last| self.order.wait(last));
        let waited = streams.map_err(Into::into);
        waited.and_then(|()| self.call(|backend| backend.synchronize())).inspect_err(|_| {
            let mut returned = lock(&self.returned);
            returned.owners.append(&mut covered.owners);
            returned.bytes += covered.bytes;
        })
    }

    /// Releases what is held back, and returns whether there was any. Only then does it wait.
    pub(crate) fn take_back(&self) -> Result<bool> {
        self.enter()?;
        if lock(&self.returned).owners.is_empty() {
            return Ok(false);
        }
        self.wait_for_all().map(|()| true)
    }

    /// Whether so much is held back that new memory shouldn't be asked of the driver first.
    pub(crate) fn holds_back_much(&self) -> bool {
        if process::is_forked() {
            return false;
        }
        let returned = lock(&self.returned);
        returned.owners.len() >= MAX_COUNT
            || returned.bytes as u64 > self.device.total_memory() / MAX_SHARE
    }
}
