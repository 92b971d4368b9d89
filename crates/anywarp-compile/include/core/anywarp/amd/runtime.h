// Faults, the clock and the heap, on AMD.
#pragma once

extern "C" {
unsigned long __ockl_steadyctr_u64();
unsigned long __ockl_dm_alloc(unsigned long);
void __ockl_dm_dealloc(unsigned long);
}

inline void* malloc(unsigned long bytes) { return reinterpret_cast<void*>(__ockl_dm_alloc(bytes)); }
inline void free(void* address) { __ockl_dm_dealloc(reinterpret_cast<unsigned long>(address)); }

#include <anywarp/clang/runtime.h>

[[noreturn]] __forceinline__ void __trap() { __builtin_trap(); }
__forceinline__ void __brkpt() { __builtin_debugtrap(); }

namespace __anywarp {

// Ends the launch. It is a call, since each `printf` is thousands of instructions.
[[noreturn]] inline __attribute__((noinline)) void fail(const char* message, const char* file, int line,
                                                        const char* condition = "") {
    printf("%s:%d: %s%s\n", file, line, message, condition);
    __trap();
}

} // namespace __anywarp

#ifdef NDEBUG
#define assert(...) void()
#else
#define assert(...) \
    ((__VA_ARGS__) ? void() : ::__anywarp::fail("assertion failed: ", __FILE__, __LINE__, #__VA_ARGS__))
#endif

// On gfx10 and gfx11 the count of cycles has only 20 bits. The steady clock, which runs at 100 MHz,
// then stands in for one of 2 GHz.
#if defined(__GFX10__) || defined(__GFX11__)
__forceinline__ long long clock64() { return 20 * __ockl_steadyctr_u64(); }
#else
__forceinline__ long long clock64() { return __builtin_readcyclecounter(); }
#endif
__forceinline__ clock_t clock() { return clock64(); }
