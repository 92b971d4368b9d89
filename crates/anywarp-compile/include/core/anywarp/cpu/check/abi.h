// The memory that instrumented kernels share with the checker. A test in anywarp-cpu holds its
// `abi/check.rs` to this.
#pragma once

namespace __anywarp::check {

// Who made an access and when: a block's serial number, a pass of its scheduler, and a thread.
// Serial numbers only grow, so stamps left by earlier launches need no clearing.
using stamp = unsigned long long;
// A read's stamp has one of these if other lanes of its warp, or other warps of its block, have
// read the same place with nothing to order them before it.
constexpr stamp other_lanes = max_threads, other_warps = 2 * max_threads;
constexpr stamp thread_bits = 4 * max_threads - 1;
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
    outside_mask,
};

struct question {
    request about;
    kind access;
    size_t address, bytes, instruction;
    // The earlier access, the alignment, the index, the fence's scope or the mask.
    unsigned long long value;
    const char* text;
};

// A span, prepared for the fast path of one access size. An access may start at an offset below the
// limit for the span's kind of memory; the other two limits are 0.
struct alignas(64) shortcut {
    size_t base, unwatched, global, shared;
    // The cell of an aligned word is at this plus four times its address.
    size_t origin;
};

constexpr unsigned shortcut_count = 128;
constexpr unsigned site_count = 256;
constexpr unsigned span_count = 32;

struct checker {
    // Where a store is about to land, for other workers to see.
    size_t writing;
    alignas(64) stamp me;
    // `me` without the thread.
    stamp now;
    // The lowest stamps of this launch and of this block, both since the last grid barrier; of this
    // block since it started; and of this block since its last barrier.
    stamp launch_start, block_start, shared_start, barrier;
    // Whether the block has done an atomic or volatile read, which may have followed a fence.
    unsigned acquired;
    unsigned fibers;
    frame* current;
    uint3* thread_index;
    span answer;
    // The lowest stamp since each warp last synchronised as a whole.
    stamp warp_barrier[max_threads / 32];
    span spans[span_count];
    // The span that each instruction touched last: reads, then writes.
    span sites[2][site_count];
    // Each instruction's shortcut for plain reads, then writes, of 1, 2, 4, 8 and 16 bytes.
    shortcut shortcuts[2][5][shortcut_count];
    unsigned barrier_lines[max_threads];
};

constexpr size_t checker_offset = 3 << 20;

} // namespace __anywarp::check
