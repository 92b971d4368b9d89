//! Cuts what the compiler complains of, unless it is something that the user asked for.

use crate::cuts::{Cuts, Extent, Reason};
use crate::declaration::Tokens;
use crate::diagnostics::{self, Diagnostic, Place};
use crate::outline::{Outline, Role};
use crate::{Draft, Unit, clashes, dependent, lacks, unconstructed, warp_size};
use anywarp_hal::Result;
use std::collections::{BTreeSet, HashMap, HashSet};

/// The most cuts that one error's notes explain.
const MAX_NOTES: usize = 8;

/// What came of reading a compiler's log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    /// Something has been cut or rewritten, and the unit is worth compiling again.
    Made,
    /// A line has several declarations. The log of a labelled unit will tell them apart.
    Unclear,
    /// The errors are in code that must stay.
    None,
}

/// For each line of a unit, a token of each declaration's head or body that stands on it.
struct Lines<'a>(HashMap<Place<'a>, Vec<usize>>);

impl<'a> Lines<'a> {
    fn new(outline: &Outline, unit: &'a Unit) -> Self {
        let mut lines: HashMap<_, Vec<usize>> = HashMap::new();
        for (token, &at) in unit.tokens.iter().zip(&unit.origins) {
            let (parts, part) =
                (lines.entry((&*token.file, token.line)).or_default(), part(outline, at));
            // Comparing with the last is enough: only a class resumes on a line after another
            // declaration, its member.
            if part.is_some() && parts.last().is_none_or(|&last| self::part(outline, last) != part)
            {
                parts.push(at);
            }
        }
        Self(lines)
    }

    /// The diagnostic's places in the source, or `None` if one of them is unclear.
    fn locate(&self, diagnostic: &Diagnostic<'_>) -> Option<Vec<usize>> {
        let known = diagnostic.places.iter().filter_map(|place| self.0.get(place));
        let known = known.filter(|parts| !parts.is_empty());
        known.map(|parts| (parts.len() == 1).then_some(parts[0])).collect()
    }
}

/// A number for the head, or the body, of the declaration that holds a token.
pub(crate) fn part(outline: &Outline, at: usize) -> Option<usize> {
    let index = outline.owner(at).filter(|&index| outline.items[index].role != Role::Frame)?;
    Some(2 * index + usize::from(outline.items[index].has_in_body(at)))
}

