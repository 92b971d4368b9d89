//! The vendors' libraries: how their names start, where they are declared, and which one stands for
//! which. What each holds is never listed here; that is read from its files.

use crate::Platform;

/// One vendor's form of a library. Lists are separated by spaces.
#[derive(Debug)]
pub(crate) struct Library {
    pub(crate) title: &'static str,
    /// How its names start. Each pairs with the one at the same place in the other vendor's list. A
    /// capital or a digit must follow one that ends in a letter.
    pub(crate) prefixes: &'static str,
    /// Its headers, the main one first. They pair as the prefixes do.
    pub(crate) headers: &'static str,
    /// Its shared object, without `lib` and `.so`; empty if it has none.
    pub(crate) file: &'static str,
    pub(crate) status: Option<Status>,
}

/// What a library's functions return.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Status {
    pub(crate) ty: &'static str,
    pub(crate) success: &'static str,
    /// The error that comes nearest to "not implemented".
    pub(crate) error: &'static str,
    pub(crate) value: i32,
}

/// A library under both vendors' names.
#[derive(Debug)]
pub(crate) struct Family {
    cuda: Library,
    hip: Library,
}

impl Family {
    pub(crate) fn on(&self, platform: Platform) -> Option<&Library> {
        match platform {
            Platform::Cuda => Some(&self.cuda),
            Platform::Hip => Some(&self.hip),
            Platform::Cpu => None,
        }
        .filter(|library| !library.title.is_empty())
    }

    pub(crate) fn libraries(&self) -> impl Iterator<Item = &Library> {
        [Platform::Cuda, Platform::Hip].into_iter().filter_map(|platform| self.on(platform))
    }
}

impl Library {
    /// Which of its prefixes a name has, and the rest of the name.
    pub(crate) fn split<'a>(&self, name: &'a str) -> Option<(usize, &'a str)> {
        self.prefixes.split(' ').enumerate().find_map(|(at, prefix)| {
            let rest = name.strip_prefix(prefix).filter(|_| !prefix.is_empty())?;
            let fits = match prefix {
                "CU" => rest.starts_with(char::is_lowercase),
                _ if prefix.ends_with(['_', ':']) => !rest.is_empty(),
                _ => rest.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit()),
            };
            fits.then_some((at, rest))
        })
    }

    pub(crate) fn main_header(&self) -> &'static str {
        self.headers.split(' ').next().unwrap_or_default()
    }
}

macro_rules! families {
    ($([$($cuda:tt)*] [$($hip:tt)*])*) => { &[$(Family { cuda: families!(@ $($cuda)*), hip: families!(@ $($hip)*) }),*] };
    (@) => { families!(@ "", "", "", "") };
    (@ $title:literal, $prefixes:literal, $headers:literal, $file:literal) => {
        Library { title: $title, prefixes: $prefixes, headers: $headers, file: $file, status: None }
    };
    (@ $title:literal, $prefixes:literal, $headers:literal, $file:literal, $ty:ident $success:ident $error:ident $value:literal) => {
        Library {
            status: Some(Status { ty: stringify!($ty), success: stringify!($success), error: stringify!($error), value: $value }),
            ..families!(@ $title, $prefixes, $headers, $file)
        }
    };
}

/// The family of the runtime and of what kernels can use unasked.
pub(crate) const RUNTIME: usize = 0;

