//! Logic, shifts and bit fields.

use super::line::{Line, sign_of};
use crate::ir::Sign::{Signed, Unsigned};
use crate::ir::builder::Term;
use crate::ir::{Op, Sign};
use crate::syntax::{Operand, Type};
use anywarp_hal::Result;

/// A shift by any amount of 32 bits. One of the width or more shifts every bit out.
fn shift_left<'m>(value: Term<'m>, amount: Term<'m>) -> Term<'m> {
    (value << amount.to(value.bits())).unless(!amount.below(value.bits()), 0)
}

fn shift_right<'m>(value: Term<'m>, sign: Sign, amount: Term<'m>) -> Term<'m> {
    let bits = value.bits();
    match sign {
        Signed => value.shift_right(sign, amount.min(Unsigned, bits - 1).to(bits)),
        Unsigned => (value >> amount.to(bits)).unless(!amount.below(bits), 0),
    }
}

/// A value of so many bits, whose lowest `count` are set.
fn low_ones(bits: u32, count: Term<'_>) -> Term<'_> {
    !shift_left(count.builder.constant(bits, u64::MAX), count)
}

pub(super) fn logic(line: &Line<'_>) -> Result<()> {
    let [ty] = line.types(|ty| ty.is_integer() || ty == Type::PREDICATE)?;
    let [a] = line.inputs(ty)?;
    line.output(match line.name {
        "not" => !a,
        "cnot" => a.equals(0).to(a.bits()),
        "and" => a & line.input(2, ty)?,
        "or" => a | line.input(2, ty)?,
        "xor" => a ^ line.input(2, ty)?,
        _ => {
            let &Operand::Integer(table) = line.operand(4)? else { return Err(line.lacking()) };
            by_table(table, &line.inputs::<3>(ty)?, a)
        }
    })
}

/// The function of `inputs` that has this truth table, in which the first input picks the half.
fn by_table<'m>(table: u64, inputs: &[Term<'m>], like: Term<'m>) -> Term<'m> {
    let Some((&first, rest)) = inputs.split_first() else { return like.like(-(table as i64 & 1)) };
    let (no, yes) = (by_table(table, rest, like), by_table(table >> (1 << rest.len()), rest, like));
    no ^ (first & (no ^ yes))
}

pub(super) fn shift(line: &Line<'_>) -> Result<()> {
    if line.name != "shf" {
        let ty = line.integer(&[16, 32, 64])?;
        let (value, amount) = (line.input(1, ty)?, line.input(2, Type::U32)?);
        let is_left = line.name == "shl";
        return line.output(match is_left {
            true => shift_left(value, amount),
            false => shift_right(value, sign_of(ty), amount),
        });
    }
    let [low, high, amount] = line.inputs(line.integer(&[32])?)?;
    let amount = limited(line, amount)?;
    let rest = amount.like(32) - amount;
    let (up, down) = if line.choice(&["l", "r"])? == "l" { (amount, rest) } else { (rest, amount) };
    line.output(shift_left(high, up) | shift_right(low, Unsigned, down))
}

/// An amount under `.clamp` or `.wrap`.
fn limited<'m>(line: &Line<'m>, amount: Term<'m>) -> Result<Term<'m>> {
    let clamps = line.choice(&["clamp", "wrap"])? == "clamp";
    Ok(if clamps { amount.min(Unsigned, 32) } else { amount & 31 })
}

pub(super) fn count(line: &Line<'_>) -> Result<()> {
    let ty = line.integer(&[32, 64])?;
    let [a] = line.inputs(ty)?;
    line.output(match line.name {
        "popc" => a.unary(Op::CountOnes).to(32),
        "clz" => a.unary(Op::LeadingZeros).to(32),
        "brev" => a.unary(Op::ReverseBits),
        _ => {
            let a = if sign_of(ty) == Signed { a ^ a.shift_right(Signed, ty.bits - 1) } else { a };
            let zeros = a.unary(Op::LeadingZeros).to(32);
            let found = if line.has("shiftamt") { zeros } else { zeros.like(ty.bits - 1) - zeros };
            found.unless(a.equals(0), -1)
        }
    })
}

