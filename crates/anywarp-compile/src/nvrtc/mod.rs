//! Compiles for NVIDIA with NVRTC, to the device's own machine code, so that a toolkit of a later
//! minor version than the driver still works.

mod choice;
mod prologue;

use crate::cccl::{self, Cccl};
use crate::headers::Root;
use crate::process::{c_strings, c_text, file_stamp, find_program, run, sized_output};
use crate::toolchain::{Job, Listing, Object, Tables, Toolchain};
use anywarp_code::CudaArch;
use anywarp_cuda_sys::compilers::Compiler;
use anywarp_cuda_sys::nvrtc::*;
use anywarp_front::{Unit, emit};
use anywarp_hal::{Cause, Error, Result};
pub(crate) use choice::driver_mismatch;
use std::ffi::{CStr, CString, c_char};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

/// What must all be installed for the toolkit's headers to be used in place of ours.
const TOOLKIT_LANDMARKS: &[&str] = &[
    "cuda_fp16.h",
    "cuda_bf16.h",
    "cuda_fp8.h",
    "crt/host_defines.h",
    "cuda/std/limits",
    "nv/target",
];

pub(crate) struct Nvrtc {
    api: Compiler,
    path: &'static Path,
    version: (u32, u32),
    arch: CudaArch,
    /// The driver gets PTX for `arch`: that was asked for, or NVRTC has no cubin for the device.
    through_ptx: bool,
    wants_toolkit: bool,
    toolkit: Vec<PathBuf>,
}

pub(crate) fn describe() -> Result<(PathBuf, String)> {
    let (path, (major, minor)) = load().map_err(|why| Error::new(Cause::Unavailable, why))?;
    Ok((path.to_owned(), format!("{major}.{minor}")))
}

impl Nvrtc {
    pub(crate) fn find(wanted: CudaArch, toolkit_headers: bool) -> Result<Self> {
        let (api @ Compiler { path, version, .. }, arch) = choice::choose(wanted)?;
        let (through_ptx, arch) = (arch.is_ptx, CudaArch { is_ptx: false, ..arch });
        let toolkit = if toolkit_headers { toolkit_folders(path) } else { Vec::new() };
        Ok(Self { api, path, version, arch, through_ptx, wants_toolkit: toolkit_headers, toolkit })
    }

    fn has_prologues(&self) -> bool {
        self.arch.number >= prologue::FIRST_ARCH
    }

    fn compile(&self, job: &Job<'_>) -> Result<Compiled> {
        let mut options = vec![format!("-arch={}", self.arch)];
        // With host code gone, much is "declared but never used" through no fault of the user's.
        let fixed = [
            job.options.standard(),
            "-default-device",
            "-device-int128",
            "-DANYWARP_CUDA=1",
            "-diag-suppress=177,550",
        ];
        options.extend(fixed.map(String::from));
        options.extend(job.fast_math.then(|| "-use_fast_math".into()));
        options.extend(job.unit.forbids_fusing.then(|| "-fmad=false".into()));
        options.extend((job.options.flushes_to_zero && !job.fast_math).then(|| "-ftz=true".into()));
        options.extend(job.options.max_registers.map(|limit| format!("-maxrregcount={limit}")));
        options.extend(job.options.has_lines.then(|| "-lineinfo".into()));
        if job.reports_resources {
            options.push("--ptxas-options=-v".into());
            // ptxas doesn't run for what NVRTC finds in a cache of its own.
            options.extend((self.version >= (12, 9)).then(|| "--no-cache".into()));
        }
        let mut folders = vec![job.scratch.include(Root::Core), job.scratch.include(Root::Std)];
        folders.extend(job.unit.needs_vendor.then(|| cccl::gaps(job.scratch)));
        folders.extend(job.cccl.map(|it| it.include_dir(job.scratch)).transpose()?);
        folders.extend(self.toolkit.iter().cloned());
        folders.push(job.scratch.include(Root::Toolkit));
        options.extend(folders.iter().map(|folder| format!("-I{}", folder.display())));

        let kernels = job.unit.kernels.iter().map(|kernel| kernel.address.clone());
        let globals = job.unit.globals.iter().map(|global| format!("&{}", global.expression));
        let names = c_strings(kernels.chain(globals))?;
        let (text, options) = (c_strings([job.text.to_owned()])?, c_strings(options)?);
        let options: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        let mut compiled =
            Compiled { api: self.api, program: null_mut(), names, log: String::new() };
        // SAFETY: every string is a C string that outlives the call, and the counts are right.
        let status = unsafe {
            let name = c"<anywarp>".as_ptr();
            check((self.api.nvrtcCreateProgram)(
                &mut compiled.program,
                text[0].as_ptr(),
                name,
                0,
                null(),
                null(),
            ))?;
            for name in &compiled.names {
                check((self.api.nvrtcAddNameExpression)(compiled.program, name.as_ptr()))?;
            }
            (self.api.nvrtcCompileProgram)(compiled.program, options.len() as i32, options.as_ptr())
        };
        let log = compiled.text(self.api.nvrtcGetProgramLogSize, self.api.nvrtcGetProgramLog)?;
        compiled.log = job.scratch.tidy_log(&log);
        match status {
            NVRTC_ERROR_COMPILATION => Err(Error::new(Cause::Compile, &*compiled.log)),
            status => check(status).map_err(|error| error.note(&compiled.log)).map(|()| compiled),
        }
    }

    fn disassemble(&self, job: &Job<'_>, cubin: &[u8]) -> Result<String> {
        let roots = self.path.ancestors().skip(2).take(3).map(|root| root.join("bin"));
        let tool = find_program("nvdisasm".as_ref(), roots).ok_or_else(|| {
            let message = "nvdisasm was not found; put the CUDA toolkit's on PATH, \
                           or run `conda install -c conda-forge cuda-nvdisasm`";
            Error::new(Cause::Unavailable, message)
        })?;
        let file = job.scratch.write("code.cubin", cubin)?;
        run(std::process::Command::new(tool).arg("--print-code").arg(file), job.scratch)
            .map(|output| output.stdout)
    }
}

