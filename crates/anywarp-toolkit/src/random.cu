// cuRAND's generators for the host. Each thread has a sequence of its own, and the threads take turns.
#include <curand_kernel.h>

using Philox = curandStatePhilox4_32_10;

// `offset` counts turns, each of which takes `Width` numbers.
template <class State, int Width> __device__ void start(State* states, unsigned long long seed, unsigned long long offset) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    curand_init(seed, thread, Width * (offset / threads + (thread < offset % threads)), states + thread);
}

__global__ void start_xorwow(curandState* s, unsigned long long seed, unsigned long long offset) { start<curandState, 1>(s, seed, offset); }
__global__ void start_philox(Philox* s, unsigned long long seed, unsigned long long offset) { start<Philox, 4>(s, seed, offset); }

enum { bits, uniform, normal, log_normal, uniform_double, normal_double, log_normal_double };

struct Request {
    void *states, *out;
    // `skipped` values of the first turn are not wanted. `first` is the thread whose turn that is.
    unsigned long long count, turns, skipped, first;
    double mean, deviation;
    long long kind;
};

template <class T, class... More> __device__ void put(const Request& r, unsigned long long turn, T first, More... more) {
    T values[] = {first, more...};
    for (unsigned k = 0; k <= sizeof...(more); k++) {
        unsigned long long at = turn * (1 + sizeof...(more)) + k - r.skipped;
        if (at < r.count) static_cast<T*>(r.out)[at] = values[k];
    }
}

template <class T> __device__ T shaped(const Request& r, T z) {
    T value = z * T(r.deviation) + T(r.mean);
    return r.kind == log_normal || r.kind == log_normal_double ? exp(value) : value;
}

__device__ void take(const Request& r, unsigned long long turn, curandState* s) {
    if (r.kind == bits) return put(r, turn, curand(s));
    if (r.kind == uniform) return put(r, turn, curand_uniform(s));
    if (r.kind == uniform_double) return put(r, turn, curand_uniform_double(s));
    float2 z = curand_normal2(s);
    put(r, turn, shaped(r, z.x), shaped(r, z.y));
}

__device__ void take(const Request& r, unsigned long long turn, Philox* s) {
    if (r.kind == bits) {
        uint4 v = curand4(s);
        put(r, turn, v.x, v.y, v.z, v.w);
    } else if (r.kind == uniform) {
        float4 v = curand_uniform4(s);
        put(r, turn, v.x, v.y, v.z, v.w);
    } else if (r.kind == uniform_double) {
        double2 v = curand_uniform2_double(s);
        put(r, turn, v.x, v.y);
    } else {
        float4 z = curand_normal4(s);
        put(r, turn, shaped(r, z.x), shaped(r, z.y), shaped(r, z.z), shaped(r, z.w));
    }
}

template <class State> __device__ void generate(const Request& r) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    State state = static_cast<State*>(r.states)[thread];
    for (auto turn = (thread + threads - r.first) % threads; turn < r.turns; turn += threads) {
        if (r.kind < normal_double) {
            take(r, turn, &state);
        } else {
            double2 z = curand_normal2_double(&state);
            put(r, turn, shaped(r, z.x), shaped(r, z.y));
        }
    }
    static_cast<State*>(r.states)[thread] = state;
}

__global__ void generate_xorwow(Request r) { generate<curandState>(r); }
__global__ void generate_philox(Request r) { generate<Philox>(r); }
