//! cuBLAS's routines under their names for each type.

use super::BLAS;
use super::handles::{Blas, cublasHandle_t, settings};
use super::matrix::Matrix;
use super::routines::{Batch, Measure, SINGLE, operands};
use crate::abi::*;
use crate::boundary::functions;
use crate::status::{Result, valid};

type cuComplex = [f32; 2];
type cuDoubleComplex = [f64; 2];
type __half = u16;

/// Defines a module with the routines of one type. Those after a second `;` are only for complex numbers.
macro_rules! routines {
    ($module:ident: $T:ident = $ty:ident, $Real:ident = $real:ident; $scal:ident $axpy:ident $copy:ident $swap:ident
        $dot:ident $nrm2:ident $asum:ident $amax:ident $amin:ident $gemv:ident $ger:ident $trsv:ident $gemm:ident
        $strided:ident $batched:ident $geam:ident $trsm:ident $trsm_batched:ident $trmm:ident $syrk:ident
        $(; $dotc:ident $gerc:ident $herk:ident)?) => {
        pub(super) mod $module {
            use super::*;

            fn vector<T: Copy>(x: In<T>, len: c_int, step: c_int) -> Result<Matrix> {
                Matrix::vector(x.address(), $ty, len, step)
            }

            fn matrix<T: Copy>(a: In<T>, op: c_int, size: [c_int; 2], lead: c_int) -> Result<Matrix> {
                Matrix::new(a.address(), $ty, op, size.map(i64::from), lead.into())
            }

            functions! {
                BLAS;
                fn $scal(handle: cublasHandle_t, n: c_int, alpha: In<$T>, x: Out<$T>, incx: c_int) {
                    settings(handle)?.scale(alpha.cast(), $ty, None, vector(*x, n, incx)?)
                }
                fn $axpy(handle: cublasHandle_t, n: c_int, alpha: In<$T>, x: In<$T>, incx: c_int, y: Out<$T>, incy: c_int) {
                    settings(handle)?.scale(alpha.cast(), $ty, Some(vector(x, n, incx)?), vector(*y, n, incy)?)
                }
                fn $copy(handle: cublasHandle_t, n: c_int, x: In<$T>, incx: c_int, y: Out<$T>, incy: c_int) {
                    settings(handle)?.copy(vector(x, n, incx)?, vector(*y, n, incy)?, false)
                }
                fn $swap(handle: cublasHandle_t, n: c_int, x: Out<$T>, incx: c_int, y: Out<$T>, incy: c_int) {
                    settings(handle)?.copy(vector(*x, n, incx)?, vector(*y, n, incy)?, true)
                }
                fn $dot(handle: cublasHandle_t, n: c_int, x: In<$T>, incx: c_int, y: In<$T>, incy: c_int, result: Out<$T>) {
                    settings(handle)?.measure(Measure::Dot(vector(y, n, incy)?), vector(x, n, incx)?, result.cast(), $ty)
                }
                fn $nrm2(handle: cublasHandle_t, n: c_int, x: In<$T>, incx: c_int, result: Out<$Real>) {
                    settings(handle)?.measure(Measure::Length, vector(x, n, incx)?, result.cast(), $real)
                }
                fn $asum(handle: cublasHandle_t, n: c_int, x: In<$T>, incx: c_int, result: Out<$Real>) {
                    settings(handle)?.measure(Measure::Survey(0), vector(x, n, incx)?, result.cast(), $real)
                }
                fn $amax(handle: cublasHandle_t, n: c_int, x: In<$T>, incx: c_int, result: Out<c_int>) {
                    settings(handle)?.measure(Measure::Survey(1), vector(x, n, incx)?, result.cast(), CUDA_R_32I)
                }
                fn $amin(handle: cublasHandle_t, n: c_int, x: In<$T>, incx: c_int, result: Out<c_int>) {
                    settings(handle)?.measure(Measure::Survey(-1), vector(x, n, incx)?, result.cast(), CUDA_R_32I)
                }
                fn $gemv(
                    handle: cublasHandle_t, op: cublasOperation_t, m: c_int, n: c_int, alpha: In<$T>, a: In<$T>, lda: c_int,
                    x: In<$T>, incx: c_int, beta: In<$T>, y: Out<$T>, incy: c_int,
                ) {
                    let (blas, [rows, columns]) = (settings(handle)?, if op == CUBLAS_OP_N { [m, n] } else { [n, m] });
                    let all = [matrix(a, op, [rows, columns], lda)?, vector(x, columns, incx)?, vector(*y, rows, incy)?];
                    valid(incy != 0)?;
                    if columns == 0 { Ok(()) } else { Blas { math: 0, ..blas }.gemm([alpha.cast(), beta.cast()], $ty, all, SINGLE) }
                }
                fn $ger(
                    handle: cublasHandle_t, m: c_int, n: c_int, alpha: In<$T>, x: In<$T>, incx: c_int, y: In<$T>, incy: c_int,
                    a: Out<$T>, lda: c_int,
                ) {
                    settings(handle)?.ger(alpha.cast(), vector(x, m, incx)?, vector(y, n, incy)?, matrix(*a, 0, [m, n], lda)?)
                }
                fn $trsv(
                    handle: cublasHandle_t, fill: cublasFillMode_t, op: cublasOperation_t, diagonal: cublasDiagType_t, n: c_int,
                    a: In<$T>, lda: c_int, x: Out<$T>, incx: c_int,
                ) {
                    valid(incx != 0 && n >= 0)?;
                    settings(handle)?.trsm(([CUBLAS_SIDE_LEFT, fill, op, diagonal], a.address(), lda), None, vector(*x, n, incx)?, None)
                }
                fn $gemm(
                    handle: cublasHandle_t, opa: cublasOperation_t, opb: cublasOperation_t, m: c_int, n: c_int, k: c_int,
                    alpha: In<$T>, a: In<$T>, lda: c_int, b: In<$T>, ldb: c_int, beta: In<$T>, c: Out<$T>, ldc: c_int,
                ) {
                    $strided(handle, opa, opb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1)
                }
                fn $strided(
                    handle: cublasHandle_t, opa: cublasOperation_t, opb: cublasOperation_t, m: c_int, n: c_int, k: c_int,
                    alpha: In<$T>, a: In<$T>, lda: c_int, a_step: i64, b: In<$T>, ldb: c_int, b_step: i64, beta: In<$T>,
                    c: Out<$T>, ldc: c_int, c_step: i64, count: c_int,
                ) {
                    let (blas, all) = (settings(handle)?, [(a.address(), $ty, lda), (b.address(), $ty, ldb), (c.address(), $ty, ldc)]);
                    let batch = Batch::Strided(count, [a_step, b_step, c_step]);
                    blas.gemm([alpha.cast(), beta.cast()], $ty, operands([opa, opb], [m, n, k], all)?, batch)
                }
                fn $batched(
                    handle: cublasHandle_t, opa: cublasOperation_t, opb: cublasOperation_t, m: c_int, n: c_int, k: c_int,
                    alpha: In<$T>, a: In<In<$T>>, lda: c_int, b: In<In<$T>>, ldb: c_int, beta: In<$T>, c: In<Out<$T>>,
                    ldc: c_int, count: c_int,
                ) {
                    let (blas, all) = (settings(handle)?, [(a.address(), $ty, lda), (b.address(), $ty, ldb), (c.address(), $ty, ldc)]);
                    blas.gemm([alpha.cast(), beta.cast()], $ty, operands([opa, opb], [m, n, k], all)?, Batch::Listed(count))
                }
                fn $geam(
                    handle: cublasHandle_t, opa: cublasOperation_t, opb: cublasOperation_t, m: c_int, n: c_int, alpha: In<$T>,
                    a: In<$T>, lda: c_int, beta: In<$T>, b: In<$T>, ldb: c_int, c: Out<$T>, ldc: c_int,
                ) {
                    let (blas, size) = (settings(handle)?, [m, n]);
                    blas.geam([alpha.cast(), beta.cast()], [matrix(a, opa, size, lda)?, matrix(b, opb, size, ldb)?, matrix(*c, 0, size, ldc)?])
                }
                fn $trsm(
                    handle: cublasHandle_t, side: cublasSideMode_t, fill: cublasFillMode_t, op: cublasOperation_t,
                    diagonal: cublasDiagType_t, m: c_int, n: c_int, alpha: In<$T>, a: In<$T>, lda: c_int, b: Out<$T>, ldb: c_int,
                ) {
                    settings(handle)?.trsm(([side, fill, op, diagonal], a.address(), lda), Some(alpha.cast()), matrix(*b, 0, [m, n], ldb)?, None)
                }
                fn $trsm_batched(
                    handle: cublasHandle_t, side: cublasSideMode_t, fill: cublasFillMode_t, op: cublasOperation_t,
                    diagonal: cublasDiagType_t, m: c_int, n: c_int, alpha: In<$T>, a: In<In<$T>>, lda: c_int, b: In<Out<$T>>,
                    ldb: c_int, count: c_int,
                ) {
                    let (blas, b) = (settings(handle)?, matrix(b, 0, [m, n], ldb)?);
                    blas.trsm(([side, fill, op, diagonal], a.address(), lda), Some(alpha.cast()), b, Some(count))
                }
                fn $trmm(
                    handle: cublasHandle_t, side: cublasSideMode_t, fill: cublasFillMode_t, op: cublasOperation_t,
                    diagonal: cublasDiagType_t, m: c_int, n: c_int, alpha: In<$T>, a: In<$T>, lda: c_int, b: In<$T>, ldb: c_int,
                    c: Out<$T>, ldc: c_int,
                ) {
                    let (blas, a) = (settings(handle)?, ([side, fill, op, diagonal], a.address(), lda));
                    blas.trmm(a, alpha.cast(), matrix(b, 0, [m, n], ldb)?, matrix(*c, 0, [m, n], ldc)?)
                }
                fn $syrk(
                    handle: cublasHandle_t, fill: cublasFillMode_t, op: cublasOperation_t, n: c_int, k: c_int, alpha: In<$T>,
                    a: In<$T>, lda: c_int, beta: In<$T>, c: Out<$T>, ldc: c_int,
                ) {
                    let (blas, a) = (settings(handle)?, matrix(a, op, [n, k], lda)?);
                    valid(!a.is_conjugated)?;
                    blas.syrk(fill, [alpha.cast(), beta.cast()], $ty, a, matrix(*c, 0, [n, n], ldc)?)
                }
                $(
                    fn $dotc(handle: cublasHandle_t, n: c_int, x: In<$T>, incx: c_int, y: In<$T>, incy: c_int, result: Out<$T>) {
                        settings(handle)?.measure(Measure::Dot(vector(y, n, incy)?), vector(x, n, incx)?.conjugated(), result.cast(), $ty)
                    }
                    fn $gerc(
                        handle: cublasHandle_t, m: c_int, n: c_int, alpha: In<$T>, x: In<$T>, incx: c_int, y: In<$T>, incy: c_int,
                        a: Out<$T>, lda: c_int,
                    ) {
                        let (blas, y) = (settings(handle)?, vector(y, n, incy)?.conjugated());
                        blas.ger(alpha.cast(), vector(x, m, incx)?, y, matrix(*a, 0, [m, n], lda)?)
                    }
                    fn $herk(
                        handle: cublasHandle_t, fill: cublasFillMode_t, op: cublasOperation_t, n: c_int, k: c_int, alpha: In<$Real>,
                        a: In<$T>, lda: c_int, beta: In<$Real>, c: Out<$T>, ldc: c_int,
                    ) {
                        let (blas, a) = (settings(handle)?, matrix(a, op, [n, k], lda)?);
                        valid(op != CUBLAS_OP_T)?;
                        blas.syrk(fill, [alpha.cast(), beta.cast()], $real, a, matrix(*c, 0, [n, n], ldc)?)
                    }
                )?
            }
        }
    };
}

