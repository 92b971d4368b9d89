//! The names of host libraries that declarations often have: which can be supplied, and which are
//! certainly classes.

use crate::declaration::Tokens;
use crate::features;
use crate::outline::Outline;
use std::ops::Range;

/// Standard headers, and the classes of theirs that `anywarp/libraries/host_types.h` has.
const SUPPLIED: &[(&str, &str)] = &[
    ("string", "string"),
    ("vector", "vector"),
    ("list", "list"),
    ("deque", "deque"),
    ("queue", "queue"),
    ("stack", "stack"),
    ("map", "map"),
    ("set", "set"),
    ("unordered_map", "unordered_map"),
    ("unordered_set", "unordered_set"),
    ("memory", "unique_ptr shared_ptr weak_ptr"),
    ("functional", "function"),
    ("mutex", "mutex"),
    ("thread", "thread"),
    (
        "iosfwd",
        "ostream istream ofstream ifstream fstream stringstream ostringstream istringstream",
    ),
];

/// The standard library's other names that only the host has.
const ABSENT: &str = "wstring string_view chrono filesystem cout cerr endl mt19937 exception \
    runtime_error optional variant";

/// How the names of the vendors' host libraries start.
const VENDORS: &str = "cuda cublas cudnn cufft cusolver cusparse nccl hip roc __nv_ MPI_";

/// Parts of the names of those libraries' types that are only aliases of numbers.
const NUMBERS: &[&str] = &["Object_t", "Real", "cufftHandle", "_int", "_storage_t", "MPI_Aint"];

/// The word at `at`, if it stands as a name of `std`. It may do so unqualified, as a type that the
/// source doesn't declare.
fn in_std(outline: &Outline, at: usize) -> Option<&str> {
    let (tokens, word) = (&outline.tokens, outline.tokens.text(at));
    let is_type = matches!(tokens.text(at + 1), "<" | "::" | "&" | "*" | ">" | ">>" | ",")
        || tokens.all.get(at + 1).is_some_and(|next| next.is_word());
    let is_std = match tokens.before(at) {
        "::" => tokens.before(at - 1) == "std",
        "." | "->" | "class" | "typename" => false,
        _ => outline.uses_std && is_type,
    };
    Some(word).filter(|_| is_std)
}

fn is_among(list: &str, outline: &Outline, at: usize) -> bool {
    in_std(outline, at).is_some_and(|word| {
        list.split(' ').any(|name| name == word)
            && (outline.tokens.before(at) == "::" || !outline.declares(word))
    })
}

/// The header of the class that the word at `at` names, if it is one that can be supplied.
pub(crate) fn header(outline: &Outline, at: usize) -> Option<&'static str> {
    in_std(outline, at)?;
    SUPPLIED.iter().find(|(_, names)| is_among(names, outline, at)).map(|(header, _)| *header)
}

pub(crate) fn is_absent(outline: &Outline, at: usize) -> bool {
    is_among(ABSENT, outline, at)
}

/// The last name of the type that `range` is, or declares a parameter of: `vector`, for
/// `const std::vector<int>& all`.
pub(crate) fn type_name(tokens: &Tokens, range: Range<usize>) -> Option<usize> {
    let is_prefix = |at: usize| matches!(tokens.text(at), "const" | "volatile" | "struct" | "::");
    let mut at = range.clone().find(|&at| !is_prefix(at))?;
    loop {
        let has_arguments = tokens.text(at + 1) == "<";
        let next = if has_arguments { tokens.after_angles(at + 1, range.end + 1)? } else { at + 1 };
        if tokens.text(next) != "::" || next + 1 >= range.end {
            return Some(at);
        }
        at = next + 1;
    }
}

/// Whether the name at `at` is a library's class, enum or handle, and not an alias of a number.
pub(crate) fn is_class(outline: &Outline, at: usize) -> bool {
    let (tokens, word) = (&outline.tokens, outline.tokens.text(at));
    let is_capital = word.starts_with(char::is_uppercase);
    if tokens.before(at) == "::" {
        return match tokens.before(at - 1) {
            "std" => header(outline, at).is_some() || is_absent(outline, at),
            "chrono" | "filesystem" | "thrust" | "wmma" => true,
            "glm" => ["vec", "mat", "quat"].iter().any(|part| word.contains(part)),
            "cv" | "Eigen" => is_capital && word != "Index",
            _ => is_capital && at >= 2 && features::is_of_a_library(tokens, at - 2),
        };
    }
    let is_vendors = VENDORS.split(' ').any(|start| word.starts_with(start))
        && (word.ends_with("_t") || word.contains(char::is_uppercase) || word.starts_with("__nv_"));
    !outline.declares(word)
        && !NUMBERS.iter().any(|part| word.contains(part))
        && (is_vendors
            || word == "FILE"
            || features::is_of_a_library(tokens, at)
            || header(outline, at).is_some()
            || is_absent(outline, at))
}
