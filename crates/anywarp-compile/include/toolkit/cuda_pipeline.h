// The C interface to a thread's copies into shared memory. Without `cp.async`, each is done by the time
// it returns.
#ifndef ANYWARP_CUDA_PIPELINE_H
#define ANYWARP_CUDA_PIPELINE_H

#include <cuda_awbarrier_primitives.h>

// The last `zeros` of the `size` bytes are cleared instead of copied.
ANYWARP_FN void __pipeline_memcpy_async(void* to, const void* from, size_t size, size_t zeros = 0) {
#if ANYWARP_SM >= 800
#define ANYWARP_COPY(bytes)                                                                        \
    if (size == bytes) {                                                                           \
        asm volatile("{ .reg .u64 to, from; cvta.to.shared.u64 to, %0; cvta.to.global.u64 from, %1;" \
                     "cp.async.ca.shared.global [to], [from], " #bytes ", %2; }" ::"l"(to),        \
                     "l"(from), "r"(unsigned(size - zeros))                                        \
                     : "memory");                                                                  \
        return;                                                                                    \
    }
    ANYWARP_COPY(4) ANYWARP_COPY(8) ANYWARP_COPY(16)
#undef ANYWARP_COPY
#endif
    memcpy(to, from, size - zeros);
    memset(static_cast<char*>(to) + (size - zeros), 0, zeros);
}

ANYWARP_FN void __pipeline_commit() {
#if ANYWARP_SM >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// As in NVIDIA's header, at most eight groups stay under way.
ANYWARP_FN void __pipeline_wait_prior(size_t groups) {
#if ANYWARP_SM >= 800
#define ANYWARP_WAIT(count) \
    if (count == (groups < 8 ? groups : 8)) asm volatile("cp.async.wait_group " #count ";" ::: "memory");
    ANYWARP_WAIT(0) ANYWARP_WAIT(1) ANYWARP_WAIT(2) ANYWARP_WAIT(3) ANYWARP_WAIT(4)
    ANYWARP_WAIT(5) ANYWARP_WAIT(6) ANYWARP_WAIT(7) ANYWARP_WAIT(8)
#undef ANYWARP_WAIT
#endif
}

#endif
