// Copies strided words into row-major order.

struct Axes {
    unsigned long long len[AXES], stride[AXES];  // The innermost first.
};

template <class Word>
__device__ void gather(unsigned long long count, int rank, const Axes& axes, const void* src, void* dst) {
    unsigned long long step = (unsigned long long)gridDim.x * blockDim.x;
    unsigned long long i = (unsigned long long)blockIdx.x * blockDim.x + threadIdx.x;
    for (; i < count; i += step) {
        unsigned long long rest = i, from = 0;
        for (int axis = 0; axis < rank - 1; ++axis) {
            from += rest % axes.len[axis] * axes.stride[axis];
            rest /= axes.len[axis];
        }
        from += rest * axes.stride[rank - 1];
        static_cast<Word*>(dst)[i] = static_cast<const Word*>(src)[from];
    }
}

#define GATHER(size, Word)                                                                    \
    extern "C" __global__ void gather##size(unsigned long long count, int rank, Axes axes,    \
                                            const void* src, void* dst) {                     \
        gather<Word>(count, rank, axes, src, dst);                                            \
    }

GATHER(1, unsigned char)
GATHER(2, unsigned short)
GATHER(4, unsigned)
GATHER(8, unsigned long long)
