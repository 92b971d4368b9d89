//! Brings execution spaces to the one spelling that the outline and every compiler take.

use super::token::{Kind, Token};

pub(super) fn normalise(tokens: Vec<Token>) -> Vec<Token> {
    let mut output: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut rest = &tokens[..];
    while let Some((token, after)) = rest.split_first() {
        rest = after;
        let text = |at: usize| after.get(at).map_or("", |token| &token.text);
        let is_space = matches!(text(2), "global" | "device" | "host" | "shared" | "constant");
        if token.is("__attribute__") && is_space && text(3) == ")" && text(4) == ")" {
            output.push(token.replaced(Kind::Word, &format!("__{}__", text(2))));
            rest = &after[5..];
        } else if token.is("__managed__") {
            // The host reaches every global through copies, and NVRTC can't name a managed one.
            output.push(token.replaced(Kind::Word, "__device__"));
        } else if !(token.is_any(&["__device__", "__host__"]) && ends_with_captures(&output)) {
            output.push(token.clone());
        }
    }
    output
}

/// Whether a lambda's captures come last. NVRTC takes no execution space after them.
fn ends_with_captures(tokens: &[Token]) -> bool {
    matches!(tokens, [.., before, last] if last.is("]") && !before.is("]"))
}
