//! Structs whose fields differ from the kernel's are refused, and those that only look different run.
//!
//! Each kernel of `structs.cu` writes one `float`, and reads only what it is given here.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::{compile, one_thread};
use anywarp::ErrorKind::InvalidArgument;
use anywarp::vector::{Float2, Float3};
use anywarp::{
    AnyBitPattern, Device, DeviceCopy, DevicePtr, DeviceRepr, KernelArg, Module, NoUninit, Stream,
    arg,
};
use anywarp_code::{Bundle, Origin, Source};
use anywarp_compile::Program;
use anywarp_suite::{
    Outcome, Suite, assert_fails, device_tests, isolated_with, need_hiprtc, need_nvrtc,
    need_program, tests,
};

const KERNELS: &str = include_str!("structs.cu");

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        other_fields_are_refused, buffers_and_globals_are_held_to_their_fields, other_spellings_launch,
        unknown_fields_leave_size_and_alignment,
    );
    tests!(suite; only_structs_cost_a_compilation);
    for target in ["cpu", "sm_90", "gfx942"] {
        suite.test(&format!("structs::bundle_has_the_fields::{target}"), move || {
            bundle_has_the_fields(target)
        });
    }
    suite.test("structs::bundle_has_the_fields::clang", || {
        let prepare =
            |child: &mut std::process::Command| Ok(_ = child.env("CXX", need_program("clang++")?));
        isolated_with(prepare, || bundle_has_the_fields("cpu")).map(drop)
    });
}

