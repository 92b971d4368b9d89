// The system's C library headers that nvcc includes for every file, and the small ones that files
// get through a host header, which is left out here.
#ifndef ANYWARP_BUILTIN_SYSTEM_H
#define ANYWARP_BUILTIN_SYSTEM_H

// C++17's special functions are not device code, and take longer to parse than all the rest of
// this prelude. Defining their include guard leaves them out of libstdc++'s <cmath>.
#define _GLIBCXX_BITS_SPECFUN_H 1

// libstdc++'s float overloads call the compiler's built-in functions, which would bypass the
// bodies in elementary.h.
#define __builtin_expf expf
#define __builtin_exp2f exp2f
#define __builtin_logf logf
#define __builtin_log2f log2f
#define __builtin_tanhf tanhf
#define __builtin_erff erff
#define __builtin_fminf fminf
#define __builtin_fmaxf fmaxf
#include <math.h>
#undef __builtin_expf
#undef __builtin_exp2f
#undef __builtin_logf
#undef __builtin_log2f
#undef __builtin_tanhf
#undef __builtin_erff
#undef __builtin_fminf
#undef __builtin_fmaxf

#include <float.h>
#include <limits.h>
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
