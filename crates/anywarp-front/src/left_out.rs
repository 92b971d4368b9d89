//! What is known of the headers that the front end neither reads nor supplies: which of them every
//! installation has, and which types and macros they would have brought.

use crate::Dialect;

/// The headers of C, C++, POSIX and the compilers.
const SYSTEM: &str = "alloca.h complex.h ctype.h dirent.h dlfcn.h endian.h errno.h fcntl.h \
    features.h fenv.h getopt.h immintrin.h iso646.h libgen.h locale.h malloc.h memory.h omp.h \
    pthread.h sched.h setjmp.h signal.h stdalign.h stdarg.h strings.h unistd.h wchar.h wctype.h \
    sys/mman.h sys/param.h sys/resource.h sys/stat.h sys/time.h sys/times.h sys/types.h sys/wait.h \
    any bitset cctype cerrno chrono condition_variable cstdarg deque exception filesystem fstream \
    future iomanip ios iostream istream iterator list map memory mutex numeric optional ostream \
    queue random regex set sstream stack stdexcept string string_view thread unordered_map \
    unordered_set variant vector";

/// The headers of the CUDA toolkit and of ROCm.
const TOOLKITS: &str = "channel_descriptor.h common_functions.h cublas.h cublasLt.h cublasXt.h \
    cublas_api.h cublas_v2.h cuda_awbarrier.h cuda_device_runtime_api.h \
    cudaEGL.h cudaGL.h cudaProfiler.h cudaTypedefs.h cuda_egl_interop.h cuda_d3d11_interop.h \
    cuda_gl_interop.h cuda_occupancy.h cuda_profiler_api.h cuda_texture_types.h cufftXt.h curand.h \
    cusolverDn.h cusolverSp.h cusparse.h cusparse_v2.h device_double_functions.h \
    driver_functions.h driver_types.h host_config.h library_types.h nvToolsExt.h nvml.h \
    nvrtc.h surface_types.h texture_fetch_functions.h texture_indirect_functions.h texture_types.h \
    sm_20_atomic_functions.h sm_20_intrinsics.h sm_30_intrinsics.h sm_32_atomic_functions.h \
    sm_32_intrinsics.h sm_35_intrinsics.h sm_60_atomic_functions.h sm_61_intrinsics.h \
    cub/cub.cuh hipblas/hipblas.h hipsparse/hipsparse.h hipcub/hipcub.hpp rocblas/rocblas.h \
    hiprand/hiprand.h hip/hip_ext.h hip/hip_version.h";

/// Folders that belong to a toolkit whole.
const TOOLKIT_FOLDERS: &[&str] =
    &["cub/block/", "cub/device/", "cub/util_", "cub/warp/", "cuda/std/", "thrust/", "nvtx3/"];

/// How the names of other common headers of host code start.
const WELL_KNOWN: &str = "sys/ linux/ bits/ cuda cub/ cudnn nccl helper_ crt/ hip roc torch/ ATen/ \
    c10/ pybind11/ GL/ mpi.h windows.h Python.h";

/// How a header's name starts, and the supplied headers that hold what it brings to device code.
const BRINGS: &[(&str, &str)] = &[
    ("cublas", "anywarp/libraries/blas.h"),
    ("cusolver", "anywarp/libraries/blas.h"),
    ("cusolverSp", "anywarp/libraries/sparse.h"),
    ("cusparse", "anywarp/libraries/sparse.h"),
    ("library_types.h", "anywarp/libraries/data_type.h"),
    ("cufft", "anywarp/libraries/data_type.h"),
    ("cufftXt.h", "cufft.h"),
    ("cub/", "cuda_fp16.h cuda_bf16.h"),
    ("hipblas/", "hip/hip_complex.h hip/hip_fp16.h"),
    ("hipsparse/", "hip/hip_complex.h"),
];

/// How a header's name starts, and how the names of its macros do.
const PREFIXES: &[(&str, &str)] = &[
    ("cublas", "CUBLAS_"),
    ("cusparse", "CUSPARSE_"),
    ("cusolver", "CUSOLVER_"),
    ("cufft", "CUFFT_"),
    ("curand", "CURAND_"),
    ("cudnn", "CUDNN_"),
    ("cutlass/", "CUTLASS_"),
    ("nccl", "NCCL_"),
    ("cub/", "CUB_ CCCL_ THRUST_"),
    ("thrust/", "CCCL_ THRUST_"),
    ("cuda/", "CCCL_ _LIBCUDACXX_"),
    ("hipblas", "HIPBLAS_"),
    ("hipsparse", "HIPSPARSE_"),
    ("rocblas", "ROCBLAS_"),
    ("rocm", "ROCM_"),
    ("torch/", "TORCH_"),
    ("boost/", "BOOST_"),
    ("Eigen/", "EIGEN_"),
    ("opencv", "CV_"),
    ("mpi.h", "MPI_VERSION MPI_SUBVERSION"),
    ("Python.h", "PY_"),
];

