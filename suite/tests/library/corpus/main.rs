//! The kernels of candle and dfdx, unmodified: they all load, the CPU and the GPU agree on their
//! results, and the checker raises no false alarm on them.

mod amd;
mod candle;
mod case;
mod checker;
mod compare;
#[path = "../compilers.rs"]
mod compilers;
mod dfdx;
mod files;
mod ggml;
mod instances;
mod launch;
mod quantised;
#[path = "../random.rs"]
mod random;
mod record;
mod values;

use anywarp::{Context, CpuOptions, Device, Source};
use anywarp_code::Origin;
use anywarp_suite::{Outcome, RUNNABLE_ROCM, Stop, Suite, gpu, skip, with_rocm};
use case::Case;
use compilers::{HEADERS, compile_for_sm_90, need_headers, with_compiler, with_nvrtc};
use files::{File, Package, each};
use launch::Output;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{LazyLock, OnceLock};

fn main() {
    let mut suite = Suite::default();
    for (name, package) in [("candle", Package::Candle), ("dfdx", Package::Dfdx)] {
        suite.test(&format!("{name}::loads_and_runs::cpu"), move || loads_and_runs(package));
        for (headers, toolkit) in HEADERS {
            suite.test(&format!("{name}::agrees_with_the_cpu::gpu::{headers}"), move || {
                agrees_on_the_gpu(package, toolkit)
            });
        }
        suite.test(&format!("{name}::agrees_with_a_recorded_gpu::cpu"), move || {
            compare_with_the_cpu(package, &record::read(package)?)
        });
        // Between them, these two cover both versions and both sets of headers.
        for (version, (headers, toolkit)) in ["cuda13", "cuda12"].into_iter().zip(HEADERS) {
            suite.long(&format!("{name}::compiles::{version}::{headers}"), move || {
                if (package == Package::Candle) == (version == "cuda13") {
                    need_time()?;
                }
                with_nvrtc(version, || compiles(package, toolkit))
            });
        }
        for version in RUNNABLE_ROCM {
            for target in ["gfx90a", "gfx942", "gfx1100"] {
                suite.long(&format!("{name}::compiles::{version}::{target}"), move || {
                    if (package, target) != (Package::Candle, "gfx942") {
                        need_time()?;
                    }
                    with_rocm(version, || amd::compiles(package, target)).map(drop)
                });
            }
        }
        suite.long(&format!("{name}::checker_reports_nothing"), move || {
            if package == Package::Dfdx {
                need_time()?;
            }
            checker::reports_nothing(package)
        });
    }
    amd::add(&mut suite);
    instances::add(&mut suite);
    quantised::add(&mut suite);
    suite.long("candle::agrees_with_the_cpu::clang_64_lanes", agrees_under_clang);
    suite.long("ggml::loads::cuda13", || {
        with_nvrtc("cuda13", || need_headers(true).and_then(|()| ggml::loads()))
    });
    suite.test("comparison_notices_differences", compare::notices_differences);
    suite.run()
}

/// For runs that would take more than CI's time over the whole corpus.
fn need_time() -> Outcome {
    match std::env::var_os("ANYWARP_TEST_SLOW") {
        Some(_) => Ok(()),
        None => skip("it takes a minute; set ANYWARP_TEST_SLOW=1"),
    }
}

/// Whether a kernel is run. The CPU compiles each by itself, so with no time to spare and no GPU to
/// compare with, every file is loaded and one kernel in eight is run.
fn is_run(kernel: &str) -> bool {
    static RUNS_ALL: LazyLock<bool> = LazyLock::new(|| {
        need_time().is_ok() || gpu().is_ok() || record::path(Package::Candle).is_some()
    });
    *RUNS_ALL || kernel.bytes().map(u32::from).sum::<u32>() % 8 == 0
}

/// Each kernel of a file by name, with each of its cases and that case's outputs.
type Results = BTreeMap<String, Vec<(Case, Vec<Output>)>>;

fn run_file(context: &Context, file: &File, source: Source) -> Outcome<Results> {
    let module = context.compile(source)?;
    let mut results = Results::new();
    for name in module.kernel_names() {
        let runs = results.entry(name.to_owned()).or_default();
        if !is_run(name) {
            continue;
        }
        let kernel = module.function(name)?;
        for case in file.cases(&kernel) {
            let outputs = launch::run(&kernel, &case);
            runs.push((case, outputs.map_err(|error| Stop::Fail(format!("{name}: {error}")))?));
        }
    }
    Ok(results)
}

