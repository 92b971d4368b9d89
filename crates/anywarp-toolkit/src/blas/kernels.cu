// What cuBLAS has and anywarp-linalg doesn't: changing a matrix's type or layout, sums of matrices, and
// the magnitudes of a vector. Types are given at run time, so that there is one kernel to compile.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

// cudaDataType's numbers.
enum { f32 = 0, f64 = 1, f16 = 2, i8 = 3, c32 = 4, c64 = 5, i32 = 10, bf16 = 14, e4m3 = 28, e5m2 = 29 };

struct Matrix {
    char* first;
    // In elements: to the next row, the next column and the next matrix.
    long long steps[3];
    int type, is_conjugated;
};

__device__ double2 load(const Matrix& m, long long row, long long column, long long index) {
    long long at = row * m.steps[0] + column * m.steps[1] + index * m.steps[2];
    double2 z = {0, 0};
    switch (m.type) {
    case f32: z.x = ((float*)m.first)[at]; break;
    case f64: z.x = ((double*)m.first)[at]; break;
    case f16: z.x = __half2float(((__half*)m.first)[at]); break;
    case bf16: z.x = __bfloat162float(((__nv_bfloat16*)m.first)[at]); break;
    case i8: z.x = ((signed char*)m.first)[at]; break;
    case i32: z.x = ((int*)m.first)[at]; break;
    case e4m3: z.x = float(((__nv_fp8_e4m3*)m.first)[at]); break;
    case e5m2: z.x = float(((__nv_fp8_e5m2*)m.first)[at]); break;
    case c32: z = {((float*)m.first)[2 * at], ((float*)m.first)[2 * at + 1]}; break;
    case c64: z = {((double*)m.first)[2 * at], ((double*)m.first)[2 * at + 1]}; break;
    }
    return {z.x, m.is_conjugated ? -z.y : z.y};
}

__device__ void store(const Matrix& m, long long row, long long column, long long index, double2 z) {
    long long at = row * m.steps[0] + column * m.steps[1] + index * m.steps[2];
    switch (m.type) {
    case f32: ((float*)m.first)[at] = z.x; break;
    case f64: ((double*)m.first)[at] = z.x; break;
    case f16: ((__half*)m.first)[at] = __float2half(z.x); break;
    case bf16: ((__nv_bfloat16*)m.first)[at] = __float2bfloat16(z.x); break;
    case i8: ((signed char*)m.first)[at] = fmin(fmax(rint(z.x), -128.0), 127.0); break;
    case i32: ((int*)m.first)[at] = (long long)z.x; break;
    case e4m3: ((__nv_fp8_e4m3*)m.first)[at] = __nv_fp8_e4m3(float(z.x)); break;
    case e5m2: ((__nv_fp8_e5m2*)m.first)[at] = __nv_fp8_e5m2(float(z.x)); break;
    case c32: ((float*)m.first)[2 * at] = z.x, ((float*)m.first)[2 * at + 1] = z.y; break;
    case c64: ((double*)m.first)[2 * at] = z.x, ((double*)m.first)[2 * at + 1] = z.y; break;
    }
}

struct Term {
    Matrix matrix;
    double factor[2];
};

struct Sum {
    Matrix out;
    Term terms[3];
    long long rows, columns, total;
    // 1 for ReLU, and 2 for GELU.
    int count, activation;
};

__global__ void sum(Sum s) {
    long long stride = 1ll * gridDim.x * blockDim.x;
    for (long long at = 1ll * blockIdx.x * blockDim.x + threadIdx.x; at < s.total; at += stride) {
        long long row = at % s.rows, column = at / s.rows % s.columns, index = at / s.rows / s.columns;
        double2 total = {0, 0};
        for (int k = 0; k < s.count; k++) {
            double2 z = load(s.terms[k].matrix, row, column, index);
            double re = s.terms[k].factor[0], im = s.terms[k].factor[1];
            // A real factor must not make a NaN of an infinity, nor a copy lose the sign of a zero.
            z = im == 0 ? double2{re * z.x, re * z.y} : double2{re * z.x - im * z.y, re * z.y + im * z.x};
            total = k == 0 ? z : double2{total.x + z.x, total.y + z.y};
        }
        float x = total.x;
        if (s.activation == 1) total.x = fmax(total.x, 0.0);
        if (s.activation == 2) total.x = x / 2 * (1 + tanhf(0.7978845608f * (x + 0.044715f * x * x * x)));
        store(s.out, row, column, index, total);
    }
}

struct Survey {
    Matrix x, out;
    // 0 for the sum of the magnitudes; 1 or -1 for the place of the first greatest or least, from 1.
    long long count, sign;
};

// One block of 256 threads.
__global__ void survey(Survey s) {
    __shared__ double values[256];
    __shared__ long long places[256];
    double value = 0;
    long long place = 0;
    auto take = [&](double other, long long at) {
        if (s.sign == 0) value += other;
        else if (at && (!place || s.sign * other > s.sign * value || other == value && at < place))
            value = other, place = at;
    };
    for (long long at = threadIdx.x; at < s.count; at += 256) {
        double2 z = load(s.x, at, 0, 0);
        take(fabs(z.x) + fabs(z.y), at + 1);
    }
    values[threadIdx.x] = value, places[threadIdx.x] = place;
    __syncthreads();
    if (threadIdx.x > 0) return;
    for (int at = 1; at < 256; at++) take(values[at], places[at]);
    store(s.out, 0, 0, 0, {s.sign ? place : value, 0});
}
