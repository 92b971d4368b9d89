//! The dense routines over types, layouts and sizes.

use crate::reference::{NAN, Number, Placed, factor, number, size};
use crate::{each_scalar, start};
use anywarp::{Access, Context, Device, Stream, Tensor, TensorView, TensorViewMut};
use anywarp_linalg::{Compute, Diagonal, Linalg, Scalar, Triangle};
use anywarp_suite::{Outcome, Suite, device_tests, nvidia_gpu, tests};
use fastrand::Rng;
use half::{bf16, f16};
use num_complex::Complex64 as Z;

const ROUNDS: usize = 150;

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        vector_routines_agree, gemv_agrees, gemm_agrees, batched_gemm_agrees, trsm_agrees,
        length_neither_overflows_nor_vanishes, blocks_of_one_matrix_can_be_operands,
        routines_are_recorded_and_replayed, streams_are_ordered_through_leases,
        separate_context_ends_cleanly,
    );
    tests!(suite; compute_type_is_honoured, vendors_handle_is_lent_on_the_stream);
}

fn vector_routines_agree(device: &Device) -> Outcome {
    fn check<T: Scalar<Real: Number> + Number>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let random = &mut Rng::with_seed(1);
        for round in 0..ROUNDS {
            let (n, alpha) = (if round == 0 { 5000 } else { size(random) }, factor::<T>(random));
            let (x, mut y) = (
                Placed::<T>::random(stream, random, &[n])?,
                Placed::<T>::random(stream, random, &[n])?,
            );
            let sum =
                |term: &dyn Fn(Z, Z) -> Z| (0..n).map(|i| term(x.at(&[i]), y.at(&[i]))).sum::<Z>();
            for (got, expected) in [
                (linalg.dot(stream, x.view(), y.view())?.wide(), sum(&|x, y| x * y)),
                (linalg.dotc(stream, x.view(), y.view())?.wide(), sum(&|x, y| x.conj() * y)),
                (linalg.nrm2(stream, x.view())?.wide(), sum(&|x, _| x.conj() * x).sqrt()),
            ] {
                assert!(
                    (got - expected).norm() <= 4.0 * T::EPSILON * n as f64,
                    "{} of {n}: {got}, not {expected}",
                    T::ELEMENT
                );
            }
            linalg.axpy(stream, alpha, x.view(), y.view_mut())?;
            y.expect(stream, [alpha.wide(), Z::ONE], 1, |i| x.at(i))?;
            let mut x = x;
            linalg.scal(stream, alpha, x.view_mut())?;
            x.expect(stream, [alpha.wide(), Z::ZERO], 1, |i| x.at(i))?;
        }
        Ok(())
    }
    each_scalar!(check(&start(device)?))
}

fn gemv_agrees(device: &Device) -> Outcome {
    fn check<T: Scalar + Number>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let random = &mut Rng::with_seed(2);
        for _ in 0..ROUNDS {
            let ([m, n], [alpha, beta]) =
                ([size(random), size(random)], [factor::<T>(random), factor(random)]);
            let (a, x) = (
                Placed::<T>::random(stream, random, &[m, n])?,
                Placed::<T>::random(stream, random, &[n])?,
            );
            let mut y = Placed::output(stream, random, &[m], beta.wide())?;
            linalg.gemv(stream, alpha, a.view(), x.view(), beta, y.view_mut())?;
            y.expect(stream, [alpha.wide(), beta.wide()], n, |i| {
                (0..n).map(|k| a.at(&[i[0], k]) * x.at(&[k])).sum()
            })?;
        }
        Ok(())
    }
    each_scalar!(check(&start(device)?))
}

