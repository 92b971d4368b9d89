//! Comparing and choosing.

use super::formats::Format;
use super::line::{Line, sign_of};
use crate::ir::builder::Term;
use crate::ir::{EQUAL, GREATER, LESS, Sign, UNORDERED};
use crate::syntax::{Kind, Type};
use anywarp_hal::Result;

pub(super) fn integers<'m>(name: &str, sign: Sign, a: Term<'m>, b: Term<'m>) -> Option<Term<'m>> {
    let sign = if matches!(name, "lo" | "ls" | "hi" | "hs") { Sign::Unsigned } else { sign };
    Some(match name {
        "eq" => a.equals(b),
        "ne" => !a.equals(b),
        "lt" | "lo" => a.less(sign, b),
        "le" | "ls" => !b.less(sign, a),
        "gt" | "hi" => b.less(sign, a),
        "ge" | "hs" => !a.less(sign, b),
        _ => return None,
    })
}

/// The outcomes for which a comparison of floats holds.
fn outcomes(name: &str) -> Option<u8> {
    Some(match name {
        "eq" => EQUAL,
        "ne" => LESS | GREATER,
        "lt" => LESS,
        "le" => LESS | EQUAL,
        "gt" => GREATER,
        "ge" => GREATER | EQUAL,
        "num" => LESS | EQUAL | GREATER,
        "nan" => UNORDERED,
        _ => outcomes(name.strip_suffix('u').filter(|name| name.len() == 2)?)? | UNORDERED,
    })
}

pub(super) fn compare(line: &Line<'_>) -> Result<()> {
    let is_number = |ty: Type| ty.is_integer() || ty.is_float();
    let [to, ty] = match line.name {
        "setp" => line.types(is_number).map(|[ty]| [Type::PREDICATE, ty])?,
        _ => line.types(is_number)?,
    };
    let (name, flushes) = (line.modifier(|_| true).unwrap_or_default(), line.has("ftz"));
    let [a, b] = line.inputs(ty)?;
    let holds = |at| {
        let [a, b] = [a, b].map(|term| term.part(at, ty.bits));
        let Some(format) = Format::of(ty) else { return integers(name, sign_of(ty), a, b) };
        let [a, b] = [a, b].map(|term| format.widen(format.flush_if(flushes, term)));
        Some(a.compares(outcomes(name)?, b))
    };
    let all: Option<Vec<_>> = (0..ty.count).map(holds).collect();
    let all = all.ok_or_else(|| line.lacking())?;
    let joiner = line.one_of(&["and", "or", "xor"]);
    let other = joiner.map(|_| line.input(3, Type::PREDICATE)).transpose()?;
    let joined = |holds| match (joiner, other) {
        (Some("and"), Some(other)) => other & holds,
        (Some("or"), Some(other)) => other | holds,
        (_, Some(other)) => other ^ holds,
        (_, None) => holds,
    };
    if to == Type::PREDICATE {
        return line
            .outputs(joined(all[0]), || joined(all.get(1).copied().unwrap_or_else(|| !all[0])));
    }
    let (bits, truth) = (to.width() / ty.count, Format::of(to).map_or(u64::MAX, Format::one));
    if bits < 16 {
        return Err(line.lacking());
    }
    let value = |&holds| line.builder().constant(bits, 0).unless(joined(holds), truth);
    line.output(Term::join(&Vec::from_iter(all.iter().map(value))))
}

pub(super) fn select(line: &Line<'_>) -> Result<()> {
    let (ty, condition) = match (line.name, &line.types[..]) {
        ("selp", &[ty]) => (ty, line.input(3, Type::PREDICATE)?),
        ("slct", &[ty, Type::F32]) => {
            let tested = Format::SINGLE.flush_if(line.has("ftz"), line.input(3, Type::F32)?);
            (ty, tested.compares(GREATER | EQUAL, 0.0))
        }
        ("slct", &[ty, of]) if of.kind == Kind::Signed => (ty, !line.input(3, of)?.is_negative()),
        _ => return Err(line.lacking()),
    };
    let [yes, no] = line.inputs(ty)?;
    line.output(no.unless(condition, yes))
}
