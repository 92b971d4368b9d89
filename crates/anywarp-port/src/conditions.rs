//! Decides the `#if`s that the target settles. A build's own macros aren't known, so every other
//! branch counts as taken.

use crate::{Options, Platform};
use anywarp_compile::lex::{Kind, Token};
use std::collections::HashMap;

const MAX_DEPTH: usize = 100;

/// Macros that one platform defines and the others don't.
const MARKS: &[(Platform, &str)] = &[
    (Platform::Hip, "__HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ ANYWARP_HIP"),
    (Platform::Cuda, "ANYWARP_CUDA"),
    (Platform::Cpu, "ANYWARP_CPU"),
];

/// Macros that a vendor's compiler sets only in some runs, and that the other vendor's never does.
const AMD_ONLY: &str = "__HIPCC__ __HIP__ __HIP_DEVICE_COMPILE__ __AMDGCN__";
const NVIDIA_ONLY: &str = "__HIP_PLATFORM_NVIDIA__ __HIP_PLATFORM_NVCC__";

/// The macros whose state is known: a value, or undefined.
#[derive(Clone, Debug)]
pub(crate) struct Known(HashMap<String, Option<i64>>);

impl Known {
    pub(crate) fn new(options: &Options) -> Self {
        let mut known = HashMap::new();
        let mut set =
            |names: &str, value| known.extend(names.split(' ').map(|name| (name.into(), value)));
        for (platform, names) in MARKS {
            set(names, (*platform == options.to).then_some(1));
        }
        match options.to {
            Platform::Hip => {
                set(NVIDIA_ONLY, None);
                set("__HIPCC__ __HIP__", Some(1));
                // It hides arithmetic with a rounding mode, which ROCm's device library lacks.
                set("OCML_BASIC_ROUNDED_OPERATIONS", None);
            }
            Platform::Cuda => set(AMD_ONLY, None),
            Platform::Cpu => set(NVIDIA_ONLY, None),
        }
        known.extend(options.macros.iter().cloned());
        Self(known)
    }

    pub(crate) fn is_defined(&self, name: &Token) -> Option<bool> {
        self.0.get(&*name.text).map(Option::is_some)
    }

    /// Whether a condition holds, if that is certain.
    pub(crate) fn holds(&self, condition: &[Token]) -> Option<bool> {
        self.at_depth(condition, 0)
    }

    fn at_depth(&self, tokens: &[Token], depth: usize) -> Option<bool> {
        if depth > MAX_DEPTH || split(tokens, "?").len() > 1 {
            return None;
        }
        for (operator, decisive) in [("||", true), ("&&", false)] {
            let parts = split(tokens, operator);
            if parts.len() > 1 {
                let values: Vec<_> =
                    parts.iter().map(|part| self.at_depth(part, depth + 1)).collect();
                return match values.contains(&Some(decisive)) {
                    true => Some(decisive),
                    false => (!values.contains(&None)).then_some(!decisive),
                };
            }
        }
        match tokens {
            [not, rest @ ..] if not.is("!") => self.at_depth(rest, depth + 1).map(|holds| !holds),
            [word, name] | [word, _, name, _] if word.is("defined") => self.is_defined(name),
            [open, inner @ .., close] if open.is("(") && close.is(")") && is_balanced(inner) => {
                self.at_depth(inner, depth + 1)
            }
            [number] if number.kind == Kind::Number => {
                number.text.parse().ok().map(|n: i64| n != 0)
            }
            [name] => self.0.get(&*name.text).map(|value| value.unwrap_or(0) != 0),
            _ => None,
        }
    }
}

/// The parts between the operators that stand outside parentheses.
fn split<'a>(tokens: &'a [Token], operator: &str) -> Vec<&'a [Token]> {
    let mut open = 0;
    let is_cut = |token: &Token| {
        open += i32::from(token.is("(")) - i32::from(token.is(")"));
        open == 0 && token.is(operator)
    };
    tokens.split(is_cut).collect()
}

fn is_balanced(tokens: &[Token]) -> bool {
    let step = |open: usize, token: &Token| {
        (open + usize::from(token.is("("))).checked_sub(token.is(")").into())
    };
    tokens.iter().try_fold(0, step) == Some(0)
}
