//! What takes the place of each cut, so that a use of what is gone is an error.
//! `anywarp/removed.h` has the other half.

use crate::cuts::{Cut, Cuts, Extent, Reason};
use crate::functions;
use crate::outline::{Role, is_host_variable};
use std::collections::HashSet;
use std::ops::Range;

/// Text that replaces some tokens, or goes before one if the range is empty.
pub(crate) struct Edit {
    pub(crate) range: Range<usize>,
    pub(crate) text: String,
}

pub(crate) struct StandIns<'a> {
    cuts: &'a Cuts,
    virtuals: HashSet<&'a str>,
    used: HashSet<&'a str>,
    /// Makes an expression that faults the launch, for a feature at a token.
    fault: &'a dyn Fn(&str, usize) -> String,
    edits: Vec<Edit>,
}

impl<'a> StandIns<'a> {
    /// The edits, in the source's order. One may lie inside an earlier one, and then has no effect.
    pub(crate) fn of(cuts: &'a Cuts, fault: &'a dyn Fn(&str, usize) -> String) -> Vec<Edit> {
        let virtuals = functions::virtuals(&cuts.outline);
        let mut this = Self { cuts, virtuals, used: cuts.used_names(), fault, edits: Vec::new() };
        for index in 0..cuts.of.len() {
            match &cuts.of[index] {
                Some(cut) if cut.extent <= Extent::Definition => this.function(index, cut),
                Some(cut) if cut.extent == Extent::Layout => this.class(index),
                Some(cut) => this.whole(index, cut.extent == Extent::Whole),
                None => {}
            }
            if cuts.extent(index) < Some(Extent::Whole) {
                this.variables(index);
            }
        }
        this.edits.sort_by_key(|edit| (edit.range.start, !edit.range.is_empty(), !edit.range.end));
        this.edits
    }

    fn put(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.edits.push(Edit { range, text: text.into() });
    }

    fn function(&mut self, index: usize, cut: &Cut) {
        let (outline, tokens) = (&self.cuts.outline, &self.cuts.outline.tokens);
        let (item, declaration) = (&outline.items[index], &outline.items[index].declaration);
        let (Some(function), Some(body)) = (&declaration.function, declaration.body()) else {
            return;
        };
        let after_params = || tokens.outer(function.params.end + 1..body.start);
        let start = after_params().find(|&at| matches!(tokens.text(at), ":" | "try"));
        let definition = start.unwrap_or(body.start)..body.end;
        let is_virtual = functions::is_virtual(outline, index, &self.virtuals);
        let failure = match &cut.reason {
            Reason::Lack { feature, at } => (self.fault)(feature, *at),
            // A vtable refers to it even if it is never called, so its body must link, and faults
            // instead.
            _ if is_virtual => (self.fault)("a function that is not device code", body.start),
            _ => format!("::__anywarp::removed_body<{index}>()"),
        };
        let in_template = |at| declaration.template.as_ref().is_some_and(|list| list.contains(&at));
        let is_deduced = (declaration.range.start..function.name.start)
            .any(|at| tokens.text(at) == "auto" && !in_template(at))
            && after_params().all(|at| tokens.text(at) != "->");
        let is_faulty = matches!(cut.reason, Reason::Lack { .. }) || is_virtual;
        // clang takes no specialisation for the host of a template for the device. Were it cut for that,
        // the template would silently be called instead.
        if let Some(list) = declaration.template.as_ref().filter(|list| list.is_empty()) {
            let is_devices = |&by: &usize| {
                let other = &outline.items[by].declaration;
                other.has(tokens, &["__device__"]) && !other.is_specialisation(tokens)
            };
            let mut namesakes = outline.names(index).flat_map(|name| outline.declarers(name));
            if cut.reason == Reason::Host && namesakes.any(is_devices) {
                self.put(list.end + 1..list.end + 1, "__device__");
            }
        }
        if cut.extent == Extent::Definition || outline.is_special_member(index) && !is_faulty {
            match item.class.is_none() && functions::is_qualified(tokens, declaration) {
                true => self.put(declaration.range.clone(), ""),
                false => self.put(definition, ";"),
            }
        } else if is_deduced && cut.reason == Reason::Host {
            // The body stays, since device code may ask for the return type that is deduced from
            // it.
            self.put(body.start + 1..body.start + 1, format!("{failure};"));
        } else if is_deduced && !is_faulty || declaration.has(tokens, &["constexpr"]) {
            self.put(definition, ";");
        } else {
            self.put(definition, format!("{{ {failure}; }}"));
        }
    }

