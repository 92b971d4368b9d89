//! The example, as it was built.

use anywarp_code::Bundle;
use anywarp_suite::{Outcome, Suite, need_hiprtc, need_nvrtc, run_within, skip};
use std::process::Command;
use std::time::Duration;

fn main() {
    let mut suite = Suite::default();
    suite.on_each_device("runs_with_no_compiler_and_no_cache", runs_with_no_compiler_and_no_cache);
    suite.test("holds_code_for_every_target", holds_code_for_every_target);
    suite.test("buffer_of_f64_does_not_compile", buffer_of_f64_does_not_compile);
    suite.run()
}

fn runs_with_no_compiler_and_no_cache(device: &anywarp::Device) -> Outcome {
    let empty = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_shipped"));
    command.current_dir(&empty).env("ANYWARP_DEVICE", device.id()).env("LD_DEBUG", "files");
    command.env("PATH", empty.path()).env_remove("CXX").env("ANYWARP_CACHE_DIR", empty.path());
    let output = run_within(&mut command, Duration::from_secs(120))?;
    let (printed, loaded) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    let results = "the first 1000 odd numbers come to 1000000\nthe particle is at 1.5, 8\n";
    assert_eq!(printed, format!("device: {}\n{results}", device.id()), "{loaded}");
    assert!(
        loaded.contains("libc.so") && !loaded.contains("libnvrtc") && !loaded.contains("libhiprtc"),
        "{loaded}"
    );
    assert_eq!(empty.path().read_dir()?.count(), 0);
    Ok(())
}

fn holds_code_for_every_target() -> Outcome {
    need_nvrtc().and_then(|()| need_hiprtc())?;
    let units =
        Bundle::open(include_bytes!(concat!(env!("OUT_DIR"), "/kernels.bundle")))?.units()?;
    assert_eq!(units.len(), 2);
    for unit in units {
        let targets: Vec<_> = unit.entries().map(|(target, _)| target).collect();
        assert_eq!(targets, ["sm_80", "sm_90", "compute_90", "gfx90a", "gfx942", "gfx1100", "cpu"]);
        // The machine that an ELF file is for: 190 is CUDA, and 224 is AMDGPU.
        let kind = |device: &str| Some(unit.best(&device.parse().ok()?)?.image[18]);
        assert_eq!(
            ["sm_86", "gfx942", "gfx1030", "sm_75"].map(kind),
            [Some(190), Some(224), None, None]
        );
        assert!(
            String::from_utf8_lossy(&unit.best(&"sm_120".parse()?).unwrap().image)
                .contains(".target sm_90")
        );
    }
    Ok(())
}

fn buffer_of_f64_does_not_compile() -> Outcome {
    let Some(cargo) = std::env::var_os("CARGO") else { return skip("it needs cargo") };
    let mut command = Command::new(cargo);
    command.args(["rustc", "-q", "-p", env!("CARGO_PKG_NAME"), "--bin", "shipped"]);
    let output = command.args(["--", "--cfg", "rejected", "--emit=metadata"]).output()?;
    let log = String::from_utf8(output.stderr)?;
    let message = "expected `&mut DeviceSlice<f32>`, found `&mut DeviceBuffer<f64>`";
    assert!(log.contains(message) && log.contains("due to 1 previous error"), "{log}");
    Ok(())
}
