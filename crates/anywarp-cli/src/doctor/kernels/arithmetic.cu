#include "rows.h"

KERNEL {
    unsigned v = in[THREAD];
    float f = v % 100000;
    ROW(0) = v / (THREAD + 1);
    ROW(1) = (unsigned long long)v * v >> 29;
    ROW(2) = __float_as_uint(fmaf(f, 1.1f, 0.3f));
    ROW(3) = __float_as_uint(sqrtf(f));
    ROW(4) = __double_as_longlong(v / 7.0);
    ROW(5) = (int)roundf(sinf((float)THREAD) * 100);
}
