// Switching between the threads of a block: the only code here that knows the processor.
//
// A switch is an inline jump that declares every register lost. The compiler then saves only what
// is live at that point, and the return predictor is left alone.
#pragma once

namespace __anywarp {

#if defined(__x86_64__)

#define ANYWARP_CLOBBERS_BASE                                                                      \
    "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",      \
        "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",  \
        "xmm12", "xmm13", "xmm14", "xmm15", "memory", "cc"
#ifdef __AVX512F__
#define ANYWARP_CLOBBERS                                                                           \
    ANYWARP_CLOBBERS_BASE, "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", \
        "xmm24", "xmm25", "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2",  \
        "k3", "k4", "k5", "k6", "k7"
#else
#define ANYWARP_CLOBBERS ANYWARP_CLOBBERS_BASE
#endif

// Suspends into `from` and resumes `to`. Returns the frame from which this thread is resumed.
ANYWARP_ENGINE frame* switch_to(frame* from, frame* to) {
    asm volatile("leaq 1f(%%rip), %%rax\n\t"
                 "movq %%rax, (%%rsi)\n\t"
                 "movq %%rsp, 8(%%rsi)\n\t"
                 "movq %%rbp, 16(%%rsi)\n\t"
                 "movq 8(%%rdi), %%rsp\n\t"
                 "movq 16(%%rdi), %%rbp\n\t"
                 "jmpq *(%%rdi)\n"
                 "1:"
                 : "+S"(from), "+D"(to)
                 :
                 : ANYWARP_CLOBBERS);
    return to;
}

ANYWARP_ENGINE size_t stack_pointer() {
    size_t sp;
    asm("movq %%rsp, %0" : "=r"(sp));
    return sp;
}

// While it lives, the processor flushes subnormal floats to zero, if the source asked for fast
// math.
struct flushing {
#ifdef ANYWARP_FAST_MATH
    unsigned before;

    ANYWARP_ENGINE flushing() : before(__builtin_ia32_stmxcsr()) {
        __builtin_ia32_ldmxcsr(before | 0x8040);
    }
    ANYWARP_ENGINE ~flushing() { __builtin_ia32_ldmxcsr(before); }
#endif
};

// The rank that `cpu/lockstep.rs` has put after a call, or 0.
ANYWARP_ENGINE unsigned rank_after(const unsigned char* return_address) {
    struct __attribute__((packed)) nop {
        unsigned char opcode[3];
        unsigned rank;
    };
    const nop* found = reinterpret_cast<const nop*>(return_address);
    const bool is_rank =
        found->opcode[0] == 0x0f && found->opcode[1] == 0x1f && found->opcode[2] == 0x80;
    return is_rank ? found->rank : 0;
}

#elif defined(__aarch64__)

// The same four for Arm.

#define ANYWARP_TEN(start)                                                                         \
    start "0", start "1", start "2", start "3", start "4", start "5", start "6", start "7",        \
        start "8", start "9"
#ifdef __ARM_FEATURE_SVE
#define ANYWARP_PREDICATES ANYWARP_TEN("p"), "p10", "p11", "p12", "p13", "p14", "p15",
#else
#define ANYWARP_PREDICATES
#endif

ANYWARP_ENGINE frame* switch_to(frame* from, frame* to) {
    register frame* first asm("x0") = to;
    register frame* second asm("x1") = from;
    // clang may reserve x19 for a frame's base, and then can't be told that it is lost.
    asm volatile("str x19, [sp, -16]!\n\t"
                 "adr x2, 1f\n\t"
                 "mov x3, sp\n\t"
                 "stp x2, x3, [x1]\n\t"
                 "str x29, [x1, 16]\n\t"
                 "ldp x2, x3, [x0]\n\t"
                 "ldr x29, [x0, 16]\n\t"
                 "mov sp, x3\n\t"
                 "br x2\n"
                 "1:\n\t"
                 "ldr x19, [sp], 16"
                 : "+r"(first), "+r"(second)
                 :
                 : "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14",
                   "x15", "x16", "x17", "x18", "x20", "x21", "x22", "x23", "x24", "x25", "x26",
                   "x27", "x28", "x30", ANYWARP_TEN("v"), ANYWARP_TEN("v1"), ANYWARP_TEN("v2"),
                   "v30", "v31", ANYWARP_PREDICATES "memory", "cc");
    return first;
}

ANYWARP_ENGINE size_t stack_pointer() {
    size_t sp;
    asm("mov %0, sp" : "=r"(sp));
    return sp;
}

struct flushing {
#ifdef ANYWARP_FAST_MATH
    size_t before;

    ANYWARP_ENGINE flushing() {
        asm volatile("mrs %0, fpcr" : "=r"(before));
        asm volatile("msr fpcr, %0" : : "r"(before | 1 << 24));
    }
    ANYWARP_ENGINE ~flushing() { asm volatile("msr fpcr, %0" : : "r"(before)); }
#endif
};

// The rank's halves are moved into the register that is always zero.
ANYWARP_ENGINE unsigned rank_after(const unsigned char* return_address) {
    const unsigned* found = reinterpret_cast<const unsigned*>(return_address);
    const bool is_rank = (found[0] & ~(0xffff << 5)) == 0x5280001f;
    return is_rank ? (found[0] >> 5 & 0xffff) | found[1] >> 5 << 16 : 0;
}

#else
#error "anywarp runs kernels on x86-64 and 64-bit Arm processors only"
#endif

// The worker's arena, found from the stack pointer, so only on a kernel's stack. It costs no load,
// unlike a thread-local in a shared object.
ANYWARP_ENGINE size_t arena() { return stack_pointer() & ~(arena_bytes - 1); }

ANYWARP_ENGINE worker& this_worker() { return *reinterpret_cast<worker*>(arena()); }

// Has the scheduler do something, and goes on with this thread. If that fails, it never returns.
ANYWARP_UNCHECKED __attribute__((noinline)) inline size_t
serve(service what, size_t address, size_t bytes, size_t instruction) {
    worker& w = this_worker();
    frame self;
    w.asked = {what, address, bytes, instruction, &self};
    switch_to(&self, w.scheduler);
    w.asked.what = service::none;
    return w.asked.address;
}

} // namespace __anywarp
