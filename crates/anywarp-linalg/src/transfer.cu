// Copies of matrices of T, and what Fourier transforms need done to their operands. transfer.rs says
// what the options and the verdict mean.

// A block has THREADS threads, or for a small copy one for each element of a tile, which ends sooner.
constexpr int TILE = 32, THREADS = 256, SMALL = TILE * TILE;
using Size = unsigned long long;

enum Part { ALL, REAL_LOWER, UNIT_LOWER, UPPER };
enum Duty { NONE, JUDGE, HEED };

struct How {
    Size count, rows, columns, from[3], to[3], part, is_conjugated, heeds_info, flags, unused[2];
};

template <class X> struct parts {
    using Real = X;
    static __device__ X make(X real, X) { return real; }
    static __device__ X real(X value) { return value; }
    static __device__ X imaginary(X) { return 0; }
};
template <class Z, class X> struct two_parts {
    using Real = X;
    static __device__ Z make(X real, X imaginary) { return {real, imaginary}; }
    static __device__ X real(Z value) { return value.x; }
    static __device__ X imaginary(Z value) { return value.y; }
};
template <> struct parts<float2> : two_parts<float2, float> {};
template <> struct parts<double2> : two_parts<double2, double> {};
using Number = parts<T>;
using Real = Number::Real;

// Threads of a warp are side by side along the axis with the shorter step.
template <int BLOCK> __device__ void place_in_tile(const Size* steps, int turn, int& row, int& column) {
    int along = threadIdx.x % TILE, across = threadIdx.x / TILE + turn * (BLOCK / TILE);
    bool is_by_columns = steps[1] < steps[2];
    row = is_by_columns ? along : across;
    column = is_by_columns ? across : along;
}

// Returns whether this thread met anything that isn't finite.
template <Duty DUTY, int BLOCK, class Index>
__device__ bool move(const T* from, T* to, const How& how, bool is_spoilt) {
    constexpr int TURNS = TILE * TILE / BLOCK;
    __shared__ T tile[TILE][TILE + 1];
    Index down = (how.rows + TILE - 1) / TILE, tiles = down * ((how.columns + TILE - 1) / TILE);
    bool has_met = false;
    for (Index at = blockIdx.x; at < tiles; at += gridDim.x) {
        Size top = at % down * TILE, left = at / down * TILE;
        int r, c;
        T values[TURNS];
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++) {
            place_in_tile<BLOCK>(how.from, turn, r, c);
            Size row = top + r, column = left + c;
            bool is_in_part = how.part == ALL || (how.part == UPPER ? row <= column : row >= column);
            bool is_read = row < how.rows && column < how.columns && is_in_part;
            values[turn] = is_read ? from[row * how.from[1] + column * how.from[2]] : Number::make(0, 0);
        }
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++) {
            place_in_tile<BLOCK>(how.from, turn, r, c);
            Real real = Number::real(values[turn]), imaginary = Number::imaginary(values[turn]);
            if (how.is_conjugated) imaginary = -imaginary;
            if (top + r == left + c && (how.part == REAL_LOWER || how.part == UNIT_LOWER)) {
                imaginary = 0;
                if (how.part == UNIT_LOWER) real = 1;
            }
            if (DUTY == JUDGE && !(isfinite(real) && isfinite(imaginary))) {
                has_met = true;
                real = imaginary = 0;
            }
            if (DUTY == HEED && is_spoilt) real = imaginary = __int_as_float(0x7fc00000);
            tile[r][c] = Number::make(real, imaginary);
        }
        __syncthreads();
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++) {
            place_in_tile<BLOCK>(how.to, turn, r, c);
            if (top + r < how.rows && left + c < how.columns)
                to[(top + r) * how.to[1] + (left + c) * how.to[2]] = tile[r][c];
        }
        __syncthreads();
    }
    return has_met;
}

template <Duty DUTY, int BLOCK, class Index, class Word>
__device__ void move_all(const T* from, T* to, const How& how, Word* verdict) {
    for (Size m = blockIdx.y; m < how.count; m += gridDim.y) {
        int found = 0;
        if constexpr (DUTY == HEED) {
            if (how.heeds_info) found = verdict[m];
            for (Size at = threadIdx.x; at < how.flags; at += BLOCK) found |= verdict[how.count + m * how.flags + at];
            found = __syncthreads_or(found);
        }
        found = move<DUTY, BLOCK, Index>(from + m * how.from[0], to + m * how.to[0], how, found);
        if constexpr (DUTY == JUDGE) {
            found = __syncthreads_or(found);
            if (threadIdx.x == 0) verdict[how.count + m * how.flags + blockIdx.x] = found != 0;
            if (threadIdx.x == 0 && blockIdx.x == 0) verdict[m] = 0;
        }
    }
}

#define KERNEL(BLOCK) extern "C" __global__ __launch_bounds__(BLOCK) void
#define KERNELS(copy, judge, heed, BLOCK, Index)                            \
    KERNEL(BLOCK) copy(const T* from, T* to, How how) {                     \
        move_all<NONE, BLOCK, Index, int>(from, to, how, nullptr);          \
    }                                                                       \
    KERNEL(BLOCK) judge(const T* from, T* to, How how, int* verdict) {      \
        move_all<JUDGE, BLOCK, Index>(from, to, how, verdict);              \
    }                                                                       \
    KERNEL(BLOCK) heed(const T* from, T* to, How how, const int* verdict) { \
        move_all<HEED, BLOCK, Index>(from, to, how, verdict);               \
    }

KERNELS(copy, judge, heed, THREADS, Size)
KERNELS(copy_small, judge_small, heed_small, SMALL, unsigned)

#define EACH(at, count) \
    for (Size at = Size(blockIdx.x) * THREADS + threadIdx.x; at < count; at += Size(gridDim.x) * THREADS)

extern "C" __global__ void list_parts(Size* addresses, Size count, Size first, Size step) {
    EACH(at, count) addresses[at] = first + at * step;
}

extern "C" __global__ void scale(T* values, Size count, double by) {
    EACH(at, count) values[at] = Number::make(Number::real(values[at]) * Real(by), Number::imaginary(values[at]) * Real(by));
}

// Scales half a spectrum of real arrays of `planes` by `lines` by `len`. Its first column, and its last
// if `len` is even, are their own mirror images, and lose any part that isn't, as they do in NumPy.
extern "C" __global__ void make_hermitian(const T* from, T* to, Size count, Size planes, Size lines, Size len, double by) {
    Size half = len / 2 + 1;
    EACH(at, count) {
        Real real = Number::real(from[at]), imaginary = Number::imaginary(from[at]);
        Size row = at / half, column = at - row * half;
        if (column == 0 || 2 * column == len) {
            Size line = row % lines, plane = row / lines % planes;
            Size mirror = row - (plane * lines + line) + (planes - plane) % planes * lines + (lines - line) % lines;
            T other = from[mirror * half + column];
            real = real / 2 + Number::real(other) / 2;
            imaginary = mirror == row ? 0 : imaginary / 2 - Number::imaginary(other) / 2;
        }
        to[at] = Number::make(real * Real(by), imaginary * Real(by));
    }
}
