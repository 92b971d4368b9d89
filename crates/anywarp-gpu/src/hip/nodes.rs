//! A command as a node of a HIP graph.

use super::adapters::pointer;
use super::shared::{call, check, handle, out};
use anywarp_hal::{Command, Result};
use anywarp_rocm_sys::hip::*;
use std::ffi::c_void;

pub(super) use anywarp_rocm_sys::hip::{
    hipGraph_t as NativeGraph, hipGraphExec_t as NativeExec, hipGraphNode_t as NativeNode,
};

/// The parameters of a node. They point into the command that they came from.
pub(super) enum Params {
    Kernel(hipKernelNodeParams),
    Copy(*mut c_void, *const c_void, usize),
    Fill(hipMemsetParams),
}

impl Params {
    /// `None` for a command that must be captured instead.
    pub(super) fn of(command: Command<'_>) -> Option<Self> {
        let dimensions = |[x, y, z]: [u32; 3]| dim3 { x, y, z };
        Some(match command {
            Command::Launch(work) if !work.cooperative => Self::Kernel(hipKernelNodeParams {
                // The runtime takes what isn't a host stub for a module's function.
                func: handle(work.function.0),
                gridDim: dimensions(work.grid),
                blockDim: dimensions(work.block),
                sharedMemBytes: work.shared,
                kernelParams: work.params.as_ptr().cast_mut(),
                extra: std::ptr::null_mut(),
            }),
            Command::Copy { dst, src, bytes } => Self::Copy(pointer(dst), pointer(src), bytes),
            Command::Fill { dst, pattern, count } => {
                let (value, size) = pattern.parts();
                let dst = pointer(dst);
                Self::Fill(hipMemsetParams {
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
    /// The handles and the command are alive, and the device is current.
    pub(super) unsafe fn add(
        &self,
        graph: NativeGraph,
        after: &[NativeNode],
        _context: usize,
    ) -> Result<NativeNode> {
        let (after, count) = (after.as_ptr(), after.len());
        // SAFETY: the caller's duty.
        unsafe {
            match self {
                Self::Kernel(work) => out!(hipGraphAddKernelNode(graph, after, count, work)),
                &Self::Copy(dst, src, bytes) => {
                    out!(hipGraphAddMemcpyNode1D(
                        graph,
                        after,
                        count,
                        dst,
                        src,
                        bytes,
                        hipMemcpyDefault
                    ))
                }
                Self::Fill(work) => out!(hipGraphAddMemsetNode(graph, after, count, work)),
            }
        }
    }

    /// # Safety
    /// As for [`add`](Self::add).
    pub(super) unsafe fn set(
        &self,
        exec: NativeExec,
        node: NativeNode,
        _context: usize,
    ) -> Result<()> {
        // SAFETY: the caller's duty.
        unsafe {
            match self {
                Self::Kernel(work) => call!(hipGraphExecKernelNodeSetParams(exec, node, work)),
                &Self::Copy(dst, src, bytes) => {
                    call!(hipGraphExecMemcpyNodeSetParams1D(
                        exec,
                        node,
                        dst,
                        src,
                        bytes,
                        hipMemcpyDefault
                    ))
                }
                Self::Fill(work) => call!(hipGraphExecMemsetNodeSetParams(exec, node, work)),
            }
        }
    }
}
