//! The approximate functions. Each is a short Taylor series on a reduced argument, and closer to the
//! truth than NVIDIA's bound asks. AMD's own instructions are used where they are too.

use super::float::{Finish, float_type, to_double};
use super::formats::Format;
use super::line::{Line, each_element};
use crate::ir::FloatOp::{self, Add, Div, Mul, Sub};
use crate::ir::Sign::Signed;
use crate::ir::builder::Term;
use crate::ir::{Approximation, EQUAL, GREATER, LESS, Native, Op, Rounding};
use anywarp_hal::Result;
use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, PI};

pub(super) fn function(line: &Line<'_>) -> Result<()> {
    let (ty, format) = float_type(line)?;
    if !line.has("approx") || format == Format::DOUBLE && line.name != "rsqrt" {
        return Err(line.lacking());
    }
    let finish = Finish::of(line, format);
    line.output(each_element(ty, line.inputs(ty)?, |[x]| {
        let x = finish.rough_input(x);
        let native = |op| x.unary(Op::Native(Native::Approximate(op)));
        let has_native = x.builder.is_for_amd && x.bits() == 32;
        finish.output(match line.name {
            "rsqrt" if has_native => native(Approximation::ReciprocalRoot),
            "ex2" if has_native => native(Approximation::Exp2),
            "lg2" if has_native => native(Approximation::Log2),
            "rsqrt" => x.like(1.0).float(Div, x.unary(Op::Float(FloatOp::Sqrt, Rounding::Nearest))),
            "ex2" => power_of_two(x),
            "lg2" => binary_logarithm(x),
            "sin" => sine(x, 0.0),
            "cos" => sine(x, 0.5),
            _ => hyperbolic_tangent(x),
        })
    }))
}

/// The polynomial with so many terms, whose coefficients are given by their powers.
fn polynomial(x: Term<'_>, terms: i32, coefficient: impl Fn(i32) -> f64) -> Term<'_> {
    (0..terms - 1)
        .rev()
        .fold(x.like(coefficient(terms - 1)), |sum, power| sum.fma(x, coefficient(power)))
}

fn factorial(n: i32) -> f64 {
    (1..=n).map(f64::from).product()
}

fn nearest_whole(x: Term<'_>) -> Term<'_> {
    x.unary(Op::Float(FloatOp::Whole, Rounding::Nearest))
}

fn power_of_two(x: Term<'_>) -> Term<'_> {
    // Arithmetic that underflows is slow on some processors, and -infinity is a common argument.
    let is_ordinary = x.compares(GREATER, -151.0);
    let bounded = x.unless(x.compares(GREATER, 129.0), 129.0).unless(!is_ordinary, 0.0);
    let whole = nearest_whole(bounded);
    let fraction = polynomial(bounded.float(Sub, whole), 8, |n| LN_2.powi(n) / factorial(n));
    // In two factors, so that the result can be subnormal or infinite.
    let power = whole.unary(Op::ToInteger(Signed));
    let half = power.shift_right(Signed, 1);
    let scaled =
        [half, power - half].into_iter().fold(fraction, |y, by| y.float(Mul, (by + 127) << 23));
    scaled.unless(!is_ordinary, 0.0).unless(x.is_nan(), x)
}

fn binary_logarithm(x: Term<'_>) -> Term<'_> {
    let is_subnormal = x.below(Format::SINGLE.least_normal());
    let normal = x.unless(is_subnormal, x.float(Mul, 2f64.powi(23)));
    // x = 2^power * m, with m between the roots of 1/2 and of 2.
    let power = (normal - x.like(FRAC_1_SQRT_2)).shift_right(Signed, 23);
    let m = normal - (power << 23);
    let s = m.float(Sub, 1.0).float(Div, m.float(Add, 1.0));
    let series = polynomial(s.float(Mul, s), 5, |n| 2.0 * LOG2_E / f64::from(2 * n + 1));
    let ordinary =
        s.fma(series, power.unless(is_subnormal, power - 23).unary(Op::FromInteger(Signed)));
    let positive = ordinary.unless(x.compares(EQUAL, f64::INFINITY), x);
    positive
        .unless(!x.compares(GREATER, 0.0), f64::NAN)
        .unless(x.compares(EQUAL, 0.0), f64::NEG_INFINITY)
}

/// The sine of an angle that is `phase` half turns further on.
fn sine(x: Term<'_>, phase: f64) -> Term<'_> {
    // Adding -0 keeps a zero's sign.
    let half_turns = to_double(x).fma(1.0 / PI, if phase == 0.0 { -0.0 } else { phase });
    let whole = nearest_whole(half_turns);
    let rest = half_turns.float(Sub, whole).unless(whole.compares(EQUAL, 0.0), half_turns);
    let angle = rest.float(Mul, PI).convert(Op::Float(FloatOp::Convert, Rounding::Nearest), 32);
    let series = polynomial(angle.float(Mul, angle), 7, |n| (-1f64).powi(n) / factorial(2 * n + 1));
    let (value, turns) = (angle.float(Mul, series), whole.float(Mul, 0.5));
    value.unless(turns.compares(LESS | GREATER, nearest_whole(turns)), value.float(Mul, -1.0))
}

fn hyperbolic_tangent(x: Term<'_>) -> Term<'_> {
    let size = x.magnitude();
    let power = power_of_two(size.float(Mul, 2.0 * LOG2_E));
    let large = x.like(1.0).float(Sub, x.like(2.0).float(Div, power.float(Add, 1.0)));
    // Near zero that difference cancels.
    let small = size.float(Mul, size.float(Mul, size).fma(-1.0 / 3.0, 1.0));
    large.unless(size.compares(LESS, 1.0 / 16.0), small) | x.sign_bit()
}