pub(super) fn field(line: &Line<'_>) -> Result<()> {
    let ty = line.integer(if line.name.len() == 3 { &[32, 64] } else { &[32] })?;
    let ([a], bits, sign) = (line.inputs(ty)?, ty.bits, sign_of(ty));
    let byte = |at| line.input(at, Type::U32).map(|term| term & 255);
    // The lowest `length` bits, extended. None at all give 0.
    let extend = |value, length: Term<'_>| {
        let unused =
            a.builder.constant(32, bits.into()) - a.builder.term(length.value).min(Unsigned, bits);
        shift_right(shift_left(value, unused), sign, unused)
    };
    line.output(match line.name {
        "bfe" => extend(shift_right(a, sign, byte(2)?), byte(3)?),
        "bfi" => {
            let (into, start) = (line.input(2, ty)?, byte(3)?);
            let mask = shift_left(low_ones(bits, byte(4)?), start);
            into & !mask | shift_left(a, start) & mask
        }
        "szext" => extend(a, limited(line, line.input(2, ty)?)?),
        _ => {
            let clamps = line.choice(&["clamp", "wrap"])? == "clamp";
            let [start, length] =
                line.inputs(ty)?.map(|term| if clamps { term } else { term & 31 });
            shift_left(low_ones(32, length), start)
        }
    })
}

/// The position of the `offset`th set bit from `base` on, upwards or downwards.
pub(super) fn find_nth(line: &Line<'_>) -> Result<()> {
    let [mask, base, offset] = line.inputs(line.integer(&[32])?)?;
    let (is_down, wanted) = (offset.is_negative(), offset.max(Signed, -offset));
    // Downwards is upwards in a mirror.
    let mirror = |position| base.like(position).unless(is_down, base.like(position) ^ 31);
    let candidates =
        mask.unless(is_down, mask.unary(Op::ReverseBits)) & !low_ones(32, mirror(base));
    let position = [16, 8, 4, 2, 1].into_iter().fold(base.like(0), |position, step| {
        let before = (candidates & low_ones(32, position + step)).unary(Op::CountOnes);
        position.unless(before.below(wanted), position + step)
    });
    let found = mirror(position).unless(candidates.unary(Op::CountOnes).below(wanted), -1);
    let at_base = base.unless((shift_right(mask, Unsigned, base) & 1).equals(0), -1);
    line.output(found.unless(offset.equals(0), at_base))
}

/// The selectors that each mode of `prmt` stands for, by the last operand's two low bits.
const PERMUTATIONS: [(&str, u64); 6] = [
    ("f4e", 0x6543_5432_4321_3210),
    ("b4e", 0x0123_7012_6701_5670),
    ("rc8", 0x3333_2222_1111_0000),
    ("ecl", 0x3333_3222_3211_3210),
    ("ecr", 0x3210_2210_1110_0000),
    ("rc16", 0x3232_1010_3232_1010),
];

pub(super) fn permute(line: &Line<'_>) -> Result<()> {
    let [a, b, mut selectors] = line.inputs(line.integer(&[32])?)?;
    if let Some((_, table)) = PERMUTATIONS.iter().find(|(mode, _)| line.has(mode)) {
        selectors = (line.builder().constant(64, *table) >> ((selectors & 3) * 16).to(64)).to(32);
    }
    let byte = |at: u32| {
        let selector = selectors >> (4 * at);
        let byte = a.unless((selector & 4).is_set(), b) >> ((selector & 3) * 8);
        let its_sign = (byte << 24).shift_right(Signed, 31);
        (byte.unless((selector & 8).is_set(), its_sign) & 255) << (8 * at)
    };
    line.output((0..4).fold(a.like(0), |word, at| word | byte(at)))
}
