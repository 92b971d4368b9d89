//! Writes a function. A [`Term`] has Rust's operators, so an instruction's meaning reads as a formula.

use super::{
    Block, End, FloatOp, Function, Instruction, Native, Op, Place, Register, Rounding, Sign,
    Special, Value, fold, ones,
};
use std::cell::{Cell, RefCell};

pub(crate) struct Builder {
    function: RefCell<Function>,
    /// The block that is being written.
    current: Cell<usize>,
    pub(crate) place: Cell<Place>,
    /// Whether the target is AMD, and so has the [`Native`] operations.
    pub(crate) is_for_amd: bool,
}

impl Builder {
    pub(crate) fn new(name: &str, is_for_amd: bool) -> Self {
        let function =
            Function { name: name.into(), blocks: vec![Block::default()], ..Function::default() };
        Self { function: function.into(), current: 0.into(), place: Cell::default(), is_for_amd }
    }

    /// Returns what has been written.
    pub(crate) fn take(&self, params: Vec<Register>, results: Vec<Register>) -> Function {
        Function { params, results, ..self.function.take() }
    }

    pub(crate) fn register(&self, bits: u32) -> Register {
        self.function.borrow_mut().new_register(bits)
    }

    pub(crate) fn block(&self) -> usize {
        self.function.borrow_mut().add_block(Block::default())
    }

    pub(crate) fn current(&self) -> usize {
        self.current.get()
    }

    /// Goes on at the end of `block`, and returns the block that was being written.
    pub(crate) fn move_to(&self, block: usize) -> usize {
        self.current.replace(block)
    }

    pub(crate) fn end(&self, end: End) {
        self.function.borrow_mut().blocks[self.current.get()].end = end;
    }

    /// Ends the block. What follows goes in a new one, to which nothing leads yet.
    pub(crate) fn leave(&self, end: End) {
        self.end(end);
        self.move_to(self.block());
    }

    /// What `write` writes runs only if the condition holds.
    pub(crate) fn when<T>(&self, condition: Term<'_>, write: impl FnOnce() -> T) -> T {
        let (inside, after) = (self.block(), self.block());
        self.end(End::Branch(condition.value, inside, after));
        self.move_to(inside);
        let output = write();
        self.end(End::Jump(after));
        self.move_to(after);
        output
    }

    pub(crate) fn term(&self, value: impl Into<Value>) -> Term<'_> {
        Term { builder: self, value: value.into() }
    }

    pub(crate) fn constant(&self, bits: u32, value: u64) -> Term<'_> {
        self.term(Value::constant(bits, value))
    }

    pub(crate) fn special(&self, special: Special) -> Term<'_> {
        let bits = if matches!(special, Special::Start(_)) { 64 } else { 32 };
        self.apply(Op::Special(special), &[], bits)
    }

    pub(crate) fn native(&self, op: Native, operands: &[Term<'_>], bits: u32) -> Term<'_> {
        self.apply(Op::Native(op), operands, bits)
    }

    pub(crate) fn push(&self, op: Op, results: &[Register], operands: &[Term<'_>]) {
        let operands = operands.iter().map(|term| term.value).collect();
        let instruction =
            Instruction { op, results: results.to_vec(), operands, place: self.place.get() };
        self.function.borrow_mut().blocks[self.current.get()].instructions.push(instruction);
    }

    pub(crate) fn set(&self, register: Register, to: Term<'_>) {
        self.push(Op::Copy, &[register], &[to]);
    }

    /// An operation with one result, of so many bits.
    pub(crate) fn apply(&self, op: Op, operands: &[Term<'_>], bits: u32) -> Term<'_> {
        let values = Vec::from_iter(operands.iter().map(|term| term.value));
        self.term(fold(&op, &values, bits).unwrap_or_else(|| {
            let result = self.register(bits);
            self.push(op, &[result], operands);
            result.into()
        }))
    }
}

/// A value, with the builder that operations on it go to. It may be a register of the PTX, and so
/// must be used before that is written again.
#[derive(Clone, Copy)]
pub(crate) struct Term<'b> {
    pub(crate) builder: &'b Builder,
    pub(crate) value: Value,
}

/// A term, or a literal that takes the width of the term beside it.
pub(crate) trait Beside<'b>: Copy {
    fn beside(self, other: Term<'b>) -> Term<'b>;
}

impl<'b> Beside<'b> for Term<'b> {
    fn beside(self, _: Self) -> Self {
        self
    }
}

macro_rules! integer_literals {
    ($($ty:ty),*) => {$(
        impl<'b> Beside<'b> for $ty {
            fn beside(self, other: Term<'b>) -> Term<'b> {
                other.builder.constant(other.bits(), i128::from(self) as u64)
            }
        }
    )*};
}
integer_literals!(i32, u32, i64, u64);

impl<'b> Beside<'b> for f64 {
    fn beside(self, other: Term<'b>) -> Term<'b> {
        let bits = if other.bits() == 64 { self.to_bits() } else { (self as f32).to_bits().into() };
        other.like(bits)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:expr;)*) => {$(
        impl<'b, T: Beside<'b>> std::ops::$name<T> for Term<'b> {
            type Output = Self;
            fn $method(self, other: T) -> Self {
                self.binary($op, other)
            }
        }
    )*};
}
operators! {
    Add add Op::Add;
    Sub sub Op::Sub;
    Mul mul Op::Mul;
    BitAnd bitand Op::And;
    BitOr bitor Op::Or;
    BitXor bitxor Op::Xor;
    Shl shl Op::ShiftLeft;
    Shr shr Op::ShiftRight(Sign::Unsigned);
}

impl std::ops::Not for Term<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self ^ -1
    }
}