pub(crate) static FAMILIES: &[Family] = families! {
    ["the CUDA runtime", "cuda make_cuda make_cu CUDA_R_ CUDA_C_ CUDART_ __nv_",
     "cuda_runtime.h cuda_runtime_api.h cuda_fp16.h cuda_bf16.h cuda_fp8.h cuda_fp6.h cuda_fp4.h cuComplex.h \
      math_constants.h library_types.h vector_types.h driver_types.h device_functions.h math_functions.h \
      texture_types.h surface_types.h channel_descriptor.h cuda_gl_interop.h cuda_profiler_api.h \
      device_launch_parameters.h vector_functions.h builtin_types.h device_atomic_functions.h \
      cuda_pipeline.h crt/sm_90_rt.h",
     "cudart", cudaError_t cudaSuccess cudaErrorNotSupported 801]
    ["HIP", "hip make_hip make_hip HIP_R_ HIP_C_ HIP_ __hip_",
     "hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_fp16.h hip/hip_bf16.h hip/hip_fp8.h hip/hip_fp6.h \
      hip/hip_fp4.h hip/hip_complex.h hip/hip_math_constants.h hip/library_types.h hip/hip_vector_types.h \
      hip/driver_types.h hip/device_functions.h hip/math_functions.h hip/texture_types.h hip/surface_types.h \
      hip/channel_descriptor.h hip/hip_gl_interop.h hip/hip_runtime_api.h hip/hip_runtime.h \
      hip/hip_runtime.h hip/hip_runtime.h hip/hip_runtime.h",
     "amdhip64", hipError_t hipSuccess hipErrorNotSupported 801]

    ["the CUDA driver", "cu CU CU_ CUDA_", "cuda.h cudaGL.h", "cuda", CUresult CUDA_SUCCESS CUDA_ERROR_NOT_SUPPORTED 801]
    ["HIP", "hip hip HIP_ HIP_", "hip/hip_runtime.h hip/hip_gl_interop.h hip/hip_complex.h", "amdhip64",
     hipError_t hipSuccess hipErrorNotSupported 801]

    ["NVRTC", "nvrtc NVRTC_", "nvrtc.h", "nvrtc", nvrtcResult NVRTC_SUCCESS NVRTC_ERROR_INTERNAL_ERROR 11]
    ["hiprtc", "hiprtc HIPRTC_", "hip/hiprtc.h", "hiprtc", hiprtcResult HIPRTC_SUCCESS HIPRTC_ERROR_INTERNAL_ERROR 11]

    ["cuBLASLt", "cublasLt CUBLASLT_", "cublasLt.h", "cublasLt", cublasStatus_t CUBLAS_STATUS_SUCCESS CUBLAS_STATUS_NOT_SUPPORTED 15]
    ["hipBLASLt", "hipblasLt HIPBLASLT_", "hipblaslt/hipblaslt.h", "hipblaslt", hipblasStatus_t HIPBLAS_STATUS_SUCCESS HIPBLAS_STATUS_NOT_SUPPORTED 7]

    ["cuBLAS", "cublas CUBLAS_", "cublas_v2.h cublas.h cublas_api.h cublasXt.h", "cublas",
     cublasStatus_t CUBLAS_STATUS_SUCCESS CUBLAS_STATUS_NOT_SUPPORTED 15]
    ["hipBLAS", "hipblas HIPBLAS_", "hipblas/hipblas.h hipblas/hipblas.h hipblas/hipblas.h", "hipblas",
     hipblasStatus_t HIPBLAS_STATUS_SUCCESS HIPBLAS_STATUS_NOT_SUPPORTED 7]

    ["cuSPARSELt", "cusparseLt CUSPARSELT_", "cusparseLt.h", "cusparseLt", cusparseStatus_t CUSPARSE_STATUS_SUCCESS CUSPARSE_STATUS_NOT_SUPPORTED 10]
    ["hipSPARSELt", "hipsparseLt HIPSPARSELT_", "hipsparselt/hipsparselt.h", "hipsparselt", hipsparseStatus_t HIPSPARSE_STATUS_SUCCESS HIPSPARSE_STATUS_NOT_SUPPORTED 10]

    ["cuSPARSE", "cusparse CUSPARSE_", "cusparse.h cusparse_v2.h", "cusparse",
     cusparseStatus_t CUSPARSE_STATUS_SUCCESS CUSPARSE_STATUS_NOT_SUPPORTED 10]
    ["hipSPARSE", "hipsparse HIPSPARSE_", "hipsparse/hipsparse.h hipsparse/hipsparse.h", "hipsparse",
     hipsparseStatus_t HIPSPARSE_STATUS_SUCCESS HIPSPARSE_STATUS_NOT_SUPPORTED 10]

    ["cuSOLVER", "cusolver CUSOLVER_", "cusolverDn.h cusolverSp.h cusolverRf.h cusolver_common.h", "cusolver",
     cusolverStatus_t CUSOLVER_STATUS_SUCCESS CUSOLVER_STATUS_NOT_SUPPORTED 9]
    ["hipSOLVER", "hipsolver HIPSOLVER_", "hipsolver/hipsolver.h hipsolver/hipsolver.h hipsolver/hipsolver.h hipsolver/hipsolver.h", "hipsolver",
     hipsolverStatus_t HIPSOLVER_STATUS_SUCCESS HIPSOLVER_STATUS_NOT_SUPPORTED 7]

    ["cuFFT", "cufft CUFFT_", "cufft.h cufftXt.h", "cufft", cufftResult CUFFT_SUCCESS CUFFT_NOT_SUPPORTED 16]
    ["hipFFT", "hipfft HIPFFT_", "hipfft/hipfft.h hipfft/hipfftXt.h", "hipfft", hipfftResult HIPFFT_SUCCESS HIPFFT_NOT_SUPPORTED 16]

    ["cuRAND", "curand CURAND_ curand_", "curand.h curand_kernel.h", "curand",
     curandStatus_t CURAND_STATUS_SUCCESS CURAND_STATUS_INTERNAL_ERROR 999]
    ["hipRAND", "hiprand HIPRAND_ hiprand_", "hiprand/hiprand.h hiprand/hiprand_kernel.h", "hiprand",
     hiprandStatus_t HIPRAND_STATUS_SUCCESS HIPRAND_STATUS_NOT_IMPLEMENTED 1000]

    ["NCCL", "nccl NCCL_", "nccl.h", "nccl", ncclResult_t ncclSuccess ncclInvalidUsage 5]
    ["RCCL", "nccl NCCL_", "rccl/rccl.h", "rccl", ncclResult_t ncclSuccess ncclInvalidUsage 5]

    ["cuDNN", "cudnn CUDNN_", "cudnn.h", "", cudnnStatus_t CUDNN_STATUS_SUCCESS CUDNN_STATUS_NOT_SUPPORTED 3000]
    ["MIOpen", "miopen miopen", "miopen/miopen.h", "MIOpen", miopenStatus_t miopenStatusSuccess miopenStatusNotImplemented 6]

    ["cuTENSOR", "cutensor CUTENSOR_", "cutensor.h", "cutensor", cutensorStatus_t CUTENSOR_STATUS_SUCCESS CUTENSOR_STATUS_NOT_SUPPORTED 15]
    ["hipTensor", "hiptensor HIPTENSOR_", "hiptensor/hiptensor.h", "hiptensor", hiptensorStatus_t HIPTENSOR_STATUS_SUCCESS HIPTENSOR_STATUS_NOT_SUPPORTED 15]

    ["NVTX", "nvtx NVTX_", "nvtx3/nvToolsExt.h nvToolsExt.h", ""]
    ["ROCTX", "roctx ROCTX_", "roctracer/roctx.h roctracer/roctx.h", "roctx64"]

    ["CUB", "cub::", "cub/cub.cuh", ""] ["hipCUB", "hipcub::", "hipcub/hipcub.hpp", ""]
    ["WMMA", "wmma::", "mma.h", ""] ["rocWMMA", "rocwmma::", "rocwmma/rocwmma.hpp", ""]
    ["Thrust", "thrust::", "thrust/version.h", ""] ["rocThrust", "thrust::", "thrust/version.h", ""]

    ["cooperative groups", "cooperative_groups::",
     "cooperative_groups.h cooperative_groups/reduce.h cooperative_groups/scan.h cooperative_groups/memcpy_async.h", ""]
    ["cooperative groups", "cooperative_groups::", "hip/hip_cooperative_groups.h", ""]

    ["libcu++", "cuda::", "cuda/atomic", ""] []
    ["NVML", "nvml NVML_", "nvml.h", "nvidia-ml", nvmlReturn_t NVML_SUCCESS NVML_ERROR_NOT_SUPPORTED 3] []
    ["NPP", "nppi npps npp Npp NPP_ NPPI_", "npp.h", "", NppStatus NPP_SUCCESS NPP_NOT_IMPLEMENTED_ERROR -3] []
    ["nvJPEG", "nvjpeg NVJPEG_", "nvjpeg.h", "nvjpeg", nvjpegStatus_t NVJPEG_STATUS_SUCCESS NVJPEG_STATUS_IMPLEMENTATION_NOT_SUPPORTED 9] []
    ["nvJitLink", "nvJitLink NVJITLINK_", "nvJitLink.h", "", nvJitLinkResult NVJITLINK_SUCCESS NVJITLINK_ERROR_INTERNAL 6] []
    ["CUPTI", "cupti CUpti_ CUPTI_", "cupti.h", "cupti", CUptiResult CUPTI_SUCCESS CUPTI_ERROR_NOT_SUPPORTED 27] []
    ["NVSHMEM", "nvshmem_ nvshmemx_", "nvshmem.h nvshmemx.h", ""] []

    [] ["rocBLAS", "rocblas_", "rocblas/rocblas.h", "rocblas", rocblas_status rocblas_status_success rocblas_status_not_implemented 2]
    [] ["rocSPARSE", "rocsparse_", "rocsparse/rocsparse.h", "rocsparse", rocsparse_status rocsparse_status_success rocsparse_status_not_implemented 2]
    [] ["rocSOLVER", "rocsolver_", "rocsolver/rocsolver.h", "rocsolver", rocblas_status rocblas_status_success rocblas_status_not_implemented 2]
    [] ["rocFFT", "rocfft_", "rocfft/rocfft.h", "rocfft", rocfft_status rocfft_status_success rocfft_status_failure 1]
    [] ["rocRAND", "rocrand_", "rocrand/rocrand.h rocrand/rocrand_kernel.h", "rocrand", rocrand_status ROCRAND_STATUS_SUCCESS ROCRAND_STATUS_INTERNAL_ERROR 108]
    [] ["rocPRIM", "rocprim::", "rocprim/rocprim.hpp", ""]
};

