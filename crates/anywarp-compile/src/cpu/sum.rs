//! Recognises `blockIdx.x * blockDim.x + threadIdx.x`, in any order and with widening casts.

use super::statement::{bare, split};
use crate::front::declaration::Tokens;
use crate::front::token::spell;
use std::ops::Range;

/// The integer types that can count a grid's threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Integer {
    Int,
    Unsigned,
    /// 64 bits. No index is large enough for the sign to matter.
    Wide,
}

impl Integer {
    pub(super) fn named(tokens: &Tokens, range: Range<usize>) -> Option<Self> {
        let words = tokens.all[range].iter().filter(|t| !t.is_any(&["const", "std", "::"]));
        Some(match spell(words).trim() {
            "int" | "signed" | "signed int" | "int32_t" => Self::Int,
            "unsigned" | "unsigned int" | "uint32_t" | "uint" => Self::Unsigned,
            "size_t"
            | "ssize_t"
            | "ptrdiff_t"
            | "int64_t"
            | "uint64_t"
            | "long"
            | "long int"
            | "long long"
            | "long long int"
            | "unsigned long"
            | "unsigned long int"
            | "unsigned long long"
            | "unsigned long long int" => Self::Wide,
            _ => return None,
        })
    }

    pub(super) fn spelling(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Unsigned => "unsigned",
            Self::Wide => "long long",
        }
    }
}

/// The type in which `range` computes the sum, if that is all it does.
pub(super) fn recognise(tokens: &Tokens, range: Range<usize>) -> Option<Integer> {
    let [a, b] = pair(tokens, range, "+")?;
    [[a.clone(), b.clone()], [b, a]].into_iter().find_map(|[product, thread]| {
        let [left, right] = pair(tokens, product, "*")?.map(|factor| operand(tokens, factor));
        let (left, right, thread) = (left?, right?, operand(tokens, thread)?);
        let factors = [left.0, right.0];
        let wide = left.1 || right.1;
        // Widening only the last term would wrap in neither way.
        (factors.contains(&"blockIdx")
            && factors.contains(&"blockDim")
            && thread.0 == "threadIdx"
            && (wide || !thread.1))
            .then_some(if wide { Integer::Wide } else { Integer::Unsigned })
    })
}

fn pair(tokens: &Tokens, range: Range<usize>, operator: &str) -> Option<[Range<usize>; 2]> {
    split(tokens, bare(tokens, range), operator).try_into().ok()
}

/// The variable whose `.x` this is, and whether it is cast to 64 bits.
fn operand(tokens: &Tokens, range: Range<usize>) -> Option<(&str, bool)> {
    let member = |range: Range<usize>| match &tokens.all[bare(tokens, range)] {
        [name, dot, x] if dot.is(".") && x.is("x") => Some(&*name.text),
        _ => None,
    };
    let Range { start, end } = bare(tokens, range);
    if let Some(name) = member(start..end) {
        return Some((name, false));
    }
    let last = tokens.outer(start..end).last()?;
    let (ty, value) = match tokens.text(start) {
        "(" => (start + 1..tokens.after(start) - 1, tokens.after(start)..end),
        "static_cast" if last > start + 2 => (start + 2..last - 1, last..end),
        _ => (start..last, last..end),
    };
    (Integer::named(tokens, ty)? == Integer::Wide).then_some((member(value)?, true))
}
