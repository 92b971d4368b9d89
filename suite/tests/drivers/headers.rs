//! Holds bindings against one version of a vendor's C headers and library.
//!
//! A function must be usable from its "since" on, and not before: exported, declared with the same
//! type, and with every type that it reaches laid out and numbered as ours are.

use anywarp_loader::{Declaration, Version};
use anywarp_suite::{Outcome, Stop, need_program};
use std::collections::{BTreeSet, HashSet};
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A type or a constant of the bindings. An enum has one of these for each value.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub name: &'a str,
    /// Text that names the types that it is made of.
    pub mentions: &'a str,
    /// C expressions, in which `@` is the type, and their values by the bindings.
    pub numbers: &'a [(&'a str, i64)],
}

/// Lets the same conditions be asked of a header that is only for C++.
pub const AS_CPP: &str = "#include <type_traits>
#define _Static_assert static_assert
#define __builtin_types_compatible_p(...) std::is_same<__VA_ARGS__>::value
";

pub struct Release {
    pub version: Version,
    /// The bindings were made from it, so everything must be there, exactly.
    pub is_newest: bool,
    pub include: PathBuf,
    /// The lines that come first. They are C, unless they start with [`AS_CPP`].
    pub preamble: String,
    /// With none, only the headers are checked.
    pub libraries: Vec<PathBuf>,
    /// Constants that may differ, each with the one function that takes it.
    pub flags: &'static [(&'static str, &'static str)],
}

