//! The two passes over a CUDA or HIP file. clang lowers `<<<>>>`, and numbers templates and lambdas alike in both.

use crate::dependencies::{Written, merged};
use crate::items::items;
use crate::options::{Language, Options};
use crate::{FIRST_HEADERS, Toolkit, coverage, image, link, managed, mend, support};
use anywarp_code::Key;
use anywarp_compile::whole::{Compiler, respelled};
use anywarp_hal::{Cause, Error, Result};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

/// What both passes are told.
const ALWAYS: &[&str] = &[
    "-fdeclspec",
    "-w",
    // nvcc lets these pass.
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-non-pod-varargs",
    "-Wno-enum-constexpr-conversion",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-invalid-constexpr",
    "-fgpu-defer-diag",
    "-Xclang",
    "-fcuda-allow-variadic-functions",
    // This chooses the runtime's present way to launch a kernel.
    "-Xclang",
    "-target-sdk-version=12.0",
];

/// nvcc's macros.
const MACROS: &[&str] = &[
    "-D__NVCC__=1",
    "-D__CUDACC__=1",
    "-D__CUDACC_VER_MAJOR__=13",
    "-D__CUDACC_VER_MINOR__=0",
    "-D__CUDACC_VER_BUILD__=0",
    "-D__CUDA_API_VER_MAJOR__=13",
    "-D__CUDA_API_VER_MINOR__=0",
    "-D__CUDACC_EXTENDED_LAMBDA__=1",
    "-D__CUDACC_RELAXED_CONSTEXPR__=1",
    "-D__ANYWARP__=1",
];

/// How the host's flags start that change what a file's text means, and so must reach the device's pass too.
const SHARED_STARTS: &[&str] = &[
    "-D",
    "-U",
    "-I",
    "-i",
    "-Wp,",
    "-std",
    "-march",
    "-mavx",
    "-msse",
    "-mfma",
    "-mf16c",
    "-pthread",
    "-fopenmp",
    "-fno-exceptions",
    "-fno-rtti",
    "-fexceptions",
    "-frtti",
    "-fsigned-char",
    "-funsigned-char",
    "-fno-signed-char",
    "-fno-unsigned-char",
    "-fshort-",
    "-fno-short-",
    "-mms-bitfields",
    "-fwrapv",
    "-fno-strict-",
    "-fpack-struct",
    "-fms-",
    "-ftemplate-depth",
    "-fconstexpr-",
    "-fchar8_t",
    "-fno-char8_t",
    "-fno-access-control",
    "--sysroot",
    "--gcc-",
];

/// A respelling can uncover another error that respelling mends.
const MOST_REPAIRS: usize = 3;

/// Runs a command to its end. If it fails, the error's message is what it wrote to stderr.
pub(crate) fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let name = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output();
    let output = output
        .map_err(|error| Error::new(Cause::Unavailable, format!("can't run {name}: {error}")))?;
    match String::from_utf8_lossy(&output.stderr).trim() {
        _ if output.status.success() => Ok(output.stdout),
        "" => Err(Error::new(Cause::Compile, format!("{name} failed with {}", output.status))),
        log => Err(Error::new(Cause::Compile, log)),
    }
}

/// While source is text, a byte that isn't UTF-8 is the private-use character that is this much greater.
const STAND_INS: u32 = 0x10_fe00;

/// The byte that a character stands for, if it is a stand-in.
fn byte_behind(character: char) -> Option<u8> {
    u32::from(character).checked_sub(STAND_INS)?.try_into().ok()
}

