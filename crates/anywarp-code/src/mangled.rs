//! Gets a kernel's name and its parameters' types from its C++ symbol.

use crate::names::{is_word_char, tidy};
use cpp_demangle::{DemangleOptions, Symbol};
use std::fmt;

/// The longest that a signature may be spelled. A short symbol can stand for an enormous one.
const MAX_SPELLED: usize = 1 << 16;

/// The qualified name, and a function's parameter types, spelled as in `float const*`. If this
/// gives `None`, a kernel is known only by its symbol and its parameters' sizes.
pub(crate) fn read(symbol: &str) -> Option<(String, Vec<String>)> {
    let parsed = Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"))?;
    let options = DemangleOptions::new().no_return_type().hide_expression_literal_types();
    let mut spelled = Bounded(String::new());
    parsed.structured_demangle(&mut spelled, &options).ok()?;
    let text = as_users_type_it(&spelled.0);
    let (name, params) =
        text.strip_suffix(')').unwrap_or(&text).split_once('(').unwrap_or((&text, ""));
    // What is left in parentheses is a function or an expression, which arguments aren't checked
    // against.
    if params.contains(['(', ')']) || name.contains('&') {
        return None;
    }
    let mut depth = 0;
    let separates = |c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0 && c == ','
    };
    let types = params.split(separates).filter(|ty| !ty.is_empty());
    Some((tidy(name), types.map(|ty| tidy(ty).replace(">const", "> const")).collect()))
}

/// Drops the namespaces that a compiler makes up, and qualifiers that don't bear on an argument. An
/// array counts as its elements.
fn as_users_type_it(spelled: &str) -> String {
    let spelled = spelled.replace("(anonymous namespace)::", "");
    let (mut text, mut rest) = (String::new(), &*spelled);
    while let Some(first) = rest.chars().next() {
        let len = rest.find(|c| !is_word_char(c)).unwrap_or(rest.len()).max(first.len_utf8());
        let (token, after) = rest.split_at(len);
        rest = match token {
            "volatile" | "restrict" => after,
            "[" => after.split_once(']').map_or(after, |(_, after)| after),
            _ if token.starts_with("_INTERNAL_") && after.starts_with("::") => &after[2..],
            _ => {
                text += token;
                after
            }
        };
    }
    text.replace("(*)", "*").replace("(&)", "&")
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > MAX_SPELLED { Err(fmt::Error) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::read;

    /// The symbols are g++'s and NVRTC's, and the expected types c++filt's.
    #[test]
    fn kernels_symbols_give_their_names_and_types() {
        for (symbol, name, types) in [
            ("_Z1wv", "w", ""),
            ("_Z1kPVKi12restricted_t", "k", "int const*;restricted_t"),
            ("_Z13MY_INTERNAL_kN2ns1TE", "MY_INTERNAL_k", "ns::T"),
            ("_Z1kILj4ELm5ELc97EEvv", "k<4, 5, 97>", ""),
            ("_ZL4filePKcS0_", "file", "char const*;char const*"),
            ("_Z5saxpyIfEviT_PKS0_PS0_", "saxpy<float>", "int;float;float const*;float*"),
            (
                "_ZN1a1b1tINS0_3LocELin2ELb1EEEvPT_S3_",
                "a::b::t<a::b::Loc, -2, true>",
                "a::b::Loc*;a::b::Loc",
            ),
            ("_ZN1n36_GLOBAL__N__00000000_4_a_cu_c4f644ff1zEv", "n::z", ""),
            (
                "_Z1kPSt7complexIfES_IdEPKS0_",
                "k",
                "std::complex<float>*;std::complex<double>;std::complex<float> const*",
            ),
            (
                "_Z1kPK6float47__half2PPfPA4_KfS3_",
                "k",
                "float4 const*;__half2;float**;float const*;float*",
            ),
        ] {
            let (found, list) = read(symbol).unwrap();
            assert_eq!((&*found, &*list.join(";")), (name, types));
        }
    }

    #[test]
    fn what_is_not_understood_gives_nothing() {
        let deep = format!("_Z1k{}f", "P".repeat(100_000));
        for symbol in [
            "plain",
            "_Z",
            "_Z9k",
            "_Z1kS5_",
            "_Z1kPFvvE",
            "_Z1kIXadL_Z1fvEEEvv",
            "_Z1é",
            "_ZZ1kvE1x",
            &deep,
        ] {
            assert_eq!(read(symbol), None, "{symbol:.40}");
        }
    }
}
