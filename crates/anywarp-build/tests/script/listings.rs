//! Assembly, and what kernels take of a GPU.

use crate::Package;
use anywarp_build::{Listing, Unit};
use anywarp_suite::{Outcome, Suite, need_hiprtc, need_nvrtc, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite; cpu_gives_assembly, nvidia_gives_ptx_sass_and_figures, amd_gives_assembly_ir_and_figures);
}

/// 1024 threads leave each too few registers for 200 live values.
const KERNELS: &str = "
__global__ void light(float* x) { __shared__ float t[300]; t[threadIdx.x] = *x; __syncthreads(); *x = fmaf(t[0], t[299], 1); }
__global__ void __launch_bounds__(1024) heavy(volatile float* x) {
    float kept[200];
#pragma unroll
    for (int i = 0; i < 200; ++i) kept[i] = x[threadIdx.x];
#pragma unroll
    for (int i = 200; i-- > 0;) x[threadIdx.x] = kept[i];
}";

fn check(target: &str, listings: &[(Listing, &str)]) -> Outcome {
    let package = Package::new(&[("k.cu", KERNELS)])?;
    let (source, out) = (package.path("kernels/k.cu"), package.path("out/my listing"));
    for (listing, landmark) in listings {
        let used = Unit::file(&source).emit(target, *listing, &out)?;
        assert!(std::fs::read_to_string(&out)?.contains(landmark), "{listing:?} has no {landmark}");
        assert_eq!(
            [package.path("out"), package.path("kernels")]
                .map(|folder| folder.read_dir().unwrap().count()),
            [1, 1]
        );
        let figures: Vec<_> = used
            .iter()
            .map(|used| {
                (&*used.kernel, used.shared_memory, used.spilled_bytes > 0, used.registers >= 64)
            })
            .collect();
        let expected = [("light", 1200, false, false), ("heavy", 0, true, true)];
        assert_eq!(figures, expected[..if target == "cpu" { 0 } else { 2 }], "{used:?}");
    }
    Ok(())
}

fn cpu_gives_assembly() -> Outcome {
    let package = Package::new(&[("k.cu", "__global__ void k() {}")])?;
    let source = package.path("kernels/k.cu");
    let refusal =
        |listing| Unit::file(&source).emit("cpu", listing, &source).unwrap_err().to_string();
    assert!(refusal(Listing::Isa).contains("one of the source files"));
    anywarp_suite::need_clang()?;
    check("cpu", &[(Listing::Isa, ".text"), (Listing::Ptx, ".entry"), (Listing::LlvmIr, "define")])
}

fn nvidia_gives_ptx_sass_and_figures() -> Outcome {
    need_nvrtc()?;
    check("sm_80", &[(Listing::Ptx, "fma.rn.f32"), (Listing::Isa, "FFMA")])
}

fn amd_gives_assembly_ir_and_figures() -> Outcome {
    need_hiprtc()?;
    check("gfx942", &[(Listing::Isa, "s_endpgm"), (Listing::LlvmIr, "amdgpu_kernel")])
}
