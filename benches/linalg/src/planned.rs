//! Fourier transforms and fused products, whose direct calls keep their plans.

use crate::{ROUNDS, at, compare, random};
use anywarp::{Result, Stream, Tensor};
use anywarp_cuda_sys::{cublas::*, cublaslt::*, cufft::*, library_types::*};
use anywarp_linalg::{
    Activation, Fused, FusedInput, Linalg, float8::F8E4M3, half::f16, num_complex::Complex32,
};
use std::ptr::{from_ref, null_mut};

pub fn fft(linalg: &Linalg, stream: &Stream) -> Result<()> {
    let cases: [(&[usize], usize, _); 3] = [
        (&[256, 256, 256], 3, [101, 5]),
        (&[4096, 4096], 1, [101, 10]),
        (&[1024], 1, [ROUNDS, 200]),
    ];
    for (shape, axes, repeats) in cases {
        let (first, x, real) = (
            shape.len() - axes,
            random::<Complex32>(linalg, stream, shape)?,
            random::<f32>(linalg, stream, shape)?,
        );
        let plan = |kind| unsafe {
            let (mut lens, count) = (
                Vec::from_iter(shape[first..].iter().map(|&len| len as i64)),
                shape[..first].iter().product::<usize>(),
            );
            let (mut plan, none) = (0, null_mut());
            cufftCreate(&mut plan);
            assert_eq!(
                cufftMakePlanMany64(
                    plan,
                    axes as i32,
                    lens.as_mut_ptr(),
                    none,
                    1,
                    0,
                    none,
                    1,
                    0,
                    kind,
                    count as i64,
                    &mut 0
                )
                .0,
                0
            );
            cufftSetStream(plan, stream.as_raw().cast());
            plan
        };
        let mut y = random::<Complex32>(linalg, stream, shape)?;
        let (complex, to) = (plan(CUFFT_C2C), at(&y));
        let direct =
            || assert_eq!(unsafe { cufftExecC2C(complex, at(&x), to, CUFFT_FORWARD) }.0, 0);
        compare(stream, &format!("fft over {axes} of {shape:?}"), repeats, direct, || {
            _ = linalg.fft(stream, axes, &x, &mut y).unwrap()
        });
        let mut half = shape.to_vec();
        half[shape.len() - 1] = shape[shape.len() - 1] / 2 + 1;
        let mut y = random::<Complex32>(linalg, stream, &half)?;
        let (from_real, to) = (plan(CUFFT_R2C), at(&y));
        let direct = || assert_eq!(unsafe { cufftExecR2C(from_real, at(&real), to) }.0, 0);
        compare(stream, &format!("rfft over {axes} of {shape:?}"), repeats, direct, || {
            _ = linalg.rfft(stream, axes, &real, &mut y).unwrap()
        });
    }
    Ok(())
}

pub fn fused(linalg: &Linalg, stream: &Stream) -> Result<()> {
    for (n, repeats) in [(4096, [101, 10]), (64, [ROUNDS, 200])] {
        let halves = random::<f16>(linalg, stream, &[n, n])?;
        let narrowed = Vec::from_iter(
            stream.download(halves.storage())?.into_iter().map(|x| F8E4M3::from_f32(x.into())),
        );
        product(linalg, stream, &halves, CUDA_R_16F, repeats)?;
        product(
            linalg,
            stream,
            &Tensor::from_buffer(stream.upload(&narrowed)?, &[n, n])?,
            CUDA_R_8F_E4M3,
            repeats,
        )?;
    }
    Ok(())
}

/// `gelu(a aᵀ + bias)`, in f16.
fn product<I: FusedInput>(
    linalg: &Linalg,
    stream: &Stream,
    a: &Tensor<I>,
    ty: cudaDataType,
    repeats: [usize; 2],
) -> Result<()> {
    let (n, workspace) = (a.shape()[0], stream.alloc_zeros::<u8>(32 << 20)?);
    let (bias, mut c) =
        (random::<f16>(linalg, stream, &[n])?, random::<f16>(linalg, stream, &[n, n])?);
    let (mut handle, mut operation, mut wishes, [mut input, mut output]) =
        (null_mut(), null_mut(), null_mut(), [null_mut(); 2]);
    let (mut proposal, to, raw) =
        (cublasLtMatmulHeuristicResult_t::default(), at(&c), stream.as_raw().cast());
    unsafe {
        cublasLtCreate(&mut handle);
        cublasLtMatmulDescCreate(&mut operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
        let set = |attribute, value: u64, bytes| {
            cublasLtMatmulDescSetAttribute(operation, attribute, from_ref(&value).cast(), bytes)
        };
        set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T.0.into(), 4);
        set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_GELU_BIAS.0.into(), 4);
        set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, at::<_, u8>(&bias) as u64, 8);
        cublasLtMatrixLayoutCreate(&mut input, ty, n as u64, n as u64, n as i64);
        cublasLtMatrixLayoutCreate(&mut output, CUDA_R_16F, n as u64, n as u64, n as i64);
        cublasLtMatmulPreferenceCreate(&mut wishes);
        cublasLtMatmulPreferenceSetAttribute(
            wishes,
            CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
            from_ref(&workspace.len()).cast(),
            8,
        );
        assert_eq!(
            cublasLtMatmulAlgoGetHeuristic(
                handle,
                operation,
                input,
                input,
                output,
                output,
                wishes,
                1,
                &mut proposal,
                &mut 0
            )
            .0,
            0
        );
    }
    let ([one, zero], spare) =
        ([&1.0f32, &0.0].map(|factor| from_ref(factor).cast()), workspace.raw().address());
    #[rustfmt::skip]
    let direct = || assert_eq!(unsafe { cublasLtMatmul(
        handle, operation, one, at(a), input, at(a), input, zero, to, output, to, output, &proposal.algo,
        spare as _, workspace.len(), raw,
    )}.0, 0);
    let (b, fused) =
        (a.transpose(0, 1)?, Fused::new().bias(bias.storage()).activation(Activation::Gelu));
    let ours = || _ = linalg.gemm_fused(stream, a, &b, fused, &mut c).unwrap();
    compare(stream, &format!("gemm_fused of {n}, from {}", I::ELEMENT), repeats, direct, ours);
    Ok(())
}
