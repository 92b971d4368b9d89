//! Takes kernels, with all that they use, out of a unit in LLVM's text form.
//!
//! Optimising is most of the cost of a unit with hundreds of kernels, and a program uses a few. Each part
//! becomes a module of its own, so a unit is split only where no kernel could tell.

use crate::clang_text::SYMBOLS;
use crate::signature::TABLE;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The list of the functions that are kernels, and of their launch bounds.
const ANNOTATIONS: &str = "!nvvm.annotations = ";

/// The operations of LLVM's own, after `llvm.`, of which every clang can make PTX.
const INTRINSICS: &str = "abs assume bitreverse bswap ceil copysign ctlz ctpop cttz dbg expect \
    experimental.noalias fabs floor fma fmuladd fptosi.sat fptoui.sat fshl fshr is.constant is.fpclass \
    lifetime maxnum memcpy memmove memset minnum nearbyint nvvm rint round smax smin sqrt trap trunc umax \
    umin";

/// Signs of instructions that some clang can't make PTX of.
const DOUBTFUL: &[&str] = &[" i128", " fp128", " atomic ", " fence ", " va_arg ", " indirectbr "];

/// A unit's text, in pieces.
pub(crate) struct Pieces<'a> {
    /// Each function, variable and numbered note by its name, with `@` or `!`, and its place in the order.
    named: HashMap<&'a str, (usize, &'a str)>,
    /// The lines that every part needs: the target, types, attributes and lists of notes.
    common: Vec<&'a str>,
}

/// The names in some text that start with `@`, or with `!` and a digit, each with its offset.
fn names(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut is_quoted, bytes) = (false, text.as_bytes());
    text.match_indices(['@', '!', '"']).filter_map(move |(at, sign)| {
        is_quoted ^= sign == "\"";
        let is_part = |it: &&u8| it.is_ascii_alphanumeric() || b"_.$-".contains(it);
        let name = &text[at..=at + bytes[at + 1..].iter().take_while(is_part).count()];
        let is_name = sign == "@" || sign == "!" && is_number(name);
        (is_name && !is_quoted).then_some((at, name))
    })
}

/// Whether it is such as `@3` or `!3`.
fn is_number(name: &str) -> bool {
    name.as_bytes().get(1).is_some_and(u8::is_ascii_digit)
}

