// As much of CUDA's driver as `hip_on_cuda.c` needs, with no GPU. Memory is the host's, and each
// stream is a thread. A graph runs its nodes in the least favourable order that its edges allow.
//
// Kernels do nothing, unless HOST_KERNELS is `hang` or `crash`.
#include <cuda.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DONE return CUDA_SUCCESS
#define TOTAL ((size_t)1 << 30)

// One piece of work, in a stream or in a graph.
struct work {
    enum { NOTHING, COPY, FILL, CALL, KERNEL, WAIT, CHILD } kind;
    char *to, *from;
    size_t to_pitch, from_pitch, width, height;
    // A fill's value, and the size of that.
    unsigned value, size;
    CUhostFn call;
    // What a wait is for: that a stream has done this much work.
    CUstream stream;
    size_t count;
    CUgraph child;
};

struct CUgraphNode_st {
    struct work work;
    size_t index, waits, *after;
};

// An executable is a copy of the graph.
struct CUgraph_st {
    CUgraphNode* nodes;
    size_t count;
};

struct entry {
    struct work work;
    struct entry* next;
};

struct CUstream_st {
    struct entry *first, **last;
    size_t submitted, done;
    CUcontext context;
    CUgraph capture;
    int is_spoilt, is_destroyed;
    CUstream next;
};

struct CUevent_st {
    struct work wait;
};

// The lock guards the streams and the events, and the condition signals any change of theirs.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static CUstream streams;
static _Atomic size_t used;
static __thread CUcontext current;

#define LOCKED(...)                       \
    pthread_mutex_lock(&lock);            \
    __VA_ARGS__;                          \
    pthread_mutex_unlock(&lock)
#define UNTIL(condition) while (!(condition)) pthread_cond_wait(&changed, &lock)

CUresult cuInit(unsigned flags) { DONE; }
CUresult cuDevicePrimaryCtxRetain(CUcontext* to, CUdevice device) { *to = malloc(1); DONE; }
CUresult cuCtxCreate(CUcontext* to, unsigned flags, CUdevice device) { *to = malloc(1); DONE; }
CUresult cuCtxPushCurrent(CUcontext context) { current = context; DONE; }
CUresult cuCtxPopCurrent(CUcontext* to) { DONE; }
CUresult cuGetErrorName(CUresult status, const char** text) { DONE; }
CUresult cuGetErrorString(CUresult status, const char** text) { DONE; }
CUresult cuDeviceGetName(char* name, int len, CUdevice device) { strncpy(name, "Mock", len); DONE; }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) { *bytes = TOTAL; DONE; }
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
    static __thread CUstreamCaptureMode own;
    CUstreamCaptureMode previous = own;
    own = *mode, *mode = previous;
    DONE;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
    switch (which) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = 8; DONE;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 6; DONE;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: *value = 32; DONE;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = 1024; DONE;
    default: *value = 65536; DONE;
    }
}

// Streams and events.

static int is_reached(struct work wait) { return !wait.stream || wait.stream->done >= wait.count; }

static void carry_out(struct work work) {
    const char* kernels = work.kind == KERNEL ? getenv("HOST_KERNELS") : NULL;
    if (kernels && !strcmp(kernels, "crash")) abort();
    while (kernels && !strcmp(kernels, "hang")) pause();
    if (work.kind == CALL) work.call(work.to);
    if (work.kind == WAIT) { LOCKED(UNTIL(is_reached(work))); }
    for (size_t row = 0; work.kind == COPY && row < work.height; row++) {
        memmove(work.to + row * work.to_pitch, work.from + row * work.from_pitch, work.width);
    }
    for (size_t at = 0; work.kind == FILL && at < work.width; at++) {
        memcpy(work.to + at * work.size, &work.value, work.size);
    }
}

