// The entries that a module exports for its kernels and globals, through macros that end a unit.
#pragma once

namespace __anywarp {

template <auto Kernel>
constexpr kernel_entry describe_kernel(bool fibers, void (*start)(frame*), long long bound) {
    const unsigned most = bound > 0 && bound < max_threads ? bound : max_threads;
    return {abi_version, ANYWARP_WARP_SIZE, 0, fibers, most, start, run_pass, arguments_of<Kernel>::sizes};
}

// The survey reads a kernel's launch bound from the name of this function, which the kernel calls.
template <long long Threads> void bound();

// A call that the survey can follow. It never runs.
template <class T> T some() { __builtin_trap(); }
template <auto Kernel, class... P> ANYWARP_ENGINE void call_directly(void (*)(P...)) {
    Kernel(some<P>()...);
}

} // namespace __anywarp

#define ANYWARP_EXPORT extern "C" __attribute__((visibility("default"), used))

#ifdef ANYWARP_SURVEY
#define ANYWARP_KERNEL(symbol, kernel, plan)                                                       \
    ANYWARP_EXPORT void symbol() { __anywarp::call_directly<kernel>(kernel); }
// A kernel's parameter may shadow the constant that the bound names. The bound is then unknown, or
// 0.
#define ANYWARP_BOUND(...)                                                                         \
    ::__anywarp::bound<(__builtin_constant_p(__VA_ARGS__) ? (long long)(__VA_ARGS__) : 0)>();
#else
// `plan` is what the survey found: how threads are started, whether as fibers, and the bound or 0.
#define ANYWARP_KERNEL(symbol, kernel, plan) ANYWARP_PLANNED_KERNEL(symbol, kernel, plan)
#define ANYWARP_PLANNED_KERNEL(symbol, kernel, run, fibers, bound)                                 \
    ANYWARP_EXPORT constexpr __anywarp::kernel_entry symbol =                                      \
        __anywarp::describe_kernel<kernel>(fibers, __anywarp::run<kernel>, bound);
#define ANYWARP_BOUND(...)
#endif

#define ANYWARP_GLOBAL(symbol, ...)                                                                \
    ANYWARP_EXPORT constexpr __anywarp::global_entry symbol = {__builtin_addressof(__VA_ARGS__),   \
                                                               sizeof(__VA_ARGS__)};
