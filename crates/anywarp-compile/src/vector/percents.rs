//! In inline PTX, nvcc takes a register's name after one `%`, where clang wants two.

use anywarp_front::token::{Kind, Token};

/// Doubles each such sign, in the statements that have operands. In the others it is plain text already.
pub(super) fn doubled(mut tokens: Vec<Token>) -> Vec<Token> {
    for at in 0..tokens.len() {
        if !tokens[at].is_any(&["asm", "__asm", "__asm__"]) {
            continue;
        }
        let Some(open) = tokens[at..].iter().take(4).position(|it| it.is("(")) else { continue };
        let rest = &mut tokens[at + open + 1..];
        let count = rest.iter().take_while(|it| it.kind == Kind::Literal).count();
        if rest.get(count).is_some_and(|it| it.is_any(&[":", "::"])) {
            rest[..count]
                .iter_mut()
                .for_each(|it| *it = it.replaced(Kind::Literal, &double(&it.text)));
        }
    }
    tokens
}

fn double(text: &str) -> String {
    let single = |piece: &str| {
        let mut parts = piece.split('%');
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |all, part| {
            let is_name = part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
            all + if is_name { "%%" } else { "%" } + part
        })
    };
    Vec::from_iter(text.split("%%").map(single)).join("%%")
}
