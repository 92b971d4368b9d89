// Each thread reads the texture at a point, whose last coordinate is a layer where there are layers.
#define READ(name, T, ...)                                                       \
    __global__ void name(cudaTextureObject_t t, const float4* points, uint4* out) { \
        int i = blockIdx.x * blockDim.x + threadIdx.x;                           \
        float4 p = points[i];                                                    \
        T value = __VA_ARGS__;                                                   \
        memcpy(out + i, &value, sizeof value);                                   \
    }
READ(linear, float4, tex1Dfetch<float4>(t, __float2int_rz(p.x)))
READ(line, float, tex1D<float>(t, p.x))
READ(plane, float4, tex2D<float4>(t, p.x, p.y))
READ(volume, float2, tex3D<float2>(t, p.x, p.y, p.z))
READ(lines, float, tex1DLayered<float>(t, p.x, int(p.w)))
READ(planes, float, tex2DLayered<float>(t, p.x, p.y, int(p.w)))
READ(cube, float, texCubemap<float>(t, p.x, p.y, p.z))
READ(cubes, float, texCubemapLayered<float>(t, p.x, p.y, p.z, int(p.w)))
READ(gather, float4, tex2Dgather<float4>(t, p.x, p.y, 1))
READ(level, float, tex2DLod<float>(t, p.x, p.y, p.w))
READ(integers, int4, tex2D<int4>(t, p.x, p.y))
READ(bytes, uchar4, tex2D<uchar4>(t, p.x, p.y))
READ(shorts, short2, ([&] { short2 both; tex2D(&both, t, p.x, p.y); return both; }()))
