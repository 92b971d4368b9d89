//! The types that a tested expression can take and give, each carried in 64 bits.

use float8::{F8E4M3, F8E5M2};
use half::{bf16, f16};
use std::fmt::Debug;

pub trait Word: Copy + Debug + 'static {
    /// The C++ type.
    const NAME: &str;

    fn to_word(self) -> u64;
    fn from_word(word: u64) -> Self;

    /// Equal bits, except that any NaN is as good as another.
    fn same(self, other: Self) -> bool {
        self.to_word() == other.to_word()
    }
}

macro_rules! integers {
    ($($rust:ty = $name:literal),*) => {$(
        impl Word for $rust {
            const NAME: &str = $name;
            fn to_word(self) -> u64 {
                self as u64 & u64::MAX >> (64 - Self::BITS)
            }
            fn from_word(word: u64) -> Self {
                word as Self
            }
        }
    )*};
}
integers!(i8 = "signed char", u8 = "unsigned char", i16 = "short", u16 = "unsigned short");
integers!(i32 = "int", u32 = "unsigned", isize = "long", usize = "unsigned long");
integers!(i64 = "long long", u64 = "unsigned long long");

impl Word for bool {
    const NAME: &str = "bool";
    fn to_word(self) -> u64 {
        self.into()
    }
    fn from_word(word: u64) -> Self {
        word != 0
    }
}

pub trait Float: Word {
    /// The bits of the significand, counting the hidden one.
    const DIGITS: i32;
    /// The exponent of the smallest normal number.
    const LEAST_EXPONENT: i32;
    /// The encoding of the largest finite number.
    const LARGEST: u64;

    fn wide(self) -> f64;

    fn sign_bit() -> u64 {
        1 << (8 * size_of::<Self>() - 1)
    }

    /// The spacing of this type's numbers around `value`.
    fn spacing(value: f64) -> f64 {
        let exponent = libm::ilogb(value).max(Self::LEAST_EXPONENT);
        libm::scalbn(1.0, exponent + 1 - Self::DIGITS)
    }
}

macro_rules! floats {
    ($($rust:ty = $name:literal, $digits:literal, $least:literal, $largest:literal, $wide:expr;)*) => {$(
        impl Word for $rust {
            const NAME: &str = $name;
            fn to_word(self) -> u64 {
                self.to_bits() as u64
            }
            fn from_word(word: u64) -> Self {
                Self::from_bits(word as _)
            }
            fn same(self, other: Self) -> bool {
                self.to_word() == other.to_word() || self.wide().is_nan() && other.wide().is_nan()
            }
        }

        impl Float for $rust {
            const DIGITS: i32 = $digits;
            const LEAST_EXPONENT: i32 = $least;
            const LARGEST: u64 = $largest;
            fn wide(self) -> f64 {
                $wide(self)
            }
        }
    )*};
}
floats! {
    f64 = "double", 53, -1022, 0x7fef_ffff_ffff_ffff, f64::from;
    f32 = "float", 24, -126, 0x7f7f_ffff, f64::from;
    f16 = "__half", 11, -14, 0x7bff, f16::to_f64;
    bf16 = "__nv_bfloat16", 8, -126, 0x7f7f, bf16::to_f64;
    F8E4M3 = "__nv_fp8_e4m3", 4, -6, 0x7e, |x: F8E4M3| x.to_f64();
    F8E5M2 = "__nv_fp8_e5m2", 3, -14, 0x7b, |x: F8E5M2| x.to_f64();
}

/// The arguments of an expression, which it knows as `a`, `b` and `c`.
pub trait Arguments: Copy + Debug + 'static {
    const NAMES: &[&str];

    fn words(self) -> [u64; 3];
}

impl<A: Word> Arguments for A {
    const NAMES: &[&str] = &[A::NAME];
    fn words(self) -> [u64; 3] {
        [self.to_word(), 0, 0]
    }
}

impl<A: Word, B: Word> Arguments for (A, B) {
    const NAMES: &[&str] = &[A::NAME, B::NAME];
    fn words(self) -> [u64; 3] {
        [self.0.to_word(), self.1.to_word(), 0]
    }
}

impl<A: Word, B: Word, C: Word> Arguments for (A, B, C) {
    const NAMES: &[&str] = &[A::NAME, B::NAME, C::NAME];
    fn words(self) -> [u64; 3] {
        [self.0.to_word(), self.1.to_word(), self.2.to_word()]
    }
}
