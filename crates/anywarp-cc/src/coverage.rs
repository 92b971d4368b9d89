//! gcov's coverage of host code. clang compiles a CUDA file's host half, so that needs clang's runtime.

use crate::options::Options;
use crate::passes::output_of;
use anywarp_compile::whole::Compiler;
use anywarp_hal::{Cause, Error, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub(crate) fn is_wanted(options: &Options) -> bool {
    let flags = ["--coverage", "-coverage", "-fprofile-arcs", "-ftest-coverage"];
    options.host.iter().any(|it| flags.iter().any(|flag| it == flag))
}

/// The flags that put an object's notes and counts beside it, for a pass that writes to standard output.
pub(crate) fn flags(object: &Path) -> Vec<OsString> {
    let object = std::path::absolute(object).unwrap_or(object.into());
    let flag = |(name, extension): (&str, &str)| {
        let path = object.with_extension(extension);
        ["-Xclang".into(), OsString::from_iter([name.as_ref(), path.as_os_str()])]
    };
    [("-coverage-notes-file=", "gcno"), ("-coverage-data-file=", "gcda")].map(flag).concat()
}

/// The library with which clang's code writes its counts. It fails, with the remedy, if there is none.
pub(crate) fn runtime(compiler: &Compiler) -> Result<PathBuf> {
    // It is beside the library of built-in functions, and named alike.
    let found =
        output_of(compiler.command().args(["--rtlib=compiler-rt", "-print-libgcc-file-name"]))?;
    let path = String::from_utf8_lossy(&found).trim().replace("_rt.builtins", "_rt.profile");
    Some(PathBuf::from(path)).filter(|it| it.is_file()).ok_or_else(|| {
        Error::new(
            Cause::Unavailable,
            "coverage of a CUDA or HIP file needs clang's profiling runtime",
        )
        .note("install compiler-rt, such as Debian's libclang-rt-19-dev")
    })
}
