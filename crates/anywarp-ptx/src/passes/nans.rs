//! A GPU's arithmetic gives one NaN only, and making sure of that after each operation would double
//! its cost. This pass puts it off until something can tell one NaN from another.

use super::graph::reached;
use crate::ir::{FloatOp, Function, Instruction, Native, Op, Value};

/// The operands that an instruction hands on unchanged.
fn passed_on(instruction: &Instruction) -> Option<&[Value]> {
    match instruction.op {
        Op::Copy => Some(&instruction.operands),
        Op::Select => Some(&instruction.operands[1..]),
        _ => None,
    }
}

/// A format whose NaNs are made canonical.
#[derive(Clone, Copy)]
enum Format {
    Single,
    /// One half, or a pair, which the width tells apart.
    Halves,
}

impl Format {
    fn canonical(self) -> Op {
        match self {
            Self::Single => Op::CanonicalNan,
            Self::Halves => Op::Native(Native::CanonicalHalves),
        }
    }

    fn is_canonical(self, op: &Op) -> bool {
        matches!(
            (self, op),
            (Self::Single, Op::CanonicalNan) | (Self::Halves, Op::Native(Native::CanonicalHalves))
        )
    }

    fn has_nan(self, bits: u64) -> bool {
        match self {
            Self::Single => f32::from_bits(bits as u32).is_nan(),
            Self::Halves => [bits, bits >> 16].iter().any(|half| half & 0x7fff > 0x7c00),
        }
    }

    fn treats_nans_alike(self, instruction: &Instruction) -> bool {
        let narrows = instruction.results.first().is_some_and(|it| it.bits == 16);
        match (self, &instruction.op) {
            (Self::Single, Op::Float(op, _)) => *op != FloatOp::Convert,
            (Self::Single, Op::CompareFloats(_) | Op::ToInteger(_)) => true,
            (Self::Single, Op::Native(Native::Approximate(_))) => true,
            (Self::Single, Op::Native(Native::Half(FloatOp::Convert))) => narrows,
            (Self::Halves, Op::Native(Native::Half(op))) => *op != FloatOp::Convert || !narrows,
            (_, op) => self.is_canonical(op),
        }
    }
}

pub(super) fn defer(function: &mut Function) {
    for format in [Format::Single, Format::Halves] {
        if function.instructions().any(|it| format.is_canonical(&it.op)) {
            defer_in(format, function);
        }
    }
}

fn defer_in(format: Format, function: &mut Function) {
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
                Value::Constant { value, .. } if format.has_nan(value) => {
                    raw.extend(results.clone());
                }
                Value::Constant { .. } => {}
            }),
            (None, op) if format.is_canonical(op) => computed.extend(results),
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
            if stays_deferred && format.is_canonical(&instruction.op) {
                instruction.op = Op::Copy;
            } else if !stays_deferred && !format.treats_nans_alike(&instruction) {
                for value in &mut instruction.operands {
                    if value.as_register().is_some_and(|it| is_deferred(it.number)) {
                        let canonical = function.new_register(value.bits());
                        let copy = Instruction::copy(
                            canonical,
                            std::mem::replace(value, canonical.into()),
                        );
                        block.instructions.push(Instruction { op: format.canonical(), ..copy });
                    }
                }
            }
            block.instructions.push(instruction);
        }
    }
    function.blocks = blocks;
}
