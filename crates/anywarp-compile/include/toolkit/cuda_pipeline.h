// The C interface to a thread's copies into shared memory. Each copy is done by the time it
// returns, so there is nothing to commit or wait for.
#ifndef ANYWARP_CUDA_PIPELINE_H
#define ANYWARP_CUDA_PIPELINE_H

#include <anywarp/base.h>

// The last `zeros` of the `size` bytes are cleared instead of copied.
ANYWARP_FN void __pipeline_memcpy_async(void* to, const void* from, size_t size, size_t zeros = 0) {
    memcpy(to, from, size - zeros);
    memset(static_cast<char*>(to) + (size - zeros), 0, zeros);
}
ANYWARP_FN void __pipeline_commit() {}
ANYWARP_FN void __pipeline_wait_prior(size_t) {}

#endif
