//! Loading a shared object from memory, as a fresh copy each time.

use anywarp_hal::{Cause, Error, Result};
use std::ffi::{CStr, CString, c_void};
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) struct Library {
    handle: usize,
    base: usize,
}

/// A nameless file that holds `bytes`.
fn memory_file(bytes: &[u8]) -> io::Result<File> {
    // SAFETY: the name is a C string.
    let descriptor = unsafe { libc::memfd_create(c"anywarp-module".as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, and nothing else owns it.
    let mut file = unsafe { File::from_raw_fd(descriptor) };
    file.write_all(bytes)?;
    Ok(file)
}

/// A path to `file` that is spelled like no earlier one. The loader would return the library it
/// already has for a spelling that it knows, and descriptor numbers recur.
fn unique_path(file: &File) -> CString {
    static LOADS: AtomicU64 = AtomicU64::new(1);
    let serial = LOADS.fetch_add(1, Relaxed);
    let bits = (0..=serial.ilog2()).map(|bit| if serial >> bit & 1 == 1 { "./" } else { "/" });
    let path = format!("/proc/self/fd/{}{}", bits.collect::<String>(), file.as_raw_fd());
    CString::new(path).expect("the path has no NUL")
}

impl Library {
    /// # Safety
    /// The object has no constructors or destructors.
    pub(super) unsafe fn open(bytes: &[u8]) -> Result<Self> {
        let file = memory_file(bytes).map_err(|error| {
            Error::new(Cause::Io, format!("can't make a memory file for the kernels: {error}"))
        })?;
        let path = unique_path(&file);
        // SAFETY: the path is a C string, and the object runs nothing.
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_NOW | libc::RTLD_LOCAL) };
        if handle.is_null() {
            // SAFETY: after a failure `dlerror` gives this thread a C string.
            let why = unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy();
            let why = why.replace(&format!("{}: ", path.to_string_lossy()), "");
            return Err(Error::new(Cause::Invalid, format!("can't load the kernels: {why}")));
        }
        let mut link_map: *const usize = std::ptr::null();
        // SAFETY: the request stores one pointer, and can't fail for a live handle. A link map
        // starts with the load address.
        let base = unsafe {
            libc::dlinfo(handle, libc::RTLD_DI_LINKMAP, (&raw mut link_map).cast());
            *link_map
        };
        Ok(Self { handle: handle as usize, base })
    }

    /// What was added to the file's addresses.
    pub(super) fn base(&self) -> usize {
        self.base
    }

    /// The address of this thread's block of the object's thread-locals, which must have some.
    pub(super) fn thread_locals(&self) -> usize {
        unsafe extern "C" {
            fn __tls_get_addr(module_and_offset: *const [usize; 2]) -> usize;
        }
        let mut index = [0; 2];
        // SAFETY: the handle is live, the request stores one number, and that is of a module with
        // thread-locals.
        unsafe {
            libc::dlinfo(
                self.handle as *mut c_void,
                libc::RTLD_DI_TLS_MODID,
                index.as_mut_ptr().cast(),
            );
            __tls_get_addr(&index)
        }
    }

    /// Whether a function that the object imports is the math library's.
    pub(super) fn is_from_libm(&self, name: &str) -> bool {
        let Ok(name) = CString::new(name) else { return false };
        // SAFETY: the handle is live, the name is a C string, and `dladdr` gives one on success.
        unsafe {
            let address = libc::dlsym(self.handle as *mut c_void, name.as_ptr());
            let mut owner: libc::Dl_info = std::mem::zeroed();
            libc::dladdr(address, &mut owner) != 0
                && CStr::from_ptr(owner.dli_fname).to_string_lossy().contains("/libm.so")
        }
    }

    /// The address of a symbol of this object, and not of the libraries that it needs.
    pub(super) fn symbol(&self, name: &str) -> Option<usize> {
        let name = CString::new(name).ok()?;
        // SAFETY: the handle is live, the name is a C string, and `dladdr` fills in plain data.
        unsafe {
            let address = libc::dlsym(self.handle as *mut c_void, name.as_ptr());
            let mut owner: libc::Dl_info = std::mem::zeroed();
            (libc::dladdr(address, &mut owner) != 0 && owner.dli_fbase as usize == self.base)
                .then_some(address as usize)
        }
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        // SAFETY: each `Function` holds this library through its `Compiled`, and the HAL unloads no
        // module that enqueued work needs, so none of its code is running.
        unsafe { libc::dlclose(self.handle as *mut c_void) };
    }
}
