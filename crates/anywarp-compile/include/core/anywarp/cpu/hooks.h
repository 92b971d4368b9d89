// What the compiler's thread sanitizer calls before each access. If lanes are in step, a volatile
// or atomic one takes a step. Under the checker all are checked. No sanitizer's own run-time is
// linked.
#pragma once

#ifdef ANYWARP_CHECK
#define ANYWARP_ACCESS(how, pointer, bytes)                                                        \
    check::access<check::kind::how>(pointer, bytes, __builtin_return_address(0))
#define ANYWARP_PLAIN_ACCESS(how, pointer, bytes)                                                  \
    check::plain_access<check::kind::how, bytes>(pointer, __builtin_return_address(0))
#else
#define ANYWARP_ACCESS(how, pointer, bytes) void()
#define ANYWARP_PLAIN_ACCESS ANYWARP_ACCESS
#endif

#ifdef ANYWARP_LOCKSTEP
#define ANYWARP_STEP(how, pointer, bytes) (active_lanes(), ANYWARP_ACCESS(how, pointer, bytes))
#define ANYWARP_CHANGES(condition) ((condition) ? note_change() : void())
#define ANYWARP_BEFORE_PLAIN before_plain_access
#else
#define ANYWARP_BEFORE_PLAIN(pointer, is_write) void()
#define ANYWARP_STEP ANYWARP_ACCESS
#define ANYWARP_CHANGES(condition) void()
#endif

