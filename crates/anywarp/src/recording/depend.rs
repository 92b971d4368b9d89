//! Finds which earlier nodes a new one must wait for, from the bytes that each touches.
//!
//! Where many nodes would each wait for many, a join node is put between them, so time and edges
//! grow no faster than the nodes.

use super::reach::{Nodes, Reach};
use crate::order::conflicts;
use crate::state::Touch;
use anywarp_hal::Mode;
use std::collections::BTreeMap;
use std::ops::Range;

/// How many segments a read spans, or readers a split copies, before they are joined.
const MANY: usize = 32;

/// Bytes that all have the same history.
#[derive(Clone, Default)]
struct Segment {
    end: usize,
    writer: Option<u32>,
    /// The nodes that have read the bytes since the writer. They all follow the writer, so a node
    /// that waits for them needs no edge to it.
    readers: Vec<u32>,
}

impl Segment {
    /// The nodes that an access must follow.
    fn before(&self, mode: Mode) -> impl Iterator<Item = u32> {
        let readers = if conflicts(Mode::Read, mode) { &self.readers[..] } else { &[] };
        readers.iter().copied().chain(self.writer.filter(|_| readers.is_empty()))
    }
}

#[derive(Default)]
pub(super) struct Dependencies {
    /// Disjoint, by their space and start.
    segments: BTreeMap<(usize, usize), Segment>,
    reach: Reach,
}

impl Dependencies {
    /// Adds a node, and perhaps joins around it. Returns its index.
    pub(super) fn add(&mut self, touches: &[Touch]) -> u32 {
        let mut after = Nodes::new();
        for touch in touches {
            if let Some(segment) = self.exactly(touch) {
                after.extend(segment.before(touch.mode));
                continue;
            }
            self.isolate(touch);
            after.extend(self.overlapping(touch).flat_map(|segment| segment.before(touch.mode)));
        }
        let node = self.reach.add(after);
        for touch @ &Touch { space, range: Range { start, end }, mode } in touches {
            if let Some(segment) = self.exactly(touch) {
                if mode == Mode::Write {
                    segment.writer = Some(node);
                    segment.readers.clear();
                } else {
                    segment.readers.push(node);
                }
                continue;
            }
            // Another of the node's touches may have merged segments across this one's ends.
            self.isolate(touch);
            if mode == Mode::Write {
                self.take(touch);
                let segment = Segment { end, writer: Some(node), readers: Vec::new() };
                self.segments.insert((space, start), segment);
                continue;
            }
            let mut at = start;
            while at < end {
                let next = self.segments.range((space, at)..(space, end)).next();
                let gap = Segment { end: next.map_or(end, |(key, _)| key.1), ..Segment::default() };
                let segment = self.segments.entry((space, at)).or_insert(gap);
                segment.readers.push(node);
                at = segment.end;
            }
        }
        node
    }

    /// For each node, joins included, the nodes that it waits for.
    pub(super) fn into_edges(self) -> Vec<Nodes> {
        self.reach.after
    }

    /// Whether the access would have to follow some node.
    pub(super) fn holds_up(&self, touch: &Touch) -> bool {
        self.overlapping(touch).any(|segment| segment.before(touch.mode).next().is_some())
    }

    /// The segment that has just the touch's bytes. Most buffers are always used whole, and have one.
    #[inline]
    fn exactly(&mut self, Touch { space, range, .. }: &Touch) -> Option<&mut Segment> {
        self.segments.get_mut(&(*space, range.start)).filter(|segment| segment.end == range.end)
    }

    fn overlapping(&self, touch: &Touch) -> impl Iterator<Item = &Segment> {
        let before = self.segments.range((touch.space, 0)..(touch.space, touch.range.end));
        let start = touch.range.start;
        before.rev().map(|(_, segment)| segment).take_while(move |segment| segment.end > start)
    }

    /// Makes segments end where the touch does, and merges those of a read if they are many.
    fn isolate(&mut self, touch: &Touch) {
        let &Touch { space, range: Range { start, end }, mode } = touch;
        for at in [start, end] {
            let before = self.segments.range_mut((space, 0)..(space, at)).next_back();
            let Some((_, left)) = before.filter(|(_, segment)| segment.end > at) else { continue };
            if left.readers.len() > MANY {
                left.readers =
                    Vec::from_iter(self.reach.join(std::mem::take(&mut left.readers).into()));
            }
            let right = left.clone();
            left.end = at;
            self.segments.insert((space, at), right);
        }
        if mode == Mode::Read && self.overlapping(touch).nth(MANY).is_some() {
            let parts = self.take(touch);
            let writer = self.reach.join(parts.iter().filter_map(|part| part.writer).collect());
            let readers =
                self.reach.join(parts.into_iter().flat_map(|part| part.readers).collect());
            self.segments
                .insert((space, start), Segment { end, writer, readers: Vec::from_iter(readers) });
        }
    }

