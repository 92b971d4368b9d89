#include "rows.h"

const __device__ unsigned squares[8] = {1, 4, 9, 16, 25, 36, 49, 64};
__constant__ unsigned cubes[4] = {1, 8, 27, 64};
__device__ unsigned pattern = 0x5a5a;

KERNEL {
    unsigned v = in[THREAD];
    ROW(0) = squares[v % 8];
    ROW(1) = cubes[v % 4];
    ROW(2) = v ^ pattern;
}
