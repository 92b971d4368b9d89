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
    /// The host code that is cut out of it, in order.
    pub(super) holes: Vec<Hole>,
}

/// Tokens that are left out, and what stands in their place.
#[derive(Debug)]
pub(super) struct Hole {
    pub(super) range: Range<usize>,
    pub(super) filler: &'static str,
}

impl Item {
    /// The positions of its tokens, without the holes.
    pub(super) fn positions(&self) -> Positions<'_> {
        Positions(self.declaration.range.clone(), &self.holes)
    }
}

/// See [`Item::positions`].
pub(super) struct Positions<'a>(Range<usize>, &'a [Hole]);

impl Iterator for Positions<'_> {
    type Item = usize;

    #[inline(never)]
    fn next(&mut self) -> Option<usize> {
        let Self(rest, holes) = self;
        while let Some((hole, others)) =
            holes.split_first().filter(|(hole, _)| hole.range.start == rest.start)
        {
            (rest.start, *holes) = (hole.range.end, others);
        }
        rest.next()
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
        super::host::set_aside(&outline.tokens, &mut outline.items)?;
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
            } else if let Some(end) = stray_macro(&self.tokens, at) {
                at = end;
            } else {
                let declaration = Declaration::read(&self.tokens, at, range.end);
                at = declaration.range.end;
                let role = role(&self.tokens, &declaration);
                check_no_kernel_is_lost(&self.tokens, &declaration, role)?;
                self.items.push(Item {
                    role,
                    declaration,
                    scope: scope.clone(),
                    holes: Vec::new(),
                });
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
}

pub(super) fn check_depth(tokens: &Tokens, at: usize, depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        let message = format!("scopes nest deeper than the limit of {MAX_DEPTH}");
        return Err(tokens.all[at].error(message));
    }
    Ok(())
}

pub(super) fn is_for_device(tokens: &Tokens, function: &Declaration) -> bool {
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
        return if has(&["__device__", "__constant__"]) {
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

/// Refuses a declaration that would swallow a kernel unnoticed.
fn check_no_kernel_is_lost(tokens: &Tokens, declaration: &Declaration, role: Role) -> Result<()> {
    let is_prototype = role == Role::Support && declaration.function.is_some();
    for token in tokens.outer(declaration.range.clone()).map(|at| &tokens.all[at]) {
        if token.is("__global__") && !is_prototype && !matches!(role, Role::Kernel | Role::Template)
        {
            return Err(
                token.error("this is not a kernel's definition; is a `;` missing before it?")
            );
        }
        if token.is_any(&["__global", "_global_", "_global__", "__global_", "global__"])
            && declaration.function.is_some()
        {
            return Err(token
                .error(format_args!("`{}` is unknown; did you mean `__global__`?", token.text)));
        }
    }
    Ok(())
}

/// Where a call of a macro ends that stands on a line of its own. Its header has been left out.
fn stray_macro(tokens: &Tokens, at: usize) -> Option<usize> {
    let is_capitals = tokens.all[at].is_word() && !tokens.text(at).contains(char::is_lowercase);
    let end = (is_capitals && tokens.text(at + 1) == "(").then(|| tokens.after(at + 1))?;
    tokens
        .all
        .get(end)
        .is_some_and(|next| next.is_word() && next.line > tokens.all[end - 1].line)
        .then_some(end)
}
