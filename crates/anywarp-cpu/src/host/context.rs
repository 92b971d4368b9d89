//! The HAL's context. A handle is the address of the object that it names.

use super::abi::{MAX_SHARED, MAX_THREADS};
use super::event::Event;
use super::graph::{Graph, Jobs};
use super::machine::memory_field;
use super::module::{Function, Module};
use super::state::ContextState;
use super::stream::{Queue, Stream};
use anywarp_hal::{
    self as hal, Address, Cause, Command, DeviceInfo, Error, FunctionInfo, Kernel, MemoryKind,
    Result,
};
use anywarp_pool::Pool;
use anywarp_pool::sync::lock;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};

/// The dynamic and static shared memory that a block has without asking.
const DEFAULT_SHARED: u32 = 48 * 1024;

pub(crate) struct Context {
    pub(super) shared: Arc<ContextState>,
    streams: Mutex<HashMap<usize, Stream>>,
    /// What each stream that is being captured has been given.
    capturing: Mutex<HashMap<usize, Jobs>>,
}

impl Context {
    pub(crate) fn new(info: DeviceInfo, pool: Arc<Pool>) -> Self {
        let shared = Arc::new(ContextState::new(info, pool));
        Self { shared, streams: Mutex::default(), capturing: Mutex::default() }
    }
}

/// The object behind a handle.
///
/// # Safety
/// The handle was made from a `T` that outlives `'a`.
unsafe fn object<'a, T>(handle: usize) -> &'a T {
    // SAFETY: the handle is the address of a `T`, which the caller says outlives `'a`.
    unsafe { &*(handle as *const T) }
}

fn no_pools<T>() -> Result<T> {
    Err(Error::new(Cause::Unsupported, "the CPU has no native memory pools"))
}

/// How many blocks one multiprocessor holds. Each resident block takes a system thread and a
/// stack for each of its own threads, so this is well below a GPU's figure.
fn resident_blocks(function: &Function, threads: u32, shared: u32) -> u32 {
    if threads == 0 || threads > function.max_threads {
        return 0;
    }
    let shared = shared.saturating_add(function.static_shared);
    (MAX_THREADS as u32 / threads).min(MAX_SHARED as u32 / shared.max(1)).min(8)
}

impl hal::Context for Context {
    fn native(&self) -> usize {
        Arc::as_ptr(&self.shared) as usize
    }

    fn free_memory(&self) -> Result<u64> {
        let unused = lock(&self.shared.memory).unused();
        Ok(memory_field("MemAvailable").map_or(unused, |available| available.min(unused)))
    }

    fn synchronize(&self) -> Result<()> {
        let ends: Vec<_> = lock(&self.streams).values().map(|s| s.queue().end()).collect();
        ends.iter().for_each(|end| end.wait());
        self.shared.health()
    }

    fn alloc(&self, _: MemoryKind, bytes: usize) -> Result<Address> {
        self.shared.health()?;
        Ok(lock(&self.shared.memory).alloc(bytes, false)? as Address)
    }

    unsafe fn free(&self, _: MemoryKind, address: Address) -> Result<()> {
        lock(&self.shared.memory).free(address as usize)
    }

    fn virtual_memory(&self) -> Option<&dyn hal::VirtualMemory> {
        Some(self)
    }

    fn create_pool(&self) -> Result<Option<hal::Pool>> {
        Ok(None)
    }

    unsafe fn destroy_pool(&self, _: hal::Pool) -> Result<()> {
        no_pools()
    }

    unsafe fn trim_pool(&self, _: hal::Pool) -> Result<()> {
        no_pools()
    }

    unsafe fn alloc_ordered(&self, _: hal::Pool, _: hal::Stream, _: usize) -> Result<Address> {
        no_pools()
    }

    unsafe fn free_ordered(&self, _: hal::Stream, _: Address) -> Result<()> {
        no_pools()
    }

    fn create_stream(&self, _priority: u32) -> Result<hal::Stream> {
        let stream = Stream::start(self.shared.clone())?;
        let handle = std::ptr::from_ref(stream.queue()) as usize;
        lock(&self.streams).insert(handle, stream);
        Ok(hal::Stream(handle))
    }

    unsafe fn check_stream(&self, stream: hal::Stream) -> Result<()> {
        if lock(&self.streams).contains_key(&stream.0) {
            return Ok(());
        }
        let message = format!("{:#x} is not a stream of this CPU context", stream.0);
        Err(Error::new(Cause::Invalid, message))
    }

    unsafe fn destroy_stream(&self, stream: hal::Stream) -> Result<()> {
        let removed = lock(&self.streams).remove(&stream.0);
        // Its thread is joined outside the lock.
        drop(removed);
        Ok(())
    }

