// The error, gamma and Bessel functions, in double precision.
namespace __anywarp_support {

INLINE double bell(double x) { return exp(times({-x, 0}, {x, 0})); }

// For sizes below 1, by a series whose terms all have one sign.
SHARED double small_erf(double x) {
    double total = 1;
    for (int k = 41; k >= 3; k -= 2) total = fma(total, 2 * x * x / k, 1);
    return 2 / ROOT_PI * x * total * bell(x);
}

// For a half and more, by Laplace's continued fraction.
SHARED double large_erfc(double x) {
    if (x > 28) return 0;
    double rest = x;
    for (int k = 12 + int(220 / (x * x)); k > 0; k--) rest = x + 0.5 * k / rest;
    return bell(x) / (ROOT_PI * rest);
}

INLINE double erf(double x) { return !(fabs(x) >= 1) ? small_erf(x) : copysign(1 - large_erfc(fabs(x)), x); }
INLINE double erfc(double x) { return x >= 0.5 ? large_erfc(x) : 1 - erf(x); }

// log Γ(2 + z), for z from -1/2 to 1/2.
SHARED double lgamma_near_two(double z) {
    double total = 0;
    for (int k = sizeof ZETAS / sizeof *ZETAS; k-- > 0;) total = fma(total, -z, ZETAS[k]);
    return z * fma(total, z, 1 - EULER);
}

// sin(πx), which is exactly zero at the integers.
INLINE double sin_of_half_turns(double x) {
    double whole = rint(x);
    return (rint(whole / 2) == whole / 2 ? 1 : -1) * sin(PI * (x - whole));
}

// Γ(x) is this times the exponential of `*log_part`, for a positive x that isn't huge.
SHARED double gamma_in_parts(double x, double* log_part) {
    Pair product = {x < 0.5 ? 1 / x / (x + 1) : x < 1.5 ? 1 / x : 1, 0};
    for (; x > 2.5; x--) product = times(product, {x - 1, 0});
    *log_part = lgamma_near_two(x - (x < 0.5 ? 0 : x < 1.5 ? 1 : 2));
    return product.high < INF ? product.high + product.low : INF;
}

SHARED double positive_lgamma(double x) {
    if (x < 0.5) return lgamma_near_two(x) - log1p(x) - log(x);
    if (x < 1.5) return lgamma_near_two(x - 1) - log(x);
    double rest, r = 1 / x, s = r * r;
    if (x < 20) return log(gamma_in_parts(x, &rest)) + rest;
    double tail = r * (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680 - s / 1188))));
    return fma(x - 0.5, log(x) - 1, LOG_ROOT_2PI - 0.5 + tail);
}

INLINE double lgamma(double x) {
    if (fabs(x) == INF || x <= 0 && rint(x) == x) return INF;
    if (fabs(x) < 0x1p-60) return -log(fabs(x));
    return x < 0 ? log(PI / fabs(x * sin_of_half_turns(x))) - positive_lgamma(-x) : positive_lgamma(x);
}

SHARED double tgamma(double x) {
    if (x < 0 && rint(x) == x || x != x) return NOT_A_NUMBER;
    if (fabs(x) < 0x1p-60) return 1 / x;
    if (x > 172) return INF;
    if (x < -171) return copysign(exp(lgamma(x)), sin_of_half_turns(x));
    double rest, size = gamma_in_parts(fabs(x), &rest);
    size *= exp(rest);
    return x > 0 ? size : PI / (-x * sin_of_half_turns(x)) / size;
}

// J and Y of order 0 or 1, by Hankel's expansion, for x from 25 on.
SHARED Pair far_bessel(int order, double x) {
    double term = 1, p = 1, q = 0;
    for (int k = 1; k < 26; k++) {
        term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8.0 * k) / x;
        (k % 2 ? q : p) += k & 2 ? -term : term;
    }
    double s = sin(x), c = cos(x), scale = 1 / (ROOT_PI * sqrt(x));
    double cosine = order ? s - c : c + s, sine = order ? -s - c : s - c;
    return {scale * (p * cosine - q * sine), scale * (p * sine + q * cosine)};
}

// J of any order by Miller's recurrence downwards, and Y of order 0 or 1 by Neumann's series of the same terms.
SHARED Pair near_bessel(int order, double x) {
    double most = __builtin_fmax(order, x), above = 0, here = 0x1p-500, wanted = 0, total = 0, even = 0, odd = 0, first = 0;
    for (int k = int(most + 20 + 6 * sqrt(most)); k > 0; k--) {
        int half = k / 2;
        double signed_here = half % 2 ? -here : here;
        if (k == order) wanted = here;
        if (k == 1) first = here;
        else if (k % 2) odd += signed_here * k / (1.0 * half * (half + 1));
        else total += 2 * here, even += signed_here / half;
        double below = 2 * k / x * here - above, scale = fabs(below) > 0x1p500 ? 0x1p-500 : 1;
        above = here * scale, here = below * scale;
        wanted *= scale, total *= scale, even *= scale, odd *= scale, first *= scale;
    }
    total += here;
    double shift = log(x / 2) + EULER, y = order ? (shift - 1) * first - here / x - odd : shift * here - 2 * even;
    return {(order ? wanted : here) / total, y / total / HALF_PI};
}

// From two orders to a later one.
INLINE double upwards(int order, double x, double below, double here) {
    for (int k = 1; k < order && fabs(here) < INF; k++) {
        double above = 2.0 * k / x * here - below;
        below = here, here = above;
    }
    return order ? here : below;
}

SHARED double jn(int order, double x) {
    if (order < 0 || x != x) return NOT_A_NUMBER;
    double size = fabs(x), sign = order % 2 ? copysign(1.0, x) : 1, leading = 1;
    if (size == INF || order > 2 * size + 1000) return 0 * sign;
    if (size < 0x1p-30) {
        for (int k = 1; k <= order; k++) leading *= size / (2 * k);
        return sign * leading;
    }
    if (size < 25 || order > size) return sign * near_bessel(order, size).high;
    return sign * upwards(order, size, far_bessel(0, size).high, far_bessel(1, size).high);
}

SHARED double yn(int order, double x) {
    if (order < 0 || !(x > 0 && x < INF)) return order < 0 ? NOT_A_NUMBER : x == 0 ? -INF : x > 0 ? 0 : NOT_A_NUMBER;
    if (x < 0x1p-40) return upwards(order, x, (log(x) - LN2 + EULER) / HALF_PI, -1 / HALF_PI / x);
    auto of = [=](int k) { return (x < 25 ? near_bessel(k, x) : far_bessel(k, x)).low; };
    return upwards(order, x, of(0), of(1));
}

} // namespace __anywarp_support

