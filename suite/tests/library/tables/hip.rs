//! HIP's spellings, which must work on the CPU and on NVIDIA.

use super::atomics::update;
use super::warp::{VALUE, bits, run_of, value};
use crate::inputs::{integers, scattered};
use crate::table::Table;

pub fn fill(table: &mut Table) {
    for header in ["runtime", "fp16", "bf16", "bfloat16", "fp8", "complex", "cooperative_groups"] {
        table.include(&format!("hip/hip_{header}.h"));
    }
    table.include("hip/hip_math_constants.h");
    table.declare(VALUE);
    let lanes = table.lanes;
    let warp = |a| run_of(a, lanes);

    table.by_rank("hipThreadIdx_x + hipBlockDim_x * hipThreadIdx_y + hipBlockIdx_z", |a| a);
    table.by_rank("__lane_id()", |a| a % lanes);
    table.by_rank("__lanemask_lt()", |a| bits(warp(a), |r| r < a));
    table.by_rank("word(__activemask())", |a| bits(warp(a), |_| true));
    table.by_rank("__shfl(a, 5)", |a| warp(a).start + 5);
    table.by_rank("__shfl_xor(a * 0.5, warpSize / 2)", |a| f64::from(a ^ (lanes / 2)) * 0.5);
    table.by_rank("__shfl_up(a, 1)", |a| a - u32::from(a % lanes != 0));
    table.by_rank("__shfl_down(a, 1, 4)", |a| a + u32::from(a % 4 != 3));
    table.by_rank("word(__ballot(value(a) > 0))", |a| bits(warp(a), |r| value(r) > 0));
    table.by_rank("word(__ballot_sync(~0ull, a % 3))", |a| bits(warp(a), |r| r % 3 != 0));
    table.by_rank("!!__any(a == 70)", |a| warp(a).contains(&70));
    table.by_rank("!!__all(a != 70)", |a| !warp(a).contains(&70));
    table.by_rank("word m = 0; if (a % 3 == 0) m = __ballot(a % 2); m", |a| {
        bits(warp(a), |r| a % 3 == 0 && r % 6 == 3)
    });
    table.by_rank("cooperative_groups::this_thread_block().thread_rank()", |a| a);

    let small = [2, -5];
    let vector = "float3 v = make_float3(1, 2, a); v += v * 2 - 1 / make_float3(1, 1, 2); -v.z";
    table.exact(vector, &small, |a: i32| 0.5 - 3.0 * a as f32);
    let compared = "int4 v = make_int4(1, 2, 3, a); (~v << 1 | 1) == -v * 2 - 1 && v != -v";
    table.exact(compared, &[-2, -5], |_: i32| true);
    let product = "hipCimag(hipCmul(make_hipDoubleComplex(a, 1), make_hipDoubleComplex(2, 3)))";
    table.exact(product, &small, |a| f64::from(3 * a + 2));
    table.exact("__bfloat162float(__hip_bfloat16(a) * __hip_bfloat16(3))", &small, |a| {
        3.0 * a as f32
    });
    table.exact("float(__hip_fp8_e4m3(a * 1000.0f))", &small, |a| 448.0 * a.signum() as f32);
    table.exact("HIP_PI_F", &small, |_| std::f32::consts::PI);

    // 1 + 2^-8 is halfway between two bfloat16s, and so is 1 + 3 * 2^-8.
    let nearest = |a: i32| [1.0f32, 1.0, 1.0078125, 1.015625][a as usize];
    table.exact("float(hip_bfloat16(1 + a / 256.0f))", &[0, 1, 2, 3], nearest);
    table.exact("float(hip_bfloat16(1 + a / 256.0f, hip_bfloat16::truncate))", &[3], |_: i32| {
        nearest(2)
    });
    let older = "hip_bfloat16 x(a), y(2); x *= y; x++; x > y ? float(-x / y) : 0.0f";
    table.exact(older, &small, |a| if a > 0 { -(a as f32) - 0.5 } else { 0.0 });
    table.exact("__bitextract_u32(0xabcd, 4 * a, 8)", &[1, 2], |a: i32| {
        [0, 0xbc_u32, 0xab][a as usize]
    });
    table.exact("word(__bitinsert_u64(0xffff, 0x125, 36 * a, 8))", &[0, 1], |a: i32| {
        [0xff25_u64, 0x250_0000_ffff][a as usize]
    });
    table.exact(
        "__lastbit_u32_u64(uchar(a))",
        &[0, 40],
        |a: i32| if a == 0 { u32::MAX } else { 3 },
    );
    let hinted = "int x, y = a; __builtin_nontemporal_store(__builtin_nontemporal_load(&y), &x); x";
    table.exact(hinted, &small, |a| a);
    table.exact("long long start = wall_clock64(); wall_clock64() >= start", &small, |_| true);
    let asked = "bool(__HIP_ARCH_HAS_WARP_SHUFFLE__ && __HIP_ARCH_HAS_DOUBLES__)";
    table.exact(asked, &small, |_| true);

    update(table, "unsafeAtomicMax(p, b)", &scattered(5), f32::max);
    update(table, "atomicMin(p, b)", &scattered(5), f32::min);
    update(table, "atomicMax(p, b)", &scattered(5), f64::max);
    update(table, "unsafeAtomicAdd(p, b)", &scattered(5), |a: f32, b| a + b);
    update(table, "atomicExch(p, b)", &scattered(5), |_, b: f64| b);
    update(table, "atomicCAS(p, b, 7.0f)", &scattered(5), |a: f32, b| if a == b { 7.0 } else { a });
    update(table, "atomicSub(p, b)", &integers(), usize::wrapping_sub);
}
