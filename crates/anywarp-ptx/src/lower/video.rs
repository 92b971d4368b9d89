//! The video instructions: arithmetic on parts of words, with saturation and accumulation.

use super::compare::integers;
use super::integer::{clamp, extended_part};
use super::line::{Line, sign_of};
use crate::ir::Sign::{self, Signed, Unsigned};
use crate::ir::builder::Term;
use crate::ir::ones;
use crate::syntax::{Operand, Type};
use anywarp_hal::Result;

const COMPARISONS: &[&str] = &["eq", "ne", "lt", "le", "gt", "ge"];

/// The parts that an operand's suffix names, as in `.b3210` or `.h1`.
struct Parts {
    bits: u32,
    /// The lowest first.
    numbers: Vec<u32>,
}

/// An operand without its suffix, and what that says.
fn split(line: &Line<'_>, at: usize) -> Result<(Operand, Option<Parts>)> {
    let operand = line.operand(at)?;
    let with_suffix = || {
        let Operand::Name(name) = operand else { return None };
        let (name, suffix) = name.rsplit_once('.')?;
        let (bits, digits) = match suffix.split_at_checked(1)? {
            ("b", digits) => (8, digits),
            ("h", digits) => (16, digits),
            _ => return None,
        };
        let numbers: Vec<_> =
            digits.chars().rev().map(|c| c.to_digit(64 / bits)).collect::<Option<_>>()?;
        (!numbers.is_empty()).then(|| (Operand::Name(name.into()), Some(Parts { bits, numbers })))
    };
    Ok(with_suffix().unwrap_or_else(|| (operand.clone(), None)))
}

pub(super) fn video(line: &Line<'_>) -> Result<()> {
    let is_word = |ty: Type| ty.is_integer() && ty.bits == 32;
    let name = line.name.trim_end_matches(['2', '4']);
    let signs = match name {
        "vset" => line.types(is_word).map(|[a, b]| [Type::U32, a, b])?,
        _ => line.types(is_word)?,
    };
    let video = Video {
        line,
        name,
        signs: signs.map(sign_of),
        comparison: line.one_of(COMPARISONS),
        saturates: line.has("sat"),
    };
    match &line.name[name.len()..] {
        "" => video.scalar(),
        "2" => video.packed(16),
        "4" => video.packed(8),
        _ => Err(line.lacking()),
    }
}

struct Video<'l, 'm> {
    line: &'l Line<'m>,
    name: &'m str,
    /// Those of the result and of the two operands.
    signs: [Sign; 3],
    comparison: Option<&'m str>,
    saturates: bool,
}

impl<'m> Video<'_, 'm> {
    /// The operation, on values that have room to spare, saturated to so many bits.
    fn operate(&self, a: Term<'m>, b: Term<'m>, bits: u32) -> Result<Term<'m>> {
        let amount = || {
            let clamps = self.line.choice(&["clamp", "wrap"])? == "clamp";
            Ok(if clamps { b.min(Unsigned, 32) } else { b & 31 })
        };
        let exact = match (self.name, self.comparison) {
            ("vadd", None) => a + b,
            ("vsub", None) => a - b,
            ("vabsdiff", None) => (a - b).max(Signed, b - a),
            ("vmin", None) => a.min(Signed, b),
            ("vmax", None) => a.max(Signed, b),
            // Halves round away from zero.
            ("vavrg", None) => {
                (a + b + (!(a + b).is_negative()).to(a.bits())).shift_right(Signed, 1)
            }
            ("vshl", None) if a.bits() == 64 && !self.saturates => a << amount()?,
            ("vshr", None) if a.bits() == 64 => a.shift_right(Signed, amount()?),
            ("vset", Some(comparison)) => {
                integers(comparison, Signed, a, b).ok_or_else(|| self.line.lacking())?.to(a.bits())
            }
            _ => return Err(self.line.lacking()),
        };
        Ok(match (self.saturates, self.signs[0], bits) {
            (false, ..) => exact,
            // Whatever the manual says, a GPU lets a whole unsigned word wrap upwards.
            (true, Unsigned, 32) => exact.max(Signed, 0),
            (true, sign, _) => clamp(exact, sign, bits),
        })
    }

    /// An operand's one part, or all of it, with room to spare.
    fn scalar_input(&self, at: usize) -> Result<Term<'m>> {
        let ((operand, parts), sign) = (split(self.line, at)?, self.signs[at]);
        let word = self.line.read(&operand, Type::U32)?;
        let (number, bits) = self.one_part(parts)?;
        Ok(extended_part(word, sign, number, bits).resize(sign, 64))
    }

    fn one_part(&self, parts: Option<Parts>) -> Result<(u32, u32)> {
        match parts {
            None => Ok((0, 32)),
            Some(Parts { bits, numbers }) => match numbers[..] {
                [number] if number < 32 / bits => Ok((number, bits)),
                _ => Err(self.line.lacking()),
            },
        }
    }

    fn scalar(&self) -> Result<()> {
        let (line, (result, parts)) = (self.line, split(self.line, 0)?);
        let (number, bits) = self.one_part(parts)?;
        let (a, b) = (self.scalar_input(1)?, self.scalar_input(2)?);
        if self.name == "vmad" && !self.saturates {
            let sum = a * b + line.input(3, Type::U32)?.to(64) + u32::from(line.has("po"));
            return line.output(sum.to(32));
        }
        let value = self.operate(a, b, bits)?;
        let third = || line.input(3, Type::U32).map(|term| term.resize(self.signs[0], 64));
        let value = match line.one_of(&["add", "min", "max"]) {
            Some("add") => value + third()?,
            Some("min") => value.min(Signed, third()?),
            Some(_) => value.max(Signed, third()?),
            None if bits < 32 => {
                let mask = ones(bits) << (number * bits);
                value << (number * bits) & mask | third()? & !mask
            }
            None => value,
        };
        line.write(&result, value.to(32), Unsigned)
    }

    fn packed(&self, bits: u32) -> Result<()> {
        let (line, count) = (self.line, 32 / bits);
        let [(result, written), (a, from_a), (b, from_b)] =
            [split(line, 0)?, split(line, 1)?, split(line, 2)?];
        let numbers = |parts: Option<Parts>, first: u32, is_whole: bool| match parts {
            None => Ok(Vec::from_iter(first..first + count)),
            Some(it) if it.bits == bits && (!is_whole || it.numbers.len() == count as usize) => {
                Ok(it.numbers)
            }
            Some(_) => Err(line.lacking()),
        };
        let (from_a, from_b) = (numbers(from_a, 0, true)?, numbers(from_b, count, true)?);
        let words = [line.read(&a, Type::U32)?, line.read(&b, Type::U32)?];
        let part = |number: u32, sign| {
            extended_part(words[(number / count) as usize], sign, number % count, bits)
        };
        let (mut total, accumulates) = (line.input(3, Type::U32)?, line.has("add"));
        for at in numbers(written, 0, false)?.into_iter().filter(|&at| at < count) {
            let [a, b] = [(&from_a, 1), (&from_b, 2)]
                .map(|(from, of)| part(from[at as usize], self.signs[of]));
            let (value, mask) = (self.operate(a, b, bits)?, ones(bits) << (at * bits));
            total = if accumulates {
                total + value
            } else {
                value << (at * bits) & mask | total & !mask
            };
        }
        line.write(&result, total, Unsigned)
    }
}
