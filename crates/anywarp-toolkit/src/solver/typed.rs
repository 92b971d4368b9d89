//! The routines under their names for each type.

use super::routines::Call;
use super::{SOLVER, cusolverDnHandle_t, stream_of};
use crate::abi::*;
use crate::blas::{BLAS, cublasHandle_t, stream_of as stream_of_blas};
use crate::boundary::{Prototype, functions};
use crate::status::{Result, valid};
use anywarp_linalg::num_complex::{Complex32, Complex64};

type cuComplex = [f32; 2];
type cuDoubleComplex = [f64; 2];

pub(crate) const BLAS_FUNCTIONS: [&[Prototype]; 4] = [
    singles::blas::FUNCTIONS,
    doubles::blas::FUNCTIONS,
    complex_singles::blas::FUNCTIONS,
    complex_doubles::blas::FUNCTIONS,
];

/// Programs allocate what they are told, so a workspace has one element.
fn tell_len(handle: cusolverDnHandle_t, sizes: &[c_int], len: Out<c_int>) -> Result {
    stream_of(handle).and(valid(sizes.iter().all(|&size| size >= 0))).and_then(|()| len.set(1))
}

/// Defines a module with the routines of one type.
macro_rules! routines {
    ($module:ident: $T:ident = $Number:ident, $Real:ident; $getrf:ident $getrf_len:ident $getrs:ident $potrf:ident
        $potrf_len:ident $potrs:ident $potrf_batched:ident $potrs_batched:ident $geqrf:ident $geqrf_len:ident $orgqr:ident
        $orgqr_len:ident $ormqr:ident $ormqr_len:ident $syevd:ident $syevd_len:ident $gesvd:ident $gesvd_len:ident
        $getrf_batched:ident $getrs_batched:ident) => {
        pub(super) mod $module {
            use super::*;

            fn call(handle: cusolverDnHandle_t, batch: Option<c_int>) -> Result<Call<$Number>> {
                Call::new(stream_of(handle)?, batch)
            }

            functions! {
                SOLVER;
                fn $getrf_len(handle: cusolverDnHandle_t, m: c_int, n: c_int, _a: Out<$T>, _lda: c_int, len: Out<c_int>) {
                    tell_len(handle, &[m, n], len)
                }
                fn $getrf(
                    handle: cusolverDnHandle_t, m: c_int, n: c_int, a: Out<$T>, lda: c_int, _work: Out<$T>, pivots: Out<c_int>,
                    info: Out<c_int>,
                ) {
                    call(handle, None)?.getrf((a.address(), m, n, lda), pivots.address(), info.address())
                }
                fn $getrs(
                    handle: cusolverDnHandle_t, op: cublasOperation_t, n: c_int, nrhs: c_int, a: In<$T>, lda: c_int,
                    pivots: In<c_int>, b: Out<$T>, ldb: c_int, info: Out<c_int>,
                ) {
                    let (a, b) = ((a.address(), n, n, lda), (b.address(), n, nrhs, ldb));
                    call(handle, None)?.getrs(op, a, pivots.address(), b, Some(info.address()))
                }
                fn $potrf_len(handle: cusolverDnHandle_t, _fill: cublasFillMode_t, n: c_int, _a: Out<$T>, _lda: c_int, len: Out<c_int>) {
                    tell_len(handle, &[n], len)
                }
                fn $potrf(
                    handle: cusolverDnHandle_t, fill: cublasFillMode_t, n: c_int, a: Out<$T>, lda: c_int, _work: Out<$T>,
                    _len: c_int, info: Out<c_int>,
                ) {
                    call(handle, None)?.potrf(fill, (a.address(), n, n, lda), info.address())
                }
                fn $potrs(
                    handle: cusolverDnHandle_t, fill: cublasFillMode_t, n: c_int, nrhs: c_int, a: In<$T>, lda: c_int, b: Out<$T>,
                    ldb: c_int, info: Out<c_int>,
                ) {
                    call(handle, None)?.potrs(fill, (a.address(), n, n, lda), (b.address(), n, nrhs, ldb), info.address())
                }
                fn $potrf_batched(
                    handle: cusolverDnHandle_t, fill: cublasFillMode_t, n: c_int, a: Out<Out<$T>>, lda: c_int, infos: Out<c_int>,
                    count: c_int,
                ) {
                    call(handle, Some(count))?.potrf(fill, (a.address(), n, n, lda), infos.address())
                }
                fn $potrs_batched(
                    handle: cusolverDnHandle_t, fill: cublasFillMode_t, n: c_int, nrhs: c_int, a: Out<Out<$T>>, lda: c_int,
                    b: Out<Out<$T>>, ldb: c_int, info: Out<c_int>, count: c_int,
                ) {
                    call(handle, Some(count))?.potrs(fill, (a.address(), n, n, lda), (b.address(), n, nrhs, ldb), info.address())
                }
                fn $geqrf_len(handle: cusolverDnHandle_t, m: c_int, n: c_int, _a: Out<$T>, _lda: c_int, len: Out<c_int>) {
                    tell_len(handle, &[m, n], len)
                }
                fn $geqrf(
                    handle: cusolverDnHandle_t, m: c_int, n: c_int, a: Out<$T>, lda: c_int, tau: Out<$T>, _work: Out<$T>,
                    _len: c_int, info: Out<c_int>,
                ) {
                    call(handle, None)?.geqrf((a.address(), m, n, lda), tau.address(), info.address())
                }
                fn $orgqr_len(
                    handle: cusolverDnHandle_t, m: c_int, n: c_int, k: c_int, _a: In<$T>, _lda: c_int, _tau: In<$T>, len: Out<c_int>,
                ) {
                    tell_len(handle, &[m, n, k], len)
                }
                fn $orgqr(
                    handle: cusolverDnHandle_t, m: c_int, n: c_int, k: c_int, a: Out<$T>, lda: c_int, tau: In<$T>, _work: Out<$T>,
                    _len: c_int, info: Out<c_int>,
                ) {
                    call(handle, None)?.orgqr((a.address(), m, n, lda), k, tau.address(), info.address())
                }
                fn $ormqr_len(
                    handle: cusolverDnHandle_t, _side: cublasSideMode_t, _op: cublasOperation_t, m: c_int, n: c_int, k: c_int,
                    _a: In<$T>, _lda: c_int, _tau: In<$T>, _c: In<$T>, _ldc: c_int, len: Out<c_int>,
                ) {
                    tell_len(handle, &[m, n, k], len)
                }
                fn $ormqr(
                    handle: cusolverDnHandle_t, side: cublasSideMode_t, op: cublasOperation_t, m: c_int, n: c_int, k: c_int,
                    a: In<$T>, lda: c_int, tau: In<$T>, c: Out<$T>, ldc: c_int, _work: Out<$T>, _len: c_int, info: Out<c_int>,
                ) {
                    let (a, c) = ((a.address(), m, k, lda), (c.address(), m, n, ldc));
                    call(handle, None)?.ormqr([side, op], a, tau.address(), c, info.address())
                }
                fn $syevd_len(
                    handle: cusolverDnHandle_t, _job: cusolverEigMode_t, _fill: cublasFillMode_t, n: c_int, _a: In<$T>, _lda: c_int,
                    _values: In<$Real>, len: Out<c_int>,
                ) {
                    tell_len(handle, &[n], len)
                }
                fn $syevd(
                    handle: cusolverDnHandle_t, job: cusolverEigMode_t, fill: cublasFillMode_t, n: c_int, a: Out<$T>, lda: c_int,
                    values: Out<$Real>, _work: Out<$T>, _len: c_int, info: Out<c_int>,
                ) {
                    call(handle, None)?.syevd(job, fill, (a.address(), n, n, lda), values.address(), info.address())
                }
                fn $gesvd_len(handle: cusolverDnHandle_t, m: c_int, n: c_int, len: Out<c_int>) { tell_len(handle, &[m, n], len) }
                fn $gesvd(
                    handle: cusolverDnHandle_t, jobu: i8, jobvt: i8, m: c_int, n: c_int, a: Out<$T>, lda: c_int, values: Out<$Real>,
                    u: Out<$T>, ldu: c_int, vt: Out<$T>, ldvt: c_int, _work: Out<$T>, _len: c_int, _reals: Out<$Real>, info: Out<c_int>,
                ) {
                    let sides = [(jobu, u.address(), ldu), (jobvt, vt.address(), ldvt)];
                    call(handle, None)?.gesvd((a.address(), m, n, lda), values.address(), sides, info.address())
                }
            }

            pub(in crate::solver) mod blas {
                use super::*;

                functions! {
                    BLAS;
                    fn $getrf_batched(
                        handle: cublasHandle_t, n: c_int, a: In<Out<$T>>, lda: c_int, pivots: Out<c_int>, infos: Out<c_int>, count: c_int,
                    ) {
                        Call::<$Number>::new(stream_of_blas(handle)?, Some(count))?.getrf((a.address(), n, n, lda), pivots.address(), infos.address())
                    }
                    /// Its `info` is on the host.
                    fn $getrs_batched(
                        handle: cublasHandle_t, op: cublasOperation_t, n: c_int, nrhs: c_int, a: In<In<$T>>, lda: c_int,
                        pivots: In<c_int>, b: In<Out<$T>>, ldb: c_int, info: Out<c_int>, count: c_int,
                    ) {
                        let (call, a, b) = (Call::<$Number>::new(stream_of_blas(handle)?, Some(count))?, (a.address(), n, n, lda), (b.address(), n, nrhs, ldb));
                        info.set(0).and_then(|()| call.getrs(op, a, pivots.address(), b, None))
                    }
                }
            }
        }
    };
}

