//! Cuts the device code that needs something that the target lacks.

use crate::Dialect;
use crate::cuts::{Cuts, Reason, is_optional};
use crate::features::{Features, is_trap};

pub(crate) fn set_aside(cuts: &mut Cuts, dialect: &Dialect<'_>, vendor_headers: &[String]) {
    let outline = &cuts.outline;
    let Dialect { target, is_through_ptx, .. } = *dialect;
    let features = Features {
        target,
        is_through_ptx,
        vendor_headers,
        declares: &|name| outline.declares(name),
    };
    let lacking = |at: usize| {
        // Assembly that may never run is replaced where it stands, by a fault.
        let assembly = features.foreign_assembly(&outline.tokens, at).filter(|&(end, _)| {
            let in_body = outline.owner(at).is_some_and(|by| outline.items[by].has_in_body(at));
            in_body && !is_trap(&outline.tokens, at..end) && !is_optional(outline, at)
        });
        Some((at, assembly.map(|(_, name)| name).or_else(|| features.lacks(&outline.tokens, at))?))
    };
    let found: Vec<_> = (0..outline.tokens.all.len()).filter_map(lacking).collect();
    for (at, feature) in found {
        if let Some((index, extent)) = cuts.item_to_cut(at).filter(|_| cuts.is_live(at)) {
            cuts.cut(index, extent, Reason::Lack { feature: feature.into(), at });
        }
    }
}

/// The missing feature that explains an error, if one does. `items` holds the error's own
/// declaration, and those that instantiated it.
pub(crate) fn explain(cuts: &Cuts, items: &[usize], missing: &[String]) -> Option<Reason> {
    let (outline, tokens) = (&cuts.outline, &cuts.outline.tokens);
    let positions = items.iter().flat_map(|&index| outline.items[index].declaration.range.clone());
    let of_a_name = |at: usize| {
        let word = tokens.text(at);
        let types = outline.declarers(word).iter().filter(|&&by| !outline.items[by].is_function());
        types.filter_map(|&by| cuts.lack(by)).next().cloned().or_else(|| {
            // `cuda::barrier` is in <cuda/barrier>, `cuda::make_pipeline` in <cuda/pipeline>, and so on.
            let is_qualified = tokens.before(at) == "::";
            let is_its = |header: &&String| {
                let name = header.strip_prefix("cuda/").and_then(|rest| rest.rsplit('/').next());
                name.is_some_and(|name| name == word || is_qualified && word.contains(name))
            };
            let header = missing.iter().find(is_its).filter(|_| !outline.declares(word))?;
            Some(Reason::Lack { feature: format!("<{header}>").into(), at })
        })
    };
    positions.clone().find_map(of_a_name).or_else(|| {
        // After `using namespace`, any name may have been the library's.
        let first = *items.first()?;
        let is_directive = |&index: &usize| {
            let start = outline.items[index].declaration.range.start;
            tokens.text(start) == "using" && tokens.text(start + 1) == "namespace"
        };
        let at = outline.items[first].declaration.range.start;
        match (0..first).filter(is_directive).find_map(|index| cuts.lack(index))? {
            Reason::Lack { feature, .. } => Some(Reason::Lack { feature: feature.clone(), at }),
            _ => None,
        }
    })
}
