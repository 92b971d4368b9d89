//! The device library against independent references: on the CPU with both compilers and both warp
//! sizes, and on a GPU with both sets of headers.

mod compilers;
mod features;
mod inputs;
mod programs;
mod random;
mod rounding;
mod table;
mod tables;
mod word;

use anywarp::{Context, CpuOptions, Device, Grid, Source};
use anywarp_code::Origin;
use anywarp_compile::Program;
use anywarp_suite::{Outcome, RUNNABLE_ROCM, Stop, Suite, gpu, skip, with_rocm};
use compilers::{HEADERS, need_headers, toolkit_has, with_compiler, with_nvrtc};
use table::{BLOCK, THREADS, Table};
use tables::{SUBJECTS, Subject};

fn main() {
    let mut suite = Suite::default();
    for subject in SUBJECTS {
        let lanes: &[u32] = if subject.collective { &[32, 64] } else { &[32] };
        everywhere(&mut suite, subject.name, lanes, move |context, toolkit| {
            evaluate(subject, context, toolkit)
        });
    }
    for &(name, program) in programs::PROGRAMS {
        everywhere(&mut suite, name, &[32, 64], move |context, toolkit| {
            let source = Source::text("programs.cu", programs::SOURCE).toolkit_headers(toolkit);
            Ok(program(context, source)?)
        });
    }
    features::add(&mut suite);
    for version in ["cuda12", "cuda13"] {
        for (headers, toolkit) in HEADERS {
            let name = format!("nvrtc_compiles_every_table::{version}::{headers}");
            suite.long(&name, move || {
                with_nvrtc(version, || {
                    need_headers(toolkit).and_then(|()| compile_all("sm_90", 32, toolkit))
                })
            });
        }
    }
    for version in RUNNABLE_ROCM {
        for (target, lanes) in [("gfx942", 64), ("gfx1100", 32)] {
            suite.long(&format!("hiprtc_compiles_every_table::{version}::{target}"), move || {
                with_rocm(version, || compile_all(target, lanes, false)).map(drop)
            });
        }
    }
    suite.run()
}

/// Adds a test for each device and compiler. It is told whether to use the toolkit's headers.
fn everywhere(
    suite: &mut Suite,
    name: &str,
    lanes: &[u32],
    test: impl Fn(&Context, bool) -> Outcome + Copy + Send + 'static,
) {
    for &lanes in lanes {
        let on_cpu = move || {
            let device = Device::cpu_with(CpuOptions::new().warp_size(lanes))?;
            test(&Context::new(&device)?, false)
        };
        for compiler in anywarp_suite::CPU_COMPILERS {
            let name = format!("{name}::cpu::{lanes}_lanes");
            let test = move || with_compiler(compiler, on_cpu);
            match lanes {
                32 => suite.for_compiler(&name, compiler, test),
                _ => suite.long(&format!("{name}::{compiler}"), test),
            }
        }
    }
    // Where threads work together, the library's own exchanges must raise no alarm.
    if lanes.len() > 1 {
        suite.long(&format!("{name}::cpu::checked"), move || {
            anywarp_suite::need_clang()?;
            let device = Device::cpu_with(CpuOptions::new().check(true))?;
            test(&Context::new(&device)?, false)
        });
    }
    for (headers, toolkit) in HEADERS {
        suite.test(&format!("{name}::gpu::{headers}"), move || {
            let device = gpu()?;
            if device.arch().starts_with("sm_") {
                need_headers(toolkit)?;
            } else if toolkit {
                return skip("only NVRTC takes the toolkit's headers");
            }
            test(&Context::new(&device)?, toolkit)
        });
    }
}

fn filled(subject: &Subject, lanes: u32) -> Table {
    let mut table = Table::new(lanes);
    (subject.fill)(&mut table);
    table
}

/// Whether these are a toolkit's headers, and older than the subject.
fn predate(toolkit: bool, subject: &Subject) -> Outcome<bool> {
    Ok(toolkit && subject.name.starts_with("microscaling") && !toolkit_has("cuda_fp4.hpp")?)
}

/// Runs every row of a table, and reports all that fail.
fn evaluate(subject: &Subject, context: &Context, toolkit: bool) -> Outcome {
    if predate(toolkit, subject)? {
        return skip("it takes CUDA 12.8");
    }
    let table = filled(subject, context.device().warp_size());
    let source = Source::text("table.cu", table.source()).toolkit_headers(toolkit);
    let (stream, kernel) =
        (context.default_stream(), context.compile(source)?.function("evaluate")?);
    let mut failures = Vec::new();
    for (which, row) in (0i32..).zip(&table.rows) {
        let count = (row.arguments.len() / 3) as u32;
        let mut arguments = stream.upload(&row.arguments)?;
        let mut results = stream.alloc_zeros::<u64>(count as usize)?;
        let grid = Grid::new(count.div_ceil(THREADS), BLOCK);
        // SAFETY: each thread below `count` writes only its own three arguments and its result.
        let launch =
            unsafe { stream.launch(&kernel, grid, (which, count, &mut arguments, &mut results)) };
        let results = launch.and_then(|_| stream.download(&results));
        let results =
            results.map_err(|error| Stop::Fail(format!("{}: {error}", row.expression)))?;
        let judged = results.into_iter().enumerate();
        let wrong: Vec<_> = judged.filter_map(|(index, word)| (row.judge)(index, word)).collect();
        if !wrong.is_empty() {
            let first = wrong[..wrong.len().min(3)].join("\n    ");
            failures.push(format!(
                "{}: {} of {count} wrong\n    {first}",
                row.expression,
                wrong.len()
            ));
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(Stop::Fail(failures.join("\n"))) }
}

fn compile_all(target: &str, lanes: u32, toolkit_headers: bool) -> Outcome {
    let mut texts = vec![("programs", programs::SOURCE.to_owned())];
    for subject in SUBJECTS {
        if !predate(toolkit_headers, subject)? {
            texts.push((subject.name, filled(subject, lanes).source()));
        }
    }
    for (name, text) in texts {
        let source = anywarp_code::Source::new(Origin::Text { name: format!("{name}.cu"), text });
        let code = Program::new(anywarp_code::Source { toolkit_headers, ..source })
            .compile(&target.parse()?)?;
        assert!(!code.kernels.is_empty() && code.unavailable.is_empty(), "{name} lost a kernel");
    }
    Ok(())
}
