// What each of the driver's contexts owns, by the documentation of `cuCtxDestroy`. It prints what is wrong.
#include "show.h"

#include <cuda.h>
#include <thread>

bool is_live(void* address) {
    CUmemorytype type;
    return cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)address) == CUDA_SUCCESS;
}

// One of each thing that the current context can own.
struct Owned {
    void *device, *pinned, *managed;
    CUstream stream;
    CUevent event;
    CUmodule module;

    Owned() {
        MUST(cuMemAlloc((CUdeviceptr*)&device, 64) || cuMemAllocHost(&pinned, 64));
        MUST(cuMemAllocManaged((CUdeviceptr*)&managed, 64, CU_MEM_ATTACH_GLOBAL));
        MUST(cuStreamCreate(&stream, 0) || cuEventCreate(&event, 0));
        MUST(cuModuleLoadData(&module, ".version 7.0\n.target sm_70\n.address_size 64\n.visible .entry k() { ret; }"));
    }

    int alive() const {
        CUfunction k;
        return is_live(device) + is_live(pinned) + is_live(managed) + !cuStreamSynchronize(stream) +
               !cuEventSynchronize(event) + !cuModuleGetFunction(&k, module, "k");
    }
};

int main() {
    CUcontext primary, first, second, found;
    MUST(cuInit(0) || cuDevicePrimaryCtxRetain(&primary, 0) || cuCtxSetCurrent(primary));
    Owned primarys;
    MUST(cuCtxCreate(&first, nullptr, 0, 0));
    Owned firsts;
    MUST(cuCtxCreate(&second, nullptr, 0, 0));
    Owned seconds;
    CUdeviceptr pooled;
    alignas(4096) static char host[4096];
    MUST(cuMemAllocAsync(&pooled, 64, seconds.stream) || cuMemHostRegister(host, sizeof host, 0));

    std::thread([&] {
        unsigned version;
        EXPECT(!cuStreamGetCtx(firsts.stream, &found) && found == first);
        EXPECT(!cuPointerGetAttribute(&found, CU_POINTER_ATTRIBUTE_CONTEXT, (CUdeviceptr)seconds.device) && found == second);
        MUST(cuCtxGetApiVersion(first, &version));
    }).join();

    MUST(cuCtxDestroy(second));
    EXPECT(seconds.alive() == 0 && !is_live(host));
    EXPECT(firsts.alive() == 6 && primarys.alive() == 6 && is_live((void*)pooled));

    MUST(cuDevicePrimaryCtxReset(0));
    EXPECT(primarys.alive() == 0 && firsts.alive() == 6);

    // Choosing the device makes the primary context current, and the runtime then holds that for itself.
    void* runtimes;
    MUST(cudaSetDevice(0) || cudaMalloc(&runtimes, 64));
    EXPECT(!cuCtxGetCurrent(&found) && found == primary);
    MUST(cuCtxDestroy(first) || cuDevicePrimaryCtxRelease(0));
    EXPECT(firsts.alive() == 0 && is_live(runtimes));

    // A program that asks for an earlier version's function gets one with that version's arguments.
    void* create;
    MUST(cudaGetDriverEntryPointByVersion("cuCtxCreate", &create, 11030, cudaEnableDefault));
    MUST(((CUresult(*)(CUcontext*, unsigned, CUdevice))create)(&first, CU_CTX_SCHED_SPIN, 0) || cuCtxDestroy(first));
    EXPECT(create == (void*)cuCtxCreate_v2);

    // The legacy stream can't join a capture, and works afterwards.
    cudaStream_t stream;
    cudaEvent_t event;
    cudaGraph_t graph;
    MUST(cudaStreamCreate(&stream) || cudaEventCreate(&event));
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed) || cudaEventRecord(event, stream));
    EXPECT(cudaStreamWaitEvent(cudaStreamLegacy, event) != cudaSuccess);
    cudaStreamEndCapture(stream, &graph);
    MUST(cudaMemset(runtimes, 7, 1));
    EXPECT(fetched((char*)runtimes, 1)[0] == 7);
}
