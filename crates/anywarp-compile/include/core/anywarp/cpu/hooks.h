// What the compiler's thread sanitizer calls before each access, in a unit whose lanes are in step. A
// volatile or an atomic one takes a step. No sanitizer's own run-time is linked.
#pragma once

#define ANYWARP_CHANGES(condition) ((condition) ? note_change() : void())

#define ANYWARP_SIZED_HOOKS(n)                                                                     \
    ANYWARP_HOOK(void, __tsan_read##n, void* p) { before_plain_access(p, false); }                 \
    ANYWARP_HOOK(void, __tsan_write##n, void* p) { before_plain_access(p, true); }                 \
    ANYWARP_HOOK_ALIAS(__tsan_unaligned_read##n, __tsan_read##n)                                   \
    ANYWARP_HOOK_ALIAS(__tsan_unaligned_write##n, __tsan_write##n)                                 \
    ANYWARP_HOOK(void, __tsan_volatile_read##n, void*) { take_step(); }                         \
    ANYWARP_HOOK(void, __tsan_volatile_write##n, void*) {                                          \
        take_step();                                                                            \
        note_change();                                                                             \
    }                                                                                              \
    ANYWARP_HOOK_ALIAS(__tsan_unaligned_volatile_read##n, __tsan_volatile_read##n)                 \
    ANYWARP_HOOK_ALIAS(__tsan_unaligned_volatile_write##n, __tsan_volatile_write##n)

#define ANYWARP_UPDATE_HOOK(bits, T, operation)                                                    \
    ANYWARP_HOOK(T, __tsan_atomic##bits##_##operation, T* p, T x) {                                \
        take_step();                                                                            \
        const T old = __atomic_##operation(p, x, __ATOMIC_SEQ_CST);                                \
        ANYWARP_CHANGES(__atomic_load_n(p, __ATOMIC_RELAXED) != old);                              \
        return old;                                                                                \
    }

#define ANYWARP_ATOMIC_HOOKS(bits, T)                                                              \
    ANYWARP_UPDATE_HOOK(bits, T, fetch_add)                                                        \
    ANYWARP_UPDATE_HOOK(bits, T, fetch_sub)                                                        \
    ANYWARP_UPDATE_HOOK(bits, T, fetch_and)                                                        \
    ANYWARP_UPDATE_HOOK(bits, T, fetch_or)                                                         \
    ANYWARP_UPDATE_HOOK(bits, T, fetch_xor)                                                        \
    ANYWARP_UPDATE_HOOK(bits, T, fetch_nand)                                                       \
    ANYWARP_HOOK(T, __tsan_atomic##bits##_load, T* p) {                                            \
        take_step();                                                                            \
        return __atomic_load_n(p, __ATOMIC_SEQ_CST);                                               \
    }                                                                                              \
    ANYWARP_HOOK(T, __tsan_atomic##bits##_exchange, T* p, T x) {                                   \
        take_step();                                                                            \
        const T old = __atomic_exchange_n(p, x, __ATOMIC_SEQ_CST);                                 \
        ANYWARP_CHANGES(old != x);                                                                 \
        return old;                                                                                \
    }                                                                                              \
    ANYWARP_HOOK(T, __tsan_atomic##bits##_compare_exchange_val, T* p, T expected, T x) {           \
        take_step();                                                                            \
        const T old = __sync_val_compare_and_swap(p, expected, x);                                 \
        ANYWARP_CHANGES(old == expected && old != x);                                              \
        return old;                                                                                \
    }                                                                                              \
    ANYWARP_HOOK(bool, __tsan_atomic##bits##_compare_exchange_strong, T* p, T* expected, T x) {    \
        take_step();                                                                            \
        const bool swapped =                                                                       \
            __atomic_compare_exchange_n(p, expected, x, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
        ANYWARP_CHANGES(swapped && *expected != x);                                                \
        return swapped;                                                                            \
    }                                                                                              \
    ANYWARP_HOOK_ALIAS(__tsan_atomic##bits##_store, __tsan_atomic##bits##_exchange)                \
    ANYWARP_HOOK_ALIAS(__tsan_atomic##bits##_compare_exchange_weak,                                \
                       __tsan_atomic##bits##_compare_exchange_strong)

namespace __anywarp {

ANYWARP_SIZED_HOOKS(1)
ANYWARP_SIZED_HOOKS(2)
ANYWARP_SIZED_HOOKS(4)
ANYWARP_SIZED_HOOKS(8)
ANYWARP_SIZED_HOOKS(16)

ANYWARP_HOOK_ALIAS(__tsan_read_range, __tsan_read1)
ANYWARP_HOOK_ALIAS(__tsan_write_range, __tsan_write1)
ANYWARP_HOOK(void, __tsan_vptr_update) {}
ANYWARP_HOOK_ALIAS(__tsan_vptr_read, __tsan_read8)

ANYWARP_ATOMIC_HOOKS(8, unsigned char)
ANYWARP_ATOMIC_HOOKS(16, unsigned short)
ANYWARP_ATOMIC_HOOKS(32, unsigned)
ANYWARP_ATOMIC_HOOKS(64, unsigned long long)

// The compiler's constructor refers to this, and is never run.
ANYWARP_HOOK(void, __tsan_init) {}

ANYWARP_HOOK(void, __tsan_atomic_signal_fence) {}

ANYWARP_HOOK(void, __tsan_atomic_thread_fence) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

// The compiler calls this at the start of each basic block. `lockstep.rs` keeps the calls at the
// top of a loop.
ANYWARP_HOOK(void, __sanitizer_cov_trace_pc) {
    hook___anywarp_step(size_t(__builtin_frame_address(0)));
}

// `lockstep.rs` redirects the call to this for a loop that has a warp call with no mask.
ANYWARP_HOOK(void, __anywarp_asking_top) {
    hook___anywarp_step(size_t(__builtin_frame_address(0)) | asks_for_lanes);
}

// It redirects the calls where branches join to this, and removes the rest.
ANYWARP_HOOK(void, __anywarp_join) { take_step(); }

// Newer compilers call these in place of the C library's.
asm(".set __tsan_memcpy, memcpy\n.set __tsan_memmove, memmove\n.set __tsan_memset, memset");

} // namespace __anywarp

#undef ANYWARP_CHANGES
#undef ANYWARP_SIZED_HOOKS
#undef ANYWARP_UPDATE_HOOK
#undef ANYWARP_ATOMIC_HOOKS
