//! Adapts a unit's text to the CPU engine: dynamic shared memory, and the entry points.

use crate::front::Unit;
use crate::front::emit::Writer;
use crate::front::token::{Token, quote, spell};

/// The exported name of each kernel, and then of each global.
pub(super) fn symbols(unit: &Unit) -> impl Iterator<Item = String> {
    (0..unit.kernels.len() + unit.globals.len()).map(|at| format!("__anywarp_entry_{at}"))
}

pub(super) fn body(unit: &Unit) -> String {
    let mut writer = Writer::default();
    let mut at = 0;
    for statement in unit.tokens.split_inclusive(|token| token.is_any(&[";", "{", "}"])) {
        let has = |word| statement.iter().any(|token| token.is(word));
        let is_global = unit.declaration_starts.binary_search(&at).is_ok();
        match (has("extern") && has("__shared__"))
            .then(|| dynamic_shared(statement, at, is_global))
            .flatten()
        {
            Some(text) => writer.token(&statement[0].replaced(statement[0].kind, &text)),
            None => statement.iter().for_each(|token| writer.token(token)),
        }
        at += statement.len();
    }
    let mut text = writer.finish();
    let mut symbols = symbols(unit);
    for (kernel, symbol) in unit.kernels.iter().zip(&mut symbols) {
        let (place, address, may_wait) = (quote(&kernel.name), &kernel.address, kernel.may_wait);
        text += &format!("#line 1 {place}\nANYWARP_KERNEL({symbol}, ({address}), {may_wait})\n");
    }
    for (global, symbol) in unit.globals.iter().zip(symbols) {
        text += &format!("ANYWARP_GLOBAL({symbol}, {})\n", global.name);
    }
    text
}

/// `extern __shared__ T name[];` as a reference to the block's dynamic shared memory.
fn dynamic_shared(statement: &[Token], id: usize, is_global: bool) -> Option<String> {
    let bracket = statement.iter().position(|token| token.is("["))?;
    let (name, ty) = statement[..bracket].split_last()?;
    let ty =
        spell(ty.iter().filter(|token| !token.is_any(&["extern", "__shared__", "__device__"])));
    let (alias, extents) = (format!("__anywarp_shared_{id}"), spell(&statement[bracket..]));
    let scope = if is_global { "_GLOBAL" } else { "" };
    Some(format!(
        "typedef {ty} {alias}{extents} ANYWARP_DYNAMIC_SHARED{scope}({alias}, {});",
        name.text
    ))
}
