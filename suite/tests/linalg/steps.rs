//! Routines in steps, whose arguments change from one step to the next.

use crate::start;
use anywarp::{Device, Error, Tensor, TensorView};
use anywarp_linalg::SparseMatrix;
use anywarp_suite::{Outcome, Suite, device_tests};

pub fn add(suite: &mut Suite) {
    device_tests!(suite; every_argument_of_a_call_counts, graph_names_its_calls);
}

/// All the numbers are small integers, so the results are exact.
fn every_argument_of_a_call_counts(device: &Device) -> Outcome {
    const N: usize = 12;
    let (linalg, stream) = start(device)?;
    let mut random = fastrand::Rng::with_seed(1);
    let mut numbers = |len| Vec::from_iter((0..len).map(|_| f64::from(random.i8(-3..4))));
    let (matrices, first) = ([numbers(N * N), numbers(N * N)], numbers(N));
    let uploaded = [stream.upload(&matrices[0])?, stream.upload(&matrices[1])?];
    let x = stream.upload(&first)?;
    let mut sparse = None;
    for round in 0..150 {
        let (which, alpha, rows, is_transposed) =
            (round / 3 % 2, (1 + round / 7 % 2) as f64, N - round / 11 % 2, round / 17 % 2 == 1);
        let shift = 1 + round / 25;
        if round % 25 == 0 {
            // Its memory and its descriptor may well get the addresses of the last one's.
            drop(sparse.take());
            let columns = Vec::from_iter((0..N).map(|row| (row + shift) % N));
            sparse = Some(SparseMatrix::from_csr(
                &stream,
                [N, N],
                &Vec::from_iter(0..=N),
                &columns,
                &[2.0; N],
            )?);
        }
        let strides = if is_transposed { [1, N] } else { [N, 1] };
        let (found, sum) = stream.step(|| {
            let a = TensorView::strided(&uploaded[which], &[rows, N], &strides, 0)?;
            let mut shifted = stream.alloc_zeros(N)?;
            linalg.spmv(&stream, 1.0, sparse.as_ref().unwrap(), &x, 0.0, &mut shifted)?;
            linalg.axpy(&stream, alpha, &x, &mut shifted)?;
            let mut product = Tensor::from_buffer(stream.alloc_zeros(rows)?, &[rows, 1])?;
            linalg.gemm(
                &stream,
                alpha,
                &a,
                Tensor::from_buffer(shifted, &[N, 1])?,
                0.0,
                &mut product,
            )?;
            let product = product.into_buffer()?;
            Ok::<_, Error>((stream.duplicate(&product)?, linalg.dot(&stream, &product, &product)?))
        })?;
        let shifted = |at: usize| 2.0 * first[(at + shift) % N] + alpha * first[at];
        let row = |row: usize| {
            (0..N)
                .map(|at| alpha * matrices[which][row * strides[0] + at * strides[1]] * shifted(at))
                .sum()
        };
        let expected: Vec<f64> = (0..rows).map(row).collect();
        assert_eq!(sum, expected.iter().map(|value| value * value).sum::<f64>(), "{round}");
        assert_eq!(stream.download(&found)?, expected, "{round}");
    }
    Ok(())
}

fn graph_names_its_calls(device: &Device) -> Outcome {
    let (linalg, stream) = start(device)?;
    let (x, mut y) = (stream.upload(&[1.0f32])?, stream.upload(&[2.0])?);
    let (graph, _) = stream.record(|r| linalg.axpy(r, 2.0, &x, &mut y))?;
    assert!(graph.to_dot().contains("0: axpy"), "{}", graph.to_dot());
    Ok(())
}
