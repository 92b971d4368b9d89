//! Loads, stores, atomics and fences.

use super::body::Symbol;
use super::formats::Format;
use super::line::{Line, each_element, sign_of};
use super::moves::is_in;
use crate::ir::builder::{Builder, Term};
use crate::ir::{Atomic, End, FloatOp, Op, Register, Rounding, Scope, Special, Window, ones};
use crate::syntax::{Operand, Type};
use anywarp_hal::Result;
use std::sync::Arc;

/// The state space that the instruction names, if it names one, as its window if it has one.
pub(super) fn window(line: &Line<'_>) -> Option<Option<Window>> {
    [
        ("global", line.builder().is_for_amd.then_some(Window::Global)),
        ("const", Some(Window::Module)),
        ("shared", Some(Window::Shared)),
        ("shared::cta", Some(Window::Shared)),
        ("local", Some(Window::Local)),
        // A device function's parameter whose address is taken has been copied to its frame.
        ("param", Some(if line.body.is_kernel { Window::Params } else { Window::Local })),
        ("param::entry", Some(Window::Params)),
        ("param::func", Some(Window::Local)),
    ]
    .into_iter()
    .find_map(|(name, window)| line.has(name).then_some(window))
}

pub(super) fn vector_length(line: &Line<'_>) -> u32 {
    [("v2", 2), ("v4", 4), ("v8", 8)]
        .into_iter()
        .find(|(name, _)| line.has(name))
        .map_or(1, |(_, n)| n)
}

/// The generic address of an offset.
pub(super) fn in_window(window: Window, offset: Term<'_>) -> Term<'_> {
    let offset =
        if offset.bits() == 64 { offset } else { offset.to(32).convert(Op::ExtendOffset, 64) };
    offset.builder.special(Special::Start(window)) + offset
}

/// What an access at an offset takes for its address.
pub(super) fn accessed(window: Window, offset: Term<'_>) -> Term<'_> {
    match window {
        _ if offset.builder.is_for_amd => offset.to(64),
        // A GPU's shared addresses have 32 bits, so an unsigned index can wrap round to a valid place.
        Window::Shared => in_window(window, offset.to(32)),
        _ => in_window(window, offset),
    }
}

/// The generic address of a variable.
pub(super) fn generic<'m>(line: &Line<'m>, variable: &Operand) -> Result<Term<'m>> {
    let Operand::Name(name) = variable else { return Err(line.invalid("a variable is wanted")) };
    let (address, window) = line.body.address(line.symbol(name)?, line.source.line)?;
    Ok(window.map_or(address, |window| in_window(window, address)))
}

/// What an operand in brackets leads to.
enum Location<'m> {
    /// A generic address, and the window that it is known to be in.
    Memory(Term<'m>, Option<Window>),
    /// The words of an argument, and an offset in bytes.
    Argument(Vec<Register>, u64),
}

/// `window` is that of the state space which the instruction names.
fn locate<'m>(line: &Line<'m>, at: usize, window: Option<Window>) -> Result<Location<'m>> {
    let builder = line.builder();
    let (base, offset) = match line.operand(at)? {
        Operand::Address(parts) => match &parts[..] {
            [Operand::Offset(base, offset)] => (&**base, *offset),
            [base] => (base, 0),
            _ => return Err(line.lacking()),
        },
        element @ Operand::Index(..) => (element, 0),
        _ => return Err(line.invalid("an address in brackets is wanted")),
    };
    let (start, window) = match base {
        Operand::Name(name) => match line.symbol(name)? {
            Symbol::Argument(words) => return Ok(Location::Argument(words, offset)),
            Symbol::Registers(registers) => (builder.term(registers[0]), window),
            symbol => line.body.address(symbol, line.source.line)?,
        },
        _ => (line.read(base, Type::U64)?, window),
    };
    if builder.is_for_amd && window == Some(Window::Module) && start.bits() < 64 {
        return Err(line.lacking());
    }
    Ok(Location::Memory(window.map_or(start.to(64), |it| accessed(it, start)) + offset, window))
}

/// Like `locate`, for an instruction that takes only memory.
pub(super) fn address<'m>(
    line: &Line<'m>,
    at: usize,
    window: Option<Window>,
) -> Result<(Term<'m>, Option<Window>)> {
    match locate(line, at, window)? {
        Location::Memory(address, window) => Ok((address, window)),
        Location::Argument(..) => Err(line.lacking()),
    }
}

/// The same for one that takes only shared memory, though perhaps by a generic address.
pub(super) fn shared_offset<'m>(line: &Line<'m>, at: usize) -> Result<Term<'m>> {
    let named = line.one_of(&["shared", "shared::cta"]).map(|_| Window::Shared);
    Ok(match address(line, at, named)? {
        (offset, Some(Window::Shared)) if offset.builder.is_for_amd => offset.to(32),
        (address, _) => (address - address.builder.special(Special::Start(Window::Shared))).to(32),
    })
}

