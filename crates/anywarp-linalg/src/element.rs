//! The types of numbers.

use anywarp::{AnyBitPattern, DType, DeviceCopy, DeviceRepr, KernelArg, NoUninit};
use float8::{F8E4M3, F8E5M2};
use half::{bf16, f16};
use num_complex::{Complex32, Complex64};
use num_traits::NumAssign;
use std::fmt::Debug;

pub(crate) mod sealed {
    /// A number's type, for choosing among a library's functions.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Kind {
        F32,
        F64,
        C32,
        C64,
        F16,
        Bf16,
        I8,
        F8E4M3,
        F8E5M2,
    }

    pub trait Sealed: Sized {
        #[doc(hidden)]
        const KIND: Kind;
        /// Its name in our kernels.
        #[doc(hidden)]
        const CPP: &str;

        #[doc(hidden)]
        fn to_f64_parts(self) -> [f64; 2];
        /// A real type ignores the imaginary part.
        #[doc(hidden)]
        fn from_f64_parts(parts: [f64; 2]) -> Self;
    }
}

pub(crate) use sealed::{Kind, Sealed};

/// A type that matrix products and random fills take: a [`Scalar`], `f16` or `bf16`.
pub trait Element:
    Sealed + DType + DeviceCopy + DeviceRepr + KernelArg + AnyBitPattern + NoUninit + Debug + PartialEq
{
    /// The type of a product's factors: `f32` for the two narrow types, and otherwise itself.
    type Factor: Scalar;
}

/// A type that every routine takes: `f32`, `f64`, `Complex<f32>` or `Complex<f64>`.
pub trait Scalar: Element<Factor = Self> + NumAssign {
    /// The type of its magnitude.
    type Real: Scalar;
}

/// A [`Scalar`] that is complex.
pub trait ComplexScalar: Scalar {}

impl ComplexScalar for Complex32 {}
impl ComplexScalar for Complex64 {}

macro_rules! elements {
    ($($ty:ty: $kind:ident $cpp:literal $(-> $factor:ty)?, $split:expr, $join:expr;)*) => {$(
        impl Sealed for $ty {
            const KIND: Kind = Kind::$kind;
            const CPP: &str = $cpp;

            #[inline]
            fn to_f64_parts(self) -> [f64; 2] {
                let split: fn(Self) -> [f64; 2] = $split;
                split(self)
            }

            #[inline]
            fn from_f64_parts(parts: [f64; 2]) -> Self {
                let join: fn([f64; 2]) -> Self = $join;
                join(parts)
            }
        }

        $(impl Element for $ty {
            type Factor = $factor;
        })?
    )*};
}

elements! {
    f32: F32 "float" -> f32, |x| [x.into(), 0.0], |[x, _]| x as f32;
    f64: F64 "double" -> f64, |x| [x, 0.0], |[x, _]| x;
    f16: F16 "__half" -> f32, |x| [x.into(), 0.0], |[x, _]| f16::from_f64(x);
    bf16: Bf16 "__nv_bfloat16" -> f32, |x| [x.into(), 0.0], |[x, _]| bf16::from_f64(x);
    Complex32: C32 "float2" -> Self, |z| [z.re.into(), z.im.into()], |[re, im]| Self::new(re as f32, im as f32);
    Complex64: C64 "double2" -> Self, |z| [z.re, z.im], |[re, im]| Self::new(re, im);
    i8: I8 "signed char", |x| [x.into(), 0.0], |[x, _]| x as i8;
    F8E4M3: F8E4M3 "__nv_fp8_e4m3", |x| [x.to_f64(), 0.0], |[x, _]| Self::from_f64(x);
    F8E5M2: F8E5M2 "__nv_fp8_e5m2", |x| [x.to_f64(), 0.0], |[x, _]| Self::from_f64(x);
}

impl Scalar for f32 {
    type Real = f32;
}

impl Scalar for f64 {
    type Real = f64;
}

impl Scalar for Complex32 {
    type Real = f32;
}

impl Scalar for Complex64 {
    type Real = f64;
}

impl Kind {
    pub(crate) const ALL: [Self; 9] = [
        Self::F32,
        Self::F64,
        Self::C32,
        Self::C64,
        Self::F16,
        Self::Bf16,
        Self::I8,
        Self::F8E4M3,
        Self::F8E5M2,
    ];

    pub(crate) fn element(self) -> anywarp::ElementType {
        [
            f32::ELEMENT,
            f64::ELEMENT,
            Complex32::ELEMENT,
            Complex64::ELEMENT,
            f16::ELEMENT,
            bf16::ELEMENT,
            i8::ELEMENT,
            F8E4M3::ELEMENT,
            F8E5M2::ELEMENT,
        ][self as usize]
    }

    pub(crate) fn is_complex(self) -> bool {
        matches!(self, Self::C32 | Self::C64)
    }

    pub(crate) fn is_fp8(self) -> bool {
        matches!(self, Self::F8E4M3 | Self::F8E5M2)
    }

    pub(crate) fn is_narrow(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16)
    }
}

/// A number of any of the types, aligned as the vendors' libraries want it.
#[derive(Clone, Copy, Hash)]
#[repr(align(16))]
pub(crate) struct Number([u8; 16]);

impl Number {
    #[inline]
    pub(crate) fn new<T: Element>(value: T) -> Self {
        let mut bytes = [0; 16];
        bytes[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
        Self(bytes)
    }

    pub(crate) fn get<T: Element>(&self) -> T {
        bytemuck::pod_read_unaligned(&self.0[..size_of::<T>()])
    }

    pub(crate) fn as_ptr<T>(&self) -> *const T {
        self.0.as_ptr().cast()
    }
}
