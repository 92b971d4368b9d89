//! How soon one launch may start, going by its kernel, its grid and its arguments.

use crate::order::Leeway;
use crate::{Function, Overlap};
use anywarp_hal::overlap::{BITS, Start};
use anywarp_hal::{Class, Element, Launch, Passing, Type};
use std::sync::atomic::Ordering;

/// With more blocks than this for each multiprocessor, a launch leaves no room for another.
const SMALL: u64 = 8;

/// Whether memory of this type could hold an address.
fn can_hold_address(ty: Type) -> bool {
    !matches!(ty.class, Class::Char | Class::Elements(..)) || is_wide_integer(ty)
}

fn is_wide_integer(ty: Type) -> bool {
    matches!(ty.class, Class::Elements(Element::I64 | Element::U64, _))
}

impl Function {
    /// `is_tracked` says whether every pointer among the arguments is a buffer's, or null.
    ///
    /// # Safety
    /// The launch is of this kernel, and its parameters can be read.
    #[inline]
    pub(crate) unsafe fn leeway(
        &self,
        launch: &Launch<'_>,
        overlap: Overlap,
        is_tracked: bool,
    ) -> Leeway {
        if !self.can_start_early(launch, overlap) {
            Leeway { start: Start::InTurn, is_small: false }
        } else if overlap == Overlap::Independent && is_tracked {
            // SAFETY: the caller says that the parameters can be read.
            unsafe { self.leeway_beside(launch) }
        } else {
            Leeway { start: Start::Early, is_small: false }
        }
    }

    #[inline]
    pub(crate) fn can_start_early(&self, launch: &Launch<'_>, overlap: Overlap) -> bool {
        self.kernel.start >= Start::Early
            && overlap != Overlap::Off
            && launch.shared & BITS == 0
            && !launch.is_grouped()
    }

    /// # Safety
    /// The launch is of this kernel, and its parameters can be read.
    #[inline(never)]
    unsafe fn leeway_beside(&self, launch: &Launch<'_>) -> Leeway {
        let hides = |(param, &slot): (&crate::Param, &*mut std::ffi::c_void)| match param.0.passing
        {
            // No device memory has so low an address, so it is a size or an index.
            Passing::Value(ty) if is_wide_integer(ty) && ty.size == 8 => {
                // SAFETY: the parameter is a 64-bit integer.
                unsafe { slot.cast::<i64>().read_unaligned() }.unsigned_abs() >> 32 != 0
            }
            Passing::Value(ty) | Passing::Pointer { to: ty, .. } => can_hold_address(ty),
        };
        let code = &self.module.loaded.code;
        let is_open =
            self.params().is_some_and(|params| !params.iter().zip(launch.params).any(hides))
                && !code.has_hidden_state
                && !code.globals.iter().any(|global| can_hold_address(global.element))
                && launch.shared + BITS <= self.kernel.allowed_shared.load(Ordering::Acquire);
        let blocks = launch.grid.map(u64::from).iter().product::<u64>();
        Leeway {
            start: self.kernel.start.min(if is_open { Start::Beside } else { Start::Early }),
            is_small: blocks <= SMALL * u64::from(self.context().device().multiprocessors()),
        }
    }

    /// If a step may hold back a launch of it: its parameters' sizes. The first is made at once, so that
    /// whatever a driver has against the kernel is an error of that call.
    #[inline]
    pub(crate) fn sizes_to_hold(&self, launch: &Launch<'_>) -> Option<&[u32]> {
        self.kernel
            .sizes
            .as_deref()
            .filter(|_| !launch.is_grouped() && self.kernel.has_run.load(Ordering::Relaxed))
    }

    pub(crate) fn note_run(&self) {
        self.kernel.has_run.store(true, Ordering::Relaxed);
    }
}
