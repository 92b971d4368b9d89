//! The bindings against the real headers: each function's type, each enum's value, each struct's
//! layout.

use anywarp_cuda_sys::{driver, driver::*, nvrtc};
use anywarp_loader::Version;
use anywarp_suite::{Outcome, Suite, need_program};
use std::fmt::Write as _;
use std::process::Command;

pub fn add(suite: &mut Suite) {
    for (toolkit, version) in [("cuda12", Version(12, 4)), ("cuda13", Version(13, 0))] {
        suite.test(&format!("abi::bindings_match_the_headers::{toolkit}"), move || {
            check(toolkit, version)
        });
    }
}

/// A Rust type, as C++ spells it.
fn cpp(rust: &str) -> String {
    match rust.strip_prefix('*').and_then(|rest| rest.trim_start().split_once(char::is_whitespace))
    {
        Some(("const", to)) => format!("{} const*", cpp(to)),
        Some((_, to)) => format!("{}*", cpp(to)),
        None => match rust.trim() {
            "c_uint" => "unsigned",
            "c_ulonglong" => "unsigned long long",
            "usize" => "size_t",
            "u8" => "unsigned char",
            "u16" => "unsigned short",
            "f32" => "float",
            other => other.trim_start_matches("c_"),
        }
        .into(),
    }
}

macro_rules! layouts {
    ($($ty:ident { $($field:ident)* })*) => {
        vec![$(
            (format!("sizeof({})", stringify!($ty)), size_of::<$ty>()),
            (format!("alignof({})", stringify!($ty)), align_of::<$ty>()),
            $((format!("offsetof({}, {})", stringify!($ty), stringify!($field)), std::mem::offset_of!($ty, $field)),)*
        )*]
    };
}

macro_rules! constants {
    ($($name:ident)*) => { [$((stringify!($name).to_owned(), $name as usize)),*] };
}

fn check(toolkit: &str, version: Version) -> Outcome {
    // That macro exposes each exported name, and not only the newest of each function.
    let mut text = "#define __CUDA_API_VERSION_INTERNAL\n#include <cuda.h>\n#include <nvrtc.h>\n#include <cstddef>\n#include <type_traits>\n".to_owned();
    text += "using CUlinearResource = decltype(CUDA_RESOURCE_DESC{}.res.linear);
        using CUpitchedResource = decltype(CUDA_RESOURCE_DESC{}.res.pitch2D);\n";
    for function in driver::DECLARATIONS
        .iter()
        .chain(nvrtc::DECLARATIONS)
        .filter(|function| function.since <= version)
    {
        let params: Vec<_> = function.params.iter().map(|param| cpp(param)).collect();
        let (name, result) = (function.name, cpp(function.result));
        writeln!(
            text,
            "static_assert(std::is_same_v<decltype({name}), {result}({})>, \"{name}\");",
            params.join(", ")
        )?;
    }
    let is_later = |name: &str| {
        version.0 < 13
            && [
                "CUDA_ERROR_CONTAINED",
                "CUDA_ERROR_TENSOR_MEMORY_LEAK",
                "CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER",
            ]
            .contains(&name)
    };
    for (name, value) in
        driver::ENUM_VALUES.iter().chain(nvrtc::ENUM_VALUES).filter(|(name, _)| !is_later(name))
    {
        writeln!(text, "static_assert({name} == {value});")?;
    }
    let mut numbers = layouts! {
        CUDA_MEMCPY2D {
            srcXInBytes srcY srcMemoryType srcHost srcDevice srcArray srcPitch
            dstXInBytes dstY dstMemoryType dstHost dstDevice dstArray dstPitch WidthInBytes Height
        }
        CUDA_MEMCPY3D {
            srcMemoryType srcHost srcDevice srcPitch srcHeight
            dstMemoryType dstHost dstDevice dstPitch dstHeight WidthInBytes Height Depth
        }
        CUDA_MEMSET_NODE_PARAMS { dst pitch value elementSize width height }
        CUDA_KERNEL_NODE_PARAMS { func gridDimX gridDimZ blockDimX blockDimZ sharedMemBytes kernelParams extra kern ctx }
        CUDA_ARRAY3D_DESCRIPTOR { Width Height Depth Format NumChannels Flags }
        CUDA_RESOURCE_DESC { resType res flags }
        CUlinearResource { devPtr format numChannels sizeInBytes }
        CUpitchedResource { devPtr format numChannels width height pitchInBytes }
        CUDA_TEXTURE_DESC { addressMode filterMode flags maxAnisotropy borderColor reserved }
        CUmemLocation { id }
        CUmemAccessDesc { location flags }
        CUmemAllocationProp { requestedHandleTypes location win32HandleMetaData allocFlags }
        CUipcMemHandle { reserved }
        CUmemPoolProps { allocType handleTypes location win32SecurityAttributes maxSize }
        CUlaunchAttributeValue { cooperative clusterDim programmaticStreamSerializationAllowed }
        CUgraphEdgeData { from_port to_port reserved }
        CUlaunchAttribute { id value }
        CUlaunchConfig { gridDimX gridDimY gridDimZ blockDimX blockDimY blockDimZ sharedMemBytes hStream attrs numAttrs }
        CUdeviceptr {}
        CUresult {}
    };
    numbers.extend(constants! {
        CU_MEMHOSTALLOC_PORTABLE CU_MEMHOSTALLOC_DEVICEMAP CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS
        CUDA_ARRAY3D_LAYERED CUDA_ARRAY3D_SURFACE_LDST CUDA_ARRAY3D_CUBEMAP
        CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC CU_TRSF_READ_AS_INTEGER CU_TRSF_NORMALIZED_COORDINATES
    });
    for (expression, value) in numbers {
        writeln!(text, "static_assert({expression} == {value});")?;
    }
    let file = tempfile::Builder::new().suffix(".cpp").tempfile()?;
    std::fs::write(&file, text)?;
    let mut compiler = Command::new(need_program("g++")?);
    let output = compiler
        .args(["-std=c++17", "-fsyntax-only", "-I"])
        .arg(crate::headers(toolkit)?)
        .arg(file.path())
        .output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
