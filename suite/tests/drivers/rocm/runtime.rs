//! The runtime's bindings in both modes, and what a user is told when there is no device.

use crate::headers::shared_library;
use anywarp::{Device, ErrorKind::Unavailable};
use anywarp_rocm_sys::{hip, hip::*, hiprtc};
use anywarp_suite::{Outcome, RUNNABLE_ROCM, Suite, assert_fails, debian_rocm, isolated_with};
use anywarp_suite::{need_program, skip, tests, tool, with_rocm};
use std::ffi::CStr;
use std::path::Path;
use std::process::Command;

const VARIABLES: [&str; 6] =
    ["ROCM_PATH", "HIP_PATH", "CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX", "VIRTUAL_ENV"];

pub fn add(suite: &mut Suite) {
    for version in RUNNABLE_ROCM {
        suite.test(
            &format!("rocm::runtime::with_no_gpu_the_status_is_hips_own::{version}"),
            move || {
                need_no_gpu()?;
                with_rocm(version, no_gpu).map(drop)
            },
        );
    }
    tests!(suite; with_no_rocm_every_call_returns_a_value, old_runtime_sees_only_its_own_struct, linked_mode_builds_outside_the_workspace);
}

fn need_no_gpu() -> Outcome {
    if Path::new("/dev/kfd").exists() { skip("this machine has an AMD GPU") } else { Ok(()) }
}

fn without_vendors(command: &mut Command) -> &mut Command {
    VARIABLES.iter().fold(command, |command, name| command.env_remove(name))
}

fn no_gpu() -> Outcome {
    let mut count = 7;
    // SAFETY: the pointer is to a local, and the name is a static C string.
    unsafe {
        assert_eq!((hipGetDeviceCount(&mut count), count), (hipErrorNoDevice, 0));
        assert_eq!(CStr::from_ptr(hipGetErrorName(hipErrorNoDevice)), c"hipErrorNoDevice");
    }
    assert_fails(
        Device::get("hip:0"),
        Unavailable,
        &["no device hip:0", "is installed", "/dev/kfd"],
    );
    assert!(Device::all()?.iter().all(|device| !device.id().starts_with("hip")));
    Ok(())
}

fn with_no_rocm_every_call_returns_a_value() -> Outcome {
    let prepare = |command: &mut Command| Ok(_ = without_vendors(command));
    isolated_with(prepare, || {
        if hip::is_installed() {
            return skip("this machine has ROCm");
        }
        let (mut count, mut minor) = (7, 0);
        // SAFETY: the pointers are to locals, and the string is static.
        unsafe {
            assert_eq!((hipGetDeviceCount(&mut count), count), (hipErrorSharedObjectInitFailed, 7));
            assert_eq!(
                hipGetDeviceProperties(&mut std::mem::zeroed(), 0),
                hipErrorSharedObjectInitFailed
            );
            assert_eq!(
                hiprtc::hiprtcVersion(&mut count, &mut minor),
                hiprtc::HIPRTC_ERROR_INTERNAL_ERROR
            );
            assert!(
                CStr::from_ptr(hipGetErrorString(hipSuccess)).to_str()?.contains("not installed")
            );
            assert_eq!(hipGetStreamDeviceId(std::ptr::null_mut()), -1);
        }
        assert_fails(
            Device::get("hip"),
            Unavailable,
            &["libamdhip64.so.7", "/opt/rocm", "ROCM_PATH"],
        );
        Ok(())
    })
    .map(drop)
}

