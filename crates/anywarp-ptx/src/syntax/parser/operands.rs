//! Reads operands and initial values, and folds the constant expressions in them.

use super::{MAX_DEPTH, Parser};
use crate::invalid;
use crate::syntax::Operand;
use anywarp_hal::Result;

/// Binary operators, from the loosest binding to the tightest.
const LEVELS: &[&[&str]] = &[&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

impl Parser<'_> {
    /// A literal that is a whole number.
    pub(super) fn number(&mut self) -> Result<u64> {
        match literal(self.token.text) {
            Some(Operand::Integer(number)) => self.advance().map(|_| number),
            _ => Err(self.expected("a whole number")),
        }
    }

    pub(super) fn operand(&mut self) -> Result<Operand> {
        self.binary(0)
    }

    fn binary(&mut self, loosest: usize) -> Result<Operand> {
        let mut left = self.unary()?;
        while let Some(level) = LEVELS
            .iter()
            .position(|level| level.contains(&self.token.text))
            .filter(|&level| level >= loosest)
        {
            let (line, operator) = (self.token.line, self.advance()?);
            left = apply(operator, left, self.binary(level + 1)?).ok_or_else(|| {
                invalid(line, format_args!("`{operator}` can't take these operands"))
            })?;
        }
        Ok(left)
    }

    pub(super) fn unary(&mut self) -> Result<Operand> {
        if self.depth == MAX_DEPTH {
            let message = format!("an operand nests deeper than the limit of {MAX_DEPTH}");
            return Err(invalid(self.token.line, message));
        }
        self.depth += 1;
        let operand = self.nested();
        self.depth -= 1;
        operand
    }

    fn nested(&mut self) -> Result<Operand> {
        use Operand::*;
        let before = self.token;
        let unexpected = |parser: &mut Self| {
            parser.token = before;
            Err(parser.expected("an operand"))
        };
        Ok(match self.advance()? {
            "{" => Vector(self.list("}", Self::operand)?),
            "[" => Address(self.list("]", Self::operand)?),
            "(" => match self.list(")", Self::operand)? {
                items if matches!(items[..], [Integer(_)]) => items[0].clone(),
                items => List(items),
            },
            sign @ ("-" | "+" | "~" | "!") => match (sign, self.unary()?) {
                ("+", operand) => operand,
                ("-", Integer(number)) => Integer(number.wrapping_neg()),
                ("-", Single(bits)) => Single(bits ^ 1 << 31),
                ("-", Double(number)) => Double(-number),
                ("~", Integer(number)) => Integer(!number),
                ("!", Integer(number)) => Integer((number == 0).into()),
                ("!", name @ Name(_)) => Not(name.into()),
                _ => return unexpected(self),
            },
            "WARP_SZ" => Integer(32),
            "generic" if self.take("(")? => Generic(self.closed(")")?.into()),
            text if before.is_number() => match literal(text) {
                Some(Integer(mask)) if self.take("(")? => {
                    ByteOf(mask.trailing_zeros() / 8, self.closed(")")?.into())
                }
                Some(number) => number,
                None => return unexpected(self),
            },
            name if before.is_word() && self.take("[")? => match self.closed("]")? {
                Integer(index) => Index(name.into(), index),
                _ => return unexpected(self),
            },
            name if before.is_word() => Name(name.into()),
            _ => return unexpected(self),
        })
    }

    /// An operand, and then `end`.
    fn closed(&mut self, end: &str) -> Result<Operand> {
        let operand = self.operand()?;
        self.expect(end).map(|()| operand)
    }
}

fn apply(operator: &str, left: Operand, right: Operand) -> Option<Operand> {
    use Operand::*;
    Some(match (left, operator, right) {
        (Integer(a), _, Integer(b)) => Integer(match operator {
            "|" => a | b,
            "^" => a ^ b,
            "&" => a & b,
            "<<" => a.checked_shl(b.try_into().ok()?)?,
            ">>" => (a as i64).checked_shr(b.try_into().ok()?)? as u64,
            "+" => a.wrapping_add(b),
            "-" => a.wrapping_sub(b),
            "*" => a.wrapping_mul(b),
            "/" => (a as i64).checked_div(b as i64)? as u64,
            _ => a.checked_rem(b)?,
        }),
        (base, "+" | "-", Integer(by)) => {
            let by = if operator == "+" { by } else { by.wrapping_neg() };
            match base {
                Offset(base, offset) => Offset(base, offset.wrapping_add(by)),
                Name(_) | Generic(_) => Offset(base.into(), by),
                _ => return None,
            }
        }
        (first @ (Name(_) | Vector(_)), "|", second @ Name(_)) => Pair([first, second].into()),
        _ => return None,
    })
}

fn literal(text: &str) -> Option<Operand> {
    let text = text.to_ascii_lowercase();
    let whole = |digits: &str, radix| u64::from_str_radix(digits.trim_end_matches('u'), radix).ok();
    Some(match text.split_at_checked(2).unwrap_or_default() {
        ("0f", digits) => Operand::Single(whole(digits, 16)?.try_into().ok()?),
        ("0d", digits) => Operand::Double(f64::from_bits(whole(digits, 16)?)),
        ("0x", digits) => Operand::Integer(whole(digits, 16)?),
        ("0b", digits) => Operand::Integer(whole(digits, 2)?),
        _ if text.contains(['.', 'e']) => Operand::Double(text.parse().ok()?),
        _ => Operand::Integer(whole(&text, if text.starts_with('0') { 8 } else { 10 })?),
    })
}
