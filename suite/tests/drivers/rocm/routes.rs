//! Which kernels reach AMD by way of PTX, and what becomes of a module of PTX.

use super::compiler::{compile, names, program, with_each_rocm};
use anywarp::Grid;
use anywarp_code::vendor::Metadata;
use anywarp_code::{Code, elf};
use anywarp_compile::{Listing, PtxModule};
use anywarp_hal::Cause;
use anywarp_suite::as_amd::AsAmd;
use anywarp_suite::{
    Outcome, RUNNABLE_ROCM, Suite, isolated_with, need_clang, need_hiprtc, tests, with_rocm,
};

const HEADER: &str = ".version 8.1\n.target sm_90\n.address_size 64\n";
const LANE: &str = r#"__device__ unsigned lane() { unsigned n; asm("mov.u32 %0, %%laneid;" : "=r"(n)); return n; }"#;

pub fn add(suite: &mut Suite) {
    with_each_rocm!(suite;
        only_kernels_that_reach_ptx_take_its_route, kernels_that_share_state_take_one_route,
        kernel_that_only_amd_has_is_never_lost, module_of_ptx_compiles, what_amd_lacks_fails_its_kernel_alone
    );
    tests!(suite; missing_clang_is_named, printf_sends_each_argument);
}

/// Whether each kernel is the native one. That has its pointers described as such.
fn are_native(code: &Code) -> Vec<bool> {
    let note = String::from_utf8_lossy(&code.image).into_owned();
    let is_native = |symbol: &str| {
        // A kernel's entry in the metadata has its arguments and then its name.
        let entries = Vec::from_iter(note.split(".args").skip(1));
        let has_name = |it: &&&str| {
            it.split(".symbol").nth(1).is_some_and(|it| it.contains(&format!("{symbol}.kd")))
        };
        entries.iter().find(has_name).expect("the kernel is described").contains("global_buffer")
    };
    code.kernels.iter().map(|kernel| is_native(&kernel.symbol)).collect()
}

fn only_kernels_that_reach_ptx_take_its_route() -> Outcome {
    need_clang()?;
    let text = format!(
        r#"{LANE}
        const __device__ int table[2] = {{1, 2}};
        struct Pair {{ int a; double b; __device__ void wait() {{ asm volatile("membar.gl;"); }} }};
        template <bool Asks> __global__ void maybe(int* x) {{ if constexpr (Asks) *x = lane(); else *x = 1; }}
        __global__ void first(int* x, Pair) {{ *x = table[*x]; asm volatile("" ::: "memory"); }}
        __global__ void calls(int* x, char c, Pair) {{ *x = table[lane() % 2] + c; }}
        __global__ void amds(int* x) {{ *x = __builtin_amdgcn_readfirstlane(*x); }}
        __global__ void member(int* x, Pair pair) {{ pair.wait(); *x = pair.a; }}
        __global__ void spaces(int* x) {{ *x = __isShared(x); }}"#
    );
    for target in ["gfx942", "gfx1100"] {
        let code = program(&text, &["maybe<true>", "maybe<false>"]).compile(&target.parse()?)?;
        assert_eq!(
            names(&code),
            ["first", "calls", "amds", "member", "spaces", "maybe<true>", "maybe<false>"]
        );
        assert_eq!(are_native(&code), [true, false, true, false, false, false, true]);
        assert_eq!((&code.unavailable, &*code.warnings, code.globals.len()), (&Vec::new(), "", 1));
        let (calls, metadata) = (&code.kernels[1], Metadata::read(&code.image)?);
        let described = metadata.kernels.iter().find(|it| it.symbol == calls.symbol).unwrap();
        assert_eq!(described.param_sizes, [8, 1, 16]);
        assert_eq!(calls.params.as_ref().unwrap()[2].fields.len(), 2);
    }
    Ok(())
}

