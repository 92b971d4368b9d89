//! [`Vendor`], implemented over any [`Driver`]. Every unsafe function here has that trait's
//! conditions.

mod dense;
mod sparse;

use super::driver::{Api, Driver};
use super::vendor::{Library, Object, Scratch, Vendor, library_of};
use crate::call::{Call, Sparse, Vector};
use crate::element::Kind;
use crate::failure::Outcome;
use crate::options::Triangle;
use crate::routine::Routine;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::OnceLock;

/// Evaluates `$then` with `$routines` as the table of the library `L` for a type of number.
macro_rules! by_kind {
    ($kind:expr, |$routines:ident| $then:expr) => {
        match $kind {
            Kind::F32 => {
                let $routines = L::F32;
                $then
            }
            Kind::F64 => {
                let $routines = L::F64;
                $then
            }
            Kind::C32 => {
                let $routines = L::C32;
                $then
            }
            _ => {
                let $routines = L::C64;
                $then
            }
        }
    };
}

/// Calls a function of the library `L`: one of a table, or the one for a type of number.
macro_rules! call {
    ($kind:ident => $routine:ident $arguments:tt) => {
        super::by_kind!($kind, |routines| call!(routines.$routine => $arguments))
    };
    ($function:expr => $arguments:tt) => {
        L::check(($function.call) $arguments, $function.name)
    };
}

/// Makes an [`Object`] with a function that returns it through its first parameter.
macro_rules! object {
    ($table:expr, $create:ident($($argument:expr),*), $destroy:ident) => {{
        let mut made = std::ptr::null_mut();
        call!($table.$create => (&mut made $(, $argument)*)).map(|()| Object {
            address: made as usize,
            destroy: |address| _ = ($table.$destroy.call)(address as _),
        })
    }};
}

use {by_kind, call, object};

pub(super) struct Libraries<D>(PhantomData<fn() -> D>);

impl<D> Libraries<D> {
    pub(super) const NEW: Self = Self(PhantomData);
}

unsafe fn create<L: Api>() -> Outcome<Object> {
    // SAFETY: the context is current, and that function destroys such a handle.
    unsafe { object!(L::BASICS, create(), destroy) }
}

unsafe fn set_stream<L: Api>(handle: *mut c_void, stream: *mut c_void) -> Outcome {
    // SAFETY: the handle is this library's, and it and the stream are alive.
    unsafe { call!(L::BASICS.set_stream => (handle.cast(), stream.cast())) }
}

impl<D: Driver> Vendor for Libraries<D> {
    fn identify(&self, library: Library) -> Result<String, String> {
        if library == Library::Blas { D::Blas::identify() } else { D::Sparse::identify() }
    }

    fn absent(&self, routine: Routine, kind: Kind) -> Option<&'static str> {
        let (names, is_available) = match library_of(routine) {
            Library::Blas => {
                (vec![dense::function::<D::Blas>(routine, kind)], D::Blas::BASICS.is_available)
            }
            Library::Sparse => {
                (sparse::functions::<D::Sparse>(routine, kind), D::Sparse::BASICS.is_available)
            }
        };
        names.into_iter().find(|name| !is_available(name))
    }

    fn has_hidden_workspace(&self) -> bool {
        D::HAS_HIDDEN_WORKSPACE
    }

    fn destroying_waits(&self) -> bool {
        D::DESTROYING_WAITS
    }

    fn avoided(&self) -> &'static [Routine] {
        D::AVOIDED
    }

    unsafe fn create(&self, library: Library) -> Outcome<Object> {
        // SAFETY: the context is current.
        unsafe {
            if library == Library::Blas { create::<D::Blas>() } else { create::<D::Sparse>() }
        }
    }

    unsafe fn set_stream(
        &self,
        library: Library,
        handle: *mut c_void,
        stream: *mut c_void,
    ) -> Outcome {
        // SAFETY: the handle is that library's, and it and the stream are alive.
        unsafe {
            match library {
                Library::Blas => set_stream::<D::Blas>(handle, stream),
                Library::Sparse => set_stream::<D::Sparse>(handle, stream),
            }
        }
    }

    unsafe fn set_blas_workspace(&self, handle: *mut c_void, scratch: Scratch) -> Outcome {
        // SAFETY: the handle is the BLAS's, and the scratch is leased.
        unsafe { dense::set_workspace::<D::Blas>(handle, scratch) }
    }

    unsafe fn run(
        &self,
        handle: *mut c_void,
        scratch: Scratch,
        call: &Call,
        mv_bytes: Option<&OnceLock<usize>>,
    ) -> Outcome<Option<usize>> {
        // SAFETY: the handle is of the routine's library, and all that the call names is leased.
        unsafe {
            match library_of(call.routine()) {
                Library::Blas => dense::run::<D::Blas>(handle, scratch, call),
                Library::Sparse => sparse::run::<D::Sparse>(handle, scratch, call, mv_bytes),
            }
        }
    }

    unsafe fn describe(
        &self,
        kind: Kind,
        a: Sparse,
        triangle: Option<Triangle>,
    ) -> Outcome<Object> {
        // SAFETY: the context is current, and the matrix's buffers are alive.
        unsafe { sparse::describe::<D::Sparse>(kind, a, triangle) }
    }

    unsafe fn create_analysis(&self) -> Outcome<Object> {
        // SAFETY: the context is current.
        unsafe { sparse::new_analysis::<D::Sparse>() }
    }

    unsafe fn analyse(
        &self,
        handle: *mut c_void,
        scratch: Option<Scratch>,
        kind: Kind,
        a: Sparse,
        analysis: usize,
        vectors: [Vector; 2],
    ) -> Outcome<Option<usize>> {
        // SAFETY: the handle and the objects are the sparse library's, and the memory is leased.
        unsafe { sparse::fill_analysis::<D::Sparse>(handle, scratch, kind, a, analysis, vectors) }
    }
}
