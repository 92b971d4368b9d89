//! The structs of CUDA's interfaces.

use super::{structs, *};
use crate::device::{
    Array, Context, Executable, Graph, Kernel, Marker, NodeRef, Pool, Queue, Unit,
};
use crate::handle::Handle;

pub(crate) type cudaStream_t = Handle<Queue>;
pub(crate) type cudaEvent_t = Handle<Marker>;
pub(crate) type cudaGraph_t = Handle<Graph>;
pub(crate) type cudaGraphExec_t = Handle<Executable>;
pub(crate) type cudaGraphNode_t = Handle<NodeRef>;
pub(crate) type cudaMemPool_t = Handle<Pool>;
pub(crate) type cudaArray_t = Handle<Array>;
pub(crate) type cudaArray_const_t = cudaArray_t;
pub(crate) type cudaFunction_t = Handle<Kernel>;
pub(crate) type cudaTextureObject_t = u64;
pub(crate) type cudaSurfaceObject_t = u64;
pub(crate) type cudaHostFn_t = Option<unsafe extern "C" fn(Pointer)>;
pub(crate) type cudaStreamCallback_t = Option<unsafe extern "C" fn(cudaStream_t, c_int, Pointer)>;
pub(crate) type cudaUUID_t = [u8; 16];

pub(crate) type CUdevice = c_int;
pub(crate) type CUcontext = Handle<Context>;
pub(crate) type CUdeviceptr = usize;
pub(crate) type CUstream = cudaStream_t;
pub(crate) type CUevent = cudaEvent_t;
pub(crate) type CUgraph = cudaGraph_t;
pub(crate) type CUgraphExec = cudaGraphExec_t;
pub(crate) type CUmemoryPool = cudaMemPool_t;
pub(crate) type CUmodule = Handle<Unit>;
pub(crate) type CUfunction = cudaFunction_t;
pub(crate) type CUarray = cudaArray_t;
pub(crate) type CUhostFn = cudaHostFn_t;
pub(crate) type CUuuid = cudaUUID_t;

// The headers have these by hand: they have members, or unions, or kernels use them too.
structs! {
    WRITTEN_BY_HAND;
    dim3 { x: u32, y: u32, z: u32 }
    cudaExtent { width: usize, height: usize, depth: usize }
    cudaPos { x: usize, y: usize, z: usize }
    cudaPitchedPtr { ptr: Pointer, pitch: usize, xsize: usize, ysize: usize }
    cudaResourceDesc {
        resType: cudaResourceType, pointer: Pointer, desc: cudaChannelFormatDesc, width: usize,
        height: usize, pitch: usize,
    }
    cudaLaunchAttribute { id: cudaLaunchAttributeID, padding: u32, value: [u32; 16] }
}

