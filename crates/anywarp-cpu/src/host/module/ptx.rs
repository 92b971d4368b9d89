//! A module of PTX. Its variables have one copy, in memory of its own, and each kernel is compiled
//! when it is first launched, for the width of that launch's blocks.

use super::library::Library;
use super::{Compiled, Function};
use crate::host::abi::MAX_THREADS;
use crate::host::mapping::{Mapping, PAGE};
use anywarp_hal::{Address, Cause, DeviceInfo, Error, Global, Kernel, Result};
use anywarp_pool::sync::lock;
use anywarp_ptx::cpu::abi::{self, Entry};
use anywarp_ptx::cpu::{row_of, symbol_of};
use anywarp_ptx::ir::{Op, Program, Service};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

/// Unused memory round the variables, for a kernel that runs a little past them.
const MARGIN: usize = 4 * PAGE;

pub(crate) struct Ptx {
    pub(crate) module: anywarp_ptx::Module,
    memory: Mapping,
    /// For the checker: each variable's name and addresses, and whether kernels may write it.
    pub(crate) landmarks: Vec<(String, Range<usize>, bool)>,
    /// A bundle's code for every kernel, which runs where there is no clang.
    precompiled: Option<Library>,
}

pub(crate) struct PtxKernel {
    pub(crate) ptx: Arc<Ptx>,
    pub(crate) interface: anywarp_ptx::Kernel,
    pub(crate) program: Program,
    /// Whether it writes to standard output.
    pub(crate) prints: bool,
    /// Whether one of its blocks may wait for another.
    pub(crate) may_wait: bool,
    /// Whether the checker has said that it isn't portable.
    pub(crate) has_warned: AtomicBool,
    /// Its code for each width of row, by that one's logarithm.
    entries: [OnceLock<Entry>; 7],
    /// What holds that code. It is locked while one more is compiled.
    libraries: Mutex<Vec<Library>>,
}

/// # Safety
/// The library is what anywarp's compiler made, and the entry isn't used once it is dropped.
unsafe fn entry_in(library: &Library, kernel: &str) -> Option<Entry> {
    let address = library.symbol(&symbol_of(kernel))?;
    // SAFETY: such a symbol names an entry, and every version of that starts with its version.
    unsafe { (*(address as *const u32) == abi::VERSION).then(|| *(address as *const Entry)) }
}

impl Ptx {
    /// The PTX that a bundle's shared object carries.
    ///
    /// # Safety
    /// The library is what anywarp's compiler made.
    pub(super) unsafe fn text_in(library: &Library) -> Option<&[u8]> {
        let address = library.symbol(abi::TEXT)?;
        // SAFETY: that symbol names a C string, which lives as long as the library.
        Some(unsafe { std::ffi::CStr::from_ptr(address as *const _) }.to_bytes())
    }

    pub(super) fn load(text: &[u8], device: &DeviceInfo) -> Result<Self> {
        let module =
            anywarp_ptx::Module::parse(&String::from_utf8_lossy(text), device.checks_accesses)?;
        let bytes = module.memory_bytes() as usize;
        let memory = Mapping::committed(bytes + 2 * MARGIN).map_err(|error| {
            let message = format!("can't allocate {bytes} bytes for a module's variables: {error}");
            Error::new(Cause::OutOfMemory, message)
        })?;
        let start = memory.range().start + MARGIN;
        let landmark = |(name, bytes, is_writable): (&str, Range<u64>, _)| {
            (name.into(), start + bytes.start as usize..start + bytes.end as usize, is_writable)
        };
        let landmarks = device.checks_accesses.then(|| module.variables().map(landmark).collect());
        let ptx =
            Self { module, memory, landmarks: landmarks.unwrap_or_default(), precompiled: None };
        // SAFETY: the range is inside the mapping, which nothing else has seen yet.
        let variables =
            unsafe { std::slice::from_raw_parts_mut(ptx.variables() as *mut u8, bytes) };
        ptx.module.initialise(variables, ptx.variables() as u64)?;
        Ok(ptx)
    }

