//! The bundle: a file of units, each with its code for several targets and its source. A unit has a
//! checksum of its own, so loading one reads none of the others. `docs/bundles.md` specifies the
//! format.

mod unit;

use crate::wire::{self, stored_fields};
use anywarp_hal::{Cause, Error, Result};
use hmac_sha256::Hash as Sha256;
pub use unit::{BundledUnit, Embedded};

const MAGIC: &[u8; 8] = b"ANYWARP\0";
const VERSION: u32 = 2;

/// A stored bundle whose directory has been verified.
#[derive(Clone, Debug)]
pub struct Bundle<'a> {
    version: u32,
    units: Vec<(Listed, &'a [u8])>,
}

/// A unit in the directory.
#[derive(Clone, Debug)]
struct Listed {
    name: String,
    len: u32,
    checksum: Vec<u8>,
}

stored_fields! {
    Listed { name len checksum }
}

fn refuse(why: impl Into<String>) -> Error {
    Error::new(Cause::Invalid, why)
}

fn damaged() -> Error {
    refuse("the bundle is damaged; copy or build it again")
}

impl<'a> Bundle<'a> {
    /// Whether these bytes start like a bundle.
    pub fn is_bundle(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// The stored form of these units, each with its name.
    pub fn write(units: &[(&str, &BundledUnit)]) -> Result<Vec<u8>> {
        let (mut directory, mut contents) = (Vec::new(), Vec::new());
        for (name, unit) in units {
            let bytes = wire::encode(*unit);
            let len = bytes.len().try_into().map_err(|_| {
                refuse(format!("{name} comes to more than the limit of 4 GiB; split it"))
            })?;
            directory.push(Listed {
                name: name.to_string(),
                len,
                checksum: Sha256::hash(&bytes).into(),
            });
            contents.extend(bytes);
        }
        let directory = wire::encode(&directory);
        let len = (directory.len() as u64).to_le_bytes();
        Ok([
            MAGIC,
            &VERSION.to_le_bytes()[..],
            &len,
            &Sha256::hash(&directory),
            &directory,
            &contents,
        ]
        .concat())
    }

    /// Reads the directory, and checks that all that it lists is there.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let short = || refuse("the bundle is cut short; copy or build it again");
        let rest =
            bytes.strip_prefix(MAGIC).ok_or_else(|| refuse("this is not an anywarp bundle"))?;
        let (version, rest) = rest.split_first_chunk().ok_or_else(short)?;
        let version = u32::from_le_bytes(*version);
        if version > VERSION {
            return Err(refuse(format!(
                "the bundle has format {version}, and this anywarp reads up to {VERSION}; update anywarp"
            )));
        }
        let (len, rest) = rest.split_first_chunk().ok_or_else(short)?;
        let (checksum, mut rest) = rest.split_first_chunk::<32>().ok_or_else(short)?;
        let len = u64::from_le_bytes(*len).try_into().unwrap_or(usize::MAX);
        let directory = rest.split_off(..len).ok_or_else(short)?;
        let is_intact = version > 0 && Sha256::hash(directory) == *checksum;
        let directory: Vec<Listed> =
            is_intact.then(|| wire::decode(directory)).flatten().ok_or_else(damaged)?;
        let mut units = Vec::new();
        for listed in directory {
            let bytes = rest.split_off(..listed.len as usize).ok_or_else(short)?;
            units.push((listed, bytes));
        }
        if rest.is_empty() { Ok(Self { version, units }) } else { Err(damaged()) }
    }

    /// Its units' names.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.units.iter().map(|(listed, _)| &*listed.name)
    }

    /// Verifies and reads every unit.
    pub fn units(&self) -> Result<Vec<BundledUnit>> {
        self.units.iter().map(|unit| self.read(unit)).collect()
    }

    /// Verifies and reads one.
    pub fn unit(&self, name: &str) -> Result<BundledUnit> {
        let absent = || {
            let error =
                Error::new(Cause::NotFound, format!("the bundle has no unit named `{name}`"));
            crate::names::suggest(self.names(), name).into_iter().fold(error, Error::note)
        };
        self.read(self.units.iter().find(|(listed, _)| listed.name == name).ok_or_else(absent)?)
    }

    fn read(&self, (listed, bytes): &(Listed, &[u8])) -> Result<BundledUnit> {
        let is_intact = Sha256::hash(bytes)[..] == listed.checksum[..];
        let decode = if self.version == 1 { BundledUnit::decode_format_1 } else { wire::decode };
        is_intact.then(|| decode(bytes)).flatten().ok_or_else(damaged)
    }
}

impl BundledUnit {
    /// A bundle of this unit alone.
    pub fn to_bundle(&self) -> Result<Vec<u8>> {
        Bundle::write(&[("main", self)])
    }
}
