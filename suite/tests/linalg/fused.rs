//! Products with scales, a bias and an activation, against plain Rust.

use crate::reference::{Number, Placed, number};
use crate::start;
use anywarp::ErrorKind::InvalidArgument;
use anywarp::{Device, DeviceCopy, Stream, Tensor, TensorView, TensorViewMut};
use anywarp_linalg::float8::{F8E4M3, F8E5M2};
use anywarp_linalg::{Activation, BackEnd, Fused, FusedInput, FusedOutput, Linalg};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests};
use fastrand::Rng;
use half::{bf16, f16};
use num_complex::Complex64 as Z;

pub fn add(suite: &mut Suite) {
    device_tests!(suite; fused_products_agree, fused_products_are_checked, inputs_may_differ_in_type, usual_layouts_need_no_widening);
}

fn activate(activation: Activation, x: f64) -> f64 {
    match activation {
        Activation::Relu => x.max(0.0),
        Activation::Gelu => {
            x / 2.0
                * (1.0 + ((2.0 / std::f64::consts::PI).sqrt() * (x + 0.044715 * x.powi(3))).tanh())
        }
        _ => x,
    }
}

fn fused_products_agree(device: &Device) -> Outcome {
    /// The inputs are small integers, which every type holds and sums exactly.
    fn check<I: FusedInput + DeviceCopy, T: FusedOutput + Number>(
        (linalg, stream): &(Linalg, Stream),
        of: fn(f32) -> I,
    ) -> Outcome {
        let random = &mut Rng::with_seed(1);
        for round in 0..40 {
            // Every other round has what the libraries like.
            let is_usual = round % 2 == 0;
            let [m, n, k] = [(); 3].map(|()| {
                if is_usual { 16 * random.usize(1..4) } else { crate::reference::size(random) }
            });
            let mut input = |[rows, columns]: [usize; 2], is_row_major: bool| -> Outcome<_> {
                let (is_row_major, offset, gap) = if is_usual {
                    (is_row_major, 0, 0)
                } else {
                    (random.bool(), random.usize(..2), random.usize(..3))
                };
                let steps = if is_row_major { [columns + gap, 1] } else { [1, rows + gap] };
                let values = Vec::from_iter(
                    (0..offset + (rows + gap) * (columns + gap))
                        .map(|_| f32::from(random.i8(-4..5))),
                );
                let buffer = stream.upload(&Vec::from_iter(values.iter().copied().map(of)))?;
                let tensor = Tensor::from_strided(buffer, &[rows, columns], &steps, offset)?;
                Ok((tensor, move |row: usize, column: usize| {
                    f64::from(values[offset + row * steps[0] + column * steps[1]])
                }))
            };
            let ((a, a_at), (b, b_at)) = (input([m, k], true)?, input([k, n], false)?);
            let scales = [m, n].map(|len| {
                Vec::from_iter(
                    (0..if round % 8 < 4 { 1 } else { len }).map(|_| 0.25 * random.f32()),
                )
            });
            let bias = Vec::from_iter((0..n).map(|_| number::<T>(random)));
            let (on_device, bias_on_device) =
                ([stream.upload(&scales[0])?, stream.upload(&scales[1])?], stream.upload(&bias)?);
            let (activation, has_scales, has_bias) = (
                [Activation::None, Activation::Relu, Activation::Gelu][random.usize(..3)],
                random.bool(),
                random.bool(),
            );
            let mut fused = Fused::new().activation(activation);
            fused = if has_scales { fused.scales(&on_device[0], &on_device[1]) } else { fused };
            fused = if has_bias { fused.bias(&bias_on_device) } else { fused };
            let found = if is_usual {
                let mut c = stream.alloc_zeros::<T>(m * n)?;
                linalg.gemm_fused(stream, &a, &b, fused, TensorViewMut::new(&mut c, &[m, n])?)?;
                stream.download(&c)?.into_iter().map(T::wide).collect()
            } else {
                let mut c = Placed::<T>::output(stream, random, &[m, n], Z::ZERO)?;
                linalg.gemm_fused(stream, &a, &b, fused, c.view_mut())?;
                c.now(stream)?
            };
            for (at, found) in found.into_iter().enumerate() {
                let (row, column, scale) =
                    (at / n, at % n, |all: &[f32], at: usize| f64::from(all[at % all.len()]));
                let scale = if has_scales {
                    scale(&scales[0], row) * scale(&scales[1], column)
                } else {
                    1.0
                };
                let sum = scale * (0..k).map(|l| a_at(row, l) * b_at(l, column)).sum::<f64>();
                let expected =
                    activate(activation, sum + if has_bias { bias[column].wide().re } else { 0.0 });
                // The libraries' `tanh` is a quick one.
                let tolerance =
                    (2.0 * T::EPSILON).max(if activation == Activation::Gelu { 1e-4 } else { 0.0 });
                assert!(
                    (found.re - expected).abs() <= tolerance * (1.0 + sum.abs()),
                    "{} to {}, round {round}, {activation:?}: {found}, not {expected}",
                    I::ELEMENT,
                    T::ELEMENT
                );
            }
        }
        Ok(())
    }
    fn outputs<I: FusedInput + DeviceCopy>(
        started: &(Linalg, Stream),
        of: fn(f32) -> I,
    ) -> Outcome {
        check::<I, f32>(started, of)
            .and_then(|()| check::<I, f16>(started, of))
            .and_then(|()| check::<I, bf16>(started, of))
    }
    let started = &start(device)?;
    outputs(started, |x| x)?;
    outputs(started, f16::from_f32)?;
    outputs(started, bf16::from_f32)?;
    outputs(started, |x| x as i8)?;
    outputs(started, F8E4M3::from_f32)?;
    outputs(started, F8E5M2::from_f32)
}

