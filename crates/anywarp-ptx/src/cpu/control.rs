//! The flow of control: which lanes are at which block, and where the warp goes next.

use super::Emitter;
use super::abi::Warp;
use super::llvm::{Slot, Value};
use super::runtime::{WORD, warp};
use super::waits::Parking;
use crate::ir::{Block, End, Op};
use std::mem::offset_of;

/// The most instructions in one of LLVM's blocks. Its time for allocating registers grows with the square
/// of a block's length.
const LONGEST_RUN: usize = 400;

/// The masks of one call of a function.
pub(super) struct Lanes {
    /// Those that haven't returned or exited.
    present: Slot,
    /// Those at each block where any may wait.
    waiting: Vec<Option<Slot>>,
    /// Those that go straight on to a block where none can wait.
    moving: Slot,
    results: Vec<Slot>,
    /// Whether anything asks which of the warp's lanes have exited.
    tells_exits: bool,
    pub(super) parking: Option<Parking>,
}

pub(super) fn label(block: Option<usize>) -> String {
    block.map_or("end".into(), |block| format!("b{block}"))
}

impl Emitter<'_> {
    pub(super) fn function(mut self) {
        let (function, ty) = (&self.program.functions[self.number], self.mask_type());
        let is_tangled = self.analysis.is_tangled();
        let lanes = Lanes {
            present: self.out.slot(ty),
            waiting: self
                .analysis
                .blocks
                .iter()
                .map(|it| {
                    it.is_awaited.then(|| self.out.slot_pinned_if(it.is_loose && is_tangled, ty))
                })
                .collect(),
            moving: self.out.slot_pinned_if(is_tangled, ty),
            results: function
                .results
                .iter()
                .map(|it| self.out.slot(self.vector(it.bits)))
                .collect(),
            tells_exits: self.number == 0 && self.program.has(Op::waits),
            parking: (!self.analysis.parking.is_empty()).then(|| self.parking()),
        };
        for instruction in function.instructions() {
            if let Op::Poll { header, .. } = instruction.op {
                self.turns.insert(header, self.out.slot_pinned_if(is_tangled, WORD));
            }
        }
        let (head, mask) = match self.number {
            0 => (format!("void @{}.0({})", self.symbol, warp()), self.take_warp()),
            _ => self.enter(),
        };
        self.out.set(&lanes.present, &mask);
        self.tell_exits(&lanes);
        lanes
            .waiting
            .iter()
            .flatten()
            .filter(|slot| !slot.is_pinned)
            .for_each(|slot| self.out.clear(slot));
        self.out.jump("start");
        for (number, block) in function.blocks.iter().enumerate() {
            if number == 0 || !block.only_exits() {
                self.block(number, block, &lanes);
            }
        }
        // Only now is it known which registers have slots.
        self.out.label("start");
        if self.number == 0 {
            self.clear_registers();
        }
        self.out.jump("b0");
        self.out.label("end");
        if let Some(parking) = &lanes.parking {
            self.release_parked(parking);
        }
        match self.number {
            0 => self.out.jump("take"),
            _ => self.return_results(&lanes.results),
        }
        self.out.finish(head);
    }

    fn block(&mut self, number: usize, block: &Block, lanes: &Lanes) {
        let (facts, skip) = (&self.analysis.blocks[number], label(self.analysis.next(number, &[])));
        self.current.clear();
        self.out.label(&label(Some(number)));
        // With no lanes anywhere else, all are here. Said so, LLVM can tell when they are the whole warp.
        let slot = match &lanes.waiting[number] {
            _ if facts.waiting.is_empty() && !facts.is_loose => &lanes.present,
            Some(own) => own,
            None => &lanes.moving,
        };
        let mut mask = self.out.get(slot);
        lanes.waiting[number].iter().for_each(|slot| self.out.clear(slot));
        let parking = lanes.parking.as_ref().filter(|_| self.analysis.parking.contains(&number));
        if let Some(parking) = parking {
            mask = self.wait_apart(number, &block.instructions[0], &mask, parking);
        }
        if facts.may_be_empty {
            let is_empty = self.out.is_zero(&mask);
            self.out.jump_if(&is_empty, &skip);
        }
        let blends = self.analysis.blends(number);
        for (instruction, count) in block.instructions.iter().filter(|_| parking.is_none()).zip(1..)
        {
            if count % LONGEST_RUN == 0 {
                self.out.break_block();
            }
            for (held, &register) in
                self.instruction(instruction, &mask).iter().zip(&instruction.results)
            {
                self.write(register, held, blends(self.analysis, register).then_some(&mask));
            }
        }
        self.leave(number, block.end, &mask, lanes);
    }

    fn leave(&mut self, number: usize, end: End, mask: &Value, lanes: &Lanes) {
        match end {
            End::Jump(target) => self.go_on(number, &[(target, mask)], lanes),
            End::Branch(condition, yes, no) if self.analysis.is_divergent(end) => {
                let holds = self.read_vector(condition);
                let holds = self.out.gather_bits(&holds);
                let (taking, others) =
                    (self.out.binary("and", mask, &holds), self.out.without(mask, &holds));
                self.go_on(number, &[(yes, &taking), (no, &others)], lanes);
            }
            End::Branch(condition, yes, no) => {
                let (holds, taken) = (self.read(condition).bases, self.out.name());
                self.out.jump_if(&holds, &taken);
                self.go_on(number, &[(no, mask)], lanes);
                self.out.label(&taken);
                self.go_on(number, &[(yes, mask)], lanes);
            }
            End::Return | End::Exit => {
                self.keep_results(&lanes.results, mask);
                self.retire(mask, lanes);
                self.go_on(number, &[], lanes);
            }
            End::Unreachable => self.out.line("unreachable"),
        }
    }

    /// Sends lanes to blocks, and jumps to the earliest that may have any.
    fn go_on(&mut self, from: usize, moves: &[(usize, &Value)], lanes: &Lanes) {
        let facts = &self.analysis.blocks[from];
        for &(target, mask) in moves {
            if let Some(turns) = self.turns.get(&target).filter(|_| from < target) {
                self.out.clear(turns);
            }
            match &lanes.waiting[target] {
                _ if self.program.functions[self.number].blocks[target].only_exits() => {
                    self.retire(mask, lanes)
                }
                Some(slot) if facts.is_loose || facts.waiting.contains(&target) => {
                    self.out.add_lanes(slot, mask)
                }
                slot => self.out.set(slot.as_ref().unwrap_or(&lanes.moving), mask),
            }
        }
        let targets = Vec::from_iter(moves.iter().map(|&(target, _)| target));
        self.out.jump(&label(self.analysis.next(from, &targets)));
    }

    fn retire(&mut self, mask: &Value, lanes: &Lanes) {
        self.out.remove_lanes(&lanes.present, mask);
        self.tell_exits(lanes);
    }

    fn tell_exits(&mut self, lanes: &Lanes) {
        if lanes.tells_exits {
            let live = self.out.get(&lanes.present);
            let live = self.out.resize(&live, 64);
            self.out.set_warp_field(offset_of!(Warp, live), &live);
        }
    }
}
