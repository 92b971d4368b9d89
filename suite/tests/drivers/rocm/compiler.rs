//! Compiling for AMD with the real hiprtc. What it makes is read here, and never run.

use anywarp_code::vendor::Metadata;
use anywarp_code::{Code, Origin, Source};
use anywarp_compile::{Listing, Program};
use anywarp_hal::{Cause, Mode, Passing, Result};
use anywarp_suite::{Outcome, RUNNABLE_ROCM, Suite, with_rocm};

macro_rules! with_each_rocm {
    ($suite:expr; $($test:ident),*) => {
        for version in RUNNABLE_ROCM {
            $($suite.test(&format!("{}::{version}", anywarp_suite::test_name!($test)), move || with_rocm(version, $test).map(drop));)*
        }
    };
}

pub(super) use with_each_rocm;

pub fn add(suite: &mut Suite) {
    with_each_rocm!(suite;
        signatures_are_the_compilers, unknown_architecture_is_named, error_gives_the_users_line,
        file_that_asks_for_hip_gets_hipccs_macros, listings_are_the_code_objects, language_is_whole,
        missing_feature_fails_its_kernel_alone, own_headers_give_no_warning, kernel_may_be_declared_again,
        const_variables_are_exported
    );
}

pub fn program(text: &str, instances: &[&str]) -> Program {
    let source = Source::new(Origin::Text { name: "k.cu".into(), text: text.into() });
    Program::new(Source {
        instances: instances.iter().map(|name| name.to_string()).collect(),
        ..source
    })
}

pub fn compile(text: &str, target: &str) -> Result<Code> {
    program(text, &[]).compile(&target.parse()?)
}

pub fn names(code: &Code) -> Vec<&str> {
    code.kernels.iter().map(|kernel| &*kernel.name).collect()
}

fn signatures_are_the_compilers() -> Outcome {
    let text = "#include <cuda_fp16.h>
        struct Empty {}; struct alignas(32) Wide { char c; };
        namespace { __constant__ const int table[2] = {1, 2}; } static __device__ float total;
        template <class T, int N> static __global__ void scale(const T* x, T* y) { total += y[N] = *x * table[N]; }
        namespace n { __global__ void twice(Empty, Wide, __half2* __restrict__) {} __global__ void twice(long) {} }
        extern \"C\" __global__ void __launch_bounds__(128, 2) plain(unsigned char c) {}";
    for (target, lanes) in [("gfx90a:sramecc+:xnack-", 64), ("gfx1100", 32)] {
        let code = program(text, &["scale<double, 1>"]).compile(&target.parse()?)?;
        let expected = [
            (
                "_ZN1n5twiceE5Empty4WideP7__half2",
                &["Empty", "Wide", "__half2*"][..],
                &[1, 32, 8][..],
            ),
            ("_ZN1n5twiceEl", &["long"], &[8]),
            ("plain", &["unsigned char"], &[1]),
            ("_ZL5scaleIdLi1EEvPKT_PS0_", &["const double*", "double*"], &[8, 8]),
        ];
        let metadata = Metadata::read(&code.image)?;
        assert_eq!((code.kernels.len(), &*code.warnings), (expected.len(), ""));
        for (kernel, (symbol, spellings, sizes)) in code.kernels.iter().zip(expected) {
            let found: Vec<_> =
                kernel.params.iter().flatten().map(|param| &*param.spelling).collect();
            assert_eq!((&*kernel.symbol, &*found), (symbol, spellings));
            // The runtime takes one argument for each of these.
            let described = metadata.kernels.iter().find(|other| other.symbol == symbol).unwrap();
            assert_eq!((&*described.param_sizes, described.warp_size), (sizes, lanes));
        }
        let x = &code.kernels[3].params.as_ref().unwrap()[0];
        assert!(matches!(x.passing, Passing::Pointer { mode: Mode::Read, .. }));
        let globals: Vec<_> = code.globals.iter().map(|global| &*global.symbol).collect();
        assert_eq!(globals, ["_ZN12_GLOBAL__N_15tableE", "_ZL5total"]);
    }
    Ok(())
}

