//! Fourier transforms, against NumPy's.

use crate::reference::{NAN, Number, Placed};
use crate::start;
use anywarp::ErrorKind::InvalidArgument;
use anywarp::{Device, Stream, TensorView, TensorViewMut};
use anywarp_linalg::{ComplexScalar, Linalg, Norm};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests, need_program, skip};
use fastrand::Rng;
use num_complex::{Complex32, Complex64 as Z};
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

pub fn add(suite: &mut Suite) {
    device_tests!(suite; transforms_agree_with_numpy, transforms_are_checked, graphs_and_steps_outlast_their_plans);
}

/// The result of a transform, which `request` describes as `fourier.py` takes it.
fn ask(numpy: &mut Child, request: &str, x: &[Z], len: usize) -> Outcome<Vec<Z>> {
    let (to, mut y) = (numpy.stdin.as_mut().unwrap(), vec![Z::ZERO; len]);
    writeln!(to, "{request}")?;
    to.write_all(bytemuck::cast_slice(x))?;
    numpy.stdout.as_mut().unwrap().read_exact(bytemuck::cast_slice_mut(&mut y))?;
    Ok(y)
}

fn transforms_agree_with_numpy(device: &Device) -> Outcome {
    fn check<T: ComplexScalar<Real: Number> + Number>(
        (linalg, stream): &(Linalg, Stream),
        numpy: &mut Child,
    ) -> Outcome {
        let random = &mut Rng::with_seed(1);
        let large: [(&[usize], usize); 4] =
            [(&[10_007], 1), (&[3, 130, 257], 2), (&[600, 90], 1), (&[34, 40, 50], 3)];
        for round in 0..120 {
            let (axes, batch) = (random.usize(1..4), random.usize(..3));
            let mut shape =
                Vec::from_iter((0..batch).map(|_| [0, 1, 2, 3, 3, 5][random.usize(..6)]));
            shape.extend((0..axes).map(|_| [1, 1, 2, 3, 4, 7, 12, 13][random.usize(..8)]));
            let (shape, axes) =
                large.get(round / 4).map_or((shape, axes), |&(shape, axes)| (shape.into(), axes));
            let (mut half, last) = (shape.clone(), shape[shape.len() - 1]);
            half[shape.len() - 1] = last / 2 + 1;
            let (norm, word) =
                [(Norm::Backward, "backward"), (Norm::Ortho, "ortho"), (Norm::Forward, "forward")]
                    [random.usize(..3)];
            let linalg = linalg.with_norm(norm);
            macro_rules! with {
                ($method:ident, $x:ty, $from:expr, $y:ty, $to:expr) => {{
                    let x = Placed::<$x>::random(stream, random, $from)?;
                    let (mut y, before) = (
                        Placed::<$y>::with(stream, random, $to, |_| Number::of(NAN))?,
                        x.now(stream)?,
                    );
                    linalg.$method::<T>(stream, axes, x.view(), y.view_mut())?;
                    assert_eq!(x.now(stream)?, before);
                    (stringify!($method), $from, before, y.now(stream)?)
                }};
            }
            let (name, from, x, found) = match round % 4 {
                0 => with!(fft, T, &shape, T, &shape),
                1 => with!(ifft, T, &shape, T, &shape),
                2 => with!(rfft, T::Real, &shape, T, &half),
                _ => with!(irfft, T, &half, T::Real, &shape),
            };
            let request = format!(
                "{name}n {word} {axes} {last}{}",
                String::from_iter(from.iter().map(|len| format!(" {len}")))
            );
            let expected = ask(numpy, &request, &x, found.len())?;
            let length = |values: &mut dyn Iterator<Item = Z>| {
                values.map(|z| z.norm_sqr()).sum::<f64>().sqrt()
            };
            let error = length(&mut found.iter().zip(&expected).map(|(a, b)| a - b));
            assert!(
                error <= 20.0 * T::EPSILON * length(&mut expected.into_iter()),
                "{} {request}: {error}",
                T::ELEMENT
            );
        }
        Ok(())
    }
    let (started, python) = (start(device)?, need_program("python3")?);
    if !Command::new(&python).args(["-c", "import numpy"]).output()?.status.success() {
        return skip("it needs NumPy");
    }
    let mut numpy = Command::new(python)
        .args(["-c", include_str!("fourier.py")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let checked =
        check::<Complex32>(&started, &mut numpy).and_then(|()| check::<Z>(&started, &mut numpy));
    assert!(numpy.wait()?.success());
    checked
}

fn transforms_are_checked(device: &Device) -> Outcome {
    let (linalg, stream) = start(device)?;
    let (x, real, mut y) = (
        stream.alloc_zeros::<Z>(16)?,
        stream.alloc_zeros::<f64>(16)?,
        stream.alloc_zeros::<Z>(16)?,
    );
    for axes in [0, 2, 4] {
        assert_fails(linalg.fft(&stream, axes, &x, &mut y), InvalidArgument, &["1 to 3", "[16]"]);
    }
    assert_fails(
        linalg.rfft(&stream, 1, &real, &mut y),
        InvalidArgument,
        &["y must have the shape [9], not [16]"],
    );
    assert_fails(
        linalg.fft(&stream, 1, x.slice(..0)?, y.slice_mut(..0)?),
        InvalidArgument,
        &["no points"],
    );
    let square = TensorView::new(&x, &[4, 4])?;
    assert_fails(
        linalg.ifft(
            &stream,
            2,
            anywarp_linalg::adjoint(&square),
            TensorViewMut::new(&mut y, &[4, 4])?,
        ),
        InvalidArgument,
        &["adjoint"],
    );
    let overlapping = TensorViewMut::strided(&mut y, &[4, 4], &[2, 1], 0)
        .and_then(|y| linalg.fft(&stream, 2, &square, y));
    assert_fails(overlapping, InvalidArgument, &["overlap"]);
    Ok(())
}

/// Ones have their number as their first frequency, and no other.
fn graphs_and_steps_outlast_their_plans(device: &Device) -> Outcome {
    const PRIME: usize = 1009;
    let (linalg, stream) = start(device)?;
    let (ones, mut y) = (stream.alloc_filled(Z::ONE, PRIME)?, stream.alloc_zeros::<Z>(PRIME)?);
    let is_right = |found: Vec<Z>| {
        found
            .iter()
            .enumerate()
            .all(|(at, z)| (z - if at == 0 { found.len() as f64 } else { 0.0 }).norm() < 1e-9)
    };
    let (graph, _) = stream.record(|r| linalg.fft(r, 1, &ones, &mut y))?;
    for len in (1..80).chain([8, 9, 8, 9]).flat_map(|len| [len; 3]) {
        stream.step(|| linalg.fft(&stream, 1, ones.slice(..len)?, y.slice_mut(..len)?))?;
        assert!(is_right(stream.download(&y.slice(..len)?)?), "{len}");
    }
    drop(linalg);
    // SAFETY: it has only linalg's calls.
    unsafe { stream.replay(&graph)? };
    assert!(is_right(stream.download(&y)?));
    Ok(())
}
