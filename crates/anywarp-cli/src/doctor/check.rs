//! The list of checks, and what a child makes of one.

use super::{kernels, runtime};
use crate::output::Usage;
use anyhow::{Context as _, Result, bail};
use anywarp::{Context, Error, ErrorKind, Stream};
use std::fmt::Debug;
use std::path::Path;

pub struct Check {
    pub name: &'static str,
    /// An error of the kind `Unavailable` means that something isn't installed.
    pub work: fn(&Stream) -> Result<()>,
    /// The lines that it must write to stdout.
    pub prints: &'static [&'static str],
}

/// The first check, which the others need: that the device opens.
pub static DEVICE: Check = Check::new("device", |stream| Ok(stream.synchronize()?));

pub fn all() -> impl Iterator<Item = &'static Check> {
    [&DEVICE].into_iter().chain(&runtime::CHECKS).chain(&kernels::CHECKS)
}

impl Check {
    pub const fn new(name: &'static str, work: fn(&Stream) -> Result<()>) -> Self {
        Self { name, work, prints: &[] }
    }

    /// Runs it in this process.
    pub fn run(&self, device: Option<&str>) -> Verdict {
        let open = || Ok(Context::new(&crate::input::device(device)?)?.new_stream()?);
        let stream: Stream = match open() {
            Ok(stream) => stream,
            Err(error) if anyhow::Error::is::<Usage>(&error) => {
                return Verdict::Misused(error.to_string());
            }
            Err(error) => return Verdict::Failed(format!("{error:#}")),
        };
        let is_missing = |error: &Error| error.kind() == ErrorKind::Unavailable;
        match (self.work)(&stream) {
            Ok(()) if self.name == DEVICE.name => {
                let device = stream.context().device();
                let (id, name, lanes) = (device.id(), device.name(), device.warp_size());
                Verdict::Passed(format!("{id}: {name}, {}, warps of {lanes}", device.arch()))
            }
            Ok(()) => Verdict::Passed(String::new()),
            Err(error) if error.downcast_ref().is_some_and(is_missing) => {
                Verdict::Skipped(format!("{error:#}"))
            }
            Err(error) => Verdict::Failed(format!("{error:#}")),
        }
    }
}

/// The error with which a check is skipped.
pub fn missing(why: impl Into<String>) -> anyhow::Error {
    Error::custom(ErrorKind::Unavailable, why).into()
}

/// Fails with the first value that isn't the expected one.
pub fn compare<T: PartialEq + Debug>(
    what: &str,
    found: &[T],
    expected: impl Fn(usize) -> T,
) -> Result<()> {
    let mut wrong = (0..found.len()).filter(|&at| found[at] != expected(at));
    let Some(at) = wrong.next() else { return Ok(()) };
    bail!(
        "{what}: value {at} is {:?}, and should be {:?}; {} of {} are wrong",
        found[at],
        expected(at),
        1 + wrong.count(),
        found.len()
    )
}

/// What a child found. It goes in a file, since a library may print anything, or end the process
/// with any status.
pub enum Verdict {
    Passed(String),
    Skipped(String),
    Failed(String),
    /// The device's name is malformed.
    Misused(String),
}

impl Verdict {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Passed(_) => "ok",
            Self::Skipped(_) => "skipped",
            Self::Failed(_) => "FAILED",
            Self::Misused(_) => "misused",
        }
    }

    pub fn text(&self) -> &str {
        let (Self::Passed(text) | Self::Skipped(text) | Self::Failed(text) | Self::Misused(text)) =
            self;
        text
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        std::fs::write(file, format!("{} {}", self.word(), self.text()))
            .with_context(|| format!("can't write {}", file.display()))
    }

    pub fn read(file: &Path) -> Option<Self> {
        let written = std::fs::read_to_string(file).ok()?;
        let (word, text) = written.split_once(' ')?;
        let kinds = [Self::Passed, Self::Skipped, Self::Failed, Self::Misused];
        kinds.into_iter().map(|kind| kind(text.into())).find(|verdict| verdict.word() == word)
    }
}
