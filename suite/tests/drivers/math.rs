//! The bindings of the math libraries against the real headers, and AMD's symbols.
//!
//! NVIDIA's libraries are a gigabyte, so only their headers are fetched. The `linalg` tests look up
//! every symbol where there is a GPU.

use crate::headers::{AS_CPP, Item, Release};
use anywarp_cuda_sys::{cublas, cublaslt, cufft, cusolver, cusparse, library_types};
use anywarp_loader::{Declaration, Version};
use anywarp_rocm_sys::{complex, hipblas, hipblaslt, hipfft, hipsolver, hipsparse};
use anywarp_suite::{Outcome, Suite, debian_rocm, tests};

macro_rules! source {
    ($file:literal) => {
        include_str!(concat!("../../../crates/anywarp-", $file))
    };
}

/// Before version 3, hipBLAS has complex types of its own, with the same members.
const OLDER_NAMES: &str = "
#if defined(hipblasVersionMajor) && hipblasVersionMajor < 3
#define hipComplex hipblasComplex
#define hipDoubleComplex hipblasDoubleComplex
#endif";

pub fn add(suite: &mut Suite) {
    for major in [5, 6, 7] {
        suite.test(&format!("math::rocm::hipblas_matches_version_{major}"), move || {
            let kept = |function: &&Declaration| major < 7 || !function.name.ends_with("_v2");
            let functions = Vec::from_iter(hipblas::DECLARATIONS.iter().filter(kept));
            check(
                amd("hipblas", major)?,
                &functions,
                source!("rocm-sys/src/hipblas.rs"),
                hipblas::ENUM_VALUES,
                &[],
            )
        });
        suite.test(&format!("math::rocm::hipsparse_matches_version_{major}"), move || {
            let layouts = layouts::<complex::hipComplex, complex::hipDoubleComplex>([
                "sizeof(hipComplex)",
                "sizeof(hipDoubleComplex)",
            ]);
            let functions = Vec::from_iter(hipsparse::DECLARATIONS);
            check(
                amd("hipsparse", major)?,
                &functions,
                source!("rocm-sys/src/hipsparse.rs"),
                hipsparse::ENUM_VALUES,
                &layouts,
            )
        });
        suite.test(&format!("math::rocm::hipsolver_matches_version_{major}"), move || {
            // Its own names stand for hipBLAS's values.
            let shared = [
                ("HIPSOLVER_OP_N", hipblas::HIPBLAS_OP_N.0),
                ("HIPSOLVER_OP_T", hipblas::HIPBLAS_OP_T.0),
                ("HIPSOLVER_OP_C", hipblas::HIPBLAS_OP_C.0),
                ("HIPSOLVER_SIDE_LEFT", hipblas::HIPBLAS_SIDE_LEFT.0),
                ("HIPSOLVER_FILL_MODE_LOWER", hipblas::HIPBLAS_FILL_MODE_LOWER.0),
                ("HIPSOLVER_FILL_MODE_UPPER", hipblas::HIPBLAS_FILL_MODE_UPPER.0),
            ];
            let (functions, source) =
                (Vec::from_iter(hipsolver::DECLARATIONS), source!("rocm-sys/src/hipsolver.rs"));
            check(
                amd("hipsolver", major)?,
                &functions,
                source,
                hipsolver::ENUM_VALUES,
                &shared.map(|(name, value)| (name, value.into())),
            )
        });
        suite.test(&format!("math::rocm::hipfft_matches_version_{major}"), move || {
            let directions = [
                ("HIPFFT_FORWARD", hipfft::HIPFFT_FORWARD.into()),
                ("HIPFFT_BACKWARD", hipfft::HIPFFT_BACKWARD.into()),
            ];
            let (functions, source) =
                (Vec::from_iter(hipfft::DECLARATIONS), source!("rocm-sys/src/hipfft.rs"));
            check(amd("hipfft", major)?, &functions, source, hipfft::ENUM_VALUES, &directions)
        });
    }
    suite.test("math::rocm::hipblaslt_matches_version_7", || {
        let release = amd("hipblaslt", 7)?;
        let release = Release { preamble: format!("{AS_CPP}{}", release.preamble), ..release };
        let layouts = layouts::<
            hipblaslt::hipblasLtMatmulAlgo_t,
            hipblaslt::hipblasLtMatmulHeuristicResult_t,
        >([
            "sizeof(hipblasLtMatmulAlgo_t)",
            "sizeof(hipblasLtMatmulHeuristicResult_t)",
        ]);
        check(
            release,
            &Vec::from_iter(hipblaslt::DECLARATIONS),
            "",
            hipblaslt::ENUM_VALUES,
            &layouts,
        )
    });
    tests!(suite; nvidias_match_their_headers);
}

