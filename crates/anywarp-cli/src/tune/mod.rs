//! `anywarp tune`.

mod size;

use crate::input::{Compiling, device, precompiled};
use crate::output::{Usage, print, print_json, say};
use crate::overwrite::Inputs;
use crate::run::{argument, function};
use anyhow::{Result, bail, ensure};
use anywarp::tune::{Outcome, Trial, Tuned, Tuner, Variant};
use anywarp::{Context, ErrorKind, Function, Grid};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};
use size::{Product, Sizes};
use std::path::PathBuf;
use std::time::Duration;

const HELP: &str = "\
-D NAME=A,B,C tries each value. A size may multiply and divide numbers, macros and `threads`, which
is the block's size; a division rounds up. The arguments are those of `anywarp run`.

Examples:
  anywarp tune saxpy.cu 'saxpy<float>' --size 1000000 -- 1000000 2.0 x.npy y.npy
  anywarp tune matmul.cu -D TILE=8,16,32 --size 512,512 --block TILE,TILE -- 512 a.npy b.npy zeros:512x512";

/// How many combinations are compiled in search of one that gives the arguments their types.
const MAX_PROBES: usize = 100;

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Options {
    /// A source file
    file: PathBuf,
    /// A kernel or a template instance; may be left out if there is only one
    kernel: Option<String>,
    /// Threads in the grid, which is rounded up to whole blocks
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = size::sizes, required_unless_present = "grid")]
    size: Option<Sizes>,
    /// Blocks in the grid, in place of --size
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = size::sizes, conflicts_with = "size")]
    grid: Option<Sizes>,
    /// A block size to try; repeatable [default: 32, 64 and so on to 1024]
    #[arg(long = "block", value_name = "X[,Y[,Z]]", value_parser = size::sizes)]
    blocks: Vec<Sizes>,
    /// Dynamic shared memory for each block
    #[arg(long, value_name = "BYTES", value_parser = size::product, default_value = "0")]
    shared: Product,
    /// auto, cpu, cuda:N or hip:N [default: ANYWARP_DEVICE, or auto]
    #[arg(long)]
    device: Option<String>,
    /// How far a floating-point output may be from the first variant's [default: 1e-4 for float]
    #[arg(long, value_name = "RELATIVE")]
    tolerance: Option<f64>,
    /// Give up on a variant after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "30")]
    timeout: Duration,
    /// Search even if an earlier result is remembered
    #[arg(long)]
    again: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// The kernel's arguments
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
    #[command(flatten)]
    compiling: Compiling,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a positive number of seconds")
}

