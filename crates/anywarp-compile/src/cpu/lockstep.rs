//! Marks a unit's assembly so that the engine can keep a warp's lanes in step.
//!
//! A GPU runs the lanes that are furthest behind until they catch up with the rest. The engine does
//! the same at *steps*: volatile and atomic accesses, and questions such as `__activemask`. A lane
//! stops at each, and those at the earliest position go on together.
//!
//! A position is the *rank* of each call on the lane's stack, from the outermost in. Ranks follow
//! the flow of control within a function. Each stands in an instruction that does nothing, right
//! after its call, where `anywarp/cpu/steps.h` finds it. The top of a loop that has steps is a step
//! too, which ranks after the whole loop, so that no lane starts an iteration before the others
//! have finished the last. So is a place where branches with steps join, so that no lane goes on to
//! read what the others have yet to write.
//!
//! That rank is right only for lanes that enter the loop together. So where a loop has a warp call with
//! no mask, its top holds back lanes that would overtake others, as the call itself does.
//!
//! The code must be unoptimised, or branches are merged and copied and no longer match the
//! source's.

use super::assembly::{Assembly, Line};
use super::processor::{CALL, JUMP, marker};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::fmt::Write as _;
use std::ops::Range;

/// What the compiler is told to call at the start of each basic block. Its definition takes a step.
const BLOCK_HOOK: &str = "__sanitizer_cov_trace_pc";
const JOIN_HOOK: &str = "__anywarp_join";
const ASKING_TOP_HOOK: &str = "__anywarp_asking_top";
/// What a warp call with no mask calls.
const ASK: &str = "__anywarp_ask";
const STEP: &str = "__anywarp_step";
/// The engine's function that runs a fiber. Its loop is over the grid's blocks, so it gets no step.
const RUNNER: &str = "_ZN9__anywarp12run_as_fiber";

