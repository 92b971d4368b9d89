//! An execution context: everything that the runtime asks of a back end.

use crate::{ArrayCopy, Cause, Command, Error, Image, Kernel, Node, Result};

/// An address that the device can use. For pinned and managed memory it is the host's too.
pub type Address = u64;

/// What another process needs to open an allocation.
pub type IpcName = [u8; 64];

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub usize);
    )*};
}

handles! {
    /// A native queue, which runs its commands in order.
    Stream
    /// A native marker in a stream.
    Event
    /// A loaded code object.
    Module
    /// A kernel of a loaded module, valid for as long as that is.
    Function
    /// A native pool for stream-ordered allocation.
    Pool
    /// A graph that is ready to run.
    Graph
    /// Work that a stream took without running it.
    Capture
}

/// Where a module's variable is.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    /// The address of its first byte.
    pub address: Address,
    /// Its size.
    pub bytes: usize,
    /// False if a copy into it would fault.
    pub is_writable: bool,
}

/// Where a synchronous allocation lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryKind {
    /// On the device.
    Device,
    /// On the host, locked, and visible to the device.
    Pinned,
    /// Wherever it was last used.
    Managed,
}

/// When a back end should be left to upload ordinary memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direct {
    /// The back end can't do it, or staging through pinned memory is faster.
    Never,
    /// Only into an idle stream, since it may wait for earlier work.
    WhenIdle,
    /// Whether or not the stream is idle, since the upload never waits.
    Always,
}

/// What a kernel needs and allows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FunctionInfo {
    /// The most threads in a block.
    pub max_threads_per_block: u32,
    /// Its static shared memory, in bytes.
    pub static_shared: u32,
    /// The dynamic shared memory that it may use without [`Context::allow_shared`].
    pub max_dynamic_shared: u32,
    /// Registers per thread, or 0 where that has no meaning.
    pub registers: u32,
    /// Local memory per thread, in bytes.
    pub local_memory: u32,
    /// Each parameter's size, where the driver can tell.
    pub param_sizes: Option<Vec<u32>>,
}

