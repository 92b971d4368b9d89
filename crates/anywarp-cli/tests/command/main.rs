//! The `anywarp` command, run as a user would.

mod cases;
mod doctor;
mod files;
mod losses;
mod manual;
mod options;
mod others;
mod port;
mod run;
mod speed;

use anywarp_suite::{Outcome, Suite, for_amd, run_within};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

fn main() {
    let mut suite = Suite::default();
    cases::add(&mut suite);
    doctor::add(&mut suite);
    files::add(&mut suite);
    losses::add(&mut suite);
    manual::add(&mut suite);
    options::add(&mut suite);
    others::add(&mut suite);
    port::add(&mut suite);
    run::add(&mut suite);
    speed::add(&mut suite);
    suite.run()
}

const KERNELS: &str = "
template <class T> __global__ void saxpy(int n, T a, const T* x, T* y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}
struct Pair { short a, b; };
__global__ void scalars(unsigned char small, long long large, bool flag, Pair pair, float2 v, double* out) {
    double values[] = {(double)small, (double)large, (double)flag, (double)(pair.a - pair.b), v.x * v.y};
    for (int i = 0; i < 5; ++i) out[i] = values[i];
}
__global__ void keep(float*) {}
__global__ void any(void*, const Pair*, float4*) {}
";

fn program() -> PathBuf {
    std::env::var_os("ANYWARP_TEST_COMMAND").unwrap_or(env!("CARGO_BIN_EXE_anywarp").into()).into()
}

/// A folder to work in, with `k.cu` in it.
struct Folder {
    root: tempfile::TempDir,
    variables: Vec<(&'static str, PathBuf)>,
}

impl Folder {
    fn new() -> Outcome<Self> {
        let folder = Self { root: tempfile::tempdir()?, variables: Vec::new() };
        folder.write("k.cu", KERNELS).map(|()| folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Outcome {
        Ok(std::fs::write(self.path(name), bytes)?)
    }

    /// The exit status, stdout and stderr of a command line whose words hold no spaces.
    fn anywarp(&self, line: &str) -> Outcome<(Option<i32>, String, String)> {
        let mut command = Command::new(program());
        command
            .args(line.split_whitespace())
            .current_dir(&self.root)
            .envs(self.variables.iter().cloned());
        let output = run_within(for_amd::check_command(&mut command), Duration::from_secs(120))?;
        Ok((
            output.status.code(),
            String::from_utf8(output.stdout)?,
            String::from_utf8(output.stderr)?,
        ))
    }

    /// The stdout of a command that must succeed.
    #[track_caller]
    fn ok(&self, line: &str) -> Outcome<String> {
        let (status, stdout, stderr) = self.anywarp(line)?;
        assert_eq!(status, Some(0), "{line}\n{stderr}");
        Ok(stdout)
    }

    #[track_caller]
    fn fails(&self, line: &str, status: i32, texts: &[&str]) -> Outcome {
        let (found, stdout, stderr) = self.anywarp(line)?;
        assert_eq!((found, &*stdout), (Some(status), ""), "{line}\n{stderr}");
        assert!(
            texts.iter().all(|text| stderr.contains(text)),
            "{line}\nexpected {texts:?} in: {stderr}"
        );
        Ok(())
    }
}
