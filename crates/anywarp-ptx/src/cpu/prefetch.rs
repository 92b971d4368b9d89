//! Fetches global memory before warps come to it.
//!
//! AMD's processors do that by themselves only for accesses with no mask, and would otherwise take three
//! times as long over a large buffer.

use super::Emitter;
use super::runtime::WORD;
use crate::analysis::Analysis;
use crate::ir::{self, Function, Op};

/// How far ahead memory is fetched, in bytes: where a warp reaches one run of it, and where it reaches
/// several rows, all of which must then fit in the cache unless the kernel [`follows_rows`].
const AHEAD: u64 = 2048;
const AHEAD_IN_ROWS: u64 = 256;
const CACHE_LINE: usize = 64;

/// Whether a function has no loop, asks nothing of the runtime, and its lanes only reach neighbouring or
/// equal places in global memory.
pub(super) fn follows_rows(function: &Function, analysis: &Analysis<'_>) -> bool {
    let goes_on = |(number, block): (usize, &ir::Block)| block.end.targets().all(|it| it > number);
    let is_along_rows = |instruction: &ir::Instruction| match instruction.op {
        Op::Load { window: None, .. } | Op::Store { window: None, .. } => {
            let shape = analysis.shape(instruction.operands[0]);
            shape.group > 1 && (0..=16).contains(&shape.stride)
        }
        Op::Atomic { .. } | Op::Service(_) => false,
        _ => true,
    };
    function.blocks.iter().enumerate().all(goes_on) && function.instructions().all(is_along_rows)
}

impl Emitter<'_> {
    pub(super) fn prefetch(&mut self, address: ir::Value) {
        let shape = self.analysis.shape(address);
        if !self.has_masks || !(1..=16).contains(&shape.stride) {
            return;
        }
        let starts = self.read(address).bases;
        let in_rows = if self.follows_rows { 2 * AHEAD_IN_ROWS } else { AHEAD_IN_ROWS };
        let mut distance = starts.like(if starts.ty.count == 1 { AHEAD } else { in_rows });
        // Warps that take turns each fetch their own next step, which is as long as their last.
        if self.takes_turns {
            let slot = self.out.slot_pinned_if(true, starts.ty);
            let last = self.out.get(&slot);
            self.out.set(&slot, &starts);
            distance = self.out.binary("sub", &starts, &last);
        }
        let starts = self.out.binary("add", &starts, &distance);
        for group in 0..starts.ty.count {
            let start = self.out.pick(&starts, 1, |_| group);
            for offset in (0..shape.stride as u64 * u64::from(shape.group)).step_by(CACHE_LINE) {
                let ahead = self.out.with("add", &start, offset);
                let [for_reading, nearest_cache, data] =
                    [0, 3, 1].map(|it| (&WORD.splat(it)).into());
                let arguments = [self.out.pointer(&ahead, "i8"), for_reading, nearest_cache, data];
                let call = self.out.call_text("void", "llvm.prefetch.p0i8", &arguments);
                self.out.line(call);
            }
        }
    }
}
