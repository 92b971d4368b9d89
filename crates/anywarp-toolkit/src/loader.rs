//! Questions and requests to the system's dynamic loader.

use std::ffi::CStr;

/// The name of the loaded file that has this address.
///
/// # Safety
/// That file stays loaded for `'a`.
unsafe fn file_at<'a>(address: usize) -> Option<&'a CStr> {
    // SAFETY: `dladdr` only compares the address. It fills in plain data, with a name that lives while
    // the file is loaded.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        (libc::dladdr(address as *const _, &mut found) != 0)
            .then(|| CStr::from_ptr(found.dli_fname))
    }
}

/// The file that this library was loaded from.
pub(crate) fn own_path() -> Option<&'static CStr> {
    // SAFETY: this library is never unloaded.
    unsafe { file_at(own_path as *const () as usize) }
}

/// Has `dlclose` leave in place the library that is registering a variable at this address.
///
/// A kernel may be using a `__managed__` variable when its library is closed. That call can't wait for the
/// kernel, since it holds the loader's lock, which the threads that run kernels may need.
pub(crate) fn keep_loaded(address: usize) {
    // SAFETY: the library's own code is making this call, so it is loaded. Opening it again runs nothing.
    unsafe {
        let flags = libc::RTLD_NOLOAD | libc::RTLD_NODELETE | libc::RTLD_LAZY;
        // This fails for an executable, which stays anyway. The program must not find that error.
        if file_at(address).is_some_and(|name| libc::dlopen(name.as_ptr(), flags).is_null()) {
            libc::dlerror();
        }
    }
}
