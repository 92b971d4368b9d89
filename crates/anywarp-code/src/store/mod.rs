//! What is kept on disk between runs: compiled code, and tuning results.

pub mod cache;
mod entry;
pub mod private;
pub mod tuning;

pub use entry::Key;
