//! What the instructions of tensor cores ask of the 32 lanes that hold a matrix.

use super::worker::WorkerCheck;
use crate::host::engine::lanes;
use crate::host::report::Report;
use anywarp_ptx::cpu::abi::{Mail, Warp};

impl WorkerCheck<'_> {
    /// Each lane tells a matrix's address or its stride in bytes, or 0 if the instruction has neither.
    pub(super) fn check_matrix(&self, warp: &Warp, mail: &Mail) -> Result<(), Box<Report>> {
        let told = &mail.operands[0];
        for lane in lanes(warp.lanes) {
            let first = lane & 32;
            let leader = first + (warp.lanes >> first).trailing_zeros() as usize;
            let (kind, note) = if (warp.live >> first) as u32 != u32::MAX {
                (
                    "matrix instruction in part of a warp",
                    "all 32 lanes hold the matrix; none may have left",
                )
            } else if told[lane] != told[leader] {
                (
                    "lanes that name different matrices",
                    "all 32 must give the same address and stride",
                )
            } else if !told[lane].is_multiple_of(16) {
                (
                    "misaligned matrix",
                    "its address and its stride must come to multiples of 16 bytes",
                )
            } else {
                continue;
            };
            return Err(self.report_at(self.stamp(warp, lane), warp.place, kind).note(note).into());
        }
        Ok(())
    }
}
