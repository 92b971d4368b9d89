//! Copies into shared memory that a thread waits for later, and the barriers that live there.
//!
//! A copy is made at once, so waiting for it takes nothing. Only the checker knows it as under way.

use super::line::Line;
use super::memory::{self, accessed, update};
use crate::ir::builder::{Builder, Term};
use crate::ir::{End, Notice, Op, Register, Scope, Window, ones};
use crate::syntax::{Operand, Type};
use anywarp_hal::Result;

const SHARED: Option<Window> = Some(Window::Shared);

/// A barrier's word has the arrivals that are still awaited in this many low bits, and those of a whole
/// phase in as many more. Its highest bit is the phase's parity.
const COUNT_BITS: u32 = 20;

/// The checker has its own account of what a barrier orders. A fence would have it excuse far more.
fn fence(line: &Line<'_>) {
    if !line.is_checked() {
        line.builder().push(Op::Fence(Scope::Block), &[], &[]);
    }
}

pub(super) fn copy(line: &Line<'_>) -> Result<()> {
    line.choice(&["async"])?;
    match line.choice(&["ca", "cg", "commit_group", "wait_group", "wait_all", "mbarrier"])? {
        "commit_group" => line.tell(Notice::Commit, &[]),
        "wait_group" => line.tell(Notice::Wait, &[line.input(0, Type::U64)?]),
        "wait_all" => {
            line.tell(Notice::Commit, &[]);
            line.tell(Notice::Wait, &[line.builder().constant(64, 0)]);
        }
        "mbarrier" => {
            line.choice(&["arrive"])?;
            let address = accessed(Window::Shared, memory::shared_offset(line, 0)?);
            line.tell(Notice::Attach, &[address]);
            // Otherwise it raises the count by the one arrival that it makes.
            if line.has("noinc") {
                arrive(line, address, line.builder().constant(32, 1), false);
            }
        }
        _ => start_copy(line)?,
    }
    Ok(())
}

fn start_copy(line: &Line<'_>) -> Result<()> {
    let builder = line.builder();
    line.choice(&["global"])?;
    let to = accessed(Window::Shared, memory::shared_offset(line, 0)?);
    let (from, window) = memory::address(line, 1, builder.is_for_amd.then_some(Window::Global))?;
    let &Operand::Integer(bytes @ (4 | 8 | 16)) = line.operand(2)? else {
        return Err(line.invalid("the size is 4, 8 or 16"));
    };
    let has_policy = line.has("L2::cache_hint") && line.operand(line.operand_count() - 1).is_ok();
    line.modifier(|word| word.starts_with("L2::"));
    // The bytes that aren't read become zeros. A predicate in this place says that none is.
    let whole = builder.constant(32, bytes);
    let wanted = match line.operand_count() - usize::from(has_policy) {
        3 => whole,
        _ if matches!(line.operand(3)?, Operand::Not(_))
            || matches!(
                line.registers(line.operand(3)?).as_deref(),
                Some([Register { bits: 1, .. }])
            ) =>
        {
            whole.unless(line.input(3, Type::PREDICATE)?, 0)
        }
        _ => line.input(3, Type::U32)?,
    };
    let words = Vec::from_iter((0..bytes / 4).map(|_| builder.register(32)));
    let load = Op::Load { window, is_volatile: false };
    if wanted.value == whole.value {
        builder.push(load, &words, &[from]);
    } else {
        words.iter().for_each(|&word| builder.set(word, whole.like(0)));
        builder.when(!wanted.below(whole), || builder.push(load.clone(), &words, &[from]));
        builder
            .when((wanted - 1).below(whole - 1), || load_some(builder, &words, load, from, wanted));
    }
    let operands = Vec::from_iter([to].into_iter().chain(words.iter().map(|&it| builder.term(it))));
    builder.push(Op::Store { window: SHARED, is_volatile: false }, &[], &operands);
    line.tell(Notice::Copy(bytes as u32), &[to]);
    Ok(())
}

/// Reads the first `count` bytes of some words, which are zero so far. It is at least one.
fn load_some<'b>(
    builder: &'b Builder,
    words: &[Register],
    load: Op,
    from: Term<'b>,
    count: Term<'b>,
) {
    let (counter, again, after) = (builder.register(32), builder.block(), builder.block());
    let at = builder.term(counter);
    builder.set(counter, count.like(0));
    builder.end(End::Jump(again));
    builder.move_to(again);
    let byte = (from + at.to(64)).convert(load, 8).to(32) << (at << 3);
    for (&word, number) in words.iter().zip(0u32..) {
        builder.set(word, byte.unless(!(at >> 2).equals(number), 0) | builder.term(word));
    }
    builder.set(counter, at + 1);
    builder.end(End::Branch(at.below(count).value, again, after));
    builder.move_to(after);
}

/// Returns the barrier's word as it was before. A thread that `leaves` isn't awaited in later phases.
fn arrive<'b>(line: &Line<'_>, address: Term<'b>, count: Term<'b>, leaves: bool) -> Term<'b> {
    let (builder, count) = (address.builder, count.to(64));
    let change = update(64, &[count], |terms| {
        let word = terms[0] - terms[1] * (1 | u64::from(leaves) << COUNT_BITS);
        let next_phase = word ^ 1u64 << 63 | word >> COUNT_BITS & ones(COUNT_BITS);
        word.unless((word & ones(COUNT_BITS)).equals(0), next_phase)
    });
    fence(line);
    let atomic = Op::Atomic { window: SHARED, change, scope: Scope::Block };
    let before = builder.apply(atomic, &[address, count], 64);
    if line.is_checked() {
        let is_last = (before & ones(COUNT_BITS)).equals(count);
        builder.when(is_last, || line.tell(Notice::Phase, &[address]));
    }
    before
}

pub(super) fn barrier(line: &Line<'_>) -> Result<()> {
    let builder = line.builder();
    line.integer(&[64])?;
    let names =
        ["init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "pending_count"];
    let name = line.choice(&names)?;
    if name == "pending_count" {
        return line.output((line.input(1, Type::U64)? & ones(COUNT_BITS)).to(32));
    }
    // Every arrival releases, and every wait acquires.
    _ = (line.one_of(&["release", "acquire", "relaxed"]), line.has("cta"), line.has("noComplete"));
    let place = usize::from(!matches!(name, "init" | "inval"));
    let address = accessed(Window::Shared, memory::shared_offset(line, place)?);
    match name {
        "init" => {
            let word = line.input(1, Type::U32)?.to(64) * (1u64 << COUNT_BITS | 1);
            builder.push(Op::Store { window: SHARED, is_volatile: true }, &[], &[address, word]);
            Ok(())
        }
        "inval" => Ok(()),
        "arrive" | "arrive_drop" => {
            let has_count = line.operand_count() > 2;
            let count = if has_count { line.input(2, Type::U32)? } else { builder.constant(32, 1) };
            line.output(arrive(line, address, count, name == "arrive_drop"))
        }
        _ => {
            let awaited = match line.has("parity") {
                true => line.input(2, Type::U32)?.to(64) << 63,
                false => line.input(2, Type::U64)?,
            };
            // A last operand is a hint of how long to wait.
            _ = line.operand(3);
            let word = address.convert(Op::Load { window: SHARED, is_volatile: true }, 64);
            let has_ended = (word ^ awaited).is_negative();
            fence(line);
            line.tell(Notice::Poll, &[address.unless(!has_ended, 0)]);
            line.output(has_ended)
        }
    }
}
