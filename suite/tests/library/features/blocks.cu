#include <cub/cub.cuh>

// Each kernel has one block of 128 threads, four words of `in` to a thread, and 512 words of `out` for
// each of its algorithms.
constexpr int THREADS = 128, ITEMS = 4, ALL = THREADS * ITEMS;

struct Larger {
    __device__ int operator()(int a, int b) const { return a < b ? b : a; }
};

template <class Algorithm> __device__ Algorithm make() {
    __shared__ typename Algorithm::TempStorage room;
    __syncthreads();
    return Algorithm(room);
}

template <class Algorithm> __device__ Algorithm makeForWarps() {
    __shared__ typename Algorithm::TempStorage rooms[THREADS / 8];
    __syncthreads();
    return Algorithm(rooms[threadIdx.x / 8]);
}

struct Items {
    int at[ITEMS];
    __device__ Items(const int* in) { memcpy(at, in + ITEMS * threadIdx.x, sizeof at); }
    __device__ void store(int*& out) const { memcpy(out + ITEMS * threadIdx.x, at, sizeof at), out += ALL; }
};

template <cub::BlockReduceAlgorithm How> __device__ void reduceBlock(const int* in, int*& out) {
    Items items(in);
    int sum = make<cub::BlockReduce<int, THREADS, How>>().Sum(items.at);
    int most = make<cub::BlockReduce<int, THREADS, How>>().Reduce(in[threadIdx.x], Larger(), 77);
    float real = make<cub::BlockReduce<float, THREADS, How>>().Sum(in[threadIdx.x] / 7.0f);
    if (threadIdx.x == 0) out[0] = sum, out[1] = most, out[2] = __float_as_int(real);
    out += ALL;
}

__global__ void reduce(const int* in, int* out) {
    reduceBlock<cub::BLOCK_REDUCE_RAKING>(in, out);
    reduceBlock<cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>(in, out);
    reduceBlock<cub::BLOCK_REDUCE_WARP_REDUCTIONS>(in, out);
    int t = threadIdx.x, whole = makeForWarps<cub::WarpReduce<int, 32>>().Sum(in[t]);
    int part = makeForWarps<cub::WarpReduce<int, 8>>().Reduce(in[t], Larger());
    if (t % 32 == 0) out[t / 32] = whole;
    if (t % 8 == 0) out[4 + t / 8] = part;
}

template <cub::BlockScanAlgorithm How> __device__ void scanBlock(const int* in, int*& out) {
    Items items(in);
    make<cub::BlockScan<int, THREADS, How>>().InclusiveSum(items.at, items.at);
    items.store(out);
}

__global__ void scan(const int* in, int* out) {
    scanBlock<cub::BLOCK_SCAN_RAKING>(in, out);
    scanBlock<cub::BLOCK_SCAN_RAKING_MEMOIZE>(in, out);
    scanBlock<cub::BLOCK_SCAN_WARP_SCANS>(in, out);
    makeForWarps<cub::WarpScan<int, 32>>().ExclusiveSum(in[threadIdx.x], out[threadIdx.x]);
    makeForWarps<cub::WarpScan<int, 8>>().InclusiveScan(in[threadIdx.x], out[THREADS + threadIdx.x], Larger());
}

__global__ void sort(const int* in, int* out) {
    Items keys(in), places(in);
    for (int i = 0; i < ITEMS; i++) places.at[i] = ITEMS * threadIdx.x + i;
    make<cub::BlockRadixSort<int, THREADS, ITEMS, int>>().Sort(keys.at, places.at);
    keys.store(out), places.store(out);
    make<cub::BlockRadixSort<int, THREADS, ITEMS>>().SortDescending(keys.at);
    keys.store(out);
}

// The first 500 items are loaded, and the rest are -1. Then each gets its place added, and 505 are stored.
template <cub::BlockLoadAlgorithm In, cub::BlockStoreAlgorithm Out> __device__ void moveBlock(const int* in, int*& out) {
    int items[ITEMS];
    make<cub::BlockLoad<int, THREADS, ITEMS, In>>().Load(in, items, 500, -1);
    for (int i = 0; i < ITEMS; i++) items[i] += ITEMS * threadIdx.x + i;
    make<cub::BlockStore<int, THREADS, ITEMS, Out>>().Store(out, items, 505);
    out += ALL;
}

__global__ void move(const int* in, int* out) {
    moveBlock<cub::BLOCK_LOAD_DIRECT, cub::BLOCK_STORE_TRANSPOSE>(in, out);
    moveBlock<cub::BLOCK_LOAD_VECTORIZE, cub::BLOCK_STORE_WARP_TRANSPOSE>(in, out);
    moveBlock<cub::BLOCK_LOAD_TRANSPOSE, cub::BLOCK_STORE_VECTORIZE>(in, out);
    moveBlock<cub::BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED, cub::BLOCK_STORE_DIRECT>(in, out);
    int items[ITEMS], first = threadIdx.x / 8 * 8 * ITEMS;
    makeForWarps<cub::WarpLoad<int, ITEMS, cub::WARP_LOAD_TRANSPOSE, 8>>().Load(in + first, items);
    for (int i = 0; i < ITEMS; i++) items[i] += ITEMS * threadIdx.x + i;
    makeForWarps<cub::WarpStore<int, ITEMS, cub::WARP_STORE_TRANSPOSE, 8>>().Store(out + first, items);
}

template <cub::BlockHistogramAlgorithm How> __device__ void countBlock(const int* in, int*& out) {
    __shared__ int counts[256];
    unsigned char bytes[ITEMS];
    for (int i = 0; i < ITEMS; i++) bytes[i] = in[ITEMS * threadIdx.x + i];
    make<cub::BlockHistogram<unsigned char, THREADS, ITEMS, 256, How>>().Histogram(bytes, counts);
    __syncthreads();
    for (int at = threadIdx.x; at < 256; at += THREADS) out[at] = counts[at];
    out += ALL;
}

__global__ void histogram(const int* in, int* out) {
    countBlock<cub::BLOCK_HISTO_SORT>(in, out);
    countBlock<cub::BLOCK_HISTO_ATOMIC>(in, out);
}
