//! The shape of each operation's result.
//!
//! A result's base is always the operation applied to its operands' values in that same lane. So a
//! target needs none of these rules: it computes the bases, and takes the rest from the shape.

use super::{Layout, Shape};
use crate::ir::{Exchange, Instruction, Op, Special, ones, sign_extended};

pub(super) fn result(instruction: &Instruction, operands: &[Shape], layout: Layout) -> Shape {
    let uniform = Shape::flat(layout.lanes);
    let if_uniform =
        |at: usize| if operands[at].is_uniform(layout) { uniform } else { Shape::VARYING };
    match instruction.op {
        Op::Special(special) => of_special(special, layout),
        Op::Load { .. } | Op::Exchange(Exchange::Ballot) if operands[0].is_flat() => {
            Shape::flat(operands[0].group)
        }
        Op::ActiveLanes { .. } | Op::Barrier { .. } => uniform,
        Op::Exchange(Exchange::Shuffle) => if_uniform(2),
        Op::Exchange(Exchange::Match) => Shape::VARYING,
        Op::Exchange(_) => if_uniform(0),
        ref op if op.is_pure() => {
            // A rule that fails for large groups may hold for smaller ones, as `x / 16` does.
            let largest = operands.iter().map(|shape| shape.group).min().unwrap_or(1);
            let groups = std::iter::successors(Some(largest), |group| Some(group / 2));
            let in_groups = |group| {
                let operands: Option<Vec<_>> =
                    operands.iter().map(|it| it.regrouped(group)).collect();
                of_pure(instruction, &operands?, group)
            };
            groups
                .take_while(|&group| group >= Shape::LEAST_GROUP)
                .find_map(in_groups)
                .unwrap_or(Shape::VARYING)
        }
        _ => Shape::VARYING,
    }
}

fn of_special(special: Special, Layout { lanes, row }: Layout) -> Shape {
    match special {
        Special::Thread(_) if row == 1 => Shape::VARYING,
        Special::Thread(0) => Shape { stride: 1, zeros: row.ilog2(), ..Shape::flat(row) },
        Special::Thread(_) => Shape::flat(row),
        Special::BlockSize(0) => Shape { zeros: row.ilog2(), ..Shape::flat(lanes) },
        Special::Lane => Shape { stride: 1, zeros: 64, ..Shape::flat(lanes) },
        _ => Shape::flat(lanes),
    }
}

/// The operands are all in groups of this size.
fn of_pure(instruction: &Instruction, operands: &[Shape], group: u32) -> Option<Shape> {
    let bits = instruction.results[0].bits;
    let constant = |at: usize| instruction.operands[at].as_constant();
    let flat = |zeros: u32| Shape { zeros: zeros.min(64), ..Shape::flat(group) };
    let scaled = |it: Shape, by: u64| Shape {
        stride: it.stride.wrapping_mul(by as i64),
        jump: it.jump.wrapping_mul(by as i64),
        ..flat(it.zeros + by.trailing_zeros())
    };
    let sum = |a: Shape, b: Shape| {
        let (stride, jump) = (a.stride.wrapping_add(b.stride), a.jump | b.jump);
        (a.jump == 0 || b.jump == 0).then(|| Shape { stride, jump, ..flat(a.zeros.min(b.zeros)) })
    };
    // The bits that an operand with one value in each group is sure not to have.
    let clear = |at: usize| match constant(at) {
        Some(value) => !value,
        None => ones(operands[at].zeros),
    };
    let amount = || constant(1).map(|it| (it % u64::from(bits)) as u32);
    // For an operation that takes its operands either way round, the one that has a stride, and the
    // place of the other.
    let strided = || {
        [(0, 1), (1, 0)]
            .into_iter()
            .find(|&(_, other)| operands[other].is_flat())
            .map(|(at, other)| (operands[at], other))
    };
    let shape = match (&instruction.op, operands) {
        (Op::Copy, &[a]) => a,
        (Op::Add, &[a, b]) => sum(a, b)?,
        (Op::Sub, &[a, b]) => sum(a, scaled(b, u64::MAX))?,
        (Op::Mul, &[a, b]) => match (constant(0), constant(1)) {
            (_, Some(by)) => scaled(a, by),
            (Some(by), _) => scaled(b, by),
            _ => (a.is_flat() && b.is_flat()).then(|| flat(a.zeros + b.zeros))?,
        },
        (Op::ShiftLeft, &[a, b]) => match amount() {
            Some(amount) => scaled(a, 1 << amount),
            None => (a.is_flat() && b.is_flat()).then(|| flat(a.zeros))?,
        },
        (Op::ShiftRight(_), &[a, _]) if amount().is_some() => {
            let (amount, lane_bits) =
                (amount()?, a.lane_bits().filter(|it| it >> (bits - 1) == 0)?);
            let shifted = flat(a.zeros.saturating_sub(amount));
            match lane_bits >> amount {
                0 => shifted,
                _ if a.stride.trailing_zeros() >= amount => {
                    Shape { stride: a.stride >> amount, ..shifted }
                }
                _ => return None,
            }
        }
        (Op::Or | Op::Xor, &[a, b]) => {
            let (it, other) = strided()?;
            (it.lane_bits()? & !clear(other) == 0).then(|| sum(a, b))??
        }
        (Op::And, &[a, b]) => {
            let (it, other) = strided()?;
            let lane_bits = it.lane_bits()?;
            // A base that can only be 0 has all the zeros there are.
            let zeros = (ones(it.zeros) | clear(other)).trailing_ones().max(a.zeros.max(b.zeros));
            match constant(other) {
                _ if lane_bits & !clear(other) == 0 => flat(zeros),
                Some(mask) if lane_bits & !mask == 0 => Shape { zeros, ..it },
                _ => return None,
            }
        }
        // A bound that no group straddles has all of each on one side.
        (Op::Less(_), &[a, b]) if a.is_flat() != b.is_flat() => {
            let (it, other) = strided()?;
            let bound_zeros = match other {
                1 => b.zeros,
                _ => constant(0)?.wrapping_add(1).trailing_zeros(),
            };
            let top = it.lane_bits()?.ilog2();
            (top < bound_zeros && top + 1 < instruction.operands[0].bits()).then(|| flat(0))?
        }
        (Op::Select, &[condition, a, b]) if condition.is_flat() && a.jump == 0 && b.jump == 0 => {
            (a.stride == b.stride).then(|| a.meet(b))?
        }
        (Op::ExtendOffset, &[a]) => (a.stride.unsigned_abs() <= 1 << 24).then_some(a)?,
        (Op::Resize(_), &[a]) => match instruction.operands[0].bits() {
            from if from >= bits => a,
            from if a.lane_bits().is_some_and(|it| it >> (from - 1) == 0) => a,
            32 if (1..1 << 24).contains(&a.stride) => Shape { jump: -1 << 32, ..a },
            _ => return None,
        },
        _ => operands.iter().all(|it| it.is_flat()).then(|| flat(0))?,
    };
    // Arithmetic wraps at the result's width.
    let [stride, jump] = [shape.stride, shape.jump].map(|it| sign_extended(it as u64, bits));
    (bits > 1 || stride == 0).then_some(Shape { stride, jump, ..shape })
}
