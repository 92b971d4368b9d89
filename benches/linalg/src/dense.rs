//! Dense calls, large and small.

use crate::ROUNDS;
use crate::{at, compare, repeated};
use anywarp::{Result, Stream, Tensor};
use anywarp_cuda_sys::{cublas::*, library_types::CUDA_R_32F as F32};
use anywarp_linalg::{Generator, Linalg, Triangle};
use anywarp_timing::Plan;

pub fn run(linalg: &Linalg, stream: &Stream) -> Result<()> {
    let (workspace, mut handle) = (stream.alloc_zeros::<u8>(32 << 20)?, std::ptr::null_mut());
    unsafe {
        assert_eq!(cublasCreate_v2(&mut handle).0, 0);
        cublasSetStream_v2(handle, stream.as_raw().cast());
        cublasSetWorkspace_v2(handle, workspace.raw().address() as _, workspace.len());
    }
    let mut generator = Generator::new(1);
    let mut random = |len| -> Result<_> {
        let mut buffer = stream.alloc_zeros::<f32>(len)?;
        linalg.fill_normal(stream, &mut generator, 0.0, 1.0, &mut buffer).map(|_| buffer)
    };
    for (n, count) in [(4096, 1), (32, 200)] {
        println!("gemm of {n}, in f32");
        let buffers = [random(n * n)?, random(n * n)?, random(n * n)?];
        let [at_a, at_b, at_c] = buffers.each_ref().map(|buffer| buffer.raw().address());
        let [a, b, mut c] = buffers.map(|buffer| Tensor::from_buffer(buffer, &[n, n]).unwrap());
        let (n, [one, zero]) =
            (n as i32, [&1.0f32, &0.0].map(|factor| std::ptr::from_ref(factor).cast()));
        #[rustfmt::skip]
        let direct = || assert_eq!(unsafe { cublasGemmEx(
            handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, one, at_b as _, F32, n, at_a as _, F32, n,
            zero, at_c as _, F32, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT,
        )}.0, 0);
        let ours = || _ = linalg.gemm(stream, 1.0, &a, &b, 0.0, &mut c).unwrap();
        Plan::new(ROUNDS, count).compare(&mut [
            ("cuBLAS", &mut repeated(stream, count, direct)),
            ("anywarp", &mut repeated(stream, count, ours)),
        ]);
    }
    for (n, repeats) in [(4096, [41, 1]), (32, [ROUNDS, 200])] {
        let (a, x) = (
            crate::random::<f32>(linalg, stream, &[n, n])?,
            crate::random::<f32>(linalg, stream, &[n])?,
        );
        let mut c = crate::random::<f32>(linalg, stream, &[n, n])?;
        let (at_c, n, lower) = (at(&c), n as i32, CUBLAS_FILL_MODE_LOWER);
        let direct = || unsafe {
            assert_eq!(
                cublasSsyrk_v2(handle, lower, CUBLAS_OP_T, n, n, &1.0, at(&a), n, &0.0, at_c, n).0,
                0
            )
        };
        let ours = || _ = linalg.syrk(stream, 1.0, &a, 0.0, &mut c, Triangle::Upper).unwrap();
        compare(stream, &format!("syrk of {n}, in f32"), repeats, direct, ours);
        let direct = || unsafe {
            assert_eq!(cublasSger_v2(handle, n, n, &1.0, at(&x), 1, at(&x), 1, at_c, n).0, 0)
        };
        let ours = || _ = linalg.ger(stream, 1.0, &x, &x, &mut c).unwrap();
        compare(
            stream,
            &format!("ger of {n}, in f32"),
            [repeats[0], repeats[1].max(10)],
            direct,
            ours,
        );
    }
    println!("axpy of 1,024, in f32");
    let (x, mut y) = (random(1024)?, random(1024)?);
    let [at_x, at_y] = [&x, &y].map(|buffer| buffer.raw().address());
    let direct = || {
        assert_eq!(unsafe { cublasSaxpy_v2(handle, 1024, &0.5, at_x as _, 1, at_y as _, 1) }.0, 0)
    };
    let ours = || _ = linalg.axpy(stream, 0.5, &x, &mut y).unwrap();
    Plan::new(ROUNDS, 200).compare(&mut [
        ("cuBLAS", &mut repeated(stream, 200, direct)),
        ("anywarp", &mut repeated(stream, 200, ours)),
    ]);
    Ok(())
}
