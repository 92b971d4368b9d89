//! `anywarp run`: arguments, results and failures.

use crate::Folder;
use anywarp::Device;
use anywarp_suite::{Outcome, Suite, device_tests, need_hiprtc, need_program, skip, tests};
use std::os::unix::fs::PermissionsExt as _;

pub fn add(suite: &mut Suite) {
    device_tests!(suite; written_buffers_are_printed, trap_ends_with_status_1, kernels_are_compiled_for_amd_too, ptx_runs_with_typed_arguments);
    tests!(suite;
        wrong_arguments_are_refused_by_name, wrong_usage_ends_with_status_2, second_run_starts_no_compiler_until_a_header_changes,
        damaged_cache_entry_is_replaced, missing_compiler_is_named, wild_pointer_names_the_kernel, check_reports_the_line,
    );
}

const ONE: &str = "--grid 1 --block 1";

fn written_buffers_are_printed(device: &Device) -> Outcome {
    let (folder, on) = (Folder::new()?, format!("--device {}", device.id()));
    let saxpy = format!("run k.cu saxpy<float> {on} --grid 1 --block 3");
    assert_eq!(
        folder.ok(&format!("{saxpy} -- 3 -2.5 [1,2,3] [10,20,30]"))?,
        "argument 3 (y): f32[3] = [7.5, 15, 22.5]\n"
    );
    let repeated = folder.ok(&format!("{saxpy} --repeat 4 -- 1 1e1 [1] zeros:100"))?;
    assert!(
        repeated.contains("f32[100] = [40, 0, 0, 0, ..., 0, 0, 0, 0]")
            && repeated.contains("over 4 launches"),
        "{repeated}"
    );
    let scalars = folder.ok(&format!(
        "run k.cu scalars {on} {ONE} -- 0xff -5e9 true bytes:09000200 [1.5,4] zeros:5"
    ))?;
    assert_eq!(scalars, "argument 5 (out): f64[5] = [255, -5000000000, 1, 7, 6]\n");
    assert_eq!(
        folder.ok(&format!("run k.cu keep {on} {ONE} -- [[1,2],[3,4]]"))?,
        "argument 0: f32[2, 2] =\n[[1, 2],\n [3, 4]]\n"
    );
    Ok(())
}

fn trap_ends_with_status_1(device: &Device) -> Outcome {
    anywarp_suite::need_reported_faults(device.arch())?;
    let folder = Folder::new()?;
    folder.write("t.cu", "__global__ void gives_up() { __trap(); }")?;
    folder.fails(&format!("run t.cu --device {} {ONE}", device.id()), 1, &["gives_up"])
}

/// So the command has the test hooks, by which the other tests on each device hold their kernels.
fn kernels_are_compiled_for_amd_too(device: &Device) -> Outcome {
    if !device.is_cpu() || std::env::var_os("ANYWARP_TEST_COMMAND").is_some() {
        return skip("it takes the CPU, and the command that cargo builds for the tests");
    }
    need_hiprtc()?;
    let folder = Folder::new()?;
    folder.write("e.cu", "#ifdef __AMDGCN__\n#error\n#endif\n__global__ void k() {}")?;
    folder.fails(&format!("run e.cu --device cpu {ONE}"), 101, &["not for gfx942"])
}

fn wrong_arguments_are_refused_by_name() -> Outcome {
    let folder = Folder::new()?;
    for (line, texts) in [
        (
            "scalars -- 300 1 true bytes:00000000 [1,2] zeros:5",
            &["argument 0 (`small`)", "`300`", "u8", "0 to 255"][..],
        ),
        (
            "scalars -- 3 2.5 true bytes:00000000 [1,2] zeros:5",
            &["argument 1 (`large`)", "`2.5`", "i64"],
        ),
        ("scalars -- 3 2 2 bytes:00000000 [1,2] zeros:5", &["argument 2", "true or false"]),
        ("scalars -- 3 2 1 bytes:00 [1,2] zeros:5", &["argument 3", "4 bytes", "found 1 bytes"]),
        ("scalars -- 3 2 1 7 [1,2] zeros:5", &["argument 3", "bytes:HEX"]),
        ("scalars -- 3 2 1 bytes:00000000 [1] zeros:5", &["argument 4", "2 numbers"]),
        ("saxpy<float> -- 1 1e39 [1] [1]", &["argument 1", "too large for f32"]),
        ("saxpy<float> -- 1 2,5 [1] [1]", &["decimal point"]),
        ("saxpy<float> -- 1 f64:2 [1] [1]", &["expected f32, found f64"]),
        ("saxpy<float> -- null 2 [1] [1]", &["argument 0", "null"]),
        ("saxpy<float> -- 1 2 [1]", &["takes 4 arguments", "given 3"]),
        ("keep -- 3", &["expected a buffer"]),
        ("keep -- [1,2", &["not a list"]),
        ("keep -- [[1,2],[3]]", &["equal lengths"]),
        ("keep -- zeros:99999999999x99999999999", &["too many"]),
        ("keep -- absent.npy", &["absent.npy"]),
        ("keep --save 1=out.npy -- [1]", &["not a buffer"]),
        ("keep --save 0=absent/out.npy -- [1]", &["no folder absent"]),
        ("keep --save 0=out.png -- [1]", &["HxW"]),
        ("keep --shared 9999999 -- [1]", &["limit"]),
        ("kept", &["did you mean `keep`"]),
        ("", &["4 kernels", "scalars", "saxpy"]),
    ] {
        folder.fails(&format!("run {ONE} k.cu {line}"), 1, texts)?;
    }
    Ok(())
}

