//! The note in which an AMD code object describes its kernels. It is MessagePack.

use crate::elf;
use anywarp_hal::{Cause, Error, Result};

const NT_AMDGPU_METADATA: u32 = 32;
/// Real notes nest 5 deep.
const MAX_DEPTH: u32 = 16;

/// What a code object says of itself.
#[derive(Clone, Debug)]
pub struct Metadata {
    /// Its architecture, with any features that it needs: `gfx90a:xnack-`.
    pub target: String,
    /// Its kernels.
    pub kernels: Vec<KernelMetadata>,
}

/// What a code object says of one kernel.
#[derive(Clone, Debug)]
pub struct KernelMetadata {
    /// The name that the code object knows it by.
    pub symbol: String,
    /// The size of each parameter, without those that the runtime adds.
    pub param_sizes: Vec<u32>,
    /// Lanes per wave.
    pub warp_size: u32,
    /// Vector registers, for each thread.
    pub vector_registers: u32,
    /// Scalar registers, for each wave.
    pub scalar_registers: u32,
    /// Vector and scalar registers that were spilled.
    pub spills: u32,
    /// Static shared memory, in bytes.
    pub shared: u32,
    /// Each thread's private memory, in bytes.
    pub local: u32,
}

impl Metadata {
    /// Reads it from a code object of version 4 or later.
    pub fn read(image: &[u8]) -> Result<Self> {
        let note = elf::File::parse(image)?.note(b"AMDGPU", NT_AMDGPU_METADATA);
        note.and_then(|mut note| Self::of(&Value::read(&mut note, 0)?)).ok_or_else(|| {
            let message = "the code object is damaged, or from before ROCm 4.1; compile it again";
            Error::new(Cause::Invalid, message)
        })
    }

    fn of(root: &Value<'_>) -> Option<Self> {
        let kernel = |kernel: &Value<'_>| {
            let number = |key| kernel.get(key).and_then(Value::number).unwrap_or(0);
            let is_explicit = |param: &&Value<'_>| {
                param.text(".value_kind").is_some_and(|kind| !kind.starts_with("hidden_"))
            };
            let params = kernel.list(".args").iter().filter(is_explicit);
            Some(KernelMetadata {
                symbol: kernel.text(".name")?.into(),
                param_sizes: params
                    .map(|param| param.get(".size")?.number())
                    .collect::<Option<_>>()?,
                warp_size: number(".wavefront_size"),
                vector_registers: number(".vgpr_count"),
                scalar_registers: number(".sgpr_count"),
                spills: number(".vgpr_spill_count").saturating_add(number(".sgpr_spill_count")),
                shared: number(".group_segment_fixed_size"),
                local: number(".private_segment_fixed_size"),
            })
        };
        Some(Self {
            target: root.text("amdhsa.target")?.split_once("--")?.1.into(),
            kernels: root.list("amdhsa.kernels").iter().map(kernel).collect::<Option<_>>()?,
        })
    }
}

enum Value<'a> {
    Number(u64),
    Text(&'a str),
    /// An array, or a map's keys and values by turns.
    List(Vec<Value<'a>>),
    Other,
}

impl<'a> Value<'a> {
    fn read(bytes: &mut &'a [u8], depth: u32) -> Option<Self> {
        let tag = *bytes.split_off_first().filter(|_| depth < MAX_DEPTH)?;
        let mut number = |len: usize| {
            Some(bytes.split_off(..len)?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
        };
        let (is_text, len) = match tag {
            0x00..=0x7f => return Some(Self::Number(tag.into())),
            0xcc..=0xcf => return number(1 << (tag - 0xcc)).map(Self::Number),
            0xd0..=0xd3 => return number(1 << (tag - 0xd0)).map(|_| Self::Other),
            0xc0 | 0xc2 | 0xc3 | 0xe0.. => return Some(Self::Other),
            0x80..=0x8f => (false, 2 * u64::from(tag - 0x80)),
            0xde | 0xdf => (false, 2 * number(2 << (tag - 0xde))?),
            0x90..=0x9f => (false, (tag - 0x90).into()),
            0xdc | 0xdd => (false, number(2 << (tag - 0xdc))?),
            0xa0..=0xbf => (true, (tag - 0xa0).into()),
            0xd9..=0xdb => (true, number(1 << (tag - 0xd9))?),
            _ => return None,
        };
        if is_text {
            let text = bytes.split_off(..usize::try_from(len).ok()?)?;
            return Some(str::from_utf8(text).map_or(Self::Other, Self::Text));
        }
        (0..len).map(|_| Self::read(bytes, depth + 1)).collect::<Option<_>>().map(Self::List)
    }

    fn get(&self, key: &str) -> Option<&Self> {
        let Self::List(entries) = self else { return None };
        let is_key = |pair: &&[Self]| matches!(pair[0], Self::Text(text) if text == key);
        entries.chunks_exact(2).find(is_key).map(|pair| &pair[1])
    }

    fn number(&self) -> Option<u32> {
        if let Self::Number(number) = self { (*number).try_into().ok() } else { None }
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        if let Self::Text(text) = self.get(key)? { Some(text) } else { None }
    }

    fn list(&self, key: &str) -> &[Self] {
        if let Some(Self::List(values)) = self.get(key) { values } else { &[] }
    }
}
