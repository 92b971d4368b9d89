//! Device code as an object file holds it, and as a program hands it to the driver.
//!
//! Ours is `anywarp1`, the architecture and the flags in four bytes each, the length of the rest in eight, and
//! PTX that has been deflated. Programs that users have built hold it, so a change needs a new first word.

use crate::invalid;
use anywarp_hal::Result;
use std::ffi::CStr;

const MAGIC: &[u8; 8] = b"anywarp1";
const HEAD: usize = 24;
const HAS_MANAGED: u32 = 1;

/// How NVIDIA's own containers start: a fatbin, and the struct that leads to one.
const FATBIN: &[u8; 4] = b"\x50\xed\x55\xba";
const WRAPPER: &[u8; 4] = b"\xb1\x43\x62\x46";
const ELF: &[u8; 4] = b"\x7fELF";

/// Code in any of the forms that a program may have.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    /// The architecture that our own was compiled for, such as 80, or else 0.
    pub arch: u32,
    /// Whether it has `__managed__` variables.
    pub has_managed: bool,
    bytes: &'a [u8],
}

fn number(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte))
}

pub(crate) fn pack(ptx: &str, arch: u32, has_managed: bool) -> Vec<u8> {
    let body = miniz_oxide::deflate::compress_to_vec(ptx.as_bytes(), 2);
    let flags = if has_managed { HAS_MANAGED } else { 0 };
    [
        MAGIC,
        &arch.to_le_bytes()[..],
        &flags.to_le_bytes(),
        &(body.len() as u64).to_le_bytes(),
        &body,
    ]
    .concat()
}

/// The architecture that some PTX names, such as 80.
pub fn arch_of(code: &[u8]) -> Option<u32> {
    let start = String::from_utf8_lossy(&code[..code.len().min(4096)]);
    start.split_once(".target sm_")?.1.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}

impl<'a> Image<'a> {
    /// The code that is these bytes.
    pub fn of(bytes: &'a [u8]) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Ok(Self { arch: 0, has_managed: false, bytes });
        }
        let head = bytes.get(..HEAD).ok_or_else(|| invalid("the device code is cut short"))?;
        Ok(Self {
            arch: number(&head[8..12]) as u32,
            has_managed: number(&head[12..16]) as u32 & HAS_MANAGED != 0,
            bytes,
        })
    }

    /// The code that starts here, whose form tells its length.
    ///
    /// # Safety
    /// It is whole, or else a C string, and lives for `'a`.
    pub unsafe fn at(start: *const u8) -> Result<Self> {
        // SAFETY: no byte is read past a zero until a form's first word has been seen, and then only what
        // that form's head says is there.
        unsafe {
            let read =
                |at: usize, len: usize| number(std::slice::from_raw_parts(start.add(at), len));
            let is =
                |word: &[u8]| word.iter().enumerate().all(|(at, &byte)| *start.add(at) == byte);
            let len = match () {
                () if is(WRAPPER) => return Self::at(read(8, 8) as *const u8),
                () if is(MAGIC) => HEAD + read(16, 8),
                () if is(FATBIN) => read(6, 2) + read(8, 8),
                // An ELF file ends with its table of segments or of sections.
                () if is(ELF) => (read(32, 8) + read(54, 2) * read(56, 2))
                    .max(read(40, 8) + read(58, 2) * read(60, 2)),
                () => CStr::from_ptr(start.cast()).count_bytes(),
            };
            Self::of(std::slice::from_raw_parts(start, len))
        }
    }

    /// What the runtime can load.
    pub fn code(&self) -> Result<Vec<u8>> {
        match self.bytes.starts_with(MAGIC) {
            true => miniz_oxide::inflate::decompress_to_vec(&self.bytes[HEAD..])
                .map_err(|_| invalid("the device code is damaged; build the program again")),
            false => Ok(self.bytes.to_vec()),
        }
    }
}
