//! `cvt`.

use super::float::{Finish, to_double};
use super::formats::{Format, is_away, round_off};
use super::integer::{clamp, limits};
use super::line::{Line, each_element, sign_of};
use crate::ir::Sign::{self, Signed, Unsigned};
use crate::ir::builder::Term;
use crate::ir::{EQUAL, FloatOp, GREATER, LESS, Op, Rounding, ones};
use crate::syntax::{Kind, Type};
use anywarp_hal::Result;

pub(super) fn convert(line: &Line<'_>) -> Result<()> {
    if line.has("pack") {
        return pack(line);
    }
    let [to, from] = line.types(|_| true)?;
    let is_integer = |ty: Type| ty.is_integer() && ty.count == 1;
    let [value] = line.inputs(from)?;
    let result = match (Format::of(to), Format::of(from)) {
        _ if to.kind == Kind::Tf32 && from == Type::F32 => to_tf32(line, value)?,
        (None, None) if is_integer(to) && is_integer(from) => match line.has("sat") {
            true => saturate(value, sign_of(from), to),
            false => value.resize(sign_of(from), to.bits),
        },
        (None, Some(format)) if is_integer(to) && from.count == 1 => {
            let rounding = line.rounding("i").ok_or_else(|| line.lacking())?;
            // It saturates in any case.
            line.has("sat");
            let value = format.widen(format.flush_if(line.has("ftz"), value));
            to_integer(value, rounding, to)
        }
        (Some(format), None) if is_integer(from) && to.count == 1 => {
            let finish = Finish::of(line, format);
            finish.output(from_integer(value, sign_of(from), finish))
        }
        (Some(format), Some(source)) => {
            let (finish, whole) = (Finish::of(line, format), line.rounding("i"));
            let convert = |value| between_floats(value, source, finish, whole);
            match (to.count, from.count) {
                (2, 1) => Term::join(&[convert(line.input(2, from)?), convert(value)]),
                (1, 2) => return Err(line.lacking()),
                _ => each_element(from, [value], |[element]| convert(element)),
            }
        }
        _ => return Err(line.lacking()),
    };
    if result.bits() > 64 {
        return Err(line.lacking());
    }
    line.write(line.operand(0)?, result, sign_of(to))
}

