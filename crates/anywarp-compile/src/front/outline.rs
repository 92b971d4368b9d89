//! Splits a unit into its declarations, and sorts them into kernels, device code and host code.
//! As under nvcc, a function or variable with no execution space belongs to the host.

use super::declaration::{Declaration, Tokens};
use super::token::Kind;
use crate::names::is_called;
use anywarp_hal::Result;
use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

/// The deepest that namespaces, or classes, may nest.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The start or end of a namespace or an `extern "C"` block, or a pragma. Always kept.
    Frame,
    /// A `__global__` function's definition, or an explicit instance of one.
    Kernel,
    /// A `__global__` template's definition.
    Template,
    /// A variable in device memory.
    Global,
    /// Whatever else device code may use. Kept if a kernel reaches it.
    Support,
    /// `using namespace`, `static_assert` and operators, which no name leads to.
    Ambient,
    /// Never kept.
    Host,
}

#[derive(Debug)]
pub(super) struct Item {
    pub(super) role: Role,
    pub(super) declaration: Declaration,
    /// Its namespace, such as `a::b::`.
    pub(super) scope: Rc<str>,
    /// The host functions among its members.
    pub(super) holes: Vec<Range<usize>>,
}

impl Item {
    /// The positions of its tokens, without the holes.
    pub(super) fn positions(&self) -> impl Iterator<Item = usize> {
        let Range { start, end } = self.declaration.range;
        let starts = [start].into_iter().chain(self.holes.iter().map(|hole| hole.end));
        let ends = self.holes.iter().map(|hole| hole.start).chain([end]);
        starts.zip(ends).flat_map(|(start, end)| start..end)
    }
}

pub(super) struct Outline {
    pub(super) tokens: Tokens,
    pub(super) items: Vec<Item>,
    pub(super) namespaces: HashSet<Rc<str>>,
}

impl Outline {
    pub(super) fn new(tokens: Tokens) -> Result<Self> {
        let mut outline = Self { tokens, items: Vec::new(), namespaces: HashSet::new() };
        outline.scope(0..outline.tokens.all.len(), &"".into(), 0)?;
        outline.drop_host_prototypes();
        Ok(outline)
    }

    /// Leaves out the kernels that none of `names` means, unless other code names them.
    pub(super) fn demote_kernels_except(&mut self, names: &[&String]) {
        for item in self.items.iter_mut().filter(|item| item.role == Role::Kernel) {
            let name = super::entries::kernel_name(&self.tokens, item);
            let means =
                |asked: &&String| is_called(&name, asked.split('(').next().unwrap_or(asked).trim());
            if !names.iter().any(means) {
                item.role = Role::Support;
            }
        }
    }

    fn scope(&mut self, range: Range<usize>, scope: &Rc<str>, depth: usize) -> Result<()> {
        let mut at = range.start;
        while at < range.end {
            check_depth(&self.tokens, at, depth)?;
            if let Some((open, names)) = self.block(at, range.end) {
                let close = self.tokens.after(open) - 1;
                let inner = names.iter().fold(scope.to_string(), |path, name| path + name + "::");
                self.namespaces.extend(names);
                self.frame(at..open + 1, scope);
                self.scope(open + 1..close, &inner.into(), depth + 1)?;
                self.frame(close..close + 1, scope);
                at = close + 1;
            } else if self.tokens.all[at].kind == Kind::Pragma {
                self.frame(at..at + 1, scope);
                at += 1;
            } else {
                let declaration = Declaration::read(&self.tokens, at, range.end);
                let mut holes = Vec::new();
                host_members(&self.tokens, &declaration, &mut holes, 0)?;
                at = declaration.range.end;
                let role = role(&self.tokens, &declaration);
                self.items.push(Item { role, declaration, scope: scope.clone(), holes });
            }
        }
        Ok(())
    }

    fn frame(&mut self, range: Range<usize>, scope: &Rc<str>) {
        let mut declaration = Declaration::default();
        declaration.range = range;
        self.items.push(Item {
            role: Role::Frame,
            declaration,
            scope: scope.clone(),
            holes: Vec::new(),
        });
    }

