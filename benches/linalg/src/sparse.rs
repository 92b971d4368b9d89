//! A matrix in CSR times a vector, in f64.

use crate::ROUNDS;
use crate::{poisson, repeated};
use anywarp::{Result, Stream};
use anywarp_cuda_sys::{cusparse::*, library_types::CUDA_R_64F as F64};
use anywarp_linalg::{Entries, Format, Linalg, SparseMatrix};
use anywarp_timing::Plan;
use std::ptr::null_mut;

const ROWS: usize = 1 << 20;

/// Each row has its columns at random, one in each of as many equal stretches.
fn scattered(mut length: impl FnMut(&mut fastrand::Rng) -> usize) -> Entries<f64> {
    let (mut all, mut random) =
        (Entries { shape: [ROWS; 2], ..Entries::default() }, fastrand::Rng::with_seed(1));
    for row in 0..ROWS as u32 {
        let len = length(&mut random);
        for k in 0..len {
            all.rows.push(row);
            all.columns.push(random.usize(k * ROWS / len..(k + 1) * ROWS / len) as u32);
            all.values.push(random.f64());
        }
    }
    all
}

pub fn run(linalg: &Linalg, stream: &Stream) -> Result<()> {
    let pareto = |random: &mut fastrand::Rng| {
        ((2.0 / (1.0 - random.f64()).powf(1.0 / 1.1)) as usize).min(ROWS / 4)
    };
    product(linalg, stream, "even rows of 16", &scattered(|_| 16), 5)?;
    product(linalg, stream, "even rows of 5, from a grid", &poisson::matrix(2048), 5)?;
    product(linalg, stream, "power-law rows", &scattered(pareto), 5)?;
    product(linalg, stream, "a small matrix", &poisson::matrix(16), 200)
}

#[rustfmt::skip]
fn product(linalg: &Linalg, stream: &Stream, name: &str, entries: &Entries<f64>, count: usize) -> Result<()> {
    let (a, n) = (SparseMatrix::from_entries(stream, entries, Format::Csr)?, entries.shape[0]);
    println!("spmv with {name}: {n} rows, {} entries", a.values().len());
    let (x, y) = (stream.alloc_filled(1.0f64, n)?, stream.alloc_zeros::<f64>(n)?);
    let [mut y_native, mut y_portable] = [stream.duplicate(&y)?, stream.duplicate(&y)?];
    let (mut handle, mut matrix, mut input, mut output, mut bytes) = (null_mut(), null_mut(), null_mut(), null_mut(), 0);
    let [one, zero] = [&1.0f64, &0.0].map(|factor| std::ptr::from_ref(factor).cast());
    let (op, algorithm) = (CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_SPMV_ALG_DEFAULT);
    unsafe {
        assert_eq!(cusparseCreate(&mut handle).0, 0);
        cusparseSetStream(handle, stream.as_raw().cast());
        cusparseCreateCsr(
            &mut matrix, n as i64, n as i64, a.values().len() as i64,
            a.row_offsets().raw().address() as _, a.column_indices().raw().address() as _,
            a.values().raw().address() as _, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
            CUSPARSE_INDEX_BASE_ZERO, F64,
        );
        cusparseCreateDnVec(&mut input, n as i64, x.raw().address() as _, F64);
        cusparseCreateDnVec(&mut output, n as i64, y.raw().address() as _, F64);
        cusparseSpMV_bufferSize(handle, op, one, matrix, input, zero, output, F64, algorithm, &mut bytes);
    }
    let (workspace, portable) = (stream.alloc_zeros::<u8>(bytes.max(1))?, linalg.portable());
    let direct = || assert_eq!(unsafe {
        cusparseSpMV(handle, op, one, matrix, input, zero, output, F64, algorithm, workspace.raw().address() as _)
    }.0, 0);
    Plan::new(ROUNDS, count).compare( &mut [
        ("cuSPARSE", &mut repeated(stream, count, direct)),
        ("anywarp", &mut repeated(stream, count, || _ = linalg.spmv(stream, 1.0, &a, &x, 0.0, &mut y_native).unwrap())),
        ("anywarp, portable", &mut repeated(stream, count, || _ = portable.spmv(stream, 1.0, &a, &x, 0.0, &mut y_portable).unwrap())),
    ]);
    for ours in [y_native, y_portable] {
        let mut pairs = stream.download(&ours)?.into_iter().zip(stream.download(&y)?);
        assert!(pairs.all(|(ours, theirs)| (ours - theirs).abs() <= 1e-11 * theirs.abs()));
    }
    Ok(())
}
