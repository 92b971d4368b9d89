//! Respells what clang takes more strictly than nvcc does.

use anywarp_front::declaration::{Declaration, Tokens};
use anywarp_front::token::{Kind, Token};
use anywarp_front::{Unit, emit};

pub(super) fn body(unit: &Unit) -> String {
    let tokens = Tokens::new(unit.tokens.clone()).expect("the front end cuts whole groups");
    with_kernels_unforced(&with_dynamic_arrays(tokens))
}

/// clang wants an `extern __shared__` variable to be an array of no stated size. Any other becomes
/// a reference to the first element of one.
fn with_dynamic_arrays(tokens: Tokens) -> Vec<Token> {
    let mut output = tokens.all.clone();
    for shared in (0..output.len()).filter(|&at| tokens.text(at) == "__shared__") {
        let words = tokens.all[..shared].iter().rev().take_while(|token| token.is_word()).count();
        let declaration = Declaration::read(&tokens, shared - words, output.len());
        let (range, &[at]) = (declaration.range.clone(), &declaration.declarators[..]) else {
            continue;
        };
        let is_unsized = tokens.text(at + 1) == "[" && tokens.text(at + 2) == "]";
        if !declaration.has(&tokens, &["extern"]) || is_unsized || tokens.text(range.end - 1) != ";"
        {
            continue;
        }
        let (name, array) = (tokens.text(at), format!("__anywarp_dynamic_{at}"));
        let reference = format!("; static constexpr auto& {name} = {array}[0];");
        for (at, text) in [(at, format!("{array}[]")), (range.end - 1, reference)] {
            output[at] = tokens.all[at].replaced(Kind::Word, &text);
        }
    }
    output
}

/// Our headers have clang treat every function as `__host__ __device__`. It would do that to a
/// kernel too, and then refuse a redeclaration, a specialisation or an explicit instance. So the
/// pragma is lifted round each kernel's head.
fn with_kernels_unforced(tokens: &[Token]) -> String {
    let (mut writer, mut depth) = (emit::Writer::default(), None);
    for token in tokens {
        let pragma =
            |word| token.replaced(Kind::Pragma, &format!("clang force_cuda_host_device {word}"));
        if depth.is_none() && token.is("__global__") {
            writer.token(&pragma("end"));
            depth = Some(0);
        }
        writer.token(token);
        match (&mut depth, &*token.text) {
            (Some(depth), "(") => *depth += 1,
            (Some(depth), ")") => *depth -= 1,
            (Some(0), "{" | ";") => {
                writer.token(&pragma("begin"));
                depth = None;
            }
            _ => {}
        }
    }
    writer.finish()
}
