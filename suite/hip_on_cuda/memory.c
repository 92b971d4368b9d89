// Allocations, pools, peers, copies and fills.

// ROCm's pool is a list of whole allocations, and reuses the smallest that fits, however large.
struct block {
    CUdeviceptr at;
    size_t bytes;
    // Null once it has been given back to the driver.
    hipMemPool_t pool;
    int is_free;
    struct block* next;
};

static struct block* blocks;
static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;

static CUresult take_block(void** at, size_t bytes, hipMemPool_t pool) {
    struct block *best = NULL, new = {.bytes = bytes, .pool = pool};
    CUresult status = CUDA_SUCCESS;
    pthread_mutex_lock(&blocks_lock);
    for (struct block* block = blocks; block; block = block->next) {
        int fits = block->pool == pool && block->is_free && block->bytes >= bytes;
        if (fits && (!best || block->bytes < best->bytes)) best = block;
    }
    if (!best && !(status = cuMemAlloc(&new.at, bytes))) {
        new.next = blocks;
        *(best = blocks = malloc(sizeof new)) = new;
    }
    if (best) best->is_free = 0, *at = H(best->at);
    pthread_mutex_unlock(&blocks_lock);
    return status;
}

static CUresult return_block(void* at) {
    pthread_mutex_lock(&blocks_lock);
    struct block* block = blocks;
    while (block && !(block->pool && block->at == AT(at))) block = block->next;
    if (block) block->is_free = 1;
    pthread_mutex_unlock(&blocks_lock);
    return IF(block, CUDA_SUCCESS);
}

static CUresult trim(hipMemPool_t pool) {
    pthread_mutex_lock(&blocks_lock);
    for (struct block* block = blocks; block; block = block->next) {
        if (block->pool == pool && block->is_free) block->pool = NULL, cuMemFree(block->at);
    }
    pthread_mutex_unlock(&blocks_lock);
    return CUDA_SUCCESS;
}

static CUresult measure(size_t* free, size_t* total) {
    CUresult status = cuMemGetInfo(free, total);
    size_t taken = bytes_of_updates;
    return *free -= taken < *free ? taken : *free, status;
}

// Both devices are one GPU, so there is nothing to enable, and only the calls are checked.
static CUresult enable_peer(int peer, unsigned flags) {
    static atomic_flag is_enabled[DEVICES];
    if (peer == current || flags) return CUDA_ERROR_INVALID_VALUE;
    return atomic_flag_test_and_set(&is_enabled[current]) ? CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED
                                                          : CUDA_SUCCESS;
}

static CUresult copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                          size_t width, size_t height, CUstream stream) {
    CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED, .srcDevice = AT(from),
                          .dstMemoryType = CU_MEMORYTYPE_UNIFIED, .dstDevice = AT(to),
                          .srcPitch = from_pitch, .dstPitch = to_pitch,
                          .WidthInBytes = width, .Height = height};
    return cuMemcpy2DAsync(&copy, stream);
}

HIP(hipMemGetInfo, (size_t* free, size_t* total), measure(free, total))
HIP(hipMalloc, (void** at, size_t bytes), UNSAFE(cuMemAlloc(H(at), bytes)))
HIP(hipMallocManaged, (void** at, size_t n, unsigned flags), cuMemAllocManaged(H(at), n, flags))
HIP(hipHostMalloc, (void** at, size_t n, unsigned flags), UNSAFE(cuMemHostAlloc(at, n, flags)))
HIP(hipFree, (void* at), UNSAFE(cuMemFree(AT(at))))
HIP(hipHostFree, (void* at), UNSAFE(cuMemFreeHost(at)))
HIP(hipHostRegister, (void* at, size_t n, unsigned flags), UNSAFE(cuMemHostRegister(at, n, flags)))
HIP(hipHostUnregister, (void* at), UNSAFE(cuMemHostUnregister(at)))
HIP(hipHostGetDevicePointer, (void** to, void* at, unsigned flags), cuMemHostGetDevicePointer(H(to), at, flags))
HIP(hipDeviceSetLimit, (enum hipLimit_t limit, size_t n), cuCtxSetLimit((CUlimit)limit, n))
HIP(hipMemGetAddressRange, (hipDeviceptr_t* base, size_t* bytes, hipDeviceptr_t at),
    cuMemGetAddressRange(H(base), bytes, AT(at)))

// Both devices are CUDA's first.
static const CUmemAllocationProp PAGES = {CU_MEM_ALLOCATION_TYPE_PINNED, .location = {CU_MEM_LOCATION_TYPE_DEVICE}};
#define ARE_PAGES(it) ((it)->type == hipMemAllocationTypePinned && (it)->location.type == hipMemLocationTypeDevice)