fn kernels_that_share_state_take_one_route() -> Outcome {
    need_clang()?;
    for shared in [
        "__device__ int total = 7; __device__ int step(int n) { return total += n; }",
        "__constant__ int total = 7; __device__ int step(int n) { return total + n; }",
        "__device__ int step(int n) { static int total; return total += n; }",
        "__device__ int twice(int n) { return 2 * n; } __device__ long step(int) { return (long)&twice; }",
    ] {
        let text = format!("{LANE} {shared}
            __global__ void plain(int* x) {{ *x = step(1); }} __global__ void asks(int* x) {{ *x = step(lane()); }}");
        let code = compile(&text, "gfx942")?;
        assert_eq!(are_native(&code), [false, false], "{shared}");
        let variables = elf::File::parse(&code.image)?.data_symbols("total");
        let values = Vec::from_iter(code.globals.iter().map(|it| variables[&*it.symbol]));
        assert_eq!(values, if shared.contains("= 7") { vec![[7, 0, 0, 0]] } else { Vec::new() });
    }
    Ok(())
}

fn kernel_that_only_amd_has_is_never_lost() -> Outcome {
    need_clang()?;
    let text = format!(
        "{LANE} __device__ int total;
        __global__ void amds(int* x) {{ *x = __builtin_amdgcn_readfirstlane(total); }}
        __global__ void asks(int*) {{ total = lane(); }}"
    );
    let code = compile(&text, "gfx942")?;
    let reason = &code.unavailable[0].reason;
    assert!(
        names(&code) == ["amds"] && reason.contains("share state") && reason.contains("`amds`"),
        "{reason}"
    );
    Ok(())
}

fn missing_clang_is_named() -> Outcome {
    need_hiprtc()?;
    let test = || {
        let code = compile(
            &format!(
                "{LANE} __global__ void fine() {{}} __global__ void k(int* x) {{ *x = lane(); }}"
            ),
            "gfx942",
        )?;
        let reason = &code.unavailable[0].reason;
        assert!(
            names(&code) == ["fine"]
                && reason.contains("inline PTX")
                && reason.contains("install clang"),
            "{reason}"
        );
        Ok(())
    };
    isolated_with(|child| Ok(_ = child.env("PATH", "").env_remove("CXX")), test).map(drop)
}

fn module_of_ptx_compiles() -> Outcome {
    let module = PtxModule::new(include_bytes!("../../ptx/programs.ptx"))?;
    for (target, lanes) in [("gfx942", 64), ("gfx1201", 32)] {
        let code = module.compile(&target.parse()?)?;
        assert!(
            code.kernels.len() == 13 && code.unavailable[0].name == "named_barriers",
            "{:?}",
            code.unavailable
        );
        let metadata = Metadata::read(&code.image)?;
        for kernel in &code.kernels {
            let described = metadata.kernels.iter().find(|it| it.symbol == kernel.symbol).unwrap();
            assert_eq!((&*described.param_sizes, described.warp_size), (&[8][..], lanes));
        }
        assert!(!code.globals.is_empty());
        let variables = anywarp_code::vendor::inspect(&code.image, None)?.globals;
        assert!(
            code.globals.iter().all(|it| variables.iter().any(|other| other.symbol == it.symbol)),
            "{variables:?}"
        );
    }
    Ok(())
}

fn what_amd_lacks_fails_its_kernel_alone() -> Outcome {
    let lacking = [
        (".shared .b8 all[70000]; st.shared.b8 [all], 1;", "70000 bytes of shared memory"),
        (".local .b8 all[200000]; st.local.b8 [all], 1;", "200000 bytes of local memory"),
        ("bar.arrive 1, 64;", "`bar.arrive`"),
        ("wgmma.fence.sync.aligned;", "`wgmma.fence.sync.aligned`"),
    ];
    let kernels =
        lacking.iter().enumerate().map(|(at, (body, _))| format!(".entry k{at}() {{ {body} }}\n"));
    let text = format!(
        "{HEADER}.global .b8 zeros[100000000];\n.entry fine() {{ ret; }}\n{}",
        String::from_iter(kernels)
    );
    let (module, target) = (PtxModule::new(text.as_bytes())?, "gfx942".parse()?);
    let code = module.compile(&target)?;
    assert!(names(&code) == ["fine"] && code.image.len() < 1 << 20);
    for (kernel, (_, words)) in code.unavailable.iter().zip(lacking) {
        assert!(kernel.reason.contains(words), "{kernel:?}");
    }
    assert!(
        code.unavailable.len() == lacking.len()
            && module.list(&target, Listing::Isa)?.contains("\nfine:")
    );
    let damaged =
        PtxModule::new(format!("{HEADER}.entry k() {{ add.s32 ").as_bytes())?.compile(&target);
    assert_eq!(damaged.unwrap_err().cause(), Cause::Invalid);
    Ok(())
}

/// ROCm's host side takes the format, and then a word for each number and the bytes of each string.
fn printf_sends_each_argument() -> Outcome {
    need_hiprtc()?;
    let text = r#"__global__ void k(int* x) { *x = printf("%d%% %*.1f %s %lld", -2, 6, 0.5f, "hi", 1ll << 40); }"#;
    let amd =
        AsAmd::ptx(&program(text, &[]).list(&"gfx942".parse()?, &[], Listing::Ptx)?, 64, |_| true)?;
    let stream = amd.module().context().default_stream();
    let mut count = stream.alloc_zeros::<i32>(1)?;
    // SAFETY: the kernel writes one word.
    unsafe { stream.launch(&amd.function("k")?, Grid::new(1, 1), (&mut count,))? };
    let words = [-2, 6, 0.5f64.to_bits() as i64, 1 << 40].map(i64::to_le_bytes);
    let parts = [b"%d%% %*.1f %s %lld\0", &words[0][..], &words[1], &words[2], b"hi\0", &words[3]];
    let expected = [parts.join(&b'?'), b".\0".to_vec()].concat();
    assert_eq!(
        stream.download(&amd.module().global::<u8>("message")?)?[..expected.len()],
        expected
    );
    assert_eq!(stream.download(&count)?, [5]);
    Ok(())
}
