// The C interface to barriers in shared memory. Where there is no PTX, the front end sets its users aside.
#ifndef ANYWARP_CUDA_AWBARRIER_PRIMITIVES_H
#define ANYWARP_CUDA_AWBARRIER_PRIMITIVES_H

#include <anywarp/base.h>
#include <stdint.h>

#if ANYWARP_SM >= 800

typedef uint64_t __mbarrier_t, __mbarrier_token_t;

// The comment is the front end's mark of what AMD has only by way of PTX. `at` is the barrier's address.
#define ANYWARP_ON(operand, text) "/*ptx*/ { .reg .u64 at; cvta.to.shared.u64 at, " operand "; " text " }"

ANYWARP_FN uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
ANYWARP_FN void __mbarrier_init(__mbarrier_t* barrier, uint32_t count) {
    asm volatile(ANYWARP_ON("%0", "mbarrier.init.shared.b64 [at], %1;")::"l"(barrier), "r"(count) : "memory");
}
ANYWARP_FN void __mbarrier_inval(__mbarrier_t* barrier) {
    asm volatile(ANYWARP_ON("%0", "mbarrier.inval.shared.b64 [at];")::"l"(barrier) : "memory");
}
ANYWARP_FN void __pipeline_arrive_on(__mbarrier_t* barrier) {
    asm volatile(ANYWARP_ON("%0", "cp.async.mbarrier.arrive.shared.b64 [at];")::"l"(barrier) : "memory");
}

#define ANYWARP_ARRIVAL(name, opcode)                                                              \
    ANYWARP_FN __mbarrier_token_t name(__mbarrier_t* barrier) {                                    \
        __mbarrier_token_t token;                                                                  \
        asm volatile(ANYWARP_ON("%1", opcode ".shared.b64 %0, [at];") : "=l"(token) : "l"(barrier) : "memory"); \
        return token;                                                                              \
    }
ANYWARP_ARRIVAL(__mbarrier_arrive, "mbarrier.arrive")
ANYWARP_ARRIVAL(__mbarrier_arrive_and_drop, "mbarrier.arrive_drop")

#define ANYWARP_TEST(suffix, Phase, modifier, operand)                                             \
    ANYWARP_FN bool __mbarrier_test_wait##suffix(__mbarrier_t* barrier, Phase phase) {             \
        unsigned ended;                                                                            \
        asm volatile(ANYWARP_ON("%1", ".reg .pred p; mbarrier.test_wait" modifier                  \
                                      ".shared.b64 p, [at], %2; selp.u32 %0, 1, 0, p;")            \
                     : "=r"(ended) : "l"(barrier), operand : "memory");                            \
        return ended;                                                                              \
    }                                                                                              \
    ANYWARP_FN bool __mbarrier_try_wait##suffix(__mbarrier_t* barrier, Phase phase, uint32_t) {    \
        return __mbarrier_test_wait##suffix(barrier, phase);                                       \
    }
ANYWARP_TEST(, __mbarrier_token_t, "", "l"(phase))
ANYWARP_TEST(_parity, bool, ".parity", "r"(unsigned(phase)))
#undef ANYWARP_TEST
#undef ANYWARP_ARRIVAL
#undef ANYWARP_ON

ANYWARP_FN uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
    uint32_t count;
    asm("/*ptx*/ mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
    return count;
}

#endif
#endif
