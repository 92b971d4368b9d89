//! `anywarp compile`.

use crate::input::Compiling;
use crate::output::{Usage, compiler_warnings, folder_of, print, save, say};
use crate::overwrite;
use anyhow::{Result, bail, ensure};
use anywarp_code::{BundledUnit, Code, Target, names, vendor};
use anywarp_compile::{Listing, Program, PtxModule, Resources};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// CUDA or HIP source, or PTX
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
    let Options { file, targets, output, .. } = options;
    let listing = match options.emit {
        Emit::Bundle => None,
        Emit::Ptx => Some(Listing::Ptx),
        Emit::Isa => Some(Listing::Isa),
        Emit::LlvmIr => Some(Listing::LlvmIr),
    };
    if listing.is_some() && targets.len() > 1 {
        bail!(Usage("only a bundle holds several targets; give one --target".into()));
    }
    let ptx = options.compiling.precompiled(file)?;
    ensure!(
        ptx.as_deref().is_none_or(vendor::is_ptx),
        "{} is compiled already; give its source",
        file.display()
    );
    folder_of(output)?;
    let (bytes, resources, read) = match ptx {
        Some(ptx) => from_ptx(options, &PtxModule::new(&ptx)?, listing)?,
        None => from_source(options, listing)?,
    };
    let report = String::from_iter(resources.iter().map(describe));
    overwrite::check(output, &read, "the source files")?;
    save(output, &bytes)?;
    match output.as_os_str() == "-" {
        true => compiler_warnings(report.trim_end()),
        false => print(report)?,
    }
    Ok(())
}

/// What to write, the figures to print, and the files that were read.
type Made = (Vec<u8>, Vec<Resources>, Vec<PathBuf>);

fn from_source(options: &Options, listing: Option<Listing>) -> Result<Made> {
    let Options { file, kernels, targets, .. } = options;
    let instances = kernels.iter().filter(|name| names::is_instance(name)).cloned().collect();
    let program = options.compiling.program(file, instances);
    let Some(listing) = listing else {
        let codes =
            targets.iter().map(|target| Ok((target.clone(), compile(&program, target, kernels)?)));
        let unit = program.bundle(codes.collect::<Result<_>>()?, !options.no_source);
        return Ok((unit.to_bundle()?, Vec::new(), program.paths()));
    };
    if !kernels.is_empty() {
        // This only checks the names. Code for this very machine is made later, and so costs nothing now.
        let target = match targets[0].clone() {
            Target::Cpu(cpu) => Target::Cpu(anywarp_code::CpuTarget { native: true, ..cpu }),
            other => other,
        };
        compile(&program, &target, kernels)?;
    }
    let text = program.list(&targets[0], kernels, listing)?;
    Ok((text.into_bytes(), program.resources(&targets[0], kernels)?, program.paths()))
}

fn from_ptx(options: &Options, module: &PtxModule, listing: Option<Listing>) -> Result<Made> {
    let (targets, read) = (&options.targets, vec![options.file.clone()]);
    if !options.kernels.is_empty() {
        bail!(Usage("a module of PTX is compiled whole; name no kernels".into()));
    }
    if let Some(listing) = listing {
        return Ok((
            module.list(&targets[0], listing)?.into_bytes(),
            module.resources(&targets[0])?,
            read,
        ));
    }
    let compile = |target: &Target| Ok((target.clone(), module.compile(target).inspect(warn_of)?));
    let unit = BundledUnit::new(targets.iter().map(compile).collect::<Result<_>>()?, None);
    Ok((unit.to_bundle()?, Vec::new(), read))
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
    warn_of(&code);
    if code.kernels.is_empty() && !code.templates.is_empty() {
        say(
            "warning",
            &"the file has only templates; name the instances to compile, as in 'saxpy<float>'",
        );
    }
    Ok(code)
}

fn warn_of(code: &Code) {
    compiler_warnings(&code.warnings);
    for kernel in &code.unavailable {
        say("warning", &format_args!("`{}` is left out: {}", kernel.name, kernel.reason));
    }
}
