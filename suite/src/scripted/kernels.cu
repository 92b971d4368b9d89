// Run it with one block. `delay` makes a real device late, so that a missing wait shows.
extern "C" __global__ void mix(unsigned* dst, const unsigned* src, unsigned n, unsigned delay) {
    for (long long start = clock64(); clock64() - start < delay;) {}
    for (unsigned i = threadIdx.x; i < n; i += blockDim.x) dst[i] = dst[i] * 31 + src[i] + 1;
}
