//! Factorisations in f64. The libraries overwrite a matrix, so a direct call copies it first, as ours does.

use crate::{at, compare, random};
use anywarp::{Result, Stream, Tensor};
use anywarp_cuda_sys::driver::cuMemcpyAsync;
use anywarp_cuda_sys::{cublas::*, cusolver::*};
use anywarp_linalg::{Linalg, Triangle, Vectors};
use std::ptr::null_mut;

/// Positive definite matrices.
fn matrices(linalg: &Linalg, stream: &Stream, count: usize, n: usize) -> Result<Tensor<f64>> {
    let (tall, mut gram) = (
        random::<f64>(linalg, stream, &[count, 2 * n, n])?,
        random(linalg, stream, &[count, n, n])?,
    );
    linalg.gemm_batched(stream, 1.0, tall.transpose(1, 2)?, &tall, 0.0, &mut gram).map(|_| gram)
}

pub fn run(linalg: &Linalg, stream: &Stream) -> Result<()> {
    let (mut h, mut blas, raw) = (null_mut(), null_mut(), stream.as_raw().cast());
    unsafe {
        assert_eq!([cusolverDnCreate(&mut h).0, cusolverDnSetStream(h, raw).0], [0; 2]);
        assert_eq!([cublasCreate_v2(&mut blas).0, cublasSetStream_v2(blas, raw).0], [0; 2]);
    }
    let copy = |from: &Tensor<f64>, to: &Tensor<f64>| unsafe {
        assert_eq!(
            cuMemcpyAsync(at::<_, u8>(to) as u64, at::<_, u8>(from) as u64, 8 * from.len(), raw).0,
            0
        )
    };
    let spare = |len| random::<f64>(linalg, stream, &[len]);
    let (lower, info, pivots) = (CUBLAS_FILL_MODE_LOWER, spare(4096)?, spare(1 << 17)?);
    let (info, pivots) = (at(&info), at(&pivots));
    for (size, spectral, repeats) in [(8192, 1024, [9, 1]), (32, 32, [41, 20])] {
        let (a, own, small) =
            (matrices(linalg, stream, 1, size)?, spare(size * size)?, [spare(size)?, spare(size)?]);
        let (n, f, mut len) = (size as i32, at(&own), 0);
        // Each finds its workspace beforehand.
        macro_rules! case {
            ($name:literal, $a:ident, $size:expr, |$work:ident| $direct:expr, $ours:expr) => {{
                assert_eq!(unsafe { $size }.0, 0);
                let workspace = spare(len as usize + 1)?;
                let $work = at(&workspace);
                let direct = || {
                    copy(&$a, &own);
                    assert_eq!(unsafe { $direct }.0, 0);
                };
                compare(
                    stream,
                    &format!("{} of {}", $name, $a.shape()[1]),
                    repeats,
                    direct,
                    || drop($ours.unwrap()),
                );
            }};
        }
        case!(
            "cholesky",
            a,
            cusolverDnDpotrf_bufferSize(h, lower, n, f, n, &mut len),
            |work| cusolverDnDpotrf(h, lower, n, f, n, work, len, info),
            linalg.cholesky(stream, &a, Triangle::Lower)
        );
        case!(
            "qr",
            a,
            cusolverDnDgeqrf_bufferSize(h, n, n, f, n, &mut len),
            |work| cusolverDnDgeqrf(h, n, n, f, n, at(&small[0]), work, len, info),
            linalg.qr(stream, &a)
        );
        case!(
            "lu",
            a,
            cusolverDnDgetrf_bufferSize(h, n, n, f, n, &mut len),
            |work| cusolverDnDgetrf(h, n, n, f, n, work, pivots, info),
            linalg.lu(stream, &a)
        );
        let (lu, b) = (linalg.lu(stream, &a)?, random::<f64>(linalg, stream, &[1, size])?);
        let direct = || {
            copy(&b, &small[1]);
            assert_eq!(
                unsafe {
                    cusolverDnDgetrs(h, CUBLAS_OP_N, n, 1, f, n, pivots, at(&small[1]), n, info)
                }
                .0,
                0
            );
        };
        compare(stream, &format!("a solve with lu of {size}"), repeats, direct, || {
            drop(lu.solve(stream, &b).unwrap())
        });
        let (a, n, values) =
            (matrices(linalg, stream, 1, spectral)?, spectral as i32, at(&small[0]));
        let (u, vh, job, all) =
            (spare(a.len())?, spare(a.len())?, CUSOLVER_EIG_MODE_VECTOR, b'A' as _);
        case!(
            "eigh",
            a,
            cusolverDnDsyevd_bufferSize(h, job, lower, n, f, n, values, &mut len),
            |work| cusolverDnDsyevd(h, job, lower, n, f, n, values, work, len, info),
            linalg.eigh(stream, &a, Triangle::Lower, Vectors::With)
        );
        case!(
            "svd",
            a,
            cusolverDnDgesvd_bufferSize(h, n, n, &mut len),
            |work| cusolverDnDgesvd(
                h,
                all,
                all,
                n,
                n,
                f,
                n,
                values,
                at(&u),
                n,
                at(&vh),
                n,
                work,
                len,
                null_mut(),
                info
            ),
            linalg.svd(stream, &a, Vectors::With)
        );
    }
    let (a, own) = (matrices(linalg, stream, 4096, 32)?, spare(4096 * 32 * 32)?);
    let list = stream.upload(&Vec::from_iter(
        (0..4096).map(|index| at::<_, u8>(&own) as u64 + index * 8 * 32 * 32),
    ))?;
    let list = list.raw().address();
    let direct = || {
        copy(&a, &own);
        assert_eq!(
            unsafe { cublasDgetrfBatched(blas, 32, list as _, 32, pivots, info, 4096) }.0,
            0
        );
    };
    compare(stream, "lu of 4,096 of 32", [41, 5], direct, || drop(linalg.lu(stream, &a).unwrap()));
    let direct = || {
        copy(&a, &own);
        assert_eq!(
            unsafe { cusolverDnDpotrfBatched(h, lower, 32, list as _, 32, info, 4096) }.0,
            0
        );
    };
    compare(stream, "cholesky of 4,096 of 32", [41, 5], direct, || {
        drop(linalg.cholesky(stream, &a, Triangle::Lower).unwrap())
    });
    Ok(())
}
