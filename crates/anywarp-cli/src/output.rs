//! Writes results and diagnostics.

use anyhow::{Context as _, Result};
use clap::builder::styling::AnsiColor;
use std::fmt::{self, Display};
use std::io::{self, IsTerminal as _, Write as _};
use std::path::Path;

/// Options that don't go together, for which the exit status is 2.
#[derive(Debug)]
pub struct Usage(pub String);

impl Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// Writes a labelled diagnostic to stderr.
pub fn say(label: &str, message: &dyn Display) {
    let colour = if label == "error" { AnsiColor::Red } else { AnsiColor::Yellow };
    let wanted = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let style = if wanted { colour.on_default().bold() } else { Default::default() };
    let _ = writeln!(io::stderr(), "{style}{label}:{style:#} {message}");
}

/// Passes on what a compiler had to say about code that compiled.
pub fn compiler_warnings(log: &str) {
    if !log.is_empty() {
        let _ = writeln!(io::stderr(), "{log}");
    }
}

/// Sends the libraries' warnings to stderr.
pub fn show_warnings() {
    struct Logger;

    impl log::Log for Logger {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }

        fn log(&self, record: &log::Record<'_>) {
            say("warning", record.args());
        }

        fn flush(&self) {}
    }

    log::set_max_level(log::LevelFilter::Warn);
    let _ = log::set_logger(&Logger);
}

/// Writes to stdout. A reader that has seen enough, such as `head`, is no error.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    match io::stdout().write_all(bytes.as_ref()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("can't write to stdout"),
    }
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    print(format!("{value:#}\n"))
}

/// The folder that a file would be written in, which must exist.
pub fn folder_of(path: &Path) -> Result<&Path> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
    anyhow::ensure!(
        folder.is_dir(),
        "can't write {}: there is no folder {}",
        path.display(),
        folder.display()
    );
    anyhow::ensure!(!path.is_dir(), "can't write {}: it is a folder", path.display());
    Ok(folder)
}

/// Writes a file, or stdout for `-`. A file that was there is replaced whole or not at all.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.as_os_str() == "-" {
        return print(bytes);
    }
    let folder = folder_of(path)?;
    let write = || match path.symlink_metadata() {
        Ok(old) if old.is_file() => {
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(bytes)?;
            file.as_file().set_permissions(old.permissions())?;
            file.persist(path).map(drop).map_err(|failed| failed.error)
        }
        _ => std::fs::write(path, bytes),
    };
    write().with_context(|| format!("can't write {}", path.display()))
}
