// Kernels with one planted bug each, for 2 blocks of 64 threads and 128 items. The line that the
// checker must name ends in a mark.

#define ARGS const int* in, int* out, int n
#define T threadIdx.x
#define I int(blockIdx.x * blockDim.x + threadIdx.x)

__global__ void write_past_end(ARGS) {
    out[I + 1] = 1; // here
}

__global__ void read_before_start(ARGS) {
    int left = in[I - 1]; // here
    out[I] = left;
}

__global__ void atomic_past_end(ARGS) {
    if (I == 9) atomicAdd(out + n + 3, 1); // here
}

__global__ void copy_past_end(ARGS) {
    if (I == 0) memcpy(out + 1, in, n * sizeof(int)); // here
}

__global__ void past_a_new_array(ARGS) {
    int* own = new int[n];
    for (int i = 0; i <= n; i++) own[i] = i; // here
    out[I] = own[in[I]];
    delete[] own;
}

__global__ void null_pointer(ARGS) {
    int* target = n > 1 ? nullptr : out;
    target[3] = 1; // here
}

__device__ int table[16];
__device__ int at(const int* array, int index) {
    return array[index]; // here
}

__global__ void past_a_global(ARGS) {
    if (I == 0) out[0] = at(table, n / 8);
}

__global__ void shared_index_past_end(ARGS) {
    __shared__ int tile[63];
    tile[T] = in[I]; // here
    __syncthreads();
    out[I] = tile[0];
}

__global__ void shared_pointer_past_end(ARGS) {
    __shared__ int first[64], second[64];
    int* cursor = first + n / 128;
    second[T] = 0;
    cursor[T] = in[I]; // here
    __syncthreads();
    out[I] = first[1] + second[1];
}

__global__ void dynamic_past_end(ARGS) {
    extern __shared__ int dynamic[];
    dynamic[2 * T] = in[I]; // here
}

__global__ void misaligned_vector_read(ARGS) {
    if (I == 0) out[0] = reinterpret_cast<const int4*>(in + 1)->w; // here
}

__global__ void misaligned_vector_copy(ARGS) {
    if (I == 0) *reinterpret_cast<int4*>(out) = *reinterpret_cast<const int4*>(in + 2); // here
}

__global__ void misaligned_word_write(ARGS) {
    if (I == 0) *reinterpret_cast<int*>(reinterpret_cast<char*>(out) + 2) = n; // here
}

__global__ void misaligned_double(ARGS) {
    if (I == 0) reinterpret_cast<double*>(out + 3)[1] = n; // here
}

__global__ void misaligned_shared_vector(ARGS) {
    __shared__ float tile[64];
    if (T == 0) reinterpret_cast<float2*>(tile + (n - 127))->x = 2; // here
    __syncthreads();
    out[I] = tile[1];
}

__global__ void misaligned_shared_word(ARGS) {
    __shared__ char bytes[64];
    if (T == 0) *reinterpret_cast<int*>(bytes + (n - 127)) = 1; // here
    __syncthreads();
    out[I] = bytes[1];
}

__global__ void misaligned_dynamic(ARGS) {
    extern __shared__ int dynamic[];
    double* doubles = reinterpret_cast<double*>(dynamic + 1);
    if (T == 0) doubles[0] = n; // here
}

__global__ void missing_barrier_before_read(ARGS) {
    __shared__ int tile[64];
    tile[T] = in[I];
    out[I] = tile[T / 2]; // here
}

__global__ void missing_barrier_before_write(ARGS) {
    __shared__ int tile[64];
    tile[T] = in[I];
    __syncthreads();
    out[I] = tile[T | 1];
    tile[T] = 0; // here
}

__global__ void shared_sum_without_atomics(ARGS) {
    __shared__ int total;
    if (T == 0) total = 0;
    __syncthreads();
    total += in[I]; // here
    __syncthreads();
    out[I] = total;
}

__global__ void syncwarp_across_warps(ARGS) {
    __shared__ int tile[64];
    tile[T] = in[I];
    __syncwarp();
    out[I] = tile[T ^ 32]; // here
}

