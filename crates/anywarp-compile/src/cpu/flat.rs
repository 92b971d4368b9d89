//! Rewrites a kernel that never waits for the loop in `anywarp/cpu/flat.h`, which explains why.
//!
//! Each step is taken only for a form that is plainly safe, and the rest is left as written.

use super::edits::Edits;
use super::prologue::{Index, Prologue};
use super::statement::{ASSIGNMENTS, Form, Statement, bare, find, split};
use super::sum::Integer;
use crate::front::declaration::Tokens;
use crate::front::token::{Kind, spell};
use std::ops::Range;

const ORDERINGS: &[&str] = &["<", "<=", ">", ">="];

/// Operators that bind no tighter than a comparison.
const LOOSER: &[&str] = &["<", "<=", ">", ">=", "==", "!=", "&", "^", "|", "&&", "||", "?", ","];

/// A kernel's definition.
pub(super) struct Kernel<'a> {
    pub(super) tokens: &'a Tokens,
    pub(super) template: &'a [&'a str],
    pub(super) params: Range<usize>,
    pub(super) body: &'a Statement,
}

/// Rewrites the kernel if it can, and returns the arguments of `flat::run` after the first.
pub(super) fn rewrite(kernel: &Kernel<'_>, edits: &mut Edits) -> Option<String> {
    let Kernel { tokens, body, .. } = *kernel;
    // A label would let a thread come back to a test that is no longer made.
    let jumps = body.range.clone().any(|at| tokens.text(at) == "goto");
    let params = &tokens.all[kernel.params.clone()];
    if jumps || params.iter().any(|token| token.is_any(&["threadIdx", "blockIdx", "blockDim"])) {
        return None;
    }
    let mut prologue = Prologue::new(tokens, kernel.template);
    let mut exits = Vec::new();
    let mut rest = &body.children[..];
    while let [statement, later @ ..] = rest {
        let Range { start, end } = statement.range;
        if is_exit(tokens, statement)
            && is_interval(tokens, &prologue, statement.head.clone(), "||")
        {
            exits.push(statement);
        } else if statement.form != Form::Simple || prologue.declare(start..end - 1).is_none() {
            break;
        }
        rest = later;
    }
    let last = rest.first().filter(|_| rest.len() == 1);
    let index = prologue.indices.first().cloned();
    let guard = last.filter(|last| {
        last.form == Form::If
            && last.children.len() == 1
            && tokens.text(last.range.start + 1) == "("
            && is_interval(tokens, &prologue, last.head.clone(), "&&")
    });
    if let Some(last) =
        last.filter(|last| matches!(last.form, Form::For | Form::While) && exits.is_empty())
        && let Some(index) = stride(kernel, prologue, last, edits)
    {
        return Some(arguments(&index, "strided"));
    }

    let index = index?;
    edits.replace(index.value.clone(), flat_index(tokens, &index));
    for exit in &exits {
        edits.insert(exit.head.start, "ANYWARP_FLAT_REFUSES(");
        edits.insert(exit.head.end, ")");
    }
    match (guard, exits.last()) {
        (Some(guard), _) => {
            edits.replace(guard.range.start..guard.range.start + 1, "ANYWARP_FLAT_ADMIT");
        }
        (None, Some(exit)) => edits.insert(exit.range.end, "ANYWARP_FLAT_ADMIT(true)"),
        (None, None) => return Some(arguments(&index, "untested")),
    }
    Some(arguments(&index, "tested"))
}

fn arguments(index: &Index<'_>, shape: &str) -> String {
    let [sum, kept] = [index.sum, index.kept.unwrap_or(index.sum)].map(Integer::spelling);
    format!("{sum}, {kept}, __anywarp::flat::shape::{shape}")
}

fn flat_index(tokens: &Tokens, index: &Index<'_>) -> String {
    let ty = match index.kept {
        Some(_) => spell(&tokens.all[index.ty.clone()]),
        None => format!("decltype({})", spell(&tokens.all[index.value.clone()])),
    };
    format!("static_cast<{ty}>(ANYWARP_FLAT_INDEX)")
}

/// Whether this is `if (…) return;`.
fn is_exit(tokens: &Tokens, statement: &Statement) -> bool {
    let [then] = &statement.children[..] else { return false };
    let words: Vec<_> = then.range.clone().take(5).map(|at| tokens.text(at)).collect();
    statement.form == Form::If
        && tokens.text(statement.range.start + 1) == "("
        && matches!(words[..], ["return", ";"] | ["{", "return", ";", "}"])
}

/// Whether a test is a list, joined by `joint`, of terms that are the same for a whole row or
/// that compare an index with such a value. Its outcome then changes at most twice along a row.
fn is_interval(tokens: &Tokens, prologue: &Prologue<'_>, test: Range<usize>, joint: &str) -> bool {
    let is_bound = |term: Range<usize>| {
        let term = bare(tokens, term);
        let mut operators = tokens.outer(term.clone()).filter(|&at| tokens.all[at].is_any(LOOSER));
        let (Some(operator), None) = (operators.next(), operators.next()) else { return false };
        let sides = [term.start..operator, operator + 1..term.end];
        let is_index = |side: &Range<usize>| {
            prologue.index(bare(tokens, side.clone())).is_some_and(|index| index.kept.is_some())
        };
        let bounds = |i: usize| is_index(&sides[i]) && !prologue.varies(sides[1 - i].clone());
        tokens.all[operator].is_any(ORDERINGS) && (bounds(0) || bounds(1))
    };
    let test = bare(tokens, test);
    let looser_than_joint: &[&str] =
        if joint == "&&" { &["||", "?", ",", ";"] } else { &["?", ",", ";"] };
    prologue.is_pure(test.clone())
        && find(tokens, test.clone(), looser_than_joint).is_none()
        && split(tokens, test, joint)
            .into_iter()
            .all(|t| !prologue.varies(t.clone()) || is_bound(t))
}