    /// Leaves a class only its bases, constants and types, or makes it incomplete.
    fn class(&mut self, index: usize) {
        let (outline, tokens) = (&self.cuts.outline, &self.cuts.outline.tokens);
        let declaration = &outline.items[index].declaration;
        let Some(members) = declaration.members.clone() else { return };
        let is_tag = |&at: &usize| tokens.all[at].is_any(&["struct", "class", "union"]);
        let mut head = tokens.outer(declaration.range.start..members.start);
        let Some(tag) = head.find(|at| is_tag(at) && declaration.has_word_at(*at)) else { return };
        let ends_name = |&at: &usize| matches!(tokens.text(at), "final" | ":" | "{");
        let bases = head.find(ends_name).unwrap_or(members.start - 1);
        if self.cuts.keeps_scope(index) {
            for member in outline.members(index).map(|member| &outline.items[member]) {
                let is_static = member.declaration.has(tokens, &["static"]);
                if member.role == Role::Field || member.is_function() && !is_static {
                    self.put(member.declaration.range.clone(), "");
                }
            }
        } else {
            let is_named = declaration.names.first().is_some_and(|&at| tag < at && at < bases);
            let name = if is_named { String::new() } else { format!("__anywarp_unnamed_{index}") };
            self.put(bases..members.end + 1, name);
        }
    }

    fn whole(&mut self, index: usize, keeps_names: bool) {
        let (outline, tokens) = (&self.cuts.outline, &self.cuts.outline.tokens);
        let (item, declaration) = (&outline.items[index], &outline.items[index].declaration);
        let name = declaration.names.last().filter(|&&at| tokens.before(at) != "~");
        let text = if !keeps_names || declaration.has(tokens, &["friend"]) {
            String::new()
        } else if outline.is_special_member(index) && item.class.is_some() {
            // With no constructor at all, a class may be laid out and initialised differently.
            let constructor = |&at: &usize| format!("{}({});", tokens.text(at), marker(index));
            name.map(constructor).unwrap_or_default()
        } else if item.is_function()
            || item.role == Role::Ambient
            || declaration.is_specialisation(tokens)
        {
            String::new()
        } else {
            self.placeholders(index, &declaration.names)
        };
        self.put(declaration.range.clone(), text);
    }

    /// Deleted functions that take these names, so that none comes to mean something further out.
    fn placeholders(&self, index: usize, names: &[usize]) -> String {
        let (outline, tokens) = (&self.cuts.outline, &self.cuts.outline.tokens);
        let storage = if outline.items[index].class.is_some() { "static" } else { "" };
        let own = names.iter().filter(|&&at| tokens.before(at) != "::").map(|&at| tokens.text(at));
        let used: std::collections::BTreeSet<_> =
            own.filter(|name| self.used.contains(name)).collect();
        let marker = marker(index);
        used.into_iter().map(|name| format!("{storage} void {name}({marker}) = delete; ")).collect()
    }

    /// Keeps the type of `struct T { … } variable;` alone, and has a constant's value checked.
    fn variables(&mut self, index: usize) {
        let (outline, tokens) = (&self.cuts.outline, &self.cuts.outline.tokens);
        let (item, declaration) = (&outline.items[index], &outline.items[index].declaration);
        if !matches!(item.role, Role::Support | Role::Host)
            || item.class.is_some()
            || item.is_function()
        {
            return;
        }
        let Range { start, end } = declaration.range;
        let type_end = tokens.outer(start..end).find(|&at| tokens.text(at) == "{");
        let type_end = type_end.map(|open| tokens.after(open));
        let type_end = type_end.filter(|end| declaration.declarators.iter().all(|at| at >= end));
        const OTHERS: &[&str] =
            &["constexpr", "typedef", "using", "__device__", "__constant__", "__shared__"];
        if let Some(type_end) =
            type_end.filter(|_| item.role == Role::Support && is_host_variable(tokens, declaration))
        {
            let first = start + usize::from(matches!(tokens.text(start), "static" | "extern"));
            self.put(start..first, "");
            self.put(
                type_end..end,
                format!("; {}", self.placeholders(index, &declaration.declarators)),
            );
        } else if item.role == Role::Host
            || declaration.is_constant(tokens) && !declaration.has(tokens, OTHERS)
        {
            let is_specifier =
                |&at: &usize| declaration.has_word_at(at) && tokens.text(at) != "extern";
            let at = (start..end).find(is_specifier).unwrap_or(start);
            self.put(at..at, "ANYWARP_CONSTANT");
        }
    }
}

/// A parameter's type that no argument has.
fn marker(index: usize) -> String {
    format!("::__anywarp::removed<{index}>&")
}
