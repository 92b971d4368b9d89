//! Asks comgr, the compiler behind hiprtc, which GPUs it knows.

use crate::find::HIPRTC;
use anywarp_loader::Version;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::transmute;
use std::sync::OnceLock;

/// The names that `--offload-arch` takes, such as `gfx90a`. Check against these first: given any
/// other, hiprtc before ROCm 7 crashes the process, as it does when comgr is missing.
///
/// # Errors
/// A message that says which library is missing.
pub fn architectures() -> Result<&'static [String], &'static str> {
    static KNOWN: OnceLock<Result<Vec<String>, String>> = OnceLock::new();
    KNOWN.get_or_init(ask).as_deref().map_err(String::as_str)
}

fn ask() -> Result<Vec<String>, String> {
    type Count = unsafe extern "C" fn(*mut usize) -> c_int;
    type Name = unsafe extern "C" fn(usize, *mut *const c_char) -> c_int;
    let hiprtc = HIPRTC.load()?;
    let Version(major, minor) = hiprtc.version;
    let (own, other) = if hiprtc.version < Version(6, 4) { (2, 3) } else { (3, 2) };
    let names = match cfg!(windows) {
        true => [
            format!("amd_comgr{major:02}{minor:02}.dll"),
            format!("amd_comgr_{own}.dll"),
            "amd_comgr.dll".into(),
        ],
        false => [
            format!("libamd_comgr.so.{own}"),
            format!("libamd_comgr.so.{other}"),
            "libamd_comgr.so".into(),
        ],
    };
    let missing = || {
        let path = hiprtc.file.path().display();
        format!("{path} needs {}, which can't be loaded; install ROCm's comgr beside it", names[0])
    };
    // It stays open, so that hiprtc finds this copy when it asks for it by name.
    let comgr = names.iter().find_map(|name| hiprtc.file.open_sibling(name)).ok_or_else(missing)?;
    let comgr = Box::leak(Box::new(comgr));
    let count = comgr.symbol("amd_comgr_get_isa_count").ok_or_else(missing)?;
    let name = comgr.symbol("amd_comgr_get_isa_name").ok_or_else(missing)?;
    let mut len = 0;
    // SAFETY: the function has had this type in every version. If it fails, `len` stays 0.
    unsafe { transmute::<*mut c_void, Count>(count)(&mut len) };
    let architecture = |index| {
        let mut isa = std::ptr::null();
        // SAFETY: the function has had this type in every version, and the index is below the
        // count. On success it stores a static C string: `amdgcn-amd-amdhsa--gfx90a`.
        let isa = unsafe {
            (transmute::<*mut c_void, Name>(name)(index, &mut isa) == 0)
                .then(|| CStr::from_ptr(isa))
        };
        Some(isa?.to_str().ok()?.split_once("--")?.1.to_owned())
    };
    Ok((0..len).filter_map(architecture).collect())
}
