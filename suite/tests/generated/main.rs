//! Seeded random kernels, whose values must be those of a model in plain Rust: through anywarp on
//! each device, as the code that they become for AMD, and through nvcc.

mod expression;
mod kernel;
mod program;
mod statement;

use anywarp::{Context, Device, Function, Grid, Source};
use anywarp_code::Origin;
use anywarp_compile::Listing;
use anywarp_suite::as_amd::{AsAmd, WAVES};
use anywarp_suite::{
    CPU_COMPILERS, Outcome, Suite, gpu, isolated_with, need_hiprtc, need_program, nvidia_gpu,
    run_within, skip,
};
use program::Program;
use std::process::Command;
use std::time::Duration;

/// 5,000 kernels in all.
const FILES: u64 = 125;
/// How many of the files run on the CPU when there is no time to spare.
const QUICK_FILES: u64 = 2;

fn main() {
    let mut suite = Suite::default();
    for seed in 0..FILES {
        for compiler in CPU_COMPILERS {
            suite.for_compiler(&format!("file_{seed}::cpu"), compiler, move || {
                need_time(seed)?;
                let choose =
                    |child: &mut Command| Ok(_ = child.env("CXX", need_program(compiler)?));
                isolated_with(choose, || through_anywarp(&Device::cpu()?, seed)).map(drop)
            });
        }
        for lanes in WAVES {
            suite.long(&format!("file_{seed}::as_amd_{lanes}"), move || {
                need_time(seed).and_then(|()| through_ptx_for_amd(lanes, seed))
            });
        }
        suite.test(&format!("file_{seed}::gpu"), move || through_anywarp(&gpu()?, seed));
        suite.test(&format!("file_{seed}::nvcc"), move || through_nvcc(seed));
    }
    suite.run()
}

fn need_time(seed: u64) -> Outcome {
    let is_run = seed < QUICK_FILES || std::env::var_os("ANYWARP_TEST_SLOW").is_some();
    if is_run { Ok(()) } else { skip("it takes ANYWARP_TEST_SLOW=1") }
}

/// The PTX that AMD's route makes of the file, and then the C++ that it makes of that.
fn through_ptx_for_amd(lanes: u32, seed: u64) -> Outcome {
    need_hiprtc()?;
    let (program, target) = (Program::new(seed), if lanes == 64 { "gfx942" } else { "gfx1100" });
    let origin = Origin::Text { name: "generated.cu".into(), text: program.text.clone() };
    let source = anywarp_compile::Program::new(anywarp_code::Source::new(origin));
    let amd = AsAmd::ptx(&source.list(&target.parse()?, &[], Listing::Ptx)?, lanes, |_| true)?;
    check(&program, amd.module().context(), |name| amd.function(name))
}

fn through_anywarp(device: &Device, seed: u64) -> Outcome {
    let (program, context) = (Program::new(seed), Context::separate(device)?);
    let module = context.compile(Source::text("generated.cu", &program.text))?;
    check(&program, &context, |name| Ok(module.function(name)?))
}

fn check(
    program: &Program,
    context: &Context,
    find: impl Fn(&str) -> Outcome<Function>,
) -> Outcome {
    let stream = context.default_stream();
    let input = stream.upload(&program.input)?;
    for kernel in &program.kernels {
        let shape = kernel.shape;
        let grid = Grid::new(shape.blocks, (shape.width, shape.height));
        let mut output = stream.alloc_zeros::<u32>(kernel.expected.len())?;
        let arguments = (&input, &mut output, shape.items as i32);
        let function = find(&kernel.name)?;
        // SAFETY: the model has made every access that the kernel does, within slices of these sizes.
        unsafe {
            stream.launch(&function, grid.shared_memory(4 * shape.threads() as usize), arguments)?
        };
        kernel.check(&stream.download(&output)?);
    }
    Ok(())
}

/// The file's own `main` launches the kernels, so nothing of anywarp's takes part.
fn through_nvcc(seed: u64) -> Outcome {
    nvidia_gpu()?;
    let (nvcc, folder) = (need_program("nvcc")?, tempfile::tempdir()?);
    let program = Program::new(seed);
    std::fs::write(folder.path().join("generated.cu"), &program.text)?;
    let succeed = |command: &mut Command| {
        let output = run_within(command.current_dir(&folder), Duration::from_secs(240))?;
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Outcome::Ok(output.stdout)
    };
    succeed(Command::new(nvcc).args(["-arch=native", "-std=c++17", "-w", "generated.cu"]))?;
    let printed = String::from_utf8(succeed(&mut Command::new(folder.path().join("a.out")))?)?;
    assert_eq!(printed.lines().count(), program.kernels.len());
    for (kernel, line) in program.kernels.iter().zip(printed.lines()) {
        kernel.check(&line.split_whitespace().map(str::parse).collect::<Result<Vec<_>, _>>()?);
    }
    Ok(())
}
