//! Splits a unit into its declarations and their members, and sorts them into kernels, device code
//! and host code. As under nvcc, a function or variable with no execution space belongs to the
//! host.

use crate::declaration::{Declaration, Tokens};
use crate::token::Kind;
use anywarp_hal::Result;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

/// The deepest that namespaces, or classes, may nest.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The start or end of a namespace or an `extern "C"` block, or a pragma. Always kept.
    Frame,
    /// A `__global__` function's definition, or an explicit instance of one.
    Kernel,
    /// A `__global__` template's definition.
    Template,
    /// A variable in device memory.
    Global,
    /// A data member that every object of its class has.
    Field,
    /// Whatever else device code may use.
    Support,
    /// `using namespace` and `static_assert`, which declare nothing.
    Ambient,
    /// A function or a variable that device code may not use.
    Host,
}

#[derive(Debug)]
pub(crate) struct Item {
    pub(crate) role: Role,
    pub(crate) declaration: Declaration,
    /// Its namespace, such as `a::b::`.
    pub(crate) scope: Rc<str>,
    /// The class that it is a member of.
    pub(crate) class: Option<usize>,
    /// Whether some instances of it may leave a part of its body out.
    pub(crate) has_if_constexpr: bool,
}

impl Item {
    fn new(role: Role, declaration: Declaration, scope: &Rc<str>, class: Option<usize>) -> Self {
        Self { role, declaration, scope: scope.clone(), class, has_if_constexpr: false }
    }

    pub(crate) fn is_entry(&self) -> bool {
        matches!(self.role, Role::Kernel | Role::Template)
    }

    pub(crate) fn is_function(&self) -> bool {
        self.declaration.function.is_some()
    }

    pub(crate) fn has_in_body(&self, at: usize) -> bool {
        self.declaration.body().is_some_and(|body| body.contains(&at))
    }
}

pub(crate) struct Outline {
    pub(crate) tokens: Tokens,
    /// In the source's order, so a class's members follow it.
    pub(crate) items: Vec<Item>,
    pub(crate) namespaces: HashSet<Rc<str>>,
    /// Whether it has `using namespace std`, or takes a name from there with `using`.
    pub(crate) uses_std: bool,
    /// For each token, the innermost item that holds it.
    owners: Vec<Option<u32>>,
    /// The items that declare each name, other than constructors and destructors.
    declarers: HashMap<Rc<str>, Vec<usize>>,
    /// The declared names that belong to something other than host code.
    device_names: HashSet<Rc<str>>,
    /// Where each declared name stands, other than in its declarations.
    mentions: HashMap<Rc<str>, Vec<usize>>,
}

impl Outline {
    /// `correct` may change the items' roles, before their names are indexed.
    pub(crate) fn new(tokens: Tokens, correct: fn(&Tokens, &mut [Item])) -> Result<Self> {
        let (items, namespaces, declarers, device_names, mentions) = Default::default();
        let owners = vec![None; tokens.all.len()];
        let is_import =
            |at| tokens.text(at) == "std" && matches!(tokens.before(at), "namespace" | "using");
        let uses_std = (0..tokens.all.len()).any(is_import);
        let mut outline =
            Self { tokens, items, namespaces, uses_std, owners, declarers, device_names, mentions };
        outline.scope(0..outline.tokens.all.len(), &"".into(), 0)?;
        correct(&outline.tokens, &mut outline.items);
        outline.index_names();
        Ok(outline)
    }

    pub(crate) fn owner(&self, at: usize) -> Option<usize> {
        self.owners[at].map(|index| index as usize)
    }