routines! {
    singles: f32 = CUDA_R_32F, f32 = CUDA_R_32F;
    cublasSscal_v2 cublasSaxpy_v2 cublasScopy_v2 cublasSswap_v2 cublasSdot_v2 cublasSnrm2_v2
    cublasSasum_v2 cublasIsamax_v2 cublasIsamin_v2 cublasSgemv_v2 cublasSger_v2 cublasStrsv_v2
    cublasSgemm_v2 cublasSgemmStridedBatched cublasSgemmBatched cublasSgeam cublasStrsm_v2
    cublasStrsmBatched cublasStrmm_v2 cublasSsyrk_v2
}

routines! {
    doubles: f64 = CUDA_R_64F, f64 = CUDA_R_64F;
    cublasDscal_v2 cublasDaxpy_v2 cublasDcopy_v2 cublasDswap_v2 cublasDdot_v2 cublasDnrm2_v2
    cublasDasum_v2 cublasIdamax_v2 cublasIdamin_v2 cublasDgemv_v2 cublasDger_v2 cublasDtrsv_v2
    cublasDgemm_v2 cublasDgemmStridedBatched cublasDgemmBatched cublasDgeam cublasDtrsm_v2
    cublasDtrsmBatched cublasDtrmm_v2 cublasDsyrk_v2
}

