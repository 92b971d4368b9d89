//! The manual's console sessions, excerpts and links.
//!
//! A block of C++ that starts with a file's name in a comment is saved under that name. Each `$`
//! line is run, and must print the lines that follow it, in which `…` stands for anything.

use crate::{Folder, program};
use anywarp_suite::manual::PAGES;
use anywarp_suite::{
    Outcome, Suite, for_amd, need_hiprtc, need_nvrtc, need_program, run_within, tests,
};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

pub fn add(suite: &mut Suite) {
    for (path, page) in PAGES.iter().filter(|(_, page)| blocks(page, "console").next().is_some()) {
        suite.test(&format!("manual::session::{path}"), || session(page));
    }
    tests!(suite; excerpts_are_from_the_shipped_example, links_lead_to_tested_pages_and_their_headings);
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn session(page: &str) -> Outcome {
    let folder = Folder::new()?;
    std::fs::create_dir(folder.path("examples"))?;
    folder.write("examples/saxpy.cu", include_str!("../../../../examples/saxpy.cu"))?;
    for block in blocks(page, "cpp") {
        if let Some(name) = block.lines().next().and_then(|line| line.strip_prefix("// ")) {
            folder.write(name, block)?;
        }
    }
    for step in blocks(page, "console").flat_map(|block| block.split("$ anywarp ").skip(1)) {
        let (line, expected) = step.split_once('\n').unwrap();
        line.starts_with("cc ").then(|| need_program("clang++-19")).transpose()?;
        line.contains("sm_").then(need_nvrtc).transpose()?;
        line.contains("gfx").then(need_hiprtc).transpose()?;
        line.contains("--emit isa").then(|| anywarp_suite::tool("cuda13")).transpose()?;
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("\"$0\" {line} 2>&1")]).arg(program()).current_dir(&folder.root);
        let output = run_within(for_amd::check_command(&mut shell), Duration::from_secs(120))?;
        let printed = String::from_utf8(output.stdout)?;
        assert_eq!(output.status.success(), !expected.starts_with("error"), "{line}\n{printed}");
        let mut rest = &*printed;
        for part in expected.split('…') {
            rest = rest.split_once(part).unwrap_or_else(|| panic!("{line}\n{printed}")).1;
        }
    }
    Ok(())
}

/// They need a build script, so they are marked `rs`, which rustdoc leaves alone.
fn excerpts_are_from_the_shipped_example() -> Outcome {
    let example = include_str!("../../../../examples/shipped/src/main.rs");
    let excerpts = PAGES.iter().flat_map(|(_, page)| blocks(page, "rs"));
    let lines: Vec<_> = excerpts.flat_map(str::lines).collect();
    assert!(!lines.is_empty());
    lines.iter().for_each(|line| assert!(example.contains(line.trim()), "{line}"));
    Ok(())
}

fn links_lead_to_tested_pages_and_their_headings() -> Outcome {
    let name = |path: &str| Path::new(path).file_name().map(ToOwned::to_owned);
    let anchor = |line: &str| {
        let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for (path, page) in PAGES {
        for link in page.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { path } else { file };
            if !file.ends_with(".md") {
                continue;
            }
            let found = PAGES.iter().find(|(other, _)| name(other) == name(file));
            let (_, text) = found.unwrap_or_else(|| panic!("{path} links to {link}"));
            let mut headings = text.lines().filter(|line| line.starts_with('#')).map(anchor);
            assert!(heading.is_empty() || headings.any(|own| own == heading), "{path}: {link}");
        }
    }
    Ok(())
}
