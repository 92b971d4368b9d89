//! Builds a unit from a draft: the tokens that stay, and the lists of what they define.

use crate::cuts::{Extent, Reason};
use crate::declaration::Tokens;
use crate::entries::{self, Entry, Variable};
use crate::features::{Features, NEED_PTX, is_cccls, is_trap, needed_headers};
use crate::outline::{Item, Outline, Role};
use crate::stand_ins::{Edit, StandIns};
use crate::token::{Kind, Token, quote, spell, tokenize};
use crate::{
    Draft, PTX_MARK, Unit, clashes, host_library, implied, repair, state, unconstructed, warp_size,
};
use anywarp_code::names::{is_called, tidy};
use anywarp_code::{Target, Unavailable};
use anywarp_hal::{Cause, Error, Result};
use std::collections::{BTreeSet, HashMap};

/// The tokens of a template instance's name, which must be a name and nothing more.
pub(crate) fn instance_tokens(name: &str) -> Result<Vec<Token>> {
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

impl Draft<'_> {
    /// The device code, as it now stands.
    pub fn unit(&self) -> Result<Unit> {
        let (cuts, outline) = (&self.cuts, &self.cuts.outline);
        let is_lost = |&index: &usize| repair::is_asked_for(cuts, index);
        if let Some(note) = (0..cuts.of.len()).filter(is_lost).find_map(|index| self.note(index)) {
            return Err(Error::new(Cause::Compile, note));
        }
        let fault = |feature: &str, at: usize| self.fault(feature, at);
        let mut builder = Builder {
            draft: self,
            outline,
            edits: StandIns::of(cuts, &fault).into_iter().peekable(),
            overloads: HashMap::new(),
            unit: Unit { forbids_fusing: self.forbids_fusing, ..Unit::default() },
        };
        for item in outline.items.iter().filter(|item| item.role == Role::Kernel) {
            *builder.overloads.entry(builder.name(item)).or_default() += 1;
        }
        for (index, item) in outline.items.iter().enumerate().filter(|(_, i)| i.class.is_none()) {
            builder.write(index, item);
            builder.list(index, item);
        }
        for ((name, tokens), rank) in self.instances.iter().zip(outline.items.len()..) {
            builder.instance(name, tokens, rank)?;
        }
        let mut unit = builder.unit;
        unit.has_hidden_state = state::has_hidden_state(cuts, state::has_mutable(cuts));
        unit.wants_ptx |= (0..cuts.of.len()).any(|index| self.is_missed_for_ptx(index));
        let live = unit.origins.iter().copied().filter(|&at| cuts.is_live(at));
        let vendor_headers = needed_headers(&self.includes.vendor, &outline.tokens, live);
        let in_declarations = unit.origins.iter().copied().filter(|&at| {
            cuts.is_live(at)
                && outline.owner(at).is_some_and(|by| !outline.items[by].has_in_body(at))
        });
        let mut host_headers: BTreeSet<_> =
            in_declarations.filter_map(|at| host_library::header(outline, at)).collect();
        if !host_headers.is_empty() && !self.is_for_reference_engine() {
            host_headers = ["anywarp/libraries/host_types.h"].into();
        }
        unit.needs_vendor = !vendor_headers.is_empty();
        // What `cuda/…` declares is known to be missing only once the compiler has complained.
        unit.wants_ptx |= self.includes.missing.iter().any(|header| header.starts_with("cuda/"));
        unit.preamble =
            implied::preamble(&unit.tokens, &self.includes, &vendor_headers, host_headers);
        if self.has_half_warps {
            unit.preamble.insert_str(0, "#define ANYWARP_HALF_WARPS\n");
        }
        unconstructed::rewrite(&mut unit, &self.unconstructed)?;
        Ok(unit)
    }

    /// Like [`unit`](Self::unit), with each token's file name prefixed by a label of its
    /// declaration. A log then tells apart the declarations that share a line.
    pub fn labelled_unit(&self) -> Result<Unit> {
        let mut unit = self.unit()?;
        let mut labels = HashMap::new();
        for (token, &at) in unit.tokens.iter_mut().zip(&unit.origins) {
            let Some(part) = repair::part(&self.cuts.outline, at) else { continue };
            let label = || format!("<part {part}>{}", token.file).into();
            token.file =
                std::rc::Rc::clone(labels.entry((part, token.file.clone())).or_insert_with(label));
        }
        Ok(unit)
    }

    /// Whether an item was cut for want of PTX, and is a kernel or is still named.
    fn is_missed_for_ptx(&self, index: usize) -> bool {
        let (cuts, outline) = (&self.cuts, &self.cuts.outline);
        let is_named = |name| cuts.uses(name).any(|at| outline.owner(at) != Some(index));
        matches!(cuts.lack(index), Some(Reason::Lack { feature, .. }) if NEED_PTX.contains(&&**feature) || is_cccls(feature))
            && (outline.items[index].is_entry()
                || outline.items[index].class.is_some()
                || outline.names(index).any(is_named))
    }

    fn is_for_reference_engine(&self) -> bool {
        matches!(self.target, Target::Cpu(_)) && !self.is_through_ptx
    }

    /// Why code that has `feature` at the token `at` can't run.
    pub(crate) fn lack(&self, feature: &str, at: usize) -> String {
        format!("{} uses {}", self.cuts.outline.tokens.all[at].place(), self.absent(feature))
    }

    fn absent(&self, feature: &str) -> String {
        let is_liftable = self.is_for_reference_engine() && NEED_PTX.contains(&feature);
        let remedy = match self.includes.dialect.cccl {
            Err(remedy) if is_cccls(feature) && !remedy.is_empty() => format!("; {remedy}"),
            _ if is_liftable => {
                let lifts = "clang lifts this limit of the reference engine";
                format!("; {}", self.includes.dialect.refusal.unwrap_or(lifts))
            }
            _ => String::new(),
        };
        format!("{feature}, which is not available for {}{remedy}", self.target)
    }

    /// An expression that faults the launch.
    fn fault(&self, feature: &str, at: usize) -> String {
        let place = &self.cuts.outline.tokens.all[at];
        let message = quote(&format!("reached {}", self.absent(feature)));
        format!("ANYWARP_UNAVAILABLE({message}, {}, {})", quote(&place.file), place.line)
    }
}

