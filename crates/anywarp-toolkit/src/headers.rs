//! The toolkit's headers: the device library's, those of `include`, and those written from our tables.

use crate::abi::*;
use crate::boundary::Prototype;
use crate::support::{ALL, Contents};
use std::collections::BTreeMap;
use std::fmt::Write as _;

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../include/", $name)))),*] };
}

const WRITTEN: &[(&str, &str)] = files! {
    "anywarp/first/cuda/__driver/driver_api.h" "anywarp/prelude.h"
    "anywarp/program/c_complex.h" "anywarp/program/c_library.h" "anywarp/program/channels.h"
    "anywarp/program/plain.h"
    "anywarp/program/templates.h" "cublasLt.h" "cublas_v2.h" "cuda.h" "cuda_runtime.h" "cuda_runtime_api.h"
    "cufft.h" "curand.h" "cusolverDn.h" "hip/hip_runtime_api.h" "nvToolsExt.h" "nvrtc.h"
};

/// Headers that only include another: each of those, and the names that lead to it.
const ALIASES: &[(&str, &str)] = &[
    (
        "cuda_runtime.h",
        "builtin_types.h channel_descriptor.h cuda_device_runtime_api.h cuda_profiler_api.h \
         device_atomic_functions.h device_functions.h device_launch_parameters.h device_types.h \
         driver_functions.h driver_types.h host_defines.h library_types.h math_functions.h surface_types.h \
         texture_types.h vector_functions.h vector_types.h",
    ),
    ("cuda.h", "cudaProfiler.h"),
    ("cublas_v2.h", "cublas_api.h"),
    ("cufft.h", "cufftXt.h"),
    ("cusolverDn.h", "cusolver_common.h"),
    ("nvToolsExt.h", "nvtx3/nvToolsExt.h nvtx3/nvToolsExtCudaRt.h"),
];

/// The parts of the device library that are for other routes than a whole program's.
const LEFT_OUT: &[&str] =
    &["anywarp/amd/", "anywarp/cccl/", "anywarp/cpu/", "anywarp/libraries/", "cufft.h"];

/// The headers that define C's own functions for the device, beside the host's.
const BESIDE_THE_HOSTS: &[&str] = &[
    "anywarp/base.h",
    "anywarp/ptx/math.h",
    "anywarp/builtin/elementary.h",
    "anywarp/builtin/float_intrinsics.h",
    "anywarp/clang/classes.h",
];

/// The C form of a type, from its text in Rust.
fn spelled(rust: &str) -> String {
    let inner = |start| rust.strip_prefix(start).and_then(|it| it.strip_suffix('>')).map(spelled);
    let plain = match rust {
        "c_int" => "int",
        "c_char" => "char",
        "i8" => "signed char",
        "u8" => "unsigned char",
        "u16" => "unsigned short",
        "u32" => "unsigned int",
        "u64" => "unsigned long long",
        "i64" => "long long",
        "usize" => "size_t",
        "f32" => "float",
        "f64" => "double",
        "Void" => "void",
        "Pointer" => "void*",
        "ConstPointer" => "const void*",
        other => other,
    };
    inner("Out<")
        .map(|it| it + "*")
        .or(inner("In<").map(|it| it + " const*"))
        .unwrap_or(plain.into())
}

fn declared(name: &str, rust: &str) -> String {
    let (name, rust) = (name.trim_start_matches("r#"), rust.replace(char::is_whitespace, ""));
    match rust.strip_prefix('[').and_then(|it| it.strip_suffix(']')?.split_once(';')) {
        Some((item, count)) => format!("{} {name}[{count}]", spelled(item)),
        None => format!("{} {name}", spelled(&rust)),
    }
}

fn enums(tables: &[&[Enum]]) -> String {
    let one = |Enum { name, values }: &Enum| {
        let values = String::from_iter(
            values.iter().map(|(name, value)| format!("    {name} = {value},\n")),
        );
        format!("typedef enum {name} {{\n{values}}} {name};\n")
    };
    tables.iter().copied().flatten().map(one).collect()
}