fn gemm_agrees(device: &Device) -> Outcome {
    fn check<T: Number<Factor: Number>>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let random = &mut Rng::with_seed(3);
        // The CPU shares out a large product with few rows or columns among its threads.
        let thin = [[1, 517, 301], [517, 1, 301], [3, 2100, 70], [2100, 2, 70]];
        for round in 0..ROUNDS {
            let [m, n, k] = thin.get(round).copied().unwrap_or([(); 3].map(|()| size(random)));
            let [alpha, beta] = [(); 2].map(|()| factor::<T::Factor>(random));
            let (a, b) = (
                Placed::<T>::random(stream, random, &[m, k])?,
                Placed::<T>::random(stream, random, &[k, n])?,
            );
            let mut c = Placed::output(stream, random, &[m, n], beta.wide())?;
            linalg.gemm(stream, alpha, a.view(), b.view(), beta, c.view_mut())?;
            c.expect(stream, [alpha.wide(), beta.wide()], k, |i| {
                (0..k).map(|k| a.at(&[i[0], k]) * b.at(&[k, i[1]])).sum()
            })?;
        }
        Ok(())
    }
    let started = start(device)?;
    check::<f16>(&started)?;
    check::<bf16>(&started)?;
    each_scalar!(check(&started))
}

fn batched_gemm_agrees(device: &Device) -> Outcome {
    fn check<T: Number<Factor: Number>>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let random = &mut Rng::with_seed(4);
        for round in 0..ROUNDS / 2 {
            let ([m, n, k], count) = ([(); 3].map(|()| size(random).min(9)), random.usize(..4));
            let [alpha, beta] = [(); 2].map(|()| factor::<T::Factor>(random));
            let (mut a, mut b) = (
                Placed::<T>::random(stream, random, &[count, m, k])?,
                Placed::<T>::random(stream, random, &[count, k, n])?,
            );
            match round % 4 {
                0 => a.strides[0] = 0,
                1 => b.strides[0] = 0,
                _ => {}
            }
            let mut c = Placed::output(stream, random, &[count, m, n], beta.wide())?;
            let shared = if round % 8 == 1 && count > 0 { b.view().index(0, 0)? } else { b.view() };
            linalg.gemm_batched(stream, alpha, a.view(), shared, beta, c.view_mut())?;
            c.expect(stream, [alpha.wide(), beta.wide()], k, |i| {
                (0..k).map(|k| a.at(&[i[0], i[1], k]) * b.at(&[i[0], k, i[2]])).sum()
            })?;
        }
        Ok(())
    }
    let started = start(device)?;
    check::<f16>(&started)?;
    check::<bf16>(&started)?;
    each_scalar!(check(&started))
}

fn trsm_agrees(device: &Device) -> Outcome {
    fn check<T: Scalar + Number>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let random = &mut Rng::with_seed(5);
        for round in 0..ROUNDS / 2 {
            let (m, n, alpha) = (
                if round < 4 { 150 } else { size(random) },
                size(random).min(7),
                factor::<T>(random),
            );
            let (is_lower, is_unit, mut values) = (round % 2 == 0, random.bool(), random.fork());
            let a =
                Placed::with(stream, random, &[m, m], |i| match number::<T>(&mut values).wide() {
                    value if i[0] == i[1] => T::of(if is_unit { NAN } else { value + 3.0 }),
                    value => T::of(if (i[1] < i[0]) == is_lower { value / m as f64 } else { NAN }),
                })?;
            let shape = &[m, n][..if round % 5 == 4 { 1 } else { 2 }];
            let mut b = Placed::<T>::random(stream, random, shape)?;
            let triangle = if is_lower { Triangle::Lower } else { Triangle::Upper };
            linalg.trsm(
                stream,
                alpha,
                a.view(),
                triangle,
                if is_unit { Diagonal::Unit } else { Diagonal::Stored },
                b.view_mut(),
            )?;
            let solve = |column: usize| {
                let mut x = vec![Z::ZERO; m];
                for row in (0..m).map(|step| if is_lower { step } else { m - 1 - step }) {
                    let known = (0..m).filter(|&k| k != row && (k < row) == is_lower);
                    let left =
                        b.at(&[row, column]) - known.map(|k| a.at(&[row, k]) * x[k]).sum::<Z>();
                    x[row] = if is_unit { left } else { left / a.at(&[row, row]) };
                }
                x
            };
            let columns = Vec::from_iter((0..shape.get(1).copied().unwrap_or(1)).map(solve));
            b.expect(stream, [alpha.wide(), Z::ZERO], m, |i| {
                columns[i.get(1).copied().unwrap_or(0)][i[0]]
            })?;
        }
        Ok(())
    }
    each_scalar!(check(&start(device)?))
}

