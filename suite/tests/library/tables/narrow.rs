//! half and bfloat16, alone and in pairs.

use super::conversions::{Integer, all_integers, both_ways};
use super::math::{greatest, least};
use crate::inputs::{between, every, floats, integers, midpoints, pairs, scattered, triples};
use crate::rounding::{Exact, MODES, nearest};
use crate::table::Table;
use crate::word::Float;
use half::{bf16, f16};

type Operation = fn(f64, f64) -> Exact;
type Relation = fn(&f64, &f64) -> bool;
type Function = fn(f64) -> f64;

pub fn half(table: &mut Table) {
    table.include("cuda_fp16.h");
    table.exact("__float2half(a)", &midpoints::<f16, f32>(), f16::from_f32);
    family::<f16>(table, "half");
}

pub fn bfloat16(table: &mut Table) {
    table.include("cuda_bf16.h");
    table.exact("__float2bfloat16(a)", &midpoints::<bf16, f32>(), bf16::from_f32);
    table.exact("__nv_bfloat16(a)", &every(), |a: f16| bf16::from_f32(a.to_f32()));
    table.exact("__half(a)", &every(), |a: bf16| f16::from_f32(a.to_f32()));
    family::<bf16>(table, "bfloat16");
}

pub fn switches(table: &mut Table) {
    table.declare(include_str!("../kernels/switches.cu"));
    // HIP's versions of the last two must give way as well.
    table.include("hip/hip_runtime.h");
    let inputs = [(f16::from_f32(6.0), f16::from_f32(2.0))];
    table.exact("a + b", &inputs, |(a, b)| a - b);
    table.exact("(make_half2(a, a) + make_half2(a, b)).y", &inputs, |(a, b)| a * b);
    table.exact("(make_float2(1, a) + make_float2(1, 2)).y", &[3.0], |a: f32| a + 2.0);
    let raise = "float* p = reinterpret_cast<float*>(in); atomicMax(p, 2.0f); *p";
    table.exact(raise, &[1.0, 3.0], |a: f32| a.max(2.0));
}

fn family<H: Float>(table: &mut Table, name: &str) {
    table.declare(&format!("using H = {0}; using H2 = {0}2; using Raw = {0}_raw;\n", H::NAME));
    table.declare("static_assert(sizeof(H) == 2 && sizeof(H2) == 4 && alignof(H2) == 4);\n");
    conversions::<H>(table, name);
    packing::<H>(table, name);
    arithmetic::<H>(table);
    comparisons::<H>(table);
    functions::<H>(table);
}

fn conversions<H: Float>(table: &mut Table, name: &str) {
    let all = every::<H>();
    table.exact(format!("__{name}2float(a)"), &all, |a| a.wide() as f32);
    table.exact(format!("__double2{name}(a)"), &midpoints::<H, f64>(), nearest::<H>);
    for mode in MODES {
        let reference = |a: f32| Exact::of(a.into()).round::<H>(mode);
        table.exact(format!("__float2{name}_{mode}(a)"), &midpoints::<H, f32>(), reference);
    }
    all_integers::<H>(table, name);
    both_ways::<H, i16>(table, name, "short");
    both_ways::<H, u16>(table, name, "ushort");

    table.exact("H h = a; h", &midpoints::<H, f64>(), nearest::<H>);
    table.exact("H h; h = a; h", &integers(), |a: i64| Exact::integer(a.into()).round::<H>("rn"));
    table.exact("H(a)", &every(), |a: u8| nearest::<H>(a.into()));
    table.exact("double d = a; d", &all, H::wide);
    table.exact("unsigned n = a; n", &all, |a| u32::converted(a, "rz"));
    table.exact("(signed char)a", &all, |a| i8::converted(a, "rz"));
    table.exact("bool(a)", &all, |a| a.wide() != 0.0);
    table.exact("Raw raw = a; raw.x", &all, |a| a.to_word() as u16);
    table.exact("volatile H v; v = Raw(a); H(Raw(v))", &all, |a| a);
}

