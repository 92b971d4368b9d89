//! What the generic back end needs of a vendor's driver.

mod calls;

use anywarp_hal::{
    Address, ArrayCopy, Capture, Cause, Command, Direct, Error, Event, Function, HostFn, Image,
    IpcName, Launch, Module, Pages, Pool, Result, Rows, Stream,
};
pub(crate) use calls::{Output, call, forward, out};
use std::ffi::{CStr, c_int};

/// A `CUcontext` or a `hipCtx_t`. Zero is none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct NativeContext(pub(crate) usize);

/// A graph that nodes can be added to. The HAL's [`Capture`] is one too.
pub(crate) type NativeGraph = Capture;

/// A graph that can be launched.
#[derive(Clone, Copy)]
pub(crate) struct Executable(pub(crate) usize);

/// A node of a graph. A slice of them is an array of the driver's handles.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct NativeNode(pub(crate) usize);

/// The limits of a driver that can't be trusted with a graph's branches. Its graphs are chains, in
/// which each node waits for the one before, and only one is built at a time.
#[derive(Clone, Copy)]
pub(crate) struct GraphLimits {
    /// The most nodes in one native graph. A longer chain is made of several.
    pub(crate) nodes: usize,
    /// How often a native graph's nodes are updated before it is built again.
    pub(crate) updates: usize,
}

/// A number that a driver can tell of a device. Where it is a yes or a no, no is 0.
#[derive(Clone, Copy)]
pub(crate) enum DeviceAttribute {
    Multiprocessors,
    WarpSize,
    MaxThreadsPerBlock,
    /// The largest block along an axis: 0, 1 or 2.
    MaxBlock(usize),
    /// The largest grid along an axis.
    MaxGrid(usize),
    MaxSharedPerBlock,
    CooperativeLaunch,
    ClusterLaunch,
    /// Whether the host may touch managed memory while the device works.
    ConcurrentManagedAccess,
    Pools,
    /// Whether the driver has finished reading pageable memory once a copy from it is enqueued.
    StagesUploads,
}

/// A number that a driver can tell of a kernel.
#[derive(Clone, Copy)]
pub(crate) enum FunctionAttribute {
    MaxThreads,
    StaticShared,
    MaxDynamicShared,
    Registers,
    LocalMemory,
}

