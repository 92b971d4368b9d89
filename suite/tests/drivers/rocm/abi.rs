//! The bindings against the headers and the libraries of ROCm 5.7, 6.4 and 7.2.

use crate::headers::{Item, Release, exports};
use anywarp_loader::{Declaration, Version};
use anywarp_rocm_sys::{hip, hip::*, hiprtc, hiprtc::*};
use anywarp_suite::{Outcome, Stop, Suite, debian_rocm, tests, tool};
use std::mem::offset_of;

static ITEMS: &[Item<'_>] = include!(concat!(env!("OUT_DIR"), "/rocm_items.rs"));

const RUNTIME: &str = "
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#if HIP_VERSION_MAJOR < 6
#define hipDeviceProp_tR0000 hipDeviceProp_t
#else
#include <hip/hip_deprecated.h>
#endif
";

/// Its two enums became the runtime's in 6.4.
const COMPILER: &str = "
#include <hip/hiprtc.h>
#ifndef hiprtcJIT_option
#define hipJitOption hiprtcJIT_option
#define hipJitInputType hiprtcJITInputType
#endif
";

pub fn add(suite: &mut Suite) {
    for major in [5, 6, 7] {
        suite.test(&format!("rocm::abi::bindings_match_version_{major}"), move || {
            if major == 7 {
                return release(major, &[RUNTIME, COMPILER].concat())?.check(&functions(), ITEMS);
            }
            release(major, RUNTIME)?.check(&Vec::from_iter(hip::DECLARATIONS), ITEMS)?;
            release(major, COMPILER)?.check(&Vec::from_iter(hiprtc::DECLARATIONS), ITEMS)
        });
    }
    tests!(suite; version_6_3_exports_what_it_should, macros_have_the_headers_values, wrong_binding_is_caught);
}

fn functions() -> Vec<&'static Declaration> {
    hip::DECLARATIONS.iter().chain(hiprtc::DECLARATIONS).collect()
}

fn release(major: u32, headers: &str) -> Outcome<Release> {
    let root = debian_rocm(major)?;
    let libraries = ["libamdhip64", "libhiprtc"]
        .map(|name| root.join(format!("lib/x86_64-linux-gnu/{name}.so.{major}")));
    Ok(Release {
        version: Version::of_file(&libraries[0]).expect("a version"),
        is_newest: major == 7,
        include: root.join("include"),
        preamble: format!("#define __HIP_PLATFORM_AMD__\n#include <stdbool.h>{headers}"),
        flags: &[("hipIpcMemLazyEnablePeerAccess", "hipIpcOpenMemHandle")],
        libraries: libraries.into_iter().filter(|path| path.exists()).collect(),
    })
}

/// Its package has no headers.
fn version_6_3_exports_what_it_should() -> Outcome {
    let folder = tool("rocm6")?.join("lib");
    let exported = exports(&["libamdhip64.so.6", "libhiprtc.so.6"].map(|name| folder.join(name)))?;
    let due = functions().into_iter().filter(|function| function.since <= Version(6, 3));
    let absent: Vec<_> =
        due.map(|function| function.name).filter(|name| !exported.contains(*name)).collect();
    assert!(absent.is_empty(), "{absent:?}");
    Ok(())
}

fn macros_have_the_headers_values() -> Outcome {
    let numbers = [
        ("(long)hipStreamPerThread", hipStreamPerThread as i64),
        ("(long)HIP_LAUNCH_PARAM_BUFFER_POINTER", HIP_LAUNCH_PARAM_BUFFER_POINTER as i64),
        ("(long)HIP_LAUNCH_PARAM_BUFFER_SIZE", HIP_LAUNCH_PARAM_BUFFER_SIZE as i64),
        ("(long)HIP_LAUNCH_PARAM_END", HIP_LAUNCH_PARAM_END as i64),
        ("hipCpuDeviceId", hipCpuDeviceId.into()),
        ("hipInvalidDeviceId", hipInvalidDeviceId.into()),
    ];
    let older = ITEMS.iter().copied().filter(|item| item.name == "hipDeviceProp_tR0000");
    let items: Vec<_> =
        older.chain([Item { name: "macros", mentions: "", numbers: &numbers }]).collect();
    Release { is_newest: true, ..release(5, RUNTIME)? }.check(&[], &items)
}

fn wrong_binding_is_caught() -> Outcome {
    let declare = |name, major, params| Declaration {
        name,
        since: Version(major, 0),
        params,
        result: "hipError_t",
    };
    let wrong = [
        declare("hipSetDevice", 5, &["c_uint"]),
        declare("hipInit", 6, &["c_uint"]),
        declare("hipGraphAddNode", 5, &[]),
        declare("hipPointerGetAttributes", 5, &["*mut hipPointerAttribute_t", "*const c_void"]),
    ];
    match release(5, RUNTIME)?.check(&wrong.each_ref(), ITEMS) {
        Err(Stop::Fail(why)) => {
            for text in [
                "hipSetDevice is since 5.0, but its type",
                "here already",
                "not exported",
                "not so: hipMemoryType",
            ] {
                assert!(why.contains(text), "{why}");
            }
            Ok(())
        }
        other => other.map(|()| panic!("it passed")),
    }
}
