//! The types of a matrix's elements.

use crate::ir::builder::Term;
use crate::ir::{Op, Rounding, Sign};
use crate::lower::formats::Format;
use crate::lower::integer::extended_part;
use crate::lower::line::{Line, sign_of};
use crate::syntax::{Kind, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::lower) enum Element {
    Float(Format),
    /// A float whose 13 low bits are ignored.
    Tf32,
    Integer(Sign, u32),
}

impl Element {
    pub(super) const HALF: Self = Self::Float(Format::HALF);
    pub(super) const SINGLE: Self = Self::Float(Format::SINGLE);
    pub(super) const DOUBLE: Self = Self::Float(Format::DOUBLE);
    pub(super) const INTEGER: Self = Self::Integer(Sign::Signed, 32);

    /// Those that an instruction names, in order. Some are types of no other instruction.
    pub(super) fn all_of(line: &Line<'_>) -> Vec<Self> {
        let parse = |word: &str| {
            let special = match word {
                "b1" => Self::Integer(Sign::Unsigned, 1),
                "u4" => Self::Integer(Sign::Unsigned, 4),
                "s4" => Self::Integer(Sign::Signed, 4),
                "e4m3" | "e5m2" => Self::Float(Format::of(Type::parse(&format!("{word}x2"))?)?),
                _ => {
                    let ty = Type::parse(word).filter(|ty| ty.count == 1)?;
                    return match ty.kind {
                        Kind::Tf32 => Some(Self::Tf32),
                        Kind::Signed | Kind::Unsigned => Some(Self::Integer(sign_of(ty), ty.bits)),
                        _ => Format::of(ty).map(Self::Float),
                    };
                }
            };
            line.has(word).then_some(special)
        };
        line.source.opcode.split('.').filter_map(parse).filter(|it| it.bits() <= 64).collect()
    }

    pub(super) fn bits(self) -> u32 {
        match self {
            Self::Float(format) => format.bits(),
            Self::Tf32 => 32,
            Self::Integer(_, bits) => bits,
        }
    }

    /// The type of a register that holds some.
    pub(super) fn word_type(self) -> Type {
        if self.bits() == 64 { Type::U64 } else { Type::U32 }
    }

    pub(super) fn per_word(self) -> u32 {
        self.word_type().bits / self.bits()
    }

    /// Whether products of these can be summed in that type.
    pub(super) fn sums_to(self, sum: Self) -> bool {
        match self {
            Self::Integer(_, bits) => bits <= 8 && sum == Self::INTEGER,
            Self::DOUBLE => sum == self,
            Self::SINGLE => false,
            _ => sum == Self::SINGLE || sum == Self::HALF && (self == sum || self.bits() == 8),
        }
    }

    /// A word's elements, as floats of at least 32 bits.
    pub(super) fn floats(self, word: Term<'_>) -> Vec<Term<'_>> {
        let element = |at| match self {
            Self::Float(format) => format.widen(word.part(at, format.bits())),
            Self::Tf32 => word & !0x1fff,
            Self::Integer(sign, bits) => {
                extended_part(word, sign, at, bits).unary(Op::FromInteger(Sign::Signed))
            }
        };
        (0..self.per_word()).map(element).collect()
    }

    /// The reverse, for a type of float that sums can have.
    pub(super) fn pack<'b>(self, sums: &[Term<'b>]) -> Vec<Term<'b>> {
        let finish = |sum: &Term<'b>| match self {
            Self::HALF => Format::HALF.narrow(*sum, Rounding::Nearest, false),
            Self::SINGLE => sum.unary(Op::CanonicalNan),
            _ => *sum,
        };
        let sums = Vec::from_iter(sums.iter().map(finish));
        sums.chunks(self.per_word() as usize).map(Term::join).collect()
    }
}
