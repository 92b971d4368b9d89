//! Device code: what a program's objects register as it starts, and what it loads through the driver.
//!
//! Registered code is loaded when a kernel or a variable of it is first used. As in CUDA, each context loads its
//! own copy, and so has its own variables. Only `__managed__` ones are shared, since they live on the host.

use super::memory::Allocation;
use super::{Kernel, Kind, Session, is_exiting, offsets, started, working_context};
use crate::abi::*;
use crate::handle::{Handle, Object};
use crate::status::{Result, Status, say_once};
use anywarp::{ErrorKind, Module, RawDeviceBuffer};
use anywarp_cc::{Image, link, managed};
use anywarp_pool::sync::lock;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock};

/// A loaded module.
pub(crate) struct Unit {
    module: Module,
    /// The architecture that it was compiled for, such as 80.
    arch: u32,
    /// By kernel. It is empty unless the code is PTX.
    alignments: BTreeMap<String, Vec<usize>>,
    kernels: Mutex<BTreeMap<String, cudaFunction_t>>,
    /// The addresses of the variables that the session knows.
    variables: Mutex<BTreeSet<usize>>,
}

impl Object for Unit {
    const UNKNOWN: Status = cudaErrorInvalidResourceHandle;
}

impl Unit {
    pub(crate) fn load(session: &Session, code: &[u8]) -> Result<Self> {
        // SAFETY: the program vouches for its code, as it does to a driver.
        let module = unsafe { session.context.load(code) }.map_err(|error| {
            let status = match error.kind() {
                ErrorKind::DeviceFault | ErrorKind::OutOfMemory => return error.into(),
                _ if anywarp_code::vendor::is_ptx(code) => cudaErrorInvalidPtx,
                _ if anywarp_code::vendor::is_code(code) => cudaErrorNoKernelImageForDevice,
                _ => cudaErrorInvalidKernelImage,
            };
            say_once("error", format_args!("the program's device code doesn't load: {error}"));
            status
        })?;
        let arch =
            anywarp_cc::arch_of(code).unwrap_or(super::capability_of(session.context.device()));
        let (alignments, (kernels, variables)) = (offsets::alignments(code), Default::default());
        let unit = Self { module, arch, alignments, kernels, variables };
        // A kernel can hand the program any variable's address. One that a compiler has dropped has none.
        let globals = anywarp_code::vendor::inspect(code, None).map(|it| it.globals);
        globals.iter().flatten().for_each(|it| _ = unit.variable(session, &it.symbol));
        Ok(unit)
    }

    /// Ends the handles of its kernels and the addresses of its variables.
    pub(crate) fn unload(&self, session: &Session) {
        lock(&self.kernels).values().for_each(|it| _ = it.take());
        lock(&self.variables).iter().for_each(|&it| session.forget_variable(it));
    }

    pub(crate) fn kernel(&self, symbol: &str) -> Result<cudaFunction_t> {
        let mut kernels = lock(&self.kernels);
        if !kernels.contains_key(symbol) {
            let alignments = self.alignments.get(symbol).map(Vec::as_slice);
            let kernel = Kernel::new(self.module.function(symbol)?, self.arch, alignments)?;
            kernels.insert(symbol.into(), Handle::new(kernel));
        }
        Ok(kernels[symbol])
    }

    pub(crate) fn variable(&self, session: &Session, symbol: &str) -> Result<RawDeviceBuffer> {
        let (memory, mut known) = (self.module.raw_global(symbol)?, lock(&self.variables));
        let address = memory.address() as usize;
        if !memory.is_empty() && known.insert(address) {
            session.record(Allocation::new(memory.clone(), Kind::Variable));
        }
        Ok(memory)
    }
}

/// The device code of one object file.
pub(crate) struct Registration {
    image: Image<'static>,
    /// Its place among the objects that it is linked with, if it was compiled to be.
    linked: Option<Linked>,
    /// The copy of each context that has used it, by the number of the context's handle.
    loaded: Mutex<BTreeMap<usize, Arc<Unit>>>,
    /// Its `__managed__` variables: each one's symbol, the host's address of it, and its size.
    managed: Mutex<Vec<(String, usize, usize)>>,
    initial_values: OnceLock<BTreeMap<String, Vec<u8>>>,
}

/// As under nvcc, device code is linked within one executable or shared library.
#[derive(Clone, Copy)]
struct Linked {
    /// An address that is unique to that file.
    library: usize,
    number: usize,
}

