// Streams, the hardware queues that they share, and their captures. A stream's handle is CUDA's.
//
// ROCm has four queues for each priority, unless GPU_MAX_HW_QUEUES gives another number. Here
// streams share queues only if that is set, since sharing hides a wait that is missing.

enum { MAX_QUEUES = 8 };

// What ROCm knows of a stream. It is kept after the stream is destroyed, since events point to it.
struct stream {
    hipStream_t handle;
    // The event after the last work of its hardware queue, if it shares one.
    CUevent queue;
    // Whether it is in the process's list of captures, and whether that capture limits all threads.
    int is_capturing, is_global;
    // Ending a capture that was spoilt doesn't clear this. Only the next capture does.
    int is_spoilt;
    int is_destroyed;
    struct stream* next;
};

static pthread_mutex_t streams_lock = PTHREAD_MUTEX_INITIALIZER;
static struct stream* live_streams;
static __thread hipStreamCaptureMode thread_mode;

#define LOCKED(...)                             \
    ({                                          \
        pthread_mutex_lock(&streams_lock);      \
        __auto_type locked = (__VA_ARGS__);     \
        pthread_mutex_unlock(&streams_lock);    \
        locked;                                 \
    })

// The link that leads to a stream, or to null if it isn't live. The caller has the lock.
static struct stream** link_to(hipStream_t handle) {
    struct stream** link = &live_streams;
    while (*link && (*link)->handle != handle) link = &(*link)->next;
    return link;
}

static struct stream* find(hipStream_t handle) { return LOCKED(*link_to(handle)); }

static CUresult create_stream(hipStream_t* to, unsigned flags, int priority) {
    static CUevent queues[DEVICES][2][MAX_QUEUES];
    static unsigned made;
    CUresult status = cuStreamCreateWithPriority(H(to), flags, priority);
    if (status) return status;
    struct stream* stream = calloc(1, sizeof *stream);
    int count = atoi(getenv("GPU_MAX_HW_QUEUES") ?: "0");
    pthread_mutex_lock(&streams_lock);
    if (count > 0 && count <= MAX_QUEUES) {
        CUevent* queue = &queues[current][-priority][made++ % count];
        if (!*queue) status = cuEventCreate(queue, CU_EVENT_DISABLE_TIMING);
        stream->queue = *queue;
    }
    stream->handle = *to, stream->next = live_streams, live_streams = stream;
    pthread_mutex_unlock(&streams_lock);
    return status;
}

static CUresult destroy_stream(hipStream_t handle) {
    pthread_mutex_lock(&streams_lock);
    struct stream **link = link_to(handle), *stream = *link;
    if (stream) stream->is_destroyed = 1, *link = stream->next;
    pthread_mutex_unlock(&streams_lock);
    return stream ? cuStreamDestroy(H(handle)) : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

// Enqueues work behind that of the other streams of its hardware queue.
#define QUEUED(s, ...)                                                        \
    ({                                                                        \
        struct stream* known = find(s);                                       \
        CUevent queue = known && !known->is_capturing ? known->queue : NULL;  \
        if (queue) cuStreamWaitEvent(H(s), queue, 0);                         \
        CUresult enqueued = (__VA_ARGS__);                                    \
        if (queue) cuEventRecord(queue, H(s));                                \
        enqueued;                                                             \
    })

// Spoils the captures on every device, or only the global ones. Returns whether there were any.
static int spoil_captures(int only_global) {
    int found = 0;
    pthread_mutex_lock(&streams_lock);
    for (struct stream* stream = live_streams; stream; stream = stream->next) {
        if (stream->is_capturing && (stream->is_global || !only_global)) found = stream->is_spoilt = 1;
    }
    pthread_mutex_unlock(&streams_lock);
    return found;
}

// A call that no capture allows, and one that a global capture allows only to a relaxed thread.
#define UNCAPTURED(...) (spoil_captures(0) ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED : (__VA_ARGS__))
#define UNSAFE(...)                                                      \
    (thread_mode != hipStreamCaptureModeRelaxed && spoil_captures(1)     \
         ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED                         \
         : (__VA_ARGS__))

static CUresult begin_capture(hipStream_t s, hipStreamCaptureMode mode) {
    struct stream* stream = find(s);
    CUresult status = IF(stream, cuStreamBeginCapture(H(s), (int)mode));
    if (status) return status;
    stream->is_global = mode == hipStreamCaptureModeGlobal, stream->is_spoilt = 0;
    return LOCKED(SET(&stream->is_capturing, 1));
}

static CUresult end_capture(hipStream_t s, CUgraph* graph) {
    struct stream* stream = find(s);
    if (!stream) return CUDA_ERROR_INVALID_VALUE;
    CUresult status = cuStreamEndCapture(H(s), graph);
    int is_spoilt = LOCKED(stream->is_capturing = 0, stream->is_spoilt |= status != CUDA_SUCCESS);
    if (!status && is_spoilt) return cuGraphDestroy(*graph), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    return status;
}

static CUresult capture_status(hipStream_t s, hipStreamCaptureStatus* to) {
    struct stream* stream = find(s);
    if (!stream && (size_t)s > (size_t)hipStreamPerThread) return CUDA_ERROR_CONTEXT_IS_DESTROYED;
    if (stream && stream->is_spoilt) return SET(to, hipStreamCaptureStatusInvalidated);
    return cuStreamIsCapturing(H(s), H(to));
}

static CUresult exchange_mode(hipStreamCaptureMode* mode) {
    thread_mode = *mode;
    return cuThreadExchangeStreamCaptureMode(H(mode));
}

static CUresult query_stream(hipStream_t s) {
    struct stream* stream = find(s);
    return stream && stream->is_spoilt ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED : cuStreamQuery(H(s));
}

static CUresult device_of(CUstream stream, int* device) {
    CUcontext context = NULL;
    CUresult status = cuStreamGetCtx(stream, &context);
    return *device = context == contexts[1], status;
}

// ROCm has a priority below the usual one, which the back end has no cause to ask for.
HIP(hipDeviceGetStreamPriorityRange, (int* least, int* most), (*least = 1, SET(most, -1)))
HIP(hipStreamCreateWithPriority, (hipStream_t* s, unsigned flags, int priority),
    IF(priority == 0 || priority == -1, create_stream(s, flags, priority)))
HIP(hipStreamCreate, (hipStream_t* s), create_stream(s, 0, 0))
HIP(hipStreamDestroy, (hipStream_t s), destroy_stream(s))
HIP(hipStreamGetDevice, (hipStream_t s, hipDevice_t* device), device_of(H(s), device))
HIP(hipStreamQuery, (hipStream_t s), query_stream(s))
HIP(hipStreamSynchronize, (hipStream_t s), cuStreamSynchronize(H(s)))
HIP(hipDeviceSynchronize, (void), UNCAPTURED(cuCtxSynchronize()))
HIP(hipLaunchHostFunc, (hipStream_t s, hipHostFn_t call, void* data),
    QUEUED(s, cuLaunchHostFunc(H(s), call, data)))
HIP(hipStreamBeginCapture, (hipStream_t s, hipStreamCaptureMode mode), begin_capture(s, mode))
HIP(hipStreamIsCapturing, (hipStream_t s, hipStreamCaptureStatus* to), capture_status(s, to))
HIP(hipThreadExchangeStreamCaptureMode, (hipStreamCaptureMode* mode), exchange_mode(mode))
