//! Marks a unit's assembly so that the engine can keep a warp's lanes in step.
//!
//! A GPU runs the lanes that are furthest behind until they catch up with the rest. The engine does
//! the same at *steps*: volatile and atomic accesses, and questions such as `__activemask`. A lane
//! stops at each, and those at the earliest position go on together.
//!
//! A position is the *rank* of each call on the lane's stack, from the outermost in. Ranks follow the
//! flow of control within a function. Each stands in an instruction that does nothing, right after
//! its call, where `anywarp/cpu/steps.h` finds it. The top of a loop that has steps is a step too,
//! which ranks after the whole loop, so that no lane starts an iteration before the others have
//! finished the last.
//!
//! The code must be unoptimised, or branches are merged and copied and no longer match the source's.

use super::assembly::{Assembly, Line};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::fmt::Write as _;
use std::ops::Range;

/// What the compiler is told to call at the start of each basic block. Its definition takes a step.
const BLOCK_HOOK: &str = "__sanitizer_cov_trace_pc";
const STEP: &str = "__anywarp_step";
/// Its loop is over blocks of the grid, and not the kernel's own.
const RUNNER: &str = "_ZN9__anywarp12run_as_fiber";

/// `is_checked` keeps the hooks of plain accesses, which only the checker has a use for.
pub(super) fn mark(text: &str, is_checked: bool) -> String {
    let mut assembly = Assembly::read(text);
    assembly.forget(BLOCK_HOOK);
    let mut stepping = assembly.reaching(|name| name == STEP);
    stepping.remove(BLOCK_HOOK);
    let mut ranks = HashMap::new();
    for (name, lines) in assembly.symbols.iter().filter(|(name, _)| stepping.contains(name)) {
        let function = Function::new(&assembly.lines, lines.clone());
        function.rank(&stepping, !name.starts_with(RUNNER), &mut ranks);
    }
    let is_unwanted = |name: &str| {
        let is_plain = name.starts_with("__tsan_")
            && !["volatile", "atomic", "_mem"].iter().any(|word| name.contains(word));
        name == BLOCK_HOOK || is_plain && !is_checked
    };
    let mut marked = String::with_capacity(text.len());
    for (at, (line, text)) in assembly.lines.iter().zip(&assembly.texts).enumerate() {
        let _ = match (line, ranks.get(&at)) {
            // `nopl rank(%rax)`, at its full length whatever the number.
            (_, Some(rank)) => writeln!(marked, "{text}\n.byte 0x0f, 0x1f, 0x80\n.long {rank}"),
            (Line::Call(name), None) if is_unwanted(name) => Ok(()),
            _ => writeln!(marked, "{text}"),
        };
    }
    marked
}

/// A function's basic blocks, in the order of their addresses.
struct Function<'a> {
    lines: &'a [Line<'a>],
    blocks: Vec<Range<usize>>,
    successors: Vec<Vec<usize>>,
}

