//! Builds a unit from an outline: the tokens that stay, and the lists of what they define.

use super::entries::{self, Entry, Variable};
use super::features::{Features, needed_headers};
use super::outline::{Item, Outline, Role};
use super::reach::{Graph, Lack, is_trap};
use super::token::{Token, quote, spell, tokenize};
use super::{
    Unit,
    declaration::{Declaration, Tokens},
};
use crate::names::{is_called, tidy};
use crate::{Target, Unavailable};
use anywarp_hal::{Cause, Error, Result};
use std::collections::{HashMap, HashSet};

/// The tokens of a template instance's name, which must be a name and nothing more.
pub(super) fn instance_tokens(name: &str) -> Result<Vec<Token>> {
    let tokens = tokenize(&"<template instance>".into(), name).and_then(Tokens::new).ok();
    let is_name = |tokens: &Tokens| {
        let (all, open) = (&tokens.all, tokens.all.iter().position(|token| token.is("<")));
        open.is_some_and(|open| {
            open > 0
                && all[..open].iter().all(|token| token.is_word() || token.is("::"))
                && tokens.after_angles(open, all.len()) == Some(all.len())
        }) && !all.iter().any(|token| token.is_any(&[";", "{", "#", "\"", "'", "\\"]))
    };
    tokens.filter(is_name).map(|tokens| tokens.all).ok_or_else(|| {
        Error::new(
            Cause::Invalid,
            format!("{name:?} is not a template instance, such as \"saxpy<float>\""),
        )
    })
}

/// The unit without its preamble, and those of the vendor's headers that it needs.
pub(super) fn unit<'h>(
    outline: &Outline,
    instances: &[(String, Vec<Token>)],
    target: &Target,
    vendor_headers: &'h [String],
    keeps_lacking: bool,
) -> Result<(Unit, Vec<&'h String>)> {
    let graph = Graph::new(outline);
    let features = Features { target, vendor_headers, declares: &|name| graph.declares(name) };
    let lacks = graph.lacks(&features);
    let named = instances.iter().flat_map(|(_, tokens)| graph.named_by(tokens));
    // A range `for` and a structured binding call these unnamed.
    let unnamed = tokenize(&"".into(), "begin end get")?;
    let is_free = |&index: &usize| {
        outline.items[index]
            .declaration
            .function
            .as_ref()
            .is_some_and(|function| function.name.len() == 1)
    };
    // What is left out, as against given a body that faults.
    let mut absences = lacks.clone();
    for (absence, item) in absences.iter_mut().zip(&outline.items) {
        let is_entry = matches!(item.role, Role::Kernel | Role::Template);
        absence.take_if(|lack| keeps_lacking && is_entry && !lack.in_head);
    }
    let kept =
        graph.kept(&absences, named.chain(graph.named_by(&unnamed).filter(is_free)).collect());
    let mut builder = Builder {
        outline,
        target,
        features: &features,
        waits: graph.waits(),
        lacks: absences,
        overloads: HashMap::new(),
        unit: Unit::default(),
    };
    for item in outline.items.iter().filter(|item| item.role == Role::Kernel) {
        *builder.overloads.entry(builder.name(item)).or_default() += 1;
    }
    for (index, item) in outline.items.iter().enumerate() {
        if kept[index] {
            builder.keep(item, lacks[index]);
        }
        builder.list(index, item);
    }
    for (name, tokens) in instances {
        builder.instance(name, tokens, &graph)?;
    }
    builder.note_host_code(&graph);
    let kept_items = outline.items.iter().zip(&kept).filter(|(_, kept)| **kept);
    let positions = kept_items.flat_map(|(item, _)| item.positions());
    Ok((builder.unit, needed_headers(vendor_headers, &outline.tokens, positions)))
}

struct Builder<'a> {
    outline: &'a Outline,
    target: &'a Target,
    features: &'a Features<'a>,
    lacks: Vec<Option<Lack>>,
    waits: Vec<bool>,
    /// How many kernels have each name.
    overloads: HashMap<String, usize>,
    unit: Unit,
}

