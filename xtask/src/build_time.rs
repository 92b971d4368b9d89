//! Times a clean release build of a small program on anywarp, and of the same on cudarc.

use crate::{cargo, root, run, scratch_package, target};
use anyhow::Result;
use std::path::Path;
use std::time::Instant;

const PAIRS: usize = 3;

const OURS: &str = "fn main() {
    let context = anywarp::Context::new(&anywarp::Device::best().unwrap()).unwrap();
    println!(\"{:?}\", context.compile(anywarp::Source::file(\"k.cu\")).unwrap().function(\"k\"));
    println!(\"{:?}\", context.default_stream().upload(&[1.0f32]).unwrap());
}";

const THEIRS: &str = "fn main() {
    let context = cudarc::driver::CudaContext::new(0).unwrap();
    let code = cudarc::nvrtc::compile_ptx(std::fs::read_to_string(\"k.cu\").unwrap()).unwrap();
    println!(\"{:?}\", context.load_module(code).unwrap().load_function(\"k\"));
    println!(\"{:?}\", context.default_stream().clone_htod(&[1.0f32]).unwrap());
}";

pub fn measure() -> Result<()> {
    let folder = target().join("build-time");
    let path = root().join("crates/anywarp");
    let ours = scratch_package(
        &folder.join("anywarp"),
        &format!("anywarp = {{ path = {path:?} }}"),
        OURS,
    )?;
    // Its default features, and the CUDA version that it can't build without.
    let cudarc = "cudarc = { version = \"=0.19.10\", features = [\"cuda-13000\"] }";
    let theirs = scratch_package(&folder.join("cudarc"), cudarc, THEIRS)?;

    let mut ratios = Vec::new();
    for _ in 0..PAIRS {
        let (ours, theirs) = (seconds(&ours)?, seconds(&theirs)?);
        println!("anywarp {ours:.1} s, cudarc {theirs:.1} s");
        ratios.push(ours / theirs);
    }
    ratios.sort_by(f64::total_cmp);
    println!("ratio {:.2}, from {:.2} to {:.2}", ratios[PAIRS / 2], ratios[0], ratios[PAIRS - 1]);
    Ok(())
}

fn seconds(manifest: &Path) -> Result<f64> {
    let output = manifest.with_file_name("target");
    let _ = std::fs::remove_dir_all(&output);
    run(cargo().args(["fetch", "-q", "--manifest-path"]).arg(manifest))?;
    let start = Instant::now();
    run(cargo()
        .args(["build", "-q", "--release", "--manifest-path"])
        .arg(manifest)
        .arg("--target-dir")
        .arg(output))?;
    Ok(start.elapsed().as_secs_f64())
}
