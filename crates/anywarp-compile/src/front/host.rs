//! Sets host code aside so that device code can't use it unnoticed.
//!
//! A host function that simply vanished could let a call pick another overload, or a class get a
//! default constructor. So where its declaration can stand without the host's headers, it stays, as
//! deleted.

use super::declaration::{Declaration, KEYWORDS, Tokens};
use super::entries::{kernel_name, param_list};
use super::outline::{Hole, Item, Role, check_depth, is_for_device};
use super::token::Kind;
use anywarp_hal::Result;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// What only the host's standard library has.
const HOST_ONLY: &[&str] = &[
    "string",
    "wstring",
    "string_view",
    "vector",
    "list",
    "deque",
    "queue",
    "stack",
    "map",
    "set",
    "unordered_map",
    "unordered_set",
    "unique_ptr",
    "shared_ptr",
    "function",
    "mutex",
    "thread",
    "chrono",
    "filesystem",
    "ostream",
    "istream",
    "ofstream",
    "ifstream",
    "stringstream",
    "ostringstream",
    "cout",
    "cerr",
    "endl",
    "mt19937",
    "exception",
    "runtime_error",
    "optional",
    "variant",
];

/// What the declarations so far have shown.
#[derive(Default)]
struct Known<'a> {
    /// Types and constants that device code can use.
    device: HashSet<&'a str>,
    /// Those that need the host's headers.
    host: HashSet<&'a str>,
    uses_std: bool,
}

pub(super) fn set_aside(tokens: &Tokens, items: &mut [Item]) -> Result<()> {
    inherit_execution_spaces(tokens, items);
    let mut known = Known::default();
    for item in items.iter_mut() {
        let declaration = &item.declaration;
        let (start, names) =
            (declaration.range.start, declaration.names.iter().map(|&at| tokens.text(at)));
        known.uses_std |= tokens.text(start + 1) == "namespace" && tokens.text(start + 2) == "std";
        if item.role != Role::Support || declaration.function.is_some() {
            continue;
        }
        let head = start
            ..declaration.members.as_ref().map_or(declaration.range.end, |members| members.start);
        if known.needs_host(tokens, head) {
            item.role = Role::Host;
            known.host.extend(names);
        } else {
            known.device.extend(names.clone());
            if known.class(tokens, declaration, &mut item.holes, 0)? {
                known.host.extend(names);
            }
        }
    }
    for item in items.iter_mut().filter(|item| item.role == Role::Global) {
        known.class(tokens, &item.declaration, &mut item.holes, 0)?;
    }
    delete_overloads(tokens, items, &known);
    Ok(())
}

/// A function's name and parameter types.
fn signature(tokens: &Tokens, item: &Item) -> Option<(String, String)> {
    let function = item.declaration.function.as_ref()?;
    Some((kernel_name(tokens, item), param_list(tokens, function, false).replace(' ', "")))
}

fn has_body(item: &Item) -> bool {
    item.declaration.function.as_ref().is_some_and(|function| function.body.is_some())
}

/// Gives a definition with no execution space that of its prototype. And a template with neither a
/// body nor one serves `decltype`, unless the host defines it.
fn inherit_execution_spaces(tokens: &Tokens, items: &mut [Item]) {
    let is_marked = |item: &Item| is_for_device(tokens, &item.declaration);
    let prototypes = items.iter().filter(|item| !has_body(item) && is_marked(item));
    let is_kernel: HashMap<_, _> = prototypes
        .filter_map(|item| {
            Some((signature(tokens, item)?, item.declaration.has(tokens, &["__global__"])))
        })
        .collect();
    let mut host = HashSet::new();
    for item in items.iter_mut().filter(|item| item.role == Role::Host && has_body(item)) {
        let is_template =
            item.declaration.template.as_ref().is_some_and(|params| !params.is_empty());
        let inherited = signature(tokens, item).and_then(|signature| is_kernel.get(&signature));
        match inherited.filter(|_| !item.declaration.has(tokens, &["__host__"])) {
            Some(true) => item.role = if is_template { Role::Template } else { Role::Kernel },
            Some(false) => item.role = Role::Support,
            None => drop(host.insert(kernel_name(tokens, item))),
        }
    }
    for item in items.iter_mut().filter(|item| item.role == Role::Support && !has_body(item)) {
        if item.declaration.function.is_some()
            && !is_marked(item)
            && host.contains(&kernel_name(tokens, item))
        {
            item.role = Role::Host;
        }
    }
}

/// Keeps, as deleted, the host's overloads and specialisations of device functions.
fn delete_overloads(tokens: &Tokens, items: &mut [Item], known: &Known<'_>) {
    let base = |name: &str| name.split('<').next().unwrap_or(name).to_owned();
    let of_role = |roles: &'static [Role]| {
        items
            .iter()
            .filter(move |item| roles.contains(&item.role))
            .filter_map(|item| signature(tokens, item))
    };
    let mut signatures: HashSet<_> = of_role(&[Role::Support]).collect();
    let kernels: HashSet<_> =
        of_role(&[Role::Kernel, Role::Template]).map(|(name, _)| base(&name)).collect();
    let shared: HashSet<_> = signatures
        .iter()
        .map(|(name, _)| base(name))
        .filter(|name| !kernels.contains(name))
        .collect();
    for item in items.iter_mut().filter(|item| item.role == Role::Host && has_body(item)) {
        let is_member = item.declaration.names.first().is_none_or(|&at| tokens.before(at) == "::");
        let Some(own) =
            signature(tokens, item).filter(|(name, _)| !is_member && shared.contains(&base(name)))
        else {
            continue;
        };
        if let Some(hole) =
            known.deletion(tokens, &item.declaration, &[]).filter(|_| signatures.insert(own))
        {
            (item.role, item.holes) = (Role::Support, vec![hole]);
        }
    }
}

