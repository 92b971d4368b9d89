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

// Reads a word that doesn't change while a thread runs, unseen by the sanitizers.
template <size_t Offset> ANYWARP_ENGINE unsigned peek(size_t base) {
    unsigned value;
    asm("movl %c2(%1), %0" : "=r"(value) : "r"(base), "i"(Offset));
    return value;
}

#else
#error "anywarp runs kernels on x86-64 processors only"
#endif

// Valid on a kernel's stack. It costs no load, unlike a thread-local in a shared object.
ANYWARP_ENGINE size_t arena() { return stack_pointer() & ~(arena_bytes - 1); }

ANYWARP_ENGINE worker& this_worker() { return *reinterpret_cast<worker*>(arena()); }

} // namespace __anywarp
