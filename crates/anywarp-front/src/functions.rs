//! What can be told of an outline's functions: which are virtual, and which declare the same thing.

use crate::declaration::{Declaration, Tokens};
use crate::entries::{kernel_name, param_list};
use crate::outline::{Item, Outline, Role, is_for_device};
use anywarp_hal::Result;
use std::collections::{HashMap, HashSet};

/// Outlines a unit, with each function in its right execution space.
pub(crate) fn outline(tokens: Tokens) -> Result<Outline> {
    Outline::new(tokens, inherit_execution_spaces)
}

/// The names of the virtual functions, with `~` for destructors.
pub(crate) fn virtuals(outline: &Outline) -> HashSet<&str> {
    let is_marked = |&index: &usize| {
        outline.items[index].declaration.has(&outline.tokens, &["virtual", "override"])
    };
    (0..outline.items.len()).filter(is_marked).map(|index| method_name(outline, index)).collect()
}

/// Whether a function may be in a table of virtual functions, so that it must have a body.
pub(crate) fn is_virtual(outline: &Outline, index: usize, virtuals: &HashSet<&str>) -> bool {
    let item = &outline.items[index];
    (item.class.is_some() || is_qualified(&outline.tokens, &item.declaration))
        && virtuals.contains(method_name(outline, index))
}

/// Whether a declaration defines a member, outside its class or namespace.
pub(crate) fn is_qualified(tokens: &Tokens, declaration: &Declaration) -> bool {
    let operator = declaration.function.as_ref().map(|function| function.name.start);
    let name = declaration.names.last().copied().or(operator);
    name.is_some_and(|at| tokens.before(at - usize::from(tokens.before(at) == "~")) == "::")
}

fn method_name(outline: &Outline, index: usize) -> &str {
    match outline.items[index].declaration.names.last() {
        Some(&at) if outline.tokens.before(at) == "~" => "~",
        Some(&at) => outline.tokens.text(at),
        None => "operator",
    }
}

/// False for what may be a variable after a macro of a missing header, as in `ALIGN(8) int x;`.
pub(crate) fn is_plainly_a_function(tokens: &Tokens, declaration: &Declaration) -> bool {
    const NEXT: &str = "; { = : -> & && const volatile noexcept throw override final try requires \
        __attribute__ __device__ __host__";
    let next = declaration.function.as_ref().map(|function| tokens.text(function.params.end + 1));
    NEXT.split(' ').any(|word| Some(word) == next)
}

/// Whether an item specialises `std::hash`, which device code doesn't have.
pub(crate) fn is_hash(outline: &Outline, index: usize) -> bool {
    let item = &outline.items[index];
    let is_std = |&at: &usize| &*item.scope == "std::" || outline.tokens.before(at - 1) == "std";
    outline.names(index).eq(["hash"])
        && item.declaration.names.iter().all(|at| *at > 0 && is_std(at))
}

/// A function's class, its name, and its parameters' types with what follows them.
pub(crate) type Signature = (Option<usize>, String, String);

pub(crate) fn signature(tokens: &Tokens, item: &Item) -> Option<Signature> {
    let function = item.declaration.function.as_ref()?;
    let mut types = param_list(tokens, function, false).replace(' ', "");
    types.extend((tokens.text(function.params.end + 1) == "const").then_some(" const"));
    let tilde = if tokens.before(function.name.start) == "~" { "~" } else { "" };
    Some((item.class, format!("{tilde}{}", kernel_name(tokens, item)), types))
}

pub(crate) fn device_signatures(outline: &Outline) -> HashSet<Signature> {
    let device = outline.items.iter().filter(|item| item.role != Role::Host);
    device.filter_map(|item| signature(&outline.tokens, item)).collect()
}

/// Gives a definition with no execution space that of its prototype.
fn inherit_execution_spaces(tokens: &Tokens, items: &mut [Item]) {
    let is_prototype = |item: &&Item| {
        item.declaration.body().is_none() && is_for_device(tokens, &item.declaration)
    };
    let is_kernel: HashMap<_, _> = items
        .iter()
        .filter(is_prototype)
        .filter_map(|item| {
            let (class, name, types) = signature(tokens, item)?;
            // A member is defined under its class's name.
            let class = class.and_then(|class| items[class].declaration.names.first());
            let name = match class {
                Some(&at) => {
                    let own = name.replacen(&*item.scope, "", 1);
                    format!("{}{}::{own}", item.scope, tokens.text(at))
                }
                None => name,
            };
            Some(((None, name, types), item.declaration.has(tokens, &["__global__"])))
        })
        .collect();
    for item in items.iter_mut().filter(|item| item.role == Role::Host) {
        if item.declaration.body().is_none() || item.declaration.has(tokens, &["__host__"]) {
            continue;
        }
        let is_template =
            item.declaration.template.as_ref().is_some_and(|params| !params.is_empty());
        match signature(tokens, item).and_then(|signature| is_kernel.get(&signature)) {
            Some(true) => item.role = if is_template { Role::Template } else { Role::Kernel },
            Some(false) => item.role = Role::Support,
            None => {}
        }
    }
}
