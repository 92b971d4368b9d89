//! Embeds every header under `include/`, with a digest of them and of the compiler's own source for
//! the cache's keys.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { collect(&path, files)? } else { files.push(path) }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=include");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("include");
    let mut files = Vec::new();
    for folder in ["core", "std", "toolkit"] {
        collect(&root.join(folder), &mut files)?;
    }
    files.sort();
    let (mut rows, mut digest) = (String::new(), DefaultHasher::new());
    for path in &files {
        let name = path.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
        (&name, fs::read(path)?).hash(&mut digest);
        rows += &format!("({name:?}, include_str!({path:?})),\n");
    }
    // The cache also holds what these crates derive from a compiler's output, so their source is
    // part of its key.
    let mut sources = Vec::new();
    // In a build from a registry the other crates aren't beside this one. Their versions are
    // pinned to its own, which is in the key.
    for folder in
        ["src", "../anywarp-code/src", "../anywarp-front/src", "../anywarp-ptx/src"].map(Path::new)
    {
        if folder.is_dir() {
            println!("cargo::rerun-if-changed={}", folder.display());
            collect(folder, &mut sources)?;
        }
    }
    sources.sort();
    for path in sources {
        fs::read(path)?.hash(&mut digest);
    }
    let code = format!(
        "const FILES: &[(&str, &str)] = &[{rows}];\npub(crate) const DIGEST: &str = \"{:x}\";",
        digest.finish()
    );
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("headers.rs"), code)?)
}
