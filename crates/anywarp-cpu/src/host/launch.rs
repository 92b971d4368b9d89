//! A launch as streams and graphs hold it, and its start in the engine, with or without the
//! checker.

use super::check::{LaunchCheck, Shadows};
use super::engine::{Byte, Engine, Job, Reference, Shape, Vector};
use super::module::{Compiled, Function};
use super::state::ContextState;
use anywarp_hal::{Cause, Error, Launch, Region, Result};
use std::mem::take;

/// A launch as it waits in a queue.
pub(crate) struct Request {
    pub(crate) function: *const Function,
    pub(crate) shape: Shape,
}

impl Request {
    /// The request, and the bytes of each argument.
    ///
    /// # Safety
    /// The launch's function is loaded, and its arguments outlive the result.
    pub(crate) unsafe fn of<'a>(
        launch: &Launch<'a>,
    ) -> Result<(Self, impl Iterator<Item = &'a [Byte]> + Clone + use<'a>)> {
        let function = launch.function.0 as *const Function;
        // SAFETY: a function's handle is its address, and the caller keeps it loaded.
        let Function { param_sizes, kernel, compiled, .. } = unsafe { &*function };
        if param_sizes.len() != launch.params.len() {
            let (name, takes, given) = (&kernel.name, param_sizes.len(), launch.params.len());
            let message = format!("`{name}` takes {takes} arguments, and was given {given}");
            return Err(Error::new(Cause::Invalid, message));
        }
        if let Compiled::Ptx(code) = compiled {
            // Compiling here, and not on the stream's thread, makes a failure the caller's error.
            code.entry(kernel, launch.block)?;
        }
        let params = launch.params.iter().zip(param_sizes).map(|(&value, &size)| {
            // SAFETY: each pointer leads to a value of its parameter's size.
            unsafe { std::slice::from_raw_parts(value.cast::<Byte>(), size as _) }
        });
        let Launch { grid, block, shared, cooperative, .. } = *launch;
        Ok((Self { function, shape: Shape { grid, block, shared, cooperative } }, params))
    }
}

/// What a stream's thread keeps from one launch to the next.
#[derive(Default)]
pub(crate) struct Launcher {
    pub(crate) params: Vec<Byte>,
    pub(crate) regions: Vec<Region>,
    shadows: Shadows,
}

impl Launcher {
    /// Runs a launch to its end. A fault is left in `context`.
    ///
    /// # Safety
    /// The function is loaded, and is sound to run on `self.params`.
    pub(crate) unsafe fn run(&mut self, context: &ContextState, request: &Request) {
        // SAFETY: the function is loaded, so the pointer is to it.
        let function = unsafe { &*request.function };
        // SAFETY: the function is sound to run on these arguments.
        let run = |engine: &dyn Engine| unsafe {
            Job::run(context, function, request.shape, &self.params, engine)
        };
        let kernel = match &function.compiled {
            Compiled::Object(kernel) => return run(&Reference { kernel }),
            Compiled::Ptx(kernel) => kernel,
        };
        let entry = match kernel.entry(&function.kernel, request.shape.block) {
            Ok(entry) => entry,
            Err(error) => return context.fail(|| error),
        };
        let check = context.info.checks_accesses.then(|| {
            LaunchCheck::new(kernel, &self.regions, request.shape.blocks(), take(&mut self.shadows))
        });
        run(&Vector { kernel, entry, monitors: check.as_ref().map(|check| check as _) });
        if let Some(check) = check {
            self.shadows = check.into_shadows();
        }
    }
}
