// What a module has in place of the C library's and the compiler's run-time functions.
//
// `printf`, `assert` and `clock` are the C library's declarations with definitions of ours, private
// to the module, so that including a system header later changes nothing.
#pragma once

namespace __anywarp::libc {

int format(char*, size_t, const char*, __builtin_va_list) asm("vsnprintf");

// How many arguments a format takes, which is what a GPU's `printf` returns.
ANYWARP_UNCHECKED inline int arguments_in(const char* format) {
    int count = 0;
    for (bool in_conversion = false; *format; format++) {
        const char c = *format;
        if (c == '%') {
            in_conversion = !in_conversion;
        } else if (in_conversion && c == '*') {
            count++;
        } else if (in_conversion && c >= 'A' && !__builtin_strchr("hlLzjt", c)) {
            count++;
            in_conversion = false;
        }
    }
    return count;
}

} // namespace __anywarp::libc

// It formats here and has the scheduler write. A fault while formatting would otherwise leave
// standard output locked for good.
extern "C" inline __attribute__((noinline)) ANYWARP_UNCHECKED int
printf(const char* __restrict format, ...) {
    if (!format) return -1;
    __builtin_va_list values;
    __builtin_va_start(values, format);
    const int length = __anywarp::libc::format(nullptr, 0, format, values);
    __builtin_va_end(values);
    if (length < 0) return -2;
    char* text = static_cast<char*>(__builtin_alloca(length + 1));
    __builtin_va_start(values, format);
    __anywarp::libc::format(text, length + 1, format, values);
    __builtin_va_end(values);
    __anywarp::serve(__anywarp::service::print, size_t(text), length, 0);
    return __anywarp::libc::arguments_in(format);
}

extern "C" {

inline clock_t clock() noexcept { return clock64(); }

// The C library's would end the host's process.
inline __attribute__((always_inline, noreturn)) void abort() noexcept { __trap(); }

inline void __assert_fail(const char* condition, const char* file, unsigned line,
                          const char*) noexcept {
    __anywarp::fail("assertion failed", condition, file, line);
}

} // extern "C"

namespace __anywarp {

// The linker sends calls of the heap's functions to these, so that the context owns the memory.
ANYWARP_HOOK(void*, __wrap_malloc, size_t bytes) {
    return reinterpret_cast<void*>(serve(service::allocate, 0, bytes, 0));
}

// The heap's memory is always zeroed. Compilers merge a `malloc` and a `memset` into this call.
ANYWARP_HOOK(void*, __wrap_calloc, size_t count, size_t each) {
    size_t bytes;
    return __builtin_mul_overflow(count, each, &bytes) ? nullptr : hook___wrap_malloc(bytes);
}

ANYWARP_HOOK(void, __wrap_free, void* memory) {
    if (memory) serve(service::release, size_t(memory), 0, size_t(__builtin_return_address(0)));
}

// `new`, `new[]`, and the four forms of `delete`.
ANYWARP_HOOK_ALIAS(__wrap__Znwm, __wrap_malloc)
ANYWARP_HOOK_ALIAS(__wrap__Znam, __wrap_malloc)
ANYWARP_HOOK_ALIAS(__wrap__ZdlPv, __wrap_free)
ANYWARP_HOOK_ALIAS(__wrap__ZdaPv, __wrap_free)
ANYWARP_HOOK_ALIAS(__wrap__ZdlPvm, __wrap_free)
ANYWARP_HOOK_ALIAS(__wrap__ZdaPvm, __wrap_free)

// `new` and `delete` for types that are aligned past the heap's 16 bytes. The allocation's start is
// kept just before the object.
ANYWARP_HOOK(void*, __wrap__ZnwmSt11align_val_t, size_t bytes, size_t alignment) {
    void* const start = bytes + alignment < bytes ? nullptr : hook___wrap_malloc(bytes + alignment);
    if (!start) return nullptr;
    void** const object = reinterpret_cast<void**>((size_t(start) + alignment) & -alignment);
    object[-1] = start;
    return object;
}

ANYWARP_HOOK(void, __wrap__ZdlPvSt11align_val_t, void** object) {
    if (object) hook___wrap_free(object[-1]);
}

ANYWARP_HOOK_ALIAS(__wrap__ZnamSt11align_val_t, __wrap__ZnwmSt11align_val_t)
ANYWARP_HOOK_ALIAS(__wrap__ZdaPvSt11align_val_t, __wrap__ZdlPvSt11align_val_t)
ANYWARP_HOOK_ALIAS(__wrap__ZdlPvmSt11align_val_t, __wrap__ZdlPvSt11align_val_t)
ANYWARP_HOOK_ALIAS(__wrap__ZdaPvmSt11align_val_t, __wrap__ZdlPvSt11align_val_t)

// Destructors of static and shared variables never run, as on a GPU. Were they registered, they
// would be called after the module is gone.
__attribute__((used)) int at_exit(void (*)(void*), void*, void*) asm("__cxa_atexit");
int at_exit(void (*)(void*), void*, void*) { return 0; }

__attribute__((used)) int at_thread_exit(void (*)(void*), void*, void*) asm("__cxa_thread_atexit");
int at_thread_exit(void (*)(void*), void*, void*) { return 0; }

} // namespace __anywarp
