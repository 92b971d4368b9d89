//! Every file of candle's and of ggml-cuda's compiles to machine code for the CPU and for gfx942, with
//! `__CUDA_ARCH__` at 800.
//!
//! Most of their kernels are templates. clang's host pass tells which instances the host's code launches;
//! it reads NVIDIA's headers, and nothing of its output is used but those names. A seeded instance of each
//! template is compiled, or with `ANYWARP_TEST_INSTANCES=N`, up to so many.

use crate::random::Random;
use anywarp_code::{Code, Origin, Source, Target};
use anywarp_compile::{Extras, Listing, Program};
use anywarp_suite::{
    Outcome, Suite, corpus, isolated_with, need_long, need_program, tool, with_rocm,
};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A package, its folders of kernel files, and those of its headers.
const PACKAGES: [(&str, &str, &[&str], &[&str]); 2] = [
    ("candle", "candle-kernels", &["src", "src/mmq_gguf", "src/moe"], &["src"]),
    (
        "ggml",
        "llama-cpp-sys-2",
        &["llama.cpp/ggml/src/ggml-cuda", "llama.cpp/ggml/src/ggml-cuda/template-instances"],
        &["llama.cpp/ggml/include", "llama.cpp/ggml/src"],
    ),
];

pub fn add(suite: &mut Suite) {
    for (name, package, folders, headers) in PACKAGES {
        let Ok(root) = corpus(package) else {
            return suite
                .test(&format!("{name}::machine_code::long"), move || corpus(package).map(drop));
        };
        let entries = folders.iter().flat_map(|it| root.join(it).read_dir()).flatten().flatten();
        let mut files = Vec::from_iter(
            entries.map(|it| it.path()).filter(|it| it.extension().is_some_and(|it| it == "cu")),
        );
        files.sort();
        let chosen = Random::seeded(name).below(10) as usize;
        for (number, path) in files.into_iter().enumerate() {
            let include_dirs = Vec::from_iter(headers.iter().map(|it| root.join(it)));
            let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
            suite.test(&format!("{name}::machine_code::{stem}::long"), move || {
                if number % 10 == chosen { need_long() } else { crate::need_time() }?;
                let variables =
                    [("CXX", need_program("clang++-19")?), ("CUDA_PATH", tool("cuda13")?)];
                let prepare = |command: &mut Command| Ok(_ = command.envs(variables));
                isolated_with(prepare, || {
                    with_rocm("rocm6", || compiles(&path, include_dirs)).map(drop)
                })
                .map(drop)
            });
        }
    }
}

/// What ggml's build defines: each pair of types for attention's keys and values is compiled.
fn defines() -> Vec<(String, String)> {
    let types = ["F16", "BF16", "Q4_0", "Q4_1", "Q5_0", "Q5_1", "Q8_0"];
    let pairs =
        types.iter().flat_map(|keys| types.map(|values| format!("GGML_CUDA_FA_{keys}_{values}")));
    pairs.map(|name| (name, "1".into())).collect()
}

/// An instance's name as source spells it, from the demangled symbol of its stub.
fn spelled(symbol: &str) -> String {
    let mut name = symbol.replace("__device_stub__", "").replace("(anonymous namespace)::", "");
    // A function's address is written as `&(type name(parameters))`.
    while let Some((before, rest)) = name.rsplit_once("&(") {
        let (function, after) = rest.split_once('(').unwrap();
        let function = function.strip_prefix("void ").unwrap_or(function);
        name = format!("{before}{function}{}", after.split_once("))").unwrap().1);
    }
    name
}