fn length_neither_overflows_nor_vanishes(device: &Device) -> Outcome {
    let (linalg, stream) = start(device)?;
    for scale in [1e300f64, 1e-300] {
        let length = linalg.nrm2(&stream, &stream.upload(&[3.0 * scale, 4.0 * scale])?)?;
        assert!((length / scale - 5.0f64).abs() < 1e-14, "{length}");
    }
    Ok(())
}

fn blocks_of_one_matrix_can_be_operands(device: &Device) -> Outcome {
    let (linalg, stream) = start(device)?;
    let whole =
        Tensor::from_buffer(stream.upload(&[1.0, 2.0, 0.0, 0.0, 3.0, 4.0, 0.0, 0.0])?, &[2, 4])?;
    let (left, mut same) = (whole.slice(1, ..2)?, whole.share());
    linalg.gemm(&stream, 1.0, &left, &left, 0.0, same.view_mut().slice(1, 2..)?)?;
    assert_eq!(
        stream.download(&whole.as_buffer()?)?,
        [1.0f64, 2.0, 7.0, 10.0, 3.0, 4.0, 15.0, 22.0]
    );
    let overlapping = linalg.gemm(&stream, 1.0, &left, &left, 0.0, same.view_mut().slice(1, 1..3)?);
    anywarp_suite::assert_fails(
        overlapping,
        anywarp::ErrorKind::InvalidArgument,
        &["c overlaps a"],
    );
    Ok(())
}

fn routines_are_recorded_and_replayed(device: &Device) -> Outcome {
    // In a context of its own, so that the library's handle is first made while recording.
    start(device)?;
    let context = Context::separate(device)?;
    let (linalg, stream, n) = (Linalg::new(&context), context.default_stream(), 200);
    let lower = Vec::from_iter((0..n * n).map(|at| if at % n <= at / n { 1.0f32 } else { 0.0 }));
    let (a, mut c) = (
        Tensor::from_buffer(stream.upload(&lower)?, &[n, n])?,
        Tensor::from_buffer(stream.alloc_zeros(n * n)?, &[n, n])?,
    );
    let (mut x, mut y, mut results) =
        (stream.alloc_filled(1.0f32, n)?, stream.alloc_zeros(n)?, stream.alloc_zeros(2)?);
    let (graph, _) = stream.record(|r| {
        linalg.scal(r, 2.0, &mut x)?;
        linalg.gemm(r, 1.0, &a, &a, 0.0, &mut c)?;
        linalg.trsm(r, 1.0, &a, Triangle::Lower, Diagonal::Stored, &mut c)?;
        linalg.gemv(r, 1.0, &c, &x, 0.0, &mut y)?;
        linalg.dot_into(r, &x, &y, &mut results.slice_mut(..1)?)?;
        linalg.nrm2_into(r, &x.slice(..4)?, &mut results.slice_mut(1..)?)
    })?;
    drop((linalg, a, c));
    for x in [2.0, 4.0] {
        // SAFETY: it has no kernel of the test's.
        unsafe { stream.replay(&graph)? };
        let found = stream.download(&results)?;
        assert_eq!(found[0], x * x * (n * (n + 1) / 2) as f32);
        assert!((found[1] - 2.0 * x).abs() < 1e-5, "{found:?}");
    }
    Ok(())
}

