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
    while let Some(command) = pending.pop() {
        pending.extend(command.get_subcommands().cloned());
        let page =
            clap_mangen::Man::new(command).source(concat!("anywarp ", env!("CARGO_PKG_VERSION")));
        let mut text = Vec::new();
        page.render(&mut text)?;
        save(&folder.join(page.get_filename()), &text)?;
    }
    Ok(())
}