/// A value of a new struct with these fields.
macro_rules! value {
    ($(#[$repr:meta])? $($name:ident: $ty:ty = $value:expr),*) => {{
        #[derive(Clone, Copy, DeviceCopy, DeviceRepr)]
        #[repr(C)]
        $(#[$repr])?
        struct Given { $($name: $ty),* }
        Given { $($name: $value),* }
    }};
}

#[derive(Clone, Copy, AnyBitPattern, DeviceCopy, DeviceRepr, NoUninit)]
#[repr(C)]
struct Mixed {
    count: i32,
    scale: f32,
}

#[derive(Clone, Copy, AnyBitPattern, DeviceCopy, DeviceRepr, NoUninit)]
#[repr(C)]
struct Swapped(f32, i32);

#[derive(Clone, Copy, DeviceCopy, DeviceRepr)]
#[repr(C)]
struct Generic<T, const N: usize> {
    r#type: [T; N],
}

const MIXED: Mixed = Mixed { count: 1, scale: 2.0 };

struct Rig(Stream, Module);

impl Rig {
    fn new(device: &Device) -> Outcome<Self> {
        compile(device, KERNELS).map(|(stream, module)| Self(stream, module))
    }

    /// Launches twice, since the second time takes the quick check, which must agree.
    fn run(&self, kernel: &str, value: impl KernelArg + Copy) -> anywarp::Result<f32> {
        let (kernel, mut out) = (self.1.function(kernel)?, self.0.alloc_zeros::<f32>(1)?);
        let [first, second] =
            [(); 2].map(|()| unsafe { self.0.launch(&kernel, one_thread(), (value, &mut out)) });
        assert_eq!(first.is_ok(), second.is_ok());
        second.and_then(|_| Ok(self.0.download(&out)?[0]))
    }

    #[track_caller]
    fn refuses(&self, kernel: &str, value: impl KernelArg + Copy, why: &str) {
        assert_fails(
            self.run(kernel, value),
            InvalidArgument,
            &["argument 0 (`s`)", "other fields", why],
        );
    }
}

fn other_fields_are_refused(device: &Device) -> Outcome {
    let rig = Rig::new(device)?;
    // That a right type has passed doesn't let a wrong one through.
    assert_eq!(rig.run("mixed", MIXED)?, 21.0);
    rig.refuses(
        "mixed",
        Swapped(2.0, 1),
        "C++ has `count` (i32) at byte 0, where Rust has `0` (f32) at byte 0",
    );
    rig.refuses(
        "mixed",
        value!(scale: f32 = 2.0, count: i32 = 1),
        "`count` at byte 0, before `scale`",
    );
    rig.refuses("mixed", [1.0f32, 2.0], "where Rust has [f32; 2]");
    rig.refuses("mixed", Float2::from([1.0, 2.0]), "where Rust has 2 × f32");
    rig.refuses("mixed", Generic { r#type: [1i32, 2] }, "`type` ([i32; 2])");
    rig.refuses("size", value!(column_count: i32 = 2, row_count: i32 = 1), "Rust has it at byte 4");
    let parts = [Swapped(2.0, 1); 6];
    rig.refuses(
        "nested",
        value!(origin: [f32; 3] = [0.0; 3], parts: [Swapped; 6] = parts),
        "`parts[0].count` (i32) at byte 12",
    );
    rig.refuses(
        "span",
        value!(len: usize = 1, at: DevicePtr<f32> = DevicePtr::NULL),
        "`data` (a pointer)",
    );
    rig.refuses("widths", value!(x: i32 = 3, y: i16 = 1, z: i16 = 2), "`b` (i16) at byte 2");
    rig.refuses(
        "tail",
        value!(value: f64 = 1.0, first: i32 = 2),
        "`second` (i32) at byte 12, where Rust has padding",
    );
    rig.refuses("vector", value!(#[repr(align(8))] x: f32 = 1.0, y: i32 = 2), "`y` (i32)");
    let as_integers = value!(origin: [u32; 3] = [0; 3], parts: [Mixed; 6] = [MIXED; 6]);
    rig.refuses("nested", as_integers, "`origin` (3 × f32)");
    rig.refuses("holder", value!(inner: Mixed = MIXED, last: i32 = 3), "`last` (f32)");
    Ok(())
}

fn buffers_and_globals_are_held_to_their_fields(device: &Device) -> Outcome {
    let rig = Rig::new(device)?;
    let Rig(stream, module) = &rig;
    assert_eq!(rig.run("mixed_buffer", &stream.upload(&[MIXED])?)?, 21.0);
    rig.refuses("mixed_buffer", &stream.upload(&[Swapped(2.0, 1)])?, "`count` (i32)");
    assert_fails(
        module.global::<Swapped>("settings"),
        InvalidArgument,
        &["`settings` has other fields"],
    );
    stream.copy(&stream.upload(&[MIXED])?, &mut module.global::<Mixed>("settings")?)?;
    let mut out = stream.alloc_zeros::<f32>(1)?;
    unsafe { stream.launch(&module.function("mixed_global")?, one_thread(), (&mut out,))? };
    assert_eq!(stream.download(&out)?, [21.0]);
    Ok(())
}

fn other_spellings_launch(device: &Device) -> Outcome {
    #[repr(C)]
    struct ByHand(u32, u32);
    unsafe impl DeviceRepr for ByHand {
        type Inner = Self;
    }

    let (rig, two) = (Rig::new(device)?, 2f32.to_bits());
    let bytes: [u8; 8] = bytemuck::cast([1, two]);
    assert_eq!(rig.run("mixed", value!(n: u32 = 1, factor: f32 = 2.0))?, 21.0);
    assert_eq!(rig.run("mixed", value!(#[repr(align(4))] bytes: [u8; 8] = bytes))?, 21.0);
    assert_eq!(rig.run("mixed", [1, two])?, 21.0);
    assert_eq!(rig.run("mixed", &ByHand(1, two))?, 21.0);
    assert_eq!(rig.run("mixed", arg::bytes(&bytes))?, 21.0);
    // More types than are remembered.
    assert_eq!(rig.run("mixed", value!(count: i32 = 1, scale: [f32; 1] = [2.0]))?, 21.0);
    assert_eq!(rig.run("mixed", MIXED)?, 21.0);
    // One name at another offset is no swap.
    assert_eq!(rig.run("size", value!(column_count: i32 = 1, depth: i32 = 2))?, 21.0);
    assert_eq!(rig.run("size", Generic { r#type: [1i32, 2] })?, 21.0);
    assert_eq!(rig.run("vector", value!(#[repr(align(8))] re: f32 = 1.0, im: f32 = 2.0))?, 21.0);
    assert_eq!(
        rig.run("nested", value!(origin: [f32; 3] = [3.0; 3], parts: [Mixed; 6] = [MIXED; 6]))?,
        23.0
    );
    assert_eq!(
        rig.run(
            "nested",
            value!(at: Float3 = [3.0; 3].into(), head: Mixed = MIXED, rest: [Mixed; 5] = [MIXED; 5])
        )?,
        23.0
    );
    let as_words = value!(origin: [f32; 3] = [3.0; 3], parts: [u32; 12] = [two; 12]);
    assert_eq!(rig.run("nested", as_words)?, 23.0);
    let spelled_out = value!(
        is_on: bool = true, _pad0: [u8; 3] = [0; 3], _pad1: f32 = 0.0, weight: f64 = 2.0, mode: i32 = 1,
        pad: u32 = 0, bias: [u16; 2] = [0; 2], tag: u32 = 0
    );
    assert_eq!(rig.run("padded", spelled_out)?, 121.0);
    let left_out = value!(
        is_on: u32 = 1, weight: f64 = 2.0, mode: u64 = 1, bias: [half::f16; 2] = [half::f16::ZERO; 2]
    );
    assert_eq!(rig.run("padded", left_out)?, 121.0);
    let (span, data) = (rig.1.function("span")?, rig.0.upload(&[5.0f32, 6.0])?);
    let mut out = rig.0.alloc_zeros::<f32>(1)?;
    let by_number = value!(data: u64 = data.raw().address(), length: usize = 2);
    unsafe { rig.0.launch(&span, one_thread(), (by_number, &mut out, arg::also_reads(&data)))? };
    assert_eq!(rig.0.download(&out)?, [6.0]);
    Ok(())
}

fn unknown_fields_leave_size_and_alignment(device: &Device) -> Outcome {
    let rig = Rig::new(device)?;
    assert_eq!(rig.run("holder", value!(inner: Mixed = MIXED, last: f32 = 3.0))?, 321.0);
    let (unknown, mut out) = (rig.1.function("unknown")?, rig.0.alloc_zeros::<f32>(1)?);
    unsafe { rig.0.launch(&unknown, one_thread(), (MIXED, MIXED, MIXED, MIXED, &mut out))? };
    assert_eq!(rig.0.download(&out)?, [24.0]);
    let short =
        unsafe { rig.0.launch(&unknown, one_thread(), ([1i32], MIXED, MIXED, MIXED, &mut out)) };
    assert_fails(short, InvalidArgument, &["Private (8 bytes, aligned to 4)"]);
    Ok(())
}

fn program(text: &str) -> Program {
    Program::new(Source::new(Origin::Text { name: "structs.cu".into(), text: text.into() }))
}

fn bundle_has_the_fields(target: &str) -> Outcome {
    match target {
        "sm_90" => need_nvrtc()?,
        "gfx942" => need_hiprtc()?,
        _ => {}
    }
    let (program, target) = (program(KERNELS), target.parse()?);
    let code = program.compile(&target)?;
    let bundle = program.bundle(vec![(target.clone(), code.clone())], false).to_bundle()?;
    assert_eq!(Bundle::open(&bundle)?.unit("main")?.best(&target), Some(&code));
    let list = |fields: &[anywarp_hal::Field]| {
        let each =
            fields.iter().map(|field| format!("{}@{}x{}", field.name, field.offset, field.count));
        each.collect::<Vec<_>>().join(" ")
    };
    let of = |name: &str| {
        let kernel = code.kernels.iter().find(|kernel| kernel.name == name).unwrap();
        kernel.params.iter().flatten().map(|param| list(&param.fields)).collect::<String>()
    };
    assert_eq!(of("size"), "rowCount@0x1 columnCount@4x1");
    assert_eq!(of("padded"), "is_on@0x1 weight@8x1 mode@16x1 pad@20x1 bias@24x2 tag@28x4");
    assert!(of("nested").starts_with("origin@0x1 parts[0].count@12x1 parts[0].scale@16x1"));
    assert!(of("nested").ends_with("parts[3].scale@40x1 parts[4..]@44x2"));
    assert_eq!((&*of("holder"), &*of("unknown")), ("inner@0x1 last@8x1", ""));
    assert_eq!([of("mixed_buffer"), list(&code.globals[0].fields)], ["count@0x1 scale@4x1"; 2]);
    Ok(())
}

/// Each compilation leaves one entry in the cache.
fn only_structs_cost_a_compilation() -> Outcome {
    for (params, compilations) in [("float2, int*", 1), ("Empty", 1), ("Pair, Pair*", 2)] {
        let folder = tempfile::tempdir()?;
        let text = format!(
            "struct Empty {{}}; struct Pair {{ int a, b; }}; __global__ void k({params}) {{ Pair local{{}}; }}"
        );
        let extras =
            anywarp_compile::Extras { cache: Some(folder.path().into()), ..Default::default() };
        program(&text).with(extras).compile(&"cpu".parse()?)?;
        assert_eq!(folder.path().read_dir()?.count(), compilations, "{params}");
    }
    Ok(())
}
