//! The seam, implemented over whichever `driver` module stands beside this one.

mod context;
mod current;
mod device;
mod graph;
mod peers;

use super::{driver, nodes};
use anywarp_hal::Result;
pub use device::devices;

/// Gives a vendor's functions the names that this module uses, and defines `vendor_name`.
macro_rules! table {
    ($sys:ident::$module:ident; $($name:ident = $vendor:ident,)*) => {
        $(pub(super) use $sys::$module::$vendor as $name;)*

        fn vendor_name(name: &str) -> &str {
            match name {
                $(stringify!($name) => stringify!($vendor),)*
                other => other,
            }
        }
    };
}

/// Calls a driver function, and turns its status into a result.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        check($function($($argument),*), stringify!($function))
    };
}

/// Like `call!`, for a function that returns a value through its first parameter.
macro_rules! out {
    ($function:ident($($argument:expr),*)) => {{
        let mut value = Default::default();
        call!($function(&mut value $(, $argument)*)).map(|()| value)
    }};
}

pub(super) use {call, out, table};

#[inline]
pub(super) fn check(status: driver::Status, call: &str) -> Result<()> {
    if status == driver::SUCCESS { Ok(()) } else { Err(driver::explain(status, call)) }
}

/// A handle of the seam as the pointer that the driver takes.
#[inline]
pub(super) fn handle<T>(value: usize) -> *mut T {
    value as *mut T
}
