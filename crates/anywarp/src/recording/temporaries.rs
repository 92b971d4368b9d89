//! The buffers that were allocated in a recording, so that a later one can have the memory of one
//! that has been dropped. The edges then order its uses after the old one's, as for any conflict.

use super::Node;
use crate::RawDeviceBuffer;
use crate::memory::Recorded;
use crate::order::Key;
use crate::pools::Blocks;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::sync::Arc;

/// How many of a size's newest buffers are looked at for one that has been dropped.
const SEARCH: usize = 64;
/// Sharing memory orders work that could have overlapped. So it starts only once this many buffers
/// of a size are spare...
const SPARE: usize = 8;
/// ...or this many bytes.
const SPARE_BYTES: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Temporaries {
    /// By pool and length, the oldest first. Only those of one length share, so that
    /// `replace_buffer` meets no use that is partly in a buffer.
    made: FxHashMap<(usize, usize), VecDeque<Recorded>>,
    /// For each, how many handles this recording has. Another graph may still need its contents.
    handles: FxHashMap<Key, usize>,
}

fn kind(pool: &Arc<Blocks>, bytes: usize) -> (usize, usize) {
    (Arc::as_ptr(pool).addr(), bytes)
}

impl Temporaries {
    pub(super) fn add(&mut self, pool: &Arc<Blocks>, buffer: &RawDeviceBuffer) {
        self.handles.insert(buffer.key(), 1);
        self.made.entry(kind(pool, buffer.len())).or_default().push_back(Recorded::new(buffer));
    }

    pub(super) fn note_uses(&mut self, node: &Node) {
        for used in node.uses.iter().filter(|_| !self.made.is_empty()) {
            self.handles.entry(used.buffer.key()).and_modify(|count| *count += 1);
        }
    }

    /// A new handle to a buffer that nothing but this recording has.
    pub(super) fn reuse(&mut self, pool: &Arc<Blocks>, bytes: usize) -> Option<RawDeviceBuffer> {
        let made = self.made.get_mut(&kind(pool, bytes))?;
        let is_spare = |&at: &usize| made[at].is_held_only_by(self.handles[&made[at].key()]);
        let mut spare = (made.len().saturating_sub(SEARCH)..made.len()).filter(is_spare);
        let oldest = spare.next()?;
        let count = 1 + spare.count();
        let buffer =
            made.remove(Some(oldest).filter(|_| count >= SPARE || count * bytes >= SPARE_BYTES)?)?;
        let handle = RawDeviceBuffer::clone(&buffer);
        made.push_back(buffer);
        Some(handle)
    }
}