/// Source as text, from which [`restored`] gives the same bytes. An escape wouldn't do in a raw string.
fn with_stand_ins(source: &[u8]) -> String {
    let stand_in = |byte: u8| char::from_u32(STAND_INS + u32::from(byte));
    let mut text = String::with_capacity(source.len());
    for chunk in source.utf8_chunks() {
        for character in chunk.valid().chars() {
            match byte_behind(character) {
                // The source's own use of such a character is kept byte by byte too.
                Some(_) => text.extend(character.to_string().bytes().filter_map(stand_in)),
                None => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().copied().filter_map(stand_in));
    }
    text
}

fn restored(text: &str) -> Vec<u8> {
    let mut source = Vec::with_capacity(text.len());
    for character in text.chars() {
        match byte_behind(character) {
            Some(byte) => source.push(byte),
            None => source.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    source
}

/// One file, and all that its passes need.
pub(crate) struct Passes<'a> {
    pub(crate) compiler: &'a Compiler,
    pub(crate) toolkit: &'a Toolkit,
    pub(crate) options: &'a Options,
    /// The architecture that the source sees.
    pub(crate) arch: u32,
    pub(crate) path: &'a Path,
    pub(crate) language: Language,
}

/// A file's device code.
pub(crate) struct DeviceCode {
    /// In LLVM's text form, before it was optimised.
    pub(crate) text: String,
    pub(crate) ptx: String,
    pub(crate) has_managed: bool,
}

impl Passes<'_> {
    /// What both passes are told of the language.
    fn add_common(&self, command: &mut Command) {
        let options = self.options;
        // Our headers need C++14.
        let standard = match options.standard.as_deref() {
            None => "gnu++17",
            Some("c++98" | "c++03" | "c++11" | "c++0x") => "c++14",
            Some("gnu++98" | "gnu++03" | "gnu++11" | "gnu++0x") => "gnu++14",
            Some(other) => other,
        };
        // The names of a file's static variables have its id in them, when it is to be linked.
        let id = Key::new(&[
            format!("{:?} {:?}", std::path::absolute(self.path), options.output).as_bytes()
        ])
        .file_name();
        command.args(ALWAYS).arg(format!("-std={standard}"));
        // clang's driver keeps the id from a pass that is for the host alone.
        let id = format!("-cuid={}", &id[..16]);
        command.args([&id, "-Xclang", &id]);
        command.args(options.is_relocatable.then_some("-fgpu-rdc"));
    }

    fn preprocessing(&self, is_device: bool) -> Vec<OsString> {
        let (options, include) = (self.options, self.toolkit.root.join("include"));
        let mut flags = Vec::from_iter(MACROS.iter().map(OsString::from));
        flags.push(format!("-D__CUDA_ARCH_LIST__={}0", self.arch).into());
        flags.extend(
            is_device
                .then(|| {
                    ["-U__CUDA_ARCH__".into(), format!("-D__CUDA_ARCH__={}0", self.arch).into()]
                })
                .into_iter()
                .flatten(),
        );
        flags.extend(options.is_relocatable.then(|| "-D__CUDACC_RDC__=1".into()));
        flags.extend(options.is_checked.then(|| "-D__CUDACC_DEBUG__=1".into()));
        flags.extend((self.language == Language::Hip).then(|| "-D__HIPCC__=1".into()));
        flags.extend([
            "-I".into(),
            include.join(FIRST_HEADERS).into(),
            "-include".into(),
            include.join("cuda_runtime.h").into(),
        ]);
        flags.extend(
            options.preprocessing.iter().cloned().chain(["-isystem".into(), include.into()]),
        );
        flags
    }

    /// Runs a pass, and returns what it writes to standard output. If clang refuses the file, it gets it respelled.
    fn run(&self, pass: &dyn Fn() -> Command, preprocessing: &[OsString]) -> Result<Vec<u8>> {
        let whole = |more: &[&str]| {
            output_of(pass().args(preprocessing).args(more).arg("-xcuda").arg(self.path))
        };
        let mut error = match whole(&["-ferror-limit=100", "-o", "-"]) {
            Err(error) if error.cause() == Cause::Compile => error,
            done => return done,
        };
        if error.to_string().contains("reference to __global__ function") {
            error = error.note("launching from device code is not supported; launch from the host");
        }
        let Ok(text) = whole(&["-E", "-o", "-"]) else { return Err(error) };
        let mut text = with_stand_ins(&text);
        for _ in 0..MOST_REPAIRS {
            let Some(new) = respelled(&text, &error.to_string()).ok().filter(|it| *it != text)
            else {
                break;
            };
            text = new;
            let path = self.compiler.write("respelled.cu", &restored(&text))?;
            // Told that a file is preprocessed, clang's host pass would forget the device's built-in functions.
            match output_of(pass().args(["-undef", "-o", "-"]).arg(path)) {
                Ok(output) => return Ok(output),
                Err(later) => error = later,
            }
        }
        Err(error)
    }

    fn device_command(&self) -> Command {
        let options = self.options;
        let mut command = self.compiler.reading(options.device(self.arch));
        self.add_common(&mut command);
        command.args(
            options
                .flushes_to_zero
                .unwrap_or(options.has_fast_math)
                .then_some("-fgpu-flush-denormals-to-zero"),
        );
        // A word with no dash is the value of the flag before it.
        let mut is_shared = false;
        command.args(options.host.iter().filter(|flag| {
            let text = flag.to_string_lossy();
            is_shared = if text.starts_with('-') {
                SHARED_STARTS.iter().any(|it| text.starts_with(it))
            } else {
                is_shared
            };
            is_shared
        }));
        command
    }

    /// `dependencies` are the flags that ask for a list of the headers.
    pub(crate) fn device(&self, dependencies: &[OsString]) -> Result<DeviceCode> {
        let (options, device) = (self.options, self.options.device(self.arch));
        let pass = || self.device_command();
        let mut flags = [&self.preprocessing(true), dependencies].concat();
        let mut text = String::from_utf8_lossy(&self.run(&pass, &flags)?).into_owned();
        let needs_help = |line: &str| {
            line.contains(" i128")
                && ["div ", "rem ", "tofp ", " fpto"].iter().any(|it| line.contains(it))
        };
        if text.lines().any(needs_help) {
            flags.extend(["-include".into(), "anywarp/ptx/wide_integers.h".into()]);
            text = String::from_utf8_lossy(&self.run(&pass, &flags)?).into_owned();
        }
        let text = mend::device(&text);
        let (mut ptx, managed) = (self.compiler.ptx(&text, device)?, managed::names(&text));
        let has_managed = !managed.is_empty();
        if has_managed {
            ptx = managed::redirect(&ptx, &managed)?;
        }
        if !options.is_relocatable {
            let remedy = "if another file defines it, compile both with -rdc=true";
            link::check_defined(items(&ptx).into_iter().filter(|it| it.has(".extern")), remedy)?;
        }
        Ok(DeviceCode { ptx: support::add(self.compiler, ptx)?, has_managed, text })
    }

    fn host_command(&self) -> Command {
        let mut command = self.compiler.command();
        command.args([
            "--cuda-host-only",
            "--cuda-path=/dev/null",
            "-nocudainc",
            "-nocudalib",
            "--no-offload-new-driver",
        ]);
        command.arg(format!("--cuda-gpu-arch=sm_{}", self.options.device(self.arch).arch));
        self.add_common(&mut command);
        command.args(self.host_flags());
        command
    }

    /// clang warns of other things than nvcc does, so no warning may stop a build. Nor could another compiler's
    /// linker read what clang writes for optimising at the link.
    fn host_flags(&self) -> impl Iterator<Item = &OsString> {
        self.options.host.iter().filter(|flag| {
            let starts = |it| flag.as_encoded_bytes().starts_with(str::as_bytes(it));
            starts("-Wp,") || !["-W", "-pedantic", "-flto", "-fno-fat-lto"].into_iter().any(starts)
        })
    }

    /// The preprocessor's output, or the list of headers.
    pub(crate) fn preprocessed(&self, dependencies: &[OsString]) -> Result<Vec<u8>> {
        let side = |mut command: Command, is_device| {
            command.args(self.preprocessing(is_device)).args(dependencies);
            output_of(command.args(["-E", "-o", "-", "-xcuda"]).arg(self.path))
        };
        if dependencies.is_empty() {
            return side(self.host_command(), false);
        }
        let (devices, written) = (side(self.device_command(), true)?, Written::by(dependencies));
        let hosts = side(self.host_command(), false)?;
        written.add_back()?;
        let are_rules = dependencies.iter().any(|it| it == "-M" || it == "-MM");
        Ok(if are_rules { merged(&hosts, &devices) } else { hosts })
    }

    /// The object file, which will be saved as `name`.
    pub(crate) fn object(&self, name: &Path, dependencies: &[OsString]) -> Result<Vec<u8>> {
        let coverage = match coverage::is_wanted(self.options) {
            true => coverage::runtime(self.compiler).map(|_| coverage::flags(name))?,
            false => Vec::new(),
        };
        let DeviceCode { ptx, has_managed, .. } = self.device(dependencies)?;
        let written = Written::by(dependencies);
        let code =
            self.compiler.write("device.code", &image::pack(&ptx, self.arch, has_managed))?;
        let pass = || {
            let mut command = self.host_command();
            command.args(["-Xclang", "-fcuda-include-gpubinary", "-Xclang"]).arg(&code);
            command.args(["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]).args(&coverage);
            command
        };
        let text = self.run(&pass, &[&self.preprocessing(false), dependencies].concat())?;
        written.add_back()?;
        let mut text = mend::host(&String::from_utf8_lossy(&text));
        if self.options.is_relocatable {
            text += &crate::link::host_symbols(&ptx);
        }
        mend::check_lambdas(&text, &ptx)?;
        if text.contains(mend::HOSTS_LONG_DOUBLE) {
            let flags =
                [self.preprocessing(true), vec!["-Xclang".into(), "-fdump-record-layouts".into()]];
            let layouts = self.run(&|| self.device_command(), &flags.concat())?;
            mend::check_long_doubles(&String::from_utf8_lossy(&layouts), &ptx)?;
        }
        let mut command = self.compiler.command();
        command.args(self.host_flags()).args(["-w", "-c", "-o", "-"]).args(&coverage);
        output_of(command.arg(self.compiler.write("host.ll", text.as_bytes())?))
    }
}