fn streams_are_ordered_through_leases(device: &Device) -> Outcome {
    let (linalg, first) = start(device)?;
    let (second, n) = (first.context().new_stream()?, 256);
    let (ones, mut c) = (first.alloc_filled(1.0f32, n * n)?, first.alloc_zeros::<f32>(n * n)?);
    let a = TensorView::new(&ones, &[n, n])?;
    for round in 0..8 {
        let stream = [&first, &second][round % 2];
        linalg.gemm(stream, 1.0, &a, &a, 1.0, TensorViewMut::new(&mut c, &[n, n])?)?;
    }
    assert!(first.download(&c)?.iter().all(|&value| value == 8.0 * n as f32));
    Ok(())
}

fn separate_context_ends_cleanly(device: &Device) -> Outcome {
    #[derive(Default)]
    struct Local(std::sync::OnceLock<anywarp_suite::Token>);
    let (drops, _) = (anywarp_suite::Drops::default(), start(device)?);
    let context = Context::separate(device)?;
    context.local::<Local>().0.get_or_init(|| drops.token());
    let stream = context.default_stream();
    assert_eq!(Linalg::new(&context).nrm2(&stream, &stream.upload(&[3.0f32, 4.0])?)?, 5.0);
    assert!(context.local::<Local>().0.get().is_some() && drops.count() == 0);
    drop((context, stream));
    assert!(anywarp_suite::eventually(|| drops.count() == 1));
    Ok(())
}

fn compute_type_is_honoured() -> Outcome {
    let (linalg, stream) = start(&nvidia_gpu()?)?;
    fn corner<T: Number<Factor = f32>>(
        linalg: &Linalg,
        stream: &Stream,
        value: f64,
        k: usize,
    ) -> Outcome<f64> {
        let (a, b) = (
            stream.alloc_filled(T::of(value.into()), 512 * k)?,
            stream.alloc_filled(T::of(Z::ONE), k * 512)?,
        );
        let mut c = Tensor::from_buffer(stream.alloc_zeros::<T>(512 * 512)?, &[512, 512])?;
        linalg.gemm(
            stream,
            1.0 / k as f32,
            TensorView::new(&a, &[512, k])?,
            TensorView::new(&b, &[k, 512])?,
            0.0,
            &mut c,
        )?;
        Ok(stream.download(&c.as_buffer()?)?[0].wide().re)
    }
    // TF32 has no place for the last bit, and a sum in f16 has none for 512 times 256.
    let fine = 1.0 + 2f64.powi(-13);
    assert_eq!(corner::<f32>(&linalg, &stream, fine, 512)?, fine);
    assert_eq!(corner::<f32>(&linalg.with_compute(Compute::Tf32), &stream, fine, 512)?, 1.0);
    assert_eq!(corner::<f16>(&linalg, &stream, 256.0, 512)?, 256.0);
    assert_eq!(
        corner::<f16>(&linalg.with_compute(Compute::F16), &stream, 256.0, 512)?,
        f64::INFINITY
    );
    assert_eq!(corner::<f16>(&linalg.with_compute(Compute::F16), &stream, 3.0, 512)?, 3.0);
    Ok(())
}

fn vendors_handle_is_lent_on_the_stream() -> Outcome {
    use anywarp_cuda_sys::cublas::{CUBLAS_STATUS_SUCCESS, cublasSscal_v2};
    let (linalg, stream) = start(&nvidia_gpu()?)?;
    let mut x = stream.upload(&[1.0f32, 2.0])?;
    // SAFETY: the call scales the two elements, on the handle's stream.
    let status = unsafe {
        linalg.with_blas_handle(&stream, &[Access::write(&mut x)], |handle, native| {
            cublasSscal_v2(handle.cast(), 2, &3.0, native.address(0) as *mut f32, 1)
        })?
    };
    assert_eq!((status, stream.download(&x)?), (CUBLAS_STATUS_SUCCESS, vec![3.0, 6.0]));
    Ok(())
}
