//! A factor of zero: what it multiplies is never read, so NaNs there stay out of the result.

use crate::reference::{NAN, Number, Placed, factor, size};
use crate::{each_scalar, start};
use anywarp::{Device, Stream};
use anywarp_linalg::{Diagonal, Entries, Format, Linalg, Scalar, SparseMatrix, Triangle};
use anywarp_suite::{Outcome, Suite, device_tests, tests};
use fastrand::Rng;
use half::{bf16, f16};
use num_complex::Complex64 as Z;

const ROUNDS: usize = 24;

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        axpy_gemv_and_trsm_read_no_operand, gemm_reads_no_operand, sparse_routines_read_no_operand,
    );
    tests!(suite; scal_multiplies_even_by_zero);
}

fn nans<T: Number>(stream: &Stream, random: &mut Rng, shape: &[usize]) -> Outcome<Placed<T>> {
    Placed::with(stream, random, shape, |_| T::of(NAN))
}

/// The output is `beta` times what it was.
#[track_caller]
fn expect_scaled<T: Number>(stream: &Stream, output: &Placed<T>, beta: Z) -> Outcome {
    output.expect(stream, [Z::ZERO, beta], 0, |_| Z::ZERO)
}

fn axpy_gemv_and_trsm_read_no_operand(device: &Device) -> Outcome {
    fn check<T: Scalar + Number>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let (random, zero) = (&mut Rng::with_seed(11), T::of(Z::ZERO));
        for _ in 0..ROUNDS {
            let (m, n, beta) = (size(random), size(random), factor::<T>(random));
            let (x, mut y) = (nans(stream, random, &[m])?, Placed::random(stream, random, &[m])?);
            linalg.axpy(stream, zero, x.view(), y.view_mut())?;
            expect_scaled(stream, &y, Z::ONE)?;

            let (a, x) = (nans(stream, random, &[m, n])?, nans(stream, random, &[n])?);
            let mut y = Placed::output(stream, random, &[m], beta.wide())?;
            linalg.gemv(stream, zero, a.view(), x.view(), beta, y.view_mut())?;
            expect_scaled(stream, &y, beta.wide())?;

            let (a, mut b) = (nans(stream, random, &[m, m])?, nans(stream, random, &[m, n])?);
            linalg.trsm(stream, zero, a.view(), Triangle::Lower, Diagonal::Stored, b.view_mut())?;
            expect_scaled(stream, &b, Z::ZERO)?;
        }
        Ok(())
    }
    each_scalar!(check(&start(device)?))
}

fn gemm_reads_no_operand(device: &Device) -> Outcome {
    fn check<T: Number<Factor: Number>>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let (random, zero) = (&mut Rng::with_seed(12), T::Factor::of(Z::ZERO));
        for _ in 0..ROUNDS {
            let ([m, n, k], beta) = ([(); 3].map(|()| size(random)), factor::<T::Factor>(random));
            let (a, b) = (nans::<T>(stream, random, &[m, k])?, nans(stream, random, &[k, n])?);
            let mut c = Placed::output(stream, random, &[m, n], beta.wide())?;
            linalg.gemm(stream, zero, a.view(), b.view(), beta, c.view_mut())?;
            expect_scaled(stream, &c, beta.wide())?;

            let a = nans(stream, random, &[3, m, k])?;
            let mut c = Placed::output(stream, random, &[3, m, n], beta.wide())?;
            linalg.gemm_batched(stream, zero, a.view(), b.view(), beta, c.view_mut())?;
            expect_scaled(stream, &c, beta.wide())?;
        }
        Ok(())
    }
    let started = start(device)?;
    check::<f16>(&started)?;
    check::<bf16>(&started)?;
    each_scalar!(check(&started))
}

fn sparse_routines_read_no_operand(device: &Device) -> Outcome {
    fn check<T: Scalar + Number>((linalg, stream): &(Linalg, Stream)) -> Outcome {
        let (random, zero) = (&mut Rng::with_seed(13), T::of(Z::ZERO));
        let (rows, columns) = (vec![0, 1, 2, 3, 3], vec![0, 1, 2, 3, 0]);
        let entries = Entries { shape: [4, 4], rows, columns, values: vec![T::of(NAN); 5] };
        for round in 0..ROUNDS {
            let format = [Format::Csr, Format::Coo, Format::Bsr { block: 2 }][round % 3];
            let linalg = if round % 2 == 0 { linalg.clone() } else { linalg.portable() };
            let (a, beta) =
                (SparseMatrix::from_entries(stream, &entries, format)?, factor::<T>(random));
            let (x, b) = (nans(stream, random, &[4])?, nans(stream, random, &[4, 3])?);
            let mut y = Placed::output(stream, random, &[4], beta.wide())?;
            linalg.spmv(stream, zero, &a, x.view(), beta, y.view_mut())?;
            expect_scaled(stream, &y, beta.wide())?;
            let mut c = Placed::output(stream, random, &[4, 3], beta.wide())?;
            linalg.spmm(stream, zero, &a, b.view(), beta, c.view_mut())?;
            expect_scaled(stream, &c, beta.wide())?;
        }
        let a = SparseMatrix::from_entries(stream, &entries, Format::Csr)?;
        let lower = linalg.triangular(stream, &a, Triangle::Lower, Diagonal::Unit)?;
        let (b, mut x) = (stream.upload(&[T::of(NAN); 4])?, stream.upload(&[T::of(NAN); 4])?);
        linalg.spsv(stream, zero, &lower, &b, &mut x)?;
        assert_eq!(stream.download(&x)?, [zero; 4]);
        Ok(())
    }
    each_scalar!(check(&start(device)?))
}

/// As in the reference BLAS. The vendors promise nothing here, so only the CPU is asked.
fn scal_multiplies_even_by_zero() -> Outcome {
    let (linalg, stream) = start(&Device::cpu()?)?;
    let mut x = stream.upload(&[2.0, f32::NAN])?;
    linalg.scal(&stream, 0.0, &mut x)?;
    let found = stream.download(&x)?;
    assert!(found[0] == 0.0 && found[1].is_nan(), "{found:?}");
    Ok(())
}
