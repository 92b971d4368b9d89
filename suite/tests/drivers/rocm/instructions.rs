//! Which instructions AMD's compiler makes of the device library, and how many.

use super::compiler::{program, with_each_rocm};
use anywarp_compile::{Listing, Program};
use anywarp_rocm_sys::hiprtc::*;
use anywarp_suite::{Outcome, RUNNABLE_ROCM, Suite, instructions, need_clang, with_rocm};
use std::ffi::CString;
use std::ptr::{null, null_mut};

/// A type, an expression, and the same with AMD's own header where that spells it otherwise.
const SMALL_KERNELS: &[(&str, &str, Option<&str>)] = &[
    ("__half2", "__hfma2(x[0], x[1], x[2])", None),
    ("__half", "__hfma(x[0], x[1], x[2])", None),
    ("__half", "__hmax(x[0], x[1])", None),
    (
        "__half2",
        "__hmax2(x[0], x[1])",
        Some("__half2(__hmax(x[0].x, x[1].x), __hmax(x[0].y, x[1].y))"),
    ),
    ("__half", "hexp(x[0])", None),
    ("__half", "hsqrt(x[0])", None),
    ("int", "__dp4a(x[0], x[1], x[2])", Some("__builtin_amdgcn_sdot4(x[0], x[1], x[2], false)")),
    ("float", "__fadd_rz(x[0], x[1])", Some("__ocml_add_rtz_f32(x[0], x[1])")),
];

pub fn add(suite: &mut Suite) {
    with_each_rocm!(suite;
        small_kernels_are_as_short_as_amds_own, rounded_operations_stay_exact,
        difference_keeps_its_absolute_value, clock_has_64_bits, route_through_ptx_uses_the_same_instructions,
        narrowed_product_keeps_the_sign_of_zero
    );
}

fn kernel(name: &str, ty: &str, value: &str) -> String {
    format!("extern \"C\" __global__ void {name}({ty}* x) {{ x[0] = {value}; }}\n")
}

/// The assembly that hiprtc makes of a text with its own header.
fn listing_with_amds_header(text: String) -> Outcome<String> {
    // As for our own listings, these make it that of a code object.
    let options = "--offload-arch=gfx942 -mcode-object-version=5 -fgpu-rdc -fno-gpu-rdc -mllvm \
        -amdgpu-internalize-symbols -E -Xclang -S -Xclang -mno-link-builtin-bitcode-postopt";
    let (text, options) =
        (CString::new(text)?, options.split(' ').map(CString::new).collect::<Result<Vec<_>, _>>()?);
    let (mut program, mut len, options) =
        (null_mut(), 0, Vec::from_iter(options.iter().map(|it| it.as_ptr())));
    // SAFETY: the strings outlive the calls, and the buffer has the size that hiprtc has given.
    unsafe {
        hiprtcCreateProgram(&mut program, text.as_ptr(), c"k.hip".as_ptr(), 0, null(), null());
        assert_eq!(
            hiprtcCompileProgram(program, options.len() as i32, options.as_ptr()),
            HIPRTC_SUCCESS
        );
        hiprtcGetBitcodeSize(program, &mut len);
        let mut listing = vec![0u8; len];
        hiprtcGetBitcode(program, listing.as_mut_ptr().cast());
        hiprtcDestroyProgram(&mut program);
        Ok(String::from_utf8(listing)?)
    }
}

fn small_kernels_are_as_short_as_amds_own() -> Outcome {
    let (mut ours, mut theirs) = (String::from("#include <cuda_fp16.h>\n"), String::new());
    for (at, &(ty, value, amds)) in SMALL_KERNELS.iter().enumerate() {
        ours += &kernel(&format!("k{at}"), ty, value);
        theirs += &kernel(&format!("k{at}"), ty, amds.unwrap_or(value));
    }
    let ours = program(&ours, &[]).list(&"gfx942".parse()?, &[], Listing::Isa)?;
    let theirs = listing_with_amds_header(theirs)?;
    for (at, (_, value, _)) in SMALL_KERNELS.iter().enumerate() {
        let [own, amds] = [&ours, &theirs].map(|it| instructions(it, &format!("k{at}")));
        println!("{value}: {} and {}", own.len(), amds.len());
        assert!(4 * own.len() <= 5 * amds.len(), "{value} is {own:#?}, and AMD's {amds:#?}");
    }
    Ok(())
}

