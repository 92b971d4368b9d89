// What stands in for the code that the front end has set aside. Each form makes a use an error.
#pragma once

namespace __anywarp {

// The parameter of a deleted function that takes a removed variable's or type's name.
template <int> struct removed;

// The body of a function that device code must not call. Nothing defines it, so the linker objects
// if a kernel can reach it, and the number tells which function that was.
template <int> [[noreturn]] __device__ void removed_body();

} // namespace __anywarp

// Stands where the source uses something that the target lacks.
#if !defined(ANYWARP_CUDA)
#define ANYWARP_UNAVAILABLE(message, file, line) ::__anywarp::fail(message, file, line)
#else
#define ANYWARP_UNAVAILABLE(message, file, line)                                                   \
    (printf("%s:%d: %s\n", file, line, message), __trap())
#endif

// Goes before a host variable that is `const`. Device code may use one only if the compiler knows
// its value, since no constructor runs. The GPUs' compilers see to that themselves.
#if !defined(ANYWARP_CPU)
#define ANYWARP_CONSTANT
#elif defined(__clang__)
#define ANYWARP_CONSTANT __attribute__((require_constant_initialization))
#else
#define ANYWARP_CONSTANT __constinit
#endif
