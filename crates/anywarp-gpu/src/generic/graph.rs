//! Builds a native graph from the HAL's nodes, and keeps what updating and launching it takes.

use crate::driver::{Driver, Executable, NativeContext, NativeGraph, NativeNode};
use anywarp_hal::{Capture, Cause, Command, Node, Result, Stream, Work};
use std::marker::PhantomData;

/// Captures a command on a stream of its own.
pub(super) type CaptureCommand<'a> = &'a dyn Fn(Command<'_>) -> Result<Capture>;

/// A graph, and its executable form. It is used and dropped with its context current.
pub(super) struct Prepared<D: Driver> {
    context: NativeContext,
    graph: NativeGraph,
    /// Null only while the graph is being built.
    executable: Executable,
    nodes: Vec<NativeNode>,
    driver: PhantomData<D>,
}

impl<D: Driver> Prepared<D> {
    /// # Safety
    /// `context` is current, and the nodes are as the HAL's `create_graph` asks.
    pub(super) unsafe fn new(
        context: NativeContext,
        nodes: &[Node<'_>],
        capture: CaptureCommand<'_>,
    ) -> Result<Self> {
        // SAFETY: the context is current, and what the nodes' work uses is alive.
        unsafe {
            let (graph, executable) = (D::create_graph()?, Executable(0));
            let mut this = Self { context, graph, executable, nodes: vec![], driver: PhantomData };
            let mut after = Vec::new();
            for node in nodes {
                after.clear();
                after.extend(node.after.iter().map(|&index| this.nodes[index as usize]));
                this.nodes.push(this.add(&after, node.work, capture)?);
            }
            this.executable = D::instantiate(graph)?;
            Ok(this)
        }
    }

    /// # Safety
    /// `after` holds nodes of this graph, and what `work` uses is alive.
    unsafe fn add(
        &self,
        after: &[NativeNode],
        work: Work<'_>,
        capture: CaptureCommand<'_>,
    ) -> Result<NativeNode> {
        // SAFETY: all the handles are alive. A child is copied into the graph, so it can then go.
        unsafe {
            match work {
                Work::Join => D::add_empty_node(self.graph, after),
                Work::Captured(child) => D::add_child(self.graph, after, child).map_err(|error| {
                    error.note(
                        "native work that is recorded can't allocate; give the library a workspace",
                    )
                }),
                Work::Command(command) => D::add_command(self.context, self.graph, after, command)
                    .unwrap_or_else(|| {
                        let child = capture(command)?;
                        let node = D::add_child(self.graph, after, child);
                        let _ = D::destroy_graph(child);
                        node
                    }),
            }
        }
    }

    /// Returns false if the node can't be changed so, and the graph must be built again.
    ///
    /// # Safety
    /// What the command uses is alive, and no other thread is using the graph.
    pub(super) unsafe fn update(&self, index: usize, command: Command<'_>) -> Result<bool> {
        // SAFETY: the node is this graph's, and the command's handles and addresses are alive.
        match unsafe { D::set_command(self.context, self.executable, self.nodes[index], command) } {
            Some(Err(error)) if error.cause() == Cause::Fault => Err(error),
            // Any other refusal calls for a new graph, as when a copy's memory is of another kind.
            result => Ok(matches!(result, Some(Ok(())))),
        }
    }

    /// # Safety
    /// The stream is alive, and the nodes' work is sound to run now.
    pub(super) unsafe fn run(&self, stream: Stream) -> Result<()> {
        // SAFETY: the executable lives as long as `self`, and the stream and the work are valid.
        unsafe { D::launch_graph(stream, self.executable) }
    }
}

impl<D: Driver> Drop for Prepared<D> {
    fn drop(&mut self) {
        // SAFETY: both are ours, and a graph is destroyed only once its work has completed.
        unsafe {
            if self.executable.0 != 0 {
                let _ = D::destroy_executable(self.executable);
            }
            let _ = D::destroy_graph(self.graph);
        }
    }
}
