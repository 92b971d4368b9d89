//! Files as people write and save them.

use crate::{compile, one_thread};
use anywarp::ErrorKind::{Compile, InvalidArgument, Io, NotFound, Unsupported};
use anywarp::{Context, Device, Module, Source};
use anywarp_suite::native::runs_nvidia_code;
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests};

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        program_with_host_code_loads, missing_feature_fails_its_kernel_alone, compile_error_has_the_users_file_and_line,
        encodings_and_odd_paths_work_like_clean_ones, short_macros_reach_only_the_users_code, own_headers_stand_in_for_the_toolkits,
        files_that_define_what_headers_would_still_load, headers_that_nvcc_or_cupy_bring_are_there, valid_files_in_rarer_styles_give_their_results, host_function_is_never_silently_replaced, missing_semicolon_loses_no_kernel, vendor_library_runs_or_fails_its_kernel_alone,
    );
}

const PROGRAM: &str = include_str!("program.cu");

/// Runs a kernel that takes one `int*`, on the number 3.
fn run(module: &Module, kernel: &str) -> Outcome<i32> {
    let stream = module.context().new_stream()?;
    let mut x = stream.upload(&[3])?;
    // SAFETY: the kernel touches that one element.
    unsafe { stream.launch(&module.function(kernel)?, one_thread(), (&mut x,))? };
    Ok(stream.download(&x)?[0])
}

fn program_with_host_code_loads(device: &Device) -> Outcome {
    let (_, module) = compile(device, PROGRAM)?;
    for (kernel, expected) in [
        ("outer::inner::nested", 17),
        ("nested", 17),
        ("hidden", 32767),
        ("declared_first", 5),
        ("times_kernel", 6),
        ("shift_kernel", 12),
        ("overloaded(int *)", 1),
        ("reduce<0,int>", -1),
        ("reduce<7>", 7),
        ("reduce<TILE + 1>", 5),
    ] {
        assert_eq!(run(&module, kernel)?, expected, "{kernel}");
    }
    assert_fails(
        module.function("overloaded"),
        NotFound,
        &["`overloaded(int*)`", "`overloaded(int*, int)`"],
    );
    assert_eq!(module.warnings(), "");
    Ok(())
}

fn missing_feature_fails_its_kernel_alone(device: &Device) -> Outcome {
    let (_, module) = compile(device, PROGRAM)?;
    let place = |text| {
        format!("kernels.cu:{} ", PROGRAM.lines().position(|line| line.contains(text)).unwrap() + 1)
    };
    assert_fails(
        module.function("with_child"),
        Unsupported,
        &["launch from device code", &place("void with_child")],
    );
    let is_amd = device.arch().starts_with("gfx");
    if is_amd {
        anywarp_suite::need_clang()?;
    }
    if runs_nvidia_code(device) || is_vector_engine(device) || is_amd {
        assert_eq!(run(&module, "with_ptx")?, 50);
    } else {
        assert_fails(module.function("with_ptx"), Unsupported, &["inline PTX", &place("laneid")]);
    }
    module.function("with_texture")?;
    Ok(())
}

pub fn is_vector_engine(device: &Device) -> bool {
    device.id() == "cpu" && anywarp_compile::vector::why_not_for_source().is_none()
}

fn compile_error_has_the_users_file_and_line(device: &Device) -> Outcome {
    let context = Context::new(device)?;
    let compile = |text: &str| {
        context.compile(
            Source::text("my kernel.cu", text)
                .header("inner.h", "\n\n__device__ int f() { return oops; }"),
        )
    };
    let line = |file: &str, line: u32| {
        if !runs_nvidia_code(device) {
            format!("{file}:{line}:")
        } else {
            format!("{file}({line})")
        }
    };
    assert_fails(
        compile("/* two\nlines */\n#define A \\\n 1\n__global__ void k(int* x) { *x = A + typo; }"),
        Compile,
        &[&line("my kernel.cu", 5), "typo"],
    );
    assert_fails(
        compile("#include \"inner.h\"\n__global__ void k(int* x) { *x = f(); }"),
        Compile,
        &[&line("inner.h", 3), "oops"],
    );
    assert_fails(
        compile("int helper() { return 1; }\n__global__ void k(int* x) { *x = helper(); }"),
        Compile,
        &["helper at my kernel.cu:1 has no __device__"],
    );
    assert_fails(
        compile("\n__global__ void k(int* x) { if (x) {\n}"),
        Compile,
        &["my kernel.cu:2", "never closed"],
    );
    assert_fails(
        compile("\n#include \"absent.cuh\""),
        Compile,
        &["my kernel.cu:2", "absent.cuh", "-I"],
    );
    assert_fails(context.compile(Source::file("/nonexistent/k.cu")), Io, &["/nonexistent/k.cu"]);
    assert_fails(
        context.compile(Source::text("k.cu", "").define("A", "1\n#error")),
        InvalidArgument,
        &["one line"],
    );
    Ok(())
}

