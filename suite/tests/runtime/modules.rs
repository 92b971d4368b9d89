//! Finding kernels and globals, and loading precompiled code.
//!
//! The launches give each kernel buffers as long as it reads and writes, and the code that is loaded
//! has just been compiled.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::{KERNELS, compile, one_thread, start};
use anywarp::ErrorKind::{Compile, InvalidArgument, NotFound, Unsupported};
use anywarp::{Context, Device, Grid, Source};
use anywarp_code::Origin;
use anywarp_compile::{Listing, Program};
use anywarp_suite::{
    Outcome, Suite, assert_fails, device_tests, isolated_with, nvidia_gpu, skip, tests,
};

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        unknown_name_lists_near_ones_and_templates, template_loads_from_a_cold_and_a_warm_cache,
        globals_are_reached_by_name, instance_on_demand_is_refused_beside_globals, bundle_runs_from_code_or_source,
    );
    tests!(suite; ptx_and_cubin_are_checked_against_what_they_carry, fatbin_loads, loading_on_the_cpu_runs_and_exposes_nothing);
}

fn unknown_name_lists_near_ones_and_templates(device: &Device) -> Outcome {
    let (_, module) = start(device)?;
    assert_fails(
        module.function("ucopy_f8e4m3"),
        NotFound,
        &["did you mean `ucopy_f8_e4m3`", "saxpy<class T>"],
    );
    assert_fails(module.function("zzz"), NotFound, &["it has `add`"]);
    assert_fails(module.function("saxpy"), NotFound, &["is a template", "saxpy<class T>"]);
    assert_fails(module.function("saxpz<float>"), NotFound, &["saxpy<class T>"]);
    assert_fails(module.function("saxpy<flaot>"), Compile, &["flaot"]);
    for name in ["saxpy<float>; int x", "saxpy<float>\n#error", "saxpy<int>>", "saxpy<(int>"] {
        assert_fails(module.function(name), InvalidArgument, &["not a template instance"]);
    }
    assert_eq!(
        module.function("saxpy< unsigned  int >")?.as_raw(),
        module.function("saxpy<unsigned int>")?.as_raw()
    );
    Ok(())
}

fn template_loads_from_a_cold_and_a_warm_cache(device: &Device) -> Outcome {
    let cache = tempfile::tempdir()?;
    let body = || {
        for _cold_then_warm in 0..2 {
            let (stream, module) = start(device)?;
            let (x, mut y) = (stream.upload(&[2i64])?, stream.upload(&[1i64])?);
            unsafe {
                stream.launch(
                    &module.function("saxpy<long long>")?,
                    one_thread(),
                    (1, 3i64, &x, &mut y),
                )?
            };
            // The file, the probe of its structs, the instance, and perhaps that one's machine code.
            let entries = if crate::sources::is_vector_engine(device) { 4 } else { 3 };
            assert_eq!(
                (stream.download(&y)?, anywarp_code::cache::info()?.entries),
                (vec![7], entries)
            );
        }
        Ok(())
    };
    let prepare = |child: &mut std::process::Command| {
        // Code for other targets would be counted too.
        child.env_remove(anywarp::test_hooks::ALSO_COMPILE_FOR);
        Ok(_ = child.env("ANYWARP_CACHE_DIR", cache.path()))
    };
    isolated_with(prepare, body).map(drop)
}

const GLOBALS: &str = "
    namespace filter { __constant__ float weights[2]; }
    __device__ int calls = 10;
    __device__ const int fixed[2] = {8, 9};
    template <int N> __global__ void weigh(float* out) { *out = filter::weights[N] * ++calls + fixed[N]; }";

fn globals_are_reached_by_name(device: &Device) -> Outcome {
    let context = Context::new(device)?;
    let module = context.compile(
        Source::text("globals.cu", GLOBALS).instantiate("weigh<0>").instantiate("weigh<1>"),
    )?;
    let [a, b, c] = [(); 3].map(|()| context.new_stream().unwrap());
    let mut out = a.alloc_zeros::<f32>(2)?;
    a.upload_into(&[0.5, 2.0], &mut module.global::<f32>("weights")?)?;
    unsafe {
        b.launch(&module.function("weigh<0>")?, one_thread(), (out.slice_mut(..1)?,))?;
        c.launch(&module.function("weigh<1>")?, one_thread(), (out.slice_mut(1..)?,))?;
    }
    assert_fails(module.global::<f32>("calls"), InvalidArgument, &["holds i32, not f32"]);
    assert_fails(module.global::<i32>("fixed"), InvalidArgument, &["const"]);
    assert_fails(module.global::<i32>("cals"), NotFound, &["did you mean `calls`"]);
    assert_eq!(module.raw_global("fixed")?.len(), 8);
    assert_eq!(a.download(&module.read_only_global::<i32>("fixed")?)?, [8, 9]);
    let calls = module.global::<i32>("calls")?;
    drop(module);
    assert_eq!((a.download(&calls)?, a.download(&out)?), (vec![12], vec![13.5, 33.0]));
    Ok(())
}

fn instance_on_demand_is_refused_beside_globals(device: &Device) -> Outcome {
    assert_fails(
        compile(device, GLOBALS)?.1.function("weigh<0>"),
        InvalidArgument,
        &["globals", "Source::instantiate"],
    );
    Ok(())
}

fn program() -> Program {
    let mut source =
        anywarp_code::Source::new(Origin::Text { name: "kernels.cu".into(), text: KERNELS.into() });
    source.instances.push("saxpy<float>".into());
    Program::new(source)
}

