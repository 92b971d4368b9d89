//! Makes volatile memory work between the threads of a block.
//!
//! Fibers switch only where they are told to. But older kernels count on a warp's lanes going
//! through volatile accesses together, and a loop that polls one needs the others to run. So the
//! lanes meet before each statement that names volatile memory, and again between its reads and
//! its store, and polling loops yield.

use super::edits::Edits;
use super::statement::{ASSIGNMENTS, Form, Statement, find, read_block, split};
use crate::front::declaration::Tokens;
use std::collections::HashSet;
use std::ops::Range;

/// The names that `range` declares as volatile memory. Inside a function, a plain volatile
/// variable is the thread's own, and doesn't count.
pub(super) fn volatile_names(tokens: &Tokens, range: Range<usize>, local: bool) -> HashSet<&str> {
    let name_after = |at: usize| {
        let mut rest = at + 1..range.end.min(at + 16);
        let end =
            rest.find(|&at| tokens.all[at].is_any(&["=", ";", ",", "(", ")", "[", "{", ">"]))?;
        let around = &tokens.all[at.saturating_sub(2)..=end];
        let is_memory = !local || around.iter().any(|t| t.is_any(&["*", "&", "[", "__shared__"]));
        (end > at + 1 && tokens.all[end - 1].is_word() && is_memory).then(|| tokens.text(end - 1))
    };
    range.clone().filter(|&at| tokens.text(at) == "volatile").filter_map(name_after).collect()
}

/// Rewrites the functions in one declaration, given the volatile names that it can see. Returns
/// whether its threads may now wait for each other.
pub(super) fn rewrite(
    tokens: &Tokens,
    declaration: Range<usize>,
    names: &HashSet<&str>,
    edits: &mut Edits,
) -> bool {
    let before = edits.len();
    let mut rewriter = Rewriter { tokens, names, edits, polls_atomically: false };
    let mut at = declaration.start + 1;
    while at < declaration.end {
        let ends_head = tokens.all[at - 1].is_any(&[")", "const", "volatile", "noexcept"]);
        if tokens.text(at) == "{" && ends_head {
            read_block(tokens, at).inspect(|body| rewriter.visit(body, true));
            at = tokens.after(at);
        } else {
            at += 1;
        }
    }
    rewriter.polls_atomically || edits.len() > before
}

struct Rewriter<'a> {
    tokens: &'a Tokens,
    names: &'a HashSet<&'a str>,
    edits: &'a mut Edits,
    polls_atomically: bool,
}

impl Rewriter<'_> {
    /// Whether `range` uses a volatile name, or casts to a volatile type.
    fn touches(&self, mut range: Range<usize>) -> bool {
        let tokens = self.tokens;
        range.any(|at| match tokens.text(at) {
            "volatile" => (at.saturating_sub(2)..at).any(|at| matches!(tokens.text(at), "(" | "<")),
            word => self.names.contains(word) && !self.is_declared_at(at),
        })
    }

    fn is_declared_at(&self, name: usize) -> bool {
        let before = self.tokens.all[..name].iter().rev();
        before.take_while(|t| t.is_word() || t.is_any(&["*", "&"])).any(|t| t.is("volatile"))
    }

    /// Whether `range` has an atomic operation with the operand 0. The library yields in those.
    fn has_idle_atomic(&self, mut range: Range<usize>) -> bool {
        let tokens = self.tokens;
        range.any(|at| {
            tokens.text(at).starts_with("atomic")
                && tokens.text(at + 1) == "("
                && tokens.text(tokens.after(at + 1) - 2).trim_end_matches(['u', 'U', 'l', 'L'])
                    == "0"
        })
    }

    fn visit(&mut self, statement: &Statement, in_block: bool) {
        let Statement { form, range, head, children } = statement;
        let evaluated = if *form == Form::Simple { range } else { head };
        let meets = !matches!(form, Form::For | Form::While) && self.touches(evaluated.clone());
        if meets {
            let open = if in_block { "" } else { "{" };
            self.edits
                .insert(range.start, format!("{open} ::__anywarp::converge({});", range.start));
        }
        match form {
            Form::Simple if meets => self.split_store(range.start..range.end - 1),
            Form::For | Form::While => self.yield_in_loop(statement),
            _ => {}
        }
        children.iter().for_each(|child| self.visit(child, *form == Form::Block));
        if meets && !in_block {
            self.edits.insert(range.end, "}");
        }
    }

    /// In `a[i] = … a[j] …`, lets every lane read before any writes.
    fn split_store(&mut self, expression: Range<usize>) {
        let tokens = self.tokens;
        let mut operators = tokens.outer(expression.clone());
        let is_store =
            |&at: &usize| tokens.all[at].is_any(ASSIGNMENTS) && self.touches(expression.start..at);
        let Some(operator) = operators.find(is_store) else { return };
        let value = operator + 1..expression.end;
        if self.touches(value.clone()) && find(tokens, value.clone(), &[",", "{"]).is_none() {
            self.edits.insert(value.start, format!("::__anywarp::in_lockstep({operator},"));
            self.edits.insert(value.end, ")");
        }
    }

    fn yield_in_loop(&mut self, statement: &Statement) {
        let tokens = self.tokens;
        let test = match (statement.form, &split(tokens, statement.head.clone(), ";")[..]) {
            (Form::While, [test]) | (Form::For, [_, test, _]) => test.clone(),
            _ => return,
        };
        // A `for` with a test of its own counts, and doesn't poll.
        let may_poll = statement.form == Form::While || test.is_empty();
        let watched = if may_poll { &statement.range } else { &test };
        self.polls_atomically |= self.has_idle_atomic(watched.clone());
        let declares = test.len() > 2 && tokens.all[test.start..][..2].iter().all(|t| t.is_word());
        if self.touches(watched.clone()) && !declares {
            let value = if test.is_empty() { "true" } else { "" };
            self.edits
                .insert(test.start, format!("::__anywarp::polling(static_cast<bool>(({value}"));
            self.edits.insert(test.end, ")))");
        }
    }
}
