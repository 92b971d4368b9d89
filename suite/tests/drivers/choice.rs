//! That the libraries and the code which are chosen suit the driver, the GPU and the process.

use crate::headers::shared_library;
use crate::mock::{calls, on_mock, with_machine};
use anywarp::ErrorKind::{InvalidArgument, Unavailable};
use anywarp::{Context, Source};
use anywarp_code::Origin;
use anywarp_compile::Program;
use anywarp_cuda_sys::{cublas, cusparse, nvrtc};
use anywarp_rocm_sys::{hip, hipblas, hipsparse};
use anywarp_suite::{Outcome, Suite, assert_fails, isolated_with, skip, tests};
use std::ffi::{CString, OsStr};
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn add(suite: &mut Suite) {
    tests!(suite;
        nvrtc_13_alone_is_named_as_too_new, volta_gets_nvrtc_12_beside_13, volta_is_told_to_install_nvrtc_12,
        unknown_architecture_gets_a_siblings_cubin, refused_cubin_gives_way_to_ptx_and_then_the_source,
        jetson_gets_no_desktop_cubin, math_libraries_that_are_too_new_are_named,
        loaded_runtime_is_preferred_to_a_path, rocms_libraries_go_with_the_runtime,
    );
    for (name, flags, cuda) in [
        ("driver_12", &[][..], 12),
        ("driver_13", &[DRIVER_13], 13),
        ("volta", &[DRIVER_13, "-DMOCK_ARCH=70"], 12),
    ] {
        suite.test(&format!("choice::math_libraries_suit::{name}"), move || {
            math_libraries_suit(flags, cuda)
        });
    }
}

const DRIVER_13: &str = "-DMOCK_VERSION=13000";
const KERNEL: &str = "extern \"C\" __global__ void k(int) {}";

fn compile(context: &Context) -> anywarp::Result<()> {
    context.compile(Source::text("k.cu", KERNEL)).map(drop)
}

fn program() -> Program {
    Program::new(anywarp_code::Source::new(Origin::Text {
        name: "k.cu".into(),
        text: KERNEL.into(),
    }))
}

/// Builds a bundle for these targets, and loads it.
fn load(context: &Context, targets: &[&str], with_source: bool) -> anywarp::Result<()> {
    let (program, mut codes) = (program(), Vec::new());
    for target in targets {
        let target = target.parse()?;
        codes.push((Clone::clone(&target), program.compile(&target)?));
    }
    let bundle = program.bundle(codes, with_source).to_bundle()?;
    // SAFETY: a compiler has just made it.
    unsafe { context.load(&bundle) }.map(drop)
}