impl<'a> Pieces<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let (mut pieces, mut rest) = (Self { named: HashMap::new(), common: Vec::new() }, text);
        while !rest.is_empty() {
            let end = if rest.starts_with("define ") { "\n}\n" } else { "\n" };
            let piece;
            (piece, rest) = rest.split_at(rest.find(end).map_or(rest.len(), |at| at + end.len()));
            let is_function = piece.starts_with("define ") || piece.starts_with("declare ");
            let name = names(piece).find(|&(_, name)| !is_function || name.starts_with('@'));
            match name.filter(|&(at, _)| at == 0 || is_function) {
                Some((_, name)) => drop(pieces.named.insert(name, (pieces.named.len(), piece))),
                None if piece.starts_with([';', '\n']) => {}
                None => pieces.common.push(piece),
            }
        }
        pieces
    }

    /// The symbols that the unit lists, without their `@`.
    pub(crate) fn symbols(&self) -> Vec<String> {
        let list = self.named.get(&*format!("@{SYMBOLS}")).map_or("", |&(_, text)| text);
        let symbols = names(list).skip(1).filter_map(|(_, name)| name.strip_prefix('@'));
        symbols.map(str::to_owned).collect()
    }

    /// These, and all that they name at any depth, by their places in the order.
    fn reached(&self, mut pending: Vec<&'a str>) -> BTreeMap<usize, (&'a str, &'a str)> {
        let mut found = BTreeMap::new();
        while let Some(name) = pending.pop() {
            let Some(&(order, text)) = self.named.get(name) else { continue };
            if found.insert(order, (name, text)).is_none() {
                pending.extend(names(text).map(|(_, name)| name));
            }
        }
        found
    }

    /// The pieces that these symbols reach, themselves included.
    fn reached_by(&self, symbols: &[String]) -> impl Iterator<Item = (&'a str, &'a str)> {
        let roots = symbols.iter().filter_map(|it| self.named.get_key_value(&*format!("@{it}")));
        self.reached(roots.map(|(&name, _)| name).collect()).into_values()
    }

    /// Whether a kernel, or anything that it uses, has this text.
    pub(crate) fn reaches(&self, kernel: &str, text: &str) -> bool {
        self.reached_by(&[kernel.into()]).any(|(_, piece)| piece.contains(text))
    }

    /// Whether these kernels may hand each other a function's address, which would mean nothing to
    /// another part.
    pub(crate) fn take_addresses(&self, kernels: &[String]) -> bool {
        let is_function = |name: &str| self.named.get(name).is_none_or(|it| it.1.starts_with("de"));
        self.reached_by(kernels).filter(|(name, _)| name.starts_with('@')).any(|(_, text)| {
            let mut used = names(text).filter(|(_, name)| name.starts_with('@'));
            used.any(|(at, it)| !text[at + it.len()..].starts_with('(') && is_function(it))
        })
    }

    /// Whether these kernels do the same apart as together, and clang is sure to take each. What it
    /// refuses must be known now, while the reference engine can still have the source.
    pub(super) fn can_part(&self, kernels: &[String]) -> bool {
        let is_fine = |(name, text): (&str, &str)| match text.split(' ').next() {
            _ if name.starts_with('!') => true,
            Some("declare") => is_known(&name[1..]),
            Some("define") => !text.lines().any(is_doubtful),
            _ => is_stateless(text),
        };
        !self.named.contains_key("@llvm.global_ctors")
            && kernels.iter().all(|it| self.named.contains_key(&*format!("@{it}")))
            && !self.take_addresses(kernels)
            && self.reached_by(kernels).all(is_fine)
    }

    /// A unit with only these kernels.
    pub(crate) fn part(&self, kernels: &HashSet<&str>) -> String {
        let is_kept = |name: &str| name.strip_prefix('@').is_some_and(|it| kernels.contains(it));
        let mut text = String::new();
        // Our headers' marks, such as the one of a warp's size, are variables that nothing names.
        let is_mark = |name: &str| {
            name.starts_with("@__anywarp_")
                && ![SYMBOLS, TABLE].iter().any(|it| name[1..].starts_with(it))
                && self.named[name].1.starts_with('@')
        };
        let mut roots =
            Vec::from_iter(self.named.keys().copied().filter(|&it| is_kept(it) || is_mark(it)));
        for &line in &self.common {
            let mut listed = Vec::from_iter(names(line).map(|(_, name)| name));
            if line.starts_with(ANNOTATIONS) {
                let about = |note: &str| self.named.get(note).map_or("", |it| it.1);
                listed.retain(|note| names(about(note)).any(|(_, name)| is_kept(name)));
                text += &format!("{ANNOTATIONS}!{{{}}}\n", listed.join(", "));
            } else {
                text += line;
            }
            roots.extend(listed);
        }
        for (_, piece) in self.reached(roots).into_values() {
            // Variables with numbers for names must count up with no gaps, so they get other names.
            let mut done = 0;
            for (at, _) in names(piece).filter(|(_, it)| it.starts_with('@') && is_number(it)) {
                text.extend([&piece[done..=at], "unnamed."]);
                done = at + 1;
            }
            text += &piece[done..];
        }
        text
    }
}

/// Whether a function that is only declared needs no definition.
fn is_known(name: &str) -> bool {
    let is_listed = |rest: &str| {
        let is_it =
            |it| rest.strip_prefix(it).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        INTRINSICS.split(' ').any(is_it)
    };
    name.strip_prefix("llvm.").map_or_else(|| anywarp_ptx::is_supplied(name), is_listed)
}

fn is_doubtful(line: &str) -> bool {
    let is_sized_as_it_runs = line.contains(" = alloca ") && line.contains(", i64 %");
    is_sized_as_it_runs || DOUBTFUL.iter().any(|it| line.contains(it))
}

/// Whether a variable holds nothing that outlives a block, and its address has no meaning.
fn is_stateless(line: &str) -> bool {
    let (head, _) = line.split_once('"').unwrap_or((line, ""));
    // Literals and the checker's descriptions of places; then the likes of `threadIdx`, which are empty.
    head.contains(" = private unnamed_addr ")
        || head.contains(" constant %struct.__anywarp_")
        || head.contains(" addrspace(3) global ")
}
