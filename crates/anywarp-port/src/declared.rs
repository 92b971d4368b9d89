//! Tells a name's declaration from its use, so that a variable called `cudaStatus` or a wrapper
//! called `cudaCheck` isn't taken for the vendor's.
//!
//! A file with every branch of its `#if`s taken can't be outlined. So the statement or the
//! parameter around the name is cut out, and the front end reads that as a declaration.

use crate::reader::{before, close, text};
use anywarp_front::declaration::{Declaration, KEYWORDS, Tokens};
use anywarp_front::token::{Kind, Token};

/// The most tokens before or after a name that are looked at.
const REACH: usize = 1000;

/// Keywords that stand where a type could, and show that the name after them is used, not declared.
const USING_WORDS: &[&str] = &[
    "return",
    "case",
    "else",
    "do",
    "sizeof",
    "new",
    "delete",
    "throw",
    "goto",
    "operator",
    "and",
    "or",
    "not",
    "co_return",
    "if",
    "while",
    "for",
    "switch",
];

/// Words that may come before a type, and are none.
const QUALIFIERS: &[&str] = &[
    "const",
    "constexpr",
    "volatile",
    "static",
    "extern",
    "inline",
    "typedef",
    "typename",
    "using",
    "public",
    "private",
    "protected",
    "virtual",
    "friend",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Declared {
    /// A function with its body, which other files can link to.
    Function,
    /// A type, a variable or an enumerator.
    Other,
}

/// What the word at `at` is declared as there. A prototype with a status type counts as a use,
/// since something else must supply the function.
pub(crate) fn declared(tokens: &[Token], at: usize) -> Option<Declared> {
    let (previous, next) = (before(tokens, at, 1), text(tokens, at + 1));
    // These cases need no parsing: no name of a vendor's is an object, `} name;` ends a
    // `typedef struct`, and `(*name)(` is a pointer to a function.
    let is_pointer =
        [before(tokens, at, 2), previous, next, text(tokens, at + 2)] == ["(", "*", ")", "("];
    if matches!(next, "=" | "." | "->")
        || previous == "}" && matches!(next, ";" | ",")
        || is_pointer
    {
        return Some(Declared::Other);
    }
    let (start, ending) = (start_of(tokens, at), ending(tokens, at)?);
    if previous == "," || previous == "{" {
        let head = tokens[..start.saturating_sub(1)].iter().rev().take(6);
        if head.take_while(|token| !token.is_any(&[";", "{", "}"])).any(|token| token.is("enum")) {
            return (before(tokens, start, 1) == "{").then_some(Declared::Other);
        }
    }
    let ending = ending.iter().map(|symbol| tokens[at].replaced(Kind::Symbol, symbol));
    let cut = Tokens::new(tokens[start..=at].iter().cloned().chain(ending).collect()).ok()?;
    let declaration = Declaration::read(&cut, 0, cut.all.len());
    let is_named = declaration.names.contains(&(at - start));
    if !is_named || declaration.is_forward(&cut) || !starts_with_a_type(&cut, declaration.names[0])
    {
        return None;
    }
    if declaration.body().is_some() {
        return Some(Declared::Function);
    }
    // A prototype that returns a status is the vendor's. `T name(…)` is the tree's own only if it
    // constructs an object or returns `void`.
    let is_object = is_class(previous) && !previous.ends_with("_t") && previous != "CUresult";
    let is_own = match next {
        "(" => is_object || matches!(previous, "dim3" | "void"),
        // `T& x` and `T &x`, but not `flags & x`.
        _ if previous == "&" => {
            let ty = before(tokens, at, 2);
            let is_lopsided = tokens[at].after_space != tokens[at - 1].after_space;
            is_lopsided || is_class(ty) || ty.ends_with("_t") || ty == ">" || KEYWORDS.contains(&ty)
        }
        _ => true,
    };
    is_own.then_some(Declared::Other)
}

fn is_class(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
}

/// Where the statement or the parameter that holds `at` starts.
fn start_of(tokens: &[Token], at: usize) -> usize {
    let (mut depth, mut after_comma) = (0, None);
    for earlier in (at.saturating_sub(REACH)..at).rev() {
        match text(tokens, earlier) {
            ")" | "]" => depth += 1,
            "(" | "[" if depth > 0 => depth -= 1,
            "(" | "[" => return after_comma.unwrap_or(earlier + 1),
            "," if depth == 0 => after_comma = after_comma.or(Some(earlier + 1)),
            ";" | "{" | "}" => return earlier + 1,
            ":" if depth == 0 => return earlier + 1,
            _ => {}
        }
    }
    at.saturating_sub(REACH)
}

/// A short stand-in for the rest of the declaration, such as `() {}` for a function's parameters
/// and body. `None` if what follows `at` can't continue a declaration.
fn ending(tokens: &[Token], at: usize) -> Option<&'static [&'static str]> {
    Some(match text(tokens, at + 1) {
        "(" => {
            let after = &tokens[close(tokens, at + 1)? + 1..];
            let is_head = matches!(text(after, 0), "{" | "const" | "noexcept" | "override" | "->");
            let stop = after.iter().take(40).find(|token| token.is_any(&["{", ";", ")"]));
            let has_body = is_head && stop.is_some_and(|stop| stop.is("{"));
            if has_body { &["(", ")", "{", "}"] } else { &["(", ")", ";"] }
        }
        "{" | ":" | "final" => &["{", "}", ";"],
        ";" | "," | ")" | "[" => &[";"],
        _ => return None,
    })
}

/// Whether only a type comes before the name at `first`, so that it isn't part of an expression.
fn starts_with_a_type(cut: &Tokens, first: usize) -> bool {
    let (mut at, mut has_word) = (0, false);
    while at < first {
        let token = &cut.all[at];
        has_word |= token.is_word() && !token.is_any(QUALIFIERS) && cut.text(at + 1) != "::";
        at = match &*token.text {
            word if USING_WORDS.contains(&word) => return false,
            "<" => cut.after_angles(at, first).unwrap_or(usize::MAX),
            "(" | "[" | "*" | "&" | "&&" | "::" => cut.after(at),
            _ if token.is_word() || token.kind == Kind::Literal => at + 1,
            _ => return false,
        };
    }
    at == first && has_word && cut.before(first) != ")"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_are_told_from_uses() {
        let (function, other) = (Some(Declared::Function), Some(Declared::Other));
        for (code, expected) in [
            ("inline void N(int status) {}", function),
            ("; template <class T> static __device__ T* N(T a) const {", function),
            ("; float *a, *N;", other),
            ("; std::vector<int> N;", other),
            ("void f(int a, const Big& N) {", other),
            ("; struct N : Base {", other),
            ("; enum Mode { A, N, B };", other),
            ("; typedef int (*N)(int);", other),
            ("; cudaError_t N(void* at);", None),
            ("; return N;", None),
            ("; x = y * N;", None),
            ("; f(flags & N);", None),
            ("; void f(const N);", None),
            ("; y = (const N)x;", None),
            ("; class A : public N {", None),
            ("; switch (x) { case N: break; }", None),
            ("; int all[] = { A, N };", None),
        ] {
            let tokens = anywarp_front::token::tokenize(&"k.cu".into(), code).unwrap();
            let at = tokens.iter().position(|token| token.is("N")).unwrap();
            assert!(declared(&tokens, at) == expected, "{code}");
        }
    }
}
