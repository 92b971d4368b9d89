#include <curand_kernel.h>

typedef curandStatePhilox4_32_10_t Philox;

// A thread has a seed, a subsequence, an offset and two jumps in `in`, and 40 words of `out`.
template <class State> __device__ State start(const unsigned long long* in) {
    State state;
    curand_init(in[5 * threadIdx.x], in[5 * threadIdx.x + 1], in[5 * threadIdx.x + 2], &state);
    return state;
}

template <class T> __device__ void put(unsigned*& out, T value) {
    memcpy(out, &value, sizeof value);
    out += sizeof value / 4;
}

template <class State> __device__ State exact(const unsigned long long* in, unsigned*& out) {
    State s = start<State>(in);
    out += 40 * threadIdx.x;
    for (int i = 0; i < 6; i++) put(out, curand(&s));
    put(out, curand_uniform(&s)), put(out, curand_uniform_double(&s));
    skipahead(in[5 * threadIdx.x + 3], &s);
    put(out, curand(&s));
    skipahead_sequence(in[5 * threadIdx.x + 4], &s);
    put(out, curand(&s)), put(out, unsigned(sizeof s));
    return s;
}

__global__ void xorwow(const unsigned long long* in, unsigned* out) { exact<curandState>(in, out); }

__global__ void philox(const unsigned long long* in, unsigned* out) {
    Philox s = exact<Philox>(in, out);
    put(out, curand4(&s)), put(out, curand_uniform4(&s)), put(out, curand_uniform2_double(&s));
    put(out, curand_uniform4_double(&s)), put(out, curand(&s));
}

// `bits` gets a thread's first 48 numbers, and `out` 24 that are made of them, and then the next number.
template <class State> __device__ State normal(const unsigned long long* in, unsigned* bits, double*& out) {
    State s = start<State>(in), copy = s;
    for (int i = 0; i < 48; i++) bits[48 * threadIdx.x + i] = curand(&copy);
    out += 25 * threadIdx.x;
    for (int i = 0; i < 2; i++) *out++ = curand_normal(&s);
    float2 pair = curand_normal2(&s);
    *out++ = pair.x, *out++ = pair.y;
    for (int i = 0; i < 2; i++) *out++ = log(double(curand_log_normal(&s, 1, 0.5f))) * 2 - 2;
    pair = curand_log_normal2(&s, 0, 1);
    *out++ = log(double(pair.x)), *out++ = log(double(pair.y));
    for (int i = 0; i < 2; i++) *out++ = curand_normal_double(&s);
    double2 wide = curand_normal2_double(&s);
    *out++ = wide.x, *out++ = wide.y;
    for (int i = 0; i < 2; i++) *out++ = log(curand_log_normal_double(&s, 0, 1));
    wide = curand_log_normal2_double(&s, 1, 0.5);
    *out++ = log(wide.x) * 2 - 2, *out++ = log(wide.y) * 2 - 2;
    return s;
}

__global__ void xorwow_normal(const unsigned long long* in, unsigned* bits, double* out) {
    curandState s = normal<curandState>(in, bits, out);
    *out = curand(&s);
}

__global__ void philox_normal(const unsigned long long* in, unsigned* bits, double* out) {
    Philox s = normal<Philox>(in, bits, out);
    float4 a = curand_normal4(&s);
    auto b = curand_normal4_double(&s);
    for (double value : {double(a.x), double(a.y), double(a.z), double(a.w), b.x, b.y, b.z, b.w}) *out++ = value;
    *out = curand(&s);
}
