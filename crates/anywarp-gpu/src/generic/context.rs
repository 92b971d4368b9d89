//! Each method of the HAL's context as calls of the driver, made with the context current.

use super::captures::Captures;
use super::current::Current;
use super::graph::Prepared;
use super::peers::Peers;
use crate::driver::{Driver, FunctionAttribute, NativeContext};
use anywarp_hal::{
    Address, ArrayCopy, Capture, Cause, Command, Context, Direct, Error, Event, Function,
    FunctionInfo, Global, Graph, Image, IpcName, Kernel, MemoryKind, Module, Node, Pattern, Pool,
    Result, Stream,
};
use std::ffi::{CString, c_int};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::sync::Arc;

/// An upload of up to this size is copied to the stack, which is known to be pageable. That is
/// quicker than asking the driver whether it is pageable.
const TINY: usize = 4096;

pub(super) struct Gpu<D: Driver> {
    pub(super) native: NativeContext,
    pub(super) device: c_int,
    pub(super) has_pools: bool,
    /// Whether the driver is done with ordinary memory when a copy from it has been enqueued.
    pub(super) stages_uploads: bool,
    /// Whether the native context was created for this, and ends with it.
    pub(super) owned: bool,
    pub(super) stays_current: bool,
    pub(super) captures: Arc<Captures>,
    pub(super) peers: Peers,
    pub(super) driver: PhantomData<D>,
}

/// Runs driver calls with the context current.
macro_rules! within {
    ($gpu:ident, $calls:expr) => {
        // SAFETY: the context outlives `$gpu`, and only a primary one, which is never released,
        // stays current. The HAL asks that handles and addresses be alive and of this context,
        // which is the rest of what the driver asks.
        unsafe {
            let _current = Current::<D>::enter($gpu.native, $gpu.stays_current)?;
            $calls
        }
    };
}

pub(super) use within;

fn c_name(symbol: &str) -> Result<CString> {
    CString::new(symbol).map_err(|_| Error::new(Cause::NotFound, "a name can't hold a zero byte"))
}

impl<D: Driver> Gpu<D> {
    /// # Safety
    /// The command is as the HAL's `execute` asks.
    unsafe fn capture_command(&self, command: Command<'_>) -> Result<Capture> {
        let (stream, mut enqueued) = (self.create_stream(0)?, Ok(()));
        within!(self, {
            let mut enqueue = || enqueued = self.execute(stream, command);
            let captured = self.captures.run::<D>(stream, &mut enqueue);
            let _ = D::destroy_stream(stream);
            if let (Err(_), Ok(graph)) = (&enqueued, &captured) {
                let _ = D::destroy_graph(*graph);
            }
            enqueued.and(captured)
        })
    }

    /// The HAL's handle to a graph is the address of a box that `create_graph` has leaked.
    fn prepared(graph: Graph) -> *mut Prepared<D> {
        graph.0 as *mut Prepared<D>
    }
}

impl<D: Driver> Context for Gpu<D> {
    fn native(&self) -> usize {
        self.native.0
    }

    fn free_memory(&self) -> Result<u64> {
        within!(self, D::free_memory())
    }

    fn with_current(&self, code: &mut dyn FnMut()) -> Result<()> {
        within!(self, code());
        Ok(())
    }

    fn with_no_capture(&self, code: &mut dyn FnMut()) -> Result<()> {
        within!(self, self.captures.with_none(code));
        Ok(())
    }

    fn sync_null_stream(&self) -> Result<()> {
        // Every context has that stream, so the handle is valid.
        within!(self, self.captures.with_none(|| D::sync_stream(Stream(0))))
    }

    fn synchronize(&self) -> Result<()> {
        within!(self, self.captures.with_none(|| D::synchronize()))
    }

    fn ignore_captures(&self) -> Result<()> {
        within!(self, D::relax_capture_mode())
    }

    fn alloc(&self, kind: MemoryKind, bytes: usize) -> Result<Address> {
        within!(
            self,
            match kind {
                MemoryKind::Device => D::alloc(bytes),
                MemoryKind::Managed => D::alloc_managed(bytes),
                MemoryKind::Pinned => D::alloc_pinned(bytes),
            }
        )
    }

    unsafe fn free(&self, kind: MemoryKind, address: Address) -> Result<()> {
        within!(
            self,
            match kind {
                MemoryKind::Device | MemoryKind::Managed => D::free(address),
                MemoryKind::Pinned => D::free_pinned(address),
            }
        )
    }

    fn virtual_memory(&self) -> Option<&dyn anywarp_hal::VirtualMemory> {
        Some(self)
    }

