//! Builds a native graph from the HAL's nodes, and keeps what updating and launching it takes.

use crate::driver::{Driver, Executable, NativeContext, NativeGraph, NativeNode};
use anywarp_hal::{Capture, Cause, Command, Node, Result, Stream, Work};
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

/// Captures a command on a stream of its own.
pub(super) type CaptureCommand<'a> = &'a dyn Fn(Command<'_>) -> Result<Capture>;

/// The HAL's graph: one native graph, or under [`Driver::GRAPH_LIMITS`] several that run in turn.
/// It is used and dropped with its context current.
pub(super) struct Prepared<D: Driver>(Vec<Part<D>>);

impl<D: Driver> Prepared<D> {
    const NODES_PER_PART: usize = match D::GRAPH_LIMITS {
        Some(limits) => limits.nodes,
        None => usize::MAX,
    };

    /// # Safety
    /// `context` is current, and the nodes are as the HAL's `create_graph` asks.
    pub(super) unsafe fn new(
        context: NativeContext,
        nodes: &[Node<'_>],
        capture: CaptureCommand<'_>,
    ) -> Result<Self> {
        static BUILDING: Mutex<()> = Mutex::new(());
        let _alone =
            D::GRAPH_LIMITS.map(|_| BUILDING.lock().unwrap_or_else(PoisonError::into_inner));
        // SAFETY: the context is current, and there are several parts only if each is a chain.
        let part = |nodes| unsafe { Part::new(context, nodes, capture) };
        nodes.chunks(Self::NODES_PER_PART).map(part).collect::<Result<_>>().map(Self)
    }

    /// Returns false if the node can't be changed so, and the graph must be built again.
    ///
    /// # Safety
    /// What the command uses is alive.
    pub(super) unsafe fn update(&mut self, index: usize, command: Command<'_>) -> Result<bool> {
        let part = &mut self.0[index / Self::NODES_PER_PART];
        part.updates += 1;
        if D::GRAPH_LIMITS.is_some_and(|limits| part.updates > limits.updates) {
            return Ok(false);
        }
        let node = part.nodes[index % Self::NODES_PER_PART];
        // SAFETY: the node is this part's, and the command's handles and addresses are alive.
        match unsafe { D::set_command(part.context, part.executable, node, command) } {
            Some(Err(error)) if error.cause() == Cause::Fault => Err(error),
            // Any other refusal calls for a new graph, as when a copy's memory is of another kind.
            result => Ok(matches!(result, Some(Ok(())))),
        }
    }

    /// # Safety
    /// The stream is alive, and the nodes' work is sound to run now.
    pub(super) unsafe fn run(&self, stream: Stream) -> Result<()> {
        // SAFETY: the executables live as long as `self`, and the stream and the work are valid.
        self.0.iter().try_for_each(|part| unsafe { D::launch_graph(stream, part.executable) })
    }
}

/// A native graph, and its executable form.
struct Part<D: Driver> {
    context: NativeContext,
    graph: NativeGraph,
    /// Null only while the graph is being built.
    executable: Executable,
    nodes: Vec<NativeNode>,
    updates: usize,
    driver: PhantomData<D>,
}

impl<D: Driver> Part<D> {
    /// # Safety
    /// `context` is current, and the nodes are as the HAL's `create_graph` asks, or if the driver
    /// has limits, a run of such nodes.
    unsafe fn new(
        context: NativeContext,
        nodes: &[Node<'_>],
        capture: CaptureCommand<'_>,
    ) -> Result<Self> {
        // SAFETY: the context is current, and what the nodes' work uses is alive.
        unsafe {
            let (graph, executable) = (D::create_graph()?, Executable(0));
            let mut this =
                Self { context, graph, executable, nodes: vec![], updates: 0, driver: PhantomData };
            let mut after = Vec::new();
            for node in nodes {
                after.clear();
                match D::GRAPH_LIMITS {
                    // A node waits only for earlier ones, so a chain has every edge.
                    Some(_) => after.extend(this.nodes.last()),
                    None => after.extend(node.after.iter().map(|&at| this.nodes[at as usize])),
                }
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
}

impl<D: Driver> Drop for Part<D> {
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
