//! The HAL's values as the structs and the enums that the HIP runtime takes.

use crate::driver::{DeviceAttribute, FunctionAttribute};
use anywarp_hal::Command;
use anywarp_rocm_sys::hip::*;
use std::ffi::c_int;
use std::ffi::c_void;

/// `None` for what no AMD device has, or what is not used on any.
pub(super) fn device_attribute(which: DeviceAttribute) -> Option<hipDeviceAttribute_t> {
    use DeviceAttribute::*;
    Some(match which {
        Multiprocessors => hipDeviceAttributeMultiprocessorCount,
        WarpSize => hipDeviceAttributeWarpSize,
        MaxThreadsPerBlock => hipDeviceAttributeMaxThreadsPerBlock,
        MaxBlock(0) => hipDeviceAttributeMaxBlockDimX,
        MaxBlock(1) => hipDeviceAttributeMaxBlockDimY,
        MaxBlock(_) => hipDeviceAttributeMaxBlockDimZ,
        MaxGrid(0) => hipDeviceAttributeMaxGridDimX,
        MaxGrid(1) => hipDeviceAttributeMaxGridDimY,
        MaxGrid(_) => hipDeviceAttributeMaxGridDimZ,
        MaxSharedPerBlock => hipDeviceAttributeMaxSharedMemoryPerBlock,
        CooperativeLaunch => hipDeviceAttributeCooperativeLaunch,
        ConcurrentManagedAccess => hipDeviceAttributeConcurrentManagedAccess,
        // ROCm's pools hand out any free block that is large enough, whole, so the smallest buffer
        // could pin the largest. The runtime's own cache serves alone.
        Pools => return None,
        ClusterLaunch | StagesUploads => return None,
    })
}

pub(super) fn function_attribute(which: FunctionAttribute) -> hipFunction_attribute {
    match which {
        FunctionAttribute::MaxThreads => HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
        FunctionAttribute::StaticShared => HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
        FunctionAttribute::MaxDynamicShared => HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        FunctionAttribute::Registers => HIP_FUNC_ATTRIBUTE_NUM_REGS,
        FunctionAttribute::LocalMemory => HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
    }
}

/// The parameters of a graph's node. They point into the command that they came from.
pub(super) enum Node {
    Kernel(hipKernelNodeParams),
    Copy(*mut c_void, *const c_void, usize),
    Fill(hipMemsetParams),
}

impl Node {
    /// `None` for a command that must be captured instead.
    pub(super) fn of(command: Command<'_>) -> Option<Self> {
        let dimensions = |[x, y, z]: [u32; 3]| dim3 { x, y, z };
        Some(match command {
            Command::Launch(work) if !work.cooperative => Self::Kernel(hipKernelNodeParams {
                // HIP treats a pointer that isn't a registered host stub as a module's function.
                func: work.function.0 as _,
                gridDim: dimensions(work.grid),
                blockDim: dimensions(work.block),
                sharedMemBytes: work.shared,
                kernelParams: work.params.as_ptr().cast_mut(),
                extra: std::ptr::null_mut(),
            }),
            Command::Copy { dst, src, bytes } => Self::Copy(dst as _, src as _, bytes),
            Command::Fill { dst, pattern, count } => {
                let (value, size) = pattern.parts();
                let dst = dst as _;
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
}

fn location(device: c_int) -> hipMemLocation {
    hipMemLocation { type_: hipMemLocationTypeDevice, id: device }
}

pub(super) fn pages(device: c_int) -> hipMemAllocationProp {
    // SAFETY: it has only integers and a pointer, and zero is each one's default.
    hipMemAllocationProp {
        type_: hipMemAllocationTypePinned,
        location: location(device),
        ..unsafe { std::mem::zeroed() }
    }
}

/// Reading and writing from a device.
pub(super) fn access(device: c_int) -> hipMemAccessDesc {
    hipMemAccessDesc { location: location(device), flags: hipMemAccessFlagsProtReadWrite }
}
