//! What is left out of each declaration, and what follows from that for those that name it.
//!
//! The rule is that a use of what has been cut must be an error, and never a different overload,
//! specialisation or layout. `stand_ins` writes the text that sees to it. Where no text can, the
//! users are cut as well.

use crate::outline::{Outline, Role};
use crate::{functions, host_library};
use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

/// How much of a declaration goes. Each is tried only if the one before it doesn't compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Extent {
    /// A function's body, which is replaced by one that fails to link, or that faults.
    Body,
    /// All of a function but its declaration.
    Definition,
    /// A class's data members. Whatever needs its layout goes too.
    Layout,
    /// All of it. A variable's or a type's name stays taken.
    Whole,
    /// All of it, and its name is left free.
    Name,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// It has no `__device__`.
    Host,
    /// It names a class that only the host's library has.
    HostLibrary,
    /// It is a kernel that nobody asked for.
    Unwanted,
    /// The token `at` needs a feature that the target lacks.
    Lack { feature: Rc<str>, at: usize },
    /// What the compiler said of it, or of something that it needs.
    Error(Rc<str>),
}

#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub(crate) extent: Extent,
    pub(crate) reason: Reason,
}

/// An outline, and what is cut from each of its items.
pub(crate) struct Cuts {
    pub(crate) outline: Outline,
    pub(crate) of: Vec<Option<Cut>>,
}

impl Cuts {
    pub(crate) fn new(outline: Outline) -> Self {
        Self { of: vec![None; outline.items.len()], outline }
    }

    pub(crate) fn extent(&self, index: usize) -> Option<Extent> {
        self.of[index].as_ref().map(|cut| cut.extent)
    }

    /// The missing feature for which the item was cut, if that is the reason.
    pub(crate) fn lack(&self, index: usize) -> Option<&Reason> {
        let reason = self.of[index].as_ref().map(|cut| &cut.reason);
        reason.filter(|reason| matches!(reason, Reason::Lack { .. }))
    }

    /// Whether the token at `at` is in no cut. The members of a class with no layout count as
    /// there, since some may stay.
    pub(crate) fn is_live(&self, at: usize) -> bool {
        let hides = |index: usize| match self.extent(index) {
            Some(Extent::Body | Extent::Definition) => self.outline.items[index].has_in_body(at),
            Some(Extent::Whole | Extent::Name) => true,
            Some(Extent::Layout) | None => false,
        };
        self.outline.owner(at).is_some_and(|owner| !self.outline.with_ancestors(owner).any(hides))
    }