/// Each word of an argument that an access's element lies in, with its place there in bits.
fn places(
    line: &Line<'_>,
    words: &[Register],
    offset: u64,
    bits: u32,
    count: usize,
) -> Result<Vec<(Register, u32)>> {
    let place = |at: usize| {
        let start = offset.checked_add(at as u64 * u64::from(bits / 8))?;
        let (word, shift) = (*words.get(usize::try_from(start / 8).ok()?)?, (start % 8 * 8) as u32);
        (shift + bits <= word.bits).then_some((word, shift))
    };
    let all: Option<_> = (0..count).map(place).collect();
    all.ok_or_else(|| line.invalid("the access is misaligned, or outside the parameter"))
}

/// The type of an access's elements, and how many it has.
fn elements(line: &Line<'_>) -> Result<(Type, usize)> {
    let ([ty], count) = (line.types(|ty| ty.width() >= 8)?, vector_length(line) as usize);
    if ty.bytes() * count as u64 > 32 {
        return Err(line.lacking());
    }
    Ok(if ty.width() == 128 { (Type::U64, 2 * count) } else { (ty, count) })
}

/// What an access's modifiers promise of its order.
struct Ordering {
    is_volatile: bool,
    acquires: bool,
    releases: bool,
    scope: Scope,
}

fn scope(line: &Line<'_>) -> Scope {
    match line.one_of(&["cta", "cluster", "gpu", "sys"]) {
        Some("cta") => Scope::Block,
        Some("sys") => Scope::System,
        _ => Scope::Device,
    }
}

impl Ordering {
    /// `last` is the place of the instruction's last operand but for a cache policy.
    fn of(line: &Line<'_>, last: usize) -> Result<Self> {
        let order = line.one_of(&["weak", "volatile", "relaxed", "acquire", "release", "acq_rel"]);
        // Kernels poll through the loads that pass the first cache by.
        let caching = line.one_of(&["ca", "cg", "cs", "lu", "cv", "wb", "wt"]);
        if line.has("L2::cache_hint") {
            line.operand(last + 1)?;
        }
        let is_hint = |word: &str| word.starts_with("L1::") || word.starts_with("L2::");
        while line.modifier(is_hint).is_some() {}
        Ok(Self {
            is_volatile: order.is_some_and(|it| it != "weak")
                || line.has("mmio")
                || matches!(caching, Some("cg" | "cv")),
            acquires: matches!(order, Some("acquire" | "acq_rel")),
            releases: matches!(order, Some("release" | "acq_rel")),
            scope: scope(line),
        })
    }

    /// Writes an access between the fences that it needs.
    fn surround(&self, builder: &Builder, access: impl FnOnce()) {
        let fence = || builder.push(Op::Fence(self.scope), &[], &[]);
        self.releases.then(fence);
        access();
        self.acquires.then(fence);
    }
}

pub(super) fn load(line: &Line<'_>) -> Result<()> {
    let is_unchanging = line.has("nc");
    let (builder, (ty, count), ordering) =
        (line.builder(), elements(line)?, Ordering::of(line, 1)?);
    let bits = ty.width();
    let values: Vec<_> = match locate(line, 1, window(line).flatten())? {
        Location::Argument(words, offset) => {
            let read = |(word, shift): (Register, u32)| (builder.term(word) >> shift).to(bits);
            places(line, &words, offset, bits, count)?.into_iter().map(read).collect()
        }
        Location::Memory(address, window) => {
            let results = Vec::from_iter((0..count).map(|_| builder.register(bits)));
            let window = match window {
                Some(Window::Global) if is_unchanging => Some(Window::Module),
                other => other,
            };
            let load = Op::Load { window, is_volatile: ordering.is_volatile };
            ordering.surround(builder, || builder.push(load, &results, &[address]));
            results.into_iter().map(|register| builder.term(register)).collect()
        }
    };
    line.write_vector(line.operand(0)?, &values, sign_of(ty))
}

pub(super) fn values<'m>(
    line: &Line<'m>,
    at: usize,
    ty: Type,
    count: usize,
) -> Result<Vec<Term<'m>>> {
    let values = line.read_vector(line.operand(at)?, ty)?;
    if values.len() == count {
        Ok(values)
    } else {
        Err(line.invalid("a vector has the wrong length"))
    }
}

pub(super) fn store(line: &Line<'_>) -> Result<()> {
    let (builder, (ty, count), ordering) =
        (line.builder(), elements(line)?, Ordering::of(line, 1)?);
    let (values, bits) = (values(line, 1, ty, count)?, ty.width());
    match locate(line, 0, window(line).flatten())? {
        Location::Argument(words, offset) => {
            for (value, (word, shift)) in
                values.iter().zip(places(line, &words, offset, bits, count)?)
            {
                builder.set(
                    word,
                    builder.term(word) & !(ones(bits) << shift) | value.to(word.bits) << shift,
                );
            }
        }
        Location::Memory(address, window) => {
            let store = Op::Store { window, is_volatile: ordering.is_volatile };
            ordering.surround(builder, || {
                builder.push(store, &[], &[&[address], &values[..]].concat())
            });
        }
    }
    Ok(())
}

