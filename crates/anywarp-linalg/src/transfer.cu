// Copies of matrices of T, and what Fourier transforms need done to their operands. transfer.rs says
// what the options and the verdict mean.

constexpr int TILE = 32, THREADS = 256;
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
__device__ inline void place_in_tile(const Size* steps, int turn, int& row, int& column) {
    int along = threadIdx.x % TILE, across = threadIdx.x / TILE + turn * (THREADS / TILE);
    bool is_by_columns = steps[1] < steps[2];
    row = is_by_columns ? along : across;
    column = is_by_columns ? across : along;
}

// Returns whether this thread met anything that isn't finite.
template <Duty DUTY> __device__ bool move(const T* from, T* to, const How& how, bool is_spoilt) {
    constexpr int TURNS = TILE * TILE / THREADS;
    __shared__ T tile[TILE][TILE + 1];
    Size down = (how.rows + TILE - 1) / TILE, tiles = down * ((how.columns + TILE - 1) / TILE);
    bool has_met = false;
    for (Size at = blockIdx.x; at < tiles; at += gridDim.x) {
        Size top = at % down * TILE, left = at / down * TILE;
        int r, c;
        T values[TURNS];
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++) {
            place_in_tile(how.from, turn, r, c);
            Size row = top + r, column = left + c;
            bool is_in_part = how.part == ALL || (how.part == UPPER ? row <= column : row >= column);
            bool is_read = row < how.rows && column < how.columns && is_in_part;
            values[turn] = is_read ? from[row * how.from[1] + column * how.from[2]] : Number::make(0, 0);
        }
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++) {
            place_in_tile(how.from, turn, r, c);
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
            place_in_tile(how.to, turn, r, c);
            if (top + r < how.rows && left + c < how.columns)
                to[(top + r) * how.to[1] + (left + c) * how.to[2]] = tile[r][c];
        }
        __syncthreads();
    }
    return has_met;
}

#define EACH_MATRIX for (Size m = blockIdx.y; m < how.count; m += gridDim.y)

extern "C" __global__ void copy(const T* from, T* to, How how) {
    EACH_MATRIX move<NONE>(from + m * how.from[0], to + m * how.to[0], how, false);
}

extern "C" __global__ void judge(const T* from, T* to, How how, int* verdict) {
    EACH_MATRIX {
        int has_met = __syncthreads_or(move<JUDGE>(from + m * how.from[0], to + m * how.to[0], how, false));
        if (threadIdx.x == 0) verdict[how.count + m * how.flags + blockIdx.x] = has_met != 0;
        if (threadIdx.x == 0 && blockIdx.x == 0) verdict[m] = 0;
    }
}

extern "C" __global__ void heed(const T* from, T* to, How how, const int* verdict) {
    EACH_MATRIX {
        int found = how.heeds_info ? verdict[m] : 0;
        for (Size at = threadIdx.x; at < how.flags; at += THREADS) found |= verdict[how.count + m * how.flags + at];
        move<HEED>(from + m * how.from[0], to + m * how.to[0], how, __syncthreads_or(found));
    }
}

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