/// `CUDA_` and `HIP_` also start countless projects' own macros; these are the vendors'.
const VENDORS_MACROS: &str = "SUCCESS ERROR_ R_ C_ MEMCPY2 MEMCPY3 ARRAY RESOURCE_ TEXTURE_DESC KERNEL_NODE_ \
                              EXTERNAL_ LAUNCH_PARAM MEMSET_NODE HOST_NODE INF NAN PI AD_FORMAT FUNC_ATTRIBUTE";

/// Built-in functions of the host's compilers, which also start with two underscores.
const HOSTS_BUILT_INS: &str = "__builtin_ __sync_ __atomic_ __c11_ __is_ __has_ __attribute __declspec __asm \
    __typeof __alignof __pragma __cpuid __get_cpuid __rdtsc __debugbreak __assume __popcnt __lzcnt __except \
    __uuidof __underlying_type __cxa_ __gnu __libc_ __assert __errno __nop __real __imag __int __tsan __asan \
    __cdecl __stdcall __restrict __volatile __extension __thread __forceinline __inline __align";

const DEVICE_PREFIXES: &str = "tex1D tex2D tex3D texCubemap surf1D surf2D surfCubemap surf3D atomicAdd atomicSub \
    atomicExch atomicMin atomicMax atomicInc atomicDec atomicCAS atomicAnd atomicOr atomicXor unsafeAtomic";