    unsafe fn execute(&self, stream: hal::Stream, command: Command<'_>) -> Result<()> {
        self.shared.health()?;
        if let Command::Host(job) = command
            && let Some(jobs) = lock(&self.capturing).get_mut(&stream.0)
        {
            jobs.0.push(job);
            return Ok(());
        }
        if let Command::Launch(launch) = command {
            if launch.cluster.is_some_and(|cluster| cluster != [1; 3]) {
                return Err(Error::new(Cause::Unsupported, "the CPU can't launch clusters"));
            }
            // SAFETY: the handle came from `function`, and its module is still loaded.
            let function: &Function = unsafe { object(launch.function.0) };
            let blocks: u64 = launch.grid.iter().map(|&n| u64::from(n)).product();
            let most = || {
                resident_blocks(function, launch.block.iter().product(), launch.shared)
                    * self.shared.info.multiprocessors
            };
            if launch.cooperative && blocks > most().into() {
                let (name, most) = (&function.kernel.name, most());
                let message = format!(
                    "a cooperative launch of `{name}` has {blocks} blocks, and at most {most} of \
                     this size can be resident at once"
                );
                return Err(Error::new(Cause::Invalid, message)
                    .note("size the grid by the kernel's occupancy"));
            }
        }
        // SAFETY: the stream isn't destroyed, so its handle is the address of a queue. The HAL's
        // caller vouches for the command, and keeps what it uses until it has run.
        unsafe { object::<Queue>(stream.0).submit(command) }
    }

    fn can_upload(&self, _: Address, _: usize) -> hal::Direct {
        hal::Direct::WhenIdle
    }

    unsafe fn upload(
        &self,
        _: hal::Stream,
        dst: Address,
        src: Address,
        bytes: usize,
    ) -> Result<()> {
        // SAFETY: the caller passes two separate, live ranges. `can_upload` has it call this only
        // on an idle stream, so no earlier command still uses them.
        unsafe { super::copy::run(&self.shared, Command::Copy { dst, src, bytes }) };
        Ok(())
    }

    unsafe fn query_stream(&self, stream: hal::Stream) -> Result<bool> {
        // SAFETY: the stream isn't destroyed, so its handle is the address of a queue.
        let done = unsafe { object::<Queue>(stream.0) }.end().is_reached();
        self.shared.health().map(|()| done)
    }

    unsafe fn sync_stream(&self, stream: hal::Stream) -> Result<()> {
        // SAFETY: the stream isn't destroyed, so its handle is the address of a queue.
        unsafe { object::<Queue>(stream.0) }.end().wait();
        self.shared.health()
    }

    unsafe fn capture(&self, stream: hal::Stream, code: &mut dyn FnMut()) -> Result<hal::Capture> {
        self.shared.health()?;
        lock(&self.capturing).insert(stream.0, Jobs::default());
        let ran = catch_unwind(AssertUnwindSafe(code));
        let jobs = lock(&self.capturing).remove(&stream.0).unwrap_or_default();
        ran.unwrap_or_else(|panic| resume_unwind(panic));
        Ok(hal::Capture(Box::into_raw(Box::new(jobs)) as usize))
    }

    unsafe fn destroy_capture(&self, capture: hal::Capture) -> Result<()> {
        // SAFETY: `capture` made the box, and the handle isn't used again.
        drop(unsafe { Box::from_raw(capture.0 as *mut Jobs) });
        Ok(())
    }