    fn create_pool(&self) -> Result<Option<Pool>> {
        if !self.has_pools {
            return Ok(None);
        }
        within!(self, {
            let pool = D::create_pool(self.device)?;
            D::keep_freed_memory(pool).inspect_err(|_| _ = D::destroy_pool(pool))?;
            Ok(Some(pool))
        })
    }

    unsafe fn destroy_pool(&self, pool: Pool) -> Result<()> {
        self.peers.forget(pool);
        within!(self, D::destroy_pool(pool))
    }

    unsafe fn trim_pool(&self, pool: Pool) -> Result<()> {
        within!(self, D::trim_pool(pool))
    }

    unsafe fn alloc_ordered(&self, pool: Pool, stream: Stream, bytes: usize) -> Result<Address> {
        within!(self, D::alloc_ordered(pool, stream, bytes))
    }

    unsafe fn free_ordered(&self, stream: Stream, address: Address) -> Result<()> {
        within!(self, D::free_ordered(stream, address))
    }

    unsafe fn open_to_peer(&self, peer: usize, pool: Option<Pool>) -> Result<bool> {
        within!(self, self.peers.open::<D>((self.native, self.device), NativeContext(peer), pool))
    }

    unsafe fn ipc_name(&self, address: Address) -> Result<IpcName> {
        within!(self, D::ipc_name(address))
    }

    unsafe fn ipc_open(&self, name: &IpcName) -> Result<(Address, usize)> {
        within!(self, {
            let (address, mut bytes) = (D::ipc_open(name)?, 0);
            let base =
                D::allocation_at(address, &mut bytes).inspect_err(|_| _ = D::ipc_close(address))?;
            Ok((address, bytes.saturating_sub(address.wrapping_sub(base) as usize)))
        })
    }

    unsafe fn ipc_close(&self, address: Address) -> Result<()> {
        within!(self, D::ipc_close(address))
    }

    unsafe fn create_image(&self, image: &Image) -> Result<u64> {
        within!(self, D::create_image(image))
    }

    unsafe fn destroy_image(&self, image: &Image, handle: u64) -> Result<()> {
        within!(self, D::destroy_image(image, handle))
    }

    unsafe fn copy_array(&self, stream: Stream, copy: &ArrayCopy) -> Result<()> {
        within!(self, D::copy_array(stream, copy))
    }

    fn create_stream(&self, priority: u32) -> Result<Stream> {
        // The driver's numbers fall as urgency rises, and 0 is the usual one.
        let wanted = 0i32.saturating_sub_unsigned(priority);
        within!(self, D::create_stream(wanted.max(D::most_urgent_priority()?)))
    }

    unsafe fn check_stream(&self, stream: Stream) -> Result<()> {
        if stream == D::per_thread_stream() {
            let message = "the per-thread stream names a different queue on each thread; \
                           create a stream instead";
            return Err(Error::new(Cause::Invalid, message));
        }
        if within!(self, D::stream_context(stream))? != self.native {
            return Err(Error::new(Cause::Invalid, "the stream belongs to another context"));
        }
        Ok(())
    }

    unsafe fn destroy_stream(&self, stream: Stream) -> Result<()> {
        within!(self, D::destroy_stream(stream))
    }

    unsafe fn execute(&self, stream: Stream, command: Command<'_>) -> Result<()> {
        within!(
            self,
            match command {
                Command::Launch(work) if work.is_early || work.is_grouped() => {
                    D::launch_extended(stream, work)
                }
                Command::Launch(work) => D::launch(stream, work),
                Command::Copy { dst, src, bytes } => D::copy(stream, dst, src, bytes),
                Command::CopyRows { dst, src, width, height } => {
                    D::copy_rows(stream, dst, src, [width, height])
                }
                Command::Fill { dst, pattern, count } => match pattern {
                    Pattern::U8(value) => D::fill8(stream, dst, value, count),
                    Pattern::U16(value) => D::fill16(stream, dst, value, count),
                    Pattern::U32(value) => D::fill32(stream, dst, value, count),
                },
                Command::Host(job) => D::run_on_host(stream, job),
            }
        )
    }

    fn can_upload(&self, src: Address, bytes: usize) -> Direct {
        let direct = if self.stages_uploads { D::direct_upload(bytes) } else { Direct::Never };
        let is_staged = direct != Direct::Never && (bytes <= TINY || D::is_pageable(src));
        if is_staged { direct } else { Direct::Never }
    }

    unsafe fn upload(
        &self,
        stream: Stream,
        dst: Address,
        src: Address,
        bytes: usize,
    ) -> Result<()> {
        let mut stack = MaybeUninit::<[u8; TINY]>::uninit();
        within!(self, {
            let mut src = src as *const u8;
            if bytes <= TINY {
                src.copy_to_nonoverlapping(stack.as_mut_ptr().cast(), bytes);
                src = stack.as_ptr().cast();
            }
            D::upload(stream, dst, src as Address, bytes)
        })
    }