// From `clockRate` on, a device's properties are CUDA 12's, in the room that 13 reserves.
structs! {
    RUNTIME_STRUCTS;
    cudaDeviceProp {
        name: [c_char; 256], uuid: cudaUUID_t, luid: [c_char; 8], luidDeviceNodeMask: u32,
        totalGlobalMem: usize, sharedMemPerBlock: usize, regsPerBlock: c_int, warpSize: c_int,
        memPitch: usize, maxThreadsPerBlock: c_int, maxThreadsDim: [c_int; 3],
        maxGridSize: [c_int; 3], totalConstMem: usize, major: c_int, minor: c_int,
        textureAlignment: usize, texturePitchAlignment: usize, multiProcessorCount: c_int,
        integrated: c_int, canMapHostMemory: c_int, maxTexture1D: c_int, maxTexture1DMipmap: c_int,
        maxTexture2D: [c_int; 2], maxTexture2DMipmap: [c_int; 2], maxTexture2DLinear: [c_int; 3],
        maxTexture2DGather: [c_int; 2], maxTexture3D: [c_int; 3], maxTexture3DAlt: [c_int; 3],
        maxTextureCubemap: c_int, maxTexture1DLayered: [c_int; 2], maxTexture2DLayered: [c_int; 3],
        maxTextureCubemapLayered: [c_int; 2], maxSurface1D: c_int, maxSurface2D: [c_int; 2],
        maxSurface3D: [c_int; 3], maxSurface1DLayered: [c_int; 2], maxSurface2DLayered: [c_int; 3],
        maxSurfaceCubemap: c_int, maxSurfaceCubemapLayered: [c_int; 2], surfaceAlignment: usize,
        concurrentKernels: c_int, ECCEnabled: c_int, pciBusID: c_int, pciDeviceID: c_int,
        pciDomainID: c_int, tccDriver: c_int, asyncEngineCount: c_int, unifiedAddressing: c_int,
        memoryBusWidth: c_int, l2CacheSize: c_int, persistingL2CacheMaxSize: c_int,
        maxThreadsPerMultiProcessor: c_int, streamPrioritiesSupported: c_int,
        globalL1CacheSupported: c_int, localL1CacheSupported: c_int,
        sharedMemPerMultiprocessor: usize, regsPerMultiprocessor: c_int, managedMemory: c_int,
        isMultiGpuBoard: c_int, multiGpuBoardGroupID: c_int, hostNativeAtomicSupported: c_int,
        pageableMemoryAccess: c_int, concurrentManagedAccess: c_int,
        computePreemptionSupported: c_int, canUseHostPointerForRegisteredMem: c_int,
        cooperativeLaunch: c_int, sharedMemPerBlockOptin: usize,
        pageableMemoryAccessUsesHostPageTables: c_int, directManagedMemAccessFromHost: c_int,
        maxBlocksPerMultiProcessor: c_int, accessPolicyMaxWindowSize: c_int,
        reservedSharedMemPerBlock: usize, hostRegisterSupported: c_int,
        sparseCudaArraySupported: c_int, hostRegisterReadOnlySupported: c_int,
        timelineSemaphoreInteropSupported: c_int, memoryPoolsSupported: c_int,
        gpuDirectRDMASupported: c_int, gpuDirectRDMAFlushWritesOptions: u32,
        gpuDirectRDMAWritesOrdering: c_int, memoryPoolSupportedHandleTypes: u32,
        deferredMappingCudaArraySupported: c_int, ipcEventSupported: c_int, clusterLaunch: c_int,
        unifiedFunctionPointers: c_int, deviceNumaConfig: c_int, deviceNumaId: c_int,
        mpsEnabled: c_int, hostNumaId: c_int, gpuPciDeviceID: u32, gpuPciSubsystemID: u32,
        hostNumaMultinodeIpcSupported: c_int,
        clockRate: c_int, memoryClockRate: c_int, computeMode: c_int, deviceOverlap: c_int,
        kernelExecTimeoutEnabled: c_int, singleToDoublePrecisionPerfRatio: c_int,
        maxTexture1DLinear: c_int, cooperativeMultiDeviceLaunch: c_int, gcnArchName: [c_char; 64],
        reserved: [c_int; 32],
    }
    cudaFuncAttributes {
        sharedSizeBytes: usize, constSizeBytes: usize, localSizeBytes: usize,
        maxThreadsPerBlock: c_int, numRegs: c_int, ptxVersion: c_int, binaryVersion: c_int,
        cacheModeCA: c_int, maxDynamicSharedSizeBytes: c_int, preferredShmemCarveout: c_int,
        reserved: [c_int; 22],
    }
    cudaPointerAttributes {
        r#type: cudaMemoryType, device: c_int, devicePointer: Pointer, hostPointer: Pointer,
        reserved: [usize; 8],
    }
    cudaChannelFormatDesc { x: c_int, y: c_int, z: c_int, w: c_int, f: cudaChannelFormatKind }
    cudaMemcpy3DParms {
        srcArray: cudaArray_t, srcPos: cudaPos, srcPtr: cudaPitchedPtr, dstArray: cudaArray_t,
        dstPos: cudaPos, dstPtr: cudaPitchedPtr, extent: cudaExtent, kind: cudaMemcpyKind,
    }
    cudaTextureDesc {
        addressMode: [cudaTextureAddressMode; 3], filterMode: cudaTextureFilterMode,
        readMode: cudaTextureReadMode, sRGB: c_int, borderColor: [f32; 4], normalizedCoords: c_int,
        maxAnisotropy: u32, mipmapFilterMode: cudaTextureFilterMode, mipmapLevelBias: f32,
        minMipmapLevelClamp: f32, maxMipmapLevelClamp: f32, disableTrilinearOptimization: c_int,
        seamlessCubemap: c_int,
    }
    cudaKernelNodeParams {
        func: Pointer, gridDim: dim3, blockDim: dim3, sharedMemBytes: u32,
        kernelParams: Out<Out<Void>>, extra: Out<Out<Void>>,
    }
    cudaMemsetParams {
        dst: Pointer, pitch: usize, value: u32, elementSize: u32, width: usize, height: usize,
    }
    cudaHostNodeParams { r#fn: cudaHostFn_t, userData: Pointer }
    cudaMemLocation { r#type: cudaMemLocationType, id: c_int }
    cudaMemAccessDesc { location: cudaMemLocation, flags: cudaMemAccessFlags }
    cudaMemPoolProps {
        allocType: cudaMemAllocationType, handleTypes: cudaMemAllocationHandleType,
        location: cudaMemLocation, win32SecurityAttributes: Pointer, maxSize: usize, usage: u16,
        reserved: [u8; 54],
    }
    cudaLaunchConfig_t {
        gridDim: dim3, blockDim: dim3, dynamicSmemBytes: usize, stream: cudaStream_t,
        attrs: Out<cudaLaunchAttribute>, numAttrs: u32,
    }
    cudaGraphExecUpdateResultInfo {
        result: cudaGraphExecUpdateResult, errorNode: cudaGraphNode_t, errorFromNode: cudaGraphNode_t,
    }
}

structs! {
    DRIVER_STRUCTS;
    CUmemLocation { r#type: CUmemLocationType, id: c_int }
    CUmemAccessDesc { location: CUmemLocation, flags: CUmemAccess_flags }
    CUmemPoolProps {
        allocType: CUmemAllocationType, handleTypes: CUmemAllocationHandleType,
        location: CUmemLocation, win32SecurityAttributes: Pointer, maxSize: usize, usage: u16,
        reserved: [u8; 54],
    }
    CUDA_MEMCPY2D {
        srcXInBytes: usize, srcY: usize, srcMemoryType: CUmemorytype, srcHost: ConstPointer,
        srcDevice: CUdeviceptr, srcArray: CUarray, srcPitch: usize, dstXInBytes: usize, dstY: usize,
        dstMemoryType: CUmemorytype, dstHost: Pointer, dstDevice: CUdeviceptr, dstArray: CUarray,
        dstPitch: usize, WidthInBytes: usize, Height: usize,
    }
    CUlaunchConfig {
        gridDimX: u32, gridDimY: u32, gridDimZ: u32, blockDimX: u32, blockDimY: u32, blockDimZ: u32,
        sharedMemBytes: u32, hStream: CUstream, attrs: Out<cudaLaunchAttribute>, numAttrs: u32,
    }
}

structs! {
    LT_STRUCTS;
    cublasLtMatmulAlgo_t { data: [uint64_t; 8] }
    cublasLtMatmulHeuristicResult_t {
        algo: cublasLtMatmulAlgo_t, workspaceSize: usize, state: cublasStatus_t, wavesCount: f32,
        reserved: [c_int; 4],
    }
}

impl dim3 {
    pub(crate) fn sizes(self) -> [u32; 3] {
        [self.x, self.y, self.z]
    }
}

impl cudaExtent {
    pub(crate) fn sizes(self) -> [usize; 3] {
        [self.width, self.height, self.depth]
    }
}
