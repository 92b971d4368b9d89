//! The functions that the toolkit has only by name, so that a program which never calls them still links.

pub(crate) mod blas;
pub(crate) mod driver;
pub(crate) mod others;
pub(crate) mod runtime;
pub(crate) mod solver;

use crate::abi::cudaErrorNotSupported;
use crate::status::{Status, say_once};

/// Says once that something is lacking. Many programs ignore statuses, so if it would have computed or
/// copied, the error sticks, and the program can't go on to print results that it never got.
pub(crate) fn refuse(what: &str, is_work: bool) -> Status {
    let level = if is_work { "error" } else { "warning" };
    say_once(level, format_args!("{what} is not supported; `anywarp support` lists what is"));
    if is_work && let Ok(session) = crate::device::session() {
        session.stick(cudaErrorNotSupported);
    }
    cudaErrorNotSupported
}

/// Defines such functions, and their table. They ignore their arguments, which C's conventions allow.
macro_rules! lacking {
    ($table:ident: $library:ident; works { $($work:ident)* } others { $($other:ident)* }) => {
        $($crate::lacking::lacking!($library, $work, true);)*
        $($crate::lacking::lacking!($library, $other, false);)*
        pub(crate) const $table: &[&str] = &[$(stringify!($work),)* $(stringify!($other),)*];
    };
    ($library:ident, $name:ident, $is_work:literal) => {
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> std::ffi::c_int {
            $crate::lacking::call(&$library, stringify!($name), $is_work)
        }
    };
}

use lacking;

#[inline(never)]
fn call(library: &crate::boundary::Library, name: &str, is_work: bool) -> std::ffi::c_int {
    crate::boundary::enter(library, false, || Err(refuse(name, is_work)))
}