/// Runs `saxpy<float>` from precompiled code, which must know the types of its parameters.
fn run_saxpy(device: &Device, code: &[u8]) -> Outcome<anywarp::Module> {
    let stream = Context::new(device)?.new_stream()?;
    let module = unsafe { stream.context().load(code)? };
    let (saxpy, x, mut y) =
        (module.function("saxpy<float>")?, stream.upload(&[2.0f32])?, stream.upload(&[1.0f32])?);
    assert_fails(
        unsafe { stream.launch(&saxpy, one_thread(), (1, 3.0f64, &x, &mut y)) },
        InvalidArgument,
        &["expected f32, found f64"],
    );
    assert_fails(
        unsafe { stream.launch(&saxpy, one_thread(), (1, 3.0f32, &x, &y)) },
        InvalidArgument,
        &["&mut"],
    );
    unsafe { stream.launch(&saxpy, one_thread(), (1, 3.0f32, &x, &mut y))? };
    assert_eq!(stream.download(&y)?, [7.0]);
    Ok(module)
}

fn bundle_runs_from_code_or_source(device: &Device) -> Outcome {
    let (program, target) = (program(), device.arch().parse()?);
    let code = program.compile(&target)?;
    run_saxpy(device, &program.bundle(vec![(target, code)], false).to_bundle()?)?;
    run_saxpy(device, &program.bundle(Vec::new(), true).to_bundle()?)?.function("saxpy<int>")?;
    let empty = program.bundle(Vec::new(), false).to_bundle()?;
    assert_fails(
        unsafe { Context::new(device)?.load(&empty) },
        Unsupported,
        &[device.arch(), "holds no code"],
    );
    Ok(())
}

fn ptx_and_cubin_are_checked_against_what_they_carry() -> Outcome {
    let device = nvidia_gpu()?;
    let (program, target, stream) =
        (program(), device.arch().parse()?, Context::new(&device)?.new_stream()?);
    let (ptx, cubin) = (program.list(&target, &[], Listing::Ptx)?, program.compile(&target)?.image);
    for code in [ptx.as_bytes(), &cubin] {
        // With C linkage there are only sizes.
        let module = run_saxpy(&device, code)?;
        let (add, x, sum) = (module.function("add")?, stream.upload(&[4])?, stream.upload(&[0])?);
        assert_fails(
            unsafe { stream.launch(&add, one_thread(), (&x, &x, &sum, 1i64)) },
            InvalidArgument,
            &["expected 4 bytes, found i64"],
        );
        assert_fails(
            unsafe { stream.launch(&add, one_thread(), (&x, &x, &sum)) },
            InvalidArgument,
            &["takes 4"],
        );
        assert_fails(module.function("ad"), NotFound, &["did you mean `add`"]);
        unsafe { stream.launch(&add, Grid::new(1, 1), (&x, &x, &sum, 1))? };
        assert_eq!(stream.context().new_stream()?.download(&sum)?, [8]);
    }
    assert_fails(
        unsafe { stream.context().load(&cubin[..cubin.len() / 2]) },
        InvalidArgument,
        &["cut short"],
    );
    assert_fails(
        unsafe { stream.context().load(ptx.replace("ret;", "rte;").as_bytes()) },
        InvalidArgument,
        &["line"],
    );
    assert_fails(
        unsafe { Context::new(&Device::cpu()?)?.load(&cubin) },
        InvalidArgument,
        &["NVIDIA"],
    );
    Ok(())
}

fn fatbin_loads() -> Outcome {
    let (device, folder) = (nvidia_gpu()?, tempfile::tempdir()?);
    let (source, output) = (folder.path().join("k.cu"), folder.path().join("k.fatbin"));
    std::fs::write(
        &source,
        "template <class T> __global__ void saxpy(int, T a, const T* x, T* y) { *y += a * *x; }
        template __global__ void saxpy(int, float, const float*, float*);",
    )?;
    let mut nvcc = std::process::Command::new("nvcc");
    let Ok(status) =
        nvcc.args(["-fatbin", "-arch", device.arch(), "-o"]).args([&output, &source]).status()
    else {
        return skip("nvcc is not installed");
    };
    assert!(status.success());
    let fatbin = std::fs::read(output)?;
    assert_fails(
        unsafe { Context::new(&device)?.load(&fatbin[..fatbin.len() - 8]) },
        InvalidArgument,
        &["cut short"],
    );
    run_saxpy(&device, &fatbin).map(drop)
}

fn loading_on_the_cpu_runs_and_exposes_nothing() -> Outcome {
    // Only the reference engine loads what a C++ compiler has linked.
    let choose = |child: &mut std::process::Command| {
        // No GPU runs these sources, and an `ifunc` can crash hiprtc.
        child.env_remove(anywarp::test_hooks::ALSO_COMPILE_FOR);
        Ok(_ = child.env("CXX", anywarp_suite::need_program("g++")?))
    };
    isolated_with(choose, refuses_resolvers_and_protected_variables).map(drop)
}

fn refuses_resolvers_and_protected_variables() -> Outcome {
    let cpu = Device::cpu()?;
    let indirect = r#"
        __device__ void* choose() { __builtin_trap(); }
        __device__ void chosen() __attribute__((ifunc("_Z6choosev")));
        __global__ void k(void** out) { *out = (void*)&choose; chosen(); }"#;
    let compiled = Context::new(&cpu)?.compile(Source::text("indirect.cu", indirect));
    assert_fails(compiled, Unsupported, &["chosen", "ifunc"]);
    let protected = r#"__device__ int x __attribute__((section(".data.rel.ro"))) = 1;"#;
    assert_fails(
        compile(&cpu, protected)?.1.global::<i32>("x"),
        InvalidArgument,
        &["read_only_global"],
    );
    Ok(())
}
