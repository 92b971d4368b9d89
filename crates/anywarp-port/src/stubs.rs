//! Writes the header that lets a port build before it is complete.
//!
//! A stub is a macro, so that it takes any arguments and evaluates none. The library's own header
//! comes first wherever there is one, or the macros would spoil its declarations.

use crate::libraries::{FAMILIES, Library, RUNTIME, Status};
use crate::target::{Contents, Has, Target};
use crate::{Finding, Kind, Platform, Report, equivalents};
use std::collections::HashSet;

const START: &str = r#"/* Written by `anywarp port --stubs`. Include it before the code that is being ported.
 *
 * A missing library function evaluates none of its arguments, prints its name on stderr, and gives
 * its library's error status. A name that has an equivalent stands for that. */
#ifndef ANYWARP_PORT_STUBS_H
#define ANYWARP_PORT_STUBS_H

#include <stdio.h>

static inline int anywarp_stub(const char* name, int status) {
    fprintf(stderr, "%s is not available on this target\n", name);
    return status;
}

/* Not a plain cast, which draws a warning where its value is unused. */
#if defined(__cplusplus)
template <class Status> inline Status anywarp_stub_as(int status) { return static_cast<Status>(status); }
#define ANYWARP_STUB(name, type, status) anywarp_stub_as<type>(anywarp_stub(name, status))
#elif defined(__GNUC__)
#define ANYWARP_STUB(name, type, status) __extension__({ (type)anywarp_stub(name, status); })
#else
#define ANYWARP_STUB(name, type, status) ((type)anywarp_stub(name, status))
#endif
"#;

const AMD: &str = "
#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define __HIP_PLATFORM_AMD__
#endif
";

/// Parts of the names of types that are pointers.
const HANDLES: &[&str] = &[
    "Handle",
    "Descr",
    "Info",
    "Stream",
    "Event",
    "Plan",
    "Comm",
    "Generator",
    "_handle",
    "_descr",
];

pub(crate) fn header(
    report: &Report<'_>,
    target: &Target<'_>,
    declared: &HashSet<String>,
) -> String {
    let mut writer = Writer { lines: vec![START.into()], declared, written: HashSet::new() };
    if target.platform == Platform::Hip {
        writer.lines.push(AMD.trim_start().into());
    }
    for (at, family) in FAMILIES.iter().enumerate() {
        let findings: Vec<_> = report
            .missing
            .iter()
            .filter(|found| found.family == at && is_for_host(found))
            .collect();
        if findings.is_empty() {
            continue;
        }
        if let Some(contents) = target.contents(at).filter(|contents| contents.header.is_some()) {
            writer.beside(contents, at, &findings);
            continue;
        }
        let mut rest = findings;
        for library in family.libraries() {
            let own: Vec<_> =
                rest.extract_if(.., |found| library.split(&found.name).is_some()).collect();
            if !own.is_empty() {
                writer.instead_of(library, &own);
            }
        }
    }
    writer.lines.join("\n") + "\n#endif\n"
}

/// Stubs call the host's `fprintf`, so what kernels use gets none.
fn is_for_host(found: &Finding<'_>) -> bool {
    let is_device_function = found.kind == Kind::Function
        && (found.name.contains("rand_") || Target::is_for_kernels(&found.name, found.family));
    matches!(found.kind, Kind::Function | Kind::Type | Kind::Constant)
        && !found.name.contains("::")
        && (!is_device_function && !found.name.starts_with("__")
            || found.equivalent.is_some() && found.is_confirmed)
}

struct Writer<'a> {
    lines: Vec<String>,
    /// What the tree declares itself.
    declared: &'a HashSet<String>,
    /// The names that have been given a meaning, since libraries share some.
    written: HashSet<String>,
}

