//! What an object file needs beside it to become a module.

use anywarp_code::elf;
use anywarp_hal::Result;

/// The most dynamic shared memory of a block, and some more, for an overrun to land in.
const DYNAMIC_SHARED_BYTES: usize = 256 * 1024;

/// Assembly that defines every `extern __shared__` variable, at one address.
///
/// To the host's compiler each is a thread-local that some other file defines, whatever its type.
pub(super) fn dynamic_shared_memory(object: &[u8]) -> Result<String> {
    let mut names = elf::File::parse(object)?.undefined_thread_locals();
    // The linker defines this one.
    names.retain(|&name| name != "_TLS_MODULE_BASE_");
    let mut text = String::from(".section .note.GNU-stack,\"\",@progbits\n");
    if !names.is_empty() {
        text += ".section .tbss,\"awT\",@nobits\n.balign 4096\n";
        for name in names.into_iter().chain(["__anywarp_dynamic_shared"]) {
            text += &format!(".globl \"{name}\"\n.hidden \"{name}\"\n\"{name}\":\n");
        }
        text += &format!(".zero {DYNAMIC_SHARED_BYTES}\n");
    }
    Ok(text)
}
