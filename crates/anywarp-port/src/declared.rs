//! Tells a name's declaration from its use by the tokens around it, so that a variable called
//! `cudaStatus` or a wrapper called `cudaCheck` isn't taken for the vendor's.

use crate::reader::{before, close, text};
use anywarp_compile::lex::Token;

/// Words that a name can follow without being declared.
const NOT_TYPES: &[&str] = &[
    "return",
    "case",
    "else",
    "do",
    "const",
    "constexpr",
    "typename",
    "sizeof",
    "new",
    "delete",
    "throw",
    "goto",
    "static",
    "extern",
    "inline",
    "volatile",
    "typedef",
    "using",
    "operator",
    "public",
    "private",
    "protected",
    "virtual",
    "friend",
    "and",
    "or",
    "not",
    "co_return",
];

const BUILT_IN_TYPES: &[&str] = &[
    "int", "char", "long", "short", "unsigned", "float", "double", "bool", "void", "auto", "const",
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
    let is_word = |text: &str| text.starts_with(|c: char| c.is_alphabetic() || c == '_');
    if matches!(previous, "struct" | "class" | "union" | "enum" | "namespace") {
        return matches!(next, "{" | ":" | "final" | "=").then_some(Declared::Other);
    }
    let after_type = is_word(previous) && !NOT_TYPES.contains(&previous);
    if next == "(" {
        if !after_type && !matches!(previous, "*" | "&" | ">" | "const" | "inline" | "static") {
            return None;
        }
        let end = close(tokens, at + 1)?;
        if matches!(text(tokens, end + 1), "{" | "const" | "noexcept" | "override" | "->")
            && after_head(tokens, end)
        {
            return Some(Declared::Function);
        }
        let is_class =
            previous.starts_with(char::is_uppercase) && previous.contains(char::is_lowercase);
        let is_object = is_class && !previous.ends_with("_t") && previous != "CUresult";
        return (is_object || matches!(previous, "dim3" | "void")).then_some(Declared::Other);
    }
    let earlier = before(tokens, at, 2);
    let looks_like_type = BUILT_IN_TYPES.contains(&earlier)
        || earlier.ends_with("_t")
        || earlier.starts_with(char::is_uppercase) && earlier.contains(char::is_lowercase)
        || earlier == ">";
    let is_declared = match (previous, next) {
        // No name of a vendor's is an object.
        (_, "=" | "." | "->") => true,
        ("}", ";" | ",") => true,
        ("*", ";" | "," | ")" | "[" | "{") => earlier != "(" || text(tokens, at + 2) == "(",
        ("&", ";" | "," | ")" | "{") => {
            // `T& x` and `T &x`, but not `flags & x`.
            looks_like_type
                || is_word(earlier) && tokens[at].after_space != tokens[at - 1].after_space
        }
        (">", ";" | "[" | "{") => true,
        ("{" | ",", "," | "}") if is_enumerator(tokens, at) => true,
        (",", ";") => true,
        (",", ",") => is_in_list(tokens, at),
        (_, ";" | "," | ")" | "[" | "{" | ":" | "<") => after_type,
        _ => false,
    };
    is_declared.then_some(Declared::Other)
}

/// Whether a body comes before the next `;`.
fn after_head(tokens: &[Token], close: usize) -> bool {
    let stop = tokens[close + 1..].iter().take(40).find(|token| token.is_any(&["{", ";", ")"]));
    stop.is_some_and(|stop| stop.is("{"))
}

/// Whether only names and commas lead from here to a `;`, as in `int a, b, c;`.
fn is_in_list(tokens: &[Token], at: usize) -> bool {
    let stop =
        tokens[at..].iter().take(40).find(|token| !token.is_word() && !token.is_any(&[",", "*"]));
    stop.is_some_and(|stop| stop.is(";"))
}

fn is_enumerator(tokens: &[Token], at: usize) -> bool {
    let mut earlier = tokens[..at].iter().rev().take(1000);
    let brace = earlier.find(|token| token.is_any(&["{", ";", "}"]));
    brace.is_some_and(|brace| brace.is("{"))
        && earlier
            .take(6)
            .take_while(|token| !token.is_any(&[";", "{", "}"]))
            .any(|token| token.is("enum"))
}
