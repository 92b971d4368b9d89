//! The `anywarp` command.
//!
//! On Linux its file is also the toolkit's shared library, as `build.rs` explains. A binary's own code is
//! compiled so that it can't be part of one, so all of that is in the library of this package.

#[cfg(target_os = "linux")]
#[used]
// SAFETY: the section holds the path of the system's loader, as it does in any executable.
#[unsafe(link_section = ".interp")]
static LOADER: [u8; include_bytes!(concat!(env!("OUT_DIR"), "/loader")).len()] =
    *include_bytes!(concat!(env!("OUT_DIR"), "/loader"));

fn main() -> std::process::ExitCode {
    anywarp_cli::main()
}