/// The family of a name that looks like a vendor's. `is_called` says that `(` or `<` follows.
pub(crate) fn family_of(name: &str, is_called: bool) -> Option<usize> {
    if !name.starts_with(['c', 'C', 'h', 'H', 'n', 'N', 'm', 'r', '_', 't', 's', 'a', 'u', 'w'])
        || name.len() < 5
    {
        return None;
    }
    let starts = |list: &str, text: &str| list.split(' ').any(|start| text.starts_with(start));
    if let Some(rest) = name.strip_prefix("CUDA_").or(name.strip_prefix("HIP_"))
        && !starts(VENDORS_MACROS, rest)
    {
        return None;
    }
    let prefixed = index::candidates(name)
        .find(|&family| FAMILIES[family].libraries().any(|library| library.split(name).is_some()));
    // The complex numbers share the driver's prefix.
    let is_complex = || {
        name.ends_with("Complex")
            || starts("cuCa cuCs cuCm cuCd cuCr cuCi cuCf cuConj cuComplex", name)
    };
    if let Some(family) = prefixed {
        let is_macro_call = is_called && !name.contains(char::is_lowercase);
        return (!is_macro_call)
            .then(|| if family == 1 && is_complex() { RUNTIME } else { family });
    }
    let is_built_in = name.strip_prefix("__").is_some_and(|rest| {
        rest.starts_with(char::is_lowercase)
            && (!rest.contains(char::is_uppercase) || rest.starts_with("is"))
            && (is_called && !rest.ends_with("__") && !starts(HOSTS_BUILT_INS, name)
                || starts("half builtin_amdgcn_ cluster_dims__ grid_constant__ maxnreg__", rest))
    });
    (is_built_in || is_called && starts(DEVICE_PREFIXES, name)).then_some(RUNTIME)
}