/// A change that is a function of the old word and of `operands`.
pub(super) fn update(
    bits: u32,
    operands: &[Term<'_>],
    change: impl for<'b> FnOnce(&[Term<'b>]) -> Term<'b>,
) -> Atomic {
    let builder = Builder::new("update", operands[0].builder.is_for_amd);
    let widths = [bits].into_iter().chain(operands.iter().map(|operand| operand.bits()));
    let params = Vec::from_iter(widths.map(|bits| builder.register(bits)));
    let new = builder.register(bits);
    builder.set(new, change(&Vec::from_iter(params.iter().map(|&param| builder.term(param)))));
    builder.end(End::Return);
    Atomic::Update(Arc::new(builder.take(params, vec![new])))
}

/// A sum of 32 bits flushes subnormal numbers, unless it is in shared memory.
fn add_floats<'b>(ty: Type, format: Format, terms: &[Term<'b>]) -> Term<'b> {
    each_element(ty, [terms[0], terms[1]], |operands| {
        let flush = |value: Term<'b>| match terms.get(2) {
            Some(&is_shared) => format.flush_if(true, value).unless(is_shared, value),
            None => value,
        };
        let [a, b] = operands.map(|operand| format.widen(flush(operand)));
        let sum = a.float(FloatOp::Add, b);
        match format {
            Format::DOUBLE => sum,
            Format::SINGLE => flush(sum.unary(Op::CanonicalNan)),
            _ => format.narrow(sum, Rounding::Nearest, false),
        }
    })
}

pub(super) fn atomic(line: &Line<'_>) -> Result<()> {
    let [ty] =
        line.types(|ty| ty.is_float() || ty.is_integer() && ty.bits >= 16 && ty.count == 1)?;
    let name =
        line.choice(&["add", "and", "or", "xor", "min", "max", "exch", "cas", "inc", "dec"])?;
    let (first, count) = (usize::from(line.name == "atom"), vector_length(line) as usize);
    let ordering = Ordering::of(line, first + 1 + usize::from(name == "cas"))?;
    line.has("noftz");
    let (address, window) = address(line, first, window(line).flatten())?;
    let (builder, bits, sign) = (line.builder(), ty.width(), sign_of(ty));
    let mut changes = Vec::new();
    for value in values(line, first + 1, ty, count)? {
        let mut operands = vec![value];
        let change = match (name, Format::of(ty)) {
            ("add", Some(format)) if builder.is_for_amd && !format.is_narrow() && ty.count == 1 => {
                Atomic::AddFloats
            }
            ("add", Some(format)) => {
                if format == Format::SINGLE {
                    operands.push(match window {
                        None => is_in(line, Window::Shared, address),
                        _ => builder.constant(1, 1),
                    });
                }
                update(bits, &operands, |terms| add_floats(ty, format, terms))
            }
            ("cas", None) => {
                operands.push(line.input(first + 2, ty)?);
                match builder.is_for_amd {
                    true => Atomic::CompareAndSwap,
                    false => update(bits, &operands, |it| it[0].unless(it[0].equals(it[1]), it[2])),
                }
            }
            _ if ty.is_float() || bits < 32 => return Err(line.lacking()),
            ("inc", _) => update(bits, &operands, |it| (it[0] + 1).unless(!it[0].below(it[1]), 0)),
            ("dec", _) => {
                update(bits, &operands, |it| (it[0] - 1).unless(!(it[0] - 1).below(it[1]), it[1]))
            }
            ("add", _) => Atomic::Add,
            ("and", _) => Atomic::And,
            ("or", _) => Atomic::Or,
            ("xor", _) => Atomic::Xor,
            ("min", _) => Atomic::Min(sign),
            ("max", _) => Atomic::Max(sign),
            _ => Atomic::Exchange,
        };
        changes.push((change, operands));
    }
    let mut old = Vec::new();
    ordering.surround(builder, || {
        for ((change, operands), at) in changes.into_iter().zip(0u32..) {
            let operands = [&[address + at * bits / 8], &operands[..]].concat();
            old.push(builder.apply(
                Op::Atomic { window, change, scope: ordering.scope },
                &operands,
                bits,
            ));
        }
    });
    if first == 1 { line.write_vector(line.operand(0)?, &old, sign) } else { Ok(()) }
}

/// A thread that sleeps is waiting for memory to change, which is what a fence tells the passes.
pub(super) fn fence(line: &Line<'_>) -> Result<()> {
    let scope = if line.name == "nanosleep" { Scope::Block } else { scope(line) };
    line.builder().push(Op::Fence(scope), &[], &[]);
    line.ignore_the_rest()
}
