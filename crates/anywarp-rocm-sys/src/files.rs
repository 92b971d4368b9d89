//! What AMD's libraries are called, and where they are installed. The build script reads this too.

use anywarp_loader::{Files, Vendor};

static AMD: Vendor = Vendor {
    // `anywarp exec` keeps the user's own choice in the first.
    variables: &["ANYWARP_ROCM_PATH", "ROCM_PATH", "HIP_PATH"],
    wheels: &["_rocm_sdk_core", "_rocm_sdk_libraries"],
    roots: &["/opt/rocm"],
};

pub(crate) static HIP: Files = Files {
    name: "HIP runtime",
    vendor: &AMD,
    unix: &["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "libamdhip64.so"],
    windows: &["amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll"],
};

pub(crate) static HIPRTC: Files = Files {
    name: "hiprtc",
    vendor: &AMD,
    // Debian's ROCm 5 has it inside the runtime.
    unix: &[
        "libhiprtc.so.7",
        "libhiprtc.so.6",
        "libhiprtc.so.5",
        "libhiprtc.so",
        "libamdhip64.so.5",
    ],
    windows: &[
        "hiprtc0702.dll",
        "hiprtc0701.dll",
        "hiprtc0700.dll",
        "hiprtc0604.dll",
        "hiprtc0602.dll",
        "hiprtc0601.dll",
        "hiprtc0507.dll",
    ],
};

#[cfg(feature = "blas")]
pub(crate) static HIPBLAS: Files = Files {
    name: "hipBLAS",
    vendor: &AMD,
    unix: &["libhipblas.so.3", "libhipblas.so.2", "libhipblas.so"],
    windows: &["hipblas.dll"],
};

#[cfg(feature = "blas")]
pub(crate) static HIPBLASLT: Files = Files {
    name: "hipBLASLt",
    vendor: &AMD,
    unix: &["libhipblaslt.so.1", "libhipblaslt.so"],
    windows: &["hipblaslt.dll"],
};

#[cfg(feature = "fft")]
pub(crate) static HIPFFT: Files = Files {
    name: "hipFFT",
    vendor: &AMD,
    unix: &["libhipfft.so.0", "libhipfft.so"],
    windows: &["hipfft.dll"],
};

#[cfg(feature = "solver")]
pub(crate) static HIPSOLVER: Files = Files {
    name: "hipSOLVER",
    vendor: &AMD,
    unix: &["libhipsolver.so.1", "libhipsolver.so.0", "libhipsolver.so"],
    windows: &["hipsolver.dll"],
};

#[cfg(feature = "sparse")]
pub(crate) static HIPSPARSE: Files = Files {
    name: "hipSPARSE",
    vendor: &AMD,
    unix: &["libhipsparse.so.4", "libhipsparse.so.1", "libhipsparse.so"],
    windows: &["hipsparse.dll"],
};

#[cfg(feature = "collectives")]
pub(crate) static RCCL: Files =
    Files { name: "RCCL", vendor: &AMD, unix: &["librccl.so.1", "librccl.so"], windows: &[] };
