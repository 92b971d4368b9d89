// Powers, logarithms and angles in double precision, to within a few units in the last place.
namespace __anywarp_support {

#define INLINE __device__ inline __attribute__((always_inline))
#define SHARED __device__ __attribute__((noinline))
#define fma __builtin_fma
#define fabs __builtin_fabs
#define sqrt __builtin_sqrt
#define rint __builtin_rint
#define copysign __builtin_copysign

using u64 = unsigned long long;
constexpr double INF = __builtin_inf(), NOT_A_NUMBER = __builtin_nan("");

// A number with twice a double's precision.
struct Pair {
    double high, low;
};

INLINE Pair sum(double a, double b) {
    double total = a + b, part = total - a;
    return {total, (a - (total - part)) + (b - part)};
}
INLINE Pair times(Pair a, Pair b) {
    double high = a.high * b.high;
    return {high, fma(a.high, b.high, -high) + (a.high * b.low + a.low * b.high)};
}

INLINE u64 bits(double x) { return __builtin_bit_cast(u64, x); }
INLINE double two_to(int n) { return __builtin_bit_cast(double, u64(n + 1023) << 52); }
INLINE bool is_ordinary(double x) { return x != 0 && fabs(x) < INF; }

SHARED double frexp(double x, int* exponent) {
    *exponent = 0;
    if (!is_ordinary(x)) return x;
    if (fabs(x) < 0x1p-1022) x *= 0x1p54, *exponent = -54;
    *exponent += int(bits(x) >> 52 & 0x7ff) - 1022;
    return __builtin_bit_cast(double, (bits(x) & ~(0x7ffull << 52)) | 1022ull << 52);
}

// Only the last product can round.
SHARED double ldexp(double x, long long by) {
    int own;
    x = frexp(x, &own);
    int n = own + int(by < -4000 ? -4000 : by > 4000 ? 4000 : by);
    n = n < -1100 ? -1100 : n > 1100 ? 1100 : n;
    return x * two_to(n / 2) * two_to(n - n / 2);
}

// The sum of x^k / (k + first)! for k up to `count`, times first!.
template <int First, int Count> INLINE double factorial_series(double x) {
    double total = 1;
#pragma unroll
    for (int k = Count; k > 0; k--) total = fma(total, x * (1.0 / (k + First)), 1);
    return total;
}

SHARED double exp(Pair x) {
    if (!(fabs(x.high) < 800)) return x.high < 0 ? 0 : x.high * INF;
    double n = rint(x.high * LOG2_E), r = fma(-n, LN2, x.high) + fma(-n, LN2_REST, x.low);
    return ldexp(1 + fma(r * r, factorial_series<2, 12>(r) / 2, r), int(n));
}
INLINE double exp(double x) { return exp(Pair{x, 0}); }
INLINE double exp2(double x) { return exp(times({x, 0}, {LN2, LN2_REST})); }
INLINE double exp10(double x) { return exp(times({x, 0}, {LN10, LN10_REST})); }

SHARED double expm1(double x) {
    if (x == 0) return x;
    return fabs(x) < 0.75 ? fma(x * x, factorial_series<2, 16>(x) / 2, x) : exp(x) - 1;
}

// For a positive, finite number: 2 atanh((m - 1) / (m + 1)), where m is its fraction.
SHARED Pair long_log(double x) {
    int n;
    double m = frexp(x, &n);
    if (m < 0.7071067811865476) m *= 2, n--;
    Pair below = sum(m, 1), s = {(m - 1) / below.high, 0};
    s.low = (fma(-s.high, below.high, m - 1) - s.high * below.low) / below.high;
    Pair square = times(s, s), cube = times(square, s), third = times(cube, {TWO_THIRDS, TWO_THIRDS_REST});
    double tail = 0;
#pragma unroll
    for (int k = 27; k >= 5; k -= 2) tail = fma(tail, square.high, 2.0 / k);
    Pair whole = times({double(n), 0}, {LN2, LN2_REST});
    Pair first = sum(2 * s.high, third.high), all = sum(whole.high, first.high);
    return sum(all.high, all.low + first.low + whole.low + 2 * s.low + third.low + tail * square.high * cube.high);
}

SHARED double log(double x, double factor = 1, double factors_rest = 0) {
    if (!(x > 0 && x < INF)) return x == 0 ? -INF : x < 0 ? NOT_A_NUMBER : x;
    Pair result = times(long_log(x), {factor, factors_rest});
    return result.high + result.low;
}
INLINE double log2(double x) { return log(x, LOG2_E, LOG2_E_REST); }
INLINE double log10(double x) { return log(x, LOG10_E, LOG10_E_REST); }

SHARED double log1p(double x) {
    Pair whole = sum(1, x);
    if (fabs(x) < 0x1p-54) return x;
    if (!(whole.high > 0 && x < INF)) return log(whole.high);
    Pair result = long_log(whole.high);
    return result.high + (result.low + whole.low / whole.high);
}

SHARED double pow(double x, double y) {
    if (x == 1 || y == 0 || x == -1 && fabs(y) == INF) return 1;
    if (x != x || y != y) return x + y;
    bool is_whole = rint(y) == y, is_odd = is_whole && rint(y / 2) != y / 2;
    double size = fabs(x), sign = is_odd ? copysign(1.0, x) : 1;
    if (!is_ordinary(x) || fabs(y) == INF) return sign * ((size > 1) == (y > 0) ? INF : 0);
    return x < 0 && !is_whole ? NOT_A_NUMBER : sign * exp(times(long_log(size), {y, 0}));
}

SHARED double cbrt(double x) {
    if (!is_ordinary(x)) return x;
    int n;
    double size = frexp(fabs(x), &n);
    size = ldexp(size, n % 3);
    double root = exp(log(size) / 3);
    Pair cube = times(times({root, 0}, {root, 0}), {root, 0});
    return copysign(ldexp(root - (cube.high - size + cube.low) / (3 * root * root), n / 3), x);
}

SHARED double hypot(double x, double y) {
    if (fabs(x) == INF || fabs(y) == INF) return INF;
    double most = __builtin_fmax(fabs(x), fabs(y)), scale = most > 0x1p500 ? 0x1p-600 : most < 0x1p-500 ? 0x1p600 : 1;
    x *= scale, y *= scale;
    return sqrt(fma(x, x, y * y)) / scale;
}

// What is left of a size after the nearest number of quarter turns, and that number's last two bits.
SHARED double reduced(double x, int* quarters) {
    if (x < 0x1p20) {
        double n = rint(x / HALF_PI);
        *quarters = int(n);
        return fma(-n, HALF_PI_LAST, fma(-n, HALF_PI_REST, fma(-n, HALF_PI, x)));
    }
    // The 192 bits of 2/π that matter are multiplied by the whole of x, and the product's top two count quarters.
    int start = int(bits(x) >> 52) - 1075 + 62, word = start / 64, shift = start % 64;
    u64 whole = (bits(x) & ~0ull >> 12) | 1ull << 52, w[3];
    for (int k = 0; k < 3; k++) w[k] = TWO_OVER_PI[word + k] << shift | TWO_OVER_PI[word + k + 1] >> 1 >> (63 - shift);
    using Wide = unsigned __int128;
    Wide product = (Wide(whole * w[0]) << 64) + Wide(whole) * w[1] + (Wide(whole) * w[2] >> 64);
    *quarters = int((product + (Wide(1) << 125)) >> 126);
    __int128 rest = __int128(product << 2);
    double high = double((long long)(rest >> 75)) * 0x1p-53, low = double(u64(rest >> 22) & ~0ull >> 11) * 0x1p-106;
    Pair turn = sum(high, low);
    turn = times({turn.high, turn.low + double(u64(rest) & ~0ull >> 42) * 0x1p-128}, {HALF_PI, HALF_PI_REST});
    return turn.high + turn.low;
}

// The sine of a size and so many more quarter turns.
SHARED double sine(double x, int more) {
    if (!(x < INF)) return x - x;
    int quarters;
    double r = reduced(x, &quarters), square = r * r, total = 1;
    quarters += more;
#pragma unroll
    for (int k = 18; k >= 4; k -= 2) total = fma(total * square, quarters & 1 ? -1.0 / (k * (k - 1)) : -1.0 / (k * (k + 1)), 1);
    double value = quarters & 1 ? fma(total * square, -0.5, 1) : fma(total * square * (-1.0 / 6), r, r);
    return quarters & 2 ? -value : value;
}
INLINE double sin(double x) { return copysign(1.0, x) * sine(fabs(x), 0); }
INLINE double cos(double x) { return sine(fabs(x), 1); }
INLINE double tan(double x) { return sin(x) / cos(x); }

SHARED double atan2(double y, double x) {
    if (x != x || y != y) return x + y;
    double a = fabs(y), b = fabs(x), t = a == b ? a != 0 : a < b ? a / b : b / a;
    int eighths = int(t * 8 + 0.25);
    double near = eighths / 8.0, r = (t - near) / fma(t, near, 1), total = 0;
#pragma unroll
    for (int k = 19; k >= 3; k -= 2) total = fma(total, -r * r, 1.0 / k);
    double angle = ATAN_OF_EIGHTHS[eighths] + fma(total * r * r, -r, r);
    if (a > b) angle = HALF_PI - (angle - HALF_PI_REST);
    return copysign(bits(x) >> 63 ? PI - (angle - 2 * HALF_PI_REST) : angle, y);
}
INLINE double atan(double x) { return atan2(x, 1); }
INLINE double asin(double x) { return atan2(x, sqrt(fma(-x, x, 1))); }
INLINE double acos(double x) { return atan2(sqrt(fma(-x, x, 1)), x); }

// Half of e^x, which may fit where that doesn't.
INLINE double half_exp(double x) {
    Pair less = sum(x, -LN2);
    return exp(Pair{less.high, less.low - LN2_REST});
}
INLINE double cosh(double x) {
    double half = half_exp(fabs(x));
    return half + 0.25 / half;
}
INLINE double sinh(double x) {
    double t = expm1(fabs(x));
    return copysign(fabs(x) > 40 ? half_exp(fabs(x)) : (t + t / (t + 1)) / 2, x);
}
INLINE double tanh(double x) {
    double t = expm1(2 * fabs(x));
    return copysign(fabs(x) > 20 ? 1 : t / (t + 2), x);
}
INLINE double asinh(double x) {
    double a = fabs(x);
    return copysign(a > 0x1p28 ? log(a) + LN2 : log1p(a + a * a / (1 + sqrt(fma(a, a, 1)))), x);
}
INLINE double acosh(double x) {
    double t = x - 1;
    return x < 1 ? NOT_A_NUMBER : x > 0x1p28 ? log(x) + LN2 : log1p(t + sqrt(fma(t, t, 2 * t)));
}
INLINE double atanh(double x) {
    double a = fabs(x);
    return copysign(log1p(2 * a / (1 - a)) / 2, x);
}

// Long division, in which every step is exact. `quotient` gets the last bits.
SHARED double divided(double x, double y, int* quotient, bool to_nearest) {
    *quotient = 0;
    if (!(fabs(x) < INF && fabs(y) > 0)) return NOT_A_NUMBER;
    int top, bottom;
    double rest = fabs(x), by = fabs(y);
    unsigned count = 0;
    frexp(rest, &top), frexp(by, &bottom);
    for (int place = rest >= by ? top - bottom : -1; place >= 0; place--) {
        double part = ldexp(by, place);
        count = 2 * count + (rest >= part);
        if (rest >= part) rest -= part;
    }
    if (to_nearest && (rest > by - rest || rest == by - rest && count % 2)) rest -= by, count++;
    *quotient = (x < 0) == (y < 0) ? int(count & 0x7fffffff) : -int(count & 0x7fffffff);
    return copysign(1.0, x) * rest;
}

} // namespace __anywarp_support

