//! Adapts a unit's text to the CPU engine, and ends it with the entry points.
//!
//! Some rewrites only add speed or a limit, and guess at what tokens mean. So the text holds a
//! second version without them, which is compiled if the first isn't accepted. A user's errors
//! are then reported against that one.

use super::edits::Edits;
use super::statement::{find, read_block};
use super::{checked, flat, lockstep, shared};
use crate::front::declaration::{Declaration, Function, Tokens};
use crate::front::token::{quote, spell};
use crate::front::{Entry, Unit};
use std::collections::{HashMap, HashSet};

/// The macro that picks the second version.
pub(super) const PLAIN: &str = "ANYWARP_PLAIN";

/// Whether defining [`PLAIN`] changes anything.
pub(super) fn has_plain_version(text: &str) -> bool {
    text.contains(PLAIN) || text.contains("ANYWARP_DYNAMIC_SHARED(")
}

/// The exported name of each kernel, and then of each global.
pub(super) fn symbols(unit: &Unit) -> impl Iterator<Item = String> {
    (0..unit.kernels.len() + unit.globals.len()).map(|at| format!("__anywarp_entry_{at}"))
}

/// What a rewrite has prepared for the entry points of one function.
#[derive(Default)]
struct Extras {
    /// The arguments of `flat::run` after the kernel.
    flat: Option<String>,
    /// Whether its launch bound has been given a name, and whether that is a template.
    bound: Option<bool>,
}

pub(super) fn body(unit: &Unit, check: bool) -> String {
    // The front end has matched these brackets before, and keeps declarations whole.
    let tokens = Tokens::new(unit.tokens.clone()).expect("a unit's brackets are balanced");
    let declarations = declarations(unit, &tokens);
    let mut edits = Edits::default();
    shared::respell(&tokens, &unit.declaration_starts, &mut edits);
    if check {
        checked::space_out_globals(&tokens, &declarations, &mut edits);
    }
    let waiting = add_waits(&tokens, &declarations, &mut edits);
    let has_fibers = |entry: &Entry| entry.may_wait || waiting.contains(own_name(&entry.name));

    let mut tuned = edits.clone();
    if check {
        checked::quicken_indices(&tokens, &mut tuned);
    }
    let mut extras = HashMap::new();
    let mut loops: HashMap<&str, bool> = HashMap::new();
    for entry in &unit.kernels {
        *loops.entry(own_name(&entry.name)).or_insert(!check) &= !has_fibers(entry);
    }
    for (name, declaration, function) in sole_kernels(&tokens, &declarations) {
        let Some(&is_loop) = loops.get(name) else { continue };
        let template = template_names(&tokens, declaration);
        let body = function.body.as_ref().and_then(|body| read_block(&tokens, body.start));
        let flat = body.filter(|_| is_loop).and_then(|body| {
            let params = function.params.clone();
            let kernel = flat::Kernel { tokens: &tokens, template: &template, params, body: &body };
            flat::rewrite(&kernel, &mut tuned)
        });
        let bound = name_bound(&tokens, declaration, name, &template, &mut tuned);
        extras.insert(name, Extras { flat, bound });
    }

    let is_tuned = tuned.len() > edits.len();
    let plain = edits.apply(&tokens.all) + &entries(unit, &has_fibers, &HashMap::new());
    if !is_tuned {
        return plain;
    }
    let tuned = tuned.apply(&tokens.all) + &entries(unit, &has_fibers, &extras);
    format!("#ifndef {PLAIN}\n{tuned}#else\n{plain}#endif\n")
}

fn declarations(unit: &Unit, tokens: &Tokens) -> Vec<Declaration> {
    let starts = &unit.declaration_starts;
    let ends = starts.iter().skip(1).copied().chain([tokens.all.len()]);
    let ranges = starts.iter().copied().zip(ends);
    // A namespace's first and last tokens are listed as declarations of their own.
    let whole = ranges.filter(|&(start, end)| start < end && tokens.text(end - 1) != "{");
    whole.map(|(start, end)| Declaration::read(tokens, start, end)).collect()
}

/// `k` for `ns::k<float>` and for `k(int)`.
fn own_name(name: &str) -> &str {
    let path = name.split(['<', '(']).next().unwrap_or(name);
    path.rsplit("::").next().unwrap_or(path)
}