impl<'a> Function<'a> {
    fn new(lines: &'a [Line<'a>], range: Range<usize>) -> Self {
        let jump =
            |at: usize| if let Line::Jump(label, _) = lines[at] { Some(label) } else { None };
        let targets: HashSet<_> = range.clone().filter_map(jump).collect();
        let (mut blocks, mut labelled) = (Vec::<Range<usize>>::new(), HashMap::new());
        for at in range.clone() {
            let label = if let Line::Label(label) = lines[at] { targets.get(label) } else { None };
            let follows_exit =
                at == range.start || matches!(lines[at - 1], Line::Jump(..) | Line::End);
            match blocks.last_mut() {
                Some(block) if label.is_none() && !follows_exit => block.end = at + 1,
                _ => blocks.push(at..at + 1),
            }
            labelled.extend(label.map(|&label| (label, blocks.len() - 1)));
        }
        let successors = (0..blocks.len()).map(|block| {
            let last = blocks[block].end - 1;
            let falls_through = !matches!(lines[last], Line::End | Line::Jump(_, false));
            let next = Some(block + 1).filter(|&next| falls_through && next < blocks.len());
            next.into_iter()
                .chain(jump(last).and_then(|label| labelled.get(label).copied()))
                .collect()
        });
        Self { lines, successors: successors.collect(), blocks }
    }

    /// The edges that close a loop, as the block that each leaves and the loop's top.
    fn back_edges(&self) -> HashSet<(usize, usize)> {
        let count = self.blocks.len();
        let (mut edges, mut seen, mut is_open) =
            (HashSet::new(), vec![false; count], vec![false; count]);
        let mut path = vec![(0, 0)];
        while let Some((block, tried)) = path.pop() {
            (seen[block], is_open[block]) = (true, true);
            let Some(&next) = self.successors[block].get(tried) else {
                is_open[block] = false;
                continue;
            };
            path.push((block, tried + 1));
            if is_open[next] {
                edges.insert((block, next));
            } else if !seen[next] {
                path.push((next, 0));
            }
        }
        edges
    }

    /// The blocks, each after all that lead to it other than round a loop, and otherwise by address.
    /// That is the source's order, though g++ puts a loop's test after its body.
    fn order(&self, back_edges: &HashSet<(usize, usize)>) -> Vec<usize> {
        let forward = |block: usize| {
            let all = self.successors[block].iter().copied();
            all.filter(move |&next| !back_edges.contains(&(block, next)))
        };
        let mut waiting = vec![0; self.blocks.len()];
        let (mut seen, mut work) = (HashSet::from([0]), vec![0]);
        while let Some(block) = work.pop() {
            forward(block).for_each(|next| waiting[next] += 1);
            work.extend(forward(block).filter(|&next| seen.insert(next)));
        }
        let (mut order, mut ready) = (Vec::new(), BinaryHeap::from([Reverse(0)]));
        while let Some(Reverse(block)) = ready.pop() {
            order.push(block);
            for next in forward(block) {
                waiting[next] -= 1;
                ready.extend((waiting[next] == 0).then_some(Reverse(next)));
            }
        }
        order
    }

    /// Each loop's top, and its blocks.
    fn loops(&self, back_edges: &HashSet<(usize, usize)>) -> HashMap<usize, HashSet<usize>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (block, successors) in self.successors.iter().enumerate() {
            successors.iter().for_each(|&next| predecessors[next].push(block));
        }
        let mut loops = HashMap::new();
        for &(last, top) in back_edges {
            let (blocks, mut work) = (loops.entry(top).or_insert(HashSet::from([top])), vec![last]);
            while let Some(block) = work.pop() {
                work.extend(predecessors[block].iter().filter(|_| !blocks.contains(&block)));
                blocks.insert(block);
            }
        }
        loops
    }

    /// Gives a rank to the line of each call that can take a step.
    fn rank(&self, stepping: &HashSet<&str>, has_own_loops: bool, ranks: &mut HashMap<usize, u32>) {
        let calls = |block: usize| {
            let name = |at: usize| {
                if let Line::Call(name) = self.lines[at] { Some((at, name)) } else { None }
            };
            self.blocks[block].clone().filter_map(name)
        };
        let steps =
            |block| calls(block).filter(|(_, name)| stepping.contains(name)).map(|(at, _)| at);
        let back_edges = self.back_edges();
        let order = self.order(&back_edges);
        let places: HashMap<_, _> =
            order.iter().enumerate().map(|(place, &block)| (block, place)).collect();
        // By the place of the block that each follows, with an inner loop's top before an outer's.
        let mut sites = Vec::new();
        for (place, &block) in order.iter().enumerate() {
            sites.extend(steps(block).map(|at| (place, None, at)));
        }
        for blocks in self.loops(&back_edges).into_values().filter(|_| has_own_loops) {
            let mut inside: Vec<_> =
                blocks.iter().filter_map(|block| places.get(block).copied()).collect();
            inside.sort_unstable();
            let mut all = inside.iter().flat_map(|&place| calls(order[place]));
            let top = all.find(|(_, name)| *name == BLOCK_HOOK);
            if let Some((at, _)) =
                top.filter(|_| blocks.iter().any(|&block| steps(block).next().is_some()))
            {
                sites.push((inside[inside.len() - 1], Some(Reverse(inside[0])), at));
            }
        }
        sites.sort_unstable();
        ranks.extend(sites.into_iter().map(|(.., at)| at).zip(1..));
    }
}
