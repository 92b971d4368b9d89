//! Respells a whole program's file where clang is stricter than nvcc. clang has preprocessed it, so the
//! lines that don't change are kept as they are, and with them the markers of files and system headers.

use crate::token::{Kind, Token, spell, tokenize};
use crate::{Unit, diagnostics, unconstructed};
use anywarp_hal::Result;
use std::collections::{BTreeMap, HashSet};

/// What `__shared__` has become.
const SHARED: &str = "__attribute__((shared))";

/// The place in the source of each line, or `None` for a directive.
fn places<'a>(lines: &[&'a str]) -> Vec<Option<(&'a str, u32)>> {
    let (mut file, mut number) = ("", 0);
    let place = |line: &&'a str| {
        let marker = line.strip_prefix("# ").and_then(|it| it.split_once(" \""));
        if let Some((next, name)) =
            marker.and_then(|it| it.0.parse::<u32>().ok().zip(it.1.rsplit_once('"')))
        {
            (file, number) = (name.0, next.wrapping_sub(1));
            return None;
        }
        number = number.wrapping_add(1);
        (!line.trim_start().starts_with('#')).then_some((file, number))
    };
    lines.iter().map(place).collect()
}

fn by_line(tokens: &[Token]) -> BTreeMap<u32, String> {
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    tokens.iter().for_each(|it| lines.entry(it.line).or_default().push(it));
    lines.into_iter().map(|(line, tokens)| (line, spell(tokens))).collect()
}

/// The text with what `log` complains of mended, and with the changes that `adapt` makes.
pub fn respell(text: &str, log: &str, adapt: impl FnOnce(&Unit) -> Vec<Token>) -> Result<String> {
    let lines = Vec::from_iter(text.lines());
    let places = places(&lines);
    let code = lines.iter().zip(&places).map(|(line, place)| place.map_or("", |_| line));
    let tokens =
        tokenize(&"".into(), &Vec::from_iter(code).join("\n").replace(SHARED, "__shared__"))?;
    crate::declaration::Tokens::new(tokens.clone())?;
    let before = by_line(&tokens);
    let mut unit = Unit { origins: (0..tokens.len()).collect(), tokens, ..Unit::default() };

    let diagnostics = diagnostics::read(log);
    let lines_of = |place| (1..).zip(&places).filter(move |it| *it.1 == Some(place)).map(|it| it.0);
    for diagnostic in &diagnostics {
        let wanted = HashSet::<u32>::from_iter(lines_of(diagnostic.places[0]));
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
    let line = |(number, &line): (u32, &&str)| match after.get(&number) {
        Some(new) if Some(new) != before.get(&number) => new.replace("__shared__", SHARED) + "\n",
        _ => format!("{line}\n"),
    };
    Ok((1..).zip(&lines).map(line).collect())
}
