//! What NVIDIA's libraries are called, and where they are installed. The build script reads this
//! too.

use anywarp_loader::{Files, Vendor, Version};

pub(crate) const OLDEST: Version = Version(12, 0);

static NVIDIA: Vendor = Vendor {
    // `anywarp exec` keeps the user's own choice in the first.
    variables: &["ANYWARP_CUDA_PATH", "CUDA_PATH", "CUDA_HOME"],
    wheels: &[
        "nvidia/cu13",
        "nvidia/cuda_nvrtc",
        "nvidia/cublas",
        "nvidia/cusparse",
        "nvidia/cusolver",
        "nvidia/cufft",
        "nvidia/nccl",
    ],
    roots: &["/usr/local/cuda", "/opt/cuda", "/usr/local/nvidia"],
};

pub(crate) static DRIVER: Files = Files {
    name: "CUDA driver",
    vendor: &NVIDIA,
    unix: &["libcuda.so.1", "libcuda.so"],
    windows: &["nvcuda.dll"],
};

pub(crate) static NVRTC: Files = Files {
    name: "NVRTC",
    vendor: &NVIDIA,
    unix: &["libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"],
    windows: &["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"],
};

#[cfg(feature = "blas")]
pub(crate) static CUBLAS: Files = Files {
    name: "cuBLAS",
    vendor: &NVIDIA,
    unix: &["libcublas.so.13", "libcublas.so.12", "libcublas.so"],
    windows: &["cublas64_13.dll", "cublas64_12.dll"],
};

#[cfg(feature = "blas")]
pub(crate) static CUBLASLT: Files = Files {
    name: "cuBLASLt",
    vendor: &NVIDIA,
    unix: &["libcublasLt.so.13", "libcublasLt.so.12", "libcublasLt.so"],
    windows: &["cublasLt64_13.dll", "cublasLt64_12.dll"],
};

#[cfg(feature = "fft")]
pub(crate) static CUFFT: Files = Files {
    name: "cuFFT",
    vendor: &NVIDIA,
    unix: &["libcufft.so.12", "libcufft.so.11", "libcufft.so"],
    windows: &["cufft64_12.dll", "cufft64_11.dll"],
};

#[cfg(feature = "solver")]
pub(crate) static CUSOLVER: Files = Files {
    name: "cuSOLVER",
    vendor: &NVIDIA,
    unix: &["libcusolver.so.12", "libcusolver.so.11", "libcusolver.so"],
    windows: &["cusolver64_12.dll", "cusolver64_11.dll"],
};

#[cfg(feature = "sparse")]
pub(crate) static CUSPARSE: Files = Files {
    name: "cuSPARSE",
    vendor: &NVIDIA,
    unix: &["libcusparse.so.12", "libcusparse.so"],
    windows: &["cusparse64_12.dll"],
};

#[cfg(feature = "collectives")]
pub(crate) static NCCL: Files =
    Files { name: "NCCL", vendor: &NVIDIA, unix: &["libnccl.so.2", "libnccl.so"], windows: &[] };
