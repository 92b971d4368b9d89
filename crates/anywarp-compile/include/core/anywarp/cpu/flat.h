// The loop for kernels that start from `blockIdx.x * blockDim.x + threadIdx.x`.
//
// Compilers vectorise a loop over threads only if that sum is the loop's own counter, and well
// only if the kernel's bounds test is out of the way. So `cpu/flat.rs` replaces the sum by
// `ANYWARP_FLAT_INDEX`, and wraps the tests in the other macros. The loop first calls the kernel
// to probe which threads at the ends of a row pass them, and then runs those that do, untested.
// `probing` is a constant in each inlined call, so a probe costs only its comparison.
#pragma once

namespace __anywarp::flat {

static __thread long long index;
static __thread bool probing;
// What a probe found: whether the thread passed its tests, and where its stride takes it next.
static __thread bool admitted;
static __thread long long next;

#define ANYWARP_FLAT_INDEX ::__anywarp::flat::index
// In `if (…) return;`.
#define ANYWARP_FLAT_REFUSES(...) (::__anywarp::flat::probing && (__VA_ARGS__))
// After the last test.
#define ANYWARP_FLAT_ADMIT(...)                                                                    \
    if (::__anywarp::flat::probing) {                                                              \
        ::__anywarp::flat::admitted = (__VA_ARGS__);                                               \
        return;                                                                                    \
    }
// In place of a grid-stride loop's head.
#define ANYWARP_FLAT_STRIDE(variable, test, ...)                                                   \
    ANYWARP_FLAT_ADMIT(test && (::__anywarp::flat::next = variable + (__VA_ARGS__), true))

enum class shape { untested, tested, strided };

// Rows of several blocks are run as one, but not so many that the rows below lose the cache.
constexpr unsigned most_in_a_tile_row = 256;

template <auto Kernel, class Index, shape Shape> struct row {
    arguments_of<Kernel>& args;
    unsigned width;

    // Threads `offset` and on of the row, for a kernel that looks at their indices again.
    struct position {
        unsigned block, thread;
    };

    ANYWARP_ENGINE position locate(size_t offset) const {
        return {unsigned(offset / width), unsigned(offset % width)};
    }

    ANYWARP_ENGINE void call(Index at, position p, bool is_probe) const {
        index = at;
        blockIdx.x = p.block;
        threadIdx.x = p.thread;
        probing = is_probe;
        args.template call<Kernel>();
        // Or the compiler would keep working these out for a kernel that never looks at them.
        index = blockIdx.x = threadIdx.x = 0;
    }

    ANYWARP_ENGINE bool admits(Index at, size_t offset) const {
        admitted = false;
        call(at, locate(offset), true);
        return admitted;
    }

    // The loop in `run` can't reach the largest index.
    static __attribute__((noinline, cold)) void run_last(Index at, position p) {
        arguments_of<Kernel> args(this_worker().params);
        row{args, blockDim.x}.call(at, p, false);
    }

    // Runs `count` threads, of which the first has the index `first` and is `offset` along the
    // grid's row. The last index doesn't overflow.
    ANYWARP_ENGINE void run(Index first, size_t offset, unsigned count) const {
        // The tests are comparisons joined by "and", so those that pass are consecutive.
        if constexpr (Shape == shape::tested) {
            for (; !admits(first, offset); first++, offset++) {
                if (--count == 0) return;
            }
        }
        if constexpr (Shape != shape::untested) {
            while (count > 1 && !admits(first + Index(count - 1), offset + count - 1)) count--;
        }
        const bool at_limit = sizeof(Index) == 4 && first + Index(count - 1) == largest;
        position p = locate(offset);
        for (Index at = first, end = first + Index(count - at_limit); at < end; at++) {
            call(at, p, false);
            if (++p.thread == width) p = {p.block + 1, 0};
        }
        if constexpr (sizeof(Index) == 4) {
            if (at_limit) run_last(largest, locate(offset + count - 1));
        }
    }

    // Runs one iteration of every thread's grid-stride loop, then the next of every thread's, so
    // that memory is read in order.
    ANYWARP_ENGINE void sweep(Index first, size_t offset, unsigned count) const {
        while (admits(first, offset)) {
            const Index following = Index(next);
            const size_t room = size_t(largest) - size_t(first);
            run(first, offset, room < count ? unsigned(room) + 1 : count);
            if (following <= first) return;
            first = following;
        }
    }

    static constexpr Index largest = Index(~0ull >> (64 - 8 * sizeof(Index) + (Index(-1) < 0)));
};

// The kernel computes the sum in the type `Sum`, and keeps it in an `Index`.
template <auto Kernel, class Sum, class Index, shape Shape>
__attribute__((flatten)) void run(frame* self) {
    for (;; self = finish_thread()) {
        current = self;
        const worker& w = this_worker();
        arguments_of<Kernel> args(w.params);
        set_shape(w);
        set_block(0, w.block[1], w.block[2]);
        const unsigned width = w.block_dim[0], height = w.block_dim[1], depth = w.block_dim[2];
        const row<Kernel, Index, Shape> threads{args, width};
        const size_t end = (size_t(w.block[0]) + w.blocks) * width;
        const size_t most = height * depth > 1 ? most_in_a_tile_row : size_t(1) << 31;
        for (size_t offset = size_t(w.block[0]) * width, count; offset < end; offset += count) {
            // Ending at a multiple of `most` also ends where a 32-bit index wraps.
            count = most - (offset & (most - 1));
            if (count > end - offset) count = end - offset;
            for (unsigned z = 0; z < depth; z++) {
                for (unsigned y = 0; y < height; y++) {
                    threadIdx.y = y;
                    threadIdx.z = z;
                    if constexpr (Shape == shape::strided) {
                        threads.sweep(Index(Sum(offset)), offset, count);
                    } else {
                        threads.run(Index(Sum(offset)), offset, count);
                    }
                }
            }
        }
    }
}

} // namespace __anywarp::flat