/// The instructions of a kernel, without their operands.
fn opcodes(ty: &str, value: &str, target: &str, fast_math: bool) -> Outcome<String> {
    let text =
        format!("#include <cuda_fp16.h>\n#include <hip/hip_runtime.h>\n{}", kernel("k", ty, value));
    let source = anywarp_code::Source { fast_math, ..program(&text, &[]).source().clone() };
    let listing = Program::new(source).list(&target.parse()?, &[], Listing::Isa)?;
    Ok(Vec::from_iter(instructions(&listing, "k").iter().filter_map(|it| it.split(' ').next()))
        .join(" "))
}

fn rounded_operations_stay_exact() -> Outcome {
    let fused = opcodes("__half2", "x[0] * x[1] + x[2]", "gfx942", false)?;
    let apart = opcodes("__half2", "__hadd2_rn(__hmul2_rn(x[0], x[1]), x[2])", "gfx942", false)?;
    assert!(fused.contains("v_pk_fma_f16") && !apart.contains("fma"), "{fused}\n{apart}");
    // An exact quotient ends with a correction, and an exact root is refined by fused products.
    for (plain, rounded, sign) in [
        ("x[0] / x[1]", "__fdiv_rn(x[0], x[1])", "v_div_fixup"),
        ("sqrtf(x[0])", "__fsqrt_rn(x[0])", "v_fma"),
    ] {
        let (fast, exact) =
            (opcodes("float", plain, "gfx942", true)?, opcodes("float", rounded, "gfx942", true)?);
        assert!(!fast.contains(sign) && exact.contains(sign), "{fast}\n{exact}");
    }
    Ok(())
}

/// With the fault, each half is one subtraction, and nothing compares.
fn difference_keeps_its_absolute_value() -> Outcome {
    let found =
        opcodes("unsigned", "__vsadu2(x[threadIdx.x], x[threadIdx.x + 1])", "gfx942", false)?;
    assert!(["v_cmp", "v_max", "v_sad"].iter().any(|it| found.contains(it)), "{found}");
    Ok(())
}

fn clock_has_64_bits() -> Outcome {
    for (target, reading) in
        [("gfx942", "s_memtime"), ("gfx1030", "s_memrealtime"), ("gfx1100", "s_sendmsg_rtn_b64")]
    {
        let found = opcodes("long long", "clock64()", target, false)?;
        assert!(found.contains(reading), "{target}: {found}");
    }
    Ok(())
}

fn route_through_ptx_uses_the_same_instructions() -> Outcome {
    need_clang()?;
    let lane = r#"[] { int it; asm("mov.u32 %0, %%laneid;" : "=r"(it)); return it; }()"#;
    for (ty, value, instruction) in [
        ("float", "atomicAdd(x + 1, x[2])", "global_atomic_add_f32"),
        ("long long", "wall_clock64()", "s_memrealtime"),
        ("int", "__smid()", "s_getreg_b32"),
    ] {
        for value in [value.to_owned(), format!("{value} + {lane}")] {
            let found = opcodes(ty, &value, "gfx942", false)?;
            assert!(found.contains(instruction), "{value}: {found}");
        }
    }
    Ok(())
}

/// The instruction that multiplies and narrows at once adds +0, which makes -0 positive.
fn narrowed_product_keeps_the_sign_of_zero() -> Outcome {
    let found = opcodes("float", "__half_as_short(__float2half(x[1] * x[2]))", "gfx942", false)?;
    assert!(found.contains("v_cvt_f16_f32") && !found.contains("mix"), "{found}");
    Ok(())
}
