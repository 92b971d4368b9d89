//! Integer arithmetic.

use super::line::{Line, each_element, sign_of};
use crate::ir::builder::Term;
use crate::ir::{Native, Op, Sign, ones};
use crate::syntax::Type;
use anywarp_hal::Result;

const WIDTHS: &[u32] = &[16, 32, 64];

/// The least and the greatest value of an integer type.
pub(super) fn limits(sign: Sign, bits: u32) -> (i64, u64) {
    match sign {
        Sign::Signed => (-1 << (bits - 1), ones(bits - 1)),
        Sign::Unsigned => (0, ones(bits)),
    }
}

/// Clamps a signed value to the range of a narrower type. Its width stays.
pub(super) fn clamp(value: Term<'_>, sign: Sign, bits: u32) -> Term<'_> {
    let (least, greatest) = limits(sign, bits);
    value.max(Sign::Signed, least).min(Sign::Signed, greatest)
}

fn saturating<'m>(op: Op, a: Term<'m>, b: Term<'m>) -> Term<'m> {
    let [a, b] = [a, b].map(|term| term.resize(Sign::Signed, 64));
    clamp(a.binary(op, b), Sign::Signed, 32).to(32)
}

/// `a + b` or `a - b`, which takes the carry flag in and gives it out as the instruction says.
fn with_carry<'m>(line: &Line<'m>, subtracts: bool, a: Term<'m>, b: Term<'m>) -> Term<'m> {
    let (builder, op) = (line.builder(), if subtracts { Op::Sub } else { Op::Add });
    let carry = if line.name.ends_with('c') { builder.term(line.body.carry) } else { a.like(0) };
    let partial = a.binary(op.clone(), b);
    let total = partial.binary(op, carry.to(a.bits()));
    if line.has("cc") {
        let wraps = |from: Term<'m>, to| if subtracts { from.below(to) } else { from.above(to) };
        builder.set(line.body.carry, wraps(a, partial) | wraps(partial, total));
    }
    total
}

pub(super) fn sum(line: &Line<'_>) -> Result<()> {
    let [ty] = line.types(|ty| ty.is_integer() && ty.bits >= 16)?;
    let ([a, b], subtracts) = (line.inputs(ty)?, line.name.starts_with("sub"));
    let op = if subtracts { Op::Sub } else { Op::Add };
    line.output(match ty.count {
        1 if ty.bits == 32 && line.has("sat") => saturating(op, a, b),
        1 => with_carry(line, subtracts, a, b),
        _ => each_element(ty, [a, b], |[a, b]| a.binary(op.clone(), b)),
    })
}

fn wide_product<'m>(sign: Sign, a: Term<'m>, b: Term<'m>) -> Term<'m> {
    a.resize(sign, 2 * a.bits()) * b.resize(sign, 2 * a.bits())
}

fn high_product<'m>(sign: Sign, a: Term<'m>, b: Term<'m>) -> Term<'m> {
    if a.bits() < 64 {
        return wide_product(sign, a, b).part(1, a.bits());
    }
    let halves = |term: Term<'m>| (term & ones(32), term >> 32);
    let ((a0, a1), (b0, b1)) = (halves(a), halves(b));
    let (middle_low, middle_high) = halves(a1 * b0 + ((a0 * b0) >> 32));
    let unsigned = a1 * b1 + middle_high + ((a0 * b1 + middle_low) >> 32);
    // A negative factor was taken for 2^64 more than it is.
    let excess = |x: Term<'m>, y| x.shift_right(Sign::Signed, 63) & y;
    if sign == Sign::Signed { unsigned - excess(a, b) - excess(b, a) } else { unsigned }
}

pub(super) fn product(line: &Line<'_>) -> Result<()> {
    let is_narrow = line.name.ends_with("24");
    let ty = line.integer(if is_narrow { &[32] } else { WIDTHS })?;
    let ([a, b], sign) = (line.inputs(ty)?, sign_of(ty));
    let product = match line.choice(&["lo", "hi", "wide"])? {
        half if is_narrow => {
            let [a, b] = [a, b].map(|term| (term << 8).shift_right(sign, 8));
            if half == "hi" { (wide_product(sign, a, b) >> 16).to(32) } else { a * b }
        }
        "lo" => a * b,
        "hi" => high_product(sign, a, b),
        _ if ty.bits < 64 => wide_product(sign, a, b),
        _ => return Err(line.lacking()),
    };
    if line.name.starts_with("mul") {
        return line.output(product);
    }
    let addend = line.input(3, Type::unsigned(product.bits()))?;
    line.output(match product.bits() {
        32 if line.has("sat") => saturating(Op::Add, product, addend),
        _ => with_carry(line, false, product, addend),
    })
}

/// Dividing by zero gives all ones, for the remainder too.
pub(super) fn quotient(line: &Line<'_>) -> Result<()> {
    let ty = line.integer(WIDTHS)?;
    let ([a, b], sign) = (line.inputs(ty)?, sign_of(ty));
    let quotient = match sign {
        Sign::Unsigned => a.binary(Op::Div(sign), b.max(sign, 1)),
        // The least number divided by -1 overflows, and wraps.
        Sign::Signed => {
            a.binary(Op::Div(sign), b.unless((b + 1).below(2), 1)).unless(b.equals(-1), -a)
        }
    };
    let result = if line.name == "div" { quotient } else { a - quotient * b };
    line.output(result.unless(b.equals(0), -1))
}

pub(super) fn min_or_max(line: &Line<'_>) -> Result<()> {
    let [ty] = line.types(|ty| ty.is_integer() && ty.bits >= 16)?;
    let (sign, is_rectified) = (sign_of(ty), line.has("relu"));
    line.output(each_element(ty, line.inputs(ty)?, |[a, b]| {
        let chosen = if line.name == "min" { a.min(sign, b) } else { a.max(sign, b) };
        if is_rectified { chosen.max(sign, 0) } else { chosen }
    }))
}

pub(super) fn magnitude(line: &Line<'_>) -> Result<()> {
    let ty = line.integer(WIDTHS)?;
    let ([a], sign) = (line.inputs(ty)?, sign_of(ty));
    line.output(match line.name {
        "neg" => -a,
        "abs" => a.max(Sign::Signed, -a),
        _ => {
            let [a, b, c] = line.inputs(ty)?;
            a.max(sign, b) - a.min(sign, b) + c
        }
    })
}

/// One of a word's parts, extended to the whole word.
pub(super) fn extended_part(word: Term<'_>, sign: Sign, number: u32, bits: u32) -> Term<'_> {
    (word << (word.bits() - (number + 1) * bits)).shift_right(sign, word.bits() - bits)
}

pub(super) fn dot_product(line: &Line<'_>) -> Result<()> {
    let [left, right] = line.types(|ty| ty.is_integer() && ty.bits == 32)?.map(sign_of);
    let [a, b, addend] = line.inputs(Type::U32)?;
    let (count, first) = match line.name {
        "dp4a" if a.builder.is_for_amd => {
            return line.output(a.builder.native(Native::Dot(left, right), &[a, b, addend], 32));
        }
        "dp4a" => (4, 0),
        _ => (2, if line.choice(&["lo", "hi"])? == "hi" { 2 } else { 0 }),
    };
    let term = |at| extended_part(a, left, at, 32 / count) * extended_part(b, right, first + at, 8);
    line.output((0..count).fold(addend, |sum, at| sum + term(at)))
}