fn old_runtime_sees_only_its_own_struct() -> Outcome {
    let folder = tempfile::tempdir()?;
    let prepare = |command: &mut Command| {
        let (library, include) =
            (folder.path().join("lib/libamdhip64.so.5"), debian_rocm(5)?.join("include"));
        shared_library(
            include_str!("old_runtime.c"),
            &library,
            &["-isystem".as_ref(), include.as_ref()],
        )?;
        Ok(_ = command.env("ROCM_PATH", folder.path()))
    };
    let printed = isolated_with(prepare, || {
        // SAFETY: zeroes are valid for the struct, and the pointers are to locals.
        unsafe {
            let (mut found, mut chosen): (hipDeviceProp_t, _) = (std::mem::zeroed(), 0);
            assert_eq!(hipGetDevicePropertiesR0600(&mut found, 0), hipErrorInsufficientDriver);
            assert_eq!(hipGetDeviceProperties(&mut found, 1), hipErrorInvalidDevice);
            assert_eq!(hipGetDeviceProperties(&mut found, 0), hipSuccess);
            assert_eq!(CStr::from_ptr(found.gcnArchName.as_ptr()), c"gfx908:xnack-");
            assert_eq!((found.warpSize, found.totalGlobalMem), (64, 32 << 30));
            assert_eq!(found.pageableMemoryAccessUsesHostPageTables, 7);
            (found.multiProcessorCount, found.major) = (120, 9);
            assert_eq!((hipChooseDevice(&mut chosen, &found), chosen), (hipSuccess, 129));
        }
        assert_fails(
            Device::get("hip:0"),
            Unavailable,
            &["ROCm 5.7", "too old", "install ROCm 6 or 7"],
        );
        assert!(anywarp_gpu::hip::why_none().contains("too old"));
        Ok(Device::all().map(drop)?)
    })?;
    let has_gpu = Path::new("/dev/kfd").exists();
    assert_eq!(printed.contains("ROCm can't be used"), has_gpu, "{printed}");
    Ok(())
}

/// Cargo unifies features, so only a package outside the workspace gets the linked mode.
fn linked_mode_builds_outside_the_workspace() -> Outcome {
    need_no_gpu()?;
    let crates = anywarp_suite::project("crates")?;
    let (cargo, rocm, cuda, folder) =
        (need_program("cargo")?, tool("rocm6")?, tool("cuda12")?, tempfile::tempdir()?);
    let mut manifest =
        "[workspace]\n[package]\nname = \"linked\"\nedition = \"2024\"\n[dependencies]\n"
            .to_owned();
    for name in ["anywarp-rocm-sys", "anywarp-cuda-sys"] {
        manifest +=
            &format!("{name} = {{ path = {:?}, default-features = false }}\n", crates.join(name));
    }
    std::fs::create_dir(folder.path().join("src"))?;
    std::fs::write(folder.path().join("Cargo.toml"), manifest)?;
    let attempt = |verb: &str, roots: &[(&str, &Path)], body: &str| -> Outcome<(bool, String)> {
        let uses = "#![allow(unused)] use anywarp_cuda_sys::{driver::*, nvrtc::*}; use anywarp_rocm_sys::hip::*;";
        std::fs::write(
            folder.path().join("src/main.rs"),
            format!("{uses} fn main() {{ unsafe {{ {body} }} }}"),
        )?;
        let libraries = std::env::join_paths(roots.iter().map(|(_, root)| root.join("lib")))?;
        let mut command = Command::new(&cargo);
        without_vendors(&mut command).envs(roots.iter().copied()).env_remove("CARGO_TARGET_DIR");
        let runner = format!(
            "target.'cfg(all())'.runner=['env', 'LD_LIBRARY_PATH={}']",
            libraries.display()
        );
        let output =
            command.args([verb, "--offline", "--config", &runner]).current_dir(&folder).output()?;
        Ok((output.status.success(), String::from_utf8([output.stdout, output.stderr].concat())?))
    };
    let both = [("ROCM_PATH", &*rocm), ("CUDA_PATH", &*cuda)];
    let calls = r#"
        let (mut count, mut major, mut minor) = (7, 0, 0);
        let typed: unsafe extern "C" fn(*mut i32) -> hipError_t = hipGetDeviceCount;
        print!("{} {count} {} ", typed(&mut count).0, hipGetDeviceProperties(&mut std::mem::zeroed(), 0).0 != 0);
        print!("{} {major}.{minor} ", nvrtcVersion(&mut major, &mut minor).0);
        print!("{}", std::fs::read_to_string("/proc/self/maps").unwrap().contains("libamdhip64"));"#;
    let (ran, text) = attempt("run", &both, calls)?;
    assert!(ran && text.starts_with("100 0 true 0 12.4 true"), "{text}");

    let (built, text) =
        attempt("check", &both, "let later = (hipLibraryUnload, cuEventElapsedTime_v2);")?;
    assert!(
        !built && text.contains("needs version 7.2") && text.contains("needs version 12.8"),
        "{text}"
    );

    if !Path::new("/opt/rocm").exists() {
        let (built, text) = attempt("build", &[], "")?;
        assert!(built && text.contains("no HIP runtime was found, so none is linked"), "{text}");
    }
    Ok(())
}
