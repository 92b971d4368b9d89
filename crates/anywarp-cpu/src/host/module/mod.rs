//! Loaded code: modules, and the kernels and globals in them.

mod image;
mod library;
mod lines;

use super::abi::engine::{self as abi, GlobalEntry, KernelEntry};
use anywarp_hal::{Address, Cause, DeviceInfo, Error, Kernel, Result};
use anywarp_pool::sync::lock;
use image::Image;
pub(crate) use image::Symbol;
use library::Library;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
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

/// A shared object in memory.
pub(crate) struct Code {
    library: Library,
    pub(crate) image: Image,
    /// Whether any of it writes to standard output.
    pub(crate) prints: bool,
    /// Whether it calls a library's function that may take a lock.
    calls_locking: bool,
    lines: Mutex<HashMap<usize, Arc<[String]>>>,
}

impl Code {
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

    /// The address of this system thread's block of the thread-locals, if there are any.
    pub(crate) fn thread_locals(&self) -> Option<usize> {
        (!self.image.thread_locals.is_empty()).then(|| self.library.thread_locals())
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

    /// The variables that kernels can change, at their addresses.
    pub(crate) fn globals(&self) -> impl Iterator<Item = (Range<usize>, &Symbol)> {
        self.image.globals.iter().map(|symbol| (symbol.at(self.library.base()), symbol))
    }

    /// The variable or the constants at `address`, and whether they may be written.
    pub(crate) fn data_at(&self, address: usize) -> Option<(Range<usize>, bool)> {
        let base = self.library.base();
        let constants = self.image.constants.iter().map(|r| (base + r.start..base + r.end, false));
        let mut all = self.globals().map(|(range, _)| (range, true)).chain(constants);
        all.find(|(range, _)| range.contains(&address))
    }
}

pub(crate) struct Module {
    pub(crate) code: Arc<Code>,
    functions: Mutex<HashMap<String, Arc<Function>>>,
}

pub(crate) struct Function {
    pub(crate) module: Arc<Code>,
    pub(crate) kernel: Kernel,
    pub(crate) entry: KernelEntry,
    pub(crate) param_sizes: Vec<u32>,
    pub(crate) static_shared: u32,
    /// The bits of the seconds that one thread took in the last launch; 0 before the first.
    seconds_per_thread: AtomicU64,
}

impl Module {
    /// # Safety
    /// `bytes` is what anywarp's compiler made, or isn't a shared object at all.
    pub(crate) unsafe fn load(bytes: &[u8]) -> Result<Self> {
        let image = Image::read(bytes)?;
        // SAFETY: `Image` has removed everything that loading would run.
        let library = unsafe { Library::open(image.bytes()) }?;
        let prints = image.imports_any(&["printf", "puts", "putchar"]);
        let is_lock_free = |name: &String| {
            let name = name.split('@').next().unwrap_or(name);
            name.is_empty()
                || LOCK_FREE.iter().any(|start| name.starts_with(start))
                || library.is_from_libm(name)
        };
        let calls_locking = !image.imports.iter().all(is_lock_free);
        Ok(Self {
            code: Arc::new(Code { library, image, prints, calls_locking, lines: Mutex::default() }),
            functions: Mutex::default(),
        })
    }

    /// The function lives as long as the module.
    pub(crate) fn function(&self, kernel: &Kernel, device: &DeviceInfo) -> Result<Arc<Function>> {
        let mut functions = lock(&self.functions);
        if let Some(known) = functions.get(&kernel.symbol) {
            return Ok(known.clone());
        }
        let Code { library, image, .. } = &*self.code;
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
        if (entry.checked != 0) != device.checks_accesses {
            return Err(unfit(if entry.checked != 0 { "for the checker" } else { "unchecked" }));
        }
        // SAFETY: the table starts with the number of sizes that follow.
        let sizes = unsafe { std::slice::from_raw_parts(entry.params.add(1), *entry.params as _) };
        let function = Arc::new(Function {
            module: self.code.clone(),
            kernel: kernel.clone(),
            entry,
            param_sizes: sizes.to_vec(),
            static_shared: image.shared_bytes(entry.start as usize - library.base()),
            seconds_per_thread: AtomicU64::new(0),
        });
        functions.insert(kernel.symbol.clone(), function.clone());
        Ok(function)
    }

    pub(crate) fn global(&self, symbol: &str) -> Result<anywarp_hal::Global> {
        let entry = self.code.library.symbol(symbol).ok_or_else(|| {
            Error::new(Cause::NotFound, format!("the module has no global `{symbol}`"))
        })?;
        // SAFETY: a global's symbol names its entry.
        let GlobalEntry { address, bytes } = unsafe { *(entry as *const GlobalEntry) };
        let start = address.wrapping_sub(self.code.library.base());
        let is_writable = self.code.image.is_writable(&(start..start.saturating_add(bytes)));
        Ok(anywarp_hal::Global { address: address as Address, bytes, is_writable })
    }
}

impl Function {
    pub(crate) fn max_threads(&self) -> u32 {
        self.entry.max_threads
    }

    pub(crate) fn seconds_per_thread(&self) -> Option<f64> {
        Some(f64::from_bits(self.seconds_per_thread.load(Relaxed))).filter(|&seconds| seconds > 0.0)
    }

    pub(crate) fn set_seconds_per_thread(&self, seconds: f64) {
        self.seconds_per_thread.store(seconds.to_bits(), Relaxed);
    }
}
