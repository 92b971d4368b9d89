//! On Linux, links the command so that its one file is both an executable and the shared library with CUDA's
//! functions. `cargo install` installs nothing but executables, and the system's loader refuses an ordinary one
//! as a library. So it is linked as a library, with an executable's entry and loader.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// With a version of their own, our symbols never answer the calls between a vendor's real libraries.
const EXPORTS: &str =
    "ANYWARP { global: cu*; __cuda*; hip*; nvrtc*; anywarp_toolkit; local: *; };\n";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS")? != "linux" {
        return Ok(());
    }
    // The linker tells which loader it would give an executable.
    let linker = env::var_os("RUSTC_LINKER").unwrap_or("cc".into());
    let plan = Command::new(linker).args(["-###", "-xc", "/dev/null"]).output()?;
    let plan = String::from_utf8_lossy(&plan.stderr).replace('"', "");
    let loader = plan.split_whitespace().skip_while(|it| !it.ends_with("-dynamic-linker")).nth(1);
    let loader =
        loader.ok_or("the linker names no dynamic loader; build for a target with glibc")?;

    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("loader"), format!("{loader}\0"))?;
    fs::write(folder.join("exports"), EXPORTS)?;
    let exports = format!("--version-script={}", folder.join("exports").display());
    // Its threads and exit handlers outlive any `dlclose`.
    for flag in
        ["-shared", "-l:Scrt1.o", "-Wl,-e,_start,-z,nodelete,-Bsymbolic", "-Xlinker", &exports]
    {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
    Ok(())
}
