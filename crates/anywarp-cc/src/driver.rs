//! Makes what a command line asks for, from its files.

use crate::options::{Goal, Input, Language, Options, is_linkers};
use crate::passes::Passes;
use crate::{ARCHITECTURES, LIBRARIES, Toolkit, coverage, dependencies, invalid};
use anywarp_compile::whole::Compiler;
use anywarp_hal::{Cause, Error, Result};
use std::ffi::OsString;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Build scripts read the release from the fourth line, and some look for the first line's start.
const VERSION: &str = concat!(
    "nvcc: NVIDIA (R) Cuda compiler driver's flags, taken by anywarp cc\n",
    "This is anywarp ",
    env!("CARGO_PKG_VERSION"),
    ", which is not NVIDIA's.\n",
    "It compiles with clang.\n",
    "Cuda compilation tools, release 13.0, V13.0.0\n",
);

/// One run of the compiler.
#[allow(missing_debug_implementations)]
pub struct Request<'a> {
    /// The flags and the files.
    pub arguments: Vec<OsString>,
    /// What the files are compiled against.
    pub toolkit: &'a Toolkit,
    /// Whether device code gets all of the checker's tests, as with `-G`.
    pub is_checked: bool,
    /// Gives the compute capability of this machine's device.
    pub native: &'a dyn Fn() -> u32,
    /// What `--help` prints.
    pub help: &'a str,
}

struct Driver<'a> {
    options: Options,
    toolkit: &'a Toolkit,
    compiler: Compiler,
    arch: u32,
}

fn print(text: &[u8]) -> Result<()> {
    std::io::stdout()
        .write_all(text)
        .map_err(|error| Error::new(Cause::Io, format!("can't write the output: {error}")))
}

/// The arguments, with those that nvcc or hipcc takes from its environment.
fn with_the_environments(arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    let from = |name| {
        let words = std::env::var_os(name).unwrap_or_default().to_str().and_then(shlex::split);
        let words = words.ok_or_else(|| {
            invalid(format!("{name} has a quote that never ends, or isn't UTF-8"))
        })?;
        Ok::<_, Error>(Vec::from_iter(words.into_iter().map(OsString::from)))
    };
    let parts = match arguments.iter().any(|it| it == "--hipcc") {
        true => [arguments, from("HIPCC_COMPILE_FLAGS_APPEND")?, from("HIPCC_LINK_FLAGS_APPEND")?],
        false => [from("NVCC_PREPEND_FLAGS")?, arguments, from("NVCC_APPEND_FLAGS")?],
    };
    Ok(parts.concat())
}

/// Carries out a request, and returns the exit status: 0, or that of the program if it was run.
pub fn run(request: Request<'_>) -> Result<i32> {
    let mut options = Options::parse(with_the_environments(request.arguments)?)?;
    options.is_checked |= request.is_checked;
    let root = request.toolkit.root.display();
    if options.is_verbose {
        // CMake finds the toolkit, its headers and the linker's command by these lines.
        let path = std::env::var("PATH").unwrap_or_default();
        eprintln!(
            "#$ TOP={root}\n#$ PATH={path}\n#$ INCLUDES=\"-I{root}/include\"\n#$ LIBRARIES=\"-L{root}/lib64\""
        );
    }
    match options.goal {
        Goal::Version => print(VERSION.as_bytes())?,
        Goal::Help => print(request.help.as_bytes())?,
        Goal::Architectures(start) => print(
            String::from_iter(ARCHITECTURES.iter().map(|it| format!("{start}{it}\n"))).as_bytes(),
        )?,
        _ => {
            let arch = options.arch(request.native);
            return Driver { options, toolkit: request.toolkit, compiler: Compiler::find()?, arch }
                .make();
        }
    }
    Ok(0)
}

