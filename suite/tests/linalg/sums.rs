//! Long sums in single precision, which a running total gets wrong by whole percents. How a vendor's
//! library sums is its own affair, so these tests are of the CPU and of our kernels.

use crate::start;
use anywarp::{Context, Device, TensorView, TensorViewMut};
use anywarp_linalg::{Diagonal, Entries, Format, Linalg, SparseMatrix, Triangle};
use anywarp_suite::{Outcome, Suite, device_tests, tests};
use num_complex::Complex32;

const TERM: f32 = 0.1;

pub fn add(suite: &mut Suite) {
    tests!(suite;
        gemv_of_ten_million_terms_is_accurate, dot_and_length_are_accurate, long_gemm_is_accurate,
        halves_of_a_long_product_meet_the_right_terms, long_sparse_rows_are_accurate,
        repeated_entries_are_summed_accurately,
    );
    device_tests!(suite; portable_kernels_sum_long_rows_accurately);
}

/// `found` is the sum of `count` times [`TERM`], to five digits.
#[track_caller]
fn assert_sum(found: f32, count: usize) {
    let expected = f64::from(TERM) * count as f64;
    assert!((f64::from(found) / expected - 1.0).abs() < 1e-5, "{found}, not {expected}");
}

fn gemv_of_ten_million_terms_is_accurate() -> Outcome {
    let ((linalg, stream), n) = (start(&Device::cpu()?)?, 10_000_000);
    let (a, x) = (stream.alloc_filled(TERM, 2 * n)?, stream.alloc_filled(1.0, n)?);
    for (rows, strides) in [(1, [n, 1]), (2, [n, 1]), (2, [1, 2])] {
        let mut y = stream.alloc_zeros(rows)?;
        let a = TensorView::strided(&a, &[rows, n], &strides, 0)?;
        linalg.gemv(&stream, 1.0, a, &x, 0.0, &mut y)?;
        stream.download(&y)?.into_iter().for_each(|found| assert_sum(found, n));
    }
    Ok(())
}

fn dot_and_length_are_accurate() -> Outcome {
    let ((linalg, stream), n) = (start(&Device::cpu()?)?, 1000 * 1000);
    let x = stream.alloc_filled(Complex32::new(0.0, TERM), n)?;
    let ones = stream.alloc_filled(Complex32::ONE, n)?;
    assert_sum(linalg.dot(&stream, &x, &ones)?.im, n);
    assert_sum(-linalg.dotc(&stream, &x, &ones)?.im, n);
    assert_sum(linalg.nrm2(&stream, &x)?, 1000);
    Ok(())
}

fn long_gemm_is_accurate() -> Outcome {
    let ((linalg, stream), k) = (start(&Device::cpu()?)?, 1_000_000);
    let (a, b) = (stream.alloc_filled(TERM, k)?, stream.alloc_filled(1.0, k)?);
    let (a, b) = (TensorView::new(&a, &[1, k])?, TensorView::new(&b, &[k, 1])?);
    let mut c = stream.alloc_zeros::<f32>(1)?;
    linalg.gemm(&stream, 1.0, a, b, 0.0, TensorViewMut::new(&mut c, &[1, 1])?)?;
    assert_sum(stream.download(&c)?[0], k);
    Ok(())
}

/// The sizes are past those at which the CPU splits a product. Small integers sum exactly.
fn halves_of_a_long_product_meet_the_right_terms() -> Outcome {
    let ((linalg, stream), mut random) = (start(&Device::cpu()?)?, fastrand::Rng::with_seed(14));
    let mut integers = |len| Vec::from_iter((0..len).map(|_| f32::from(random.i8(-3..4))));
    for [m, n, k] in [[2100, 1, 131], [3, 2, 33_001], [2050, 2, 16_390]] {
        // All three are column-major.
        let [a, b, c] = [m * k, k * n, m * n].map(&mut integers);
        let expected = Vec::from_iter((0..m * n).map(|at| {
            let terms = (0..k).map(|step| a[step * m + at % m] * b[at / m * k + step]);
            2.0 * terms.sum::<f32>() + 3.0 * c[at]
        }));
        let (a, b, mut y, mut c) =
            (stream.upload(&a)?, stream.upload(&b)?, stream.upload(&c[..m])?, stream.upload(&c)?);
        let a = TensorView::strided(&a, &[m, k], &[1, m], 0)?;
        linalg.gemv(&stream, 2.0, &a, &b.slice(..k)?, 3.0, &mut y)?;
        assert_eq!(stream.download(&y)?, expected[..m]);
        let b = TensorView::strided(&b, &[k, n], &[1, k], 0)?;
        linalg.gemm(
            &stream,
            2.0,
            &a,
            b,
            3.0,
            TensorViewMut::strided(&mut c, &[m, n], &[1, m], 0)?,
        )?;
        assert_eq!(stream.download(&c)?, expected);
    }
    Ok(())
}

/// A matrix whose last row has [`TERM`] in its first `n` columns.
fn long_row(shape: [usize; 2], n: usize) -> Entries<f32> {
    let rows = vec![shape[0] as u32 - 1; n];
    Entries { shape, rows, columns: (0..n as u32).collect(), values: vec![TERM; n] }
}

fn check_products(linalg: &Linalg) -> Outcome {
    let (stream, n) = (linalg.context().new_stream()?, 200_000);
    let (x, mut y) = (stream.alloc_filled(1.0, n)?, stream.alloc_zeros(2)?);
    for format in [Format::Csr, Format::Bsr { block: 2 }] {
        let a = SparseMatrix::from_entries(&stream, &long_row([2, n], n), format)?;
        linalg.spmv(&stream, 1.0, &a, &x, 0.0, &mut y)?;
        assert_sum(stream.download(&y)?[1], n);
    }
    Ok(())
}

fn long_sparse_rows_are_accurate() -> Outcome {
    let ((linalg, stream), n) = (start(&Device::cpu()?)?, 200_000);
    check_products(&linalg)?;
    // Every unknown but the last is -1, and the last is the sum of its row.
    let a = SparseMatrix::from_entries(&stream, &long_row([n + 1; 2], n), Format::Csr)?;
    let lower = linalg.triangular(&stream, &a, Triangle::Lower, Diagonal::Unit)?;
    let b = stream.upload(&[vec![-1.0; n], vec![0.0]].concat())?;
    let mut x = stream.alloc_zeros(n + 1)?;
    linalg.spsv(&stream, 1.0, &lower, &b, &mut x)?;
    assert_sum(stream.download(&x)?[n], n);
    Ok(())
}

fn portable_kernels_sum_long_rows_accurately(device: &Device) -> Outcome {
    check_products(&Linalg::new(&Context::new(device)?).portable())
}

fn repeated_entries_are_summed_accurately() -> Outcome {
    let (stream, n) = (Context::new(&Device::cpu()?)?.new_stream()?, 200_000);
    let entries = Entries { columns: vec![0; n], ..long_row([1, 1], n) };
    let a = SparseMatrix::from_entries(&stream, &entries, Format::Csr)?;
    assert_sum(a.to_entries(&stream)?.values[0], n);
    Ok(())
}
