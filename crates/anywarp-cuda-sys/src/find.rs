//! Which of NVIDIA's libraries are usable, when they are opened at run time.

use crate::driver::{CUDA_ERROR_STUB_LIBRARY, CUDA_SUCCESS, CUresult};
use crate::files::{self, OLDEST};
use crate::machine;
use crate::nvrtc::{NVRTC_SUCCESS, nvrtcResult};
use anywarp_loader::{Candidate, Library, Spec, Version};
use std::ffi::{c_int, c_void};
use std::mem::transmute;

pub(crate) static DRIVER: Library =
    Library::new(Spec::new(&files::DRIVER, "cuDriverGetVersion", accept_driver, || {
        "to use an NVIDIA GPU, install its driver, version 525 or later".into()
    }));

/// An NVRTC that is too new for the driver is still a last resort, since it compiles for other
/// machines.
pub(crate) static NVRTC: Library = Library::new(Spec {
    prefer: |version| machine::driver_runs(version.0),
    ..Spec::new(&files::NVRTC, "nvrtcVersion", accept_nvrtc, || {
        nvrtc_remedy(machine::best_major(&[]))
    })
});

/// NVRTC 12 and 13 by themselves, for an architecture that the usual one lacks.
pub(crate) static NVRTC_BY_MAJOR: [Library; 2] = [nvrtc_of::<12>(), nvrtc_of::<13>()];

const fn nvrtc_of<const MAJOR: u32>() -> Library {
    let accept = |file: &Candidate| match accept_nvrtc(file)? {
        version if version.0 == MAJOR => Ok(version),
        version => Err(format!("it is for CUDA {version}")),
    };
    Library::new(Spec::new(&files::NVRTC, "nvrtcVersion", accept, || nvrtc_remedy(MAJOR)))
}

pub(crate) fn nvrtc_remedy(cuda: u32) -> String {
    remedy("nvidia-cuda-nvrtc", "cuda-nvrtc", cuda)
}

#[cfg(feature = "collectives")]
pub(crate) static NCCL: Library =
    Library::new(Spec::new(&files::NCCL, "ncclGetVersion", anywarp_nccl::version, || {
        let cuda = machine::best_major(&machine::architectures());
        format!(
            "install NCCL for CUDA {cuda}, or run `pip install nvidia-nccl-cu{cuda}` in an active \
         virtual environment, or `conda install -c conda-forge nccl cuda-version={cuda}`"
        )
    }));

/// Each row has a feature, a library, its function that tells its version, which CUDA a version came
/// with, and its packages.
macro_rules! math_libraries {
    ($($feature:literal $name:ident $get:literal $cuda_of:expr, $wheel:literal $package:literal;)*) => {$(
        #[cfg(feature = $feature)]
        pub(crate) static $name: Library = Library::new(Spec {
            prefer: |version| suits_every_gpu(($cuda_of as fn(Version) -> u32)(version)),
            ..Spec::new(
                &files::$name,
                $get,
                |file| accept_library(file, $get, $cuda_of),
                || remedy($wheel, $package, machine::best_major(&machine::architectures())),
            )
        });
    )*};
}

math_libraries! {
    "blas" CUBLAS "cublasGetProperty" |version| version.0, "nvidia-cublas" "libcublas";
    "blas" CUBLASLT "cublasLtGetProperty" |version| version.0, "nvidia-cublas" "libcublas";
    "fft" CUFFT "cufftGetProperty" |version| version.0 + 1, "nvidia-cufft" "libcufft";
    "solver" CUSOLVER "cusolverGetProperty" |version| version.0 + 1, "nvidia-cusolver" "libcusolver";
    "sparse" CUSPARSE "cusparseGetProperty" cuda_of_cusparse, "nvidia-cusparse" "libcusparse";
}

/// cuSPARSE kept its major version, and so its file's name: CUDA 13.0 came with 12.6.
#[cfg(feature = "sparse")]
fn cuda_of_cusparse(version: Version) -> u32 {
    if version < Version(12, 6) { 12 } else { 13 }
}

