//! Without the `dynamic-loading` feature, links the build machine's ROCm.

#[path = "src/files.rs"]
mod files;

use anywarp_loader::Version;
use anywarp_loader::link::{has_feature, link};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(links_rocm_5)");
    if has_feature("dynamic-loading") {
        return;
    }
    if link("HIP", &files::HIP, Version::of_file).is_some_and(|version| version.0 < 6) {
        println!("cargo::rustc-cfg=links_rocm_5");
    }
    link("HIPRTC", &files::HIPRTC, Version::of_file);
    #[cfg(feature = "blas")]
    link("HIPBLAS", &files::HIPBLAS, Version::of_file);
    #[cfg(feature = "blas")]
    link("HIPBLASLT", &files::HIPBLASLT, Version::of_file);
    #[cfg(feature = "fft")]
    link("HIPFFT", &files::HIPFFT, Version::of_file);
    #[cfg(feature = "solver")]
    link("HIPSOLVER", &files::HIPSOLVER, Version::of_file);
    #[cfg(feature = "sparse")]
    link("HIPSPARSE", &files::HIPSPARSE, Version::of_file);
    // Its file's name may not tell, and every function that is declared is in this version.
    #[cfg(feature = "collectives")]
    link("RCCL", &files::RCCL, |_| Some(Version(2, 14)));
}
