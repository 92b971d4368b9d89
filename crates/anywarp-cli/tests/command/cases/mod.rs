//! Small files that are easy to get silently wrong. Each starts with `//// name`, and then says:
//!
//! | Line | Meaning |
//! |---|---|
//! | `// run: ARGS` | `anywarp run FILE ARGS` |
//! | `// options: ARGS` | What it is compiled with |
//! | `// g++ says: WORDS` | That compiler refuses it, and says so. Likewise `clang++`, before version 19 |
//! | `// gives: [..] [..]` | Each list is the contents of one buffer afterwards |
//! | `// reports: WORDS` | The command fails, and says so |
//! | `// loads: KERNEL` | That kernel compiles |
//! | `// cpu refuses: WORDS` | The reference engine names this limit, with the line |
//! | `// needs: CCCL` | It runs with each version of CCCL, and the older compilers say what to install |
//! | `// not on a GPU: WHY` | The values are those of a warp in lockstep |
//!
//! The values are an NVIDIA GPU's, or where a case is for the CPU alone, the language's.

use crate::Folder;
use anywarp_suite::{Outcome, Suite, gpu, need_nvrtc, need_program, rocm_beside_cccl, skip, tool};
use std::process::Command;

const FILES: [(&str, &str); 4] = [
    ("amd", include_str!("amd.cu")),
    ("libraries", include_str!("libraries.cu")),
    ("meaning", include_str!("meaning.cu")),
    ("lanes", include_str!("lanes.cu")),
];

/// Only the first is tried when there is no time to spare.
const AMD_TARGETS: [&str; 4] = ["gfx942", "gfx90a", "gfx1100", "gfx1201"];

#[derive(Clone, Copy)]
struct Case {
    text: &'static str,
}

pub fn add(suite: &mut Suite) {
    suite.test("cases::faulty_cccl_fails_only_its_kernels", faulty_cccl_fails_only_its_kernels);
    for (kind, file) in FILES {
        for (name, text) in file.split("//// ").skip(1).filter_map(|case| case.split_once('\n')) {
            let (case, test) = (Case { text }, format!("cases::{kind}::{name}"));
            for compiler in anywarp_suite::CPU_COMPILERS {
                suite.for_compiler(&test, compiler, move || case.on_the_cpu(compiler));
            }
            let is_for_cpu =
                ["--check", "--warp"].iter().any(|option| case.arguments().contains(option));
            if case.says("reports").or(case.says("not on a GPU")).is_some() || is_for_cpu {
                continue;
            }
            suite.test(&format!("{test}::gpu"), move || case.holds(&case.folder()?, gpu()?.id()));
            if kind != "lanes" {
                suite.long(&format!("{test}::sm_90"), move || {
                    need_nvrtc().and_then(|()| case.compiles(case.folder()?, "sm_90"))
                });
                for target in AMD_TARGETS {
                    suite.long(&format!("{test}::{target}"), move || case.compiles_for_amd(target));
                }
            }
        }
    }
}

