// y = alpha A x + beta y for a sparse A, and dense x and y of `count` columns. T is the type. Every
// sum has a fixed order, so a result never changes from one run to the next.

constexpr int THREADS = 256, TILE = 1024;
// A row with more entries than this is summed by 32 lanes, and otherwise by one.
constexpr int SHORT = 32;

using Step = long long;

template <class Real> __device__ Real plus(Real a, Real b) { return a + b; }
template <class Real> __device__ Real times(Real a, Real b) { return a * b; }
template <class Real> __device__ bool is_zero(Real a) { return a == 0; }
template <class Real> __device__ Real from_lane(Real a, int distance) {
    return __shfl_xor_sync(~0u, a, distance);
}

#define COMPLEX(Z)                                                                                \
    __device__ Z plus(Z a, Z b) { return {a.x + b.x, a.y + b.y}; }                                \
    __device__ Z times(Z a, Z b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }       \
    __device__ bool is_zero(Z a) { return a.x == 0 && a.y == 0; }                                 \
    __device__ Z from_lane(Z a, int distance) {                                                   \
        return {from_lane(a.x, distance), from_lane(a.y, distance)};                              \
    }
COMPLEX(float2)
COMPLEX(double2)

__device__ T sum_of_lanes(T own) {
    for (int distance = 16; distance > 0; distance /= 2) own = plus(own, from_lane(own, distance));
    return own;
}

// A sum of any length. One running total would drop more of each term as it grew, so this has
// three: of terms, of runs of terms, and of runs of those.
struct LongSum {
    static constexpr unsigned RUN = 256;
    T low{}, middle{}, high{};
    unsigned count = 0;

    __device__ void add(T term) {
        low = plus(low, term);
        if (++count % RUN != 0) return;
        middle = plus(middle, low), low = T{};
        if (count % (RUN * RUN) != 0) return;
        high = plus(high, middle), middle = T{};
    }

    __device__ T total() const { return plus(high, plus(middle, low)); }
};

__device__ void store(T alpha, T sum, T beta, T* y) {
    *y = is_zero(beta) ? times(alpha, sum) : plus(times(alpha, sum), times(beta, *y));
}

// A gap after every 32 keeps threads whose rows have an even length out of each other's banks.
__device__ int spaced(int at) { return at + at / 32; }

// One block for each tile. All its threads read the entries side by side, and leave their products
// in shared memory for the rows to be summed from.
__global__ void __launch_bounds__(THREADS)
by_tiles(const int* __restrict__ tiles, const int* __restrict__ offsets,
         const int* __restrict__ columns, const T* __restrict__ values, T alpha, const T* x,
         Step x_row, Step x_column, T beta, T* y, Step y_row, Step y_column, int count, T* sums) {
    __shared__ T products[TILE + TILE / 32];
    __shared__ int longer[TILE / SHORT], longer_count;
    const int4 tile = reinterpret_cast<const int4*>(tiles)[blockIdx.x];
    const int first_row = tile.x, rows = tile.y, first = tile.z, entries = tile.w;
    const int self = threadIdx.x, lane = self % 32;
    columns += first, values += first, offsets += first_row;

    for (unsigned column = blockIdx.y; column < count; column += gridDim.y) {
        const T* from = x + column * x_column;
        T* to = y + first_row * y_row + column * y_column;
        // Every load is asked for before any is used.
        int places[TILE / THREADS];
        T factors[TILE / THREADS];
#pragma unroll
        for (int k = 0; k < TILE / THREADS; k++) {
            int at = self + k * THREADS;
            places[k] = at < entries ? columns[at] : -1;
            factors[k] = at < entries ? values[at] : T{};
        }
#pragma unroll
        for (int k = 0; k < TILE / THREADS; k++) {
            factors[k] = times(factors[k], places[k] >= 0 ? __ldg(from + places[k] * x_row) : T{});
        }
#pragma unroll
        for (int k = 0; k < TILE / THREADS; k++) products[spaced(self + k * THREADS)] = factors[k];
        if (self == 0) longer[0] = 0, longer_count = rows < 0;
        __syncthreads();

        for (int row = self; row < rows; row += THREADS) {
            int start = offsets[row] - first, end = offsets[row + 1] - first;
            if (end - start > SHORT) {
                longer[atomicAdd(&longer_count, 1)] = row;
                continue;
            }
            T sum{};
            for (int at = start; at < end; at++) sum = plus(sum, products[spaced(at)]);
            store(alpha, sum, beta, to + row * y_row);
        }
        __syncthreads();

        for (int which = self / 32; which < longer_count; which += THREADS / 32) {
            int row = longer[which];
            int start = rows < 0 ? 0 : offsets[row] - first;
            int end = rows < 0 ? entries : offsets[row + 1] - first;
            T sum{};
            for (int at = start + lane; at < end; at += 32) sum = plus(sum, products[spaced(at)]);
            sum = sum_of_lanes(sum);
            if (lane == 0 && rows < 0) sums[Step(~rows) * count + column] = sum;
            if (lane == 0 && rows > 0) store(alpha, sum, beta, to + row * y_row);
        }
        if (column + gridDim.y < count) __syncthreads();
    }
}

// One block of 32 for each row that spans several tiles.
__global__ void join_pieces(const int* long_rows, const T* sums, T alpha, T beta, T* y, Step y_row,
                            Step y_column, int count) {
    const int* own = long_rows + 3 * blockIdx.x;
    for (unsigned column = blockIdx.y; column < count; column += gridDim.y) {
        LongSum pieces;
        for (int piece = threadIdx.x; piece < own[2]; piece += 32) {
            pieces.add(sums[Step(own[1] + piece) * count + column]);
        }
        const T sum = sum_of_lanes(pieces.total());
        if (threadIdx.x == 0) store(alpha, sum, beta, y + own[0] * y_row + column * y_column);
    }
}

// One thread for each row of a matrix in BSR.
__global__ void by_blocks(int rows, int block, const int* offsets, const int* columns,
                          const T* values, T alpha, const T* x, Step x_row, Step x_column, T beta,
                          T* y, Step y_row, Step y_column, int count) {
    const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    for (unsigned column = blockIdx.y; column < count; column += gridDim.y) {
        LongSum sum;
        for (int entry = offsets[row / block]; entry < offsets[row / block + 1]; entry++) {
            const T* line = values + (Step(entry) * block + row % block) * block;
            const T* from = x + columns[entry] * block * x_row + column * x_column;
            for (int k = 0; k < block; k++) sum.add(times(line[k], from[k * x_row]));
        }
        store(alpha, sum.total(), beta, y + row * y_row + column * y_column);
    }
}

// y = beta y, which is all that is left if alpha is zero. One thread for each row.
__global__ void scale(int rows, T beta, T* y, Step y_row, Step y_column, int count) {
    const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    for (unsigned column = blockIdx.y; column < count; column += gridDim.y) {
        store(T{}, T{}, beta, y + row * y_row + column * y_column);
    }
}
