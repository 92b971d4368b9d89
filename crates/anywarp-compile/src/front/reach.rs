//! Follows names from one declaration to another: what the kernels need, which of them need
//! something that the target lacks, and which may wait for other threads.
//!
//! A name stands for every declaration that has it, so the first and last answers err towards more,
//! and a lack spreads only through a name whose definitions all have one.

use super::features::{Features, may_wait};
use super::outline::{Item, Outline, Role};
use super::token::Token;
use std::collections::{HashMap, HashSet};

/// Namespaces that the supplied headers declare.
const SUPPLIED_NAMESPACES: &[&str] =
    &["std", "cuda", "cooperative_groups", "nvcuda", "cub", "thrust"];

/// Something that the target lacks, and where it is used.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lack {
    pub(super) feature: &'static str,
    pub(super) at: usize,
    /// It is used outside a function's body, so the declaration can't stand at all.
    pub(super) in_head: bool,
}

pub(super) struct Graph<'a> {
    outline: &'a Outline,
    /// The items that declare each name.
    declarers: HashMap<&'a str, Vec<usize>>,
    /// The items that mention each declared name, and where they first do.
    users: HashMap<&'a str, Vec<(usize, usize)>>,
    /// The declared names that each item mentions.
    mentions: Vec<Vec<&'a str>>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(outline: &'a Outline) -> Self {
        let Outline { tokens, items, .. } = outline;
        let device = || {
            items
                .iter()
                .enumerate()
                .filter(|(_, item)| !matches!(item.role, Role::Host | Role::Frame))
        };
        let mut declarers: HashMap<_, Vec<_>> = HashMap::new();
        for (index, item) in device() {
            for &at in &item.declaration.names {
                declarers.entry(tokens.text(at)).or_default().push(index);
            }
        }
        let mut users: HashMap<_, Vec<_>> = HashMap::new();
        let mut mentions = vec![Vec::new(); items.len()];
        for (index, item) in device() {
            let mut seen = HashSet::new();
            for at in item.positions().filter(|&at| tokens.all[at].is_word()) {
                let name = tokens.text(at);
                if declarers.contains_key(name) && seen.insert(name) {
                    users.entry(name).or_default().push((index, at));
                    mentions[index].push(name);
                }
            }
        }
        Self { outline, declarers, users, mentions }
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        self.declarers.contains_key(name) || self.outline.namespaces.contains(name)
    }

    /// The items that declare a name among `tokens`.
    pub(super) fn named_by<'t>(&'t self, tokens: &'t [Token]) -> impl Iterator<Item = usize> + 't {
        tokens.iter().filter_map(|token| self.declarers.get(&*token.text)).flatten().copied()
    }

    fn names(&self, index: usize) -> impl Iterator<Item = &'a str> {
        let outline = self.outline;
        outline.items[index].declaration.names.iter().map(|&at| outline.tokens.text(at))
    }

    /// For each item, what it needs that the target lacks.
    pub(super) fn lacks(&self, features: &Features<'_>) -> Vec<Option<Lack>> {
        let Outline { tokens, items, .. } = self.outline;
        let mut lacks: Vec<_> = items.iter().map(|item| self.own_lack(item, features)).collect();
        let is_definition = |index: &&usize| {
            items[**index]
                .declaration
                .function
                .as_ref()
                .is_none_or(|function| function.body.is_some())
        };
        let mut sound: HashMap<_, _> = self
            .declarers
            .iter()
            .map(|(name, all)| (*name, all.iter().filter(is_definition).count()))
            .collect();
        let mut work: Vec<_> = (0..items.len()).filter(|&index| lacks[index].is_some()).collect();
        while let Some(index) = work.pop() {
            let Some(lack) = lacks[index].filter(|_| is_definition(&&index)) else { continue };
            let is_function = items[index].declaration.function.is_some();
            for name in self.names(index) {
                let left = sound.entry(name).and_modify(|left| *left -= 1).or_default();
                if *left > 0 {
                    continue;
                }
                for &(user, first) in self.users.get(name).into_iter().flatten() {
                    let item = &items[user];
                    let calls =
                        |at| tokens.text(at) == name && matches!(tokens.text(at + 1), "(" | "<");
                    // A function whose head stands is kept, with a body that fails when it runs.
                    let can_wait =
                        is_function && !lack.in_head && is_conditional(self.outline, item);
                    let is_prototype = self.names(user).any(|own| own == name);
                    if lacks[user].is_none()
                        && !can_wait
                        && !is_prototype
                        && (!is_function || item.positions().any(calls))
                    {
                        lacks[user] = Some(Lack { in_head: in_head(item, first), ..lack });
                        work.push(user);
                    }
                }
            }
        }
        lacks
    }

    fn own_lack(&self, item: &Item, features: &Features<'_>) -> Option<Lack> {
        let tokens = &self.outline.tokens;
        if matches!(item.role, Role::Host | Role::Frame) {
            return None;
        }
        let certain = !is_conditional(self.outline, item);
        item.positions().find_map(|at| {
            let assembly = certain
                && features
                    .foreign_assembly(tokens, at)
                    .is_some_and(|end| !is_trap(self.outline, at..end));
            let feature = if assembly { "inline PTX" } else { features.lacks(tokens, at)? };
            Some(Lack { feature, at, in_head: in_head(item, at) })
        })
    }

    /// For each item, whether a thread that runs it may wait for another.
    pub(super) fn waits(&self) -> Vec<bool> {
        let Outline { tokens, items, .. } = self.outline;
        let waits_itself = |item: &Item| {
            item.role != Role::Host && item.positions().any(|at| may_wait(tokens.text(at)))
        };
        let mut waits: Vec<_> = items.iter().map(waits_itself).collect();
        let mut work: Vec<_> = (0..items.len()).filter(|&index| waits[index]).collect();
        let mut done = HashSet::new();
        while let Some(index) = work.pop() {
            if items[index].role == Role::Ambient && items[index].declaration.function.is_some() {
                return vec![true; items.len()];
            }
            for name in self.names(index).filter(|name| done.insert(*name)) {
                for &(user, _) in self.users.get(name).into_iter().flatten() {
                    if !std::mem::replace(&mut waits[user], true) {
                        work.push(user);
                    }
                }
            }
        }
        waits
    }

    /// For each item, whether the compiler must see it, given the items that `extra` names.
    pub(super) fn kept(&self, lacks: &[Option<Lack>], extra: Vec<usize>) -> Vec<bool> {
        let items = &self.outline.items;
        let is_root = |&index: &usize| match items[index].role {
            Role::Frame | Role::Kernel | Role::Template | Role::Global => true,
            Role::Ambient => self.can_stand(&items[index]),
            Role::Support | Role::Host => false,
        };
        let mut work: Vec<_> = (0..items.len()).filter(is_root).chain(extra).collect();
        let (mut kept, mut done) = (vec![false; items.len()], HashSet::new());
        while let Some(index) = work.pop() {
            let is_entry = matches!(items[index].role, Role::Kernel | Role::Template);
            if kept[index] || lacks[index].is_some_and(|lack| lack.in_head || is_entry) {
                continue;
            }
            kept[index] = true;
            for name in self.mentions[index].iter().filter(|name| done.insert(**name)) {
                work.extend(&self.declarers[name]);
            }
        }
        kept
    }

    /// False for `using namespace` of one that only a missing header declares.
    fn can_stand(&self, item: &Item) -> bool {
        let (tokens, start) = (&self.outline.tokens, item.declaration.range.start);
        if tokens.text(start) != "using" {
            return true;
        }
        let mut path = item
            .positions()
            .skip(2)
            .filter(|&at| tokens.all[at].is_word())
            .map(|at| tokens.text(at));
        match path.next() {
            Some("std") => path.next().is_none(),
            first => {
                first.is_some_and(|name| SUPPLIED_NAMESPACES.contains(&name) || self.declares(name))
            }
        }
    }
}

fn in_head(item: &Item, at: usize) -> bool {
    let body = item.declaration.function.as_ref().and_then(|function| function.body.as_ref());
    body.is_none_or(|body| at < body.start)
}

/// Whether parts of the item may never be used: a class's members, and `if constexpr` branches.
fn is_conditional(outline: &Outline, item: &Item) -> bool {
    let tokens = &outline.tokens;
    item.declaration.members.is_some()
        || item.positions().any(|at| tokens.text(at) == "if" && tokens.text(at + 1) == "constexpr")
}

/// Whether an assembly statement only traps, which every target can do.
pub(super) fn is_trap(outline: &Outline, statement: std::ops::Range<usize>) -> bool {
    let text = outline.tokens.text(statement.end - 2);
    statement.len() <= 5 && text.trim_matches(['"', ';', ' ']) == "trap"
}