impl Case {
    fn says(self, key: &str) -> Option<&'static str> {
        self.text.lines().find_map(|line| line.strip_prefix(&format!("// {key}: ")))
    }

    fn arguments(self) -> String {
        let run = self.says("run").unwrap_or_default().replace('\'', "");
        match self.says("options") {
            Some(options) => run.replacen("--", &format!("{options} --"), 1),
            None => run,
        }
    }

    fn folder(self) -> Outcome<Folder> {
        let folder = Folder::new()?;
        folder.write("case.cu", self.text).map(|()| folder)
    }

    fn on_the_cpu(self, compiler: &str) -> Outcome {
        let mut folder = self.folder()?;
        let program = need_program(compiler)?;
        // Which version the plain `clang++` is depends on the system.
        let version =
            String::from_utf8(Command::new(&program).arg("-dumpversion").output()?.stdout)?;
        let major: u32 = version.trim().split('.').next().unwrap_or_default().parse()?;
        let is_recent_clang = compiler != "g++" && major >= 19;
        folder.variables.push(("CXX", program));
        let line = format!("run case.cu --device cpu {}", self.arguments());
        if let Some(words) = self.says(&format!("{compiler} says")).filter(|_| !is_recent_clang) {
            return folder.fails(&line, 1, &[words]);
        }
        match (self.says("cpu refuses"), self.says("needs")) {
            (Some(words), _) if compiler == "g++" => {
                folder.fails(&line, 1, &[words, "case.cu:", "clang lifts this limit"])
            }
            (_, Some(_)) if !is_recent_clang => {
                folder.fails(&line, 1, &["case.cu:", "install clang 19 or later"])
            }
            (_, Some(_)) => anywarp_suite::CCCLS.into_iter().try_for_each(|toolkit| {
                folder.variables.push(("CUDA_PATH", tool(toolkit)?));
                self.holds(&folder, "cpu")
            }),
            _ => self.holds(&folder, "cpu"),
        }
    }

    fn holds(self, folder: &Folder, device: &str) -> Outcome {
        if let Some(kernel) = self.says("loads") {
            let target = if device == "cpu" { "cpu".into() } else { gpu()?.arch().to_owned() };
            folder.ok(&format!("compile case.cu {kernel} --target {target} -o case.bundle"))?;
            return lists(folder, kernel);
        }
        let line = format!("run case.cu --device {device} {}", self.arguments());
        if let Some(words) = self.says("reports") {
            return folder.fails(&line, 1, &[words]);
        }
        let printed = folder.ok(&line)?;
        let buffers: Vec<_> =
            printed.split("argument ").filter_map(|text| text.split_once('=')).collect();
        let mut buffers = buffers.into_iter().map(|(_, values)| numbers(values));
        for expected in
            self.says("gives").expect("a case says what it gives").split(' ').map(numbers)
        {
            assert!(buffers.any(|found| found == expected), "no {expected:?} in:\n{printed}");
        }
        Ok(())
    }

    /// hiprtc's prefix has CCCL too, as in a conda environment with both vendors' packages.
    fn compiles_for_amd(self, target: &str) -> Outcome {
        if target != AMD_TARGETS[0] && std::env::var_os("ANYWARP_TEST_SLOW").is_none() {
            return skip("it takes ANYWARP_TEST_SLOW=1");
        }
        let (mut folder, prefix) = (self.folder()?, rocm_beside_cccl()?);
        if self.says("needs").is_some() {
            folder
                .variables
                .extend([("CXX", need_program("clang++-19")?), ("CUDA_PATH", tool("cuda13")?)]);
        }
        folder.variables.push(("ROCM_PATH", prefix.path().into()));
        self.compiles(folder, target)
    }

    fn compiles(self, folder: Folder, target: &str) -> Outcome {
        let arguments = self.arguments();
        let named = arguments.split(' ').next().filter(|word| !word.starts_with('-'));
        let kernel = self.says("loads").or(named).unwrap_or_default();
        let options = self.says("options").unwrap_or_default();
        folder
            .ok(&format!("compile case.cu {kernel} {options} --target {target} -o case.bundle"))?;
        lists(&folder, kernel)
    }
}

fn faulty_cccl_fails_only_its_kernels() -> Outcome {
    let mut folder = Folder::new()?;
    folder.variables.push(("CXX", need_program("clang++-19")?));
    let landmarks =
        "cub/version.cuh thrust/version.h thrust/detail/config.h cuda/std/version nv/target";
    for landmark in landmarks.split(' ') {
        let name = format!("mine/{landmark}");
        std::fs::create_dir_all(folder.path(&name).with_file_name(""))?;
        folder.write(&name, "")?;
    }
    folder.write("mine/cub/util_ptx.cuh", "#error too old")?;
    let text = "#include <cub/util_ptx.cuh>
        __global__ void plain(int* x) { *x = 7; } __global__ void asks(int* x) { *x = cub::LaneId(); }";
    folder.write("case.cu", text)?;
    let line =
        |kernel| format!("run case.cu {kernel} -I mine --device cpu --grid 1 --block 1 -- zeros:1");
    assert!(folder.ok(&line("plain"))?.contains("[7]"));
    folder.fails(&line("asks"), 1, &["case.cu:2 uses CUB", "mine", "too old"])
}

/// Asserts that the bundle has the kernel, or with no name, any.
fn lists(folder: &Folder, kernel: &str) -> Outcome {
    let listed: serde_json::Value =
        serde_json::from_str(&folder.ok("kernels case.bundle --json")?)?;
    let mut names =
        listed["kernels"].as_array().into_iter().flatten().map(|kernel| &kernel["name"]);
    assert!(names.any(|name| kernel.is_empty() || name == kernel), "{listed}");
    Ok(())
}

fn numbers(text: &str) -> Vec<f64> {
    text.split(|c: char| "[], \n".contains(c)).filter_map(|word| word.parse().ok()).collect()
}