fn wrong_usage_ends_with_status_2() -> Outcome {
    let folder = Folder::new()?;
    folder.fails("run k.cu keep --grid 1", 2, &["--block"])?;
    folder.fails("run k.cu keep --grid 1,2,3,4 --block 1", 2, &["one to three"])?;
    folder.fails(&format!("run k.cu keep {ONE} --device gpu9"), 2, &["cuda:N"])?;
    folder.fails(&format!("run k.cu keep {ONE} --check --device cuda:0"), 2, &["--check"])?;
    folder.fails("compile k.cu --target pentium -o out", 2, &["sm_90"])
}

fn with_own_cache() -> Outcome<Folder> {
    let mut folder = Folder::new()?;
    folder
        .variables
        .extend([("ANYWARP_CACHE_DIR", folder.path("cache")), ("ANYWARP_DEVICE", "cpu".into())]);
    folder.write("v.cu", "#include \"value.h\"\n__global__ void k(int* x) { *x = VALUE; }")?;
    folder.write("value.h", "#define VALUE 1").map(|()| folder)
}

fn second_run_starts_no_compiler_until_a_header_changes() -> Outcome {
    let mut folder = with_own_cache()?;
    let (spy, log) = (folder.path("spy"), folder.path("log"));
    folder.write(
        "spy",
        format!("#!/bin/sh\necho started >> {log:?}\nexec {:?} \"$@\"\n", need_program("g++")?),
    )?;
    std::fs::set_permissions(&spy, std::fs::Permissions::from_mode(0o755))?;
    folder.variables.push(("CXX", spy));
    let run = || {
        Outcome::Ok((
            folder.ok(&format!("run v.cu {ONE} -- [0]"))?,
            std::fs::remove_file(&log).is_ok(),
        ))
    };
    let printed = |value| format!("argument 0 (x): i32[1] = [{value}]\n");
    assert_eq!([run()?, run()?], [(printed(1), true), (printed(1), false)]);
    folder.write("value.h", "#define VALUE 2")?;
    assert_eq!([run()?, run()?], [(printed(2), true), (printed(2), false)]);
    Ok(())
}

fn damaged_cache_entry_is_replaced() -> Outcome {
    let mut folder = with_own_cache()?;
    let (line, cache) = (format!("run v.cu {ONE} -- [0]"), folder.path("cache/kernels"));
    let printed = folder.ok(&line)?;
    assert_eq!(cache.metadata()?.permissions().mode() & 0o777, 0o700);
    let entry = std::fs::read_dir(&cache)?.next().unwrap()?.path();
    let mut flipped = std::fs::read(&entry)?;
    flipped[1000] ^= 1;
    for damage in [&flipped[..], &flipped[..100], b""] {
        std::fs::write(&entry, damage)?;
        let ((_, stdout, stderr), (_, _, next)) = (folder.anywarp(&line)?, folder.anywarp(&line)?);
        assert!(
            stdout == printed && stderr.contains("damaged") && next.is_empty(),
            "{stderr}{next}"
        );
    }
    let entries = std::fs::read_dir(&cache)?.count();
    folder.write("cache/kernels/notes.txt", "mine")?;
    assert!(
        folder.ok("cache info")?.contains(&format!("entries  {entries}"))
            && folder.ok("cache clear")?.contains(&format!("deleted {entries}"))
    );
    folder.variables.push(("ANYWARP_CACHE_LIMIT", "10".into()));
    folder.ok(&line)?;
    assert_eq!(std::fs::read_dir(&cache)?.count(), 1, "only the note is left");
    std::fs::set_permissions(&cache, std::fs::Permissions::from_mode(0o777))?;
    let (_, stdout, stderr) = folder.anywarp(&line)?;
    assert!(stdout == printed && stderr.contains("other users"), "{stderr}");
    Ok(())
}

fn missing_compiler_is_named() -> Outcome {
    let mut folder = with_own_cache()?;
    folder.variables.extend([("PATH", "/nonexistent".into()), ("CXX", "".into())]);
    folder.fails(&format!("run v.cu {ONE} -- [0]"), 1, &["no C++ compiler", "install g++"])
}

const STRAY: &str = "__global__ void stray(int* x, long long at) {\n    x[at] = 1;\n}";

fn wild_pointer_names_the_kernel() -> Outcome {
    let folder = Folder::new()?;
    folder.write("s.cu", STRAY)?;
    folder.fails(&format!("run s.cu --device cpu {ONE} -- null 0"), 1, &["stray", "--check"])
}

fn check_reports_the_line() -> Outcome {
    let folder = Folder::new()?;
    folder.write("s.cu", STRAY)?;
    folder.ok(&format!("run s.cu --check {ONE} -- zeros:4 3"))?;
    folder.fails(&format!("run s.cu --check {ONE} -- zeros:4 4"), 1, &["stray", "s.cu:2"])
}

fn ptx_runs_with_typed_arguments(device: &Device) -> Outcome {
    // NVRTC writes PTX for NVIDIA's GPUs, and clang for every other device.
    let is_nvidia = anywarp_suite::native::runs_nvidia_code(device);
    (!is_nvidia).then(anywarp_suite::need_vector_engine).transpose()?;
    let (folder, target) = (Folder::new()?, if is_nvidia { device.arch() } else { "cpu" });
    let run = format!("run c.ptx --device {} {ONE}", device.id());
    folder.write("c.cu", "extern \"C\" __global__ void put(float* x, int n) { *x = n; }")?;
    folder.ok(&format!("compile c.cu --target {target} --emit ptx -o c.ptx"))?;
    // In the PTX that clang writes, a mangled name gives the parameters' types.
    if is_nvidia {
        folder.fails(&format!("{run} -- f32:zeros:1 3"), 1, &["type isn't known"])?;
    }
    assert_eq!(folder.ok(&format!("{run} -- f32:zeros:1 i32:3"))?, "argument 0: f32[1] = [3]\n");
    Ok(())
}
