#include "rows.h"

KERNEL {
    // On a warp of 64 lanes, a mask of 32 bits means the caller's half.
    const unsigned half = 0xffffffff;
    unsigned v = in[THREAD], sum = v;
    ROW(0) = __shfl_sync(half, v, 5);
    ROW(1) = __shfl_up_sync(half, v, 3);
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(half, sum, distance);
    ROW(2) = sum;
    ROW(3) = __ballot_sync(half, v & 1);
    int any = __any_sync(half, THREAD == 37), all = __all_sync(half, THREAD != 70);
    ROW(4) = (any != 0) + 2 * (all != 0);
    ROW(5) = __shfl_xor_sync(~0ull, v, warpSize / 2);
    ROW(6) = __popcll(__ballot_sync(~0ull, v & 1));
}