fn packing<H: Float>(table: &mut Table, name: &str) {
    let inputs = pairs(&scattered::<H>(4), &scattered::<H>(4));
    // Each gives a pair, and the digits say which of `a` and `b` its halves hold.
    for (pair, halves) in [
        (format!("make_{name}2(a, b)"), [0, 1]),
        (format!("__halves2{name}2(a, b)"), [0, 1]),
        (format!("__floats2{name}2_rn(a, b)"), [0, 1]),
        (format!("__float22{name}2_rn(__{name}22float2(p))"), [0, 1]),
        (format!("__float2{name}2_rn(b)"), [1, 1]),
        (format!("__{name}2{name}2(b)"), [1, 1]),
        (format!("__low2{name}2(p)"), [0, 0]),
        (format!("__high2{name}2(p)"), [1, 1]),
        (format!("__lows2{name}2(p, H2(b, b))"), [0, 1]),
        (format!("__highs2{name}2(p, H2(b, a))"), [1, 0]),
        (format!("H2(__high2{name}(p), __low2{name}(p))"), [1, 0]),
        ("H2(__high2float(p), __low2float(p))".into(), [1, 0]),
        ("H2(p.y, p.x)".into(), [1, 0]),
        ("__lowhigh2highlow(p)".into(), [1, 0]),
    ] {
        let bits = format!("H2 p(a, b); (void)p; unsigned(to_word<H2>({pair}))");
        table.exact(bits, &inputs, |(a, b)| {
            let [low, high] = halves.map(|which: usize| [a, b][which].to_word() as u32);
            low | high << 16
        });
    }
}

fn arithmetic<H: Float>(table: &mut Table) {
    let inputs = pairs(&floats::<H>(), &floats::<H>());
    let saturate = |x: H| nearest::<H>(if x.wide() > 0.0 { x.wide().min(1.0) } else { 0.0 });
    let operations: [(_, _, Operation); 3] = [
        ("add", '+', Exact::sum),
        ("sub", '-', |a, b| Exact::sum(a, -b)),
        ("mul", '*', Exact::product),
    ];
    for (name, op, exact) in operations {
        let rounded = |(a, b): (H, H)| exact(a.wide(), b.wide()).round::<H>("rn");
        for call in [
            format!("a {op} b"),
            format!("a {op}= b"),
            format!("__h{name}_rn(a, b)"),
            format!("(H2(b, a) {op} H2(a, b)).y"),
            format!("__h{name}2_rn(H2(a, b), H2(b, a)).x"),
        ] {
            table.exact(call, &inputs, rounded);
        }
        let saturated = format!("__habs(__h{name}2_sat(H2(b, a), H2(a, b)).y)");
        table.exact(saturated, &inputs, |x| saturate(rounded(x)));
    }
    // NVIDIA's division goes through an approximate reciprocal.
    let moderate = pairs(&scattered::<H>(6), &scattered::<H>(6));
    for call in ["a / b", "__h2div(H2(b, a), H2(a, b)).y"] {
        table.near::<_, H>(call, &moderate, 0.51, |(a, b)| a.wide() / b.wide());
    }
    let values = floats::<H>();
    table.exact("a++; ++a; --a", &between::<H>(8.0, 13.0), |a| nearest::<H>(a.wide() + 1.0));
    table.exact("__habs2(-H2(a, a)).y", &values, |a| nearest::<H>(a.wide().abs()));
    table.exact("-a", &scattered::<H>(4), |a| nearest::<H>(-a.wide()));

    // A tiny addend decides the ties among the products.
    let inputs = [triples(&values, &values), triples(&scattered(2), &values)].concat();
    let fused = |(a, b, c): (H, H, H)| Exact::sum(a.wide() * b.wide(), c.wide()).round::<H>("rn");
    table.exact("__hfma(a, b, c)", &inputs, fused);
    table.exact("__hfma2(H2(c, a), H2(a, b), H2(b, c)).y", &inputs, fused);
    table.exact("__habs(__hfma_sat(a, b, c))", &inputs, |x| saturate(fused(x)));
    table.exact("__habs(__hfma_relu(a, b, c))", &inputs, |x| {
        nearest::<H>(if fused(x).wide() <= 0.0 { 0.0 } else { fused(x).wide() })
    });
    let complex = "H2 z = __hcmadd(H2(1, 2), H2(3, a), H2(5, 6)); 100 * float(z.x) + float(z.y)";
    table.exact(complex, &[4, -7], |a: i32| (100 * (3 - 2 * a + 5) + (a + 6 + 6)) as f32);
}

