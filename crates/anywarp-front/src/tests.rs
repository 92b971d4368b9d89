//! The front end on its own: against the system's preprocessor, and on arbitrary text.

use crate::token::{spell, tokenize};
use crate::*;
use anywarp_code::{Origin, Source};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::io::Write as _;
use std::process::{Command, Stdio};

const DIALECT: Dialect<'static> = Dialect {
    refusal: None,
    target: &Target::Cpu(anywarp_code::CpuTarget { warp_size: 32, check: false, native: false }),
    cuda: (13, 0),
    toolkit: &[],
    cccl: Err(""),
    is_through_ptx: false,
    headers: Headers(&[("core/hip/hip_runtime.h", "")]),
};

fn program(text: &str) -> Files {
    Files::new(Source::new(Origin::Text { name: "k.cu".into(), text: text.into() }))
}

fn unit(text: &str) -> Result<Unit> {
    read(&program(text), Request::default(), &DIALECT)?.unit()
}

fn words(tokens: &[Token]) -> Vec<String> {
    tokens.iter().map(|token| token.text.to_string()).collect()
}

fn ours(text: &str) -> Option<Vec<String>> {
    let program = program(text);
    let mut preprocessor =
        preprocess::Preprocessor::new(includes::Includes::new(&program, DIALECT));
    preprocessor.read("k.cu".as_ref(), text).ok().map(|()| words(&preprocessor.output))
}

