//! Why there is no AMD device. HIP gives one status for every reason.

use anywarp_hal::{Cause, Error, Result};
use anywarp_rocm_sys::hip::load;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// The file through which ROCm reaches the kernel's driver.
const COMPUTE_FILE: &str = "/dev/kfd";

pub(super) fn has_driver() -> bool {
    !cfg!(target_os = "linux") || Path::new(COMPUTE_FILE).exists()
}

pub(super) fn too_old() -> Option<Error> {
    let Ok((path, (major @ ..6, minor))) = load() else { return None };
    let message = format!(
        "{} is from ROCm {major}.{minor}, which is too old; install ROCm 6 or 7, and set ROCM_PATH to it",
        path.display()
    );
    Some(Error::new(Cause::Unavailable, message))
}

pub(super) fn check_permission() -> Result<()> {
    let entries = std::fs::read_dir("/dev/dri").into_iter().flatten().flatten();
    let renderers =
        entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"renderD"));
    let open = |path: &Path| {
        std::fs::File::options().read(true).write(true).open(path).err().map(|e| e.kind())
    };
    denial(renderers.map(|entry| entry.path()).collect(), open).map_or(Ok(()), Err)
}

/// ROCm needs the compute file, and the render file of at least one GPU.
fn denial(renderers: Vec<PathBuf>, open: impl Fn(&Path) -> Option<ErrorKind>) -> Option<Error> {
    let is_denied = |path: &PathBuf| open(path) == Some(ErrorKind::PermissionDenied);
    let file = match open(COMPUTE_FILE.as_ref()) {
        Some(ErrorKind::PermissionDenied) => Path::new(COMPUTE_FILE),
        None if renderers.iter().all(is_denied) => renderers.first()?,
        _ => return None,
    };
    let message = format!(
        "this user has no permission to open {}; join the group that owns it, as with \
         `sudo usermod -aG render,video $USER`, and log in again",
        file.display()
    );
    Some(Error::new(Cause::Unavailable, message))
}

/// What to tell somebody who asked for a device when [`devices`](super::devices) gave none.
pub fn why_none() -> String {
    let (major, minor) = match load() {
        Ok((_, version)) => version,
        Err(why) => return why.into(),
    };
    if let Some(error) = too_old().or_else(|| check_permission().err()) {
        return error.to_string();
    }
    let cause = if !has_driver() {
        "there is no /dev/kfd, so there is no AMD GPU or its driver is not loaded; a container \
         needs `--device /dev/kfd --device /dev/dri`"
    } else {
        "it sees no GPU that it supports; see `rocminfo`, HIP_VISIBLE_DEVICES and ROCR_VISIBLE_DEVICES"
    };
    format!("ROCm {major}.{minor} is installed, but {cause}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_that_is_denied_is_named() {
        let message = |denied: &[&str], absent: &[&str]| {
            let open = |path: &Path| {
                let is_in = |names: &[&str]| names.iter().any(|name| path.ends_with(name));
                is_in(denied)
                    .then_some(ErrorKind::PermissionDenied)
                    .or(is_in(absent).then_some(ErrorKind::NotFound))
            };
            let renderers = ["/dev/dri/renderD128", "/dev/dri/renderD129"].map(PathBuf::from);
            denial(renderers.into(), open).map(|error| error.to_string())
        };
        assert!(message(&["kfd"], &[]).unwrap().contains("no permission to open /dev/kfd"));
        assert!(message(&["renderD128", "renderD129"], &[]).unwrap().contains("renderD128"));
        assert_eq!(message(&["renderD128"], &[]), None);
        assert_eq!(message(&["renderD128", "renderD129"], &["kfd"]), None);
    }
}
