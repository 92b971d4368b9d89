//! A command as a node of a CUDA graph.

use super::shared::{call, check, handle, out};
use anywarp_cuda_sys::driver::*;
use anywarp_hal::{Command, Result};

pub(super) use anywarp_cuda_sys::driver::{
    CUgraph as NativeGraph, CUgraphExec as NativeExec, CUgraphNode as NativeNode,
};

/// The parameters of a node. They point into the command that they came from.
pub(super) enum Params {
    Kernel(CUDA_KERNEL_NODE_PARAMS),
    Copy(CUDA_MEMCPY3D),
    Fill(CUDA_MEMSET_NODE_PARAMS),
}

impl Params {
    /// `None` for a command that must be captured instead.
    pub(super) fn of(command: Command<'_>) -> Option<Self> {
        Some(match command {
            Command::Launch(work) if !work.cooperative && work.cluster.is_none() => {
                Self::Kernel(CUDA_KERNEL_NODE_PARAMS {
                    func: handle(work.function.0),
                    gridDimX: work.grid[0],
                    gridDimY: work.grid[1],
                    gridDimZ: work.grid[2],
                    blockDimX: work.block[0],
                    blockDimY: work.block[1],
                    blockDimZ: work.block[2],
                    sharedMemBytes: work.shared,
                    kernelParams: work.params.as_ptr().cast_mut(),
                    ..Default::default()
                })
            }
            Command::Copy { dst, src, bytes } => Self::Copy(CUDA_MEMCPY3D {
                srcMemoryType: CU_MEMORYTYPE_UNIFIED,
                srcDevice: src,
                dstMemoryType: CU_MEMORYTYPE_UNIFIED,
                dstDevice: dst,
                WidthInBytes: bytes,
                Height: 1,
                Depth: 1,
                ..Default::default()
            }),
            Command::Fill { dst, pattern, count } => {
                let (value, size) = pattern.parts();
                Self::Fill(CUDA_MEMSET_NODE_PARAMS {
                    dst,
                    pitch: 0,
                    value,
                    elementSize: size,
                    width: count,
                    height: 1,
                })
            }
            _ => return None,
        })
    }

    /// # Safety
    /// The handles and the command are alive, and the context is current.
    pub(super) unsafe fn add(
        &self,
        graph: CUgraph,
        after: &[CUgraphNode],
        context: usize,
    ) -> Result<CUgraphNode> {
        let (after, count, context) = (after.as_ptr(), after.len(), handle(context));
        // SAFETY: the caller's duty.
        unsafe {
            match self {
                Self::Kernel(work) => out!(cuGraphAddKernelNode_v2(graph, after, count, work)),
                Self::Copy(work) => out!(cuGraphAddMemcpyNode(graph, after, count, work, context)),
                Self::Fill(work) => out!(cuGraphAddMemsetNode(graph, after, count, work, context)),
            }
        }
    }

    /// # Safety
    /// As for [`add`](Self::add).
    pub(super) unsafe fn set(
        &self,
        exec: CUgraphExec,
        node: CUgraphNode,
        context: usize,
    ) -> Result<()> {
        let context = handle(context);
        // SAFETY: the caller's duty.
        unsafe {
            match self {
                Self::Kernel(work) => call!(cuGraphExecKernelNodeSetParams_v2(exec, node, work)),
                Self::Copy(work) => {
                    call!(cuGraphExecMemcpyNodeSetParams(exec, node, work, context))
                }
                Self::Fill(work) => {
                    call!(cuGraphExecMemsetNodeSetParams(exec, node, work, context))
                }
            }
        }
    }
}