fn saturate(value: Term<'_>, sign: Sign, to: Type) -> Term<'_> {
    let ((least, greatest), bits) = (limits(sign_of(to), to.bits), value.bits().max(to.bits));
    let value = value.resize(sign, bits).min(sign, greatest.min(limits(sign, bits).1));
    (if sign == Signed { value.max(sign, least) } else { value }).to(to.bits)
}

fn to_integer(value: Term<'_>, rounding: Rounding, to: Type) -> Term<'_> {
    let whole = match rounding {
        Rounding::Zero => value,
        _ => value.unary(Op::Float(FloatOp::Whole, rounding)),
    };
    let (sign, (least, greatest)) = (sign_of(to), limits(sign_of(to), to.bits));
    let is_low = whole.compares(LESS, least as f64);
    // The power of two above the greatest value is a float, which that may not be.
    let is_high = whole.compares(GREATER | EQUAL, 2.0 * (greatest / 2 + 1) as f64);
    let fitting = whole.unless(is_low | is_high | whole.is_nan(), 0.0);
    let converted = fitting.convert(Op::ToInteger(sign), to.bits.max(32)).to(to.bits);
    let number = converted.unless(is_low, least).unless(is_high, greatest);
    // Where either side has 64 bits, a NaN gives the highest bit alone.
    let is_wide = value.bits() == 64 || to.bits == 64;
    if is_wide { number.unless(value.is_nan(), 1u64 << (to.bits - 1)) } else { number }
}

/// A float of at least 32 bits that holds an integer, rounded to the digits of the result's format.
fn from_integer(value: Term<'_>, sign: Sign, finish: Finish) -> Term<'_> {
    let (digits, bits) = (finish.format.fraction + 1, finish.format.bits().max(32));
    let is_exact = value.bits() <= digits;
    let value = value.resize(sign, value.bits().max(32));
    if is_exact || finish.rounding == Rounding::Nearest && !finish.format.is_narrow() {
        return value.convert(Op::FromInteger(sign), bits);
    }
    // Cut to the float's digits first, so that converting is exact.
    let size = if sign == Signed { value.max(Signed, -value) } else { value };
    let excess = size.like(size.bits() - Format::native(value.to(bits)).fraction - 1);
    let dropped = (excess - size.unary(Op::LeadingZeros)).max(Signed, 0);
    let kept = size >> dropped << dropped;
    let mut float = kept.convert(Op::FromInteger(Unsigned), bits);
    if sign == Signed {
        float = float | value.is_negative().to(bits) << (bits - 1);
    }
    let is_inexact = !kept.equals(size);
    match finish.format.is_narrow() {
        // An odd last digit tells the rounding that follows that something was cut.
        true => float | is_inexact.to(bits),
        false => float + (is_inexact & is_away(float, finish.rounding)).to(bits),
    }
}

fn between_floats(
    value: Term<'_>,
    from: Format,
    finish: Finish,
    whole: Option<Rounding>,
) -> Term<'_> {
    // `.ftz` does nothing where the result is narrow.
    let (to, original) = (finish.format, value);
    let finish = Finish { flushes: finish.flushes && !to.is_narrow(), ..finish };
    let mut value = from.widen(from.flush_if(finish.flushes && from == Format::SINGLE, value));
    if let Some(rounding) = whole {
        value = value.unary(Op::Float(FloatOp::Whole, rounding));
    }
    let is_plain = !finish.saturates && !finish.is_rectified;
    // A NaN keeps its sign and its payload from a double, and where nothing but a move is needed.
    match (to, from) {
        (Format::DOUBLE, _) => Finish { flushes: false, ..finish }.output(to_double(value)),
        (Format::SINGLE, Format::DOUBLE) if is_plain => finish.apply(FloatOp::Convert, &[value]),
        (Format::SINGLE, Format::DOUBLE) => finish.output(finish.apply(FloatOp::Convert, &[value])),
        (Format::SINGLE, _)
            if is_plain && !finish.flushes && whole.is_none() && from != Format::HALF =>
        {
            value
        }
        (_, Format::DOUBLE) if is_plain => {
            let payload =
                (original >> (from.fraction - to.fraction)).to(to.bits()) & ones(to.fraction);
            let sign = (original >> (64 - to.bits())).to(to.bits()).sign_bit();
            finish
                .output(value)
                .unless(value.is_nan(), sign | payload | (to.infinity() | (to.least_normal() / 2)))
        }
        _ => finish.output(value),
    }
}

fn to_tf32<'m>(line: &Line<'m>, value: Term<'m>) -> Result<Term<'m>> {
    const DROPPED: u32 = 13;
    let (single, size) = (Format::SINGLE, value.magnitude());
    let stays_finite = line.has("satfinite");
    let Some(rounding) = line.rounding("") else {
        // Ties go away from zero. A GPU adds and cuts, with no care for a NaN.
        line.choice(&["rna"])?;
        let cut = value.unless(size.below(single.infinity()), value + (1 << (DROPPED - 1)))
            & !ones(DROPPED);
        let is_too_large = !cut.magnitude().below(single.infinity()) & u32::from(stays_finite);
        return Ok(cut.unless(is_too_large, cut - (1 << DROPPED)));
    };
    let kept = round_off(size, size.like(DROPPED), value, rounding) << DROPPED;
    let mut rounded =
        kept.min(Unsigned, single.infinity() - u64::from(stays_finite)) | value.sign_bit();
    if line.has("relu") {
        rounded = rounded.max(Signed, 0);
    }
    Ok(rounded.unless(value.is_nan(), single.nan()) & !ones(DROPPED))
}

fn pack(line: &Line<'_>) -> Result<()> {
    let small = line.one_of(&["u4", "s4", "u2", "s2"]);
    let (sign, bits) = match (small, line.types.first()) {
        (Some(name), _) => (
            if name.starts_with('s') { Signed } else { Unsigned },
            if name.ends_with('4') { 4 } else { 2 },
        ),
        (None, Some(&ty)) if ty.is_integer() && ty.bits <= 16 => (sign_of(ty), ty.bits),
        _ => return Err(line.lacking()),
    };
    line.choice(&["sat"])?;
    let [high, low] = line.inputs(Type::U32)?.map(|term| clamp(term, sign, bits) & ones(bits));
    let rest = if bits < 16 { line.input(3, Type::U32)? << (2 * bits) } else { low.like(0) };
    line.output(rest | high << bits | low)
}
