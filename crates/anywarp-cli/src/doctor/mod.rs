//! `anywarp doctor`: runs each check in a child process, and writes the report.
//!
//! This process never loads a vendor's library, since even that may crash or hang.

mod check;
mod child;
mod kernels;
mod runtime;

use crate::output::{Usage, print};
use anyhow::{Context as _, Result, bail, ensure};
use check::{Check, Verdict};
use child::{Children, Ended};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// After this many checks have hung, the device is taken to be stuck, and the rest are not run.
const MOST_HANGS: usize = 2;
/// How many of its last lines are shown of what a failed check printed.
const LAST_LINES: usize = 12;

#[derive(clap::Args)]
pub struct Options {
    /// Run only the checks of these names
    #[arg(value_name = "CHECK", value_parser = Vec::from_iter(check::all().map(|check| check.name)))]
    names: Vec<String>,
    /// auto, cpu, cuda:N or hip:N [default: ANYWARP_DEVICE, or auto]
    #[arg(long)]
    device: Option<String>,
    /// How long each check may take
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    deadline: u32,
    /// Be the child that runs one check, and write its verdict in this file
    #[arg(long, hide = true, requires = "names")]
    verdict: Option<PathBuf>,
}

pub fn main(options: &Options) -> Result<()> {
    let is_wanted = |check: &&Check| options.names.iter().any(|name| name == check.name);
    let device = options.device.as_deref();
    if let Some(file) = &options.verdict {
        let check = check::all().find(is_wanted).context("there is no such check")?;
        return check.run(device).write(file);
    }
    let children = Children::new(Duration::from_secs(options.deadline.into()))?;
    let first = run(&children, &check::DEVICE, device)?;
    if let Verdict::Misused(why) = first.verdict {
        bail!(Usage(why));
    }
    print(format!("{}\n{}\nChecks\n", system(), found(&children)?))?;
    let mut outcomes = vec![first];
    print(outcomes[0].line())?;
    for check in check::all().skip(1).filter(|check| options.names.is_empty() || is_wanted(check)) {
        let hangs = outcomes.iter().filter(|outcome| outcome.has_hung).count();
        let name = check.name;
        let outcome = if !matches!(outcomes[0].verdict, Verdict::Passed(_)) {
            Outcome::not_run(name, "the device can't be opened".into())
        } else if hangs >= MOST_HANGS {
            Outcome::not_run(name, format!("{hangs} checks have hung; try `anywarp doctor {name}`"))
        } else {
            run(&children, check, device)?
        };
        print(outcome.line())?;
        outcomes.push(outcome);
    }
    let named = |word| {
        let matching = outcomes.iter().filter(|outcome| outcome.verdict.word() == word);
        Vec::from_iter(matching.map(|outcome| outcome.name))
    };
    let [passed, failed, skipped] = ["ok", "FAILED", "skipped"].map(named);
    let counts = [&passed, &failed, &skipped].map(Vec::len);
    print(format!("\n{} passed, {} failed, {} skipped\n", counts[0], counts[1], counts[2]))?;
    ensure!(failed.is_empty(), "these checks failed: {}", failed.join(", "));
    Ok(())
}

/// How one check went.
struct Outcome {
    name: &'static str,
    verdict: Verdict,
    has_hung: bool,
    time: Duration,
}

impl Outcome {
    fn not_run(name: &'static str, why: String) -> Self {
        Self { name, verdict: Verdict::Skipped(why), has_hung: false, time: Duration::ZERO }
    }

    fn line(&self) -> String {
        let (word, seconds) = (self.verdict.word(), self.time.as_secs_f64());
        let text = self.verdict.text().trim().replace('\n', &format!("\n{:6}", ""));
        format!("  {:<13} {word:<7} {seconds:4.1} s  {text}", self.name).trim_end().to_owned()
            + "\n"
    }
}

fn run(children: &Children, check: &Check, device: Option<&str>) -> Result<Outcome> {
    let (file, start) = (children.path(check.name), Instant::now());
    let mut words =
        vec!["doctor".as_ref(), check.name.as_ref(), "--verdict".as_ref(), file.as_os_str()];
    let device = device.map(|id| std::ffi::OsString::from(format!("--device={id}")));
    words.extend(device.as_deref());
    let ended = children.run(&words)?;
    let missing = check.prints.iter().find(|line| !ended.stdout.lines().any(|own| own == **line));
    let verdict = match (Verdict::read(&file), ended.trouble(), missing) {
        (Some(Verdict::Failed(why)), ..) => failure(why, &ended),
        (Some(_), Some(trouble), _) => failure(format!("while exiting, {trouble}"), &ended),
        (None, trouble, _) => {
            failure(trouble.unwrap_or("it exited before it had finished".into()), &ended)
        }
        (Some(Verdict::Passed(_)), None, Some(line)) => {
            failure(format!("it didn't print {line:?}"), &ended)
        }
        (Some(verdict), None, _) => verdict,
    };
    Ok(Outcome { name: check.name, verdict, has_hung: ended.has_hung(), time: start.elapsed() })
}

/// A failure, with the end of what the child printed.
fn failure(why: String, ended: &Ended) -> Verdict {
    let lines = Vec::from_iter(ended.stdout.lines().chain(ended.stderr.lines()));
    let last = &lines[lines.len().saturating_sub(LAST_LINES)..];
    Verdict::Failed(last.iter().fold(why, |text, line| format!("{text}\n| {line}")))
}

/// The versions of anywarp and of the system, and the variables that steer a GPU's runtime.
fn system() -> String {
    use std::env::consts::{ARCH, OS};
    let mut text = format!("anywarp {} on {OS}, {ARCH}\n", env!("CARGO_PKG_VERSION"));
    for (name, file) in
        [("kernel", "/proc/sys/kernel/osrelease"), ("amdgpu", "/sys/module/amdgpu/version")]
    {
        if let Ok(version) = std::fs::read_to_string(file) {
            text += &format!("  {name:<13} {}\n", version.trim());
        }
    }
    // A whole family, such as all that start with `HIP_`, could hold something private.
    for name in [
        "ANYWARP_DEVICE",
        "CUDA_VISIBLE_DEVICES",
        "HIP_VISIBLE_DEVICES",
        "ROCR_VISIBLE_DEVICES",
        "HSA_OVERRIDE_GFX_VERSION",
        "HSA_XNACK",
        "GPU_MAX_HW_QUEUES",
    ] {
        if let Some(value) = std::env::var_os(name) {
            text += &format!("  {name}={}\n", value.display());
        }
    }
    text
}

/// What `anywarp devices` says.
fn found(children: &Children) -> Result<String> {
    let ended = children.run(&["devices".as_ref()])?;
    let trouble = ended.trouble().map(|trouble| format!("`anywarp devices` failed: {trouble}\n"));
    Ok(format!("{}{}{}", ended.stdout, ended.stderr, trouble.unwrap_or_default()))
}
