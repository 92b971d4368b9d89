// <stdlib.h> for run-time compilers: the part that device code can call.
#ifndef ANYWARP_STD_STDLIB_H
#define ANYWARP_STD_STDLIB_H

#include <stddef.h>

// glibc's <stdlib.h> defines these, and so kernels written for nvcc use them.
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using ssize_t = long;

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

// A template, so that a file's own wins.
template <class = void> [[noreturn]] __device__ inline void abort() {
    for (;;) __trap();
}

namespace std {
using ::abort;
using ::abs;
using ::free;
using ::labs;
using ::llabs;
using ::malloc;
} // namespace std

#endif
