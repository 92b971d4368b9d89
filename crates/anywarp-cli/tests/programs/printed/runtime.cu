// CUDA's runtime, with its errors. With an argument, a kernel faults.
#include "show.h"

#include <atomic>
#include <cassert>
#include <cstring>
#include <thread>

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int factor = 7;

__global__ void step(int* x, int by) { x[threadIdx.x] = 10 * x[threadIdx.x] + by; }
__global__ void weigh(int* x) { x[threadIdx.x] = table[threadIdx.x] * factor, table[threadIdx.x]++; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void shares(int* x) {
    extern __shared__ int dynamic[];
    dynamic[15000] = 5;
    *x = dynamic[15000];
}
__global__ void fail(bool by_assertion) {
    assert(!by_assertion);
    __trap();
}

// Holds a stream until it is opened.
struct Gate {
    std::atomic<bool> is_open{false};
    explicit Gate(cudaStream_t stream) {
        MUST(cudaLaunchHostFunc(stream, [](void* it) { while (!((Gate*)it)->is_open) std::this_thread::yield(); }, this));
    }
};

void devices() {
    int value;
    cudaDeviceProp properties;
    SHOW(cudaGetDeviceCount(nullptr));
    SHOW(cudaSetDevice(99));
    SHOW(cudaPeekAtLastError());
    SHOW(cudaSetDevice(0));
    std::thread([] { SHOW(cudaGetLastError()); }).join();
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetDeviceProperties(&properties, 99));
    SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0));
    MUST(cudaGetDeviceProperties(&properties, 0));
    list("block", properties.maxThreadsDim, 3);
    list("grid", properties.maxGridSize, 3);
    SHOW(properties.warpSize + properties.sharedMemPerBlock + properties.totalConstMem + properties.unifiedAddressing);
    size_t limit;
    MUST(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20) || cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
    SHOW(limit);
    for (int code : {0, 1, 2, 400, 600, 700, 710, 801, 12345})
        std::printf("%s: %s\n", cudaGetErrorName(cudaError_t(code)), cudaGetErrorString(cudaError_t(code)));
}

int kind_of(const void* address) {
    cudaPointerAttributes attributes;
    MUST(cudaPointerGetAttributes(&attributes, address));
    return attributes.type;
}

void memory() {
    int *x = (int*)1, *pinned, *managed, host[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    SHOW(cudaMalloc(&x, 0));
    SHOW(x == nullptr);
    SHOW(cudaMalloc((void**)nullptr, 4));
    SHOW(cudaMalloc(&x, size_t(1) << 50));
    SHOW(cudaFree(nullptr));
    SHOW(cudaFree(host));
    MUST(cudaMalloc(&x, sizeof host) || cudaMallocHost(&pinned, sizeof host) || cudaMallocManaged(&managed, sizeof host));
    SHOW(size_t(x) % 256);
    SHOW(cudaFree(x + 1));
    SHOW(cudaFreeHost(x));
    SHOW(cudaFree(pinned));
    SHOW(1000 * kind_of(host) + 100 * kind_of(pinned + 1) + 10 * kind_of(x + 1) + kind_of(managed));
    SHOW(cudaMemcpy(x, host, 4, cudaMemcpyKind(9)));
    SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(x, nullptr, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(x + 1, host, sizeof host, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(x, 0, sizeof host + 1));
    SHOW(cudaMemset(host, 0, 4));
    MUST(cudaMemcpy(x, host, sizeof host, cudaMemcpyDefault) || cudaMemcpy(managed, x, sizeof host, cudaMemcpyDefault));
    managed[0] = 9;
    step<<<1, 8>>>(managed, 1);
    MUST(cudaMemcpy(pinned, managed, sizeof host, cudaMemcpyDefault) || cudaMemset(pinned + 7, 0, 4));
    step<<<1, 2>>>(pinned, 2);
    MUST(cudaMemcpy(host, pinned, sizeof host, cudaMemcpyHostToHost));
    list("moved", host, 8);
    SHOW(cudaFree(x));
    SHOW(cudaFree(x));
    SHOW(cudaFreeHost(pinned) || cudaFree(managed));

    alignas(4096) static int own[1024] = {3};
    SHOW(cudaHostRegister(own, sizeof own, cudaHostRegisterMapped));
    SHOW(cudaHostRegister(own, sizeof own, 0));
    MUST(cudaHostGetDevicePointer(&x, own, 0));
    step<<<1, 1>>>(x, 4);
    SHOW(cudaDeviceSynchronize() || cudaHostUnregister(own));
    SHOW(cudaHostUnregister(own));
    SHOW(own[0]);

    cudaMemPool_t pool;
    cudaMemPoolProps limited = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice, 0}};
    limited.maxSize = 32 << 20;
    MUST(cudaMemPoolCreate(&pool, &limited));
    SHOW(cudaMallocFromPoolAsync(&x, 64 << 20, pool, 0));
    MUST(cudaMallocFromPoolAsync(&x, 16, pool, 0) || cudaMemsetAsync(x, 1, 16, 0));
    list_device("pooled", (char*)x, 2);
    SHOW(cudaFreeAsync(x, 0) || cudaMemPoolDestroy(pool));
}

