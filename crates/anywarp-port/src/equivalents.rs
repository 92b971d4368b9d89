//! What may stand for a name on another platform. For a GPU these are only candidates, which the
//! target's own files must confirm.

use crate::Platform;
use crate::libraries::{FAMILIES, Library};

/// CUDA's and HIP's names, where changing the prefix doesn't give one from the other.
const IRREGULAR: &[(&str, &str)] = &[
    ("cudaDeviceProp", "hipDeviceProp_t"),
    ("cudaDeviceAttr", "hipDeviceAttribute_t"),
    ("cudaMallocHost", "hipHostMalloc"),
    ("cudaFreeHost", "hipHostFree"),
    ("cudaPointerAttributes", "hipPointerAttribute_t"),
    ("cudaDataType_t", "hipDataType"),
    ("cudaErrorMemoryAllocation", "hipErrorOutOfMemory"),
    ("cudaDevAttrMaxSharedMemoryPerBlockOptin", "hipDeviceAttributeSharedMemPerBlockOptin"),
    ("CUFFT_INVERSE", "HIPFFT_BACKWARD"),
    ("CUstream_st", "ihipStream_t"),
    ("CUevent_st", "ihipEvent_t"),
    ("nvrtcGetCUBIN", "hiprtcGetCode"),
    ("nvrtcGetCUBINSize", "hiprtcGetCodeSize"),
    ("nvrtcGetPTX", "hiprtcGetCode"),
    ("nvrtcGetPTXSize", "hiprtcGetCodeSize"),
    ("CUcontext", "hipCtx_t"),
    ("cuLaunchKernel", "hipModuleLaunchKernel"),
    ("cuLaunchCooperativeKernel", "hipModuleLaunchCooperativeKernel"),
    ("cuGetErrorString", "hipDrvGetErrorString"),
    ("cuGetErrorName", "hipDrvGetErrorName"),
    ("cuMemcpy2D", "hipMemcpyParam2D"),
    ("cuMemcpy3D", "hipDrvMemcpy3D"),
    ("cuOccupancyMaxPotentialBlockSize", "hipModuleOccupancyMaxPotentialBlockSize"),
    (
        "cuOccupancyMaxActiveBlocksPerMultiprocessor",
        "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor",
    ),
    ("cublasGetStatusString", "hipblasStatusToString"),
];

/// Pairs that hold only from CUDA to HIP, since HIP's name is nearer to another of CUDA's.
const TOWARDS_HIP: &[(&str, &str)] = &[
    ("cudaError", "hipError_t"),
    ("cudaHostAlloc", "hipHostMalloc"),
    ("cudaThreadSynchronize", "hipDeviceSynchronize"),
    ("cudaThreadExit", "hipDeviceReset"),
    ("CUresult", "hipError_t"),
    ("CUtexObject", "hipTextureObject_t"),
    ("CUsurfObject", "hipSurfaceObject_t"),
    ("CUdevice_attribute", "hipDeviceAttribute_t"),
    ("cuMemAlloc", "hipMalloc"),
    ("cuMemFree", "hipFree"),
    ("cuMemAllocManaged", "hipMallocManaged"),
    ("cuMemAllocAsync", "hipMallocAsync"),
    ("cuMemFreeAsync", "hipFreeAsync"),
    ("cuMemHostAlloc", "hipHostAlloc"),
    ("cuMemFreeHost", "hipHostFree"),
    ("cuMemHostRegister", "hipHostRegister"),
    ("cuMemHostUnregister", "hipHostUnregister"),
    ("cuDeviceGetCount", "hipGetDeviceCount"),
    ("cuStreamCreate", "hipStreamCreateWithFlags"),
    ("cuEventCreate", "hipEventCreateWithFlags"),
    ("CUBLAS_GEMM_DEFAULT_TENSOR_OP", "HIPBLAS_GEMM_DEFAULT"),
];

/// CUDA's and HIP's prefixes, where they differ by more than the vendor's name.
const IRREGULAR_STARTS: &[(&str, &str)] = &[
    ("cudaDevAttr", "hipDeviceAttribute"),
    ("cudaHostAlloc", "hipHostMalloc"),
    ("CU_JIT_", "hipJitOption"),
];

/// HIP's macro for a launch, and what it stands for.
pub(crate) const LAUNCH: (&str, &str) =
    ("hipLaunchKernelGGL", "kernel<<<grid, block, shared, stream>>>");

