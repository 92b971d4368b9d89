//! The HAL, on the scripted machine.

use super::Scripted;
use super::graph::{in_turn, shuffled};
use super::machine::{Machine, Work};
use anywarp_hal::*;
use std::sync::{Arc, MutexGuard};

pub(super) struct Open {
    pub(super) device: Scripted,
    pub(super) handle: usize,
}

impl Scripted {
    /// Counts a call, and fails it if the script says so.
    pub(super) fn call(&self, method: &'static str) -> Result<MutexGuard<'_, Machine>> {
        let mut machine = self.machine();
        *machine.calls.entry(method).or_default() += 1;
        if machine.is_faulted {
            return Err(Error::new(Cause::Fault, "an echo of the fault"));
        }
        match machine.failure.take() {
            Some((0, cause)) => {
                machine.is_faulted = cause == Cause::Fault;
                return Err(Error::new(cause, format!("the script failed {method}")));
            }
            later => machine.failure = later.map(|(after, cause)| (after - 1, cause)),
        }
        machine.wander();
        Ok(machine)
    }
}

/// What a command touches and does.
fn work(command: Command<'_>) -> Work {
    let span = |start: Address, bytes: usize, mode| (start..start + bytes as u64, mode);
    let moving = |touches, run: Arc<dyn Fn() + Send + Sync>| Work {
        touches,
        run: Some(run),
        ..Work::default()
    };
    match command {
        Command::Host(job) => Work::host(job),
        Command::Copy { dst, src, bytes } => {
            let [dst, src] = [dst, src].map(|address| Rows { address, pitch: bytes });
            work(Command::CopyRows { dst, src, width: bytes, height: 1 })
        }
        Command::CopyRows { dst, src, width, height } => {
            let row = |rows: Rows, y: usize| rows.address + (y * rows.pitch) as u64;
            let touches = (0..height).flat_map(|y| {
                [span(row(src, y), width, Mode::Read), span(row(dst, y), width, Mode::Write)]
            });
            // SAFETY: the HAL's caller passes rows inside allocations, and the scripted device
            // never gives memory back and runs one command at a time.
            let copy =
                move |y| unsafe { (row(dst, y) as *mut u8).copy_from(row(src, y) as _, width) };
            moving(touches.collect(), Arc::new(move || (0..height).for_each(copy)))
        }
        Command::Fill { dst, pattern, count } => {
            let bytes = match pattern {
                Pattern::U8(value) => value.to_ne_bytes().repeat(count),
                Pattern::U16(value) => value.to_ne_bytes().repeat(count),
                Pattern::U32(value) => value.to_ne_bytes().repeat(count),
            };
            let touches = vec![span(dst, bytes.len(), Mode::Write)];
            // SAFETY: the HAL's caller passes a range inside an allocation, and the scripted device
            // never gives memory back and runs one command at a time.
            moving(
                touches,
                Arc::new(move || unsafe {
                    (dst as *mut u8).copy_from(bytes.as_ptr(), bytes.len())
                }),
            )
        }
        Command::Launch(launch) => {
            let &[dst, src, n, _] = launch.params else { panic!("only `mix` can be launched") };
            // SAFETY: those are the types of `mix`'s parameters.
            let (dst, src, n) = unsafe {
                (
                    dst.cast::<u64>().read_unaligned(),
                    src.cast::<u64>().read_unaligned(),
                    n.cast::<u32>().read_unaligned() as usize,
                )
            };
            // SAFETY: whoever launched `mix` vouched for `n` words at both addresses, and the
            // scripted device runs one command at a time.
            let mix = move |i| unsafe {
                let (dst, src) = ((dst as *mut u32).add(i), (src as *const u32).add(i));
                *dst = (*dst).wrapping_mul(31).wrapping_add(*src).wrapping_add(1);
            };
            let mut touches = vec![span(src, 4 * n, Mode::Read), span(dst, 4 * n, Mode::Write)];
            touches.retain(|_| n > 0);
            Work {
                needs: vec![launch.function.0],
                ..moving(touches, Arc::new(move || (0..n).for_each(mix)))
            }
        }
    }
}

fn full() -> Error {
    Error::new(Cause::OutOfMemory, "the scripted device is full")
}

impl Context for Open {
    fn native(&self) -> usize {
        self.handle
    }

