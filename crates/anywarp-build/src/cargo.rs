//! What a build script says to cargo.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// The variables that decide which compilers are found.
const VARIABLES: &[&str] =
    &["CUDA_PATH", "CUDA_HOME", "ROCM_PATH", "HIP_PATH", "CONDA_PREFIX", "VIRTUAL_ENV", "CXX"];

/// A directive ends at its line's end, so each line gets its own.
fn say(directive: &str, message: &dyn Display) {
    let lines: String = message
        .to_string()
        .split(['\n', '\r'])
        .map(|line| format!("cargo::{directive}={line}\n"))
        .collect();
    print!("{lines}");
}

pub(crate) fn error(message: &dyn Display) {
    say("error", message);
}

/// Each target gives much the same warnings, so none is repeated.
pub(crate) fn warn(message: &dyn Display) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(message.to_string()) {
        say("warning", message);
    }
}

pub(crate) fn watch(path: &Path) {
    // A name that a directive can't hold is watched through the folder above it.
    let is_plain = |name: &&str| !name.contains(['\n', '\r']) && name.trim() == *name;
    let name = path.ancestors().filter_map(Path::to_str).find(is_plain).unwrap_or_default();
    say("rerun-if-changed", &if name.is_empty() { "." } else { name });
}

/// Watches the environment, and passes the compiler's own warnings on unless the script has a
/// logger.
pub(crate) fn start() {
    struct Logger;

    impl log::Log for Logger {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }

        fn log(&self, record: &log::Record<'_>) {
            warn(record.args());
        }

        fn flush(&self) {}
    }

    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    VARIABLES.iter().for_each(|name| say("rerun-if-env-changed", name));
}

/// The platform that the crate is built for, if code for this machine's CPU would not run there.
pub(crate) fn foreign_platform() -> Option<String> {
    let variable = |name| std::env::var(name).ok();
    let (arch, system) = (variable("CARGO_CFG_TARGET_ARCH")?, variable("CARGO_CFG_TARGET_OS")?);
    (arch != std::env::consts::ARCH || system != std::env::consts::OS)
        .then(|| format!("{arch}-{system}"))
}