/// An execution context.
///
/// Every method works from any thread, concurrently, and leaves the thread's current native
/// context as other libraries set it. Once device code has failed, whatever waits or asks about
/// completion returns [`Cause::Fault`](crate::Cause). Dropping it may wait for the device.
///
/// # Safety
/// Every `unsafe` method has these conditions, besides any that its own text gives. Handles and
/// addresses come from this context and have not been destroyed or freed. Nothing is freed,
/// unloaded or destroyed while enqueued work needs it, except an event.
#[allow(clippy::missing_safety_doc)]
pub trait Context: Send + Sync + 'static {
    /// The native handle. Two contexts that are open at once are the same if it is.
    fn native(&self) -> usize;
    /// The device's free memory, in bytes.
    fn free_memory(&self) -> Result<u64>;
    /// Calls `code` once, with this as the thread's current native context, if there is such a
    /// thing.
    fn with_current(&self, code: &mut dyn FnMut()) -> Result<()> {
        code();
        Ok(())
    }
    /// Like [`with_current`](Self::with_current), at a time when no [`capture`](Self::capture) is
    /// under way that a synchronous call of the driver would spoil.
    fn with_no_capture(&self, code: &mut dyn FnMut()) -> Result<()> {
        self.with_current(code)
    }
    /// Waits for the driver's null stream, if there is such a thing.
    fn sync_null_stream(&self) -> Result<()> {
        Ok(())
    }
    /// Waits for all work in the context. That ends any capture that another library has under way.
    fn synchronize(&self) -> Result<()>;
    /// Exempts the calling thread, for good, from the driver's rules for stream capture. Drivers
    /// otherwise end another library's capture when any thread frees memory or queries an event.
    fn ignore_captures(&self) -> Result<()> {
        Ok(())
    }

    /// Allocates `bytes` (not 0), aligned to 256 and uninitialised.
    fn alloc(&self, kind: MemoryKind, bytes: usize) -> Result<Address>;
    /// Frees what [`alloc`](Self::alloc) returned. It may wait for the whole device.
    unsafe fn free(&self, kind: MemoryKind, address: Address) -> Result<()>;

    /// Its virtual memory, if the back end has any.
    fn virtual_memory(&self) -> Option<&dyn crate::VirtualMemory> {
        None
    }

    /// Creates a pool that keeps freed memory until it is trimmed, or returns `None` if the
    /// device has no pools.
    fn create_pool(&self) -> Result<Option<Pool>>;
    /// Destroys a pool whose allocations have all been freed.
    unsafe fn destroy_pool(&self, pool: Pool) -> Result<()>;
    /// Gives the pool's unused memory back to the system.
    unsafe fn trim_pool(&self, pool: Pool) -> Result<()>;
    /// Like [`alloc`](Self::alloc), for work that is ordered after this point in `stream`.
    unsafe fn alloc_ordered(&self, pool: Pool, stream: Stream, bytes: usize) -> Result<Address>;
    /// Frees what [`alloc_ordered`](Self::alloc_ordered) returned, once `stream` gets here.
    unsafe fn free_ordered(&self, stream: Stream, address: Address) -> Result<()>;

    /// Opens the device memory of `alloc`, and that of `pool`, to the live native context `peer` of
    /// the same back end. After true, that context's copies may name such memory, and its streams
    /// wait for this one's events.
    unsafe fn open_to_peer(&self, _peer: usize, _pool: Option<Pool>) -> Result<bool> {
        Ok(false)
    }
    /// Names device memory that [`alloc`](Self::alloc) returned, for another process.
    unsafe fn ipc_name(&self, _address: Address) -> Result<IpcName> {
        Err(Error::new(Cause::Unsupported, "the device can't share memory between processes"))
    }
    /// Maps what another process has named and not freed, and returns its address and size.
    unsafe fn ipc_open(&self, _name: &IpcName) -> Result<(Address, usize)> {
        Err(Error::new(Cause::Unsupported, "the device can't share memory between processes"))
    }
    /// Undoes [`ipc_open`](Self::ipc_open). It may wait for the whole device.
    unsafe fn ipc_close(&self, _address: Address) -> Result<()> {
        Ok(())
    }

    /// Makes an array, a texture or a surface, and returns its handle.
    unsafe fn create_image(&self, _: &Image) -> Result<u64> {
        Err(Error::new(Cause::Unsupported, "the device has no texture units"))
    }
    /// Destroys the handle that was made from this image. For an array, it may wait for the whole device.
    unsafe fn destroy_image(&self, _: &Image, _handle: u64) -> Result<()> {
        Ok(())
    }
    /// Enqueues a copy to or from an array. It can be captured.
    unsafe fn copy_array(&self, _: Stream, _: &ArrayCopy) -> Result<()> {
        Err(Error::new(Cause::Unsupported, "the device has no texture units"))
    }

    /// Creates a stream that is ordered with no other. A higher priority is more urgent.
    fn create_stream(&self, priority: u32) -> Result<Stream>;
    /// Checks that somebody else's handle names one queue, of this context, on every thread.
    unsafe fn check_stream(&self, stream: Stream) -> Result<()>;
    /// Destroys an idle stream. That includes one whose capture has failed.
    unsafe fn destroy_stream(&self, stream: Stream) -> Result<()>;
    /// Enqueues a command, whose kernel must be sound to run. On an error nothing was enqueued.
    /// It may wait while the queue is full.
    unsafe fn execute(&self, stream: Stream, command: Command<'_>) -> Result<()>;
    /// When [`upload`](Self::upload) may be used for this range of the host's memory.
    fn can_upload(&self, _src: Address, _bytes: usize) -> Direct {
        Direct::Never
    }
    /// Enqueues a copy from the host's memory, which [`can_upload`](Self::can_upload) has allowed.
    /// The source must be readable, and is not read after the call returns.
    unsafe fn upload(&self, _: Stream, _dst: Address, _src: Address, _bytes: usize) -> Result<()> {
        Err(Error::new(Cause::Unsupported, "the back end copies only from its own allocations"))
    }
    /// Whether everything enqueued so far has completed.
    unsafe fn query_stream(&self, stream: Stream) -> Result<bool>;
    /// Whether a capture is under way that querying the stream, or recording an event on it, would
    /// spoil.
    unsafe fn is_capturing(&self, _: Stream) -> Result<bool> {
        Ok(false)
    }
    /// Waits for everything enqueued so far.
    unsafe fn sync_stream(&self, stream: Stream) -> Result<()>;

    /// Calls `code` once, with the context current, and returns what it enqueued on the idle
    /// `stream`, none of which runs. Of the HAL's own commands, it may enqueue only host functions
    /// and copies of arrays.
    unsafe fn capture(&self, stream: Stream, code: &mut dyn FnMut()) -> Result<Capture>;
    /// Destroys a capture that no graph has.
    unsafe fn destroy_capture(&self, capture: Capture) -> Result<()>;
    /// Prepares a graph of one or more nodes. No two threads use one graph at once.
    unsafe fn create_graph(&self, nodes: &[Node<'_>]) -> Result<Graph>;
    /// Gives the command of the node at `index` other arguments, addresses or sizes, for later runs
    /// only. A launch is as early as it was. Returns false if that takes a new graph.
    unsafe fn update_graph(&self, graph: Graph, index: usize, command: Command<'_>)
    -> Result<bool>;
    /// Enqueues one run of a graph, as one command. The caller orders it after the earlier runs.
    unsafe fn run_graph(&self, stream: Stream, graph: Graph) -> Result<()>;
    /// Destroys a graph.
    unsafe fn destroy_graph(&self, graph: Graph) -> Result<()>;

    /// Creates an event. One that was never recorded counts as complete.
    fn create_event(&self, timing: bool) -> Result<Event>;
    /// Destroys an event. Pending records of it and waits for it are not affected.
    unsafe fn destroy_event(&self, event: Event) -> Result<()>;
    /// Makes `event` stand for the work enqueued in `stream` so far.
    unsafe fn record_event(&self, stream: Stream, event: Event) -> Result<()>;
    /// Makes later work in `stream` wait for what `event` stands for now. Recording the event
    /// again doesn't change that.
    unsafe fn wait_event(&self, stream: Stream, event: Event) -> Result<()>;
    /// Whether the event's work has completed. The stream of its last record is still alive.
    unsafe fn query_event(&self, event: Event) -> Result<bool>;
    /// Waits for the event's work, without holding up other calls on the event. The stream of its
    /// last record is still alive.
    unsafe fn sync_event(&self, event: Event) -> Result<()>;
    /// The seconds from `start` to `end`, two completed timing events. May be negative.
    unsafe fn elapsed(&self, start: Event, end: Event) -> Result<f64>;

    /// Loads a well-formed code object, running none of it. Each load has globals of its own.
    unsafe fn load_module(&self, image: &[u8]) -> Result<Module>;
    /// Unloads a module. It may wait for the whole device.
    unsafe fn unload_module(&self, module: Module) -> Result<()>;
    /// Finds a kernel and loads its code, so that its first launch stalls nothing.
    unsafe fn function(&self, module: Module, kernel: &Kernel) -> Result<(Function, FunctionInfo)>;
    /// Finds a global.
    unsafe fn global(&self, module: Module, symbol: &str) -> Result<Global>;
    /// Lets launches of `function` ask for this much dynamic shared memory.
    unsafe fn allow_shared(&self, function: Function, bytes: u32) -> Result<()>;
    /// How many blocks of this size one multiprocessor holds at once.
    unsafe fn occupancy(&self, function: Function, threads: u32, shared: u32) -> Result<u32>;
}
