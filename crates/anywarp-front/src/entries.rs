//! Names the kernels, templates and globals of an outline, and the expressions that denote them.

use crate::declaration::{Function, KEYWORDS, Tokens};
use crate::outline::{Item, Outline};
use crate::token::{Token, spell};
use anywarp_code::Template;
use anywarp_code::names::{HANDLES, tidy};
use std::ops::Range;

/// A kernel that the unit defines.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The name that users ask for.
    pub name: String,
    /// A constant expression, at global scope, for its address.
    pub address: String,
    /// Its parameters, unless it has a pack of them.
    pub params: Vec<Written>,
    /// A number that grows in the source's order, whichever other kernels are left out.
    pub rank: usize,
}

/// What the source says of a parameter, and a compiler doesn't.
#[derive(Clone, Debug)]
pub struct Written {
    /// Empty if it has none.
    pub name: String,
    /// Its type, if that is one of [`HANDLES`].
    pub handle: Option<&'static str>,
}

/// A variable in device memory.
#[derive(Clone, Debug)]
pub struct Variable {
    /// With its namespace.
    pub name: String,
    /// What denotes it at global scope.
    pub expression: String,
    /// It is `__constant__`, so only the host writes it.
    pub is_constant: bool,
    /// It is `const`, so the host doesn't either.
    pub is_const: bool,
}

/// The name with its namespace.
pub(crate) fn qualified(tokens: &Tokens, item: &Item, name: Range<usize>) -> String {
    tidy(&format!("{}{}", item.scope, spell(&tokens.all[name])))
}

pub(crate) fn kernel_name(tokens: &Tokens, item: &Item) -> String {
    let name = item.declaration.function.as_ref().map(|function| function.name.clone());
    qualified(tokens, item, name.unwrap_or_default())
}

/// Each parameter, without its default value.
fn params(tokens: &Tokens, function: &Function) -> Vec<Range<usize>> {
    let mut params = tokens.split_commas(function.params.clone());
    params.retain(|param| param.len() > 1 || tokens.text(param.start) != "void");
    for param in &mut params {
        param.end =
            tokens.outer(param.clone()).find(|&at| tokens.text(at) == "=").unwrap_or(param.end);
    }
    params
}

/// Where a parameter's name stands, if it has one.
fn name_of(tokens: &Tokens, param: Range<usize>) -> Option<usize> {
    let last = tokens.outer(param.clone()).filter(|&at| tokens.text(at) != "[").last()?;
    if tokens.text(last) == "(" && tokens.text(last + 1) == "*" {
        return Some(tokens.after(last) - 2).filter(|&at| tokens.all[at].is_word());
    }
    let is_qualifier = |token: &Token| {
        token.is_any(&["const", "volatile", "struct", "enum", "typename", "__grid_constant__"])
    };
    let follows_type =
        !tokens.all[param.start..last].iter().all(is_qualifier) && tokens.before(last) != "::";
    (follows_type && tokens.all[last].is_word() && !KEYWORDS.contains(&tokens.text(last)))
        .then_some(last)
}

pub(crate) fn written(tokens: &Tokens, function: &Function) -> Vec<Written> {
    let params = params(tokens, function);
    if params.iter().any(|param| tokens.outer(param.clone()).any(|at| tokens.text(at) == "...")) {
        return Vec::new();
    }
    let read = |param: Range<usize>| {
        let first = param.clone().map(|at| tokens.text(at)).find(|&word| word != "const");
        Written {
            name: name_of(tokens, param).map_or("", |at| tokens.text(at)).to_owned(),
            handle: HANDLES.into_iter().find(|&it| Some(it) == first),
        }
    };
    params.into_iter().map(read).collect()
}

/// The parameters as the source spells them, such as `const float*, int` without `names`.
pub(crate) fn param_list(tokens: &Tokens, function: &Function, names: bool) -> String {
    let spelled =
        |param: Range<usize>| {
            let name = name_of(tokens, param.clone()).filter(|_| !names);
            let kept = param.filter(|&at| Some(at) != name).map(|at| &tokens.all[at]);
            spell(kept.filter(|token| {
                !token.is_any(&["__grid_constant__", "__restrict__", "__restrict"])
            }))
        };
    params(tokens, function).into_iter().map(spelled).collect::<Vec<_>>().join(", ")
}

pub(crate) fn template(
    outline: &Outline,
    item: &Item,
    function: &Function,
    unavailable: Option<String>,
) -> Template {
    let tokens = &outline.tokens;
    let spelled = |ranges: Vec<Range<usize>>| {
        ranges.into_iter().map(|range| spell(&tokens.all[range])).collect()
    };
    let header = item.declaration.template.clone().unwrap_or_default();
    Template {
        name: qualified(tokens, item, function.name.clone()),
        template_params: spelled(tokens.split_commas(header)),
        params: spelled(params(tokens, function)),
        unavailable,
    }
}
