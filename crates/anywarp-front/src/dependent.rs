//! nvcc finds a member template of a class that depends on a parameter, as in `this->get<3>()`. clang and
//! g++ want `template` before its name, which is put there once they have refused the line.

use crate::Unit;
use crate::diagnostics::Diagnostic;
use crate::outline::Outline;
use std::collections::HashMap;

/// The source's names that lack the word, on the lines of these errors.
pub(crate) fn on(outline: &Outline, unit: &Unit, errors: &[Diagnostic<'_>]) -> Vec<usize> {
    let (tokens, mut lines) = (&outline.tokens, HashMap::<_, Vec<_>>::new());
    errors.iter().for_each(|error| lines.entry(error.places[0]).or_default().push(error));
    let is_member_template = |&index: &usize| {
        let item = &outline.items[index];
        item.class.is_some() && item.declaration.template.is_some()
    };
    let lacks_it = |at: usize, errors: &[&Diagnostic<'_>]| {
        let name = tokens.text(at);
        tokens.after_angles(at + 1, tokens.all.len()).is_some()
            && (errors.iter().any(|error| error.wants_template_before(name))
                || outline.declarers(name).iter().any(is_member_template))
    };
    let all = unit.tokens.windows(3).zip(&unit.origins[unit.origins.len().min(1)..]);
    let members = all.filter(|(three, _)| three[0].is_any(&[".", "->", "::"]) && three[2].is("<"));
    let found = members.filter(|&(three, &at)| {
        lines.get(&(&*three[1].file, three[1].line)).is_some_and(|errors| lacks_it(at, errors))
    });
    found.map(|(_, &at)| at).collect()
}
