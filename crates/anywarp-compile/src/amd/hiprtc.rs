//! Compiles for AMD with hiprtc, against our device library alone: hiprtc's own header differs from
//! one ROCm to the next, and lacks most of CUDA's spellings.

use crate::cccl::Cccl;
use crate::clang_text::{self, SYMBOLS};
use crate::headers::{CUDA_VERSION, Root};
use crate::process::{c_strings, c_text, file_stamp, sized_output};
use crate::toolchain::{Job, Listing, Object, Tables, Toolchain};
use anywarp_code::{HipArch, elf};
use anywarp_front::Unit;
use anywarp_hal::{Cause, Error, Result};
use anywarp_rocm_sys::hiprtc::*;
use std::ffi::c_char;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

/// Options for a listing. The first has hiprtc return the compiler's output unlinked, and the next
/// three undo its effect on the code, so that the listing matches a code object. The last leaves the
/// compiler a single step, whose action the listing replaces: ROCm 7's cache would make two.
const UNLINKED: [&str; 5] =
    ["-fgpu-rdc", "-fno-gpu-rdc", "-mllvm", "-amdgpu-internalize-symbols", "-E"];

pub(crate) struct Hiprtc {
    path: &'static Path,
    version: (u32, u32),
    arch: HipArch,
}

pub(crate) fn describe() -> Result<(PathBuf, String)> {
    let (path, (major, minor)) = load_recent()?;
    Ok((path.to_owned(), format!("{major}.{minor}")))
}

fn load_recent() -> Result<(&'static Path, (u32, u32))> {
    let (path, (major, minor)) = load().map_err(|why| Error::new(Cause::Unavailable, why))?;
    if major < 6 {
        let path = path.display();
        let message = format!(
            "hiprtc at {path} is from ROCm {major}.{minor}, which is too old; install ROCm 6 or 7, \
             and set ROCM_PATH to it"
        );
        return Err(Error::new(Cause::Unavailable, message));
    }
    Ok((path, (major, minor)))
}

impl Hiprtc {
    pub(crate) fn find(arch: HipArch) -> Result<Self> {
        let (path, version) = load_recent()?;
        let known = architectures().map_err(|why| Error::new(Cause::Unavailable, why))?;
        if !known.contains(&arch.to_string()) {
            let known: Vec<_> =
                known.iter().filter(|name| HipArch::parse(name).is_some()).cloned().collect();
            let message = format!(
                "ROCm {}.{} doesn't know the architecture {arch}, only {}; correct the name, or \
                 install a later ROCm",
                version.0,
                version.1,
                known.join(", ")
            );
            return Err(Error::new(Cause::Unavailable, message));
        }
        Ok(Self { path, version, arch })
    }

    fn options(&self, job: &Job<'_>) -> Result<Vec<String>> {
        // This empty file hides hiprtc's own header, which it includes in quotes by this name.
        job.scratch.write("first/hiprtc_runtime.h", b"")?;
        let mut options = vec![
            format!("--offload-arch={}", self.arch),
            format!("-DANYWARP_WARP_SIZE={}", self.arch.warp_size),
            format!("-iquote{}", job.scratch.path("first").display()),
        ];
        // nvcc lets a narrowing conversion and `register` pass.
        let fixed = [
            job.options.standard(),
            "-nostdinc",
            "-DANYWARP_HIP=1",
            "-Wno-c++11-narrowing",
            "-Wno-register",
            "-Wno-pass-failed",
            // Kernels read buffers through other types, go on from a function's end, and spin.
            "-fno-strict-aliasing",
            "-fno-strict-return",
            "-fno-finite-loops",
            // The front end repairs all that it can from one log, so it needs every error.
            "-ferror-limit=0",
            // By default the unit's id is a hash of temporary paths, and no two builds are the
            // same.
            "-cuid=anywarp",
        ];
        options.extend(fixed.map(String::from));
        // ROCm 6 and 7 both load this version. Left unsaid, some builds of 6.3 write it but link
        // the device libraries for version 4.
        options.push("-mcode-object-version=5".into());
        options.extend((self.arch.warp_size == 64).then(|| "-mwavefrontsize64".into()));
        if self.version < (7, 2) {
            // This pass can lose the absolute value of a difference of halfwords.
            options.extend(["-mllvm", "-amdgpu-sdwa-peephole=0"].map(String::from));
        }
        options.extend(job.unit.forbids_fusing.then(|| "-ffp-contract=off".into()));
        let chosen = [
            (job.fast_math || job.options.flushes_to_zero, "-fgpu-flush-denormals-to-zero"),
            (job.fast_math, "-fno-hip-fp32-correctly-rounded-divide-sqrt"),
            (job.parses_late, "-fdelayed-template-parsing"),
            (job.options.has_lines, "-gline-tables-only"),
        ];
        options.extend(chosen.into_iter().filter(|it| it.0).map(|it| it.1.into()));
        // From gfx90a on, the compiler doubles the limit for the registers that matrices have.
        let share = if matches!(self.arch.number, 0x90a | 0x940..=0x9ff) { 2 } else { 1 };
        options.extend(
            job.options.max_registers.map(|it| format!("-DANYWARP_MAX_REGISTERS={}", it / share)),
        );
        let folders = [Root::Core, Root::Std, Root::Toolkit].map(|root| job.scratch.include(root));
        options.extend(folders.map(|folder| format!("-I{}", folder.display())));
        Ok(options)
    }

