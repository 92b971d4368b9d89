//! `anywarp completions` and `anywarp man`, which are made from the options' own descriptions.

use crate::output::{print, save};
use anyhow::{Context as _, Result};
use clap::Command;
use clap_complete::Shell;
use std::path::Path;

pub fn completions(mut command: Command, shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "anywarp", &mut script);
    print(script)
}

pub fn man(command: Command, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("can't make the folder {}", folder.display()))?;
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let mut pending = vec![command];
    while let Some(mut command) = pending.pop() {
        pending.extend(command.get_subcommands().cloned());
        let usage = command.render_usage().to_string();
        let page =
            clap_mangen::Man::new(command).source(concat!("anywarp ", env!("CARGO_PKG_VERSION")));
        let mut text = Vec::new();
        page.render(&mut text)?;
        let text = with_synopsis(&String::from_utf8(text)?, usage.trim_start_matches("Usage: "));
        save(&folder.join(page.get_filename()), text.replace(".SH EXTRA", ".SH NOTES").as_bytes())?;
    }
    Ok(())
}

/// The generator's own synopsis leaves out the options' values, and the `--` before a kernel's
/// arguments.
fn with_synopsis(page: &str, usage: &str) -> String {
    let section = |part: &str| match part.starts_with("SYNOPSIS") {
        true => format!("SYNOPSIS\n{}", usage.replace('-', "\\-")),
        false => part.to_owned(),
    };
    page.split("\n.SH ").map(section).collect::<Vec<_>>().join("\n.SH ")
}