#[cfg(any(feature = "blas", feature = "fft", feature = "sparse"))]
fn suits_every_gpu(cuda: u32) -> bool {
    machine::architectures().iter().all(|&architecture| machine::has_code_for(cuda, architecture))
}

/// How to install a library of the toolkit, for this major version of CUDA.
fn remedy(wheel: &str, package: &str, cuda: u32) -> String {
    let suffix = if cuda == 12 { "-cu12" } else { "" };
    format!(
        "install the CUDA {cuda} toolkit and set CUDA_PATH, or run `pip install {wheel}{suffix}` in \
         an active virtual environment, or `conda install -c conda-forge {package} cuda-version={cuda}`"
    )
}

/// `cuda_of` gives the major version of CUDA that a version of the library came with.
#[cfg(any(feature = "blas", feature = "fft", feature = "sparse"))]
fn accept_library(
    file: &Candidate,
    get_property: &str,
    cuda_of: fn(Version) -> u32,
) -> Result<Version, String> {
    use crate::library_types::{MAJOR_VERSION, MINOR_VERSION, libraryPropertyType};
    type Get = unsafe extern "C" fn(libraryPropertyType, *mut c_int) -> u32;
    let address = file.symbol(get_property).ok_or("it doesn't tell its version")?;
    let (mut major, mut minor) = (0, 0);
    // SAFETY: the function has had this type in every version, and needs no device.
    let status = unsafe {
        let get = transmute::<*mut c_void, Get>(address);
        get(MAJOR_VERSION, &mut major).max(get(MINOR_VERSION, &mut minor))
    };
    if status != 0 {
        return Err(format!("asking for its version gave status {status}"));
    }
    let version = Version(major as u32, minor as u32);
    let cuda = cuda_of(version);
    if let Some(driver) = machine::driver_major().filter(|&driver| driver < cuda) {
        return Err(format!("it is for CUDA {cuda}, and the driver for CUDA {driver}"));
    }
    match machine::architectures().into_iter().max() {
        Some(newest) if !machine::has_code_for(cuda, newest) => {
            Err(format!("it is for CUDA {cuda}, which has no code for sm_{newest}"))
        }
        _ => Ok(version),
    }
}

fn accept_driver(file: &Candidate) -> Result<Version, String> {
    type GetVersion = unsafe extern "C" fn(*mut c_int) -> CUresult;
    let address = file.symbol("cuDriverGetVersion").ok_or("it is not a CUDA driver")?;
    let mut number = 0;
    // SAFETY: the function has had this type in every version, and needs no initialisation.
    match unsafe { transmute::<*mut c_void, GetVersion>(address)(&mut number) } {
        CUDA_SUCCESS => recent(Version(number as u32 / 1000, number as u32 % 1000 / 10)),
        CUDA_ERROR_STUB_LIBRARY => Err("it is the toolkit's stub, which is only for linking; \
                                        take its folder off LD_LIBRARY_PATH"
            .into()),
        status => Err(format!("asking for its version gave status {}", status.0)),
    }
}

fn accept_nvrtc(file: &Candidate) -> Result<Version, String> {
    type GetVersion = unsafe extern "C" fn(*mut c_int, *mut c_int) -> nvrtcResult;
    let address = file.symbol("nvrtcVersion").ok_or("it is not NVRTC")?;
    let (mut major, mut minor) = (0, 0);
    // SAFETY: the function has had this type in every version.
    let status = unsafe { transmute::<*mut c_void, GetVersion>(address)(&mut major, &mut minor) };
    if status != NVRTC_SUCCESS {
        return Err(format!("asking for its version gave status {}", status.0));
    }
    let version = recent(Version(major as u32, minor as u32))?;
    // NVRTC opens its builtins by bare name, and a wheel's folder is on no search path.
    file.preload_sibling(&if cfg!(windows) {
        format!("nvrtc-builtins64_{major}{minor}.dll")
    } else {
        format!("libnvrtc-builtins.so.{version}")
    });
    Ok(version)
}

