//! Kernels: their source, the modules that they are loaded in, and how they are launched.

mod function;
mod globals;
mod grid;
mod leeway;
mod load;
mod module;
mod source;
mod units;

pub use function::Function;
pub use grid::{Extent, Grid};
pub use module::Module;
pub use source::Source;