static void* serve(void* own) {
    for (CUstream stream = own;;) {
        LOCKED(UNTIL(stream->first || stream->is_destroyed); struct entry* entry = stream->first);
        if (!entry) return NULL;
        carry_out(entry->work);
        LOCKED(stream->done++; if (!(stream->first = entry->next)) stream->last = &stream->first);
        pthread_cond_broadcast(&changed);
        free(entry);
    }
}

static CUgraphNode add(CUgraph graph, const CUgraphNode* after, size_t waits, struct work work) {
    CUgraphNode node = malloc(sizeof *node);
    *node = (struct CUgraphNode_st){work, graph->count, waits, calloc(waits, sizeof(size_t))};
    for (size_t at = 0; at < waits; at++) node->after[at] = after[at]->index;
    graph->nodes = realloc(graph->nodes, ++graph->count * sizeof node);
    return graph->nodes[node->index] = node;
}

static CUresult enqueue(CUstream stream, struct work work) {
    CUgraph graph = stream->capture;
    if (graph) {
        add(graph, graph->count ? &graph->nodes[graph->count - 1] : NULL, graph->count > 0, work);
        DONE;
    }
    struct entry* entry = calloc(1, sizeof *entry);
    entry->work = work;
    LOCKED(stream->submitted++, *stream->last = entry, stream->last = &entry->next);
    pthread_cond_broadcast(&changed);
    DONE;
}

static struct work all_of(CUstream stream) {
    LOCKED(struct work wait = {WAIT, .stream = stream, .count = stream->submitted});
    return wait;
}

static CUresult query(struct work wait) {
    LOCKED(int is_done = is_reached(wait));
    return is_done ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

static struct work wait_for(CUevent event) {
    LOCKED(struct work wait = event->wait);
    return wait;
}

CUresult cuStreamCreateWithPriority(CUstream* to, unsigned flags, int priority) {
    CUstream stream = *to = calloc(1, sizeof *stream);
    stream->last = &stream->first, stream->context = current;
    LOCKED(stream->next = streams, streams = stream);
    pthread_t thread;
    return pthread_create(&thread, NULL, serve, stream) || pthread_detach(thread);
}
CUresult cuStreamDestroy(CUstream stream) {
    LOCKED(stream->is_destroyed = 1);
    pthread_cond_broadcast(&changed);
    DONE;
}
CUresult cuStreamGetCtx(CUstream stream, CUcontext* to) { *to = stream->context; DONE; }
#define SPOILS(stream) \
    if (stream->capture) return stream->is_spoilt = 1, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
CUresult cuStreamQuery(CUstream stream) { SPOILS(stream); return query(all_of(stream)); }
CUresult cuStreamSynchronize(CUstream stream) { SPOILS(stream); carry_out(all_of(stream)); DONE; }
CUresult cuCtxSynchronize(void) {
    LOCKED(CUstream stream = streams);
    for (; stream; stream = stream->next) {
        if (stream->context == current) carry_out(all_of(stream));
    }
    DONE;
}
CUresult cuLaunchHostFunc(CUstream stream, CUhostFn call, void* data) {
    return enqueue(stream, (struct work){CALL, .to = data, .call = call});
}

CUresult cuEventCreate(CUevent* to, unsigned flags) { *to = calloc(1, sizeof **to); DONE; }
CUresult cuEventDestroy(CUevent event) { free(event); DONE; }
CUresult cuEventRecord(CUevent event, CUstream stream) {
    struct work wait = all_of(stream);
    LOCKED(event->wait = wait);
    DONE;
}
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    return enqueue(stream, wait_for(event));
}
CUresult cuEventQuery(CUevent event) { return query(wait_for(event)); }
CUresult cuEventSynchronize(CUevent event) { carry_out(wait_for(event)); DONE; }
CUresult cuEventElapsedTime(float* time, CUevent start, CUevent end) { *time = 0; DONE; }

// Memory.

