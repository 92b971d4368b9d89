// Files built as PyTorch extensions turn off the narrow types' conversions and operators, and
// define their own. Each definition here would clash if its macro were ignored.
#define __CUDA_NO_HALF_CONVERSIONS__
#define __CUDA_NO_HALF_OPERATORS__
#define __CUDA_NO_HALF2_OPERATORS__
#define __CUDA_NO_BFLOAT16_CONVERSIONS__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <type_traits>

static_assert(!std::is_convertible_v<float, __half> && !std::is_convertible_v<__nv_bfloat16, int>);

__device__ __half operator+(const __half& a, const __half& b) { return __hsub(a, b); }
__device__ __half2 operator+(const __half2& a, const __half2& b) { return __hmul2(a, b); }

// CUDA lacks these two, so files define them.
__device__ float2 operator+(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
__device__ float atomicMax(float* address, float value) {
    return __int_as_float(atomicMax(reinterpret_cast<int*>(address), __float_as_int(value)));
}