impl Toolchain for Nvrtc {
    fn dialect(&self) -> ((u32, u32), &[PathBuf]) {
        (self.version, &self.toolkit)
    }

    fn cccl(&self, named: Option<Cccl>) -> std::result::Result<Cccl, &'static str> {
        match self.toolkit.is_empty() {
            true => named
                .or_else(|| Cccl::installed().filter(|_| self.wants_toolkit))
                .ok_or(cccl::HOW_TO_INSTALL),
            false => named.ok_or(""),
        }
    }

    fn identity(&self) -> String {
        let headers = self
            .toolkit
            .iter()
            .flat_map(|folder| TOOLKIT_LANDMARKS.iter().map(|name| folder.join(name)));
        let stamps: Vec<_> =
            headers.chain([self.path.to_owned()]).map(|path| file_stamp(&path)).collect();
        format!("nvrtc {:?} {stamps:?}", self.version)
    }

    fn body(&self, unit: &Unit) -> String {
        if self.has_prologues() { prologue::add(unit) } else { emit::write(&unit.tokens) }
    }

    fn build(&self, job: &Job<'_>) -> Result<Object> {
        let compiled = self.compile(job)?;
        let cubin = compiled.bytes(self.api.nvrtcGetCUBINSize, self.api.nvrtcGetCUBIN)?;
        let ptx = compiled.text(self.api.nvrtcGetPTXSize, self.api.nvrtcGetPTX)?;
        let symbols = compiled.symbols()?;
        let starts =
            if self.has_prologues() { prologue::starts(&ptx, &symbols) } else { Vec::new() };
        let (image, tables) = match self.through_ptx {
            true => (ptx.into_bytes(), Some(cubin)),
            false => (cubin, None),
        };
        let tables = tables.map_or(Tables::InImage, Tables::Elf);
        Ok(Object { image, tables, symbols, starts, log: compiled.log.clone() })
    }

    fn list(&self, job: &Job<'_>, listing: Listing) -> Result<Option<String>> {
        match listing {
            Listing::Ptx => {
                self.compile(job)?.text(self.api.nvrtcGetPTXSize, self.api.nvrtcGetPTX).map(Some)
            }
            Listing::Isa => self
                .disassemble(
                    job,
                    &self
                        .compile(job)?
                        .bytes(self.api.nvrtcGetCUBINSize, self.api.nvrtcGetCUBIN)?,
                )
                .map(Some),
            Listing::LlvmIr => Ok(None),
        }
    }
}

type GetSize = unsafe extern "C" fn(nvrtcProgram, *mut usize) -> nvrtcResult;
type Get = unsafe extern "C" fn(nvrtcProgram, *mut c_char) -> nvrtcResult;

struct Compiled {
    api: Compiler,
    program: nvrtcProgram,
    names: Vec<CString>,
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

    fn symbols(&self) -> Result<Vec<String>> {
        let lower = |name: &CString| {
            let mut lowered = null();
            // SAFETY: on success the answer is a C string that lives as long as the program.
            unsafe {
                check((self.api.nvrtcGetLoweredName)(self.program, name.as_ptr(), &mut lowered))?;
                Ok(CStr::from_ptr(lowered).to_string_lossy().into_owned())
            }
        };
        self.names.iter().map(lower).collect()
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        // SAFETY: the program was created for this value alone, and isn't used again. NVRTC refuses
        // a null one with a status.
        unsafe { (self.api.nvrtcDestroyProgram)(&mut self.program) };
    }
}

fn check(status: nvrtcResult) -> Result<()> {
    let (cause, what) = match status {
        NVRTC_SUCCESS => return Ok(()),
        NVRTC_ERROR_OUT_OF_MEMORY => (Cause::OutOfMemory, "ran out of memory"),
        NVRTC_ERROR_INVALID_OPTION => (Cause::Invalid, "refused the target"),
        NVRTC_ERROR_BUILTIN_OPERATION_FAILURE => {
            (Cause::Unavailable, "can't find libnvrtc-builtins; install it beside NVRTC")
        }
        _ => (Cause::Driver, "failed"),
    };
    Err(Error::new(cause, format!("NVRTC {what} (status {})", status.0)).with_code(status.0 as i32))
}

/// The include folders of the installation that NVRTC came with, if it has them all.
fn toolkit_folders(library: &Path) -> Vec<PathBuf> {
    let library = library.canonicalize().unwrap_or_else(|_| library.to_owned());
    let targets = format!("targets/{}-linux/include", std::env::consts::ARCH);
    let layouts: [&[&str]; 3] = [
        &["include"],
        &[&targets],
        &["cuda_runtime/include", "cuda_cccl/include", "cuda_nvcc/include"],
    ];
    // The system's own include folder would shadow our stand-ins for the standard headers.
    let roots =
        library.ancestors().skip(2).take(2).filter(|root| !root.join("include/stdio.h").exists());
    let candidates = roots.flat_map(|root| {
        layouts.map(|layout| {
            let folders = layout
                .iter()
                .flat_map(|folder| [root.join(folder), root.join(folder).join("cccl")]);
            folders.filter(|folder| folder.is_dir()).collect::<Vec<_>>()
        })
    });
    let is_complete = |folders: &Vec<PathBuf>| {
        TOOLKIT_LANDMARKS
            .iter()
            .all(|name| folders.iter().any(|folder| folder.join(name).is_file()))
    };
    candidates.into_iter().find(is_complete).unwrap_or_default()
}
