//! What `anywarp cc` makes, from the command lines that build systems give it.

use crate::Project;
use anywarp_suite::{Outcome, Suite, need_program, skip, test_name, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        objects_and_libraries_link_with_any_linker, device_code_is_linked_only_on_request,
        hip_has_its_own_names, files_as_people_save_them_build, what_cannot_be_done_is_named,
        flags_that_change_results_do, ptx_and_dependencies_are_written,
        every_kind_of_variable_is_one_for_host_and_device, lambdas_are_never_confused,
        long_doubles_stay_on_the_host, dependencies_are_those_of_both_sides, flags_reach_both_sides,
        device_code_is_linked_within_each_library, the_standard_library_may_assert,
        respelling_keeps_literals, hipcc_takes_languages_by_position, c_library_may_declare_sinpi, host_code_has_coverage,
    );
    suite.long(test_name!(cmake_takes_it_for_nvcc), cmake_takes_it_for_nvcc);
}

/// The sum of the squares below `count`, by a template that is deduced at its launch.
const SQUARES: &str = "
template <class T> __global__ void squares(T* sum) { atomicAdd(sum, T(threadIdx.x * threadIdx.x)); }
extern \"C\" int sum_of_squares(int count) {
    int *sum, result = 0;
    cudaMalloc(&sum, sizeof result);
    cudaMemset(sum, 0, sizeof result);
    squares<<<1, count>>>(sum);
    cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost);
    return result;
}
";

const CALLER: &str = "#include <stdio.h>\nint sum_of_squares(int);\nint main() { printf(\"%d\", sum_of_squares(10)); }\n";

fn squares() -> Outcome<Project> {
    Project::new(&[("squares.cu", SQUARES), ("main.c", CALLER)])
}

fn objects_and_libraries_link_with_any_linker() -> Outcome {
    let project = squares()?;
    project.ok("anywarp cc -c -O2 -Xcompiler -fPIC,-Wall squares.cu; cc -c main.c")?;
    for script in [
        "anywarp cc main.c squares.o",
        "anywarp cc --lib squares.o -o libwhole.a; anywarp cc main.o -L. -lwhole",
        "anywarp cc -shared squares.o -o libpart.so; cc main.o ./libpart.so",
        "anywarp exec -- g++ main.o squares.o -lcudart_static",
    ] {
        project.prints(&format!("rm -f a.out; {script}; ./a.out"), "285")?;
    }
    project.prints("anywarp exec -- g++ main.o squares.o -lcudart; anywarp exec -- ./a.out", "285")
}

