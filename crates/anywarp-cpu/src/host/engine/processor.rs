//! All that the engines know of the processor's registers and stacks, for x86-64 and for 64-bit Arm.
//! The reference engine's kernels have their side in `anywarp/cpu/switch.h`.

use crate::host::abi::engine::Frame;
use anywarp_ptx::cpu::abi::Warp;
use libc::{c_int, mcontext_t};
use std::mem::offset_of;

const IS_ARM: bool = cfg!(target_arch = "aarch64");

/// The bytes that a call puts on the stack.
pub(super) const RETURN_ADDRESS: usize = if IS_ARM { 0 } else { 8 };
/// What `__builtin_trap` raises, unless that is `SIGILL`. Only x86 has a signal for a division.
pub(super) const OWN_SIGNAL: c_int = if IS_ARM { libc::SIGTRAP } else { libc::SIGFPE };
/// The words that [`switch`] keeps on a stack, and the place among them of the address to go on at.
const FRAME: (usize, usize) = if IS_ARM { (20, 11) } else { (8, 6) };

/// The instruction, stack and frame pointers of interrupted code.
#[cfg(target_arch = "x86_64")]
fn pointers(context: &mut mcontext_t) -> [&mut i64; 3] {
    let places = [libc::REG_RIP, libc::REG_RSP, libc::REG_RBP].map(|it| it as usize);
    context.gregs.get_disjoint_mut(places).expect("they are three of the registers")
}

#[cfg(target_arch = "aarch64")]
fn pointers(context: &mut mcontext_t) -> [&mut u64; 3] {
    [&mut context.pc, &mut context.sp, &mut context.regs[29]]
}

/// The addresses of the instruction and of the stack's top.
pub(super) fn interrupted_at(context: &mut mcontext_t) -> (usize, usize) {
    let [instruction, stack, _] = pointers(context);
    (*instruction as usize, *stack as usize)
}

pub(super) fn resume_at(context: &mut mcontext_t, frame: &Frame) {
    let [instruction, stack, base] = pointers(context);
    (*instruction, *stack, *base) = (frame.ip as _, frame.sp as _, frame.bp as _);
}

/// Makes a stack look as if [`switch`] had left it, on its way into the function at `start`. Returns
/// the stack pointer.
///
/// # Safety
/// `top` is a multiple of 16, and the memory below it is an unused stack.
pub(super) unsafe fn first_frame(top: usize, start: usize) -> usize {
    let frame = (top as *mut usize).wrapping_sub(FRAME.0);
    // SAFETY: the caller gives the memory.
    unsafe { frame.add(FRAME.1).write(start) };
    frame as usize
}

/// Saves the registers that a call must keep on this stack, and goes on from another's. A fiber that
/// hasn't started gets its own `Warp` as its argument.
///
/// On x86 it ends with a jump. A return would be predicted to go where this fiber came from, which is wrong
/// whenever the other stopped elsewhere.
///
/// # Safety
/// `to` has been left by this function, or set up by [`first_frame`].
#[unsafe(naked)]
pub(super) unsafe extern "C" fn switch(from: *mut Warp, to: *mut Warp) {
    #[cfg(target_arch = "x86_64")]
    std::arch::naked_asm!(
        "push rbp; push rbx; push r12; push r13; push r14; push r15",
        "mov [rdi], rsp; mov rsp, [rsi]; mov rdi, rsi",
        "pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp",
        "pop rax; jmp rax",
    );
    #[cfg(target_arch = "aarch64")]
    std::arch::naked_asm!(
        "stp x19, x20, [sp, -160]!; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]",
        "stp x25, x26, [sp, 48]; stp x27, x28, [sp, 64]; stp x29, x30, [sp, 80]",
        "stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]",
        "stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]",
        "mov x2, sp; str x2, [x0]; ldr x2, [x1]; mov sp, x2; mov x0, x1",
        "ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]",
        "ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]",
        "ldp x25, x26, [sp, 48]; ldp x27, x28, [sp, 64]; ldp x29, x30, [sp, 80]",
        "ldp x21, x22, [sp, 16]; ldp x23, x24, [sp, 32]; ldp x19, x20, [sp], 160",
        // Where jumps must land on a marked instruction, only a return may go to any other.
        "ret",
    );
}

const _: () = assert!(offset_of!(Warp, stack) == 0);
