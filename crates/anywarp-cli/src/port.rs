//! `anywarp port`.

use crate::output::{folder_of, print, print_json, save, say};
use crate::overwrite;
use anyhow::{Context as _, Result, bail, ensure};
use anywarp_port::{Basis, Finding, Kind, Place, Platform, Report, Tree};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::{Value, json};
use std::fmt::Write as _;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Work that ends sooner shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);
/// How every header of stubs starts.
const STUBS_MARK: &str = "/* Written by `anywarp port --stubs`";

#[derive(clap::Args)]
pub struct Options {
    /// A source file, or a folder of them
    path: PathBuf,
    /// The target
    #[arg(long, value_enum)]
    to: To,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write a header that stands in for the missing library functions
    #[arg(long, value_name = "OUT.h")]
    stubs: Option<PathBuf>,
    /// Judge by the installation in this folder, and search for no other; repeatable
    #[arg(long = "toolkit", value_name = "DIR")]
    toolkits: Vec<PathBuf>,
    /// Take this macro as defined in #if
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defined: Vec<String>,
    /// Take this macro as undefined in #if
    #[arg(short = 'U', value_name = "NAME")]
    undefined: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum To {
    Hip,
    Cuda,
    Cpu,
}

pub fn main(options: &Options) -> Result<()> {
    let (to, target) = match options.to {
        To::Hip => (Platform::Hip, "HIP"),
        To::Cuda => (Platform::Cuda, "CUDA"),
        To::Cpu => (Platform::Cpu, "the CPU"),
    };
    let tree = tree(options)?;
    let defined = options.defined.iter().map(|define| {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        (name.into(), Some(value.into()))
    });
    let macros = defined.chain(options.undefined.iter().map(|name| (name.clone(), None))).collect();
    let judging = anywarp_port::Options { to, toolkits: options.toolkits.clone(), macros };

    let bar = ProgressBar::with_draw_target(
        Some(2 * tree.files.len() as u64),
        ProgressDrawTarget::hidden(),
    );
    bar.set_style(ProgressStyle::with_template("reading {wide_bar} {percent}%")?);
    let mut due = Some(Instant::now() + PROGRESS_DELAY);
    let report = Report::new(&tree, &judging, &mut || {
        if due.take_if(|due| Instant::now() > *due).is_some() {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(1);
    });
    bar.finish_and_clear();

    for (path, why) in &report.unread {
        say("warning", &format_args!("{} was left out: {why}", path.display()));
    }
    let absent: Vec<_> = report
        .bases
        .iter()
        .filter(|basis| basis.header.is_none())
        .map(|basis| basis.library)
        .collect();
    if !absent.is_empty() {
        let variable = if to == Platform::Hip { "ROCM_PATH" } else { "CUDA_PATH" };
        say(
            "warning",
            &format_args!(
                "no headers were found for {}, so some answers are unconfirmed; install them, and set {variable} or give --toolkit",
                absent.join(", ")
            ),
        );
    }
    if let Some(path) = &options.stubs {
        save(path, report.stubs.as_bytes())?;
    }
    if options.json {
        print_json(&as_json(&report, tree.files.len()))?;
    } else if options.stubs.as_ref().is_none_or(|path| path.as_os_str() != "-") {
        print(as_text(&report, target, tree.files.len())?)?;
    }
    // The CPU's warps have 32 lanes unless a program asks for 64.
    let lanes = if to == Platform::Hip { report.lanes.len() } else { 0 };
    match (report.missing.len() + lanes, report.unread.len()) {
        (0, 0) => Ok(()),
        (0, _) => bail!("not all of {} could be read", options.path.display()),
        (1, _) => bail!("1 thing needs porting to {target}"),
        (count, _) => bail!("{count} things need porting to {target}"),
    }
}

/// The files to read, once all the paths that were given are known to be usable.
fn tree(options: &Options) -> Result<Tree> {
    let name = options.path.display();
    let mut tree = Tree::find(&options.path).with_context(|| format!("can't read {name}"))?;
    for toolkit in &options.toolkits {
        ensure!(toolkit.is_dir(), "the toolkit {} is not a folder", toolkit.display());
    }
    if let Some(stubs) = &options.stubs {
        if options.json && stubs.as_os_str() == "-" {
            bail!(crate::output::Usage("--json and `--stubs -` can't both have stdout".into()));
        }
        folder_of(stubs)?;
    }
    // Stubs define what is missing, and would hide it from the next run.
    tree.files.retain(|path| !is_stubs(path));
    if let Some(stubs) = &options.stubs {
        overwrite::check(stubs, &tree.files, "the source files")?;
        // A header outside the tree may be an input too: a toolkit's, or one that the tree
        // includes.
        let has_contents = overwrite::is_file(stubs) && stubs.metadata()?.len() > 0;
        ensure!(
            !has_contents || is_stubs(stubs),
            "{} holds something other than stubs, which would be lost; choose another output",
            stubs.display()
        );
    }
    ensure!(!tree.files.is_empty(), "{name} holds no C, C++, CUDA or HIP source");
    Ok(tree)
}

fn is_stubs(path: &std::path::Path) -> bool {
    let mut start = [0; STUBS_MARK.len()];
    let read = |mut file: std::fs::File| std::io::Read::read_exact(&mut file, &mut start);
    path.is_file()
        && std::fs::File::open(path).and_then(read).is_ok()
        && start == STUBS_MARK.as_bytes()
}

fn kind(finding: &Finding<'_>) -> &'static str {
    match finding.kind {
        Kind::Function => "function",
        Kind::Type => "type",
        Kind::Constant => "constant",
        Kind::Header => "header",
        Kind::Assembly => "assembly",
        Kind::Lanes => "lanes",
    }
}

fn as_json(report: &Report<'_>, files: usize) -> Value {
    let place =
        |place: &Place<'_>| json!({"file": place.file.to_string_lossy(), "line": place.line});
    let finding = |found: &Finding<'_>| {
        let mut value = place(&found.places[0]);
        value["name"] = json!(found.name);
        value["kind"] = json!(kind(found));
        value["count"] = json!(found.places.len());
        value["locations"] = found.places.iter().map(place).collect();
        value["equivalent"] = json!(found.equivalent);
        value["equivalent_confirmed"] =
            json!(found.equivalent.as_ref().map(|_| found.is_confirmed));
        value["note"] = json!(found.note);
        value
    };
    let list = |findings: &[Finding<'_>]| findings.iter().map(finding).collect::<Value>();
    let path = |path: &Option<PathBuf>| json!(path.as_ref().map(|path| path.to_string_lossy()));
    let basis = |basis: &Basis| json!({"name": basis.library, "header": path(&basis.header), "library": path(&basis.file)});
    let unread =
        |(path, why): &(PathBuf, String)| json!({"file": path.to_string_lossy(), "reason": why});
    json!({
        "missing": list(&report.missing),
        "unchecked": list(&report.unchecked),
        "assumes_32_lanes": list(&report.lanes),
        "judged_against": report.bases.iter().map(basis).collect::<Value>(),
        "unread": report.unread.iter().map(unread).collect::<Value>(),
        "files": files,
        "lines": report.lines,
    })
}

fn as_text(report: &Report<'_>, target: &str, files: usize) -> Result<String> {
    let (replaceable, lacking): (Vec<_>, Vec<_>) =
        report.missing.iter().partition(|found| found.equivalent.is_some());
    let sections = [
        (format!("Missing for {target}, with no equivalent"), lacking),
        (format!("Missing for {target}, with an equivalent"), replaceable),
        ("Assumes 32 lanes".into(), report.lanes.iter().collect()),
        (
            "Not checked, since their headers aren't installed".into(),
            report.unchecked.iter().collect(),
        ),
    ];
    let plural = |count: usize| if count == 1 { "" } else { "s" };
    let mut text = String::new();
    for (title, findings) in sections.iter().filter(|(_, findings)| !findings.is_empty()) {
        writeln!(text, "{title}")?;
        for found in findings {
            let (count, name) = (found.places.len(), &found.name);
            write!(text, "  {name} ({}, {count} use{})", kind(found), plural(count))?;
            if let Some(other) = &found.equivalent {
                write!(
                    text,
                    " -> {other}{}",
                    if found.is_confirmed { "" } else { " (unconfirmed)" }
                )?;
            }
            writeln!(
                text,
                "{}",
                found.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default()
            )?;
            for places in found.places.chunk_by(|one, next| one.file == next.file) {
                let mut lines: Vec<_> = places.iter().map(|place| place.line.to_string()).collect();
                lines.dedup();
                writeln!(text, "      {}:{}", places[0].file.display(), lines.join(", "))?;
            }
        }
        text.push('\n');
    }
    if !report.bases.is_empty() {
        writeln!(text, "Judged against")?;
    }
    for Basis { library, header, file } in &report.bases {
        let found: Vec<_> =
            header.iter().chain(file).map(|path| path.display().to_string()).collect();
        let found = if found.is_empty() { "not installed".into() } else { found.join(" and ") };
        writeln!(text, "  {library}: {found}")?;
    }
    let (missing, lines) = (report.missing.len(), report.lines);
    writeln!(
        text,
        "{missing} missing in {files} file{} of {lines} line{}",
        plural(files),
        plural(lines)
    )?;
    Ok(text)
}
