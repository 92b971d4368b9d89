//! Keeps a file's own declarations from clashing with those of headers that it never asked for.

use super::declaration::Tokens;
use super::token::{Kind, Token};
use std::collections::HashSet;
use std::rc::Rc;

/// Types that code for run-time compilers often declares for itself, not always as the system does.
const STANDARD_TYPES: &[&str] = &[
    "int8_t",
    "int16_t",
    "int32_t",
    "int64_t",
    "uint8_t",
    "uint16_t",
    "uint32_t",
    "uint64_t",
    "intptr_t",
    "uintptr_t",
    "intmax_t",
    "uintmax_t",
    "size_t",
    "ssize_t",
    "ptrdiff_t",
    "uint",
    "ulong",
    "ushort",
    "float_t",
    "double_t",
    "clock_t",
    "time_t",
    "key_t",
    "id_t",
    "off_t",
    "mode_t",
    "dev_t",
];

/// The standard types that the file declares at global scope.
pub(super) struct OwnTypes(HashSet<Rc<str>>);

impl OwnTypes {
    pub(super) fn find(tokens: &Tokens) -> Self {
        let (mut found, mut in_typedef) = (HashSet::new(), false);
        for at in tokens.outer(0..tokens.all.len()) {
            let (token, next) = (&tokens.all[at], tokens.text(at + 1));
            in_typedef = token.is("typedef") || in_typedef && !token.is(";");
            let is_alias = tokens.before(at) == "using" && next == "=";
            if (is_alias || in_typedef && matches!(next, ";" | ",")) && token.is_any(STANDARD_TYPES)
            {
                found.insert(token.text.clone());
            }
        }
        Self(found)
    }

    /// Gives them names of their own, except as members of `std`.
    pub(super) fn rename(&self, tokens: &mut [Token]) {
        for at in 0..tokens.len() {
            let is_standard = at >= 2 && tokens[at - 1].is("::") && tokens[at - 2].is("std");
            if self.0.contains(&tokens[at].text) && !is_standard {
                tokens[at] = tokens[at].replaced(Kind::Word, &format!("{}_", tokens[at].text));
            }
        }
    }
}

/// Drops C linkage, so that a kernel named `div` or `select` only overloads the C library's function.
/// The CPU finds kernels by symbols of ours.
pub(super) fn drop_c_linkage(tokens: &mut [Token]) {
    for at in 1..tokens.len() {
        if tokens[at - 1].is("extern") && tokens[at].is("\"C\"") {
            tokens[at] = tokens[at].replaced(Kind::Literal, "\"C++\"");
        }
    }
}
