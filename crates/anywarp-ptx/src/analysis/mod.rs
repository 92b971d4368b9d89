//! Finds where a warp's lanes part, and what their values have in common.
//!
//! The two depend on each other. A branch on a value that differs between lanes leaves some of them
//! *waiting* at a later block. A write to a register that those will read must keep their lanes as
//! they are, a *blend*, and then the register differs between lanes too. So both start from the best
//! case, and are swept over until nothing changes.
//!
//! An operation that waits for the whole warp usually finds it there. Where that isn't certain, lanes
//! may be *parked* at it while the others run on, and everything that can run meanwhile is *loose*:
//! it must blend whatever a parked lane will read.

mod lane_constants;
mod liveness;
mod rules;
mod shape;

use crate::ir::{End, Function, Instruction, Op, Register, Value, Window};
use crate::passes::loops;
use liveness::{Liveness, Set};
pub(crate) use shape::Shape;
use std::collections::{BTreeSet, HashMap};

/// What is known of a launch's blocks.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) lanes: u32,
    /// A power of two, up to `lanes`, that divides the block's width.
    pub(crate) row: u32,
}

/// What is known of one block.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    /// The later blocks at which other lanes may be waiting while it runs.
    pub(crate) waiting: BTreeSet<usize>,
    /// Whether lanes may wait at it while another block runs.
    pub(crate) is_awaited: bool,
    /// Whether the warp may come to it with no lane there.
    pub(crate) may_be_empty: bool,
    pub(crate) is_loose: bool,
}

pub(crate) struct Analysis<'f> {
    function: &'f Function,
    layout: Layout,
    liveness: Liveness,
    pub(crate) blocks: Vec<Facts>,
    /// The blocks at which lanes may be parked.
    pub(crate) parking: BTreeSet<usize>,
    /// What the lanes that are parked at any of those will read.
    parked_reads: Set,
    /// `None` until a write has been seen.
    shapes: Vec<Option<Shape>>,
    /// The registers that get the same value in every lane, however often they are written.
    is_invariant: Vec<bool>,
    /// The registers that some loose block writes.
    pub(crate) is_loosely_written: Vec<bool>,
    /// The registers that hold a known number in each lane.
    pub(crate) lane_constants: HashMap<Register, Vec<u64>>,
    has_changed: bool,
}

impl<'f> Analysis<'f> {
    /// Only a kernel is sure to start with all of its warp.
    pub(crate) fn of(function: &'f Function, is_kernel: bool, layout: Layout) -> Self {
        let liveness = Liveness::of(function);
        let mut analysis = Self {
            function,
            layout,
            parked_reads: liveness.empty_set(),
            liveness,
            blocks: vec![Facts::default(); function.blocks.len()],
            parking: BTreeSet::new(),
            shapes: vec![None; function.registers],
            is_invariant: Vec::new(),
            is_loosely_written: vec![false; function.registers],
            lane_constants: HashMap::new(),
            has_changed: true,
        };
        function.params.iter().for_each(|it| analysis.shapes[it.number] = Some(Shape::VARYING));
        while std::mem::take(&mut analysis.has_changed) {
            analysis.find_invariants();
            (0..function.blocks.len()).for_each(|block| analysis.visit(block, is_kernel));
        }
        analysis.lane_constants = lane_constants::find(&analysis);
        analysis
    }

    pub(crate) fn shape(&self, value: impl Into<Value>) -> Shape {
        match value.into() {
            Value::Register(it) => {
                self.shapes[it.number].unwrap_or(Shape::constant(self.layout, 0))
            }
            Value::Constant { value, .. } => Shape::constant(self.layout, value),
        }
    }

    /// Whether lanes can be parked at so many places that what loose blocks write is best kept in
    /// memory. All of it lives through all of those, so the time to allocate registers is quadratic.
    pub(crate) fn is_tangled(&self) -> bool {
        self.parking.len() > 16
    }

    /// Whether a register's value is ever needed in another block than the one that wrote it.
    pub(crate) fn crosses_blocks(&self, register: Register) -> bool {
        self.liveness.crosses_blocks(register)
    }

