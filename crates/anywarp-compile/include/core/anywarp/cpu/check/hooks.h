// Sanitizer hooks that only the checker needs: for memcpy and its kin, misaligned accesses and bad
// indices.
#pragma once

namespace __anywarp::check {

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
