//! Bad input is an error before the device sees it.

use crate::start;
use anywarp::ErrorKind::InvalidArgument;
use anywarp::{Context, Device, TensorView, TensorViewMut};
use anywarp_linalg::{Diagonal, Format, Generator, SparseMatrix, Triangle};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests};
use num_complex::Complex32;

pub fn add(suite: &mut Suite) {
    device_tests!(suite; dense_operands_are_checked, sparse_indices_are_checked, recorded_indices_cant_be_replaced, generic_operands_can_be_used_again);
}

fn dense_operands_are_checked(device: &Device) -> Outcome {
    let (linalg, s) = &start(device)?;
    let (input, mut output) = (s.alloc_filled(1.0f32, 24)?, s.alloc_filled(7.0f32, 24)?);
    let view = |shape: &[usize], strides: &[usize]| {
        TensorView::strided(&input, shape, strides, 0).unwrap()
    };
    let refused = |result: anywarp::Result<anywarp::Submission>, texts: &[&str]| {
        assert_fails(result, InvalidArgument, texts)
    };
    let mut gemm = |a, b, shape: &[usize], strides: &[usize]| {
        let c = TensorViewMut::strided(&mut output, shape, strides, 0)?;
        if shape.len() == 3 {
            linalg.gemm_batched(s, 1.0, a, b, 0.0, c)
        } else {
            linalg.gemm(s, 1.0, a, b, 0.0, c)
        }
    };
    let square = || view(&[2, 2], &[2, 1]);
    refused(
        gemm(view(&[2, 3], &[3, 1]), square(), &[2, 2], &[2, 1]),
        &["a of shape [2, 3]", "b of shape [2, 2]"],
    );
    refused(
        gemm(view(&[2, 2], &[6, 2]), square(), &[2, 2], &[2, 1]),
        &["strides [6, 2]", "to_contiguous"],
    );
    refused(gemm(square(), square(), &[2, 2], &[1, 1]), &["c of shape"]);
    refused(gemm(square(), view(&[4], &[1]), &[2, 2], &[2, 1]), &["not a matrix"]);
    refused(gemm(square(), square(), &[3, 2, 2], &[0, 2, 1]), &["overlaps itself"]);
    refused(
        gemm(view(&[2, 2, 2], &[4, 2, 1]), square(), &[3, 2, 2], &[4, 2, 1]),
        &["[count, m, k]"],
    );
    refused(
        gemm(view(&[0, 1 << 31], &[1, 1]), view(&[1 << 31, 0], &[1, 1]), &[0, 0], &[1, 1]),
        &["32-bit"],
    );
    refused(linalg.axpy(s, 1.0, &input.slice(1..)?, &mut output), &["[23]", "[24]"]);
    refused(linalg.axpy(s, 1.0, view(&[24], &[0]), &mut output), &["repeats"]);
    refused(linalg.dot_into(s, &input, &input, &mut output), &["one element"]);
    refused(
        linalg.trsm(s, 1.0, view(&[24, 1], &[1, 1]), Triangle::Lower, Diagonal::Unit, &mut output),
        &["[m, m]"],
    );
    refused(
        linalg.scal(s, Complex32::ONE, &mut output.slice_mut(1..3)?.cast_mut()?),
        &["misaligned"],
    );
    refused(
        linalg.fill_uniform(s, &mut Generator::new(0), 1.0..1.0 + 1e-12, &mut output),
        &["empty"],
    );
    refused(
        linalg.fill_normal(s, &mut Generator::new(0), 0.0, -1.0, &mut output),
        &["deviation -1"],
    );
    assert_fails(s.record(|r| linalg.nrm2(r, &input)), InvalidArgument, &["_into"]);
    let other = Context::separate(device)?.default_stream();
    refused(linalg.scal(&other, 2.0, &mut other.alloc_zeros::<f32>(1)?), &["another context"]);
    refused(linalg.axpy(s, 2.0, &other.alloc_zeros(24)?, &mut output), &["another context"]);
    assert_eq!(s.download(&output)?, [7.0; 24]);
    Ok(())
}