fn layouts<C, Z>([single, double]: [&'static str; 2]) -> [(&'static str, i64); 2] {
    [(single, size_of::<C>() as i64), (double, size_of::<Z>() as i64)]
}

fn amd(name: &str, major: u32) -> Outcome<Release> {
    let root = debian_rocm(major)?;
    let library = root.join(format!("lib/x86_64-linux-gnu/lib{name}.so"));
    Ok(Release {
        version: Version::of_file(&library).expect("a version"),
        is_newest: major == 7,
        include: root.join("include"),
        preamble: format!("#define __HIP_PLATFORM_AMD__\n#include <{name}/{name}.h>{OLDER_NAMES}"),
        libraries: vec![library],
        flags: &[],
    })
}

fn nvidias_match_their_headers() -> Outcome {
    let folder = tempfile::tempdir()?;
    for entry in
        crate::headers("cuda13")?.read_dir()?.chain(crate::headers("cuda-math")?.read_dir()?)
    {
        let entry = entry?;
        let _ = std::os::unix::fs::symlink(entry.path(), folder.path().join(entry.file_name()));
    }
    let release = Release {
        version: Version::LATEST,
        is_newest: true,
        include: folder.path().into(),
        preamble: ["cublas_v2", "cublasLt", "cufft", "cusolverDn", "cusparse"]
            .map(|name| format!("#include <{name}.h>\n"))
            .concat(),
        libraries: Vec::new(),
        flags: &[],
    };
    let plans =
        layouts::<cublaslt::cublasLtMatmulAlgo_t, cublaslt::cublasLtMatmulHeuristicResult_t>([
            "sizeof(cublasLtMatmulAlgo_t)",
            "sizeof(cublasLtMatmulHeuristicResult_t)",
        ]);
    let directions = [
        ("CUFFT_FORWARD", cufft::CUFFT_FORWARD.into()),
        ("CUFFT_INVERSE", cufft::CUFFT_INVERSE.into()),
    ];
    let layouts = layouts::<library_types::cuComplex, library_types::cuDoubleComplex>([
        "_Alignof(cuComplex)",
        "_Alignof(cuDoubleComplex)",
    ]);
    let values = [
        cublas::ENUM_VALUES,
        cublaslt::ENUM_VALUES,
        cufft::ENUM_VALUES,
        cusolver::ENUM_VALUES,
        cusparse::ENUM_VALUES,
        library_types::ENUM_VALUES,
    ]
    .concat();
    check(
        release,
        &Vec::from_iter(
            [
                cublas::DECLARATIONS,
                cublaslt::DECLARATIONS,
                cufft::DECLARATIONS,
                cusolver::DECLARATIONS,
                cusparse::DECLARATIONS,
            ]
            .into_iter()
            .flatten(),
        ),
        "",
        &values,
        &[layouts, plans, directions].concat(),
    )
}

/// `source` tells which enum each value is of.
fn check(
    release: Release,
    functions: &[&Declaration],
    source: &str,
    values: &[(&str, i64)],
    others: &[(&str, i64)],
) -> Outcome {
    let enum_of = |value: &str| {
        let before = source.split_once(&format!("  {value} = "))?.0;
        before.rsplit_once("(c_")?.0.rsplit(' ').next()
    };
    let items = values.chunks(1).chain(others.chunks(1));
    let items = items.map(|numbers| Item {
        name: enum_of(numbers[0].0).unwrap_or(numbers[0].0),
        mentions: "",
        numbers,
    });
    release.check(functions, &Vec::from_iter(items))
}