    fn compile(&self, job: &Job<'_>, more: &[&str]) -> Result<Compiled> {
        let options =
            self.options(job)?.into_iter().chain(more.iter().map(|option| option.to_string()));
        let (text, options) = (c_strings([job.text.to_owned()])?, c_strings(options)?);
        let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        let mut compiled = Compiled { program: null_mut(), log: String::new() };
        // SAFETY: every string is a C string that outlives the call, the counts are right, and the
        // architecture is one that hiprtc knows.
        let status = unsafe {
            let (text, name) = (text[0].as_ptr(), c"unit.hip".as_ptr());
            check(hiprtcCreateProgram(&mut compiled.program, text, name, 0, null(), null()))?;
            hiprtcCompileProgram(compiled.program, options.len() as i32, options.as_ptr())
        };
        let log = compiled.text(hiprtcGetProgramLogSize, hiprtcGetProgramLog)?;
        compiled.log = without_own_folder(&job.scratch.tidy_log(&log));
        match status {
            HIPRTC_ERROR_COMPILATION if compiled.log.is_empty() => {
                let message = "hiprtc failed and gave no reason; see that TMPDIR has room";
                Err(Error::new(Cause::Driver, message))
            }
            HIPRTC_ERROR_COMPILATION => Err(Error::new(Cause::Compile, &*compiled.log)),
            status => check(status).map_err(|error| error.note(&compiled.log)).map(|()| compiled),
        }
    }
}

impl Toolchain for Hiprtc {
    fn dialect(&self) -> ((u32, u32), &[PathBuf]) {
        (CUDA_VERSION, &[])
    }

    /// CCCL has inline PTX, so a unit that needs it takes the other route.
    fn cccl(&self, _: Option<Cccl>) -> std::result::Result<Cccl, &'static str> {
        Err("")
    }

    fn identity(&self) -> String {
        let appended =
            ["HIPRTC_COMPILE_OPTIONS_APPEND", "HIPRTC_LINK_OPTIONS_APPEND"].map(std::env::var_os);
        format!("hiprtc {:?} {} {appended:?}", self.version, file_stamp(self.path))
    }

    fn body(&self, unit: &Unit) -> String {
        clang_text::body(unit, |tokens| tokens)
    }

    fn build(&self, job: &Job<'_>) -> Result<Object> {
        let compiled = self.compile(job, &[])?;
        let image = compiled.bytes(hiprtcGetCodeSize, hiprtcGetCode)?;
        let count = job.unit.kernels.len() + job.unit.globals.len();
        let symbols = elf::File::parse(&image)?.pointees(SYMBOLS, count).ok_or_else(|| {
            Error::new(Cause::Compile, "hiprtc left out a kernel or a global; try another ROCm")
        })?;
        Ok(Object {
            image,
            tables: Tables::InImage,
            symbols,
            starts: Vec::new(),
            log: compiled.log.clone(),
        })
    }

    fn list(&self, job: &Job<'_>, listing: Listing) -> Result<Option<String>> {
        let action = match listing {
            Listing::Ptx => return Ok(None),
            Listing::Isa => "-S",
            Listing::LlvmIr => "-emit-llvm",
        };
        let options = [&UNLINKED[..], &["-Xclang", action, "-Qunused-arguments"]].concat();
        // This option has library functions inlined, as in a code object. Early compilers lack it,
        // hence the second try.
        let inlined = [&options[..], &["-Xclang", "-mno-link-builtin-bitcode-postopt"]].concat();
        let compiled = self.compile(job, &inlined).or_else(|_| self.compile(job, &options))?;
        compiled.text(hiprtcGetBitcodeSize, hiprtcGetBitcode).map(Some)
    }
}

/// The log without hiprtc's temporary folder, whose name would make every build's bundle differ.
fn without_own_folder(log: &str) -> String {
    let tidy = |line: &str| {
        let (folder, place) = line.split_once("/input/unit.hip")?;
        let start = if folder.starts_with(INCLUDED) { INCLUDED } else { "" };
        Some(format!("{start}<anywarp>/unit.hip{place}"))
    };
    const INCLUDED: &str = "In file included from ";
    log.lines().map(|line| tidy(line).unwrap_or(line.into())).collect::<Vec<_>>().join("\n")
}

type GetSize = unsafe extern "C" fn(hiprtcProgram, *mut usize) -> hiprtcResult;
type Get = unsafe extern "C" fn(hiprtcProgram, *mut c_char) -> hiprtcResult;

struct Compiled {
    program: hiprtcProgram,
    log: String,
}

impl Compiled {
    fn bytes(&self, size: GetSize, get: Get) -> Result<Vec<u8>> {
        // SAFETY: the program is alive, and `sized_output` gives `get` a buffer of the size that
        // `size` reported.
        unsafe {
            sized_output(|len| check(size(self.program, len)), |to| check(get(self.program, to)))
        }
    }

    fn text(&self, size: GetSize, get: Get) -> Result<String> {
        self.bytes(size, get).map(c_text)
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        if !self.program.is_null() {
            // SAFETY: the program was created for this value alone, and isn't used again.
            unsafe { hiprtcDestroyProgram(&mut self.program) };
        }
    }
}

fn check(status: hiprtcResult) -> Result<()> {
    let (cause, what) = match status {
        HIPRTC_SUCCESS => return Ok(()),
        HIPRTC_ERROR_OUT_OF_MEMORY => (Cause::OutOfMemory, "ran out of memory"),
        _ => (Cause::Driver, "failed"),
    };
    Err(Error::new(cause, format!("hiprtc {what} (status {})", status.0))
        .with_code(status.0 as i32))
}
