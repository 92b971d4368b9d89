//! The two 8-bit formats. Their values come from the `float8` crate.

use super::conversions::Integer;
use crate::inputs::{every, integers, midpoints, pairs, scattered};
use crate::rounding::nearest;
use crate::table::Table;
use crate::word::Float;
use float8::{F8E4M3, F8E5M2};
use half::{bf16, f16};

pub fn fill(table: &mut Table) {
    table.include("cuda_fp8.h");
    table.exact("__nv_fp8_e4m3(a)", &scattered(10), F8E4M3::from_f32);
    table.exact("__nv_fp8_e5m2(a)", &scattered(18), F8E5M2::from_f32);
    format::<F8E4M3>(table, "e4m3");
    format::<F8E5M2>(table, "e5m2");
}

fn saturated<Q: Float>(value: f64) -> Q {
    let largest = Q::from_word(Q::LARGEST).wide();
    nearest(value.clamp(-largest, largest))
}

fn format<Q: Float>(table: &mut Table, name: &str) {
    let (ty, tag) = (Q::NAME, format!("__NV_{}", name.to_uppercase()));
    let (singles, doubles) = (midpoints::<Q, f32>(), midpoints::<Q, f64>());
    let encode = format!("{ty}(a)");
    table.exact(&encode, &singles, |a| saturated::<Q>(a.wide()));
    table.exact(&encode, &doubles, saturated::<Q>);
    table.exact(&encode, &every(), |a: f16| saturated::<Q>(a.wide()));
    table.exact(&encode, &every(), |a: bf16| saturated::<Q>(a.wide()));
    table.exact(&encode, &integers(), |a: i32| saturated::<Q>(a.into()));
    let overflowing =
        |from| format!("from_word<{ty}>(__nv_cvt_{from}_to_fp8(a, __NV_NOSAT, {tag}))");
    table.exact(overflowing("float"), &singles, |a| nearest::<Q>(a.wide()));
    table.exact(overflowing("double"), &doubles, nearest::<Q>);

    let all = every::<Q>();
    table.exact("float(a)", &all, |a| a.wide() as f32);
    table.exact("double(a)", &all, Q::wide);
    table.exact("__nv_bfloat16(a)", &all, |a| nearest::<bf16>(a.wide()));
    let raw = format!("__half(__nv_cvt_fp8_to_halfraw(a.__x, {tag}))");
    table.exact(raw, &all, |a| nearest::<f16>(a.wide()));
    table.exact("int(a)", &all, |a| i32::converted(a, "rz"));
    table.exact("(unsigned char)a", &all, |a| u8::converted(a, "rz"));
    table.exact("bool(a)", &all, |a| a.wide() != 0.0);

    let inputs = pairs(&scattered::<f32>(8), &scattered::<f32>(8));
    let byte = |x: f32| saturated::<Q>(x.wide()).to_word() as u32;
    let value = |x: f32| saturated::<Q>(x.wide()).wide() as f32;
    let two = format!("__nv_fp8x2_{name}(make_float2(a, b))");
    let four = format!("__nv_fp8x4_{name}(make_float4(b, 0, a, b))");
    table.exact(format!("{two}.__x"), &inputs, |(a, b)| (byte(a) | byte(b) << 8) as u16);
    table.exact(format!("{four}.__x"), &inputs, |(a, b)| byte(b) | byte(a) << 16 | byte(b) << 24);
    table.exact(format!("float2({two}).y"), &inputs, |(_, b)| value(b));
    table.exact(format!("float4({four}).z"), &inputs, |(a, _)| value(a));
}
