//! NVRTC 12 and 13, as conda and pip install them.

use anywarp_code::{Origin, Source};
use anywarp_compile::Program;
use anywarp_hal::Cause;
use anywarp_suite::{Outcome, Suite, corpus, isolated_with, tool};
use std::path::Path;
use std::process::Command;

pub fn add(suite: &mut Suite) {
    for (toolkit, major, wheel) in [("cuda12", 12, "cuda_nvrtc"), ("cuda13", 13, "cu13")] {
        suite.test(&format!("nvrtc::from_conda::{toolkit}"), move || {
            installed_as(major, |child, _| Ok(_ = child.env("CONDA_PREFIX", tool(toolkit)?)))
        });
        suite.test(&format!("nvrtc::from_pip::{toolkit}"), move || {
            installed_as(major, |child, root| {
                let folder =
                    root.join("lib/python3.12/site-packages/nvidia").join(wheel).join("lib");
                std::fs::create_dir_all(&folder)?;
                // A wheel has the versioned names alone, and no headers.
                for name in [
                    format!("libnvrtc.so.{major}"),
                    format!("libnvrtc-builtins.so.{major}.{}", if major == 12 { 4 } else { 0 }),
                ] {
                    std::fs::copy(tool(toolkit)?.join("lib").join(&name), folder.join(name))?;
                }
                Ok(_ = child.env("VIRTUAL_ENV", root))
            })
        });
    }
}

fn installed_as(major: u32, install: impl FnOnce(&mut Command, &Path) -> Outcome) -> Outcome {
    let root = tempfile::tempdir()?;
    let prepare = |child: &mut Command| {
        for name in ["CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX", "VIRTUAL_ENV"] {
            child.env_remove(name);
        }
        install(child.env("ANYWARP_CACHE_DIR", root.path()), root.path())
    };
    let body = || {
        assert_eq!(anywarp_cuda_sys::nvrtc::load().unwrap().1.0, major);
        let program = Program::new(Source::new(Origin::File(
            corpus("candle-kernels")?.join("src/affine.cu"),
        )));
        let code = program.compile(&"sm_90".parse()?)?;
        let kernel = code.kernels.iter().find(|kernel| kernel.name == "affine_bf16").unwrap();
        let types: Vec<_> = kernel.params.iter().flatten().map(|param| &*param.spelling).collect();
        assert_eq!(
            types[1..6],
            [
                "unsigned long",
                "const unsigned long*",
                "const __nv_bfloat16*",
                "__nv_bfloat16*",
                "__nv_bfloat16"
            ]
        );
        assert!(code.image.starts_with(b"\x7fELF"));

        let small = Program::new(Source::new(Origin::Text {
            name: "k.cu".into(),
            text: "__global__ void k(int) {}".into(),
        }));
        let old = small
            .compile(&"sm_60".parse()?)
            .map_err(|error| (error.cause(), error.to_string().contains("sm_75")));
        assert_eq!(old.err(), (major == 13).then_some((Cause::Unavailable, true)));
        // For a device newer than itself, it makes PTX.
        let future = small.compile(&"sm_200".parse()?)?;
        assert!(
            String::from_utf8(future.image)?.contains(".entry _Z1ki")
                && future.kernels[0].params.as_ref().unwrap()[0].spelling == "int"
        );
        Ok(())
    };
    isolated_with(prepare, body).map(drop)
}
