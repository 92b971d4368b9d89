// The built-in index variables.
//
// They are private to the translation unit and the engine never takes their addresses. That lets
// the compiler prove that a kernel's stores leave them alone, and keep them in registers.
#pragma once

struct uint3 {
    unsigned x, y, z;
};

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};

constexpr int warpSize = ANYWARP_WARP_SIZE;

static __thread uint3 threadIdx asm("__anywarp_thread");
static __thread uint3 blockIdx asm("__anywarp_block");
static __thread dim3 blockDim asm("__anywarp_block_dim");
static __thread dim3 gridDim asm("__anywarp_grid_dim");

namespace __anywarp {

ANYWARP_ENGINE void set_thread(unsigned x, unsigned y, unsigned z) {
    threadIdx.x = x;
    threadIdx.y = y;
    threadIdx.z = z;
}

ANYWARP_ENGINE void set_block(unsigned x, unsigned y, unsigned z) {
    blockIdx.x = x;
    blockIdx.y = y;
    blockIdx.z = z;
}

ANYWARP_ENGINE void set_shape(const worker& w) {
    blockDim.x = w.block_dim[0];
    blockDim.y = w.block_dim[1];
    blockDim.z = w.block_dim[2];
    gridDim.x = w.grid_dim[0];
    gridDim.y = w.grid_dim[1];
    gridDim.z = w.grid_dim[2];
}

ANYWARP_ENGINE unsigned lane_id() {
    return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % warpSize;
}

} // namespace __anywarp
