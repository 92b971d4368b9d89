//! The CPU beside SciPy, in double precision, with all cores for both. Each allocates its result.

use crate::random;
use anywarp::{Context, Device, Result, Tensor};
use anywarp_linalg::{Linalg, num_complex::Complex64};
use anywarp_timing::Plan;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

/// Each has a routine, a count of calls, a number of axes and a shape.
const CASES: [(&str, usize, usize, &[usize]); 9] = [
    ("lu", 1, 2, &[3000, 3000]),
    ("lu", 2, 2, &[1000, 1000]),
    ("lu", 100, 2, &[100, 100]),
    ("fft", 2, 1, &[1 << 20]),
    ("fft", 20, 1, &[10_007]),
    ("fft", 2, 1, &[1024, 1024]),
    ("fft", 2, 2, &[1024, 1024]),
    ("fft", 2, 3, &[128, 128, 128]),
    ("rfft", 2, 2, &[2048, 2048]),
];

pub fn run() -> Result<()> {
    if !Command::new("python3")
        .args(["-c", "import scipy"])
        .output()
        .is_ok_and(|it| it.status.success())
    {
        println!("skipped: it takes SciPy");
        return Ok(());
    }
    let mut python = Command::new("python3");
    python
        .args(["-c", include_str!("../scipy_rival.py")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let (mut python, context) = (python.spawn().unwrap(), Context::new(&Device::cpu()?)?);
    let (linalg, stream) = (Linalg::new(&context), context.default_stream());
    for (name, count, axes, shape) in CASES {
        println!("{name} over {axes} of {shape:?}, on the CPU");
        let request = format!(
            "{name} {count} {axes}{}\n",
            String::from_iter(shape.iter().map(|len| format!(" {len}")))
        );
        let mut scipy = || {
            python.stdin.as_ref().unwrap().write_all(request.as_bytes()).unwrap();
            python.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        };
        let (real, complex) = (
            random::<f64>(&linalg, &stream, shape)?,
            random::<Complex64>(&linalg, &stream, shape)?,
        );
        let result = |shape: &[usize]| {
            Tensor::<Complex64>::from_buffer(
                unsafe { stream.alloc_uninit(shape.iter().product()) }.unwrap(),
                shape,
            )
            .unwrap()
        };
        let mut ours = || {
            for _ in 0..count {
                match name {
                    "lu" => linalg.lu(&stream, &real).and_then(|lu| lu.check(&stream)),
                    "fft" => {
                        linalg.fft(&stream, axes, &complex, result(shape)).and_then(|it| it.wait())
                    }
                    _ => linalg
                        .rfft(&stream, axes, &real, result(&[shape[0], shape[1] / 2 + 1]))
                        .and_then(|it| it.wait()),
                }
                .unwrap();
            }
        };
        // Either side's threads spin for a while after a call.
        let pause =
            &mut || std::thread::sleep(Duration::from_millis(if name == "lu" { 150 } else { 10 }));
        Plan::new(11, count)
            .compare_between(&mut [("SciPy", &mut scipy), ("anywarp", &mut ours)], pause);
    }
    assert!(python.wait().unwrap().success());
    Ok(())
}