impl Object for Registration {
    const UNKNOWN: Status = cudaErrorInvalidResourceHandle;
    const IS_THE_DEVICES: bool = false;
}

/// A kernel or a variable that has been registered.
#[derive(Clone)]
struct Symbol {
    owner: Arc<Registration>,
    name: Arc<str>,
    is_kernel: bool,
}

static REGISTERED: Mutex<Vec<Arc<Registration>>> = Mutex::new(Vec::new());
/// By the address of its stand-in on the host.
static SYMBOLS: Mutex<BTreeMap<usize, Symbol>> = Mutex::new(BTreeMap::new());

impl Registration {
    /// `library` is for an object whose device code is to be linked with others'.
    pub(crate) fn add(image: Image<'static>, library: Option<usize>) -> Handle<Self> {
        let mut all = lock(&REGISTERED);
        let linked = library.map(|library| {
            let last = all.iter().filter_map(|it| it.number_in(library)).max();
            Linked { library, number: last.map_or(0, |it| it + 1) }
        });
        let (loaded, managed, initial_values) = Default::default();
        let new = Arc::new(Self { image, linked, loaded, managed, initial_values });
        all.push(new.clone());
        Handle::new(new)
    }

    fn number_in(&self, library: usize) -> Option<usize> {
        self.linked.filter(|it| it.library == library).map(|it| it.number)
    }

    /// For a library that is being closed, or a program that is ending.
    pub(crate) fn remove(self: &Arc<Self>) {
        lock(&REGISTERED).retain(|it| !Arc::ptr_eq(it, self));
        lock(&SYMBOLS).retain(|_, it| !Arc::ptr_eq(&it.owner, self));
        // At the exit the driver may have shut down already, and the system takes everything back.
        let Some(session) = started().filter(|_| !is_exiting()) else { return };
        let loaded = std::mem::take(&mut *lock(&self.loaded));
        // Files that were linked together share a unit, which ends with the last of them.
        let all = lock(&REGISTERED).clone();
        for (context, unit) in loaded {
            let mut others = all.iter().filter_map(|it| it.loaded_in(Handle::of(context)));
            if !others.any(|it| Arc::ptr_eq(&it, &unit)) {
                unit.unload(&session);
            }
        }
    }

    pub(crate) fn add_kernel(self: Arc<Self>, host: usize, name: &str) {
        // The linker keeps one copy of a template's stand-in, and any unit's kernel will do for it.
        lock(&SYMBOLS).entry(host).or_insert(Symbol {
            owner: self,
            name: name.into(),
            is_kernel: true,
        });
    }

    pub(crate) fn add_variable(self: Arc<Self>, host: Out<u8>, name: &str, bytes: usize) -> Result {
        if self.image.has_managed {
            let values = self.initial_values.get_or_init(|| {
                self.image.code().and_then(|it| managed::initial_values(&it)).unwrap_or_default()
            });
            if let Some(value) = values.get(name).filter(|it| it.len() == bytes) {
                host.set_all(value)?;
                crate::loader::keep_loaded(host.address());
                lock(&self.managed).push((name.into(), host.address(), bytes));
            }
        }
        lock(&SYMBOLS)
            .insert(host.address(), Symbol { owner: self, name: name.into(), is_kernel: false });
        Ok(())
    }

    /// The latest architecture that any of the program's code needs.
    pub(super) fn newest_arch() -> u32 {
        lock(&REGISTERED).iter().map(|it| it.image.arch).max().unwrap_or_default()
    }

    pub(super) fn unload_all() {
        let all = lock(&REGISTERED).clone();
        all.iter().for_each(|it| lock(&it.loaded).clear());
    }

    /// Ends one context's copies. No work may be using them.
    pub(super) fn unload_from(session: &Session, context: CUcontext) {
        let all = lock(&REGISTERED).clone();
        // A unit that files share is in the list once for each. The list keeps it alive to the end, so
        // that no new variable can have one of its addresses when it is unloaded again.
        let units = Vec::from_iter(all.iter().filter_map(|it| lock(&it.loaded).remove(&context.0)));
        units.iter().for_each(|it| it.unload(session));
    }

    /// A managed variable's address must be known before any call is given it.
    pub(super) fn map_all_managed(session: &Session) -> Result {
        let all = lock(&REGISTERED).clone();
        all.iter().try_for_each(|it| it.map_managed(session).map(drop))
    }