/// Goes on only if this library was not found among the machine's own.
fn need_none(found: Result<(&Path, (u32, u32)), &'static str>) -> Outcome<&'static str> {
    found.map_or_else(Ok, |(path, _)| skip(format!("this machine has {}", path.display())))
}

fn need_no_nvrtc_12() -> Outcome {
    let is_installed =
        anywarp_cuda_sys::compilers::Compiler::by_major().any(|found| found.version.0 == 12);
    if is_installed { skip("this machine has NVRTC 12") } else { Ok(()) }
}

fn nvrtc_13_alone_is_named_as_too_new() -> Outcome {
    on_mock(&[], &["cuda13"], |context| {
        need_no_nvrtc_12()?;
        let texts = ["NVRTC 13.0", "driver for CUDA 12", "`pip install nvidia-cuda-nvrtc-cu12`"];
        assert_fails(compile(&context), Unavailable, &texts);
        // It still compiles for other machines.
        assert_eq!(program().compile(&"sm_120".parse()?)?.kernels[0].name, "k");
        Ok(())
    })
    .map(drop)
}

fn volta_gets_nvrtc_12_beside_13() -> Outcome {
    let log = on_mock(&[DRIVER_13, "-DMOCK_ARCH=70"], &["cuda13", "cuda12"], |context| {
        compile(&context)?;
        // The same process has NVRTC 13 for what only that knows.
        assert_eq!(nvrtc::load().unwrap().1, (13, 0));
        assert!(program().compile(&"sm_120".parse()?)?.image.starts_with(b"\x7fELF"));
        Ok(())
    })?;
    assert_eq!(calls(&log), ["module from sm_70"]);
    Ok(())
}

fn volta_is_told_to_install_nvrtc_12() -> Outcome {
    on_mock(&[DRIVER_13, "-DMOCK_ARCH=70"], &["cuda13"], |context| {
        need_no_nvrtc_12()?;
        assert_fails(
            compile(&context),
            Unavailable,
            &["sm_70", "nvidia-cuda-nvrtc-cu12", "cuda-version=12"],
        );
        Ok(())
    })
    .map(drop)
}

fn unknown_architecture_gets_a_siblings_cubin() -> Outcome {
    let log =
        on_mock(&[DRIVER_13, "-DMOCK_ARCH=107"], &["cuda13"], |context| Ok(compile(&context)?))?;
    assert_eq!(calls(&log), ["module from sm_103"]);
    Ok(())
}

fn refused_cubin_gives_way_to_ptx_and_then_the_source() -> Outcome {
    let log = on_mock(&["-DMOCK_REFUSALS=4"], &["cuda12"], |context| {
        let both = ["sm_80", "compute_80"];
        let texts = ["the bundle's code doesn't load", "newer driver"];
        assert_fails(load(&context, &both, false), InvalidArgument, &texts);
        load(&context, &both, true)?;
        // A cubin of CUDA 13, which this driver refuses as a real one does.
        let program = program();
        let mut cubin = program.compile(&"sm_86".parse()?)?;
        cubin.image[8] = 8;
        let ptx = program.compile(&"compute_75".parse()?)?;
        let codes = vec![("sm_86".parse()?, cubin), ("compute_75".parse()?, ptx)];
        // SAFETY: the mock runs no code.
        unsafe { context.load(&program.bundle(codes, false).to_bundle()?)? };
        Ok(())
    })?;
    assert_eq!(calls(&log), ["module from sm_86", "module from compute_75"]);
    Ok(())
}

fn jetson_gets_no_desktop_cubin() -> Outcome {
    let log = on_mock(&["-DMOCK_ARCH=87"], &["cuda12"], |context| {
        load(&context, &["sm_80", "sm_86"], true)?;
        Ok(load(&context, &["sm_86", "compute_80"], true)?)
    })?;
    assert_eq!(calls(&log), ["module from sm_87", "module from compute_80"]);
    Ok(())
}

/// Puts stand-ins for the cuBLAS and cuSPARSE of CUDA 12.9 or 13.0 in a folder.
fn install_math(folder: &Path, cuda: u32) -> Outcome {
    let (blas, sparse) = if cuda == 12 { ((12, 9), (12, 5)) } else { ((13, 0), (12, 6)) };
    for (name, (major, minor)) in [("cublas", blas), ("cusparse", sparse)] {
        let source = format!(
            "int {name}GetProperty(int which, int* to) {{ return *to = which ? {minor} : {major}, 0; }}"
        );
        shared_library(&source, &folder.join(format!("lib{name}.so.{major}")), &[])?;
    }
    Ok(())
}

fn math_libraries_suit(flags: &[&str], cuda: u32) -> Outcome {
    let install =
        |first: &Path, second: &Path| install_math(first, 13).and(install_math(second, 12));
    let body = || {
        let expected = if cuda == 12 { ((12, 9), (12, 5)) } else { ((13, 0), (12, 6)) };
        assert_eq!((cublas::load().unwrap().1, cusparse::load().unwrap().1), expected);
        Ok(())
    };
    with_machine(Some(flags), &[], install, body).map(drop)
}

fn math_libraries_that_are_too_new_are_named() -> Outcome {
    let body = || {
        for (found, wheel) in
            [(cublas::load(), "nvidia-cublas-cu12"), (cusparse::load(), "nvidia-cusparse-cu12")]
        {
            let why = need_none(found)?;
            assert!(
                why.contains(wheel)
                    && why.contains("it is for CUDA 13, and the driver for CUDA 12"),
                "{why}"
            );
        }
        Ok(())
    };
    with_machine(Some(&[]), &[], |first, _| install_math(first, 13), body).map(drop)
}

/// Builds a stand-in for one of ROCm's libraries in `root/lib`. It says so when it is loaded.
fn rocm_library(root: &Path, name: &str, code: &str, runtime: Option<&Path>) -> Outcome<PathBuf> {
    let source = format!(
        "#include <stdio.h>\n__attribute__((constructor)) static void loaded(void) {{ puts(\"mock: {name}\"); }}\n{code}"
    );
    let (path, soname) = (root.join("lib").join(name), format!("-Wl,-soname,{name}"));
    let rpath =
        runtime.and_then(Path::parent).map(|folder| format!("-Wl,-rpath,{}", folder.display()));
    let mut flags = vec![OsStr::new(&soname), "-Wl,--no-as-needed".as_ref()];
    flags.extend(rpath.iter().map(OsStr::new).chain(runtime.map(Path::as_os_str)));
    shared_library(&source, &path, &flags).map(|()| path)
}

fn rocm_runtime(root: &Path, major: u32) -> Outcome<PathBuf> {
    let code = format!("int hipRuntimeGetVersion(int* to) {{ return *to = {major}0200000, 0; }}");
    rocm_library(root, &format!("libamdhip64.so.{major}"), &code, None)
}

fn loaded_runtime_is_preferred_to_a_path() -> Outcome {
    let root = tempfile::tempdir()?;
    let prepare = |child: &mut Command| {
        rocm_runtime(&root.path().join("system"), 7)?;
        let bundled = rocm_runtime(&root.path().join("wheel"), 6)?;
        Ok(_ = child.env("ROCM_PATH", root.path().join("system")).env("BUNDLED", bundled))
    };
    let log = isolated_with(prepare, || {
        let bundled = std::env::var("BUNDLED")?;
        let path = CString::new(&*bundled)?;
        // SAFETY: the path is a C string, and the library's initialiser only prints.
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY) };
        assert!(!handle.is_null());
        assert_eq!(hip::load(), Ok((Path::new(&bundled), (6, 2))));
        Ok(())
    })?;
    assert_eq!(calls(&log), ["libamdhip64.so.6"]);
    Ok(())
}