fn inputs_may_differ_in_type(device: &Device) -> Outcome {
    fn check<
        A: FusedInput + anywarp::NoUninit + DeviceCopy,
        B: FusedInput + anywarp::NoUninit + DeviceCopy,
    >(
        (linalg, stream): &(Linalg, Stream),
        two: A,
        three: B,
    ) -> Outcome {
        let a = Tensor::from_buffer(stream.alloc_filled(two, 16 * 32)?, &[16, 32])?;
        let b = Tensor::from_buffer(stream.alloc_filled(three, 48 * 32)?, &[48, 32])?;
        let mut c = Tensor::from_buffer(stream.alloc_zeros::<f32>(16 * 48)?, &[16, 48])?;
        linalg.gemm_fused(stream, &a, b.transpose(0, 1)?, Fused::new(), &mut c)?;
        assert_eq!(stream.download(c.storage())?, [2.0 * 3.0 * 32.0; 16 * 48]);
        Ok(())
    }
    let started = &start(device)?;
    check(started, F8E5M2::from_f32(2.0), F8E4M3::from_f32(3.0))?;
    check(started, F8E4M3::from_f32(2.0), F8E5M2::from_f32(3.0))?;
    check(started, f16::from_f32(2.0), 3i8)?;
    check(started, 2i8, 3f32)
}

fn fused_products_are_checked(device: &Device) -> Outcome {
    let (linalg, stream) = start(device)?;
    let (six, mut c) = (
        stream.alloc_zeros::<f32>(6)?,
        Tensor::from_buffer(stream.alloc_zeros::<f32>(4)?, &[2, 2])?,
    );
    let (a, b) = (TensorView::new(&six, &[2, 3])?, TensorView::new(&six, &[3, 2])?);
    assert_fails(
        linalg.gemm_fused(&stream, &a, &a, Fused::new(), &mut c),
        InvalidArgument,
        &["[m, k], [k, n]"],
    );
    assert_fails(
        linalg.gemm_fused(&stream, &a, &b, Fused::new().bias(&six), &mut c),
        InvalidArgument,
        &["each column", "[6]"],
    );
    let one = six.slice(..1)?;
    assert_fails(
        linalg.gemm_fused(&stream, &a, &b, Fused::new().scales(&one, &six), &mut c),
        InvalidArgument,
        &["b's scale", "1 element or 2, not 6"],
    );
    Ok(())
}

/// A graph shows what the work was made of. Each replay and each step sees the scales of its time.
fn usual_layouts_need_no_widening(device: &Device) -> Outcome {
    fn check<I: FusedInput + DeviceCopy + anywarp::NoUninit>(
        (linalg, stream): &(Linalg, Stream),
        one: I,
        is_fused: Option<bool>,
    ) -> Outcome {
        let (ones, bias) = (stream.alloc_filled(one, 64 * 64)?, stream.alloc_filled(f16::ONE, 64)?);
        let (a, mut c) = (
            TensorView::new(&ones, &[64, 64])?,
            Tensor::from_buffer(stream.alloc_zeros::<f16>(64 * 64)?, &[64, 64])?,
        );
        let scales = [stream.upload(&[0.5])?, stream.upload(&[2.0])?];
        let multiply = |stream: &Stream, at: usize, c: &mut Tensor<f16>| {
            let fused = Fused::new().bias(&bias).activation(Activation::Relu);
            let fused =
                if size_of::<I>() == 1 { fused.scales(&scales[at], &scales[at]) } else { fused };
            linalg.gemm_fused(stream, &a, a.clone().transpose(0, 1)?, fused, c)
        };
        let expected = |at: usize| {
            vec![f16::from_f32(if size_of::<I>() == 1 { [17.0, 257.0][at] } else { 65.0 }); 64 * 64]
        };
        let (graph, _) = stream.record(|r| multiply(r, 0, &mut c))?;
        for at in [0, 1, 1, 1, 0, 0, 0, 1] {
            stream.step(|| multiply(stream, at, &mut c))?;
            assert_eq!(stream.download(c.storage())?, expected(at));
        }
        // SAFETY: it has only linalg's calls.
        unsafe { stream.replay(&graph)? };
        assert_eq!(stream.download(c.storage())?, expected(0));
        let dot = graph.to_dot();
        assert!(is_fused.is_none_or(|is_fused| !dot.contains("widen") && dot.contains("finish") != is_fused), "{dot}");
        Ok(())
    }
    let (started, is_nvidia) = (&start(device)?, BackEnd::of(device) == BackEnd::Cuda);
    let has_fp8 = device
        .arch()
        .strip_prefix("sm_")
        .and_then(|it| it.parse().ok())
        .is_some_and(|it: u32| it >= 89);
    check(started, f16::ONE, is_nvidia.then_some(true))?;
    check(started, 1i8, is_nvidia.then_some(false))?;
    check(started, F8E4M3::from_f32(1.0), (is_nvidia && has_fp8).then_some(true))
}