routines! {
    singles: f32 = f32, f32;
    cusolverDnSgetrf cusolverDnSgetrf_bufferSize cusolverDnSgetrs cusolverDnSpotrf
    cusolverDnSpotrf_bufferSize cusolverDnSpotrs cusolverDnSpotrfBatched cusolverDnSpotrsBatched
    cusolverDnSgeqrf cusolverDnSgeqrf_bufferSize cusolverDnSorgqr cusolverDnSorgqr_bufferSize
    cusolverDnSormqr cusolverDnSormqr_bufferSize cusolverDnSsyevd cusolverDnSsyevd_bufferSize
    cusolverDnSgesvd cusolverDnSgesvd_bufferSize cublasSgetrfBatched cublasSgetrsBatched
}

routines! {
    doubles: f64 = f64, f64;
    cusolverDnDgetrf cusolverDnDgetrf_bufferSize cusolverDnDgetrs cusolverDnDpotrf
    cusolverDnDpotrf_bufferSize cusolverDnDpotrs cusolverDnDpotrfBatched cusolverDnDpotrsBatched
    cusolverDnDgeqrf cusolverDnDgeqrf_bufferSize cusolverDnDorgqr cusolverDnDorgqr_bufferSize
    cusolverDnDormqr cusolverDnDormqr_bufferSize cusolverDnDsyevd cusolverDnDsyevd_bufferSize
    cusolverDnDgesvd cusolverDnDgesvd_bufferSize cublasDgetrfBatched cublasDgetrsBatched
}