/// Every word of a tree is looked up, so the table is indexed by a name's first two bytes.
mod index {
    use super::FAMILIES;
    use std::collections::BTreeMap;
    use std::sync::LazyLock;

    static BY_START: LazyLock<BTreeMap<&[u8], Vec<usize>>> = LazyLock::new(|| {
        let mut map = BTreeMap::<_, Vec<_>>::new();
        for (at, family) in FAMILIES.iter().enumerate() {
            for prefix in family.libraries().flat_map(|library| library.prefixes.split(' ')) {
                let families = map.entry(&prefix.as_bytes()[..2]).or_default();
                families.extend((families.last() != Some(&at)).then_some(at));
            }
        }
        map
    });

    pub(super) fn candidates(name: &str) -> impl Iterator<Item = usize> {
        BY_START.get(&name.as_bytes()[..2]).into_iter().flatten().copied()
    }
}

/// The family of a header that looks like a vendor's.
pub(crate) fn family_of_header(name: &str) -> Option<usize> {
    let lists = |family: &Family| {
        family.libraries().any(|library| library.headers.split(' ').any(|header| header == name))
    };
    let shares_folder = |family: &Family| {
        let (start, _) = name.split_once(['/', '.', '_']).unwrap_or_default();
        family.libraries().any(|library| {
            let own = library.main_header().split(['/', '.', '_']).next();
            own == Some(start)
                && (start != "cuda" || name.starts_with("cuda/") == library.prefixes.ends_with(':'))
                && start != "mma"
                || library
                    .prefixes
                    .split(' ')
                    .next()
                    .is_some_and(|prefix| start == prefix && start != "cuda" && start != "cu")
        })
    };
    let is_runtimes =
        ["sm_", "crt/", "nv/", "nvfunctional", "cudaE", "cudaV", "cudaD3D", "cudaP", "cudaT"]
            .iter()
            .any(|start| name.starts_with(start));
    let found = FAMILIES.iter().position(lists).or_else(|| FAMILIES.iter().position(shares_folder));
    found.or(is_runtimes.then_some(RUNTIME))
}