fn comparisons<H: Float>(table: &mut Table) {
    let inputs = pairs(&floats::<H>(), &floats::<H>());
    let relations: [(_, _, Relation); 6] = [
        ("eq", "==", f64::eq),
        ("ne", "!=", f64::ne),
        ("lt", "<", f64::lt),
        ("le", "<=", f64::le),
        ("gt", ">", f64::gt),
        ("ge", ">=", f64::ge),
    ];
    let unordered = |(a, b): (H, H)| a.wide().is_nan() || b.wide().is_nan();
    for (name, op, relation) in relations {
        let holds = |(a, b): (H, H)| relation(&a.wide(), &b.wide());
        table.exact(format!("a {op} b"), &inputs, holds);
        for (u, if_nan) in [("", false), ("u", true)] {
            let holds = |x| if unordered(x) { if_nan } else { holds(x) };
            let both = "(H2(a, b), H2(b, b))";
            table.exact(format!("__h{name}{u}(a, b)"), &inputs, holds);
            table.exact(format!("__hb{name}{u}2{both}"), &inputs, |(a, b)| {
                holds((a, b)) && holds((b, b))
            });
            table.exact(format!("__h{name}{u}2{both}.x"), &inputs, |x| {
                nearest::<H>(u8::from(holds(x)).into())
            });
            table.exact(format!("__h{name}{u}2_mask{both}"), &inputs, |(a, b)| {
                (0xffff * u32::from(holds((a, b)))) | (0xffff_0000 * u32::from(holds((b, b))))
            });
        }
    }
    for (name, pick) in [("min", least as fn(H, H) -> H), ("max", greatest)] {
        table.exact(format!("__h{name}(a, b)"), &inputs, |(a, b)| pick(a, b));
        table.exact(format!("__h{name}2(H2(b, a), H2(b, b)).y"), &inputs, |(a, b)| pick(a, b));
        table.exact(format!("__h{name}2_nan(H2(b, a), H2(b, b)).y"), &inputs, |(a, b)| {
            if unordered((a, b)) { nearest(f64::NAN) } else { pick(a, b) }
        });
    }
    table.exact("__hisnan(a)", &every::<H>(), |a| a.wide().is_nan());
    table.exact("__hisinf(a)", &every::<H>(), |a| {
        i32::from(a.wide().is_infinite()) * a.wide().signum() as i32
    });
}

fn functions<H: Float>(table: &mut Table) {
    let values = [scattered::<H>(3), between(0.0, 1.0)].concat();
    let functions: [(_, _, Function); 15] = [
        ("trunc", 0.0, libm::trunc),
        ("ceil", 0.0, libm::ceil),
        ("floor", 0.0, libm::floor),
        ("rint", 0.0, libm::rint),
        ("sqrt", 1.0, libm::sqrt),
        ("rsqrt", 1.0, |x| 1.0 / x.sqrt()),
        ("rcp", 1.0, f64::recip),
        ("exp", 1.0, libm::exp),
        ("exp2", 1.0, libm::exp2),
        ("exp10", 1.0, libm::exp10),
        ("log", 1.0, libm::log),
        ("log2", 1.0, libm::log2),
        ("log10", 1.0, libm::log10),
        ("sin", 1.0, libm::sin),
        ("cos", 1.0, libm::cos),
    ];
    for (name, ulps, reference) in functions {
        // Each half of a pair is computed by itself.
        for call in [format!("h{name}(a)"), format!("h2{name}(H2(8, a)).y")] {
            table.near::<H, H>(call, &values, ulps, |a| reference(a.wide()));
        }
    }
}
