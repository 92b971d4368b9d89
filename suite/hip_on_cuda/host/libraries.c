// A few functions of hipBLAS, rocBLAS and hipSPARSE, which make the calls of the runtime that ROCm's
// make. Only the dense routines compute anything, and they take device memory to be the host's.
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { SUCCESS = 0, INTERNAL_ERROR = 6, UNKNOWN = 11 };
enum { MIB = 1 << 20 };

// This record outlives the memory, so that work which still points to that can tell.
struct workspace {
    char* at;
    size_t bytes;
    int is_own, is_freed;
};

struct handle {
    hipStream_t stream;
    void* memory;
    struct workspace* workspace;
    int is_query;
    size_t needed;
};

// Both libraries' handles have one of hipBLASLt's, which ends the process if it can't be set up.
static int create(struct handle** to) {
    struct handle* handle = *to = calloc(1, sizeof *handle);
    if (hipMalloc(&handle->memory, 64) || hipMemset(handle->memory, 0, 64)) {
        fputs("hipBLASLt can't clear its memory, and exits\n", stderr);
        exit(1);
    }
    return SUCCESS;
}

// It asks about the stream that it had before, which may be gone.
static int set_stream(struct handle* handle, hipStream_t stream) {
    hipStreamCaptureStatus status;
    if (handle->stream) (void)hipStreamIsCapturing(handle->stream, &status);
    return handle->stream = stream, SUCCESS;
}

// It frees the workspace that the handle had allocated for itself.
int rocblas_set_workspace(struct handle* handle, void* at, size_t bytes) {
    struct workspace* old = handle->workspace;
    if (old && old->is_own && (old->is_freed = 1, hipFree(old->at))) return INTERNAL_ERROR;
    handle->workspace = malloc(sizeof *old);
    *handle->workspace = (struct workspace){at, bytes};
    return SUCCESS;
}

static int allocate_workspace(struct handle* handle, size_t bytes) {
    void* at;
    if (rocblas_set_workspace(handle, NULL, 0) || hipMalloc(&at, bytes)) return INTERNAL_ERROR;
    return *handle->workspace = (struct workspace){at, bytes, .is_own = 1}, SUCCESS;
}

int rocblas_start_device_memory_size_query(struct handle* handle) {
    return handle->is_query = 1, handle->needed = 0, SUCCESS;
}

int rocblas_stop_device_memory_size_query(struct handle* handle, size_t* bytes) {
    return handle->is_query = 0, *bytes = handle->needed, SUCCESS;
}

int hipblasCreate(struct handle** to) { return create(to), allocate_workspace(*to, 32 * MIB); }
int hipblasDestroy(struct handle* handle) { return hipFree(handle->memory), SUCCESS; }
int hipblasSetStream(struct handle* handle, hipStream_t s) { return set_stream(handle, s); }

struct scal {
    int n, step;
    float alpha, *x;
};

static void scal(void* data) {
    struct scal* job = data;
    for (int at = 0; at < job->n; at++) job->x[at * job->step] *= job->alpha;
}

int hipblasSscal(struct handle* handle, int n, const float* alpha, float* x, int step) {
    struct scal* job = malloc(sizeof *job);
    *job = (struct scal){n, step, *alpha, x};
    return hipLaunchHostFunc(handle->stream, scal, job) ? INTERNAL_ERROR : SUCCESS;
}

struct trsm {
    struct workspace* workspace;
    size_t bytes;
    struct scal scal;
};

static void trsm(void* data) {
    struct trsm* job = data;
    if (job->workspace->is_freed) fputs("rocBLAS: a kernel uses a freed workspace\n", stderr), abort();
    job->workspace->at[job->bytes - 1] = 1;
    scal(&job->scal);
}

// It takes the matrix to be the identity, and wants a MiB for each unknown. With half of that it
// solves more slowly, and says so with a status that hipBLAS doesn't know. With less, or with a
// workspace of its own, it allocates another.
int hipblasStrsm(struct handle* handle, int side, int fill, int operation, int diagonal, int m, int n,
                 const float* alpha, const float* a, int lda, float* b, int ldb) {
    size_t wanted = (size_t)m * n * MIB, had = handle->workspace->bytes;
    if (handle->is_query) return handle->needed = wanted, SUCCESS;
    if (had < (handle->workspace->is_own ? wanted : wanted / 2) && allocate_workspace(handle, wanted))
        return INTERNAL_ERROR;
    size_t bytes = handle->workspace->bytes < wanted ? wanted / 2 : wanted;
    struct trsm* job = malloc(sizeof *job);
    *job = (struct trsm){handle->workspace, bytes, {m * n, 1, *alpha, b}};
    if (hipLaunchHostFunc(handle->stream, trsm, job)) return INTERNAL_ERROR;
    return bytes < wanted ? UNKNOWN : SUCCESS;
}

int hipsparseCreate(struct handle** to) { return create(to); }
int hipsparseDestroy(struct handle* handle) { return hipDeviceSynchronize(), hipblasDestroy(handle); }
int hipsparseSetStream(struct handle* handle, hipStream_t s) { return set_stream(handle, s); }

// A matrix's descriptor says whether it has been analysed. Destroying it waits for the device.
int hipsparseCreateCsr(int** to) { return *to = calloc(1, sizeof(int)), SUCCESS; }
int hipsparseDestroySpMat(int* matrix) {
    puts("hipSPARSE: matrix destroyed");
    return hipDeviceSynchronize(), free(matrix), SUCCESS;
}
int hipsparseCreateDnVec(void** to) { return *to = to, SUCCESS; }
int hipsparseCreateDnMat(void** to) { return *to = to, SUCCESS; }
int hipsparseDestroyDnVec(void) { return SUCCESS; }
int hipsparseDestroyDnMat(void) { return SUCCESS; }
int hipsparseSpMV_bufferSize(void) { return SUCCESS; }
int hipsparseSpMM_bufferSize(void) { return SUCCESS; }

// A matrix's first product with a vector analyses it, and waits for that.
int hipsparseSpMV(struct handle* handle, int operation, const void* alpha, int* is_analysed) {
    if (!*is_analysed && hipStreamSynchronize(handle->stream)) return INTERNAL_ERROR;
    return *is_analysed = 1, SUCCESS;
}

int hipsparseSpMM(struct handle* handle) {
    return hipMemsetD8Async(handle->memory, 0, 1, handle->stream) ? INTERNAL_ERROR : SUCCESS;
}
