// cuRAND's generators for the host. Each thread has a sequence of its own, and the threads take turns.
#include <curand_kernel.h>

__global__ void start_xorwow(curandState* states, unsigned long long seed, unsigned long long offset) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    curand_init(seed, thread, offset / threads + (thread < offset % threads), states + thread);
}

enum { bits, uniform, normal, log_normal, uniform_double, normal_double, log_normal_double };

struct Request {
    // `position` counts the turns that XORWOW has had, or the values that Philox has given.
    unsigned long long seed, position, count;
    union {
        curandState* states;
        // Philox has no state to keep but the count of each sequence's extra draws.
        unsigned long long* extra_draws;
    };
    void* out;
    double mean, deviation;
    long long kind;
};

// Stores these from a place on, as far as they lie in the output.
template <class T, class... More> __device__ void put(const Request& r, unsigned long long at, T first, More... more) {
    T values[] = {first, more...};
    for (unsigned k = 0; k <= sizeof...(more); k++) {
        if (at + k < r.count) static_cast<T*>(r.out)[at + k] = values[k];
    }
}

template <class T> __device__ T shaped(const Request& r, T z) {
    T value = z * T(r.deviation) + T(r.mean);
    return r.kind == log_normal || r.kind == log_normal_double ? exp(value) : value;
}

__global__ void generate_xorwow(Request r) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    unsigned each = r.kind == bits || r.kind == uniform || r.kind == uniform_double ? 1 : 2;
    curandState state = r.states[thread];
    for (auto at = (thread - r.position) % threads * each; at < r.count; at += threads * each) {
        if (r.kind == bits) put(r, at, curand(&state));
        else if (r.kind == uniform) put(r, at, curand_uniform(&state));
        else if (r.kind == uniform_double) put(r, at, curand_uniform_double(&state));
        else if (r.kind < uniform_double) {
            float2 z = curand_normal2(&state);
            put(r, at, shaped(r, z.x), shaped(r, z.y));
        } else {
            double2 z = curand_normal2_double(&state);
            put(r, at, shaped(r, z.x), shaped(r, z.y));
        }
    }
    r.states[thread] = state;
}

// Four results of one sequence, from this many draws on.
__device__ void philox_turn(const Request& r, unsigned sequence, unsigned long long draws, unsigned long long at) {
    curandStatePhilox4_32_10 state;
    curand_init(r.seed, sequence, draws, &state);
    if (r.kind == bits) {
        uint4 v = curand4(&state);
        put(r, at, v.x, v.y, v.z, v.w);
    } else if (r.kind == uniform) {
        float4 v = curand_uniform4(&state);
        put(r, at, v.x, v.y, v.z, v.w);
    } else if (r.kind == uniform_double) {
        double4 v = curand_uniform4_double(&state);
        put(r, at, v.x, v.y, v.z, v.w);
    } else if (r.kind < uniform_double) {
        float4 z = curand_normal4(&state);
        put(r, at, shaped(r, z.x), shaped(r, z.y), shaped(r, z.z), shaped(r, z.w));
    } else {
        double4 z = curand_normal4_double(&state);
        put(r, at, shaped(r, z.x), shaped(r, z.y), shaped(r, z.z), shaped(r, z.w));
    }
}

// The 65,536 sequences take turns, and each has a thread. A whole turn of doubles takes eight draws in place of four.
__global__ void generate_philox(Request r) {
    auto own = 1ull * blockIdx.x * blockDim.x + threadIdx.x, end = r.position % 4 + r.count;
    unsigned sequence = (r.position / 4 + own) % 65536;
    auto& extra = r.extra_draws[sequence];
    for (; 4 * own < end; own += 65536) {
        philox_turn(r, sequence, (r.position / 4 + own) / 65536 * 4 + extra, 4 * own - r.position % 4);
        if (r.kind >= uniform_double && 4 * own + 4 <= end) extra += 4;
    }
}
