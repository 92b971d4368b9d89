// Entry points: how the scheduler starts a kernel, as a loop over its threads or as fibers.
#pragma once

namespace __anywarp {

template <size_t... I> struct indices {};

#ifdef __clang__
template <class, size_t... I> using indices_of = indices<I...>;
template <size_t N> using make_indices = __make_integer_seq<indices_of, size_t, N>;
#else
template <size_t N> using make_indices = indices<__integer_pack(N)...>;
#endif

// An argument, copied from where it may be unaligned.
template <size_t I, class T> struct argument {
    union {
        T value;
    };
    ANYWARP_ENGINE explicit argument(const unsigned char* from) {
        __builtin_memcpy(static_cast<void*>(this), from, sizeof(T));
    }
    ANYWARP_ENGINE ~argument() {}
};

template <class... P> constexpr unsigned param_sizes[] = {sizeof...(P), sizeof(P)...};

template <size_t I, class... P> constexpr size_t param_offset() {
    size_t offset = 0;
    for (size_t i = 1; i <= I; i++) offset += param_sizes<P...>[i];
    return offset;
}

template <class Indices, class... P> struct arguments;
template <size_t... I, class... P> struct arguments<indices<I...>, P...> : argument<I, P>... {
    static constexpr const unsigned* sizes = param_sizes<P...>;

    ANYWARP_ENGINE explicit arguments([[maybe_unused]] const unsigned char* from)
        : argument<I, P>(from + param_offset<I, P...>())... {}

    template <auto Kernel> ANYWARP_ENGINE void call() { Kernel(argument<I, P>::value...); }
};

template <class... P> arguments<make_indices<sizeof...(P)>, P...> arguments_of(void (*)(P...));

// One thread of every block that the worker runs. Between blocks it waits as having exited.
template <auto Kernel> __attribute__((flatten)) void run_as_fiber(frame* self) {
    for (;;) {
        current = self;
        set_thread(self->x, self->y, self->z);
        decltype(arguments_of(Kernel)) args(this_worker().params);
        args.template call<Kernel>();
        self = current;
        this_worker().waits[self->id] = wait::exited;
        self = switch_to(self, self + 1);
    }
}

// Every thread of a run of blocks, one after another.
template <auto Kernel> __attribute__((flatten)) void run_as_loop(frame* self) {
    for (;;) {
        current = self;
        worker& w = this_worker();
        decltype(arguments_of(Kernel)) args(w.params);
        set_shape(w);
        const unsigned width = w.block_dim[0], height = w.block_dim[1], depth = w.block_dim[2];
        const unsigned by = w.block[1], bz = w.block[2];
        for (unsigned bx = w.block[0], end = bx + w.blocks; bx < end; bx++) {
            w.block[0] = bx;
            set_block(bx, by, bz);
            for (unsigned z = 0; z < depth; z++) {
                for (unsigned y = 0; y < height; y++) {
                    for (unsigned x = 0; x < width; x++) {
                        set_thread(x, y, z);
                        args.template call<Kernel>();
                    }
                }
            }
        }
        self = current;
        w.waits[0] = wait::exited;
        self = switch_to(self, self + 1);
    }
}

inline void run_pass(worker* w, frame* first) {
    set_shape(*w);
    set_block(w->block[0], w->block[1], w->block[2]);
    switch_to(w->scheduler, first);
}

template <auto Kernel, bool Fibers> constexpr kernel_entry describe_kernel() {
    constexpr const unsigned* sizes = decltype(arguments_of(Kernel))::sizes;
    if constexpr (Fibers) {
        return {abi_version, warpSize, false, true, max_threads, run_as_fiber<Kernel>, run_pass, sizes};
    } else {
        return {abi_version, warpSize, false, false, max_threads, run_as_loop<Kernel>, run_pass, sizes};
    }
}

template <class T> ANYWARP_ENGINE T& dynamic_shared() {
    return *static_cast<T*>(this_worker().dynamic_shared);
}

} // namespace __anywarp

#define ANYWARP_EXPORT extern "C" __attribute__((visibility("default"), used))

#define ANYWARP_KERNEL(symbol, kernel, may_sync)                                                   \
    ANYWARP_EXPORT constexpr __anywarp::kernel_entry symbol =                                      \
        __anywarp::describe_kernel<(kernel), (may_sync)>();

#define ANYWARP_GLOBAL(symbol, ...)                                                                \
    ANYWARP_EXPORT constexpr __anywarp::global_entry symbol = {__builtin_addressof(__VA_ARGS__),   \
                                                               sizeof(__VA_ARGS__)};

#define ANYWARP_DYNAMIC_SHARED(type, name) type& name = __anywarp::dynamic_shared<type>()

// A system thread keeps one worker for life, so the reference stays right.
#define ANYWARP_DYNAMIC_SHARED_GLOBAL(type, name)                                                  \
    static thread_local type& name = __anywarp::dynamic_shared<type>()
