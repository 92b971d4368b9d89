//! CUDA's runtime. A function that HIP has with the same arguments is exported under HIP's name too.

pub(crate) mod copies;
pub(crate) mod devices;
pub(crate) mod errors;
pub(crate) mod graphs;
pub(crate) mod kernels;
pub(crate) mod memory;
mod registration;
pub(crate) mod streams;
pub(crate) mod textures;

use crate::boundary::{Library, Prototype};
use crate::device::Session;
use crate::status::Result;
use std::sync::Arc;

pub(crate) const RUNTIME: Library =
    Library { name: "runtime", status: "cudaError_t", report: errors::report };

pub(crate) const FUNCTIONS: &[&[Prototype]] = &[
    errors::FUNCTIONS,
    devices::FUNCTIONS,
    memory::FUNCTIONS,
    copies::FUNCTIONS,
    streams::FUNCTIONS,
    kernels::FUNCTIONS,
    graphs::FUNCTIONS,
    graphs::nodes::FUNCTIONS,
    textures::FUNCTIONS,
];

/// The session. A call of the runtime also makes the primary context current, for the driver's functions.
pub(crate) fn session() -> Result<Arc<Session>> {
    crate::driver::contexts::enter_from_runtime();
    crate::device::session()
}
