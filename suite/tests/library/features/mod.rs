//! Tensor cores, asynchronous copies, textures, cuRAND and CUB: a file of kernels for each, on every device.
//!
//! What plain Rust can't tell is held to `recorded.txt`, which has digests of an NVIDIA GPU's results with
//! NVIDIA's own headers. On such a GPU, `ANYWARP_TEST_RECORD=FOLDER` writes it anew there.

mod blocks;
mod copies;
mod fragments;
mod generators;
mod images;
mod textures;

use crate::compilers::{HEADERS, need_headers, toolkit_has, with_compiler, with_nvrtc};
use anywarp::{Args, Context, CpuOptions, Device, Grid, Module, Source};
use anywarp_code::Origin;
use anywarp_compile::Program;
use anywarp_suite::{
    CPU_COMPILERS, Outcome, Suite, gpu, isolated_with, need_program, need_vector_engine, skip,
    tool, with_rocm,
};
use std::io::Write as _;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Nothing,
    /// The reference engine lacks it.
    Ptx,
    Cccl,
}

struct Feature {
    name: &'static str,
    text: &'static str,
    needs: Needs,
    /// A header by which to know that a toolkit has NVIDIA's own.
    landmark: &'static str,
    test: fn(&Rig) -> Outcome,
}

const FEATURES: &[Feature] = &[
    Feature {
        name: "fragments",
        text: include_str!("fragments.cu"),
        needs: Needs::Ptx,
        landmark: "crt/mma.h",
        test: fragments::test,
    },
    Feature {
        name: "copies",
        text: include_str!("copies.cu"),
        needs: Needs::Ptx,
        landmark: "cuda_pipeline_helpers.h",
        test: copies::test,
    },
    Feature {
        name: "pipelines",
        text: include_str!("pipelines.cu"),
        needs: Needs::Cccl,
        landmark: "cuda/barrier",
        test: copies::pipelines,
    },
    Feature {
        name: "blocks",
        text: include_str!("blocks.cu"),
        needs: Needs::Cccl,
        landmark: "cub/cub.cuh",
        test: blocks::test,
    },
    Feature {
        name: "generators",
        text: include_str!("generators.cu"),
        needs: Needs::Nothing,
        landmark: "curand_normal.h",
        test: generators::test,
    },
    Feature {
        name: "textures",
        text: include_str!("textures.cu"),
        needs: Needs::Nothing,
        landmark: "cuda_fp16.hpp",
        test: textures::test,
    },
    Feature {
        name: "images",
        text: include_str!("images.cu"),
        needs: Needs::Nothing,
        landmark: "cuda_fp16.hpp",
        test: images::test,
    },
];

/// A feature's kernels on one device.
struct Rig {
    module: Module,
    /// Whether they are on an NVIDIA GPU, with NVIDIA's headers.
    is_reference: bool,
}

impl Rig {
    fn stream(&self) -> anywarp::Stream {
        self.module.context().default_stream()
    }

    /// Launches one of the kernels in this folder.
    fn launch(&self, kernel: &str, grid: Grid, args: impl Args) -> anywarp::Result<()> {
        // SAFETY: each test gives its kernels the buffers and the grid that their comments ask for.
        unsafe { self.stream().launch(&self.module.function(kernel)?, grid, args) }.map(drop)
    }

    /// Whether these words are those of the record.
    fn is_recorded(&self, name: &str, words: &[u32]) -> Outcome<bool> {
        let step = |digest: u64, &word: &u32| {
            (digest ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3).rotate_left(29)
        };
        let line = format!("{name} {:016x}", words.iter().fold(1, step));
        if let Some(folder) = std::env::var_os("ANYWARP_TEST_RECORD").filter(|_| self.is_reference)
        {
            let path = std::path::Path::new(&folder).join("recorded.txt");
            std::fs::File::options()
                .create(true)
                .append(true)
                .open(path)?
                .write_all(format!("{line}\n").as_bytes())?;
            return Ok(true);
        }
        Ok(include_str!("recorded.txt").lines().any(|it| it == line))
    }
}