fn structs(table: &[Struct]) -> String {
    let one = |Struct { name, fields }: &Struct| {
        let fields = String::from_iter(
            fields.iter().map(|[name, ty]| format!("    {};\n", declared(name, ty))),
        );
        format!("typedef struct {name} {{\n{fields}}} {name};\n")
    };
    table.iter().map(one).collect()
}

/// In C++ each is a constant as well as a macro. Portable code defines CUDA's names as HIP's, and those lead
/// back here.
fn flags(table: &[(&str, u32)]) -> String {
    let one = |(name, value): &(&str, u32)| {
        format!(
            "#ifdef __cplusplus\nconstexpr int {name} = {value};\n#define {name} {name}\n#else\n#define {name} {value}\n#endif\n"
        )
    };
    table.iter().map(one).collect()
}

fn prototype(
    status: &str,
    name: &str,
    Prototype { params, per_thread, name: own, .. }: &Prototype,
) -> String {
    let param = |[name, ty, default]: &[&str; 3]| {
        // Programs have macros with every short name, so a parameter's is only a comment.
        let text = declared(&format!("/* {} */", name.trim_start_matches('_')), ty);
        match *default {
            "" => text,
            value => format!("{text} ANYWARP_DEFAULT({}, {value})", declared("", ty).trim_end()),
        }
    };
    let params = if params.is_empty() {
        "void".into()
    } else {
        Vec::from_iter(params.iter().map(param)).join(", ")
    };
    let symbol = if per_thread.is_empty() {
        String::new()
    } else {
        format!(" ANYWARP_PER_THREAD({own}{per_thread})")
    };
    format!("{status} {name}({params}){symbol};\n")
}

fn functions(contents: &Contents) -> String {
    let (status, mut text, mut names) = (contents.library.status, String::new(), Vec::new());
    for it in contents.prototypes() {
        for name in [it.name]
            .into_iter()
            .chain(it.aliases.iter().copied().filter(|it| !it.starts_with("hip")))
        {
            text += &prototype(status, name, it);
            names.push(name);
        }
    }
    contents.lacking.iter().for_each(|name| _ = writeln!(text, "{status} {name}(ANYWARP_ANY);"));
    // A function's plain name stands for its latest version, unless it names a function of its own.
    let versioned = names.iter().chain(contents.lacking).filter_map(|&name| {
        let (start, rest) = name.split_once("_v")?;
        rest.starts_with(|it: char| it.is_ascii_digit())
            .then(|| (format!("{start}{}", &rest[1..]), name))
    });
    let mut versioned = Vec::from_iter(
        versioned.filter(|(plain, _)| contents.prototypes().all(|it| it.name != plain)),
    );
    versioned.sort();
    BTreeMap::from_iter(versioned)
        .iter()
        .for_each(|(plain, name)| _ = writeln!(text, "#define {plain} {name}"));
    format!("#ifdef __cplusplus\nextern \"C\" {{\n#endif\n{text}#ifdef __cplusplus\n}}\n#endif\n")
}

/// HIP's name for each of the runtime's functions, types and constants, where only the prefix differs.
fn hip_names() -> String {
    let enums = RUNTIME_STATUSES.iter().chain(RUNTIME_ENUMS);
    let names = enums.flat_map(|it| it.values.iter().map(|it| it.0).chain([it.name]));
    let names = names.chain(RUNTIME_FLAGS.iter().map(|it| it.0));
    let names = names.chain(RUNTIME_STRUCTS.iter().chain(WRITTEN_BY_HAND).map(|it| it.name));
    let names = names
        .chain(ALL[0].prototypes().flat_map(|it| [&[it.name], it.aliases].concat()))
        .chain(ALL[0].lacking.iter().copied());
    let define = |name: &str| {
        let rest = name.strip_prefix("cuda").filter(|&it| it != "GraphInstantiate")?;
        Some(format!("#define hip{} {name}\n", rest.replace("DevAttr", "DeviceAttribute")))
    };
    names.filter_map(define).collect()
}