impl Draft<'_> {
    /// Takes in the log of a failed compilation of `unit`.
    pub fn repair(&mut self, unit: &Unit, log: &str) -> Result<Repair> {
        if self.has_half_warps && log.contains(warp_size::REFUSAL) {
            self.has_half_warps = false;
            return Ok(Repair::Made);
        }
        let (lines, diagnostics) = (Lines::new(&self.cuts.outline, unit), diagnostics::read(log));
        let refused = diagnostics.iter().filter(|it| it.is_refused_constructor());
        let shared = unconstructed::on(unit, &refused.map(|it| it.places[0]).collect())?;
        if !shared.is_empty() {
            self.unconstructed.extend(shared);
            return Ok(Repair::Made);
        }
        let count = self.templates.len();
        self.templates.extend(dependent::on(&self.cuts.outline, unit, &diagnostics));
        if self.templates.len() > count {
            return Ok(Repair::Made);
        }
        let located =
            diagnostics.iter().map(|diagnostic| Some((diagnostic, lines.locate(diagnostic)?)));
        let Some(mut located) = located.collect::<Option<Vec<_>>>() else {
            return Ok(Repair::Unclear);
        };
        // clang says what instantiated a template only with the first error in it. The later ones
        // are dropped, or the template would be cut in place of its user.
        let outline = &self.cuts.outline;
        let inner = located.iter().filter_map(|(_, chain)| Some(chain.split_last()?.1));
        let inner: HashSet<_> = inner.flatten().map(|&at| outline.owner(at)).collect();
        located.retain(|(_, chain)| {
            chain.len() > 1 || chain.first().is_some_and(|&at| !inner.contains(&outline.owner(at)))
        });
        // A clash makes errors of the name's uses too, and those go away with it.
        if self.rename_clashes(&located)? {
            return Ok(Repair::Made);
        }
        let (mut supports, mut entries) = (Vec::new(), Vec::new());
        // The names of the declarations that are about to be cut, each with the first item that
        // declares it.
        let mut doubtful: HashMap<&str, usize> = HashMap::new();
        for (diagnostic, chain) in located {
            let (cuts, outline) = (&self.cuts, &self.cuts.outline);
            let Some((index, extent)) = chain.last().and_then(|&at| cuts.item_to_cut(at)) else {
                continue;
            };
            // A compiler recovers from a bad declaration, and then reports errors in those that
            // name it. Those are skipped, since they may go away.
            let item = &outline.items[index];
            let mut words = item.declaration.range.clone().map(|at| outline.tokens.text(at));
            let is_other =
                |&other: &usize| outline.with_ancestors(other).all(|class| class != index);
            if item.role != Role::Host && words.any(|word| doubtful.get(word).is_some_and(is_other))
            {
                continue;
            }
            let context: Vec<_> = chain.iter().filter_map(|&at| outline.owner(at)).collect();
            let lack = lacks::explain(cuts, &context, &self.includes.missing);
            let list = if is_asked_for(cuts, index) { &mut entries } else { &mut supports };
            if lack.is_some() || may_go(cuts, index, extent, diagnostic) {
                for name in outline.names(index).filter(|_| extent > Extent::Definition) {
                    doubtful.entry(name).or_insert(index);
                }
                list.push((
                    index,
                    extent,
                    lack.unwrap_or(Reason::Error(unlabelled(diagnostic).into())),
                ));
            }
        }
        // An error in a kernel may only follow from one in what it uses, so a kernel is cut only
        // when nothing else is.
        let mut apply = |list: Vec<(usize, Extent, Reason)>| {
            let cuts = list.into_iter();
            cuts.fold(false, |any, (index, extent, why)| self.cuts.cut(index, extent, why) | any)
        };
        Ok(if apply(supports) || apply(entries) { Repair::Made } else { Repair::None })
    }

    /// Renames the variables and types whose names a header has too. Returns whether there were
    /// any.
    fn rename_clashes(&mut self, located: &[(&Diagnostic<'_>, Vec<usize>)]) -> Result<bool> {
        let outline = &self.cuts.outline;
        let is_renamable = |&index: &usize| {
            let (item, mut names) = (&outline.items[index], outline.names(index).peekable());
            item.class.is_none()
                && item.scope.is_empty()
                && item.role != Role::Host
                && !item.is_function()
                && !item.declaration.is_specialisation(&outline.tokens)
                && names.peek().is_some()
                && names.all(|name| !name.ends_with(clashes::SUFFIX))
        };
        let clashing = located.iter().filter(|(diagnostic, _)| diagnostic.is_clash());
        let items = clashing.filter_map(|(_, chain)| outline.owner(*chain.first()?));
        let items: BTreeSet<_> = items.filter(is_renamable).collect();
        if items.is_empty() {
            return Ok(false);
        }
        let mut tokens = outline.tokens.all.clone();
        items.iter().for_each(|&index| clashes::rename(outline, index, &mut tokens));
        let names: HashSet<_> = items.iter().flat_map(|&index| outline.names(index)).collect();
        let arguments = self.instances.iter_mut().flat_map(|(_, tokens)| tokens);
        arguments
            .filter(|token| names.contains(&*token.text))
            .for_each(|t| *t = clashes::renamed(t));
        self.cuts.outline = crate::functions::outline(Tokens::new(tokens)?)?;
        Ok(true)
    }

    /// What a linker's log says that the kernels need, of the functions whose bodies were cut.
    pub fn unlinked(&self, log: &str) -> Vec<String> {
        let number = |rest: &str| {
            let digits = rest.trim_start_matches(['<', 'I', 'L', 'i']);
            digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        };
        let items: BTreeSet<usize> = log.split("removed_body").skip(1).filter_map(number).collect();
        items.into_iter().filter_map(|index| self.note(index)).take(MAX_NOTES).collect()
    }

    /// What was left out, and may explain the errors in a log.
    pub fn notes(&self, log: &str) -> Vec<String> {
        let (cuts, outline) = (&self.cuts, &self.cuts.outline);
        let (mut notes, mut told, mut text) = (Vec::new(), HashSet::new(), log.to_owned());
        let used = cuts.used_names();
        // One note may name a declaration that is explained by the next.
        while !text.is_empty() && notes.len() < MAX_NOTES {
            let words: HashSet<_> = text.split(|c| !crate::token::is_word_char(c)).collect();
            let is_named = |&index: &usize| {
                outline.names(index).any(|name| match outline.is_special_member(index) {
                    true => notes.is_empty() && text.contains(name),
                    false if notes.is_empty() => words.contains(name) && used.contains(name),
                    false => words.contains(name) && outline.items[index].role != Role::Host,
                })
            };
            let cut = (0..cuts.of.len()).filter(|&index| cuts.of[index].is_some()).filter(is_named);
            let more: Vec<_> = cut
                .filter(|&index| told.insert(index))
                .filter_map(|index| self.note(index))
                .collect();
            text = more.join("\n");
            notes.extend(more);
        }
        notes.truncate(MAX_NOTES);
        if !self.includes.missing.is_empty() {
            let names = self.includes.missing.join(", ");
            notes.push(format!(
                "these headers are not available to device code, and were left out: {names}"
            ));
        }
        notes
    }

    /// Why an item was cut.
    pub(crate) fn note(&self, index: usize) -> Option<String> {
        let (outline, cut) = (&self.cuts.outline, self.cuts.of.get(index)?.as_ref()?);
        let declaration = &outline.items[index].declaration;
        let name = outline.names(index).last().unwrap_or("the declaration");
        let at = declaration.names.last().unwrap_or(&declaration.range.start);
        let why = match &cut.reason {
            Reason::Host => "has no __device__, so device code can't use it".into(),
            Reason::HostLibrary => "needs the host's library, so device code can't use it".into(),
            Reason::Unwanted => return None,
            Reason::Lack { feature, at } => format!("is left out: {}", self.lack(feature, *at)),
            Reason::Error(text) => format!("doesn't compile: {text}"),
        };
        Some(format!("{name} at {} {why}", outline.tokens.all[*at].place()))
    }
}

/// Whether an item is a kernel, a template or a global that the module is to have.
pub(crate) fn is_asked_for(cuts: &Cuts, index: usize) -> bool {
    let item = &cuts.outline.items[index];
    (item.is_entry() || item.role == Role::Global)
        && cuts.of[index].as_ref().is_none_or(|cut| matches!(cut.reason, Reason::Error(_)))
}

/// Whether an item can be cut for an error of its own, with no use of it left unnoticed.
fn may_go(cuts: &Cuts, index: usize, extent: Extent, diagnostic: &Diagnostic<'_>) -> bool {
    let item = &cuts.outline.items[index];
    let is_assertion = item.role == Role::Ambient && diagnostic.is_false_assertion();
    // Were a clashing declaration cut, its uses would silently mean the earlier one.
    let is_clash = diagnostic.is_clash() && !item.is_function() && cuts.of[index].is_none();
    // An operator's uses can't be found by name, so they can't be cut with it.
    let is_operator = item.is_function() && item.declaration.names.is_empty();
    let has_alternatives = is_operator && extent >= Extent::Whole && cuts.has_alternatives(index);
    !(is_asked_for(cuts, index) || is_assertion || is_clash || has_alternatives)
}

/// A diagnostic's line, without the label that `Draft::unit` may have put before its file's name.
fn unlabelled<'a>(diagnostic: &Diagnostic<'a>) -> &'a str {
    let labelled = diagnostic.text.strip_prefix("<part ").and_then(|rest| rest.split_once('>'));
    labelled.map_or(diagnostic.text, |(_, rest)| rest)
}
