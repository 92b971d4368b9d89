//! `__managed__` variables, which clang's CUDA mode lacks.
//!
//! The host's stand-in for such a variable is the variable. Device code reaches it through a pointer, which the
//! toolkit sets as it loads the code. The device's own copy only holds the initial value.

use crate::items::{items, pieces};
use crate::mend::variables;
use anywarp_code::names::demangled;
use anywarp_hal::{Cause, Error, Result};
use anywarp_ptx::Module;
use std::collections::{BTreeMap, HashSet};

/// What `__managed__` leaves on a variable, in LLVM's text form.
const MARK: &str = ", section \"anywarp_managed\"";
const SUFFIX: &str = "$managed";

/// The symbol of the pointer to a variable.
pub fn pointer_to(name: &str) -> String {
    format!("{name}{SUFFIX}")
}

/// The bytes that each managed variable of a module starts with.
pub fn initial_values(ptx: &[u8]) -> Result<BTreeMap<String, Vec<u8>>> {
    let module = Module::parse(&String::from_utf8_lossy(ptx), false)?;
    let names = module.variables().filter_map(|it| it.0.strip_suffix(SUFFIX));
    Ok(names.filter_map(|it| Some((it.into(), module.initial_bytes(it)?))).collect())
}

/// The managed variables of a file, from LLVM's text form.
pub(crate) fn names(text: &str) -> HashSet<&str> {
    variables(text).filter(|it| it.1.contains(MARK)).map(|it| it.0.trim_matches('"')).collect()
}

/// Has every use of these variables go through their pointers.
pub(crate) fn redirect(ptx: &str, names: &HashSet<&str>) -> Result<String> {
    let managed = Vec::from_iter(items(ptx).into_iter().filter(|it| names.contains(it.name)));
    let mut text = String::new();
    for line in ptx.split_inclusive('\n') {
        let code = line.split("//").next().unwrap_or_default();
        let mut used = pieces(code).filter(|it| names.contains(it));
        // That array only keeps what the host uses from being dropped.
        let Some(name) = used.next().filter(|_| !line.contains("__clang_gpu_used_external")) else {
            text += line;
            continue;
        };
        let (pointer, own) =
            (pointer_to(name), managed.iter().find(|it| it.text.starts_with(line)));
        match own {
            Some(item) if !line.contains("generic(") && used.next().is_none() => {
                let linkage = [".extern", ".visible", ".weak"].into_iter().find(|it| item.has(it));
                text += &format!(
                    "{line}{}.global .align 8 .u64 {pointer};\n",
                    linkage.map_or(String::new(), |it| format!("{it} "))
                );
            }
            None if line.starts_with(char::is_whitespace) && used.next().is_none() => {
                let changed = String::from_iter(
                    pieces(code).map(|it| if it == name { "%managed" } else { it }),
                );
                text += &format!(
                    "\t{{ .reg .b64 %managed; ld.global.u64 %managed, [{pointer}]; {} }}\n",
                    changed.trim()
                );
            }
            _ => {
                let message = format!(
                    "an initial value joins the managed variable `{}` with an address",
                    demangled(name)
                );
                return Err(
                    Error::new(Cause::Compile, message).note("set the pointer as the program runs")
                );
            }
        }
    }
    Ok(text)
}
