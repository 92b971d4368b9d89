//! Runs unmodified CUDA and HIP kernels on a GPU or, with none, on the CPU.
//!
//! ```
//! use anywarp::{Context, Device, Grid, Source};
//!
//! const SAXPY: &str = "
//!     template <class T> __global__ void saxpy(int n, T a, const T* x, T* y) {
//!         int i = blockIdx.x * blockDim.x + threadIdx.x;
//!         if (i < n) y[i] += a * x[i];
//!     }";
//!
//! let ctx = Context::new(&Device::best()?)?;
//! let stream = ctx.default_stream();
//! let saxpy = ctx.compile(Source::text("saxpy.cu", SAXPY))?.function("saxpy<float>")?;
//!
//! let x = stream.upload(&[1.0f32, 2.0, 3.0])?;
//! let mut y = stream.upload(&[10.0f32, 20.0, 30.0])?;
//! // SAFETY: saxpy touches x[..3] and y[..3] only.
//! unsafe { stream.launch(&saxpy, Grid::cover(3, 256), (3, 2.0f32, &x, &mut y))? };
//! assert_eq!(stream.download(&y)?, [12.0, 24.0, 36.0]);
//! # Ok::<(), anywarp::Error>(())
//! ```
//!
//! Running a kernel is `unsafe`, because its code is. The host's side is checked: every argument
//! against the kernel's real signature, and every access against those that other streams still
//! have under way. Memory lives until the device is done with it, and no destructor waits.
//!
//! | To | Start at |
//! |---|---|
//! | Pick a device | [`Device`], [`Context`] |
//! | Compile or load kernels | [`Source`], [`Module`], [`Function`] |
//! | Allocate, copy and launch | [`Stream`], [`DeviceBuffer`], [`Grid`], [`arg`] |
//! | Wait | [`Submission`], [`Event`] |
//! | Repeat work cheaply | [`Stream::step`], [`Stream::record`], [`Graph`] |
//! | Share memory with the host | [`PinnedBuffer`], [`ManagedBuffer`] |
//! | Use shapes and strides | [`Tensor`] |
//! | Sample and write images | [`texture`] |
//! | Reach another device or process | [`Stream::copy_to`], [`IpcHandle`] |
//! | Work with another library | [`Stream::submit`], [`RawDeviceBuffer`], [`DeviceAllocation`] |
//!
//! The cargo features `derive`, `half`, `float8` and `num-complex` add the derives and those
//! crates' element types. `tune` adds a search for the fastest variant of a kernel, `dlpack` the
//! module of that name, and `ndarray` conversions between that crate's arrays and tensors.

pub mod arg;
mod context;
mod device;
#[cfg(feature = "dlpack")]
pub mod dlpack;
mod error;
mod factory;
#[doc(hidden)]
pub mod generated;
mod graph;
mod kernel;
mod loaded;
mod memory;
mod order;
mod pools;
mod process;
mod recording;
mod state;
mod stream;
mod suspension;
mod sync;
mod tensor;
#[cfg(feature = "_test-hooks")]
#[doc(hidden)]
pub mod test_hooks;
pub mod texture;
mod trace;
#[cfg(feature = "tune")]
pub mod tune;
mod types;

#[cfg(feature = "derive")]
pub use anywarp_macros::{AnyBitPattern, DType, DeviceCopy, DeviceRepr, NoUninit};
pub use arg::{ArgInfo, ArgList, Args, KernelArg};
pub use byte_traits::*;
pub use context::Context;
pub use device::{CpuOptions, Device};
pub use error::{Error, ErrorKind, Rejected, Result};
pub use graph::Graph;
pub use kernel::{Extent, Function, Grid, Module, Source};
pub use loaded::Param;
pub use memory::{
    DeviceAllocation, DeviceBuffer, DeviceSlice, DeviceView, DeviceViewMut, GrowableBuffer,
    HostBuffer, HostRead, HostWrite, IpcHandle, ManagedBuffer, MemoryPool, PinnedBuffer,
    RawDeviceBuffer, ReadOnlyBuffer, host,
};
pub use order::Overlap;
pub use pools::PoolStats;
pub use stream::{
    Access, Completion, ConflictPolicy, Download, Event, Native, Pitched, Stream, StreamOptions,
    Submission,
};
pub use suspension::Suspension;
pub use tensor::{Tensor, TensorBase, TensorView, TensorViewMut};
pub use texture::{Surface, Texture};
pub use types::{
    DType, DeviceAtomic, DeviceCopy, DevicePtr, DeviceRepr, ElementType, TypeInfo, vector,
};

// Imported by glob, so that our derives shadow bytemuck's when another crate turns those on.
mod byte_traits {
    pub use bytemuck::{AnyBitPattern, NoUninit, Zeroable};
}

/// [`Context`], under the name that other CUDA crates use.
pub type CudaContext = Context;
/// [`Stream`], under the name that other CUDA crates use.
pub type CudaStream = Stream;
/// [`Event`], under the name that other CUDA crates use.
pub type CudaEvent = Event;
/// [`Module`], under the name that other CUDA crates use.
pub type CudaModule = Module;
/// [`Function`], under the name that other CUDA crates use.
pub type CudaFunction = Function;
