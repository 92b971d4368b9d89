//! Makes the cuts that need no compiler: the code that is certainly the host's.

use super::cuts::{Cut, Cuts, Extent, Reason};
use super::declaration::{Declaration, Tokens};
use super::entries::{kernel_name, param_list};
use super::features;
use super::outline::{Item, Outline, Role, is_for_device};
use std::collections::{HashMap, HashSet};

/// What only the host's standard library has.
const HOST_ONLY: &str = "string wstring string_view vector list deque queue stack map set \
    unordered_map unordered_set unique_ptr shared_ptr function mutex \
    thread chrono filesystem ostream istream ofstream ifstream \
    stringstream ostringstream cout cerr endl mt19937 exception \
    runtime_error optional variant";

/// How the names of the vendors' host libraries start. Their types are handles, enums and structs.
const VENDORS: &str = "cuda cublas cudnn cufft cusolver cusparse nccl hip roc __nv_ MPI_";

pub(super) fn set_aside(cuts: &mut Cuts) {
    let count = cuts.of.len();
    let hosts: Vec<_> = (0..count).filter(|&index| is_hosts(&cuts.outline, index)).collect();
    for &index in &hosts {
        cuts.of[index] = Some(Cut { extent: Extent::Whole, reason: Reason::Host });
    }
    let declared: Vec<_> = {
        let (signatures, virtuals) = (device_signatures(&cuts.outline), virtuals(&cuts.outline));
        let stays = |&index: &usize| stays_declared(cuts, index, &signatures, &virtuals);
        hosts.into_iter().filter(stays).collect()
    };
    for index in declared {
        let extent = declared_extent(&cuts.outline, index);
        cuts.of[index] = extent.map(|extent| Cut { extent, reason: Reason::Host });
    }
    // The compiler would complain of these too, but that takes another run of it.
    let tokens = &cuts.outline.tokens;
    let uses_std = (0..tokens.all.len())
        .position(|at| tokens.before(at) == "namespace" && tokens.text(at) == "std");
    for at in 0..cuts.outline.tokens.all.len() {
        let is_unqualified = uses_std.is_some_and(|directive| directive < at);
        if is_host_only(&cuts.outline, at, is_unqualified)
            && cuts.is_live(at)
            && let Some((index, extent)) = cuts.casualty(at)
            && extent > Extent::Definition
            && !cuts.outline.items[index].is_entry()
        {
            cuts.cut(index, extent, Reason::HostLibrary);
        }
    }
}

/// Whether an item is the host's, which a constant is if another file has its value.
fn is_hosts(outline: &Outline, index: usize) -> bool {
    let is_extern = |&index: &usize| {
        let (declaration, tokens) = (&outline.items[index].declaration, &outline.tokens);
        declaration.has(tokens, &["extern"])
            && declaration.is_constant(tokens)
            && declaration.template.is_none()
            && !declaration.has(tokens, &["__device__", "__constant__", "__shared__"])
            && declaration.range.clone().all(|at| !matches!(tokens.text(at), "=" | "{"))
    };
    outline.items[index].role == Role::Host
        || is_table_of_host_functions(outline, index)
        || is_extern(&index)
            && outline.names(index).all(|n| outline.declarers(n).iter().all(is_extern))
}

/// Whether a constant holds a host function's address, which NVRTC would look for on the device.
fn is_table_of_host_functions(outline: &Outline, index: usize) -> bool {
    let (item, tokens) = (&outline.items[index], &outline.tokens);
    let declaration = &item.declaration;
    let is_host_function =
        |&by: &usize| outline.items[by].role == Role::Host && outline.items[by].is_function();
    let is_address = |at: usize| {
        let declarers = outline.declarers(tokens.text(at));
        matches!(tokens.text(at + 1), "," | "}" | ";")
            && !declarers.is_empty()
            && declarers.iter().all(is_host_function)
    };
    item.role == Role::Support
        && !item.is_function()
        && declaration.members.is_none()
        && declaration.is_constant(tokens)
        && !declaration.has(tokens, &["typedef", "__device__", "__constant__"])
        && declaration
            .declarators
            .first()
            .is_some_and(|&at| (at..declaration.range.end).any(is_address))
}

/// Whether a host function could take part in choosing an overload, or in a class's layout.
fn stays_declared(
    cuts: &Cuts,
    index: usize,
    device: &HashSet<Signature>,
    virtuals: &HashSet<&str>,
) -> bool {
    let (outline, tokens) = (&cuts.outline, &cuts.outline.tokens);
    let (item, name) = (&outline.items[index], outline.names(index).last());
    let Some(function) = &item.declaration.function else { return false };
    // HIP lets a function have a version for each side.
    if signature(tokens, item).is_some_and(|own| device.contains(&own)) {
        return false;
    }
    if is_virtual(outline, index, virtuals) {
        return true;
    }
    // A member's class has its declaration, and device code has a `new` of its own.
    let is_new = function.name.clone().any(|at| matches!(tokens.text(at), "new" | "delete"));
    if item.class.is_none() && (is_qualified(tokens, &item.declaration) || is_new) {
        return false;
    }
    let is_a_kernels =
        |name| outline.declarers(name).iter().any(|&index| outline.items[index].is_entry());
    let is_implicit = outline.is_special_member(index)
        || item.class.is_some() && !is_plainly_a_function(tokens, &item.declaration);
    match name {
        Some(name) if !is_implicit => {
            (item.class.is_some() || !is_a_kernels(name)) && cuts.uses(name).next().is_some()
        }
        _ => true,
    }
}

