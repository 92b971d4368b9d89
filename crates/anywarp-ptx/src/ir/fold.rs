//! Evaluates integer operations on constants.

use super::{Op, Sign, Value};

/// A number whose low `bits` are set.
pub(crate) fn ones(bits: u32) -> u64 {
    u64::MAX.checked_shr(64 - bits.min(64)).unwrap_or(0)
}

pub(crate) fn sign_extended(value: u64, bits: u32) -> i64 {
    let unused = 64 - bits.clamp(1, 64);
    (value << unused) as i64 >> unused
}

/// The result, of so many bits, if it is a constant or one of the operands.
pub(crate) fn fold(op: &Op, operands: &[Value], bits: u32) -> Option<Value> {
    let constant = |at: usize| operands.get(at)?.as_constant();
    let all = ones(bits);
    match (op, constant(0), constant(1)) {
        (Op::Resize(_), ..) if operands[0].bits() == bits => return Some(operands[0]),
        (Op::Select, Some(condition), _) => return Some(operands[2 - usize::from(condition != 0)]),
        (Op::Add | Op::Sub | Op::Or | Op::Xor | Op::ShiftLeft | Op::ShiftRight(_), _, Some(0))
        | (Op::Mul, _, Some(1))
        | (Op::And | Op::Mul, Some(0), _) => return Some(operands[0]),
        (Op::Add | Op::Or | Op::Xor, Some(0), _) | (Op::And | Op::Mul, _, Some(0)) => {
            return Some(operands[1]);
        }
        (Op::And, _, Some(mask)) if mask == all => return Some(operands[0]),
        (Op::And, Some(mask), _) if mask == all => return Some(operands[1]),
        _ => {}
    }
    let a = constant(0)?;
    let number = |at: usize, sign: Sign| {
        constant(at).map(|value| match sign {
            Sign::Signed => i128::from(sign_extended(value, operands[at].bits())),
            Sign::Unsigned => i128::from(value),
        })
    };
    let amount = || Some(constant(1)? % u64::from(bits));
    let value = match *op {
        Op::Copy => a,
        Op::Add => a.wrapping_add(constant(1)?),
        Op::Sub => a.wrapping_sub(constant(1)?),
        Op::Mul => a.wrapping_mul(constant(1)?),
        Op::Div(sign) => number(0, sign)?.checked_div(number(1, sign)?)? as u64,
        Op::And => a & constant(1)?,
        Op::Or => a | constant(1)?,
        Op::Xor => a ^ constant(1)?,
        Op::ShiftLeft => a << amount()?,
        Op::ShiftRight(sign) => (number(0, sign)? >> amount()?) as u64,
        Op::Min(sign) => number(0, sign)?.min(number(1, sign)?) as u64,
        Op::Max(sign) => number(0, sign)?.max(number(1, sign)?) as u64,
        Op::Equal => (a == constant(1)?).into(),
        Op::Less(sign) => (number(0, sign)? < number(1, sign)?).into(),
        Op::Select => constant(2 - usize::from(a != 0))?,
        Op::Resize(sign) => number(0, sign)? as u64,
        Op::ExtendOffset => number(0, Sign::Signed)? as u64,
        _ => return None,
    };
    Some(Value::constant(bits, value))
}