impl Known<'_> {
    fn needs_host(&self, tokens: &Tokens, mut range: Range<usize>) -> bool {
        range.any(|at| {
            let (word, next) = (tokens.text(at), tokens.text(at + 1));
            let is_type = matches!(next, "<" | "::" | "&")
                || tokens.all.get(at + 1).is_some_and(|next| next.is_word());
            match tokens.before(at) {
                "::" => HOST_ONLY.contains(&word) && tokens.before(at - 1) == "std",
                _ if !is_type || next == "::" && self.device.contains(word) => false,
                _ => {
                    self.host.contains(word)
                        || self.uses_std && HOST_ONLY.contains(&word) && !self.device.contains(word)
                }
            }
        })
    }

    /// What turns a function into a deleted one, if each type that it names is certain to be known.
    /// `outer` has the names that its class brings.
    fn deletion(&self, tokens: &Tokens, declaration: &Declaration, outer: &[&str]) -> Option<Hole> {
        let function = declaration.function.as_ref()?;
        let own: Vec<_> =
            declaration.template.clone().unwrap_or_default().map(|at| tokens.text(at)).collect();
        let is_known = |at: usize| {
            let word = tokens.text(at);
            let is_param = function.params.contains(&at)
                && matches!(tokens.text(at + 1), "," | ")")
                && !matches!(tokens.before(at), "," | "(" | "::");
            !tokens.all[at].is_word()
                || is_param
                || declaration.names.contains(&at)
                || KEYWORDS.contains(&word)
                || matches!(word, "template" | "operator" | "explicit" | "__host__" | "size_t")
                || own.contains(&word)
                || outer.contains(&word)
                || self.device.contains(word) && !self.host.contains(word)
        };
        let close = function.params.end + 1;
        let end = (close..declaration.range.end)
            .find(|&at| !matches!(tokens.text(at), "const" | "noexcept" | "&"))?;
        let stands = (declaration.range.start..close).all(is_known)
            && matches!(tokens.text(end), "{" | ";" | ":");
        stands.then_some(Hole { range: end..declaration.range.end, filler: "= delete;" })
    }

    /// Cuts the host's members out of a class. If it holds host data, so that its layout can't be
    /// known, only its constants and types stay, and the result is true.
    fn class(
        &self,
        tokens: &Tokens,
        class: &Declaration,
        holes: &mut Vec<Hole>,
        depth: usize,
    ) -> Result<bool> {
        let Some(Range { start: mut at, end }) = class.members else { return Ok(false) };
        check_depth(tokens, at, depth)?;
        let mut members = Vec::new();
        while at < end {
            if tokens.all[at].kind == Kind::Pragma || tokens.text(at + 1) == ":" {
                at += 1 + usize::from(tokens.text(at + 1) == ":");
            } else {
                let member = Declaration::read(tokens, at, end);
                at = member.range.end;
                members.push(member);
            }
        }
        let is_static = |member: &Declaration| {
            member.has(tokens, &["static", "typedef", "using"])
                || member.function.is_none() && member.declarators.is_empty()
        };
        let is_host_data = |member: &Declaration| {
            member.function.is_none()
                && member.members.is_none()
                && self.needs_host(tokens, member.range.clone())
        };
        let holds_host_data =
            members.iter().any(|member| is_host_data(member) && !is_static(member));
        let mut outer: Vec<_> =
            class.template.clone().unwrap_or_default().map(|at| tokens.text(at)).collect();
        outer.extend(class.names.iter().map(|&at| tokens.text(at)));
        for member in &members {
            let whole = Hole { range: member.range.clone(), filler: "" };
            if is_host_data(member) || holds_host_data && !is_static(member) {
                holes.push(whole);
            } else if member.function.is_none() {
                self.class(tokens, member, holes, depth + 1)?;
            } else if is_host_method(tokens, member) {
                let deleted = self
                    .deletion(tokens, member, &outer)
                    .filter(|_| !can_vanish(tokens, member, class));
                holes.push(deleted.unwrap_or(whole));
            }
        }
        Ok(holds_host_data)
    }
}

/// A virtual function shapes the object, and a template with no body may serve `decltype`.
fn is_host_method(tokens: &Tokens, member: &Declaration) -> bool {
    let is_probe = member.template.is_some()
        && member.function.as_ref().is_some_and(|function| function.body.is_none());
    !is_probe
        && !member.has(tokens, &["virtual", "override"])
        && !is_for_device(tokens, member)
        && tokens.text(member.range.start) != "static_assert"
}

/// Whether nvcc lets device code get by without the member: a launch copies its arguments as bytes,
/// and an empty constructor need not run.
fn can_vanish(tokens: &Tokens, member: &Declaration, class: &Declaration) -> bool {
    let (Some(function), Some(&name), Some(&class)) =
        (&member.function, member.names.first(), class.names.first())
    else {
        return member.has(tokens, &["friend"]);
    };
    let is_own = |at: usize| tokens.text(at) == tokens.text(class);
    let is_empty = function.params.is_empty()
        && function
            .body
            .as_ref()
            .is_none_or(|body| *body == (function.params.end + 1..function.params.end + 3));
    is_own(name) && (tokens.before(name) == "~" || is_empty || function.params.clone().any(is_own))
}
