//! Finds vendor libraries, opens them at run time or links them, and declares their functions by
//! version. This crate is internal and has no stable interface.

mod declare;
#[cfg(feature = "open")]
mod library;
pub mod link;
mod search;
mod version;

pub use declare::{Declaration, Linked, Since, Status};
#[cfg(feature = "open")]
pub use library::{Candidate, Library, Loaded, Slot, Spec};
pub use search::{Files, Host, Platform, ThisHost, Vendor, candidates};
pub use version::Version;
