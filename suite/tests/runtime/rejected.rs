//! What must not compile. Each marked line of `must_not_compile.rs` gives that error, and no other
//! line gives any.

use anywarp_suite::{Outcome, Suite, skip, test_name};
use std::collections::BTreeSet;
use std::process::Command;

pub fn add(suite: &mut Suite) {
    // Cargo builds the runtime again for this, with only the suite's features.
    suite.long(test_name!(unsound_programs_do_not_compile), unsound_programs_do_not_compile);
}

fn unsound_programs_do_not_compile() -> Outcome {
    let Some(cargo) = std::env::var_os("CARGO") else { return skip("it needs cargo") };
    let mut command = Command::new(cargo);
    command.args([
        "rustc",
        "-q",
        "-p",
        "anywarp-suite",
        "--example",
        "must_not_compile",
        "--message-format=short",
    ]);
    let output = command.args(["--", "--cfg", "rejected", "--emit=metadata"]).output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    let errors = log
        .lines()
        .filter_map(|line| line.split_once("must_not_compile.rs:"))
        .filter(|(_, rest)| rest.contains(": error"));
    let errors: Vec<(usize, &str)> =
        errors.map(|(_, rest)| (rest.split(':').next().unwrap().parse().unwrap(), rest)).collect();
    let lines = include_str!("must_not_compile.rs").lines().zip(1..);
    let expected: Vec<_> =
        lines.filter_map(|(text, line)| Some((line, text.split_once("//~ ")?.1))).collect();
    for (line, text) in &expected {
        assert!(
            errors.iter().any(|(at, error)| at == line && error.contains(text)),
            "line {line} gave no {text}:\n{log}"
        );
    }
    let lines =
        |list: &[(usize, &str)]| list.iter().map(|(line, _)| *line).collect::<BTreeSet<_>>();
    assert_eq!(lines(&errors), lines(&expected), "{log}");
    Ok(())
}
