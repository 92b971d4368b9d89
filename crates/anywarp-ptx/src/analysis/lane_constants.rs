//! Finds the registers that depend on nothing but the lane's number. A shuffle whose sources are such
//! is a fixed permutation, which a processor does in an instruction or two.

use super::Analysis;
use crate::ir::{Instruction, Register, Value, fold};
use std::collections::HashMap;

pub(super) fn find(analysis: &Analysis<'_>) -> HashMap<Register, Vec<u64>> {
    let (function, mut known) = (analysis.function, HashMap::<_, Vec<u64>>::new());
    let writes = function.write_counts();
    for Instruction { op, results, operands, .. } in
        function.instructions().filter(|it| it.op.is_pure())
    {
        let (result, shape) = (results[0], analysis.shape(results[0]));
        let in_lane = |lane: u32| {
            let constant = |&value: &Value| match value {
                Value::Register(it) => {
                    Some(Value::constant(it.bits, known.get(&it)?[lane as usize]))
                }
                constant => Some(constant),
            };
            let value = match shape.zeros >= result.bits && shape.jump == 0 {
                true => Value::constant(
                    result.bits,
                    shape.stride.wrapping_mul((lane % shape.group).into()) as u64,
                ),
                false => fold(
                    op,
                    &operands.iter().map(constant).collect::<Option<Vec<_>>>()?,
                    result.bits,
                )?,
            };
            value.as_constant()
        };
        if writes[result.number] == 1
            && let Some(values) = (0..analysis.layout.lanes).map(in_lane).collect()
        {
            known.insert(result, values);
        }
    }
    known
}
