//! The `anywarp` command. Results go to stdout, and everything else to stderr.

mod bench;
mod cache;
mod compile;
mod devices;
mod doctor;
mod help;
mod input;
mod kernels;
mod output;
mod overwrite;
mod port;
#[cfg(target_os = "linux")]
mod programs;
mod run;
mod support;
mod tune;

use clap::{CommandFactory as _, Parser, Subcommand};
use std::path::PathBuf;
use std::process::ExitCode;

const NOTES: &str = "\
The exit status is 0 for success, 1 for a failure or a finding, and 2 for wrong usage.

Environment:
  ANYWARP_DEVICE        The device to run on: auto, cpu, cuda:N or hip:N
  ANYWARP_TRACE         A file to write a timeline in
  ANYWARP_CACHE_DIR     The folder for compiled kernels and tuning results
  ANYWARP_CACHE_LIMIT   The compiled kernels' size in bytes; 1 GiB by default
  CXX                   The C++ compiler for the CPU
  CUDA_PATH, ROCM_PATH  Where to look first for the vendors' libraries";

/// Runs unmodified CUDA and HIP kernels on a GPU or, with none, on the CPU.
#[derive(Parser)]
#[command(name = "anywarp", version, after_long_help = NOTES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the devices, and the libraries and compilers that were found
    Devices(devices::Options),
    /// Check that a device computes rightly, and print a report for a bug
    ///
    /// It runs known kernels, copies, streams, a graph and a BLAS call, and compares their results
    /// with the expected ones. Each check has a process of its own, so one that crashes or hangs is
    /// reported too. One that needs a missing library or compiler is skipped.
    Doctor(doctor::Options),
    /// Compile a kernel, check its arguments and launch it
    Run(run::Options),
    /// List a file's kernels and their signatures
    Kernels(kernels::Options),
    /// Compile a file for any targets, with no GPU
    Compile(compile::Options),
    /// Compile whole programs, with the flags of nvcc or hipcc
    #[cfg(target_os = "linux")]
    Cc(programs::Cc),
    /// Run a build or a program with anywarp as its CUDA toolkit
    #[cfg(target_os = "linux")]
    Exec(programs::Exec),
    /// Lay out that toolkit in a folder, for good
    #[cfg(target_os = "linux")]
    Toolkit {
        /// A new or empty folder
        #[arg(value_hint = clap::ValueHint::DirPath)]
        folder: PathBuf,
        /// For a package: link to the command at this path, and leave out this machine's CCCL
        #[arg(long, value_name = "PATH")]
        packaged_with: Option<PathBuf>,
    },
    /// List what a source tree uses that another target lacks
    Port(port::Options),
    /// Time the runtime beside the raw driver
    Bench(bench::Options),
    /// Search for a kernel's fastest block size and macro values
    Tune(tune::Options),
    /// List which routine of linear algebra exists on which back end, and what the toolkit lacks
    Support(support::Options),
    /// Show or empty the cache of compiled kernels
    #[command(subcommand)]
    Cache(cache::Action),
    /// Print a shell's completion script
    Completions {
        /// The shell that will read it
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Write the manual pages
    Man {
        /// The folder to write them in
        #[arg(value_hint = clap::ValueHint::DirPath)]
        folder: PathBuf,
    },
}

/// Runs the command. It is for the binary of this package alone.
pub fn main() -> ExitCode {
    anywarp::tune::serve();
    output::show_warnings();
    run(Arguments::parse().command).unwrap_or_else(|error| {
        output::say("error", &format_args!("{error:#}"));
        ExitCode::from(if error.is::<output::Usage>() { 2 } else { 1 })
    })
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    let result = match command {
        #[cfg(target_os = "linux")]
        Command::Cc(options) => return programs::cc(options),
        #[cfg(target_os = "linux")]
        Command::Exec(options) => return programs::exec(&options),
        #[cfg(target_os = "linux")]
        Command::Toolkit { folder, packaged_with } => programs::toolkit(&folder, packaged_with),
        Command::Devices(options) => devices::main(&options),
        Command::Doctor(options) => doctor::main(&options),
        Command::Run(options) => run::main(&options),
        Command::Kernels(options) => kernels::main(&options),
        Command::Compile(options) => compile::main(&options),
        Command::Port(options) => port::main(&options),
        Command::Bench(options) => bench::main(&options),
        Command::Tune(options) => tune::main(&options),
        Command::Support(options) => support::main(&options),
        Command::Cache(action) => cache::main(&action),
        Command::Completions { shell } => help::completions(Arguments::command(), shell),
        Command::Man { folder } => help::man(Arguments::command(), &folder),
    };
    result.map(|()| ExitCode::SUCCESS)
}