/// How the macros of a library's version end.
const VERSIONS: &str = "VERSION VERSION_CODE MAJOR MINOR PATCH PATCHLEVEL VER_MAJOR VER_MINOR \
    VERSION_MAJOR VERSION_MINOR MAJOR_VERSION MINOR_VERSION";

/// The macros of the system's headers that conditions ask about.
const SYSTEM_MACROS: &[(&str, &str)] = &[
    ("unistd.h", "#define _POSIX_VERSION 200809L\n#define _POSIX_TIMERS 200809L\n"),
    (
        "errno.h cerrno",
        "#define ENOMEM 12\n#define EINVAL 22\n#define EDOM 33\n#define ERANGE 34\n",
    ),
];

/// Where CCCL states its version.
const CCCL_VERSION_FILES: &[&str] = &[
    "cuda/std/__cccl/version.h",
    "cuda/std/detail/libcxx/include/__cccl/version.h",
    "cub/version.cuh",
    "thrust/version.h",
];

/// What those files say in CUDA 13.0, which the CPU and AMD claim to be.
const CCCL_OF_CUDA_13: &str = "#define CCCL_VERSION 3000001\n#define CCCL_MAJOR_VERSION 3\n\
    #define CCCL_MINOR_VERSION 0\n#define CCCL_PATCH_VERSION 1\n#define CUB_VERSION 300001\n\
    #define CUB_MAJOR_VERSION 3\n#define CUB_MINOR_VERSION 0\n#define THRUST_VERSION 300001\n\
    #define THRUST_MAJOR_VERSION 3\n#define THRUST_MINOR_VERSION 0\n";

/// Whether a working compiler always finds this header, so that it isn't a missing file of the
/// user's even if its name is in quotes.
pub(crate) fn is_standard(header: &str) -> bool {
    SYSTEM.split(' ').chain(TOOLKITS.split(' ')).any(|name| name == header)
        || TOOLKIT_FOLDERS.iter().any(|start| header.starts_with(start))
}

/// Whether leaving it out is too ordinary for a warning.
pub(crate) fn is_well_known(header: &str) -> bool {
    !header.contains('.') || WELL_KNOWN.split(' ').any(|start| header.starts_with(start))
}

pub(crate) fn brings(header: &str) -> impl Iterator<Item = &'static str> + '_ {
    rows(BRINGS, header)
}

pub(crate) fn may_define(header: &str, name: &str) -> bool {
    rows(PREFIXES, header).any(|prefix| name.starts_with(prefix))
}

fn rows<'a>(
    table: &'static [(&str, &str)],
    header: &'a str,
) -> impl Iterator<Item = &'static str> + 'a {
    let found = table.iter().filter(move |(start, _)| header.starts_with(start));
    found.flat_map(|(_, words)| words.split(' '))
}

/// Texts with the `#define` lines that give a library's version.
pub(crate) fn macros(header: &str, dialect: &Dialect<'_>) -> Vec<String> {
    let (major, minor) = dialect.cuda;
    if may_define(header, "CCCL_") {
        let files =
            CCCL_VERSION_FILES.iter().filter_map(|name| std::fs::read(dialect.vendors(name)?).ok());
        let mut texts: Vec<String> =
            files.map(|bytes| String::from_utf8_lossy(&bytes).into()).collect();
        texts.extend((texts.is_empty() && dialect.cuda == (13, 0)).then(|| CCCL_OF_CUDA_13.into()));
        texts
    } else if may_define(header, "CUBLAS_") {
        // cuBLAS has the number of the toolkit that it comes with.
        let whole = major * 10_000 + minor * 100;
        vec![format!(
            "#define CUBLAS_VER_MAJOR {major}\n#define CUBLAS_VER_MINOR {minor}\n\
             #define CUBLAS_VERSION {whole}\n"
        )]
    } else {
        // Each macro expands to itself, so `#ifdef` finds it and `#if` reports its value as
        // unknown.
        let prefixes = rows(PREFIXES, header).filter(|prefix| prefix.ends_with('_'));
        let names = prefixes
            .flat_map(|prefix| VERSIONS.split(' ').map(move |end| format!("{prefix}{end}")));
        let own =
            SYSTEM_MACROS.iter().filter(|(names, _)| names.split(' ').any(|name| name == header));
        let own = own.map(|(_, text)| text.to_string());
        names.map(|name| format!("#define {name} {name}\n")).chain(own).collect()
    }
}

/// Whether `__has_include` finds a header, as it would under nvcc. One that device code could use
/// but that isn't supplied counts as absent, so that a file takes its fallback.
pub(crate) fn is_present(header: &str) -> bool {
    let is_lacking = matches!(header, "any" | "optional" | "string_view" | "variant");
    SYSTEM.split(' ').any(|name| name == header) && !is_lacking
        || ["cublas", "cusparse", "cusolver", "cufft"].iter().any(|start| header.starts_with(start))
}