routines! {
    complex_singles: cuComplex = CUDA_C_32F, f32 = CUDA_R_32F;
    cublasCscal_v2 cublasCaxpy_v2 cublasCcopy_v2 cublasCswap_v2 cublasCdotu_v2 cublasScnrm2_v2
    cublasScasum_v2 cublasIcamax_v2 cublasIcamin_v2 cublasCgemv_v2 cublasCgeru_v2 cublasCtrsv_v2
    cublasCgemm_v2 cublasCgemmStridedBatched cublasCgemmBatched cublasCgeam cublasCtrsm_v2
    cublasCtrsmBatched cublasCtrmm_v2 cublasCsyrk_v2;
    cublasCdotc_v2 cublasCgerc_v2 cublasCherk_v2
}

routines! {
    complex_doubles: cuDoubleComplex = CUDA_C_64F, f64 = CUDA_R_64F;
    cublasZscal_v2 cublasZaxpy_v2 cublasZcopy_v2 cublasZswap_v2 cublasZdotu_v2 cublasDznrm2_v2
    cublasDzasum_v2 cublasIzamax_v2 cublasIzamin_v2 cublasZgemv_v2 cublasZgeru_v2 cublasZtrsv_v2
    cublasZgemm_v2 cublasZgemmStridedBatched cublasZgemmBatched cublasZgeam cublasZtrsm_v2
    cublasZtrsmBatched cublasZtrmm_v2 cublasZsyrk_v2;
    cublasZdotc_v2 cublasZgerc_v2 cublasZherk_v2
}

