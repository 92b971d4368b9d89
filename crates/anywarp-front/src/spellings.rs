//! Brings execution spaces to the one spelling that the outline and every compiler take.

use crate::macros::group_len;
use crate::token::{Kind, Token};

const SPACES: &[&str] = &["global", "device", "host", "shared", "constant", "managed"];

pub(crate) fn normalise(tokens: Vec<Token>) -> Vec<Token> {
    let mut output: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut rest = &tokens[..];
    while let Some((token, after)) = rest.split_first() {
        rest = after;
        if token.text.starts_with("NLOHMANN_DEFINE_") || token.is("MSGPACK_DEFINE") {
            // These declare only host functions, and their header has been left out.
            rest = &after[group_len(after).unwrap_or(0)..];
            continue;
        }
        let list = token.is("__attribute__").then(|| group_len(after)).flatten();
        let Some(len) = list.filter(|&len| len > 4) else {
            push(&mut output, token.clone());
            continue;
        };
        rest = &after[len..];
        // Taking an execution space out leaves an empty item in the attribute list, which every
        // compiler allows.
        let (mut others, mut depth) = (Vec::new(), 0);
        for word in &after[..len] {
            depth += i32::from(word.is("(")) - i32::from(word.is(")"));
            match SPACES.iter().find(|space| word.text.trim_matches('_') == **space) {
                Some(space) if depth == 2 => {
                    push(&mut output, token.replaced(Kind::Word, &format!("__{space}__")));
                }
                _ => others.push(word.clone()),
            }
        }
        if others.iter().any(Token::is_word) {
            output.push(token.clone());
            output.extend(others);
        }
    }
    output
}

fn push(output: &mut Vec<Token>, token: Token) {
    if token.is("__managed__") {
        // The host reaches every global through copies, and NVRTC can't name a managed one.
        output.push(token.replaced(Kind::Word, "__device__"));
    } else if !(token.is_any(&["__device__", "__host__"]) && ends_with_captures(output)) {
        output.push(token);
    }
}

/// Whether a lambda's captures come last. NVRTC takes no execution space after them.
fn ends_with_captures(tokens: &[Token]) -> bool {
    matches!(tokens, [.., before, last] if last.is("]") && !before.is("]"))
}
