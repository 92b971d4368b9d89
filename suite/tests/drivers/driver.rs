//! Drivers that are old, broken, shadowed or absent.

use crate::mock::{self, calls};
use anywarp::ErrorKind::{Unavailable, Unsupported};
use anywarp::{Context, Device, Function, Grid, Source, Stream};
use anywarp_cuda_sys::driver;
use anywarp_suite::{Outcome, Suite, assert_fails, skip, tests, tool};
use std::path::Path;

pub fn add(suite: &mut Suite) {
    tests!(suite;
        cuda_12_driver_gets_nvrtc_12_though_13_comes_first, missing_symbol_fails_that_call_alone,
        stub_is_skipped_for_the_real_driver, stub_alone_is_named_as_the_cause, failing_driver_gives_a_warning_and_the_cpu,
        driver_that_is_too_old_is_named, no_driver_means_the_cpu_quietly,
    );
}

/// Runs `body` with a mock driver built with `flags`, and NVRTC 13 before 12. With `stub`, the
/// toolkit's stub is found before that driver.
fn with_libraries(
    flags: Option<&[&str]>,
    stub: bool,
    body: impl FnOnce() -> Outcome,
) -> Outcome<String> {
    let install = |first: &Path| match stub {
        true => Ok(_ = std::fs::copy(
            tool("cuda13")?.join("lib/stubs/libcuda.so"),
            first.join("libcuda.so.1"),
        )?),
        false => Ok(()),
    };
    mock::with_machine(flags, &["cuda13", "cuda12"], |first, _| install(first), body)
}

fn need_no_real_driver() -> Outcome {
    if driver::load().is_ok() { skip("this machine has a real driver") } else { Ok(()) }
}

fn start() -> Outcome<(Stream, Function)> {
    let device = Device::best()?;
    assert_eq!((device.id(), device.name(), device.arch()), ("cuda:0", "Mock", "sm_86"));
    let context = Context::new(&device)?;
    let kernel = context
        .compile(Source::text("k.cu", "extern \"C\" __global__ void k(int) {}"))?
        .function("k")?;
    Ok((context.default_stream(), kernel))
}

fn launch(stream: &Stream, kernel: &Function, grid: Grid) -> anywarp::Result<()> {
    // SAFETY: the mock runs no kernel.
    unsafe { stream.launch(kernel, grid, (77,)) }?.wait()
}

fn cuda_12_driver_gets_nvrtc_12_though_13_comes_first() -> Outcome {
    let log = with_libraries(Some(&[]), false, || {
        let (stream, kernel) = start()?;
        assert_eq!(
            (driver::load().unwrap().1, anywarp_cuda_sys::nvrtc::load().unwrap().1),
            ((12, 4), (12, 4))
        );
        assert_eq!(stream.download(&stream.upload(&[1, 2, 3])?)?, [1, 2, 3]);
        // CUDA 13's headers would call a function that this driver lacks.
        let start = stream.event()?;
        assert_eq!(stream.event()?.elapsed_since(&start)?.as_millis(), 1500);
        assert_fails(stream.context().alloc_managed::<u8>(1), Unsupported, &["managed memory"]);
        launch(&stream, &kernel, Grid::new((4, 3, 2), (8, 1, 5)))?;
        Ok(launch(&stream, &kernel, Grid::new(4, 1).cluster(2))?)
    })?;
    assert_eq!(
        calls(&log),
        [
            "module from sm_86",
            "load k",
            "launch k <<<4,3,2 8,1,5>>> (77, ...)",
            "launch in clusters of 2"
        ]
    );
    Ok(())
}

fn missing_symbol_fails_that_call_alone() -> Outcome {
    let body = || {
        let (stream, kernel) = start()?;
        assert_fails(
            launch(&stream, &kernel, Grid::new(4, 1).cluster(2)),
            Unsupported,
            &["cuLaunchKernelEx", "11.6", "12.0", "update"],
        );
        assert!(!driver::is_available("cuFuncLoad") && driver::is_available("cuLaunchKernel"));
        Ok(launch(&stream, &kernel, Grid::new(1, 1))?)
    };
    with_libraries(Some(&["-DMOCK_OLD", "-DMOCK_VERSION=12000"]), false, body).map(drop)
}

fn stub_is_skipped_for_the_real_driver() -> Outcome {
    with_libraries(Some(&[]), true, || start().map(drop)).map(drop)
}

fn stub_alone_is_named_as_the_cause() -> Outcome {
    let body = || {
        need_no_real_driver()?;
        assert_fails(Device::get("cuda:0"), Unavailable, &["path/lib/libcuda.so.1", "stub"]);
        Ok(())
    };
    with_libraries(None, true, body).map(drop)
}

fn failing_driver_gives_a_warning_and_the_cpu() -> Outcome {
    let log =
        with_libraries(Some(&["-DMOCK_INIT=CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"]), false, || {
            assert!(Device::best()?.is_cpu() && Device::best()?.is_cpu());
            assert_eq!(Device::get("cuda").unwrap_err().code(), Some(803));
            Ok(())
        })?;
    assert!(
        log.matches("anywarp: warning").count() == 1
            && log.contains("cuInit")
            && log.contains("reboot"),
        "{log}"
    );
    Ok(())
}

fn driver_that_is_too_old_is_named() -> Outcome {
    let log = with_libraries(Some(&["-DMOCK_VERSION=11080"]), false, || {
        need_no_real_driver()?;
        assert_fails(Device::get("cuda:0"), Unavailable, &["CUDA 11.8", "12.0 or later"]);
        assert!(Device::best()?.is_cpu());
        Ok(())
    })?;
    assert!(log.contains("anywarp: warning"), "{log}");
    Ok(())
}

fn no_driver_means_the_cpu_quietly() -> Outcome {
    let log = with_libraries(None, false, || {
        need_no_real_driver()?;
        assert!(Device::best()?.is_cpu());
        assert_fails(
            Device::get("cuda:0"),
            Unavailable,
            &["install its driver", "libcuda.so.1", "/usr/lib/wsl/lib"],
        );
        // SAFETY: it has no preconditions.
        assert_eq!(unsafe { driver::cuInit(0) }, driver::CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
        Ok(())
    })?;
    assert!(!log.contains("anywarp: warning"), "{log}");
    Ok(())
}
