//! The special registers.

use super::line::Line;
use crate::ir::builder::Term;
use crate::ir::{Native, Op, Service, Special};
use crate::lacking;
use anywarp_hal::Result;

/// The value of a special register, or `None` if none has this name.
///
/// PTX knows only warps of 32 lanes, so in a wider one each half sees itself as a warp. Our own
/// headers read `%anywarp_lane`.
pub(super) fn read<'m>(line: &Line<'m>, name: &str) -> Option<Result<Term<'m>>> {
    let builder = line.builder();
    let constant = |value| builder.constant(32, value);
    let lane = || builder.special(Special::Lane) & 31;
    let (bit, clock) =
        (|| constant(1) << lane(), || builder.apply(Op::Service(Service::Clock), &[], 64));
    let (family, axis) = name.strip_prefix('%')?.split_once('.').unwrap_or((&name[1..], ""));
    Some(Ok(match (family, ["x", "y", "z"].iter().position(|&it| it == axis)) {
        ("tid", Some(axis)) => builder.special(Special::Thread(axis)),
        ("ntid", Some(axis)) => builder.special(Special::BlockSize(axis)),
        // With no clusters, each block is one.
        ("ctaid" | "clusterid", Some(axis)) => builder.special(Special::Block(axis)),
        ("nctaid" | "nclusterid", Some(axis)) => builder.special(Special::GridSize(axis)),
        ("cluster_ctaid", Some(_)) | ("cluster_ctarank" | "is_explicit_cluster", None) => {
            constant(0)
        }
        ("cluster_nctaid", Some(_)) | ("cluster_nctarank", None) => constant(1),
        _ if !axis.is_empty() => return None,
        ("anywarp_lane", _) => builder.special(Special::Lane),
        ("laneid", _) => lane(),
        ("warpid", _) => {
            builder.special(Special::Warp) * (line.lanes() / 32)
                + (builder.special(Special::Lane) >> 5)
        }
        ("nwarpid", _) => constant(64),
        ("smid", _) if builder.is_for_amd => builder.native(Native::ComputeUnit, &[], 32),
        ("nsmid", _) if builder.is_for_amd => constant(1024),
        ("smid" | "gridid", _) => constant(0),
        ("nsmid", _) => constant(1),
        ("lanemask_eq", _) => bit(),
        ("lanemask_lt", _) => bit() - 1,
        ("lanemask_le", _) => (bit() << 1) - 1,
        ("lanemask_gt", _) => -(bit() << 1),
        ("lanemask_ge", _) => -bit(),
        ("clock" | "clock64" | "globaltimer" | "globaltimer_lo", _) => clock(),
        ("clock_hi" | "globaltimer_hi", _) => clock() >> 32,
        ("dynamic_smem_size", _) => builder.special(Special::DynamicSharedBytes),
        _ if ["envreg", "pm", "total_smem", "aggr_smem", "reserved_smem", "current_graph"]
            .iter()
            .any(|start| family.starts_with(start)) =>
        {
            return Some(Err(lacking(line.source.line, format_args!("the register `{name}`"))));
        }
        _ => return None,
    }))
}