/// The Rust API for the runtime's calls, which are given without their vendor's prefix.
const IN_RUST: &[(&str, &str)] = &[
    ("Malloc MallocAsync MemAlloc", "Stream::alloc_uninit"),
    ("Free FreeAsync FreeHost HostFree MemFree StreamDestroy EventDestroy", "drop"),
    ("MallocHost HostAlloc HostMalloc", "PinnedBuffer"),
    ("MallocManaged", "ManagedBuffer"),
    ("Memcpy MemcpyAsync", "Stream::upload, Stream::download or Stream::copy"),
    ("MemcpyHtoD", "Stream::upload"),
    ("MemcpyDtoH", "Stream::download"),
    ("Memcpy2D Memcpy2DAsync", "Stream::copy_2d"),
    ("Memset MemsetAsync", "Stream::fill"),
    ("MemcpyToSymbol MemcpyFromSymbol GetSymbolAddress", "Module::global"),
    ("MemGetInfo", "Context::free_memory"),
    ("SetDevice CtxCreate", "Context::new"),
    ("GetDeviceCount DeviceGetCount", "Device::all"),
    ("GetDeviceProperties DeviceProp DeviceProp_t DeviceGetAttribute", "Device"),
    ("DeviceSynchronize CtxSynchronize", "Context::synchronize"),
    ("StreamCreate StreamCreateWithFlags", "Context::new_stream"),
    ("StreamSynchronize", "Stream::synchronize"),
    ("StreamWaitEvent", "Stream::wait_for"),
    ("LaunchHostFunc StreamAddCallback", "Stream::callback"),
    ("EventCreate EventCreateWithFlags EventRecord", "Stream::event"),
    ("EventSynchronize", "Event::wait"),
    ("EventQuery", "Event::is_complete"),
    ("EventElapsedTime", "Event::elapsed_since"),
    ("LaunchKernel LaunchKernelGGL ModuleLaunchKernel", "Stream::launch"),
    ("ModuleLoad ModuleLoadData", "Context::load"),
    ("ModuleGetFunction", "Module::function"),
    ("GetLastError PeekAtLastError GetErrorString", "Error"),
];

/// What a name may be called in `library`, the target's form of the family, likeliest first.
pub(crate) fn candidates(
    name: &str,
    family: usize,
    library: &Library,
    to: Platform,
) -> Vec<String> {
    let oriented = |&(cuda, hip): &(&'static str, &'static str)| {
        if to == Platform::Hip { (cuda, hip) } else { (hip, cuda) }
    };
    let plain = name.strip_suffix("_v2").unwrap_or(name);
    let one_way = TOWARDS_HIP.iter().filter(|_| to == Platform::Hip);
    let irregular =
        IRREGULAR.iter().chain(one_way).map(oriented).filter(|(from, _)| *from == plain);
    let mut names: Vec<String> = irregular.map(|(_, to)| to.into()).collect();
    for (from, to) in IRREGULAR_STARTS.iter().map(oriented) {
        names.extend(
            plain
                .strip_prefix(from)
                .filter(|rest| !rest.is_empty())
                .map(|rest| format!("{to}{rest}")),
        );
    }
    for (at, rest) in FAMILIES[family].libraries().filter_map(|source| source.split(plain)) {
        names.extend(library.prefixes.split(' ').nth(at).map(|prefix| format!("{prefix}{rest}")));
    }
    if to == Platform::Hip {
        names.extend(
            plain.strip_prefix("cu").filter(|_| family == 0).map(|rest| format!("hip{rest}")),
        );
    } else if let Some((start, rest)) =
        plain.split_once("hip").filter(|(_, rest)| rest.starts_with(char::is_uppercase))
    {
        names.push(format!("{start}cu{rest}"));
    }
    names.retain(|candidate| candidate != name);
    names
}

/// The expression that one of HIP's macros stands for: `threadIdx.x` for `hipThreadIdx_x`.
pub(crate) fn index(name: &str) -> Option<String> {
    let (stem, axis) = name.strip_prefix("hip")?.split_once('_')?;
    let variables = ["threadIdx", "blockIdx", "blockDim", "gridDim"];
    let variable = variables.into_iter().find(|variable| variable.eq_ignore_ascii_case(stem))?;
    matches!(axis, "x" | "y" | "z").then(|| format!("{variable}.{axis}"))
}

/// The target's header for one of the other vendor's.
pub(crate) fn header(name: &str, family: usize, library: &Library) -> Option<String> {
    let position = |source: &Library| source.headers.split(' ').position(|header| header == name);
    let listed = FAMILIES[family].libraries().find_map(position);
    let moved = || match name.split_once('/')? {
        ("cub", rest) => Some(format!("hipcub/{}", rest.replace(".cuh", ".hpp"))),
        ("hipcub", rest) => Some(format!("cub/{}", rest.replace(".hpp", ".cuh"))),
        _ => None,
    };
    let paired = listed.and_then(|at| library.headers.split(' ').nth(at)).map(String::from);
    paired.or_else(moved).filter(|header| header != name)
}

/// What does a runtime call's job in anywarp's Rust API.
pub(crate) fn in_rust(name: &str) -> Option<String> {
    let rest = ["cuda", "cu", "hip"].into_iter().find_map(|prefix| name.strip_prefix(prefix))?;
    let (_, rust) = IN_RUST.iter().find(|(calls, _)| calls.split(' ').any(|call| call == rest))?;
    Some(format!("{rust} in Rust"))
}