fn recent(version: Version) -> Result<Version, String> {
    if version < OLDEST {
        return Err(format!("it is for CUDA {version}, and {OLDEST} or later is needed"));
    }
    Ok(version)
}

#[cfg(test)]
mod tests {
    use super::*;
    use anywarp_loader::{Host, Platform};
    use std::{ffi::OsString, path::Path};

    struct Machine(&'static [(&'static str, &'static str)]);

    impl Host for Machine {
        fn variable(&self, name: &str) -> Option<OsString> {
            self.0.iter().find(|(key, _)| *key == name).map(|(_, value)| value.into())
        }

        fn list(&self, folder: &Path) -> Vec<String> {
            let names: &[&str] = match folder.to_str() {
                Some("/venv/lib") => &["python3.12", "other"],
                Some("/usr/local") => &["cuda-12.4", "cuda-12.10", "bin"],
                _ => &[],
            };
            names.iter().map(|name| name.to_string()).collect()
        }
    }

    fn list(library: &Library, platform: Platform, machine: Machine) -> Vec<String> {
        let paths = library.spec.files.candidates(platform, &machine);
        paths.iter().map(|path| path.to_string_lossy().replace('\\', "/")).collect()
    }

    #[track_caller]
    fn assert_in_order(found: &[String], expected: &[&str]) {
        let mut rest = found.iter();
        for path in expected {
            assert!(rest.any(|found| found == path), "{path} is missing or early in {found:#?}");
        }
    }

    #[test]
    fn driver_is_sought_where_linux_distributions_put_it() {
        let expected = [
            "libcuda.so.1",
            "/usr/lib/aarch64-linux-gnu/libcuda.so.1",
            "/usr/lib/aarch64-linux-gnu/nvidia/current/libcuda.so.1",
            "/usr/lib/wsl/lib/libcuda.so.1",
            "/run/opengl-driver/lib/libcuda.so.1",
        ];
        assert_in_order(&list(&DRIVER, Platform::Unix("aarch64"), Machine(&[])), &expected);
    }

    #[test]
    fn environment_comes_before_the_loader_and_then_the_newest_toolkit() {
        let machine =
            Machine(&[("CUDA_HOME", "/kit"), ("CONDA_PREFIX", "/conda"), ("VIRTUAL_ENV", "/venv")]);
        let expected = [
            "/kit/lib64/libnvrtc.so.13",
            "/conda/lib/libnvrtc.so.12",
            "/venv/lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13",
            "/venv/lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
            "libnvrtc.so.13",
            "/usr/local/cuda/lib64/libnvrtc.so.13",
            "/usr/local/cuda-12.10/lib64/libnvrtc.so.12",
            "/usr/local/cuda-12.4/lib64/libnvrtc.so.12",
        ];
        assert_in_order(&list(&NVRTC, Platform::Unix("x86_64"), machine), &expected);
    }

    #[test]
    fn windows_has_its_own_names_and_folders() {
        let machine = Machine(&[("CUDA_PATH", r"C:\CUDA"), ("VIRTUAL_ENV", r"D:\env")]);
        let expected = [
            "C:/CUDA/bin/x64/nvrtc64_130_0.dll",
            "C:/CUDA/bin/nvrtc64_120_0.dll",
            "D:/env/Lib/site-packages/nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll",
            "nvrtc64_130_0.dll",
        ];
        assert_in_order(&list(&NVRTC, Platform::Windows, machine), &expected);
        assert_eq!(list(&DRIVER, Platform::Windows, Machine(&[])), ["nvcuda.dll"]);
    }

    #[test]
    fn current_folder_is_never_searched() {
        let machine = Machine(&[("CUDA_PATH", ""), ("CUDA_HOME", "."), ("VIRTUAL_ENV", "venv")]);
        for path in list(&NVRTC, Platform::Unix("x86_64"), machine) {
            assert!(path.starts_with('/') || !path.contains('/'), "{path}");
        }
    }
}
