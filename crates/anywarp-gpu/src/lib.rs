//! The GPU back end: one implementation of the HAL's traits, generic over a vendor's driver.
//!
//! `driver` says what a driver must do, `generic` builds devices, contexts and graphs on that, and
//! `cuda` and `hip` each supply a driver. This crate is internal and has no stable interface.

pub mod cuda;
mod driver;
mod generic;
pub mod hip;