/// The type of the factors, and whether the operands may be rounded to TF32. Before CUDA 11 the way to compute
/// was given as a type, which is then the factors'.
pub(super) fn scale_type(
    compute: cublasComputeType_t,
    output: cudaDataType,
) -> (cudaDataType, bool) {
    let ty = match compute {
        _ if matches!(output, CUDA_C_32F | CUDA_C_64F) => output,
        CUBLAS_COMPUTE_16F | CUBLAS_COMPUTE_16F_PEDANTIC => CUDA_R_16F,
        CUBLAS_COMPUTE_64F | CUBLAS_COMPUTE_64F_PEDANTIC => CUDA_R_64F,
        CUBLAS_COMPUTE_32I | CUBLAS_COMPUTE_32I_PEDANTIC => CUDA_R_32I,
        ..CUBLAS_COMPUTE_16F => compute,
        _ => CUDA_R_32F,
    };
    (ty, (CUBLAS_COMPUTE_32F_FAST_16F..=CUBLAS_COMPUTE_32F_FAST_TF32).contains(&compute))
}

fn mixed(
    handle: cublasHandle_t,
    factors: [In<Void>; 2],
    all: Result<[Matrix; 3]>,
    batch: Batch,
    compute: c_int,
) -> Result {
    let (blas, all) = (settings(handle)?, all?);
    let (scale, is_fast) = scale_type(compute, all[2].ty);
    Blas { math: if is_fast { CUBLAS_TF32_TENSOR_OP_MATH } else { blas.math }, ..blas }
        .gemm(factors, scale, all, batch)
}