/// Why a line has a rank.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    /// It is a call that can take a step.
    Call,
    /// It is the hook of a block where branches join.
    Join,
    /// It is a loop's step, and calls this hook.
    Top(&'static str),
    /// It jumps back to a top that an inner loop has too, and needs a step of its own.
    OuterJump(&'static str),
}

/// Ranks count through the whole unit, so that lanes in different functions are never side by side.
#[derive(Default)]
struct Marks {
    by_line: HashMap<usize, (Mark, u32)>,
    last_rank: u32,
}

pub(super) fn mark(text: &str) -> String {
    let mut assembly = Assembly::read(text);
    assembly.ignore_calls_to(BLOCK_HOOK);
    let mut stepping = assembly.reaching(|name| name == STEP);
    stepping.remove(BLOCK_HOOK);
    let asking = assembly.reaching(|name| name == ASK);
    let mut marks = Marks::default();
    for (name, lines) in assembly.symbols.iter().filter(|(name, _)| stepping.contains(name)) {
        let function = Function::new(&assembly.lines, lines.clone());
        function.rank(&stepping, &asking, !name.starts_with(RUNNER), &mut marks);
    }
    let mut marked = String::with_capacity(text.len());
    for (at, (line, text)) in assembly.lines.iter().zip(&assembly.texts).enumerate() {
        let _ = match (*line, marks.by_line.get(&at).copied()) {
            // A block starts with a call, so no register that this one changes is in use.
            (Line::Jump(top, _), Some((Mark::OuterJump(hook), rank))) => writeln!(
                marked,
                "{}\n{JUMP} .Lpast{at}\n.Lagain{at}: {CALL} {hook}\n{}\n{JUMP} {top}\n.Lpast{at}:",
                text.replace(top, &format!(".Lagain{at}")),
                marker(rank)
            ),
            (_, Some((Mark::Top(hook), rank))) => {
                writeln!(marked, "{CALL} {hook}\n{}", marker(rank))
            }
            (_, Some((Mark::Join, rank))) => {
                writeln!(marked, "{CALL} {JOIN_HOOK}\n{}", marker(rank))
            }
            (_, Some((_, rank))) => writeln!(marked, "{text}\n{}", marker(rank)),
            (Line::Call(BLOCK_HOOK), None) => Ok(()),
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

    /// The blocks, each after all that lead to it other than round a loop, and otherwise by
    /// address. That is the source's order, though g++ puts a loop's test after its body.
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

    fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (block, successors) in self.successors.iter().enumerate() {
            successors.iter().for_each(|&next| predecessors[next].push(block));
        }
        predecessors
    }

    /// The blocks of each loop, by its top and whether it is closed from further down.
    ///
    /// g++ puts a `while`'s body before its test. So if a top is reached again both from above and
    /// from below, the `while` is the first statement of an endless loop.
    fn loops(
        &self,
        back_edges: &HashSet<(usize, usize)>,
    ) -> HashMap<(usize, bool), HashSet<usize>> {
        let (predecessors, mut loops) = (self.predecessors(), HashMap::new());
        for &(last, top) in back_edges {
            let blocks = loops.entry((top, last >= top)).or_insert(HashSet::from([top]));
            let mut work = vec![last];
            while let Some(block) = work.pop() {
                work.extend(predecessors[block].iter().filter(|_| !blocks.contains(&block)));
                blocks.insert(block);
            }
        }
        loops
    }

    /// For each place in `order`, the last place that every way to it goes through.
    fn dominators(&self, order: &[usize], places: &HashMap<usize, usize>) -> Vec<usize> {
        let (predecessors, mut dominators) = (self.predecessors(), Vec::new());
        for (place, &block) in order.iter().enumerate() {
            let before = predecessors[block].iter().filter_map(|block| places.get(block).copied());
            let common = before.filter(|&other| other < place).reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = (dominators[a.max(b)], a.min(b));
                }
                a
            });
            dominators.push(common.unwrap_or(0));
        }
        dominators
    }

    /// Marks each line that can take a step.
    fn rank(
        &self,
        stepping: &HashSet<&str>,
        asking: &HashSet<&str>,
        has_own_loops: bool,
        marks: &mut Marks,
    ) {
        let calls = |block: usize| {
            let name = |at: usize| {
                if let Line::Call(name) = self.lines[at] { Some((at, name)) } else { None }
            };
            self.blocks[block].clone().filter_map(name)
        };
        let steps =
            |block| calls(block).filter(|(_, name)| stepping.contains(name)).map(|(at, _)| at);
        let hook = |block| calls(block).find(|(_, name)| *name == BLOCK_HOOK).map(|(at, _)| at);
        let back_edges = self.back_edges();
        let order = self.order(&back_edges);
        let places: HashMap<_, _> =
            order.iter().enumerate().map(|(place, &block)| (block, place)).collect();
        // By the place of the block that each follows, with an inner loop's top before an outer's.
        let (mut sites, mut joins, mut last_step) = (Vec::new(), HashSet::new(), 0);
        for (place, dominator) in self.dominators(&order, &places).into_iter().enumerate() {
            joins.extend((last_step > dominator).then_some(order[place]));
            for at in steps(order[place]) {
                sites.push((place, None, Mark::Call, vec![at]));
                last_step = place;
            }
        }
        let loops = if has_own_loops { self.loops(&back_edges) } else { HashMap::new() };
        for (&(top, is_from_below), blocks) in &loops {
            let inner = loops.get(&(top, false)).filter(|_| is_from_below);
            let blocks: HashSet<_> = blocks.iter().chain(inner.into_iter().flatten()).collect();
            if blocks.iter().all(|&&block| steps(block).next().is_none()) {
                continue;
            }
            let next = blocks.iter().flat_map(|&&block| &self.successors[block]);
            joins.extend(next.filter(|next| !blocks.contains(next)));
            let mut inside: Vec<_> = blocks.iter().filter_map(|block| places.get(block)).collect();
            inside.sort_unstable();
            let asks =
                blocks.iter().flat_map(|&&block| calls(block)).any(|it| asking.contains(it.1));
            let callee = if asks { ASKING_TOP_HOOK } else { BLOCK_HOOK };
            let (mark, lines) = if inner.is_some() {
                let closing = back_edges.iter().filter(|&&(last, to)| to == top && last >= top);
                (
                    Mark::OuterJump(callee),
                    closing.map(|&(last, _)| self.blocks[last].end - 1).collect(),
                )
            } else {
                let first = inside.iter().find_map(|&&place| hook(order[place]));
                (Mark::Top(callee), Vec::from_iter(first))
            };
            sites.push((*inside[inside.len() - 1], Some(Reverse(*inside[0])), mark, lines));
        }
        let taken: HashSet<_> = sites.iter().flat_map(|(.., lines)| lines.clone()).collect();
        for block in joins.into_iter().filter(|_| has_own_loops) {
            let at = hook(block).filter(|at| !taken.contains(at));
            sites.extend(at.map(|at| (places[&block], None, Mark::Join, vec![at])));
        }
        sites.sort_unstable_by_key(|(place, top, mark, lines)| {
            (*place, *top, matches!(mark, Mark::OuterJump(_)), lines.first().copied())
        });
        for (.., mark, lines) in sites {
            marks.last_rank += 1;
            marks.by_line.extend(lines.into_iter().map(|at| (at, (mark, marks.last_rank))));
        }
    }
}
