//! What the front end sets aside is an error to use, and never something else.

use crate::compile;
use anywarp::ErrorKind::{Compile, InvalidArgument, Unsupported};
use anywarp::{Context, Device, Source};
use anywarp_suite::{Outcome, Suite, assert_fails, test_name, tests};

pub fn add(suite: &mut Suite) {
    suite.long_on_the_cpu(
        test_name!(use_of_what_is_left_out_is_an_error),
        use_of_what_is_left_out_is_an_error,
    );
    suite.long_on_the_cpu(
        test_name!(instance_never_gets_its_own_state),
        instance_never_gets_its_own_state,
    );
    tests!(suite; name_from_a_missing_library_fails_its_kernel_alone, long_chain_of_errors_is_mended_at_once);
}

/// Each would compile, to something else, if the first declaration that fails just went away.
fn use_of_what_is_left_out_is_an_error(device: &Device) -> Outcome {
    for (declarations, value, culprit) in [
        (
            "__device__ int f(int) { return 1; } __device__ int f(real) { return 2; }",
            "f(1.5f)",
            "k at k.cu:3",
        ),
        (
            "template <class> struct T { enum { n = 1 }; }; template <> struct T<real> { enum { n = 2 }; };",
            "T<float>::n",
            "real",
        ),
        (
            "const int n = 1; namespace in { const int n = UNKNOWN; __device__ int f() { return n; } }",
            "in::f()",
            "f at",
        ),
        (
            "typedef int T; namespace in { typedef real T; struct S { T x; }; }",
            "sizeof(in::S)",
            "real",
        ),
        (
            "struct S { cudnnHandle_t* all; std::wstring name; }; struct Outer { S s; int n; };",
            "((Outer*)x)->n",
            "Outer",
        ),
        (
            "struct S { std::wstring name; enum { n = 1 }; }; struct D : S { int m; };",
            "((D*)x)->m + S::n",
            "host's library",
        ),
        ("struct S { int a; union { real r; int b; }; int c; };", "((S*)x)->c", "real"),
        ("struct S { ALIGNED(8) int a; int b; };", "((S*)x)->b", "S at"),
        ("struct S { real r; int n; } one;", "sizeof(one)", "sizeof"),
        ("int seed(); const int n = seed();", "n", "k.cu:2"),
        ("struct S { static int count; }; int S::count = 5;", "S::count", "no __device__"),
        ("struct { int n; } options = {5};", "options.n", "options"),
        ("static_assert(sizeof(int) == 2, \"narrow\");", "1", "narrow"),
    ] {
        let text = format!(
            "#include <other.h>\n{declarations}\n__global__ void k(int* x) {{ *x = {value}; }}"
        );
        let compiled = Context::new(device)?.compile(Source::text("k.cu", &text));
        assert!(compiled.is_err(), "{text}");
        assert_fails(compiled, Compile, &[culprit]);
    }
    Ok(())
}

fn instance_never_gets_its_own_state(device: &Device) -> Outcome {
    let kernel =
        |place| format!("template <int N> __global__ void k(int* x) {{ *x = ({place}) += N; }}");
    for (declarations, place) in [
        ("template <class T> __device__ T total;", "total<int>"),
        ("struct S { static __device__ int& get() { static int n; return n; } };", "S::get()"),
        ("__device__ auto get() { return [] { static int n; return &n; }(); }", "*get()"),
        ("__device__ const int*& get() { static const int* at; return at; }", "(long&)get()"),
        (
            "struct S { mutable int n; }; __device__ const S& get() { static const S s{}; return s; }",
            "get().n",
        ),
        ("extern __device__ int total = 5;", "total"),
        ("const int start = 1; __device__ int total(start);", "total"),
    ] {
        let (_, module) = compile(device, &format!("{declarations}\n{}", kernel(place)))?;
        assert_fails(module.function("k<1>"), InvalidArgument, &["own copy", "instantiate"]);
    }
    // Constants and the host's variables are no such state.
    let text = "struct Log { static int lines; }; int next() { static int n; return n++; }
        __device__ int get(int i) { static const int table[] = {1, 2}; static __shared__ int s; return table[i] + s; }";
    compile(device, &format!("{text}\n{}", kernel("x[get(0)]")))?.1.function("k<1>")?;
    Ok(())
}

fn name_from_a_missing_library_fails_its_kernel_alone() -> Outcome {
    let text = "#include <hipcub/hipcub.hpp>\nusing namespace hipcub;
        __device__ int lane() { return LaneId(); }
        __global__ void through_a_helper(int* x) { *x = lane(); } __global__ void plain(int* x) { *x = 1; }
        template <int N> __global__ void sums(int* x) { *x = BlockReduce<int, N>().Sum(1); }";
    let (_, module) = compile(&Device::cpu()?, text)?;
    module.function("plain")?;
    assert_fails(module.function("through_a_helper"), Unsupported, &["CUB", "kernels.cu:3"]);
    assert_fails(module.function("sums<32>"), Unsupported, &["CUB", "kernels.cu:5"]);
    Ok(())
}

fn long_chain_of_errors_is_mended_at_once() -> Outcome {
    let link = |n: usize| format!("typedef T{0} T{n}; struct S{n} {{ S{0} inner; }};\n", n - 1);
    let chain: String = (1..500).map(link).collect();
    let text =
        format!("typedef real T0; struct S0 {{ real r; }};\n{chain}__global__ void k() {{}}");
    compile(&Device::cpu()?, &text)?.1.function("k")?;
    Ok(())
}
