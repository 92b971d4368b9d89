//! The ways in which code gets into a context.

use super::Loaded;
use crate::state::Owner;
use crate::{Context, Device, Error, Module, Result, Source};
use anywarp_compile::{Bundle, BundledUnit, Code, Program, Target, vendor};
use anywarp_hal::{self as hal, Cause};
use std::ffi::c_void;
use std::sync::Arc;

impl Context {
    /// Compiles source for this context's device, or takes it from the disk cache, and loads it.
    /// None of its code runs. The compiler reads whatever files it includes, so source is to be
    /// trusted as far as a build script is.
    pub fn compile(&self, source: Source) -> Result<Module> {
        self.state().enter()?;
        self.compile_program(Program::new(source.0))
    }

    /// Loads precompiled code: a bundle, PTX, a cubin, a fatbin, or AMD's code object or
    /// offload bundle.
    ///
    /// Launches are checked against what the code carries: a bundle's full signatures, the types in
    /// a mangled name, or else the parameters' sizes. Where it isn't known that a pointer is
    /// `const`, its buffer counts as written. The module has the kernels of all a bundle's units.
    ///
    /// # Safety
    /// A compiler made the code. It is checked for being whole, but a driver trusts its contents.
    pub unsafe fn load(&self, code: &[u8]) -> Result<Module> {
        self.state().enter()?;
        if !Bundle::is_bundle(code) {
            let target = Target::of(&self.device().info)?;
            let code = vendor::inspect(code, Some(&target))?;
            // SAFETY: the caller's duty.
            return unsafe { self.load_code(code, None) };
        }
        // SAFETY: the caller's duty.
        let load = |unit| unsafe { self.load_bundled(unit) };
        let mut units = Bundle::open(code)?.units()?.into_iter().map(load);
        let mut first = units.next().ok_or_else(|| Error::invalid("the bundle is empty"))??;
        let others = units.map(|unit| Ok(unit?.loaded)).collect::<Result<_>>()?;
        Arc::get_mut(&mut first.loaded).expect("it has just been made").others = others;
        Ok(first)
    }

    /// Loads one unit of a bundle, and reads none of the others. `anywarp-build` names each unit
    /// after its file, without the extension.
    ///
    /// # Safety
    /// As for [`load`](Self::load).
    pub unsafe fn load_unit(&self, bundle: &[u8], unit: &str) -> Result<Module> {
        self.state().enter()?;
        // SAFETY: the caller's duty.
        unsafe { self.load_bundled(Bundle::open(bundle)?.unit(unit)?) }
    }

    /// Loads the first of a unit's codes that the driver takes, or else compiles its source.
    unsafe fn load_bundled(&self, unit: BundledUnit) -> Result<Module> {
        let target = Target::of(&self.device().info)?;
        let compile = || unit.program().map(|program| self.compile_program(program));
        let source_error = match unit.is_code_suspect().then(compile).flatten() {
            Some(Ok(module)) => return Ok(module),
            Some(Err(error)) => Some(error),
            None => None,
        };
        let mut refusal = None;
        for code in unit.usable(&target) {
            // SAFETY: the caller says that a compiler made the bundle.
            match unsafe { self.load_code(code.clone(), unit.program()) } {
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

    fn compile_program(&self, program: Program) -> Result<Module> {
        let code = program.compile(&Target::of(&self.device().info)?)?;
        // SAFETY: the compiler has just made it, or the user's own cache held it.
        unsafe { self.load_compiled(code, Some(program)) }
    }

    /// Like `load_code`, for code that this machine's compiler made.
    pub(crate) unsafe fn load_compiled(
        &self,
        code: Code,
        program: Option<Program>,
    ) -> Result<Module> {
        // SAFETY: the caller says that the image is well formed.
        unsafe { self.load_code(code, program) }
            .map_err(|error| blame_compiler(error, self.device()))
    }

    pub(crate) unsafe fn load_code(&self, code: Code, program: Option<Program>) -> Result<Module> {
        // SAFETY: the caller says that the image is well formed.
        let native = self.state().call(|backend| unsafe { backend.load_module(&code.image) })?;
        let program = program.filter(|_| !code.templates.is_empty());
        Ok(Module::new(self, code, native, program, None))
    }
}

/// Whether the driver has refused this code, and so may take other code.
fn is_refusal(error: &hal::Error) -> bool {
    !matches!(error.cause(), Cause::Fault | Cause::OutOfMemory | Cause::Peer)
}

/// Explains the refusal of freshly compiled code, if the compiler is too new for the driver.
pub(super) fn blame_compiler(Error(error): Error, device: &Device) -> Error {
    let target = Target::of(&device.info).ok().filter(|_| is_refusal(&error));
    match target.and_then(|target| target.driver_mismatch()) {
        Some(why) => hal::Error::new(Cause::Unavailable, why).note(error).into(),
        None => error.into(),
    }
}

impl Module {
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

    /// Borrows a native module, such as a `CUmodule`, whose kernels are then found by their symbols.
    /// `owner` is dropped after its last use. Its launches count as writing its globals.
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
