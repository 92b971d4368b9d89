//! Floating-point arithmetic whose results are defined to the bit.

use super::formats::{Format, odd_sum};
use super::line::{Line, each_element};
use crate::ir::builder::Term;
use crate::ir::{FloatOp, GREATER, Native, Op, Rounding, UNORDERED};
use crate::syntax::Type;
use anywarp_hal::Result;

/// The instruction's one type, which is a float.
pub(super) fn float_type(line: &Line<'_>) -> Result<(Type, Format)> {
    let [ty] = line.types(Type::is_float)?;
    Ok((ty, Format::of(ty).ok_or_else(|| line.lacking())?))
}

/// What the modifiers say of a result.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    pub(super) format: Format,
    pub(super) rounding: Rounding,
    pub(super) flushes: bool,
    /// `.sat`: to between 0 and 1.
    pub(super) saturates: bool,
    /// `.relu`: to at least 0.
    pub(super) is_rectified: bool,
    pub(super) stays_finite: bool,
}

impl Finish {
    pub(super) fn of(line: &Line<'_>, format: Format) -> Self {
        Self {
            format,
            rounding: line.rounding("").unwrap_or(Rounding::Nearest),
            flushes: line.has("ftz"),
            saturates: line.has("sat"),
            is_rectified: format.is_narrow() && line.has("relu"),
            stays_finite: format.is_narrow() && line.has("satfinite"),
        }
    }