    /// Removes the segments of an isolated touch.
    fn take(&mut self, &Touch { space, ref range, .. }: &Touch) -> Vec<Segment> {
        let next = || {
            let (&key, _) = self.segments.range((space, range.start)..(space, range.end)).next()?;
            self.segments.remove(&key)
        };
        std::iter::from_fn(next).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each node's ancestors, as bits.
    fn ancestors(edges: &[Nodes]) -> Vec<Vec<bool>> {
        let mut all: Vec<Vec<bool>> = Vec::new();
        for after in edges {
            let follows =
                |other| after.iter().any(|&at| at as usize == other || all[at as usize][other]);
            all.push((0..edges.len()).map(follows).collect());
        }
        all
    }

    fn clash(a: &[Touch], b: &[Touch]) -> bool {
        let clash = |a: &Touch, b: &Touch| {
            a.space == b.space
                && a.range.start.max(b.range.start) < a.range.end.min(b.range.end)
                && (a.mode, b.mode) != (Mode::Read, Mode::Read)
        };
        a.iter().any(|a| b.iter().any(|b| clash(a, b)))
    }

    /// Touches that are mostly short, within `bytes` of two spaces.
    fn program(seed: u64, nodes: usize, bytes: usize) -> Vec<Vec<Touch>> {
        let mut state = seed;
        let mut below = |limit: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % limit
        };
        let mut touch = || {
            let (start, is_long) = (below(bytes), below(12) == 0);
            let end = bytes.min(start + 1 + below(if is_long { bytes } else { 3 }));
            let mode =
                if below(if is_long { 30 } else { 3 }) == 0 { Mode::Write } else { Mode::Read };
            Touch { space: below(2), range: start..end, mode }
        };
        (0..nodes).map(|node| (0..=node % 3).map(|_| touch()).collect()).collect()
    }

    fn analyse(program: &[Vec<Touch>]) -> (Vec<u32>, Vec<Nodes>) {
        let mut dependencies = Dependencies::default();
        let nodes = program.iter().map(|touches| dependencies.add(touches)).collect();
        (nodes, dependencies.into_edges())
    }

    #[test]
    fn small_graphs_have_exactly_the_edges_that_they_need() {
        for seed in 0..300 {
            let program = program(seed, 30, 16);
            let conflicting = |node: usize| {
                (0..node as u32)
                    .filter(|&at| clash(&program[at as usize], &program[node]))
                    .collect()
            };
            let full: Vec<Nodes> = (0..program.len()).map(conflicting).collect();
            let reach = ancestors(&full);
            for (found, all) in analyse(&program).1.iter().zip(&full) {
                let is_needed =
                    |at: &u32| !all.iter().any(|&other| reach[other as usize][*at as usize]);
                assert_eq!(*found, all.iter().rev().copied().filter(is_needed).collect::<Nodes>());
            }
        }
    }

    #[test]
    fn joins_keep_every_conflict_in_order() {
        let mut joins = 0;
        for seed in 0..10 {
            let program = program(seed, 400, 300);
            let (nodes, edges) = analyse(&program);
            let reach = ancestors(&edges);
            joins += edges.len() - nodes.len();
            for (late, early) in (0..400).flat_map(|late| (0..late).map(move |early| (late, early)))
            {
                let is_ordered = reach[nodes[late] as usize][nodes[early] as usize];
                assert!(is_ordered || !clash(&program[early], &program[late]), "seed {seed}");
            }
        }
        assert!(joins > 0);
    }

    #[test]
    fn many_waiting_for_many_takes_few_edges() {
        let touch = |range, mode| vec![Touch { space: 0, range, mode }];
        let parts = || (0..1000).map(|at| touch(at..at + 1, Mode::Write));
        let wholes = (0..1000).map(|_| touch(0..1000, Mode::Read));
        let (_, edges) = analyse(&parts().chain(wholes).chain(parts()).collect::<Vec<_>>());
        assert_eq!((edges.len(), edges.iter().map(Nodes::len).sum()), (3002, 4000));
    }
}
