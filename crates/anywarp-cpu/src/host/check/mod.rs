//! The checker: the Rust half of `anywarp/cpu/check`.
//!
//! Instrumented kernel code stamps each access into shadow memory and settles the plain cases
//! itself. It asks this module where an unfamiliar address lies, and whether two accesses that no
//! barrier orders are a race.

mod describe;
mod launch;
mod locate;
mod races;
mod shadow;
mod worker;

pub(crate) use launch::LaunchCheck;
pub(crate) use shadow::Shadows;
