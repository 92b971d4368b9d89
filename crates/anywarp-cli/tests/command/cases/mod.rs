//! Small files that are easy to get silently wrong. Each starts with `//// name`, and then says:
//!
//! | Line | Meaning |
//! |---|---|
//! | `// run: ARGS` | `anywarp run FILE ARGS` |
//! | `// gives: [..] [..]` | Each list is the contents of one buffer afterwards |
//! | `// reports: WORDS` | The command fails, and says so |
//! | `// loads: KERNEL` | That kernel compiles |
//! | `// cpu refuses: WORDS` | The reference engine names this limit, with the line |
//! | `// not on a GPU: WHY` | The values are those of a warp in lockstep |
//!
//! The values are an NVIDIA GPU's, or where a case is for the CPU alone, the language's.

use crate::Folder;
use anywarp_suite::{Outcome, Suite, gpu, need_hiprtc, need_nvrtc, need_program};

const FILES: [(&str, &str); 2] =
    [("meaning", include_str!("meaning.cu")), ("lanes", include_str!("lanes.cu"))];

#[derive(Clone, Copy)]
struct Case {
    text: &'static str,
}

pub fn add(suite: &mut Suite) {
    for (kind, file) in FILES {
        for (name, text) in file.split("//// ").skip(1).filter_map(|case| case.split_once('\n')) {
            let (case, test) = (Case { text }, format!("cases::{kind}::{name}"));
            for compiler in anywarp_suite::CPU_COMPILERS {
                suite.test(&format!("{test}::{compiler}"), move || case.on_the_cpu(compiler));
            }
            let is_for_cpu =
                ["--check", "--warp"].iter().any(|option| case.arguments().contains(option));
            if case.says("reports").or(case.says("not on a GPU")).is_some() || is_for_cpu {
                continue;
            }
            suite.test(&format!("{test}::gpu"), move || case.holds(case.folder()?, gpu()?.id()));
            if kind == "meaning" {
                suite.test(&format!("{test}::sm_90"), move || {
                    need_nvrtc().and_then(|()| case.compiles("sm_90"))
                });
                suite.test(&format!("{test}::gfx942"), move || {
                    need_hiprtc().and_then(|()| case.compiles("gfx942"))
                });
            }
        }
    }
}

impl Case {
    fn says(self, key: &str) -> Option<&'static str> {
        self.text.lines().find_map(|line| line.strip_prefix(&format!("// {key}: ")))
    }

    fn arguments(self) -> String {
        self.says("run").unwrap_or_default().replace('\'', "")
    }

    fn folder(self) -> Outcome<Folder> {
        let folder = Folder::new()?;
        folder.write("case.cu", self.text).map(|()| folder)
    }

    fn on_the_cpu(self, compiler: &str) -> Outcome {
        let mut folder = self.folder()?;
        folder.variables.push(("CXX", need_program(compiler)?));
        match self.says("cpu refuses").filter(|_| compiler == "g++") {
            Some(words) => {
                let line = format!("run case.cu --device cpu {}", self.arguments());
                folder.fails(&line, 1, &[words, "case.cu:", "clang lifts this limit"])
            }
            None => self.holds(folder, "cpu"),
        }
    }

    fn holds(self, folder: Folder, device: &str) -> Outcome {
        if let Some(kernel) = self.says("loads") {
            let target = if device == "cpu" { "cpu".into() } else { gpu()?.arch().to_owned() };
            folder.ok(&format!("compile case.cu {kernel} --target {target} -o case.bundle"))?;
            return lists(&folder, kernel);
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

    fn compiles(self, target: &str) -> Outcome {
        let (folder, arguments) = (self.folder()?, self.arguments());
        let named = arguments.split(' ').next().filter(|word| !word.starts_with('-'));
        let kernel = self.says("loads").or(named).unwrap_or_default();
        folder.ok(&format!("compile case.cu {kernel} --target {target} -o case.bundle"))?;
        lists(&folder, kernel)
    }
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