impl Writer<'_> {
    fn once(&mut self, name: &str, line: String) {
        if self.written.insert(name.into()) {
            self.lines.push(line);
        }
    }

    /// For a library whose header is installed for the target.
    fn beside(&mut self, contents: &Contents, family: usize, findings: &[&Finding<'_>]) {
        let (library, header) =
            (contents.library, contents.header.as_ref().map_or("", |(name, _)| name));
        self.lines.push(format!("/* {} */\n#include <{header}>", library.title));
        let status = library.status.map(|status| match contents.has(status.error, false) {
            Has::Yes => (status.ty, status.error.to_owned()),
            _ => (status.ty, status.value.to_string()),
        });
        if family == RUNTIME && findings.iter().any(|found| found.name.ends_with("Complex")) {
            self.lines.extend(
                library
                    .headers
                    .split(' ')
                    .find(|name| name.contains("omplex"))
                    .map(|name| format!("#include <{name}>")),
            );
        }
        for (at, found) in findings.iter().enumerate() {
            match &found.equivalent {
                Some(other) if found.name == equivalents::LAUNCH.0 => {
                    let head = format!("{}(kernel, grid, block, shared, stream, ...)", found.name);
                    self.once(&found.name, format!("#define {head} {other}(__VA_ARGS__)"))
                }
                Some(other) => self.once(&found.name, format!("#define {} {other}", found.name)),
                None if found.kind == Kind::Function => self.stub(&found.name, status.clone()),
                None => self.placeholder(found, at),
            }
        }
        self.lines.push(String::new());
    }

    /// For a library that the target lacks, or that isn't installed.
    fn instead_of(&mut self, library: &Library, findings: &[&Finding<'_>]) {
        let header = library.main_header();
        self.lines.push(format!(
            "/* {}: nothing was found to stand for it, so every call is a stub. */\n\
             #if __has_include(\"{header}\")\n#include \"{header}\"\n#else",
            library.title
        ));
        if let Some(Status { ty, success, error, value }) = library.status {
            self.written.extend([success, error].map(String::from));
            if !self.declared.contains(ty) {
                self.once(
                    ty,
                    format!("typedef int {ty};\nenum {{ {success} = 0, {error} = {value} }};"),
                );
            }
        }
        for (at, found) in
            findings.iter().enumerate().filter(|(_, found)| found.kind != Kind::Function)
        {
            self.placeholder(found, at);
        }
        self.lines.push("#endif".into());
        // By name where there is one, since a library may renumber its errors, as cuDNN 9 did.
        let status = library.status.map(|status| match self.declared.contains(status.ty) {
            true => (status.ty, status.value.to_string()),
            false => (status.ty, status.error.to_owned()),
        });
        for found in findings.iter().filter(|found| found.kind == Kind::Function) {
            self.stub(&found.name, status.clone());
        }
        self.lines.push(String::new());
    }

    fn stub(&mut self, name: &str, status: Option<(&str, String)>) {
        let gives_text =
            ["ErrorString", "ErrorName", "StatusString", "StatusName", "StatusToString"]
                .iter()
                .any(|ending| name.ends_with(ending));
        let (ty, error) = status.unwrap_or(("int", "-1".into()));
        // The driver's `cuGetErrorString` returns a status like the rest.
        let body = match gives_text && !name.starts_with("cuGet") {
            true => format!("(anywarp_stub(\"{name}\", 0), \"not available on this target\")"),
            false => format!("ANYWARP_STUB(\"{name}\", {ty}, {error})"),
        };
        self.once(name, format!("#undef {name}\n#define {name}(...) {body}"));
    }

    /// Something to declare a stub's arguments with. Constants only need to differ.
    fn placeholder(&mut self, found: &Finding<'_>, number: usize) {
        let name = &found.name;
        let line = match found.kind {
            Kind::Constant => format!("enum {{ {name} = {} }};", 10_000 + number),
            _ if name.ends_with("Complex") => {
                format!(
                    "typedef struct {{ {} x, y; }} {name};",
                    if name.contains("Double") { "double" } else { "float" }
                )
            }
            _ if HANDLES.iter().any(|part| name.contains(part)) => {
                format!("typedef struct anywarp_{name}* {name};")
            }
            _ => format!("typedef int {name};"),
        };
        self.once(name, line);
    }
}
