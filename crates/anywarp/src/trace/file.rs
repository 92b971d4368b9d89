//! The process's trace file, in the JSON format that Perfetto and Chrome read. It is whole after
//! every write, so a crash loses only the last moments.

use crate::sync::lock;
use crate::{Error, Result};
use anywarp_hal::Cause;
use std::fmt::{self, Write as _};
use std::io::{self, Read as _, Seek as _, SeekFrom, Write as _};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

/// How every trace starts, in every release.
const START: &str = r#"[{"ph":"M","name":"process_name","pid":0,"args":{"name":"anywarp"}}"#;
const ENDING: &str = "\n]\n";
/// How long entries are gathered before they are written.
const DELAY: Duration = Duration::from_millis(100);

pub(super) struct TraceFile {
    began: Instant,
    /// Never held across a driver call, so that a destructor may take it.
    output: Mutex<Output>,
}

struct Output {
    /// `None` after a failure.
    file: Option<std::fs::File>,
    unwritten: String,
    written_at: Instant,
}

/// The file that `ANYWARP_TRACE` names, if it names one.
pub(super) fn get() -> Result<Option<&'static TraceFile>> {
    static FILE: LazyLock<Result<Option<TraceFile>>> = LazyLock::new(|| {
        let Some(mut path) = std::env::var_os("ANYWARP_TRACE").filter(|path| !path.is_empty())
        else {
            return Ok(None);
        };
        if let Some(text) = path.to_str() {
            path = text.replace("%p", &std::process::id().to_string()).into();
        }
        TraceFile::create(path.as_ref()).map(Some).map_err(|error| {
            let message = format!(
                "can't write the trace {}: {error}; give ANYWARP_TRACE or --trace another file",
                path.display()
            );
            Error::new(Cause::Io, message)
        })
    });
    FILE.as_ref().map(Option::as_ref).map_err(Error::clone)
}

/// The trace starts before the program has read its kernels or its data, so there is no telling
/// which files are its inputs. To spare them all, it replaces only an earlier trace or an empty
/// file.
fn check_replaceable(path: &std::path::Path) -> io::Result<()> {
    let Ok(found) = path.metadata() else { return Ok(()) };
    if !found.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let mut start = Vec::new();
    std::fs::File::open(path)?.take(START.len() as u64).read_to_end(&mut start)?;
    if !start.is_empty() && start != START.as_bytes() {
        return Err(io::Error::other("it holds something other than a trace, which would be lost"));
    }
    Ok(())
}

impl TraceFile {
    fn create(path: &std::path::Path) -> io::Result<Self> {
        check_replaceable(path)?;
        let (file, began) = (Some(std::fs::File::create(path)?), Instant::now());
        let mut output = Output { file, unwritten: START.into(), written_at: began };
        output.write().map(|()| Self { began, output: Mutex::new(output) })
    }

    /// Nanoseconds since the trace began.
    pub(super) fn now(&self) -> u64 {
        self.began.elapsed().as_nanos() as u64
    }

    /// Adds an entry with these fields.
    pub(super) fn add(&self, fields: fmt::Arguments<'_>) {
        let mut output = lock(&self.output);
        let _ = write!(output.unwritten, ",\n{{{fields}}}");
        if output.written_at.elapsed() > DELAY {
            drop(output);
            self.flush();
        }
    }

    pub(super) fn flush(&self) {
        let mut output = lock(&self.output);
        if let Err(error) = output.write() {
            output.file = None;
            crate::error::warn(&format_args!(
                "the trace ends here, since it can't be written: {error}"
            ));
        }
    }
}

impl Output {
    fn write(&mut self) -> io::Result<()> {
        let text = std::mem::take(&mut self.unwritten) + ENDING;
        self.written_at = Instant::now();
        let Some(file) = &mut self.file else { return Ok(()) };
        file.write_all(text.as_bytes())?;
        file.seek(SeekFrom::Current(-(ENDING.len() as i64))).map(drop)
    }
}

/// Shows as a JSON string.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        self.0.chars().try_for_each(|c| match c {
            '"' | '\\' | ..' ' => write!(f, "\\u{:04x}", c as u32),
            _ => f.write_char(c),
        })?;
        f.write_char('"')
    }
}

/// Nanoseconds, which show as the format's microseconds.
pub(super) struct Time(pub(super) u64);

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:03}", self.0 / 1000, self.0 % 1000)
    }
}
