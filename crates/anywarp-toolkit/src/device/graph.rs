//! Work, and graphs of it.
//!
//! A launch of a graph submits its nodes to one stream, each after those that it depends on.

use super::{Queue, Session};
use crate::abi::*;
use crate::handle::{Handle, Object};
use crate::status::{Result, Status, ensure, valid};
use anywarp::Stream;
use anywarp_pool::sync::lock;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

type Enqueue = dyn Fn(&Session, &Stream) -> Result + Send + Sync;

/// Something for a stream to do, now or at each launch of a graph. Its arguments have been checked.
#[derive(Clone)]
pub(crate) struct Work {
    kind: cudaGraphNodeType,
    enqueue: Arc<Enqueue>,
    /// Whether it reads or writes memory that the host can.
    pub(super) is_seen_by_host: bool,
}

impl Work {
    pub(crate) fn new(
        kind: cudaGraphNodeType,
        enqueue: impl Fn(&Session, &Stream) -> Result + Send + Sync + 'static,
    ) -> Self {
        Self { kind, enqueue: Arc::new(enqueue), is_seen_by_host: false }
    }

    pub(crate) fn nothing() -> Self {
        Self::new(cudaGraphNodeTypeEmpty, |_, _| Ok(()))
    }

    pub(crate) fn on_host(call: impl Fn() + Copy + Send + Sync + 'static) -> Self {
        Self::new(cudaGraphNodeTypeHost, move |_, stream| Ok(stream.callback(call).map(drop)?))
    }

    pub(crate) fn calling(function: cudaHostFn_t, data: Pointer) -> Result<Self> {
        let function = function.ok_or(cudaErrorInvalidValue)?;
        // SAFETY: the program has asked for this call, on another thread.
        Ok(Self::on_host(move || unsafe { function(data) }))
    }

    pub(super) fn seen_by_host(self, is_seen_by_host: bool) -> Self {
        Self { is_seen_by_host, ..self }
    }

    pub(crate) fn run(&self, session: &Session, stream: &Stream) -> Result {
        (self.enqueue)(session, stream)
    }
}

#[derive(Clone)]
struct Node {
    work: Work,
    after: BTreeSet<usize>,
}

#[derive(Default)]
pub(crate) struct Graph {
    nodes: Mutex<Vec<Node>>,
    /// The handles of the first nodes, as far as the program has asked for them.
    handles: Mutex<Vec<cudaGraphNode_t>>,
}

/// A node, by its graph and its place there.
pub(crate) struct NodeRef(Weak<Graph>, usize);

/// A graph that is ready to launch.
pub(crate) struct Executable {
    origin: Weak<Graph>,
    nodes: Mutex<Vec<Node>>,
    order: Vec<usize>,
    /// The stream of the last launch, since launches never overlap.
    last: Mutex<Option<Stream>>,
}

impl Object for Graph {
    const UNKNOWN: Status = cudaErrorInvalidValue;
}

impl Object for NodeRef {
    const UNKNOWN: Status = cudaErrorInvalidValue;
}

impl Object for Executable {
    const UNKNOWN: Status = cudaErrorInvalidValue;
}

impl Drop for Graph {
    fn drop(&mut self) {
        lock(&self.handles).iter().for_each(|it| _ = it.take());
    }
}

impl Graph {
    pub(super) fn add(&self, work: Work, after: Vec<usize>) -> usize {
        let mut nodes = lock(&self.nodes);
        nodes.push(Node { work, after: after.into_iter().collect() });
        nodes.len() - 1
    }

    pub(crate) fn len(&self) -> usize {
        lock(&self.nodes).len()
    }

    pub(crate) fn handle_of(self: &Arc<Self>, index: usize) -> cudaGraphNode_t {
        let mut handles = lock(&self.handles);
        let new = (handles.len()..=index).map(|it| Handle::new(NodeRef(Arc::downgrade(self), it)));
        handles.extend(new);
        handles[index]
    }

    fn index_of(&self, node: cudaGraphNode_t) -> Result<usize> {
        node.get().and_then(|it| valid(std::ptr::eq(it.0.as_ptr(), self)).map(|()| it.1))
    }

    pub(crate) fn add_after(
        self: &Arc<Self>,
        work: Work,
        after: &[cudaGraphNode_t],
    ) -> Result<cudaGraphNode_t> {
        let after = after.iter().map(|&it| self.index_of(it)).collect::<Result<_>>()?;
        Ok(self.handle_of(self.add(work, after)))
    }

    pub(crate) fn join(&self, from: cudaGraphNode_t, to: cudaGraphNode_t) -> Result {
        let (from, to) = (self.index_of(from)?, self.index_of(to)?);
        valid(from != to && lock(&self.nodes)[to].after.insert(from))
    }

    pub(crate) fn duplicate(&self) -> Self {
        Self { nodes: Mutex::new(lock(&self.nodes).clone()), handles: Mutex::default() }
    }