impl Driver<'_> {
    /// Each file, with its language unless only the linker reads it.
    fn files(&self) -> impl Iterator<Item = (&Path, Option<Language>)> {
        self.options.inputs.iter().filter_map(|it| match it {
            Input::File(path, preceding) => {
                Some((&**path, self.options.language_of(path, *preceding)))
            }
            Input::Flag(_) => None,
        })
    }

    /// Where the result goes: to what `-o` names, or else to this name. That is never one of the inputs.
    fn output(&self, usual: &Path) -> Result<PathBuf> {
        let Options { output, output_folder, .. } = &self.options;
        let path = output.clone().unwrap_or(output_folder.clone().unwrap_or_default().join(usual));
        match self.files().any(|it| same_file::is_same_file(it.0, &path).unwrap_or(false)) {
            true => Err(invalid(format!(
                "{} is an input, and would be overwritten; give -o another name",
                path.display()
            ))),
            false => Ok(path),
        }
    }

    fn make(&self) -> Result<i32> {
        let (options, goal) = (&self.options, self.options.goal);
        // Build scripts ask which compiler the host's is in this way.
        if options.host.iter().any(|it| {
            ["--version", "-dumpversion", "-dumpfullversion"].iter().any(|flag| it == flag)
        }) {
            return self.execute(self.host().args(&options.host)).map(|()| 0);
        }
        if let Some((missing, _)) = self.files().find(|it| !it.0.exists()) {
            return Err(Error::new(Cause::Io, format!("there is no file {}", missing.display())));
        }
        let sources = Vec::from_iter(self.files().filter_map(|it| Some((it.0, it.1?))));
        let is_for_each = matches!(goal, Goal::Object | Goal::DeviceCode(_) | Goal::Preprocessed);
        if self.files().next().is_none() || is_for_each && sources.is_empty() {
            return Err(invalid(
                "there are no files to compile; name a .cu, .hip, .cpp or .c file, or say what one is with -x",
            ));
        }
        let unknown = self.files().find(|it| it.1.is_none() && !is_linkers(it.0));
        if let Some((unknown, _)) = unknown.filter(|_| is_for_each) {
            return Err(invalid(format!(
                "the language of {} isn't known; say it with -x",
                unknown.display()
            )));
        }
        if is_for_each && sources.len() > 1 && options.output.is_some() {
            return Err(invalid(
                "-o names one file, and there are several to compile; use --output-directory",
            ));
        }
        if is_for_each {
            return sources
                .into_iter()
                .try_for_each(|(path, language)| self.make_one(path, language))
                .map(|()| 0);
        }
        if goal == Goal::DeviceLink {
            let empty = self.compiler.write("empty.c", b"typedef int nothing;\n")?;
            return self
                .compile(&empty, Language::C, &self.output("a_dlink.o".as_ref())?, &[])
                .map(|()| 0);
        }
        let output = self.output(if goal == Goal::Archive { "a.a" } else { "a.out" }.as_ref())?;
        let mut inputs = options.inputs.clone();
        for (number, input) in inputs.iter_mut().enumerate() {
            let Input::File(path, preceding) = input else { continue };
            let Some(language) = options.language_of(path, *preceding) else { continue };
            let stem = path.file_stem().unwrap_or_default().display();
            // Of several sources, each has a file of dependencies to itself, which is named as g++ names it.
            let list = match sources.len() {
                1 => output.with_extension("d"),
                _ => format!("{}-{stem}.d", output.with_extension("").display()).into(),
            };
            let object = self.compiler.path(&format!("{number}-{stem}.o"));
            let dependencies = dependencies::flags(&options.dependencies, &output, &list);
            if coverage::is_wanted(options) && !options.is_dry_run {
                // A compiler names the files of coverage after the object, and they must outlast this run.
                let beside = PathBuf::from(format!("{}-{stem}.anywarp-o", output.display()));
                self.compile(path, language, &beside, &dependencies)?;
                let moved =
                    std::fs::copy(&beside, &object).and_then(|_| std::fs::remove_file(&beside));
                moved.map_err(|error| {
                    Error::new(Cause::Io, format!("can't move {}: {error}", beside.display()))
                })?;
            } else {
                self.compile(path, language, &object, &dependencies)?;
            }
            *path = object;
        }
        match goal {
            Goal::Archive => self.archive(inputs, &output).map(|()| 0),
            _ => self.link(inputs, &output),
        }
    }

    fn passes<'a>(&'a self, path: &'a Path, language: Language) -> Option<Passes<'a>> {
        let Self { options, toolkit, compiler, arch } = self;
        matches!(language, Language::Cuda | Language::Hip).then_some(Passes {
            compiler,
            toolkit,
            options,
            arch: *arch,
            path,
            language,
        })
    }

    fn save(&self, path: &Path, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
        if self.options.is_verbose {
            eprintln!("#$ anywarp -arch compute_{} -o {path:?}", self.arch);
        }
        if self.options.is_dry_run {
            return Ok(());
        }
        if path == Path::new("-") {
            return print(&make()?);
        }
        std::fs::write(path, make()?).map_err(|error| {
            Error::new(Cause::Io, format!("can't write {}: {error}", path.display()))
        })
    }

    /// The flags that ask for a list of headers, for a pass that writes to standard output.
    fn dependencies(&self, output: &Path) -> Vec<OsString> {
        dependencies::flags(&self.options.dependencies, output, &output.with_extension("d"))
    }

    fn make_one(&self, path: &Path, language: Language) -> Result<()> {
        let named = |extension| {
            self.output(&Path::new(path.file_name().unwrap_or_default()).with_extension(extension))
        };
        match (self.options.goal, self.passes(path, language)) {
            (Goal::DeviceCode(extension), Some(passes)) => {
                let output = named(extension)?;
                self.save(&output, || {
                    Ok(passes.device(&self.dependencies(&output))?.ptx.into_bytes())
                })
            }
            (Goal::DeviceCode(_), None) => Err(invalid(format!(
                "{} has no device code; say that it has with -x cu",
                path.display()
            ))),
            (Goal::Preprocessed, Some(passes)) => {
                let dependencies = self.dependencies(&named("o")?);
                let text = || passes.preprocessed(&dependencies);
                if self.options.output.is_some() {
                    self.save(&named("")?, text)
                } else {
                    print(&text()?)
                }
            }
            (Goal::Preprocessed, None) => {
                let mut command = self.host_compiler(path, language);
                let output = self.options.output.is_some().then(|| named("")).transpose()?;
                self.execute(
                    command
                        .arg("-E")
                        .args(&self.options.dependencies)
                        .args(output.iter().flat_map(|it| ["-o".as_ref(), &**it])),
                )
            }
            _ => {
                named("o").and_then(|it| self.compile(path, language, &it, &self.dependencies(&it)))
            }
        }
    }

    fn compile(
        &self,
        path: &Path,
        language: Language,
        object: &Path,
        dependencies: &[OsString],
    ) -> Result<()> {
        match self.passes(path, language) {
            Some(passes) => self.save(object, || passes.object(object, dependencies)),
            None => self.execute(
                self.host_compiler(path, language)
                    .args(dependencies)
                    .args(["-c", "-o"])
                    .arg(object),
            ),
        }
    }

    /// The compiler for files with no device code, and the linker: as with nvcc, the system's own.
    fn host(&self) -> Command {
        let chosen =
            self.options.host_compiler.clone().or(std::env::var_os("NVCC_CCBIN").map(Into::into));
        let usual = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
            .map(|it| it.join("c++"))
            .find(|it| it.is_file());
        match chosen.map(|it| if it.is_dir() { it.join("g++") } else { it }).or(usual) {
            Some(program) => Command::new(program),
            None => self.clang_as_host(),
        }
    }

    fn clang_as_host(&self) -> Command {
        let mut command = self.compiler.command();
        command.arg("--driver-mode=g++");
        command
    }

    fn host_compiler(&self, path: &Path, language: Language) -> Command {
        let (mut command, options, is_c) = (self.host(), &self.options, language == Language::C);
        command.args(
            options
                .standard
                .iter()
                .filter(|it| it.contains("++") != is_c)
                .map(|it| format!("-std={it}")),
        );
        command
            .args(["-D__NVCC__=1", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0"])
            .args(&options.preprocessing);
        command.arg("-isystem").arg(self.toolkit.root.join("include")).args(&options.host);
        command.arg(if is_c { "-xc" } else { "-xc++" }).arg(path);
        command
    }

    /// Runs a tool, whose messages go to the user as they are.
    fn execute(&self, command: &mut Command) -> Result<()> {
        let name = command.get_program().display().to_string();
        if self.options.is_verbose {
            let words = command.get_args().map(|it| it.to_string_lossy());
            let words = words.map(|it| {
                if it.starts_with("-L") || it.contains(' ') {
                    format!(" \"{it}\"")
                } else {
                    format!(" {it}")
                }
            });
            eprintln!("#$ {name}{}", String::from_iter(words));
        }
        match if self.options.is_dry_run { return Ok(()) } else { command.status() } {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(Error::new(Cause::Compile, format!("{name} failed with {status}"))),
            Err(error) => Err(Error::new(Cause::Unavailable, format!("can't run {name}: {error}"))),
        }
    }

    fn archive(&self, inputs: Vec<Input>, output: &Path) -> Result<()> {
        // `ar` would add to an archive that is there, so it makes a new one elsewhere.
        let new = self.compiler.path("new.a");
        let objects = inputs
            .into_iter()
            .filter_map(|it| if let Input::File(path, _) = it { Some(path) } else { None });
        self.execute(Command::new("ar").arg("qcs").arg(&new).args(objects))?;
        self.save(output, || {
            std::fs::read(&new)
                .map_err(|error| Error::new(Cause::Io, format!("ar left no archive: {error}")))
        })
    }

    fn link(&self, inputs: Vec<Input>, output: &Path) -> Result<i32> {
        let (options, Toolkit { root, command: library }) = (&self.options, self.toolkit);
        // Code that clang has compiled for OpenMP needs clang's runtime, which serves g++'s code too.
        let is_openmp = |it: &OsString| it == "-fopenmp" || it == "-lgomp";
        let has_openmp = options.host.iter().any(is_openmp)
            || inputs.iter().any(|it| matches!(it, Input::Flag(flag) if is_openmp(flag)));
        let mut command = if has_openmp { self.clang_as_host() } else { self.host() };
        command
            .args(has_openmp.then_some(["-w", "-fopenmp"]).into_iter().flatten())
            .arg("-o")
            .arg(output);
        let is_ours = |flag: &OsString| {
            flag.to_str()
                .and_then(|it| it.strip_prefix("-l"))
                .is_some_and(|it| LIBRARIES.contains(&it))
        };
        command.args(inputs.into_iter().filter_map(|input| match input {
            Input::File(path, _) => Some(path.into()),
            Input::Flag(flag) => Some(flag).filter(|it| !is_ours(it) && !is_openmp(it)),
        }));
        // Objects that the host's own compiler has made don't need it, so it may be missing.
        command.args(
            coverage::is_wanted(options).then(|| coverage::runtime(&self.compiler).ok()).flatten(),
        );
        // The program finds the library where the command is installed, or else beside itself.
        command
            .args(&options.host)
            .arg(OsString::from_iter(["-L".as_ref(), root.join("lib64").as_os_str()]));
        command.args([
            "-Wl,-l:anywarp",
            "-lstdc++",
            "-lm",
            "-lpthread",
            "-ldl",
            "-Wl,--enable-new-dtags",
        ]);
        // This adds nothing, but CMake learns from it that programs need the runtime.
        command.args(["-Wl,--push-state,--as-needed", "-lcudart_static", "-Wl,--pop-state"]);
        for folder in [library.parent().unwrap_or(root), &root.join("bin"), "$ORIGIN".as_ref()] {
            command.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(folder);
        }
        self.execute(&mut command)?;
        if !options.runs || options.is_dry_run {
            return Ok(0);
        }
        let status =
            Command::new(Path::new(".").join(output)).args(&options.run_arguments).status();
        Ok(status
            .map_err(|error| {
                Error::new(Cause::Io, format!("can't run {}: {error}", output.display()))
            })?
            .code()
            .unwrap_or(1))
    }
}
