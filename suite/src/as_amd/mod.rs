//! Runs code that is meant for AMD on the CPU. clang compiles it against the real AMD headers, to PTX
//! and not to AMD's instructions, for which `built_ins.h` and `assembly.h` stand in. The vector engine
//! then runs a wave in step. So this tests our headers and our translation, and none of ROCm.

use crate::{Outcome, need_program, run_within};
use anywarp::{Context, CpuOptions, Device, Function, Module};
use std::process::Command;
use std::time::Duration;

/// The sizes of AMD's waves.
pub const WAVES: [u32; 2] = [32, 64];

const OPTIONS: &str = "-xcuda -std=c++17 --cuda-device-only --cuda-path=/dev/null -nocudainc -nocudalib \
    -nostdinc --cuda-gpu-arch=sm_80 -Xclang -target-feature -Xclang +ptx73 -fdeclspec -O2 -S -w -o - \
    -Wno-c++11-narrowing -Xclang -fcuda-allow-variadic-functions \
    -fno-strict-aliasing -ffp-contract=off -mllvm -simplifycfg-hoist-common=false \
    -mllvm -simplifycfg-sink-common=false -DANYWARP_HIP=1 -Icore -Istd -Itoolkit -include built_ins.h \
    -include anywarp/prelude.h unit.cu";

/// A module on a CPU that acts as an AMD GPU.
#[derive(Debug)]
pub struct AsAmd(Module);

impl AsAmd {
    /// Source on the native route. It gets no front end.
    pub fn source(text: &str, lanes: u32) -> Outcome<Self> {
        let (clang, folder) = (need_program("clang++-19")?, tempfile::tempdir()?);
        let own = [
            ("built_ins.h", include_str!("built_ins.h")),
            ("core/anywarp/amd/assembly.h", include_str!("assembly.h")),
            ("unit.cu", &format!("{text}\n#pragma clang force_cuda_host_device end\n")),
        ];
        for (name, text) in anywarp_compile::HEADERS.0.iter().chain(&own) {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().expect("it is in the folder"))?;
            std::fs::write(path, text)?;
        }
        let mut command = Command::new(clang);
        command
            .current_dir(&folder)
            .args(OPTIONS.split(' '))
            .arg(format!("-DANYWARP_WARP_SIZE={lanes}"));
        let output = run_within(&mut command, Duration::from_secs(600))?;
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let context = Context::separate(&Device::cpu_with(CpuOptions::new().warp_size(lanes))?)?;
        let ptx = with_c_library(&String::from_utf8(output.stdout)?);
        // SAFETY: clang has made the PTX.
        Ok(Self(unsafe { context.load(ptx.as_bytes()) }?))
    }

    /// PTX, as the C++ that it becomes for AMD. It has the kernels that are wanted.
    pub fn ptx(ptx: &str, lanes: u32, is_wanted: impl Fn(&str) -> bool) -> Outcome<Self> {
        let module = anywarp_ptx::Module::parse(ptx, false)?.for_amd(lanes);
        let mut unit = anywarp_ptx::amd::Unit::new(&module, 64 << 10, true)?;
        module
            .kernels()
            .filter(|name| is_wanted(name))
            .try_for_each(|name| unit.add(name, name))?;
        Self::source(&unit.finish(), lanes)
    }

    /// A kernel, for one launch: as on AMD, each has a number of its own.
    pub fn function(&self, name: &str) -> Outcome<Function> {
        let (stream, mut number) =
            (self.0.context().default_stream(), self.0.global::<u64>("launch_number")?);
        let next = stream.upload(&[stream.download(&number)?[0] + 1])?;
        stream.copy(&next, &mut number)?;
        Ok(self.0.function(name)?)
    }

    /// The module, for its context and its variables.
    pub fn module(&self) -> &Module {
        &self.0
    }
}

/// Calls the C library's `expf` in place of ROCm's `__ocml_exp_f32`, and so on.
fn with_c_library(ptx: &str) -> String {
    let mut parts = ptx.split("__ocml_");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        let (name, rest) = part.split_once("_f").expect("the name ends with a type");
        text + name + if rest.starts_with("32") { "f" } else { "" } + &rest[2..]
    })
}
