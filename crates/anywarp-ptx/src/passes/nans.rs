//! A GPU's arithmetic gives one NaN only, and making sure of that after each operation would double
//! its cost. This pass puts it off until something can tell one NaN from another.

use super::graph::reached;
use crate::ir::{FloatOp, Function, Instruction, Op, Value};

/// The operands that an instruction hands on unchanged.
fn passed_on(instruction: &Instruction) -> Option<&[Value]> {
    match instruction.op {
        Op::Copy => Some(&instruction.operands),
        Op::Select => Some(&instruction.operands[1..]),
        _ => None,
    }
}

fn treats_nans_alike(op: &Op) -> bool {
    match op {
        Op::Float(op, _) => *op != FloatOp::Convert,
        _ => matches!(op, Op::CompareFloats(_) | Op::ToInteger(_) | Op::CanonicalNan),
    }
}

pub(super) fn defer(function: &mut Function) {
    // The registers that may hold bits from anywhere, and those that may hold a result of arithmetic.
    let mut copies = vec![Vec::new(); function.registers];
    let mut raw =
        Vec::from_iter(function.params.iter().chain(&function.results).map(|it| it.number));
    let mut computed = Vec::new();
    for instruction in function.instructions() {
        let results = instruction.results.iter().map(|it| it.number);
        match (passed_on(instruction), &instruction.op) {
            (Some(values), _) => values.iter().for_each(|value| match *value {
                Value::Register(from) => copies[from.number].extend(results.clone()),
                Value::Constant { value, .. } if f32::from_bits(value as u32).is_nan() => {
                    raw.extend(results.clone());
                }
                Value::Constant { .. } => {}
            }),
            (None, Op::CanonicalNan) => computed.extend(results),
            (None, _) => raw.extend(results),
        }
    }
    let (is_raw, is_computed) = (reached(&copies, raw), reached(&copies, computed));
    let is_deferred = |number: usize| is_computed[number] && !is_raw[number];

    let mut blocks = std::mem::take(&mut function.blocks);
    for block in &mut blocks {
        for mut instruction in std::mem::take(&mut block.instructions) {
            let stays_deferred =
                instruction.results.first().is_some_and(|it| is_deferred(it.number));
            if stays_deferred && matches!(instruction.op, Op::CanonicalNan) {
                instruction.op = Op::Copy;
            } else if !stays_deferred && !treats_nans_alike(&instruction.op) {
                for value in &mut instruction.operands {
                    if value.as_register().is_some_and(|it| is_deferred(it.number)) {
                        let canonical = function.new_register(32);
                        let copy = Instruction::copy(
                            canonical,
                            std::mem::replace(value, canonical.into()),
                        );
                        block.instructions.push(Instruction { op: Op::CanonicalNan, ..copy });
                    }
                }
            }
            block.instructions.push(instruction);
        }
    }
    function.blocks = blocks;
}
