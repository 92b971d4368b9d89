//! Libraries that lack a routine, and our kernels on targets that aren't here.

use anywarp::ElementType::{ComplexF64, F16, F64};
use anywarp::{Context, ErrorKind::Unsupported};
use anywarp_code::{Origin, Source};
use anywarp_compile::Program;
use anywarp_linalg::{
    BackEnd, Diagonal, Format, Linalg, Routine, SparseMatrix, Support, Triangle, support,
};
use anywarp_suite::{
    Outcome, RUNNABLE_ROCM, Suite, assert_fails, isolated_with, need_program, nvidia_gpu, tests,
    with_rocm,
};
use num_complex::Complex64 as Z;
use std::process::Command;

pub fn add(suite: &mut Suite) {
    tests!(suite; table_follows_the_exports, products_fall_back_and_the_rest_change_nothing, real_libraries_have_every_routine);
    for version in RUNNABLE_ROCM {
        suite.test(&format!("missing::kernels_compile_for_amd::{version}"), move || {
            with_rocm(version, kernels_compile_for_amd).map(drop)
        });
    }
}

fn with_lacking_libraries(body: impl FnOnce() -> Outcome) -> Outcome<String> {
    let folder = tempfile::tempdir()?;
    let prepare = |command: &mut Command| {
        let (source, libraries) = (folder.path().join("lacking.c"), folder.path().join("lib"));
        std::fs::create_dir(&libraries)?;
        std::fs::write(&source, include_str!("lacking.c"))?;
        for name in ["libcusparse.so.12", "libcublas.so.13"] {
            let mut gcc = Command::new(need_program("gcc")?);
            assert!(
                gcc.args(["-shared", "-fPIC", "-o"])
                    .arg(libraries.join(name))
                    .arg(&source)
                    .status()?
                    .success()
            );
        }
        // The real toolkit is still needed, for NVRTC.
        command
            .envs(std::env::var_os("CUDA_PATH").map(|root| ("CUDA_HOME", root)))
            .env("CUDA_PATH", folder.path());
        Ok(())
    };
    isolated_with(prepare, body)
}

fn table_follows_the_exports() -> Outcome {
    with_lacking_libraries(|| {
        let on_cuda = |routine, element| support(BackEnd::Cuda, routine, element);
        assert_eq!(on_cuda(Routine::SpmvBsr, F64), Support::Native);
        assert_eq!(on_cuda(Routine::SpmvBsr, ComplexF64), Support::Portable);
        assert_eq!(
            on_cuda(Routine::Spsv, F64),
            Support::Missing("cuSPARSE 12.1 has no cusparseSpSV_solve".into())
        );
        assert_eq!(
            on_cuda(Routine::Gemm, F16),
            Support::Missing("cuBLAS 12.2 has no cublasGemmEx".into())
        );
        assert_eq!(support(BackEnd::Cpu, Routine::Gemm, F16), Support::Native);
        assert!(matches!(support(BackEnd::Cpu, Routine::Trsm, F16), Support::Missing(_)));
        Ok(())
    })
    .map(drop)
}

fn products_fall_back_and_the_rest_change_nothing() -> Outcome {
    let printed = with_lacking_libraries(|| {
        let context = Context::new(&nvidia_gpu()?)?;
        let (linalg, stream) = (Linalg::new(&context), context.default_stream());
        let blocks = SparseMatrix::from_bsr(
            &stream,
            [2, 2],
            2,
            &[0, 1],
            &[0],
            &[Z::I, Z::ONE, Z::ZERO, Z::I],
        )?;
        let mut z = stream.alloc_zeros::<Z>(2)?;
        linalg.spmv(
            &stream,
            Z::ONE,
            &blocks,
            &stream.upload(&[Z::I, Z::from(3.0)])?,
            Z::ZERO,
            &mut z,
        )?;
        assert_eq!(stream.download(&z)?, [Z::from(2.0), 3.0 * Z::I]);

        let a = SparseMatrix::from_bsr(&stream, [2, 2], 2, &[0, 1], &[0], &[1.0, 2.0, 3.0, 4.0])?;
        let (x, mut y) = (stream.upload(&[1.0f64, 1.0])?, stream.alloc_zeros(2)?);
        linalg.spmv(&stream, 1.0, &a, &x, 0.0, &mut y)?;
        linalg.spmv(&stream, 1.0, &a.convert(&stream, Format::Csr)?, &x, 1.0, &mut y)?;
        for _ in 0..3 {
            assert_fails(
                linalg.axpy(&stream, 1.0, &x, &mut y),
                Unsupported,
                &["axpy for f64", "cuBLAS 12.2 has no cublasDaxpy_v2"],
            );
            assert_fails(
                linalg.scal(&stream, 2.0, &mut y),
                Unsupported,
                &["cuBLAS 12.2 refuses", "cublasDscal_v2"],
            );
            let solve = linalg.triangular(&stream, &a, Triangle::Lower, Diagonal::Stored);
            assert_fails(solve, Unsupported, &["spsv", "cuSPARSE 12.1 has no cusparseSpSV_solve"]);
        }
        assert_eq!(stream.download(&y)?, [6.0, 14.0]);
        Ok(())
    })?;
    for (text, times) in [
        ("anywarp: warning", 3),
        ("cublasDaxpy_v2", 1),
        ("cublasDscal_v2", 1),
        ("cusparseSpSV_solve", 1),
    ] {
        assert_eq!(printed.matches(text).count(), times, "{printed}");
    }
    Ok(())
}

/// So the other tests' native calls are not fallbacks in disguise.
fn real_libraries_have_every_routine() -> Outcome {
    let device = anywarp_suite::gpu()?;
    crate::start(&device)?;
    let is_ours = |routine: &Routine| match routine {
        Routine::FillUniform | Routine::FillNormal => true,
        Routine::SpmvCsr | Routine::SpmvCoo => BackEnd::of(&device) == BackEnd::Hip,
        // Only ROCm 7 has a hipBLASLt that is used.
        Routine::GemmFused => BackEnd::of(&device) == BackEnd::Hip,
        _ => false,
    };
    for &routine in Routine::ALL.iter().filter(|routine| !is_ours(routine)) {
        for element in routine.element_types() {
            assert_eq!(
                support(BackEnd::of(&device), routine, element),
                Support::Native,
                "{routine} for {element}"
            );
        }
    }
    Ok(())
}

fn kernels_compile_for_amd() -> Outcome {
    let sparse = include_str!("../../../crates/anywarp-linalg/src/sparse/portable.cu");
    let random = include_str!("../../../crates/anywarp-linalg/src/random.cu");
    let transfer = include_str!("../../../crates/anywarp-linalg/src/transfer.cu");
    let fused = include_str!("../../../crates/anywarp-linalg/src/fused/steps.cu");
    let narrow =
        ["float", "__half", "__nv_bfloat16", "signed char", "__nv_fp8_e4m3", "__nv_fp8_e5m2"];
    let types = ["float", "double", "float2", "double2", "__half", "__nv_bfloat16"];
    for (text, types, kernels) in [
        (sparse, &types[..4], 4),
        (random, &types, 2),
        (transfer, &types[..4], 9),
        (fused, &narrow, 2),
    ] {
        for (ty, target) in types.iter().zip(["gfx90a", "gfx1100", "gfx942"].iter().cycle()) {
            let source = Source::new(Origin::Text {
                name: "k.cu".into(),
                text: format!("#define T {ty}\n{text}"),
            });
            assert_eq!(Program::new(source).compile(&target.parse()?)?.kernels.len(), kernels);
        }
    }
    Ok(())
}