    /// It fails if the graph has a cycle.
    pub(crate) fn instantiate(self: &Arc<Self>) -> Result<Executable> {
        let nodes = lock(&self.nodes).clone();
        let mut waits = Vec::from_iter(nodes.iter().map(|it| it.after.len()));
        let mut followers = vec![Vec::new(); nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            node.after.iter().for_each(|&earlier| followers[earlier].push(index));
        }
        let mut ready = BTreeSet::from_iter((0..nodes.len()).filter(|&it| waits[it] == 0));
        let mut order = Vec::new();
        while let Some(index) = ready.pop_first() {
            order.push(index);
            for &later in &followers[index] {
                waits[later] -= 1;
                ready.extend((waits[later] == 0).then_some(later));
            }
        }
        valid(order.len() == nodes.len())?;
        Ok(Executable {
            origin: Arc::downgrade(self),
            nodes: nodes.into(),
            order,
            last: None.into(),
        })
    }
}

fn replace(nodes: &Mutex<Vec<Node>>, index: usize, work: Work) -> Result {
    let mut nodes = lock(nodes);
    let node = nodes.get_mut(index).filter(|it| it.work.kind == work.kind);
    node.map(|it| it.work = work).ok_or(cudaErrorInvalidValue)
}

impl NodeRef {
    fn graph(&self) -> Result<Arc<Graph>> {
        self.0.upgrade().ok_or(cudaErrorInvalidValue)
    }

    pub(crate) fn kind(&self) -> Result<cudaGraphNodeType> {
        Ok(lock(&self.graph()?.nodes)[self.1].work.kind)
    }

    pub(crate) fn replace(&self, work: Work) -> Result {
        replace(&self.graph()?.nodes, self.1, work)
    }
}

impl Executable {
    /// A launch of it as it is now.
    pub(crate) fn work(self: Arc<Self>) -> Work {
        let nodes = lock(&self.nodes);
        let steps = Vec::from_iter(self.order.iter().map(|&it| nodes[it].work.clone()));
        drop(nodes);
        Work::new(cudaGraphNodeTypeGraph, move |session, stream| {
            let mut last = lock(&self.last);
            if let Some(earlier) = last.replace(stream.clone()).filter(|it| it != stream) {
                stream.wait_for(&earlier.event()?)?;
            }
            steps.iter().try_for_each(|it| it.run(session, stream))
        })
    }

    pub(crate) fn replace(&self, node: &NodeRef, work: Work) -> Result {
        valid(node.0.ptr_eq(&self.origin))?;
        replace(&self.nodes, node.1, work)
    }

    /// Takes another graph's work, if that has the same shape.
    pub(crate) fn update(&self, graph: &Graph) -> cudaGraphExecUpdateResult {
        let (mut own, new) = (lock(&self.nodes), lock(&graph.nodes));
        if !own.iter().map(|it| &it.after).eq(new.iter().map(|it| &it.after)) {
            return cudaGraphExecUpdateErrorTopologyChanged;
        }
        if !own.iter().map(|it| it.work.kind).eq(new.iter().map(|it| it.work.kind)) {
            return cudaGraphExecUpdateErrorNodeTypeChanged;
        }
        own.clone_from(&new);
        cudaGraphExecUpdateSuccess
    }
}

/// A graph that streams are adding to.
pub(super) struct Capture {
    pub(super) graph: Arc<Graph>,
    pub(super) number: u64,
    /// The address of the queue that began it.
    origin: usize,
    is_spoiled: AtomicBool,
    has_ended: AtomicBool,
}

impl Capture {
    pub(super) fn new(origin: &Queue) -> Arc<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(1);
        let (graph, is_spoiled, has_ended) = Default::default();
        let (number, origin) = (COUNT.fetch_add(1, Relaxed), std::ptr::from_ref(origin) as usize);
        Arc::new(Self { graph, number, origin, is_spoiled, has_ended })
    }

    pub(super) fn began_on(&self, queue: &Queue) -> bool {
        self.origin == std::ptr::from_ref(queue) as usize
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended.load(Relaxed)
    }

    pub(super) fn spoil(&self) {
        self.is_spoiled.store(true, Relaxed);
    }

    pub(super) fn spoiled_by(&self, status: Status) -> Status {
        self.spoil();
        status
    }

    pub(super) fn check(&self) -> Result {
        ensure(!self.is_spoiled.load(Relaxed), cudaErrorStreamCaptureInvalidated)
    }

    /// Ends it. Every node must lead to `last`, the nodes that the first stream has come to.
    pub(super) fn finish(&self, last: &[usize]) -> Result<Arc<Graph>> {
        self.has_ended.store(true, Relaxed);
        self.check()?;
        let nodes = lock(&self.graph.nodes);
        let followed = BTreeSet::from_iter(nodes.iter().flat_map(|it| &it.after).chain(last));
        ensure(followed.len() == nodes.len(), cudaErrorStreamCaptureUnjoined)?;
        Ok(self.graph.clone())
    }
}
