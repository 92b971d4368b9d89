//! The element types, as values and as Rust types.

use super::plain;
use crate::DType;
use anywarp_hal::{Class, Element, Type};
use std::fmt;

macro_rules! define {
    ($($variant:ident = $code:literal, $size:literal, $rust:literal, $cpp:literal, $npy:literal;)*) => {
        /// An element type, for where it is known only at run time.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ElementType {
            $(#[doc = concat!("`", $rust, "`, or `", $cpp, "` in C++.")] $variant,)*
            /// Two `f32`, or `cuFloatComplex` in C++.
            ComplexF32,
            /// Two `f64`, or `cuDoubleComplex` in C++.
            ComplexF64,
        }

        impl ElementType {
            pub(crate) const fn from_hal(element: Element) -> Self {
                match element { $(Element::$variant => Self::$variant,)* }
            }

            const fn parts(self) -> (Element, u8) {
                match self {
                    $(Self::$variant => (Element::$variant, 1),)*
                    Self::ComplexF32 => (Element::F32, 2),
                    Self::ComplexF64 => (Element::F64, 2),
                }
            }
        }
    };
}

anywarp_hal::element_table!(define);

impl ElementType {
    /// Its size in bytes.
    pub const fn size(self) -> usize {
        let (element, lanes) = self.parts();
        element.size() * lanes as usize
    }

    /// Its name, such as `f32`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ComplexF32 => "complex f32",
            Self::ComplexF64 => "complex f64",
            _ => self.parts().0.name(),
        }
    }

    pub(crate) const fn ty(self) -> Type {
        let (element, lanes) = self.parts();
        Type {
            class: Class::Elements(element, lanes),
            size: self.size() as u32,
            align: element.size() as u32,
        }
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

macro_rules! elements {
    ($($ty:ty => $element:ident),*) => {$(
        plain!($ty, ElementType::$element.ty().class);

        // SAFETY: each row below pairs a Rust type with the element type of the same layout and
        // values.
        unsafe impl DType for $ty {
            const ELEMENT: ElementType = ElementType::$element;
        }
    )*};
}

elements!(bool => Bool, i8 => I8, u8 => U8, i16 => I16, u16 => U16, i32 => I32, u32 => U32);
elements!(i64 => I64, u64 => U64, f32 => F32, f64 => F64);
#[cfg(target_pointer_width = "64")]
elements!(isize => I64, usize => U64);
#[cfg(feature = "half")]
elements!(half::f16 => F16, half::bf16 => Bf16);
#[cfg(feature = "float8")]
elements!(float8::F8E4M3 => F8E4M3, float8::F8E5M2 => F8E5M2);
#[cfg(feature = "num-complex")]
elements!(num_complex::Complex<f32> => ComplexF32, num_complex::Complex<f64> => ComplexF64);
