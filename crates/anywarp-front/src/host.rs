//! Makes the cuts that need no compiler: the code that is certainly the host's.

use crate::cuts::{Cut, Cuts, Extent, Reason};
use crate::functions::{
    Signature, device_signatures, is_plainly_a_function, is_qualified, is_virtual, signature,
    virtuals,
};
use crate::host_library;
use crate::outline::{Outline, Role};
use std::collections::HashSet;

pub(crate) fn set_aside(cuts: &mut Cuts) {
    let count = cuts.of.len();
    let hosts: Vec<_> = (0..count).filter(|&index| is_hosts(&cuts.outline, index)).collect();
    for &index in &hosts {
        cuts.of[index] = Some(Cut { extent: Extent::Whole, reason: Reason::Host });
    }
    let known = Known::new(cuts);
    let declared: Vec<_> = hosts.into_iter().filter(|&index| known.stays(index)).collect();
    for index in declared {
        let extent = declared_extent(&cuts.outline, index);
        cuts.of[index] = extent.map(|extent| Cut { extent, reason: Reason::Host });
    }
    // The compiler would complain of these too, but that takes another run of it.
    for at in 0..cuts.outline.tokens.all.len() {
        let outline = &cuts.outline;
        let is_a_variables = || {
            let item = outline.owner(at).map(|owner| &outline.items[owner]);
            item.is_some_and(|item| {
                item.role != Role::Field
                    && item.declaration.is_constant(&outline.tokens)
                    && !item.declaration.has(&outline.tokens, &["constexpr", "typedef", "using"])
            })
        };
        if (host_library::is_absent(outline, at)
            || host_library::header(outline, at).is_some() && is_a_variables())
            && cuts.is_live(at)
            && let Some((index, extent)) = cuts.item_to_cut(at)
            && extent > Extent::Definition
            && !outline.items[index].is_entry()
        {
            cuts.cut(index, extent, Reason::HostLibrary);
        }
    }
}

/// Whether an item is the host's. An `extern` constant is too, since its value is in another file.
fn is_hosts(outline: &Outline, index: usize) -> bool {
    let is_extern = |&index: &usize| {
        let (declaration, tokens) = (&outline.items[index].declaration, &outline.tokens);
        declaration.has(tokens, &["extern"])
            && declaration.is_constant(tokens)
            && declaration.template.is_none()
            && !declaration.has(tokens, &["__device__", "__constant__", "__shared__"])
            && declaration.range.clone().all(|at| !matches!(tokens.text(at), "=" | "{"))
    };
    outline.items[index].role == Role::Host
        || is_table_of_host_functions(outline, index)
        || is_extern(&index)
            && outline.names(index).all(|n| outline.declarers(n).iter().all(is_extern))
}

/// Whether a constant holds a host function's address, which NVRTC would look for on the device.
fn is_table_of_host_functions(outline: &Outline, index: usize) -> bool {
    let (item, tokens) = (&outline.items[index], &outline.tokens);
    let declaration = &item.declaration;
    let is_host_function = |&by: &usize| {
        let item = &outline.items[by];
        item.role == Role::Host && item.is_function() && item.class.is_none()
    };
    let is_address = |at: usize| {
        let declarers = outline.declarers(tokens.text(at));
        matches!(tokens.text(at + 1), "," | "}" | ";")
            && !declarers.is_empty()
            && declarers.iter().all(is_host_function)
    };
    item.role == Role::Support
        && !item.is_function()
        && item.class.is_none()
        && declaration.members.is_none()
        && declaration.template.is_none()
        && declaration.is_constant(tokens)
        && !declaration.has(tokens, &["typedef", "__device__", "__constant__"])
        && declaration
            .declarators
            .first()
            .is_some_and(|&at| (at..declaration.range.end).any(is_address))
}

/// What decides whether something of the host's stays declared.
struct Known<'a> {
    outline: &'a Outline,
    device: HashSet<Signature>,
    virtuals: HashSet<&'a str>,
    kernels: HashSet<&'a str>,
    used: HashSet<&'a str>,
    /// The used names that stand anywhere but under `sizeof`, `alignof` or `decltype`.
    evaluated: HashSet<&'a str>,
}

impl<'a> Known<'a> {
    fn new(cuts: &'a Cuts) -> Self {
        let (outline, tokens) = (&cuts.outline, &cuts.outline.tokens);
        let entries = (0..outline.items.len()).filter(|&index| outline.items[index].is_entry());
        let mut measured = HashSet::new();
        for at in 0..tokens.all.len().saturating_sub(1) {
            if matches!(tokens.text(at), "sizeof" | "alignof" | "decltype")
                && !measured.contains(&at)
            {
                let operand = at + 1 + usize::from(tokens.text(at + 1) == "*");
                measured.extend(at..tokens.after(operand.min(tokens.all.len() - 1)));
            }
        }
        let used = cuts.used_names();
        let is_evaluated = |name: &&str| cuts.uses(name).any(|at| !measured.contains(&at));
        Self {
            outline,
            device: device_signatures(outline),
            virtuals: virtuals(outline),
            kernels: entries.flat_map(|index| outline.names(index)).collect(),
            evaluated: used.iter().copied().filter(is_evaluated).collect(),
            used,
        }
    }

    /// A function stays if it could take part in choosing an overload, or in a class's layout. A
    /// variable does if only its type is asked for.
    fn stays(&self, index: usize) -> bool {
        let (outline, tokens) = (self.outline, &self.outline.tokens);
        let (item, name) = (&outline.items[index], outline.names(index).last());
        let Some(function) = &item.declaration.function else {
            return outline.names(index).any(|name| self.used.contains(name))
                && outline.names(index).all(|name| !self.evaluated.contains(name))
                && !is_qualified(tokens, &item.declaration);
        };
        // HIP lets a function have a version for each side.
        if signature(tokens, item).is_some_and(|own| self.device.contains(&own)) {
            return false;
        }
        if is_virtual(outline, index, &self.virtuals) {
            return true;
        }
        // A member that is defined outside its class is still declared inside it, and device code
        // has `new` and `delete` of its own.
        let is_new = function.name.clone().any(|at| matches!(tokens.text(at), "new" | "delete"));
        if item.class.is_none() && (is_qualified(tokens, &item.declaration) || is_new) {
            return false;
        }
        let is_implicit = outline.is_special_member(index)
            || item.class.is_some() && !is_plainly_a_function(tokens, &item.declaration);
        name.filter(|_| !is_implicit).is_none_or(|name| {
            self.used.contains(name) && (item.class.is_some() || !self.kernels.contains(name))
        })
    }
}

/// What goes of a host function that stays declared. An empty constructor or destructor stays
/// whole, since nvcc lets device variables have one.
fn declared_extent(outline: &Outline, index: usize) -> Option<Extent> {
    let function = outline.items[index].declaration.function.as_ref()?;
    let body = function.body.clone()?;
    let is_empty = body.len() == 2 && body.start == function.params.end + 1;
    (!is_empty || !outline.is_special_member(index)).then_some(Extent::Body)
}
