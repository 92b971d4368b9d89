//! The functions that a module may call without defining them.

use super::calls::fail;
use super::line::Line;
use crate::ir::builder::Term;
use crate::ir::{Op, Register, Service};
use anywarp_hal::{Cause, Error, Result};

/// The C math library's functions of doubles, by [signature](Op::Library). Each has a twin for floats,
/// whose name ends with `f`.
const MATH: &[(&str, &str)] = &[
    (
        "ff",
        "acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 j0 j1 lgamma log \
         log10 log1p log2 logb sin sinh tan tanh tgamma y0 y1",
    ),
    ("fff", "atan2 fmod hypot nextafter pow remainder"),
    ("ffi", "frexp ldexp scalbln scalbn"),
    ("fif", "jn yn"),
    ("if", "ilogb"),
    ("fffi", "remquo"),
];

/// What code calls that clang has compiled with its sanitizers, for the checker.
const BAD_INDEX: &str = "__ubsan_handle_out_of_bounds_abort";
const MISALIGNED: &str = "__ubsan_handle_type_mismatch_v1_abort";

fn math_signature(name: &str) -> Option<&'static str> {
    let is_it = |known: &str| known == name || name.strip_suffix('f') == Some(known);
    MATH.iter().find(|(_, names)| names.split(' ').any(is_it)).map(|&(signature, _)| signature)
}

/// Whether a module may call this function without defining it.
pub fn is_supplied(name: &str) -> bool {
    let others =
        ["vprintf", "malloc", "free", "__assertfail", "__anywarp_fail", "__anywarp_grid_sync"];
    others.contains(&name)
        || [BAD_INDEX, MISALIGNED].contains(&name)
        || math_signature(name).is_some()
}

pub(super) fn call(
    line: &Line<'_>,
    name: &str,
    inputs: &[Term<'_>],
    outputs: &[Register],
) -> Result<()> {
    let builder = line.builder();
    let wide = Vec::from_iter(inputs.iter().map(|input| input.to(64)));
    let service = match (name, inputs.len(), outputs.len()) {
        ("vprintf", 2, 1) => Service::Print,
        ("malloc", 1, 1) => Service::Allocate,
        ("free", 1, 0) => Service::Free,
        ("__assertfail", 5, 0) | ("__anywarp_fail", 3, 0) => {
            fail(
                line,
                if inputs.len() == 5 { Service::FailedAssertion } else { Service::Failure },
                &wide[..3],
            );
            return Ok(());
        }
        (BAD_INDEX | MISALIGNED, 2, 0) => {
            fail(
                line,
                if name == BAD_INDEX { Service::BadIndex } else { Service::Misaligned },
                &wide,
            );
            return Ok(());
        }
        ("__anywarp_grid_sync", 0, 0) => {
            builder.push(Op::GridBarrier, &[], &[]);
            return Ok(());
        }
        (_, takes, gives) => {
            let fits =
                |it: &&str| it.len() == 1 + takes && gives == usize::from(!it.starts_with('v'));
            let signature = math_signature(name).filter(fits).ok_or_else(|| {
                let message = format!(
                    "line {} of the PTX: `{name}` is called, and not defined",
                    line.source.line
                );
                Error::new(Cause::Unsupported, message).note("link its definition into the module")
            })?;
            builder.push(Op::Library { name: name.into(), signature }, outputs, inputs);
            return Ok(());
        }
    };
    let answer = builder.apply(Op::Service(service), &wide, 64);
    outputs.iter().for_each(|&output| builder.set(output, answer.to(output.bits)));
    Ok(())
}