fn encodings_and_odd_paths_work_like_clean_ones(device: &Device) -> Outcome {
    let (context, root) = (Context::new(device)?, tempfile::tempdir()?);
    let folder = root.path().join("mes \"noyaux\" d'été $x\\y");
    std::fs::create_dir(&folder)?;
    let texts = [
        ("k.cu", "// café\n#include \"valeur é.h\"\n__global__ void k(int* x) { *x = VALUE; }\n"),
        ("valeur é.h", "// déjà\n#define VALUE 4 \\\n + 5\n"),
    ];
    let latin_1 = |text: &str| text.chars().map(|c| c as u8).collect::<Vec<_>>();
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .replace('\n', "\r\n")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    for encode in encodings {
        texts
            .iter()
            .try_for_each(|(name, text)| std::fs::write(folder.join(name), encode(text)))?;
        assert_eq!(run(&context.compile(Source::file(folder.join("k.cu")))?, "k")?, 9);
    }
    let compile = |bytes: Vec<u8>| {
        std::fs::write(folder.join("k.cu"), bytes).unwrap();
        context.compile(Source::file(folder.join("k.cu")))
    };
    let kernel = |value| {
        format!("// café\n#if 0\ndéjà\n#endif\n__global__ void k(int* x) {{ *x = {value}; }}")
    };
    assert_eq!(run(&compile(latin_1(&kernel("/* é */ 9")))?, "k")?, 9);
    assert_eq!(run(&compile(kernel("sizeof \"\u{fffd}\"").into())?, "k")?, 4);
    assert_fails(compile(latin_1(&kernel("sizeof \"é\""))), Compile, &["k.cu:5", "UTF-8"]);
    assert_fails(compile(latin_1(texts[0].1)), Compile, &["k.cu:2", "UTF-8"]);
    let unmarked = texts[0].1.encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_fails(compile(unmarked), InvalidArgument, &["UTF-16", "save it as UTF-8"]);
    Ok(())
}

fn short_macros_reach_only_the_users_code(device: &Device) -> Outcome {
    let text = "#include <cuda_fp16.h>\n#include <cmath>\n#include <cooperative_groups.h>\n__global__ void k(int* out) { *out = T * N + x; }";
    let source = Source::text("k.cu", text).define("T", 5).define("N", 4).define("x", 1);
    assert_eq!(run(&Context::new(device)?.compile(source)?, "k")?, 21);
    Ok(())
}

fn own_headers_stand_in_for_the_toolkits(device: &Device) -> Outcome {
    let text = "#include <cuda_fp16.h>\n#include <stdint.h>\n__global__ void k(int32_t* x) { *x = (int)(__half(2.5f) * __half(4.0f)); }";
    for toolkit in [true, false] {
        assert_eq!(
            run(
                &Context::new(device)?
                    .compile(Source::text("k.cu", text).toolkit_headers(toolkit))?,
                "k"
            )?,
            10
        );
    }
    Ok(())
}

/// Code for run-time compilers declares for itself what it can't include.
fn files_that_define_what_headers_would_still_load(device: &Device) -> Outcome {
    let text = "
        typedef long long int64_t;
        typedef unsigned long long uint64_t, size_t;
        typedef unsigned int uint;
        using int8_t = char;
        __global__ void k(int* x) { *x = sizeof(int64_t) + sizeof(uint64_t) + sizeof(size_t) + sizeof(uint) + sizeof(int8_t); }";
    assert_eq!(run(&compile(device, text)?.1, "k")?, 29);
    let text = "extern \"C\" __global__ void select(int* x) { *x = 1; } __global__ void max(int* x) { *x = 2; }";
    let (_, module) = compile(device, text)?;
    assert_eq!([run(&module, "select")?, run(&module, "max")?], [1, 2]);
    Ok(())
}