    /// The brace and the names of a namespace or `extern "C"` block that starts here.
    fn block(&self, at: usize, end: usize) -> Option<(usize, Vec<Rc<str>>)> {
        let tokens = &self.tokens;
        if tokens.text(at) == "extern" && tokens.text(at + 1).starts_with('"') {
            return (tokens.text(at + 2) == "{").then_some((at + 2, Vec::new()));
        }
        let inline = tokens.text(at) == "inline";
        let word = Some(at + usize::from(inline)).filter(|&at| tokens.text(at) == "namespace")?;
        let open = tokens.outer(word..end).find(|&at| matches!(tokens.text(at), "{" | "=" | ";"));
        let open = open.filter(|&at| tokens.text(at) == "{")?;
        let names = tokens.outer(word + 1..open).filter(|&at| tokens.text(at + 1) != "(");
        let names = names.map(|at| &tokens.all[at]).filter(|name| name.is_word() && !inline);
        Some((open, names.map(|name| name.text.clone()).collect()))
    }

    /// A template with no body and no execution space serves `decltype`, unless the host defines it.
    fn drop_host_prototypes(&mut self) {
        let Self { tokens, items, .. } = self;
        let name = |item: &Item| item.declaration.names.first().map(|&at| tokens.text(at));
        let host: HashSet<_> =
            items.iter().filter(|item| item.role == Role::Host).filter_map(name).collect();
        for item in items.iter_mut().filter(|item| item.role == Role::Support) {
            let unmarked =
                item.declaration.function.is_some() && !is_for_device(tokens, &item.declaration);
            if unmarked && name(item).is_some_and(|name| host.contains(name)) {
                item.role = Role::Host;
            }
        }
    }
}

fn check_depth(tokens: &Tokens, at: usize, depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        let message = format!("scopes nest deeper than the limit of {MAX_DEPTH}");
        return Err(tokens.all[at].error(message));
    }
    Ok(())
}

fn is_for_device(tokens: &Tokens, function: &Declaration) -> bool {
    function
        .has(tokens, &["__device__", "__global__", "constexpr", "consteval", "default", "delete"])
}

fn role(tokens: &Tokens, declaration: &Declaration) -> Role {
    let has = |words| declaration.has(tokens, words);
    let is_template = declaration.template.as_ref().is_some_and(|params| !params.is_empty());
    let (first, second) =
        (tokens.text(declaration.range.start), tokens.text(declaration.range.start + 1));
    if first == "static_assert" || (first, second) == ("using", "namespace") {
        return Role::Ambient;
    }
    let Some(function) = &declaration.function else {
        return if has(&["__global__"]) {
            // It is malformed, and the compiler will say how.
            Role::Ambient
        } else if has(&["__device__", "__constant__", "__managed__"]) {
            let plain = !is_template && !has(&["__shared__", "extern", "constexpr"]);
            if plain { Role::Global } else { Role::Support }
        } else if has(&[
            "const",
            "constexpr",
            "typedef",
            "using",
            "namespace",
            "__shared__",
            "concept",
        ]) || declaration.names.len() > declaration.declarators.len()
            || declaration.members.is_some()
            || first == "texture"
            || first == "surface"
        {
            Role::Support
        } else {
            Role::Host
        };
    };
    if has(&["__global__"]) {
        let is_instance = first == "template" && second != "<";
        match function.body {
            Some(_) if is_template => Role::Template,
            Some(_) => Role::Kernel,
            None if is_instance => Role::Kernel,
            None => Role::Support,
        }
    } else if is_for_device(tokens, declaration) {
        if declaration.names.is_empty() { Role::Ambient } else { Role::Support }
    } else if is_template && function.body.is_none() {
        Role::Support
    } else {
        Role::Host
    }
}

/// Collects the host functions of the class that `class` defines, and of those inside it.
fn host_members(
    tokens: &Tokens,
    class: &Declaration,
    holes: &mut Vec<Range<usize>>,
    depth: usize,
) -> Result<()> {
    let Some(Range { start: mut at, end }) = class.members else { return Ok(()) };
    check_depth(tokens, at, depth)?;
    while at < end {
        if tokens.all[at].kind == Kind::Pragma {
            at += 1;
            continue;
        }
        if tokens.text(at + 1) == ":" {
            at += 2;
            continue;
        }
        let member = Declaration::read(tokens, at, end);
        match &member.function {
            Some(function) => {
                // A virtual function shapes the object, and one with no body may serve `decltype`.
                let is_probe = function.body.is_none() && member.template.is_some();
                let stays = is_probe || member.has(tokens, &["virtual", "override"]);
                if !stays && !is_for_device(tokens, &member) && tokens.text(at) != "static_assert" {
                    holes.push(member.range.clone());
                }
            }
            None => host_members(tokens, &member, holes, depth + 1)?,
        }
        at = member.range.end;
    }
    Ok(())
}
