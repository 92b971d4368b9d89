// The sizes and alignments that CUDA's programming guide gives for the vector types. NVRTC checks
// the same assertions against its own types.
#define LAYOUTS(name, size, two, four)                                      \
    static_assert(sizeof(name##1) == size && alignof(name##1) == size);     \
    static_assert(sizeof(name##2) == 2 * size && alignof(name##2) == two);  \
    static_assert(sizeof(name##3) == 3 * size && alignof(name##3) == size); \
    static_assert(sizeof(name##4) == 4 * size && alignof(name##4) == four);

LAYOUTS(char, 1, 2, 4)
LAYOUTS(uchar, 1, 2, 4)
LAYOUTS(short, 2, 4, 8)
LAYOUTS(ushort, 2, 4, 8)
LAYOUTS(int, 4, 8, 16)
LAYOUTS(uint, 4, 8, 16)
LAYOUTS(float, 4, 8, 16)
LAYOUTS(long, 8, 16, 16)
LAYOUTS(ulong, 8, 16, 16)
LAYOUTS(longlong, 8, 16, 16)
LAYOUTS(ulonglong, 8, 16, 16)
LAYOUTS(double, 8, 16, 16)
