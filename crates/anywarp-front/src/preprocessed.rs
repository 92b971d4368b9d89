//! Respells a whole program's file where clang is stricter than nvcc. clang has preprocessed it, so the
//! lines that don't change are kept as they are, and with them the markers of files and system headers.

use crate::token::{Kind, Token, spell, tokenize};
use crate::{Unit, diagnostics, unconstructed};
use anywarp_hal::{Cause, Error, Result};
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

/// What `__shared__` has become.
const SHARED: &str = "__attribute__((shared))";

/// Stands for that word where the text has it already, as a literal may.
const WRITTEN_SHARED: &str = "__anywarp_written_shared__";

/// The text's lines. One that opens a raw string runs on to that string's end, with `joint` for each break,
/// so that nothing in the string is taken for a directive or a continued line.
fn whole_lines(text: &str, joint: char) -> Vec<String> {
    let (mut lines, mut is_open) = (Vec::<String>::new(), false);
    for line in text.split_terminator('\n') {
        match lines.last_mut().filter(|_| is_open) {
            Some(last) => last.extend(std::iter::once(joint).chain(line.chars())),
            None => lines.push(line.into()),
        }
        let may_change = match is_open {
            true => line.contains(')') && line.contains('"'),
            false => line.contains("R\"") && !line.starts_with('#'),
        };
        if may_change {
            // There are no comments left, so only a raw string can be without an end.
            is_open = lines.last().is_some_and(|it| tokenize(&"".into(), it).is_err());
        }
    }
    lines
}

/// The file of each line and the numbers that it has there, or `None` for a directive.
fn places(lines: &[String], joint: char) -> Vec<Option<(&str, Range<u32>)>> {
    let (mut file, mut number, mut places) = ("", 0, Vec::new());
    for line in lines {
        let marker = line.strip_prefix("# ").and_then(|it| it.split_once(" \""));
        if let Some((next, name)) =
            marker.and_then(|it| it.0.parse::<u32>().ok().zip(it.1.rsplit_once('"')))
        {
            (file, number) = (name.0, next);
            places.push(None);
            continue;
        }
        let numbers = number..number.saturating_add(line.split(joint).count() as u32);
        number = numbers.end;
        places.push((!line.trim_start().starts_with('#')).then_some((file, numbers)));
    }
    places
}

fn by_line(tokens: &[Token]) -> BTreeMap<u32, String> {
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    tokens.iter().for_each(|it| lines.entry(it.line).or_default().push(it));
    lines.into_iter().map(|(line, tokens)| (line, spell(tokens))).collect()
}

/// The text with what `log` complains of mended, and with the changes that `adapt` makes.
pub fn respell(text: &str, log: &str, adapt: impl FnOnce(&Unit) -> Vec<Token>) -> Result<String> {
    let joint = ('\u{e000}'..='\u{f8ff}').find(|&it| !text.contains(it));
    let joint = joint
        .ok_or_else(|| Error::new(Cause::Compile, "the file has every private-use character"))?;
    let lines = whole_lines(text, joint);
    let places = places(&lines, joint);
    let code = lines.iter().zip(&places).map(|(line, place)| place.as_ref().map_or("", |_| line));
    let code = Vec::from_iter(code).join("\n").replace("__shared__", WRITTEN_SHARED);
    let tokens = tokenize(&"".into(), &code.replace(SHARED, "__shared__"))?;
    crate::declaration::Tokens::new(tokens.clone())?;
    let before = by_line(&tokens);
    let mut unit = Unit { origins: (0..tokens.len()).collect(), tokens, ..Unit::default() };

    let diagnostics = diagnostics::read(log);
    let lines_of = |(file, number): (&str, u32)| {
        let has_it = |it: &(&str, Range<u32>)| it.0 == file && it.1.contains(&number);
        let found = (1..).zip(&places).filter(|it| it.1.as_ref().is_some_and(has_it));
        HashSet::<u32>::from_iter(found.map(|it| it.0))
    };
    for diagnostic in &diagnostics {
        let wanted = lines_of(diagnostic.places[0]);
        for at in 1..unit.tokens.len().saturating_sub(1) {
            let [before, token, after] = &unit.tokens[at - 1..=at + 1] else { continue };
            let is_member = before.is_any(&[".", "->", "::"]) && after.is("<");
            if is_member
                && wanted.contains(&token.line)
                && diagnostic.wants_template_before(&token.text)
            {
                unit.tokens[at] = token.replaced(Kind::Word, &format!("template {}", token.text));
            }
        }
    }
    let refused = diagnostics.iter().filter(|it| it.is_refused_constructor());
    let refused = refused.flat_map(|it| lines_of(it.places[0])).map(|line| ("", line)).collect();
    let shared = unconstructed::on(&unit, &refused)?.into_iter().collect();
    unconstructed::rewrite(&mut unit, &shared)?;

    let after = by_line(&adapt(&unit));
    let line = |(number, line): (u32, &String)| match after.get(&number) {
        Some(new) if Some(new) != before.get(&number) => {
            new.replace("__shared__", SHARED).replace(WRITTEN_SHARED, "__shared__") + "\n"
        }
        _ => format!("{line}\n"),
    };
    Ok(String::from_iter((1..).zip(&lines).map(line)).replace(joint, "\n"))
}
