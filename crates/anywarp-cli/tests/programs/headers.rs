//! The toolkit's headers, held to NVIDIA's. Programs that were built with either call the same library.

use crate::Project;
use anywarp_suite::{Outcome, Suite, tests, tool};
use std::collections::HashSet;
use std::fmt::Write as _;

pub fn add(suite: &mut Suite) {
    tests!(suite; constants_and_layouts_are_nvidias, prototypes_are_nvidias, plain_c_has_complex_numbers);
}

const INCLUDES: &str = "#include <cuda.h>\n#include <cuda_runtime_api.h>\n#include <cublasLt.h>
#include <cublas_v2.h>\n#include <cufft.h>\n#include <curand.h>\n#include <cusolverDn.h>\n#include <nvrtc.h>
#include <stddef.h>\n#include <stdio.h>\n";

/// The structs that aren't generated, with the fields that the library reads.
const WRITTEN_BY_HAND: &[(&str, &str)] = &[
    ("dim3", "x y z"),
    ("cudaExtent", "width height depth"),
    ("cudaPos", "x y z"),
    ("cudaPitchedPtr", "ptr pitch xsize ysize"),
    ("cudaLaunchAttribute", "id val"),
    ("CUlaunchAttribute", "id value"),
    ("CUmemAllocationProp", "type requestedHandleTypes location"),
    (
        "cudaResourceDesc",
        "resType res.array.array res.linear.desc res.linear.sizeInBytes res.pitch2D.pitchInBytes",
    ),
];

/// These take a `void*` where NVIDIA's take a pointer to a struct whose fields ours never read.
const LOOSELY_TYPED: &str = "cuCtxCreate_v4 cudaCreateTextureObject cudaGraphAddDependencies \
    cudaStreamGetCaptureInfo cudaStreamSetAttribute";

const OURS: &str = "anywarp exec -- sh -c 'cat \"$CUDA_PATH\"/include/anywarp/generated/*.h'";
const WITH_NVIDIAS: &str = "clang-19 -w -ferror-limit=0 -I\"$CUDA\" -I\"$MATH\"";

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').filter(|it| !it.is_empty())
}

/// A project, our generated headers, and NVIDIA's once they are preprocessed.
fn both() -> Outcome<(Project, String, String)> {
    let include = |name| tool(name).map(|it| it.join("targets/x86_64-linux/include"));
    let project = Project::new(&[("all.c", INCLUDES)])?
        .with("CUDA", include("cuda13")?)
        .with("MATH", include("cuda-math")?);
    let (ours, nvidias) = (project.ok(OURS)?, project.ok(&format!("{WITH_NVIDIAS} -E -dD all.c"))?);
    Ok((project, ours, nvidias))
}

fn constants_and_layouts_are_nvidias() -> Outcome {
    let (project, ours, nvidias) = both()?;
    // Ours also have what CUDA 12 had, and HIP's names.
    let known = HashSet::<_>::from_iter(words(&nvidias));
    let (mut numbers, mut fields, mut within) = (Vec::new(), Vec::new(), "");
    for line in ours.lines() {
        let parts = Vec::from_iter(words(line.split('[').next().unwrap_or(line)));
        match parts[..] {
            ["typedef", "struct", name] => within = name,
            ["constexpr", _, name, _] | [name, _] if line.contains(" = ") => {
                numbers.push(name.to_owned())
            }
            [.., field] if line.starts_with("    ") && !field.starts_with("reserved") => {
                fields.push((within, field))
            }
            _ => {}
        }
    }
    numbers.retain(|it| known.contains(&**it));
    // CUDA 13 has this name too, but only in another struct.
    fields.retain(|&it| known.contains(it.1) && it != ("cudaDeviceProp", "clockRate"));
    fields.extend(
        WRITTEN_BY_HAND.iter().flat_map(|&(name, all)| all.split(' ').map(move |it| (name, it))),
    );
    assert!(numbers.len() > 1000 && fields.len() > 200, "{} {}", numbers.len(), fields.len());
    for (name, field) in fields {
        numbers.extend([
            format!("sizeof({name})"),
            format!("offsetof({name}, {field})"),
            format!("sizeof((({name}*)0)->{field})"),
        ]);
    }
    let mut source = format!("{INCLUDES}int main() {{\n");
    numbers.iter().try_for_each(|it| writeln!(source, "printf(\"{it} = %ld\\n\", long({it}));"))?;
    project.write("print.cpp", source + "}")?;
    project.ok(&format!("{WITH_NVIDIAS} print.cpp; ./a.out > nvidias"))?;
    project.prints("anywarp cc -w print.cpp; ./a.out | diff - nvidias", "")
}

/// A compiler refuses to declare a C function again with other types.
fn prototypes_are_nvidias() -> Outcome {
    let (project, ours, _) = both()?;
    let is_whole =
        |it: &&str| it.ends_with(");") && !it.contains("ANYWARP_ANY") && !it.contains(" hip");
    let is_exact = |line: &&str| !words(LOOSELY_TYPED).any(|it| line.contains(it));
    let prototypes = Vec::from_iter(ours.lines().filter(is_whole).filter(is_exact));
    assert!(prototypes.len() > 500);
    let macros = "#define ANYWARP_DEFAULT(type, value)\n#define ANYWARP_PER_THREAD(symbol)\n";
    project.write(
        "again.cpp",
        format!("{INCLUDES}{macros}extern \"C\" {{\n{}\n}}", prototypes.join("\n")),
    )?;
    project.prints(&format!("{WITH_NVIDIAS} -fsyntax-only again.cpp"), "")
}

fn plain_c_has_complex_numbers() -> Outcome {
    let source = "#include <cufft.h>\n#include <cublas_v2.h>\n#include <stdio.h>
        int main() {
            cufftComplex z = cuCmulf(make_cuComplex(1, 2), make_cuComplex(3, 4));
            cuDoubleComplex back = cuCdiv(cuComplexFloatToDouble(z), make_cuDoubleComplex(3, 4));
            printf(\"%g %g %g %g\", cuCrealf(z), cuCimagf(z), back.x, back.y);
        }";
    Project::new(&[("p.c", source)])?.prints("anywarp cc p.c -lm; ./a.out", "-5 10 1 2")
}
