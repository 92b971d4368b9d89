//! Respells the extensions of clang's that HIP code uses, for the compilers that lack them. The headers
//! in `anywarp/hip` define what they become.

use crate::macros::group_len;
use crate::token::{Kind, Token, tokenize};

/// What a vector type becomes.
pub(crate) const EXT_VECTOR: &str = "__anywarp_ext_vector";

pub(crate) fn respell(tokens: Vec<Token>) -> Vec<Token> {
    let mut output = Vec::with_capacity(tokens.len());
    // Where the alias starts, in the output, that no `;` has ended yet.
    let mut alias = None;
    for token in tokens {
        let digits = token.text.strip_suffix("f16").or(token.text.strip_suffix("F16"));
        match digits.filter(|it| token.kind == Kind::Number && is_real(it)) {
            Some(digits) => output.extend(spelled(&token, &format!("_Float16({digits})"))),
            None if token.is_any(&["typedef", "using"]) => {
                alias = Some(output.len());
                output.push(token);
            }
            None if token.is_any(&[";", "{", "}"]) => {
                if let Some(start) = alias.take()
                    && let Some(respelled) = vector_alias(&output[start..])
                {
                    output.splice(start.., respelled);
                }
                output.push(token);
            }
            None => output.push(token),
        }
    }
    output
}

/// Whether these are a floating-point literal's digits. `0x1f16` is an integer.
fn is_real(digits: &str) -> bool {
    !digits.starts_with("0x") && !digits.starts_with("0X") || digits.contains(['p', 'P'])
}

fn spelled(place: &Token, text: &str) -> Vec<Token> {
    let tokens = tokenize(&place.file, text).unwrap_or_default();
    tokens.iter().map(|token| place.replaced(token.kind, &token.text)).collect()
}

/// An alias with `ext_vector_type` among its attributes, without its `;`, as one of our template.
fn vector_alias(alias: &[Token]) -> Option<Vec<Token>> {
    let word = alias.iter().position(|it| it.text.trim_matches('_') == "ext_vector_type")?;
    let count = &alias[word + 1..][..group_len(&alias[word + 1..])?];
    let (mut plain, mut attributes, mut at) = (Vec::new(), Vec::new(), 1);
    while let Some(token) = alias.get(at) {
        let len = if token.is("__attribute__") { group_len(&alias[at + 1..])? } else { 0 };
        // Taking ours out leaves an empty item in its list, which every compiler allows.
        let kept = (at..=at + len).filter(|it| !(word..=word + count.len()).contains(it));
        if len == 0 { &mut plain } else { &mut attributes }
            .extend(kept.map(|it| alias[it].clone()));
        at += 1 + len;
    }
    let (name, element) = match &plain[..] {
        [name, is, element @ ..] if is.is("=") => (name, element),
        [element @ .., name] if alias[0].is("typedef") => (name, element),
        _ => return None,
    };
    let mut depth = 0;
    let is_plain = |it: &Token| {
        depth += i32::from(it.is("<")) - i32::from(it.is(">"));
        depth > 0 || !it.is_any(&[",", "*", "&", "["])
    };
    if !name.is_word() || !element.iter().all(is_plain) {
        return None;
    }
    let ours = |text: &str| spelled(name, text);
    let ty =
        [&ours(&format!("{EXT_VECTOR}<"))[..], element, &ours(","), count, &ours(">")].concat();
    let name = [std::slice::from_ref(name), &attributes].concat();
    Some(match alias[0].is("using") {
        true => [&alias[..1], &name, &ours("="), &ty].concat(),
        false => [&alias[..1], &ty, &name].concat(),
    })
}
