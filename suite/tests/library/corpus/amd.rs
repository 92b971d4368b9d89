//! The corpus on AMD: it compiles, and the route through PTX costs little more than the native one.

use crate::files::Package;
use anywarp_code::vendor::Metadata;
use anywarp_code::{Code, Origin, Source, Target};
use anywarp_compile::{Listing, Program, PtxModule};
use anywarp_suite::{Outcome, Suite, corpus, instructions, need_clang, with_rocm};
use std::path::PathBuf;

/// What a transformer and a convolutional network spend their time in, other than matrix products.
const TEN_KERNELS: [(&str, &str); 10] = [
    ("affine", "affine_f32"),
    ("binary", "badd_f16"),
    ("cast", "cast_f32_bf16"),
    ("conv", "im2col_f32"),
    ("indexing", "is_u32_f32"),
    ("quantized", "mul_mat_vec_q4_0_q8_1_cuda1"),
    ("reduce", "rmsnorm_f32"),
    ("reduce", "softmax_f16"),
    ("sort", "asort_desc_f32"),
    ("unary", "usilu_f32"),
];

pub fn add(suite: &mut Suite) {
    for (file, kernel) in TEN_KERNELS {
        suite.long(&format!("candle::is_lean_through_ptx::{kernel}::rocm6::gfx942"), move || {
            with_rocm("rocm6", || is_lean_through_ptx(file, kernel)).map(drop)
        });
    }
}

fn program(path: PathBuf, include_dir: PathBuf) -> Program {
    Program::new(Source { include_dirs: vec![include_dir], ..Source::new(Origin::File(path)) })
}

fn candles(file: &str) -> Outcome<Program> {
    let folder = corpus("candle-kernels")?.join("src");
    Ok(program(folder.join(file).with_extension("cu"), folder))
}

/// Compiles, and asserts that every kernel takes the arguments that its signature says.
fn compile(program: &Program, target: &str) -> Outcome<Code> {
    let code = program.compile(&target.parse()?)?;
    let metadata = Metadata::read(&code.image)?;
    for kernel in &code.kernels {
        let theirs = metadata.kernels.iter().find(|other| other.symbol == kernel.symbol);
        let sizes = kernel.params.iter().flatten().map(|param| param.size() as u32).collect();
        assert_eq!(theirs.map(|theirs| &theirs.param_sizes), Some(&sizes), "{}", kernel.name);
    }
    Ok(code)
}

pub fn compiles(package: Package, target: &str) -> Outcome {
    let mut count = 0;
    for file in package.files()? {
        count += compile(&program(file.path, file.include_dir), target)?.kernels.len();
    }
    // `__CUDA_ARCH__` is 800, which leaves out candle's 50 kernels for fp8.
    assert_eq!(count, package.kernels() - if package == Package::Candle { 50 } else { 0 });
    Ok(())
}

fn is_lean_through_ptx(file: &str, kernel: &str) -> Outcome {
    need_clang()?;
    let (program, only, target) =
        (candles(file)?, [kernel.to_owned()], "gfx942".parse::<Target>()?);
    let module = PtxModule::new(program.list(&target, &only, Listing::Ptx)?.as_bytes())?;
    let listings =
        [program.list(&target, &only, Listing::Isa)?, module.list(&target, Listing::Isa)?];
    let [native, translated] = listings.each_ref().map(|it| instructions(it, kernel).len());
    let spills = |listing: &String| {
        let counts = listing.lines().filter_map(|line| line.split_once("_spill_count:"));
        counts
            .map(|(_, count)| count.trim().parse::<u32>().expect("it is a number"))
            .reduce(|a, b| a + b)
    };
    let [native_spills, translated_spills] = listings.each_ref().map(spills);
    println!("{kernel}: {native} and {translated} instructions");
    assert!(10 * translated <= 13 * native, "{translated} instructions against {native}");
    assert!(
        native_spills.is_some() && translated_spills <= native_spills,
        "{translated_spills:?} spills"
    );
    Ok(())
}