    /// An item, and then the classes around it.
    pub(crate) fn with_ancestors(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(index), |&index| self.items[index].class)
    }

    /// The members of a class, without those of the classes inside it.
    pub(crate) fn members(&self, class: usize) -> impl Iterator<Item = usize> + '_ {
        let end = self.items[class].declaration.range.end;
        (class + 1..self.items.len())
            .take_while(move |&index| self.items[index].declaration.range.start < end)
            .filter(move |&index| self.items[index].class == Some(class))
    }

    pub(crate) fn names(&self, index: usize) -> impl Iterator<Item = &str> {
        self.items[index].declaration.names.iter().map(|&at| self.tokens.text(at))
    }

    pub(crate) fn declarers(&self, name: &str) -> &[usize] {
        self.declarers.get(name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn mentions(&self, name: &str) -> &[usize] {
        self.mentions.get(name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn mentioned(&self) -> impl Iterator<Item = &str> {
        self.mentions.keys().map(|name| &**name)
    }

    /// Whether device code may mean something of the source's own by this name.
    pub(crate) fn declares(&self, name: &str) -> bool {
        self.device_names.contains(name) || self.namespaces.contains(name)
    }

    /// Whether an item is a constructor or a destructor.
    pub(crate) fn is_special_member(&self, index: usize) -> bool {
        let Item { declaration, class, .. } = &self.items[index];
        let (Some(function), Some(&at)) = (&declaration.function, declaration.names.last()) else {
            return false;
        };
        let name = self.tokens.text(at);
        self.tokens.before(at) == "~"
            || class.is_some_and(|class| self.names(class).next() == Some(name))
            || (function.name.start..at).any(|at| self.tokens.text(at) == name)
    }

    fn index_names(&mut self) {
        let mut declaring = HashSet::new();
        for index in 0..self.items.len() {
            let item = &self.items[index];
            self.owners[item.declaration.range.clone()].fill(Some(index as u32));
            if item.role == Role::Ambient || self.is_special_member(index) {
                continue;
            }
            // A using-declaration or a specialisation also mentions what it names.
            let is_mention = item.declaration.is_specialisation(&self.tokens)
                || item.declaration.has(&self.tokens, &["using"]);
            for &at in &item.declaration.names {
                self.declarers.entry(self.tokens.all[at].text.clone()).or_default().push(index);
                let is_from_std =
                    self.tokens.before(at) == "::" && self.tokens.before(at - 1) == "std";
                if item.role != Role::Host && !is_from_std {
                    self.device_names.insert(self.tokens.all[at].text.clone());
                }
                if !is_mention || self.tokens.text(at + 1) == "=" {
                    declaring.insert(at);
                }
            }
        }
        for (at, token) in self.tokens.all.iter().enumerate() {
            if token.is_word()
                && self.declarers.contains_key(&token.text)
                && !declaring.contains(&at)
            {
                self.mentions.entry(token.text.clone()).or_default().push(at);
            }
        }
    }

    /// Adds an item, and its members after it.
    fn add(&mut self, mut item: Item, depth: usize) -> Result<()> {
        let is_if = |at| self.tokens.text(at) == "if" && self.tokens.text(at + 1) == "constexpr";
        item.has_if_constexpr = item.declaration.body().unwrap_or_default().any(is_if);
        let (members, scope) = (item.declaration.members.clone(), item.scope.clone());
        let class = Some(self.items.len());
        self.items.push(item);
        let Range { start: mut at, end } = members.unwrap_or_default();
        while at < end {
            check_depth(&self.tokens, at, depth)?;
            if self.tokens.all[at].is_any(&["public", "protected", "private", ":", ";"])
                || self.tokens.all[at].kind == Kind::Pragma
            {
                at += 1;
                continue;
            }
            let declaration = Declaration::read(&self.tokens, at, end);
            at = declaration.range.end;
            let role = member_role(&self.tokens, &declaration);
            self.add(Item::new(role, declaration, &scope, class), depth + 1)?;
        }
        Ok(())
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
                self.add(Item::new(role, declaration, scope, None), depth + 1)?;
            }
        }
        Ok(())
    }

    fn frame(&mut self, range: Range<usize>, scope: &Rc<str>) {
        let mut declaration = Declaration::default();
        declaration.range = range;
        self.items.push(Item::new(Role::Frame, declaration, scope, None));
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

fn check_depth(tokens: &Tokens, at: usize, depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        let message = format!("scopes nest deeper than the limit of {MAX_DEPTH}");
        return Err(tokens.all[at].error(message));
    }
    Ok(())
}

pub(crate) fn is_for_device(tokens: &Tokens, function: &Declaration) -> bool {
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
        } else if is_host_variable(tokens, declaration)
            && declaration.names.len() == declaration.declarators.len()
            && declaration.members.is_none()
            && !(is_template && has(&["extern"]))
            && !matches!(first, "texture" | "surface")
        {
            Role::Host
        } else {
            Role::Support
        };
    };
    if has(&["__global__"]) {
        let is_instance = first == "template" && second != "<";
        match function.body {
            Some(_)
                if is_template || function.params.clone().any(|at| tokens.text(at) == "auto") =>
            {
                Role::Template
            }
            Some(_) => Role::Kernel,
            None if is_instance => Role::Kernel,
            None => Role::Support,
        }
    } else if is_for_device(tokens, declaration) {
        Role::Support
    } else {
        Role::Host
    }
}

/// Whether a declaration has variables that only the host may use, perhaps after their type.
pub(crate) fn is_host_variable(tokens: &Tokens, declaration: &Declaration) -> bool {
    const OTHERS: &[&str] =
        &["typedef", "using", "namespace", "concept", "__shared__", "__device__", "__constant__"];
    declaration.function.is_none()
        && !declaration.declarators.is_empty()
        && !declaration.has(tokens, OTHERS)
        && !declaration.is_constant(tokens)
}

fn member_role(tokens: &Tokens, member: &Declaration) -> Role {
    let has = |words| member.has(tokens, words);
    let has_outer = |text| tokens.outer(member.range.clone()).any(|at| tokens.text(at) == text);
    // An unnamed class's members are the outer class's, and `enum E e : 2` is a bit-field.
    let is_only_a_type = member.declarators.is_empty()
        && (has(&["enum"]) || has(&["struct", "class", "union"]) && !member.names.is_empty())
        && (has_outer("{") || !has_outer(":"));
    if tokens.text(member.range.start) == "static_assert" {
        Role::Ambient
    } else if member.function.is_some() {
        if is_for_device(tokens, member) { Role::Support } else { Role::Host }
    } else if has(&["static"]) && is_host_variable(tokens, member) {
        Role::Host
    } else if is_only_a_type || has(&["static", "typedef", "using", "friend"]) {
        Role::Support
    } else {
        Role::Field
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

/// The end of a macro's call that stands on a line of its own, and that wasn't expanded because its
/// header has been left out.
fn stray_macro(tokens: &Tokens, at: usize) -> Option<usize> {
    let is_capitals = tokens.all[at].is_word() && !tokens.text(at).contains(char::is_lowercase);
    let end = (is_capitals && tokens.text(at + 1) == "(").then(|| tokens.after(at + 1))?;
    tokens
        .all
        .get(end)
        .is_some_and(|next| next.is_word() && next.line > tokens.all[end - 1].line)
        .then_some(end)
}
