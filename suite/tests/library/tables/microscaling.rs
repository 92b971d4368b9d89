//! The floats of 4 and 6 bits, and E8M0, their scale. The references search each format's few values.

use crate::inputs::scattered;
use crate::table::Table;

pub fn fill(table: &mut Table) {
    table.include("cuda_fp4.h");
    finite(table, "fp4", 2, 1);
    finite(table, "fp6", 2, 3);
    finite(table, "fp6", 3, 2);
    scales(table);
}

/// Each value and each midpoint, with the floats beside them, in both signs; and what lies outside.
fn around(values: &[f32]) -> Vec<f32> {
    let middles = values.windows(2).map(|two| two[0] / 2.0 + two[1] / 2.0);
    let near = values.iter().copied().chain(middles).flat_map(|x| [x.next_down(), x, x.next_up()]);
    let outside = [f32::NAN, f32::INFINITY, f32::MAX, 0.0];
    near.chain(outside).flat_map(|x| [x, -x]).chain(scattered::<f32>(6)).collect()
}

fn finite(table: &mut Table, fp: &str, exponent: u32, mantissa: u32) {
    let (sign, steps) = (1u32 << (exponent + mantissa), 1 << mantissa);
    let values = Vec::from_iter((0..sign).map(|code| {
        let (power, fraction) = ((code / steps) as i32, (code % steps) as f32 / steps as f32);
        let bias = (1 << (exponent - 1)) - 1;
        (f32::from(power > 0) + fraction) * 2f32.powi(power.max(1) - bias)
    }));
    let with_sign = |x: f32, code: u32| match x.is_nan() {
        true => sign - 1,
        false => code + u32::from(x.is_sign_negative()) * sign,
    };
    let below = |x: f32| values.iter().rposition(|&it| it <= x.abs()).unwrap_or(0);
    let nearest = |x: f32| {
        let (low, high) = (below(x), (below(x) + 1).min(values.len() - 1));
        let middle = (values[low] + values[high]) / 2.0;
        let is_up = x.abs() > middle || x.abs() == middle && low % 2 == 1;
        with_sign(x, if is_up { high } else { low } as u32)
    };
    let value = |code: u32| values[(code % sign) as usize] * if code < sign { 1.0 } else { -1.0 };

    let (name, inputs) = (format!("e{exponent}m{mantissa}"), around(&values));
    let (ty, tag) = (format!("__nv_{fp}_{name}"), format!("__NV_{}", name.to_uppercase()));
    table.exact(format!("unsigned({ty}(a).__x)"), &inputs, nearest);
    table.exact(format!("unsigned({ty}(double(a)).__x)"), &inputs, nearest);
    let cut = format!("unsigned(__nv_cvt_float_to_{fp}(a, {tag}, cudaRoundZero))");
    table.exact(cut, &inputs, |a| with_sign(a, below(a) as u32));
    let codes = Vec::from_iter(0..2 * sign);
    table.exact(format!("{ty} x; x.__x = a; float(x)"), &codes, value);
    table.exact(format!("{ty} x; x.__x = a; int(x)"), &codes, |a| value(a) as i32);
    let (two, stride) =
        (format!("__nv_{fp}x2_{name}(make_float2(1, a))"), if fp == "fp4" { 4 } else { 8 });
    table.exact(format!("unsigned({two}.__x)"), &inputs, |a| nearest(1.0) | nearest(a) << stride);
    let four = format!("float4(__nv_{fp}x4_{name}(make_float4(1, 2, a, 3))).z");
    table.exact(four, &inputs, |a| value(nearest(a)));
}

fn scales(table: &mut Table) {
    let values = Vec::from_iter((0..255).map(|code| 2f64.powi(code - 127) as f32));
    let inputs = around(&values);
    let up = |x: f32| values.iter().position(|&it| it >= x.abs()).unwrap_or(255) as u32;
    let down = |x: f32| values.iter().rposition(|&it| it <= x.abs()).unwrap_or(0) as u32;
    let or_nan = |x: f32, code: u32| if x.is_nan() { 255 } else { code };
    let convert = |options| format!("unsigned(__nv_cvt_float_to_e8m0(a, {options}))");
    table.exact("unsigned(__nv_fp8_e8m0(a).__x)", &inputs, |a| or_nan(a, up(a).min(254)));
    table.exact(convert("__NV_NOSAT, cudaRoundPosInf"), &inputs, up);
    table.exact(convert("__NV_SATFINITE, cudaRoundZero"), &inputs, |a| or_nan(a, down(a)));
    let value = |code: u32| values.get(code as usize).copied().unwrap_or(f32::NAN);
    table.exact("__nv_fp8_e8m0 x; x.__x = a; float(x)", &Vec::from_iter(0..256), value);
}
