//! Reading AMD's precompiled code: what it holds, whom it is for, and whether it is whole.

use super::compiler::compile;
use anywarp::{Context, Device, ErrorKind};
use anywarp_code::vendor::{inspect, is_code};
use anywarp_suite::{Outcome, Suite, assert_fails, need_program, skip, tests, with_rocm};
use std::process::Command;

const SOURCE: &str = "struct Pair { int a; double b; }; __device__ int count;
    __global__ void typed(const float* x, short n) { count = *x + n; }
    extern \"C\" __global__ void bare(float* x, Pair pair) { *x = pair.b; }";

pub fn add(suite: &mut Suite) {
    tests!(suite; code_object_tells_its_kernels_and_its_architecture, offload_bundle_gives_the_devices_part, damage_never_panics);
}

fn code_object_tells_its_kernels_and_its_architecture() -> Outcome {
    with_rocm("rocm6", || {
        let image = compile(SOURCE, "gfx90a")?.image;
        let code = inspect(&image, Some(&"gfx90a".parse()?))?;
        let spellings = |at: usize| {
            Vec::from_iter(code.kernels[at].params.iter().flatten().map(|param| &*param.spelling))
        };
        assert_eq!(
            (&*code.kernels[0].name, spellings(0)),
            ("typed", vec!["const float*", "short"])
        );
        assert_eq!((&*code.kernels[1].name, spellings(1)), ("bare", vec!["8 bytes", "16 bytes"]));
        assert_eq!(Vec::from_iter(code.globals.iter().map(|global| &*global.name)), ["count"]);

        let error = inspect(&image, Some(&"gfx942".parse()?)).unwrap_err().to_string();
        assert!(error.contains("is for gfx90a, and the device is gfx942"), "{error}");
        // SAFETY: hiprtc made it.
        let loaded = unsafe { Context::new(&Device::cpu()?)?.load(&image) };
        assert_fails(loaded, ErrorKind::InvalidArgument, &["for AMD GPUs", "cpu"]);
        Ok(())
    })
    .map(drop)
}

/// Has clang's own tool put code for two architectures in a bundle.
fn bundle() -> Outcome<Vec<u8>> {
    let beside = need_program("clang++")?.canonicalize()?.with_file_name("clang-offload-bundler");
    if !beside.exists() {
        return skip("clang-offload-bundler is not installed");
    }
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("host"), "")?;
    std::fs::write(folder.path().join("a"), compile(SOURCE, "gfx90a")?.image)?;
    std::fs::write(
        folder.path().join("b"),
        compile("__global__ void other() {}", "gfx1030")?.image,
    )?;
    let targets = "host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx90a,hipv4-amdgcn-amd-amdhsa--gfx1030";
    let arguments = ["--type=bc", "--inputs=host,a,b", "--outputs=out", "--targets", targets];
    assert!(Command::new(beside).args(arguments).current_dir(&folder).status()?.success());
    Ok(std::fs::read(folder.path().join("out"))?)
}

fn offload_bundle_gives_the_devices_part() -> Outcome {
    with_rocm("rocm6", || {
        let bytes = bundle()?;
        assert!(is_code(&bytes));
        let code = inspect(&bytes, Some(&"gfx1030".parse()?))?;
        assert_eq!((&*code.kernels[0].name, &code.image), ("other", &bytes));
        let error = inspect(&bytes, Some(&"gfx1100".parse()?)).unwrap_err().to_string();
        assert!(
            error.contains("gfx90a, gfx1030") && error.contains("--offload-arch=gfx1100"),
            "{error}"
        );
        assert!(
            inspect(&bytes[..bytes.len() - 1], None).unwrap_err().to_string().contains("cut short")
        );
        Ok(())
    })
    .map(drop)
}

fn damage_never_panics() -> Outcome {
    with_rocm("rocm6", || {
        let (whole, mut random) = (bundle()?, fastrand::Rng::with_seed(5));
        let mut refused = 0;
        for _ in 0..3000 {
            let mut bytes = whole.clone();
            for _ in 0..random.usize(1..6) {
                // The tables and the metadata come first.
                bytes[random.usize(..2500)] = random.u8(..);
            }
            refused += usize::from(inspect(&bytes, None).is_err());
        }
        assert!((1..3000).contains(&refused), "{refused}");
        Ok(())
    })
    .map(drop)
}
