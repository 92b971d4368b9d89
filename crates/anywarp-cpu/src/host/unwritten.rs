//! The memory of a checked context that was allocated without being written.
//!
//! Such memory is filled with [`UNWRITTEN`](anywarp_hal::UNWRITTEN), and a word counts as unwritten while
//! it is in these ranges and still holds that. So a kernel's or a library's stores need no bookkeeping,
//! unless they store that very value.

use std::collections::BTreeMap;
use std::ops::Range;

/// Each range's end, by its start. No two overlap.
#[derive(Debug, Default)]
pub(crate) struct Unwritten(BTreeMap<usize, usize>);

impl Unwritten {
    pub(crate) fn add(&mut self, range: Range<usize>) {
        self.remove(range.clone());
        self.0.extend((!range.is_empty()).then_some((range.start, range.end)));
    }

    pub(crate) fn remove(&mut self, range: Range<usize>) {
        while let Some(Range { start, end }) = self.last_overlapping(&range) {
            self.0.remove(&start);
            let rest = [(start, range.start), (range.end, end)];
            self.0.extend(rest.into_iter().filter(|(start, end)| start < end));
        }
    }

    pub(crate) fn overlaps(&self, range: &Range<usize>) -> bool {
        self.last_overlapping(range).is_some()
    }

    fn last_overlapping(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let (&start, &end) = self.0.range(..range.end).next_back()?;
        (end > range.start && !range.is_empty()).then_some(start..end)
    }
}

#[cfg(test)]
mod tests {
    use super::Unwritten;

    #[test]
    fn removing_splits_and_shortens_ranges() {
        let mut ranges = Unwritten::default();
        ranges.add(10..50);
        ranges.add(60..70);
        ranges.remove(20..30);
        ranges.remove(45..65);
        assert_eq!(Vec::from_iter(ranges.0.clone()), [(10, 20), (30, 45), (65, 70)]);
        assert!(ranges.overlaps(&(19..30)) && !ranges.overlaps(&(20..30)));
    }
}