void pitched() {
    char host[24], back[24] = {}, *rows;
    size_t pitch;
    for (int at = 0; at < 24; at++) host[at] = at;
    MUST(cudaMallocPitch(&rows, &pitch, 5, 3) || cudaMemset2D(rows, pitch, 9, 5, 3));
    SHOW(pitch);
    SHOW(cudaMemcpy2D(rows, pitch, host, 2, 3, 2, cudaMemcpyHostToDevice));
    MUST(cudaMemcpy2D(rows + 1, pitch, host, 8, 3, 2, cudaMemcpyHostToDevice));
    MUST(cudaMemcpy2D(back, 6, rows, pitch, 5, 3, cudaMemcpyDeviceToHost));
    list("rows", back, 18);

    cudaPitchedPtr box;
    cudaMemcpy3DParms copy = {};
    MUST(cudaMalloc3D(&box, make_cudaExtent(4, 3, 2)) || cudaMemset3D(box, 7, make_cudaExtent(4, 3, 2)));
    SHOW(cudaMemcpy3D(&copy));
    copy.srcPtr = make_cudaPitchedPtr(host, 4, 4, 3), copy.dstPtr = box, copy.kind = cudaMemcpyDefault;
    copy.srcPos = make_cudaPos(2, 0, 0), copy.dstPos = make_cudaPos(1, 1, 0), copy.extent = make_cudaExtent(2, 2, 2);
    MUST(cudaMemcpy3D(&copy));
    copy.dstPtr = make_cudaPitchedPtr(back, 4, 4, 3), copy.srcPtr = box;
    copy.srcPos = copy.dstPos = make_cudaPos(0, 0, 0), copy.extent = make_cudaExtent(4, 3, 2);
    MUST(cudaMemcpy3D(&copy));
    list("box", back, 24);
}

