//! A folder that looks like a CUDA toolkit, and like ROCm.
//!
//! | Path | Holds |
//! |---|---|
//! | `bin` | `anywarp`, and `nvcc` and `hipcc`, which run it |
//! | `include` | The headers, and links to CCCL if that is installed |
//! | `lib64`, `lib` | Each library's plain name, as a link to `anywarp` |
//! | `lib64/versioned` | The names by which NVIDIA's own libraries find each other |

use crate::headers;
use crate::loader::own_path;
use anywarp_cc::{LIBRARIES, Toolkit};
use anywarp_code::{Key, cache};
use anywarp_compile::whole::installed_cccl;
use anywarp_hal::{Cause, Error, Result};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt as _;
use std::os::unix::fs::{PermissionsExt as _, symlink};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The folder that must not be searched where NVIDIA's real libraries are used.
pub const VERSIONED: &str = "lib64/versioned";

const VERSIONED_NAMES: &str = "libcuda.so.1 libcudart.so.13 libcublas.so.13 libcublasLt.so.13 \
    libcufft.so.12 libcurand.so.10 libcusolver.so.12 libnvrtc.so.13";

/// The file that marks a toolkit as ours, and says what it was laid out from.
const STAMP: &str = "anywarp-toolkit";
/// What it says in one that is not in the cache.
const FOR_GOOD: &str = "This folder was made by `anywarp toolkit`.\n";

/// By this the runtime tells that a library named like a vendor's is this one.
#[unsafe(no_mangle)]
extern "C" fn anywarp_toolkit() {}

pub(crate) fn of_library() -> Result<Toolkit> {
    of(Path::new(OsStr::from_bytes(own_path().unwrap_or_default().to_bytes())))
}

fn failed(folder: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        Error::new(Cause::Io, format!("can't lay out a toolkit in {}: {error}", folder.display()))
    }
}

/// The toolkit that this copy of the command is in, or else one in the cache, which it brings up to date.
///
/// The folder's name stays the same when the command is replaced, since build systems remember it.
pub fn of(command: &Path) -> Result<Toolkit> {
    let command = command.canonicalize().map_err(failed(command))?;
    let above = command
        .ancestors()
        .nth(2)
        .filter(|it| fs::read(it.join(STAMP)).is_ok_and(|it| it == FOR_GOOD.as_bytes()));
    if let Some(root) = above {
        return Ok(Toolkit { root: root.into(), command });
    }
    let cccl = installed_cccl();
    let name = Key::new(&[format!("{command:?} {cccl:?}").as_bytes()]).file_name();
    let root =
        std::path::absolute(cache::toolkits()?.join(&name[..16])).map_err(failed(&command))?;
    let refresh = || {
        let found = command.metadata()?;
        let stamp = format!("{} {:?}\n", found.len(), found.modified()?);
        let is_fresh = || fs::read(root.join(STAMP)).is_ok_and(|it| it == stamp.as_bytes());
        if !is_fresh() {
            fs::create_dir_all(root.join("bin"))?;
            let lock = fs::File::open(&root)?;
            lock.lock()?;
            if !is_fresh() {
                link(&command, &root.join("bin/anywarp"))?;
                fill(&root, Contents::Local(&cccl), &stamp)?;
            }
        }
        Ok(())
    };
    refresh().map_err(failed(&root))?;
    Ok(Toolkit { root, command })
}

