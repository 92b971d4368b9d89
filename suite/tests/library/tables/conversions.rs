//! Conversions and arithmetic on float and double, in every rounding mode.

use crate::inputs::{floats, integers, midpoints, pairs, scattered, specials, triples};
use crate::rounding::{Exact, MODES, nearest, to_integral};
use crate::table::Table;
use crate::word::{Float, Word};

pub trait Integer: Word + Into<i128> {
    /// Rust's `as`, which saturates.
    fn saturating(value: f64) -> Self;

    /// What PTX's `cvt` gives: a NaN becomes 0, or the top bit if either type has 64 bits.
    fn converted<F: Float>(value: F, mode: &str) -> Self {
        if value.wide().is_nan() && (size_of::<F>() == 8 || size_of::<Self>() == 8) {
            return Self::from_word(1 << (8 * size_of::<Self>() - 1));
        }
        Self::saturating(to_integral(value.wide(), mode))
    }
}

macro_rules! saturating {
    ($($int:ty),*) => {$(
        impl Integer for $int {
            fn saturating(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}
saturating!(i8, u8, i16, u16, i32, u32, i64, u64);

/// The intrinsics between the float type called `real` and the integer type called `int`.
pub fn both_ways<F: Float, I: Integer>(table: &mut Table, real: &str, int: &str) {
    let whole = integers::<I>();
    let edges = whole.iter().flat_map(|&n| [-0.5, 0.0, 0.5].map(|rest| n.into() as f64 + rest));
    let reals: Vec<F> = edges.map(nearest).chain(floats()).collect();
    for mode in MODES {
        table.exact(format!("__{real}2{int}_{mode}(a)"), &reals, |a| I::converted(a, mode));
        // Every int fits in a double, so CUDA has only one form of that conversion.
        if mode == "rn" || size_of::<F>() < 8 || size_of::<I>() == 8 {
            let reference = |a: I| Exact::integer(a.into()).round::<F>(mode);
            table.exact(format!("__{int}2{real}_{mode}(a)"), &whole, reference);
        }
    }
}

pub fn all_integers<F: Float>(table: &mut Table, real: &str) {
    both_ways::<F, i32>(table, real, "int");
    both_ways::<F, u32>(table, real, "uint");
    both_ways::<F, i64>(table, real, "ll");
    both_ways::<F, u64>(table, real, "ull");
}

pub fn conversions(table: &mut Table) {
    all_integers::<f32>(table, "float");
    all_integers::<f64>(table, "double");
    for mode in MODES {
        let reference = |a| Exact::of(a).round::<f32>(mode);
        table.exact(format!("__double2float_{mode}(a)"), &midpoints::<f32, f64>(), reference);
    }
    // The first integer that a float can't hold, with the values that an H200 gives.
    let past_floats = [16_777_217, -16_777_217];
    let pick = |positive: f32, negative: f32| move |a: i32| if a > 0 { positive } else { negative };
    table.exact("__int2float_rd(a)", &past_floats, pick(16_777_216.0, -16_777_218.0));
    table.exact("__int2float_ru(a)", &past_floats, pick(16_777_218.0, -16_777_216.0));
    table.exact("__int2float_rz(a)", &past_floats, pick(16_777_216.0, -16_777_216.0));

    let (singles, doubles) = (scattered::<f32>(100), scattered::<f64>(1000));
    table.exact("__float_as_int(a)", &singles, |a| a.to_bits() as i32);
    table.exact("__float_as_uint(a)", &singles, f32::to_bits);
    table.exact("__int_as_float(a)", &integers(), |a: i32| f32::from_bits(a as u32));
    table.exact("__uint_as_float(a)", &integers(), f32::from_bits);
    table.exact("__double_as_longlong(a)", &doubles, |a| a.to_bits() as i64);
    table.exact("__longlong_as_double(a)", &integers(), |a: i64| f64::from_bits(a as u64));
    table.exact("__double2hiint(a)", &doubles, |a| (a.to_bits() >> 32) as i32);
    table.exact("__hiloint2double(__double2hiint(a), __double2loint(a))", &doubles, |a| a);
    let clamp = |a: f32| if a > 0.0 { a.min(1.0) } else { 0.0 };
    table.exact("fabsf(__saturatef(a))", &floats(), clamp);
}

pub fn arithmetic(table: &mut Table) {
    // The reference's error terms must not underflow, which limits the range of the doubles.
    operations::<f32>(table, "__f", &floats());
    operations::<f64>(table, "__d", &[scattered(200), scattered(4)].concat());
    for mode in MODES {
        // Products of floats are exact as doubles, so these also serve for the double form.
        let inputs = triples(&scattered::<f32>(10), &scattered::<f32>(60));
        let exact = |(a, b, c): (f32, f32, f32)| Exact::sum(a.wide() * b.wide(), c.wide());
        table.exact(format!("__fmaf_{mode}(a, b, c)"), &inputs, |x| exact(x).round::<f32>(mode));
        table.exact(format!("__fma_{mode}(a, b, c)"), &inputs, |x| exact(x).round::<f64>(mode));
    }
    let inputs = triples(&scattered::<f32>(2), &scattered::<f32>(2));
    table.exact("__fmul_rn(a, b) + c", &inputs, |(a, b, c)| a * b + c);
    table.exact("__fadd_rn(a * b, c)", &inputs, |(a, b, c)| a * b + c);
    table.exact("__fadd_ru(a, c) > 9 ? a / b : b / a", &inputs, |(a, b, c)| {
        if Exact::sum(a.wide(), c.wide()).round::<f32>("ru") > 9.0 { a / b } else { b / a }
    });
    table.exact("__frsqrt_rn(a)", &floats(), |a: f32| (1.0 / a.wide().sqrt()) as f32);
    let finite: Vec<f64> = specials().into_iter().filter(|a: &f64| a.is_normal()).collect();
    table.exact("__dmul_rz(a, 4)", &finite, |a| (4.0 * a).clamp(f64::MIN, f64::MAX));
}

fn operations<F: Float>(table: &mut Table, prefix: &str, values: &[F]) {
    let inputs = pairs(values, values);
    for mode in MODES {
        // Rounding down, an exact cancellation gives -0.
        let sum = |a: f64, b: f64| match a + b {
            0.0 if mode == "rd" => Exact::of(-(-a - b)),
            _ => Exact::sum(a, b),
        };
        let mut binary = |name: &str, exact: &dyn Fn(f64, f64) -> Exact| {
            let reference = |(a, b): (F, F)| exact(a.wide(), b.wide()).round::<F>(mode);
            table.exact(format!("{prefix}{name}_{mode}(a, b)"), &inputs, reference);
        };
        binary("add", &sum);
        binary("sub", &|a, b| sum(a, -b));
        binary("mul", &Exact::product);
        binary("div", &Exact::quotient);
        let reciprocal = |a: F| Exact::quotient(1.0, a.wide()).round::<F>(mode);
        table.exact(format!("{prefix}rcp_{mode}(a)"), values, reciprocal);
        let root = |a: F| Exact::root(a.wide()).round::<F>(mode);
        table.exact(format!("{prefix}sqrt_{mode}(a)"), values, root);
    }
}
