//! The bundle: one unit's code for several targets, with its source. `docs/bundles.md` specifies
//! the format.

use crate::program::File;
use crate::wire::{self, stored_fields};
use crate::{Code, CpuTarget, Program, Source, Target, headers};
use anywarp_hal::{Cause, Error, Result};
use hmac_sha256::Hash as Sha256;
use std::collections::BTreeMap;
use std::path::PathBuf;

const MAGIC: &[u8; 8] = b"ANYWARP\0";
const VERSION: u32 = 1;

/// Precompiled code for several targets, and the source for all the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle {
    entries: Vec<Entry>,
    source: Option<Embedded>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    /// `sm_90`, `cpu`, or `compute_90` for PTX.
    target: String,
    /// For the CPU, what must be the same for the code to run.
    host: String,
    code: Code,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Embedded {
    source: Source,
    files: Vec<(PathBuf, File)>,
}

stored_fields! {
    Bundle { entries source }
    Entry { target host code }
    Embedded { source files }
}

fn host(target: &Target) -> String {
    use std::env::consts::{ARCH, OS};
    match target {
        Target::Cpu(CpuTarget { warp_size, check, .. }) => {
            format!(
                "{ARCH}-{OS} warp {warp_size} check {check} engine {}",
                headers::engine_version()
            )
        }
        Target::Hip(arch) => format!("warp {}", arch.warp_size),
        Target::Cuda(_) => String::new(),
    }
}

impl Bundle {
    /// Bundles code that was compiled from `program`, and its source if `embed_source` is set.
    pub fn new(program: &Program, codes: Vec<(Target, Code)>, embed_source: bool) -> Self {
        let entry = |(target, code): (Target, Code)| {
            let is_ptx = !code.image.starts_with(b"\x7fELF");
            let name = target.to_string().replace("sm_", if is_ptx { "compute_" } else { "sm_" });
            Entry { target: name, host: host(&target), code }
        };
        let embed = || {
            // Other targets may include other files. One that fails here would fail there too.
            for target in ["cpu", "sm_75", "sm_90", "sm_120"] {
                let _ = target.parse().and_then(|target| program.read_files(&target));
            }
            // A file's first path stands for it, so that the bundle doesn't tell where it was built.
            let mut first_paths = BTreeMap::new();
            let mut files: Vec<_> = program.files().clone().into_iter().collect();
            for (path, file) in &mut files {
                file.identity =
                    first_paths.entry(file.identity.clone()).or_insert(path.clone()).clone();
            }
            Embedded { source: program.source().clone(), files }
        };
        Self { entries: codes.into_iter().map(entry).collect(), source: embed_source.then(embed) }
    }

    /// Whether these bytes start like a bundle.
    pub fn is_bundle(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// The bundle as it is stored.
    pub fn to_bytes(&self) -> Vec<u8> {
        let payload = wire::encode(self);
        let len = (payload.len() as u64).to_le_bytes();
        [MAGIC, &VERSION.to_le_bytes()[..], &len, &Sha256::hash(&payload), &payload].concat()
    }

    /// Reads and verifies a stored bundle.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let refuse = |why: &str| Error::new(Cause::Invalid, why);
        let short = || refuse("the bundle is cut short; copy or build it again");
        let rest =
            bytes.strip_prefix(MAGIC).ok_or_else(|| refuse("this is not an anywarp bundle"))?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(short)?;
        let version = u32::from_le_bytes(*version);
        if version > VERSION {
            return Err(refuse(&format!(
                "the bundle has format {version}, and this anywarp reads up to {VERSION}; update anywarp"
            )));
        }
        let (len, rest) = rest.split_first_chunk().ok_or_else(short)?;
        let (checksum, payload) = rest.split_first_chunk::<32>().ok_or_else(short)?;
        let len = u64::from_le_bytes(*len);
        if (payload.len() as u64) < len {
            return Err(short());
        }
        let intact = version == VERSION
            && payload.len() as u64 == len
            && Sha256::hash(payload)[..] == checksum[..];
        let bundle = intact.then(|| wire::decode(payload)).flatten();
        bundle.ok_or_else(|| refuse("the bundle is damaged; copy or build it again"))
    }

    /// Each entry's target and code.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Code)> {
        self.entries.iter().map(|entry| (&*entry.target, &entry.code))
    }

    /// The embedded source.
    pub fn program(&self) -> Option<Program> {
        let Embedded { source, files } = self.source.clone()?;
        Some(Program::sealed(source, files.into_iter().collect()))
    }

    /// The best precompiled code for a target: its own, then compatible machine code, then PTX.
    pub fn best(&self, target: &Target) -> Option<&Code> {
        let rank =
            |entry: &Entry| match (target, entry.target.replace("compute_", "sm_").parse().ok()?) {
                (Target::Cpu(_), Target::Cpu(_)) => {
                    (entry.host == host(target)).then_some((true, 0, false))
                }
                (Target::Hip(device), Target::Hip(arch)) => (arch.number == device.number
                    && entry.host == host(target))
                .then_some((true, 0, false)),
                (Target::Cuda(device), Target::Cuda(arch)) => {
                    let is_binary = entry.target.starts_with("sm_");
                    let same_family = arch.number / 10 == device.number / 10;
                    let fits = match arch.suffix {
                        Some('a') => arch.number == device.number,
                        suffix => {
                            arch.number <= device.number
                                && (same_family || !is_binary && suffix.is_none())
                        }
                    };
                    fits.then_some((is_binary, arch.number, arch.suffix.is_some()))
                }
                _ => None,
            };
        let ranked = self.entries.iter().filter_map(|entry| Some((rank(entry)?, &entry.code)));
        ranked.max_by_key(|(rank, _)| *rank).map(|(_, code)| code)
    }

    /// The error for a target that the bundle has neither code nor usable source for.
    pub fn nothing_for(&self, target: &Target) -> Error {
        let name = |entry: &Entry| match &*entry.host {
            "" => entry.target.clone(),
            host => format!("{} ({host})", entry.target),
        };
        let held: Vec<_> = self.entries.iter().map(name).collect();
        let held = if held.is_empty() { "no code".into() } else { held.join(", ") };
        let (wanted, remedy) = match target {
            Target::Cpu(cpu) if cpu.check || cpu.warp_size != 32 => {
                (format!("cpu ({})", host(target)), "that needs its source")
            }
            _ => (target.to_string(), "add that target when building it"),
        };
        let message = format!("the bundle has no code for {wanted}; it holds {held}; {remedy}");
        Error::new(Cause::Unsupported, message)
    }
}