void symbols_and_launches(int* x) {
    int host[4] = {20, 30}, three = 3, *address;
    size_t bytes;
    SHOW(cudaMemcpyToSymbol(table, host, 8, 4));
    SHOW(cudaMemcpyToSymbol(table, host, 8, 12));
    SHOW(cudaMemcpyToSymbol(host, host, 4));
    SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
    MUST(cudaMemcpyToSymbol(factor, &three, 4));
    weigh<<<1, 4>>>(x);
    list_device("weighed", x, 4);
    MUST(cudaGetSymbolAddress((void**)&address, table) || cudaGetSymbolSize(&bytes, table));
    list_device("table", address, bytes / 4);
    cudaGetLastError();

    SHOW(step<<<0, 1>>>(x, 0), cudaGetLastError());
    SHOW(step<<<1, 0>>>(x, 0), cudaGetLastError());
    SHOW(step<<<1, 1025>>>(x, 0), cudaGetLastError());
    SHOW(step<<<dim3(1, 65536), 1>>>(x, 0), cudaGetLastError());
    SHOW(bounded<<<1, 128>>>(), cudaGetLastError());
    SHOW(shares<<<1, 1, 61000>>>(x), cudaGetLastError());
    SHOW(cudaFuncSetAttribute(shares, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
    MUST(cudaFuncSetAttribute(shares, cudaFuncAttributeMaxDynamicSharedMemorySize, 61000));
    cudaGetLastError();
    SHOW(shares<<<1, 1, 61000>>>(x), cudaGetLastError());
    void* params[] = {&x, &three};
    SHOW(cudaLaunchKernel((void*)step, 1, 1, params, 0, 0));
    SHOW(cudaLaunchKernel((void*)nullptr, 1, 1, params, 0, 0));
    SHOW(cudaLaunchKernel((void*)kind_of, 1, 1, params, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((void*)step, 1 << 20, 1, params, 0, 0));
    cudaLaunchConfig_t config = {1, 1};
    SHOW(cudaLaunchKernelEx(&config, step, x, 2.5));
    list_device("launched", x, 1);
    cudaFuncAttributes attributes;
    MUST(cudaFuncGetAttributes(&attributes, bounded));
    SHOW(attributes.maxThreadsPerBlock);
}

void streams(int* x) {
    cudaStream_t blocking, apart;
    cudaEvent_t start, end, untimed;
    float time;
    SHOW(cudaStreamCreateWithFlags(&apart, 8));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaEventCreateWithFlags(&start, 64));
    SHOW(cudaEventRecord(nullptr));
    MUST(cudaStreamCreate(&blocking) || cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    MUST(cudaEventCreate(&start) || cudaEventCreate(&end) || cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    SHOW(cudaEventQuery(start));
    SHOW(cudaEventElapsedTime(&time, start, end));
    MUST(cudaMemset(x, 0, 4) || cudaDeviceSynchronize() || cudaEventRecord(start) || cudaEventRecord(untimed));
    cudaGetLastError();

    // The legacy stream waits for the blocking one, and a thread's own for the legacy one. The last waits for neither.
    Gate gate(blocking);
    step<<<1, 1, 0, blocking>>>(x, 2);
    step<<<1, 1>>>(x, 3);
    step<<<1, 1, 0, cudaStreamPerThread>>>(x, 4);
    MUST(cudaEventRecord(end, cudaStreamPerThread));
    step<<<1, 1, 0, apart>>>(x, 1);
    SHOW(cudaStreamSynchronize(apart));
    SHOW(cudaStreamQuery(0));
    SHOW(cudaEventQuery(end));
    SHOW(cudaEventElapsedTime(&time, start, end));
    SHOW(cudaGetLastError());
    MUST(cudaStreamWaitEvent(apart, end));
    step<<<1, 1, 0, apart>>>(x, 5);
    SHOW(cudaStreamDestroy(blocking));
    gate.is_open = true;
    MUST(cudaStreamSynchronize(apart));
    list_device("order", x, 1);
    SHOW(cudaEventElapsedTime(&time, start, end));
    SHOW(time > 0);
    SHOW(cudaEventElapsedTime(&time, start, untimed));
    auto say = [](cudaStream_t, cudaError_t status, void* text) { std::printf("%s %d\n", (char*)text, status); };
    MUST(cudaStreamAddCallback(apart, say, (void*)"called back with", 0) || cudaStreamSynchronize(apart));
}

void graphs(int* x) {
    cudaStream_t a, b;
    cudaEvent_t event;
    cudaGraph_t graph, other;
    cudaGraphExec_t ready;
    cudaStreamCaptureStatus status;
    cudaGraphExecUpdateResultInfo info;
    size_t count;
    MUST(cudaStreamCreate(&a) || cudaStreamCreate(&b) || cudaEventCreate(&event) || cudaMemset(x, 0, 8));
    SHOW(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(a, &graph));
    auto capture = [&](int by, bool joins) {
        MUST(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
        step<<<1, 2, 0, a>>>(x, by);
        MUST(cudaEventRecord(event, a) || cudaStreamWaitEvent(b, event));
        step<<<1, 1, 0, b>>>(x + 1, 9);
        if (joins) MUST(cudaEventRecord(event, b) || cudaStreamWaitEvent(a, event));
    };
    capture(1, true);
    SHOW(cudaStreamIsCapturing(b, &status), status);
    SHOW(cudaStreamEndCapture(a, &graph));
    SHOW(cudaGraphGetNodes(graph, nullptr, &count), count);
    list_device("captured", x, 2);
    MUST(cudaGraphInstantiate(&ready, graph) || cudaGraphDestroy(graph) || cudaGraphLaunch(ready, a) || cudaGraphLaunch(ready, b));
    capture(2, true);
    MUST(cudaStreamEndCapture(a, &graph));
    SHOW(cudaGraphExecUpdate(ready, graph, &info));
    MUST(cudaGraphLaunch(ready, 0));
    list_device("replayed", x, 2);
    capture(3, false);
    SHOW(cudaStreamEndCapture(a, &other));

    MUST(cudaStreamCreate(&a) || cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamSynchronize(a));
    SHOW(cudaStreamIsCapturing(a, &status), status);
    SHOW(cudaMemsetAsync(x, 0, 4, a));
    SHOW(cudaStreamEndCapture(a, &other));
    MUST(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
    SHOW(cudaMemset(x, 0, 4));
    SHOW(cudaStreamEndCapture(a, &other));

    int *temporary, by = 6, *result;
    MUST(cudaMallocHost(&result, 4) || cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
    MUST(cudaMallocAsync(&temporary, 4, a) || cudaMemsetAsync(temporary, 0, 4, a));
    step<<<1, 1, 0, a>>>(temporary, 8);
    MUST(cudaMemcpyAsync(result, temporary, 4, cudaMemcpyDefault, a) || cudaFreeAsync(temporary, a) || cudaStreamEndCapture(a, &other));
    SHOW(cudaGraphExecUpdate(ready, other, &info));
    MUST(cudaGraphInstantiate(&ready, other) || cudaGraphLaunch(ready, a) || cudaGraphLaunch(ready, a) || cudaStreamSynchronize(a));
    SHOW(*result);

    // The fill is added after the kernel, and runs before it.
    cudaGraphNode_t kernel, fill, copy;
    void* params[] = {&x, &by};
    cudaKernelNodeParams launch = {(void*)step, 1, 1, 0, params};
    cudaMemsetParams fours = {x, 0, 4, 4, 1, 1};
    MUST(cudaGraphCreate(&graph, 0) || cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
    MUST(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &fours) || cudaGraphAddDependencies(graph, &fill, &kernel, nullptr, 1));
    MUST(cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, result, x, 4, cudaMemcpyDefault) || cudaGraphInstantiate(&ready, graph));
    SHOW(cudaGraphLaunch(ready, a), cudaStreamSynchronize(a), *result);
    by = 7;
    MUST(cudaGraphExecKernelNodeSetParams(ready, kernel, &launch));
    SHOW(cudaGraphLaunch(ready, a), cudaStreamSynchronize(a), *result);
    MUST(cudaGraphAddDependencies(graph, &copy, &fill, nullptr, 1));
    SHOW(cudaGraphInstantiate(&ready, graph));
    SHOW(cudaGraphLaunch(nullptr, a));
}

// When the host's memory is read, and a graph's own is allocated.
void turns(int* x) {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    int *own, *other;
    alignas(4096) static int host[1024];
    auto raise = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(20)), host[0]++; };
    MUST(cudaStreamCreate(&stream) || cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    MUST(cudaLaunchHostFunc(stream, raise, nullptr) || cudaMemcpyAsync(x, host, 4, cudaMemcpyHostToDevice, stream));
    MUST(cudaMallocAsync(&own, 4096, stream) || cudaMemsetAsync(own, 1, 4, stream));
    MUST(cudaStreamEndCapture(stream, &graph) || cudaGraphInstantiate(&ready, graph));
    for (int turn = 0; turn < 2; turn++) {
        MUST(cudaMalloc(&other, 4096) || cudaMemset(other, 0, 4) || cudaGraphLaunch(ready, stream));
        SHOW(cudaFreeAsync(own, stream));
        list_device("raised", x, 1), list_device("another's", other, 1);
    }
    MUST(cudaHostRegister(host, sizeof host, 0) || cudaLaunchHostFunc(stream, raise, nullptr));
    MUST(cudaMemcpyAsync(x, host, 4, cudaMemcpyHostToDevice, stream));
    list_device("registered", x, 1);
}

void fault(bool by_assertion) {
    int* x = uploaded<int>({1});
    fail<<<1, 1>>>(by_assertion);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaMemset(x, 0, 4));
    SHOW(cudaMalloc(&x, 4));
}

int main(int count, char** words) {
    if (count > 1) return fault(!std::strcmp(words[1], "assert")), 0;
    devices();
    memory();
    pitched();
    int* x = uploaded<int>({0, 0, 0, 0});
    symbols_and_launches(x);
    streams(x);
    graphs(x);
    turns(x);
    SHOW(cudaDeviceReset());
    SHOW(cudaFree(x));
    int first;
    SHOW(cudaMemcpyFromSymbol(&first, table, 4), first);
}
