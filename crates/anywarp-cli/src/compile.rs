//! `anywarp compile`.

use crate::input::{Compiling, precompiled};
use crate::output::{Usage, compiler_warnings, folder_of, print, save, say};
use crate::overwrite;
use anyhow::{Result, bail, ensure};
use anywarp_code::{Code, Target, names};
use anywarp_compile::{Listing, Program, Resources};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// CUDA or HIP source
    file: PathBuf,
    /// Only these kernels or template instances, such as 'saxpy<float>'
    #[arg(value_name = "KERNEL")]
    kernels: Vec<String>,
    /// cpu, or an architecture such as sm_90, compute_90 or gfx942; repeatable
    #[arg(long = "target", value_name = "TARGET", required = true, value_delimiter = ',')]
    targets: Vec<Target>,
    /// What to write
    #[arg(long, value_enum, default_value = "bundle")]
    emit: Emit,
    /// Leave the source out of the bundle, which then runs on its targets only
    #[arg(long)]
    no_source: bool,
    /// The file to write, or - for stdout
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    compiling: Compiling,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emit {
    /// Code for every target, with signatures and source
    Bundle,
    /// NVIDIA's virtual assembly
    Ptx,
    /// The target's own assembly
    Isa,
    /// LLVM's intermediate form
    LlvmIr,
}

pub fn main(options: &Options) -> Result<()> {
    let Options { file, kernels, targets, output, .. } = options;
    let listing = match options.emit {
        Emit::Bundle => None,
        Emit::Ptx => Some(Listing::Ptx),
        Emit::Isa => Some(Listing::Isa),
        Emit::LlvmIr => Some(Listing::LlvmIr),
    };
    if listing.is_some() && targets.len() > 1 {
        bail!(Usage("only a bundle holds several targets; give one --target".into()));
    }
    ensure!(
        precompiled(file)?.is_none(),
        "{} is compiled already; give its source",
        file.display()
    );
    folder_of(output)?;
    let instances = kernels.iter().filter(|name| names::is_instance(name)).cloned().collect();
    let program = options.compiling.program(file, instances);
    let mut report = String::new();
    let bytes = match listing {
        Some(listing) => {
            if !kernels.is_empty() {
                compile(&program, &targets[0], kernels)?;
            }
            let text = program.list(&targets[0], kernels, listing)?;
            report.extend(program.resources(&targets[0], kernels)?.iter().map(describe));
            text.into_bytes()
        }
        None => {
            let codes = targets
                .iter()
                .map(|target| Ok((target.clone(), compile(&program, target, kernels)?)));
            program.bundle(codes.collect::<Result<_>>()?, !options.no_source).to_bundle()?
        }
    };
    overwrite::check(output, &program.paths(), "the source files")?;
    save(output, &bytes)?;
    match output.as_os_str() == "-" {
        true => compiler_warnings(report.trim_end()),
        false => print(report)?,
    }
    Ok(())
}

fn describe(used: &Resources) -> String {
    let Resources { kernel, registers, shared, local, spilled } = used;
    format!(
        "{kernel}: {registers} registers, {shared} bytes of shared memory, {local} bytes of local memory, {spilled} bytes of spills\n"
    )
}

fn compile(program: &Program, target: &Target, kernels: &[String]) -> Result<Code> {
    let code = program.compile_only(target, kernels)?;
    for name in kernels {
        if names::find_kernel(&code, name)?.is_none() {
            bail!(names::no_kernel(name, &program.compile(target)?));
        }
    }
    compiler_warnings(&code.warnings);
    for kernel in &code.unavailable {
        say("warning", &format_args!("`{}` is left out: {}", kernel.name, kernel.reason));
    }
    if code.kernels.is_empty() && !code.templates.is_empty() {
        say(
            "warning",
            &"the file has only templates; name the instances to compile, as in 'saxpy<float>'",
        );
    }
    Ok(code)
}
