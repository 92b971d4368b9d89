//! The examples that share a process with another library.

use anywarp_suite::{
    Outcome, Suite, example, missing, need_program, nvidia_gpu, run_within, tests,
};
use std::process::Command;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(240);

pub fn add(suite: &mut Suite) {
    tests!(suite; cudarc_and_anywarp_use_each_others_handles, python_scales_numpy_arrays);
    for library in ["torch", "cupy"] {
        let name = format!("examples::python_scales_{library}_arrays");
        suite.test(&name, move || nvidia_gpu().and_then(|_| python(library)));
    }
}

fn cudarc_and_anywarp_use_each_others_handles() -> Outcome {
    nvidia_gpu()?;
    let output = run_within(&mut Command::new(example("with-cudarc")?), PATIENCE)?;
    let expected = "in cudarc's program: [3.0, 5.0, 7.0]\nin anywarp's program: [4.0, 6.0, 8.0]\n";
    assert!(output.status.success() && output.stdout == expected.as_bytes(), "{output:?}");
    Ok(())
}

fn python_scales_numpy_arrays() -> Outcome {
    python("numpy")
}

fn python(library: &str) -> Outcome {
    let (folder, mut python) = (tempfile::tempdir()?, Command::new(need_program("python3")?));
    let script = folder.path().join("check.py");
    std::fs::write(&script, include_str!("../../../examples/python/check.py"))?;
    std::os::unix::fs::symlink(example("libscale.so")?, folder.path().join("scale.abi3.so"))?;
    let output = run_within(python.arg(script).arg(library), PATIENCE)?;
    if output.status.code() == Some(77) {
        return missing(&format!("{library} is not installed, or is too old"));
    }
    assert!(
        output.status.success(),
        "{}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}
