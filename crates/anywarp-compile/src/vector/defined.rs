//! Gives a GPU's meaning to the operations that C++ leaves undefined, before the optimiser can assume
//! that they never happen. It would drop a test of a divisor that follows the division, or the store of
//! a constant that was shifted too far.
//!
//! It works on LLVM's text form as clang writes it, one instruction to a line. Once an operand is known
//! to be a fitting constant, the optimiser removes what is added here.

use std::collections::BTreeSet;
use std::fmt::Write as _;

pub(super) fn define(text: &str) -> String {
    let (mut output, mut declarations) = (String::with_capacity(text.len()), BTreeSet::new());
    for (number, line) in text.lines().enumerate() {
        let replaced = replace(line, &format!("%anywarp{number}"), &mut declarations);
        _ = writeln!(output, "{}", replaced.as_deref().unwrap_or(line));
    }
    // The unit may use the same intrinsics itself.
    let is_new = |it: &&String| {
        it.split(['@', '(']).nth(1).is_some_and(|name| !text.contains(&format!("@{name}(")))
    };
    output.extend(declarations.iter().filter(is_new).map(String::as_str));
    output
}

const FENCE: &str = "void @llvm.nvvm.membar.sys()";

/// An atomic load or store that orders others, made relaxed. clang has no PTX for it as it stands.
fn without_order(line: &str) -> Option<String> {
    let is_access = line.starts_with("  store atomic ") || line.contains(" = load atomic ");
    let orders = [" acquire, align ", " release, align ", " seq_cst, align "];
    let order = orders.into_iter().find(|order| is_access && line.contains(order))?;
    Some(line.replace(order, " monotonic, align "))
}

/// The lines to put in place of one. Their new names start with `own`.
fn replace(line: &str, own: &str, declarations: &mut BTreeSet<String>) -> Option<String> {
    // `__restrict__` speaks of one thread's pointers. To LLVM it would also mean that nothing changes
    // the memory during a barrier.
    if line.starts_with("define ") {
        return Some(line.replace(" noalias ", " "));
    }
    // clang would write a lone half's initial value as a double, which PTX can't hold in 16 bits.
    if let Some((head, value)) = line
        .split_once(" half 0xH")
        .or_else(|| line.split_once(" bfloat 0xR"))
        .filter(|it| it.0.starts_with('@') && !it.0.contains(['[', '{', '<', '%']))
    {
        return Some(format!("{head} i16 u0x{value}"));
    }
    if let Some(relaxed) = without_order(line) {
        declarations.insert(format!("declare {FENCE}\n"));
        return Some(format!("  call {FENCE}\n{relaxed}\n  call {FENCE}"));
    }
    let (result, rest) = line.strip_prefix("  ")?.split_once(" = ")?;
    let (instruction, notes) = rest.split_at(rest.find(", !").unwrap_or(rest.len()));
    let bits = |ty: &str| ty.strip_prefix('i')?.parse::<u32>().ok().filter(|bits| *bits <= 64);
    let lines = match Vec::from_iter(instruction.split([' ', ',']).filter(|word| !word.is_empty()))
        [..]
    {
        // `wide_integers.h` has these.
        [op @ ("sdiv" | "udiv" | "srem" | "urem"), "i128", a, b] => {
            vec![format!("{result} = call i128 @__anywarp_{op}(i128 {a}, i128 {b})")]
        }
        [op @ ("sitofp" | "uitofp"), "i128", a, "to", real] => {
            vec![format!("{result} = call {real} @__anywarp_{op}_{real}(i128 {a})")]
        }
        [op @ ("fptosi" | "fptoui"), real, a, "to", "i128"] => {
            vec![format!("{result} = call i128 @__anywarp_{op}_{real}({real} {a})")]
        }
        // Dividing by zero gives all ones.
        [op @ ("sdiv" | "udiv" | "srem" | "urem"), ty, a, b]
            if b.starts_with('%') && bits(ty).is_some() =>
        {
            vec![
                format!("{own}.zero = icmp eq {ty} {b}, 0"),
                format!("{own}.by = select i1 {own}.zero, {ty} 1, {ty} {b}"),
                format!("{own}.plain = {op} {ty} {a}, {own}.by"),
                format!("{result} = select i1 {own}.zero, {ty} -1, {ty} {own}.plain"),
            ]
        }
        // A shift by the width or more shifts every bit out.
        [op @ ("shl" | "lshr" | "ashr"), ty, a, b]
            if b.parse::<u32>().ok().is_none_or(|by| Some(by) >= bits(ty)) =>
        {
            let last = bits(ty)? - 1;
            let beyond = if op == "ashr" {
                format!("ashr {ty} {a}, {last}")
            } else {
                format!("and {ty} {a}, 0")
            };
            vec![
                format!("{own}.fits = icmp ule {ty} {b}, {last}"),
                format!("{own}.plain = {op} {ty} {a}, {b}"),
                format!("{own}.beyond = {beyond}"),
                format!("{result} = select i1 {own}.fits, {ty} {own}.plain, {ty} {own}.beyond"),
            ]
        }
        // A float that doesn't fit saturates. The instruction does that, so only a constant needs care.
        [op @ ("fptosi" | "fptoui"), from @ ("float" | "double"), a, "to", ty]
            if bits(ty).is_some() =>
        {
            let suffix = if from == "float" { "f32" } else { "f64" };
            let (is_constant, saturating) = (
                format!("i1 @llvm.is.constant.{suffix}"),
                format!("{ty} @llvm.{op}.sat.{ty}.{suffix}"),
            );
            declarations.extend(
                [&is_constant, &saturating].map(|head| format!("declare {head}({from})\n")),
            );
            vec![
                format!("{own}.known = call {is_constant}({from} {a})"),
                format!("{own}.saturated = call {saturating}({from} {a})"),
                format!("{own}.plain = {op} {from} {a} to {ty}"),
                format!("{own}.some = freeze {ty} {own}.plain"),
                format!("{result} = select i1 {own}.known, {ty} {own}.saturated, {ty} {own}.some"),
            ]
        }
        // With an index that isn't constant, clang loses the state space of a vector that it has loaded.
        ["extractelement", count, "x", element, vector, ty, index] if index.starts_with('%') => {
            let (count, element) = (count[1..].parse::<u32>().ok()?, element.strip_suffix('>')?);
            let mut lines = vec![format!(
                "{own}.up_to0 = extractelement <{count} x {element}> {vector}, i32 0"
            )];
            for at in 1..count {
                lines.extend([
                    format!("{own}.at{at} = extractelement <{count} x {element}> {vector}, i32 {at}"),
                    format!("{own}.is{at} = icmp eq {ty} {index}, {at}"),
                    format!("{own}.up_to{at} = select i1 {own}.is{at}, {element} {own}.at{at}, {element} {own}.up_to{}", at - 1),
                ]);
            }
            lines.push(format!("{result} = freeze {element} {own}.up_to{}", count - 1));
            lines
        }
        _ => return None,
    };
    Some(Vec::from_iter(lines.iter().map(|line| format!("  {line}{notes}"))).join("\n"))
}
