// Barriers, fences and the warp primitives.
//
// Each one notes what its thread waits for and switches to the next runnable thread. After the
// last of them the scheduler decides who runs in the next pass.
#pragma once

namespace __anywarp {

ANYWARP_ENGINE unsigned lane_id() {
    return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % ANYWARP_WARP_SIZE;
}

ANYWARP_ENGINE void suspend(wait reason) {
    this_worker().waits[thread_id()] = reason;
    suspend();
}

// Ends the launch. The scheduler never resumes a thread after this.
[[noreturn]] __attribute__((noinline, cold)) inline void
abandon(const char* message, const char* detail, const char* file, unsigned line, uint3 thread,
        uint3 block) {
    worker& w = this_worker();
    w.failed = {message, detail, file, line, {thread.x, thread.y, thread.z},
                {block.x, block.y, block.z}};
    frame last;
    switch_to(&last, w.scheduler);
    __builtin_unreachable();
}

[[noreturn]] ANYWARP_ENGINE void fail(const char* message, const char* detail, const char* file,
                                      int line) {
    abandon(message, detail, file, line, {threadIdx.x, threadIdx.y, threadIdx.z},
            {blockIdx.x, blockIdx.y, blockIdx.z});
}

[[noreturn]] ANYWARP_ENGINE void fail(const char* message, const char* file, int line) {
    fail(message, nullptr, file, line);
}

struct exchanged {
    lane_mask present;
    // By lane. Valid until this thread's next warp call.
    const unsigned long long* values;
};

// Waits for the lanes of `mask` that exist and haven't returned, and swaps values with them.
ANYWARP_ENGINE exchanged warp_exchange(lane_mask mask, unsigned long long value) {
    constexpr lane_mask all = ~lane_mask(0) >> (64 - ANYWARP_WARP_SIZE);
    const bool whole = (mask & all) == all;
    const unsigned id = thread_id();
    worker& w = this_worker();
    w.offered[id] = value;
    if (!whole) w.masks[id] = mask & all;
    suspend(whole ? wait::whole_warp : wait::part_of_warp);
    return {whole ? w.live[id / ANYWARP_WARP_SIZE] : w.masks[id],
            w.published + id / ANYWARP_WARP_SIZE * ANYWARP_WARP_SIZE};
}

ANYWARP_ENGINE void grid_sync() { suspend(wait::grid); }

// A barrier that returns how many threads voted.
ANYWARP_ENGINE unsigned vote_at_barrier(bool vote) {
    this_worker().votes += vote;
    suspend();
    return this_worker().voted;
}

} // namespace __anywarp

ANYWARP_ENGINE void __syncthreads() { __anywarp::suspend(); }
ANYWARP_ENGINE int __syncthreads_count(int predicate) {
    return __anywarp::vote_at_barrier(predicate);
}
ANYWARP_ENGINE int __syncthreads_and(int predicate) {
    return __anywarp::vote_at_barrier(!predicate) == 0;
}
ANYWARP_ENGINE int __syncthreads_or(int predicate) {
    return __anywarp::vote_at_barrier(predicate) != 0;
}

// Kernels poll in a loop round a fence. Older ones put one between the rounds of a warp's work, and
// count on its lanes being in step.
ANYWARP_ENGINE void __anywarp_step_at_fence() {
#ifndef ANYWARP_STANDALONE
    __anywarp::take_step();
#endif
}

// A block's threads share one system thread, so only the compiler could reorder for them.
ANYWARP_ENGINE void __threadfence_block() {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    __anywarp_step_at_fence();
}
ANYWARP_ENGINE void __threadfence() {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    __anywarp_step_at_fence();
}
ANYWARP_ENGINE void __threadfence_system() { __threadfence(); }

// A GPU may sleep for any time from zero to twice what was asked.
ANYWARP_ENGINE void __nanosleep(unsigned) { __anywarp::give_way(); }
