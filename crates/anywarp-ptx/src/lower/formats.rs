//! Floating-point formats. Those narrower than 32 bits are converted with integer arithmetic, so
//! every target gives the same bits with no support of its own. AMD has instructions for halves.

use crate::ir::Sign::{Signed, Unsigned};
use crate::ir::builder::{Builder, Term};
use crate::ir::{FloatOp, GREATER, LESS, Native, Op, Rounding, ones};
use crate::syntax::{Kind, Type};

/// The bits of a float's two fields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Format {
    exponent: u32,
    pub(super) fraction: u32,
}

impl Format {
    pub(super) const HALF: Self = Self { exponent: 5, fraction: 10 };
    pub(super) const SINGLE: Self = Self { exponent: 8, fraction: 23 };
    pub(super) const DOUBLE: Self = Self { exponent: 11, fraction: 52 };
    /// It has no infinity, and only its greatest magnitude is a NaN.
    const E4M3: Self = Self { exponent: 4, fraction: 3 };

    /// That of a type's elements, if they are floats.
    pub(super) fn of(ty: Type) -> Option<Self> {
        let Kind::Float(exponent) = ty.kind else { return None };
        Some(Self { exponent, fraction: ty.bits - 1 - exponent })
    }

    /// The one of 32 or 64 bits that a term holds.
    pub(super) fn native(term: Term<'_>) -> Self {
        if term.bits() == 64 { Self::DOUBLE } else { Self::SINGLE }
    }

    pub(super) fn bits(self) -> u32 {
        1 + self.exponent + self.fraction
    }

    pub(super) fn is_narrow(self) -> bool {
        self.bits() < 32
    }

    pub(super) fn is_native_half(self, builder: &Builder) -> bool {
        self == Self::HALF && builder.is_for_amd
    }

    fn bias(self) -> u64 {
        ones(self.exponent - 1)
    }

    pub(super) fn one(self) -> u64 {
        self.bias() << self.fraction
    }

    pub(super) fn least_normal(self) -> u64 {
        1 << self.fraction
    }

    pub(super) fn infinity(self) -> u64 {
        ones(self.exponent) << self.fraction
    }

    fn greatest(self) -> u64 {
        if self == Self::E4M3 { self.nan() - 1 } else { self.infinity() - 1 }
    }

    /// The NaN that a GPU's arithmetic gives, in every format but the widest.
    pub(super) fn nan(self) -> u64 {
        ones(self.bits() - 1)
    }

    pub(super) fn is_nan(self, value: Term<'_>) -> Term<'_> {
        match self {
            Self::E4M3 => value.magnitude().equals(self.nan()),
            _ => value.magnitude().above(self.infinity()),
        }
    }

    /// With `.ftz`, a subnormal number becomes a zero of its sign.
    pub(super) fn flush_if(self, flushes: bool, value: Term<'_>) -> Term<'_> {
        if flushes {
            value.unless((value & self.infinity()).equals(0), value.sign_bit())
        } else {
            value
        }
    }

    /// The same number in at least 32 bits.
    pub(super) fn widen(self, value: Term<'_>) -> Term<'_> {
        if !self.is_narrow() {
            return value;
        }
        if self.is_native_half(value.builder) {
            return value.convert(Op::Native(Native::Half(FloatOp::Convert)), 32);
        }
        let (single, word) = (Self::SINGLE, value.to(32));
        if self.exponent == single.exponent {
            return word << (32 - self.bits());
        }
        let size = word & self.nan();
        let moved = size << (single.fraction - self.fraction);
        let normal = moved + ((single.bias() - self.bias()) << single.fraction);
        let unit = 0.5f64.powi((self.bias() - 1) as i32 + self.fraction as i32);
        let subnormal = size.unary(Op::FromInteger(Signed)).float(FloatOp::Mul, unit);
        let finite = normal.unless(size.below(self.least_normal()), subnormal);
        let all = finite.unless(size.above(self.greatest()), moved | single.infinity());
        all | (word ^ size) << (32 - self.bits())
    }

    /// Rounds a float of 32 or 64 bits to this narrow format. If it `stays_finite`, what is too large
    /// becomes the greatest number.
    pub(super) fn narrow(
        self,
        value: Term<'_>,
        rounding: Rounding,
        stays_finite: bool,
    ) -> Term<'_> {
        let is_plain = value.bits() == 32 && rounding == Rounding::Nearest && !stays_finite;
        if self.is_native_half(value.builder) && is_plain {
            let half = value.convert(Op::Native(Native::Half(FloatOp::Convert)), 16);
            return half.unary(Op::Native(Native::CanonicalHalves));
        }
        let (from, size) = (Self::native(value), value.magnitude());
        let dropped = u64::from(from.fraction - self.fraction);
        let rounded = if from.exponent == self.exponent {
            round_off(size, value.like(dropped), value, rounding)
        } else {
            // A subnormal number has the exponent 1, and no leading one.
            let below = (size >> from.fraction).max(Signed, 1) - 1;
            let digits = size - (below << from.fraction);
            let below = below - (from.bias() - self.bias());
            let dropped = (-below).max(Signed, 0) + dropped;
            let kept = round_off(digits, dropped.min(Signed, from.fraction + 2), value, rounding);
            kept + (below.max(Signed, 0) << self.fraction)
        };
        let finite = value.like(self.greatest());
        let limit = match rounding {
            _ if stays_finite => finite,
            Rounding::Nearest => finite.like(self.infinity()),
            _ => {
                finite + (is_away(value, rounding) | size.equals(from.infinity())).to(value.bits())
            }
        };
        let signed = rounded.min(Unsigned, limit) | value.sign_bit() >> (from.bits() - self.bits());
        signed.unless(value.is_nan(), self.nan()).to(self.bits())
    }
}

/// Whether a directed rounding takes a value of this sign away from zero.
pub(super) fn is_away(value: Term<'_>, rounding: Rounding) -> Term<'_> {
    match rounding {
        Rounding::Down => value.is_negative(),
        Rounding::Up => !value.is_negative(),
        _ => value.builder.constant(1, 0),
    }
}

/// Drops at least one low bit of a magnitude, which has the sign of `signed`.
pub(super) fn round_off<'m>(
    size: Term<'m>,
    dropped: Term<'m>,
    signed: Term<'m>,
    rounding: Rounding,
) -> Term<'m> {
    let nearly_one = (size.like(1) << dropped) - 1;
    let increment = match rounding {
        Rounding::Nearest => (nearly_one >> 1) + (size >> dropped & 1),
        _ => size.like(0).unless(is_away(signed, rounding), nearly_one),
    };
    (size + increment) >> dropped
}

/// `a + b`, made odd if it is inexact. A later rounding to fewer bits is then that of the exact sum.
pub(super) fn odd_sum<'m>(a: Term<'m>, b: Term<'m>) -> Term<'m> {
    use FloatOp::{Add, Sub};
    // Knuth's two-sum gives the error exactly.
    let sum = a.float(Add, b);
    let of_b = sum.float(Sub, a);
    let error = a.float(Sub, sum.float(Sub, of_b)).float(Add, b.float(Sub, of_b));
    let towards_zero = sum - (sum ^ error).is_negative().to(sum.bits());
    sum.unless(error.compares(LESS | GREATER, 0.0), towards_zero | 1)
}