/// The functions that libraries export.
pub fn exports(libraries: &[PathBuf]) -> Outcome<HashSet<String>> {
    let output = Command::new(need_program("nm")?)
        .args(["-Dj", "--defined-only"])
        .args(libraries)
        .output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let names = String::from_utf8(output.stdout)?;
    Ok(names.lines().filter_map(|line| line.split('@').next()).map(String::from).collect())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Spells Rust's types as the header does.
struct Speller {
    /// `struct x`, `union x` and `enum x`, wherever the header says so.
    tags: HashSet<String>,
}

impl Speller {
    fn c(&self, rust: &str) -> String {
        let pointer = rust
            .strip_prefix('*')
            .and_then(|rest| rest.trim_start().split_once(char::is_whitespace));
        match (pointer, rust.trim()) {
            (Some(("const", to)), _) => format!("{} const*", self.c(to)),
            (Some((_, to)), _) => format!("{}*", self.c(to)),
            (_, "usize") => "size_t".into(),
            (_, "f32") => "float".into(),
            (_, "f64") => "double".into(),
            (_, name @ ("u8" | "u16" | "u32" | "u64")) => format!("uint{}_t", &name[1..]),
            (_, name @ ("i32" | "i64")) => format!("int{}_t", &name[1..]),
            (_, name) if name.starts_with("c_") => name
                .replace("c_u", "unsigned ")
                .replace("c_schar", "signed char")
                .replace("c_", "")
                .replace("longlong", "long long"),
            (_, name) => {
                let mut tagged =
                    ["struct", "union", "enum"].into_iter().map(|tag| format!("{tag} {name}"));
                tagged.find(|tagged| self.tags.contains(tagged)).unwrap_or(name.into())
            }
        }
    }

    /// Whether the function has our type. An older header may lack some of the `const`s.
    fn has_type(&self, function: &Declaration, exactly: bool) -> String {
        let params: Vec<_> = function.params.iter().map(|param| self.c(param)).collect();
        let params = if params.is_empty() { "void".into() } else { params.join(", ") };
        let mut parts = params.split(" const");
        let mut spellings = vec![parts.next().unwrap_or_default().to_owned()];
        let options = if exactly || params.matches(" const").count() > 6 {
            &[" const"][..]
        } else {
            &[" const", ""]
        };
        for part in parts {
            spellings = spellings
                .iter()
                .flat_map(|start| options.iter().map(move |word| format!("{start}{word}{part}")))
                .collect();
        }
        let (name, result) = (function.name, self.c(function.result));
        let test = |params| {
            format!("__builtin_types_compatible_p(__typeof__({name}), {result}({params}))")
        };
        spellings.into_iter().map(test).collect::<Vec<_>>().join(" || ")
    }
}

impl Release {
    fn gcc(&self, text: &str, mode: &str) -> Outcome<std::process::Output> {
        let suffix = if self.preamble.starts_with(AS_CPP) { ".cpp" } else { ".c" };
        let file = tempfile::Builder::new().suffix(suffix).tempfile()?;
        std::fs::write(
            &file,
            format!("#include <stddef.h>\n#include <stdint.h>\n{}\n{text}", self.preamble),
        )?;
        let mut gcc = Command::new(need_program("gcc")?);
        gcc.args([mode, "-w", "-fdiagnostics-plain-output", "-I"]).arg(&self.include);
        Ok(gcc.arg(file.path()).env("LC_ALL", "C").output()?)
    }

    /// Each condition's truth, or `None` where it names something that the headers lack.
    fn evaluate(&self, conditions: &[String]) -> Outcome<Vec<Option<bool>>> {
        let mut text = String::new();
        for (at, condition) in conditions.iter().enumerate() {
            writeln!(text, "_Static_assert({condition}, \"false{at}\");")?;
            writeln!(text, "_Static_assert(!({condition}), \"true{at}\");")?;
        }
        let log = String::from_utf8(self.gcc(&text, "-fsyntax-only")?.stderr)?;
        let said: HashSet<_> = log
            .lines()
            .filter_map(|line| line.split("assertion failed: ").nth(1))
            .flat_map(words)
            .collect();
        let truth =
            |at| [true, false].into_iter().find(|truth| said.contains(&*format!("{truth}{at}")));
        Ok((0..conditions.len()).map(truth).collect())
    }

    pub fn check(&self, functions: &[&Declaration], items: &[Item<'_>]) -> Outcome {
        let header = self.gcc("", "-E")?;
        assert!(header.status.success(), "{}", String::from_utf8_lossy(&header.stderr));
        let header = String::from_utf8_lossy(&header.stdout);
        let all: Vec<_> =
            header.split([' ', '\n', '*', ';']).filter(|word| !word.is_empty()).collect();
        let speller = Speller { tags: all.windows(2).map(|pair| pair.join(" ")).collect() };

        let numbers: Vec<_> = items
            .iter()
            .flat_map(|item| item.numbers.iter().map(move |number| (item.name, number)))
            .collect();
        let mut conditions: Vec<_> =
            functions.iter().map(|f| speller.has_type(f, self.is_newest)).collect();
        conditions.extend(
            numbers.iter().map(|(name, (c, value))| {
                format!("{} == {value}", c.replace('@', &speller.c(name)))
            }),
        );
        let truths = self.evaluate(&conditions)?;

        let mut faults = BTreeSet::new();
        let mut changed: Vec<(&str, String)> = Vec::new();
        for (at, (name, (c, _))) in (functions.len()..).zip(&numbers) {
            // Later versions add values, take new fields out of reserved space, and move the
            // value that counts the others.
            let may_move = c.contains("reserved")
                || [
                    "Count",
                    "Max",
                    "MAX",
                    "NumOptions",
                    "NumInputTypes",
                    "LimitRange",
                    "NUM_OPTIONS",
                    "NUM_INPUT_TYPES",
                ]
                .iter()
                .any(|end| c.ends_with(end));
            match truths[at] {
                Some(true) => {}
                _ if self.is_newest => drop(faults.replace(format!("not so: {}", conditions[at]))),
                Some(false) if name == c && !self.flags.iter().any(|(flag, _)| flag == c) => {
                    drop(faults.replace(format!("not so: {}", conditions[at])))
                }
                Some(false) if !may_move => changed.push((name, conditions[at].clone())),
                _ => {}
            }
        }
        for at in 0.. {
            let Some((name, why)) = changed.get(at).cloned() else { break };
            for item in items.iter().filter(|item| words(item.mentions).any(|word| word == name)) {
                if !changed.iter().any(|(seen, _)| *seen == item.name) {
                    changed.push((item.name, why.clone()));
                }
            }
        }
        let exported =
            (!self.libraries.is_empty()).then(|| exports(&self.libraries)).transpose()?;
        for ((function, has_type), test) in functions.iter().zip(&truths).zip(&conditions) {
            let mentions = |name: &str| {
                function
                    .params
                    .iter()
                    .chain([&function.result])
                    .any(|ty| words(ty).any(|word| word == name))
            };
            let obstacle = match changed
                .iter()
                .find(|(name, _)| mentions(name) || self.flags.contains(&(name, function.name)))
            {
                _ if exported.as_ref().is_some_and(|all| !all.contains(function.name)) => {
                    Some("it is not exported".into())
                }
                _ if *has_type != Some(true) => Some(format!("its type differs: {test}")),
                found => found.map(|(_, why)| format!("not so: {why}")),
            };
            let (name, since) = (function.name, function.since);
            match (obstacle, since <= self.version) {
                (Some(why), true) => {
                    drop(faults.replace(format!("{name} is since {since}, but {why}")))
                }
                (None, false) => {
                    drop(faults.replace(format!("{name} is since {since}, but is here already")))
                }
                _ => {}
            }
        }
        println!("{}: {} functions and {} numbers", self.version, functions.len(), numbers.len());
        if faults.is_empty() { Ok(()) } else { Err(Stop::Fail(Vec::from_iter(faults).join("\n"))) }
    }
}

/// Compiles C into a shared library.
pub fn shared_library(source: &str, to: &Path, flags: &[&std::ffi::OsStr]) -> Outcome {
    let file = tempfile::Builder::new().suffix(".c").tempfile()?;
    std::fs::write(&file, source)?;
    std::fs::create_dir_all(to.parent().unwrap_or(to))?;
    let mut gcc = Command::new(need_program("gcc")?);
    let output = gcc
        .args(["-shared", "-fPIC", "-Wall", "-Werror", "-o"])
        .arg(to)
        .arg(file.path())
        .args(flags)
        .output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
