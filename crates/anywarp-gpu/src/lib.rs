//! The GPU back end: one implementation of the seam over a thin driver table.
//!
//! `shared` is written against the names that a vendor's `driver` module gives, and is compiled
//! once for each vendor, so every call is direct and checked against the real bindings. This crate
//! is internal and has no stable interface.

pub mod cuda;
pub mod hip;