    /// Where the code that stays mentions a name.
    pub(crate) fn uses<'a>(&'a self, name: &str) -> impl Iterator<Item = usize> + 'a {
        self.outline.mentions(name).iter().copied().filter(|&at| self.is_live(at))
    }

    /// The declared names that the code that stays mentions.
    pub(crate) fn used_names(&self) -> HashSet<&str> {
        self.outline.mentioned().filter(|name| self.uses(name).next().is_some()).collect()
    }

    /// Whether a class with no layout keeps its bases, constants and types, because code names
    /// something in its scope. Otherwise it is left incomplete.
    pub(crate) fn keeps_scope(&self, class: usize) -> bool {
        let (outline, declaration) = (&self.outline, &self.outline.items[class].declaration);
        let is_outside = |at: &usize| !declaration.range.contains(at);
        !declaration.is_specialisation(&outline.tokens)
            && outline.names(class).any(|name| {
                self.is_gone(name)
                    && self.uses(name).filter(is_outside).any(|at| is_scope(outline, at))
            })
    }

    /// Which item to cut for an error at the token `at`, and to what extent.
    pub(crate) fn item_to_cut(&self, at: usize) -> Option<(usize, Extent)> {
        let (outline, mut index) = (&self.outline, self.outline.owner(at)?);
        let item = &outline.items[index];
        if item.has_in_body(at) && self.extent(index) < Some(Extent::Definition) {
            let is_first = self.extent(index).is_none();
            return Some((index, if is_first { Extent::Body } else { Extent::Definition }));
        }
        if item.role == Role::Frame {
            return None;
        }
        let mut is_class = item.declaration.members.is_some();
        while let Some(class) = outline.items[index].class.filter(|_| self.shapes_class(index)) {
            (index, is_class) = (class, true);
        }
        let is_own_fault = Some(index) == outline.owner(at);
        Some(match self.extent(index) {
            Some(extent) if !is_own_fault => (index, extent),
            None if is_class && outline.items[index].role != Role::Global => {
                (index, Extent::Layout)
            }
            Some(Extent::Whole | Extent::Name) => (index, Extent::Name),
            _ => (index, Extent::Whole),
        })
    }

    /// Whether a member has a part in its class's layout, or can't be told from one that has.
    fn shapes_class(&self, index: usize) -> bool {
        let (item, tokens) = (&self.outline.items[index], &self.outline.tokens);
        item.role == Role::Field
            || item.declaration.has(tokens, &["virtual"])
            || item.is_function() && !functions::is_plainly_a_function(tokens, &item.declaration)
    }

    /// Cuts an item, and then those that can't do without it. Returns whether anything changed.
    pub(crate) fn cut(&mut self, index: usize, extent: Extent, reason: Reason) -> bool {
        let is_new = self.extent(index) < Some(extent);
        let mut work = vec![(index, extent, reason)];
        while let Some((index, extent, reason)) = work.pop() {
            if self.extent(index) >= Some(extent) {
                continue;
            }
            let first = self.of[index].take().map(|cut| cut.reason);
            let reason = first.unwrap_or(reason);
            self.of[index] = Some(Cut { extent, reason: reason.clone() });
            let affected = self.dependants(index).into_iter().filter_map(|at| self.item_to_cut(at));
            work.extend(affected.map(|(index, extent)| (index, extent, reason.clone())));
        }
        is_new
    }

    /// The mentions of a cut item that must fail with it.
    fn dependants(&self, index: usize) -> Vec<usize> {
        let (outline, tokens) = (&self.outline, &self.outline.tokens);
        let (item, extent) = (&outline.items[index], self.extent(index));
        if item.role == Role::Host || item.role == Role::Ambient || outline.is_special_member(index)
        {
            return Vec::new();
        }
        let may_be_called = |at: usize| !item.is_function() || is_call(outline, at);
        let mut found = Vec::new();
        for name in outline.names(index) {
            let uses = self.uses(name).filter(|&at| outline.owner(at) != Some(index));
            if extent >= Some(Extent::Whole) && self.has_alternatives(index) {
                found.extend(uses.filter(|&at| may_be_called(at)));
            } else if !self.is_gone(name) {
                // Another definition has this name, so the compiler or the linker must tell which
                // one each use means.
            } else if self.lack(index).is_some() {
                // Outside its class, a data member's name may mean something unrelated.
                let scope = item.class.filter(|_| !item.is_function());
                let scope = scope.map(|class| &outline.items[class].declaration.range);
                let is_certain =
                    |at: usize| extent > Some(Extent::Body) || !is_optional(outline, at);
                found.extend(uses.filter(|&at| {
                    may_be_called(at) && is_certain(at) && scope.is_none_or(|s| s.contains(&at))
                }));
            } else if extent == Some(Extent::Layout) && self.is_object(index, name) {
                // Any use of the object needs the layout, so the compiler will refuse it.
            } else if extent == Some(Extent::Layout) {
                // A template could observe the changed class through type traits, with no error, so
                // every use that isn't plainly harmless is cut.
                let head = item.declaration.range.start
                    ..item.declaration.members.clone().unwrap_or_default().start;
                let has_bases = tokens.outer(head).any(|at| tokens.text(at) == ":");
                let allows_pointers = !has_bases && !self.keeps_scope(index);
                let is_harmless = |at: usize| {
                    let by = outline.owner(at).unwrap_or(index);
                    let is_member = matches!(tokens.before(at), "." | "->");
                    is_member
                        || is_scope(outline, at)
                        || allows_pointers
                            && matches!(tokens.text(after_name(outline, at)), "*" | "&")
                        || outline.items[by].is_function() && outline.items[by].class == Some(index)
                };
                found.extend(uses.filter(|&at| !is_harmless(at)));
            } else if !item.is_function() && item.class.is_none() {
                // The compiler would find these too, but a chain of them would take one compilation
                // for each link.
                found.extend(uses.filter(|&at| is_plain_mention(outline, at)));
            }
        }
        found
    }

    /// Whether `name` is a variable of an incomplete class, as in `struct S { .. } name;`.
    fn is_object(&self, class: usize, name: &str) -> bool {
        let (declaration, tokens) = (&self.outline.items[class].declaration, &self.outline.tokens);
        let end = declaration.members.as_ref().map_or(0, |members| members.end);
        !declaration.has(tokens, &["typedef"])
            && !self.keeps_scope(class)
            && declaration.names.iter().all(|&at| at > end || tokens.text(at) != name)
    }

    /// Whether every definition with this name has been cut.
    fn is_gone(&self, name: &str) -> bool {
        // Starts from the last, which is the least likely to have been cut yet.
        self.outline.declarers(name).iter().rev().all(|&index| {
            let item = &self.outline.items[index];
            let is_prototype = match &item.declaration.function {
                Some(function) => function.body.is_none(),
                None => item.declaration.is_forward(&self.outline.tokens),
            };
            is_prototype || self.outline.with_ancestors(index).any(|index| self.of[index].is_some())
        })
    }

    /// Whether an overload or a template could stand in for the item, were it gone. None can if the
    /// item is for a class of the host's, since device code that named that class would not
    /// compile.
    pub(crate) fn has_alternatives(&self, index: usize) -> bool {
        let (item, tokens) = (&self.outline.items[index], &self.outline.tokens);
        let declaration = &item.declaration;
        let is_imported = declaration.has(tokens, &["using"])
            && declaration.names.first().is_some_and(|&at| {
                // A name of `std` that device code lacks is for the host alone, so no call in
                // device code could have meant it.
                tokens.before(at) == "::" && tokens.before(at - 1) != "std"
            });
        let is_unasked = self.of[index].as_ref().is_some_and(|cut| cut.reason == Reason::Unwanted);
        item.role != Role::Host
            && !is_unasked
            && (item.is_function() || is_imported || declaration.is_specialisation(tokens))
            && !functions::is_hash(&self.outline, index)
            && !self.selectors(index).into_iter().any(|range| self.is_foreign_class(range))
    }

    /// The parameters and template arguments by which an overload or a specialisation is chosen.
    fn selectors(&self, index: usize) -> Vec<Range<usize>> {
        let (declaration, tokens) = (&self.outline.items[index].declaration, &self.outline.tokens);
        let params = declaration.function.as_ref().map(|function| function.params.clone());
        let mut ranges = tokens.split_commas(params.unwrap_or_default());
        ranges.retain(|param| tokens.outer(param.clone()).all(|at| tokens.text(at) != "="));
        let open = declaration.names.first().map(|at| at + 1).filter(|&at| tokens.text(at) == "<");
        if let Some((open, end)) =
            open.and_then(|at| Some((at, tokens.after_angles(at, declaration.range.end)?)))
        {
            ranges.extend(tokens.split_commas(open + 1..end - 1));
        }
        ranges
    }

    /// Whether `range` is a class that device code can't name without an error.
    fn is_foreign_class(&self, range: Range<usize>) -> bool {
        let Some(at) = host_library::type_name(&self.outline.tokens, range) else { return false };
        let name = self.outline.tokens.text(at);
        let is_class = |&index: &usize| {
            let item = &self.outline.items[index];
            item.declaration.members.is_some() || self.lack(index).is_some()
        };
        host_library::is_class(&self.outline, at)
            || self.is_gone(name) && self.outline.declarers(name).iter().any(is_class)
    }
}

