//! What hipBLAS and hipSPARSE do besides their routines.

use super::{capture_survives, on_mock, stream_of, with_mock};
use anywarp::{Context, DeviceBuffer, ElementType::F32, Stream, Tensor};
use anywarp_linalg::{
    BackEnd, Diagonal, Linalg, Routine, SparseMatrix, Support, Triangle, support,
};
use anywarp_rocm_sys::hip::{hipGetLastError, hipSuccess};
use anywarp_suite::{Outcome, Suite, gate, linger, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        first_call_is_recorded, first_call_spares_another_threads_capture, first_sparse_product_is_recorded,
        dropping_a_matrix_waits_for_nothing, descriptors_do_not_pile_up, ending_a_context_spares_a_capture,
        handle_leaves_no_error_about_its_last_stream, graphs_outlive_calls_that_need_more_workspace,
    );
}

fn first_call_is_recorded() -> Outcome {
    on_mock(|stream| {
        let (linalg, mut x) = (Linalg::new(stream.context()), stream.upload(&[1.0f32, 2.0])?);
        let (graph, _) = stream.record(|r| linalg.scal(r, 3.0, &mut x))?;
        unsafe { stream.replay(&graph)? };
        assert_eq!(stream.download(&x)?, [3.0, 6.0]);
        Ok(())
    })
}

fn doubles(linalg: &Linalg, stream: &Stream) -> Outcome {
    let mut x = stream.upload(&[4.0f32])?;
    linalg.scal(stream, 2.0, &mut x)?;
    assert_eq!(stream.download(&x)?, [8.0]);
    Ok(())
}

fn first_call_spares_another_threads_capture() -> Outcome {
    on_mock(|stream| {
        let other = stream_of("hip:0")?;
        capture_survives(&stream, || doubles(&Linalg::new(other.context()), &other))
    })
}

/// A solve with the identity that doubles `x`. The mock wants a MiB of workspace for each unknown.
struct Solve {
    a: Tensor<f32>,
    x: DeviceBuffer<f32>,
}

impl Solve {
    fn new(stream: &Stream, n: usize) -> Outcome<Self> {
        let a = Tensor::from_buffer(stream.upload(&vec![0.0; n * n])?, &[n, n])?;
        Ok(Self { a, x: stream.upload(&vec![1.0; n])? })
    }

    fn run(&mut self, linalg: &Linalg, stream: &Stream) -> anywarp::Result<()> {
        linalg
            .trsm(stream, 2.0, self.a.view(), Triangle::Lower, Diagonal::Unit, &mut self.x)
            .map(drop)
    }

    fn has_run_once(&self, stream: &Stream) -> Outcome<bool> {
        Ok(stream.download(&self.x)?.iter().all(|&x| x == 2.0))
    }
}

fn graphs_outlive_calls_that_need_more_workspace() -> Outcome {
    on_mock(|stream| {
        let (linalg, mut recorded) = (Linalg::new(stream.context()), Vec::new());
        // The second needs a little more than there is, and the third over twice as much.
        for n in [2, 40, 130] {
            let mut solve = Solve::new(&stream, n)?;
            recorded.push((stream.record(|r| solve.run(&linalg, r))?.0, solve));
            let mut at_once = Solve::new(&stream, n)?;
            at_once.run(&linalg, &stream)?;
            assert!(at_once.has_run_once(&stream)?);
        }
        stream.context().synchronize()?;
        for (graph, solve) in &recorded {
            unsafe { stream.replay(graph)? };
            assert!(solve.has_run_once(&stream)?);
        }
        Ok(())
    })
}

fn matrix(stream: &Stream) -> anywarp::Result<SparseMatrix<f32>> {
    SparseMatrix::from_csr(stream, [1, 1], &[0, 1], &[0], &[2.0])
}

/// A matrix that the library has multiplied, and so has a descriptor of.
fn used_matrix(linalg: &Linalg, stream: &Stream) -> Outcome<SparseMatrix<f32>> {
    let dense = || -> Outcome<_> { Ok(Tensor::from_buffer(stream.upload(&[1.0f32])?, &[1, 1])?) };
    let a = matrix(stream)?;
    linalg.spmm(stream, 1.0, &a, dense()?.view(), 0.0, dense()?.view_mut())?;
    Ok(a)
}

fn first_sparse_product_is_recorded() -> Outcome {
    on_mock(|stream| {
        let (linalg, a) = (Linalg::new(stream.context()), matrix(&stream)?);
        // The library's handle is made here, outside the recording.
        used_matrix(&linalg, &stream)?;
        let (x, mut y) = (stream.upload(&[1.0])?, stream.upload(&[0.0])?);
        stream.record(|r| linalg.spmv(r, 1.0, &a, &x, 0.0, &mut y))?;
        assert_eq!(support(BackEnd::Hip, Routine::SpmvCsr, F32), Support::Portable);
        assert_eq!(support(BackEnd::Hip, Routine::SpmmCsr, F32), Support::Native);
        Ok(())
    })
}

fn dropping_a_matrix_waits_for_nothing() -> Outcome {
    on_mock(|stream| {
        let linalg = Linalg::new(stream.context());
        let (first, second) = (used_matrix(&linalg, &stream)?, used_matrix(&linalg, &stream)?);
        capture_survives(&stream, || {
            drop(first);
            Ok(())
        })?;
        let _held = gate(&stream)?;
        drop(second);
        assert!(!stream.last_submission().is_complete()?);
        Ok(())
    })
}

fn descriptors_do_not_pile_up() -> Outcome {
    let printed = with_mock(&[], || {
        let stream = stream_of("hip:1")?;
        let linalg = Linalg::new(stream.context());
        (0..600).try_for_each(|_| used_matrix(&linalg, &stream).map(drop))?;
        // The context's end would destroy them all.
        std::mem::forget(stream);
        Ok(())
    })?;
    assert!(printed.matches("matrix destroyed").count() > 300);
    Ok(())
}

fn ending_a_context_spares_a_capture() -> Outcome {
    on_mock(|stream| {
        let other = Context::separate(stream.context().device())?;
        used_matrix(&Linalg::new(&other), &other.default_stream())?;
        other.synchronize()?;
        linger();
        capture_survives(&stream, || {
            drop(other);
            Ok(())
        })
    })
}

fn handle_leaves_no_error_about_its_last_stream() -> Outcome {
    on_mock(|stream| {
        let linalg = Linalg::new(stream.context());
        doubles(&linalg, &stream.context().new_stream()?)?;
        stream.context().synchronize()?;
        doubles(&linalg, &stream)?;
        assert_eq!(unsafe { hipGetLastError() }, hipSuccess);
        Ok(())
    })
}