CUresult cuMemGetInfo(size_t* free, size_t* total) { *free = (*total = TOTAL) - used; DONE; }
CUresult cuMemHostAlloc(void** at, size_t bytes, unsigned flags) {
    return posix_memalign(at, 256, bytes) ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
}
CUresult cuMemFreeHost(void* at) { cuCtxSynchronize(), free(at); DONE; }
CUresult cuMemAlloc(CUdeviceptr* at, size_t bytes) {
    if (bytes > TOTAL || used + bytes > TOTAL) return CUDA_ERROR_OUT_OF_MEMORY;
    CUresult status = cuMemHostAlloc((void**)at, bytes, 0);
    if (!status) used += malloc_usable_size((void*)*at);
    return status;
}
CUresult cuMemAllocManaged(CUdeviceptr* at, size_t n, unsigned flags) { return cuMemAlloc(at, n); }
// There is no virtual memory.
#define NONE { return CUDA_ERROR_NOT_SUPPORTED; }
typedef unsigned long long Bits;
CUresult cuMemGetAllocationGranularity(size_t* to, const CUmemAllocationProp* of, CUmemAllocationGranularity_flags which) NONE
CUresult cuMemAddressReserve(CUdeviceptr* at, size_t n, size_t alignment, CUdeviceptr hint, Bits flags) NONE
CUresult cuMemAddressFree(CUdeviceptr at, size_t n) NONE
CUresult cuMemCreate(Bits* to, size_t n, const CUmemAllocationProp* of, Bits flags) NONE
CUresult cuMemRelease(Bits pages) NONE
CUresult cuMemMap(CUdeviceptr at, size_t n, size_t offset, Bits pages, Bits flags) NONE
CUresult cuMemSetAccess(CUdeviceptr at, size_t n, const CUmemAccessDesc* to, size_t count) NONE
CUresult cuMemUnmap(CUdeviceptr at, size_t n) NONE
CUresult cuMemFree(CUdeviceptr at) {
    used -= malloc_usable_size((void*)at);
    return cuMemFreeHost((void*)at);
}

static struct work copy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    return (struct work){COPY, (char*)to, (char*)from, .width = bytes, .height = 1};
}
static struct work fill(CUdeviceptr at, unsigned value, unsigned size, size_t count) {
    return (struct work){FILL, (char*)at, .width = count, .value = value, .size = size};
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return enqueue(stream, copy(to, from, bytes));
}
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* p, CUstream stream) {
    struct work rows = copy(p->dstDevice, p->srcDevice, p->WidthInBytes);
    rows.to_pitch = p->dstPitch, rows.from_pitch = p->srcPitch, rows.height = p->Height;
    return enqueue(stream, rows);
}
CUresult cuMemsetD8(CUdeviceptr at, unsigned char value, size_t n) {
    carry_out(fill(at, value, 1, n));
    DONE;
}
CUresult cuMemsetD8Async(CUdeviceptr at, unsigned char value, size_t n, CUstream stream) {
    return enqueue(stream, fill(at, value, 1, n));
}
CUresult cuMemsetD16Async(CUdeviceptr at, unsigned short value, size_t n, CUstream stream) {
    return enqueue(stream, fill(at, value, 2, n));
}
CUresult cuMemsetD32Async(CUdeviceptr at, unsigned value, size_t n, CUstream stream) {
    return enqueue(stream, fill(at, value, 4, n));
}

// Modules.

CUresult cuModuleLoadData(CUmodule* to, const void* image) { *to = malloc(1); DONE; }
CUresult cuModuleUnload(CUmodule module) { free(module); DONE; }
CUresult cuModuleGetFunction(CUfunction* to, CUmodule module, const char* name) {
    *to = (CUfunction)module;
    DONE;
}
CUresult cuModuleGetGlobal(CUdeviceptr* at, size_t* bytes, CUmodule module, const char* name) {
    return CUDA_ERROR_NOT_FOUND;
}
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute which, int value) { DONE; }
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction function) {
    int is_shared = which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    *value = which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : is_shared ? 65536 : 0;
    DONE;
}
CUresult cuLaunchKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                        unsigned by, unsigned bz, unsigned shared, CUstream stream, void** params,
                        void** extra) {
    return enqueue(stream, (struct work){KERNEL});
}

