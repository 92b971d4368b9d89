// The system's C library headers that nvcc includes for every file.
#ifndef ANYWARP_BUILTIN_SYSTEM_H
#define ANYWARP_BUILTIN_SYSTEM_H

// C++17's special functions are not device code, and take longer to parse than all the rest of
// this prelude. Defining their include guard leaves them out of libstdc++'s <cmath>.
#define _GLIBCXX_BITS_SPECFUN_H 1

#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cstdint>
#include <initializer_list>
#include <new>

#if defined(__GLIBC__)
#define ANYWARP_GLIBC (__GLIBC__ * 100 + __GLIBC_MINOR__)
#else
#define ANYWARP_GLIBC 0
#endif

// The compiler hints that nvcc has and g++ lacks.
#if !defined(__clang__)
#define __builtin_assume(condition) ((condition) ? void() : __builtin_unreachable())
#endif
#define __assume(condition) __builtin_assume(condition)

#endif
