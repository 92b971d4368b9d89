#include "rows.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

KERNEL {
    unsigned v = in[THREAD];
    float x = v % 2048 / 16.0f, y = (v >> 26) / 8.0f;
    __half a = __float2half(x), b = __float2half(y);
    ROW(0) = __half_as_ushort(__hadd(a, b));
    ROW(1) = __half_as_ushort(__hmul(a, b));
    __half2 pair = __hfma2(__halves2half2(a, b), __halves2half2(b, a), __halves2half2(a, b));
    ROW(2) = __half_as_ushort(__low2half(pair)) | (unsigned)__half_as_ushort(__high2half(pair)) << 16;
    ROW(3) = __half_as_ushort(__float2half((v >> 8) / 1024.0f));
    ROW(4) = __bfloat16_as_ushort(__hmul(__float2bfloat16(x), __float2bfloat16(y)));
}
