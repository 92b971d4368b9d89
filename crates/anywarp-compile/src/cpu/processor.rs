//! What compiling needs to know of the host's processor, which is x86-64 or 64-bit Arm.

use std::io::{BufRead, BufReader};

const IS_ARM: bool = cfg!(target_arch = "aarch64");

/// Lets code use all that this machine's processor has.
pub(crate) const NATIVE: &str = if IS_ARM { "-mcpu=native" } else { "-march=native" };

/// For the reference engine, whose fibers jump between stacks. Some systems guard against that by
/// default. Its `char` is signed, as under the other compilers.
pub(super) const FLAGS: &[&str] = match IS_ARM {
    true => &["-mbranch-protection=none", "-mno-outline-atomics", "-fsigned-char"],
    false => &["-fcf-protection=none"],
};

/// For g++ alone. Each `__shared__` variable is to be found quickly, and by its own name.
pub(super) const GCC_FLAGS: &[&str] =
    if IS_ARM { &["-fno-section-anchors"] } else { &["-mtls-dialect=gnu2"] };

/// The instructions that call a function, and that always jump.
pub(super) const CALL: &str = if IS_ARM { "bl" } else { "call" };
pub(super) const JUMP: &str = if IS_ARM { "b" } else { "jmp" };

/// Assembly that does nothing, and has a number where `rank_after` in `anywarp/cpu/switch.h` finds it.
pub(super) fn marker(rank: u32) -> String {
    match IS_ARM {
        true => format!("movz wzr, {}\nmovk wzr, {}, lsl 16", rank & 0xffff, rank >> 16),
        // `nopl rank(%rax)`, at its full length whatever the number.
        false => format!(".byte 0x0f, 0x1f, 0x80\n.long {rank}"),
    }
}

/// What [`NATIVE`] depends on: the first processor's model and features.
pub(crate) fn identity() -> String {
    const FIELDS: &[&str] = &["vendor_id", "cpu family", "model", "flags", "Features", "CPU "];
    let Ok(file) = std::fs::File::open("/proc/cpuinfo") else { return String::new() };
    let lines = BufReader::new(file).lines().map_while(Result::ok).take_while(|l| !l.is_empty());
    lines.filter(|line| FIELDS.iter().any(|field| line.starts_with(field))).collect()
}

/// Whether it has masked accesses of every width, which AVX-512 brought.
pub(crate) fn has_masks() -> bool {
    #[cfg(target_arch = "x86_64")]
    return std::is_x86_feature_detected!("avx512bw") && std::is_x86_feature_detected!("avx512vl");
    #[cfg(not(target_arch = "x86_64"))]
    false
}
