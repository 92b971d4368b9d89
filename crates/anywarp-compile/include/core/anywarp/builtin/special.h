// The special functions that CUDA adds to C's: the inverse and scaled error functions, the normal
// distribution and the modified Bessel functions. The float forms compute in double.
#ifndef ANYWARP_BUILTIN_SPECIAL_H
#define ANYWARP_BUILTIN_SPECIAL_H

#include <anywarp/builtin/math.h>
#include <anywarp/portable/directed.h>

inline double erfcx(double x) {
    if (x > 25) {
        // erfc is about to underflow, and the asymptotic series has long been exact.
        double ratio = -0.5 / x / x, term = 1, total = 1;
        for (int k = 1; k < 9; k++) total += term *= (2 * k - 1) * ratio;
        return total * (M_2_SQRTPI / 2) / x;
    }
    if (x < -27) return HUGE_VAL;
    // exp magnifies the rounding error of the square, so that error is put back.
    double square = __anywarp::unfused(x * x);
    return exp(square) * erfc(x) * (1 + fma(x, x, -square));
}

namespace __anywarp {

// Solves erf(x) = y for |y| <= 1/2 by Newton's method.
inline double invert_erf(double y) {
    double x = y / M_2_SQRTPI;
    for (int step = 0; step < 5 && fabs(y) > 1e-9; step++) {
        x -= (erf(x) - y) * exp(x * x) / M_2_SQRTPI;
    }
    return x;
}

// Solves erfc(x) = y for y <= 1/2. On log erfc, which is concave and never underflows, Newton's
// method converges from any start.
inline double invert_erfc(double y) {
    if (!(y > 0)) return y == 0 ? HUGE_VAL : double(NAN);
    double target = log(y), x = sqrt(-target - 0.5 * log(1 - M_PI * target));
    for (int step = 0; step < 5; step++) {
        double scaled = erfcx(x);
        double error = y > 1e-300 ? log(erfc(x) / y) : log(scaled) - fma(x, x, target);
        x += error * scaled / M_2_SQRTPI;
    }
    return x;
}

// I0 or I1 of |x|: the power series, then the asymptotic one where that is exact.
inline double modified_bessel(int order, double x) {
    x = fabs(x);
    if (!(x < 720)) return x + HUGE_VAL;
    long double total = 1, term = 1;
    if (x < 25) {
        for (int k = 1; term > total * 1e-19; k++) {
            total += term *= 0.25L * x * x / (k * (k + order));
        }
        return double(order ? total * x / 2 : total);
    }
    for (int k = 1; k < 25; k++) {
        total += term *= ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8.0L * k * x);
    }
    double root = exp(x / 2);
    return double(total * root / sqrt(2 * M_PI * x) * root);
}

} // namespace __anywarp

inline double erfinv(double y) {
    if (fabs(y) <= 0.5) return __anywarp::invert_erf(y);
    return copysign(__anywarp::invert_erfc(1 - fabs(y)), y);
}

inline double erfcinv(double y) { return y < 0.5 ? __anywarp::invert_erfc(y) : erfinv(1 - y); }

inline double normcdf(double x) {
    double z = __anywarp::unfused(-x * M_SQRT1_2), value = erfc(z) / 2;
    if (!(z > 1 && z < 28)) return value;
    // In the tail erfc magnifies the rounding error of its argument about 2z times.
    double lost = fma(-x, M_SQRT1_2, -z) + x * 4.8336466567264565e-17;
    return value - value * lost * (2 * z + 1 / z);
}

inline double normcdfinv(double p) { return -M_SQRT2 * erfcinv(2 * p); }
inline double cyl_bessel_i0(double x) { return __anywarp::modified_bessel(0, x); }
inline double cyl_bessel_i1(double x) { return copysign(__anywarp::modified_bessel(1, x), x); }

#define ANYWARP_THROUGH_DOUBLE(name)                                 \
    inline float name##f(float x) { return float(name(double(x))); } \
    ANYWARP_FLOAT_OVERLOAD(name)
ANYWARP_THROUGH_DOUBLE(erfcx)
ANYWARP_THROUGH_DOUBLE(erfinv)
ANYWARP_THROUGH_DOUBLE(erfcinv)
ANYWARP_THROUGH_DOUBLE(normcdf)
ANYWARP_THROUGH_DOUBLE(normcdfinv)
ANYWARP_THROUGH_DOUBLE(cyl_bessel_i0)
ANYWARP_THROUGH_DOUBLE(cyl_bessel_i1)
#undef ANYWARP_THROUGH_DOUBLE

#endif
