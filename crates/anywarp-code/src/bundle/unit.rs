//! One unit of a bundle: its code for several targets, its source, and the choice among them.

use crate::wire::{self, Wire, stored_fields};
use crate::{Code, CpuTarget, File, Source, Target};
use anywarp_hal::{CPU_ABI_VERSIONS, Cause, Error};
use std::path::PathBuf;

/// Precompiled code for several targets, and the source for all the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BundledUnit {
    entries: Vec<Entry>,
    source: Option<Embedded>,
    is_format_1: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    /// `sm_90`, `cpu`, or `compute_90` for PTX.
    target: String,
    /// What else must match for the code to run: the CPU's platform and options, or AMD's warp
    /// size.
    host: String,
    code: Code,
}

/// A unit's source, as a bundle carries it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Embedded {
    /// The main file's name, and the options.
    pub source: Source,
    /// Every file that it reads, by the path that it is read through.
    pub files: Vec<(PathBuf, File)>,
}

stored_fields! {
    BundledUnit { entries source .. is_format_1 }
    Entry { target host code }
}

impl Wire for Embedded {
    fn put(&self, out: &mut Vec<u8>) {
        self.source.put(out);
        self.files.put(out);
        self.source.options.put(out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        let (source, files) = Wire::take(input)?;
        Some(Self { source: Source { options: Wire::take(input)?, ..source }, files })
    }
}

fn host(target: &Target) -> String {
    host_with_engine(target, *CPU_ABI_VERSIONS.end())
}

fn host_with_engine(target: &Target, engine: u32) -> String {
    use std::env::consts::{ARCH, OS};
    match target {
        Target::Cpu(CpuTarget { warp_size, check, .. }) => {
            format!("{ARCH}-{OS} warp {warp_size} check {check} engine {engine}")
        }
        Target::Hip(arch) => format!("warp {}", arch.warp_size),
        Target::Cuda(_) => String::new(),
    }
}

impl BundledUnit {
    /// Bundles code, and perhaps the source that it was compiled from.
    pub fn new(codes: Vec<(Target, Code)>, source: Option<Embedded>) -> Self {
        let entry = |(target, code): (Target, Code)| {
            let is_ptx = !code.image.starts_with(b"\x7fELF");
            let name = target.to_string().replace("sm_", if is_ptx { "compute_" } else { "sm_" });
            Entry { target: name, host: host(&target), code }
        };
        Self { entries: codes.into_iter().map(entry).collect(), source, is_format_1: false }
    }

    /// Reads a unit of format 1, whose code lists no struct's fields, and whose source has no options.
    pub(super) fn decode_format_1(mut bytes: &[u8]) -> Option<Self> {
        let input = &mut bytes;
        let entries = (0..u32::take(input)?).map(|_| {
            let (target, host) = Wire::take(input)?;
            Some(Entry { target, host, code: wire::take_code_of_format_1(input)? })
        });
        let entries = entries.collect::<Option<_>>()?;
        let source =
            wire::decode::<Option<_>>(bytes)?.map(|(source, files)| Embedded { source, files });
        Some(Self { entries, source, is_format_1: true })
    }

    /// Whether its code is a last resort. The front end that wrote format 1 could change a file's
    /// meaning, so what is compiled from the source today is to be preferred.
    pub fn is_code_suspect(&self) -> bool {
        self.is_format_1
    }

    /// Each entry's target and code.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Code)> {
        self.entries.iter().map(|entry| (&*entry.target, &entry.code))
    }

    /// The embedded source.
    pub fn source(&self) -> Option<&Embedded> {
        self.source.as_ref()
    }

    /// The best precompiled code for a target.
    pub fn best(&self, target: &Target) -> Option<&Code> {
        self.usable(target).next()
    }

    /// All the precompiled code for a target: its own, then compatible machine code, then PTX.
    pub fn usable(&self, target: &Target) -> impl Iterator<Item = &Code> + use<'_> {
        let rank =
            |entry: &Entry| match (target, entry.target.parse().ok()?) {
                (Target::Cpu(_), Target::Cpu(_)) => {
                    let mut hosts = CPU_ABI_VERSIONS.map(|engine| host_with_engine(target, engine));
                    hosts.any(|host| host == entry.host).then_some((true, 0, false))
                }
                (Target::Hip(device), Target::Hip(arch)) => (arch.number == device.number
                    && entry.host == host(target))
                .then_some((true, 0, false)),
                (Target::Cuda(device), Target::Cuda(arch)) => arch
                    .runs_on(device.number)
                    .then_some((!arch.is_ptx, arch.number, arch.suffix.is_some())),
                _ => None,
            };
        let ranked = self.entries.iter().filter_map(|entry| Some((rank(entry)?, &entry.code)));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().rev().map(|(_, code)| code)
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
