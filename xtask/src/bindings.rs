//! Writes the generated part of `anywarp-rocm-sys` from the newest ROCm's headers: the types as
//! bindgen gives them, and a row of `declare!` for each function.

use crate::{capture, cargo, root, run, tools};
use anyhow::{Context as _, Result};
use std::collections::HashMap;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;

const BINDGEN: &str = "0.72.1";

type Version = (u32, u32);

/// Folders of the tools, oldest first, with the version in each and the release that followed it.
const RELEASES: &[(&str, Version, Version)] = &[
    ("debian-rocm5/usr/lib/x86_64-linux-gnu", (5, 7), (6, 0)),
    ("rocm6/lib", (6, 3), (6, 4)),
    ("debian-rocm6/usr/lib/x86_64-linux-gnu", (6, 4), (7, 0)),
    ("debian-rocm7/usr/lib/x86_64-linux-gnu", (7, 2), (7, 3)),
];

/// Functions that older libraries export too, but with another signature, or with types whose
/// layout or values differ. `cargo xtask amd` fails unless this list is exact.
const CHANGED: &[(Version, &str)] = &[
    (
        (6, 0),
        "hipDrvMemcpy2DUnaligned hipDrvMemcpy3D hipDrvMemcpy3DAsync hipMemcpyParam2D
         hipMemcpyParam2DAsync hipPointerGetAttributes hipIpcOpenMemHandle
         hipExternalMemoryGetMappedBuffer hipImportExternalMemory hipImportExternalSemaphore
         hipSignalExternalSemaphoresAsync hipWaitExternalSemaphoresAsync",
    ),
    (
        (7, 0),
        "hipDrvGraphAddMemsetNode hipDrvGraphExecMemsetNodeSetParams
         hipGraphKernelNodeGetAttribute hipGraphKernelNodeSetAttribute",
    ),
];

struct Module {
    name: &'static str,
    /// The static that describes its library, and that library's file.
    library: (&'static str, &'static str),
    headers: &'static [&'static str],
    options: &'static [&'static str],
}

const MODULES: &[Module] = &[
    Module {
        name: "hip",
        library: ("HIP", "libamdhip64.so"),
        headers: &["hip_runtime_api.h", "hip_deprecated.h", "library_types.h"],
        options: &[
            "--allowlist-function=_*hip.*",
            "--blocklist-function=hipGraphics.*|__hipGetPCH",
            "--allowlist-var=hip.*|HIP_(IPC|TRS).*",
            "--allowlist-type=hipDataType|hipJit.*|hipComputeMode|hipExtLinkType",
        ],
    },
    Module {
        name: "hiprtc",
        library: ("HIPRTC", "libhiprtc.so"),
        headers: &["hiprtc.h"],
        options: &["--allowlist-function=hiprtc.*", "--blocklist-type=hipJit.*"],
    },
];

/// The one deprecated function that is bound: nothing else gives a device's `hipCtx_t`.
const NEEDED: &str = "hipDevicePrimaryCtxRetain";

pub fn write() -> Result<()> {
    let tools = tools::fetch_with_rocm()?;
    let bindgen = tools.join("bindgen");
    if !bindgen.exists() {
        let install = ["install", "--debug", "--locked", "bindgen-cli", "--version", BINDGEN];
        run(cargo().args(install).arg("--root").arg(&bindgen))?;
    }
    MODULES.iter().try_for_each(|module| module.write(&tools))?;
    run(cargo().args(["fmt", "-p", "anywarp-rocm-sys"]))
}

impl Module {
    fn write(&self, tools: &Path) -> Result<()> {
        let include = tools.join("debian-rocm7/usr/include");
        let header = tools.join("bindgen/input.h");
        let lines = self.headers.iter().map(|name| format!("#include <hip/{name}>\n"));
        std::fs::write(&header, lines.collect::<String>())?;
        let flags = ["-D__HIP_PLATFORM_AMD__".into(), format!("-I{}", include.display())];
        let preprocess =
            |mode| capture(Command::new("cc").args(["-E", mode]).args(&flags).arg(&header));
        let generated = capture(
            Command::new(tools.join("bindgen/bin/bindgen"))
                .arg(&header)
                .args(self.options)
                .args(["--no-doc-comments", "--no-layout-tests", "--no-prepend-enum-name"])
                .args(["--default-enum-style=newtype_global", "--use-core", "--rust-target=1.85"])
                .args(["--rust-edition=2024", "--disable-header-comment", "--"])
                .args(&flags),
        )?;
        let (mut types, prototypes) = split(&generated);
        types += &aliases(&preprocess("-dM")?, &types, self.name);

        let text = preprocess("-P")?;
        let is_deprecated = |name: &str| {
            let mut declarations = text.split(';');
            declarations.any(|one| one.contains(&format!(" {name}(")) && one.contains("deprecated"))
        };
        let exports = self.exports(tools)?;
        let mut rows = String::new();
        for prototype in prototypes {
            let name = prototype.split('(').next().unwrap_or_default();
            // The headers also declare a few functions that no library defines.
            if let Some((major, minor)) = since(name, &exports)
                && (name == NEEDED || !is_deprecated(name))
            {
                let row = format!("    since ({major}, {minor}) fn {prototype};");
                writeln!(rows, "{}", wrapped(&row))?;
            }
        }

        let source = std::fs::read_to_string(include.join("hip").join(self.headers[0]))?;
        let notice = source.split_inclusive("*/").next().context("the header has no notice")?;
        let head = |what: &str| {
            format!(
                "//! The {what} of `{}`. `cargo xtask bindings` writes this file.\n{notice}\n\n",
                self.headers[0]
            )
        };
        let folder = root().join("crates/anywarp-rocm-sys/src").join(self.name);
        std::fs::write(folder.join("types.rs"), head("types and constants") + &types)?;
        let imports = "use super::*;\nuse std::ffi::*;\n\n";
        let table = format!("anywarp_loader::declare! {{\n    {};\n{rows}}}\n", self.library.0);
        Ok(std::fs::write(folder.join("functions.rs"), head("functions") + imports + &table)?)
    }

