//// cub_reduce_and_scan
// run: --grid 1 --block 64 -- zeros:4
// gives: [2016,1953,63,496]
// needs: CCCL
#include <cub/cub.cuh>
__global__ void k(int* o) {
    __shared__ cub::BlockReduce<int, 64>::TempStorage sums;
    __shared__ cub::BlockScan<int, 64>::TempStorage scans;
    __shared__ cub::WarpReduce<int, 32>::TempStorage warps[2];
    int mine = threadIdx.x, before;
    int all = cub::BlockReduce<int, 64>(sums).Sum(mine);
    cub::BlockScan<int, 64>(scans).ExclusiveSum(mine, before);
    int ofWarp = cub::WarpReduce<int, 32>(warps[mine / 32]).Sum(mine);
    if (mine == 0) o[0] = all, o[3] = ofWarp;
    if (mine == 63) o[1] = before, o[2] = mine;
}
//// cub_radix_sort
// run: --grid 1 --block 64 -- zeros:1
// gives: [128]
// needs: CCCL
#include <cub/block/block_radix_sort.cuh>
__global__ void k(int* inPlace) {
    using Sort = cub::BlockRadixSort<float, 64, 2>;
    __shared__ Sort::TempStorage room;
    float keys[2];
    for (int i = 0; i < 2; i++) keys[i] = (int)(2 * threadIdx.x + i) * 37 % 128 - 50;
    Sort(room).Sort(keys);
    for (int i = 0; i < 2; i++) atomicAdd(inPlace, keys[i] == (int)(2 * threadIdx.x + i) - 50);
}
//// libcudacxx_span
// run: --grid 1 --block 1 -- '[5,6,7,8]' zeros:1
// gives: [13]
// needs: CCCL
#include <cuda/std/span>
__global__ void k(const int* x, int* o) {
    for (int value : cuda::std::span<const int>(x, 4).subspan(1, 2)) *o += value;
}
//// thrust_complex
// run: --grid 1 --block 1 -- zeros:3
// gives: [-5,10,5]
// needs: CCCL
#include <thrust/complex.h>
__global__ void k(float* o) {
    thrust::complex<float> a(1, 2), b(3, 4), product = a * b;
    o[0] = product.real(), o[1] = product.imag(), o[2] = thrust::norm(a);
}
