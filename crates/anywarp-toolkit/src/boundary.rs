//! The way in from C. `functions!` exports each function behind a guard, and lists it for the headers.

use crate::abi::cudaErrorUnknown;
use crate::status::{Result, Status};
use std::cell::Cell;
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// One of the toolkit's libraries.
pub(crate) struct Library {
    pub(crate) name: &'static str,
    /// The C type of its statuses.
    pub(crate) status: &'static str,
    /// What a function returns when it fails so.
    pub(crate) report: fn(Status) -> c_int,
}

/// A function, as a header declares it.
pub(crate) struct Prototype {
    pub(crate) name: &'static str,
    /// Each parameter's name, its type in Rust, and its default in C++ or nothing.
    pub(crate) params: &'static [[&'static str; 3]],
    /// How the symbol ends of its form for `--default-stream per-thread`, or nothing.
    pub(crate) per_thread: &'static str,
    /// Its other symbols, such as HIP's.
    pub(crate) aliases: &'static [&'static str],
}

thread_local! {
    /// Whether the null stream stands for this thread's own, in the call that is under way.
    static IS_PER_THREAD: Cell<bool> = const { Cell::new(false) };
    /// The name of the library that the program called.
    static CALLED: Cell<&'static str> = const { Cell::new("") };
}

pub(crate) fn is_in(library: &Library) -> bool {
    CALLED.get() == library.name
}

pub(crate) fn null_is_per_thread() -> bool {
    IS_PER_THREAD.get()
}

/// A program may round otherwise, or flush subnormal numbers as `-ffast-math` has it do. Our code, its threads
/// and the kernels on them must not.
fn in_default_float_mode<T>(body: impl FnOnce() -> T) -> T {
    unsafe extern "C" {
        fn fegetmode(mode: *mut u64) -> c_int;
        fn fesetmode(mode: *const u64) -> c_int;
    }
    const FE_DFL_MODE: *const u64 = usize::MAX as _;
    let mut programs = 0;
    // SAFETY: glibc's `femode_t` has at most eight bytes, and the default mode is the one that Rust assumes.
    unsafe { (fegetmode(&mut programs), fesetmode(FE_DFL_MODE)) };
    let result = body();
    // SAFETY: no arithmetic follows before the program's own code.
    unsafe { fesetmode(&programs) };
    result
}

/// Runs a function's body. A panic has been reported by its hook, and becomes a status.
pub(crate) fn enter(
    library: &Library,
    is_per_thread: bool,
    body: impl FnOnce() -> Result,
) -> c_int {
    IS_PER_THREAD.set(is_per_thread);
    CALLED.set(library.name);
    match in_default_float_mode(|| catch_unwind(AssertUnwindSafe(body))) {
        Ok(Ok(())) => 0,
        Ok(Err(status)) => (library.report)(status),
        Err(_) => (library.report)(cudaErrorUnknown),
    }
}

/// Exports a function under one symbol.
macro_rules! export {
    ($symbol:expr, $is_per_thread:expr, $library:ident, $name:ident, ($($param:ident: $ty:ty),*)) => {
        const _: () = {
            #[unsafe(export_name = $symbol)]
            extern "C" fn exported($($param: $ty),*) -> std::ffi::c_int {
                $crate::boundary::enter(&$library, $is_per_thread, || $name($($param),*))
            }
        };
    };
}

/// Exports a function under its own name, its per-thread one and its aliases.
macro_rules! export_all {
    ($library:ident, $name:ident, $params:tt, [$($suffix:literal)?], [$($alias:ident)*]) => {
        $crate::boundary::export!(stringify!($name), false, $library, $name, $params);
        $($crate::boundary::export!(concat!(stringify!($name), $suffix), true, $library, $name, $params);)?
        $($crate::boundary::export!(stringify!($alias), false, $library, $name, $params);)*
    };
}

/// Defines C functions of one library, and `FUNCTIONS`, which lists them.
///
/// Each returns a [`Result`] in Rust. `fn name @ "_ptsz" | alias (stream: cudaStream_t = 0)` also has a
/// form for the per-thread stream, a second symbol, and a default argument in C++.
macro_rules! functions {
    ($library:ident; $(
        $(#[$attribute:meta])*
        fn $name:ident $(@ $suffix:literal)? $(| $alias:ident)*
            ($($param:ident: $ty:ty $(= $default:literal)?),* $(,)?) $body:block
    )*) => {
        $(
            $(#[$attribute])*
            pub(crate) fn $name($($param: $ty),*) -> $crate::status::Result $body

            $crate::boundary::export_all!($library, $name, ($($param: $ty),*), [$($suffix)?], [$($alias)*]);
        )*

        pub(crate) const FUNCTIONS: &[$crate::boundary::Prototype] = &[$($crate::boundary::Prototype {
            name: stringify!($name),
            params: &[$([stringify!($param), stringify!($ty), concat!($($default)?)]),*],
            per_thread: concat!($($suffix)?),
            aliases: &[$(stringify!($alias)),*],
        }),*];
    };
}

pub(crate) use {export, export_all, functions};
