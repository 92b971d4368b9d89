// Variables that only a kernel names, and what loading a module reports. It prints what is wrong.
#include "show.h"

#include <cstring>
#include <cuda.h>

__device__ int plain[2] = {1, 2};
static __device__ int hidden = 3;
template <class T> __device__ T instance = 4;
namespace inner {
__device__ int plain = 5;
}

__global__ void locate(int** out) {
    static int local = 6;
    out[0] = plain + 1, out[1] = &hidden, out[2] = &instance<int>, out[3] = &inner::plain, out[4] = &local;
}

const char* MODULE = R"(
.version 7.0
.target sm_70
.address_size 64
.global .align 4 .u32 seven = 7;
.visible .entry locate(.param .u64 out) {
    .reg .b64 to, at;
    ld.param.u64 to, [out];
    cvta.global.u64 at, seven;
    st.u64 [to], at;
    ret;
})";

int main() {
    int** out = uploaded(std::vector<int*>(5));
    locate<<<1, 1>>>(out);
    int expected = 2, value = 0;
    for (int* address : fetched(out, 5)) {
        MUST(cudaMemcpy(&value, address, sizeof value, cudaMemcpyDeviceToHost));
        EXPECT(value == expected++);
        MUST(cudaMemset(address, 0, sizeof value));
    }

    // A log's size comes back as the amount that was written.
    char info[256] = "stale", errors[256] = "stale";
    CUjit_option options[] = {CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, CU_JIT_INFO_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER,
                              CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_WALL_TIME};
    void* values[] = {(void*)sizeof info, info, errors, (void*)sizeof errors, (void*)-1};
    CUmodule module;
    CUfunction function;
    float milliseconds;
    MUST(cuModuleLoadDataEx(&module, MODULE, 5, options, values));
    std::memcpy(&milliseconds, &values[4], sizeof milliseconds);
    EXPECT((size_t)values[0] == std::strlen(info) && (size_t)values[3] == 0 && !*errors && milliseconds >= 0);

    void* params[] = {&out};
    MUST(cuModuleGetFunction(&function, module, "locate"));
    MUST(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, params, nullptr));
    MUST(cuMemcpyDtoH(&value, (CUdeviceptr)fetched(out, 1)[0], sizeof value));
    EXPECT(value == 7);
}
