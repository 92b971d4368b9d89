//! Checks that a program is well formed, so that the passes and the targets needn't.

use super::{
    Atomic, End, Exchange, FloatOp, Function, Instruction, Native, Op, Program, Special, Value,
};
use anywarp_hal::{Cause, Error, Result};

pub(crate) fn verify(program: &Program) -> Result<()> {
    program.functions.iter().try_for_each(|function| verify_function(program, function))
}

fn verify_function(program: &Program, function: &Function) -> Result<()> {
    let broken = |what: &dyn std::fmt::Display| {
        let message = format!("`{}` was translated wrongly, at `{what}`", function.name);
        Err(Error::new(Cause::Compile, message).note("this is a bug in anywarp; please report it"))
    };
    for block in &function.blocks {
        for instruction in &block.instructions {
            let mut registers = instruction.reads().chain(instruction.results.iter().copied());
            if !is_typed(program, instruction) || registers.any(|r| r.number >= function.registers)
            {
                return broken(instruction);
            }
            if let Op::Atomic { change: Atomic::Update(update), .. } = &instruction.op {
                verify_function(program, update)?;
            }
        }
        if block.end.targets().any(|target| target == 0 || target >= function.blocks.len())
            || matches!(block.end, End::Branch(condition, ..) if condition.bits() != 1)
        {
            return broken(&format_args!("{:?}", block.end));
        }
    }
    Ok(())
}

fn is_typed(program: &Program, instruction: &Instruction) -> bool {
    let takes = Vec::from_iter(instruction.operands.iter().copied().map(Value::bits));
    let gives = Vec::from_iter(instruction.results.iter().map(|register| register.bits));
    if !takes.iter().chain(&gives).all(|bits| matches!(bits, 1 | 8 | 16 | 32 | 64)) {
        return false;
    }
    let lanes = program.lanes;
    let are = |all: &[u32], bits: u32| all.iter().all(|&other| other == bits);
    let are_words = |all: &[u32]| all.first().is_some_and(|&bits| bits >= 8 && are(all, bits));
    match (&instruction.op, &takes[..], &gives[..]) {
        (Op::Copy | Op::CountOnes | Op::LeadingZeros | Op::ReverseBits, [a], [to]) => a == to,
        (Op::Add | Op::Sub | Op::Mul | Op::Div(_) | Op::Min(_) | Op::Max(_), [_, _], &[to])
        | (Op::And | Op::Or | Op::Xor | Op::ShiftLeft | Op::ShiftRight(_), [_, _], &[to]) => {
            are(&takes, to)
        }
        (Op::Equal | Op::Less(_), [a, b], [1]) => a == b,
        (Op::Select, [1, a, b], [to]) => a == to && b == to,
        (Op::Resize(_), [_], [_]) | (Op::ExtendOffset, [32], [64]) => true,
        (Op::Float(FloatOp::Convert, _), [a @ (32 | 64)], [to @ (32 | 64)]) => a != to,
        (Op::Float(op, _), _, &[to @ (32 | 64)]) => {
            let count = match op {
                FloatOp::Sqrt | FloatOp::Whole => 1,
                FloatOp::Fma => 3,
                _ => 2,
            };
            *op != FloatOp::Convert && takes.len() == count && are(&takes, to)
        }
        (Op::CompareFloats(_), [a @ (32 | 64), b], [1]) => a == b,
        (Op::ToInteger(_) | Op::FromInteger(_), [32 | 64], [32 | 64]) => true,
        (Op::CanonicalNan, [32], [32]) => true,
        (Op::Native(Native::Half(FloatOp::Convert)), &[from], &[to]) => from + to == 48,
        (Op::Native(Native::Variable(_)), [], [64])
        | (Op::Native(Native::ComputeUnit), [], [32]) => true,
        (Op::Native(_), [_, ..], &[to @ (16 | 32)]) => are(&takes, to),
        (Op::Special(special), [], &[to]) => {
            to == if matches!(special, Special::Start(_)) { 64 } else { 32 }
        }
        (Op::Load { .. }, [64], values) | (Op::Store { .. }, [64, values @ ..], []) => {
            are_words(values)
        }
        (Op::Atomic { change: Atomic::Update(update), .. }, [64, rest @ ..], &[to]) => {
            let params = update.params.iter().map(|register| register.bits);
            update.blocks.len() == 1
                && params.eq([to].into_iter().chain(rest.iter().copied()))
                && matches!(update.results[..], [new] if new.bits == to)
        }
        (Op::Atomic { change: Atomic::CompareAndSwap, .. }, [64, a, b], [to]) => a == to && b == to,
        (Op::Atomic { .. }, [64, a @ (32 | 64)], [to]) => a == to,
        (&Op::Call(callee), ..) => program.functions.get(callee).is_some_and(|callee| {
            callee.params.iter().map(|register| register.bits).eq(takes.iter().copied())
                && callee.results.iter().map(|register| register.bits).eq(gives.iter().copied())
        }),
        (Op::Library { signature, .. }, ..) => {
            let letters = signature.trim_start_matches('v').len();
            letters == takes.len() + gives.len() && takes.iter().chain(&gives).all(|&b| b >= 32)
        }
        (Op::Service(_), _, [] | [64]) => takes.len() <= 3 && are(&takes, 64),
        (Op::ActiveLanes { .. }, [], &[to]) => to == lanes,
        (Op::Exchange(kind), &[members, ref rest @ ..], _) if members == lanes => {
            match (kind, rest, &gives[..]) {
                (Exchange::Meet, [], []) | (Exchange::Shuffle, [32, 32], [32]) => true,
                (Exchange::Ballot, [1], &[to]) | (Exchange::Match, [32 | 64], &[to]) => to == lanes,
                (Exchange::Meet | Exchange::Shuffle | Exchange::Ballot | Exchange::Match, ..) => {
                    false
                }
                (_, takes, gives) => takes == [32] && gives == [32],
            }
        }
        (Op::Permute, [32, 32], [32]) | (Op::Notice(_), [] | [64], []) => true,
        (Op::Regroup, [32], []) => true,
        (Op::Barrier { .. }, [32, 32, 1], [] | [32]) => true,
        (
            Op::Fence(_) | Op::GridBarrier | Op::Poll { .. } | Op::Pause | Op::Enter | Op::Leave,
            [],
            [],
        ) => true,
        _ => false,
    }
}