    unsafe fn query_stream(&self, stream: Stream) -> Result<bool> {
        within!(self, D::is_stream_idle(stream))
    }

    unsafe fn is_capturing(&self, stream: Stream) -> Result<bool> {
        within!(self, D::is_capturing(stream))
    }

    unsafe fn sync_stream(&self, stream: Stream) -> Result<()> {
        within!(self, D::sync_stream(stream))
    }

    unsafe fn capture(&self, stream: Stream, code: &mut dyn FnMut()) -> Result<Capture> {
        within!(self, self.captures.run::<D>(stream, code))
    }

    unsafe fn destroy_capture(&self, capture: Capture) -> Result<()> {
        within!(self, D::destroy_graph(capture))
    }

    unsafe fn create_graph(&self, nodes: &[Node<'_>]) -> Result<Graph> {
        let prepared = within!(
            self,
            Prepared::<D>::new(self.native, nodes, &|command| self.capture_command(command))
        )?;
        Ok(Graph(Box::into_raw(Box::new(prepared)) as usize))
    }

    unsafe fn update_graph(
        &self,
        graph: Graph,
        index: usize,
        command: Command<'_>,
    ) -> Result<bool> {
        within!(self, (*Self::prepared(graph)).update(index, command))
    }

    unsafe fn run_graph(&self, stream: Stream, graph: Graph) -> Result<()> {
        within!(self, (*Self::prepared(graph)).run(stream))
    }

    unsafe fn destroy_graph(&self, graph: Graph) -> Result<()> {
        within!(self, drop(Box::from_raw(Self::prepared(graph))));
        Ok(())
    }

    fn create_event(&self, timing: bool) -> Result<Event> {
        within!(self, D::create_event(timing))
    }

    unsafe fn destroy_event(&self, event: Event) -> Result<()> {
        within!(self, D::destroy_event(event))
    }

    unsafe fn record_event(&self, stream: Stream, event: Event) -> Result<()> {
        within!(self, D::record_event(stream, event))
    }

    unsafe fn wait_event(&self, stream: Stream, event: Event) -> Result<()> {
        within!(self, D::wait_event(stream, event))
    }

    unsafe fn query_event(&self, event: Event) -> Result<bool> {
        within!(self, D::is_event_complete(event))
    }

    unsafe fn sync_event(&self, event: Event) -> Result<()> {
        within!(self, D::sync_event(event))
    }

    unsafe fn elapsed(&self, start: Event, end: Event) -> Result<f64> {
        Ok(f64::from(within!(self, D::milliseconds_between(start, end))?) / 1e3)
    }

    unsafe fn load_module(&self, image: &[u8]) -> Result<Module> {
        let mut words = vec![0u64; image.len() / 8 + 1];
        // SAFETY: `words` is longer than the image, and any bytes are valid in it.
        unsafe { words.as_mut_ptr().cast::<u8>().copy_from(image.as_ptr(), image.len()) };
        within!(self, D::load_module(words))
    }

    unsafe fn unload_module(&self, module: Module) -> Result<()> {
        within!(self, D::unload_module(module))
    }

    unsafe fn function(&self, module: Module, kernel: &Kernel) -> Result<(Function, FunctionInfo)> {
        let symbol = c_name(&kernel.symbol)?;
        within!(self, {
            let function = D::function(module, &symbol)?;
            let get = |which| D::function_attribute(function, which);
            let info = FunctionInfo {
                param_sizes: D::prepare_function(function)?,
                max_threads_per_block: get(FunctionAttribute::MaxThreads)?,
                static_shared: get(FunctionAttribute::StaticShared)?,
                max_dynamic_shared: get(FunctionAttribute::MaxDynamicShared)?,
                registers: get(FunctionAttribute::Registers)?,
                local_memory: get(FunctionAttribute::LocalMemory)?,
            };
            Ok((function, info))
        })
    }

    unsafe fn global(&self, module: Module, symbol: &str) -> Result<Global> {
        let (symbol, mut bytes) = (c_name(symbol)?, 0);
        let address = within!(self, D::global(module, &symbol, &mut bytes))?;
        Ok(Global { address, bytes, is_writable: true })
    }

    unsafe fn allow_shared(&self, function: Function, bytes: u32) -> Result<()> {
        within!(self, D::allow_dynamic_shared(function, bytes))
    }

    unsafe fn occupancy(&self, function: Function, threads: u32, shared: u32) -> Result<u32> {
        within!(self, D::occupancy(function, threads, shared))
    }
}

impl<D: Driver> Drop for Gpu<D> {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: the context is ours, and nothing can use it any more.
            let _ = unsafe { D::destroy_context(self.native) };
        }
    }
}