/// A macro's values, which commas outside brackets separate.
fn values(mut text: &str) -> Vec<&str> {
    let (mut values, mut depth) = (Vec::new(), 0);
    let mut ends_value = |(at, c): (usize, char), text: &str| {
        let is_shift = text[at..].starts_with("<<") || text[..at].ends_with('<');
        match c {
            '(' | '[' | '{' => depth += 1,
            '<' if !is_shift => depth += 1,
            ')' | ']' | '}' | '>' if depth > 0 => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0
    };
    while let Some((at, _)) = text.char_indices().find(|&next| ends_value(next, text)) {
        values.push(text[..at].trim());
        text = &text[at + 1..];
    }
    values.push(text.trim());
    values
}

/// The kernel of the first variant that compiles.
fn first_kernel(
    options: &Options,
    context: &Context,
    macros: &[(&str, Vec<&str>)],
) -> Result<Function> {
    let combinations = macros.iter().map(|(_, values)| values.len()).fold(1, usize::saturating_mul);
    let compile = |mut rest: usize| {
        let mut source = options.compiling.source_without_defines(&options.file);
        for (name, values) in macros.iter().rev() {
            source = source.define(*name, values[rest % values.len()]);
            rest /= values.len();
        }
        let instance = options.kernel.iter().filter(|name| anywarp_code::names::is_instance(name));
        function(
            &context.compile(instance.fold(source, anywarp::Source::instantiate))?,
            options.kernel.as_deref(),
        )
    };
    compile(0).or_else(|error| match error.downcast_ref().map(anywarp::Error::kind) {
        Some(ErrorKind::Io | ErrorKind::Unavailable) => Err(error),
        _ => (1..combinations.min(MAX_PROBES)).find_map(|index| compile(index).ok()).ok_or(error),
    })
}

pub fn main(options: &Options) -> Result<()> {
    let fixed: Option<Vec<_>> = options.blocks.iter().map(Sizes::fixed).collect();
    if fixed.is_none() && options.blocks.len() > 1 {
        bail!(Usage(
            "a --block that names a macro must be the only one; search that macro's values".into()
        ));
    }
    ensure!(
        precompiled(&options.file)?.is_none(),
        "{} is compiled already; tune its source",
        options.file.display()
    );
    let macros: Vec<_> =
        options.compiling.defines().map(|(name, text)| (name, values(text))).collect();
    let device = device(options.device.as_deref())?;
    let program = options.compiling.program(&options.file, Vec::new());
    Inputs { program, arch: device.arch(), arguments: &options.arguments }.check(&[])?;
    let context = Context::new(&device)?;
    let (stream, kernel) = (context.default_stream(), first_kernel(options, &context, &macros)?);
    let mut arguments = argument::parse_all(&kernel, &options.arguments)?;
    let mut buffers = argument::upload_all(&stream, &mut arguments)?;

    let source = options.compiling.source_without_defines(&options.file);
    let name = options.kernel.as_deref().unwrap_or(kernel.name());
    let tuner = Tuner::new(source, name).timeout(options.timeout).recall(!options.again);
    let tuner = macros.iter().fold(tuner, |tuner, (name, values)| tuner.define(*name, values));
    let tuner = options.tolerance.into_iter().fold(tuner, Tuner::tolerance);
    let tuner = match &fixed {
        Some(blocks) if blocks.is_empty() => tuner,
        Some(blocks) => tuner.blocks(blocks.clone()),
        None => tuner.blocks([1]),
    };
    let grid = |variant: &Variant| {
        let block = if fixed.is_some() {
            variant.block()
        } else {
            options.blocks[0].of(variant, [1; 3])?
        };
        let grid = match (&options.size, &options.grid) {
            (Some(size), _) => Grid::cover(size.of(variant, block)?, block),
            (_, blocks) => Grid::new(
                blocks.as_ref().map_or(Ok([1; 3]), |blocks| blocks.of(variant, block))?,
                block,
            ),
        };
        Ok(grid.shared_memory(options.shared.of(variant, block)? as usize))
    };
    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template("tuning {wide_bar} {pos}/{len}, {eta} left")?);
    let tuner = tuner.on_progress(|trials, all| {
        bar.set_length(all as u64);
        bar.set_position(trials.len() as u64);
        match trials.last() {
            Some(Trial { outcome: Outcome::Time(_), .. }) | None => {}
            Some(Trial { variant, outcome, .. }) => {
                bar.suspend(|| say("warning", &format_args!("skipping {variant}, {outcome}")))
            }
        }
    });
    // SAFETY: `main` has called `serve`, so the variants run in another process.
    let tuned = unsafe { tuner.run(&stream, grid, argument::for_launch(&arguments, &mut buffers)) };
    bar.finish_and_clear();
    if options.json { print_json(&as_json(&tuned?)) } else { print(as_text(&tuned?)) }
}

/// The outcome's name, and its time.
fn summary(outcome: &Outcome) -> (&'static str, Option<Duration>) {
    let name = match outcome {
        Outcome::Time(time) => return ("ok", Some(*time)),
        Outcome::NotCompiled(_) => "not compiled",
        Outcome::NotLaunched(_) => "not launched",
        Outcome::TimedOut => "timed out",
        Outcome::WrongOutput(_) => "wrong output",
        _ => "faulted",
    };
    (name, None)
}

fn as_text(Tuned { function, variant, time, trials, .. }: &Tuned) -> String {
    let mut rows: Vec<_> =
        trials.iter().map(|trial| (summary(&trial.outcome), &trial.variant)).collect();
    rows.sort_by_key(|((_, time), _)| time.unwrap_or(Duration::MAX));
    let row = |((name, time), variant): ((&str, Option<Duration>), _)| {
        format!("{:>12}  {variant}\n", time.map_or(name.into(), |time| format!("{time:.2?}")))
    };
    let (kernel, device) = (function.name(), function.context().device());
    let how = if trials.is_empty() { " (remembered; --again searches anew)" } else { "" };
    let rows: String = rows.into_iter().map(row).collect();
    format!("{rows}best for {kernel} on {device}: {variant}, at {time:.2?}{how}\n")
}

fn as_json(Tuned { function, variant, time, trials, .. }: &Tuned) -> Value {
    let describe = |variant: &Variant, outcome: &Outcome| {
        let defines: Map<_, _> =
            variant.defines().map(|(name, value)| (name.into(), value.into())).collect();
        let (name, time) = summary(outcome);
        json!({
            "block": variant.block(), "defines": defines, "outcome": name,
            "seconds": time.map(|time| time.as_secs_f64()),
            "reason": time.is_none().then(|| outcome.to_string()),
        })
    };
    json!({
        "kernel": function.name(), "device": function.context().device().id(),
        "best": describe(variant, &Outcome::Time(*time)), "remembered": trials.is_empty(),
        "trials": Vec::from_iter(trials.iter().map(|trial| describe(&trial.variant, &trial.outcome))),
    })
}