impl Builder<'_> {
    fn name(&self, item: &Item) -> String {
        entries::kernel_name(&self.outline.tokens, item)
    }

    fn reason(&self, feature: &str, at: usize) -> String {
        let place = self.outline.tokens.all[at].place();
        format!("{place} uses {feature}, which is not available for {}", self.target)
    }

    /// Adds text of ours at the place of the token `at`.
    fn insert(&mut self, at: usize, text: &str) {
        let place = &self.outline.tokens.all[at];
        let tokens = tokenize(&place.file, text).unwrap_or_default();
        self.unit.tokens.extend(tokens.iter().map(|token| place.replaced(token.kind, &token.text)));
    }

    /// An expression that faults the launch.
    fn failure(&self, feature: &str, at: usize) -> String {
        let place = &self.outline.tokens.all[at];
        let message =
            quote(&format!("reached {feature}, which is not available for {}", self.target));
        format!("ANYWARP_UNAVAILABLE({message}, {}, {})", quote(&place.file), place.line)
    }

    fn keep(&mut self, item: &Item, lack: Option<Lack>) {
        let tokens = &self.outline.tokens;
        let body = item.declaration.function.as_ref().and_then(|function| function.body.clone());
        self.unit.declaration_starts.push(self.unit.tokens.len());
        // A kernel whose prototype alone says so.
        let is_unmarked = matches!(item.role, Role::Kernel | Role::Template)
            && !item.declaration.has(tokens, &["__global__"]);
        let unmarked = item
            .declaration
            .function
            .as_ref()
            .filter(|_| is_unmarked)
            .map(|function| function.name.start);
        let (mut resume, mut holes) = (0, item.holes.iter().peekable());
        for at in item.positions() {
            if at < resume {
                continue;
            }
            if Some(at) == unmarked {
                self.insert(at, "__global__");
            }
            if let (Some(lack), Some(body)) = (lack, body.as_ref().filter(|body| body.start == at))
            {
                self.insert(at, &format!("{{ {}; }}", self.failure(lack.feature, lack.at)));
                resume = body.end;
            } else if let Some(end) = self.features.foreign_assembly(tokens, at) {
                let traps = is_trap(self.outline, at..end);
                self.insert(
                    at,
                    &if traps { "__trap()".into() } else { self.failure("inline PTX", at) },
                );
                resume = end;
            } else {
                let in_body = body.as_ref().is_some_and(|body| body.contains(&at));
                self.unit.has_static_state |= in_body && is_static_state(tokens, at);
                self.unit.tokens.push(tokens.all[at].clone());
                while let Some(hole) = holes.next_if(|hole| hole.range.start <= at + 1) {
                    self.insert(at, hole.filler);
                }
            }
        }
    }

    /// Records what the item defines.
    fn list(&mut self, index: usize, item: &Item) {
        let tokens = &self.outline.tokens;
        if item.role == Role::Global && self.lacks[index].is_none() {
            let is_constant = item.declaration.has(tokens, &["__constant__"]);
            let names = item
                .declaration
                .declarators
                .iter()
                .map(|&at| entries::qualified(tokens, item, at..at + 1));
            self.unit.globals.extend(names.map(|name| Variable { name, is_constant }));
        }
        let (Role::Kernel | Role::Template, Some(function)) =
            (item.role, &item.declaration.function)
        else {
            return;
        };
        if item.role == Role::Template {
            return self.unit.templates.push(entries::template(self.outline, item, function));
        }
        let mut name = self.name(item);
        if self.overloads[&name] > 1 {
            name = tidy(&format!("{name}({})", entries::param_list(tokens, function, false)));
        }
        if let Some(lack) = self.lacks[index].or_else(|| self.template_lack(item)) {
            let reason = self.reason(lack.feature, lack.at);
            return self.unit.unavailable.push(Unavailable { name, reason });
        }
        // Other functions may have its name, and its types are named from inside its namespace, so
        // it is picked out there, by its type.
        let (alias, params) =
            (format!("__anywarp_kernel_{index}"), entries::param_list(tokens, function, true));
        let scope = &item.scope;
        let (definition, address) = if item.declaration.template.is_some() {
            let local = spell(&tokens.all[function.name.clone()]);
            let pointer = format!("static_cast<void (*)({params})>(&{local})");
            (format!("static constexpr auto {alias} = {pointer};"), format!("{scope}{alias}"))
        } else {
            let address = format!("static_cast<{scope}{alias}*>(&{})", self.name(item));
            (format!("using {alias} = void({params});"), address)
        };
        self.unit.declaration_starts.push(self.unit.tokens.len());
        self.insert(item.declaration.range.end - 1, &definition);
        let param_names = entries::param_names(tokens, function);
        self.unit.kernels.push(Entry { name, address, param_names, may_wait: self.waits[index] });
    }

    /// What the template lacks, for an explicit instance of it.
    fn template_lack(&self, instance: &Item) -> Option<Lack> {
        let function = instance.declaration.function.as_ref()?;
        let name = self.name(instance);
        let base = name.split('<').next().filter(|_| function.body.is_none())?;
        self.templates_called(base)
            .map(|index| self.lacks[index])
            .collect::<Option<Vec<_>>>()?
            .pop()
    }

    fn templates_called<'s>(&'s self, base: &'s str) -> impl Iterator<Item = usize> + 's {
        let items = self.outline.items.iter().enumerate();
        let matches =
            move |item: &Item| item.role == Role::Template && is_called(&self.name(item), base);
        items.filter(move |(_, item)| matches(item)).map(|(index, _)| index)
    }

    fn instance(&mut self, asked: &str, tokens: &[Token], graph: &Graph<'_>) -> Result<()> {
        let open = tokens.iter().position(|token| token.is("<")).unwrap_or(0);
        let base = tidy(&spell(&tokens[..open]));
        let candidates: Vec<_> = self.templates_called(&base).collect();
        let rank = |index: &&usize| {
            (self.name(&self.outline.items[**index]) != base, self.lacks[**index].is_some())
        };
        let Some(&index) = candidates.iter().min_by_key(rank) else {
            return Err(crate::names::no_template(asked, &self.unit.templates));
        };
        let item = &self.outline.items[index];
        let arguments = &asked[asked.find('<').unwrap_or(0)..];
        let name = tidy(&format!("{}{arguments}", self.name(item)));
        if self.unit.kernels.iter().any(|kernel| kernel.name == name) {
            return Ok(());
        }
        if let Some(lack) = self.lacks[index] {
            let reason = self.reason(lack.feature, lack.at);
            self.unit.unavailable.push(Unavailable { name, reason });
            return Ok(());
        }
        let function = item.declaration.function.as_ref().filter(|_| candidates.len() == 1);
        self.unit.kernels.push(Entry {
            address: format!("&{}{}", self.name(item), spell(&tokens[open..])),
            name,
            param_names: function
                .map(|f| entries::param_names(&self.outline.tokens, f))
                .unwrap_or_default(),
            may_wait: graph.named_by(tokens).any(|index| self.waits[index]),
        });
        Ok(())
    }

    /// Notes the host's functions and variables whose names device code uses.
    fn note_host_code(&mut self, graph: &Graph<'_>) {
        let tokens = &self.outline.tokens;
        let mut used: HashSet<&str> = self.unit.tokens.iter().map(|token| &*token.text).collect();
        for item in &self.outline.items {
            let members = item.holes.iter().filter(|hole| hole.filler.is_empty());
            let members =
                members.map(|hole| Declaration::read(tokens, hole.range.start, hole.range.end));
            let whole = (item.role == Role::Host).then(|| item.declaration.clone());
            for name in whole.into_iter().chain(members).flat_map(|declaration| declaration.names) {
                let name = &tokens.all[name];
                if !graph.declares(&name.text) && used.remove(&*name.text) {
                    let (text, place) = (&name.text, name.place());
                    self.unit.notes.push(format!(
                        "{text} at {place} has no __device__, or needs the host's library"
                    ));
                }
            }
        }
        if self
            .outline
            .items
            .iter()
            .flat_map(|item| &item.holes)
            .any(|hole| !hole.filler.is_empty())
        {
            self.unit
                .notes
                .push("a function with no __device__ counts as deleted in device code".into());
        }
    }
}

/// Whether a static variable that lives from launch to launch is declared at `at`.
pub(super) fn is_static_state(tokens: &Tokens, at: usize) -> bool {
    let around = at.saturating_sub(1)..(at + 4).min(tokens.all.len());
    tokens.text(at) == "static"
        && !tokens.all[around]
            .iter()
            .any(|token| token.is_any(&["const", "constexpr", "__shared__"]))
}
