//! A copy into memory that only a device will read.

/// Below this, an ordinary copy is as fast.
const WORTHWHILE: usize = 128 << 10;

/// Like `copy_nonoverlapping`, but where it can, it writes past the cache. That spares reading each
/// line before it is overwritten.
///
/// # Safety
/// As for `copy_nonoverlapping`, and `dst` is aligned to 64 bytes.
pub(super) unsafe fn copy(src: *const u8, dst: *mut u8, bytes: usize) {
    let can = cfg!(target_arch = "x86_64") && bytes >= WORTHWHILE;
    let lines = if can { bytes / 64 * 64 } else { 0 };
    #[cfg(target_arch = "x86_64")]
    if lines > 0 {
        // SAFETY: `lines` is a multiple of 64 within `bytes`, for which the caller promises that
        // both sides are valid and apart, and `dst` is aligned as `movntdq` needs. It is assembly
        // because the bytes may be padding, which no intrinsic may load. The fence orders the
        // stores before the command that reads them.
        unsafe {
            std::arch::asm!(
                "2:",
                "prefetcht0 [{src} + {at} + 2048]",
                "movdqu {a}, [{src} + {at}]",
                "movdqu {b}, [{src} + {at} + 16]",
                "movdqu {c}, [{src} + {at} + 32]",
                "movdqu {d}, [{src} + {at} + 48]",
                "movntdq [{dst} + {at}], {a}",
                "movntdq [{dst} + {at} + 16], {b}",
                "movntdq [{dst} + {at} + 32], {c}",
                "movntdq [{dst} + {at} + 48], {d}",
                "add {at}, 64",
                "cmp {at}, {end}",
                "jb 2b",
                "sfence",
                src = in(reg) src, dst = in(reg) dst, end = in(reg) lines, at = inout(reg) 0usize => _,
                a = out(xmm_reg) _, b = out(xmm_reg) _, c = out(xmm_reg) _, d = out(xmm_reg) _,
                options(nostack),
            );
        }
    }
    // SAFETY: this is the rest of `bytes`, for which the caller promises that both sides are valid
    // and apart.
    unsafe { src.add(lines).copy_to_nonoverlapping(dst.add(lines), bytes - lines) };
}
