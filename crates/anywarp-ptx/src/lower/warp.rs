//! Barriers, and what a warp's lanes do together.
//!
//! A mask has 32 bits in PTX, and in a warp of 64 names lanes of the thread's own half. For such
//! warps our headers write the same instructions with `.wide`, whose masks have 64 bits.

use super::line::{Line, sign_of};
use crate::ir::Sign::{Signed, Unsigned};
use crate::ir::builder::Term;
use crate::ir::{Exchange, Op, Special};
use crate::syntax::Type;
use anywarp_hal::Result;

/// The lanes that an instruction is about.
#[derive(Clone, Copy)]
struct Span<'m> {
    /// How many there are, which is also the width of its masks.
    bits: u32,
    /// The lowest.
    first: Term<'m>,
    /// The lanes of the whole warp.
    lanes: u32,
}

impl<'m> Span<'m> {
    fn of(line: &Line<'m>) -> Self {
        let (lanes, lane) = (line.lanes(), line.builder().special(Special::Lane));
        let bits = if lanes == 64 && line.has("wide") { 64 } else { 32 };
        Self { bits, first: lane & (lanes - bits), lanes }
    }

    fn active(self, regroups: bool) -> Term<'m> {
        self.own(self.first.builder.apply(Op::ActiveLanes { regroups }, &[], self.lanes))
    }

    /// Its part of a mask of the whole warp.
    fn own(self, mask: Term<'m>) -> Term<'m> {
        (mask >> self.first.to(self.lanes)).to(self.bits)
    }

    /// The lanes that take part, as a mask of the whole warp. An old instruction with no `.sync` has
    /// no such operand, and takes those that are there.
    fn members(self, line: &Line<'m>, at: usize) -> Result<Term<'m>> {
        let mask = if line.has("sync") {
            line.input(at, Type::unsigned(self.bits))?
        } else {
            self.active(true)
        };
        Ok(mask.to(self.lanes) << self.first.to(self.lanes))
    }

    fn lane(self) -> Term<'m> {
        self.first.builder.special(Special::Lane) & (self.bits - 1)
    }
}

fn exchange<'m>(kind: Exchange, operands: &[Term<'m>], bits: u32) -> Term<'m> {
    operands[0].builder.apply(Op::Exchange(kind), operands, bits)
}

pub(super) fn barrier(line: &Line<'_>) -> Result<()> {
    let builder = line.builder();
    if line.has("warp") {
        let members = Span::of(line).members(line, 0)?;
        builder.push(Op::Exchange(Exchange::Meet), &[], &[members]);
        return Ok(());
    }
    // `.aligned` is only a promise, and `.cta` the default.
    _ = (line.has("aligned"), line.has("cta"));
    let kind = line.choice(&["sync", "arrive", "red"])?;
    if kind == "arrive" && builder.is_for_amd {
        return Err(line.lacking());
    }
    let first = usize::from(kind == "red");
    let has_count = line.operand_count() > 1 + 2 * first;
    let number = line.input(first, Type::U32)?;
    let count = if has_count { line.input(first + 1, Type::U32)? } else { number.like(0) };
    let op = Op::Barrier { waits: kind != "arrive" };
    if kind != "red" {
        builder.push(op, &[], &[number, count, builder.constant(1, 0)]);
        return Ok(());
    }
    let vote = line.input(2 + usize::from(has_count), Type::PREDICATE)?;
    let votes = |vote| builder.apply(op, &[number, count, vote], 32);
    line.output(match line.choice(&["popc", "and", "or"])? {
        "popc" => votes(vote),
        "and" => votes(!vote).equals(0),
        _ => votes(vote).is_set(),
    })
}

pub(super) fn shuffle(line: &Line<'_>) -> Result<()> {
    let (span, [value, by, control]) = (Span::of(line), line.inputs(line.integer(&[32])?)?);
    let (members, lane, all) = (span.members(line, 4)?, span.lane(), span.bits - 1);
    // The bits of `segment` are those of a lane's number that say which segment it is in.
    let (by, segment) = (by & all, control >> 8 & all);
    let (start, bound) = (lane & segment, lane & segment | control & all & !segment);
    let (source, is_outside) = match line.choice(&["up", "down", "bfly", "idx"])? {
        "up" => (lane - by, (lane - by).less(Signed, bound)),
        mode => {
            let source = match mode {
                "down" => lane + by,
                "bfly" => lane ^ by,
                _ => start | by & !segment,
            };
            // With the whole warp for a segment, an index can't be outside, and stays uniform.
            let is_inside = mode != "down" && bound.value.as_constant() == Some(all.into());
            (source, if is_inside { line.builder().constant(1, 0) } else { source.above(bound) })
        }
    };
    let source = source.unless(is_outside, lane) + span.first;
    line.outputs(exchange(Exchange::Shuffle, &[members, value, source], 32), || !is_outside)
}

pub(super) fn vote(line: &Line<'_>) -> Result<()> {
    let span = Span::of(line);
    if line.name == "activemask" {
        // `.now` is ours, like `.wide`.
        return line.output(span.active(!line.has("now")));
    }
    let members = span.members(line, if line.name == "elect" { 1 } else { 2 })?;
    let ballot = |vote| span.own(exchange(Exchange::Ballot, &[members, vote], span.lanes));
    let present = || ballot(line.builder().constant(1, 1));
    if line.name == "elect" {
        let leader = present().unary(Op::ReverseBits).unary(Op::LeadingZeros).to(32);
        return line.outputs(leader, || leader.equals(span.lane()));
    }
    if line.name == "match" {
        let [value] = line.inputs(line.integer(&[32, 64])?)?;
        let peers = span.own(exchange(Exchange::Match, &[members, value], span.lanes));
        if line.choice(&["any", "all"])? == "any" {
            return line.output(peers);
        }
        let are_alike = peers.equals(present());
        return line.outputs(peers.unless(!are_alike, 0), || are_alike);
    }
    let [vote] = line.inputs(Type::PREDICATE)?;
    line.output(match line.choice(&["ballot", "any", "all", "uni"])? {
        "ballot" => ballot(vote),
        "any" => ballot(vote).is_set(),
        "all" => ballot(!vote).equals(0),
        _ => ballot(vote).min(Unsigned, ballot(!vote)).equals(0),
    })
}

pub(super) fn reduce(line: &Line<'_>) -> Result<()> {
    let ty = line.integer(&[32])?;
    let kind = match line.choice(&["add", "min", "max", "and", "or", "xor"])? {
        "add" => Exchange::Sum,
        "min" => Exchange::Min(sign_of(ty)),
        "max" => Exchange::Max(sign_of(ty)),
        "and" => Exchange::And,
        "or" => Exchange::Or,
        _ => Exchange::Xor,
    };
    line.output(exchange(kind, &[Span::of(line).members(line, 2)?, line.input(1, ty)?], 32))
}
