//! Compiles for the CPU's vector engine, with clang at both ends: source to PTX, and what
//! `anywarp-ptx` makes of that to a shared object.

mod clang;

use crate::process::run;
use crate::scratch::Scratch;
use anywarp_code::{Code, Key, cache};
use anywarp_hal::Result;
use anywarp_ptx::cpu::{Options, emit};
use anywarp_ptx::ir::Program;
use clang::Clang;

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

/// Fails, with the remedy, unless PTX can be compiled here.
pub fn require_clang() -> Result<()> {
    Clang::find().map(drop)
}

/// A shared object with one kernel, for this processor and for blocks whose rows are so wide.
pub fn compile_kernel(program: &Program, row: u32) -> Result<Vec<u8>> {
    let (clang, text) = (Clang::find()?, emit(&[program], Options { row, has_masks: has_masks() }));
    let settings = format!("{} {LINKING:?} {}", clang.identity(), crate::cpu::processor());
    let key = Key::new(&[settings.as_bytes(), text.as_bytes()]);
    let compile =
        || Ok(Code { image: link(&clang, &text, true, &Scratch::empty()?)?, ..Code::default() });
    cache::get_or_insert(&key, None, compile).map(|code| code.image)
}

/// Whether this processor has masked accesses of every width, which AVX-512 brought.
fn has_masks() -> bool {
    #[cfg(target_arch = "x86_64")]
    return std::is_x86_feature_detected!("avx512bw") && std::is_x86_feature_detected!("avx512vl");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Compiles LLVM's text form. Code that `is_native` may use all that this processor has.
fn link(clang: &Clang, text: &str, is_native: bool, scratch: &Scratch) -> Result<Vec<u8>> {
    if let Some(keep) = std::env::var_os("KEEP_LL") {
        std::fs::write(keep, text).unwrap();
    } // TEMP
    let mut command = clang.command();
    command.args(LINKING).args(is_native.then_some("-march=native"));
    command
        .arg(scratch.write("kernels.ll", text.as_bytes())?)
        .args(["-lm", "-o"])
        .arg(scratch.path("kernels.so"));
    run(&mut command, scratch)
        .map_err(|error| error.during("clang can't compile a kernel for the CPU"))?;
    scratch.read("kernels.so")
}
