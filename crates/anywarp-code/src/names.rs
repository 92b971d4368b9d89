//! How the name that a user types is matched with a kernel's, and what to say when none matches.

use crate::{Code, Template};
use anywarp_hal::{Cause, Error, Result};

/// The types of textures and surfaces. To a compiler they are plain integers.
pub const HANDLES: [&str; 4] =
    ["cudaTextureObject_t", "cudaSurfaceObject_t", "hipTextureObject_t", "hipSurfaceObject_t"];

/// The most names that an error lists.
const MAX_LISTED: usize = 8;

/// What is put before the name of a variable that has become a reference, to name its memory.
pub const STORAGE: &str = "__anywarp_storage_";

/// Whether a character can be part of a C++ name.
pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// A symbol as the source spells it.
pub fn demangled(symbol: &str) -> String {
    let parsed = cpp_demangle::Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"));
    parsed.and_then(|parsed| parsed.demangle().ok()).unwrap_or_else(|| symbol.into())
}

/// A C++ name or type with its spaces in the usual places: `k<unsigned int, 4>`, `const float*`.
pub fn tidy(name: &str) -> String {
    let mut tidy = String::with_capacity(name.len());
    let mut spaced = false;
    for c in name.chars() {
        if c.is_whitespace() {
            spaced = true;
            continue;
        }
        let after_word = tidy.ends_with(|last| is_word_char(last) || last == '*');
        if tidy.ends_with(',') || spaced && after_word && is_word_char(c) {
            tidy.push(' ');
        }
        tidy.push(c);
        spaced = false;
    }
    tidy
}

/// Whether a name has template arguments of its own: true of `k<int>`, but not of `k(T<int>)`.
pub fn is_instance(name: &str) -> bool {
    name.split('(').next().is_some_and(|start| start.contains('<'))
}

/// Whether `asked` is `name`, with or without its namespaces.
pub fn is_called(name: &str, asked: &str) -> bool {
    let asked = asked.trim_start_matches("::");
    name.strip_suffix(asked)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with("::") && !rest.contains(['<', '(']))
}

/// The position of the one name that `asked` means, if any does.
pub fn find<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    asked: &str,
) -> Result<Option<usize>> {
    let asked = tidy(asked);
    if let Some(exact) = names.clone().position(|name| name == asked) {
        return Ok(Some(exact));
    }
    let matches = |name: &str| {
        is_called(name, &asked) || is_called(name.split('(').next().unwrap_or(name), &asked)
    };
    let found: Vec<_> = names.enumerate().filter(|(_, name)| matches(name)).collect();
    if found.len() > 1 {
        let message = format!(
            "`{asked}` is ambiguous; ask for one of {}",
            list(&mut found.iter().map(|(_, name)| *name))
        );
        return Err(Error::new(Cause::NotFound, message));
    }
    Ok(found.first().map(|(at, _)| *at))
}

/// The position of the kernel that `asked` means, or `None` if the code has none of that name.
pub fn find_kernel(code: &Code, asked: &str) -> Result<Option<usize>> {
    if let Some(at) = code.kernels.iter().position(|kernel| kernel.symbol == asked) {
        return Ok(Some(at));
    }
    let usable = code.kernels.iter().map(|kernel| &*kernel.name);
    let found = find(usable.chain(code.unavailable.iter().map(|kernel| &*kernel.name)), asked)?;
    match found.and_then(|at| at.checked_sub(code.kernels.len())).map(|at| &code.unavailable[at]) {
        Some(kernel) => Err(Error::new(
            Cause::Unsupported,
            format!("`{}` can't run here: {}", kernel.name, kernel.reason),
        )),
        None => Ok(found),
    }
}

/// The error for a name that no kernel has.
pub fn no_kernel(asked: &str, code: &Code) -> Error {
    if let Some(template) = code.templates.iter().find(|template| is_called(&template.name, asked))
    {
        let message =
            format!("`{asked}` is a template; give the arguments of `{}`", show(template));
        return Error::new(Cause::NotFound, message);
    }
    let mut error = Error::new(Cause::NotFound, format!("there is no kernel named `{asked}`"));
    if is_instance(asked) {
        error = error
            .note("that instance was not compiled in, and there is no source to compile it from");
    }
    if let Some(hint) = suggest(code.kernels.iter().map(|kernel| &*kernel.name), asked) {
        error = error.note(hint);
    } else if code.templates.is_empty() {
        error = error.note("the file defines no __global__ function");
    }
    with_templates(error, &code.templates)
}

/// The error for an instance of a template that the source doesn't have.
pub fn no_template(asked: &str, templates: &[Template]) -> Error {
    with_templates(
        Error::new(Cause::NotFound, format!("there is no kernel template for `{asked}`")),
        templates,
    )
}

fn with_templates(error: Error, templates: &[Template]) -> Error {
    let shown: Vec<_> = templates.iter().map(show).collect();
    if shown.is_empty() {
        error
    } else {
        error.note(format_args!("templates: {}", list(&mut shown.iter().map(String::as_str))))
    }
}

fn show(template: &Template) -> String {
    format!("{}<{}>", template.name, template.template_params.join(", "))
}

/// A line with the names nearest to `asked`, or else with the first few.
pub fn suggest<'a>(names: impl Iterator<Item = &'a str> + Clone, asked: &str) -> Option<String> {
    let asked: Vec<_> = asked.to_lowercase().chars().take(200).collect();
    let unqualified = |name: &'a str| {
        name.split(['<', '(']).next().and_then(|name| name.rsplit("::").next()).unwrap_or(name)
    };
    let apart = |name: &'a str| distance(name, &asked).min(distance(unqualified(name), &asked));
    let nearest = names.clone().map(apart).min()?;
    Some(match nearest <= 1 + asked.len() / 4 {
        true => format!("did you mean {}?", list(&mut names.filter(|name| apart(name) == nearest))),
        false => format!("it has {}", list(&mut names.clone())),
    })
}

fn list(names: &mut dyn Iterator<Item = &str>) -> String {
    let shown: Vec<_> = (&mut *names).take(MAX_LISTED).map(|name| format!("`{name}`")).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The fewest insertions, deletions and replacements that turn one into the other.
fn distance(name: &str, asked: &[char]) -> usize {
    let mut row: Vec<_> = (0..=asked.len()).collect();
    for c in name.chars().flat_map(char::to_lowercase) {
        let mut diagonal = row[0];
        row[0] += 1;
        for (at, &other) in asked.iter().enumerate() {
            let best = (diagonal + usize::from(c != other)).min(row[at] + 1).min(row[at + 1] + 1);
            diagonal = std::mem::replace(&mut row[at + 1], best);
        }
    }
    row[asked.len()]
}