/// Rewrites volatile accesses, and returns the names that need fibers for reasons of ours. One is
/// recursion: only on a stack of its own can a thread that overflows it be named.
fn add_waits<'a>(tokens: &'a Tokens, all: &[Declaration], edits: &mut Edits) -> HashSet<&'a str> {
    let names = |d: &Declaration| d.names.iter().map(|&at| tokens.text(at)).collect::<Vec<_>>();
    let volatile =
        |d: &Declaration| lockstep::volatile_names(tokens, d.range.clone(), d.function.is_some());
    let data = all.iter().filter(|declaration| declaration.function.is_none());
    let everywhere: HashSet<_> = data.flat_map(volatile).collect();
    let mut definitions: HashMap<&str, usize> = HashMap::new();
    let mut users: HashMap<&str, Vec<&Declaration>> = HashMap::new();
    for declaration in all {
        if declaration.function.as_ref().is_some_and(|function| function.body.is_some()) {
            names(declaration)
                .into_iter()
                .for_each(|name| *definitions.entry(name).or_default() += 1);
        }
        let words: HashSet<_> = declaration.range.clone().map(|at| tokens.text(at)).collect();
        words.into_iter().for_each(|word| users.entry(word).or_default().push(declaration));
    }
    let mut pending = Vec::new();
    for declaration in all {
        let own = names(declaration);
        let mut body =
            declaration.function.as_ref().and_then(|f| f.body.clone()).unwrap_or_default();
        let recurses = body.any(|at| {
            own.contains(&tokens.text(at))
                && definitions[tokens.text(at)] == 1
                && tokens.text(at + 1) == "("
                && !matches!(tokens.text(at - 1), "." | "->" | "::")
        });
        let visible = &everywhere | &volatile(declaration);
        if lockstep::rewrite(tokens, declaration.range.clone(), &visible, edits) || recurses {
            if own.is_empty() {
                // No name leads to an operator, so any function may reach it.
                pending.extend(definitions.keys());
            }
            pending.extend(own);
        }
    }
    let mut waiting = HashSet::new();
    while let Some(name) = pending.pop() {
        if waiting.insert(name) {
            pending.extend(users[name].iter().flat_map(|user| names(user)));
        }
    }
    waiting
}

/// The kernel definitions that share their name with no other, so that an entry's name tells
/// which one it runs.
fn sole_kernels<'a>(
    tokens: &'a Tokens,
    all: &'a [Declaration],
) -> Vec<(&'a str, &'a Declaration, &'a Function)> {
    let kernels = all.iter().filter(|d| d.has(tokens, &["__global__"])).filter_map(|declaration| {
        let function = declaration.function.as_ref().filter(|function| function.body.is_some())?;
        Some((tokens.text(*declaration.names.first()?), declaration, function))
    });
    let mut kernels: Vec<_> = kernels.collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    kernels.iter().for_each(|kernel| *counts.entry(kernel.0).or_default() += 1);
    kernels.retain(|kernel| counts[kernel.0] == 1);
    kernels
}

fn template_names<'a>(tokens: &'a Tokens, declaration: &Declaration) -> Vec<&'a str> {
    let params = tokens.split_commas(declaration.template.clone().unwrap_or_default());
    let name = |param: std::ops::Range<usize>| {
        find(tokens, param.clone(), &["="]).unwrap_or(param.end) - 1
    };
    params.into_iter().map(|param| tokens.text(name(param))).collect()
}

/// Defines a constant beside the kernel that holds its launch bound. Returns whether that needs
/// the kernel's template arguments.
fn name_bound(
    tokens: &Tokens,
    declaration: &Declaration,
    name: &str,
    template: &[&str],
    edits: &mut Edits,
) -> Option<bool> {
    let open = find(tokens, declaration.range.clone(), &["__launch_bounds__"])? + 1;
    let value =
        &tokens.all[tokens.split_commas(open + 1..tokens.after(open) - 1).into_iter().next()?];
    let header = declaration.template.clone().filter(|_| value.iter().any(|t| t.is_any(template)));
    let prefix =
        header.as_ref().map(|params| format!("template <{}>", spell(&tokens.all[params.clone()])));
    let (prefix, value) = (prefix.unwrap_or_default(), spell(value));
    let text = format!("{prefix} constexpr long long __anywarp_bound_{name} = ({value});");
    edits.insert(declaration.range.start, text);
    Some(header.is_some())
}

/// The expression for an entry's launch bound, which `name_bound` has defined.
fn bound_of(entry: &Entry, is_template: bool) -> Option<String> {
    let name = own_name(&entry.name);
    let path = entry.name.split(['<', '(']).next()?;
    let scope = path.strip_suffix(name)?;
    // An explicit instance is known by an alias, which doesn't give its arguments.
    let arguments = if is_template { &entry.address[entry.address.find('<')?..] } else { "" };
    Some(format!("({scope}__anywarp_bound_{name}{arguments})"))
}

fn entries(
    unit: &Unit,
    has_fibers: &dyn Fn(&Entry) -> bool,
    extras: &HashMap<&str, Extras>,
) -> String {
    let (mut text, mut symbols) = (String::new(), symbols(unit));
    for (entry, symbol) in unit.kernels.iter().zip(&mut symbols) {
        let (place, kernel, fibers) = (quote(&entry.name), &entry.address, has_fibers(entry));
        let extras = extras.get(own_name(&entry.name));
        let bound = extras.and_then(|extras| bound_of(entry, extras.bound?));
        let bound = bound.as_deref().unwrap_or("0");
        let start = match extras.and_then(|extras| extras.flat.as_ref()) {
            Some(arguments) => format!("flat::run<({kernel}), {arguments}>"),
            None if fibers => format!("run_as_fiber<({kernel})>"),
            None => format!("run_as_loop<({kernel})>"),
        };
        text += &format!(
            "#line 1 {place}\nANYWARP_KERNEL({symbol}, ({kernel}), {fibers}, {bound}, {start})\n"
        );
    }
    for (global, symbol) in unit.globals.iter().zip(symbols) {
        text += &format!("ANYWARP_GLOBAL({symbol}, {})\n", global.name);
    }
    text
}
