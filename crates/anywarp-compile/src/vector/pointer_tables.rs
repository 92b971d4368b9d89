//! clang fills a local array of addresses by copying it from a constant. No constant can hold the address
//! of a shared variable, and LLVM turns a table of strings into a form that it can't write as PTX. So
//! each such copy becomes a store of the values.
//!
//! It works on LLVM's text form, before that is optimised.

use std::collections::HashMap;

/// A constant's name, type and value, if it is a local variable's initial value and has an address.
fn table(line: &str) -> Option<(&str, (&str, &str))> {
    let (name, rest) = line.split_once(" = ").filter(|_| line.starts_with("@__const."))?;
    let (typed, _) = rest.split_once(" constant ")?.1.rsplit_once(", align ")?;
    let (mut depth, mut is_quoted) = (0, false);
    let ends_type = |c: char| {
        is_quoted ^= c == '"';
        depth +=
            i32::from(!is_quoted) * (i32::from("[{<".contains(c)) - i32::from("]}>".contains(c)));
        c == ' ' && depth == 0 && !is_quoted
    };
    let (ty, value) = typed.split_at(typed.find(ends_type)?);
    value.contains('@').then_some((name, (ty, value)))
}

pub(super) fn store_in_place(text: &str) -> String {
    let tables: HashMap<_, _> = text.lines().filter_map(table).collect();
    let replace = |(number, line): (usize, &str)| {
        let stored = || {
            let (to, rest) = line
                .strip_prefix("  call void @llvm.memcpy")?
                .split_once('(')?
                .1
                .split_once(", ")?;
            let name = rest[rest.find("@__const.")?..].split([' ', ',']).next()?;
            let ((ty, value), pointer) = (tables.get(name)?, to.split(' ').next()?);
            let (own, to) = (format!("%anywarp.table{number}"), to.rsplit(' ').next()?);
            Some(format!(
                "  {own} = bitcast {pointer} {to} to {ty}*\n  store {ty}{value}, {ty}* {own}\n"
            ))
        };
        stored().unwrap_or_else(|| format!("{line}\n"))
    };
    if tables.is_empty() { text.into() } else { text.lines().enumerate().map(replace).collect() }
}
