//! The HAL's values as the structs and the enums that the CUDA driver takes.

use crate::driver::{DeviceAttribute, FunctionAttribute};
use anywarp_cuda_sys::driver::*;
use anywarp_hal::{Command, Launch, Rows, Stream};
use std::ffi::c_int;

pub(super) fn device_attribute(which: DeviceAttribute) -> CUdevice_attribute {
    use DeviceAttribute::*;
    match which {
        Multiprocessors => CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
        WarpSize => CU_DEVICE_ATTRIBUTE_WARP_SIZE,
        MaxThreadsPerBlock => CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
        MaxBlock(0) => CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
        MaxBlock(1) => CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
        MaxBlock(_) => CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z,
        MaxGrid(0) => CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
        MaxGrid(1) => CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
        MaxGrid(_) => CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z,
        MaxSharedPerBlock => CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
        CooperativeLaunch => CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH,
        ClusterLaunch => CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH,
        ConcurrentManagedAccess => CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS,
        Pools => CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED,
        // The driver's attribute says the opposite, so `Cuda::device_attribute` inverts it.
        StagesUploads => CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES,
    }
}

pub(super) fn function_attribute(which: FunctionAttribute) -> CUfunction_attribute {
    match which {
        FunctionAttribute::MaxThreads => CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
        FunctionAttribute::StaticShared => CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
        FunctionAttribute::MaxDynamicShared => CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        FunctionAttribute::Registers => CU_FUNC_ATTRIBUTE_NUM_REGS,
        FunctionAttribute::LocalMemory => CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
    }
}

fn location(device: c_int) -> CUmemLocation {
    CUmemLocation { r#type: CU_MEM_LOCATION_TYPE_DEVICE, id: device }
}

pub(super) fn pool(device: c_int) -> CUmemPoolProps {
    CUmemPoolProps {
        allocType: CU_MEM_ALLOCATION_TYPE_PINNED,
        handleTypes: CU_MEM_HANDLE_TYPE_NONE,
        location: location(device),
        win32SecurityAttributes: std::ptr::null_mut(),
        maxSize: 0,
        usage: 0,
        reserved: [0; 54],
    }
}

pub(super) fn pages(device: c_int) -> CUmemAllocationProp {
    CUmemAllocationProp {
        r#type: CU_MEM_ALLOCATION_TYPE_PINNED,
        requestedHandleTypes: CU_MEM_HANDLE_TYPE_NONE,
        location: location(device),
        win32HandleMetaData: std::ptr::null_mut(),
        allocFlags: [0; 4],
    }
}

/// Reading and writing from a device.
pub(super) fn access(device: c_int) -> CUmemAccessDesc {
    CUmemAccessDesc { location: location(device), flags: CU_MEM_ACCESS_FLAGS_PROT_READWRITE }
}

pub(super) fn rows(dst: Rows, src: Rows, [width, height]: [usize; 2]) -> CUDA_MEMCPY2D {
    CUDA_MEMCPY2D {
        srcMemoryType: CU_MEMORYTYPE_UNIFIED,
        srcDevice: src.address,
        srcPitch: src.pitch,
        dstMemoryType: CU_MEMORYTYPE_UNIFIED,
        dstDevice: dst.address,
        dstPitch: dst.pitch,
        WidthInBytes: width,
        Height: height,
        ..Default::default()
    }
}

/// Room for a launch's attributes.
pub(super) fn no_attributes() -> [CUlaunchAttribute; 2] {
    let value = CUlaunchAttributeValue { pad: [0; 64] };
    [CUlaunchAttribute { id: CU_LAUNCH_ATTRIBUTE_COOPERATIVE, pad: [0; 4], value }; 2]
}

/// The result points into `attributes`.
pub(super) fn launch(
    stream: Stream,
    work: &Launch<'_>,
    attributes: &mut [CUlaunchAttribute; 2],
) -> CUlaunchConfig {
    let [when, clusters] = attributes;
    if work.is_early && !work.cooperative {
        when.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
        when.value.programmaticStreamSerializationAllowed = 1;
    } else {
        when.value.cooperative = work.cooperative.into();
    }
    clusters.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    clusters.value.clusterDim = work.cluster.unwrap_or_default();
    CUlaunchConfig {
        gridDimX: work.grid[0],
        gridDimY: work.grid[1],
        gridDimZ: work.grid[2],
        blockDimX: work.block[0],
        blockDimY: work.block[1],
        blockDimZ: work.block[2],
        sharedMemBytes: work.shared,
        hStream: stream.0 as _,
        attrs: attributes.as_mut_ptr(),
        numAttrs: 1 + u32::from(work.cluster.is_some()),
    }
}

/// The edge into a kernel that may start before the one that it follows has completed.
pub(super) const EARLY_EDGE: CUgraphEdgeData = CUgraphEdgeData {
    from_port: CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
    to_port: 0,
    r#type: CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC.0 as u8,
    reserved: [0; 5],
};

/// The parameters of a graph's node. They point into the command that they came from.
pub(super) enum Node {
    Kernel(CUDA_KERNEL_NODE_PARAMS),
    Copy(CUDA_MEMCPY3D),
    Fill(CUDA_MEMSET_NODE_PARAMS),
}

impl Node {
    /// `None` for a command that must be captured instead.
    pub(super) fn of(command: Command<'_>) -> Option<Self> {
        Some(match command {
            Command::Launch(work) if !work.is_grouped() => Self::Kernel(CUDA_KERNEL_NODE_PARAMS {
                func: work.function.0 as _,
                gridDimX: work.grid[0],
                gridDimY: work.grid[1],
                gridDimZ: work.grid[2],
                blockDimX: work.block[0],
                blockDimY: work.block[1],
                blockDimZ: work.block[2],
                sharedMemBytes: work.shared,
                kernelParams: work.params.as_ptr().cast_mut(),
                ..Default::default()
            }),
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
}