/// The CPU's results at architecture 900, which several tests share.
fn on_the_cpu(package: Package) -> Outcome<(Vec<File>, &'static [Results])> {
    static RESULTS: [OnceLock<Outcome<Vec<Results>>>; 2] = [const { OnceLock::new() }; 2];
    let (files, context) = (package.files()?, Context::new(&Device::cpu()?)?);
    let run = || each(&files, |file| run_file(&context, file, file.source().cuda_arch(900)));
    match RESULTS[package as usize].get_or_init(run) {
        Ok(results) => Ok((files, results)),
        Err(Stop::Fail(why) | Stop::Skip(why)) => Err(Stop::Fail(why.clone())),
    }
}

fn loads_and_runs(package: Package) -> Outcome {
    let (_, results) = on_the_cpu(package)?;
    assert_eq!(results.iter().map(Results::len).sum::<usize>(), package.kernels());
    let tells = |(_, outputs): &(Case, Vec<Output>)| outputs.iter().any(Output::is_telling);
    let silent = results
        .iter()
        .flatten()
        .filter(|(name, runs)| runs.is_empty() && is_run(name) || !runs.iter().all(tells));
    let silent: Vec<_> = silent.map(|(name, _)| name).collect();
    assert!(silent.is_empty(), "these have no case, or wrote only zeros or a NaN: {silent:?}");
    Ok(())
}

/// Compares every kernel that `other` has with the CPU's, and fails with all that differ.
fn compare_with_the_cpu(package: Package, other: &[Results]) -> Outcome {
    let (files, cpu) = on_the_cpu(package)?;
    let (mut differences, mut distinct) = (Vec::new(), BTreeSet::new());
    for ((file, cpu), other) in files.iter().zip(cpu).zip(other) {
        assert!(!other.is_empty(), "{}.cu has no kernels", file.stem);
        for (name, runs) in other {
            distinct.extend(runs.first().map(|_| name));
            for (index, ((case, theirs), (_, ours))) in runs.iter().zip(&cpu[name]).enumerate() {
                let outputs = ours.iter().zip(theirs);
                let found = outputs.filter_map(|(a, b)| compare::difference(a, b, case.agreement));
                differences.extend(
                    found.map(|text| format!("{}.cu {name} case {index}: {text}", file.stem)),
                );
            }
        }
    }
    assert!(distinct.len() >= 40, "only {} distinct kernels were compared", distinct.len());
    if differences.is_empty() {
        return Ok(());
    }
    Err(Stop::Fail(format!("the CPU's values come first\n{}", differences.join("\n"))))
}

fn agrees_on_the_gpu(package: Package, toolkit: bool) -> Outcome {
    let context = Context::new(&gpu()?)?;
    if !context.device().arch().starts_with("sm_") && toolkit {
        return skip("only NVRTC takes the toolkit's headers");
    }
    need_headers(toolkit)?;
    // The CPU goes first, so that a case that trips one of the kernels' assertions stops there.
    let (files, _) = on_the_cpu(package)?;
    let mut results =
        each(&files, |file| run_file(&context, file, file.source().toolkit_headers(toolkit)))?;
    if context.device().arch() == "sm_90" {
        assert_eq!(results.iter().map(Results::len).sum::<usize>(), package.kernels());
        if toolkit {
            record::write(package, &mut results)?;
        }
    }
    compare_with_the_cpu(package, &results)
}

fn compiles(package: Package, toolkit_headers: bool) -> Outcome {
    need_headers(toolkit_headers)?;
    let counts = each(&package.files()?, |file| {
        let source = anywarp_code::Source {
            include_dirs: vec![file.include_dir.clone()],
            toolkit_headers,
            ..anywarp_code::Source::new(Origin::File(file.path.clone()))
        };
        Ok(compile_for_sm_90(source)?.kernels.len())
    })?;
    assert_eq!(counts.into_iter().sum::<usize>(), package.kernels());
    Ok(())
}

/// candle's kernels assume warps of 32, and at the default architecture it has fewer.
fn agrees_under_clang() -> Outcome {
    with_compiler("clang++", || {
        let context = Context::new(&Device::cpu_with(CpuOptions::new().warp_size(64))?)?;
        let results =
            each(&Package::Candle.files()?, |file| run_file(&context, file, file.source()))?;
        assert_eq!(results.iter().map(Results::len).sum::<usize>(), 563);
        compare_with_the_cpu(Package::Candle, &results)
    })
}
