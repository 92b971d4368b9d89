// Running a kernel's threads at full speed: as fibers, or as a loop if none ever waits.
//
// The index variables are private to the translation unit and the engine never takes their
// addresses in optimised code. So the compiler can prove that a kernel's stores leave
// them alone, and keep them in registers.
#pragma once

static __thread uint3 threadIdx asm("__anywarp_thread");
static __thread uint3 blockIdx asm("__anywarp_block");
static __thread dim3 blockDim asm("__anywarp_block_dim");
static __thread dim3 gridDim asm("__anywarp_grid_dim");

// The survey looks for calls of this.
extern "C" void __anywarp_waits();

namespace __anywarp {

// The running thread's place among the runnable ones.
static __thread frame* current;

#define ANYWARP_SET(variable, ...)                                                                 \
    do {                                                                                           \
        const unsigned values[] = {__VA_ARGS__};                                                   \
        variable.x = values[0];                                                                    \
        variable.y = values[1];                                                                    \
        variable.z = values[2];                                                                    \
    } while (false)

ANYWARP_ENGINE void set_thread(unsigned x, unsigned y, unsigned z) {
    ANYWARP_SET(threadIdx, x, y, z);
}

ANYWARP_ENGINE void set_block(unsigned x, unsigned y, unsigned z) {
    ANYWARP_SET(blockIdx, x, y, z);
}

ANYWARP_ENGINE void set_shape(const worker& w) {
    ANYWARP_SET(blockDim, w.block_dim[0], w.block_dim[1], w.block_dim[2]);
    ANYWARP_SET(gridDim, w.grid_dim[0], w.grid_dim[1], w.grid_dim[2]);
}

#undef ANYWARP_SET

ANYWARP_ENGINE unsigned thread_id() { return current->id; }

// Whether the address is in the running thread's frame or a variable above. The engine uses those
// while it switches threads, so an access to one must not cause another switch.
ANYWARP_ENGINE bool is_the_engines(const void* pointer) {
    const size_t p = size_t(pointer), bytes = sizeof(uint3);
    return pointer == &current || p - size_t(current) < sizeof(frame) ||
           p - size_t(&threadIdx) < bytes || p - size_t(&blockIdx) < bytes ||
           p - size_t(&blockDim) < bytes || p - size_t(&gridDim) < bytes;
}

ANYWARP_ENGINE frame* switch_to_next() { return switch_to(current, current + 1); }

ANYWARP_ENGINE void suspend() {
#ifdef ANYWARP_SURVEY
    __anywarp_waits();
#endif
    const unsigned x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
    current = switch_to_next();
    set_thread(x, y, z);
}

// Ends a thread's part in one block. It is resumed for the next.
ANYWARP_ENGINE frame* finish_thread() {
    this_worker().waits[thread_id()] = wait::exited;
    return switch_to_next();
}

template <auto Kernel> ANYWARP_FLATTEN void run_as_fiber(frame* self) {
    for (;; self = finish_thread()) {
        current = self;
        set_thread(self->x, self->y, self->z);
        arguments_of<Kernel>(this_worker().params).template call<Kernel>();
    }
}

// Every thread of a run of blocks, one after another.
template <auto Kernel> ANYWARP_FLATTEN void run_as_loop(frame* self) {
    for (;; self = finish_thread()) {
        current = self;
        const worker& w = this_worker();
        // A copy of its own, which the compiler can see that no store changes.
        unsigned char params[arguments_of<Kernel>::bytes + 1];
        __builtin_memcpy(params, w.params, arguments_of<Kernel>::bytes);
        set_shape(w);
        const unsigned width = w.block_dim[0], height = w.block_dim[1], depth = w.block_dim[2];
        const unsigned by = w.block[1], bz = w.block[2];
        for (unsigned bx = w.block[0], end = bx + w.blocks; bx < end; bx++) {
            set_block(bx, by, bz);
            for (unsigned z = 0; z < depth; z++) {
                for (unsigned y = 0; y < height; y++) {
                    for (unsigned x = 0; x < width; x++) {
                        set_thread(x, y, z);
                        arguments_of<Kernel>(params).template call<Kernel>();
                    }
                }
            }
        }
    }
}

ANYWARP_UNCHECKED inline void run_pass(worker* w, frame* first) {
    [[maybe_unused]] const flushing flush;
    // A thread that resumes after a request may be in a later block of its loop than `w->block`, so
    // its indices must stay as they are.
    if (w->asked.what == service::none) {
        set_shape(*w);
        set_block(w->block[0], w->block[1], w->block[2]);
    }
    switch_to(w->scheduler, first);
}

} // namespace __anywarp