/// A vendor's driver. Most functions are one call of its C API, and none has any policy.
///
/// There are no values of such a type. The generic back end is instantiated with it, so every call
/// is direct.
///
/// # Safety
/// Every unsafe function has the same conditions:
/// - Each handle is alive, and is this driver's. One that is destroyed or freed isn't used again.
/// - From the section "Contexts" on, the context that the handles belong to is current.
/// - Addresses, sizes and commands meet what the HAL's method of the same purpose asks.
pub(crate) trait Driver: Send + Sync + 'static {
    /// How its devices' ids start.
    const ID_PREFIX: &str;
    /// Whether a device has one native context, however many are created.
    const HAS_ONE_CONTEXT: bool;
    /// The most threads along each axis of a grid, if that has a limit of its own.
    const MAX_GRID_THREADS: Option<u32>;
    /// Whether waiting for a context spoils the captures of every context, and not only its own.
    const HAS_ONE_LIST_OF_CAPTURES: bool;
    /// How its graphs must be built, if they can't be built freely.
    const GRAPH_LIMITS: Option<GraphLimits>;
    /// Whether kernels read textures with the hardware that the driver sets up.
    const HAS_TEXTURE_UNITS: bool = false;
    /// The handle that names a different stream on each thread.
    fn per_thread_stream() -> Stream;

    /// The driver's status code.
    type Status: Copy + PartialEq;
    const SUCCESS: Self::Status;
    /// The error for a failed call of the C function `call`, with a remedy if there is one.
    fn explain(status: Self::Status, call: &str) -> Error;

    #[inline(always)]
    fn check(status: Self::Status, call: &str) -> Result<()> {
        if status == Self::SUCCESS { Ok(()) } else { Err(Self::explain(status, call)) }
    }

    // Devices. All but `start` take a driver that has started, and a device that it has named.

    /// Loads and initialises the driver, and counts its devices: 0 if it isn't installed.
    fn start() -> Result<c_int>;
    unsafe fn device(ordinal: c_int) -> Result<c_int>;
    /// Writes the name with a zero after it.
    unsafe fn device_name(device: c_int, name: &mut [u8; 256]) -> Result<()>;
    /// As in `sm_90` or `gfx942`.
    unsafe fn device_arch(device: c_int) -> Result<String>;
    unsafe fn device_memory(device: c_int) -> Result<u64>;
    unsafe fn device_attribute(device: c_int, which: DeviceAttribute) -> Result<u32>;
    unsafe fn can_access_peer(device: c_int, peer: c_int) -> Result<bool>;
    unsafe fn retain_primary_context(device: c_int) -> Result<NativeContext>;
    /// Leaves the thread's current context as it was.
    unsafe fn create_context(device: c_int) -> Result<NativeContext>;
    unsafe fn destroy_context(context: NativeContext) -> Result<()>;
    unsafe fn current_context() -> Result<NativeContext>;
    unsafe fn set_current_context(context: NativeContext) -> Result<()>;

    // Contexts.

    unsafe fn current_device() -> Result<c_int>;
    unsafe fn synchronize() -> Result<()>;
    /// Lets the current context reach the memory of `owner`, on `device`. Returns whether it can.
    unsafe fn enable_peer_access(owner: NativeContext, device: c_int) -> bool;

    // Memory.

    unsafe fn free_memory() -> Result<u64>;
    unsafe fn alloc(bytes: usize) -> Result<Address>;
    unsafe fn alloc_managed(bytes: usize) -> Result<Address>;
    unsafe fn alloc_pinned(bytes: usize) -> Result<Address>;
    /// Frees device or managed memory.
    unsafe fn free(address: Address) -> Result<()>;
    unsafe fn free_pinned(address: Address) -> Result<()>;
    unsafe fn ipc_name(address: Address) -> Result<IpcName>;
    unsafe fn ipc_open(name: &IpcName) -> Result<Address>;
    unsafe fn ipc_close(address: Address) -> Result<()>;
    /// Where the allocation that holds `address` starts, and its size.
    unsafe fn allocation_at(address: Address, bytes: &mut usize) -> Result<Address>;

    // Virtual memory.

    unsafe fn granule(device: c_int) -> Result<u64>;
    unsafe fn reserve(bytes: usize, alignment: usize) -> Result<Address>;
    unsafe fn unreserve(address: Address, bytes: usize) -> Result<()>;
    unsafe fn create_pages(device: c_int, bytes: usize) -> Result<Pages>;
    unsafe fn release_pages(pages: Pages) -> Result<()>;
    unsafe fn map(address: Address, bytes: usize, pages: Pages) -> Result<()>;
    /// Lets a device read and write what has been mapped.
    unsafe fn open_pages(device: c_int, address: Address, bytes: usize) -> Result<()>;
    unsafe fn unmap(address: Address, bytes: usize) -> Result<()>;

    // Pools, which a driver leaves out if it says that no device has any.

    unsafe fn create_pool(_device: c_int) -> Result<Pool> {
        no_pools()
    }
    /// Has a pool hold on to freed memory. By default every synchronisation empties it.
    unsafe fn keep_freed_memory(_: Pool) -> Result<()> {
        no_pools()
    }
    unsafe fn open_pool_to(_: Pool, _device: c_int) -> Result<()> {
        no_pools()
    }
    unsafe fn trim_pool(_: Pool) -> Result<()> {
        no_pools()
    }
    unsafe fn destroy_pool(_: Pool) -> Result<()> {
        no_pools()
    }
    unsafe fn alloc_ordered(_: Pool, _: Stream, _bytes: usize) -> Result<Address> {
        no_pools()
    }
    unsafe fn free_ordered(_: Stream, _: Address) -> Result<()> {
        no_pools()
    }

    // Arrays, textures and surfaces, which a driver leaves out unless it has texture units.

    unsafe fn create_image(_: &Image) -> Result<u64> {
        no_texture_units()
    }
    unsafe fn destroy_image(_: &Image, _handle: u64) -> Result<()> {
        no_texture_units()
    }
    unsafe fn copy_array(_: Stream, _: &ArrayCopy) -> Result<()> {
        no_texture_units()
    }

    // Streams.

    /// The lowest number that a priority may have, which is the most urgent.
    unsafe fn most_urgent_priority() -> Result<c_int>;
    /// A stream that isn't ordered with the null stream.
    unsafe fn create_stream(priority: c_int) -> Result<Stream>;
    unsafe fn destroy_stream(stream: Stream) -> Result<()>;
    unsafe fn stream_context(stream: Stream) -> Result<NativeContext>;
    unsafe fn is_stream_idle(stream: Stream) -> Result<bool>;
    unsafe fn sync_stream(stream: Stream) -> Result<()>;

    // Commands.

    /// A launch that is not early, cooperative or in clusters.
    unsafe fn launch(stream: Stream, work: &Launch<'_>) -> Result<()>;
    /// Any other launch. Only kernels that were compiled for NVIDIA are ever early.
    unsafe fn launch_extended(stream: Stream, work: &Launch<'_>) -> Result<()>;
    unsafe fn run_on_host(stream: Stream, job: HostFn) -> Result<()>;
    unsafe fn copy(stream: Stream, dst: Address, src: Address, bytes: usize) -> Result<()>;
    unsafe fn copy_rows(stream: Stream, dst: Rows, src: Rows, size: [usize; 2]) -> Result<()>;
    unsafe fn fill8(stream: Stream, dst: Address, value: u8, count: usize) -> Result<()>;
    unsafe fn fill16(stream: Stream, dst: Address, value: u16, count: usize) -> Result<()>;
    unsafe fn fill32(stream: Stream, dst: Address, value: u32, count: usize) -> Result<()>;
    /// A copy from pageable memory.
    unsafe fn upload(stream: Stream, dst: Address, src: Address, bytes: usize) -> Result<()>;
    /// When the driver makes such a copy without waiting for the stream.
    fn direct_upload(bytes: usize) -> Direct;
    /// Whether this is ordinary host memory, which the driver doesn't know. Pinned or managed
    /// memory would be read after `upload` has returned.
    fn is_pageable(address: Address) -> bool;

    // Events.

    unsafe fn create_event(is_timed: bool) -> Result<Event>;
    unsafe fn destroy_event(event: Event) -> Result<()>;
    unsafe fn record_event(stream: Stream, event: Event) -> Result<()>;
    unsafe fn wait_event(stream: Stream, event: Event) -> Result<()>;
    unsafe fn is_event_complete(event: Event) -> Result<bool>;
    unsafe fn sync_event(event: Event) -> Result<()>;
    unsafe fn milliseconds_between(start: Event, end: Event) -> Result<f32>;

    // Captures and graphs.

    /// Exempts this thread from the limits that other threads' captures set.
    unsafe fn relax_capture_mode() -> Result<()>;
    /// Starts a capture that limits no thread, so that a library may set itself up meanwhile.
    unsafe fn begin_capture(stream: Stream) -> Result<()>;
    unsafe fn end_capture(stream: Stream) -> Result<NativeGraph>;
    /// Whether the stream is being captured. The null stream counts too, while work on it would
    /// join the capture of a blocking stream.
    unsafe fn is_capturing(stream: Stream) -> Result<bool>;
    unsafe fn create_graph() -> Result<NativeGraph>;
    unsafe fn destroy_graph(graph: NativeGraph) -> Result<()>;
    unsafe fn add_empty_node(graph: NativeGraph, after: &[NativeNode]) -> Result<NativeNode>;
    /// Adds a copy of `child`.
    unsafe fn add_child(
        graph: NativeGraph,
        after: &[NativeNode],
        child: NativeGraph,
    ) -> Result<NativeNode>;
    /// `None` for a command that has no kind of node, and must be captured.
    unsafe fn add_command(
        context: NativeContext,
        graph: NativeGraph,
        after: &[NativeNode],
        command: Command<'_>,
    ) -> Option<Result<NativeNode>>;
    /// Gives a node from `add_command` another command. `None` for a command that has no kind of
    /// node.
    unsafe fn set_command(
        context: NativeContext,
        executable: Executable,
        node: NativeNode,
        command: Command<'_>,
    ) -> Option<Result<()>>;
    unsafe fn instantiate(graph: NativeGraph) -> Result<Executable>;
    unsafe fn launch_graph(stream: Stream, executable: Executable) -> Result<()>;
    unsafe fn destroy_executable(executable: Executable) -> Result<()>;

    // Modules.

    /// The image is aligned, and has a zero byte after it, which ends PTX.
    unsafe fn load_module(image: Vec<u64>) -> Result<Module>;
    unsafe fn unload_module(module: Module) -> Result<()>;
    unsafe fn function(module: Module, symbol: &CStr) -> Result<Function>;
    /// A global's address, and its size.
    unsafe fn global(module: Module, symbol: &CStr, bytes: &mut usize) -> Result<Address>;
    /// Finishes loading a kernel, and returns its parameters' sizes if the driver can tell.
    unsafe fn prepare_function(function: Function) -> Result<Option<Vec<u32>>>;
    unsafe fn function_attribute(function: Function, which: FunctionAttribute) -> Result<u32>;
    unsafe fn allow_dynamic_shared(function: Function, bytes: u32) -> Result<()>;
    /// How many blocks fit on a multiprocessor.
    unsafe fn occupancy(function: Function, threads: u32, shared: u32) -> Result<u32>;
}

fn no_pools<T>() -> Result<T> {
    Err(Error::new(Cause::Unsupported, "the device has no pools of the driver's"))
}

fn no_texture_units<T>() -> Result<T> {
    Err(Error::new(Cause::Unsupported, "the device's textures are read in software"))
}
