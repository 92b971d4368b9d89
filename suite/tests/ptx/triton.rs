//! PTX that Triton makes runs on the CPU, and agrees with NumPy. `triton_kernels.py` writes both.

use anywarp::{Context, Grid};
use anywarp_suite::{Outcome, Suite, run_within, skip};
use std::process::Command;
use std::time::Duration;

pub fn add(suite: &mut Suite) {
    suite.test("triton::a_sum_and_a_softmax_match_numpy", matches_numpy);
}

fn matches_numpy() -> Outcome {
    let (context, folder) = (Context::new(&crate::vector_cpu()?)?, tempfile::tempdir()?);
    let python = |arguments: &[&str]| {
        let mut command = Command::new("python3");
        command.args(arguments).current_dir(&folder).env("TRITON_CACHE_DIR", folder.path());
        run_within(&mut command, Duration::from_secs(240))
    };
    if !python(&["-c", "import numpy, triton"]).is_ok_and(|output| output.status.success()) {
        return skip("it takes Python with Triton and NumPy");
    }
    std::fs::write(folder.path().join("kernels.py"), include_str!("triton_kernels.py"))?;
    let output = python(&["kernels.py"])?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let read = |name: &str| std::fs::read(folder.path().join(name));
    let floats = |name: &str| {
        read(name).map(|bytes| {
            Vec::from_iter(bytes.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)))
        })
    };
    let stream = context.new_stream()?;
    let (x, y) = (stream.upload(&floats("x")?)?, stream.upload(&floats("y")?)?);
    let mut out = stream.alloc_zeros::<f32>(x.len())?;
    for (kernel, blocks, length, tolerance) in
        [("add", x.len().div_ceil(1024), x.len(), 0.0), ("softmax", x.len() / 1000, 1000, 1e-5)]
    {
        // SAFETY: Triton made the PTX, and its kernels mask what is past the arrays. They take two
        // pointers to scratch memory, which these two don't use.
        unsafe {
            let function = context.load(&read(&format!("{kernel}.ptx"))?)?.function(kernel)?;
            let grid = Grid::new(blocks, 128).shared_memory(1024);
            stream.launch(&function, grid, (&x, &y, &mut out, length as i32, 0u64, 0u64))?;
        }
        for (at, (found, wanted)) in
            stream.download(&out)?.into_iter().zip(floats(kernel)?).enumerate()
        {
            assert!(
                (found - wanted).abs() <= tolerance * wanted.abs(),
                "{kernel}: item {at} is {found}, not {wanted}"
            );
        }
    }
    Ok(())
}