fn device_code_is_linked_only_on_request() -> Outcome {
    let one = "#include <cstdio>
        extern __device__ int base;
        __device__ float plus(float);
        static __device__ __noinline__ int own() { return 1; }
        __global__ void show() { printf(\"%d %.3f\", own(), plus(cosf(base))); }
        int main() {
            int zero = 0;
            cudaMemcpyToSymbol(base, &zero, sizeof zero);
            show<<<1, 1>>>();
            return cudaDeviceSynchronize();
        }";
    let two = "__device__ int base = 7;
        static __device__ __noinline__ int own() { return 20; }
        __device__ float plus(float x) { return x + base + own() + cosf(x); }";
    let project = Project::new(&[("one.cu", one), ("two.cu", two)])?;
    let expected = format!("1 {:.3}", 21.0 + 1f32.cos());
    project.prints("anywarp cc -dc one.cu two.cu; anywarp cc one.o two.o; ./a.out", &expected)?;
    let apart = "anywarp cc -dlink one.o two.o -o link.o; anywarp cc link.o one.o two.o -o p; ./p";
    project.prints(apart, &expected)?;
    // Only device code needs this archive's member.
    project.write(
        "three.cu",
        "#include <cstdio>
        __device__ float plus(float);
        __global__ void show() { printf(\"%g\", plus(0)); }
        int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }",
    )?;
    project
        .prints("ar qs libtwo.a two.o; anywarp cc -rdc=true three.cu -L. -ltwo; ./a.out", "28")?;
    project.fails("anywarp cc -c one.cu", &["plus(float)", "-rdc"])
}

fn device_code_is_linked_within_each_library() -> Outcome {
    let library = "__device__ int number() { return NUMBER; }
        __global__ void store(int* out) { *out = number(); }
        extern \"C\" int stored() {
            int* out;
            cudaMallocManaged(&out, sizeof *out);
            store<<<1, 1>>>(out);
            return cudaDeviceSynchronize() ? -1 : *out;
        }";
    let main = "#include <dlfcn.h>\n#include <stdio.h>
        int main() {
            void* both[] = {dlopen(\"./1.so\", RTLD_NOW), dlopen(\"./2.so\", RTLD_NOW)};
            for (int at = 0; at < 2; at++) printf(\"%d\", ((int (*)(void))dlsym(both[at], \"stored\"))());
        }";
    let twice = "__device__ int number() { return 0; }
        extern \"C\" int stored();
        int main() { return stored() < 0; }";
    let project = Project::new(&[("l.cu", library), ("main.c", main), ("twice.cu", twice)])?;
    project.ok("for n in 1 2; do anywarp cc -rdc=true -shared -Xcompiler -fPIC -DNUMBER=$n l.cu -o $n.so; done")?;
    project.prints("cc main.c -ldl; ./a.out", "12")?;
    project.fails(
        "anywarp cc -rdc=true -DNUMBER=1 l.cu twice.cu; ./a.out",
        &["`number()`", "two files"],
    )
}

fn the_standard_library_may_assert() -> Outcome {
    let source = "#include <array>\n#include <cstdio>
        __global__ void show(int at) { printf(\"%d\", std::array<int, 2>{4, 5}[at]); }
        int main(int count, char**) { show<<<1, 1>>>(count); return cudaDeviceSynchronize() != cudaSuccess; }";
    let project = Project::new(&[("p.cu", source)])?;
    project.prints("anywarp cc -D_GLIBCXX_ASSERTIONS p.cu; ./a.out", "5")?;
    project.fails("./a.out beyond", &["size()"])
}

fn every_kind_of_variable_is_one_for_host_and_device() -> Outcome {
    let header = "#include <cstdio>
        static __constant__ int fixed;
        static __device__ int hidden = 1;
        static __managed__ int unnamed = 300;
        inline __device__ int shared;
        static __global__ void sum(int* out) { *out = fixed + hidden + unnamed++ + shared; }
        static void run(int value) {
            int *out, more = 10 * value, most = 1000 * value;
            cudaMallocManaged(&out, 4);
            cudaMemcpyToSymbol(fixed, &value, 4);
            cudaMemcpyToSymbol(shared, &most, 4);
        #ifndef __CUDA_ARCH__
            cudaMemcpyToSymbol(hidden, &more, 4);
        #endif
            sum<<<1, 1>>>(out);
            cudaDeviceSynchronize();
            printf(\"%d \", *out);
        }";
    let one = "#include \"run.h\"
        __managed__ int count = 5;
        struct Early { Early() { run(count++); } } early;
        int two();
        int main() { printf(\"%d\", two()); }";
    let two = "#include \"run.h\"
        #ifdef __CUDACC_RDC__
        extern __managed__ int count;
        #else
        static __managed__ int count = 6;
        #endif
        __global__ void raise() { count++; }
        int two() { raise<<<1, 1>>>(); run(2); return count; }";
    let project = Project::new(&[("run.h", header), ("one.cu", one), ("two.cu", two)])?;
    project.prints("anywarp cc -run one.cu two.cu -O2 -Xcompiler -flto", "5355 2322 7")?;
    project.prints("anywarp cc -run one.cu two.cu -rdc=true", "5355 2322 7")
}

fn lambdas_are_never_confused() -> Outcome {
    let source = "template <class F> __global__ void call(F f) { f(); }
        int main() {
        #ifndef __CUDA_ARCH__
            [] {}();
        #endif
            call<<<1, 1>>>([] __device__ { __trap(); });
            call<<<1, 1>>>([] __device__ {});
        }";
    Project::new(&[("p.cu", source)])?.fails("anywarp cc p.cu", &["lambda", "__CUDA_ARCH__"])
}

fn long_doubles_stay_on_the_host() -> Outcome {
    let source = "#include <cstdio>
        template <class T> struct Box { T values[2]; int count; };
        struct Derived : Box<WHICH> {};
        __global__ void read(Derived box) { printf(\"%d\", box.count); }
        __global__ void follow(POINTEE* value) {}
        int main() {
            Box<long double> reference = {{1, 2}, 7};
            read<<<1, 1>>>({{{}, reference.count}});
            return cudaDeviceSynchronize();
        }";
    let project = Project::new(&[("p.cu", source)])?;
    project.prints("anywarp cc -run p.cu -DWHICH=double -DPOINTEE=double", "7")?;
    project.fails(
        "anywarp cc p.cu '-DWHICH=long double' -DPOINTEE=double",
        &["`values`", "long double"],
    )?;
    project.fails("anywarp cc p.cu -DWHICH=double '-DPOINTEE=long double'", &["follow", "misread"])
}

fn hip_has_its_own_names() -> Outcome {
    let source = "#include <hip/hip_runtime.h>
        #include <cstdio>
        __constant__ int step;
        __global__ void count(int* out) { out[hipThreadIdx_x] += step * __shfl_xor(int(threadIdx.x), 1); }
        int main() {
            int *out, *host, three = 3;
            hipStream_t stream;
            hipDeviceProp_t properties;
            hipGetDeviceProperties(&properties, 0);
            hipStreamCreate(&stream);
            hipMalloc(&out, 16);
            hipHostMalloc(&host, 16);
            hipMemset(out, 0, 16);
            hipMemcpyToSymbol(HIP_SYMBOL(step), &three, sizeof three);
            hipLaunchKernelGGL(count, dim3(1), dim3(4), 0, stream, out);
            count<<<1, 4, 0, stream>>>(out);
            hipMemcpyAsync(host, out, 16, hipMemcpyDeviceToHost, stream);
            if (hipStreamSynchronize(stream) != hipSuccess || hipFree(host + 1) != hipErrorInvalidValue) return 1;
            printf(\"%d %d %d %d of %d\", host[0], host[1], host[2], host[3], properties.warpSize);
        }";
    let project = Project::new(&[("p.hip", source), ("p.cpp", source)])?;
    project.prints("anywarp cc p.hip; ./a.out", "6 0 18 12 of 32")?;
    project.prints(
        "anywarp exec -- hipcc --offload-arch=gfx942 -O3 p.cpp -o p; ./p",
        "6 0 18 12 of 32",
    )
}

fn files_as_people_save_them_build() -> Outcome {
    let project = squares()?;
    let crlf = SQUARES.replace('\n', "\r\n");
    project.write(
        "it's \"é\", $x/k k.CU",
        [b"\xef\xbb\xbf// caf\xe9\r\n", crlf.as_bytes()].concat(),
    )?;
    project.write("flags", "\u{feff}-O2\r\nmain.c\r\n")?;
    project.prints("anywarp cc it*/*.CU --options-file flags -o 'a b'; './a b'", "285")?;
    // clang takes the lone `%` only once the file has been respelled.
    let latin = b"#include <cstdio>
        __global__ void show() { int lane; asm(\"mov.u32 %0, %laneid;\" : \"=r\"(lane)); printf(\"%d\", int(sizeof \"\xe91\")); }
        int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }";
    project.write("latin.cu", latin)?;
    project.prints("anywarp cc -run latin.cu", "3")
}

fn what_cannot_be_done_is_named() -> Outcome {
    let project = squares()?;
    project.write("wrong.cu", "__global__ void k() {\n    nothing();\n}\n")?;
    project.fails("anywarp cc -c wrong.cu", &["wrong.cu:2", "nothing"])?;
    project
        .write("nested.cu", "__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }\n")?;
    project.fails("anywarp cc -c nested.cu", &["nested.cu:2", "launch from the host"])?;
    project.fails("touch more.cuh; anywarp cc -c squares.cu more.cuh", &["more.cuh", "-x"])?;
    project.fails("anywarp cc -c absent.cu", &["absent.cu"])?;
    project.fails("anywarp cc -c squares.cu --no-such-flag", &["no-such-flag"])?;
    project.fails("anywarp cc -c squares.cu -m32", &["-m32", "64 bits"])?;
    project.fails("anywarp cc -c squares.cu -o ./squares.cu", &["squares.cu"])?;
    project.prints("cat squares.cu", SQUARES)?;
    project.fails("PATH=/absent \"$(command -v anywarp)\" cc -c squares.cu", &["clang 19"])
}

fn flags_that_change_results_do() -> Outcome {
    let source = "#include <cstdio>
        __global__ void show(float near, float tiny) { printf(\"%g %g\", near * near - 1, tiny * near); }
        int main() { show<<<1, 1>>>(1 + 0x1p-12f, 0x1p-140f); return cudaDeviceSynchronize(); }";
    let project = Project::new(&[("p.cu", source)])?;
    // Fused, the first is 2^-11 + 2^-24.
    project.prints("anywarp cc -run p.cu", "0.000488341 7.17465e-43")?;
    project.prints("anywarp cc -run p.cu -Xcompiler -ffast-math", "0.000488341 7.17465e-43")?;
    project.prints("anywarp cc -run p.cu -fmad=false -ftz=true", "0.000488281 0")
}

fn ptx_and_dependencies_are_written() -> Outcome {
    let source = "#include \"factor.h\"
        extern \"C\" __global__ void k(float* x) { *x = FACTOR * __CUDA_ARCH__ + sinf(*x); }";
    let project = Project::new(&[("k.cu", source), ("in/factor.h", "#define FACTOR 2\n")])?;
    project
        .ok("mkdir out; anywarp cc --ptx -arch=sm_86 -Iin -odir out k.cu -MMD -MF k.d -MT made")?;
    let needs = project.ok("cat k.d")?;
    assert!(needs.starts_with("made: k.cu") && needs.contains("in/factor.h"), "{needs}");
    // NVIDIA's driver would know no function that the file leaves undefined.
    assert!(!project.ok("cat out/k.ptx")?.contains(".extern .func"));
    let printed = project.ok("anywarp run out/k.ptx --grid 1 --block 1 -- f32:zeros:1")?;
    assert!(printed.contains("1720"), "{printed}");
    Ok(())
}

fn cmake_takes_it_for_nvcc() -> Outcome {
    need_program("cmake")?;
    let project = squares()?;
    let lists = "cmake_minimum_required(VERSION 3.18)
        project(p C CXX CUDA)
        find_package(CUDAToolkit REQUIRED)
        add_library(squares SHARED squares.cu)
        set_target_properties(squares PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
        add_executable(p main.c)
        target_link_libraries(p squares CUDA::cudart CUDA::cublas)";
    project.write("CMakeLists.txt", lists)?;
    project.ok("anywarp exec -- cmake -B b; anywarp exec -- cmake --build b")?;
    project.prints("b/p", "285")
}

fn dependencies_are_those_of_both_sides() -> Outcome {
    let source = "#ifdef __CUDA_ARCH__\n#include \"devices.h\"\n#else\n#include \"hosts.h\"\n#endif\nint main() {}";
    let project = Project::new(&[("p.cu", source), ("devices.h", ""), ("hosts.h", "")])?;
    for (target, script) in [
        ("p.o", "anywarp cc -c p.cu -MMD -MP; cat p.d"),
        ("whole", "anywarp cc p.cu -MMD -o whole; cat whole.d"),
        ("q.o", "anywarp cc -c p.cu -Xcompiler -MMD -o q.o; cat q.d"),
        ("t", "anywarp cc --hipcc -c p.cu -MMD -MFjoined.d -MTt; cat joined.d"),
        ("p.o", "anywarp cc --hipcc -c p.cu -Wp,-MMD,w.d; cat w.d"),
        ("p.i", "anywarp cc -E p.cu -MMD -o p.i; cat p.d"),
        ("p.o", "anywarp cc -MM -c p.cu -o -"),
    ] {
        let rules = project.ok(script)?;
        assert!(rules.starts_with(&format!("{target}: p.cu")), "{script}\n{rules}");
        // CMake reads only the first rule.
        let first = rules.replace("\\\n", "").lines().next().unwrap_or_default().to_owned();
        assert!(first.contains("devices.h") && first.contains("hosts.h"), "{script}\n{rules}");
    }
    Ok(())
}

fn flags_reach_both_sides() -> Outcome {
    let source = "#include <cstdio>
        #ifndef FIRST
        #define FIRST 0
        #endif
        __global__ void show() { printf(\"%d %d %d\", FIRST, SECOND, char(200)); }
        int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize(); }";
    let project =
        Project::new(&[("p.hip", source)])?.with("HIPCC_COMPILE_FLAGS_APPEND", "-DSECOND=2");
    let flags = "-std=gnu++11 -Wp,-DFIRST=1 -fno-signed-char -Xlinker -rpath -Xlinker '/a, b'";
    project.prints(&format!("anywarp exec -- hipcc p.hip {flags}; ./a.out"), "1 2 200")?;
    project.fails("NVCC_APPEND_FLAGS=\"-DA='\" anywarp cc p.hip", &["NVCC_APPEND_FLAGS", "quote"])
}

/// clang takes the lone `%` only once the file has been respelled, which changes the lines that have one.
fn respelling_keeps_literals() -> Outcome {
    let bytes = b"caf\xe9 \xf4\x8f\xbb\xa9 __shared__ \\\n# 7 \"x\"\n#define A \")\n\xff";
    let lane = br#"asm("mov.u32 %0, %laneid;" : "=r"(lane));"#;
    let source: [&[u8]; _] = [
        b"#include <cstdio>\nconst char hosts[] = R\"x(",
        bytes,
        b")x\";\n__global__ void show() { int lane; ",
        lane,
        b" const char text[] = R\"x(",
        bytes,
        b")x\"; ",
        lane,
        br#"
            for (unsigned char it : text) printf("%02x", it);
        }
        int main() {
            for (unsigned char it : hosts) printf("%02x", it);
            show<<<1, 1>>>();
            return cudaDeviceSynchronize();
        }"#,
    ];
    let project = Project::new(&[])?;
    project.write("p.cu", source.concat())?;
    let expected = String::from_iter(bytes.iter().chain(&[0]).map(|it| format!("{it:02x}")));
    project.prints("anywarp cc -run p.cu", &expected.repeat(2))
}

fn hipcc_takes_languages_by_position() -> Outcome {
    let source =
        "#if defined(__HIPCC__)\n#pragma is_hip\n#elif defined(__CUDACC__)\n#pragma is_cuda
        #elif defined(__cplusplus)\n#pragma is_cpp\n#else\n#pragma is_c\n#endif\n";
    let project = Project::new(&[("p.c", source), ("p.cpp", source)])?;
    for (command, expected) in [
        ("hipcc p.c -x c++ p.c -xhip p.c -x none p.c p.cpp -x c", "c cpp hip c hip "),
        ("nvcc p.c -x c++ p.c", "cpp cpp "),
    ] {
        let script =
            format!("anywarp exec -- {command} -E | sed -n 's/.*#pragma is_//p' | tr '\\n' ' '");
        project.prints(&script, expected)?;
    }
    Ok(())
}

fn host_code_has_coverage() -> Outcome {
    let project = squares()?;
    let (status, _, stderr) =
        project.run("mkdir o; anywarp cc --coverage -c squares.cu -o o/s.o")?;
    if status == Some(1) && stderr.contains("install compiler-rt") {
        return skip("clang's profiling runtime is not installed");
    }
    project.prints("anywarp cc --coverage main.c o/s.o -o p; ./p", "285")?;
    project.prints("anywarp cc -Xcompiler --coverage main.c squares.cu -o q; ./q", "285")?;
    let files = String::from_iter(
        ["o/s", "p-main", "q-main", "q-squares"].map(|it| format!("./{it}.gcda\n./{it}.gcno\n")),
    );
    project.prints("find . -name '*.gc*' -o -name '*-o' | LC_ALL=C sort", &files)
}

/// From 2.41 on, glibc declares it after a macro that is named for it. This header does so on any system.
fn c_library_may_declare_sinpi() -> Outcome {
    let header = "#pragma once
        #include_next <math.h>
        #define __DECL_SIMD_sinpi
        #define JOINED(a, b) a##b
        #define DECLARED(name) JOINED(__DECL_SIMD_, name) extern \"C\" double name(double) noexcept;
        DECLARED(sinpi)";
    let source = "#include <cstdio>
        __global__ void sine(double x) { printf(\"%g\\n\", sinpi(x)); }
        int main() { sine<<<1, 1>>>(0.5); return cudaDeviceSynchronize(); }";
    Project::new(&[("math.h", header), ("sine.cu", source)])?
        .prints("anywarp cc -I. sine.cu -o sine; ./sine", "1\n")
}
