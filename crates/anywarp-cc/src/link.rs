//! Joins the PTX of files that were compiled for linking into one module.

use crate::items::{Item, halves, items, pieces};
use crate::{arch_of, invalid};
use anywarp_code::names::demangled;
use anywarp_hal::{Cause, Error, Result};
use anywarp_ptx::{FOR_NVIDIA, is_supplied};
use std::collections::{HashMap, HashSet};

/// A static variable's plain name, if clang has marked it as one that the host uses.
pub(crate) fn unmarked(name: &str) -> Option<&str> {
    name.split_once("__static__").map(|it| it.0)
}

/// What a file's own name is called once that file has been linked as this number.
pub fn private_name(name: &str, number: usize) -> String {
    // The host's half marks a static variable that it uses, though the device's may not have seen that use.
    format!("{}${number}", unmarked(name).unwrap_or(name))
}

/// Fails if these functions or variables, which are used, have no definition.
pub(crate) fn check_defined<'a>(
    undefined: impl Iterator<Item = Item<'a>>,
    remedy: &str,
) -> Result<()> {
    let lacking = undefined.filter(|it| !it.has(".shared") && !is_supplied(it.name));
    let mut lines = Vec::from_iter(
        lacking.map(|it| format!("undefined reference to `{}` in device code", demangled(it.name))),
    );
    lines.sort();
    lines.dedup();
    if lines.is_empty() {
        Ok(())
    } else {
        Err(Error::new(Cause::Compile, lines.join("\n")).note(remedy))
    }
}

/// LLVM's text for a host symbol beside each name that a file's device code defines for others, or takes
/// from them. By these a linker takes from an archive the members that only device code needs.
pub(crate) fn host_symbols(ptx: &str) -> String {
    let all = items(halves(ptx).0);
    let defined =
        HashSet::<_>::from_iter(all.iter().filter(|it| it.is_definition()).map(|it| it.name));
    let is_shared = |it: &&Item<'_>| !is_private(it) && !is_supplied(it.name) && !it.has(".entry");
    let line = |item: &Item<'_>| {
        let name = format!("\\22{}.device\\22", item.name);
        match (item.is_definition(), defined.contains(item.name)) {
            (true, _) => format!("module asm \".weak {name}; .hidden {name}; .set {name}, 0\"\n"),
            (false, true) => String::new(),
            (false, false) => format!("module asm \".globl {name}\"\n"),
        }
    };
    all.iter().filter(is_shared).map(line).collect()
}

fn is_private(item: &Item<'_>) -> bool {
    !is_supplied(item.name)
        && (item.has(".shared") && item.has(".extern")
            || ![".visible", ".weak", ".extern", ".common"].iter().any(|word| item.has(word)))
}

/// One file's module, with its private names and its numbers for files made its own.
fn apart(ptx: &str, number: usize) -> String {
    let private =
        HashSet::<_>::from_iter(items(ptx).into_iter().filter(is_private).map(|it| it.name));
    let mut text = String::new();
    for line in ptx.split_inclusive('\n') {
        let mut words = line.splitn(2, |it: char| it.is_ascii_digit());
        match words.next().map(str::trim) {
            Some(directive @ (".loc" | ".file")) => {
                let (file, rest) = line.trim_start()[directive.len()..]
                    .trim_start()
                    .split_once(' ')
                    .unwrap_or_default();
                text += &format!("\t{directive} {}{file:0>4} {rest}", number + 1);
            }
            _ => pieces(line).for_each(|it| {
                text += &if private.contains(it) { private_name(it, number) } else { it.into() }
            }),
        }
    }
    text
}

/// `parts` are each file's number and PTX.
pub fn join(parts: &[(usize, Vec<u8>)]) -> Result<Vec<u8>> {
    let latest = parts
        .iter()
        .max_by_key(|it| arch_of(&it.1))
        .ok_or_else(|| invalid("there is no code to link"))?;
    let is_head = |line: &&str| {
        [".version", ".target", ".address_size"].iter().any(|it| line.starts_with(it))
    };
    let mut joined =
        String::from_iter(String::from_utf8_lossy(&latest.1).split_inclusive('\n').filter(is_head));
    let texts =
        Vec::from_iter(parts.iter().map(|(number, ptx)| (*number, String::from_utf8_lossy(ptx))));
    let modules = Vec::from_iter(texts.iter().map(|(number, ptx)| apart(halves(ptx).0, *number)));
    let all = Vec::from_iter(modules.iter().flat_map(|it| items(it)));

    // For each name: a strong definition, or else a weak one, or else a declaration.
    let rank = |it: &Item<'_>| {
        u8::from(it.is_definition()) * (2 - u8::from(it.has(".weak") || it.has(".common")))
    };
    let mut chosen = HashMap::<_, usize>::new();
    for (index, item) in all.iter().enumerate() {
        let best = chosen.entry(item.name).or_insert(index);
        // A template's kernel has a copy in each file that launches it.
        if *best != index && rank(item) == 2 && rank(&all[*best]) == 2 && !item.has(".entry") {
            let message =
                format!("`{}` is defined in the device code of two files", demangled(item.name));
            return Err(Error::new(Cause::Compile, message)
                .note("keep one, or declare it `static` or `inline`"));
        }
        if rank(item) > rank(&all[*best]) {
            *best = index;
        }
    }
    let kept = Vec::from_iter(
        all.iter().enumerate().filter(|(index, it)| chosen[it.name] == *index).map(|it| *it.1),
    );
    check_defined(
        kept.iter().copied().filter(|it| !it.is_definition()),
        "compile the file that defines it with -dc, and link that in",
    )?;

    // Everything must be declared before it is used.
    let (bodies, others): (Vec<&Item<'_>>, Vec<_>) =
        kept.iter().partition(|it| it.is_function() && it.is_definition());
    joined.extend(bodies.iter().filter(|it| it.has(".func")).map(|it| it.prototype()));
    let (plain, pointing): (Vec<&Item<'_>>, Vec<_>) =
        others.into_iter().partition(|it| !it.text.contains("generic("));
    joined.extend([plain, pointing, bodies].concat().iter().map(|it| it.text));
    joined.extend(
        modules
            .iter()
            .flat_map(|it| it.split_inclusive('\n'))
            .filter(|it| it.starts_with("\t.file ")),
    );

    let mut seen = HashSet::new();
    let supplied = texts.iter().flat_map(|(_, ptx)| items(halves(ptx).1));
    joined.extend(
        [FOR_NVIDIA]
            .into_iter()
            .chain(supplied.filter(|it| seen.insert(it.text)).map(|it| it.text)),
    );
    Ok(joined.into_bytes())
}