    /// An operand, in at least 32 bits.
    pub(super) fn input(self, value: Term<'_>) -> Term<'_> {
        self.format.widen(self.format.flush_if(self.flushes, value))
    }

    /// The same for `.approx`. With `.ftz`, a double's low 32 bits count as zeros, even those of a NaN.
    pub(super) fn rough_input(self, value: Term<'_>) -> Term<'_> {
        let is_cut = self.flushes && self.format == Format::DOUBLE;
        self.input(if is_cut { value & (u64::MAX << 32) } else { value })
    }

    /// The result, from a value of at least 32 bits. Only a narrow format's is still to be rounded.
    pub(super) fn output(self, mut value: Term<'_>) -> Term<'_> {
        if self.saturates {
            value = value.unless(value.compares(GREATER, 1.0), 1.0);
            value = value.unless(!value.compares(GREATER, 0.0), 0.0);
        }
        if self.is_rectified {
            value = value.unless(!value.compares(GREATER | UNORDERED, 0.0), 0.0);
        }
        let narrow = |value| self.format.narrow(value, self.rounding, self.stays_finite);
        let result = match self.format {
            Format::DOUBLE => value,
            Format::SINGLE => value.unary(Op::CanonicalNan),
            _ if self.flushes => return self.flush_tiny(narrow(value), narrow(twice(value))),
            _ => narrow(value),
        };
        self.format.flush_if(self.flushes, result)
    }

    /// A result is flushed if it would be subnormal with all its digits. One that is just below the
    /// least normal number has one digit fewer, and may have been rounded up to that, so the test is
    /// on what the operation gives for twice as much.
    fn flush_tiny<'m>(self, result: Term<'m>, doubled: Term<'m>) -> Term<'m> {
        result.unless(doubled.magnitude().below(2 * self.format.least_normal()), result.sign_bit())
    }

    /// An operation whose result has this format, or is to be narrowed to it.
    pub(super) fn apply<'m>(self, op: FloatOp, operands: &[Term<'m>]) -> Term<'m> {
        let (builder, bits) = (operands[0].builder, self.format.bits().max(32));
        let result = builder.apply(Op::Float(op, self.rounding), operands, bits);
        // A sum that is so small is exact, and a root never is so small.
        let may_round_up =
            matches!(op, FloatOp::Mul | FloatOp::Div | FloatOp::Fma | FloatOp::Convert);
        if !(may_round_up && self.flushes && self.format == Format::SINGLE) {
            return result;
        }
        let scale =
            |(at, &operand): (usize, &Term<'m>)| if at == 1 { operand } else { twice(operand) };
        let doubled = Vec::from_iter(operands.iter().enumerate().map(scale));
        self.flush_tiny(result, builder.apply(Op::Float(op, self.rounding), &doubled, bits))
    }
}

fn twice(value: Term<'_>) -> Term<'_> {
    value.float(FloatOp::Add, value)
}

pub(super) fn to_double(value: Term<'_>) -> Term<'_> {
    if value.bits() == 64 {
        value
    } else {
        value.convert(Op::Float(FloatOp::Convert, Rounding::Nearest), 64)
    }
}

/// A narrow format's sums and products are formed in 32 bits. That has more than twice their digits,
/// so rounding twice does no harm.
pub(super) fn arithmetic(line: &Line<'_>) -> Result<()> {
    let (ty, format) = float_type(line)?;
    let finish = Finish::of(line, format);
    if format.is_narrow() && finish.rounding != Rounding::Nearest {
        return Err(line.lacking());
    }
    let op = match line.name {
        "add" => FloatOp::Add,
        "sub" => FloatOp::Sub,
        "mul" => FloatOp::Mul,
        _ => FloatOp::Fma,
    };
    if let Some(result) = on_native_halves(line, ty, finish, op)? {
        return line.output(result);
    }
    if op == FloatOp::Fma {
        return line.output(each_element(ty, line.inputs(ty)?, |all| fused(finish, all)));
    }
    line.output(each_element(ty, line.inputs::<2>(ty)?, |operands| {
        finish.output(finish.apply(op, &operands.map(|operand| finish.input(operand))))
    }))
}

/// The result as one instruction of the target's, if it has one.
fn on_native_halves<'m>(
    line: &Line<'m>,
    ty: Type,
    finish: Finish,
    op: FloatOp,
) -> Result<Option<Term<'m>>> {
    let Finish { format, flushes, saturates, is_rectified, stays_finite, .. } = finish;
    if !format.is_native_half(line.builder())
        || flushes
        || saturates
        || is_rectified
        || stays_finite
    {
        return Ok(None);
    }
    let count = if op == FloatOp::Fma { 3 } else { 2 };
    let operands = (1..=count).map(|at| line.input(at, ty)).collect::<Result<Vec<_>>>()?;
    let result = line.builder().native(Native::Half(op), &operands, ty.width());
    Ok(Some(result.unary(Op::Native(Native::CanonicalHalves))))
}

fn fused(finish: Finish, operands: [Term<'_>; 3]) -> Term<'_> {
    let operands = operands.map(|operand| finish.input(operand));
    if !finish.format.is_narrow() {
        return finish.output(finish.apply(FloatOp::Fma, &operands));
    }
    let builder = operands[0].builder;
    if builder.is_for_amd {
        // Directed rounding is cheap there. Of the floats on either side, the odd one rounds as the
        // exact result does.
        let [below, above] = [Rounding::Down, Rounding::Up]
            .map(|rounding| builder.apply(Op::Float(FloatOp::Fma, rounding), &operands, 32));
        return finish.output(above.unless(below.to(1), below));
    }
    // The product must be exact, and one of two bfloat16s can leave the range of 32 bits.
    let [a, b, c] = if finish.format == Format::HALF { operands } else { operands.map(to_double) };
    finish.output(odd_sum(a.float(FloatOp::Mul, b), c))
}

/// The approximate forms get the exact result, which is within their bounds.
pub(super) fn quotient_or_root(line: &Line<'_>) -> Result<()> {
    let (ty, format) = float_type(line)?;
    if format.is_narrow() || ty.count > 1 {
        return Err(line.lacking());
    }
    let (finish, accuracy) = (Finish::of(line, format), line.one_of(&["approx", "full"]));
    let a = line.input(1, ty)?;
    let a = if accuracy == Some("approx") { finish.rough_input(a) } else { finish.input(a) };
    line.output(finish.output(match line.name {
        "sqrt" => finish.apply(FloatOp::Sqrt, &[a]),
        "rcp" => finish.apply(FloatOp::Div, &[a.like(1.0), a]),
        _ => {
            let mut b = finish.input(line.input(2, ty)?);
            if accuracy == Some("approx") {
                // The manual promises that a divisor beyond 2^126 acts as an infinity.
                let is_huge = b.magnitude().compares(GREATER, 2f64.powi(126));
                b = b.unless(is_huge, b.sign_bit() | format.infinity());
            }
            finish.apply(FloatOp::Div, &[a, b])
        }
    }))
}

pub(super) fn min_or_max(line: &Line<'_>) -> Result<()> {
    let (ty, format) = float_type(line)?;
    let (finish, keeps_nan) = (Finish::of(line, format), line.has("NaN"));
    let by_magnitude = line.has("xorsign") && line.has("abs");
    let op = if line.name == "min" { FloatOp::Min } else { FloatOp::Max };
    if !keeps_nan
        && !by_magnitude
        && let Some(result) = on_native_halves(line, ty, finish, op)?
    {
        return line.output(result);
    }
    line.output(each_element(ty, line.inputs(ty)?, |operands @ [first, second]| {
        let [a, b] = operands.map(|operand| finish.input(operand));
        let sign = || (first ^ second).sign_bit().to(a.bits()) << (a.bits() - first.bits());
        let mut chosen = match by_magnitude {
            true => a.magnitude().float(op, b.magnitude()) | sign(),
            false => a.float(op, b),
        };
        if keeps_nan {
            chosen = chosen.unless(a.compares(UNORDERED, b), -1);
        }
        finish.output(chosen)
    }))
}

pub(super) fn change_sign(line: &Line<'_>) -> Result<()> {
    let (ty, format) = float_type(line)?;
    if line.name == "copysign" {
        let [sign, size] = line.inputs(ty)?;
        return line.output(sign.sign_bit() | size.magnitude());
    }
    let flushes = line.has("ftz");
    line.output(each_element(ty, line.inputs(ty)?, |[value]| {
        let value = format.flush_if(flushes, value);
        let changed =
            if line.name == "abs" { value.magnitude() } else { value ^ (format.nan() + 1) };
        match format {
            Format::DOUBLE => changed,
            Format::SINGLE => changed.unary(Op::CanonicalNan),
            _ => changed.unless(format.is_nan(value), format.nan()),
        }
    }))
}

pub(super) fn test(line: &Line<'_>) -> Result<()> {
    let (ty, format) = float_type(line)?;
    let (size, infinity) = (line.input(1, ty)?.magnitude(), format.infinity());
    let is_subnormal = || (size - 1).below(format.least_normal() - 1);
    line.output(match line.modifier(|_| true) {
        Some("finite") => size.below(infinity),
        Some("infinite") => size.equals(infinity),
        Some("number") => !size.above(infinity),
        Some("notanumber") => size.above(infinity),
        // Zero counts as normal.
        Some("normal") => size.below(infinity) & !is_subnormal(),
        Some("subnormal") => is_subnormal(),
        _ => return Err(line.lacking()),
    })
}
