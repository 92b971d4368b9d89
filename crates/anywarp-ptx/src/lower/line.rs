//! One instruction's modifiers and operands.
//!
//! Each is ticked off as it is read. If one is left over the instruction is refused, so that a form
//! which we don't know never runs as one which we do.

use super::body::{Body, Symbol};
use crate::ir::builder::{Builder, Term};
use crate::ir::{End, Notice, Op, Register, Rounding, Sign};
use crate::module::literal;
use crate::syntax::{self, Kind, Operand, Type};
use crate::{invalid, lacking};
use anywarp_hal::{Error, Result};
use std::cell::{Cell, RefCell};

pub(super) struct Line<'m> {
    pub(super) body: &'m Body<'m>,
    pub(super) source: &'m syntax::Instruction,
    /// The opcode without its modifiers.
    pub(super) name: &'m str,
    pub(super) types: Vec<Type>,
    /// The other modifiers that are still unread.
    modifiers: RefCell<Vec<&'m str>>,
    /// How many operands have been read.
    operands_read: Cell<usize>,
}

pub(super) fn sign_of(ty: Type) -> Sign {
    if ty.kind == Kind::Signed { Sign::Signed } else { Sign::Unsigned }
}

/// Applies `operation` to each element of packed operands.
pub(super) fn each_element<'m, const N: usize>(
    ty: Type,
    operands: [Term<'m>; N],
    operation: impl Fn([Term<'m>; N]) -> Term<'m>,
) -> Term<'m> {
    let element = |at| operation(operands.map(|operand| operand.part(at, ty.bits)));
    Term::join(&Vec::from_iter((0..ty.count).map(element)))
}

impl<'m> Line<'m> {
    pub(super) fn new(body: &'m Body<'m>, source: &'m syntax::Instruction) -> Self {
        let mut words = source.opcode.split('.');
        let name = words.next().unwrap_or_default();
        let types = words.clone().filter_map(Type::parse).collect();
        let modifiers = Vec::from_iter(words.filter(|word| Type::parse(word).is_none())).into();
        Self { body, source, name, types, modifiers, operands_read: 0.into() }
    }

    pub(super) fn translate(&self) -> Result<()> {
        let builder = self.builder();
        match &self.source.guard {
            None => super::instruction(self)?,
            Some(guard) if self.name == "bra" => {
                let (condition, next) = (self.read(guard, Type::PREDICATE)?, builder.block());
                self.has("uni");
                builder.end(End::Branch(condition.value, self.label(self.operand(0)?)?, next));
                builder.move_to(next);
            }
            Some(guard) => {
                builder.when(self.read(guard, Type::PREDICATE)?, || super::instruction(self))?;
            }
        }
        let is_done = self.modifiers.borrow().is_empty()
            && self.operands_read.get() >= self.source.operands.len();
        if is_done { Ok(()) } else { Err(self.lacking()) }
    }

    pub(super) fn builder(&self) -> &'m Builder {
        self.body.builder
    }

    pub(super) fn is_checked(&self) -> bool {
        self.body.linker.module.is_checked
    }

    /// Only a checked program has notices.
    pub(super) fn tell(&self, notice: Notice, operands: &[Term<'_>]) {
        if self.is_checked() {
            self.builder().push(Op::Notice(notice), &[], operands);
        }
    }

    pub(super) fn lanes(&self) -> u32 {
        self.body.linker.module.lanes()
    }

    pub(super) fn lacking(&self) -> Error {
        lacking(self.source.line, format_args!("the instruction `{}`", self.source.opcode))
    }

    pub(super) fn invalid(&self, why: impl std::fmt::Display) -> Error {
        invalid(self.source.line, format_args!("in `{}`, {why}", self.source.opcode))
    }

    pub(super) fn ignore_the_rest(&self) -> Result<()> {
        self.modifiers.take();
        self.operands_read.set(usize::MAX);
        Ok(())
    }

    /// Reads the first modifier that passes the test.
    pub(super) fn modifier(&self, test: impl Fn(&str) -> bool) -> Option<&'m str> {
        let mut modifiers = self.modifiers.borrow_mut();
        let at = modifiers.iter().position(|word| test(word))?;
        Some(modifiers.remove(at))
    }

    pub(super) fn has(&self, modifier: &str) -> bool {
        self.modifier(|word| word == modifier).is_some()
    }

    pub(super) fn one_of(&self, choices: &[&str]) -> Option<&'m str> {
        self.modifier(|word| choices.contains(&word))
    }

    /// Like `one_of`, where the instruction must have one.
    pub(super) fn choice(&self, choices: &[&str]) -> Result<&'m str> {
        self.one_of(choices).ok_or_else(|| self.lacking())
    }

    /// `.rn` and its kin, with this suffix.
    pub(super) fn rounding(&self, suffix: &str) -> Option<Rounding> {
        use Rounding::*;
        let mut all = [("rn", Nearest), ("rz", Zero), ("rm", Down), ("rp", Up)].into_iter();
        let has = |name| self.modifier(|word| word.strip_suffix(suffix) == Some(name)).is_some();
        all.find(|&(name, _)| has(name)).map(|(_, rounding)| rounding)
    }

    /// The instruction's types, if it has so many and each passes the test.
    pub(super) fn types<const N: usize>(&self, test: impl Fn(Type) -> bool) -> Result<[Type; N]> {
        let types = <[Type; N]>::try_from(&self.types[..]).ok();
        types.filter(|types| types.iter().all(|&ty| test(ty))).ok_or_else(|| self.lacking())
    }

    /// The instruction's one type, which is an integer of one of these widths.
    pub(super) fn integer(&self, widths: &[u32]) -> Result<Type> {
        let [ty] =
            self.types(|ty| ty.is_integer() && ty.count == 1 && widths.contains(&ty.bits))?;
        Ok(ty)
    }

    pub(super) fn operand_count(&self) -> usize {
        self.source.operands.len()
    }

    pub(super) fn operand(&self, at: usize) -> Result<&'m Operand> {
        self.operands_read.set(self.operands_read.get().max(at + 1));
        self.source.operands.get(at).ok_or_else(|| self.invalid("an operand is missing"))
    }

    pub(super) fn input(&self, at: usize, ty: Type) -> Result<Term<'m>> {
        self.read(self.operand(at)?, ty)
    }

    /// The first operands after the result.
    pub(super) fn inputs<const N: usize>(&self, ty: Type) -> Result<[Term<'m>; N]> {
        let mut terms = [self.builder().constant(1, 0); N];
        for (at, term) in terms.iter_mut().enumerate() {
            *term = self.input(at + 1, ty)?;
        }
        Ok(terms)
    }

    pub(super) fn symbol(&self, name: &str) -> Result<Symbol<'m>> {
        let element = || {
            let (vector, element) = name.rsplit_once('.')?;
            let at = ["xyzw", "rgba"].iter().find_map(|letters| letters.find(element))?;
            let Symbol::Registers(all) = self.body.find(vector)? else { return None };
            Some(Symbol::Registers(vec![*all.get(at).filter(|_| element.len() == 1)?]))
        };
        let found = self.body.find(name).or_else(element);
        found.ok_or_else(|| self.invalid(format_args!("`{name}` is not declared")))
    }

    pub(super) fn label(&self, operand: &Operand) -> Result<usize> {
        match operand {
            Operand::Name(name) => match self.symbol(name)? {
                Symbol::Label(block) => Ok(block),
                _ => Err(self.invalid(format_args!("`{name}` is not a label"))),
            },
            _ => Err(self.invalid("a label is wanted")),
        }
    }

    /// The registers that an operand names, if it names any.
    pub(super) fn registers(&self, operand: &Operand) -> Option<Vec<Register>> {
        let Operand::Name(name) = operand else { return None };
        if let Ok(Symbol::Registers(registers)) = self.symbol(name) {
            Some(registers)
        } else {
            None
        }
    }

    /// An operand's value, at the type's width. A register may be wider.
    pub(super) fn read(&self, operand: &Operand, ty: Type) -> Result<Term<'m>> {
        let (builder, bits) = (self.builder(), ty.width());
        let term = match operand {
            _ if bits > 64 => return Err(self.lacking()),
            Operand::Name(name) => match self.symbol(name) {
                Ok(Symbol::Registers(registers)) if registers.len() == 1 => {
                    builder.term(registers[0])
                }
                Ok(symbol) => self.body.address(symbol, self.source.line)?.0,
                Err(error) => super::special::read(self, name).unwrap_or(Err(error))?,
            },
            Operand::Not(inner) if bits == 1 => !self.read(inner, ty)?,
            Operand::Offset(base, offset) => self.read(base, ty)? + *offset,
            Operand::Generic(inner) => super::memory::generic(self, inner)?,
            Operand::Index(name, index) => match self.symbol(name)? {
                symbol @ Symbol::Variable(variable) => {
                    let (start, _) = self.body.address(symbol, self.source.line)?;
                    start + index.wrapping_mul(variable.ty.bytes() * variable.width)
                }
                _ => return Err(self.lacking()),
            },
            _ => match literal(operand, ty) {
                Some(value) => builder.constant(bits, value),
                None => return Err(self.invalid("an operand doesn't suit the type")),
            },
        };
        Ok(term.to(bits))
    }

    /// Writes a register, which may be wider than the value, or `_`.
    pub(super) fn write(&self, operand: &Operand, value: Term<'m>, sign: Sign) -> Result<()> {
        match (operand, self.registers(operand).as_deref()) {
            (_, Some(&[register])) => {
                self.builder().set(register, value.resize(sign, register.bits))
            }
            (Operand::Name(name), _) if name == "_" => {}
            (Operand::Name(name), _) => {
                self.symbol(name)?;
                return Err(self.invalid(format_args!("`{name}` is not a register of one value")));
            }
            _ => return Err(self.invalid("a result must go to a register")),
        }
        Ok(())
    }

    pub(super) fn output(&self, value: Term<'m>) -> Result<()> {
        self.write(self.operand(0)?, value, Sign::Unsigned)
    }

    /// Writes a result, and one more if the operand is as in `d|p`.
    pub(super) fn outputs(&self, first: Term<'m>, second: impl FnOnce() -> Term<'m>) -> Result<()> {
        let Operand::Pair(pair) = self.operand(0)? else { return self.output(first) };
        // It may be a register that the first write changes.
        let second = second().unary(crate::ir::Op::Copy);
        self.write(&pair[0], first, Sign::Unsigned)?;
        self.write(&pair[1], second, Sign::Unsigned)
    }

    /// The elements of a vector operand, each of this type. One value counts as a vector of one.
    pub(super) fn read_vector(&self, operand: &Operand, ty: Type) -> Result<Vec<Term<'m>>> {
        match (operand, self.registers(operand)) {
            (Operand::Vector(items), _) => items.iter().map(|item| self.read(item, ty)).collect(),
            (_, Some(all)) => {
                Ok(all.iter().map(|&it| self.builder().term(it).to(ty.width())).collect())
            }
            _ => Ok(vec![self.read(operand, ty)?]),
        }
    }

    pub(super) fn write_vector(
        &self,
        operand: &Operand,
        values: &[Term<'m>],
        sign: Sign,
    ) -> Result<()> {
        match (operand, self.registers(operand), values) {
            (Operand::Vector(items), ..) if items.len() == values.len() => items
                .iter()
                .zip(values)
                .try_for_each(|(item, &value)| self.write(item, value, sign)),
            (_, Some(all), _) if all.len() == values.len() => {
                let set = |(&it, value): (&Register, &Term<'_>)| {
                    self.builder().set(it, value.resize(sign, it.bits));
                };
                all.iter().zip(values).for_each(set);
                Ok(())
            }
            (_, _, &[value]) => self.write(operand, value, sign),
            _ => Err(self.invalid("a vector has the wrong length")),
        }
    }
}
