//! `anywarp cache`.

use crate::output::{print, print_json};
use anyhow::Result;
use anywarp_code::cache::{self, Info};

#[derive(clap::Subcommand)]
pub enum Action {
    /// Show where the cache is and what it holds
    Info {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Delete every entry; tuning results are kept
    Clear,
}

pub fn main(action: &Action) -> Result<()> {
    let Info { path, entries, bytes, limit } = cache::info()?;
    let (path, mebibytes) = (path.display().to_string(), |bytes| bytes as f64 / f64::from(1 << 20));
    match action {
        Action::Info { json: true } => print_json(
            &serde_json::json!({"path": path, "entries": entries, "bytes": bytes, "limit": limit}),
        ),
        Action::Info { json: false } => {
            let (size, limit) = (mebibytes(bytes), mebibytes(limit));
            print(format!(
                "folder   {path}\nentries  {entries}\nsize     {size:.1} MiB of at most {limit:.0} MiB\n"
            ))
        }
        Action::Clear => {
            cache::clear()?;
            print(format!("deleted {entries} entries, {:.1} MiB\n", mebibytes(bytes)))
        }
    }
}
