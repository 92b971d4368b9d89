//! Runs this program again, with a deadline.

use anyhow::{Context as _, Result};
use std::ffi::OsStr;
use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// How long a killed process is waited for. One that is stuck inside a driver may never end.
const DYING: Duration = Duration::from_secs(2);

pub struct Children {
    /// It holds their output, and an empty cache, so that they really compile.
    folder: tempfile::TempDir,
    deadline: Duration,
}

/// How a child ended, and what it printed.
pub struct Ended {
    /// The deadline, if it was killed for missing that.
    status: Result<ExitStatus, Duration>,
    pub stdout: String,
    pub stderr: String,
}

impl Children {
    pub fn new(deadline: Duration) -> Result<Self> {
        let folder = tempfile::tempdir().context("can't make a temporary folder; set TMPDIR")?;
        Ok(Self { folder, deadline })
    }

    /// The path of a file that lasts as long as this does.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn run(&self, words: &[&OsStr]) -> Result<Ended> {
        // These are not pipes, which a compiler that outlives a killed child would hold open.
        let output = tempfile::tempdir_in(&self.folder)?;
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| output.path().join(name));
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(words)
            .env("ANYWARP_CACHE_DIR", self.path("cache"))
            .env_remove("ANYWARP_TRACE");
        command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let mut child = command.spawn().context("can't start a process for a check")?;
        let status = wait(&mut child, self.deadline)?.ok_or(self.deadline);
        if status.is_err() {
            child.kill()?;
            wait(&mut child, DYING)?;
        }
        let read = |path| std::fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into());
        Ok(Ended { status, stdout: read(stdout)?, stderr: read(stderr)? })
    }
}

fn wait(child: &mut Child, patience: Duration) -> Result<Option<ExitStatus>> {
    let start = Instant::now();
    while child.try_wait()?.is_none() && start.elapsed() < patience {
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(child.try_wait()?)
}

impl Ended {
    pub fn has_hung(&self) -> bool {
        self.status.is_err()
    }

    /// What went wrong, unless it exited with success.
    pub fn trouble(&self) -> Option<String> {
        match self.status {
            Ok(status) if status.success() => None,
            Ok(status) => Some(format!("its process ended with {status}")),
            Err(deadline) => Some(format!(
                "it hung, and was killed at the deadline of {} s, which --deadline sets",
                deadline.as_secs()
            )),
        }
    }
}
