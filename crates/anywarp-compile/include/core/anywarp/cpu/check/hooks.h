// The functions that the compiler's sanitizers call. No sanitizer's own run-time is linked.
#pragma once

#define ANYWARP_HOOK(result, name, ...)                                                            \
    __attribute__((used)) ANYWARP_UNCHECKED result hook_##name(__VA_ARGS__) asm(#name);            \
    ANYWARP_UNCHECKED result hook_##name(__VA_ARGS__)

#define ANYWARP_ACCESS(how, pointer, bytes)                                                        \
    access<kind::how>(pointer, bytes, __builtin_return_address(0))

#define ANYWARP_PLAIN_ACCESS(how, pointer, bytes)                                                  \
    plain_access<kind::how, bytes>(pointer, __builtin_return_address(0))

// The same code under a second name.
#define ANYWARP_HOOK_ALIAS(name, of)                                                               \
    asm(".globl " #name "\n.hidden " #name "\n.set " #name ", " #of);

#define ANYWARP_PLAIN_HOOKS(n)                                                                     \
    ANYWARP_HOOK(void, __tsan_read##n, void* p) { ANYWARP_PLAIN_ACCESS(read, p, n); }              \
    ANYWARP_HOOK(void, __tsan_write##n, void* p) { ANYWARP_PLAIN_ACCESS(write, p, n); }            \
    ANYWARP_HOOK(void, __tsan_volatile_read##n, void* p) { ANYWARP_ACCESS(unordered_read, p, n); } \
    ANYWARP_HOOK(void, __tsan_volatile_write##n, void* p) {                                        \
        ANYWARP_ACCESS(unordered_write, p, n);                                                     \
    }                                                                                              \
    ANYWARP_HOOK_ALIAS(__tsan_unaligned_read##n, __tsan_read##n)                                   \
    ANYWARP_HOOK_ALIAS(__tsan_unaligned_write##n, __tsan_write##n)                                 \
    ANYWARP_HOOK_ALIAS(__tsan_unaligned_volatile_read##n, __tsan_volatile_read##n)                 \
    ANYWARP_HOOK_ALIAS(__tsan_unaligned_volatile_write##n, __tsan_volatile_write##n)

#define ANYWARP_UPDATE_HOOK(bits, T, operation)                                                    \
    ANYWARP_HOOK(T, __tsan_atomic##bits##_##operation, T* p, T x) {                                \
        ANYWARP_ACCESS(atomic, p, sizeof(T));                                                      \
        return __atomic_##operation(p, x, __ATOMIC_SEQ_CST);                                       \
    }

#define ANYWARP_ATOMIC_HOOKS(bits, T)                                                              \
    ANYWARP_UPDATE_HOOK(bits, T, fetch_add)                                                        \
    ANYWARP_UPDATE_HOOK(bits, T, fetch_sub)                                                        \
    ANYWARP_UPDATE_HOOK(bits, T, fetch_and)                                                        \
    ANYWARP_UPDATE_HOOK(bits, T, fetch_or)                                                         \
    ANYWARP_UPDATE_HOOK(bits, T, fetch_xor)                                                        \
    ANYWARP_HOOK(T, __tsan_atomic##bits##_load, T* p) {                                            \
        ANYWARP_ACCESS(unordered_read, p, sizeof(T));                                              \
        return __atomic_load_n(p, __ATOMIC_SEQ_CST);                                               \
    }                                                                                              \
    ANYWARP_HOOK(void, __tsan_atomic##bits##_store, T* p, T x) {                                   \
        ANYWARP_ACCESS(unordered_write, p, sizeof(T));                                             \
        __atomic_store_n(p, x, __ATOMIC_SEQ_CST);                                                  \
    }                                                                                              \
    ANYWARP_HOOK(T, __tsan_atomic##bits##_exchange, T* p, T x) {                                   \
        ANYWARP_ACCESS(unordered_write, p, sizeof(T));                                             \
        this_checker().acquired = true;                                                            \
        return __atomic_exchange_n(p, x, __ATOMIC_SEQ_CST);                                        \
    }                                                                                              \
    ANYWARP_HOOK(T, __tsan_atomic##bits##_compare_exchange_val, T* p, T expected, T x) {           \
        ANYWARP_ACCESS(atomic, p, sizeof(T));                                                      \
        return __sync_val_compare_and_swap(p, expected, x);                                        \
    }                                                                                              \
    ANYWARP_HOOK(bool, __tsan_atomic##bits##_compare_exchange_strong, T* p, T* expected, T x) {    \
        ANYWARP_ACCESS(atomic, p, sizeof(T));                                                      \
        return __atomic_compare_exchange_n(p, expected, x, false, __ATOMIC_SEQ_CST,                \
                                           __ATOMIC_SEQ_CST);                                      \
    }                                                                                              \
    ANYWARP_HOOK_ALIAS(__tsan_atomic##bits##_compare_exchange_weak,                                \
                       __tsan_atomic##bits##_compare_exchange_strong)

namespace __anywarp::check {

ANYWARP_PLAIN_HOOKS(1)
ANYWARP_PLAIN_HOOKS(2)
ANYWARP_PLAIN_HOOKS(4)
ANYWARP_PLAIN_HOOKS(8)
ANYWARP_PLAIN_HOOKS(16)

ANYWARP_ATOMIC_HOOKS(8, unsigned char)
ANYWARP_ATOMIC_HOOKS(16, unsigned short)
ANYWARP_ATOMIC_HOOKS(32, unsigned)
ANYWARP_ATOMIC_HOOKS(64, unsigned long long)

ANYWARP_HOOK(void, __tsan_read_range, void* p, size_t n) { ANYWARP_ACCESS(read, p, n); }
ANYWARP_HOOK(void, __tsan_write_range, void* p, size_t n) { ANYWARP_ACCESS(write, p, n); }
ANYWARP_HOOK(void, __tsan_vptr_update, void* p) { ANYWARP_ACCESS(write, p, sizeof(void*)); }
ANYWARP_HOOK_ALIAS(__tsan_vptr_read, __tsan_read8)

// The compiler's constructor refers to this, and is never run.
ANYWARP_HOOK(void, __tsan_init) {}

ANYWARP_HOOK(void, __tsan_atomic_signal_fence) {
    ask({request::fence, kind::read, 0, 0, 0, false, nullptr});
}

ANYWARP_HOOK(void, __tsan_atomic_thread_fence) {
    ask({request::fence, kind::read, 0, 0, 0, true, nullptr});
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

// The linker sends calls of the C library's functions to these.

void* real_memmove(void*, const void*, size_t) asm("__real_memmove");
void* real_memset(void*, int, size_t) asm("__real_memset");

ANYWARP_HOOK(void*, __wrap_memmove, void* to, const void* from, size_t n) {
    ANYWARP_ACCESS(read, from, n);
    ANYWARP_ACCESS(write, to, n);
    return real_memmove(to, from, n);
}

ANYWARP_HOOK(void*, __wrap_memcpy, void* to, const void* from, size_t n) {
    ANYWARP_ACCESS(read, from, n);
    ANYWARP_ACCESS(write, to, n);
    return real_memmove(to, from, n);
}

ANYWARP_HOOK(void*, __wrap_memset, void* to, int byte, size_t n) {
    ANYWARP_ACCESS(write, to, n);
    return real_memset(to, byte, n);
}

ANYWARP_HOOK_ALIAS(__tsan_memmove, __wrap_memmove)
ANYWARP_HOOK_ALIAS(__tsan_memcpy, __wrap_memcpy)
ANYWARP_HOOK_ALIAS(__tsan_memset, __wrap_memset)

ANYWARP_HOOK(void*, __wrap_malloc, size_t n) {
    ask({request::allocate, kind::write, 0, n, 0, 0, nullptr});
    return reinterpret_cast<void*>(this_checker().answer.base);
}

ANYWARP_HOOK(void, __wrap_free, void* p) {
    const size_t instruction = reinterpret_cast<size_t>(__builtin_return_address(0));
    ask({request::release, kind::write, reinterpret_cast<size_t>(p), 0, instruction, 0, nullptr});
}

// `new`, `new[]`, and the four forms of `delete`.
ANYWARP_HOOK_ALIAS(__wrap__Znwm, __wrap_malloc)
ANYWARP_HOOK_ALIAS(__wrap__Znam, __wrap_malloc)
ANYWARP_HOOK_ALIAS(__wrap__ZdlPv, __wrap_free)
ANYWARP_HOOK_ALIAS(__wrap__ZdaPv, __wrap_free)
ANYWARP_HOOK_ALIAS(__wrap__ZdlPvm, __wrap_free)
ANYWARP_HOOK_ALIAS(__wrap__ZdaPvm, __wrap_free)

// What the undefined-behaviour sanitizer says of a check that failed.
struct violation {
    const char* file;
    unsigned line, column;
    struct type {
        unsigned short kind, info;
        char name[1];
    } const* subject;
    union {
        unsigned char log_alignment;
        const type* index;
    };
};

ANYWARP_HOOK(void, __ubsan_handle_type_mismatch_v1_abort, const violation* v, size_t address) {
    const size_t instruction = reinterpret_cast<size_t>(__builtin_return_address(0));
    ask({request::misaligned, kind::read, address, 0, instruction, 1ull << v->log_alignment,
         v->subject->name});
}

ANYWARP_HOOK(void, __ubsan_handle_out_of_bounds_abort, const violation* v, size_t index) {
    // The low bit says whether the index is signed, and the rest is the logarithm of its width.
    const unsigned spare = v->index->info & 1 ? 64 - (1 << (v->index->info >> 1)) : 0;
    const size_t extended = static_cast<long long>(index << spare) >> spare;
    const size_t instruction = reinterpret_cast<size_t>(__builtin_return_address(0));
    ask({request::bad_index, kind::read, 0, 0, instruction, extended, v->subject->name});
}

} // namespace __anywarp::check

#undef ANYWARP_HOOK
#undef ANYWARP_HOOK_ALIAS
#undef ANYWARP_ACCESS
#undef ANYWARP_PLAIN_ACCESS
#undef ANYWARP_PLAIN_HOOKS
#undef ANYWARP_UPDATE_HOOK
#undef ANYWARP_ATOMIC_HOOKS
