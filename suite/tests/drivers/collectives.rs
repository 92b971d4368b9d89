//! The NCCL and RCCL bindings against those libraries' headers and symbols.

use crate::headers::{Item, Release};
use anywarp_loader::Version;
use anywarp_rocm_sys::rccl::{self, ncclConfig_t, ncclUniqueId};
use anywarp_suite::{Outcome, Suite, debian_rocm, skip, tests};
use std::mem::offset_of;

pub fn add(suite: &mut Suite) {
    for major in [5, 7] {
        suite.test(&format!("collectives::rccl_bindings_match_rocm{major}"), move || rccl(major));
    }
    tests!(suite; nccl_bindings_match_the_installed_library);
}

macro_rules! offsets {
    ($($field:ident)*) => {
        [$((concat!("offsetof(@, ", stringify!($field), ")"), offset_of!(ncclConfig_t, $field) as i64)),*]
    };
}

/// One macro declares both libraries' types, so RCCL's stand for NCCL's.
fn check(release: Release, functions: &'static [anywarp_loader::Declaration]) -> Outcome {
    let config = offsets!(size magic version blocking cgaClusterSize minCTAs maxCTAs netName splitShare
        trafficClass commName collnetEnable CTAPolicy shrinkShare nvlsCTAs);
    let id = [("sizeof(@)", size_of::<ncclUniqueId>() as i64), ("_Alignof(@)", 1)];
    let mut items = vec![
        Item { name: "ncclConfig_t", mentions: "", numbers: &config },
        Item { name: "ncclUniqueId", mentions: "", numbers: &id },
    ];
    items.extend(rccl::ENUM_VALUES.iter().map(|value| Item {
        name: value.0,
        mentions: "",
        numbers: std::slice::from_ref(value),
    }));
    release.check(&Vec::from_iter(functions), &items)
}

fn rccl(major: u32) -> Outcome {
    let root = debian_rocm(major)?;
    let header = std::fs::read_to_string(root.join("include/rccl/rccl.h"))?;
    let minor = header.lines().find_map(|line| line.strip_prefix("#define NCCL_MINOR "));
    // Its two includes are C++, and all that it needs of them is the stream's type.
    let preamble = "#define __HIP_PLATFORM_AMD__\n#define HIP_INCLUDE_HIP_HIP_RUNTIME_H\n\
                    #define HIP_INCLUDE_HIP_HIP_FP16_H\n#include <stdbool.h>\n\
                    #include <hip/hip_runtime_api.h>\n#include <rccl/rccl.h>";
    let release = Release {
        version: Version(2, minor.expect("a version").trim().parse()?),
        is_newest: major == 7,
        include: root.join("include"),
        preamble: preamble.into(),
        libraries: vec![root.join("lib/x86_64-linux-gnu/librccl.so.1")],
        flags: &[],
    };
    check(release, rccl::DECLARATIONS)
}

/// Its packages are too large to fetch for this. pip's and conda's have the header beside it.
fn nccl_bindings_match_the_installed_library() -> Outcome {
    let Ok((library, (major, minor))) = anywarp_cuda_sys::nccl::load() else {
        return skip("NCCL is not installed");
    };
    let mut headers = library.ancestors().map(|folder| folder.join("include/nccl.h"));
    let Some(header) = headers.find(|header| header.is_file()) else {
        return skip("NCCL's header is not installed");
    };
    let text = std::fs::read_to_string(&header)?;
    let own = Vec::from_iter(text.lines().filter(|line| !line.starts_with("#include <cuda")));
    let streams = "typedef struct CUstream_st *cudaStream_t, *CUstream;";
    let release = Release {
        version: Version(major, minor),
        is_newest: (major, minor) >= (2, 27),
        include: header.with_file_name(""),
        preamble: format!("{streams}\n{}", own.join("\n")),
        libraries: vec![library.into()],
        flags: &[],
    };
    check(release, anywarp_cuda_sys::nccl::DECLARATIONS)
}
