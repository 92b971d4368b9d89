//! Operations that wait: for the lanes of a warp, for a block's warps, or for memory to change.
//!
//! Where the whole warp is sure to be there, an exchange is plain vector code and a barrier is one
//! stop. Elsewhere, lanes that lack their partners are parked, and the rest of the warp runs on. When
//! none can, the runtime releases some, and the warp goes through the function again to pick them up.

use super::Emitter;
use super::abi::{Mail, Warp, stop};
use super::control::label;
use super::llvm::{Slot, Value};
use super::registers::Held;
use super::runtime::{LONG, WORD, place};
use crate::ir::{Instruction, Op};
use std::mem::offset_of;

/// How many turns an idle loop takes before it gives way.
const IDLE_PATIENCE: u32 = 4;
/// The same for any other. It may well be working, and lanes that give way are overtaken.
const BUSY_PATIENCE: u32 = 256;

/// The masks of a function in which lanes may be parked.
pub(super) struct Parking {
    /// Those that are, at any block.
    parked: Slot,
    /// Those that the runtime released last, and those of them that haven't been picked up yet.
    present: Slot,
    released: Slot,
}

impl Emitter<'_> {
    /// Waits with every live lane of the warp.
    pub(super) fn wait_together(&mut self, instruction: &Instruction, mask: &Value) -> Vec<Held> {
        self.tell(instruction, mask);
        match instruction.op {
            Op::Exchange(kind) => {
                let offered = instruction.operands.get(1).map(|&it| self.read_vector(it));
                return self.exchange(kind, instruction, offered, mask);
            }
            Op::Barrier { .. } => {
                let [number, count] =
                    [0, 1].map(|at| self.read_one(instruction.operands[at], mask));
                let (barrier, votes) =
                    (self.barrier_word(&number, &count), self.read_vector(instruction.operands[2]));
                let votes = self.out.gather_bits(&votes);
                let votes = self.out.binary("and", &votes, mask);
                let votes = self.out.intrinsic(votes.ty, "ctpop", &[&votes]);
                let votes = self.out.resize(&votes, 32);
                self.out.set_warp_field(offset_of!(Warp, barrier), &barrier);
                self.out.set_warp_field(offset_of!(Warp, votes), &votes);
                self.out.set_warp_field(offset_of!(Warp, place), &place(instruction.place));
                self.out.stop(reason(&instruction.op));
            }
            Op::Poll { is_idle, header } => {
                let (is_patient, after) = (self.count_turn(is_idle, header, mask), self.out.name());
                self.out.jump_if(&is_patient, &after);
                self.out.stop(reason(&instruction.op));
                self.out.fall_into(&after);
            }
            Op::Regroup => {}
            Op::Pause => self.out.stop(stop::PAUSE),
            _ => self.out.stop_for(stop::GRID_BARRIER, mask, instruction.place),
        }
        self.barrier_results(instruction)
    }

    fn barrier_word(&mut self, number: &Value, count: &Value) -> Value {
        let [number, count] = [number, count].map(|it| self.out.resize(it, 64));
        let high = self.out.with("shl", &count, 32);
        self.out.binary("or", &high, &number)
    }

    fn barrier_results(&mut self, instruction: &Instruction) -> Vec<Held> {
        let votes = |_| Held::flat(self.out.warp_field(WORD, offset_of!(Warp, votes)), self.layout);
        instruction.results.iter().map(votes).collect()
    }

    /// Counts the turns that the same lanes have taken in a row. Returns whether those are still few,
    /// and otherwise starts again.
    fn count_turn(&mut self, is_idle: bool, header: usize, mask: &Value) -> Value {
        let patience = if is_idle { IDLE_PATIENCE } else { BUSY_PATIENCE };
        let turns = self.turns[&header].clone();
        let last = self.out.slot_pinned_if(self.analysis.is_tangled(), mask.ty);
        let (before, lanes_before) = (self.out.get(&turns), self.out.get(&last));
        let (more, is_same) =
            (self.out.with("add", &before, 1), self.out.compare("eq", &lanes_before, mask));
        let count = self.out.select(&is_same, &more, &more.like(0));
        let is_patient = self.out.compare("ult", &count, &count.like(patience.into()));
        let count = self.out.select(&is_patient, &count, &count.like(0));
        self.out.set(&turns, &count);
        self.out.set(&last, mask);
        is_patient
    }

    pub(super) fn parking(&mut self) -> Parking {
        let [parked, present, released] =
            [(); 3].map(|()| self.out.slot_pinned_if(true, self.mask_type()));
        Parking { parked, present, released }
    }

    /// Waits with lanes that may be only some of the warp, or none. Returns those that go on: these, if
    /// they needn't be parked, and those that were parked here and have been released.
    pub(super) fn wait_apart(
        &mut self,
        block: usize,
        instruction: &Instruction,
        mask: &Value,
        parking: &Parking,
    ) -> Value {
        let (going, parked_here) = (self.out.slot(mask.ty), self.out.slot_pinned_if(true, mask.ty));
        let [park, pick_up, after] =
            ["park", "pick_up", "after"].map(|step| format!("{step}{block}"));
        self.out.clear(&going);
        let is_empty = self.out.is_zero(mask);
        self.out.jump_if(&is_empty, &pick_up);
        let is_ready = self.is_ready(instruction, mask, parking);
        self.out.expect(&is_ready, &park);
        if !matches!(instruction.op, Op::Poll { .. }) {
            let results = self.wait_together(instruction, mask);
            self.write_results(instruction, &results, mask);
        }
        self.out.set(&going, mask);
        self.out.jump(&pick_up);

        self.out.label(&park);
        if let Op::Barrier { .. } = instruction.op {
            self.tell(instruction, mask);
        }
        self.park(instruction, mask);
        [&parked_here, &parking.parked].into_iter().for_each(|slot| self.out.add_lanes(slot, mask));

        self.out.fall_into(&pick_up);
        let released = self.out.get(&parking.released);
        let has_none = self.out.is_zero(&released);
        self.out.nearly_always_jump(&has_none, &after);
        let here = self.out.get(&parked_here);
        let freed = self.out.binary("and", &here, &released);
        let has_none = self.out.is_zero(&freed);
        self.out.jump_if(&has_none, &after);
        [&parked_here, &parking.parked, &parking.released]
            .into_iter()
            .for_each(|slot| self.out.remove_lanes(slot, &freed));
        let results = match instruction.op {
            Op::Exchange(kind) => {
                self.tell(instruction, &freed);
                let (address, present) =
                    (self.out.in_mail(offset_of!(Mail, published)), self.out.get(&parking.present));
                let published = self.out.load(self.vector(64), &address, false);
                let offered =
                    instruction.operands.get(1).map(|it| self.out.resize(&published, it.bits()));
                self.exchange(kind, instruction, offered, &present)
            }
            _ => self.barrier_results(instruction),
        };
        self.write_results(instruction, &results, &freed);
        self.out.add_lanes(&going, &freed);
        self.out.fall_into(&after);
        self.out.get(&going)
    }

    fn write_results(&mut self, instruction: &Instruction, results: &[Held], mask: &Value) {
        instruction
            .results
            .iter()
            .zip(results)
            .for_each(|(&it, held)| self.write(it, held, Some(mask)));
        // The code that follows is reached in other ways too.
        self.current.clear();
    }

    /// Whether these lanes can go on without any others.
    fn is_ready(&mut self, instruction: &Instruction, mask: &Value, parking: &Parking) -> Value {
        let awaited = match instruction.op {
            Op::Poll { is_idle, header } => return self.count_turn(is_idle, header, mask),
            Op::Regroup => {
                let [parked, released] =
                    [&parking.parked, &parking.released].map(|it| self.out.get(it));
                let left_behind = self.out.without(&parked, &released);
                return self.out.is_zero(&left_behind);
            }
            Op::Exchange(_)
                if self.analysis.shape(instruction.operands[0]).is_uniform(self.layout) =>
            {
                self.read(instruction.operands[0]).bases
            }
            Op::Exchange(_) => {
                let (members, is_here) =
                    (self.read_vector(instruction.operands[0]), self.out.spread(mask));
                let members = self.out.select(&is_here, &members, &members.like(0));
                self.out.intrinsic(mask.ty, "vector.reduce.or", &[&members])
            }
            _ => mask.like(u64::MAX),
        };
        let live = self.out.warp_field(mask.ty, offset_of!(Warp, live));
        let awaited = self.out.binary("and", &awaited, &live);
        let absent = self.out.without(&awaited, mask);
        self.out.is_zero(&absent)
    }

    /// Tells the runtime what these lanes wait for.
    fn park(&mut self, instruction: &Instruction, mask: &Value) {
        let operands = Vec::from_iter(instruction.operands.iter().map(|&it| self.read_vector(it)));
        let nothing = self.vector(32).splat(0);
        let (awaited, offered) = match &operands[..] {
            [number, count, vote] if matches!(instruction.op, Op::Barrier { .. }) => {
                (self.barrier_word(number, count), vote)
            }
            _ => {
                (operands.first().unwrap_or(&nothing).clone(), operands.get(1).unwrap_or(&nothing))
            }
        };
        let reason = LONG.splat(reason(&instruction.op).into());
        let mail = self.out.in_mail(0);
        let arguments =
            [reason, place(instruction.place), awaited, offered.clone(), mail, mask.clone()];
        self.out.helper("park", &arguments, None, |out, params| {
            let fields = [
                offset_of!(Mail, reasons),
                offset_of!(Mail, places),
                offset_of!(Mail, awaited),
                offset_of!(Mail, offered),
            ];
            let is_new = out.spread(&params[5]);
            for (value, offset) in params.iter().zip(fields) {
                let new = out.pick(value, is_new.ty.count, |lane| lane % value.ty.count);
                let (new, address) =
                    (out.resize(&new, 64), out.with("add", &params[4], offset as u64));
                let old = out.load(new.ty, &address, false);
                let all = out.select(&is_new, &new, &old);
                out.store(&all, &address);
            }
            None
        });
    }

    /// At the function's end: if lanes are parked, has the runtime release some, and goes back for them.
    pub(super) fn release_parked(&mut self, parking: &Parking) {
        let parked = self.out.get(&parking.parked);
        let is_done = self.out.is_zero(&parked);
        self.out.nearly_always_jump(&is_done, "finish");
        self.out.stop_for(stop::PARKED, &parked, Default::default());
        let released = self.out.warp_field(parked.ty, offset_of!(Warp, lanes));
        [&parking.present, &parking.released]
            .into_iter()
            .for_each(|slot| self.out.set(slot, &released));
        self.out.jump(&label(self.analysis.parking.first().copied()));
        self.out.label("finish");
    }
}

fn reason(op: &Op) -> u32 {
    match op {
        Op::Exchange(_) => stop::EXCHANGE,
        Op::Barrier { waits: true } => stop::BARRIER,
        Op::Barrier { waits: false } => stop::ARRIVAL,
        Op::GridBarrier => stop::GRID_BARRIER,
        Op::Regroup => stop::REGROUP,
        Op::Poll { is_idle: true, .. } => stop::SPIN,
        _ => stop::POLL,
    }
}
