//! Evaluates the expression of an `#if`, after macro expansion. Where some names' values aren't
//! known, the answer may not be either.

use crate::macros::group_len;
use crate::token::{Kind, Token};
use anywarp_hal::{Error, Result};

const MAX_DEPTH: usize = 200;

/// Binary operators, from the loosest binding to the tightest.
const LEVELS: &[&[&str]] = &[
    &["||", "or"],
    &["&&", "and"],
    &["|", "bitor"],
    &["^", "xor"],
    &["&", "bitand"],
    &["==", "!=", "not_eq"],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// Gives the value of a name that is left in a condition, or `None` if that isn't known. It isn't
/// asked about operands that short-circuiting skips.
pub type Names<'a> = &'a dyn Fn(&Token) -> Result<Option<i64>>;

/// Whether the condition holds, or `None` if that depends on a value that isn't known.
pub fn evaluate(directive: &Token, tokens: &[Token], names: Names<'_>) -> Result<Option<bool>> {
    let mut parser = Parser { directive, tokens, names, depth: 0 };
    let value = parser.choice(true)?;
    if parser.tokens.is_empty() { Ok(value.holds()) } else { Err(parser.unexpected()) }
}

/// The value of the tokens, if they are such an expression and it is known.
pub(crate) fn value(tokens: &[Token], names: Names<'_>) -> Option<i64> {
    let mut parser = Parser { directive: tokens.first()?, tokens, names, depth: 0 };
    let value = parser.choice(true).ok()?;
    (parser.tokens.is_empty() && value.is_known).then(|| value.number.try_into().ok())?
}

#[derive(Clone, Copy)]
struct Value {
    number: i128,
    unsigned: bool,
    is_known: bool,
}

impl Value {
    const UNKNOWN: Self = Self { number: 0, unsigned: false, is_known: false };

    fn holds(self) -> Option<bool> {
        self.is_known.then_some(self.number != 0)
    }

    fn new(number: i128, unsigned: bool) -> Self {
        let number = if unsigned { (number as u64).into() } else { (number as i64).into() };
        Self { number, unsigned, is_known: true }
    }

    fn truth(holds: bool) -> Self {
        Self::new(holds.into(), false)
    }
}

struct Parser<'a> {
    directive: &'a Token,
    tokens: &'a [Token],
    names: Names<'a>,
    depth: usize,
}

