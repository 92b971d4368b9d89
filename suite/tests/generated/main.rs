//! Seeded random kernels, whose values must be those of a model in plain Rust: through anywarp on
//! each device, and through nvcc.

mod expression;
mod kernel;
mod program;
mod statement;

use anywarp::{Context, Device, Grid, Source};
use anywarp_suite::{
    CPU_COMPILERS, Outcome, Suite, gpu, isolated_with, need_program, nvidia_gpu, run_within, skip,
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
            suite.test(&format!("file_{seed}::cpu::{compiler}"), move || {
                if seed >= QUICK_FILES && std::env::var_os("ANYWARP_TEST_SLOW").is_none() {
                    return skip("it takes ANYWARP_TEST_SLOW=1");
                }
                let choose =
                    |child: &mut Command| Ok(_ = child.env("CXX", need_program(compiler)?));
                isolated_with(choose, || through_anywarp(&Device::cpu()?, seed)).map(drop)
            });
        }
        suite.test(&format!("file_{seed}::gpu"), move || through_anywarp(&gpu()?, seed));
        suite.test(&format!("file_{seed}::nvcc"), move || through_nvcc(seed));
    }
    suite.run()
}

fn through_anywarp(device: &Device, seed: u64) -> Outcome {
    let (program, context) = (Program::new(seed), Context::separate(device)?);
    let module = context.compile(Source::text("generated.cu", &program.text))?;
    let stream = context.default_stream();
    let input = stream.upload(&program.input)?;
    for kernel in &program.kernels {
        let shape = kernel.shape;
        let grid = Grid::new(shape.blocks, (shape.width, shape.height));
        let mut output = stream.alloc_zeros::<u32>(kernel.expected.len())?;
        let arguments = (&input, &mut output, shape.items as i32);
        let function = module.function(&kernel.name)?;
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
