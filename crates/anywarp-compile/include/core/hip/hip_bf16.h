// HIP's names for the bfloat16 types. The functions have CUDA's names.
#ifndef ANYWARP_HIP_BF16_H
#define ANYWARP_HIP_BF16_H

#include <cuda_bf16.h>
#include <hip/hip_runtime.h>

using __hip_bfloat16 = __nv_bfloat16;
using __hip_bfloat162 = __nv_bfloat162;
using __hip_bfloat16_raw = __nv_bfloat16_raw;
using __hip_bfloat162_raw = __nv_bfloat162_raw;

#endif
