//! The types of ours that a kernel takes by value.

use crate::types::DeviceRepr;
use crate::types::vector::*;

/// Implements `KernelArg` for a `DeviceRepr` type.
macro_rules! by_value {
    ([$($generics:tt)*] $ty:ty) => {
        // SAFETY: the pointer is to the value that is described.
        unsafe impl<$($generics)*> $crate::KernelArg for $ty {
            #[inline]
            fn as_kernel_arg_ptr(&self) -> *mut std::ffi::c_void {
                std::ptr::from_ref(self).cast_mut().cast()
            }

            #[inline]
            fn describe(&self) -> $crate::ArgInfo<'_> {
                $crate::ArgInfo::value::<Self>()
            }
        }
    };
}

#[allow(unused_imports, reason = "`generated` needs it only where a feature is off")]
pub(crate) use by_value;

macro_rules! each_by_value {
    ($($ty:ty),* $(,)?) => { $(by_value!([] $ty);)* };
}

by_value!([T: DeviceRepr, const N: usize] [T; N]);
each_by_value!(bool, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64);
each_by_value! {
    Char2, Char3, Char4, UChar2, UChar3, UChar4, Short2, Short3, Short4, UShort2, UShort3, UShort4,
    Int2, Int3, Int4, UInt2, UInt3, UInt4, LongLong2, LongLong3, LongLong4, ULongLong2, ULongLong3,
    ULongLong4, Float2, Float3, Float4, Double2, Double3, Double4,
}
#[cfg(target_pointer_width = "64")]
each_by_value!(isize, usize);
#[cfg(feature = "half")]
each_by_value!(half::f16, half::bf16, Half2, Bfloat162);
#[cfg(feature = "float8")]
each_by_value!(float8::F8E4M3, float8::F8E5M2);
#[cfg(feature = "num-complex")]
each_by_value!(num_complex::Complex<f32>, num_complex::Complex<f64>);