#define ANYWARP_SIZED_HOOKS(n)                                                                     \
    ANYWARP_HOOK(void, __tsan_read##n, void* p) {                                                  \
        ANYWARP_BEFORE_PLAIN(p, false);                                                            \
        ANYWARP_PLAIN_ACCESS(read, p, n);                                                          \
    }                                                                                              \
    ANYWARP_HOOK(void, __tsan_write##n, void* p) {                                                 \
        ANYWARP_BEFORE_PLAIN(p, true);                                                             \
        ANYWARP_PLAIN_ACCESS(write, p, n);                                                         \
    }                                                                                              \
    ANYWARP_HOOK_ALIAS(__tsan_unaligned_read##n, __tsan_read##n)                                   \
    ANYWARP_HOOK_ALIAS(__tsan_unaligned_write##n, __tsan_write##n)                                 \
    ANYWARP_HOOK(void, __tsan_volatile_read##n, void* p) { ANYWARP_STEP(unordered_read, p, n); }   \
    ANYWARP_HOOK(void, __tsan_volatile_write##n, void* p) {                                        \
        ANYWARP_STEP(unordered_write, p, n);                                                       \
        ANYWARP_CHANGES(true);                                                                     \
    }                                                                                              \
    ANYWARP_HOOK_ALIAS(__tsan_unaligned_volatile_read##n, __tsan_volatile_read##n)                 \
    ANYWARP_HOOK_ALIAS(__tsan_unaligned_volatile_write##n, __tsan_volatile_write##n)

#define ANYWARP_UPDATE_HOOK(bits, T, operation)                                                    \
    ANYWARP_HOOK(T, __tsan_atomic##bits##_##operation, T* p, T x) {                                \
        ANYWARP_STEP(atomic, p, sizeof(T));                                                        \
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
        ANYWARP_STEP(unordered_read, p, sizeof(T));                                                \
        return __atomic_load_n(p, __ATOMIC_SEQ_CST);                                               \
    }                                                                                              \
    ANYWARP_HOOK(T, __tsan_atomic##bits##_exchange, T* p, T x) {                                   \
        ANYWARP_STEP(unordered_write, p, sizeof(T));                                               \
        note_acquire();                                                                            \
        const T old = __atomic_exchange_n(p, x, __ATOMIC_SEQ_CST);                                 \
        ANYWARP_CHANGES(old != x);                                                                 \
        return old;                                                                                \
    }                                                                                              \
    ANYWARP_HOOK(T, __tsan_atomic##bits##_compare_exchange_val, T* p, T expected, T x) {           \
        ANYWARP_STEP(atomic, p, sizeof(T));                                                        \
        const T old = __sync_val_compare_and_swap(p, expected, x);                                 \
        ANYWARP_CHANGES(old == expected && old != x);                                              \
        return old;                                                                                \
    }                                                                                              \
    ANYWARP_HOOK(bool, __tsan_atomic##bits##_compare_exchange_strong, T* p, T* expected, T x) {    \
        ANYWARP_STEP(atomic, p, sizeof(T));                                                        \
        const bool swapped =                                                                       \
            __atomic_compare_exchange_n(p, expected, x, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
        ANYWARP_CHANGES(swapped && *expected != x);                                                \
        return swapped;                                                                            \
    }                                                                                              \
    ANYWARP_HOOK_ALIAS(__tsan_atomic##bits##_store, __tsan_atomic##bits##_exchange)                \
    ANYWARP_HOOK_ALIAS(__tsan_atomic##bits##_compare_exchange_weak,                                \
                       __tsan_atomic##bits##_compare_exchange_strong)

namespace __anywarp {

ANYWARP_UNCHECKED inline void note_acquire() {
#ifdef ANYWARP_CHECK
    check::this_checker().acquired = true;
#endif
}

ANYWARP_UNCHECKED inline void note_fence([[maybe_unused]] bool is_for_device) {
#ifdef ANYWARP_CHECK
    check::ask({check::request::fence, check::kind::read, 0, 0, 0, is_for_device, nullptr});
#endif
}

ANYWARP_SIZED_HOOKS(1)
ANYWARP_SIZED_HOOKS(2)
ANYWARP_SIZED_HOOKS(4)
ANYWARP_SIZED_HOOKS(8)
ANYWARP_SIZED_HOOKS(16)

ANYWARP_HOOK(void, __tsan_read_range, void* p, size_t n) {
    ANYWARP_BEFORE_PLAIN(p, false);
    ANYWARP_ACCESS(read, p, n);
}

ANYWARP_HOOK(void, __tsan_write_range, void* p, size_t n) {
    ANYWARP_BEFORE_PLAIN(p, true);
    ANYWARP_ACCESS(write, p, n);
}

ANYWARP_HOOK(void, __tsan_vptr_update, void* p) { ANYWARP_ACCESS(write, p, sizeof(void*)); }
ANYWARP_HOOK_ALIAS(__tsan_vptr_read, __tsan_read8)

ANYWARP_ATOMIC_HOOKS(8, unsigned char)
ANYWARP_ATOMIC_HOOKS(16, unsigned short)
ANYWARP_ATOMIC_HOOKS(32, unsigned)
ANYWARP_ATOMIC_HOOKS(64, unsigned long long)

// The compiler's constructor refers to this, and is never run.
ANYWARP_HOOK(void, __tsan_init) {}

ANYWARP_HOOK(void, __tsan_atomic_signal_fence) { note_fence(false); }

ANYWARP_HOOK(void, __tsan_atomic_thread_fence) {
    note_fence(true);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

#ifdef ANYWARP_LOCKSTEP
// The compiler calls this at the start of each basic block. `lockstep.rs` keeps the calls at the
// top of a loop.
ANYWARP_HOOK(void, __sanitizer_cov_trace_pc) {
    hook___anywarp_step(size_t(__builtin_frame_address(0)));
}

// `lockstep.rs` redirects the calls where branches join to this, and removes the rest.
ANYWARP_HOOK(void, __anywarp_join) { active_lanes(); }
#endif

#ifndef ANYWARP_CHECK
// Newer compilers call these in place of the C library's.
asm(".set __tsan_memcpy, memcpy\n.set __tsan_memmove, memmove\n.set __tsan_memset, memset");
#endif

} // namespace __anywarp

#undef ANYWARP_STEP
#undef ANYWARP_PLAIN_ACCESS
#undef ANYWARP_BEFORE_PLAIN
#undef ANYWARP_CHANGES
#undef ANYWARP_SIZED_HOOKS
#undef ANYWARP_UPDATE_HOOK
#undef ANYWARP_ATOMIC_HOOKS
