//! Reads nvcc's flags, and hipcc's.
//!
//! One that isn't listed here goes to the host's compiler, which refuses what it doesn't know.

use crate::invalid;
use crate::options::{Goal, Input, Language, Options};
use anywarp_hal::Result;
use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// Flags that change no result: they are for NVIDIA's own tools or for speed, concern warnings, or allow what
/// clang always does. One that takes a value ends with `=`.
const HARMLESS: &str = "expt-relaxed-constexpr expt-extended-lambda extended-lambda generate-line-info lineinfo \
    forward-unknown-to-host-compiler forward-unknown-to-host-linker forward-unknown-opts m64 keep save-temps \
    allow-unsupported-compiler Wno-deprecated-gpu-targets Wno-deprecated-declarations Wreorder restrict \
    Wdefault-stream-launch Wmissing-launch-bounds Wext-lambda-captures-this resource-usage res-usage dlto \
    dlink-time-opt no-compress source-in-ptx src-in-ptx display-error-number err-no no-host-device-move-forward \
    extra-device-vectorization no-align-double device-int128 builtin-move-forward= builtin-initializer-list= \
    threads= t= Werror= maxrregcount= prec-div= prec-sqrt= cudart= cudadevrt= gpu-code= code= compress-mode= \
    diag-suppress= diag-warn= diag-error= Xcudafe= Xfatbin= fatbin-options= Xnvlink= nvlink-options= keep-dir= \
    split-compile= dopt= static-global-template-stub= device-entity-has-hidden-visibility= frandom-seed= \
    optimization-info= opt-info= Ofast-compile= Ofc= hip-link offload-compress rocm-path= hip-path= \
    munsafe-fp-atomics mno-unsafe-fp-atomics mcumode mno-wavefrontsize64 gpu-max-threads-per-block= \
    objdir-as-tempdir objtemp libdevice-directory= ldir= mllvm=";

/// Flags whose meaning we can't give, each with the remedy.
const REFUSED: &[(&str, &str)] = &[
    (
        "cuda optix-ir ltoir emit-llvm genco cuda-device-only offload-device-only",
        "it makes a file for a vendor's own tools; use --ptx or -c",
    ),
    ("mwavefrontsize64", "a program's warps have 32 lanes on every device"),
    (
        "Xarch_host Xarch_device",
        "a flag can't be kept to one side; give it to both, or leave it out",
    ),
    ("m32", "programs have 64 bits"),
    ("Xcicc", "it is for NVIDIA's compiler; leave it out"),
];

/// How the options of NVIDIA's assembler start that change no result.
const HARMLESS_TO_ASSEMBLER: &str = "v verbose O opt-level w W disable-warnings dlcm def-load-cache dscm maxrregcount suppress- \
    register-usage allow-expensive-optimizations lineinfo";

/// Flags of one letter, whose value may follow at once.
const JOINED: &str = "IDULlOox";

/// Files of options can name each other.
const MOST_FILES: usize = 64;

/// The part of `text` from an offset at which, or before which, an ASCII character stands.
fn part(text: &OsStr, range: impl std::slice::SliceIndex<[u8], Output = [u8]>) -> OsString {
    // SAFETY: the bytes are an `OsStr`'s, cut only beside ASCII characters.
    unsafe { OsStr::from_encoded_bytes_unchecked(&text.as_encoded_bytes()[range]) }.into()
}

/// nvcc's lists have commas between their items, except in quotes or after a backslash.
fn items(list: OsString) -> Vec<OsString> {
    let Some(text) = list.to_str() else { return vec![list] };
    let (mut all, mut is_quoted) = (vec![String::new()], false);
    for c in text.chars() {
        is_quoted ^= c == '"';
        let last = all.len() - 1;
        match c {
            ',' if all[last].ends_with('\\') => {
                all[last] = format!("{},", all[last].trim_end_matches('\\'))
            }
            ',' if !is_quoted => all.push(String::new()),
            _ => all[last].push(c),
        }
    }
    all.into_iter().filter(|it| !it.is_empty()).map(Into::into).collect()
}

/// nvcc hands these to a shell.
fn words(list: OsString) -> Vec<OsString> {
    let split = |it: OsString| {
        it.to_str()
            .and_then(shlex::split)
            .map_or(vec![it], |it| it.into_iter().map(Into::into).collect())
    };
    let is_linkers = |it: &OsString| it.as_encoded_bytes().starts_with(b"-Wl,");
    split(list)
        .into_iter()
        .flat_map(|it| {
            if is_linkers(&it) {
                vec![it.to_string_lossy().replace("\\,", ",").into()]
            } else {
                items(it)
            }
        })
        .collect()
}

