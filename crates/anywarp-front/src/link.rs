//! Links several files' device code into one unit, before any compiler sees it. That works alike
//! for every target and needs no vendor's linker, and calls between the files can be inlined.
//!
//! Each file has been preprocessed on its own. What several have in common, from a header, is kept
//! once; what is private to one and clashes with another's gets a name of its own.

use crate::declaration::Tokens;
use crate::entries::param_list;
use crate::outline::{Item, Outline, Role};
use crate::token::{Kind, Token};
use anywarp_hal::Result;
use std::collections::{BTreeMap, HashSet};

const IN_MEMORY: &[&str] = &["__device__", "__constant__", "__shared__"];

/// One file's definition of a name, which other files can't refer to.
struct Private {
    file: usize,
    /// Its text. Two files share one definition only if their texts are equal.
    text: String,
}

/// What the files declare with one name and, for a function, one list of parameters.
#[derive(Default)]
struct Namesakes {
    private: Vec<Private>,
    /// The files that declare it with external linkage.
    external: Vec<usize>,
}

pub(crate) fn merge(files: Vec<Vec<Token>>) -> Result<Vec<Token>> {
    let outline = |tokens| Tokens::new(tokens).and_then(crate::functions::outline);
    let mut files = files.into_iter().map(outline).collect::<Result<Vec<_>>>()?;
    // Renaming changes the text of what uses the name, which may then clash in turn.
    while rename_clashes(&mut files) {}
    let (mut merged, mut earlier) = (Vec::new(), HashSet::new());
    for file in &files {
        let texts: Vec<_> = outermost(&file.items).map(|item| text(file, item)).collect();
        for (item, text) in outermost(&file.items).zip(&texts) {
            if item.role == Role::Frame || !earlier.contains(text) {
                merged.extend_from_slice(&file.tokens.all[item.declaration.range.clone()]);
            }
        }
        earlier.extend(texts);
    }
    Ok(merged)
}

fn outermost(items: &[Item]) -> impl Iterator<Item = &Item> {
    items.iter().filter(|item| item.class.is_none())
}

fn text(file: &Outline, item: &Item) -> String {
    let tokens = &file.tokens.all[item.declaration.range.clone()];
    tokens.iter().fold(item.scope.to_string(), |text, token| text + " " + &token.text)
}

fn rename_clashes(files: &mut [Outline]) -> bool {
    let mut names = BTreeMap::new();
    for (index, file) in files.iter().enumerate() {
        collect(index, file, &mut names);
    }
    let mut renames = BTreeMap::new();
    for ((name, _), Namesakes { private, external }) in &names {
        let is_taken = external.iter().any(|file| private.iter().all(|own| own.file != *file));
        for own in private {
            let first = private.iter().find(|other| other.text == own.text).unwrap_or(own).file;
            if is_taken || first != private[0].file {
                renames.insert((own.file, name), format!("{name}_in_file_{first}"));
            }
        }
    }
    for ((file, name), new) in &renames {
        rename(&mut files[*file], name, new);
    }
    !renames.is_empty()
}

fn collect(index: usize, file: &Outline, names: &mut BTreeMap<(String, String), Namesakes>) {
    let tokens = &file.tokens;
    // For each open block, whether it is a namespace with no name.
    let mut blocks = Vec::new();
    for item in outermost(&file.items) {
        let declaration = &item.declaration;
        let (range, function) = (&declaration.range, declaration.function.as_ref());
        match (item.role, tokens.text(range.end - 1)) {
            (Role::Frame, "{") => blocks.push(tokens.before(range.end - 1) == "namespace"),
            (Role::Frame, "}") => drop(blocks.pop()),
            _ => {}
        }
        let is_forward =
            function.is_none() && range.len() == 3 && declaration.declarators.is_empty();
        let is_member = function.is_some_and(|function| function.name.len() > 1);
        if !matches!(item.role, Role::Support | Role::Global) || is_forward || is_member {
            continue;
        }
        let has = |words| declaration.has(tokens, words);
        let is_local = has(&["static"]) || blocks.contains(&true);
        let is_variable = function.is_none() && has(IN_MEMORY) && !has(&["const", "constexpr"]);
        let (is_private, has_state) = match function {
            Some(function) => {
                let is_inline = has(&["inline", "__forceinline__", "__inline__", "constexpr"]);
                let mut body = function.body.clone().unwrap_or_default();
                (
                    function.body.is_some()
                        && (is_local || is_inline || declaration.template.is_some()),
                    body.any(|at| crate::state::is_static_variable(tokens, at, false)),
                )
            }
            None => (
                is_local || !has(&["extern"]) && (!is_variable || has(&["__shared__"])),
                is_variable,
            ),
        };
        let params =
            function.map(|function| param_list(tokens, function, false)).unwrap_or_default();
        for &at in &declaration.names {
            let namesakes = names
                .entry((tokens.text(at).into(), format!("{}({params})", item.scope)))
                .or_default();
            let owner = if has_state && is_local { index.to_string() } else { String::new() };
            match namesakes.private.last_mut() {
                _ if !is_private => namesakes.external.push(index),
                Some(own) if own.file == index => own.text += &text(file, item),
                _ => {
                    namesakes.private.push(Private { file: index, text: owner + &text(file, item) })
                }
            }
        }
    }
}

/// Renames from the first declaration on, and leaves members of that name alone.
fn rename(file: &mut Outline, name: &str, new: &str) {
    let Outline { tokens, items, .. } = file;
    let is_member = |tokens: &Tokens, at: usize| {
        matches!(tokens.before(at), "." | "->")
            || tokens.before(at) == "::" && tokens.before(at - 1) == "std"
    };
    let names_member =
        (0..tokens.all.len()).any(|at| tokens.text(at) == name && is_member(tokens, at));
    let declares = |item: &Item| item.declaration.names.iter().any(|&at| tokens.text(at) == name);
    let first = items.iter().position(|item| item.class.is_none() && declares(item)).unwrap_or(0);
    for item in outermost(&items[first..]) {
        let members = item.declaration.members.clone().filter(|_| names_member).unwrap_or_default();
        for at in item.declaration.range.clone() {
            let is_declared = item.declaration.names.contains(&at);
            if tokens.text(at) == name
                && (is_declared || !is_member(tokens, at) && !members.contains(&at))
            {
                tokens.all[at] = tokens.all[at].replaced(Kind::Word, new);
            }
        }
    }
}
