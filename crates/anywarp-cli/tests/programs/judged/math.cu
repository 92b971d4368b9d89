// The math functions that PTX calls, against the host's long doubles. It prints each one that is too far out.
#include "show.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

template <class T, class F> __global__ void apply(const T* x, const T* y, T* out, F f) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    out[at] = f(x[at], y[at]);
}

constexpr int COUNT = 8192;

// Special values, numbers of every size, and ordinary ones.
template <class T> std::vector<T> inputs(int seed) {
    using Limits = std::numeric_limits<T>;
    const T special[] = {0, -T(0), 1, -1, 0.5, -2, 3, 1.5, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), Limits::denorm_min(), Limits::max()};
    std::mt19937_64 random(seed);
    std::vector<T> all;
    for (int at = 0; at < 169; at++) all.push_back(special[seed ? at / 13 : at % 13]);
    while (all.size() < COUNT) {
        int kind = random() % 4, most = Limits::max_exponent;
        T unit = T(int64_t(random()) * 0x1p-63);
        all.push_back(kind ? unit * (kind == 1 ? 1 : kind == 2 ? 6 : 100) : std::ldexp(unit, int(random() % (2 * most + 20)) - most - 20));
    }
    return all;
}

int failures;

// `ulps` is the limit in units of the last place. A result smaller than `least` counts as that large.
template <class T, class F, class G> void check(const char* name, double ulps, double least, F f, G exact) {
    static std::vector<T> x = inputs<T>(0), y = inputs<T>(1);
    static T *dx = uploaded(x), *dy = uploaded(y), *out = uploaded(x);
    apply<<<COUNT / 256, 256>>>(dx, dy, out, f);
    std::vector<T> got = fetched(out, COUNT);
    for (int at = 0; at < COUNT; at++) {
        long double wanted = exact(x[at], y[at]);
        long double size = std::max<long double>({fabsl(wanted), least, std::numeric_limits<T>::min()});
        double error = fabsl(got[at] - wanted) / ldexpl(std::numeric_limits<T>::epsilon(), ilogbl(size));
        bool is_same = got[at] == T(wanted) && (wanted != 0 || least || std::signbit(got[at]) == std::signbit(wanted));
        if (is_same || std::isnan(got[at]) && std::isnan(wanted) || error <= ulps && wanted != 0) continue;
        std::printf("%s(%a, %a) of %zu bytes is %a, and not %La\n", name, double(x[at]), double(y[at]), sizeof(T), double(got[at]), wanted);
        failures++;
        return;
    }
}

template <class T> void all() {
#define CHECK(ulps, least, ours, theirs) \
    check<T>(#ours, ulps, least, [] __device__(T x, T y) -> T { int n; return ours; }, [](long double x, long double y) -> long double { int n; return theirs; })
#define ONE(name, ulps) CHECK(ulps, 0, name(x), name##l(x))
#define TWO(name, ulps) CHECK(ulps, 0, name(x, y), name##l(x, y))
    ONE(sin, 2); ONE(cos, 2); ONE(tan, 4); ONE(asin, 3); ONE(acos, 3); ONE(atan, 2);
    ONE(sinh, 3); ONE(cosh, 2); ONE(tanh, 3); ONE(asinh, 3); ONE(acosh, 4); ONE(atanh, 3);
    ONE(exp, 2); ONE(exp2, 2); ONE(exp10, 2); ONE(expm1, 2); ONE(log, 1); ONE(log2, 2); ONE(log10, 2); ONE(log1p, 1);
    ONE(cbrt, 4); ONE(erf, 3); ONE(erfc, 5); ONE(tgamma, 10); ONE(logb, 0);
    TWO(pow, 4); TWO(atan2, 3); TWO(hypot, 3); TWO(fmod, 0); TWO(remainder, 0);
    CHECK(6, 0, lgamma(fabs(x)), lgammal(fabsl(x)));
    CHECK(16, 1, lgamma(x), lgammal(x));
    CHECK(0, 0, remquo(x, y, &n), remquol(x, y, &n));
    CHECK(0, 0, frexp(x, &n), frexpl(x, &n));
    CHECK(0.5, 0, ldexp(x, int(fmin(fmax(y, T(-300)), T(300)))), ldexpl(x, fminl(fmaxl(y, -300), 300)));
    CHECK(0, 0, nextafter(x, y), std::nextafter(T(x), T(y)));
    // Near their zeros these have only an absolute bound, which for doubles is CUDA's 5e-12.
    const double bessel = sizeof(T) == 4 ? 20 : 20000;
    CHECK(bessel, 1, j0(x), j0l(x)); CHECK(bessel, 1, j1(x), j1l(x)); CHECK(bessel, 1, jn(7, x), jnl(7, x));
    CHECK(bessel, 1, y0(x), y0l(x)); CHECK(bessel, 1, y1(x), y1l(x)); CHECK(bessel, 1, yn(3, x), ynl(3, x));
}

int main() {
    all<float>();
    all<double>();
    SHOW(failures);
}