/// What goes of a host function that stays declared. An empty constructor or destructor stays
/// whole, since nvcc lets device variables have one.
fn declared_extent(outline: &Outline, index: usize) -> Option<Extent> {
    let function = outline.items[index].declaration.function.as_ref()?;
    let body = function.body.clone()?;
    let is_empty = body.len() == 2 && body.start == function.params.end + 1;
    (!is_empty || !outline.is_special_member(index)).then_some(Extent::Body)
}

/// The names of the virtual functions, with `~` for destructors.
pub(super) fn virtuals(outline: &Outline) -> HashSet<&str> {
    let is_marked = |&index: &usize| {
        outline.items[index].declaration.has(&outline.tokens, &["virtual", "override"])
    };
    (0..outline.items.len()).filter(is_marked).map(|index| method_name(outline, index)).collect()
}

/// Whether a function may be in a table of virtual functions, so that it must have a body.
pub(super) fn is_virtual(outline: &Outline, index: usize, virtuals: &HashSet<&str>) -> bool {
    let item = &outline.items[index];
    (item.class.is_some() || is_qualified(&outline.tokens, &item.declaration))
        && virtuals.contains(method_name(outline, index))
}

/// Whether a declaration defines a member, outside its class or namespace.
pub(super) fn is_qualified(tokens: &Tokens, declaration: &Declaration) -> bool {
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
pub(super) fn is_plainly_a_function(tokens: &Tokens, declaration: &Declaration) -> bool {
    const NEXT: &str = "; { = : -> & && const volatile noexcept throw override final try requires \
        __attribute__ __device__ __host__";
    let next = declaration.function.as_ref().map(|function| tokens.text(function.params.end + 1));
    NEXT.split(' ').any(|word| Some(word) == next)
}

/// Whether the word at `at` names something of the host's standard library. After
/// `using namespace std`, one that stands as a type does so too, unless the source declares it.
fn is_host_only(outline: &Outline, at: usize, is_unqualified: bool) -> bool {
    let (tokens, word) = (&outline.tokens, outline.tokens.text(at));
    let is_type = || {
        matches!(tokens.text(at + 1), "<" | "::" | "&")
            || tokens.all.get(at + 1).is_some_and(|next| next.is_word())
    };
    let is_std = match tokens.before(at) {
        "::" => tokens.before(at - 1) == "std",
        "." | "->" | "class" | "typename" => false,
        _ => is_unqualified && is_type() && !outline.declares(word),
    };
    is_std && HOST_ONLY.split(' ').any(|name| name == word)
}

/// Whether the word at `at` is a type of a library that is left out, and no name for a number.
pub(super) fn is_library_type(outline: &Outline, at: usize) -> bool {
    let (tokens, word) = (&outline.tokens, outline.tokens.text(at));
    let is_vendors = VENDORS.split(' ').any(|start| word.starts_with(start))
        && (word.ends_with("_t") || word.contains(char::is_uppercase) || word.starts_with("__nv_"));
    let is_name =
        outline.owner(at).is_some_and(|by| outline.items[by].declaration.names.contains(&at));
    is_host_only(outline, at, true)
        || !is_name
            && !outline.declares(word)
            && (is_vendors || features::is_of_a_library(tokens, at))
}

/// Whether an item specialises `std::hash`, which device code doesn't have.
pub(super) fn is_hash(outline: &Outline, index: usize) -> bool {
    let item = &outline.items[index];
    let is_std = |&at: &usize| &*item.scope == "std::" || outline.tokens.before(at - 1) == "std";
    outline.names(index).eq(["hash"])
        && item.declaration.names.iter().all(|at| *at > 0 && is_std(at))
}

/// A function's class, its name, and its parameters' types with what follows them.
type Signature = (Option<usize>, String, String);

fn signature(tokens: &Tokens, item: &Item) -> Option<Signature> {
    let function = item.declaration.function.as_ref()?;
    let mut types = param_list(tokens, function, false).replace(' ', "");
    types.extend((tokens.text(function.params.end + 1) == "const").then_some(" const"));
    let tilde = if tokens.before(function.name.start) == "~" { "~" } else { "" };
    Some((item.class, format!("{tilde}{}", kernel_name(tokens, item)), types))
}

fn device_signatures(outline: &Outline) -> HashSet<Signature> {
    let device = outline.items.iter().filter(|item| item.role != Role::Host);
    device.filter_map(|item| signature(&outline.tokens, item)).collect()
}

/// Gives a definition with no execution space that of its prototype.
pub(super) fn inherit_execution_spaces(tokens: &Tokens, items: &mut [Item]) {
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
