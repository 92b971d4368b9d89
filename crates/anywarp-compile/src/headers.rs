//! The device headers, which are embedded so that a program needs no files beside it.

pub(crate) use crate::scratch::Scratch;

include!(concat!(env!("OUT_DIR"), "/headers.rs"));

/// A folder of `include/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    /// For every target.
    Core,
    /// Stand-ins for the CUDA toolkit's headers.
    Toolkit,
    /// Stand-ins for the standard headers, which run-time compilers lack.
    Std,
}

impl Root {
    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::Core => "core",
            Self::Toolkit => "toolkit",
            Self::Std => "std",
        }
    }
}

/// The text of the header of ours that `#include <name>` finds, other than a standard one.
pub fn device_header(name: &str) -> Option<&'static str> {
    let is_it = |path: &str| {
        [Root::Core, Root::Toolkit]
            .iter()
            .any(|root| path.split_once('/') == Some((root.folder(), name)))
    };
    FILES.iter().find(|(path, _)| is_it(path)).map(|(_, text)| *text)
}

/// Whether `#include <name>` finds one of ours.
pub(crate) fn is_supplied(name: &str) -> bool {
    FILES.iter().any(|(path, _)| path.split_once('/').is_some_and(|(_, below)| below == name))
}

/// The text of a header of ours, and of those that it includes other than our internal ones.
pub(crate) fn with_includes(header: &str) -> Vec<&'static str> {
    let (mut texts, mut seen, mut work) = (Vec::new(), Vec::new(), vec![header]);
    while let Some(header) = work.pop() {
        let is_it = |path: &str| path.split_once('/').is_some_and(|(_, below)| below == header);
        let found = FILES.iter().find(|(path, _)| is_it(path));
        let Some((_, text)) = found.filter(|_| !seen.contains(&header)) else { continue };
        seen.push(header);
        texts.push(*text);
        let named =
            text.lines().filter_map(|line| line.strip_prefix("#include <")?.split('>').next());
        work.extend(named.filter(|name| !name.starts_with("anywarp/")));
    }
    texts
}

/// The version of the interface between compiled CPU code and the engine that runs it.
pub(crate) fn engine_version() -> &'static str {
    let abi = FILES.iter().find(|(path, _)| *path == "core/anywarp/cpu/abi.h");
    let line = abi.and_then(|(_, text)| text.lines().find(|line| line.contains("abi_version =")));
    line.and_then(|line| line.split(['=', ';']).nth(1)).unwrap_or(DIGEST).trim()
}

/// Each header's path below `include/`, and its text.
pub(crate) fn files() -> &'static [(&'static str, &'static str)] {
    FILES
}