    unsafe fn create_graph(&self, nodes: &[hal::Node<'_>]) -> Result<hal::Graph> {
        self.shared.health()?;
        // SAFETY: the nodes name only loaded functions and live captures of this context.
        Ok(hal::Graph(Box::into_raw(Box::new(unsafe { Graph::new(nodes)? })) as usize))
    }

    unsafe fn update_graph(
        &self,
        graph: hal::Graph,
        index: usize,
        command: Command<'_>,
    ) -> Result<bool> {
        // SAFETY: `create_graph`'s box hasn't been destroyed, and any function in the command is
        // loaded.
        unsafe { object::<Graph>(graph.0).update(index, command) }.map(|()| true)
    }

    unsafe fn run_graph(&self, stream: hal::Stream, graph: hal::Graph) -> Result<()> {
        self.shared.health()?;
        // SAFETY: neither the stream nor the graph has been destroyed, and the HAL's caller vouches
        // that each node is sound to run.
        unsafe { object::<Queue>(stream.0).submit_graph(object::<Graph>(graph.0).plan()) };
        Ok(())
    }

    unsafe fn destroy_graph(&self, graph: hal::Graph) -> Result<()> {
        // SAFETY: `create_graph` made the box, and the handle isn't used again.
        drop(unsafe { Box::from_raw(graph.0 as *mut Graph) });
        Ok(())
    }

    fn create_event(&self, timing: bool) -> Result<hal::Event> {
        Ok(hal::Event(Box::into_raw(Box::new(Event::new(timing))) as usize))
    }

    unsafe fn destroy_event(&self, event: hal::Event) -> Result<()> {
        // SAFETY: `create_event` made the box, and the handle isn't used again.
        drop(unsafe { Box::from_raw(event.0 as *mut Event) });
        Ok(())
    }

    unsafe fn record_event(&self, stream: hal::Stream, event: hal::Event) -> Result<()> {
        // SAFETY: neither `create_event`'s box nor the stream's queue has been destroyed.
        unsafe { object::<Event>(event.0).record(object(stream.0)) };
        Ok(())
    }

    unsafe fn wait_event(&self, stream: hal::Stream, event: hal::Event) -> Result<()> {
        // SAFETY: neither the stream's queue nor `create_event`'s box has been destroyed.
        let (queue, event) = unsafe { (object::<Queue>(stream.0), object::<Event>(event.0)) };
        if let Some(point) = event.pending() {
            queue.wait_for(point);
        }
        Ok(())
    }

    unsafe fn query_event(&self, event: hal::Event) -> Result<bool> {
        // SAFETY: the handle is `create_event`'s box, which hasn't been destroyed.
        let done = unsafe { object::<Event>(event.0) }.pending().is_none();
        self.shared.health().map(|()| done)
    }

    unsafe fn sync_event(&self, event: hal::Event) -> Result<()> {
        // SAFETY: the handle is `create_event`'s box, which hasn't been destroyed.
        if let Some(point) = unsafe { object::<Event>(event.0) }.pending() {
            point.wait();
        }
        self.shared.health()
    }

    unsafe fn elapsed(&self, start: hal::Event, end: hal::Event) -> Result<f64> {
        self.shared.health()?;
        // SAFETY: both handles are `create_event`'s boxes, which haven't been destroyed.
        let [start, end] = [start, end].map(|event| unsafe { object::<Event>(event.0) }.time());
        let (start, end) = (start?, end?);
        Ok((end.saturating_duration_since(start).as_secs_f64())
            - start.saturating_duration_since(end).as_secs_f64())
    }

    unsafe fn load_module(&self, image: &[u8]) -> Result<hal::Module> {
        self.shared.health()?;
        // SAFETY: the HAL's caller passes a well-formed code object, which for the CPU is one that
        // anywarp's compiler made.
        let module = Arc::new(unsafe { Module::load(image, &self.shared.info) }?);
        let handle = Arc::as_ptr(&module) as usize;
        lock(&self.shared.modules).insert(handle, module);
        Ok(hal::Module(handle))
    }

    unsafe fn unload_module(&self, module: hal::Module) -> Result<()> {
        let removed = lock(&self.shared.modules).remove(&module.0);
        drop(removed);
        Ok(())
    }

    unsafe fn function(
        &self,
        module: hal::Module,
        kernel: &Kernel,
    ) -> Result<(hal::Function, FunctionInfo)> {
        // SAFETY: the module isn't unloaded, so `modules` still owns what its handle points to.
        let function = unsafe { object::<Module>(module.0) }.function(kernel, &self.shared.info)?;
        let info = FunctionInfo {
            max_threads_per_block: function.max_threads,
            static_shared: function.static_shared,
            max_dynamic_shared: DEFAULT_SHARED.saturating_sub(function.static_shared),
            registers: 0,
            local_memory: 0,
            param_sizes: Some(function.param_sizes.clone()),
        };
        Ok((hal::Function(Arc::as_ptr(&function) as usize), info))
    }

    unsafe fn global(&self, module: hal::Module, symbol: &str) -> Result<anywarp_hal::Global> {
        // SAFETY: the module isn't unloaded, so `modules` still owns what its handle points to.
        unsafe { object::<Module>(module.0) }.global(symbol)
    }

    unsafe fn allow_shared(&self, function: hal::Function, bytes: u32) -> Result<()> {
        // SAFETY: the handle came from `function`, and its module is still loaded.
        let fixed = unsafe { object::<Function>(function.0) }.static_shared;
        if fixed as usize + bytes as usize <= MAX_SHARED {
            return Ok(());
        }
        let message = format!(
            "{bytes} bytes of dynamic and {fixed} of static shared memory are more than a \
             block's {MAX_SHARED}"
        );
        Err(Error::new(Cause::Invalid, message))
    }

    unsafe fn occupancy(&self, function: hal::Function, threads: u32, shared: u32) -> Result<u32> {
        // SAFETY: the handle came from `function`, and its module is still loaded.
        Ok(resident_blocks(unsafe { object(function.0) }, threads, shared))
    }
}
