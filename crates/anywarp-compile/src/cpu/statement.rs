//! Finds the statements of a function's body. Expressions are left as tokens.

use crate::front::declaration::Tokens;
use crate::front::token::Kind;
use std::ops::Range;

/// How deeply statements are looked into. Anything deeper is compiled as it is.
const MAX_DEPTH: usize = 100;

pub(super) const ASSIGNMENTS: &[&str] =
    &["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// An expression, a declaration or a jump.
    Simple,
    Block,
    If,
    Switch,
    For,
    /// `while` or `do`.
    While,
}

#[derive(Debug)]
pub(super) struct Statement {
    pub(super) form: Form,
    /// Without the labels and pragmas before it.
    pub(super) range: Range<usize>,
    /// What stands between the parentheses of its head, if it has one.
    pub(super) head: Range<usize>,
    pub(super) children: Vec<Statement>,
}

/// The statements between the braces that open at `open`.
pub(super) fn read_block(tokens: &Tokens, open: usize) -> Option<Statement> {
    read(tokens, open, tokens.after(open), 0)
}

fn read(tokens: &Tokens, at: usize, end: usize, depth: usize) -> Option<Statement> {
    let start = skip_prefixes(tokens, at, end).filter(|_| depth < MAX_DEPTH)?;
    let child = |at| read(tokens, at, end, depth + 1);
    let head_at = |open: usize| {
        let open = open + usize::from(tokens.text(open) == "constexpr");
        (tokens.text(open) == "(").then(|| open + 1..tokens.after(open) - 1)
    };
    let mut children = Vec::new();
    let (form, head, stop) = match tokens.text(start) {
        "{" => {
            let (mut at, close) = (start + 1, tokens.after(start) - 1);
            while skip_prefixes(tokens, at, close).is_some() {
                children.push(read(tokens, at, close, depth + 1)?);
                at = children.last()?.range.end;
            }
            (Form::Block, start..start, close + 1)
        }
        "do" => {
            children.push(child(start + 1)?);
            let head = head_at(children[0].range.end + 1)?;
            (Form::While, head.clone(), head.end + 2)
        }
        word @ ("if" | "switch" | "for" | "while") => {
            let head = head_at(start + 1)?;
            children.push(child(head.end + 1)?);
            if word == "if" && tokens.text(children[0].range.end) == "else" {
                children.push(child(children[0].range.end + 1)?);
            }
            let form = match word {
                "if" => Form::If,
                "switch" => Form::Switch,
                "for" => Form::For,
                _ => Form::While,
            };
            (form, head, children.last()?.range.end)
        }
        _ => (Form::Simple, start..start, find(tokens, start..end, &[";"])? + 1),
    };
    (stop <= end).then_some(Statement { form, range: start..stop, head, children })
}

fn skip_prefixes(tokens: &Tokens, mut at: usize, end: usize) -> Option<usize> {
    while at < end {
        let token = &tokens.all[at];
        if token.kind == Kind::Pragma {
            at += 1;
        } else if token.is("case") || token.is_word() && tokens.text(at + 1) == ":" {
            at = find(tokens, at..end, &[":"])? + 1;
        } else {
            return Some(at);
        }
    }
    None
}

/// The first of `texts` in `range` that is outside any brackets.
pub(super) fn find(tokens: &Tokens, range: Range<usize>, texts: &[&str]) -> Option<usize> {
    tokens.outer(range).find(|&at| tokens.all[at].is_any(texts))
}

/// `range` cut at each `separator` outside any brackets.
pub(super) fn split(tokens: &Tokens, range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
    let cuts: Vec<_> =
        tokens.outer(range.clone()).filter(|&at| tokens.text(at) == separator).collect();
    let starts = [range.start].into_iter().chain(cuts.iter().map(|cut| cut + 1));
    starts.zip(cuts.iter().copied().chain([range.end])).map(|(start, end)| start..end).collect()
}

/// `range` without the parentheses that enclose all of it.
pub(super) fn bare(tokens: &Tokens, mut range: Range<usize>) -> Range<usize> {
    while range.len() > 2
        && tokens.text(range.start) == "("
        && tokens.after(range.start) == range.end
    {
        range = range.start + 1..range.end - 1;
    }
    range
}