pub fn add(suite: &mut Suite) {
    for feature in FEATURES {
        let name = format!("features::{}", feature.name);
        let on_cpu = move |options: CpuOptions| feature.run(&Device::cpu_with(options)?, false);
        let variants = [("32_lanes", 32, false), ("64_lanes", 64, false), ("checked", 32, true)];
        for (variant, lanes, checks) in variants {
            let on_cpu = move || on_cpu(CpuOptions::new().warp_size(lanes).check(checks));
            if feature.needs == Needs::Cccl {
                // Every version runs in the usual way, and one in the others.
                for toolkit in
                    &anywarp_suite::CCCLS[if lanes == 32 && !checks { 0..3 } else { 1..2 }]
                {
                    let name = format!("{name}::cpu::{variant}::{toolkit}");
                    match (lanes, checks, *toolkit) {
                        (32, false, "cuda13") => {
                            suite.test(&name, move || with_cccl(toolkit, on_cpu))
                        }
                        _ => suite.long(&name, move || with_cccl(toolkit, on_cpu)),
                    }
                }
            } else if variant == variants[0].0 {
                for compiler in &CPU_COMPILERS[usize::from(feature.needs == Needs::Ptx)..] {
                    suite.for_compiler(&format!("{name}::cpu::{variant}"), compiler, move || {
                        with_compiler(compiler, on_cpu)
                    });
                }
            } else {
                suite.long(&format!("{name}::cpu::{variant}"), move || {
                    need_vector_engine().and_then(|()| on_cpu())
                });
            }
        }
        for (headers, toolkit) in
            HEADERS.into_iter().filter(|it| it.1 || feature.needs != Needs::Cccl)
        {
            suite.test(&format!("{name}::gpu::{headers}"), move || {
                let device = gpu()?;
                let is_nvidias = device.arch().starts_with("sm_");
                if is_nvidias {
                    need_headers(toolkit)?;
                }
                if is_nvidias && toolkit && !toolkit_has(feature.landmark)? {
                    return skip(format!("the toolkit lacks {}", feature.landmark));
                }
                feature.run(&device, toolkit && is_nvidias)
            });
            suite.long(&format!("{name}::compiles::sm_90::{headers}"), move || {
                with_nvrtc("cuda13", || feature.compiles("sm_90", toolkit))
            });
        }
        suite.long(&format!("{name}::compiles::gfx942"), move || {
            with_cccl("cuda13", || {
                with_rocm("rocm6", || feature.compiles("gfx942", false)).map(drop)
            })
        });
    }
}

fn with_cccl(toolkit: &str, body: impl FnOnce() -> Outcome) -> Outcome {
    let variables = [("CXX", need_program("clang++-19")?), ("CUDA_PATH", tool(toolkit)?)];
    let prepare = |command: &mut std::process::Command| {
        command.envs(variables);
        Ok(())
    };
    isolated_with(prepare, body).map(drop)
}

impl Feature {
    fn run(&self, device: &Device, toolkit: bool) -> Outcome {
        let source = Source::text(format!("{}.cu", self.name), self.text).toolkit_headers(toolkit);
        (self.test)(&Rig { module: Context::new(device)?.compile(source)?, is_reference: toolkit })
    }

    fn compiles(&self, target: &str, toolkit_headers: bool) -> Outcome {
        let source = anywarp_code::Source::new(Origin::Text {
            name: self.name.into(),
            text: self.text.into(),
        });
        let code = Program::new(anywarp_code::Source { toolkit_headers, ..source })
            .compile(&target.parse()?)?;
        assert!(!code.kernels.is_empty());
        assert_eq!(
            (code.unavailable, code.warnings.contains("route through PTX")),
            (Vec::new(), false)
        );
        Ok(())
    }
}