fn sparse_indices_are_checked(device: &Device) -> Outcome {
    let (linalg, s) = &start(device)?;
    let csr = |offsets: &[i64], columns: &[i64]| {
        SparseMatrix::from_csr(s, [2, 3], offsets, columns, &[1.0f32; 2])
    };
    for (result, text) in [
        (csr(&[0, 1, 2], &[0, 3]), "column 3, which is not in 0..3"),
        (csr(&[0, 1, 2], &[-1, 0]), "column -1"),
        (csr(&[0, 2, 1], &[0, 1]), "offset 2 is 1"),
        (csr(&[0, 3, 2], &[0, 1]), "offset 1 is 3"),
        (csr(&[1, 2, 3], &[0, 1]), "offset 0 is 1"),
        (csr(&[0, 2], &[0, 1]), "take 3 offsets"),
        (csr(&[0, 1, 1], &[0]), "1 values, not 3 and 2"),
        (SparseMatrix::from_coo(s, [2, 3], &[2], &[0], &[1.0]), "row 2"),
        (SparseMatrix::from_coo(s, [2, 3], &[0, 1], &[0], &[1.0]), "2 rows and 1 columns"),
        (SparseMatrix::from_coo(s, [1, 1 << 31], &[0], &[0], &[1.0]), "32-bit"),
        (SparseMatrix::from_bsr(s, [4, 4], 0, &[0], &[], &[]), "blocks of 0"),
        (SparseMatrix::from_bsr(s, [0, 0], 1 << 40, &[0], &[], &[]), "32-bit"),
        (csr(&[0, 1, 2], &[0, 1])?.convert(s, Format::Bsr { block: 2 }), "don't divide"),
    ] {
        assert_fails(result, InvalidArgument, &[text]);
    }
    let (a, mut y) = (csr(&[0, 1, 2], &[0, 1])?, s.alloc_zeros::<f32>(2)?);
    assert_fails(
        linalg.spmv(s, 1.0, &a, &s.alloc_zeros(2)?, 0.0, &mut y),
        InvalidArgument,
        &["[2, 3]", "x of shape [2]"],
    );
    assert_fails(
        linalg.triangular(s, &a, Triangle::Lower, Diagonal::Unit),
        InvalidArgument,
        &["square"],
    );
    let gap = SparseMatrix::from_coo(s, [2, 2], &[0, 1], &[0, 0], &[1.0f32; 2])?;
    assert_fails(
        linalg.triangular(s, &gap, Triangle::Lower, Diagonal::Stored),
        InvalidArgument,
        &["zero in row 1"],
    );
    Ok(())
}

fn recorded_indices_cant_be_replaced(device: &Device) -> Outcome {
    let (linalg, s) = &start(device)?;
    let (x, mut y) = (s.upload(&[1.0f32, 2.0])?, s.alloc_zeros::<f32>(2)?);
    let wild = s.alloc_filled(i32::MAX, 3)?;
    for format in [Format::Csr, Format::Coo, Format::Bsr { block: 2 }] {
        let a = SparseMatrix::from_coo(s, [2, 2], &[0, 1], &[1, 0], &[3.0f32, 4.0])?;
        let a = a.convert(s, format)?;
        for linalg in [linalg.clone(), linalg.portable()] {
            let (mut graph, _) = s.record(|r| linalg.spmv(r, 1.0, &a, &x, 0.0, &mut y))?;
            for indices in [a.row_offsets(), a.column_indices()] {
                assert_fails(graph.replace_buffer(indices, &wild), InvalidArgument, &["node"]);
            }
            s.fill(&mut y, 0.0)?;
            // SAFETY: it has no kernel of the test's.
            unsafe { s.replay(&graph)? };
            assert_eq!(s.download(&y)?, [6.0, 4.0]);
        }
    }
    Ok(())
}

fn generic_operands_can_be_used_again(device: &Device) -> Outcome {
    use anywarp_linalg::{Input, Linalg, Output};

    fn twice(
        linalg: &Linalg,
        s: &anywarp::Stream,
        x: impl Input<f32>,
        mut y: impl Output<f32>,
    ) -> Outcome<f32> {
        linalg.axpy(s, 1.0, &x, &mut y)?;
        linalg.axpy(s, 1.0, &x, &mut y)?.wait()?;
        Ok(linalg.dot(s, &y, &y)?)
    }

    let (linalg, s) = &start(device)?;
    assert_eq!(twice(linalg, s, &s.upload(&[1.0, 2.0])?, &mut s.alloc_zeros(2)?)?, 20.0);
    Ok(())
}