fn rocms_libraries_go_with_the_runtime() -> Outcome {
    let root = tempfile::tempdir()?;
    let prepare = |child: &mut Command| {
        let [first, second, other] =
            ["first", "second", "other"].map(|name| root.path().join(name));
        let (six, seven) = (rocm_runtime(&first, 6)?, rocm_runtime(&other, 7)?);
        let (blas, sparse) = ("void hipblasCreate(void) {}", "void hipsparseCreate(void) {}");
        rocm_library(&first, "libhipblas.so.3", blas, Some(&seven))?;
        rocm_library(&second, "libhipblas.so.2", blas, Some(&six))?;
        // Its name doesn't give it away.
        rocm_library(&first, "libhipsparse.so", sparse, Some(&seven))?;
        rocm_library(&second, "libhipsparse.so.1", sparse, Some(&six))?;
        Ok(_ = child.env("ROCM_PATH", first).env("HIP_PATH", second))
    };
    let log = isolated_with(prepare, || {
        assert_eq!(hipblas::load().unwrap().1, (2, 0));
        assert!(hipsparse::load().unwrap().0.ends_with("second/lib/libhipsparse.so.1"));
        Ok(())
    })?;
    assert_eq!(calls(&log)[..2], ["libamdhip64.so.6", "libhipblas.so.2"]);
    Ok(())
}
