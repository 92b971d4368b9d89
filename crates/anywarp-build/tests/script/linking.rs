//! Device code that is spread over several files.

use crate::Package;
use anywarp::{Context, Device, Grid};
use anywarp_suite::{Outcome, Suite, need_hiprtc, need_nvrtc, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite; linked_files_share_what_is_external_and_nothing_else, linked_files_compile_for_gpus);
}

/// Each file has a `SCALE`, a `Local`, a `BASE`, a `helper` and a `calls` of its own.
fn package() -> Outcome<Package> {
    let header = "struct Pair { int a, b; };
        __device__ int other(Pair pair);
        extern __device__ int shared;
        static __device__ int calls;
        static __device__ int count() { return ++calls; }
        __device__ inline int twice(int x) { return 2 * x; }";
    let first = "#include \"both.h\"
        #define SCALE 10
        struct Local { int a; };
        constexpr int a = 1;
        static __device__ int helper() { return SCALE * a + sizeof(Local); }
        __global__ void k(int* out) {
            count();
            out[0] = helper(), out[1] = other({3, 4}), out[2] = shared, out[3] = count();
        }";
    let second = "#include \"both.h\"
        #define SCALE 100
        __device__ int shared = 5;
        struct Local { double b; };
        constexpr int a = 2;
        namespace { __device__ int helper() { return SCALE * a + sizeof(Local); } }
        __device__ int other(Pair pair) { shared += count(); return helper() + twice(pair.a) * pair.b; }";
    Package::new(&[("both.h", header), ("a.cu", first), ("b.cu", second)])
}

fn linked_files_share_what_is_external_and_nothing_else() -> Outcome {
    let package = package()?;
    package.fails("cpu", &["other(Pair)", "Unit::link"])?;
    for unit in ["a.cu+b.cu", "b.cu+a.cu"] {
        assert!(package.build(&format!("cpu {unit}"))?.contains("rerun-if-changed=kernels/b.cu"));
        let context = Context::new(&Device::cpu()?)?;
        let stream = context.default_stream();
        let mut out = stream.alloc_zeros::<i32>(4)?;
        // SAFETY: the compiler has just made the code, which writes four numbers.
        unsafe {
            let kernel = context.load(&package.bundle()?)?.function("k")?;
            stream.launch(&kernel, Grid::cover(1, 1), (&mut out,))?;
        }
        assert_eq!(stream.download(&out)?, [10 + 4, 200 + 8 + 6 * 4, 5 + 1, 2]);
    }
    package
        .write("c.cu", "struct Pair { int a, b; };\n__device__ int other(Pair) { return 0; }")?;
    package.fails("cpu a.cu+b.cu+c.cu", &["kernels/c.cu:2", "redefinition"])
}

fn linked_files_compile_for_gpus() -> Outcome {
    need_nvrtc()?;
    let package = package()?;
    package.fails("sm_80", &["other", "Unit::link"])?;
    for unit in ["a.cu+b.cu", "b.cu+a.cu"] {
        let said = package.build(&format!("!sm_80 {unit}"))?;
        assert!(!said.contains("warning"), "{said}");
    }
    need_hiprtc()?;
    package.fails("gfx90a", &["other", "Unit::link"])?;
    package.build("!gfx90a a.cu+b.cu").map(drop)
}
