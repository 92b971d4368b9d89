//! What a search tries, and what it finds.

use crate::{Error, Function, Grid, Result};
use anywarp_hal::Cause;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// One block size, and one value for each macro.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    pub(super) block: [u64; 3],
    pub(super) defines: Vec<(String, String)>,
}

impl Variant {
    /// The threads in a block. In a result, they are those of the grid that it was given.
    pub fn block(&self) -> [u64; 3] {
        self.block
    }

    /// Each macro that is searched, with its value.
    pub fn defines(&self) -> impl Iterator<Item = (&str, &str)> {
        self.defines.iter().map(|(name, value)| (&**name, &**value))
    }

    /// The value of a macro that is searched, as a number or whatever else it can be read as.
    pub fn value<T: FromStr>(&self, name: &str) -> Result<T> {
        let Some((_, value)) = self.defines().find(|(own, _)| *own == name) else {
            return Err(Error::new(Cause::NotFound, format!("the search has no macro `{name}`")));
        };
        let wanted = std::any::type_name::<T>();
        value
            .parse()
            .map_err(|_| Error::invalid(format!("{name}={value} can't be read as {wanted}")))
    }
}

/// As in `block 16x16, TILE=16`.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rank = self.block.iter().rposition(|&size| size != 1).unwrap_or(0) + 1;
        let sizes: Vec<_> = self.block[..rank].iter().map(u64::to_string).collect();
        let defines: String =
            self.defines().map(|(name, value)| format!(", {name}={value}")).collect();
        f.pad(&format!("block {}{defines}", sizes.join("x")))
    }
}

/// How a variant fared. A failure has its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Its output was right, and this is its median time on the device.
    Time(Duration),
    /// It doesn't compile.
    NotCompiled(String),
    /// It can't be launched with its grid or with the arguments.
    NotLaunched(String),
    /// It faulted the device, or ended its process.
    Faulted(String),
    /// It was still running at the timeout.
    TimedOut,
    /// Its output differs from the first variant's.
    WrongOutput(String),
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(time) => write!(f, "{time:.2?}"),
            Self::NotCompiled(why) => write!(f, "not compiled: {why}"),
            Self::NotLaunched(why) => write!(f, "not launched: {why}"),
            Self::Faulted(why) => write!(f, "faulted: {why}"),
            Self::TimedOut => f.write_str("timed out"),
            Self::WrongOutput(why) => write!(f, "wrong output: {why}"),
        }
    }
}

/// A variant that was tried.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// Which it is.
    pub variant: Variant,
    /// How it fared.
    pub outcome: Outcome,
}

/// The best variant, ready to launch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// Its kernel, in the stream's context.
    pub function: Function,
    /// Its grid.
    pub grid: Grid,
    /// Which it is.
    pub variant: Variant,
    /// Its median time on the device.
    pub time: Duration,
    /// Every variant, in the order in which they were tried; none if an earlier search was
    /// recalled.
    pub trials: Vec<Trial>,
}
