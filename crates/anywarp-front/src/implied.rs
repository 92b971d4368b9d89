//! The lines that come before a unit's code. They include the headers that it needs but doesn't
//! name: under nvcc those come in through `cuda_runtime.h`, or a host header that has been left
//! out.

use crate::includes::Includes;
use crate::token::Token;
use std::collections::BTreeSet;

/// Headers, and how the names that they declare in `std` start.
const STANDARD: &[(&str, &[&str])] = &[
    (
        "type_traits",
        &[
            "is_",
            "enable_if",
            "conditional",
            "remove_",
            "add_",
            "make_signed",
            "make_unsigned",
            "decay",
            "common_type",
            "underlying_type",
            "integral_constant",
            "bool_constant",
            "true_type",
            "false_type",
            "void_t",
            "type_identity",
        ],
    ),
    (
        "utility",
        &[
            "move",
            "forward",
            "swap",
            "pair",
            "make_pair",
            "declval",
            "index_sequence",
            "make_index_sequence",
        ],
    ),
    ("algorithm", &["min", "max", "clamp"]),
    ("limits", &["numeric_limits"]),
    ("array", &["array"]),
    ("tuple", &["tuple", "make_tuple", "tie"]),
    ("cstdint", &["int", "uint"]),
    ("cstddef", &["size_t", "ptrdiff_t"]),
];

/// How the names of textures' and surfaces' types and functions start.
const TEXTURES: &str = "tex1D tex2D tex3D texCubemap surf1D surf2D surf3D surfCubemap cudaTextureObject_t \
    cudaSurfaceObject_t cudaTextureAddressMode cudaAddressMode cudaTextureFilterMode cudaFilterMode \
    cudaBoundaryMode cudaSurfaceBoundaryMode CUtexObject CUsurfObject hipTextureObject_t hipSurfaceObject_t";

/// The `#define` and `#include` lines for these tokens.
pub(crate) fn preamble(
    tokens: &[Token],
    includes: &Includes<'_>,
    vendor_headers: &[&String],
    host_headers: BTreeSet<&str>,
) -> String {
    let mut text: String =
        includes.switches.iter().map(|name| format!("#define {name} 1\n")).collect();
    let mut theirs = includes.supplied.iter().chain(vendor_headers.iter().copied());
    if vendor_headers.is_empty()
        && !theirs.any(|name| {
            ["cuda/", "cooperative", "pipeline", "rand_kernel"].iter().any(|it| name.contains(it))
        })
    {
        text += "#define ANYWARP_NO_LIBCUDACXX\n";
    }
    let own = ["anywarp/prelude.h", "anywarp/signature.h", "anywarp/removed.h"];
    let mut named = Vec::from(own.map(String::from));
    if !vendor_headers.is_empty() && includes.dialect.is_through_ptx {
        text += "#define ANYWARP_CCCL\n";
        named.push("anywarp/cccl/mode.h".into());
    }
    // Some of CUB's headers include Thrust's.
    if vendor_headers.iter().any(|name| name.starts_with("thrust/") || name.starts_with("cub/")) {
        named.push("anywarp/cccl/for_thrust.h".into());
    }
    named.extend(standard_headers(tokens).into_iter().map(String::from));
    named.extend(host_headers.into_iter().map(String::from));
    named.extend(handles(tokens).map(String::from));
    named.extend(includes.supplied.iter().cloned());
    for &header in vendor_headers {
        if header == "cub/cub.cuh" || header.starts_with("cub/device/") {
            named.extend(cub_headers(tokens).into_iter().filter(|name| includes.vendor_has(name)));
        } else {
            named.push(header.clone());
        }
    }
    named.extend(extension_headers(tokens).map(String::from));
    text.extend(named.iter().map(|name| format!("#include <{name}>\n")));
    text
}

/// The standard headers for the names that follow `std::`.
fn standard_headers(tokens: &[Token]) -> Vec<&'static str> {
    let used = tokens.windows(3).filter(|three| three[0].is("std") && three[1].is("::"));
    let mut names: Vec<_> = used.map(|three| &*three[2].text).collect();
    // A file specialises these inside `namespace std`.
    let specialised = ["tuple_size", "tuple_element", "numeric_limits"];
    names.extend(specialised.into_iter().filter(|name| tokens.iter().any(|token| token.is(name))));
    let declares = |starts: &[&str]| {
        names.iter().any(|name| starts.iter().any(|start| name.starts_with(start)))
    };
    let by_name = STANDARD.iter().filter(|(_, starts)| declares(starts)).map(|(header, _)| *header);
    by_name.chain((!names.is_empty()).then_some("cmath")).collect()
}

/// The headers for what a vendor's compiler has built in. They come last, since some redefine its words.
fn extension_headers(tokens: &[Token]) -> impl Iterator<Item = &'static str> {
    let all = [
        (TEXTURES, "anywarp/texture/functions.h"),
        ("__nv_atomic_", "anywarp/portable/nv_atomics.h"),
        ("__hip_atomic_", "anywarp/hip/scoped_atomics.h"),
        ("_Float16", "anywarp/hip/float16.h"),
        (crate::extensions::EXT_VECTOR, "anywarp/hip/ext_vector.h"),
    ];
    let is_used = |starts: &str| {
        starts.split(' ').any(|start| tokens.iter().any(|token| token.text.starts_with(start)))
    };
    all.into_iter().filter(move |(start, _)| is_used(start)).map(|(_, header)| header)
}

/// The header with the runtime's handles, which structs shared with the host often hold.
fn handles(tokens: &[Token]) -> Option<&'static str> {
    let is_handle = |word: &str| matches!(word, "Stream_t" | "Event_t" | "Error_t");
    let used = tokens.iter().any(|token| {
        token.is("FILE")
            || token
                .text
                .strip_prefix("cuda")
                .or(token.text.strip_prefix("hip"))
                .is_some_and(is_handle)
    });
    used.then_some("anywarp/handles.h")
}

/// The header of each of CUB's classes for a block or a warp that is used, such as
/// `cub/block/block_load.cuh` for `BlockLoad`. Its other headers hold host code, which NVRTC
/// rejects.
fn cub_headers(tokens: &[Token]) -> Vec<String> {
    let header = |token: &Token| {
        let mut snake = String::new();
        for c in token.text.chars() {
            snake.extend((c.is_ascii_uppercase() && !snake.is_empty()).then_some('_'));
            snake.push(c.to_ascii_lowercase());
        }
        format!("cub/{}/{snake}.cuh", snake.split('_').next().unwrap_or_default())
    };
    let classes = tokens
        .iter()
        .filter(|token| token.text.starts_with("Block") || token.text.starts_with("Warp"));
    let mut headers: Vec<_> =
        classes.map(header).chain(["cub/thread/thread_operators.cuh".into()]).collect();
    headers.sort_unstable();
    headers.dedup();
    headers
}
