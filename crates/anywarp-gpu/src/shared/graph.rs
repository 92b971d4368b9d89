//! Native graphs, and the capture of work for them. All of it runs with the context current, and
//! the duties of the unsafe functions' callers are the seam's.

use super::context::Gpu;
use super::driver::*;
use super::nodes::{NativeExec, NativeGraph, NativeNode, Params};
use super::{call, check, handle, out};
use anywarp_hal::{Capture, Cause, Command, Context as _, Node, Result, Stream, Work};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::null_mut;
use std::sync::{Condvar, Mutex, PoisonError};

/// Keeps captures and waits for the whole context apart: together, the driver fails both.
#[derive(Default)]
pub(super) struct Captures {
    /// How many captures are under way, or if negative, how many waits.
    balance: Mutex<isize>,
    changed: Condvar,
}

impl Captures {
    fn on_side<T>(&self, side: isize, code: impl FnOnce() -> T) -> T {
        let lock = || self.balance.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.changed.wait_while(lock(), |balance| *balance * side < 0);
        *waited.unwrap_or_else(PoisonError::into_inner) += side;
        let result = code();
        *lock() -= side;
        self.changed.notify_all();
        result
    }

    pub(super) fn with_none<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.on_side(-1, wait)
    }

    pub(super) unsafe fn run(&self, stream: Stream, code: &mut dyn FnMut()) -> Result<Capture> {
        let (mut graph, mut ran) = (null_mut(), Ok(()));
        // SAFETY: the caller's duty.
        let ended = self.on_side(1, || unsafe {
            // The mode restricts no thread, so a library may set itself up meanwhile.
            call!(capture_begin(handle(stream.0), CAPTURE_MODE))?;
            ran = catch_unwind(AssertUnwindSafe(code));
            call!(capture_end(handle(stream.0), &mut graph))
        });
        if let Err(panic) = ran {
            if ended.is_ok() {
                // SAFETY: nothing else has it.
                unsafe { graph_destroy(graph) };
            }
            resume_unwind(panic);
        }
        ended.map(|()| Capture(graph as usize))
    }
}

/// A graph, and its executable form.
pub(super) struct Prepared {
    graph: NativeGraph,
    exec: NativeExec,
    nodes: Vec<NativeNode>,
}

impl Prepared {
    pub(super) unsafe fn new(gpu: &Gpu, nodes: &[Node<'_>]) -> Result<Box<Self>> {
        // SAFETY: the caller's duty.
        unsafe {
            let graph = out!(graph_create(0))?;
            let mut this = Box::new(Self { graph, exec: null_mut(), nodes: Vec::new() });
            let mut after = Vec::new();
            for node in nodes {
                after.clear();
                after.extend(node.after.iter().map(|&index| this.nodes[index as usize]));
                this.nodes.push(add(gpu, graph, &after, node.work)?);
            }
            this.exec = out!(graph_instantiate(graph, 0))?;
            Ok(this)
        }
    }

    pub(super) unsafe fn update(
        &self,
        gpu: &Gpu,
        index: usize,
        command: Command<'_>,
    ) -> Result<bool> {
        let Some(params) = Params::of(command) else { return Ok(false) };
        // SAFETY: the caller's duty.
        match unsafe { params.set(self.exec, self.nodes[index], gpu.native) } {
            Err(error) if error.cause() == Cause::Fault => Err(error),
            // The driver refuses, for one, a copy whose memory is now of another kind.
            result => Ok(result.is_ok()),
        }
    }

    pub(super) unsafe fn run(&self, stream: Stream) -> Result<()> {
        // SAFETY: the caller's duty.
        unsafe { call!(graph_launch(self.exec, handle(stream.0))) }
    }
}

unsafe fn add(
    gpu: &Gpu,
    graph: NativeGraph,
    after: &[NativeNode],
    work: Work<'_>,
) -> Result<NativeNode> {
    // SAFETY: the caller's duty. A child is copied into the graph.
    unsafe {
        let add_child = |child: Capture| {
            out!(graph_add_child(graph, after.as_ptr(), after.len(), handle(child.0)))
        };
        let command = match work {
            Work::Command(command) => command,
            Work::Join => return out!(graph_add_empty(graph, after.as_ptr(), after.len())),
            Work::Captured(child) => {
                return add_child(child).map_err(|error| {
                    error.note(
                        "native work that is recorded can't allocate; give the library a workspace",
                    )
                });
            }
        };
        if let Some(params) = Params::of(command) {
            return params.add(graph, after, gpu.native);
        }
        let (stream, mut enqueued) = (gpu.create_stream(0)?, Ok(()));
        let child = gpu.captures.run(stream, &mut || enqueued = gpu.execute(stream, command));
        stream_destroy(handle(stream.0));
        let node = enqueued.and(child.clone()).and_then(add_child);
        child.into_iter().for_each(|child| _ = graph_destroy(handle(child.0)));
        node
    }
}

impl Drop for Prepared {
    fn drop(&mut self) {
        // SAFETY: both are ours, and their work has completed.
        unsafe {
            if !self.exec.is_null() {
                graph_exec_destroy(self.exec);
            }
            graph_destroy(self.graph);
        }
    }
}
