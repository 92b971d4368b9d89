//! Runs part of a test in a process of its own: to fault a GPU, or to choose which libraries load.

use crate::harness::CURRENT;
use crate::{Outcome, Stop};
use std::io::{Read as _, Seek as _};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

const MARK: &str = "ANYWARP_TEST_CHILD";
const SKIPPED: i32 = 77;
const PATIENCE: Duration = Duration::from_secs(240);

/// Whether [`isolated`] has started this process.
pub(crate) fn is_child() -> bool {
    std::env::var_os(MARK).is_some()
}

/// Runs `body` in a child process, which must exit cleanly, and returns what that printed to stdout
/// and stderr. The child runs the test again up to this call, so a test has only one.
pub fn isolated(body: impl FnOnce() -> Outcome) -> Outcome<String> {
    isolated_with(|_| Ok(()), body)
}

/// Like [`isolated`]. `prepare` runs in the parent alone, and may set the child's environment.
pub fn isolated_with(
    prepare: impl FnOnce(&mut Command) -> Outcome,
    body: impl FnOnce() -> Outcome,
) -> Outcome<String> {
    if is_child() {
        let (status, text) = match body() {
            Ok(()) => (0, String::new()),
            Err(Stop::Skip(reason)) => (SKIPPED, reason),
            Err(Stop::Fail(why)) => (1, why),
        };
        eprint!("{text}");
        std::process::exit(status);
    }
    // Under an emulator, the system can't start this program by itself.
    let mut words = std::env::var_os("ANYWARP_TEST_EMULATOR")
        .into_iter()
        .chain([std::env::current_exe()?.into()]);
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words);
    command
        .args(["--exact", &CURRENT.with_borrow(String::clone), "--test-threads=1"])
        .env(MARK, "1");
    prepare(&mut command)?;
    let patience = PATIENCE * if CURRENT.with_borrow(|it| it.ends_with("::long")) { 4 } else { 1 };
    let Output { status, stdout, stderr } = run_within(&mut command, patience)?;
    let (stdout, stderr) = (String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
    match status.code() {
        // The harness prints its summary only if the child never got as far as the body.
        Some(0) if !stdout.contains("test result:") => Ok(format!("{stdout}{stderr}")),
        Some(SKIPPED) => Err(Stop::Skip(stderr.into_owned())),
        _ => Err(Stop::Fail(format!("the child process ended with {status}\n{stdout}{stderr}"))),
    }
}

/// Runs a command to its end, or kills it and fails if it hangs.
pub fn run_within(command: &mut Command, patience: Duration) -> Outcome<Output> {
    let mut files = [tempfile::tempfile()?, tempfile::tempfile()?];
    let mut child = command
        .stdin(Stdio::null())
        .stdout(files[0].try_clone()?)
        .stderr(files[1].try_clone()?)
        .spawn()?;
    let deadline = Instant::now() + patience;
    while child.try_wait()?.is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(5));
    }
    let hung = child.try_wait()?.is_none() && child.kill().is_ok();
    let status = child.wait()?;
    let mut texts = [Vec::new(), Vec::new()];
    for (file, text) in files.iter_mut().zip(&mut texts) {
        file.rewind()?;
        file.read_to_end(text)?;
    }
    let [stdout, stderr] = texts;
    if hung {
        return Err(Stop::Fail(format!("{command:?} hung\n{}", String::from_utf8_lossy(&stderr))));
    }
    Ok(Output { status, stdout, stderr })
}
