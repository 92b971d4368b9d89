// The memory that instrumented kernels share with the checker. `check/abi.rs` in anywarp-cpu
// mirrors it.
#pragma once

#if defined(__clang__) ? __clang_major__ < 14 : __GNUC__ < 11
#error "the checker needs g++ 11 or clang++ 14, or a later version"
#endif

#ifdef __clang__
// `no_sanitize("thread")` would leave atomics instrumented, and their hooks calling themselves.
#define ANYWARP_UNCHECKED                                                                          \
    __attribute__((disable_sanitizer_instrumentation, no_sanitize("undefined")))
#else
#define ANYWARP_UNCHECKED __attribute__((no_sanitize_thread, no_sanitize_undefined))
#endif
#define ANYWARP_CHECKER_INLINE inline __attribute__((always_inline)) ANYWARP_UNCHECKED
#define ANYWARP_CHECKER_CALL inline __attribute__((noinline)) ANYWARP_UNCHECKED

namespace __anywarp::check {

// Who made an access and when: a block's serial number, a pass of its scheduler, and a thread.
// Serial numbers only grow, so stamps left by earlier launches need no clearing.
using stamp = unsigned long long;
constexpr stamp thread_bits = max_threads - 1;
constexpr stamp pass_bits = 0xffffffff & ~thread_bits;

// The last write, and one read that no later read is known to follow.
struct cell {
    stamp write, read;
};

// Memory in which every byte is treated alike.
struct span {
    size_t base, bytes;
    // Null if races are impossible. There is a cell for each byte at which an access may start, in
    // four planes by the address's low bits, so that word accesses touch a quarter of them.
    cell* shadow;
    unsigned writable, shared;
};

enum class kind : unsigned { read, write, atomic, unordered_read, unordered_write };

// What kernel code asks the checker to decide.
enum class request : unsigned {
    locate,
    write_conflict,
    read_conflict,
    uninitialised,
    misaligned,
    bad_index,
    fence,
    allocate,
    release,
};

struct question {
    request about;
    kind access;
    size_t address, bytes, instruction;
    // The earlier access, the alignment, the index or the fence's scope; for `locate`, unused.
    unsigned long long value;
    const char* text;
};

// A span, digested for the accesses of one size that start at most so far into it. Of the three
// limits, two are 0.
struct alignas(64) shortcut {
    size_t base, unwatched, global, shared;
    // The cell of an aligned word is at this plus four times its address.
    size_t origin;
};

constexpr unsigned shortcut_count = 128;
constexpr unsigned site_count = 256;
constexpr unsigned span_count = 32;

struct checker {
    stamp me;
    // `me` without the thread.
    stamp now;
    // The lowest stamps of this launch (or since its last grid barrier), of this block likewise,
    // of this block since it started, and since its last barrier.
    stamp launch_start, block_start, shared_start, barrier;
    // Where a store is about to land, for other workers to see.
    size_t writing;
    // Whether the block has done an atomic or volatile read, which may have followed a fence.
    unsigned acquired;
    unsigned fibers;
    frame* current;
    uint3 thread;
    uint3* thread_index;
    // Returns false if the launch has failed.
    bool (*ask)(void* host, const question*);
    void* host;
    span answer;
    // The lowest stamp since each warp last synchronised as a whole.
    stamp warp_barrier[max_threads / 32];
    span spans[span_count];
    // The span that each instruction touched last: reads, then writes.
    span sites[2][site_count];
    // The same for plain accesses of 1, 2, 4, 8 and 16 bytes.
    shortcut shortcuts[2][5][shortcut_count];
    unsigned barrier_lines[max_threads];
};

constexpr size_t checker_offset = 3 << 20;

ANYWARP_CHECKER_INLINE checker& this_checker() {
    return *reinterpret_cast<checker*>(arena() + checker_offset);
}

ANYWARP_CHECKER_INLINE void ask(const question& q) {
    checker& c = this_checker();
    if (c.ask(c.host, &q)) return;
    frame last;
    switch_to(&last, this_worker().scheduler);
    __builtin_unreachable();
}

} // namespace __anywarp::check
