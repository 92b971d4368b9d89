//! Which of AMD's libraries are usable, when they are opened at run time.

use crate::files;
use crate::hip::{hipError_t, hipSuccess};
use anywarp_loader::{Candidate, Library, Spec, Version};
use std::ffi::{c_int, c_void};
use std::mem::transmute;

const OLDEST: Version = Version(5, 7);

pub(crate) static HIP: Library = Library::new(Spec {
    files: &files::HIP,
    landmark: "hipRuntimeGetVersion",
    accept: accept_runtime,
    remedy: "to use an AMD GPU, install ROCm 6 or 7, and set ROCM_PATH if it is not in /opt/rocm",
});

pub(crate) static HIPRTC: Library = Library::new(Spec {
    files: &files::HIPRTC,
    landmark: "hiprtcVersion",
    accept: accept_hiprtc,
    remedy: "install ROCm 6 or 7 and set ROCM_PATH, or run \
             `conda install -c conda-forge hip-runtime-amd`",
});

#[cfg(feature = "collectives")]
pub(crate) static RCCL: Library = Library::new(Spec {
    files: &files::RCCL,
    landmark: "ncclGetVersion",
    accept: anywarp_loader::accept_nccl,
    remedy: "install ROCm's rccl, and set ROCM_PATH if it is not in /opt/rocm",
});

#[cfg(feature = "blas")]
pub(crate) static HIPBLAS: Library = Library::new(Spec {
    files: &files::HIPBLAS,
    landmark: "hipblasCreate",
    accept: |file| accept_library(file, [2, 3]),
    remedy: "install ROCm's hipblas, and set ROCM_PATH if it is not in /opt/rocm",
});

#[cfg(feature = "sparse")]
pub(crate) static HIPSPARSE: Library = Library::new(Spec {
    files: &files::HIPSPARSE,
    landmark: "hipsparseCreate",
    accept: |file| accept_library(file, [1, 4]),
    remedy: "install ROCm's hipsparse, and set ROCM_PATH if it is not in /opt/rocm",
});

/// These can't tell their version without a GPU. If the file's name doesn't either, it is the one
/// that came with the runtime: `majors` is for ROCm 6 and 7.
#[cfg(any(feature = "blas", feature = "sparse"))]
fn accept_library(file: &Candidate, majors: [u32; 2]) -> Result<Version, String> {
    let by_runtime =
        || Some(Version(*majors.get(HIP.load().ok()?.version.0.checked_sub(6)? as usize)?, 0));
    Version::of_file(file.path())
        .or_else(by_runtime)
        .ok_or_else(|| "its name doesn't say which version it is".into())
}

fn accept_runtime(file: &Candidate) -> Result<Version, String> {
    type GetVersion = unsafe extern "C" fn(*mut c_int) -> hipError_t;
    let address = file.symbol("hipRuntimeGetVersion").ok_or("it is not the HIP runtime")?;
    let mut number = 0;
    // SAFETY: the function has had this type in every version, and needs no device.
    let status = unsafe { transmute::<*mut c_void, GetVersion>(address)(&mut number) };
    if status != hipSuccess {
        return Err(format!("asking for its version gave status {}", status.0));
    }
    recent(Version(number as u32 / 10_000_000, number as u32 / 100_000 % 100))
}

/// `hiprtcVersion` answers 9.0 in every release, so the file's name has to tell. A copy with a bare
/// name, as PyTorch's wheels have, goes by the runtime beside it.
fn accept_hiprtc(file: &Candidate) -> Result<Version, String> {
    match Version::of_file(file.path()) {
        Some(version) => recent(version),
        None => accept_runtime(
            &file
                .open_sibling("libamdhip64.so")
                .ok_or("its name doesn't say which ROCm it is from")?,
        ),
    }
}

fn recent(version: Version) -> Result<Version, String> {
    if version < OLDEST {
        return Err(format!("it is from ROCm {version}, and {OLDEST} or later is needed"));
    }
    Ok(version)
}
