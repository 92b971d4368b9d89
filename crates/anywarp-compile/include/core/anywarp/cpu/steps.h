// How a thread gives way to the others, and how a warp's lanes are kept in step. `cpu/lockstep.rs`
// explains steps and ranks.
#pragma once

// The survey looks for calls of this.
extern "C" void __anywarp_steps();

namespace __anywarp {

// Tells the scheduler that this thread is not merely polling.
ANYWARP_UNCHECKED inline void note_change() { this_worker().changes[thread_id()] += 2; }

ANYWARP_ENGINE void yield() {
    this_worker().waits[thread_id()] = wait::yield;
    suspend();
}

#ifdef ANYWARP_LOCKSTEP

// Set in a thread's count of changes from a step until its next plain access.
constexpr unsigned has_stepped = 1;

// When a loop's body starts with a `do`, g++ gives both loops one top, and their steps couldn't be
// told apart. This dead branch separates them.
#ifndef __clang__
constexpr bool never() { return false; }
#define do if (::__anywarp::never()) {} else do
#endif

// Waits until no lane of the warp is behind this one, and returns those that are at its side.
ANYWARP_HOOK(lane_mask, __anywarp_step, size_t own_frames) {
    struct call {
        const call* outer;
        const unsigned char* return_address;
    };
    const call* const innermost = static_cast<const call*>(__builtin_frame_address(0));
    // A thread starts with no outer frame, and a library's code may keep none.
    size_t depth = 0;
    for (const call* c = innermost; c->outer > c && size_t(c->outer) - arena() < arena_bytes;
         c = c->outer) {
        depth++;
    }
    unsigned* const path = static_cast<unsigned*>(__builtin_alloca(4 * depth));
    const call* c = innermost;
    for (size_t at = depth; at > 0; c = c->outer) {
        path[--at] = __builtin_bswap32(rank_after(c->return_address));
    }
    const unsigned id = thread_id();
    worker& w = this_worker();
    const position here = {reinterpret_cast<const unsigned char*>(path), 4 * depth, own_frames};
    w.masks[id] = size_t(&here);
    w.waits[id] = wait::step;
    w.changes[id] &= ~has_stepped;
    suspend();
    w.changes[id] |= has_stepped;
    return w.masks[id];
}

// Lanes that took a step together all make its access before one of them makes a plain one.
ANYWARP_UNCHECKED inline void before_plain_access(void* pointer, bool is_write) {
    if (size_t(pointer) - arena() < arena_bytes || is_the_engines(pointer)) return;
    unsigned& changes = this_worker().changes[thread_id()];
    if (changes & has_stepped) {
        changes &= ~has_stepped;
        yield();
    }
    if (is_write) note_change();
}

// `lockstep.rs` finds the loops that can call this.
ANYWARP_HOOK(lane_mask, __anywarp_ask) { return hook___anywarp_step(asks_for_lanes); }

template <bool regroups> ANYWARP_ENGINE lane_mask active_lanes() {
    if constexpr (regroups) return hook___anywarp_ask();
    else return hook___anywarp_step(0);
}
ANYWARP_ENGINE void take_step() { hook___anywarp_step(0); }
ANYWARP_ENGINE void give_way() { take_step(); }
// In lockstep the atomic's sanitizer hook has already taken a step, so there is nothing to do.
ANYWARP_ENGINE void after_atomic(bool) {}

#else

// Only the survey keeps a call of this: a unit whose kernels reach it is then compiled in step.
template <bool> ANYWARP_ENGINE lane_mask active_lanes() {
#ifdef ANYWARP_SURVEY
    __anywarp_steps();
#endif
    __builtin_trap();
}

ANYWARP_ENGINE void take_step() { active_lanes<false>(); }
ANYWARP_ENGINE void give_way() { yield(); }

// Any atomic access may be a poll.
ANYWARP_ENGINE void after_atomic(bool has_changed_memory) {
    if (has_changed_memory) note_change();
    give_way();
}

#endif

} // namespace __anywarp