fn generated() -> Vec<(String, String)> {
    let types = [
        (
            "runtime_enums",
            enums(&[RUNTIME_STATUSES, RUNTIME_ENUMS, LIBRARY_ENUMS]) + &flags(RUNTIME_FLAGS),
        ),
        ("runtime_structs", structs(RUNTIME_STRUCTS)),
        ("driver_enums", enums(&[DRIVER_ENUMS]) + &flags(DRIVER_FLAGS)),
        (
            "driver_structs",
            structs(DRIVER_STRUCTS).replace("cudaLaunchAttribute", "CUlaunchAttribute"),
        ),
        ("blas_types", enums(&[BLAS_STATUSES, BLAS_ENUMS])),
        ("lt_types", enums(&[LT_ENUMS]) + &structs(LT_STRUCTS)),
        ("random_types", enums(&[RANDOM_STATUSES, RANDOM_ENUMS])),
        ("solver_types", enums(&[SOLVER_STATUSES, SOLVER_ENUMS])),
        ("fourier_types", enums(&[FOURIER_STATUSES, FOURIER_ENUMS])),
        ("nvrtc_types", enums(&[NVRTC_STATUSES])),
        ("hip_names", hip_names()),
    ];
    let all = types.into_iter().chain(ALL.iter().map(|it| (it.header, functions(it))));
    all.map(|(name, text)| (format!("anywarp/generated/{name}.h"), format!("#pragma once\n{text}")))
        .collect()
}

/// A header of the device library, as a program's compiler must read it.
fn adapted(name: &str, text: &str) -> String {
    // Outside `anywarp` are those that a program includes, perhaps with the host's compiler.
    let first = if name.starts_with("anywarp/") { "" } else { "#include <cuda_runtime.h>\n" };
    match BESIDE_THE_HOSTS.contains(&name) {
        true => text.into(),
        false => format!("{first}ANYWARP_BEGIN_SHARED\n#line 1\n{text}\nANYWARP_END_SHARED\n"),
    }
}

/// Every header, by its path. `has_cccl` leaves out what stands in for that.
pub(crate) fn all(has_cccl: bool) -> BTreeMap<String, String> {
    let mut all = BTreeMap::new();
    for (path, text) in anywarp_compile::HEADERS.0 {
        let Some(name) = path.strip_prefix("core/").or(path.strip_prefix("toolkit/")) else {
            continue;
        };
        let is_cccls = has_cccl && name.starts_with("cuda/");
        if !is_cccls && !LEFT_OUT.iter().any(|it| name.starts_with(it)) {
            all.insert(name.to_owned(), adapted(name, text));
        }
    }
    // A header that HIP programs include brings HIP's runtime too, which defines what it needs first.
    for (_, text) in all.iter_mut().filter(|(name, _)| name.starts_with("hip")) {
        text.insert_str(0, "#include <hip/hip_runtime_api.h>\n");
    }
    all.entry("hip/hip_runtime.h".into()).and_modify(|it| {
        *it = format!("#include <hip/hip_runtime_api.h>\n#ifdef __CUDA__\n{it}#endif\n")
    });
    all.entry("cuComplex.h".into()).and_modify(|it| {
        *it = format!("#ifdef __cplusplus\nextern \"C++\" {{\n{it}}}\n#else\n#include <anywarp/program/c_complex.h>\n#endif\n")
    });
    all.entry("curand_kernel.h".into()).and_modify(|it| it.insert_str(0, "#include <curand.h>\n"));
    all.extend(WRITTEN.iter().map(|&(name, text)| (name.into(), text.into())).chain(generated()));
    for (header, names) in ALIASES {
        all.extend(names.split(' ').map(|name| (name.into(), format!("#include <{header}>\n"))));
    }
    // These would take clang for nvcc or NVRTC by their macros, and they know clang's CUDA mode as it is.
    for name in [
        "cuda/std/__cccl/compiler.h",
        "nv/target",
        "nv/detail/__target_macros",
        "thrust/detail/config/compiler.h",
        "cub/util_compiler.cuh",
    ] {
        let hide = |text, it| {
            format!(
                "#pragma push_macro(\"{it}\")\n#undef {it}\n{text}#pragma pop_macro(\"{it}\")\n"
            )
        };
        let text = ["__NVCC__", "__CUDACC_RTC__"]
            .into_iter()
            .fold(format!("#include_next <{name}>\n"), hide);
        all.insert(format!("{}/{name}", anywarp_cc::FIRST_HEADERS), text);
    }
    all
}
