//! The corpus on AMD: it compiles, and the route through PTX costs little more than the native one.

use crate::files::Package;
use crate::need_time;
use anywarp_code::vendor::Metadata;
use anywarp_code::{Code, Origin, Source, Target};
use anywarp_compile::{Listing, Program, PtxModule};
use anywarp_suite::{Outcome, Suite, corpus, instructions, need_clang, with_rocm};
use std::path::PathBuf;

/// candle's files that the other tests leave out, with an instance of each template that needs no
/// tensor cores, and how many kernels that makes.
const OTHER_FILES: &[(&str, &[&str], usize)] = &[
    ("quantized", &[], 142),
    ("mmvq_gguf", &[], 243),
    ("mmq_gguf/mmq_quantize", &["quantize_mmq_q8_1<MMQ_Q8_1_DS_LAYOUT_DS4>"], 1),
    ("moe/moe_align", &[], 2),
    ("moe/moe_gguf", &["moe_gemm_gguf_kernel<QK8_0, QI8_0, block_q8_0, 2, vec_dot_q8_0_q8_1>"], 2),
    ("moe/moe_wmma", &[], 2),
    ("moe/moe_wmma_gguf", &[], 3),
];
/// Each of these has a file, `mmq_instance_….cu`.
const QUANTISATIONS: &str = "q2_k q3_k q4_0 q4_1 q4_k q5_0 q5_1 q5_k q6_k q8_0";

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
    let mut add = |name: &str, test: Box<dyn FnOnce() -> Outcome + Send>| {
        suite
            .test(&format!("candle::{name}::rocm6::gfx942"), || with_rocm("rocm6", test).map(drop));
    };
    for &(file, instances, count) in OTHER_FILES {
        let test = move || {
            if count > 100 {
                need_time()?;
            }
            has_kernels(file, instances.iter().map(|it| it.to_string()).collect(), count)
        };
        add(&format!("compiles::{file}"), Box::new(test));
    }
    for (number, name) in QUANTISATIONS.split(' ').enumerate() {
        let instance =
            move |kernel| format!("{kernel}<GGML_TYPE_{}, 8, false>", name.to_uppercase());
        let test = move || {
            if number > 0 {
                need_time()?;
            }
            let instances = ["mul_mat_q", "mul_mat_q_stream_k_fixup"].map(instance);
            has_kernels(&format!("mmq_gguf/mmq_instance_{name}"), instances.into(), 2)
        };
        add(&format!("compiles::mmq_instance_{name}"), Box::new(test));
    }
    for (file, kernel) in TEN_KERNELS {
        add(
            &format!("is_lean_through_ptx::{kernel}"),
            Box::new(move || is_lean_through_ptx(file, kernel)),
        );
    }
}

fn program(path: PathBuf, include_dir: PathBuf, instances: Vec<String>) -> Program {
    Program::new(Source {
        include_dirs: vec![include_dir],
        instances,
        ..Source::new(Origin::File(path))
    })
}

fn candles(file: &str, instances: Vec<String>) -> Outcome<Program> {
    let folder = corpus("candle-kernels")?.join("src");
    Ok(program(folder.join(file).with_extension("cu"), folder, instances))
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
        count += compile(&program(file.path, file.include_dir, Vec::new()), target)?.kernels.len();
    }
    // `__CUDA_ARCH__` is 800, which leaves out candle's 50 kernels for fp8.
    assert_eq!(count, package.kernels() - if package == Package::Candle { 50 } else { 0 });
    Ok(())
}

fn has_kernels(file: &str, instances: Vec<String>, count: usize) -> Outcome {
    let code = compile(&candles(file, instances)?, "gfx942")?;
    assert_eq!((code.kernels.len(), code.unavailable), (count, Vec::new()));
    Ok(())
}

fn is_lean_through_ptx(file: &str, kernel: &str) -> Outcome {
    need_clang()?;
    let (program, only, target) =
        (candles(file, Vec::new())?, [kernel.to_owned()], "gfx942".parse::<Target>()?);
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
