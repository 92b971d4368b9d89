//! [`Vendor`], implemented over any [`Driver`]. Every unsafe function here has that trait's
//! conditions.

mod dense;
mod planned;
mod solver;
mod sparse;

use super::driver::{Api, Driver, Fourier, Fusing, Handled};
use super::planned::ProductPlan;
use super::vendor::{Library, Object, Scratch, Vendor};
use crate::call::{Call, Sparse, Vector, Work};
use crate::element::Kind;
use crate::failure::Outcome;
use crate::fourier::Transform;
use crate::fused::{Addresses, Product};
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

/// Calls a generic function for one of the libraries of `D` that have a handle.
macro_rules! by_library {
    ($library:expr, $function:ident $arguments:tt) => {
        match $library {
            Library::Blas => $function::<D::Blas> $arguments,
            Library::Sparse => $function::<D::Sparse> $arguments,
            Library::Solver => $function::<D::Solver> $arguments,
            Library::Fused => $function::<D::Fusing> $arguments,
            Library::Fourier => unreachable!("it has no handle"),
        }
    };
}

use {by_kind, call, object};

pub(super) struct Libraries<D>(PhantomData<fn() -> D>);

impl<D> Libraries<D> {
    pub(super) const NEW: Self = Self(PhantomData);
}

fn identify<L: Api>() -> Result<String, String> {
    L::identify()
}

unsafe fn create<L: Handled>() -> Outcome<Object> {
    // SAFETY: the context is current, and that function destroys such a handle.
    unsafe { object!(L::HANDLING, create(), destroy) }
}

unsafe fn set_stream<L: Handled>(handle: *mut c_void, stream: *mut c_void) -> Outcome {
    let Some(set_stream) = L::HANDLING.set_stream else { return Ok(()) };
    // SAFETY: the handle is this library's, and it and the stream are alive.
    unsafe { call!(set_stream => (handle.cast(), stream.cast())) }
}

impl<D: Driver> Vendor for Libraries<D> {
    fn identify(&self, library: Library) -> Result<String, String> {
        match library {
            Library::Fourier => D::Fourier::identify(),
            _ => by_library!(library, identify()),
        }
    }

    fn absent(&self, library: Library, routine: Routine, kind: Kind) -> Option<&'static str> {
        let (names, is_available) = match library {
            Library::Solver => {
                (solver::functions::<D::Solver>(routine, kind), D::Solver::BASICS.is_available)
            }
            Library::Fused => {
                (vec![D::Fusing::TABLE.multiply.name], D::Fusing::BASICS.is_available)
            }
            Library::Fourier => {
                (vec![D::Fourier::TABLE.plan.name], D::Fourier::BASICS.is_available)
            }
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

    fn can_record(&self, routine: Routine) -> bool {
        !D::UNRECORDABLE.contains(&routine)
    }

    fn overwrites_real_input(&self) -> bool {
        D::OVERWRITES_REAL_INPUT
    }

    unsafe fn create(&self, library: Library) -> Outcome<Object> {
        // SAFETY: the context is current.
        unsafe { by_library!(library, create()) }
    }

    unsafe fn set_stream(
        &self,
        library: Library,
        handle: *mut c_void,
        stream: *mut c_void,
    ) -> Outcome {
        // SAFETY: the handle is that library's, and it and the stream are alive.
        unsafe { by_library!(library, set_stream(handle, stream)) }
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
            match (Library::of(call), &call.work) {
                (Library::Blas, _) => dense::run::<D::Blas>(handle, scratch, call),
                (_, &Work::Lapack { step, batch }) => {
                    solver::run::<D::Solver>(handle, scratch, call.kind, step, batch)
                }
                _ => sparse::run::<D::Sparse>(handle, scratch, call, mv_bytes),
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

    unsafe fn plan_fourier(&self, transform: Transform, bytes: &mut usize) -> Outcome<Object> {
        // SAFETY: the context is current.
        unsafe { planned::plan_fourier::<D::Fourier>(transform, bytes) }
    }

    unsafe fn run_fourier(
        &self,
        plan: usize,
        stream: Option<*mut c_void>,
        scratch: Scratch,
        transform: Transform,
        operands: [u64; 2],
    ) -> Outcome {
        // SAFETY: the plan is this library's, and the memory is leased.
        unsafe { planned::run_fourier::<D::Fourier>(plan, stream, scratch, transform, operands) }
    }

    unsafe fn plan_product(
        &self,
        handle: *mut c_void,
        product: &Product,
        addresses: Addresses,
    ) -> Outcome<ProductPlan> {
        // SAFETY: the context is current, and the handle is this library's.
        unsafe { planned::plan_product::<D::Fusing>(handle, product, addresses) }
    }

    unsafe fn run_product(
        &self,
        handle: *mut c_void,
        stream: *mut c_void,
        scratch: Scratch,
        plan: &ProductPlan,
        product: &Product,
        addresses: Addresses,
    ) -> Outcome {
        // SAFETY: the handle and the plan are this library's, and the memory is leased.
        unsafe {
            planned::run_product::<D::Fusing>(handle, stream, scratch, plan, product, addresses)
        }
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
