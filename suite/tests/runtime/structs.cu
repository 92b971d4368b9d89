// Each kernel adds up its struct's fields with different weights, so a misplaced one shows.
#include <cuda_fp16.h>

struct Mixed { int count; float scale; };
__global__ void mixed(Mixed s, float* out) { *out = s.count + 10 * s.scale; }
__global__ void mixed_buffer(const Mixed* s, float* out) { *out = s->count + 10 * s->scale; }
__constant__ Mixed settings;
__global__ void mixed_global(float* out) { *out = settings.count + 10 * settings.scale; }

namespace shapes {
template <class T> struct Size { T rowCount, columnCount; };
}
using Size = shapes::Size<int>;
__global__ void size(Size s, float* out) { *out = s.rowCount + 10 * s.columnCount; }

typedef struct { float3 origin; Mixed parts[6]; } Nested;
__global__ void nested(Nested s, float* out) { *out = s.origin.z + 10 * s.parts[5].scale; }

enum Mode { slow, fast };
struct Padded { bool is_on; double weight; Mode mode; int pad; __half bias[2]; char tag[4]; };
__global__ void padded(Padded s, float* out) { *out = s.is_on + 10 * s.weight + 100 * s.mode; }

struct Span { const float* data; size_t length; };
__global__ void span(Span s, float* out) { *out = s.data[s.length - 1]; }

struct Widths { short a, b; int c; };
__global__ void widths(Widths s, float* out) { *out = s.a + 10 * s.b + 100 * s.c; }

struct Tail { double value; int first, second; };
__global__ void tail(Tail s, float* out) { *out = s.value + 10 * s.first + 100 * s.second; }

__global__ void vector(float2 s, float* out) { *out = s.x + 10 * s.y; }

// The fields of these can't be learnt.
class Private { int n; float x; public: __device__ float sum() const { return n + 10 * x; } };
union Either { int n[2]; float x[2]; };
struct Bits { int n : 8; int rest : 24; float x; };
struct Derived : Mixed {};
struct Holder { Private inner; float last; };
__global__ void unknown(Private a, Either b, Bits c, Derived d, float* out) {
    *out = a.sum() + b.n[0] + c.n + d.count;
}
__global__ void holder(Holder s, float* out) { *out = s.inner.sum() + 100 * s.last; }
