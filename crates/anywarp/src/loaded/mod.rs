//! Code that a back end has loaded, and the kernels in it. `Module` and `Function` are handles to
//! these.

mod kernel;
mod param;

use crate::order::Key;
use crate::state::{Owner, Resource, State};
use crate::sync::lock;
use crate::{Device, Error, Result};
use anywarp_code::{Code, Target, names, vendor};
use anywarp_compile::Program;
use anywarp_hal::{self as hal, Cause, Mode};
pub(crate) use kernel::Kernel;
pub use param::Param;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// A module without its context's handle, so that the context can keep one.
pub(crate) struct Loaded {
    state: Arc<State>,
    /// What the file was compiled to. Its image has been dropped.
    pub(crate) code: Code,
    pub(crate) native: hal::Module,
    /// The other units of its bundle.
    pub(crate) others: Vec<Arc<Loaded>>,
    /// The source, kept to compile template instances that are asked for later.
    program: Option<Program>,
    /// The key for leases on the globals that kernels may write, if there are any.
    pub(crate) variables: Option<Key>,
    /// The key for leases on the code and on the other globals.
    pub(crate) constants: Key,
    /// Every name that has been asked for.
    by_name: Mutex<HashMap<Box<str>, Arc<Kernel>>>,
    /// Held while a kernel is first looked up.
    rest: Mutex<Rest>,
}

struct Rest {
    by_kernel: HashMap<String, Arc<Kernel>>,
    /// What to retire on drop: each native module, or the owner of a borrowed one.
    resources: Vec<Resource>,
}

impl Loaded {
    pub(crate) fn new(
        state: &Arc<State>,
        code: Code,
        native: hal::Module,
        program: Option<Program>,
        lender: Option<Owner>,
    ) -> Self {
        let is_written =
            code.has_hidden_state || code.globals.iter().any(|global| global.device == Mode::Write);
        let mut table = state.order.table();
        Self {
            state: state.clone(),
            variables: is_written.then(|| table.add()),
            constants: table.add(),
            code: Code { image: Vec::new(), ..code },
            native,
            others: Vec::new(),
            program,
            by_name: Mutex::default(),
            rest: Mutex::new(Rest {
                by_kernel: HashMap::new(),
                resources: vec![lender.map_or(Resource::Module(native), Resource::Value)],
            }),
        }
    }

    /// Finds a kernel. Asking again for a name costs one hash look-up.
    pub(crate) fn kernel(&self, name: &str) -> Result<Arc<Kernel>> {
        if let Some(known) = lock(&self.by_name).get(name) {
            return Ok(known.clone());
        }
        let kernel = self.find(name)?;
        lock(&self.by_name).insert(name.into(), kernel.clone());
        Ok(kernel)
    }

    fn find(&self, name: &str) -> Result<Arc<Kernel>> {
        let rest = &mut *lock(&self.rest);
        let (native, described) = match names::find_kernel(&self.code, name)? {
            Some(at) => (self.native, self.code.kernels[at].clone()),
            None if names::is_instance(name) && self.program.is_some() => {
                self.instantiate(name, rest)?
            }
            None if self.code.is_opaque => (self.native, vendor::kernel(name)),
            None => return Err(names::no_kernel(name, &self.code).into()),
        };
        if let Some(kernel) = rest.by_kernel.get(&described.name) {
            return Ok(kernel.clone());
        }
        // SAFETY: the module is loaded until `self` is dropped.
        let found = self.state.call(|backend| unsafe { backend.function(native, &described) });
        let (function, info) = found.map_err(|error| match error.0.cause() {
            Cause::NotFound => names::no_kernel(name, &self.code).into(),
            _ => error,
        })?;
        let key = described.name.clone();
        let kernel = Arc::new(Kernel::new(described, function, info, &self.state.device));
        rest.by_kernel.insert(key, kernel.clone());
        Ok(kernel)
    }

    /// Compiles and loads one template instance, as a code object of its own.
    fn instantiate(&self, name: &str, rest: &mut Rest) -> Result<(hal::Module, hal::Kernel)> {
        let program = self.program.as_ref().ok_or_else(|| names::no_kernel(name, &self.code))?;
        let code = compile(program, &Target::of(&self.state.device.info)?, &[name.into()])?;
        if code.has_hidden_state
            || self.code.globals.iter().any(|global| global.host == Mode::Write)
        {
            return Err(Error::invalid(format!(
                "`{name}` can't be compiled on demand, because it would get its own copy of the file's \
                 device globals; list it with `Source::instantiate`"
            )));
        }
        let at =
            names::find_kernel(&code, name)?.ok_or_else(|| names::no_kernel(name, &self.code))?;
        // SAFETY: the compiler has just made the image.
        let native = self.state.call(|backend| unsafe { backend.load_module(&code.image) });
        let native = native.map_err(|error| blame_compiler(error, &self.state.device))?;
        rest.resources.push(Resource::Module(native));
        Ok((native, code.kernels[at].clone()))
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        let keys: Vec<_> = self.variables.into_iter().chain([self.constants]).collect();
        let rest = self.rest.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner);
        self.state.retire_leased(&keys, rest.resources.drain(..));
    }
}

/// Compiles a program, or only these kernels and instances if any are named.
pub(crate) fn compile(program: &Program, target: &Target, only: &[String]) -> Result<Code> {
    let code = program.compile_only(target, only)?;
    #[cfg(feature = "_test-hooks")]
    crate::test_hooks::also_compile(target, &code, |other| program.compile_only(other, only));
    Ok(code)
}

/// Whether the driver has refused this code, and so may take other code.
pub(crate) fn is_refusal(error: &hal::Error) -> bool {
    !matches!(error.cause(), Cause::Fault | Cause::OutOfMemory | Cause::Peer)
}

/// Explains the refusal of freshly compiled code, if the compiler is too new for the driver.
pub(crate) fn blame_compiler(Error(error): Error, device: &Device) -> Error {
    let target = Target::of(&device.info).ok().filter(|_| is_refusal(&error));
    match target.and_then(|target| anywarp_compile::driver_mismatch(&target)) {
        Some(why) => hal::Error::new(Cause::Unavailable, why).note(error).into(),
        None => error.into(),
    }
}
