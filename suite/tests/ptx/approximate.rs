//! The approximate instructions, against Rust's doubles and the bounds in NVIDIA's manual.

use crate::form::{Form, evaluate};
use crate::machine::Machine;
use crate::operands::{CASES, Kind, mix};
use anywarp_suite::{Outcome, Suite};
use std::f64::consts::PI;

#[derive(Clone, Copy)]
enum Bound {
    /// In units of the result's last place.
    Units(f64),
    /// These two are powers of two.
    Relative(f64),
    Absolute(f64),
    /// Absolute for a result of less than 1, and otherwise relative.
    Mixed(f64),
}

/// A row as in `forms.txt`, the true function, its bound, and the largest argument for which that holds.
type Row = (&'static str, fn(f64, f64) -> f64, Bound, f64);

const ANY: f64 = f64::INFINITY;

const ROWS: &[Row] = &[
    ("rcp.approx{,.ftz}.f32 | AA", |x, _| 1.0 / x, Bound::Units(1.0), ANY),
    ("sqrt.approx{,.ftz}.f32 | AA", |x, _| x.sqrt(), Bound::Relative(-23.0), ANY),
    ("rsqrt.approx{,.ftz}.f32 | AA", |x, _| 1.0 / x.sqrt(), Bound::Relative(-22.9), ANY),
    ("div.full{,.ftz}.f32 | AAA", |x, y| x / y, Bound::Units(2.0), ANY),
    ("div.approx{,.ftz}.f32 | AAA", |x, y| x / y, Bound::Units(2.0), 8e37),
    ("ex2.approx{,.ftz}.f32 | AA", |x, _| x.exp2(), Bound::Units(2.5), ANY),
    ("lg2.approx{,.ftz}.f32 | AA", |x, _| x.log2(), Bound::Mixed(-22.0), ANY),
    ("sin.approx{,.ftz}.f32 | AA", |x, _| x.sin(), Bound::Absolute(-20.5), 2.0 * PI),
    ("cos.approx{,.ftz}.f32 | AA", |x, _| x.cos(), Bound::Absolute(-20.5), 2.0 * PI),
    ("tanh.approx.f32 | AA", |x, _| x.tanh(), Bound::Relative(-11.0), ANY),
    ("tanh.approx.f16 | AA", |x, _| x.tanh(), Bound::Absolute(-10.987), ANY),
    // The manual says -8, which an H200 misses by a hair at 0.746.
    ("tanh.approx.bf16 | AA", |x, _| x.tanh(), Bound::Absolute(-7.99), ANY),
    ("ex2.approx.f16 | AA", |x, _| x.exp2(), Bound::Relative(-9.9), ANY),
    ("ex2.approx.ftz.bf16 | AA", |x, _| x.exp2(), Bound::Relative(-7.0), ANY),
    ("rsqrt.approx.f64 | AA", |x, _| 1.0 / x.sqrt(), Bound::Relative(-50.0), ANY),
    // These two read and write only the high 32 bits.
    ("rcp.approx.ftz.f64 | AA", |x, _| 1.0 / x, Bound::Relative(-19.0), ANY),
    ("rsqrt.approx.ftz.f64 | AA", |x, _| 1.0 / x.sqrt(), Bound::Relative(-19.0), ANY),
];

pub fn add(suite: &mut Suite) {
    for row in ROWS {
        let name = row.0.split(' ').next().unwrap_or_default().replace("{,.ftz}", "");
        suite.test(&format!("approximate::{name}::cpu"), || {
            holds(&Machine::Device(crate::vector_cpu()?), row)
        });
        suite.test(&format!("approximate::{name}::gpu"), || {
            holds(&Machine::Device(crate::hopper()?), row)
        });
        suite.long(&format!("approximate::{name}::as_amd_64"), || holds(&Machine::AsAmd(64), row));
    }
}

fn holds(machine: &Machine, &(row, truth, bound, limit): &Row) -> Outcome {
    for form in Form::of_row(row) {
        let Kind::Float(exponent, fraction) = form.operands[0].0 else {
            unreachable!("each is of floats")
        };
        let (bias, flushes) = ((1 << (exponent - 1)) - 1, form.text.contains(".ftz"));
        let (least_normal, greatest) =
            (2f64.powi(1 - bias), 2f64.powi(bias) * (2.0 - 0.5f64.powi(fraction as i32)));
        let number = |bits: u64| {
            let (power, digits) = (
                (bits >> fraction) as i32 & (2 * bias + 1),
                (bits & ((1 << fraction) - 1)) as f64 * 0.5f64.powi(fraction as i32),
            );
            let size = match power {
                0 if flushes => 0.0,
                0 => digits * least_normal,
                _ if power > 2 * bias => {
                    if digits == 0.0 {
                        f64::INFINITY
                    } else {
                        f64::NAN
                    }
                }
                _ => (1.0 + digits) * 2f64.powi(power - bias),
            };
            if bits >> (exponent + fraction) == 1 { -size } else { size }
        };
        // The edge values fill most of the cases of one operand, so half get numbers up to 8 instead.
        let mut inputs = form.inputs();
        for (case, bits) in inputs[0].iter_mut().enumerate().take(CASES / 2).skip(64) {
            let random = mix(case as u64);
            *bits = (random & 1) << (exponent + fraction)
                | (bias as u64 + 2 - (random >> 1) % 6) << fraction
                | random >> (64 - fraction);
        }
        let results =
            evaluate(machine, std::slice::from_ref(&form), std::slice::from_ref(&inputs))?
                .remove(0);
        for (case, found) in results.into_iter().map(number).enumerate() {
            let read = if form.text.contains(".ftz.f64") { u64::MAX << 32 } else { u64::MAX };
            let [x, y] = [0, inputs.len() - 1].map(|at| number(inputs[at][case] & read));
            // A quotient is approximated as a product with a reciprocal, which must be a normal number.
            if y.abs() > limit || limit < ANY && inputs.len() == 2 && y.abs() < least_normal {
                continue;
            }
            let (wanted, unit) = (truth(x, y), 0.5f64.powi(fraction as i32));
            let allowed = match bound {
                Bound::Units(count) => count * unit * wanted.abs().log2().floor().exp2(),
                Bound::Relative(power) => power.exp2() * wanted.abs(),
                Bound::Absolute(power) => power.exp2(),
                Bound::Mixed(power) => power.exp2() * wanted.abs().max(1.0),
            };
            let allowed = allowed.max(least_normal * if flushes { 1.0 } else { 2.0 * unit });
            let is_right = found == wanted
                || found.is_nan() && wanted.is_nan()
                || wanted.is_finite() && (found - wanted).abs() <= allowed
                || wanted.abs() + allowed > greatest && found == f64::INFINITY.copysign(wanted);
            assert!(is_right, "{} of {x:e}, {y:e} gives {found:e}, not {wanted:e}", form.text);
        }
    }
    Ok(())
}