fn unknown_architecture_is_named() -> Outcome {
    for name in ["gfx999", "gfx90b", "gfx9999"] {
        let error = compile("__global__ void k() {}", name).unwrap_err().to_string();
        assert!(
            error.contains(&format!("doesn't know the architecture {name}"))
                && error.contains("gfx942"),
            "{error}"
        );
    }
    for name in ["gfx", "gfx+90a", "gfx90a -w", "gfx90a:fast", "mi300"] {
        assert_eq!(compile("", name).unwrap_err().cause(), Cause::Invalid, "{name}");
    }
    Ok(())
}

fn own_headers_give_no_warning() -> Outcome {
    let headers = "algorithm array atomic cmath complex cstdio cstring functional limits tuple type_traits \
        cuda/atomic cooperative_groups/reduce.h hip/hip_complex.h hip/hip_fp8.h \
        hip/amd_detail/amd_hip_bf16.h hip/hip_bfloat16.h";
    let mut text: String = headers.split(' ').map(|name| format!("#include <{name}>\n")).collect();
    text += "__global__ void k(__hip_bfloat162* x, hip_bfloat16*) { unsafeAtomicAdd(x, x[1]); std::abort(); }";
    assert_eq!(compile(&text, "gfx942")?.warnings, "");
    // A message about a header of ours names no temporary folder.
    let text = "#include <array>\n__global__ void k() { std::array<void, 1> x; }";
    let [one, other] = [(); 2].map(|()| compile(text, "gfx942").unwrap_err().to_string());
    assert!(one.contains("<anywarp>/unit.hip") && one == other, "{one}");
    Ok(())
}

fn error_gives_the_users_line() -> Outcome {
    let error =
        compile("\r\n__global__ void k(int* x) {\r\n  *x = nothing;\r\n}", "gfx942").unwrap_err();
    let text = error.to_string();
    assert!(
        error.cause() == Cause::Compile && text.contains("k.cu:3:8") && text.contains("nothing"),
        "{text}"
    );
    Ok(())
}

fn file_that_asks_for_hip_gets_hipccs_macros() -> Outcome {
    let cuda = "#if __CUDA_ARCH__ >= 800\n__global__ void as_cuda() {}\n#endif\n\
                #if defined(__gfx90a__) && __AMDGCN_WAVEFRONT_SIZE == 64\n__global__ void on_amd() {}\n#endif\n";
    assert_eq!(names(&compile(cuda, "gfx90a")?), ["as_cuda", "on_amd"]);
    let both = format!(
        "#ifndef __HIP_PLATFORM_AMD__\n#error not for CUDA\n#endif\n{cuda}__global__ void as_hip(int* x) {{
            asm volatile(\"v_mov_b32 %0, 7\" : \"=v\"(x[hipThreadIdx_x]));
            x[0] = __builtin_amdgcn_readfirstlane(__shfl(x[1], 3));
        }}"
    );
    assert_eq!(names(&compile(&both, "gfx90a")?), ["on_amd", "as_hip"]);
    Ok(())
}

fn missing_feature_fails_its_kernel_alone() -> Outcome {
    let text = "__global__ void fine() {}\n__global__ void parent() { fine<<<1, 1>>>(); }";
    let code = compile(text, "gfx942")?;
    assert_eq!(names(&code), ["fine"]);
    assert!(code.unavailable[0].reason.contains("k.cu:2 uses a launch from device code"));
    Ok(())
}

fn listings_are_the_code_objects() -> Outcome {
    let text = "__global__ void k(float* x) {
        __shared__ float all[64];
        all[threadIdx.x] = __shfl_xor(x[blockIdx.x * blockDim.x], 1);
        __syncthreads();
        atomicAdd(x, expf(all[gridDim.x]));
    }";
    let (program, target) = (program(text, &[]), "gfx90a".parse()?);
    let isa = program.list(&target, &[], Listing::Isa)?;
    for instruction in ["ds_bpermute_b32", "s_barrier", "v_exp_f32", "s_endpgm"] {
        assert!(isa.contains(instruction), "{instruction} is not in {isa}");
    }
    let kernel = &Metadata::read(&program.compile(&target)?.image)?.kernels[0];
    assert!(
        !isa.contains("s_swappc")
            && isa.contains(&format!("; NumVgprs: {}\n", kernel.vector_registers)),
        "{isa}"
    );
    assert_eq!((kernel.shared, kernel.local), (256, 0));
    assert!(
        program
            .list(&target, &[], Listing::LlvmIr)?
            .contains("define protected amdgpu_kernel void @_Z1kPf")
    );
    assert!(program.list(&target, &[], Listing::Ptx)?.contains("shfl.sync"));
    Ok(())
}

