//! Has clang make machine code of the LLVM text that `anywarp-ptx` writes.

use super::clang::Clang;
use crate::cpu::processor::{self, NATIVE, has_masks};
use crate::process::run;
use crate::scratch::Scratch;
use anywarp_code::{Code, Key, cache};
use anywarp_hal::Result;
use anywarp_ptx::Module;
use anywarp_ptx::cpu::{Options, embed, emit};
use anywarp_ptx::ir::Program;

const LINKING: &[&str] = &[
    "-O2",
    "-fPIC",
    "-shared",
    "-w",
    // The object must run nothing when it is loaded.
    "-nostartfiles",
    "-Wl,--no-undefined,--as-needed",
    // The PTX has said which products and sums are fused.
    "-ffp-contract=off",
    // The code is vectors already, and these would only lengthen compiling.
    "-fno-vectorize",
    "-fno-slp-vectorize",
    "-fno-unroll-loops",
];

/// A shared object with one kernel, for this processor and for blocks whose rows are so wide.
pub fn compile_kernel(program: &Program, row: u32) -> Result<Vec<u8>> {
    let (clang, text) = (Clang::find()?, emit(&[program], Options { row, has_masks: has_masks() }));
    let settings = format!("{} {LINKING:?} {}", clang.identity(), processor::identity());
    let key = Key::new(&[settings.as_bytes(), text.as_bytes()]);
    let compile =
        || Ok(Code { image: link(&clang, &text, true, &Scratch::empty()?)?, ..Code::default() });
    cache::get_or_insert(&key, None, compile).map(|code| code.image)
}

/// Every kernel that can run. Each of the others tells why not when it is asked for.
fn emit_all(module: &Module, options: Options) -> String {
    let programs = Vec::from_iter(module.kernels().filter_map(|name| module.program(name).ok()));
    emit(&Vec::from_iter(&programs), options)
}

/// A shared object with a module's PTX and all its kernels, for any block and any processor of this kind.
pub(crate) fn precompile(
    clang: &Clang,
    module: &Module,
    ptx: &str,
    scratch: &Scratch,
) -> Result<Vec<u8>> {
    link(
        clang,
        &(emit_all(module, Options { row: 1, has_masks: false }) + &embed(ptx)),
        false,
        scratch,
    )
}

/// The assembly or the optimised LLVM text of a module's kernels, as this processor runs them in blocks
/// of whole warps.
pub(crate) fn list(
    clang: &Clang,
    module: &Module,
    as_llvm: bool,
    scratch: &Scratch,
) -> Result<String> {
    let text = emit_all(module, Options { row: module.lanes(), has_masks: has_masks() });
    let mut command = clang.command();
    command.args(LINKING).args([NATIVE, "-S", "-o", "-"]).args(as_llvm.then_some("-emit-llvm"));
    Ok(run(command.arg(scratch.write("kernels.ll", text.as_bytes())?), scratch)?.stdout)
}

/// Compiles LLVM's text form. Code that `is_native` may use all that this processor has.
fn link(clang: &Clang, text: &str, is_native: bool, scratch: &Scratch) -> Result<Vec<u8>> {
    let mut command = clang.command();
    command.args(LINKING).args(is_native.then_some(NATIVE));
    command
        .arg(scratch.write("kernels.ll", text.as_bytes())?)
        .args(["-lm", "-o"])
        .arg(scratch.path("kernels.so"));
    run(&mut command, scratch)
        .map_err(|error| error.during("clang can't compile a kernel for the CPU"))?;
    scratch.read("kernels.so")
}
