//! To nvcc `__shared__` is an attribute, so `alignas` may follow it. Other compilers want that first.

use anywarp_front::Unit;
use anywarp_front::declaration::Tokens;
use anywarp_front::token::Kind;

/// The unit's tokens, with each such `alignas` at the start of its declaration.
pub(crate) fn with_alignment_first(unit: &Unit) -> Tokens {
    let whole = |tokens| Tokens::new(tokens).expect("the front end cuts whole groups");
    let (tokens, mut moved) = (whole(unit.tokens.clone()), unit.tokens.clone());
    let is_boundary = |&at: &usize| {
        tokens.all[at].is_any(&[";", "{", "}", ":"]) || tokens.all[at].kind == Kind::Pragma
    };
    for shared in (0..moved.len()).filter(|&at| tokens.text(at) == "__shared__") {
        let start = (0..shared).rev().find(is_boundary).map_or(0, |at| at + 1);
        let declaration = tokens.outer(start..moved.len()).take_while(|&at| tokens.text(at) != ";");
        for at in
            declaration.filter(|&at| tokens.text(at) == "alignas" && tokens.text(at + 1) == "(")
        {
            let end = tokens.after(at + 1);
            moved[start..end].rotate_right(end - at);
        }
    }
    whole(moved)
}
