//! The buffers that were allocated in a recording, so that a later one can have the memory of one
//! that has been dropped. The edges then order its uses after the old one's, as for any conflict.
//!
//! Nobody can tell then whether the later one will outlive the recording. If it does, its contents must
//! last from one replay to the next, so each replay sets them aside while the old ones have the memory.

use super::Node;
use crate::memory::Recorded;
use crate::order::Key;
use crate::pools::Blocks;
use crate::{RawDeviceBuffer, Result};
use anywarp_hal::{Command, Mode};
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
    /// For each that is shared, how many nodes there were when its newest owner got it, and its pool.
    shared: FxHashMap<Key, (usize, Arc<Blocks>)>,
}

/// The copies that keep the contents of one buffer.
pub(super) struct Rescue {
    /// It comes before all nodes.
    pub(super) save: Node,
    /// It comes before the node `before`.
    pub(super) restore: Node,
    pub(super) before: usize,
}

fn copy(src: &RawDeviceBuffer, dst: &RawDeviceBuffer) -> Node {
    let command = Command::Copy { dst: dst.address(), src: src.address(), bytes: src.len() };
    Node::of_command(command, &[(dst, Mode::Write), (src, Mode::Read)])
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

    /// A new handle to a buffer that nothing but this recording has, which so far has so many `nodes`.
    pub(super) fn reuse(
        &mut self,
        pool: &Arc<Blocks>,
        bytes: usize,
        nodes: usize,
    ) -> Option<RawDeviceBuffer> {
        let made = self.made.get_mut(&kind(pool, bytes))?;
        let is_spare = |&at: &usize| made[at].is_held_only_by(self.handles[&made[at].key()]);
        let mut spare = (made.len().saturating_sub(SEARCH)..made.len()).filter(is_spare);
        let oldest = spare.next()?;
        let count = 1 + spare.count();
        let buffer =
            made.remove(Some(oldest).filter(|_| count >= SPARE || count * bytes >= SPARE_BYTES)?)?;
        let handle = RawDeviceBuffer::clone(&buffer);
        made.push_back(buffer);
        self.shared.insert(handle.key(), (nodes, pool.clone()));
        Some(handle)
    }

    /// One for each shared buffer that somebody still has, in the order of their restoring.
    pub(super) fn rescues(&self) -> Result<Vec<Rescue>> {
        let mut rescues = Vec::new();
        for buffer in self.made.values().flatten() {
            if let Some((before, pool)) = self.shared.get(&buffer.key())
                && !buffer.is_held_only_by(self.handles[&buffer.key()])
            {
                let aside =
                    RawDeviceBuffer::pooled(buffer.context(), pool, None, buffer.len(), false)?;
                let (save, restore) = (copy(buffer, &aside), copy(&aside, buffer));
                rescues.push(Rescue { save, restore, before: *before });
            }
        }
        rescues.sort_by_key(|rescue| rescue.before);
        Ok(rescues)
    }
}
