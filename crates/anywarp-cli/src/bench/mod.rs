//! `anywarp bench`: the runtime beside the raw driver, in one process.

mod compare;
mod copies;
mod cuda;
mod launches;
mod raw;

use crate::output::{Usage, print, print_json};
use anyhow::{Result, bail};
use anywarp::{Context, Function, Source, Stream};
use compare::Comparison;
use raw::Raw;
use serde_json::json;

const KERNEL: &str = r#"extern "C" __global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}"#;

/// The elements in each buffer, and the threads of each launch: so few that only overhead shows.
const LEN: usize = 32;

#[derive(clap::Args)]
pub struct Options {
    /// Run only the benchmarks whose names start with one of these
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// auto, cpu, cuda:N or hip:N [default: ANYWARP_DEVICE, or auto]
    #[arg(long)]
    device: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

struct Bench {
    raw: Box<dyn Raw>,
    stream: Stream,
    add: Function,
}

type Benchmark = Box<dyn Fn(&Bench) -> Result<Comparison>>;

pub fn main(options: &Options) -> Result<()> {
    let mut all = launches::all();
    all.extend(copies::all());
    let is_known = |wanted: &&String| all.iter().any(|(name, _)| name.starts_with(*wanted));
    if let Some(unknown) = options.names.iter().find(|wanted| !is_known(wanted)) {
        let names: Vec<_> = all.iter().map(|(name, _)| &**name).collect();
        bail!(Usage(format!("no benchmark is named `{unknown}`; there are {}", names.join(", "))));
    }
    all.retain(|(name, _)| {
        options.names.is_empty() || options.names.iter().any(|wanted| name.starts_with(wanted))
    });

    let device = crate::input::device(options.device.as_deref())?;
    let context = Context::new(&device)?;
    let add = context.compile(Source::text("bench.cu", KERNEL))?.function("add")?;
    let stream = context.default_stream();
    let bench = Bench { raw: raw::open(&stream, &add)?, stream, add };
    if !options.json {
        let raw = bench.raw.name();
        print(format!(
            "{device}, beside {raw}\n{:<26}{:>12}{:>12}  ratio (quartiles)\n",
            "", "raw", "anywarp"
        ))?;
    }
    let mut results = Vec::new();
    for (name, run) in all {
        let Comparison { raw, ours, ratio: [low, ratio, high], rounds } = run(&bench)?;
        results.push(json!({
            "name": name, "ratio": ratio, "quartiles": [low, high], "rounds": rounds,
            "seconds": ours, "raw_seconds": raw,
        }));
        if !options.json {
            let [raw, ours] = [raw, ours].map(|seconds| seconds * 1e6);
            print(format!(
                "{name:<26}{raw:>9.2} µs{ours:>9.2} µs  {ratio:.3} ({low:.3} to {high:.3})\n"
            ))?;
        }
    }
    if options.json {
        let device = json!({"id": device.id(), "name": device.name()});
        print_json(&json!({"device": device, "raw": bench.raw.name(), "results": results}))?;
    }
    Ok(())
}
