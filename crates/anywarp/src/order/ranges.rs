//! For one stream and one kind of access: the last submission that touched each byte.

use std::collections::BTreeMap;
use std::ops::Range;

/// With more ranges than this, they are merged into one, which errs towards waiting.
const MAX_RANGES: usize = 1 << 18;

#[derive(Debug, Default)]
pub(super) struct Ranges {
    /// The newest range. A buffer that is always used whole never needs `older`.
    newest: Range<usize>,
    /// Its submission, and so the last of all; 0 if there is none.
    pub(super) last: u64,
    /// Disjoint ranges by their start, with their end and submission. `newest` may shadow them.
    older: BTreeMap<usize, (usize, u64)>,
}

impl Ranges {
    /// `number` is no lower than any before it.
    #[inline]
    pub(super) fn insert(
        &mut self,
        range: Range<usize>,
        number: u64,
        completed: impl FnOnce() -> u64,
    ) {
        if self.last != 0 && (self.newest.start < range.start || self.newest.end > range.end) {
            self.archive(completed());
        }
        (self.newest, self.last) = (range, number);
    }

    #[inline(never)]
    fn archive(&mut self, completed: u64) {
        let Range { start, end } = self.newest;
        if self.last <= completed {
            return self.older.clear();
        }
        if let Some((_, number)) = self.older.get_mut(&start).filter(|(old_end, _)| *old_end == end)
        {
            *number = self.last;
            return;
        }
        while let Some((&old_start, &(old_end, number))) = self.older.range(..end).next_back() {
            if old_end <= start {
                break;
            }
            if old_end > end {
                self.older.insert(end, (old_end, number));
            }
            if old_start < start {
                self.older.insert(old_start, (start, number));
            } else {
                self.older.remove(&old_start);
            }
        }
        self.older.insert(start, (end, self.last));
        if self.older.len() > MAX_RANGES {
            self.older.retain(|_, (_, number)| *number > completed);
            if self.older.len() > MAX_RANGES / 2 {
                self.older = [(0, (usize::MAX, self.last))].into();
            }
        }
    }

    /// The last submission that overlaps `range`, or 0. If more than `max_scanned` ranges overlap,
    /// it returns the last submission of all, which errs towards waiting.
    pub(super) fn last_in(&self, range: &Range<usize>, max_scanned: usize) -> u64 {
        if self.newest.start < range.end && range.start < self.newest.end {
            return self.last;
        }
        let before = self.older.range(..range.end).rev();
        let mut overlapping =
            before.take_while(|(_, (end, _))| *end > range.start).map(|(_, (_, number))| *number);
        let last = overlapping.by_ref().take(max_scanned).max().unwrap_or(0);
        if overlapping.next().is_some() { self.last } else { last }
    }
}
