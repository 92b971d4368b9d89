// What every check's kernel starts with. It runs as two blocks of 128 threads.
#define BLOCK 128
#define THREADS 256
#define KERNEL extern "C" __global__ void check(const unsigned* in, unsigned* out)
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
// The thread's place in a row of results.
#define ROW(n) out[(n) * THREADS + THREAD]
