//! Loaded code, and finding kernels in it.

use super::function::Kernel;
use super::load::blame_compiler;
use crate::order::{Claim, Key};
use crate::state::{Owner, Resource, State};
use crate::sync::lock;
use crate::{Context, Error, Function, Result};
use anywarp_compile::{Code, Program, Target, names, vendor};
use anywarp_hal::{self as hal, Cause, Mode};
use std::collections::HashMap;
use std::ffi::c_void;
use std::fmt;
use std::sync::{Arc, Mutex};

/// A file's kernels and globals, loaded in a context. Cloning is cheap.
///
/// It is unloaded when it, its functions and its globals are gone, and their work has completed.
#[derive(Clone)]
pub struct Module {
    pub(crate) loaded: Arc<Loaded>,
    /// After the code, which must be retired before the context closes.
    pub(crate) context: Context,
}

/// A module without its context's handle, so that the context can keep one.
pub(crate) struct Loaded {
    state: Arc<State>,
    /// What the file was compiled to. Its image has been dropped.
    pub(super) code: Code,
    pub(super) native: hal::Module,
    /// The other units of its bundle.
    pub(super) others: Vec<Arc<Loaded>>,
    /// For template instances that are asked for later.
    program: Option<Program>,
    /// The leases on what kernels may write, if there is any such thing, and on all the rest.
    pub(super) variables: Option<Key>,
    pub(super) constants: Key,
    /// Every name that has been asked for.
    by_name: Mutex<HashMap<Box<str>, Arc<Kernel>>>,
    /// Held while a kernel is first looked up.
    rest: Mutex<Rest>,
}

struct Rest {
    by_kernel: HashMap<String, Arc<Kernel>>,
    /// Each code object, or the one who lent it.
    resources: Vec<Resource>,
}

impl Loaded {
    pub(super) fn new(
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
        let code = program.compile_only(&Target::of(&self.state.device.info)?, &[name.into()])?;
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

impl Module {
    /// Finds a kernel, and loads it so that its first launch stalls nothing.
    ///
    /// The name may leave out namespaces if that is unambiguous. A template's instance is named as
    /// in `saxpy<float>`, and an overload as in `scale(float*, int)`. Asking again for a name costs
    /// one hash look-up.
    pub fn function(&self, name: &str) -> Result<Function> {
        self.context.state().enter()?;
        if let Some(unit) = self.unit_with_kernel(name)? {
            return unit.function(name);
        }
        let known = lock(&self.loaded.by_name).get(name).cloned();
        let kernel = match known {
            Some(kernel) => kernel,
            None => {
                let kernel = self.loaded.find(name)?;
                lock(&self.loaded.by_name).insert(name.into(), kernel.clone());
                kernel
            }
        };
        Ok(Function { kernel, module: self.clone() })
    }

    /// The names of its kernels that can run, in the source's order, with the listed instances.
    pub fn kernel_names(&self) -> impl Iterator<Item = &str> {
        self.codes().flat_map(|code| &code.kernels).map(|kernel| &*kernel.name)
    }

    /// The names of its kernel templates.
    pub fn template_names(&self) -> impl Iterator<Item = &str> {
        self.codes().flat_map(|code| &code.templates).map(|template| &*template.name)
    }

    /// The names of its kernels that use something that the device lacks. Asking for one with
    /// [`function`](Self::function) gives the reason.
    pub fn unavailable_names(&self) -> impl Iterator<Item = &str> {
        self.codes().flat_map(|code| &code.unavailable).map(|kernel| &*kernel.name)
    }

    /// The compiler's warnings.
    pub fn warnings(&self) -> &str {
        &self.loaded.code.warnings
    }

    /// The context that it belongs to.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The native module, such as a `CUmodule`. It stays alive as long as this one, and must not be
    /// unloaded. Instances that were compiled on demand are not in it.
    pub fn as_raw(&self) -> *mut c_void {
        self.loaded.native.0 as *mut c_void
    }

    /// What every launch claims, which also keeps the code loaded until it completes.
    #[inline]
    pub(crate) fn claims(&self) -> (Claim, Option<Claim>) {
        let Loaded { constants, variables, .. } = *self.loaded;
        (Claim::whole(constants, Mode::Read), variables.map(|key| Claim::whole(key, Mode::Write)))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Module").field(&self.kernel_names().collect::<Vec<_>>()).finish()
    }
}
