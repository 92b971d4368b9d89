//! Keeps a file's own declarations from clashing with those of headers that it never asked for.

use crate::declaration::Tokens;
use crate::outline::Outline;
use crate::token::{Kind, Token};
use std::collections::HashSet;
use std::rc::Rc;

/// The suffix that a declaration's name gets if it would clash.
pub(crate) const SUFFIX: &str = "__own";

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
pub(crate) struct OwnTypes(HashSet<Rc<str>>);

impl OwnTypes {
    pub(crate) fn find(tokens: &Tokens) -> Self {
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

    /// Adds the suffix to each mention of those types, except as members of `std`.
    pub(crate) fn rename(&self, tokens: &mut [Token]) {
        for at in 0..tokens.len() {
            let is_standard = at >= 2 && tokens[at - 1].is("::") && tokens[at - 2].is("std");
            if self.0.contains(&tokens[at].text) && !is_standard {
                tokens[at] = renamed(&tokens[at]);
            }
        }
    }
}

pub(crate) fn renamed(token: &Token) -> Token {
    token.replaced(Kind::Word, &format!("{}{SUFFIX}", token.text))
}

/// Adds the suffix, in `tokens`, to the names that the item `index` declares. Before the item, and
/// as members of `std` or of a header's class, the old names still mean the header's.
pub(crate) fn rename(outline: &Outline, index: usize, tokens: &mut [Token]) {
    let (old, start) = (&outline.tokens, outline.items[index].declaration.range.start);
    for name in outline.names(index) {
        let declarers = || outline.declarers(name).iter().map(|&index| &outline.items[index]);
        let is_also_a_member = declarers().any(|item| item.class.is_some());
        let declared = declarers().flat_map(|item| &item.declaration.names);
        let is_ours = |at: usize| match old.before(at) {
            "." | "->" => is_also_a_member,
            "::" => old.before(at - 1) != "std",
            _ => at >= start || is_also_a_member,
        };
        let mentioned = outline.mentions(name).iter().filter(|&&at| is_ours(at));
        for &at in declared.chain(mentioned).filter(|&&at| old.text(at) == name) {
            tokens[at] = renamed(&old.all[at]);
        }
    }
}

/// Drops C linkage, so that a kernel named `div` or `select` only overloads the C library's
/// function. The CPU finds kernels by symbols of ours.
pub(crate) fn drop_c_linkage(tokens: &mut [Token]) {
    for at in 1..tokens.len() {
        if tokens[at - 1].is("extern") && tokens[at].is("\"C\"") {
            tokens[at] = tokens[at].replaced(Kind::Literal, "\"C++\"");
        }
    }
}