struct Builder<'a> {
    draft: &'a Draft<'a>,
    outline: &'a Outline,
    edits: std::iter::Peekable<std::vec::IntoIter<Edit>>,
    /// How many kernels have each name.
    overloads: HashMap<String, usize>,
    unit: Unit,
}

impl Builder<'_> {
    fn name(&self, item: &Item) -> String {
        entries::kernel_name(&self.outline.tokens, item)
    }

    /// Why a kernel or a template can't run, if it can't.
    fn reason(&self, index: usize) -> Option<String> {
        let cut = self.draft.cuts.of[index].as_ref()?;
        let Reason::Lack { feature, at } = &cut.reason else { return None };
        let is_kept = self.draft.keeps_lacking && cut.extent == Extent::Body;
        (!is_kept).then(|| self.draft.lack(feature, *at))
    }

    fn push(&mut self, at: usize, token: Token) {
        self.unit.tokens.push(token);
        self.unit.origins.push(at);
    }

    /// Adds text of ours at the place of the token `at`.
    fn insert(&mut self, at: usize, text: &str) {
        let place = &self.outline.tokens.all[at];
        for token in tokenize(&place.file, text).unwrap_or_default() {
            self.push(at, place.replaced(token.kind, &token.text));
        }
    }

    fn write(&mut self, index: usize, item: &Item) {
        let (outline, tokens) = (self.outline, &self.outline.tokens);
        let features = Features {
            target: self.draft.target,
            is_through_ptx: self.draft.is_through_ptx,
            vendor_headers: &[],
            declares: &|_| false,
        };
        let is_for_amd = matches!(self.draft.target, Target::Hip(_));
        let native = (is_for_amd && features.is_through_ptx)
            .then_some(Features { is_through_ptx: false, ..features });
        let mut is_marking = false;
        let (mut at, end) = (item.declaration.range.start, item.declaration.range.end);
        if item.role == Role::Kernel
            && (self.reason(index).is_some() || self.instance_reason(item).is_some())
        {
            return;
        }
        let start = self.unit.tokens.len();
        // A kernel whose `__global__` is only on its prototype gets one on its definition too.
        let is_unmarked = item.is_entry() && !item.declaration.has(tokens, &["__global__"]);
        let unmarked = item.declaration.function.as_ref().filter(|_| is_unmarked);
        // hiprtc puts a `const` variable in constant memory, and exports it only if told that it is there.
        let is_unexported = is_for_amd
            && native.is_none()
            && item.role == Role::Global
            && item.declaration.is_constant(tokens)
            && !item.declaration.has(tokens, &["__constant__"]);
        while at < end {
            if let Some(Edit { range, text }) = self.edits.next_if(|edit| edit.range.start <= at) {
                if range.start == at {
                    self.insert(at, &text);
                    // `#pragma pack` affects all that follows, so it stays even inside a cut.
                    let is_pack = |&at: &usize| {
                        tokens.all[at].kind == Kind::Pragma && tokens.text(at).starts_with("pack")
                    };
                    range
                        .clone()
                        .filter(is_pack)
                        .for_each(|at| self.push(at, tokens.all[at].clone()));
                    at = range.end;
                }
                continue;
            }
            if unmarked.is_some_and(|function| function.name.start == at) {
                self.insert(at, "__global__");
            }
            if self.draft.templates.contains(&at) {
                self.insert(at, "template");
            }
            if is_unexported && tokens.text(at) == "__device__" {
                self.insert(at, "__constant__");
            }
            let in_body = || outline.owner(at).is_some_and(|by| outline.items[by].has_in_body(at));
            if let Some((end, name)) = features.foreign_assembly(tokens, at).filter(|_| in_body()) {
                let traps = is_trap(tokens, at..end);
                self.unit.wants_ptx |= !traps;
                let text = if traps { "__trap()".into() } else { self.draft.fault(name, at) };
                self.insert(at, &text);
                at = end;
            } else {
                let end = native.as_ref().and_then(|native| native.foreign_assembly(tokens, at));
                is_marking |= end.is_some_and(|(end, _)| in_body() && !is_trap(tokens, at..end));
                self.push(at, tokens.all[at].clone());
                if tokens.text(at) == "(" && std::mem::take(&mut is_marking) {
                    self.insert(at, &quote(PTX_MARK));
                }
                if self.draft.has_half_warps && warp_size::precedes_mask(tokens, at) && in_body() {
                    self.insert(at, warp_size::GUARD);
                }
                at += 1;
            }
        }
        self.unit.declaration_starts.extend((start < self.unit.tokens.len()).then_some(start));
    }

    /// Records what the item defines.
    fn list(&mut self, index: usize, item: &Item) {
        let (tokens, cut) = (&self.outline.tokens, self.draft.cuts.of[index].as_ref());
        if item.role == Role::Global && cut.is_none() {
            let is_constant = item.declaration.has(tokens, &["__constant__"]);
            let is_const = item.declaration.is_constant(tokens);
            for &at in &item.declaration.declarators {
                let expression = entries::qualified(tokens, item, at..at + 1);
                let name = expression.trim_end_matches(clashes::SUFFIX).into();
                self.unit.globals.push(Variable { name, expression, is_constant, is_const });
            }
        }
        let Some(function) = item.declaration.function.as_ref().filter(|_| item.is_entry()) else {
            return;
        };
        if item.role == Role::Template {
            let template = entries::template(self.outline, item, function, self.reason(index));
            return self.unit.templates.push(template);
        }
        if self.draft.unasked.contains(&index) {
            return;
        }
        let mut name = self.name(item);
        if self.overloads[&name] > 1 {
            let types = entries::param_list(tokens, function, false).replace(clashes::SUFFIX, "");
            name = tidy(&format!("{name}({types})"));
        }
        if let Some(reason) = self.reason(index).or_else(|| self.instance_reason(item)) {
            return self.unit.unavailable.push(Unavailable { name, reason });
        }
        // A kernel may be overloaded, so its address is chosen by its type. That type is declared
        // in the kernel's own namespace, where the names of its parameters' types are in scope.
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
        let params = entries::written(tokens, function);
        self.unit.kernels.push(Entry { name, address, params, rank: index });
    }

    /// Why an explicit instance can't run: all the templates of its name lack something.
    fn instance_reason(&self, instance: &Item) -> Option<String> {
        let name = self.name(instance);
        let base = name.split('<').next().filter(|_| instance.declaration.body().is_none())?;
        let reasons = self.templates_called(base).map(|index| self.reason(index));
        reasons.collect::<Option<Vec<_>>>()?.pop()
    }

    fn templates_called<'s>(&'s self, base: &'s str) -> impl Iterator<Item = usize> + 's {
        let own_name = base.rsplit("::").next().unwrap_or(base);
        self.outline.declarers(own_name).iter().copied().filter(move |&index| {
            let item = &self.outline.items[index];
            item.role == Role::Template && is_called(&self.name(item), base)
        })
    }

    fn instance(&mut self, asked: &str, tokens: &[Token], rank: usize) -> Result<()> {
        let open = tokens.iter().position(|token| token.is("<")).unwrap_or(0);
        let base = tidy(&spell(&tokens[..open]));
        let candidates: Vec<_> = self.templates_called(&base).collect();
        let fitness = |index: &&usize| {
            (self.name(&self.outline.items[**index]) != base, self.reason(**index).is_some())
        };
        let Some(&index) = candidates.iter().min_by_key(fitness) else {
            return Err(anywarp_code::names::no_template(asked, &self.unit.templates));
        };
        let item = &self.outline.items[index];
        let arguments = &asked[asked.find('<').unwrap_or(0)..];
        let name = tidy(&format!("{}{arguments}", self.name(item)));
        if self.unit.kernels.iter().any(|kernel| kernel.name == name) {
            return Ok(());
        }
        if let Some(reason) = self.reason(index) {
            self.unit.unavailable.push(Unavailable { name, reason });
            return Ok(());
        }
        let function = item.declaration.function.as_ref().filter(|_| candidates.len() == 1);
        self.unit.kernels.push(Entry {
            address: format!("&{}{}", self.name(item), spell(&tokens[open..])),
            name,
            rank,
            params: function.map(|f| entries::written(&self.outline.tokens, f)).unwrap_or_default(),
        });
        Ok(())
    }
}