    /// A test of whether a write in this block must leave the idle lanes as they are.
    pub(crate) fn blends(&self, block: usize) -> impl Fn(&Self, Register) -> bool + use<'f> {
        let facts = &self.blocks[block];
        let mut needed =
            if facts.is_loose { self.parked_reads.clone() } else { self.liveness.empty_set() };
        facts.waiting.iter().for_each(|&other| _ = needed.add(self.liveness.at_start_of(other)));
        // The lanes that were parked go on after those that needn't be.
        let parks = self.parking.contains(&block);
        move |analysis, register| {
            parks
                || analysis.liveness.has(&needed, register)
                    && !analysis.is_invariant[register.number]
        }
    }

    /// Where the warp goes from a block, if it has just sent lanes to `targets`: to the earliest
    /// block that may have any, or with `None` to the function's end.
    pub(crate) fn next(&self, block: usize, targets: &[usize]) -> Option<usize> {
        let facts = &self.blocks[block];
        let released = self.parking.range(block + 1..).next().filter(|_| facts.is_loose);
        let targets = targets.iter().filter(|&&it| !self.function.blocks[it].only_exits());
        targets.chain(facts.waiting.first()).chain(released).min().copied()
    }

    pub(crate) fn is_divergent(&self, end: End) -> bool {
        matches!(end, End::Branch(condition, ..) if !self.shape(condition).is_uniform(self.layout))
    }

    /// A register is *stable* if it is written once in a thread's life, or is invariant. A pure
    /// function of stable registers is invariant.
    fn find_invariants(&mut self) {
        let (function, writes) = (self.function, self.function.write_counts());
        let mut repeats = Vec::from_iter(self.blocks.iter().map(|facts| facts.is_loose));
        loops(function).into_iter().for_each(|blocks| repeats[blocks].fill(true));
        let mut is_stable = vec![false; function.registers];
        function.params.iter().for_each(|it| is_stable[it.number] = writes[it.number] == 1);
        self.is_invariant = vec![false; function.registers];
        for (block, is_repeated) in function.blocks.iter().zip(repeats) {
            for instruction in &block.instructions {
                let reads_a_param =
                    matches!(instruction.op, Op::Load { window: Some(Window::Params), .. })
                        && self.shape(instruction.operands[0]).is_uniform(self.layout);
                let is_invariant = (instruction.op.is_pure() || reads_a_param)
                    && instruction.reads().all(|it| is_stable[it.number]);
                for result in instruction.results.iter().filter(|it| writes[it.number] == 1) {
                    self.is_invariant[result.number] = is_invariant;
                    is_stable[result.number] = is_invariant || !is_repeated;
                }
            }
        }
    }

    fn visit(&mut self, number: usize, is_kernel: bool) {
        let (block, facts) = (&self.function.blocks[number], &self.blocks[number]);
        let waits = block.instructions.first().is_some_and(|it| it.op.waits());
        if waits
            && (facts.is_loose || !facts.waiting.is_empty() || !is_kernel)
            && self.parking.insert(number)
        {
            self.parked_reads.add(self.liveness.at_start_of(number));
            self.loosen(number);
            self.has_changed = true;
        }
        let blends = self.blends(number);
        for instruction in &block.instructions {
            let shape = self.result_shape(instruction);
            for &result in &instruction.results {
                let shape = if blends(self, result) { Shape::VARYING } else { shape };
                self.is_loosely_written[result.number] |= self.blocks[number].is_loose;
                let old = self.shapes[result.number];
                self.shapes[result.number] = Some(old.map_or(shape, |old| old.meet(shape)));
                self.has_changed |= old != self.shapes[result.number];
            }
        }
        if self.blocks[number].is_loose {
            let waiting = self.blocks[number].waiting.clone();
            block.end.targets().chain(waiting).for_each(|later| self.loosen(later));
        }
        let targets = Vec::from_iter(block.end.targets());
        if self.is_divergent(block.end) {
            self.go_on(number, &targets);
        } else {
            targets.iter().for_each(|&target| self.go_on(number, &[target]));
        }
        if targets.is_empty() || self.blocks[number].may_be_empty {
            self.go_on(number, &[]);
        }
    }

    pub(crate) fn result_shape(&self, instruction: &Instruction) -> Shape {
        let shapes = Vec::from_iter(instruction.operands.iter().map(|&it| self.shape(it)));
        rules::result(instruction, &shapes, self.layout)
    }

    fn loosen(&mut self, block: usize) {
        let facts = &mut self.blocks[block];
        self.has_changed |= !facts.is_loose;
        (facts.is_loose, facts.is_awaited, facts.may_be_empty) = (true, true, true);
    }

    /// Notes what follows from leaving a block with lanes at `targets`.
    fn go_on(&mut self, block: usize, targets: &[usize]) {
        let Some(next) = self.next(block, targets) else { return };
        let staying = targets.iter().filter(|&&it| !self.function.blocks[it].only_exits());
        let others = Vec::from_iter(
            staying.chain(&self.blocks[block].waiting).copied().filter(|&it| it != next),
        );
        for other in others {
            self.blocks[other].is_awaited = true;
            self.has_changed |= self.blocks[next].waiting.insert(other);
        }
        if targets != [next] {
            self.has_changed |= !std::mem::replace(&mut self.blocks[next].may_be_empty, true);
        }
    }
}
