// A thread for each texel. Each becomes twice itself, plus its place.
#define UPDATE(name, T, ...)                                                             \
    __global__ void update##name(cudaSurfaceObject_t s) {                                \
        int x = threadIdx.x * sizeof(T), y = threadIdx.y, z = threadIdx.z;               \
        T old = surf##name##read<T>(s, __VA_ARGS__);                                     \
        surf##name##write(T(2 * old + threadIdx.x + 10 * y + 100 * z), s, __VA_ARGS__);  \
    }
UPDATE(1D, int, x)
UPDATE(2D, int, x, y)
UPDATE(3D, int, x, y, z)
UPDATE(1DLayered, int, x, z)
UPDATE(2DLayered, int, x, y, z)
UPDATE(Cubemap, int, x, y, z)

// One thread, on a surface of 4 by 3 words.
__global__ void edges(cudaSurfaceObject_t s, int* out) {
    out[0] = surf2Dread<int>(s, -8, 1, cudaBoundaryModeClamp);
    out[1] = surf2Dread<int>(s, 20, 7, cudaBoundaryModeClamp);
    out[2] = surf2Dread<int>(s, 16, 0, cudaBoundaryModeZero);
    out[3] = surf2Dread<unsigned char>(s, 4, 0);
    int2 both;
    surf2Dread(&both, s, 8, 1);
    out[4] = both.y;
    surf2Dwrite(77, s, 40, -9, cudaBoundaryModeClamp);
    surf2Dwrite(88, s, -4, 0, cudaBoundaryModeZero);
}

__global__ void step(cudaTextureObject_t from, cudaSurfaceObject_t to) {
    surf1Dwrite(tex1D<int>(from, threadIdx.x - 1.0f) + 1, to, 4 * threadIdx.x);
}

// It takes long enough that the host gets ahead of it.
__global__ void slowly(cudaTextureObject_t from, int* out) {
    for (long long start = clock64(); clock64() - start < 3000000;) {}
    *out = tex1Dfetch<int>(from, 1);
}

struct Stored {
    hipTextureObject_t texture;
};
__global__ void stored(Stored it, int* out) { *out = tex1Dfetch<int>(it.texture, 2); }
__global__ void takes_int(int) {}