/// The number in a name such as `sm_80`, `compute_90a` or `native`.
fn architecture(name: &str) -> Result<u32> {
    let digits =
        name.split_once('_').filter(|it| ["sm", "compute", "lto"].contains(&it.0)).map(|it| it.1);
    match digits.and_then(|it| it.trim_end_matches(['a', 'f']).parse().ok()) {
        _ if name == "native" => Ok(0),
        _ if name.starts_with("all") || name.starts_with("gfx") => Ok(80),
        Some(number @ (30..=69 | 70 | 72 | 75 | 80 | 86 | 87 | 89 | 90..=200)) => Ok(number),
        _ => Err(invalid(format!("{name:?} is not an architecture; use one such as sm_80"))),
    }
}

/// One flag that is being read.
struct Flag<'a> {
    whole: OsString,
    /// With no dashes or value.
    name: String,
    joined: Option<OsString>,
    rest: &'a mut VecDeque<OsString>,
}

impl Flag<'_> {
    fn value(&mut self) -> Result<OsString> {
        let value = self.joined.take().or_else(|| self.rest.pop_front());
        value.ok_or_else(|| invalid(format!("{} needs a value", self.whole.display())))
    }

    fn text(&mut self) -> Result<String> {
        self.value().map(|it| it.to_string_lossy().into_owned())
    }

    fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        choices.iter().find(|it| it.0 == text).map(|it| it.1).ok_or_else(|| {
            let names = Vec::from_iter(choices.iter().map(|it| it.0)).join(", ");
            invalid(format!("-{} can't be {text:?}; use one of {names}", self.name))
        })
    }

    fn boolean(&mut self) -> Result<bool> {
        self.choice(&[("true", true), ("false", false), ("1", true), ("0", false)])
    }
}

impl Options {
    pub(crate) fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Self> {
        Self::parse_with(Self::default(), arguments)
    }

    /// The same, where `options` hold before the first flag.
    pub(crate) fn parse_with(
        mut options: Self,
        arguments: impl IntoIterator<Item = OsString>,
    ) -> Result<Self> {
        let (mut rest, mut files) = (VecDeque::from_iter(arguments), 0);
        while let Some(whole) = rest.pop_front() {
            let bytes = whole.as_encoded_bytes();
            if bytes.starts_with(b"@") {
                rest.push_front(part(&whole, 1..));
                rest.push_front("-optf".into());
                continue;
            }
            let dashes = bytes.iter().take(2).take_while(|&&it| it == b'-').count();
            if dashes == 0 {
                options.inputs.push(Input::File(whole.into(), options.language));
                continue;
            }
            let end = bytes.iter().position(|&it| it == b'=');
            let name =
                part(&whole, dashes..end.unwrap_or(bytes.len())).to_string_lossy().into_owned();
            let mut flag =
                Flag { name, joined: end.map(|at| part(&whole, at + 1..)), whole, rest: &mut rest };
            files += usize::from(matches!(&*flag.name, "optf" | "options-file"));
            if files > MOST_FILES {
                return Err(invalid(format!(
                    "there are more than {MOST_FILES} files of options; do they name each other?"
                )));
            }
            if !options.take(&mut flag)? {
                options.take_other(flag, dashes)?;
            }
        }
        Ok(options)
    }

    /// Takes a flag whose value is joined to it, or else hands it to the host's compiler.
    fn take_other(&mut self, mut flag: Flag<'_>, dashes: usize) -> Result<()> {
        let length = match flag.name.chars().next() {
            _ if flag.name.starts_with("isystem") => "isystem".len(),
            Some('t') if flag.name[1..].parse::<u32>().is_ok() => 1,
            Some(letter) if dashes == 1 && JOINED.contains(letter) => 1,
            _ => {
                match flag.name.starts_with("Wl,") {
                    true => self.inputs.push(Input::Flag(flag.whole)),
                    false => self.add_for_host(flag.whole),
                }
                return Ok(());
            }
        };
        flag.name.truncate(length);
        flag.joined = Some(part(&flag.whole, dashes + length..));
        self.take(&mut flag).map(drop)
    }

    fn list(&self, flag: &mut Flag<'_>) -> Result<Vec<OsString>> {
        flag.value().map(|it| if self.has_no_lists { vec![it] } else { items(it) })
    }

    fn add_preprocessing(&mut self, name: &str, flag: &mut Flag<'_>) -> Result<()> {
        for item in self.list(flag)? {
            // A vendor's toolkit may have other libraries' headers that are needed, but ours must come first.
            let has = |header| Path::new(&item).join(header).exists();
            let is_vendors = matches!(name, "-I" | "-isystem")
                && (has("crt/host_config.h") || has("hip/hip_version.h"));
            self.preprocessing.extend([if is_vendors { "-idirafter" } else { name }.into(), item]);
        }
        Ok(())
    }