functions! {
    BLAS;
    fn cublasGemmEx(
        handle: cublasHandle_t, opa: cublasOperation_t, opb: cublasOperation_t, m: c_int, n: c_int, k: c_int,
        alpha: In<Void>, a: ConstPointer, ta: cudaDataType, lda: c_int, b: ConstPointer, tb: cudaDataType, ldb: c_int,
        beta: In<Void>, c: Pointer, tc: cudaDataType, ldc: c_int, compute: cublasComputeType_t, _way: cublasGemmAlgo_t,
    ) {
        mixed(handle, [alpha, beta], operands([opa, opb], [m, n, k], [(a, ta, lda), (b, tb, ldb), (c, tc, ldc)]), SINGLE, compute)
    }
    fn cublasGemmStridedBatchedEx(
        handle: cublasHandle_t, opa: cublasOperation_t, opb: cublasOperation_t, m: c_int, n: c_int, k: c_int,
        alpha: In<Void>, a: ConstPointer, ta: cudaDataType, lda: c_int, a_step: i64, b: ConstPointer, tb: cudaDataType,
        ldb: c_int, b_step: i64, beta: In<Void>, c: Pointer, tc: cudaDataType, ldc: c_int, c_step: i64, count: c_int,
        compute: cublasComputeType_t, _way: cublasGemmAlgo_t,
    ) {
        let all = operands([opa, opb], [m, n, k], [(a, ta, lda), (b, tb, ldb), (c, tc, ldc)]);
        mixed(handle, [alpha, beta], all, Batch::Strided(count, [a_step, b_step, c_step]), compute)
    }
    fn cublasGemmBatchedEx(
        handle: cublasHandle_t, opa: cublasOperation_t, opb: cublasOperation_t, m: c_int, n: c_int, k: c_int,
        alpha: In<Void>, a: In<In<Void>>, ta: cudaDataType, lda: c_int, b: In<In<Void>>, tb: cudaDataType, ldb: c_int,
        beta: In<Void>, c: In<Out<Void>>, tc: cudaDataType, ldc: c_int, count: c_int, compute: cublasComputeType_t,
        _way: cublasGemmAlgo_t,
    ) {
        let all = [(a.address(), ta, lda), (b.address(), tb, ldb), (c.address(), tc, ldc)];
        mixed(handle, [alpha, beta], operands([opa, opb], [m, n, k], all), Batch::Listed(count), compute)
    }
    fn cublasSgemmEx(
        handle: cublasHandle_t, opa: cublasOperation_t, opb: cublasOperation_t, m: c_int, n: c_int, k: c_int,
        alpha: In<f32>, a: ConstPointer, ta: cudaDataType, lda: c_int, b: ConstPointer, tb: cudaDataType, ldb: c_int,
        beta: In<f32>, c: Pointer, tc: cudaDataType, ldc: c_int,
    ) {
        cublasGemmEx(handle, opa, opb, m, n, k, alpha.cast(), a, ta, lda, b, tb, ldb, beta.cast(), c, tc, ldc, CUBLAS_COMPUTE_32F, 0)
    }
    fn cublasHgemm(
        handle: cublasHandle_t, opa: cublasOperation_t, opb: cublasOperation_t, m: c_int, n: c_int, k: c_int,
        alpha: In<__half>, a: In<__half>, lda: c_int, b: In<__half>, ldb: c_int, beta: In<__half>, c: Out<__half>, ldc: c_int,
    ) {
        cublasHgemmStridedBatched(handle, opa, opb, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1)
    }
    fn cublasHgemmStridedBatched(
        handle: cublasHandle_t, opa: cublasOperation_t, opb: cublasOperation_t, m: c_int, n: c_int, k: c_int,
        alpha: In<__half>, a: In<__half>, lda: c_int, a_step: i64, b: In<__half>, ldb: c_int, b_step: i64, beta: In<__half>,
        c: Out<__half>, ldc: c_int, c_step: i64, count: c_int,
    ) {
        let all = [(a.address(), CUDA_R_16F, lda), (b.address(), CUDA_R_16F, ldb), (c.address(), CUDA_R_16F, ldc)];
        let batch = Batch::Strided(count, [a_step, b_step, c_step]);
        mixed(handle, [alpha.cast(), beta.cast()], operands([opa, opb], [m, n, k], all), batch, CUBLAS_COMPUTE_16F)
    }
    fn cublasHgemmBatched(
        handle: cublasHandle_t, opa: cublasOperation_t, opb: cublasOperation_t, m: c_int, n: c_int, k: c_int,
        alpha: In<__half>, a: In<In<__half>>, lda: c_int, b: In<In<__half>>, ldb: c_int, beta: In<__half>,
        c: In<Out<__half>>, ldc: c_int, count: c_int,
    ) {
        let all = [(a.address(), CUDA_R_16F, lda), (b.address(), CUDA_R_16F, ldb), (c.address(), CUDA_R_16F, ldc)];
        mixed(handle, [alpha.cast(), beta.cast()], operands([opa, opb], [m, n, k], all), Batch::Listed(count), CUBLAS_COMPUTE_16F)
    }

    fn cublasCsscal_v2(handle: cublasHandle_t, n: c_int, alpha: In<f32>, x: Out<cuComplex>, incx: c_int) {
        cublasScalEx(handle, n, alpha.cast(), CUDA_R_32F, x.address(), CUDA_C_32F, incx, 0)
    }
    fn cublasZdscal_v2(handle: cublasHandle_t, n: c_int, alpha: In<f64>, x: Out<cuDoubleComplex>, incx: c_int) {
        cublasScalEx(handle, n, alpha.cast(), CUDA_R_64F, x.address(), CUDA_C_64F, incx, 0)
    }
    fn cublasScalEx(
        handle: cublasHandle_t, n: c_int, alpha: In<Void>, scale: cudaDataType, x: Pointer, tx: cudaDataType, incx: c_int,
        _working: cudaDataType,
    ) {
        settings(handle)?.scale(alpha, scale, None, Matrix::vector(x, tx, n, incx)?)
    }
    fn cublasAxpyEx(
        handle: cublasHandle_t, n: c_int, alpha: In<Void>, scale: cudaDataType, x: ConstPointer, tx: cudaDataType, incx: c_int,
        y: Pointer, ty: cudaDataType, incy: c_int, _working: cudaDataType,
    ) {
        settings(handle)?.scale(alpha, scale, Some(Matrix::vector(x, tx, n, incx)?), Matrix::vector(y, ty, n, incy)?)
    }
    fn cublasDotEx(
        handle: cublasHandle_t, n: c_int, x: ConstPointer, tx: cudaDataType, incx: c_int, y: ConstPointer, ty: cudaDataType,
        incy: c_int, result: Out<Void>, result_type: cudaDataType, _working: cudaDataType,
    ) {
        settings(handle)?.measure(Measure::Dot(Matrix::vector(y, ty, n, incy)?), Matrix::vector(x, tx, n, incx)?, result, result_type)
    }
    fn cublasNrm2Ex(
        handle: cublasHandle_t, n: c_int, x: ConstPointer, tx: cudaDataType, incx: c_int, result: Out<Void>,
        result_type: cudaDataType, _working: cudaDataType,
    ) {
        settings(handle)?.measure(Measure::Length, Matrix::vector(x, tx, n, incx)?, result, result_type)
    }
}
