//! The ways in which code gets into a context.

use crate::loaded::{self, Loaded, blame_compiler, is_refusal};
use crate::state::Owner;
use crate::{Context, Error, Module, Result};
use anywarp_code::{Bundle, BundledUnit, Code, Target, vendor};
use anywarp_compile::{Program, PtxModule};
use anywarp_hal as hal;
use std::ffi::c_void;
use std::sync::Arc;

/// Each unsafe function here takes code that a compiler has made, since a driver trusts its
/// contents.
impl Module {
    /// Loads vendor code, or every unit of a bundle.
    pub(crate) unsafe fn load(context: &Context, code: &[u8]) -> Result<Self> {
        context.state().enter()?;
        if !Bundle::is_bundle(code) {
            let target = Target::of(&context.device().info)?;
            let loadable = match target {
                Target::Hip(_) if vendor::is_ptx(code) => PtxModule::new(code)?.compile(&target)?,
                _ => vendor::inspect(code, Some(&target))?,
            };
            #[cfg(feature = "_test-hooks")]
            if vendor::is_ptx(code) {
                let compile = |other: &Target| PtxModule::new(code)?.compile(other);
                crate::test_hooks::also_compile(&target, &loadable, compile);
            }
            // SAFETY: a compiler made the code.
            return unsafe { Self::load_code(context, loadable, None) };
        }
        // SAFETY: a compiler made the code.
        let load = |unit| unsafe { Self::load_bundled(context, unit) };
        let mut units = Bundle::open(code)?.units()?.into_iter().map(load);
        let mut first = units.next().ok_or_else(|| Error::invalid("the bundle is empty"))??;
        let others = units.map(|unit| Ok(unit?.loaded)).collect::<Result<_>>()?;
        Arc::get_mut(&mut first.loaded).expect("it has just been made").others = others;
        Ok(first)
    }

    /// Loads the first of a unit's codes that the driver takes, or else compiles its source.
    pub(crate) unsafe fn load_bundled(context: &Context, unit: BundledUnit) -> Result<Self> {
        let target = Target::of(&context.device().info)?;
        let compile = || Program::of_unit(&unit).map(|program| Self::compile(context, program));
        let source_error = match unit.is_code_suspect().then(compile).flatten() {
            Some(Ok(module)) => return Ok(module),
            Some(Err(error)) => Some(error),
            None => None,
        };
        let mut refusal = None;
        for code in unit.usable(&target) {
            // SAFETY: the caller says that a compiler made the bundle.
            match unsafe { Self::load_code(context, code.clone(), Program::of_unit(&unit)) } {
                Err(Error(error)) if is_refusal(&error) => refusal = refusal.or(Some(error)),
                result => {
                    if let Some(error) = source_error.filter(|_| result.is_ok()) {
                        log::warn!(
                            "a bundle of format 1 runs its stored code; build it again: {error}"
                        );
                    }
                    return result;
                }
            }
        }
        let error = match refusal {
            Some(error) => error.during("the bundle's code doesn't load"),
            None => unit.nothing_for(&target),
        };
        match source_error.map(Err).or_else(compile) {
            Some(result) => result.map_err(|why| {
                error.note(format_args!("its source can't be used either: {why}")).into()
            }),
            None => Err(error.into()),
        }
    }

    pub(crate) fn compile(context: &Context, program: Program) -> Result<Self> {
        let code = loaded::compile(&program, &Target::of(&context.device().info)?, &[])?;
        // SAFETY: the compiler has just made it, or the user's own cache held it.
        unsafe { Self::load_compiled(context, code, Some(program)) }
    }

    /// Like `load_code`, for code that this machine's compiler made.
    pub(crate) unsafe fn load_compiled(
        context: &Context,
        code: Code,
        program: Option<Program>,
    ) -> Result<Self> {
        // SAFETY: the caller promises that a compiler made the code.
        unsafe { Self::load_code(context, code, program) }
            .map_err(|error| blame_compiler(error, context.device()))
    }

    pub(crate) unsafe fn load_code(
        context: &Context,
        code: Code,
        program: Option<Program>,
    ) -> Result<Self> {
        // SAFETY: the caller promises that a compiler made the code, so the image is well formed.
        let native = context.state().call(|backend| unsafe { backend.load_module(&code.image) })?;
        let program = program.filter(|_| !code.templates.is_empty());
        Ok(Self::new(context, code, native, program, None))
    }

    fn new(
        context: &Context,
        code: Code,
        native: hal::Module,
        program: Option<Program>,
        lender: Option<Owner>,
    ) -> Self {
        Self {
            loaded: Arc::new(Loaded::new(context.state(), code, native, program, lender)),
            context: context.clone(),
        }
    }

    /// Borrows a native module, such as a `CUmodule`, whose kernels are then found by their
    /// symbols. `owner` is dropped after its last use. Its launches count as writing its globals.
    ///
    /// # Safety
    /// `raw` is a module of `context`, and stays loaded until `owner` is dropped.
    pub unsafe fn from_raw(
        context: &Context,
        raw: *mut c_void,
        owner: impl Send + 'static,
    ) -> Result<Self> {
        context.state().enter()?;
        if raw.is_null() {
            return Err(Error::invalid("a null pointer is not a module"));
        }
        let code = Code { is_opaque: true, has_hidden_state: true, ..Code::default() };
        Ok(Self::new(context, code, hal::Module(raw as usize), None, Some(Box::new(owner))))
    }
}