    pub(super) fn with_precompiled(self, library: Library) -> Self {
        Self { precompiled: Some(library), ..self }
    }

    /// Where the module's variables start.
    pub(crate) fn variables(&self) -> usize {
        self.memory.range().start + MARGIN
    }

    pub(super) fn global(&self, symbol: &str) -> Option<Global> {
        let range = self.module.variable(symbol)?;
        let address = (self.variables() + range.start as usize) as Address;
        Some(Global { address, bytes: (range.end - range.start) as usize, is_writable: true })
    }

    pub(super) fn function(self: &Arc<Self>, kernel: &Kernel) -> Result<Function> {
        let (interface, program) =
            (self.module.kernel(&kernel.symbol)?, self.module.program(&kernel.symbol));
        let program = program.map_err(|error| {
            error.during(format_args!("`{}` can't run on the CPU", kernel.name))
        })?;
        if self.precompiled.is_none() {
            anywarp_compile::vector::require_clang()?;
        }
        let bounds =
            [interface.max_threads, interface.required_block.map(|sides| sides.iter().product())];
        let (entries, libraries) = Default::default();
        let prints = program.has(|op| matches!(op, Op::Service(Service::Print)));
        let may_wait = program.has(|op| matches!(op, Op::Poll { .. } | Op::GridBarrier));
        Ok(Function {
            futile_sites: Default::default(),
            kernel: kernel.clone(),
            param_sizes: interface
                .params
                .iter()
                .map(|bytes| (bytes.end - bytes.start) as u32)
                .collect(),
            static_shared: program.static_shared,
            max_threads: bounds.into_iter().flatten().fold(MAX_THREADS as u32, u32::min),
            compiled: Compiled::Ptx(Box::new(PtxKernel {
                ptx: self.clone(),
                interface,
                program,
                prints,
                has_warned: false.into(),
                may_wait,
                entries,
                libraries,
            })),
            seconds_per_thread: Default::default(),
        })
    }
}

impl PtxKernel {
    /// Its code for blocks of this shape, which lives as long as it does.
    pub(crate) fn entry(&self, kernel: &Kernel, block: [u32; 3]) -> Result<&Entry> {
        if let Some([x, y, z]) = self.interface.required_block.filter(|&required| required != block)
        {
            let message = format!(
                "`{}` must be launched with blocks of ({x}, {y}, {z}) threads",
                kernel.name
            );
            return Err(Error::new(Cause::Invalid, message));
        }
        let row = row_of(block[0], self.program.lanes);
        let slot = &self.entries[row.ilog2() as usize];
        if let Some(entry) = slot.get() {
            return Ok(entry);
        }
        let mut libraries = lock(&self.libraries);
        if let Some(entry) = slot.get() {
            return Ok(entry);
        }
        let entry = match (self.compile(&kernel.symbol, row), &self.ptx.precompiled) {
            (Ok((library, entry)), _) => {
                libraries.push(library);
                entry
            }
            (Err(error), Some(library)) => {
                // SAFETY: the compiler made the bundle, and `self` holds its library.
                unsafe { entry_in(library, &kernel.symbol) }.ok_or(error)?
            }
            (Err(error), None) => return Err(error),
        };
        Ok(slot.get_or_init(|| entry))
    }

    fn compile(&self, symbol: &str, row: u32) -> Result<(Library, Entry)> {
        let object = anywarp_compile::vector::compile_kernel(&self.program, row)?;
        // SAFETY: the compiler has just made it, with no constructors, and the entry stays beside it.
        unsafe {
            let library = Library::open(&object)?;
            let entry = entry_in(&library, symbol);
            let missing = || {
                Error::new(Cause::Compile, "clang left the kernel out; try another version of it")
            };
            Ok((library, entry.ok_or_else(missing)?))
        }
    }
}
