//! Keeps the user's calls that lead to a barrier from being inlined, for the checker. It tells threads that
//! reach one barrier through different calls by those calls, of which PTX keeps no other trace.
//!
//! It works on LLVM's text form, before that is optimised.

use std::collections::{HashMap, HashSet};

/// What is added to the number of a group of attributes, for its twin that forbids inlining.
const TWIN: u32 = 1_000_000;

/// The names after each `@` in a line.
fn symbols(line: &str) -> impl Iterator<Item = &str> {
    line.split('@').skip(1).filter_map(|rest| rest.split(['(', ' ', ',', ')']).next())
}

/// The functions that have a barrier, and those that name one of them at any depth.
fn reaching_a_barrier(text: &str) -> HashSet<&str> {
    let (mut users, mut pending, mut function) = (HashMap::<_, Vec<_>>::new(), Vec::new(), "");
    for line in text.lines() {
        if line.starts_with("define ") {
            function = symbols(line).next().unwrap_or_default();
        } else if line.starts_with("  ") {
            symbols(line).for_each(|callee| users.entry(callee).or_default().push(function));
            let is_barrier = line.contains(" asm ")
                && ["bar.sync", "bar.red", "barrier."].iter().any(|it| line.contains(it));
            pending.extend(is_barrier.then_some(function));
        }
    }
    let mut found = HashSet::new();
    while let Some(name) = pending.pop() {
        found.insert(name);
        pending.extend(users.remove(name).into_iter().flatten());
    }
    found
}

pub(super) fn keep(text: &str) -> String {
    let (kept, mut output) = (reaching_a_barrier(text), String::with_capacity(text.len()));
    for line in text.lines() {
        let twin = || {
            let (before, after) = line.rsplit_once(" #")?;
            let (number, rest) = after.split_once(' ')?;
            Some((before, number.parse::<u32>().ok()? + TWIN, rest))
        };
        // The functions of our own headers have no lines, and their barriers take the caller's.
        let is_kept = line.starts_with("define ")
            && line.contains(" !dbg ")
            && symbols(line).take(1).any(|it| kept.contains(it));
        output += &match twin() {
            Some((before, number, rest)) if is_kept => format!("{before} #{number} {rest}\n"),
            Some(("attributes", number, rest)) => {
                let rest = rest.replace(" alwaysinline ", " ").replacen('{', "{ noinline", 1);
                format!("{line}\nattributes #{number} {rest}\n")
            }
            _ => format!("{line}\n"),
        };
    }
    output
}
