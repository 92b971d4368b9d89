//! [`Vendor`], implemented over whichever tables `blas` and `sparse` stand beside this module. The
//! duties of the unsafe functions' callers are that trait's.

mod dense;
mod sparse;

use super::{DATA_TYPES, HAS_HIDDEN_WORKSPACE, blas as blas_table, sparse as sparse_table};
use crate::call::{Call, Sparse, Vector, Work};
use crate::element::Kind;
use crate::gpu::{Library, Object, Outcome, Scratch, Vendor};
use crate::{Routine, Triangle};
use std::ffi::c_void;
use std::sync::OnceLock;

/// Gives a library's items the names that this module uses. After the semicolon, each name is a
/// module with the function for each of the four types.
macro_rules! table {
    (
        $sys:ident::$module:ident;
        $($name:ident = $vendor:ident,)*;
        $($routine:ident = [$s:ident $d:ident $c:ident $z:ident],)*
    ) => {
        pub(super) use $sys::$module::{$($vendor as $name,)* is_available};

        $(pub(super) mod $routine {
            pub(crate) use $sys::$module::{$c as c, $d as d, $s as s, $z as z};
            pub(crate) const NAMES: [&str; 4] = [stringify!($s), stringify!($d), stringify!($c), stringify!($z)];
        })*

        pub(super) fn vendor_name(name: &'static str) -> &'static str {
            match name {
                $(stringify!($name) => stringify!($vendor),)*
                other => other,
            }
        }

        pub(super) fn identify() -> Result<String, String> {
            let (_, (major, minor)) = $sys::$module::load()?;
            Ok(format!("{NAME} {major}.{minor}"))
        }

        #[inline(always)]
        pub(super) fn check(status: Status, call: &'static str) -> $crate::gpu::Outcome {
            if status == SUCCESS { Ok(()) } else { failure(status, call) }
        }

        #[cold]
        fn failure(status: Status, call: &'static str) -> $crate::gpu::Outcome {
            use anywarp::{Error, ErrorKind};
            use $crate::linalg::Failure;
            let (library, call) = (identify().unwrap_or(NAME.into()), vendor_name(call));
            if status == NOT_SUPPORTED || status == WRONG_DEVICE {
                return Err(Failure::Missing(format!("{library} refuses this case of {call}")));
            }
            let kind = if status == NO_MEMORY { ErrorKind::OutOfMemory } else { ErrorKind::Driver };
            let message = format!("{call} of {library} failed with status {}", status.0);
            Err(Failure::Other(Error::custom(kind, message).with_code(status.0 as i32)))
        }
    };
}

/// Calls a function of a table, or with a type first, that type's function.
macro_rules! call {
    ($kind:expr => $routine:ident $arguments:tt) => {
        check(
            match $kind {
                Kind::F32 => $routine::s $arguments,
                Kind::F64 => $routine::d $arguments,
                Kind::C32 => $routine::c $arguments,
                _ => $routine::z $arguments,
            },
            $routine::NAMES[$kind as usize],
        )
    };
    ($function:ident $arguments:tt) => {
        check($function $arguments, stringify!($function))
    };
}

/// Makes an [`Object`] with a function that returns it through its first parameter.
macro_rules! object {
    ($create:ident($($argument:expr),*), $destroy:ident) => {{
        let mut made = std::ptr::null_mut();
        call!($create(&mut made $(, $argument)*))
            .map(|()| Object { address: made as usize, destroy: |address| _ = $destroy(address as _) })
    }};
}

pub(super) use table;
use {call, object};

pub(crate) struct Libraries;

impl Vendor for Libraries {
    fn identify(&self, library: Library) -> Result<String, String> {
        if library == Library::Blas { blas_table::identify() } else { sparse_table::identify() }
    }

    fn absent(&self, routine: Routine, kind: Kind) -> Option<&'static str> {
        match crate::gpu::library_of(routine) {
            Library::Blas => {
                Some(dense::function(routine, kind)).filter(|name| !blas_table::is_available(name))
            }
            Library::Sparse => sparse::functions(routine, kind)
                .into_iter()
                .find(|name| !sparse_table::is_available(name)),
        }
    }

    fn has_hidden_workspace(&self) -> bool {
        HAS_HIDDEN_WORKSPACE
    }

    unsafe fn create(&self, library: Library) -> Outcome<Object> {
        // SAFETY: the caller's duty.
        unsafe {
            if library == Library::Blas { dense::create_handle() } else { sparse::create_handle() }
        }
    }

    unsafe fn set_stream(
        &self,
        library: Library,
        handle: *mut c_void,
        stream: *mut c_void,
    ) -> Outcome {
        // SAFETY: the caller's duty.
        unsafe {
            match library {
                Library::Blas => blas_table::check(
                    blas_table::set_stream(handle.cast(), stream.cast()),
                    "set_stream",
                ),
                Library::Sparse => sparse_table::check(
                    sparse_table::set_stream(handle.cast(), stream.cast()),
                    "set_stream",
                ),
            }
        }
    }

    unsafe fn set_blas_workspace(&self, handle: *mut c_void, scratch: Scratch) -> Outcome {
        // SAFETY: the caller's duty.
        let status =
            unsafe { blas_table::set_workspace(handle.cast(), scratch.at as _, scratch.bytes) };
        blas_table::check(status, "set_workspace")
    }

    unsafe fn run(
        &self,
        handle: *mut c_void,
        scratch: Scratch,
        call: &Call,
        mv_bytes: Option<&OnceLock<usize>>,
    ) -> Outcome<Option<usize>> {
        // SAFETY: the caller's duty.
        unsafe {
            match call.work {
                Work::SparseMv { .. } | Work::SparseMm { .. } | Work::SparseSolve { .. } => {
                    sparse::run(handle, scratch, call, mv_bytes)
                }
                _ => dense::run(handle, call).map(|()| None),
            }
        }
    }

    unsafe fn describe(
        &self,
        kind: Kind,
        a: Sparse,
        triangle: Option<Triangle>,
    ) -> Outcome<Object> {
        // SAFETY: the caller's duty.
        unsafe { sparse::describe(kind, a, triangle) }
    }

    unsafe fn create_analysis(&self) -> Outcome<Object> {
        // SAFETY: the caller's duty.
        unsafe { sparse::new_analysis() }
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
        // SAFETY: the caller's duty.
        unsafe { sparse::fill_analysis(handle, scratch, kind, a, analysis, vectors) }
    }
}
