//! The elementary functions, against the `libm` crate, and CUDA's overload sets.

use crate::inputs::{between, floats, integers, pairs, scattered, specials};
use crate::rounding::nearest;
use crate::table::Table;
use crate::word::{Float, Word};
use std::f64::consts::PI;

/// A name, the error that CUDA documents for its float form in ulps, and a reference.
type Function = (&'static str, f64, fn(f64) -> f64);

const FUNCTIONS: &[Function] = &[
    ("exp", 2.0, libm::exp),
    ("exp2", 2.0, libm::exp2),
    ("exp10", 2.0, libm::exp10),
    ("expm1", 1.0, libm::expm1),
    ("log", 1.0, libm::log),
    ("log2", 1.0, libm::log2),
    ("log10", 2.0, libm::log10),
    ("log1p", 1.0, libm::log1p),
    ("sin", 2.0, libm::sin),
    ("cos", 2.0, libm::cos),
    ("tan", 4.0, libm::tan),
    ("asin", 2.0, libm::asin),
    ("atan", 2.0, libm::atan),
    ("sinh", 3.0, libm::sinh),
    ("tanh", 2.0, libm::tanh),
    ("erf", 2.0, libm::erf),
    ("erfc", 4.0, libm::erfc),
    ("sqrt", 0.0, libm::sqrt),
    ("rsqrt", 2.0, |x| 1.0 / x.sqrt()),
    ("cbrt", 1.0, libm::cbrt),
    ("rcbrt", 1.0, |x| 1.0 / libm::cbrt(x)),
    ("round", 0.0, libm::round),
    ("rint", 0.0, libm::rint),
];

pub fn functions(table: &mut Table) {
    // CUDA states its errors against the rounded result, which adds half a unit. For doubles the
    // reference has an error too.
    precision::<f32>(table, "f", 0.5);
    precision::<f64>(table, "", 2.0);

    // The fast forms, within the bounds that CUDA gives for these ranges.
    let mut fast = |call: &str, low, high, error: f64, reference: fn(f64) -> f64| {
        let error = move |x: f64| error * x.abs().max(1.0);
        table.within::<f32, f32>(call, &between(low, high), error, |a| reference(a.wide()));
    };
    fast("__sinf(a)", -PI, PI, 5e-7, libm::sin);
    fast("__cosf(a)", -PI, PI, 5e-7, libm::cos);
    fast("float s, t; __sincosf(a, &s, &t); s - t", -PI, PI, 1e-6, |x| x.sin() - x.cos());
    fast("__tanf(a)", -1.0, 1.0, 2e-6, libm::tan);
    fast("__expf(a)", -5.0, 5.0, 1e-6, libm::exp);
    fast("__exp10f(a)", -2.0, 2.0, 1e-6, libm::exp10);
    fast("__logf(a)", 0.5, 2.0, 5e-7, libm::log);
    fast("__log2f(a)", 0.5, 2.0, 5e-7, libm::log2);
    fast("__log10f(a)", 0.5, 2.0, 5e-7, libm::log10);
    fast("__powf(a, 1.5f)", 0.5, 2.0, 1e-6, |x| x.powf(1.5));
    fast("__fdividef(3, a)", 0.5, 2.0, 5e-7, |x| 3.0 / x);
}

fn precision<F: Float>(table: &mut Table, f: &str, slack: f64) {
    let values = [floats::<F>(), between(-110.0, 110.0), between(-4.5, 4.5)].concat();
    for &(name, ulps, reference) in FUNCTIONS {
        let ulps = if ulps == 0.0 { 0.0 } else { ulps + slack };
        table.near::<F, F>(format!("{name}{f}(a)"), &values, ulps, |a| reference(a.wide()));
    }

    // With x = n + r, the reference needs the sine of a small angle only.
    let sinpi = |x: f64| libm::sin(PI * (x - x.round())) * (1.0 - 2.0 * x.round().rem_euclid(2.0));
    let cospi = |x: f64| sinpi(0.5 - (x % 2.0).abs());
    let turns = between::<f32>(-9.0, 9.0).into_iter().map(f64::from);
    let turns: Vec<F> = turns.chain([0.5, 1.0, 2.5, 1e20]).map(nearest).collect();
    let ulps = 2.0 + slack;
    table.near::<F, F>(format!("sinpi{f}(a)"), &turns, ulps, |a| sinpi(a.wide()));
    let both = format!("{} s, t; sincospi{f}(a, &s, &t); t", F::NAME);
    table.near::<F, F>(both, &turns, ulps, |a| cospi(a.wide()));

    // Squares of these overflow or vanish.
    let sides = scattered::<F>(-F::LEAST_EXPONENT * 3 / 4);
    let sides = pairs(&sides, &sides);
    let hypot = |(a, b): (F, F)| libm::hypot(a.wide(), b.wide());
    let ulps = 3.0 + slack;
    table.near::<_, F>(format!("rhypot{f}(a, b)"), &sides, ulps, |x| 1.0 / hypot(x));
    table.near::<_, F>(format!("norm3d{f}(a, 0, b)"), &sides, ulps, hypot);
    table.near::<_, F>(format!("rnorm4d{f}(0, a, 0, b)"), &sides, ulps, |x| 1.0 / hypot(x));
    let listed = format!("{} v[] = {{a, b, a, b, a, b, a, b}}; norm{f}(8, v)", F::NAME);
    table.near::<_, F>(listed, &sides, ulps + 2.0, |x| 2.0 * hypot(x));

    let inputs = pairs(&floats::<F>(), &floats::<F>());
    for name in ["min", "fmin", &format!("fmin{f}")] {
        table.exact(format!("{name}(a, b)"), &inputs, |(a, b)| least(a, b));
    }
    for name in ["max", "fmax", &format!("fmax{f}")] {
        table.exact(format!("{name}(a, b)"), &inputs, |(a, b)| greatest(a, b));
    }
}

/// IEEE's minimumNumber: a NaN loses, and -0 is less than +0.
pub fn least<F: Float>(a: F, b: F) -> F {
    let first = b.wide().is_nan() || !a.wide().is_nan() && a.wide().total_cmp(&b.wide()).is_lt();
    if first { a } else { b }
}

pub fn greatest<F: Float>(a: F, b: F) -> F {
    let first = b.wide().is_nan() || !a.wide().is_nan() && a.wide().total_cmp(&b.wide()).is_gt();
    if first { a } else { b }
}

/// A signed and an unsigned argument compare as unsigned.
fn integer_overloads<S: Word + Ord, U: Word + Ord>(table: &mut Table) {
    let (signed, unsigned) = (integers::<S>(), integers::<U>());
    let cast = |a: S| U::from_word(a.to_word());
    table.exact("min(a, b)", &pairs(&signed, &signed), |(a, b)| a.min(b));
    table.exact("max(a, b)", &pairs(&signed, &signed), |(a, b)| a.max(b));
    table.exact("max(a, b)", &pairs(&unsigned, &unsigned), |(a, b)| a.max(b));
    table.exact("min(a, b)", &pairs(&signed, &unsigned), |(a, b)| cast(a).min(b));
    table.exact("max(a, b)", &pairs(&unsigned, &signed), |(a, b)| a.max(cast(b)));
}

pub fn overloads(table: &mut Table) {
    integer_overloads::<i32, u32>(table);
    integer_overloads::<isize, usize>(table);
    integer_overloads::<i64, u64>(table);
    let bytes = pairs(&integers::<u8>(), &integers::<i16>());
    table.exact("min(a, b)", &bytes, |(a, b)| i32::from(a).min(b.into()));
    table.exact("(long long)max(int64_t(a), 0L)", &[-1, 3], |a: i32| i64::from(a.max(0)));
    table.exact("size_t(min(sizeof a, uint64_t(a)))", &[-1, 3], |a: i32| (a as usize).min(4));
    table.exact("umin(a, 7)", &[-1, 3], |a: i32| (a as u32).min(7));
    table.exact("llmax(a, 7)", &[-1, 9], |a: i32| i64::from(a).max(7));
    table.exact("ullmin(a, 7)", &[-1, 3], |a: i32| (a as u64).min(7));

    let (singles, doubles) = (between::<f32>(0.1, 4.0), between::<f64>(0.1, 4.0));
    table.exact("max(a, b)", &pairs(&singles, &doubles), |(a, b)| a.wide().max(b));
    table.exact("min(a, b)", &pairs(&doubles, &singles), |(a, b)| a.min(b.wide()));
    table.exact("fmax(a, 0.5)", &singles, |a| a.wide().max(0.5));
    table.exact("abs(a)", &floats(), f32::abs);
    table.exact("abs(a)", &floats(), f64::abs);
    table.exact("abs(a)", &[-3, 4], i32::abs);
    table.exact("abs(a)", &[-3 << 40, 4], isize::abs);
    table.exact("std::abs(a)", &[-3 << 40, 4], i64::abs);

    // A float stays a float, and an integer becomes a double.
    table.exact("std::sqrt(a)", &singles, f32::sqrt);
    table.exact("sqrt(a)", &[2, 9], |a: i32| f64::from(a).sqrt());
    table.exact("floor(a)", &[2, 9], |a: u32| f64::from(a));
    table.near::<f32, f32>("exp(a)", &singles, 2.5, |a| a.wide().exp());
    table.near::<f32, f32>("std::log(a)", &singles, 1.5, |a| a.wide().ln());
    table.near::<f32, f32>("rsqrt(a)", &singles, 2.5, |a| 1.0 / a.wide().sqrt());
    table.near::<f32, f32>("exp10(a)", &singles, 2.5, |a| libm::exp10(a.wide()));
    table.near::<i32, f64>("rsqrt(a)", &[2, 9], 2.0, |a| 1.0 / f64::from(a).sqrt());
    table.near::<f32, f64>("pow(a, 1.5)", &singles, 3.0, |a| libm::pow(a.wide(), 1.5));
    table.near::<i32, f64>("pow(2, a)", &[-3, 10], 2.0, |a| libm::exp2(a.into()));
    let powers = pairs(&singles, &[-2, 0, 2, 3, 5]);
    table.near::<_, f32>("pow(a, b)", &powers, 6.0, |(a, b)| a.wide().powi(b));

    table.exact("bool(isnan(a))", &specials(), f32::is_nan);
    table.exact("bool(std::isinf(a))", &specials(), f64::is_infinite);
    table.exact("bool(isfinite(a))", &specials(), f32::is_finite);
    table.exact("bool(std::isnormal(a))", &specials(), f32::is_normal);
    table.exact("bool(signbit(a))", &[-0.0, 0.0, -2.0], f32::is_sign_negative);
}