fn theirs(text: &str) -> Option<Vec<String>> {
    let mut command = Command::new("c++");
    command
        .args(["-E", "-P", "-w", "-xc++", "-std=gnu++20", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().expect("these tests need a C++ compiler");
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    output
        .status
        .success()
        .then(|| words(&tokenize(&"".into(), &String::from_utf8_lossy(&output.stdout)).unwrap()))
}

#[test]
fn vector_that_the_compiler_would_take_for_a_number_fails_its_kernel() {
    let text = "struct pair { float both __attribute__((ext_vector_type(2))); };
        __global__ void copy(pair* to, pair* from) { *to = *from; }
        __global__ void local(float* x) { float __attribute__((__ext_vector_type__(4))) v = *x; }
        __global__ void fine() {}";
    let unit = unit(text).unwrap();
    assert_eq!(
        (&*unit.kernels[0].name, unit.kernels.len(), unit.unavailable.len()),
        ("fine", 1, 2)
    );
    assert!(unit.unavailable[0].reason.contains("k.cu:1 uses clang's ext_vector_type"));
}

#[test]
fn qualifiers_and_hips_platform_count_as_defined() {
    let text = "#ifndef __global__\n#define __global__\n#endif\n__global__ void kept() {}
        #include <hip/hip_runtime.h>
        #if defined(__device__) && defined(__HIP_PLATFORM_NVIDIA__) && !defined(__HIP_PLATFORM_AMD__)
        __global__ void chosen() {}
        #endif";
    let names: Vec<_> = unit(text).unwrap().kernels.into_iter().map(|kernel| kernel.name).collect();
    assert_eq!(names, ["kept", "chosen"]);
}

#[test]
fn hip_file_has_its_runtime_header_unasked() {
    for (name, has_it) in [("k.hip", true), ("k.cu", false)] {
        let program = Files::new(Source::new(Origin::Text { name: name.into(), text: "".into() }));
        assert_eq!(
            read(&program, Request::default(), &DIALECT)
                .unwrap()
                .unit()
                .unwrap()
                .preamble
                .contains("hip_runtime.h"),
            has_it
        );
    }
}

#[test]
fn hard_macros_expand_as_the_compiler_does() {
    let text = r#"
#define EMPTY
#define DEFER(f) f EMPTY
#define ID(...) __VA_ARGS__
#define A() 1 B
#define B() 2 A
#define SELF SELF + 1
#define STR(x) #x
#define XSTR(x) STR(x)
#define CAT3(a, b, c) a ## b ## c
#define LOG(format, ...) printf(format, ## __VA_ARGS__)
#define NAMED(rest...) f(rest)
#define OPT(a, ...) g(a __VA_OPT__(, 1 +) __VA_ARGS__)
#define SPLIT\
TED 1'000 // continued \
comment
A()()() ID(DEFER(A)()) ID(SELF) STR(  a  "b\n" 'c' ) XSTR(SELF) XSTR(__LINE__)
CAT3(,,) CAT3(x,,z) CAT3(,1,e) CAT3(<,<,=) LOG("a") LOG("a", 1, (2, 3)) NAMED() NAMED(1, 2)
OPT(0) OPT(0, EMPTY) OPT(0, 5) SPLITTED R"x(a "raw" )" // text)x" 1e+5f ID /* apart */
(7
#if defined EMPTY && !defined(FULL) && -1 > 0u && (2 || 1 / 0) && 'a' == 0x61 && 1 << 3 == 010
yes
#elif 1
no
#endif
)
#if 0
it's #error
#else
#pragma push_macro("A")
#undef A
A()
#pragma pop_macro("A")
A()
#endif
"#;
    assert_eq!(ours(text).unwrap(), theirs(text).unwrap());
}

#[test]
fn what_would_grow_without_bound_is_refused() {
    let doubling: String = (1..40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    let nested = |open: &str, close: &str| format!("{}1{}", open.repeat(5000), close.repeat(5000));
    for text in [
        format!("#define M0\n{doubling}M39"),
        format!("#define F(x) x\n{}", nested("F(", ")")),
        format!("#define S(x) #x\n#define Q(x) S(x x)\n{}1{}", "Q(".repeat(60), ")".repeat(60)),
        format!("#if {}\n#endif", nested("(", ")")),
        format!("#if {}\n#endif", nested("!", "")),
        nested("namespace a {", "}"),
        nested("struct a {", "};"),
        format!("__global__ void k() {}", nested("{", "}")),
    ] {
        let error = unit(&text).err().unwrap().to_string();
        assert!(error.contains("limit"), "{error}");
    }
    let mut source = program("#include \"self.h\"").source().clone();
    source.headers.push(("self.h".into(), "#include \"self.h\"".into()));
    assert!(read_files(&Files::new(source), &DIALECT).unwrap_err().to_string().contains("guard"));
}

#[test]
fn lack_spreads_only_where_it_is_certain() {
    let text = r#"__device__ int f(int) { asm("x"); } __device__ int f(float) { return 1; }
        __device__ int g() { asm("x"); } __device__ int h() { return g(); }
        __global__ void overload() { f(1.0f); } __global__ void variable(int g) { g++; }
        __global__ void certain() { h(); } __global__ void barrier() { asm volatile("" ::: "memory"); }"#;
    let unit = unit(text).unwrap();
    assert_eq!(
        unit.unavailable.iter().map(|kernel| &*kernel.name).collect::<Vec<_>>(),
        ["certain"]
    );
    assert!(unit.unavailable[0].reason.starts_with("k.cu:2 uses inline PTX"));
    assert!(!spell(&unit.tokens).contains("\"x\""));
}

#[test]
fn template_stays_declared_when_its_specialisations_lack_something() {
    let text = r#"template <int> __device__ int f(); template <> __device__ int f<1>() { asm("x"); }
        template <int N> __global__ void k() { if constexpr (N) f<N>(); }"#;
    assert!(spell(&unit(text).unwrap().tokens).contains("int f();"));
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn soup(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    let pieces: Vec<_> = pieces.split(' ').collect();
    prop::collection::vec(prop::sample::select(pieces), 0..most).prop_map(|pieces| pieces.join(" "))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn random_macros_expand_as_the_compiler_does(
        bodies in prop::array::uniform3(soup("O F G x y x F(x) G(y,O) (x) + 1 x##y", 5)),
        text in soup("O F G (a) (O,F) (G(1,)) F(F) G(,) a", 8),
    ) {
        let [o, f, g] = bodies;
        let text = format!("#define O {o}\n#define F(x) {f}\n#define G(x, y) {g}\n{text}\n");
        // Our preprocessor accepts a `##` that gives two tokens, so what the compiler refuses isn't
        // compared.
        if let Some(expected) = theirs(&text) {
            prop_assert_eq!(ours(&text), Some(expected));
        }
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn no_text_panics(text in soup(
        "__global__ __device__ void k k () () (int*x) {} {} ( ) { } [] < > >> << ; ; , = : :: template struct enum \
         namespace using typedef extern \"C\" operator const asm(\"x\") asm static_assert ~ * é ' \" /* \\ \n#define \
         \n#if \n#endif \n#pragma unroll \n # ## __VA_OPT__ ... _Pragma 1",
        14,
    )) {
        if let Ok(unit) = unit(&text) {
            emit::write(&unit.tokens);
        }
    }
}