/// The instances that a file launches, by their templates.
fn launched(path: &Path, include_dirs: &[PathBuf]) -> Outcome<BTreeMap<String, Vec<String>>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("curand_mtgp32_kernel.h"), "")?;
    let mut clang = Command::new(need_program("clang++-19")?);
    clang.args("-xcuda --cuda-host-only -nocudalib -std=c++17 -w -S -emit-llvm -o - -D__CUDA_ARCH_LIST__=800".split(' '));
    clang.args([
        "-nocudainc",
        "-include",
        "__clang_cuda_runtime_wrapper.h",
        "-Xclang",
        "-target-sdk-version=12.4",
    ]);
    clang.args([
        "-Xclang",
        "-fcuda-allow-variadic-functions",
        "-iwithprefixbefore",
        "include/cuda_wrappers",
    ]);
    // cuBLAS's header is of a later toolkit, and candle's host code traps.
    clang.args(
        ["SpecialValuesSupport", "MantissaControl", "Strategy"]
            .map(|it| format!("-DcudaEmulation{it}=int")),
    );
    clang.args(defines().iter().map(|(name, _)| format!("-D{name}")));
    let toolkit =
        ["cuda12", "cuda-math"].map(|it| Ok(tool(it)?.join("targets/x86_64-linux/include")));
    let toolkit = toolkit.into_iter().collect::<Outcome<Vec<_>>>()?;
    toolkit.iter().chain(include_dirs).for_each(|it| _ = clang.arg("-I").arg(it));
    std::fs::write(
        folder.path().join("trap.h"),
        "#include <cuda_runtime.h>\n__host__ inline void __trap() {}\n",
    )?;
    let output =
        clang.arg("-I").arg(folder.path()).args(["-include", "trap.h"]).arg(path).output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8_lossy(&output.stdout);
    let stubs = text
        .lines()
        .filter(|it| it.starts_with("define"))
        .filter_map(|it| it.split(['@', '(']).nth(1));
    let symbols = stubs.filter(|it| it.contains("__device_stub__"));
    let names =
        Command::new(need_program("c++filt")?).args(["-p", "main"]).args(symbols).output()?.stdout;
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for name in String::from_utf8_lossy(&names).lines().map(spelled) {
        if let Some((template, _)) = name.split_once('<') {
            all.entry(template.to_owned()).or_default().push(name);
        }
    }
    Ok(all)
}

fn compiles(path: &Path, include_dirs: Vec<PathBuf>) -> Outcome {
    let source =
        Source { include_dirs, defines: defines(), ..Source::new(Origin::File(path.into())) };
    let (cpu, amd): (Target, Target) = ("cpu".parse()?, "gfx942".parse()?);
    let described = Program::new(source.clone())
        .with(Extras { describes_only: true, ..Extras::default() })
        .compile(&cpu)?;
    let most = std::env::var("ANYWARP_TEST_INSTANCES").map_or(Ok(1), |it| it.parse())?;
    let (mut random, mut instances) =
        (Random::seeded(&path.file_name().unwrap().to_string_lossy()), Vec::new());
    let mut all = if described.templates.is_empty() {
        BTreeMap::new()
    } else {
        launched(path, &source.include_dirs)?
    };
    // The others are CUB's own, which its host code launches.
    all.retain(|name, _| described.templates.iter().any(|it| it.name == *name));
    for mut names in all.into_values() {
        names.sort_by_cached_key(|_| random.word());
        instances.extend(names.into_iter().take(most));
    }
    let (count, program) =
        (described.kernels.len() + instances.len(), Program::new(Source { instances, ..source }));
    let assert_whole = |code: &Code| {
        assert_eq!(code.unavailable, []);
        assert!(code.templates.iter().all(|it| it.unavailable.is_none()), "{:?}", code.templates);
        assert!(!code.warnings.contains("route through PTX"), "{}", code.warnings);
    };
    assert_whole(&described);
    let for_amd = program.compile(&amd)?;
    assert_whole(&for_amd);
    let module = anywarp_ptx::Module::parse(&program.list(&cpu, &[], Listing::Ptx)?, false)?;
    assert_eq!([for_amd.kernels.len(), module.kernels().count()], [count; 2]);
    for kernel in module.kernels() {
        assert!(
            anywarp_compile::vector::compile_kernel(&module.program(kernel)?, 32)?
                .starts_with(b"\x7fELF")
        );
    }
    Ok(())
}
