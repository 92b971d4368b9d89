//! The HAL's calls, passed on to the back end and described to the tracer.
//!
//! Each unsafe block passes its method's own arguments to the same method of the back end. The
//! handles came from that back end, so the conditions that the caller has met hold there too.
#![allow(clippy::undocumented_unsafe_blocks)]
#![deny(clippy::missing_trait_methods)]

use super::{Tracer, Track, describe};
use crate::sync::lock;
use anywarp_hal::*;
use std::sync::Arc;

pub(super) struct Traced(pub(super) Arc<Tracer>);

macro_rules! untraced {
    ($($(@$unsafe:ident)? $name:ident($($arg:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        $($unsafe)? fn $name(&self, $($arg: $ty),*) -> $result {
            $($unsafe)? { self.0.backend.$name($($arg),*) }
        }
    )*};
}

impl Traced {
    fn set_name(&self, kind: &'static str, handle: usize, name: String) {
        lock(&self.0.names).things.insert((kind, handle), name);
    }

    fn name(&self, kind: &'static str, handle: usize) -> String {
        lock(&self.0.names).things.get(&(kind, handle)).cloned().unwrap_or(kind.into())
    }

    fn stream_name(&self, stream: Stream) -> String {
        let names = lock(&self.0.names);
        names.tracks.get(&Track::Stream(stream)).map_or("a stream".into(), |(_, name)| name.clone())
    }

    fn wait(&self, whom: &str, wait: &dyn Fn() -> Result<()>) -> Result<()> {
        let result = self.0.on_host(wait_for(whom), wait);
        self.0.write_completed(&mut lock(&self.0.spans));
        result
    }

    fn allocate(
        &self,
        kind: MemoryKind,
        bytes: usize,
        call: &dyn Fn() -> Result<Address>,
    ) -> Result<Address> {
        let args = format_args!(r#""bytes":{bytes},"memory":"{kind:?}""#);
        self.0.on_host(describe("allocate from the driver", "allocation", args), call)
    }
}

fn of_size(name: &str, bytes: usize) -> String {
    describe(name, name, format_args!(r#""bytes":{bytes}"#))
}

fn wait_for(whom: &str) -> String {
    describe(&format!("wait for {whom}"), "wait", format_args!(""))
}

impl Context for Traced {
    untraced! {
        native() -> usize;
        free_memory() -> Result<u64>;
        with_current(code: &mut dyn FnMut()) -> Result<()>;
        with_no_capture(code: &mut dyn FnMut()) -> Result<()>;
        sync_null_stream() -> Result<()>;
        ignore_captures() -> Result<()>;
        @unsafe is_capturing(stream: Stream) -> Result<bool>;
        virtual_memory() -> Option<&dyn anywarp_hal::VirtualMemory>;
        create_pool() -> Result<Option<Pool>>;
        @unsafe destroy_pool(pool: Pool) -> Result<()>;
        @unsafe trim_pool(pool: Pool) -> Result<()>;
        @unsafe free_ordered(stream: Stream, address: Address) -> Result<()>;
        @unsafe open_to_peer(peer: usize, pool: Option<Pool>) -> Result<bool>;
        @unsafe ipc_name(address: Address) -> Result<IpcName>;
        @unsafe ipc_open(name: &IpcName) -> Result<(Address, usize)>;
        @unsafe ipc_close(address: Address) -> Result<()>;
        @unsafe create_image(image: &anywarp_hal::Image) -> Result<u64>;
        @unsafe destroy_image(image: &anywarp_hal::Image, handle: u64) -> Result<()>;
        @unsafe copy_array(stream: Stream, copy: &anywarp_hal::ArrayCopy) -> Result<()>;
        create_stream(priority: u32) -> Result<Stream>;
        @unsafe check_stream(stream: Stream) -> Result<()>;
        can_upload(src: Address, bytes: usize) -> Direct;
        @unsafe query_stream(stream: Stream) -> Result<bool>;
        @unsafe destroy_capture(capture: Capture) -> Result<()>;
        @unsafe update_graph(graph: Graph, index: usize, command: Command<'_>) -> Result<bool>;
        @unsafe destroy_graph(graph: Graph) -> Result<()>;
        create_event(timing: bool) -> Result<Event>;
        @unsafe query_event(event: Event) -> Result<bool>;
        @unsafe elapsed(start: Event, end: Event) -> Result<f64>;
        @unsafe load_module(image: &[u8]) -> Result<Module>;
        @unsafe unload_module(module: Module) -> Result<()>;
        @unsafe global(module: Module, symbol: &str) -> Result<anywarp_hal::Global>;
        @unsafe allow_shared(function: Function, bytes: u32) -> Result<()>;
        @unsafe occupancy(function: Function, threads: u32, shared: u32) -> Result<u32>;
    }

    fn synchronize(&self) -> Result<()> {
        self.wait("the device", &|| self.0.backend.synchronize())
    }

    fn alloc(&self, kind: MemoryKind, bytes: usize) -> Result<Address> {
        self.allocate(kind, bytes, &|| self.0.backend.alloc(kind, bytes))
    }

    unsafe fn free(&self, kind: MemoryKind, address: Address) -> Result<()> {
        let fields =
            describe("free to the driver", "allocation", format_args!(r#""memory":"{kind:?}""#));
        self.0.on_host(fields, &|| unsafe { self.0.backend.free(kind, address) })
    }

    unsafe fn alloc_ordered(&self, pool: Pool, stream: Stream, bytes: usize) -> Result<Address> {
        self.allocate(MemoryKind::Device, bytes, &|| unsafe {
            self.0.backend.alloc_ordered(pool, stream, bytes)
        })
    }

    unsafe fn destroy_stream(&self, stream: Stream) -> Result<()> {
        self.0.end_stream(stream);
        unsafe { self.0.backend.destroy_stream(stream) }
    }

    unsafe fn execute(&self, stream: Stream, command: Command<'_>) -> Result<()> {
        let fields = match command {
            Command::Launch(Launch { function, grid, block, shared, .. }) => describe(
                &self.name("kernel", function.0),
                "launch",
                format_args!(r#""grid":{grid:?},"block":{block:?},"shared":{shared}"#),
            ),
            Command::Copy { bytes, .. } => of_size("copy", bytes),
            Command::CopyRows { width, height, .. } => of_size("copy", width * height),
            Command::Fill { pattern, count, .. } => of_size("fill", count * pattern.size()),
            Command::Host(_) => describe("callback", "native", format_args!("")),
        };
        self.0.span(stream, fields, &mut || unsafe { self.0.backend.execute(stream, command) })
    }

    unsafe fn upload(
        &self,
        stream: Stream,
        dst: Address,
        src: Address,
        bytes: usize,
    ) -> Result<()> {
        self.0.span(stream, of_size("copy", bytes), &mut || unsafe {
            self.0.backend.upload(stream, dst, src, bytes)
        })
    }

    unsafe fn sync_stream(&self, stream: Stream) -> Result<()> {
        self.wait(&self.stream_name(stream), &|| unsafe { self.0.backend.sync_stream(stream) })
    }

    unsafe fn capture(&self, stream: Stream, code: &mut dyn FnMut()) -> Result<Capture> {
        let capture = &mut || unsafe { self.0.backend.capture(stream, code) };
        self.0.muted(stream, capture).unwrap_or_else(capture)
    }

    unsafe fn create_graph(&self, nodes: &[Node<'_>]) -> Result<Graph> {
        let name = format!("graph of {} nodes", nodes.len());
        let fields = describe(&format!("build a {name}"), "graph", format_args!(""));
        let created = self.0.on_host(fields, &|| unsafe { self.0.backend.create_graph(nodes) });
        created.inspect(|graph| self.set_name("graph", graph.0, name))
    }

    unsafe fn run_graph(&self, stream: Stream, graph: Graph) -> Result<()> {
        let fields = describe(&self.name("graph", graph.0), "graph", format_args!(""));
        self.0.span(stream, fields, &mut || unsafe { self.0.backend.run_graph(stream, graph) })
    }

    unsafe fn destroy_event(&self, event: Event) -> Result<()> {
        lock(&self.0.names).things.remove(&("an event", event.0));
        unsafe { self.0.backend.destroy_event(event) }
    }

    unsafe fn record_event(&self, stream: Stream, event: Event) -> Result<()> {
        self.set_name("an event", event.0, self.stream_name(stream));
        unsafe { self.0.backend.record_event(stream, event) }
    }

    unsafe fn wait_event(&self, stream: Stream, event: Event) -> Result<()> {
        let fields = wait_for(&self.name("an event", event.0));
        self.0.span(stream, fields, &mut || unsafe { self.0.backend.wait_event(stream, event) })
    }

    unsafe fn sync_event(&self, event: Event) -> Result<()> {
        self.wait(&self.name("an event", event.0), &|| unsafe { self.0.backend.sync_event(event) })
    }

    unsafe fn function(&self, module: Module, kernel: &Kernel) -> Result<(Function, FunctionInfo)> {
        let found = unsafe { self.0.backend.function(module, kernel) };
        found.inspect(|(function, _)| self.set_name("kernel", function.0, kernel.name.clone()))
    }
}