    fn free_memory(&self) -> Result<u64> {
        self.device.call("free_memory").map(|_| self.device.info.total_memory)
    }

    fn synchronize(&self) -> Result<()> {
        self.device.call("synchronize").map(|mut machine| machine.finish_all())
    }

    fn alloc(&self, _: MemoryKind, bytes: usize) -> Result<Address> {
        self.device.call("alloc")?.alloc(bytes).ok_or_else(full)
    }

    unsafe fn free(&self, _: MemoryKind, address: Address) -> Result<()> {
        self.device.call("free")?.free(address);
        let job = self.device.machine().during_free.take();
        job.into_iter().for_each(|job| job());
        Ok(())
    }

    fn create_pool(&self) -> Result<Option<Pool>> {
        Ok(Some(Pool(self.device.call("create_pool")?.create("pool"))))
    }

    unsafe fn destroy_pool(&self, pool: Pool) -> Result<()> {
        self.device.call("destroy_pool").map(|mut machine| machine.destroy(pool.0, "pool"))
    }

    unsafe fn trim_pool(&self, pool: Pool) -> Result<()> {
        self.device.call("trim_pool").map(|mut machine| machine.expect(pool.0, "pool"))
    }

    unsafe fn alloc_ordered(&self, pool: Pool, stream: Stream, bytes: usize) -> Result<Address> {
        let mut machine = self.device.call("alloc_ordered")?;
        machine.expect(pool.0, "pool");
        let address = machine.alloc(bytes).ok_or_else(full)?;
        // Another stream may use it only after this point.
        machine.enqueue(
            stream.0,
            Work {
                touches: vec![(address..address + bytes as u64, Mode::Write)],
                ..Work::default()
            },
        );
        Ok(address)
    }

    unsafe fn free_ordered(&self, _: Stream, address: Address) -> Result<()> {
        self.device.call("free_ordered").map(|mut machine| machine.free(address))
    }

    fn create_stream(&self, _: u32) -> Result<Stream> {
        Ok(Stream(self.device.call("create_stream")?.create("stream")))
    }

    unsafe fn check_stream(&self, stream: Stream) -> Result<()> {
        self.device.call("check_stream").map(|mut machine| machine.expect(stream.0, "stream"))
    }

    unsafe fn destroy_stream(&self, stream: Stream) -> Result<()> {
        self.device.call("destroy_stream").map(|mut machine| machine.destroy(stream.0, "stream"))
    }

    unsafe fn execute(&self, stream: Stream, command: Command<'_>) -> Result<()> {
        self.device.call("execute").map(|mut machine| machine.enqueue(stream.0, work(command)))
    }

    unsafe fn query_stream(&self, stream: Stream) -> Result<bool> {
        let mut machine = self.device.call("query_stream")?;
        let now = machine.now(stream.0);
        Ok(machine.has_reached(&now))
    }

    unsafe fn sync_stream(&self, stream: Stream) -> Result<()> {
        let mut machine = self.device.call("sync_stream")?;
        let now = machine.now(stream.0);
        machine.reach(&now);
        Ok(())
    }

    unsafe fn capture(&self, stream: Stream, code: &mut dyn FnMut()) -> Result<Capture> {
        self.device.call("capture")?.captures.insert(stream.0, Vec::new());
        code();
        let mut machine = self.device.machine();
        let (capture, steps) = (machine.create("capture"), machine.captures.remove(&stream.0));
        machine.captures.insert(capture, steps.unwrap_or_default());
        Ok(Capture(capture))
    }

    unsafe fn destroy_capture(&self, capture: Capture) -> Result<()> {
        self.device.call("destroy_capture").map(|mut machine| machine.destroy(capture.0, "capture"))
    }

