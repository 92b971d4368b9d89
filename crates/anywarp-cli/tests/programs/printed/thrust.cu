// Thrust and CUB from host code.
#include "show.h"

#include <cub/cub.cuh>
#include <cuda/stream_ref>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

int main() {
    thrust::device_vector<int> x(20000), odd(20000);
    thrust::sequence(x.begin(), x.end());
    thrust::transform(x.begin(), x.end(), x.begin(), [] __host__ __device__(int it) { return it * 7919 % 10007; });
    SHOW(thrust::copy_if(x.begin(), x.end(), odd.begin(), [] __host__ __device__(int it) { return it % 2 == 1; }) - odd.begin());
    thrust::sort(x.begin(), x.end());
    thrust::inclusive_scan(x.begin(), x.end(), x.begin());
    list_device("sums", x.data().get() + 15000, 4);
    SHOW(thrust::reduce(odd.begin(), odd.end()));

    cudaStream_t stream;
    size_t bytes;
    MUST(cudaStreamCreate(&stream) || cub::DeviceReduce::Max(nullptr, bytes, odd.data().get(), x.data().get(), 100));
    MUST(cub::DeviceReduce::Max(uploaded(std::vector<char>(bytes)), bytes, odd.data().get(), x.data().get(), 100, stream));
    cuda::stream_ref(stream).wait();
    SHOW(x[0]);
}