__global__ void global_sum_without_atomics(ARGS) {
    out[0] += in[I]; // here
}

__global__ void blocks_overlap(ARGS) {
    out[T] = in[I]; // here
}

__global__ void barrier_across_blocks(ARGS) {
    if (blockIdx.x == 0) out[I] = in[I];
    __syncthreads();
    if (blockIdx.x == 1) out[I] = out[T]; // here
}

__device__ int arrivals;

__global__ void counter_without_fence(ARGS) {
    if (T > 0) return;
    out[blockIdx.x] = in[I];
    if (atomicAdd(&arrivals, 1) == 1) out[2] = out[0]; // here
}

__global__ void half_initialised(ARGS) {
    __shared__ int tile[64];
    if (T < 32) tile[T] = in[I];
    __syncthreads();
    out[I] = tile[T]; // here
}

__global__ void counts_from_garbage(ARGS) {
    __shared__ int bins[4];
    atomicAdd(&bins[T % 4], 1); // here
    __syncthreads();
    out[I] = bins[0];
}

__global__ void left_by_an_earlier_block(ARGS) {
    extern __shared__ int dynamic[];
    if (blockIdx.x == 0) dynamic[T] = in[I];
    __syncthreads();
    out[I] = dynamic[T]; // here
}

__global__ void barrier_in_each_branch(ARGS) {
    if (T < 32) {
        __syncthreads(); // here
    } else {
        __syncthreads(); // other
    }
}

__global__ void uneven_loop(ARGS) {
    for (int round = 0; round < 2 - T / 48; round++) {
        __syncthreads(); // here
    }
    __syncthreads(); // other
}

__device__ void meet() { __syncthreads(); }

__global__ void barrier_in_a_helper(ARGS) {
    if (T % 2 == 0) {
        meet(); // here
    } else {
        meet(); // other
    }
}

__global__ void casts_away_const(ARGS) {
    const_cast<int*>(in)[I] = 0; // here
}

__global__ void atomic_on_input(ARGS) {
    if (I == 7) atomicAdd((int*)in + I, 1); // here
}

__global__ void clears_input(ARGS) {
    if (I == 0) memset((void*)(in + 2), 0, n); // here
}

__device__ __forceinline__ void meet_twice_removed() { meet(); }

__global__ void barrier_in_nested_calls(ARGS) {
    if (T < 40) {
        meet_twice_removed(); // here
    } else {
        meet_twice_removed(); // other
    }
}

// The flags make block 0 read first and write last, and order nothing, since there is no fence.
__global__ void first_reader_writes(ARGS) {
    volatile int* flags = out + 8;
    if (T > 0) return;
    while (*flags < blockIdx.x) {
    }
    out[1 + blockIdx.x] = out[0];
    *flags = blockIdx.x + 1;
    while (blockIdx.x == 0 && *flags < gridDim.x) {
    }
    if (blockIdx.x == 0) out[0] = 7; // here
}

__global__ void copies(ARGS) { out[I] = in[I]; }

__global__ void reads_fresh_heap(ARGS) {
    int* own = new int[2];
    own[n < 0] = 1;
    out[I] = own[n > 0]; // here
}

__global__ void past_a_local_array(ARGS) {
    int own[4] = {};
    int* cursor = own + in[0];
    cursor[n / 16] = 1; // here
    out[I] = own[in[1]];
}

__global__ void prints_a_number_as_text(ARGS) {
    printf("%s", reinterpret_cast<char*>(size_t(n))); // here
}

__global__ void late_read_past_end(ARGS) { out[I] = in[I + 1]; }

__global__ void late_read_before_start(ARGS) { out[I] = in[n - 2 - int(I)]; }

// As assembly, the read has no type whose alignment the compiler could test.
__global__ void late_misaligned_read(ARGS) {
    const char* at = (const char*)&in[I] + (I == 20 * 64 + 5);
    asm("ld.u32 %0, [%1];" : "=r"(out[I]) : "l"(at));
}
