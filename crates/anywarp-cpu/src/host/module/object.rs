//! A shared object that the system's C++ compiler made, for the reference engine.

use super::image::Image;
use super::library::Library;
use super::{Compiled, Function, lines};
use crate::host::abi::engine::{self as abi, GlobalEntry, KernelEntry};
use anywarp_hal::{Address, Cause, DeviceInfo, Error, Global, Kernel, Result};
use anywarp_pool::sync::lock;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// Prefixes of the imports that take no lock, or that no kernel calls. The math library's functions
/// take none either, and are recognised by their library.
const LOCK_FREE: &[&str] = &[
    "mem",
    "str",
    "bcmp",
    "vsnprintf",
    "clock_gettime",
    "__tls_get_addr",
    "__cxa_finalize",
    "__cxa_pure_virtual",
    "__gmon_start__",
    "__gxx_personality",
    "_ITM_",
    "_Unwind_Resume",
    "_ZTH",
    "_ZTV",
    "_ZSt9terminate",
    "__cxa_begin_catch",
];

pub(crate) struct ObjectKernel {
    pub(crate) module: Arc<Object>,
    pub(crate) entry: KernelEntry,
}

pub(crate) struct Object {
    library: Library,
    image: Image,
    /// Whether any of it writes to standard output.
    pub(crate) prints: bool,
    /// Whether it calls a library's function that may take a lock.
    calls_locking: bool,
    lines: Mutex<HashMap<usize, Arc<[String]>>>,
}

impl Object {
    /// The user's source lines for an instruction, from the innermost inlined call outwards.
    pub(crate) fn source_lines(&self, address: usize) -> Arc<[String]> {
        let offset = address.wrapping_sub(self.library.base());
        let find = || lines::find(self.image.bytes(), offset).unwrap_or_default().into();
        lock(&self.lines).entry(offset).or_insert_with(find).clone()
    }

    /// Whether code that was stopped at this instruction can't safely be abandoned.
    pub(crate) fn may_hold_a_lock(&self, instruction: usize) -> bool {
        self.calls_locking && !self.image.has_code_at(instruction.wrapping_sub(self.library.base()))
    }

    /// Marks this system thread's `__shared__` variables as constructed, since a GPU runs no
    /// constructor for them. The oldest version's code needs its own to be run.
    pub(crate) fn skip_shared_constructors(&self, version: u32) {
        let guards = self.image.thread_locals.iter().filter(|symbol| symbol.is_guard());
        for guard in guards.filter(|_| version > abi::OLDEST_VERSION) {
            // SAFETY: the byte is a variable of this thread's, whose kernel code isn't running.
            unsafe { *(guard.at(self.library.thread_locals()).start as *mut u8) = 1 };
        }
    }

    pub(super) fn new(image: Image, library: Library) -> Self {
        let prints = image.imports_any(&["printf", "puts", "putchar"]);
        let is_lock_free = |name: &String| {
            let name = name.split('@').next().unwrap_or(name);
            name.is_empty()
                || LOCK_FREE.iter().any(|start| name.starts_with(start))
                || library.is_from_libm(name)
        };
        let calls_locking = !image.imports.iter().all(is_lock_free);
        Self { library, image, prints, calls_locking, lines: Mutex::default() }
    }

    pub(super) fn function(
        self: &Arc<Self>,
        kernel: &Kernel,
        device: &DeviceInfo,
    ) -> Result<Function> {
        let Self { library, image, .. } = &**self;
        let entry = library.symbol(&kernel.symbol).ok_or_else(|| {
            Error::new(Cause::NotFound, format!("the module has no kernel `{}`", kernel.name))
        })?;
        let unfit = |why: &str| {
            Error::new(Cause::Invalid, format!("`{}` was compiled {why}", kernel.name))
                .note("compile it again from source, in this context")
        };
        // SAFETY: every version of an entry starts with its version.
        if !anywarp_hal::CPU_ABI_VERSIONS.contains(unsafe { &*(entry as *const u32) }) {
            return Err(unfit("by another version of anywarp"));
        }
        // SAFETY: a kernel's symbol names its entry, which is the same in each of those versions.
        let entry = unsafe { *(entry as *const KernelEntry) };
        if entry.warp_size != device.warp_size {
            return Err(unfit(&format!("for warps of {} lanes", entry.warp_size)));
        }
        if device.checks_accesses {
            return Err(unfit("unchecked"));
        }
        // SAFETY: the table starts with the number of sizes that follow.
        let sizes = unsafe { std::slice::from_raw_parts(entry.params.add(1), *entry.params as _) };
        Ok(Function {
            futile_sites: Default::default(),
            kernel: kernel.clone(),
            param_sizes: sizes.to_vec(),
            static_shared: image.shared_bytes(entry.start as usize - library.base()),
            max_threads: entry.max_threads,
            compiled: Compiled::Object(ObjectKernel { module: self.clone(), entry }),
            seconds_per_thread: Default::default(),
        })
    }

    pub(super) fn global(&self, symbol: &str) -> Option<Global> {
        let entry = self.library.symbol(symbol)?;
        // SAFETY: a global's symbol names its entry.
        let GlobalEntry { address, bytes } = unsafe { *(entry as *const GlobalEntry) };
        let start = address.wrapping_sub(self.library.base());
        let is_writable = self.image.is_writable(&(start..start.saturating_add(bytes)));
        Some(Global { address: address as Address, bytes, is_writable })
    }
}
