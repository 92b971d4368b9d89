//! Which of AMD's libraries are usable, when they are opened at run time.

use crate::files;
use crate::hip::{hipError_t, hipSuccess};
use anywarp_loader::{Candidate, Library, Spec, Version};
use std::ffi::{c_int, c_void};
use std::mem::transmute;

const OLDEST: Version = Version(5, 7);
const RUNTIME_LANDMARK: &str = "hipRuntimeGetVersion";

pub(crate) static HIP: Library =
    Library::new(Spec::new(&files::HIP, RUNTIME_LANDMARK, accept_runtime, || {
        "to use an AMD GPU, install ROCm 6 or 7, and set ROCM_PATH if it is not in /opt/rocm".into()
    }));

pub(crate) static HIPRTC: Library = Library::new(Spec {
    // A runtime may refuse a later ROCm's code. Compiling alone must not start one, though.
    prefer: |version| HIP.get().is_none_or(|runtime| runtime.version.0 == version.0),
    ..Spec::new(&files::HIPRTC, "hiprtcVersion", accept_hiprtc, || {
        "install ROCm 6 or 7 and set ROCM_PATH, or run \
         `conda install -c conda-forge hip-runtime-amd`"
            .into()
    })
});

#[cfg(feature = "collectives")]
pub(crate) static RCCL: Library = Library::new(Spec::new(
    &files::RCCL,
    "ncclGetVersion",
    |file| uses_our_runtime(file).and_then(|()| anywarp_nccl::version(file)),
    || remedy("rccl"),
));

/// Each row has a feature, a library, one of its functions, its major versions in ROCm 6 and 7, and its
/// package.
macro_rules! math_libraries {
    ($($feature:literal $name:ident $landmark:literal $majors:expr, $package:literal;)*) => {$(
        #[cfg(feature = $feature)]
        pub(crate) static $name: Library = Library::new(Spec {
            screen: |path| is_named_for_our_runtime(path, $majors),
            ..Spec::new(&files::$name, $landmark, |file| accept_library(file, $majors), || remedy($package))
        });
    )*};
}

#[cfg(feature = "blas")]
const HIPBLAS_MAJORS: [u32; 2] = [2, 3];

math_libraries! {
    "blas" HIPBLAS "hipblasCreate" HIPBLAS_MAJORS, "hipblas";
    "blas" HIPBLASLT "hipblasLtCreate" [0, 1], "hipblaslt";
    "fft" HIPFFT "hipfftCreate" [0, 0], "hipfft";
    "solver" HIPSOLVER "hipsolverCreate" [0, 1], "hipsolver";
    "sparse" HIPSPARSE "hipsparseCreate" [1, 4], "hipsparse";
}

/// On Unix a look-up in hipBLAS also searches the rocBLAS that it depends on, so it can't find another.
#[cfg(feature = "blas")]
static ROCBLAS_FILES: anywarp_loader::Files =
    anywarp_loader::Files { name: "rocBLAS", windows: &["rocblas.dll"], ..files::HIPBLAS };

#[cfg(feature = "blas")]
pub(crate) static ROCBLAS: Library = Library::new(Spec {
    screen: |path| is_named_for_our_runtime(path, HIPBLAS_MAJORS),
    ..Spec::new(
        &ROCBLAS_FILES,
        "rocblas_set_workspace",
        |file| uses_our_runtime(file).and_then(|()| Ok(HIPBLAS.load()?.version)),
        || remedy("rocblas"),
    )
});

#[cfg(any(feature = "blas", feature = "fft", feature = "sparse", feature = "collectives"))]
fn remedy(package: &str) -> String {
    let rocm = HIP.load().map_or("ROCm".into(), |runtime| format!("ROCm {}", runtime.version.0));
    format!("install {rocm}'s {package}, and set ROCM_PATH if it is not in /opt/rocm")
}

/// Refuses a library that is linked to another copy of the runtime, which wouldn't know our
/// streams.
#[cfg(any(feature = "blas", feature = "fft", feature = "sparse", feature = "collectives"))]
fn uses_our_runtime(file: &Candidate) -> Result<(), String> {
    // A look-up in a library also searches those that it depends on.
    match (file.symbol(RUNTIME_LANDMARK), HIP.load()) {
        (Some(theirs), Ok(ours)) if Some(theirs) != ours.file.symbol(RUNTIME_LANDMARK) => {
            Err(format!("it uses another HIP runtime than {}", ours.file.path().display()))
        }
        _ => Ok(()),
    }
}

/// Of a library's `majors` for ROCm 6 and 7, the one that comes with the runtime in use.
#[cfg(any(feature = "blas", feature = "fft", feature = "sparse"))]
fn major_for_runtime(majors: [u32; 2]) -> Option<u32> {
    majors.get(HIP.load().ok()?.version.0.checked_sub(6)? as usize).copied()
}

/// Refuses another ROCm's library by its name, since opening it would load that ROCm's runtime too.
#[cfg(any(feature = "blas", feature = "fft", feature = "sparse"))]
fn is_named_for_our_runtime(path: &std::path::Path, majors: [u32; 2]) -> Result<(), String> {
    let Ok(runtime) = HIP.load() else { return Ok(()) };
    let rocm = Version::of_file(path)
        .and_then(|version| (6..).zip(majors).find(|(_, major)| *major == version.0));
    match rocm {
        Some((rocm, _)) if rocm != runtime.version.0 && majors[0] != majors[1] => {
            Err(format!("it is for ROCm {rocm}, and the runtime is from ROCm {}", runtime.version))
        }
        _ => Ok(()),
    }
}

/// The math libraries can't tell their version without a GPU. If the file's name doesn't either,
/// it is taken to be the version that came with the runtime.
#[cfg(any(feature = "blas", feature = "fft", feature = "sparse"))]
fn accept_library(file: &Candidate, majors: [u32; 2]) -> Result<Version, String> {
    // The system's loader may have resolved a bare name to one with a version.
    is_named_for_our_runtime(file.path(), majors)?;
    uses_our_runtime(file)?;
    Version::of_file(file.path())
        .or_else(|| Some(Version(major_for_runtime(majors)?, 0)))
        .ok_or_else(|| "its name doesn't say which version it is".into())
}

fn accept_runtime(file: &Candidate) -> Result<Version, String> {
    type GetVersion = unsafe extern "C" fn(*mut c_int) -> hipError_t;
    let address = file.symbol(RUNTIME_LANDMARK).ok_or("it is not the HIP runtime")?;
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
