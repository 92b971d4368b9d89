//! CUDA's driver. Most of its functions are the runtime's, once a context is current.

pub(crate) mod contexts;
mod memory;
mod modules;
mod pages;
mod streams;

use crate::abi::*;
use crate::boundary::{Library, Prototype};
use crate::status::Status;

pub(crate) const DRIVER: Library = Library { name: "driver", status: "CUresult", report };

pub(crate) const FUNCTIONS: &[&[Prototype]] = &[
    contexts::FUNCTIONS,
    memory::FUNCTIONS,
    memory::same::FUNCTIONS,
    modules::FUNCTIONS,
    pages::FUNCTIONS,
    streams::FUNCTIONS,
];

/// The runtime's statuses below 100 are its own, and the rest are the driver's too.
fn report(status: Status) -> c_int {
    match status {
        cudaErrorInvalidSymbol => CUDA_ERROR_NOT_FOUND,
        cudaErrorInvalidDeviceFunction => CUDA_ERROR_INVALID_HANDLE,
        Status::Cuda(5..100) => CUDA_ERROR_INVALID_VALUE,
        other => other.code(),
    }
}

/// Defines functions that do as the given call of the runtime's does. They need a context: that of the
/// handle after `in`, none after `in ANY`, or else a current one.
macro_rules! as_the_runtimes {
    (@session) => { $crate::driver::contexts::session() };
    (@session ANY) => { $crate::driver::contexts::any_session() };
    (@session $owner:ident) => { $crate::driver::contexts::session_of($owner) };
    ($(fn $name:ident $(@ $suffix:literal)? $(| $alias:ident)* ($($param:ident: $ty:ty),* $(,)?) $(in $owner:ident)? = $call:expr;)*) => {
        $crate::boundary::functions! {
            DRIVER;
            $(fn $name $(@ $suffix)? $(| $alias)* ($($param: $ty),*) {
                as_the_runtimes!(@session $($owner)?)?;
                $call
            })*
        }
    };
}

use as_the_runtimes;