/// Where a toolkit that is laid out for good has its command.
#[derive(Clone, Copy, Debug)]
pub enum Origin<'a> {
    /// It has its own copy of this file.
    CopyOf(&'a Path),
    /// It is for a package, which will install the command at this absolute path on other machines.
    Packaged(&'a Path),
}

/// Lays out a toolkit for good, in a folder that is new, empty or such a toolkit.
pub fn create(origin: Origin<'_>, folder: &Path) -> Result<Toolkit> {
    let has_files = fs::read_dir(folder).is_ok_and(|mut it| it.next().is_some());
    if has_files && !fs::read(folder.join(STAMP)).is_ok_and(|it| it == FOR_GOOD.as_bytes()) {
        let message =
            format!("{} has other files in it; name a new or empty folder", folder.display());
        return Err(Error::new(Cause::Invalid, message));
    }
    let make = || {
        fs::create_dir_all(folder)?;
        let root = folder.canonicalize()?;
        write(&root.join(STAMP), FOR_GOOD.as_bytes(), 0o644)?;
        match origin {
            Origin::CopyOf(command) => {
                write(&root.join("bin/anywarp"), &fs::read(command)?, 0o755)?;
                fill(&root, Contents::Local(&installed_cccl()), FOR_GOOD)?;
            }
            Origin::Packaged(command) => {
                link(command, &root.join("bin/anywarp"))?;
                fill(&root, Contents::Packaged(command), FOR_GOOD)?;
            }
        }
        Ok(Toolkit { command: root.join("bin/anywarp"), root })
    };
    make().map_err(failed(folder))
}

/// Leaves a file that is right as it is, so that nothing is built again for it. Any other is replaced whole.
fn write(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    let new = tempfile::NamedTempFile::new_in(folder)?;
    fs::write(&new, bytes)?;
    fs::set_permissions(&new, fs::Permissions::from_mode(mode))?;
    Ok(new.persist(path).map(drop)?)
}

fn link(to: &Path, path: &Path) -> io::Result<()> {
    if fs::read_link(path).is_ok_and(|old| old == to) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    _ = fs::remove_file(path);
    symlink(to, path)
}

enum Contents<'a> {
    /// For this machine, whose CCCL is in these folders.
    Local(&'a [PathBuf]),
    /// For a command at this path. Its `nvcc` finds the user's own CCCL, so neither the packager's nor
    /// our stand-in belongs in it.
    Packaged(&'a Path),
}

/// Adds all but the command.
fn fill(root: &Path, contents: Contents<'_>, stamp: &str) -> io::Result<()> {
    let (command, cccl, has_stand_ins) = match contents {
        Contents::Local(cccl) => (root.join("bin/anywarp"), cccl, cccl.is_empty()),
        Contents::Packaged(command) => (command.into(), &[][..], false),
    };
    let include = root.join("include");
    // What stands in for CCCL must never be written through a link to it, and may be in a link's way.
    let stand_ins = include.join("cuda");
    if stand_ins.is_symlink() == has_stand_ins {
        _ = fs::remove_dir_all(stand_ins);
    }
    for (name, text) in headers::all(!has_stand_ins) {
        write(&include.join(name), text.as_bytes(), 0o644)?;
    }
    for part in cccl {
        link(part, &include.join(part.file_name().unwrap_or_default()))?;
    }
    for (name, option) in [("nvcc", ""), ("hipcc", " --hipcc")] {
        let text = format!(
            "#!/bin/sh\nexec \"$(dirname \"$(readlink -f \"$0\")\")/anywarp\" cc{option} \"$@\"\n"
        );
        write(&root.join("bin").join(name), text.as_bytes(), 0o755)?;
    }
    // A linker reads text in an archive's place as a script. The full path lets the program run from anywhere.
    let script = [b"INPUT(\"", command.as_os_str().as_bytes(), b"\")\n"].concat();
    for name in LIBRARIES {
        match name.ends_with("_static") || ["cudadevrt", "culibos"].contains(name) {
            true => write(&root.join(format!("lib64/lib{name}.a")), &script, 0o644)?,
            false => link("../bin/anywarp".as_ref(), &root.join(format!("lib64/lib{name}.so")))?,
        }
    }
    // Makefiles name this one whether or not the program calls it.
    write(&root.join("lib64/libnvidia-ml.a"), b"!<arch>\n", 0o644)?;
    for name in VERSIONED_NAMES.split(' ') {
        link("../../bin/anywarp".as_ref(), &root.join(VERSIONED).join(name))?;
    }
    link("../bin/anywarp".as_ref(), &root.join("lib64/anywarp"))?;
    link("lib64".as_ref(), &root.join("lib"))?;
    link(".".as_ref(), &root.join("lib64/stubs"))?;
    // Build systems know a toolkit by this folder.
    fs::create_dir_all(root.join("nvvm/libdevice"))?;
    write(&root.join(STAMP), stamp.as_bytes(), 0o644)
}