impl Parser<'_> {
    fn unexpected(&self) -> Error {
        match self.tokens.first() {
            Some(token) => self.directive.error(format_args!("unexpected `{}` in #if", token.text)),
            None => self.directive.error("the expression of this #if is incomplete"),
        }
    }

    fn take(&mut self, text: &str) -> bool {
        let found = self.tokens.first().is_some_and(|token| token.is(text));
        self.tokens = &self.tokens[usize::from(found)..];
        found
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.take(text) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        if self.depth == MAX_DEPTH {
            let message = format!("this #if nests deeper than the limit of {MAX_DEPTH}");
            return Err(self.directive.error(message));
        }
        self.depth += 1;
        let value = parse(self);
        self.depth -= 1;
        value
    }

    /// `live` is false in an operand that short-circuiting skips.
    fn choice(&mut self, live: bool) -> Result<Value> {
        let condition = self.binary(0, live)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let holds = condition.number != 0;
        let yes = self.nested(|parser| parser.choice(live && holds))?;
        self.expect(":")?;
        let no = self.nested(|parser| parser.choice(live && !holds))?;
        let chosen = if holds { yes } else { no };
        let is_known = condition.is_known && chosen.is_known;
        Ok(Value { is_known, ..Value::new(chosen.number, yes.unsigned || no.unsigned) })
    }

    fn binary(&mut self, loosest: usize, live: bool) -> Result<Value> {
        let mut left = self.unary(live)?;
        while let Some((operator, rest)) = self.tokens.split_first() {
            let level = LEVELS.iter().position(|level| operator.is_any(level));
            let Some(level) = level.filter(|&level| level >= loosest) else { break };
            self.tokens = rest;
            // A true operand settles `||`, and a false one `&&`, whatever the other is.
            let settles = |operand: Value| level <= 1 && operand.holds() == Some(level == 0);
            let right = self.nested(|parser| parser.binary(level + 1, live && !settles(left)))?;
            left = match apply(&operator.text, left, right) {
                _ if settles(left) || settles(right) => Value::truth(level == 0),
                _ if !left.is_known || !right.is_known => Value::UNKNOWN,
                None if live => return Err(self.directive.error("this #if divides by zero")),
                value => value.unwrap_or(left),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Result<Value> {
        let (token, rest) = self.tokens.split_first().ok_or_else(|| self.unexpected())?;
        let unexpected = self.unexpected();
        self.tokens = rest;
        if token.is_any(&["!", "not", "-", "+", "~", "compl"]) {
            let Value { number, unsigned, is_known } = self.nested(|parser| parser.unary(live))?;
            let value = match &*token.text {
                "-" => Value::new(-number, unsigned),
                "+" => Value::new(number, unsigned),
                "~" | "compl" => Value::new(!number, unsigned),
                _ => Value::truth(number == 0),
            };
            return Ok(Value { is_known, ..value });
        }
        match token.kind {
            Kind::Symbol if token.is("(") => {
                let value = self.nested(|parser| parser.choice(live))?;
                self.expect(")").map(|()| value)
            }
            Kind::Number => integer(&token.text).ok_or(unexpected),
            Kind::Literal => character(&token.text).ok_or(unexpected),
            Kind::Word => {
                // A call here is of a macro whose header was left out.
                self.tokens = &rest[group_len(rest).unwrap_or(0)..];
                if token.is_any(&["true", "false"]) || !live {
                    return Ok(Value::truth(token.is("true")));
                }
                Ok((self.names)(token)?
                    .map_or(Value::UNKNOWN, |number| Value::new(number.into(), false)))
            }
            _ => Err(unexpected),
        }
    }
}

fn apply(operator: &str, left: Value, right: Value) -> Option<Value> {
    let unsigned = left.unsigned || right.unsigned;
    let (a, b) =
        (Value::new(left.number, unsigned).number, Value::new(right.number, unsigned).number);
    let shift = right.number.clamp(0, 64) as u32;
    let number = match operator {
        "||" | "or" => return Some(Value::truth(a != 0 || b != 0)),
        "&&" | "and" => return Some(Value::truth(a != 0 && b != 0)),
        "==" => return Some(Value::truth(a == b)),
        "!=" | "not_eq" => return Some(Value::truth(a != b)),
        "<" => return Some(Value::truth(a < b)),
        ">" => return Some(Value::truth(a > b)),
        "<=" => return Some(Value::truth(a <= b)),
        ">=" => return Some(Value::truth(a >= b)),
        "<<" => return Some(Value::new(left.number << shift, left.unsigned)),
        ">>" => return Some(Value::new(left.number >> shift, left.unsigned)),
        "|" | "bitor" => a | b,
        "^" | "xor" => a ^ b,
        "&" | "bitand" => a & b,
        "+" => a + b,
        "-" => a - b,
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        _ => a.checked_rem(b)?,
    };
    Some(Value::new(number, unsigned))
}

fn integer(text: &str) -> Option<Value> {
    let text = text.replace('\'', "").to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'l', 'z']);
    let (radix, body) = match digits.as_bytes() {
        [b'0', b'x', ..] => (16, &digits[2..]),
        [b'0', b'b', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    let number = u64::from_str_radix(body, radix).ok()?;
    Some(Value::new(number.into(), text[digits.len()..].contains('u') || number > i64::MAX as u64))
}

/// A literal of one plain `char`, which is signed.
fn character(text: &str) -> Option<Value> {
    let inside = text.strip_prefix('\'')?.strip_suffix('\'')?;
    let byte = match inside.as_bytes() {
        [byte] => *byte,
        [b'\\', b'x', ..] => u8::from_str_radix(&inside[2..], 16).ok()?,
        [b'\\', b'0'..=b'7', ..] => u8::from_str_radix(&inside[1..], 8).ok()?,
        // `\a`, `\b`, `\t`, `\n`, `\v`, `\f` and `\r` are the codes 7 to 13.
        [b'\\', name] => b"abtnvfr".iter().position(|c| c == name).map_or(*name, |at| at as u8 + 7),
        _ => return None,
    };
    Some(Value::new((byte as i8).into(), false))
}
