//! Whole programs, built with `anywarp cc` and run as a user would.

mod building;
mod headers;
mod printed;
mod projects;
mod running;

use anywarp_suite::{Outcome, Suite, need_program, run_within, skip, tool};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

fn main() {
    let mut suite = Suite::default();
    building::add(&mut suite);
    headers::add(&mut suite);
    printed::add(&mut suite);
    projects::add(&mut suite);
    running::add(&mut suite);
    suite.run()
}

fn anywarp() -> PathBuf {
    env::var_os("ANYWARP_TEST_COMMAND").unwrap_or(env!("CARGO_BIN_EXE_anywarp").into()).into()
}

/// A folder of source, in which shell commands run with `anywarp` on their `PATH`.
struct Project {
    root: tempfile::TempDir,
    variables: Vec<(&'static str, OsString)>,
    patience: Duration,
}

impl Project {
    /// One whose programs run on the CPU.
    fn new(files: &[(&str, &str)]) -> Outcome<Self> {
        need_program("clang++-19")?;
        // Cargo names the command's folder there, where a program would find it by luck.
        Ok(Self::with_no_compiler(files)?.with("LD_LIBRARY_PATH", ""))
    }

    fn with_no_compiler(files: &[(&str, &str)]) -> Outcome<Self> {
        if !cfg!(target_os = "linux") {
            return skip("whole programs are for Linux");
        }
        let mut path = anywarp().with_file_name("").into_os_string();
        path.extend([":".into(), env::var_os("PATH").unwrap_or_default()]);
        let variables = vec![("PATH", path), ("ANYWARP_DEVICE", "cpu".into())];
        let project =
            Self { root: tempfile::tempdir()?, variables, patience: Duration::from_secs(600) };
        files.iter().try_for_each(|(name, text)| project.write(name, text))?;
        Ok(project)
    }

    fn with_cccl(self) -> Outcome<Self> {
        Ok(self.with("CUDA_PATH", tool("cccl")?))
    }

    fn with(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Outcome {
        fs::create_dir_all(self.path(name).with_file_name(""))?;
        Ok(fs::write(self.path(name), bytes)?)
    }

    /// The exit status, stdout and stderr of a script, which stops at its first failure.
    fn run(&self, script: &str) -> Outcome<(Option<i32>, String, String)> {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(&self.root).envs(self.variables.iter().cloned());
        let output = run_within(&mut shell, self.patience)?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ok((output.status.code(), text(&output.stdout), text(&output.stderr)))
    }

    /// The stdout of a script that must succeed.
    #[track_caller]
    fn ok(&self, script: &str) -> Outcome<String> {
        let (status, stdout, stderr) = self.run(script)?;
        assert_eq!(status, Some(0), "{script}\n{stdout}{stderr}");
        Ok(stdout)
    }

    #[track_caller]
    fn prints(&self, script: &str, expected: &str) -> Outcome {
        assert_eq!(self.ok(script)?, expected, "{script}");
        Ok(())
    }

    /// The script must exit with 1, and have each of the texts in its stderr.
    #[track_caller]
    fn fails(&self, script: &str, texts: &[&str]) -> Outcome {
        let (status, _, stderr) = self.run(script)?;
        assert_eq!(status, Some(1), "{script}\n{stderr}");
        for text in texts {
            assert!(stderr.contains(text), "{script}\n{text:?} is not in: {stderr}");
        }
        Ok(())
    }
}
