// The memory that compiled kernels share with the scheduler. A test in anywarp-cpu holds its
// `abi/engine.rs` to this. Any change raises `abi_version`.
#pragma once

namespace __anywarp {

using lane_mask = unsigned long long;

constexpr unsigned abi_version = 5;
constexpr unsigned max_threads = 1024;

// A worker's stacks lie in an arena that is aligned to its size, and starts with the `worker`.
#ifdef __aarch64__
constexpr size_t arena_bytes = size_t(1) << 29;
#else
constexpr size_t arena_bytes = size_t(1) << 28;
#endif

// A suspended thread. The runnable ones lie in an array that ends with the scheduler's own.
struct frame {
    void* ip;
    void* sp;
    void* bp;
    unsigned short id, x, y, z;
};

// Why a thread stopped. The scheduler presets `barrier`, so the commonest stop stores nothing.
enum class wait : unsigned char {
    barrier,
    exited,
    whole_warp,
    part_of_warp,
    step,
    yield,
    grid,
};

struct failure {
    const char* message;
    const char* detail;
    const char* file;
    unsigned line;
    unsigned thread[3];
    unsigned block[3];
};

// What a thread has the scheduler do for it. The scheduler works on the system's stack, where it
// can neither overflow nor be abandoned with a lock taken.
enum class service : unsigned { none, allocate, release, print };

struct request {
    service what;
    // `allocate` leaves its answer in `address`.
    size_t address, bytes;
    // An address just after the kernel's call.
    size_t instruction;
    frame* caller;
};

// Where a lane that takes a step stands. Lanes with the lowest path go first.
struct position {
    // The ranks of the calls that it is in, outermost first, each with its high byte first.
    const unsigned char* path;
    size_t bytes;
    // At the top of a loop, the lowest address of the kernel's own stack frames, and otherwise 0. It may
    // have `asks_for_lanes` added.
    size_t own_frames;
};

// Marks a warp call with no mask, or the top of a loop that has one. Its lanes must not overtake others
// that spin.
constexpr size_t asks_for_lanes = 1;

// The state of one system thread that runs blocks.
struct worker {
    unsigned grid_dim[3];
    unsigned block_dim[3];
    unsigned block[3];
    // How many consecutive blocks, from `block` on, a kernel that runs as a loop is to run.
    unsigned blocks;
    // The arguments, end to end with no padding.
    const unsigned char* params;
    frame* scheduler;
    // Threads add to `votes` before a barrier; passing it moves the sum to `voted`.
    unsigned votes, voted;
    failure failed;
    lane_mask live[max_threads / 32];
    wait waits[max_threads];
    // A thread's lane mask, or for a step the address of its `position`. The scheduler replaces it
    // with the lanes that took part.
    lane_mask masks[max_threads];
    unsigned long long offered[max_threads];
    unsigned long long published[max_threads];
    request asked;
    // How often each thread has changed memory that others may be polling.
    unsigned changes[max_threads];
};

// What a module exports for each kernel.
struct kernel_entry {
    unsigned version;
    unsigned warp_size;
    // Always 0.
    unsigned checked;
    // Whether each thread needs a stack of its own. If not, one call runs `worker::blocks` blocks.
    unsigned fibers;
    unsigned max_threads;
    // Where a thread starts. It never returns.
    void (*start)(frame*);
    // Runs the frames from the given one up to the scheduler's, each until it stops.
    void (*pass)(worker*, frame*);
    // The number of parameters, then each one's size.
    const unsigned* params;
};

// What a module exports for each device global.
struct global_entry {
    const volatile void* address;
    size_t bytes;
};

} // namespace __anywarp
