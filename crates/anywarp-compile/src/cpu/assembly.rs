//! Reads the assembly that g++ and clang++ write without optimising: its symbols, and which of them
//! can reach which.

use super::processor::JUMP;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// What a call through a pointer is taken to name. It leads to every function whose address is
/// used.
const ANY_FUNCTION: &str = "*";

/// One line, as far as the flow of control goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line<'a> {
    /// A function or a variable starts.
    Symbol(&'a str),
    /// A label inside a function or a variable.
    Label(&'a str),
    Call(&'a str),
    /// A jump to a label, and whether it may also fall through.
    Jump(&'a str, bool),
    /// Nothing after it runs.
    End,
    Other,
}

impl<'a> Line<'a> {
    /// No line of either processor's assembly can be taken for one of the other's.
    fn read(text: &'a str, previous: &str) -> Self {
        let mut words = text.split_whitespace().take_while(|word| !matches!(*word, "#" | "//"));
        let (first, operand) = (words.next().unwrap_or_default(), words.last().unwrap_or_default());
        let name = operand.split('@').next().unwrap_or(operand);
        let is_jump = ["j", "b", "cb", "tb"].iter().any(|start| first.starts_with(start));
        match first.strip_suffix(':') {
            Some(label) if label.starts_with(".L") || label.parse::<u32>().is_ok() => {
                Self::Label(label)
            }
            Some(symbol) if !text.starts_with(char::is_whitespace) => Self::Symbol(symbol),
            // The call that locates a thread-local leads to the dynamic loader, not through a
            // user's pointer.
            _ if operand.contains("@TLSCALL") || previous.contains(".tlsdesccall") => Self::Other,
            _ if first == "blr" || first.starts_with("call") && name.starts_with('*') => {
                Self::Call(ANY_FUNCTION)
            }
            _ if first == "bl" || first.starts_with("call") => Self::Call(name),
            _ if is_jump && name.starts_with(".L") => Self::Jump(name, first != JUMP),
            _ if matches!(first, "ret" | "retq" | "ud2" | "brk") => Self::End,
            _ => Self::Other,
        }
    }
}

pub(super) struct Assembly<'a> {
    pub(super) texts: Vec<&'a str>,
    pub(super) lines: Vec<Line<'a>>,
    /// Each symbol that it defines, and its lines.
    pub(super) symbols: Vec<(&'a str, Range<usize>)>,
    callees: HashMap<&'a str, HashSet<&'a str>>,
}

impl<'a> Assembly<'a> {
    pub(super) fn read(text: &'a str) -> Self {
        let texts: Vec<_> = text.lines().collect();
        let lines: Vec<_> = texts
            .iter()
            .zip([&""].into_iter().chain(&texts))
            .map(|(text, previous)| Line::read(text, previous))
            .collect();
        let mut symbols: Vec<(&str, Range<usize>)> = Vec::new();
        let mut callees: HashMap<_, HashSet<_>> = HashMap::new();
        for (at, (&line, text)) in lines.iter().zip(&texts).enumerate() {
            if let Line::Symbol(name) = line {
                symbols.push((name, at..at));
            }
            let text = text.trim_start();
            let mut names =
                text.split([' ', '\t', ',', '(', '@', '+']).filter(|word| !word.is_empty());
            let edge = match (line, symbols.last()) {
                (Line::Call(callee), Some((caller, _))) => Some((*caller, callee)),
                // `.set` makes an alias, as for a constructor's second symbol.
                _ if text.starts_with(".set") => names.nth(1).zip(names.next()),
                _ if text.starts_with("adrp") => {
                    names.nth(2).map(|name| (ANY_FUNCTION, name.trim_start_matches(":got:")))
                }
                _ if text.starts_with(".quad")
                    || text.starts_with(".xword")
                    || text.contains("(%rip)") && !text.starts_with('.') =>
                {
                    names.nth(1).map(|name| (ANY_FUNCTION, name))
                }
                _ => None,
            };
            if let Some((from, to)) = edge {
                callees.entry(from).or_default().insert(to);
            }
            if let Some((_, range)) = symbols.last_mut() {
                range.end = at + 1;
            }
        }
        Self { texts, lines, symbols, callees }
    }

    /// Ignores the calls that these functions make.
    pub(super) fn ignore_calls_from(&mut self, is_ignored: impl Fn(&str) -> bool) {
        self.callees.retain(|caller, _| !is_ignored(caller));
    }

    /// Ignores every call of this function.
    pub(super) fn ignore_calls_to(&mut self, callee: &str) {
        self.callees.values_mut().for_each(|callees| _ = callees.remove(callee));
    }

    fn callers(&self) -> HashMap<&'a str, Vec<&'a str>> {
        let mut callers: HashMap<_, Vec<_>> = HashMap::new();
        for (&caller, callees) in &self.callees {
            callees.iter().for_each(|&callee| callers.entry(callee).or_default().push(caller));
        }
        callers
    }

    /// The functions that satisfy `is_goal`, and those that call one of them at any depth.
    pub(super) fn reaching(&self, is_goal: impl Fn(&str) -> bool) -> HashSet<&'a str> {
        let callers = self.callers();
        let mut work: Vec<_> = callers.keys().copied().filter(|name| is_goal(name)).collect();
        let mut found = HashSet::new();
        while let Some(name) = work.pop() {
            if found.insert(name) {
                work.extend(callers.get(name).into_iter().flatten());
            }
        }
        found
    }

    /// The functions from which calls can go on without end.
    pub(super) fn recursive(&self) -> HashSet<&'a str> {
        let mut open: HashMap<_, _> =
            self.callees.iter().map(|(&name, all)| (name, all.len())).collect();
        let callers = self.callers();
        // Peels off the functions whose callees have all been peeled off.
        let mut work: Vec<_> =
            callers.keys().copied().filter(|name| !open.contains_key(name)).collect();
        while let Some(name) = work.pop() {
            for &caller in callers.get(name).into_iter().flatten() {
                if *open.entry(caller).and_modify(|left| *left -= 1).or_default() == 0 {
                    open.remove(caller);
                    work.push(caller);
                }
            }
        }
        open.into_keys().collect()
    }

    /// The functions that `caller` calls directly.
    pub(super) fn callees(&self, caller: &str) -> impl Iterator<Item = &'a str> + '_ {
        self.callees.get(caller).into_iter().flatten().copied()
    }
}
