//! The hardware abstraction layer (HAL) between the anywarp runtime and its back ends.
//!
//! The runtime checks, orders and retires; a back end only carries out what it is told, and may
//! trust it. Nothing here knows a vendor. This crate is internal and has no stable interface.

mod command;
mod context;
mod device;
mod element;
mod error;
mod graph;
pub mod overlap;
mod pages;
mod signature;
mod texture;
mod view;

pub use command::{Command, HostFn, Launch, Mode, Pattern, Region, Rows, UNWRITTEN};
pub use context::{
    Address, Capture, Context, Direct, Event, Function, FunctionInfo, Global, Graph, IpcName,
    MemoryKind, Module, Pool, Stream,
};
pub use device::{CPU_ABI_VERSIONS, ContextKind, Device, DeviceInfo};
pub use element::Element;
pub use error::{Cause, Error, Result};
pub use graph::{Node, Work};
pub use pages::{Pages, VirtualMemory};
pub use signature::{Class, Field, Kernel, Param, Passing, Type};
pub use texture::{Addressing, ArrayCopy, ArrayLayout, Format, Image, Sampling, Texels};
pub use view::View;
