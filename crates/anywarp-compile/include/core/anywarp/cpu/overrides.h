// What a module has in place of the C library's and the compiler's run-time functions.
//
// `printf`, `assert` and `clock` are the C library's declarations with definitions of ours, private
// to the module, so that including a system header later changes nothing.
#pragma once

namespace __anywarp::libc {

int format(char*, size_t, const char*, __builtin_va_list) asm("vsnprintf");
size_t write(const void*, size_t, size_t, void*) asm("fwrite");
extern void* output asm("stdout");

} // namespace __anywarp::libc

// It formats first and writes after. A fault while formatting would otherwise leave standard
// output locked for good.
extern "C" inline __attribute__((noinline, no_sanitize("thread"))) int
printf(const char* __restrict format, ...) {
    __builtin_va_list values;
    __builtin_va_start(values, format);
    const int length = __anywarp::libc::format(nullptr, 0, format, values);
    __builtin_va_end(values);
    if (length < 0) return length;
    char* text = static_cast<char*>(__builtin_alloca(length + 1));
    __builtin_va_start(values, format);
    __anywarp::libc::format(text, length + 1, format, values);
    __builtin_va_end(values);
    __anywarp::libc::write(text, 1, length, __anywarp::libc::output);
    return length;
}

extern "C" {

inline clock_t clock() noexcept { return clock64(); }

// The C library's would end the host's process.
inline __attribute__((always_inline, noreturn)) void abort() noexcept { __trap(); }

#ifndef NDEBUG
inline void __assert_fail(const char* condition, const char* file, unsigned line,
                          const char*) noexcept {
    __anywarp::fail("assertion failed", condition, file, line);
}
#endif

} // extern "C"

// g++ and clang++ are told to call this before dividing an integer by zero. A signal would do,
// but for a kernel that runs as a loop it couldn't tell the thread.
namespace __anywarp {

struct source_location {
    const char* file;
    unsigned line, column;
};

__attribute__((used, no_sanitize("thread"))) void division_by_zero(const source_location*)
    asm("__ubsan_handle_divrem_overflow_abort");

void division_by_zero(const source_location* place) {
    fail("integer division by zero", place->file, place->line);
}

// Destructors of static and shared variables never run, as on a GPU. Were they registered, they
// would be called after the module is gone.
__attribute__((used)) int at_exit(void (*)(void*), void*, void*) asm("__cxa_atexit");
int at_exit(void (*)(void*), void*, void*) { return 0; }

__attribute__((used)) int at_thread_exit(void (*)(void*), void*, void*) asm("__cxa_thread_atexit");
int at_thread_exit(void (*)(void*), void*, void*) { return 0; }

} // namespace __anywarp
