//! Bad input, and compilers that are missing.

use crate::Package;
use anywarp::{Context, Device, ErrorKind};
use anywarp_suite::{Outcome, Suite, assert_fails, need_nvrtc, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        compile_error_has_its_file_and_line, mistakes_in_the_script_are_named,
        missing_compiler_is_a_warning_unless_required, bundle_of_several_units_loads_as_one_module,
        signatures_must_agree_between_targets,
    );
}

const ONE: &str = "__global__ void one(int* x) { *x = 1; }";

fn compile_error_has_its_file_and_line() -> Outcome {
    let header = "\u{feff}// caf\u{e9}\r\n\r\n__device__ int f() { return nonesuch; }\r\n";
    let package = Package::new(&[
        ("a.cu", "#include \"b.h\"\n__global__ void k(int* x) { *x = f(); }"),
        ("b.h", header),
    ])?;
    package
        .fails("cpu", &["kernels/a.cu doesn't compile for cpu", "kernels/b.h:3:", "nonesuch"])?;
    need_nvrtc()?;
    package.fails("sm_80", &["kernels/b.h(3)"])
}

fn mistakes_in_the_script_are_named() -> Outcome {
    let package = Package::new(&[])?;
    package.fails("cpu", &["nothing to compile"])?;
    package.write("a.cu", ONE)?;
    package.fails("sm90", &["\"sm90\" is not a target"])?;
    package.fails("no-source", &["neither code nor source"])?;
    package.fails("cpu a.cu+two<int>", &["no kernel template for `two<int>`"])?;
    package.fails("cpu a.cu+absent.cu", &["can't read kernels/absent.cu"])?;
    package.write("a.hip", ONE)?;
    package.fails("cpu", &["both called `a`"])
}

fn missing_compiler_is_a_warning_unless_required() -> Outcome {
    need_nvrtc()?;
    let mut package = Package::new(&[("a.cu", "#include \"b.h\""), ("b.h", ONE)])?;
    package.variables.push(("CXX", "/nonexistent/c++".into()));
    package.fails("!cpu sm_80", &["the target cpu is required", "/nonexistent/c++"])?;
    package.fails("cpu sm_80 no-source", &["the target cpu is required"])?;
    assert!(
        package
            .build("cpu")?
            .contains("cargo::warning=kernels for cpu will be compiled at run time")
    );
    assert!(
        std::fs::read_to_string(package.path("out/kernels.rs"))?.contains("pub unsafe fn one(")
    );

    // The source and its header are in the bundle.
    let context = Context::new(&Device::cpu()?)?;
    // SAFETY: the bundle is intact, since the build script has just written it.
    let load = |package: &Package| package.bundle().map(|bytes| unsafe { context.load(&bytes) });
    std::fs::remove_file(package.path("kernels/b.h"))?;
    load(&package)??.function("one")?;
    package.write("b.h", ONE)?;
    package.build("sm_80 sm_90 no-source")?;
    assert_fails(
        load(&package)?,
        ErrorKind::Unsupported,
        &["no code for cpu", "holds sm_80, sm_90"],
    );
    Ok(())
}

fn bundle_of_several_units_loads_as_one_module() -> Outcome {
    let second = "__device__ int count = 7; __global__ void one() {} __global__ void two() {}";
    let package = Package::new(&[("a.cu", ONE), ("b.cu", second)])?;
    package.build("cpu")?;
    let (context, bytes) = (Context::new(&Device::cpu()?)?, package.bundle()?);
    // SAFETY: the bundle is intact, since the build script has just written it.
    let (all, unit) = unsafe { (context.load(&bytes)?, |name| context.load_unit(&bytes, name)) };
    assert_eq!(all.kernel_names().collect::<Vec<_>>(), ["one", "one", "two"]);
    assert_eq!(all.function("two")?.signature(), "two()");
    assert_eq!(context.default_stream().download(&all.global::<i32>("count")?)?, [7]);
    assert_fails(all.function("one"), ErrorKind::NotFound, &["several units", "load_unit"]);
    assert_fails(all.function("tw"), ErrorKind::NotFound, &["did you mean `two`"]);
    assert_eq!(unit("a")?.function("one")?.signature(), "one(int*)");
    assert_fails(unit("c"), ErrorKind::NotFound, &["no unit named `c`", "`a`, `b`"]);
    Ok(())
}

fn signatures_must_agree_between_targets() -> Outcome {
    need_nvrtc()?;
    let source = "#if __CUDA_ARCH__ >= 900\n__global__ void k(double) {}\n#else\n__global__ void k(float) {}\n#endif";
    Package::new(&[("a.cu", source)])?
        .fails("sm_80 sm_90", &["`k` in kernels/a.cu has different parameters for sm_80 and sm_90"])
}
