// The plain structs of CUDA's runtime that kernels take as parameters.
#ifndef ANYWARP_BUILTIN_RUNTIME_TYPES_H
#define ANYWARP_BUILTIN_RUNTIME_TYPES_H

#include <stddef.h>

struct cudaExtent {
    size_t width, height, depth;
};

struct cudaPos {
    size_t x, y, z;
};

struct cudaPitchedPtr {
    void* ptr;
    size_t pitch, xsize, ysize;
};

#endif
