// What the compiled text ends with, and what stands for `extern __shared__`.
#pragma once

namespace __anywarp {

#ifdef ANYWARP_CHECK
constexpr bool is_checked = true;
#else
constexpr bool is_checked = false;
#endif

template <auto Kernel>
constexpr kernel_entry describe_kernel(bool fibers, void (*start)(frame*), long long bound) {
    const unsigned most = bound > 0 && bound < max_threads ? bound : max_threads;
    return {abi_version, warpSize, is_checked, fibers,
            most,        start,    run_pass,   arguments_of<Kernel>::sizes};
}

template <class T> ANYWARP_ENGINE T& dynamic_shared() {
    return *reinterpret_cast<T*>(arena() + dynamic_shared_offset);
}

} // namespace __anywarp

#define ANYWARP_EXPORT extern "C" __attribute__((visibility("default"), used))

// `bound` is the kernel's launch bound, or 0. The last arguments name one of the `run` templates'
// instances.
#define ANYWARP_KERNEL(symbol, kernel, fibers, bound, ...)                                         \
    ANYWARP_EXPORT constexpr __anywarp::kernel_entry symbol =                                      \
        __anywarp::describe_kernel<(kernel)>(fibers, __anywarp::__VA_ARGS__, bound);

#define ANYWARP_GLOBAL(symbol, ...)                                                                \
    ANYWARP_EXPORT constexpr __anywarp::global_entry symbol = {__builtin_addressof(__VA_ARGS__),   \
                                                               sizeof(__VA_ARGS__)};

// A system thread keeps one worker for life, so a thread-local reference stays right. A local one
// is faster, but unlike the original must be captured by lambdas and can't be jumped over.
#ifdef ANYWARP_PLAIN
#define ANYWARP_DYNAMIC_SHARED(type, name)                                                         \
    thread_local type& name = __anywarp::dynamic_shared<type>()
#else
#define ANYWARP_DYNAMIC_SHARED(type, name) type& name = __anywarp::dynamic_shared<type>()
#endif

#define ANYWARP_DYNAMIC_SHARED_GLOBAL(type, name)                                                  \
    static thread_local type& name asm(#type) = __anywarp::dynamic_shared<type>()
