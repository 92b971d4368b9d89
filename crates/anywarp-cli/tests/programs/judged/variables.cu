// Each context has its own copy of a program's variables, and all share the managed ones, by the programming
// guide's account of the runtime's initialisation. It prints what is wrong.
#include "show.h"

#include <cuda.h>

__device__ int count = 1;
__constant__ int step = 10;
__managed__ int launches = 100;

__global__ void advance() {
    count += step;
    launches++;
}

// The current context's count, after one more step.
int advanced() {
    int value = 0;
    advance<<<1, 1>>>();
    MUST(cudaDeviceSynchronize() || cudaMemcpyFromSymbol(&value, count, sizeof value));
    return value;
}

int main() {
    CUcontext primary, first, second;
    void *primarys, *firsts;
    int five = 5;
    MUST(cudaSetDevice(0) || cuCtxGetCurrent(&primary) || cudaGetSymbolAddress(&primarys, count));
    MUST(cudaMemcpyToSymbol(step, &five, sizeof five));
    EXPECT(advanced() == 6);

    MUST(cuCtxCreate(&first, nullptr, 0, 0) || cudaGetSymbolAddress(&firsts, count));
    EXPECT(firsts != primarys);
    EXPECT(advanced() == 11 && advanced() == 21);
    MUST(cuCtxPushCurrent(primary));
    EXPECT(advanced() == 11);
    MUST(cuCtxPopCurrent(&primary));
    EXPECT(launches == 104);

    // A context's copy ends with it, and leaves the others' as they are.
    CUmemorytype type;
    MUST(cuCtxDestroy(first));
    EXPECT(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)firsts) != CUDA_SUCCESS);
    EXPECT(advanced() == 16);
    MUST(cuCtxCreate(&second, nullptr, 0, 0));
    EXPECT(advanced() == 11);

    MUST(cuDevicePrimaryCtxReset(0));
    EXPECT(advanced() == 21);
    MUST(cudaSetDevice(0));
    EXPECT(advanced() == 11);
}
