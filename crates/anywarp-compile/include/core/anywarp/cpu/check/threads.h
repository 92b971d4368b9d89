// Running a kernel's threads under the checker, which must always know whose access it sees.
#pragma once

// The index variables are declared constant so that reading them isn't instrumented. A kernel never
// sees them change: each thread is a call that isn't inlined, and a switch restores its values.
#define ANYWARP_INDEX(name, symbol)                                                                \
    extern const __thread uint3 name asm(symbol) __attribute__((visibility("hidden")));            \
    asm(".pushsection .tbss,\"awT\",@nobits\n"                                                     \
        ".balign 4\n"                                                                              \
        ".type " symbol ", @object\n"                                                              \
        ".size " symbol ", 12\n" symbol ": .zero 12\n"                                             \
        ".popsection");

ANYWARP_INDEX(threadIdx, "__anywarp_thread")
ANYWARP_INDEX(blockIdx, "__anywarp_block")
ANYWARP_INDEX(blockDim, "__anywarp_block_dim")
ANYWARP_INDEX(gridDim, "__anywarp_grid_dim")

#undef ANYWARP_INDEX

namespace __anywarp {
namespace check {

ANYWARP_CHECKER_INLINE uint3* writable(const uint3* variable) {
    asm("" : "+r"(variable));
    return const_cast<uint3*>(variable);
}

ANYWARP_CHECKER_INLINE void become(checker& c, unsigned id, unsigned x, unsigned y, unsigned z) {
    c.me = c.now | id;
    *c.thread_index = {x, y, z};
}

ANYWARP_CHECKER_CALL frame* leave(unsigned line) {
    checker& c = this_checker();
    c.barrier_lines[c.current->id] = line;
    return c.current;
}

ANYWARP_CHECKER_CALL void arrive(frame* self) {
    checker& c = this_checker();
    c.current = self;
    if (c.fibers) {
        become(c, self->id, self->x, self->y, self->z);
    } else {
        c.me = c.now | (c.me & thread_bits);
    }
}

ANYWARP_CHECKER_INLINE frame* finish_thread() {
    frame* const self = this_checker().current;
    this_worker().waits[self->id] = wait::exited;
    return switch_to(self, self + 1);
}

} // namespace check

ANYWARP_CHECKER_CALL unsigned thread_id() { return check::this_checker().current->id; }

// The engine's own variables are never instrumented here.
ANYWARP_ENGINE bool is_the_engines(const void*) { return false; }

// The switch stays inline, so that a frame tells where in the kernel its thread waits.
ANYWARP_ENGINE void suspend(unsigned line = 0) {
    frame* const self = check::leave(line);
    check::arrive(switch_to(self, self + 1));
}

// The kernel takes its arguments by value, so that reading them isn't instrumented.
template <auto Kernel, class = arguments_of<Kernel>> struct instrumented;
template <auto Kernel, size_t... I, class... P>
struct instrumented<Kernel, arguments<indices<I...>, P...>> {
    static __attribute__((noinline)) ANYWARP_FLATTEN void run(typename argument<I, P>::type... args) {
        reinterpret_cast<decltype(&run)>(Kernel)(static_cast<decltype(args)&&>(args)...);
        // Prevents a tail call: a hook finds the source line from its return address.
        asm volatile("");
    }
};

template <auto Kernel> ANYWARP_UNCHECKED void run_as_fiber(frame* self) {
    for (;; self = check::finish_thread()) {
        check::arrive(self);
        arguments_of<Kernel>(this_worker().params).template call<instrumented<Kernel>::run>();
    }
}

// The threads of one block, one after another.
template <auto Kernel> ANYWARP_UNCHECKED void run_as_loop(frame* self) {
    for (;; self = check::finish_thread()) {
        check::checker& c = check::this_checker();
        c.current = self;
        const worker& w = this_worker();
        const unsigned width = w.block_dim[0], height = w.block_dim[1], depth = w.block_dim[2];
        uint3& index = *c.thread_index;
        for (unsigned z = 0, id = 0; z < depth; z++) {
            for (unsigned y = 0; y < height; y++) {
                check::become(c, id, 0, y, z);
                for (unsigned x = 0; x < width; x++, id++) {
                    c.me = c.now | id;
                    index.x = x;
                    arguments_of<Kernel>(w.params).template call<instrumented<Kernel>::run>();
                }
            }
        }
    }
}

ANYWARP_UNCHECKED inline void run_pass(worker* w, frame* first) {
    [[maybe_unused]] const flushing flush;
    *check::writable(&blockIdx) = {w->block[0], w->block[1], w->block[2]};
    *check::writable(&blockDim) = {w->block_dim[0], w->block_dim[1], w->block_dim[2]};
    *check::writable(&gridDim) = {w->grid_dim[0], w->grid_dim[1], w->grid_dim[2]};
    auto* c = reinterpret_cast<check::checker*>(reinterpret_cast<char*>(w) + check::checker_offset);
    c->thread_index = check::writable(&threadIdx);
    switch_to(w->scheduler, first);
}

} // namespace __anywarp