/// The parts of `for (T i = index; i < n; i += step) body`, or of the same as a `while`.
struct Loop<'a> {
    index: Index<'a>,
    test: Range<usize>,
    advance: Range<usize>,
    body: Range<usize>,
}

impl<'a> Loop<'a> {
    fn read(
        kernel: &Kernel<'a>,
        prologue: &mut Prologue<'a>,
        statement: &Statement,
    ) -> Option<Self> {
        let (tokens, head, inner) =
            (kernel.tokens, statement.head.clone(), statement.children.first()?);
        if statement.form == Form::For {
            let [start, test, advance] = split(tokens, head, ";").try_into().ok()?;
            prologue.declare(start.clone())?;
            let index = prologue.indices.last().filter(|index| index.value.end == start.end)?;
            let body = statement.head.end + 1..statement.range.end;
            return Some(Self { index: index.clone(), test, advance, body });
        }
        let last = inner.children.last().filter(|last| last.form == Form::Simple)?;
        let index = prologue.index(head.start..head.start + 1)?.clone();
        let body = inner.range.start + 1..last.range.start;
        // The index is changed where it is declared, so nothing may have been worked out from it.
        let is_copied =
            (index.value.end..statement.range.start).any(|at| tokens.text(at) == index.name);
        (tokens.text(statement.range.start) == "while"
            && inner.form == Form::Block
            && !is_copied
            && !body.clone().any(|at| tokens.text(at) == "continue"))
        .then(|| Self { index, test: head, advance: last.range.start..last.range.end - 1, body })
    }
}

/// Rewrites a grid-stride loop, if it is all that the kernel does, into one iteration of itself.
fn stride<'a>(
    kernel: &Kernel<'a>,
    mut prologue: Prologue<'a>,
    statement: &Statement,
    edits: &mut Edits,
) -> Option<Index<'a>> {
    let tokens = kernel.tokens;
    let Loop { index, test, advance, body } = Loop::read(kernel, &mut prologue, statement)?;
    let operand = |part: Range<usize>, operator: &str| {
        let value = part.start + 2..part.end;
        (tokens.text(part.start) == index.name
            && tokens.text(part.start + 1) == operator
            && find(tokens, value.clone(), LOOSER).is_none()
            && prologue.is_pure(value.clone())
            && !prologue.reads_memory(value.clone())
            && !prologue.varies(value.clone()))
        .then(|| spell(&tokens.all[value]))
    };
    let (limit, step) = (operand(test, "<")?, operand(advance, "+=")?);
    if index.kept.is_none()
        || !prologue.is_repeatable
        || !is_stateless(kernel, &prologue, body.clone())
    {
        return None;
    }
    let (name, value) = (index.name, flat_index(tokens, &index));
    let start = if statement.form == Form::For {
        format!("{} {value};", spell(&tokens.all[statement.head.start..index.value.start]))
    } else {
        edits.replace(index.value.clone(), value);
        String::new()
    };
    let pragmas = tokens.all[..statement.range.start].iter().rev();
    let first = statement.range.start - pragmas.take_while(|t| t.kind == Kind::Pragma).count();
    // A lambda's copies are constant, so the compiler refuses what `is_stateless` can't see.
    let head =
        format!("{{ {start} ANYWARP_FLAT_STRIDE({name}, {name} < {limit}, {step}) [=] {{ do {{");
    edits.replace(first..body.start, head);
    edits.replace(body.end..statement.range.end, "} while (false); }(); }");
    Some(index)
}

/// Whether a loop's body seems to hand nothing on to the next iteration, and never ends the loop.
fn is_stateless(kernel: &Kernel<'_>, prologue: &Prologue<'_>, mut body: Range<usize>) -> bool {
    let tokens = kernel.tokens;
    let params = tokens.split_commas(kernel.params.clone());
    let is_param = |word: &str| params.iter().any(|param| tokens.text(param.end - 1) == word);
    let has_reference = kernel.params.clone().any(|at| tokens.text(at) == "&");
    !has_reference
        && body.all(|at| match tokens.text(at) {
            "break" | "return" | "const_cast" => false,
            word if prologue.variables.contains(word) || is_param(word) => {
                let mut after = at + 1;
                while tokens.text(after) == "." {
                    after += 2;
                }
                let [before, after] = [at - 1, after].map(|at| tokens.text(at));
                let steps = |text: &str| matches!(text, "++" | "--");
                let changes =
                    steps(before) || before == "&" || ASSIGNMENTS.contains(&after) && before != "*";
                matches!(before, "." | "->")
                    || matches!(after, "[" | "->")
                    || !(changes || steps(after))
            }
            _ => true,
        })
}