routines! {
    complex_singles: cuComplex = Complex32, f32;
    cusolverDnCgetrf cusolverDnCgetrf_bufferSize cusolverDnCgetrs cusolverDnCpotrf
    cusolverDnCpotrf_bufferSize cusolverDnCpotrs cusolverDnCpotrfBatched cusolverDnCpotrsBatched
    cusolverDnCgeqrf cusolverDnCgeqrf_bufferSize cusolverDnCungqr cusolverDnCungqr_bufferSize
    cusolverDnCunmqr cusolverDnCunmqr_bufferSize cusolverDnCheevd cusolverDnCheevd_bufferSize
    cusolverDnCgesvd cusolverDnCgesvd_bufferSize cublasCgetrfBatched cublasCgetrsBatched
}

routines! {
    complex_doubles: cuDoubleComplex = Complex64, f64;
    cusolverDnZgetrf cusolverDnZgetrf_bufferSize cusolverDnZgetrs cusolverDnZpotrf
    cusolverDnZpotrf_bufferSize cusolverDnZpotrs cusolverDnZpotrfBatched cusolverDnZpotrsBatched
    cusolverDnZgeqrf cusolverDnZgeqrf_bufferSize cusolverDnZungqr cusolverDnZungqr_bufferSize
    cusolverDnZunmqr cusolverDnZunmqr_bufferSize cusolverDnZheevd cusolverDnZheevd_bufferSize
    cusolverDnZgesvd cusolverDnZgesvd_bufferSize cublasZgetrfBatched cublasZgetrsBatched
}
