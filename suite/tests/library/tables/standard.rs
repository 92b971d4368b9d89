//! The standard headers. The CPU compiles `standard.cu` against the system's, which shows that its
//! assertions are right; NVRTC compiles it against the stand-ins.

use crate::inputs::{pairs, triples};
use crate::table::Table;
use std::f64::consts;

pub fn fill(table: &mut Table) {
    table.declare(include_str!("../kernels/standard.cu"));
    table.declare(include_str!("../kernels/layouts.cu"));
    let small = Vec::from_iter(-4..5i32);
    let (two, three) = (pairs(&small, &small), triples(&small, &small));
    table.exact("std::min(a, b)", &two, |(a, b)| a.min(b));
    table.exact("std::max({a, b, c})", &three, |(a, b, c)| a.max(b).max(c));
    table.exact("std::clamp(a, -1, 2)", &small, |a| a.clamp(-1, 2));
    table.exact("std::swap(a, b); 10 * a + b", &two, |(a, b)| 10 * b + a);
    table.exact("std::make_pair(a, b) < std::make_pair(b, c)", &three, |(a, b, c)| (a, b) < (b, c));
    table.exact("std::tie(a, b, c) >= std::tie(b, a, a)", &three, |(a, b, c)| {
        (a, b, c) >= (b, a, a)
    });
    table.exact("std::tie(a, std::ignore) = std::make_tuple(b, 1.5); a", &two, |(_, b)| b);
    table.exact("auto [x, y] = std::make_tuple(a, b); x - y", &two, |(a, b)| a - b);
    table.exact("auto [x, y] = std::array{a, b}; x - y", &two, |(a, b)| a - b);
    table.exact("std::apply(std::minus<>(), std::make_pair(a, b))", &two, |(a, b)| a - b);
    table.exact("cuda::std::array<int, 2> v{a, b}; v[c & 1]", &three, |(a, b, c)| {
        [a, b][(c & 1) as usize]
    });
    table.exact("offsetof(checks::plain, value)", &small, |_| 8usize);
    let sorted = [-3, 0, 0, 2];
    let search = |name| format!("int v[] = {{-3, 0, 0, 2}}; int(std::{name}(v, v + 4, a) - v)");
    table.exact(search("lower_bound"), &small, |a| sorted.partition_point(|&x| x < a) as i32);
    table.exact(search("upper_bound"), &small, |a| sorted.partition_point(|&x| x <= a) as i32);

    let mut double = |name: &str, value: f64| table.exact(name, &[0], |_: i32| value);
    double("M_PI", consts::PI);
    double("M_E", consts::E);
    double("M_LOG2E", consts::LOG2_E);
    double("M_LOG10E", consts::LOG10_E);
    double("M_LN2", consts::LN_2);
    double("M_LN10", consts::LN_10);
    double("M_PI_2", consts::FRAC_PI_2);
    double("M_PI_4", consts::FRAC_PI_4);
    double("M_1_PI", consts::FRAC_1_PI);
    double("M_2_PI", consts::FRAC_2_PI);
    double("M_2_SQRTPI", consts::FRAC_2_SQRT_PI);
    double("M_SQRT2", consts::SQRT_2);
    double("M_SQRT1_2", consts::FRAC_1_SQRT_2);
    double("-HUGE_VAL", f64::NEG_INFINITY);
    double("CUDART_PI", consts::PI);
    double("CUDART_L2T", consts::LOG2_10);
    double("CUDART_NAN", f64::NAN);
    double("std::numeric_limits<double>::lowest()", f64::MIN);
    double("std::numeric_limits<double>::min()", f64::MIN_POSITIVE);
    double("std::numeric_limits<double>::epsilon()", f64::EPSILON);
    let mut float = |name: &str, value: f32| table.exact(name, &[0], |_: i32| value);
    float("NAN", f32::NAN);
    float("CUDART_INF_F", f32::INFINITY);
    float("CUDART_PI_F", std::f32::consts::PI);
    float("FLT_EPSILON", f32::EPSILON);
    float("std::numeric_limits<float>::denorm_min()", f32::from_bits(1));
    float("cuda::std::numeric_limits<float>::max()", f32::MAX);
}
