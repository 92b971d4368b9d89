//! What the derives, and the bindings that `anywarp-build` generates, are made of. Not for use by
//! hand.

pub use crate::types::FieldInfo;
use crate::{Context, Function, Module, Result};
use std::sync::OnceLock;

/// What a binding takes for a texture or a surface: a reference to one, or a bare handle.
pub trait Handle: crate::KernelArg {}

impl Handle for u64 {}

/// The units of an embedded bundle and their kernels, each loaded when it is first used.
#[derive(Debug)]
pub struct Table {
    context: Context,
    bundle: Contents,
    modules: Box<[OnceLock<Module>]>,
    functions: Box<[OnceLock<Function>]>,
}

/// A bundle, and what is bound of it.
#[derive(Clone, Copy)]
pub struct Contents {
    /// The bundle.
    pub bytes: &'static [u8],
    /// Its units' names.
    pub units: &'static [&'static str],
    /// Each kernel's place in `units`, and its name.
    pub kernels: &'static [(usize, &'static str)],
}

impl std::fmt::Debug for Contents {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.units).finish()
    }
}

impl Table {
    /// # Safety
    /// As for [`Context::load`].
    pub unsafe fn new(context: &Context, bundle: Contents) -> Self {
        Self {
            context: context.clone(),
            modules: bundle.units.iter().map(|_| OnceLock::new()).collect(),
            functions: bundle.kernels.iter().map(|_| OnceLock::new()).collect(),
            bundle,
        }
    }

    /// The unit with this name.
    pub fn module(&self, unit: &str) -> Result<Module> {
        // SAFETY: the caller of `Table::new` promised that a compiler made the bundle.
        let load = || unsafe { self.context.load_unit(self.bundle.bytes, unit) };
        match self.bundle.units.iter().position(|name| *name == unit) {
            Some(at) => once(&self.modules[at], load).cloned(),
            None => load(),
        }
    }

    /// The kernel at this place in the list.
    #[inline]
    pub fn function(&self, at: usize) -> Result<&Function> {
        once(&self.functions[at], || {
            let (unit, name) = self.bundle.kernels[at];
            self.module(self.bundle.units[unit])?.function(name)
        })
    }

    /// Loads every unit, and each kernel that the device can run.
    pub fn load_all(&self) -> Result<()> {
        for (at, &(unit, name)) in self.bundle.kernels.iter().enumerate() {
            if self.module(self.bundle.units[unit])?.kernel_names().any(|usable| usable == name) {
                self.function(at)?;
            }
        }
        Ok(())
    }
}

/// Threads that race may each load, but all go on with the first one's value.
#[inline]
fn once<T>(cell: &OnceLock<T>, load: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => load().map(|value| cell.get_or_init(|| value)),
    }
}

/// Re-exports types that need a cargo feature. Without it they are stand-ins with no constructor,
/// so bindings still compile, and a call that needs the feature says so in its error.
macro_rules! with_feature {
    ($feature:literal: $($name:ident = $real:path, $stand_in:ident $bytes:literal;)*) => {$(
        #[cfg(feature = $feature)]
        pub use $real as $name;
        #[cfg(not(feature = $feature))]
        pub use $stand_in as $name;

        #[doc = concat!("Turn on anywarp's feature `", $feature, "`.")]
        #[cfg(not(feature = $feature))]
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(C, align($bytes))]
        pub struct $stand_in([u8; $bytes]);

        // SAFETY: it is plain bytes.
        #[cfg(not(feature = $feature))]
        unsafe impl crate::DeviceRepr for $stand_in {
            type Inner = Self;
        }

        #[cfg(not(feature = $feature))]
        crate::arg::values::by_value!([] $stand_in);
    )*};
}

with_feature! { "half":
    F16 = half::f16, F16NeedsTheFeatureHalf 2;
    Bf16 = half::bf16, Bf16NeedsTheFeatureHalf 2;
    Half2 = crate::vector::Half2, Half2NeedsTheFeatureHalf 4;
    Bfloat162 = crate::vector::Bfloat162, Bfloat162NeedsTheFeatureHalf 4;
}

with_feature! { "float8":
    F8E4M3 = float8::F8E4M3, F8E4M3NeedsTheFeatureFloat8 1;
    F8E5M2 = float8::F8E5M2, F8E5M2NeedsTheFeatureFloat8 1;
}
