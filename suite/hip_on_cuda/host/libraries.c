// A few functions of hipBLAS and hipSPARSE, which make the calls of the runtime that ROCm 7's make.
// Only `hipblasSscal` computes anything, and it takes device memory to be the host's.
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { SUCCESS = 0, INTERNAL_ERROR = 6 };

struct handle {
    hipStream_t stream;
    void* memory;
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

int hipblasCreate(struct handle** to) { return create(to); }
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