impl std::ops::Neg for Term<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.like(0) - self
    }
}

impl<'b> Term<'b> {
    pub(crate) fn bits(self) -> u32 {
        self.value.bits()
    }

    /// A literal of this term's width.
    pub(crate) fn like(self, literal: impl Beside<'b>) -> Self {
        literal.beside(self)
    }

    pub(crate) fn unary(self, op: Op) -> Self {
        self.builder.apply(op, &[self], self.bits())
    }

    /// An operation that changes the width.
    pub(crate) fn convert(self, op: Op, bits: u32) -> Self {
        self.builder.apply(op, &[self], bits)
    }

    pub(crate) fn binary(self, op: Op, other: impl Beside<'b>) -> Self {
        self.builder.apply(op, &[self, self.like(other)], self.bits())
    }

    fn compare(self, op: Op, other: impl Beside<'b>) -> Self {
        self.builder.apply(op, &[self, self.like(other)], 1)
    }

    pub(crate) fn equals(self, other: impl Beside<'b>) -> Self {
        self.compare(Op::Equal, other)
    }

    pub(crate) fn is_set(self) -> Self {
        !self.equals(0)
    }

    pub(crate) fn less(self, sign: Sign, other: impl Beside<'b>) -> Self {
        self.compare(Op::Less(sign), other)
    }

    /// `below` and `above` compare without a sign.
    pub(crate) fn below(self, other: impl Beside<'b>) -> Self {
        self.less(Sign::Unsigned, other)
    }

    pub(crate) fn above(self, other: impl Beside<'b>) -> Self {
        self.like(other).below(self)
    }

    /// Whether its highest bit is set.
    pub(crate) fn is_negative(self) -> Self {
        self.less(Sign::Signed, 0)
    }

    pub(crate) fn min(self, sign: Sign, other: impl Beside<'b>) -> Self {
        self.binary(Op::Min(sign), other)
    }

    pub(crate) fn max(self, sign: Sign, other: impl Beside<'b>) -> Self {
        self.binary(Op::Max(sign), other)
    }

    pub(crate) fn shift_right(self, sign: Sign, amount: impl Beside<'b>) -> Self {
        self.binary(Op::ShiftRight(sign), amount)
    }

    /// This term, or `other` where the condition holds.
    pub(crate) fn unless(self, condition: Self, other: impl Beside<'b>) -> Self {
        self.builder.apply(Op::Select, &[condition, self.like(other), self], self.bits())
    }

    pub(crate) fn resize(self, sign: Sign, bits: u32) -> Self {
        self.convert(Op::Resize(sign), bits)
    }

    /// Truncates, or extends with zeros.
    pub(crate) fn to(self, bits: u32) -> Self {
        self.resize(Sign::Unsigned, bits)
    }

    /// The part with this number, where each has so many bits.
    pub(crate) fn part(self, number: u32, bits: u32) -> Self {
        (self >> (number * bits)).to(bits)
    }

    /// Joins parts of one width, the lowest first. There is at least one.
    pub(crate) fn join(parts: &[Self]) -> Self {
        let (each, bits) = (parts[0].bits(), parts[0].bits() * parts.len() as u32);
        let placed = parts.iter().zip(0u32..).map(|(part, at)| part.to(bits) << (at * each));
        placed.fold(parts[0].builder.constant(bits, 0), |all, part| all | part)
    }

    /// A float without its sign.
    pub(crate) fn magnitude(self) -> Self {
        self & ones(self.bits() - 1)
    }

    /// A float's sign, in its place.
    pub(crate) fn sign_bit(self) -> Self {
        self & !ones(self.bits() - 1)
    }

    /// Arithmetic on floats, rounded to the nearest.
    pub(crate) fn float(self, op: FloatOp, other: impl Beside<'b>) -> Self {
        self.binary(Op::Float(op, Rounding::Nearest), other)
    }

    pub(crate) fn fma(self, factor: impl Beside<'b>, addend: impl Beside<'b>) -> Self {
        let operands = [self, self.like(factor), self.like(addend)];
        self.builder.apply(Op::Float(FloatOp::Fma, Rounding::Nearest), &operands, self.bits())
    }

    /// Whether comparing two floats has one of these outcomes.
    pub(crate) fn compares(self, outcomes: u8, other: impl Beside<'b>) -> Self {
        self.compare(Op::CompareFloats(outcomes), other)
    }

    pub(crate) fn is_nan(self) -> Self {
        self.compares(super::UNORDERED, self)
    }
}
