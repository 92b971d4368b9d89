// Events. ROCm holds an event's lock for the whole of each call on it, even a wait, and reads the
// stream that it was last recorded on.

struct ihipEvent_t {
    CUevent cuda;
    pthread_mutex_t lock;
    struct stream* stream;
};

#define HOLDING(e, ...)                     \
    ({                                      \
        pthread_mutex_lock(&e->lock);       \
        CUresult held = (__VA_ARGS__);      \
        pthread_mutex_unlock(&e->lock);     \
        held;                               \
    })

static CUresult create_event(hipEvent_t* to, unsigned flags) {
    hipEvent_t event = calloc(1, sizeof *event);
    pthread_mutex_init(&event->lock, NULL);
    CUresult status = cuEventCreate(&event->cuda, flags);
    return status ? (free(event), status) : SET(to, event);
}

static CUresult destroy_event(hipEvent_t event) {
    CUresult status = cuEventDestroy(event->cuda);
    return free(event), status;
}

// ROCm 6 takes an event for captured whenever its stream is, even if it was recorded before.
static CUresult read_stream_of(hipEvent_t event) {
    struct stream* stream = event->stream;
    if (stream && stream->is_destroyed) crash("an event's stream has been destroyed");
    if (!stream || !stream->is_capturing) return CUDA_SUCCESS;
    return stream->is_spoilt = 1, CUDA_ERROR_CAPTURED_EVENT;
}

HIP(hipEventCreateWithFlags, (hipEvent_t* e, unsigned flags), create_event(e, flags))
HIP(hipEventDestroy, (hipEvent_t e), destroy_event(e))
HIP(hipEventRecord, (hipEvent_t e, hipStream_t s),
    HOLDING(e, e->stream = find(s), QUEUED(s, cuEventRecord(e->cuda, H(s)))))
HIP(hipStreamWaitEvent, (hipStream_t s, hipEvent_t e, unsigned flags),
    HOLDING(e, QUEUED(s, cuStreamWaitEvent(H(s), e->cuda, flags))))
HIP(hipEventQuery, (hipEvent_t e), HOLDING(e, read_stream_of(e) ?: cuEventQuery(e->cuda)))
HIP(hipEventSynchronize, (hipEvent_t e), HOLDING(e, read_stream_of(e) ?: cuEventSynchronize(e->cuda)))
HIP(hipEventElapsedTime, (float* time, hipEvent_t start, hipEvent_t end),
    cuEventElapsedTime(time, start->cuda, end->cuda))
