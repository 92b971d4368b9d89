//! The back end for Linux. Each group of modules uses only those before it:
//!
//! 1. `abi`: the memory that Rust shares with the reference engine's kernels.
//! 2. `machine`, `mapping`, `unwritten`, `memory`, `module`, `report` and `state`: what a context holds.
//! 3. `engine`: runs a launch's blocks.
//! 4. `check`: watches the engine for a kernel's bugs.
//! 5. `launch`, `copy`, `graph`, `stream`, `event`, `context` and `device`: the HAL's objects.

mod abi;
mod check;
mod context;
mod copy;
mod device;
mod engine;
mod event;
mod graph;
mod launch;
mod machine;
mod mapping;
mod memory;
mod module;
mod pages;
mod report;
mod state;
mod stream;
mod unwritten;

pub(crate) use device::device;
pub(crate) use engine::report_crashes;
