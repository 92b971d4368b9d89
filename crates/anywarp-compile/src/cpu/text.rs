//! Respells the qualifiers that a macro can't turn into the host compiler's, and ends the text with
//! the entry points. No statement of the user's changes.

use crate::alignment::with_alignment_first;
use crate::edits::{Edits, declarations};
use anywarp_front::Unit;
use anywarp_front::token::{quote, spell};

/// The exported name of each kernel, and then of each global.
pub(super) fn symbols(unit: &Unit) -> impl Iterator<Item = String> {
    (0..unit.kernels.len() + unit.globals.len()).map(|at| format!("__anywarp_entry_{at}"))
}

pub(super) fn body(unit: &Unit) -> String {
    let tokens = with_alignment_first(unit);
    let mut edits = Edits::default();
    for at in 0..tokens.all.len() {
        if tokens.text(at) == "__noinline__" && !matches!(tokens.before(at), "(" | ",") {
            edits.replace(at..at + 1, "__attribute__((noinline))");
        }
    }
    for declaration in declarations(unit, &tokens) {
        let find = |words: &[&str]| {
            tokens.outer(declaration.range.clone()).find(|&at| tokens.all[at].is_any(words))
        };
        if let Some((body, word)) = declaration.body().zip(find(&["__launch_bounds__"])) {
            let arguments = tokens.split_commas(word + 2..tokens.after(word + 1).max(word + 3) - 1);
            if let Some(bound) = arguments.into_iter().next() {
                edits.insert(
                    body.start + 1,
                    format!("ANYWARP_BOUND({})", spell(&tokens.all[bound])),
                );
            }
        }
    }
    edits.apply(&tokens.all) + &entries(unit)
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