/// The position after the name at `at`, and after any template arguments of its.
fn after_name(outline: &Outline, at: usize) -> usize {
    let tokens = &outline.tokens;
    let arguments =
        (tokens.text(at + 1) == "<").then(|| tokens.after_angles(at + 1, tokens.all.len()));
    arguments.flatten().unwrap_or(at + 1)
}

fn is_scope(outline: &Outline, at: usize) -> bool {
    outline.tokens.text(after_name(outline, at)) == "::"
}

fn is_call(outline: &Outline, at: usize) -> bool {
    matches!(outline.tokens.text(at + 1), "(" | "<")
}

/// Whether the code at `at` may never be used: it is in a class's member, or near `if constexpr`.
pub(crate) fn is_optional(outline: &Outline, at: usize) -> bool {
    outline.owner(at).is_some_and(|owner| {
        let item = &outline.items[owner];
        item.class.is_some() || item.has_if_constexpr
    })
}

/// Whether the name at `at` is outside any function, and can't be a member's or a template
/// parameter's.
fn is_plain_mention(outline: &Outline, at: usize) -> bool {
    let (tokens, Some(owner)) = (&outline.tokens, outline.owner(at)) else { return false };
    let is_a_parameter = |index: usize| {
        let params = outline.items[index].declaration.template.clone();
        params.unwrap_or_default().any(|param| tokens.text(param) == tokens.text(at))
    };
    !outline.items[owner].is_function()
        && !matches!(tokens.before(at), "." | "->" | "::")
        && !outline.with_ancestors(owner).any(is_a_parameter)
}
