// In place of the engine, for a program that includes these headers itself and has no runtime. It
// sets the index variables and calls a kernel as a function, one thread at a time.
#pragma once

#include <stdio.h>
#include <stdlib.h>

inline thread_local uint3 threadIdx, blockIdx;
inline thread_local dim3 blockDim, gridDim;

namespace __anywarp {

// Whatever waits for another thread or ends a launch comes here first.
[[noreturn]] inline worker& this_worker() {
    fflush(nullptr);
    fputs("anywarp: a kernel reached a trap, a barrier or a warp call, which takes the runtime; "
          "launch it with `anywarp run`\n",
          stderr);
    abort();
}

inline unsigned thread_id() { this_worker(); }
inline void suspend() { this_worker(); }
template <bool> lane_mask active_lanes() { this_worker(); }
inline void give_way() {}
inline void after_atomic(bool) {}
inline frame* switch_to(frame*, frame*) { this_worker(); }

} // namespace __anywarp
