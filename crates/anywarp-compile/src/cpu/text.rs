//! Respells the qualifiers that a macro can't turn into the host compiler's, and ends the text with
//! the entry points. No statement of the user's changes.

use super::edits::Edits;
use anywarp_front::Unit;
use anywarp_front::declaration::{Declaration, Tokens};
use anywarp_front::token::{Kind, quote, spell};

/// The exported name of each kernel, and then of each global.
pub(super) fn symbols(unit: &Unit) -> impl Iterator<Item = String> {
    (0..unit.kernels.len() + unit.globals.len()).map(|at| format!("__anywarp_entry_{at}"))
}

pub(super) fn body(unit: &Unit, is_checked: bool) -> String {
    let tokens = Tokens::new(unit.tokens.clone()).expect("the front end cuts whole groups");
    let mut edits = Edits::default();
    for at in 0..tokens.all.len() {
        match tokens.text(at) {
            "__noinline__" if !matches!(tokens.before(at), "(" | ",") => {
                edits.replace(at..at + 1, "__attribute__((noinline))");
            }
            "__shared__" => move_alignment_forward(&tokens, at, &mut edits),
            _ => {}
        }
    }
    let ends = unit.declaration_starts.iter().skip(1).copied().chain([tokens.all.len()]);
    for (&start, end) in unit.declaration_starts.iter().zip(ends) {
        // A namespace's first tokens are listed as a declaration of their own.
        if tokens.text(end - 1) == "{" {
            continue;
        }
        let declaration = Declaration::read(&tokens, start, end);
        let find =
            |words: &[&str]| tokens.outer(start..end).find(|&at| tokens.all[at].is_any(words));
        if let Some((body, word)) = declaration.body().zip(find(&["__launch_bounds__"])) {
            let arguments = tokens.split_commas(word + 2..tokens.after(word + 1).max(word + 3) - 1);
            if let Some(bound) = arguments.into_iter().next() {
                edits.insert(
                    body.start + 1,
                    format!("ANYWARP_BOUND({})", spell(&tokens.all[bound])),
                );
            }
        } else if is_checked && declaration.function.is_none() {
            // This leaves a gap after each global, in which the checker can catch an overrun.
            if let Some(at) = find(&["__device__", "__constant__"]) {
                edits.replace(at..at + 1, "__attribute__((aligned(16384)))");
            }
        }
    }
    edits.apply(&tokens.all) + &entries(unit)
}

/// To nvcc `__shared__` is an attribute, so `alignas` may follow it. C++ wants that first.
fn move_alignment_forward(tokens: &Tokens, shared: usize, edits: &mut Edits) {
    let is_boundary = |&at: &usize| {
        tokens.all[at].is_any(&[";", "{", "}", ":"]) || tokens.all[at].kind == Kind::Pragma
    };
    let start = (0..shared).rev().find(is_boundary).map_or(0, |at| at + 1);
    let declaration =
        tokens.outer(start..tokens.all.len()).take_while(|&at| tokens.text(at) != ";");
    for at in declaration.filter(|&at| tokens.text(at) == "alignas" && tokens.text(at + 1) == "(") {
        let specifier = at..tokens.after(at + 1);
        edits.insert(start, spell(&tokens.all[specifier.clone()]));
        edits.replace(specifier, "");
    }
}

fn entries(unit: &Unit) -> String {
    let (mut text, mut symbols) = (String::new(), symbols(unit));
    for ((at, entry), symbol) in unit.kernels.iter().enumerate().zip(&mut symbols) {
        let (place, kernel) = (quote(&entry.name), &entry.address);
        text +=
            &format!("#line 1 {place}\nANYWARP_KERNEL({symbol}, ({kernel}), ANYWARP_PLAN_{at})\n");
    }
    for (global, symbol) in unit.globals.iter().zip(symbols) {
        text += &format!("ANYWARP_GLOBAL({symbol}, {})\n", global.expression);
    }
    text
}
