//! Programs that must print what nvcc's build of them prints on an NVIDIA GPU.

use crate::Project;
use anywarp_suite::{Outcome, Suite, gpu, need_program, need_reported_faults, nvidia_gpu};
use std::env;
use std::path::PathBuf;

const FLAGS: &str = "-w -arch=sm_80 --extended-lambda --expt-relaxed-constexpr \
    -lcublas -lcublasLt -lcufft -lcurand -lcusolver -lcuda -lnvrtc";

struct Program {
    name: &'static str,
    source: &'static str,
    /// Each argument that it is run with, and what it prints then.
    runs: &'static [(&'static str, &'static str)],
}

macro_rules! program {
    ($name:literal $(, $argument:literal)*) => {
        Program {
            name: $name,
            source: include_str!(concat!("printed/", $name, ".cu")),
            runs: &[
                ("", include_str!(concat!("printed/", $name, ".txt"))),
                $(($argument, include_str!(concat!("printed/", $argument, ".txt")))),*
            ],
        }
    };
}

/// These judge themselves, and have no record from NVIDIA's libraries. On NVIDIA, they judge ours.
const JUDGED: &[Program] = &[
    Program {
        name: "math",
        source: include_str!("judged/math.cu"),
        runs: &[("", "0 = failures\n")],
    },
    Program { name: "contexts", source: include_str!("judged/contexts.cu"), runs: &[("", "")] },
    Program { name: "variables", source: include_str!("judged/variables.cu"), runs: &[("", "")] },
    Program { name: "builtins", source: include_str!("judged/builtins.cu"), runs: &[("", "")] },
    Program { name: "modules", source: include_str!("judged/modules.cu"), runs: &[("", "")] },
    Program { name: "blas", source: include_str!("judged/blas.cu"), runs: &[("", "")] },
];

const PROGRAMS: &[Program] = &[
    program!("runtime", "trap", "assert"),
    program!("driver"),
    program!("nvrtc"),
    program!("libraries"),
    program!("numerics"),
    program!("language"),
    program!("thrust"),
];

pub fn add(suite: &mut Suite) {
    for program in PROGRAMS.iter().chain(JUDGED) {
        let name = format!("printed::{}", program.name);
        let add =
            if ["thrust", "math"].contains(&program.name) { Suite::long } else { Suite::test };
        add(suite, &format!("{name}::cpu"), || program.run_ours("cpu"));
        suite.test(&format!("{name}::gpu"), || program.run_ours(gpu()?.id()));
    }
    for program in PROGRAMS {
        suite.test(&format!("printed::{}::nvcc", program.name), || program.run_nvidias());
    }
}

impl Program {
    fn project(&self) -> Outcome<Project> {
        Project::with_no_compiler(&[
            ("p.cu", self.source),
            ("show.h", include_str!("printed/show.h")),
        ])
    }

    fn compare(&self, project: &Project, command: &str, device: &str) -> Outcome {
        let survives_faults = need_reported_faults(&device.replace("hip", "gfx")).is_ok();
        for (argument, expected) in self.runs.iter().filter(|it| it.0.is_empty() || survives_faults)
        {
            let printed = project.ok(&format!("{command} {argument}"))?;
            let lines =
                Vec::from_iter(printed.lines().filter(|it| !it.starts_with(" ** On entry")));
            let differs = lines.iter().zip(expected.lines()).find(|(ours, theirs)| *ours != theirs);
            let extra = lines.get(expected.lines().count());
            assert_eq!(
                (differs, extra, lines.len()),
                (None, None, expected.lines().count()),
                "{argument}"
            );
        }
        Ok(())
    }

    /// A machine with no clang runs the programs that another has left in `ANYWARP_TEST_PROGRAMS`.
    fn run_ours(&self, device: &str) -> Outcome {
        if device == "cpu" || self.name == "nvrtc" {
            need_program("clang++-19")?;
        }
        let mut project = self.project()?.with("ANYWARP_DEVICE", device);
        let folder = env::var_os("ANYWARP_TEST_PROGRAMS").map_or(project.path(""), PathBuf::from);
        let built = folder.join(self.name);
        project = project.with("BUILT", &built);
        if !built.exists() {
            need_program("clang++-19")?;
            project = project.with_cccl()?;
            project.ok(&format!("anywarp cc p.cu -o \"$BUILT\" {FLAGS}"))?;
        }
        self.compare(&project, "anywarp exec -- \"$BUILT\"", device)
    }

    fn run_nvidias(&self) -> Outcome {
        let device = nvidia_gpu()?;
        need_program("nvcc")?;
        let project = self.project()?;
        project.ok(&format!("nvcc p.cu -o p {FLAGS}"))?;
        self.compare(&project, "./p", device.id())
    }
}
