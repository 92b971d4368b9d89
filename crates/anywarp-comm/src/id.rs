//! The id by which the ranks of a communicator find each other.

use crate::{invalid, nccl};
use anywarp::{Context, Error, Result};
use std::fmt;
use std::str::FromStr;

/// Names one communicator, and holds the address at which its maker listens. One rank makes it and
/// passes it to the others as text, with `to_string` and `parse`. Whoever has it can join.
#[derive(Clone, PartialEq, Eq)]
pub struct Id {
    /// `NCCL` or `RCCL`.
    pub(crate) engine: &'static str,
    pub(crate) bytes: [u8; 128],
}

impl Id {
    /// A new id, for ranks on GPUs of this context's vendor. This process must outlive the joining.
    pub fn new(context: &Context) -> Result<Self> {
        nccl::new_id(context)
    }
}

/// One word of ASCII.
impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-", self.engine)?;
        self.bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// White space and a byte-order mark around it are ignored.
impl FromStr for Id {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (name, digits) = text.trim_start_matches('\u{feff}').trim().split_once('-')?;
            let engine = ["NCCL", "RCCL"].into_iter().find(|known| *known == name)?;
            let digits: &[u8; 256] = digits.as_bytes().try_into().ok()?;
            let digit = |at: usize| char::from(digits[at]).to_digit(16);
            let bytes = (0..128).map(|at| Some((digit(2 * at)? * 16 + digit(2 * at + 1)?) as u8));
            Some(Self { engine, bytes: bytes.collect::<Option<Vec<_>>>()?.try_into().ok()? })
        };
        read().ok_or_else(|| {
            invalid("this is not a communicator's id, which is NCCL- or RCCL- and 256 hex digits")
        })
    }
}

/// Without the bytes, which would let a reader of a log join.
impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Id({})", self.engine)
    }
}
