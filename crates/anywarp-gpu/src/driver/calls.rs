//! Macros with which a [`Driver`](super::Driver) calls its C functions. An error names the
//! function.

use super::{Executable, NativeContext, NativeNode};
use anywarp_hal::{Capture, Event, Function, Module, Pages, Pool, Stream};

/// Calls a C function, and turns its status into a result.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        <Self as $crate::driver::Driver>::check($function($($argument),*), stringify!($function))
    };
}

/// Like `call!`, for a function that returns an [`Output`] through its first parameter.
macro_rules! out {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let mut value = Default::default();
        $crate::driver::call!($function(&mut value $(, $argument)*))
            .map(|()| $crate::driver::Output::from_bits(value as u64))
    }};
}

/// Implements the driver's functions that are one C call each. One with a result is called as by
/// `out!`, and one without as by `call!`.
macro_rules! forward {
    (@call [] $function:ident $arguments:tt) => { $crate::driver::call!($function $arguments) };
    (@call [$ty:ty] $function:ident $arguments:tt) => { $crate::driver::out!($function $arguments) };
    ($(fn $name:ident($($param:ident: $ty:ty),*) $(-> $result:ty)? = $function:ident $arguments:tt;)*) => {$(
        #[inline]
        #[allow(unused_parens)]
        unsafe fn $name($($param: $ty),*) -> anywarp_hal::Result<($($result)?)> {
            // SAFETY: by the trait's conditions the handles are alive and their context is current.
            // Every other pointer comes from a reference or a local.
            unsafe { $crate::driver::forward!(@call [$($result)?] $function $arguments) }
        }
    )*};
}

pub(crate) use {call, forward, out};

/// What a C function returns as an integer or a pointer.
pub(crate) trait Output {
    fn from_bits(bits: u64) -> Self;
}

macro_rules! outputs {
    ($bits:ident: $($ty:ty = $value:expr),* $(,)?) => {$(
        impl Output for $ty {
            #[inline(always)]
            fn from_bits($bits: u64) -> Self {
                $value
            }
        }
    )*};
}

outputs! { bits:
    bool = bits != 0,
    i32 = bits as i32,
    u32 = bits as u32,
    u64 = bits,
    Capture = Self(bits as usize),
    Event = Self(bits as usize),
    Executable = Self(bits as usize),
    Function = Self(bits as usize),
    Module = Self(bits as usize),
    NativeContext = Self(bits as usize),
    NativeNode = Self(bits as usize),
    Pages = Self(bits),
    Pool = Self(bits as usize),
    Stream = Self(bits as usize),
}
