//! `anywarp support`.

use crate::output::{print, print_json};
use anyhow::Result;
use anywarp_linalg::{BackEnd, Routine, Support, support};
use serde_json::{Map, Value, json};
use std::fmt::Write as _;

#[derive(clap::Args)]
pub struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn main(options: &Options) -> Result<()> {
    let (mut rows, mut reasons) = (Vec::new(), Vec::<String>::new());
    let mut text = format!("{:14}{:13}", "Routine", "Type");
    BackEnd::ALL.iter().try_for_each(|back_end| write!(text, "{back_end:10}"))?;
    for &routine in Routine::ALL {
        for element in routine.element_types() {
            let (mut row, mut why_missing) =
                (json!({"name": routine.to_string(), "type": element.name()}), Map::new());
            text = format!("{}\n{routine:14}{element:13}", text.trim_end());
            for &back_end in BackEnd::ALL {
                let word = match support(back_end, routine, element) {
                    Support::Native => "native",
                    Support::Missing(why) => {
                        let line = why.lines().next().unwrap_or_default();
                        reasons.extend(
                            Some(format!("{back_end}: {line}"))
                                .filter(|new| !reasons.contains(new)),
                        );
                        why_missing.insert(back_end.to_string(), line.into());
                        "missing"
                    }
                    _ => "portable",
                };
                write!(text, "{word:10}")?;
                row[back_end.to_string()] = word.into();
            }
            row["why_missing"] = Value::Object(why_missing);
            rows.push(row);
        }
    }
    if options.json {
        let of = |(name, present, lacking): &Library| json!({"library": name, "present": present, "lacking": lacking});
        return print_json(
            &json!({"routines": rows, "toolkit": Vec::from_iter(toolkit().iter().map(of))}),
        );
    }
    reasons.sort();
    let reasons = if reasons.is_empty() {
        String::new()
    } else {
        format!("\nMissing\n  {}\n", reasons.join("\n  "))
    };
    text = format!("{}\n{reasons}", text.trim_end());
    for (name, present, lacking) in toolkit() {
        writeln!(text, "\nThe toolkit's {name} has {} functions, and lacks these:", present.len())?;
        lacking.chunks(3).try_for_each(|row| writeln!(text, "  {}", row.join(" ")))?;
    }
    print(text)
}

/// A library's name, the functions that it has, and those that it lacks.
type Library = (&'static str, Vec<&'static str>, Vec<&'static str>);

fn toolkit() -> Vec<Library> {
    #[cfg(target_os = "linux")]
    return anywarp_toolkit::coverage()
        .into_iter()
        .map(|it| (it.library, it.present, it.lacking))
        .collect();
    #[cfg(not(target_os = "linux"))]
    Vec::new()
}
