//! Moves, addresses and the stack.

use super::line::Line;
use super::memory::{self, window};
use crate::ir::builder::Term;
use crate::ir::{End, Op, Service, Sign, Special, Window};
use crate::module::LEAST_ALIGNMENT;
use crate::syntax::{Operand, Space, Type, Variable};
use crate::{MAX_PARAMS, SHARED_WINDOW};
use anywarp_hal::Result;

pub(super) fn mov(line: &Line<'_>) -> Result<()> {
    let [ty] = line.types(|_| true)?;
    let (to, from) = (line.operand(0)?, line.operand(1)?);
    let length = |operand: &Operand| match operand {
        Operand::Vector(items) => items.len(),
        _ => line.registers(operand).map_or(1, |registers| registers.len()),
    };
    let bits = ty.width() * memory::vector_length(line);
    let part_bits = |operand| {
        let each = bits.checked_div(length(operand) as u32).unwrap_or(0);
        let fits = each * length(operand) as u32 == bits && (each >= 8 || bits == 1) && each <= 64;
        fits.then_some(each).ok_or_else(|| line.invalid("the parts don't make up the type"))
    };
    let (from_bits, to_bits) = (part_bits(from)?, part_bits(to)?);
    let parts = line
        .read_vector(from, if from_bits == ty.width() { ty } else { Type::unsigned(from_bits) })?;
    let parts: Vec<_> = if to_bits > from_bits {
        parts.chunks((to_bits / from_bits) as usize).map(Term::join).collect()
    } else {
        let cut = |whole: Term<'_>, at| whole.part(at, to_bits).value;
        let values =
            parts.iter().flat_map(|&whole| (0..from_bits / to_bits).map(move |at| cut(whole, at)));
        values.map(|value| line.builder().term(value)).collect()
    };
    // A vector may be written over its own elements.
    let copy =
        |term: &Term<'_>| if parts.len() > 1 { term.unary(Op::Copy).value } else { term.value };
    let parts = Vec::from_iter(parts.iter().map(|term| line.builder().term(copy(term))));
    line.write_vector(to, &parts, Sign::Unsigned)
}

/// Whether a generic address lies in a window. Of the module's variables, only the constant ones count.
pub(super) fn is_in<'m>(line: &Line<'m>, window: Window, address: Term<'m>) -> Term<'m> {
    let (builder, module) = (line.builder(), line.body.linker.module);
    let bytes = match window {
        Window::Shared => address.like(SHARED_WINDOW),
        Window::Local if builder.is_for_amd => builder.special(Special::LocalBytes).to(64),
        Window::Local => builder.special(Special::LocalBytes).to(64) * line.lanes(),
        Window::Params => address.like(MAX_PARAMS),
        Window::Module if builder.is_for_amd => {
            let constants = module.stored_variables().filter(|it| it.space == Space::Const);
            let holds = |it: &Variable| (address - line.body.address_on_amd(it)).below(it.bytes());
            return constants.fold(builder.constant(1, 0), |any, it| any | holds(it));
        }
        Window::Module => address.like(module.constant_bytes),
        Window::Global => {
            let [shared, local, constant] =
                [Window::Shared, Window::Local, Window::Module].map(|it| is_in(line, it, address));
            return !(shared | local | constant);
        }
    };
    (address - builder.special(Special::Start(window))).below(bytes)
}

pub(super) fn address_space(line: &Line<'_>) -> Result<()> {
    let window = window(line).ok_or_else(|| line.lacking())?;
    if line.name == "isspacep" {
        let [address] = line.inputs(Type::U64)?;
        return line.output(is_in(line, window.unwrap_or(Window::Global), address));
    }
    let (is_from_generic, [address]) = (line.has("to"), line.inputs(line.integer(&[64])?)?);
    let start = window.map_or(address.like(0), |it| line.builder().special(Special::Start(it)));
    line.output(if is_from_generic { address - start } else { start + address })
}

pub(super) fn stack(line: &Line<'_>) -> Result<()> {
    let (builder, body, ty) = (line.builder(), line.body, line.integer(&[32, 64])?);
    let top = builder.term(body.stack);
    match line.name {
        "stacksave" => line.output(top),
        "stackrestore" => line.input(0, ty).map(|saved| builder.set(body.stack, saved.to(32))),
        _ => {
            body.linker.needs.uses_alloca.set(true);
            let round_up =
                |bytes: Term<'_>, to: u64| ((bytes + (to - 1)) & to.wrapping_neg()).value;
            let asked = if line.operand_count() > 2 {
                line.input(2, ty)?.value.as_constant()
            } else {
                None
            };
            body.linker
                .needs
                .local_alignment
                .update(|most| most.max(asked.unwrap_or(0).min(1024).next_power_of_two()));
            let start = builder.term(round_up(top, asked.unwrap_or(0).max(LEAST_ALIGNMENT)));
            let bytes = line.input(1, ty)?.min(Sign::Unsigned, 1 << 30).to(32);
            builder.set(body.stack, start + builder.term(round_up(bytes, LEAST_ALIGNMENT)));
            builder.when(body.has_overflowed(), || {
                builder.push(Op::Service(Service::StackOverflow), &[], &[]);
                builder.leave(End::Unreachable);
            });
            line.output(start)
        }
    }
}
