// `delay` makes a real device late, so that a missing wait shows.
#define MIX(name, qualifier)                                                                                    \
    extern "C" __global__ void name(unsigned* dst, const unsigned* qualifier src, unsigned n, unsigned delay) { \
        for (long long start = clock64(); clock64() - start < delay;) {}                                        \
        for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)            \
            dst[i] = dst[i] * 31 + src[i] + 1;                                                                  \
    }

MIX(mix, )
// NVIDIA's compiler reads this one's source through a cache that isn't kept coherent.
MIX(restricted_mix, __restrict__)