/// What a compiler has to supply beyond the device library's functions.
fn language_is_whole() -> Outcome {
    let text = r#"#include <cooperative_groups.h>
        #include <cstdio>
        struct Shape { virtual int area() const = 0; };
        struct Square : Shape { int side; __device__ int area() const override { return side * side; } };
        float unqualified(float);
        __device__ float unqualified(float x) { return x; }
        __device__ __noinline__ int deep(int n) { return n < 2 ? n : deep(n - 1) + deep(n - 2); }
        __global__ void k(int* out, int gridDim) {
            extern __shared__ float spare[];
            dim3 size = blockDim; uint3 place = threadIdx;
            Square* square = new Square;
            int* more = (int*)malloc(8);
            for (int n : {1, 2}) more[n - 1] = deep(out[n]) + __syncthreads_count(n) + clock();
            assert(size.x > place.x);
            printf("%d %f %s\n", static_cast<Shape*>(square)->area(), unqualified(spare[gridDim]), "text");
            memcpy(out, more, 8); free(more); delete square;
            cooperative_groups::this_grid().sync();
        }"#;
    for target in ["gfx942", "gfx1100"] {
        let code = compile(text, target)?;
        let has = |text: &str| code.image.windows(text.len()).any(|bytes| bytes == text.as_bytes());
        assert!(
            names(&code) == ["k"]
                && has("hidden_hostcall_buffer")
                && has("hidden_multigrid_sync_arg")
        );
    }
    Ok(())
}

fn kernel_may_be_declared_again() -> Outcome {
    let text = r#"
        extern "C" __global__ void __launch_bounds__(64) early(float*);
        struct Secret { friend __global__ void friendly(Secret*); __device__ int get() { return x; } private: int x; };
        extern "C" __global__ void __launch_bounds__(64) early(float* x) {
            struct Local { float twice(float x) { return 2 * x; } };
            *x = Local().twice(*x);
        }
        __global__ void friendly(Secret* s) { s->x = s->get() + 1; }
        template <class T> __global__ void set(T* x);
        template <class T> __global__ void set(T* x) { *x = 1; }
        template <> __global__ void set<int>(int* x) { *x = 2; }
        template __global__ void set<float>(float*);"#;
    let expected = program(text, &["set<double>"]).compile(&"cpu".parse()?)?;
    let code = program(text, &["set<double>"]).compile(&"gfx942".parse()?)?;
    assert!(names(&code) == names(&expected) && code.kernels.len() == 5, "{:?}", names(&code));
    Ok(())
}

fn const_variables_are_exported() -> Outcome {
    let text = "struct Pair { int a, b; };
        const __device__ int plain[2] = {1, 2}; static __device__ const Pair pair = {3, 4};
        namespace n { __device__ const float third = 1 / 3.f; namespace { __device__ const char unused = 5; } }
        __device__ const int* __restrict__ changing = plain;
        __global__ void k(int* x) { *x = plain[*x] + pair.b + n::third + *changing++; }";
    let code = compile(text, "gfx942")?;
    let found = Vec::from_iter(code.globals.iter().map(|it| (&*it.name, it.host == Mode::Read)));
    let constants = ["plain", "pair", "n::third", "n::unused"].map(|name| (name, true));
    assert_eq!(found, [&constants[..], &[("changing", false)]].concat());
    let values = anywarp_code::elf::File::parse(&code.image)?.data_symbols("_ZL");
    assert_eq!(values[&*code.globals[1].symbol], [3, 0, 0, 0, 4, 0, 0, 0]);
    Ok(())
}