    /// Those that ask for dependencies are kept apart, since the host's compiler doesn't know the output's name.
    fn add_for_host(&mut self, word: OsString) {
        let is_any = |word: &OsString, all: &str| all.split(' ').any(|it| word == it);
        let is_value = self.dependencies.last().is_some_and(|it| is_any(it, "-MF -MT -MQ"));
        let starts = |start: &&str| word.as_encoded_bytes().starts_with(start.as_bytes());
        if is_value || is_any(&word, "-MD -MMD -MP -MF -MT -MQ") {
            self.dependencies.push(word);
        } else if let Some(name) = ["-MF", "-MT", "-MQ"].into_iter().find(starts) {
            self.dependencies.extend([name.into(), part(&word, name.len()..)]);
        } else if starts(&"-Wp,-M") {
            // To the preprocessor itself, these two are followed by their file.
            for item in items(part(&word, "-Wp,".len()..)) {
                let has_file = is_any(&item, "-MD -MMD");
                self.add_for_host(item);
                self.dependencies.extend(has_file.then(|| "-MF".into()));
            }
        } else {
            self.host.push(word);
        }
    }

    fn add_linking(&mut self, start: &str, flag: &mut Flag<'_>) -> Result<()> {
        let joined = |it| Input::Flag(OsString::from_iter([start.into(), it]));
        self.list(flag).map(|all| self.inputs.extend(all.into_iter().map(joined)))
    }