// Graphs, which are never freed.

static CUgraph clone(CUgraph graph) {
    CUgraph copy = malloc(sizeof *copy);
    *copy = (struct CUgraph_st){calloc(graph->count, sizeof(CUgraphNode)), graph->count};
    for (size_t at = 0; at < graph->count; at++) {
        *(copy->nodes[at] = malloc(sizeof(struct CUgraphNode_st))) = *graph->nodes[at];
    }
    return copy;
}

// Enqueues each time the newest node whose waits are over.
static void launch(CUgraph graph, CUstream stream) {
    char* has_run = calloc(graph->count, 1);
    for (size_t at = graph->count; at-- > 0;) {
        CUgraphNode node = graph->nodes[at];
        int is_ready = !has_run[at];
        for (size_t wait = 0; wait < node->waits; wait++) is_ready &= has_run[node->after[wait]];
        if (!is_ready) continue;
        if (node->work.kind == CHILD) launch(node->work.child, stream);
        enqueue(stream, node->work);
        has_run[at] = 1, at = graph->count;
    }
    free(has_run);
}

#define NODE CUgraphNode* to, CUgraph graph, const CUgraphNode* after, size_t waits
#define ADD(...) *to = add(graph, after, waits, __VA_ARGS__); DONE
#define UPDATE CUgraphExec exec, CUgraphNode node
#define REPLACE(...) ((CUgraph)exec)->nodes[node->index]->work = __VA_ARGS__; DONE
#define COPY_OF(p) copy(p->dstDevice, p->srcDevice, p->WidthInBytes)
#define FILL_OF(p) fill(p->dst, p->value, p->elementSize, p->width)

CUresult cuGraphCreate(CUgraph* to, unsigned flags) { *to = calloc(1, sizeof **to); DONE; }
CUresult cuGraphDestroy(CUgraph graph) { DONE; }
CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* n) { *n = graph->count; DONE; }
CUresult cuGraphAddEmptyNode(NODE) { ADD((struct work){NOTHING}); }
CUresult cuGraphAddChildGraphNode(NODE, CUgraph child) { ADD((struct work){CHILD, .child = child}); }
CUresult cuGraphAddKernelNode(NODE, const CUDA_KERNEL_NODE_PARAMS* p) { ADD((struct work){KERNEL}); }
CUresult cuGraphAddMemcpyNode(NODE, const CUDA_MEMCPY3D* p, CUcontext c) { ADD(COPY_OF(p)); }
CUresult cuGraphAddMemsetNode(NODE, const CUDA_MEMSET_NODE_PARAMS* p, CUcontext c) { ADD(FILL_OF(p)); }
CUresult cuGraphInstantiateWithFlags(CUgraphExec* to, CUgraph graph, unsigned long long flags) {
    *to = (CUgraphExec)clone(graph);
    DONE;
}
CUresult cuGraphExecKernelNodeSetParams(UPDATE, const CUDA_KERNEL_NODE_PARAMS* p) { DONE; }
CUresult cuGraphExecMemcpyNodeSetParams(UPDATE, const CUDA_MEMCPY3D* p, CUcontext c) {
    REPLACE(COPY_OF(p));
}
CUresult cuGraphExecMemsetNodeSetParams(UPDATE, const CUDA_MEMSET_NODE_PARAMS* p, CUcontext c) {
    REPLACE(FILL_OF(p));
}
CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) { launch((CUgraph)exec, stream); DONE; }
CUresult cuGraphExecDestroy(CUgraphExec exec) { DONE; }

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    stream->is_spoilt = 0;
    return cuGraphCreate(&stream->capture, 0);
}
CUresult cuStreamEndCapture(CUstream stream, CUgraph* to) {
    *to = stream->capture, stream->capture = NULL;
    return stream->is_spoilt ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* to) {
    *to = stream && stream->capture ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
    DONE;
}