fn headers_that_nvcc_or_cupy_bring_are_there(device: &Device) -> Outcome {
    let text = "#include <iostream>\n#include <cufft.h>\n#include <cupy/complex.cuh>
        __global__ void k(int* x) {
            complex<float> z(3, 4);
            *x = std::is_same_v<cufftComplex, float2> + std::max(10, *x) + (int)real(z * conj(z)) + (int)std::sqrt(4.0f);
        }";
    assert_eq!(run(&compile(device, text)?.1, "k")?, 1 + 10 + 25 + 2);
    Ok(())
}

fn vendor_library_runs_or_fails_its_kernel_alone(device: &Device) -> Outcome {
    let text = "#include <cub/cub.cuh>\n#include <mma.h>\nusing namespace nvcuda::wmma;
        __global__ void plain(int* x) { *x = 1; }
        __global__ void tiles() { fragment<accumulator, 16, 16, 16, float> c; fill_fragment(c, 0.0f); }
        __global__ void sums(int* x) {
            __shared__ cub::BlockReduce<int, 1>::TempStorage storage;
            *x = cub::BlockReduce<int, 1>(storage).Sum(*x + 4);
        }";
    let (_, module) = compile(device, text)?;
    assert_eq!(run(&module, "plain")?, 1);
    let lacks = |kernel| module.unavailable_names().any(|name| name == kernel);
    if lacks("tiles") {
        assert_fails(module.function("tiles"), Unsupported, &["WMMA", "kernels.cu:5"]);
    }
    if lacks("sums") {
        assert_fails(module.function("sums"), Unsupported, &["CUB", "kernels.cu:7", "install"]);
    } else {
        assert_eq!(run(&module, "sums")?, 7);
    }
    Ok(())
}

fn valid_files_in_rarer_styles_give_their_results(device: &Device) -> Outcome {
    for (text, expected) in [
        ("#ifndef M_PI\n#define M_PI 3\n#endif\n#if !defined(FLT_MAX) || !defined(assert)\n#error\n#endif
          __global__ void k(int* x) { *x = M_PI * 100; }", 314),
        ("__managed__ int z = 5; __global__ void k(int* x) { *x = [] __device__ (int a) { return a; }(z); }", 5),
        ("#include <string>\nusing namespace std; const string x = \"out.bin\"; typedef std::vector<int> data;
          struct S { int data; cudaStream_t stream; static vector<S> all; };
          class Config { std::string name; public: static constexpr int N = 4; Config(); };
          __global__ void k(int* x) { S s{2}; *x = s.data * Config::N; }", 8),
        ("struct R { int v[2]; }; __device__ int* begin(R& r) { return r.v; } __device__ int* end(R& r) { return r.v + 2; }
          __global__ void k(int* x) { R r{{4, 5}}; for (int v : r) *x += v; }", 12),
        ("__global__ void k(int*); __device__ int f(); int f() { return 6; } void k(int* x) { *x = f(); }", 6),
        ("#include <c10/macros.h>\nC10_PUSH(\"w\")\n__attribute__((global)) void k(int* x) { *x = 7; }", 7),
        ("struct V { int a; V() {} V(const V& v) : a(v.a) {} ~V() {} }; struct W { int a; W() : a(1) {} };
          __global__ void by_value(V, W) {} __global__ void k(int* x) { __shared__ V v; v.a = 9; *x = v.a; }", 9),
    ] {
        assert_eq!(run(&compile(device, text)?.1, "k")?, expected, "{text}");
    }
    Ok(())
}

fn host_function_is_never_silently_replaced(device: &Device) -> Outcome {
    for (host, statement) in [
        ("struct V { int a = 1; V() { a = 2; } };", "V v; *x = v.a;"),
        ("struct V { int a; V& operator=(const V&) { return *this; } };", "V v{}, w{}; v = w;"),
        ("__device__ int f(int) { return 1; } int f(float) { return 2; }", "*x = f(1.5f);"),
        (
            "template <class T> __device__ int f(T) { return 1; } template <> int f<float>(float) { return 2; }",
            "*x = f(1.5f);",
        ),
    ] {
        let text = format!("{host}\n__global__ void k(int* x) {{ {statement} }}");
        assert_fails(
            Context::new(device)?.compile(Source::text("k.cu", text)),
            Compile,
            &["no __device__"],
        );
    }
    Ok(())
}

fn missing_semicolon_loses_no_kernel(device: &Device) -> Outcome {
    for text in [
        "const int N = 4\n__global__ void k() {}",
        "using namespace std\n__global__ void k() {}",
        "\n__global void k() {}",
    ] {
        assert_fails(
            Context::new(device)?.compile(Source::text("k.cu", text)),
            Compile,
            &["k.cu:2"],
        );
    }
    Ok(())
}
