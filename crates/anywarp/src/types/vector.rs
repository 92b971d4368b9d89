//! CUDA's vector types, such as `float4`, with the same size and alignment.

use super::plain;
use crate::DType;
use anywarp_hal::Class;

macro_rules! vector {
    ($name:ident, $element:ty, $lanes:literal, $align:literal, $($field:ident)*) => {
        #[doc = concat!(stringify!($lanes), " `", stringify!($element), "`, aligned to ", stringify!($align), " bytes.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(C, align($align))]
        pub struct $name {
            $(#[doc = concat!("The lane `", stringify!($field), "`.")] pub $field: $element,)*
        }

        impl From<[$element; $lanes]> for $name {
            fn from([$($field),*]: [$element; $lanes]) -> Self {
                Self { $($field),* }
            }
        }

        impl From<$name> for [$element; $lanes] {
            fn from(vector: $name) -> Self {
                [$(vector.$field),*]
            }
        }

        const _: () = assert!(size_of::<$name>() == size_of::<[$element; $lanes]>());
        // SAFETY: zeroes are valid numbers.
        unsafe impl bytemuck::Zeroable for $name {}
        // SAFETY: it is plain numbers, with no padding, as asserted above.
        unsafe impl bytemuck::Pod for $name {}

        plain!($name, match <$element as DType>::ELEMENT.ty().class {
            Class::Elements(element, _) => Class::Elements(element, $lanes),
            other => other,
        });
    };
}

macro_rules! vectors {
    ($($element:ty: $two:ident $align2:literal, $three:ident $align3:literal, $four:ident $align4:literal;)*) => {$(
        vector!($two, $element, 2, $align2, x y);
        vector!($three, $element, 3, $align3, x y z);
        vector!($four, $element, 4, $align4, x y z w);
    )*};
}

vectors! {
    i8: Char2 2, Char3 1, Char4 4;
    u8: UChar2 2, UChar3 1, UChar4 4;
    i16: Short2 4, Short3 2, Short4 8;
    u16: UShort2 4, UShort3 2, UShort4 8;
    i32: Int2 8, Int3 4, Int4 16;
    u32: UInt2 8, UInt3 4, UInt4 16;
    i64: LongLong2 16, LongLong3 8, LongLong4 16;
    u64: ULongLong2 16, ULongLong3 8, ULongLong4 16;
    f32: Float2 8, Float3 4, Float4 16;
    f64: Double2 16, Double3 8, Double4 16;
}

#[cfg(feature = "half")]
vector!(Half2, half::f16, 2, 4, x y);
#[cfg(feature = "half")]
vector!(Bfloat162, half::bf16, 2, 4, x y);