    /// The symbol and the device's address of each managed variable, which is mapped once for all contexts.
    fn map_managed(&self, session: &Session) -> Result<Vec<(String, u64)>> {
        let map = |(name, host, bytes): &(String, usize, usize)| {
            let address = match session.allocation_at(*host) {
                Some(known) if known.kind == Kind::ManagedVariable => known.buffer.address(),
                _ => session.register(*host, *bytes, Kind::ManagedVariable, 0)? as u64,
            };
            Ok((name.clone(), address))
        };
        lock(&self.managed).iter().map(map).collect()
    }

    fn loaded_in(&self, context: CUcontext) -> Option<Arc<Unit>> {
        lock(&self.loaded).get(&context.0).cloned()
    }

    /// The copy that belongs to this thread's context.
    fn unit(self: &Arc<Self>, session: &Session) -> Result<Arc<Unit>> {
        static LOADING: Mutex<()> = Mutex::new(());
        let context = working_context();
        if let Some(unit) = self.loaded_in(context) {
            return Ok(unit);
        }
        let _loading = lock(&LOADING);
        if let Some(unit) = self.loaded_in(context) {
            return Ok(unit);
        }
        // Another thread may have destroyed it, and nothing would then end a new copy.
        context.get().map_err(|_| cudaErrorContextIsDestroyed)?;
        let is_with_it = |it: &&Arc<Self>| {
            Arc::ptr_eq(it, self)
                || self.linked.and_then(|own| it.number_in(own.library)).is_some()
                    && it.loaded_in(context).is_none()
        };
        let group = Vec::from_iter(lock(&REGISTERED).iter().filter(is_with_it).cloned());
        let code = match self.linked {
            None => self.image.code(),
            Some(Linked { library, .. }) => {
                let parts = group
                    .iter()
                    .map(|it| Ok((it.number_in(library).unwrap_or_default(), it.image.code()?)));
                parts.collect::<anywarp_hal::Result<Vec<_>>>().and_then(|it| link::join(&it))
            }
        };
        let unit = code.map_err(Status::from).and_then(|it| Unit::load(session, &it));
        let unit = Arc::new(unit.map_err(|status| session.stuck_with(status))?);
        for member in group {
            for (name, address) in member.map_managed(session)? {
                let pointer = member
                    .find(&managed::pointer_to(&name), |it| Ok(unit.module.raw_global(it)?))?;
                session.aside.upload_into(&[address], &mut *super::typed(&pointer)?)?.wait()?;
            }
            lock(&member.loaded).insert(context.0, unit.clone());
        }
        Ok(unit)
    }

    /// Linking renames what is private to an object file.
    fn find<T>(&self, name: &str, look: impl Fn(&str) -> Result<T>) -> Result<T> {
        let private = self.linked.and_then(|it| look(&link::private_name(name, it.number)).ok());
        private.map_or_else(|| look(name), Ok)
    }
}

fn symbol(host: usize, is_kernel: bool) -> Option<Symbol> {
    lock(&SYMBOLS).get(&host).filter(|it| it.is_kernel == is_kernel).cloned()
}

/// The kernel whose stand-in on the host is at this address. The runtime takes the driver's handles too.
pub(crate) fn registered_kernel(session: &Session, host: usize) -> Result<cudaFunction_t> {
    let Some(Symbol { owner, name, .. }) = symbol(host, true) else {
        let unknown =
            if host == 0 { cudaErrorInvalidDeviceFunction } else { cudaErrorInvalidResourceHandle };
        return Handle::<Kernel>::of(host).get().map(|_| Handle::of(host)).map_err(|_| unknown);
    };
    let unit = owner.unit(session)?;
    // Many programs never ask whether a launch worked.
    owner.find(&name, |it| unit.kernel(it)).map_err(|status| {
        say_once(
            "error",
            format_args!(
                "the kernel `{}` can't be launched",
                anywarp_code::names::demangled(&name)
            ),
        );
        session.stuck_with(status)
    })
}

/// The memory of the variable whose stand-in on the host is at this address.
pub(crate) fn registered_variable(session: &Session, host: usize) -> Result<RawDeviceBuffer> {
    let Symbol { owner, name, .. } = symbol(host, false).ok_or(cudaErrorInvalidSymbol)?;
    let unit = owner.unit(session)?;
    match session.allocation_at(host) {
        Some(managed) => Ok(managed.buffer),
        None => {
            owner.find(&name, |it| unit.variable(session, it)).map_err(|_| cudaErrorInvalidSymbol)
        }
    }
}
