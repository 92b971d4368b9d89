//! Without the `dynamic-loading` feature, links the build machine's CUDA.

#[path = "src/files.rs"]
mod files;

use anywarp_loader::link::{has_feature, link};
use anywarp_loader::{Files, Version};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if has_feature("dynamic-loading") {
        return;
    }
    // A driver's file doesn't say which CUDA it is for, so the toolkit's version stands for both.
    let toolkit = link("NVRTC", &files::NVRTC, Version::of_file).unwrap_or(files::OLDEST);
    let driver = Files { unix: &["stubs/libcuda.so", "libcuda.so.1"], ..files::DRIVER };
    link("DRIVER", &driver, |_| Some(toolkit));
    #[cfg(feature = "blas")]
    link("CUBLAS", &files::CUBLAS, Version::of_file);
    #[cfg(feature = "blas")]
    link("CUBLASLT", &files::CUBLASLT, Version::of_file);
    #[cfg(feature = "fft")]
    link("CUFFT", &files::CUFFT, Version::of_file);
    #[cfg(feature = "solver")]
    link("CUSOLVER", &files::CUSOLVER, Version::of_file);
    #[cfg(feature = "sparse")]
    link("CUSPARSE", &files::CUSPARSE, Version::of_file);
    // Its file's name may not tell, and every function that is declared is in this version.
    #[cfg(feature = "collectives")]
    link("NCCL", &files::NCCL, |_| Some(Version(2, 14)));
}
