//! The options that change a GPU's code and no result, and what is told of templates.

use crate::Folder;
use anywarp_suite::{Outcome, Suite, need_clang, need_hiprtc, need_nvrtc, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        limit_on_registers_holds_on_each_gpu,
        line_information_names_the_source,
        bundle_keeps_its_options,
        template_with_no_instances_says_why,
    );
}

fn need_every_compiler() -> Outcome {
    need_nvrtc().and(need_hiprtc()).and(need_clang())
}

/// A folder with a kernel that would like a hundred registers. The second also takes AMD's route through PTX.
fn hungry() -> Outcome<Folder> {
    let folder = Folder::new()?;
    let text = "#define BODY float v[96]; _Pragma(\"unroll\") for (int i = 0; i < 96; i++) v[i] = x[i * n]; \\
        for (int r = 0; r < n; r++) _Pragma(\"unroll\") for (int i = 0; i < 96; i++) v[i] *= v[(i + 7) % 96]; \\
        _Pragma(\"unroll\") for (int i = 0; i < 96; i++) x[i] = v[i];
        __global__ void native(float* x, int n) { x += threadIdx.x; BODY }
        __global__ void routed(float* x, int n) { asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(n)); BODY }";
    need_every_compiler()?;
    folder.write("hungry.cu", text)?;
    Ok(folder)
}

fn limit_on_registers_holds_on_each_gpu() -> Outcome {
    let folder = hungry()?;
    for (target, listing) in [("sm_90", "ptx"), ("gfx942", "isa"), ("gfx1100", "isa")] {
        let registers = |options: &str| -> Outcome<Vec<u32>> {
            let report = folder.ok(&format!(
                "compile hungry.cu --target {target} --emit {listing} {options} -o out"
            ))?;
            let first = |line: &str| line.split_once(": ")?.1.split(' ').next()?.parse().ok();
            Ok(report.lines().filter_map(first).collect())
        };
        let (free, limited) = (registers("")?, registers("--max-registers 64")?);
        assert!(
            matches!((&free[..], &limited[..]), ([96..=512, 96..=512], [1..=64, 1..=64])),
            "{target}: {free:?}, {limited:?}"
        );
    }
    folder.fails("compile hungry.cu --target cpu --max-registers 8 -o out", 1, &["from 24 to 255"])
}

fn line_information_names_the_source() -> Outcome {
    let folder = hungry()?;
    for (target, listing) in [("sm_90", "ptx"), ("gfx942", "isa")] {
        for (kernel, line) in [("native", "4"), ("routed", "5")] {
            let has_line = |options: &str| -> Outcome<bool> {
                let text = folder.ok(&format!(
                    "compile hungry.cu {kernel} --target {target} --emit {listing} {options} -o -"
                ))?;
                let is_its =
                    |words: Vec<_>| matches!(words[..], [".loc", _, number, ..] if number == line);
                Ok(text.contains("hungry.cu")
                    && text.lines().any(|it| is_its(it.split_whitespace().collect())))
            };
            assert_eq!(
                [has_line("")?, has_line("--line-info")?],
                [false, true],
                "{kernel} for {target}"
            );
        }
    }
    Ok(())
}

fn bundle_keeps_its_options() -> Outcome {
    let folder = Folder::new()?;
    folder.write(
        "k.cu",
        "template <class T> __global__ void k(T a, T c, T* o) { *o = a * a + c; }",
    )?;
    folder.ok("compile k.cu --no-fusing --target cpu -o k.bundle")?;
    let printed = folder.ok("run k.bundle k<float> --device cpu --grid 1 --block 1 -- 1.000244140625 -1.00048828125 [7]")?;
    assert!(printed.contains("= [0]"), "{printed}");
    Ok(())
}

fn template_with_no_instances_says_why() -> Outcome {
    let folder = Folder::new()?;
    let text = "#include <mma.h>
        template <class T> __global__ void cores(T* x) { nvcuda::wmma::fragment<T, 16, 16, 16, float> f; }
        template <int N> __global__ void hopper() { asm volatile(\"wgmma.fence.sync.aligned;\"); }";
    need_every_compiler()?;
    folder.write("k.cu", text)?;
    for (target, lacks) in [("sm_90", false), ("cpu", true), ("gfx942", true)] {
        let listed: serde_json::Value =
            serde_json::from_str(&folder.ok(&format!("kernels k.cu --target {target} --json"))?)?;
        let reason = |at: usize| listed["templates"][at]["unavailable"].as_str();
        let is_named = reason(1).map(|it| it.contains("k.cu:3 uses Hopper's wgmma"));
        assert_eq!((reason(0), is_named), (None, lacks.then_some(true)), "{target}: {listed}");
    }
    assert!(folder.ok("kernels k.cu")?.contains("hopper(): k.cu:3 uses"));
    Ok(())
}
