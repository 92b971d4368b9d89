//! A unit's text for clang's GPU modes. It respells what clang takes more strictly than nvcc does, and
//! ends with a list of the unit's symbols.

use crate::alignment::with_alignment_first;
use anywarp_front::declaration::{Declaration, Tokens};
use anywarp_front::token::{Kind, Token, quote};
use anywarp_front::{Unit, emit};
use std::fmt::Write as _;

/// An array with the address of each kernel and then of each global. It instantiates templates, and
/// its entries give the symbols.
pub(crate) const SYMBOLS: &str = "__anywarp_symbols";

/// `adapt` makes the changes that only one of the modes needs.
pub(crate) fn body(unit: &Unit, adapt: fn(Vec<Token>) -> Vec<Token>) -> String {
    let tokens = with_alignment_first(unit);
    let mut text = with_kernels_unforced(&adapt(with_dynamic_arrays(tokens)));
    text += "#pragma clang force_cuda_host_device end\n";
    // Before ROCm 7, an overloaded kernel can be picked only outside device code.
    for (at, kernel) in unit.kernels.iter().enumerate() {
        let (name, address) = (quote(&kernel.name), &kernel.address);
        let _ = writeln!(text, "#line 1 {name}\nconstexpr auto {SYMBOLS}_{at} = {address};");
    }
    let _ = writeln!(text, "extern \"C\" {{ __device__ const volatile void* {SYMBOLS}[] = {{");
    text.extend((0..unit.kernels.len()).map(|at| format!("(void*){SYMBOLS}_{at},\n")));
    text.extend(unit.globals.iter().map(|global| format!("(void*)&{},\n", global.expression)));
    // Only a variable that host code names can be looked up, if it is static or const.
    text += "nullptr}; }\n__attribute__((host)) void __anywarp_name(const volatile void** to) {\n";
    text.extend(
        unit.globals.iter().map(|global| format!("*to = (void*)&{};\n", global.expression)),
    );
    text + "}\n"
}

/// clang wants an `extern __shared__` variable to be an array of no stated size. Any other becomes
/// a reference to the first element of one.
pub(crate) fn with_dynamic_arrays(tokens: Tokens) -> Vec<Token> {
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
        let reference = format!("; static auto& {name} = {array}[0];");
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
