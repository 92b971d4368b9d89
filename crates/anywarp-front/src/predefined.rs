//! The macros that a file sees before its first line. They are nvcc's on every target, so that a
//! file holds the same kernels everywhere. Only a file that asks whether it is under HIP gets
//! hipcc's in their place, on AMD.

use crate::Dialect;
use anywarp_code::{Source, Target};
use anywarp_hal::{Cause, Error, Result};
use std::fmt::Write as _;

/// What every target's compiler defines, and the C library that nvcc always includes.
const COMMON: &str = include_str!("predefined.h");

/// The `__has_…` operators, each with the names that every target's compiler has.
pub(crate) const QUESTIONS: &[(&str, &str)] = &[
    (
        "__has_attribute",
        "aligned always_inline cold const deprecated format may_alias noinline nonnull noreturn \
         packed pure unused used visibility warn_unused_result",
    ),
    ("__has_cpp_attribute", "deprecated fallthrough maybe_unused nodiscard noreturn"),
    (
        "__has_builtin",
        "__builtin_expect __builtin_unreachable __builtin_bit_cast __builtin_memcpy __builtin_memset",
    ),
];

/// The host's processor, which a device pass is told of too.
const X86: &[&str] = &["__x86_64__", "__x86_64", "__amd64__", "__amd64"];
const ARM: &[&str] = &["__aarch64__"];

/// What changes with C++20, in every target's compiler.
const CPP20: &str = "\
#undef __cplusplus
#define __cplusplus 202002L
#undef __cpp_constexpr
#define __cpp_constexpr 201907L
#undef __cpp_generic_lambdas
#define __cpp_generic_lambdas 201707L
#define __cpp_char8_t 201811L
#define __cpp_concepts 201907L
#define __cpp_conditional_explicit 201806L
#define __cpp_consteval 201811L
#define __cpp_constinit 201907L
#define __cpp_designated_initializers 201707L
#define __cpp_impl_three_way_comparison 201907L
#define __cpp_using_enum 201907L
";

const NVCC: &str = "\
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define CUDART_VERSION CUDA_VERSION
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__
";

const HIPCC: &str = "\
#define __HIP__ 1
#define __HIP_PLATFORM_AMD__ 1
#define __HIP_PLATFORM_HCC__ 1
#include <hip/hip_runtime.h>
";

/// Qualifiers that are macros under nvcc and hipcc, and so must count as defined: headers shared
/// with the host define them as nothing if they aren't.
pub(crate) const QUALIFIERS: &[&str] = &[
    "__global__",
    "__device__",
    "__host__",
    "__shared__",
    "__constant__",
    "__managed__",
    "__forceinline__",
    "__align__",
    "__launch_bounds__",
    "__grid_constant__",
];

/// What a file sees once it has included HIP's header. HIP code assumes 32 lanes unless it is told
/// otherwise, so a CPU with warps of 64 defines AMD's macros for the wave size.
const HIP_MACROS: &str = "#define __HIPCC__ 1\n#define __HIP_DEVICE_COMPILE__ 1\n\
    #define HIP_VERSION_MAJOR 7\n#define HIP_VERSION_MINOR 0\n#define HIP_VERSION 70000000\n\
    #define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];\n\
    #define HIP_KERNEL_NAME(...) __VA_ARGS__\n\
    #if ANYWARP_CPU && ANYWARP_WARP_SIZE == 64\n\
    #define __AMDGCN_WAVEFRONT_SIZE 64\n#define __AMDGCN_WAVEFRONT_SIZE__ 64\n#endif\n";

/// HIP is always on one of its two platforms, and files take that for granted.
const HIP_ON_NVCC: &str = "#define __HIP_PLATFORM_NVIDIA__ 1\n#define __HIP_PLATFORM_NVCC__ 1\n";

/// What HIP's `__HIP_ARCH_HAS_…__` ask about, and every target has.
const HIP_FEATURES: &str = "GLOBAL_INT32_ATOMICS GLOBAL_FLOAT_ATOMIC_EXCH SHARED_INT32_ATOMICS \
    SHARED_FLOAT_ATOMIC_EXCH FLOAT_ATOMIC_ADD GLOBAL_INT64_ATOMICS SHARED_INT64_ATOMICS DOUBLES \
    WARP_VOTE WARP_BALLOT WARP_SHUFFLE WARP_FUNNEL_SHIFT THREAD_FENCE_SYSTEM SYNC_THREAD_EXT 3DGRID";

/// The macros that come with any of HIP's headers.
pub(crate) fn of_hips_header(is_amd: bool) -> String {
    let define = |name| format!("#define __HIP_ARCH_HAS_{name}__ 1\n");
    let features: String = HIP_FEATURES.split(' ').map(define).collect();
    [HIP_MACROS, &features, if is_amd { "" } else { HIP_ON_NVCC }].concat()
}

/// Whose macros a file sees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Identity {
    Nvcc,
    Hipcc,
}

pub(crate) fn text(source: &Source, dialect: &Dialect<'_>, identity: Identity) -> Result<String> {
    let mut text = [COMMON, if identity == Identity::Nvcc { NVCC } else { HIPCC }].concat();
    if source.options.is_cpp20 {
        text += CPP20;
    }
    // hiprtc gives a file this header unasked.
    if source.name().ends_with(".hip") {
        text += "#include <hip/hip_runtime.h>\n";
    }
    let mut define = |name: &str, value: &dyn std::fmt::Display| {
        let _ = writeln!(text, "#define {name} {value}");
    };
    for name in if std::env::consts::ARCH == "aarch64" { ARM } else { X86 } {
        define(name, &1);
    }
    let mut cuda_arch = source.cuda_arch;
    if identity == Identity::Nvcc {
        let (major, minor) = dialect.cuda;
        define("__CUDACC_VER_MAJOR__", &major);
        define("__CUDACC_VER_MINOR__", &minor);
        define("CUDA_VERSION", &(major * 1000 + minor * 10));
        cuda_arch.get_or_insert(800);
    }
    match dialect.target {
        Target::Cuda(arch) => {
            define("ANYWARP_CUDA", &1);
            define("ANYWARP_WARP_SIZE", &32);
            cuda_arch = Some(arch.number * 10);
            if arch.suffix == Some('a') {
                define(&format!("__CUDA_ARCH_FEAT_SM{}_ALL", arch.number), &1);
            }
        }
        Target::Hip(arch) => {
            let family = format!("__GFX{:x}__", arch.number >> 8);
            for name in ["ANYWARP_HIP", "__AMDGCN__", "__AMDGPU__", &format!("__{arch}__"), &family]
            {
                define(name, &1);
            }
            for name in crate::warp_size::MACROS {
                define(name, &arch.warp_size);
            }
        }
        Target::Cpu(cpu) => {
            define("ANYWARP_CPU", &1);
            define("ANYWARP_WARP_SIZE", &cpu.warp_size);
        }
    }
    if let Some(number) = cuda_arch {
        define("__CUDA_ARCH__", &number);
    }
    for (name, value) in &source.defines {
        let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name
                .split('(')
                .next()
                .is_some_and(|word| word.chars().all(crate::token::is_word_char));
        let breaks_line = |text: &str| {
            text.contains(['\n', '\r', '\0'])
                || text.trim_end().ends_with('\\')
                || crate::token::tokenize(&"".into(), text).is_err()
        };
        if !is_name || breaks_line(name) || breaks_line(value) {
            let message = format!(
                "can't define {name:?} as {value:?}: a macro is a name and one line of text"
            );
            return Err(Error::new(Cause::Invalid, message));
        }
        define(name, value);
    }
    Ok(text)
}