    /// Returns false if the flag isn't one of nvcc's or hipcc's own.
    fn take(&mut self, flag: &mut Flag<'_>) -> Result<bool> {
        let name = flag.name.clone();
        match &*name {
            // As with any compiler, the flag that stops earliest wins.
            "c" | "compile" if matches!(self.goal, Goal::Preprocessed | Goal::DeviceCode(_)) => {}
            "c" | "compile" => self.goal = Goal::Object,
            "dc" | "device-c" => (self.goal, self.is_relocatable) = (Goal::Object, true),
            "dw" | "device-w" => (self.goal, self.is_relocatable) = (Goal::Object, false),
            "ptx" => self.goal = Goal::DeviceCode("ptx"),
            "cubin" => self.goal = Goal::DeviceCode("cubin"),
            "fatbin" => self.goal = Goal::DeviceCode("fatbin"),
            "lib" => self.goal = Goal::Archive,
            "link" => self.goal = Goal::Program,
            "dlink" | "device-link" => self.goal = Goal::DeviceLink,
            "E" | "preprocess" => self.goal = Goal::Preprocessed,
            "V" | "version" => self.goal = Goal::Version,
            "h" | "help" => self.goal = Goal::Help,
            "list-gpu-code" | "code-ls" => self.goal = Goal::Architectures("sm_"),
            "list-gpu-arch" | "arch-ls" => self.goal = Goal::Architectures("compute_"),
            "run" => self.runs = true,
            "run-args" => self.run_arguments.extend(items(flag.value()?)),
            "v" | "verbose" => self.is_verbose = true,
            "dryrun" => (self.is_verbose, self.is_dry_run) = (true, true),
            "hipcc" => (self.is_hipcc, self.has_no_lists) = (true, true),

            "o" | "output-file" => self.output = Some(flag.value()?.into()),
            "odir" | "output-directory" => self.output_folder = Some(flag.value()?.into()),
            "optf" | "options-file" => {
                for path in items(flag.value()?).into_iter().rev() {
                    let unreadable = |why: &dyn std::fmt::Display| {
                        invalid(format!("can't read the options in {}: {why}", path.display()))
                    };
                    let bytes = std::fs::read(&path).map_err(|it| unreadable(&it))?;
                    let text = anywarp_code::text::decode(&bytes)
                        .ok_or_else(|| unreadable(&"it isn't text"))?;
                    let words = shlex::split(&text.replace('\r', ""))
                        .ok_or_else(|| unreadable(&"a quote never ends"))?;
                    words.into_iter().rev().for_each(|it| flag.rest.push_front(it.into()));
                }
            }
            "x" => {
                let all = [
                    ("cu", Some(Language::Cuda)),
                    ("cuda", Some(Language::Cuda)),
                    ("hip", Some(Language::Hip)),
                    ("c++", Some(Language::Cpp)),
                    ("c", Some(Language::C)),
                    ("none", None),
                ];
                self.language = flag.choice(&all)?;
            }

            "I" | "include-path" => self.add_preprocessing("-I", flag)?,
            "isystem" | "system-include" => self.add_preprocessing("-isystem", flag)?,
            "iquote" | "idirafter" => self.add_preprocessing(&format!("-{name}"), flag)?,
            "include" | "pre-include" => self.add_preprocessing("-include", flag)?,
            "D" | "define-macro" => self.add_preprocessing("-D", flag)?,
            "U" | "undefine-macro" => self.add_preprocessing("-U", flag)?,
            "default-stream" => {
                if flag.choice(&[("legacy", false), ("null", false), ("per-thread", true)])? {
                    self.preprocessing.push("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1".into());
                }
            }
            "fgpu-default-stream" => flag.rest.push_front(
                format!("-default-stream={}", flag.joined.take().unwrap_or_default().display())
                    .into(),
            ),
            "M" | "generate-dependencies" | "MM" | "generate-nonsystem-dependencies" => {
                self.goal = Goal::Preprocessed;
                self.dependencies.push(
                    if name.contains("MM") || name.contains("nonsystem") { "-MM" } else { "-M" }
                        .into(),
                );
            }
            "MD" | "generate-dependencies-with-compile" => self.dependencies.push("-MD".into()),
            "MMD" | "generate-nonsystem-dependencies-with-compile" => {
                self.dependencies.push("-MMD".into())
            }
            "MP" | "generate-dependency-targets" => self.dependencies.push("-MP".into()),
            "MF" | "dependency-output" => self.dependencies.extend(["-MF".into(), flag.value()?]),
            "MT" | "dependency-target-name" => {
                self.dependencies.extend(["-MT".into(), flag.value()?])
            }
            "MQ" => self.dependencies.extend(["-MQ".into(), flag.value()?]),

            "L" | "library-path" => self.add_linking("-L", flag)?,
            "l" | "library" => self.add_linking("-l", flag)?,
            "shared" => self.inputs.push(Input::Flag("-shared".into())),
            "Xlinker" | "linker-options" => {
                let all =
                    flag.value().map(|it| if self.has_no_lists { vec![it] } else { words(it) })?;
                self.inputs.extend(
                    all.into_iter().flat_map(|it| ["-Xlinker".into(), it]).map(Input::Flag),
                );
            }
            "Xcompiler" | "compiler-options" => {
                words(flag.value()?).into_iter().for_each(|it| self.add_for_host(it))
            }
            "ccbin" | "compiler-bindir" => self.host_compiler = Some(flag.value()?.into()),
            "std" => self.standard = Some(flag.text()?),
            "O" if self.is_hipcc && flag.joined.is_none() => self.host.push("-O".into()),
            "O" | "optimize" => self.host.push(format!("-O{}", flag.text()?).into()),
            "g" | "debug" => self.host.push("-g".into()),
            "pg" | "profile" => self.host.push("-pg".into()),
            "w" | "disable-warnings" => self.host.push("-w".into()),
            "Werror" if self.is_hipcc => return Ok(false),

            "arch" | "gpu-architecture" | "offload-arch" | "amdgpu-target" => {
                flag.text()?
                    .split(',')
                    .try_for_each(|it| architecture(it).map(|it| self.architectures.push(it)))?;
            }
            "gencode" | "generate-code" => {
                let text = flag.text()?.replace(['"', '\\'], "");
                let named = text.split(',').find_map(|it| it.strip_prefix("arch="));
                self.architectures.push(architecture(named.unwrap_or(&text))?);
            }
            "rdc" | "relocatable-device-code" => self.is_relocatable = flag.boolean()?,
            "fgpu-rdc" | "fno-gpu-rdc" => self.is_relocatable = name == "fgpu-rdc",
            "G" | "device-debug" => self.is_checked = true,
            "use_fast_math" | "use-fast-math" => self.has_fast_math = true,
            "ftz" => self.flushes_to_zero = Some(flag.boolean()?),
            "fgpu-flush-denormals-to-zero" => self.flushes_to_zero = Some(true),
            "fno-gpu-flush-denormals-to-zero" => self.flushes_to_zero = Some(false),
            "fmad" => self.forbids_fusing = !flag.boolean()?,
            "ffp-contract" if self.is_hipcc => {
                self.forbids_fusing = flag.joined.as_ref().is_some_and(|it| it == "off");
                return Ok(false);
            }
            "default-device" | "device-as-default-execution-space" => self.is_all_device = true,
            "Xptxas" | "ptxas-options" => {
                for word in words(flag.value()?) {
                    let text = word.to_string_lossy();
                    let is_harmless = |it| text.trim_start_matches('-').starts_with(it);
                    match text.trim_start_matches('-').strip_prefix("fmad=") {
                        Some(fuses) => self.forbids_fusing = fuses == "false",
                        None if !text.starts_with('-')
                            || HARMLESS_TO_ASSEMBLER.split_whitespace().any(is_harmless) => {}
                        None => {
                            return Err(invalid(format!(
                                "NVIDIA's assembler isn't run, so {text} can't be given to it; leave it out"
                            )));
                        }
                    }
                }
            }
            _ => {
                if let Some((_, why)) =
                    REFUSED.iter().find(|it| it.0.split(' ').any(|it| it == name))
                {
                    return Err(invalid(format!(
                        "{} is not supported: {why}",
                        flag.whole.display()
                    )));
                }
                let Some(found) =
                    HARMLESS.split_whitespace().find(|it| it.trim_end_matches('=') == name)
                else {
                    return Ok(false);
                };
                if found.ends_with('=') {
                    flag.value()?;
                }
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn parse(line: &str) -> Result<Options> {
        Options::parse(shlex::split(line).unwrap().into_iter().map(Into::into))
    }

    #[test]
    fn every_spelling_of_a_flag_means_the_same() {
        for spellings in [
            &["-Ia -Ib", "-I a,b", "-I=a --include-path b", "--include-path=a,b"][..],
            &["-DA=1", "-D A=1", "--define-macro=A=1"],
            &["-O3", "-O 3", "--optimize=3", "-Xcompiler -O3"],
            &["-isystem=a", "-isystem a", "-isystema"],
            &["-Xcompiler -a,-b", "-Xcompiler='-a -b'", "--compiler-options -a -b"],
            &[
                "-arch=sm_86",
                "-arch compute_86",
                "-gencode arch=compute_86,code=sm_86",
                "--generate-code=arch=compute_86,code=[compute_86,sm_86]",
            ],
            &["-dc", "-c -rdc=true", "--compile -fgpu-rdc"],
            &["-fmad=false", "--fmad false", "-Xptxas -v,--fmad=false"],
            &[
                "-MD -MF a -g",
                "-Xcompiler -MD,-MF,a,-g",
                "-Xcompiler -MD,-MFa,-g",
                "-MD -MFa -g",
                "-Wp,-MD,a -g",
                "-Xcompiler -MD -Xcompiler -MF -Xcompiler a -g",
            ],
            &["-MMD -MF a -MP -MT b", "-Wp,-MMD,a,-MP -Wp,-MT,b"],
            &["-E", "-c -E", "-E -c"],
            &["-ftz=false", "-fgpu-flush-denormals-to-zero -fno-gpu-flush-denormals-to-zero"],
            &["", "-objtemp -ldir a -fgpu-rdc -fno-gpu-rdc -mllvm -amdgpu-early-inline-all=true"],
            &["", "-lineinfo -t4 --threads 4 -Werror all-warnings -Xptxas=-v"],
        ] {
            let first = parse(spellings[0]).unwrap();
            spellings.iter().for_each(|it| assert_eq!(parse(it).unwrap(), first, "{it}"));
        }
    }

    #[test]
    fn a_comma_can_be_part_of_a_macro() {
        for (line, value) in [
            (r"'-DA=1\,2'", "A=1,2"),
            (r#"'-DA="1,2"'"#, r#"A="1,2""#),
            ("--hipcc -DA=1,2", "A=1,2"),
        ] {
            assert_eq!(parse(line).unwrap().preprocessing, ["-D", value]);
        }
    }

    #[test]
    fn one_architecture_is_chosen_that_the_most_devices_run() {
        for (names, chosen) in [("", 75), ("60 80 90", 80), ("89 86", 86), ("120a", 90), ("52", 52)]
        {
            let line =
                String::from_iter(names.split_whitespace().map(|it| format!("-arch=sm_{it} ")));
            assert_eq!(parse(&line).unwrap().arch(|| 0), chosen);
        }
    }

    #[test]
    fn what_would_change_meaning_is_refused() {
        for line in [
            "-mwavefrontsize64",
            "-Xarch_host -DA",
            "--offload-device-only",
            "-Xptxas --device-function-maxrregcount=3",
            "-arch=sm_8",
            "-ftz=maybe",
            "-o",
        ] {
            assert!(parse(line).is_err(), "{line}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn no_words_cause_a_panic(words in prop::collection::vec("-{0,3}(I|O|isystem|Xcompiler|arch|é|x)?=?[é,=\\\\\" a-c]{0,5}", 0..5)) {
            _ = Options::parse(words.into_iter().map(Into::into));
        }
    }
}
