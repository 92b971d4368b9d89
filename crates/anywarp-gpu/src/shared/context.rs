//! Each method of the seam as a driver call, made with the context current.

use super::current::Current;
use super::driver::{self, *};
use super::graph::{Captures, Prepared};
use super::peers::{self, Peers};
use super::{call, check, handle, out};
use anywarp_hal::{
    Address, Capture, Cause, Command, Context, Direct, Error, Event, Function, FunctionInfo, Graph,
    IpcName, Kernel, MemoryKind, Module, Node, Pattern, Pool, Result, Stream,
};
use std::ffi::{CString, c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

/// Copying this much to the stack is quicker than asking the driver whether it is pageable.
const TINY: usize = 4096;

pub(super) struct Gpu {
    pub(super) native: usize,
    pub(super) device: c_int,
    pub(super) has_pools: bool,
    /// Whether the driver is done with ordinary memory when a copy from it has been enqueued.
    pub(super) stages_uploads: bool,
    pub(super) owned: bool,
    pub(super) stays_current: bool,
    pub(super) captures: Captures,
    pub(super) peers: Peers,
}

/// Runs driver calls with the context current.
macro_rules! within {
    ($gpu:ident, $calls:expr) => {
        // SAFETY: the context outlives `$gpu`, and only a primary one, which is never released,
        // stays current. The calls' pointers are to locals, and the seam's caller answers for the
        // handles and addresses.
        unsafe {
            let _current = Current::enter($gpu.native, $gpu.stays_current)?;
            $calls
        }
    };
}

fn is_done(status: Status, call: &str) -> Result<bool> {
    if status == NOT_READY { Ok(false) } else { check(status, call).map(|()| true) }
}

fn c_name(symbol: &str) -> Result<CString> {
    CString::new(symbol).map_err(|_| Error::new(Cause::NotFound, "a name can't hold a zero byte"))
}

fn id<T>(pointer: *mut T) -> usize {
    pointer as usize
}

impl Context for Gpu {
    fn native(&self) -> usize {
        self.native
    }

    fn free_memory(&self) -> Result<u64> {
        within!(self, out!(memory_info(&mut 0))).map(|free: usize| free as u64)
    }

    fn with_current(&self, code: &mut dyn FnMut()) -> Result<()> {
        within!(self, code());
        Ok(())
    }

    fn synchronize(&self) -> Result<()> {
        within!(self, self.captures.with_none(|| call!(context_sync())))
    }

    fn ignore_captures(&self) -> Result<()> {
        let mut mode = CAPTURE_MODE;
        within!(self, call!(capture_mode_exchange(&mut mode)))
    }

    fn alloc(&self, kind: MemoryKind, bytes: usize) -> Result<Address> {
        within!(
            self,
            match kind {
                MemoryKind::Device => out!(alloc(bytes)),
                MemoryKind::Managed => out!(alloc_managed(bytes, MANAGED_FLAGS)),
                MemoryKind::Pinned => {
                    out!(alloc_pinned(bytes, PINNED_FLAGS)).map(|host: *mut c_void| host as Address)
                }
            }
        )
    }

    unsafe fn free(&self, kind: MemoryKind, address: Address) -> Result<()> {
        within!(
            self,
            match kind {
                MemoryKind::Device | MemoryKind::Managed => call!(free(address)),
                MemoryKind::Pinned => call!(free_pinned(address as *mut c_void)),
            }
        )
    }

    fn create_pool(&self) -> Result<Option<Pool>> {
        within!(self, self.has_pools.then(|| pool_create(self.device).map(Pool)).transpose())
    }

    unsafe fn destroy_pool(&self, pool: Pool) -> Result<()> {
        self.peers.forget(pool);
        within!(self, call!(pool_destroy(handle(pool.0))))
    }

    unsafe fn trim_pool(&self, pool: Pool) -> Result<()> {
        within!(self, call!(pool_trim(handle(pool.0), 0)))
    }

    unsafe fn alloc_ordered(&self, pool: Pool, stream: Stream, bytes: usize) -> Result<Address> {
        within!(self, out!(alloc_ordered(bytes, handle(pool.0), handle(stream.0))))
    }

    unsafe fn free_ordered(&self, stream: Stream, address: Address) -> Result<()> {
        within!(self, call!(free_ordered(address, handle(stream.0))))
    }

    unsafe fn open_to_peer(&self, peer: usize, pool: Option<Pool>) -> Result<bool> {
        within!(self, self.peers.open(self, peer, pool))
    }

    unsafe fn ipc_name(&self, address: Address) -> Result<IpcName> {
        within!(self, peers::name(address))
    }

    unsafe fn ipc_open(&self, name: &IpcName) -> Result<(Address, usize)> {
        within!(self, peers::map(name))
    }

    unsafe fn ipc_close(&self, address: Address) -> Result<()> {
        within!(self, call!(ipc_close(address)))
    }

    fn create_stream(&self, priority: u32) -> Result<Stream> {
        within!(self, {
            // The driver's numbers fall as urgency rises, and 0 is the usual one.
            let (mut least, mut greatest) = (0, 0);
            call!(priority_range(&mut least, &mut greatest))?;
            let priority = 0i32.saturating_sub_unsigned(priority).max(greatest);
            out!(stream_create(STREAM_FLAGS, priority)).map(id).map(Stream)
        })
    }

    unsafe fn check_stream(&self, stream: Stream) -> Result<()> {
        if handle(stream.0) == PER_THREAD_STREAM {
            let message = "the per-thread stream names a different queue on each thread; \
                           create a stream instead";
            return Err(Error::new(Cause::Invalid, message));
        }
        let mut owner = null_mut();
        within!(self, call!(stream_context(handle(stream.0), &mut owner)))?;
        if id(owner) != self.native {
            return Err(Error::new(Cause::Invalid, "the stream belongs to another context"));
        }
        Ok(())
    }

    unsafe fn destroy_stream(&self, stream: Stream) -> Result<()> {
        within!(self, call!(stream_destroy(handle(stream.0))))
    }

    unsafe fn execute(&self, stream: Stream, command: Command<'_>) -> Result<()> {
        let stream = handle(stream.0);
        within!(
            self,
            match command {
                Command::Launch(work) if work.cooperative || work.cluster.is_some() => {
                    launch_extended(work, stream)
                }
                Command::Launch(work) => {
                    let ([gx, gy, gz], [bx, by, bz]) = (work.grid, work.block);
                    let (function, params) =
                        (handle(work.function.0), work.params.as_ptr().cast_mut());
                    let extra = null_mut();
                    call!(launch(
                        function,
                        gx,
                        gy,
                        gz,
                        bx,
                        by,
                        bz,
                        work.shared,
                        stream,
                        params,
                        extra
                    ))
                }
                Command::Copy { dst, src, bytes } => call!(copy(dst, src, bytes, stream)),
                Command::CopyRows { dst, src, width, height } => {
                    copy_rows(dst, src, width, height, stream)
                }
                Command::Fill { dst, pattern, count } => match pattern {
                    Pattern::U8(value) => call!(fill8(dst, value, count, stream)),
                    Pattern::U16(value) => call!(fill16(dst, value, count, stream)),
                    Pattern::U32(value) => call!(fill32(dst, value, count, stream)),
                },
                Command::Host(job) => call!(launch_host(stream, Some(job.call), job.data)),
            }
        )
    }

    fn can_upload(&self, src: Address, bytes: usize) -> Direct {
        match direct_upload(bytes) {
            direct
                if direct != Direct::Never
                    && self.stages_uploads
                    && (bytes <= TINY || is_pageable(src)) =>
            {
                direct
            }
            _ => Direct::Never,
        }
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
            call!(upload(dst, src as _, bytes, handle(stream.0)))
        })
    }

    unsafe fn query_stream(&self, stream: Stream) -> Result<bool> {
        within!(self, is_done(stream_query(handle(stream.0)), "stream_query"))
    }

    unsafe fn is_capturing(&self, stream: Stream) -> Result<bool> {
        let mut state = NOT_CAPTURING;
        match within!(self, capture_status(handle(stream.0), &mut state)) {
            // It is the null stream, which would join the capture of a blocking one.
            JOINS_CAPTURE => Ok(true),
            status => check(status, "capture_status").map(|()| state != NOT_CAPTURING),
        }
    }

    unsafe fn sync_stream(&self, stream: Stream) -> Result<()> {
        within!(self, call!(stream_sync(handle(stream.0))))
    }

    unsafe fn capture(&self, stream: Stream, code: &mut dyn FnMut()) -> Result<Capture> {
        within!(self, self.captures.run(stream, code))
    }

    unsafe fn destroy_capture(&self, capture: Capture) -> Result<()> {
        within!(self, call!(graph_destroy(handle(capture.0))))
    }

    unsafe fn create_graph(&self, nodes: &[Node<'_>]) -> Result<Graph> {
        within!(self, Prepared::new(self, nodes)).map(|graph| Graph(id(Box::into_raw(graph))))
    }

    unsafe fn update_graph(
        &self,
        graph: Graph,
        index: usize,
        command: Command<'_>,
    ) -> Result<bool> {
        within!(self, (*handle::<Prepared>(graph.0)).update(self, index, command))
    }

    unsafe fn run_graph(&self, stream: Stream, graph: Graph) -> Result<()> {
        within!(self, (*handle::<Prepared>(graph.0)).run(stream))
    }

    unsafe fn destroy_graph(&self, graph: Graph) -> Result<()> {
        within!(self, drop(Box::from_raw(handle::<Prepared>(graph.0))));
        Ok(())
    }

    fn create_event(&self, timing: bool) -> Result<Event> {
        within!(self, out!(event_create(if timing { 0 } else { NO_TIMING }))).map(id).map(Event)
    }

    unsafe fn destroy_event(&self, event: Event) -> Result<()> {
        within!(self, call!(event_destroy(handle(event.0))))
    }

    unsafe fn record_event(&self, stream: Stream, event: Event) -> Result<()> {
        within!(self, call!(event_record(handle(event.0), handle(stream.0))))
    }

    unsafe fn wait_event(&self, stream: Stream, event: Event) -> Result<()> {
        within!(self, call!(stream_wait(handle(stream.0), handle(event.0), 0)))
    }

    unsafe fn query_event(&self, event: Event) -> Result<bool> {
        within!(self, is_done(event_query(handle(event.0)), "event_query"))
    }

    unsafe fn sync_event(&self, event: Event) -> Result<()> {
        within!(self, call!(event_sync(handle(event.0))))
    }

    unsafe fn elapsed(&self, start: Event, end: Event) -> Result<f64> {
        let milliseconds = within!(self, event_elapsed(handle(start.0), handle(end.0)))?;
        Ok(f64::from(milliseconds) / 1e3)
    }

    unsafe fn load_module(&self, image: &[u8]) -> Result<Module> {
        within!(self, module_load(image)).map(Module)
    }

    unsafe fn unload_module(&self, module: Module) -> Result<()> {
        within!(self, call!(module_unload(handle(module.0))))
    }

    unsafe fn function(&self, module: Module, kernel: &Kernel) -> Result<(Function, FunctionInfo)> {
        let symbol = c_name(&kernel.symbol)?;
        within!(self, {
            let function = out!(module_function(handle(module.0), symbol.as_ptr()))?;
            let get = |which| out!(function_attribute(which, function)).map(|n: c_int| n as u32);
            let info = FunctionInfo {
                param_sizes: function_prepare(function)?,
                max_threads_per_block: get(FUNCTION_MAX_THREADS)?,
                static_shared: get(FUNCTION_STATIC_SHARED)?,
                max_dynamic_shared: get(FUNCTION_MAX_DYNAMIC_SHARED)?,
                registers: get(FUNCTION_REGISTERS)?,
                local_memory: get(FUNCTION_LOCAL)?,
            };
            Ok((Function(id(function)), info))
        })
    }

    unsafe fn global(&self, module: Module, symbol: &str) -> Result<anywarp_hal::Global> {
        let (symbol, mut bytes) = (c_name(symbol)?, 0);
        let address =
            within!(self, out!(module_global(&mut bytes, handle(module.0), symbol.as_ptr())))?;
        Ok(anywarp_hal::Global { address, bytes, is_writable: true })
    }

    unsafe fn allow_shared(&self, function: Function, bytes: u32) -> Result<()> {
        let (function, bytes) = (handle(function.0), bytes as c_int);
        within!(self, call!(function_set(function, FUNCTION_MAX_DYNAMIC_SHARED, bytes)))
    }

    unsafe fn occupancy(&self, function: Function, threads: u32, shared: u32) -> Result<u32> {
        let function = handle(function.0);
        within!(self, out!(occupancy(function, threads as c_int, shared as usize)))
            .map(|n: c_int| n as u32)
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: the context is ours, and nothing can use it any more.
            unsafe { driver::context_destroy(handle(self.native)) };
        }
    }
}
