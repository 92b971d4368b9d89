//! Loaded code, and finding kernels in it.

use crate::loaded::Loaded;
use crate::order::Claim;
use crate::{Context, Function, Result};
use anywarp_hal::Mode;
use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

/// A file's kernels and globals, loaded in a context. Cloning is cheap.
///
/// It is unloaded when it, its functions and its globals are gone, and their work has completed.
#[derive(Clone)]
pub struct Module {
    pub(crate) loaded: Arc<Loaded>,
    /// Declared after `loaded`, so that the code is retired before the context closes.
    pub(crate) context: Context,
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
        Ok(Function { kernel: self.loaded.kernel(name)?, module: self.clone() })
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