HIP(hipMemGetAllocationGranularity, (size_t* to, const hipMemAllocationProp* of, hipMemAllocationGranularity_flags which),
    IF(ARE_PAGES(of), cuMemGetAllocationGranularity(to, &PAGES, (int)which)))
HIP(hipMemAddressReserve, (void** at, size_t n, size_t alignment, void* hint, unsigned long long flags),
    cuMemAddressReserve(H(at), n, alignment, AT(hint), flags))
HIP(hipMemAddressFree, (void* at, size_t n), cuMemAddressFree(AT(at), n))
HIP(hipMemCreate, (hipMemGenericAllocationHandle_t* to, size_t n, const hipMemAllocationProp* of, unsigned long long flags),
    IF(ARE_PAGES(of), UNSAFE(cuMemCreate(H(to), n, &PAGES, flags))))
HIP(hipMemRelease, (hipMemGenericAllocationHandle_t pages), cuMemRelease(AT(pages)))
HIP(hipMemMap, (void* at, size_t n, size_t offset, hipMemGenericAllocationHandle_t pages, unsigned long long flags),
    cuMemMap(AT(at), n, offset, AT(pages), flags))
HIP(hipMemSetAccess, (void* at, size_t n, const hipMemAccessDesc* to, size_t count),
    cuMemSetAccess(AT(at), n, &(CUmemAccessDesc){PAGES.location, (int)to->flags}, count))
HIP(hipMemUnmap, (void* at, size_t n), UNSAFE(cuMemUnmap(AT(at), n)))

HIP(hipMemPoolCreate, (hipMemPool_t* to, const hipMemPoolProps* wanted), SET(to, malloc(1)))
HIP(hipMemPoolSetAttribute, (hipMemPool_t pool, hipMemPoolAttr which, void* value), CUDA_SUCCESS)
HIP(hipMemPoolSetAccess, (hipMemPool_t pool, const hipMemAccessDesc* to, size_t n), CUDA_SUCCESS)
HIP(hipMemPoolTrimTo, (hipMemPool_t pool, size_t keep), trim(pool))
HIP(hipMemPoolDestroy, (hipMemPool_t pool), trim(pool))
HIP(hipMallocFromPoolAsync, (void** at, size_t bytes, hipMemPool_t pool, hipStream_t s),
    take_block(at, bytes, pool))
HIP(hipFreeAsync, (void* at, hipStream_t s), QUEUED(s, return_block(at)))

HIP(hipDeviceCanAccessPeer, (int* can, int device, int peer), SET(can, device != peer))
HIP(hipDeviceEnablePeerAccess, (int peer, unsigned flags), enable_peer(peer, flags))
HIP(hipIpcGetMemHandle, (hipIpcMemHandle_t* name, void* at), cuIpcGetMemHandle(H(name), AT(at)))
HIP(hipIpcOpenMemHandle, (void** at, hipIpcMemHandle_t name, unsigned flags),
    IF(flags == hipIpcMemLazyEnablePeerAccess,
       cuIpcOpenMemHandle(H(at), *(CUipcMemHandle*)H(&name), CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS)))
HIP(hipIpcCloseMemHandle, (void* at), cuIpcCloseMemHandle(AT(at)))

HIP(hipMemcpyAsync, (void* to, const void* from, size_t n, hipMemcpyKind kind, hipStream_t s),
    IF(kind == hipMemcpyDefault, QUEUED(s, cuMemcpyAsync(AT(to), AT(from), n, H(s)))))
HIP(hipMemcpy2DAsync,
    (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
     hipMemcpyKind kind, hipStream_t s),
    IF(kind == hipMemcpyDefault,
       QUEUED(s, copy_rows(to, to_pitch, from, from_pitch, width, height, H(s)))))
HIP(hipMemset, (void* at, int value, size_t n), UNCAPTURED(cuMemsetD8(AT(at), value, n)))
HIP(hipMemsetD8Async, (hipDeviceptr_t at, unsigned char value, size_t n, hipStream_t s),
    QUEUED(s, cuMemsetD8Async(AT(at), value, n, H(s))))
HIP(hipMemsetD16Async, (hipDeviceptr_t at, unsigned short value, size_t n, hipStream_t s),
    QUEUED(s, cuMemsetD16Async(AT(at), value, n, H(s))))
HIP(hipMemsetD32Async, (hipDeviceptr_t at, int value, size_t n, hipStream_t s),
    QUEUED(s, cuMemsetD32Async(AT(at), value, n, H(s))))
