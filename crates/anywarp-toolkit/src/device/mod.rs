//! The one device that a program sees, with CUDA's semantics. The runtime's and the driver's functions
//! are two spellings of what is here.

mod context;
mod copy;
mod event;
mod graph;
mod kernel;
mod memory;
mod native;
mod offsets;
mod properties;
mod queue;
mod session;
mod texture;
mod unit;

pub(crate) use context::{CURRENT_CONTEXT, Context, PRIMARY_CONTEXT, working_context};
pub(crate) use copy::{Side, copy, fill};
pub(crate) use event::Marker;
pub(crate) use graph::{Executable, Graph, NodeRef, Work};
pub(crate) use kernel::{Kernel, Shape};
pub(crate) use memory::{Kind, Pool, typed};
pub use properties::capability_of;
pub(crate) use queue::Queue;
pub use session::FINDINGS;
use session::is_exiting;
pub(crate) use session::{Session, device, fault, is_found, reset, session, started, stuck};
pub(crate) use texture::Array;
pub(crate) use unit::{Registration, Unit, registered_kernel, registered_variable};
