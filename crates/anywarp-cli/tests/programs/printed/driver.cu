// CUDA's driver, with its errors.
#include "show.h"

#include <cuda.h>
#include <thread>

// x[thread] = x[thread] * by + more + offsets[thread].
const char* MODULE = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .global .align 4 .f32 offsets[2] = {10.0, 20.0};
.visible .entry scale(.param .u64 x, .param .u8 by, .param .f64 more) {
    .reg .b64 at, step, own;
    .reg .b32 thread, byte;
    .reg .f32 value, factor, term;
    .reg .f64 wide;
    mov.u32 thread, %tid.x;
    mul.wide.u32 step, thread, 4;
    ld.param.u64 at, [x];
    add.u64 at, at, step;
    ld.param.u8 byte, [by];
    cvt.rn.f32.u32 factor, byte;
    ld.param.f64 wide, [more];
    cvt.rn.f32.f64 term, wide;
    ld.f32 value, [at];
    fma.rn.f32 value, value, factor, term;
    mov.u64 own, offsets;
    add.u64 own, own, step;
    ld.global.f32 term, [own];
    add.f32 value, value, term;
    st.f32 [at], value;
    ret;
})";

__global__ void negate(float* x) { *x = -*x; }

int main() {
    CUdevice device;
    CUcontext context, other, current;
    CUdeviceptr x, offsets;
    const char* text;
    int value;
    size_t bytes;
    SHOW(cuDeviceGet(&device, 0));
    SHOW(cuInit(1));
    SHOW(cuInit(0));
    SHOW(cuDeviceGet(&device, 99));
    SHOW(cuMemAlloc(&x, 8));
    MUST(cuDeviceGet(&device, 0) || cuDevicePrimaryCtxRetain(&context, device) || cuCtxSetCurrent(context));
    MUST(cuCtxCreate(&other, nullptr, 0, device));
    SHOW(cuCtxGetCurrent(&current), current == other);
    SHOW(cuCtxDestroy(other), cuCtxGetCurrent(&current), current == context);
    SHOW(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device), value);
    SHOW(cuGetErrorName(CUresult(12345), &text));
    MUST(cuGetErrorName(CUDA_ERROR_NOT_FOUND, &text));
    std::puts(text);

    float host[2] = {1, 2};
    SHOW(cuMemAlloc(&x, 0));
    MUST(cuMemAlloc(&x, 8) || cuMemcpyHtoD(x, host, 8));
    SHOW(cuMemcpyHtoD(x + 4, host, 8));
    SHOW(cuMemcpyDtoH(host, 0, 8));
    SHOW(cuMemsetD32(x + 1, 0, 1));
    SHOW(cuPointerGetAttribute(&value, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, x), value);
    SHOW(cuPointerGetAttribute(&value, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)host));
    SHOW(cuMemGetAddressRange(&offsets, &bytes, x + 5), offsets == x && bytes == 8);

    CUmodule module;
    CUfunction scale;
    SHOW(cuModuleLoad(&module, "/no/such/file"));
    SHOW(cuModuleLoadData(&module, nullptr));
    SHOW(cuModuleLoadData(&module, ".version 7.0\n.target sm_70\n.address_size 64\n.entry k( {"));
    MUST(cuModuleLoadData(&module, MODULE));
    SHOW(cuModuleGetFunction(&scale, module, "absent"));
    SHOW(cuModuleGetGlobal(&offsets, &bytes, module, "absent"));
    MUST(cuModuleGetFunction(&scale, module, "scale"));
    SHOW(cuModuleGetGlobal(&offsets, &bytes, module, "offsets"), bytes);
    MUST(cuMemsetD32(offsets, 0, 1));

    CUstream stream;
    CUevent event;
    struct { CUdeviceptr x; char by; double more; } packed = {x, 3, 0.5};
    void* params[] = {&packed.x, &packed.by, &packed.more};
    void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &(bytes = sizeof packed), CU_LAUNCH_PARAM_END};
    MUST(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) || cuEventCreate(&event, 0) || cuCtxSynchronize());
    SHOW(cuLaunchKernel(scale, 0, 1, 1, 2, 1, 1, 0, stream, params, nullptr));
    SHOW(cuLaunchKernel(scale, 1, 1, 1, 2, 1, 1, 0, stream, nullptr, nullptr));
    SHOW(cuLaunchKernel(nullptr, 1, 1, 1, 2, 1, 1, 0, stream, params, nullptr));
    SHOW(cuLaunchKernel(scale, 1, 1, 1, 2, 1, 1, 0, stream, params, nullptr));
    SHOW(cuLaunchKernel(scale, 1, 1, 1, 2, 1, 1, 0, stream, nullptr, extra));
    MUST(cuEventRecord(event, stream) || cuEventSynchronize(event) || cuMemcpyDtoH(host, x, 8));
    list("scaled", host, 2);

    // The runtime shares the driver's memory and streams.
    CUgraph graph;
    CUgraphExec ready;
    MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL) || cuMemsetD32Async(x, 0x41d80000, 1, stream));
    negate<<<1, 1, 0, stream>>>((float*)x);
    MUST(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, stream, params, nullptr) || cuStreamEndCapture(stream, &graph));
    MUST(cuGraphInstantiate(&ready, graph, 0) || cuGraphLaunch(ready, stream) || cuStreamSynchronize(stream));
    list_device("replayed", (float*)x, 1);

    // A thread with no context.
    std::thread([&] {
        CUdeviceptr more;
        CUstream second;
        CUevent later;
        CUmemoryPool pool;
        float time;
        SHOW(cuModuleGetFunction(&scale, module, "scale"));
        SHOW(cuModuleGetGlobal(&offsets, &bytes, module, "offsets"));
        SHOW(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_NUM_REGS, scale));
        SHOW(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, stream, params, nullptr));
        SHOW(cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, 0, params, nullptr));
        SHOW(cuMemsetD8Async(x, 0, 1, stream));
        SHOW(cuMemsetD8Async(x, 0, 1, 0));
        SHOW(cuMemsetD8(x, 0, 1));
        SHOW(cuMemcpyDtoHAsync(host, x, 8, stream));
        SHOW(cuMemcpyDtoH(host, x, 8));
        SHOW(cuMemAllocAsync(&more, 8, stream));
        SHOW(cuMemFreeAsync(more, stream));
        SHOW(cuMemAllocAsync(&more, 8, 0));
        SHOW(cuDeviceGetDefaultMemPool(&pool, device));
        SHOW(cuMemPoolTrimTo(pool, 0));
        SHOW(cuPointerGetAttribute(&value, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, x));
        SHOW(cuMemGetAddressRange(&offsets, &bytes, x));
        SHOW(cuStreamCreate(&second, 0));
        SHOW(cuEventCreate(&later, 0));
        SHOW(cuEventRecord(event, 0));
        SHOW(cuEventRecord(event, stream));
        SHOW(cuStreamWaitEvent(stream, event, 0));
        SHOW(cuGraphLaunch(ready, stream));
        SHOW(cuStreamSynchronize(0));
        SHOW(cuStreamSynchronize(stream));
        SHOW(cuEventSynchronize(event));
        SHOW(cuEventElapsedTime(&time, event, event));
        SHOW(cuGraphExecDestroy(ready));
        SHOW(cuMemFree(x));
        SHOW(cuEventDestroy(event));
        SHOW(cuStreamDestroy(stream));
        SHOW(cuModuleUnload(module));
    }).join();
    cuMemFree(x);
    SHOW(cuMemFree(x));
    SHOW(cuDevicePrimaryCtxRelease(device));
}
