//! What the generic calls need of a vendor's libraries.
//!
//! NVIDIA's and AMD's have the same functions, under other names and with other enums. So a vendor
//! gives its types, and constant tables of its functions and values. The compiler checks each
//! function against the type that is stated here, and calls it directly.

mod blas;
mod planned;
mod solver;
mod sparse;

use crate::failure::{Failure, Outcome};
use crate::routine::Routine;
use anywarp::{Error, ErrorKind};
pub(crate) use blas::{Blas, BlasRoutines, BlasTable, Gemm};
pub(crate) use planned::{Fourier, FourierTable, Fusing, FusingTable};
pub(crate) use solver::{Solver, SolverRoutines};
pub(crate) use sparse::{BlockRoutines, SparseApi, SparseTable};
use std::path::Path;

/// A vendor's libraries.
pub(crate) trait Driver {
    type Blas: Blas;
    type Sparse: SparseApi;
    type Solver: Solver;
    type Fusing: Fusing;
    type Fourier: Fourier;
    /// The routines that may wait for the device, or allocate.
    const UNRECORDABLE: &[Routine];
    /// Whether a Fourier transform of real numbers may overwrite them.
    const OVERWRITES_REAL_INPUT: bool;
    /// Whether the libraries keep memory of their own, which two streams must not use at once.
    const HAS_HIDDEN_WORKSPACE: bool;
    /// Whether destroying a sparse matrix's descriptor waits for the device.
    const DESTROYING_WAITS: bool;
    /// The sparse products that are left to our own kernels, though the library has them.
    const AVOIDED: &[Routine];
}

/// A C function, with its name for messages and for asking whether the library exports it.
#[derive(Clone, Copy)]
pub(crate) struct Named<F> {
    pub(crate) name: &'static str,
    pub(crate) call: F,
}

/// The type of a function of the library `L`.
macro_rules! function {
    ($($param:ty),* $(,)?) => {
        $crate::gpu::driver::Named<unsafe extern "C" fn($($param),*) -> L::Status>
    };
}

/// A table: first its functions, which get their names, and after a semicolon its other fields.
macro_rules! table {
    ($table:ident { $($slot:ident: $function:ident),* $(,)? $(; $($other:tt)*)? }) => {
        $table {
            $($slot: $crate::gpu::driver::named!($function),)*
            $($($other)*)?
        }
    };
}

/// One function, with its name.
macro_rules! named {
    ($function:ident) => {
        $crate::gpu::driver::Named { name: stringify!($function), call: $function }
    };
}

use function;
pub(super) use {named, table};

/// What every library has.
pub(crate) trait Api: Sized {
    /// `Handle` and `Stream` are the opaque structs that the library's handle and stream point to.
    type Handle;
    type Stream;
    type Status: Copy + PartialEq;
    type DataType: Copy;
    type Complex32;
    type Complex64;
    const BASICS: Basics<Self>;

    /// Its name and version, or why there is none.
    fn identify() -> Result<String, String> {
        let (_, (major, minor)) = (Self::BASICS.load)()?;
        Ok(format!("{} {major}.{minor}", Self::BASICS.name))
    }

    #[inline(always)]
    fn check(status: Self::Status, call: &str) -> Outcome {
        if status == Self::BASICS.success { Ok(()) } else { Err(failure::<Self>(status, call)) }
    }
}

/// A library whose calls take a handle.
pub(crate) trait Handled: Api {
    const HANDLING: Handling<Self>;
}

pub(crate) struct Handling<L: Api> {
    pub(crate) create: function!(*mut *mut L::Handle),
    pub(crate) destroy: function!(*mut L::Handle),
    /// `None` if each call takes the stream.
    pub(crate) set_stream: Option<function!(*mut L::Handle, *mut L::Stream)>,
}

/// A library's path and version, or why there is none.
type Loaded = Result<(&'static Path, (u32, u32)), &'static str>;

pub(crate) struct Basics<L: Api> {
    pub(crate) name: &'static str,
    pub(crate) load: fn() -> Loaded,
    pub(crate) is_available: fn(&str) -> bool,
    pub(crate) code: fn(L::Status) -> u32,
    pub(crate) success: L::Status,
    pub(crate) no_memory: L::Status,
    /// The statuses of a case that the library, or the device, lacks.
    pub(crate) unsupported: [L::Status; 2],
    /// In the order of `Kind`.
    pub(crate) data_types: [L::DataType; 9],
}

#[cold]
fn failure<L: Api>(status: L::Status, call: &str) -> Failure {
    let Basics { name, code, no_memory, unsupported, .. } = L::BASICS;
    let library = L::identify().unwrap_or(name.into());
    if unsupported.contains(&status) {
        return Failure::Missing(format!("{library} refuses this case of {call}"));
    }
    let kind = if status == no_memory { ErrorKind::OutOfMemory } else { ErrorKind::Driver };
    let message = format!("{call} of {library} failed with status {}", code(status));
    Failure::Other(Error::custom(kind, message).with_code(code(status) as i32))
}