    unsafe fn create_graph(&self, nodes: &[Node<'_>]) -> Result<Graph> {
        let mut machine = self.device.call("create_graph")?;
        let step = |node: &Node<'_>| match node.work {
            anywarp_hal::Work::Command(command) => work(command),
            anywarp_hal::Work::Captured(Capture(capture)) => {
                Work { needs: vec![capture], ..in_turn(machine.captures[&capture].clone()) }
            }
            anywarp_hal::Work::Join => Work::default(),
        };
        let nodes = nodes.iter().map(|node| (step(node), node.after.to_vec())).collect();
        let graph = machine.create("graph");
        machine.graphs.insert(graph, nodes);
        Ok(Graph(graph))
    }

    /// Like a real driver's, some nodes can't be updated.
    unsafe fn update_graph(
        &self,
        graph: Graph,
        index: usize,
        command: Command<'_>,
    ) -> Result<bool> {
        let mut machine = self.device.call("update_graph")?;
        machine.expect(graph.0, "graph");
        let can = !matches!(command, Command::CopyRows { .. } | Command::Fill { .. });
        if can {
            machine.graphs.get_mut(&graph.0).unwrap()[index].0 = work(command);
        }
        Ok(can)
    }

    unsafe fn run_graph(&self, stream: Stream, graph: Graph) -> Result<()> {
        let mut machine = self.device.call("run_graph")?;
        let mut run = shuffled(&machine.graphs[&graph.0], machine.calls["run_graph"] as u64);
        run.needs.push(graph.0);
        machine.enqueue(stream.0, run);
        Ok(())
    }

    unsafe fn destroy_graph(&self, graph: Graph) -> Result<()> {
        self.device.call("destroy_graph").map(|mut machine| machine.destroy(graph.0, "graph"))
    }

    fn create_event(&self, _: bool) -> Result<Event> {
        Ok(Event(self.device.call("create_event")?.create("event")))
    }

    unsafe fn destroy_event(&self, event: Event) -> Result<()> {
        self.device.call("destroy_event").map(|mut machine| machine.destroy(event.0, "event"))
    }

    unsafe fn record_event(&self, stream: Stream, event: Event) -> Result<()> {
        let mut machine = self.device.call("record_event")?;
        machine.expect(event.0, "event");
        let now = machine.now(stream.0);
        machine.events.insert(event.0, now);
        Ok(())
    }

    unsafe fn wait_event(&self, stream: Stream, event: Event) -> Result<()> {
        let mut machine = self.device.call("wait_event")?;
        let after = machine.event(event.0);
        machine.enqueue(stream.0, Work { after, ..Work::default() });
        Ok(())
    }

    unsafe fn query_event(&self, event: Event) -> Result<bool> {
        let mut machine = self.device.call("query_event")?;
        let clock = machine.event(event.0);
        Ok(machine.has_reached(&clock))
    }

    unsafe fn sync_event(&self, event: Event) -> Result<()> {
        let mut machine = self.device.call("sync_event")?;
        let clock = machine.event(event.0);
        machine.reach(&clock);
        Ok(())
    }

    unsafe fn elapsed(&self, _: Event, _: Event) -> Result<f64> {
        self.device.call("elapsed").map(|_| 0.0)
    }

    unsafe fn load_module(&self, _: &[u8]) -> Result<Module> {
        Ok(Module(self.device.call("load_module")?.create("module")))
    }

    unsafe fn unload_module(&self, module: Module) -> Result<()> {
        self.device.call("unload_module").map(|mut machine| machine.destroy(module.0, "module"))
    }

    unsafe fn function(&self, module: Module, _: &Kernel) -> Result<(Function, FunctionInfo)> {
        self.device.call("function")?.expect(module.0, "module");
        Ok((
            Function(module.0),
            FunctionInfo { max_threads_per_block: 1024, ..FunctionInfo::default() },
        ))
    }

    unsafe fn global(&self, _: Module, _: &str) -> Result<anywarp_hal::Global> {
        self.device
            .call("global")
            .and(Err(Error::new(Cause::NotFound, "its kernels have no globals")))
    }

    unsafe fn allow_shared(&self, _: Function, _: u32) -> Result<()> {
        self.device.call("allow_shared").map(drop)
    }

    unsafe fn occupancy(&self, _: Function, _: u32, _: u32) -> Result<u32> {
        self.device.call("occupancy").map(|_| 1)
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.device.machine().destroy(self.handle, "context");
    }
}