    /// For each release, the symbols that it exports and the version that each is labelled with.
    fn exports(&self, tools: &Path) -> Result<Vec<HashMap<String, Option<Version>>>> {
        let of_release = |folder: PathBuf| {
            let file = [self.library.1, "libamdhip64.so"].map(|name| folder.join(name));
            let file = file.iter().find(|file| file.exists()).context("a library is missing")?;
            let symbols = capture(Command::new("nm").args(["-Dj", "--defined-only"]).arg(file))?;
            let entry = |line: &str| {
                let (name, label) = line.split_once("@@hip_").unwrap_or((line, ""));
                let label = label.split_once('.');
                (name.into(), label.and_then(|(a, b)| Some((a.parse().ok()?, b.parse().ok()?))))
            };
            Ok(symbols.lines().map(entry).collect())
        };
        RELEASES.iter().map(|(folder, ..)| of_release(tools.join(folder))).collect()
    }
}

/// A symbol's label is trusted only as far as the real libraries bear it out.
fn since(name: &str, exports: &[HashMap<String, Option<Version>>]) -> Option<Version> {
    exports.last()?.get(name)?;
    let first =
        exports.iter().rposition(|symbols| !symbols.contains_key(name)).map_or(0, |at| at + 1);
    let earliest = first.checked_sub(1).map_or((0, 0), |before| RELEASES[before].2);
    let label = exports[first][name].unwrap_or(RELEASES[first].1);
    let changed = CHANGED.iter().filter(|(_, names)| names.split_whitespace().any(|n| n == name));
    changed.map(|(version, _)| *version).chain([label.clamp(earliest, RELEASES[first].1)]).max()
}

/// Takes the functions out of bindgen's output, each as one line.
fn split(generated: &str) -> (String, Vec<String>) {
    let mut parts = generated.split("unsafe extern \"C\" {\n");
    let (mut types, mut prototypes) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
    for (function, rest) in parts.filter_map(|part| part.split_once(";\n}\n")) {
        let line = function.split_whitespace().skip(2).collect::<Vec<_>>().join(" ");
        let line = line.replace("( ", "(").replace(", )", ")").replace("::core::ffi::", "");
        prototypes.push(line);
        types += rest;
    }
    (types, prototypes)
}

/// The header's other names for types and enum values, which are macros and so escape bindgen.
fn aliases(macros: &str, types: &str, module: &str) -> String {
    let is_defined =
        |name: &str| types.contains(&format!(" {name}:")) || types.contains(&format!(" {name} "));
    let mut lines: Vec<_> = macros
        .lines()
        .filter_map(|line| line.strip_prefix("#define ")?.split_once(' '))
        .filter(|(alias, name)| {
            alias.to_lowercase().starts_with(module)
                && name.starts_with("hip")
                && !name.contains(['(', ' '])
                && !is_defined(alias)
                && (is_defined(name)
                    || types.contains(&format!(" {name}("))
                    || name.starts_with("hipJit"))
        })
        .map(|(alias, name)| format!("pub use crate::hip::{name} as {alias};\n"))
        .collect();
    lines.sort();
    lines.concat()
}

/// Breaks a long row between its parameters, since rustfmt leaves macros alone.
fn wrapped(row: &str) -> String {
    const WIDTH: usize = 100;
    let parts =
        row.split_once(" fn ").and_then(|(_, rest)| rest.split_once('(')?.1.rsplit_once(')'));
    let Some((params, result)) = parts.filter(|_| row.len() > WIDTH) else { return row.into() };
    let mut lines = vec![row[..row.len() - params.len() - result.len() - 1].to_owned()];
    for (at, param) in params.split(", ").enumerate() {
        match lines.last_mut().filter(|line| at > 0 && line.len() + param.len() + 2 <= WIDTH) {
            Some(line) => *line += &format!(" {param},"),
            None => lines.push(format!("        {param},")),
        }
    }
    format!("{}\n    ){result}", lines.join("\n"))
}
