//! What a recording stream does with work in place of submitting it.

mod depend;
mod node;
mod reach;
mod temporaries;

use crate::arg::{KernelArg, Use, snapshot};
use crate::memory::Recorded;
use crate::order::Timeline;
use crate::pools::Blocks;
use crate::state::{InRecording, Owner, Recording, Resource, State, Touch, too_early};
use crate::sync::lock;
use crate::{Context, Error, Function, Grid, RawDeviceBuffer, Result};
use anywarp_hal::{Command, Mode};
use depend::Dependencies;
use node::{Captured, Launch};
pub(crate) use node::{Node, Work, lend};
pub(crate) use reach::Nodes;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use temporaries::{Rescue, Temporaries};

/// Nodes are numbered in 32 bits. Memory runs out long before this many.
const MAX_NODES: usize = 1 << 30;

pub(crate) struct Recorder {
    context: Context,
    /// The timeline of the native stream on which native work is captured. Nothing is ever
    /// submitted to it.
    pub(crate) timeline: Arc<Timeline>,
    capturing: Mutex<()>,
    /// `None` once the recording has ended.
    draft: Mutex<Option<Draft>>,
}

#[derive(Default)]
struct Draft {
    nodes: Vec<Node>,
    dependencies: Dependencies,
    temporaries: Temporaries,
    kept: Vec<Owner>,
}

impl Draft {
    /// Returns the node's index.
    fn push(&mut self, node: Node) -> usize {
        let index = self.dependencies.add(&node.touches()) as usize;
        self.nodes.resize_with(index, Node::default);
        self.nodes.push(node);
        index
    }

    /// Adds the copies of `rescues`. Returns the new index of each node, or nothing if none has moved.
    fn insert(&mut self, rescues: Vec<Rescue>) -> Vec<usize> {
        if rescues.is_empty() {
            return Vec::new();
        }
        self.dependencies = Dependencies::default();
        let (nodes, mut restores) = (std::mem::take(&mut self.nodes), VecDeque::new());
        for Rescue { save, restore, before } in rescues {
            self.push(save);
            restores.push_back((before, restore));
        }
        let mut places = Vec::new();
        for (at, node) in nodes.into_iter().chain([Node::default()]).enumerate() {
            let due = restores.partition_point(|(before, _)| *before <= at);
            restores.drain(..due).for_each(|(_, restore)| _ = self.push(restore));
            // Joins are made afresh, and no token stands for one.
            places.push(if matches!(node.work, Work::Join) { 0 } else { self.push(node) });
        }
        places
    }
}

/// What a recording holds when it ends.
pub(crate) struct Finished {
    pub(crate) nodes: Vec<Node>,
    /// For each node, the nodes that it waits for.
    pub(crate) edges: Vec<Nodes>,
    /// The values that `keep_alive` was given for native work.
    pub(crate) kept: Vec<Owner>,
    /// Where each node is now, by the index in its token. Empty if none has moved.
    pub(crate) moved: Vec<usize>,
}

/// Ends a recording when dropped, even by a panic.
struct Ending<'a>(&'a Recorder);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        // Users' values are dropped outside the lock.
        let _draft = lock(&self.0.draft).take();
    }
}

impl Recording for Recorder {
    fn holds_up(&self, state: &State, access: Option<&Touch>) -> bool {
        let holds_up =
            |draft: &Draft| access.is_none_or(|touch| draft.dependencies.holds_up(touch));
        std::ptr::eq(&**self.context.state(), state)
            && lock(&self.draft).as_ref().is_some_and(holds_up)
    }
}

impl Recorder {
    pub(crate) fn new(context: &Context) -> Result<Arc<Self>> {
        let native = context.state().call(|backend| backend.create_stream(0))?;
        Ok(Arc::new(Self {
            context: context.clone(),
            timeline: context.state().order.open_idle(native),
            capturing: Mutex::default(),
            draft: Mutex::new(Some(Draft::default())),
        }))
    }

    /// Runs `work` as the whole of the recording.
    pub(crate) fn run<R>(
        self: &Arc<Self>,
        work: impl FnOnce() -> Result<R>,
    ) -> Result<(Finished, R)> {
        let _ending = Ending(self);
        let _in_recording = InRecording::new(self.clone());
        let value = work()?;
        Ok((self.finish()?, value))
    }

    fn finish(&self) -> Result<Finished> {
        let mut draft = lock(&self.draft).take().unwrap_or_default();
        let moved = draft.insert(draft.temporaries.rescues()?);
        let Draft { mut nodes, dependencies, kept, .. } = draft;
        let edges = dependencies.into_edges();
        nodes.resize_with(edges.len(), Node::default);
        Ok(Finished { nodes, edges, kept, moved })
    }

    /// Fails if the recording has ended, or the device can't be used.
    pub(crate) fn enter(&self) -> Result<()> {
        self.context.state().enter()?;
        lock(&self.draft).as_ref().map(drop).ok_or_else(ended)
    }

    /// Adds nodes, and returns one more than the last's index, or 0.
    pub(crate) fn add(&self, nodes: impl IntoIterator<Item = Node>) -> Result<u64> {
        self.context.state().enter()?;
        let (mut draft, mut last) = (lock(&self.draft), 0);
        let draft = draft.as_mut().ok_or_else(ended)?;
        for node in nodes {
            if draft.nodes.len() >= MAX_NODES {
                return Err(Error::invalid(format!(
                    "a graph can't have more than {MAX_NODES} nodes"
                )));
            }
            draft.temporaries.note_uses(&node);
            last = draft.push(node) as u64 + 1;
        }
        Ok(last)
    }

    /// Records a launch whose arguments have passed their check.
    pub(crate) fn launch(
        &self,
        function: &Function,
        grid: Grid,
        args: &[&dyn KernelArg],
        is_raw: bool,
    ) -> Result<u64> {
        let (slots, uses) = snapshot(function, args)?;
        let launch = Launch { function: function.clone(), grid, slots, is_early: false, is_raw };
        self.add([Node { work: Work::Launch(Box::new(launch)), uses }])
    }

    /// Records copies and fills, each side of which lies in one of `buffers`.
    pub(crate) fn commands(
        &self,
        buffers: &[(&RawDeviceBuffer, Mode)],
        commands: &mut dyn Iterator<Item = Command<'_>>,
    ) -> Result<u64> {
        self.add(commands.map(|command| Node::of_command(command, buffers)))
    }

    /// Captures what `code` enqueues on the native stream.
    pub(crate) fn native(
        &self,
        name: &str,
        buffers: &mut dyn Iterator<Item = (&RawDeviceBuffer, Mode)>,
        code: &mut dyn FnMut(),
    ) -> Result<u64> {
        self.enter()?;
        let state = self.context.state();
        let capture = state.call(|backend| {
            let _capturing = lock(&self.capturing);
            // SAFETY: the stream is alive and idle, and nobody else is capturing on it.
            unsafe { backend.capture(self.timeline.native, code) }
        })?;
        let uses =
            buffers.map(|(buffer, mode)| Use { buffer: Recorded::new(buffer), mode, align: None });
        self.add([Node {
            work: Work::Native(Arc::new(Captured(state.clone(), capture, name.into()))),
            uses: uses.collect(),
        }])
    }

    /// The memory of a buffer that was allocated here and has been dropped, or else what `allocate` gives.
    pub(crate) fn allocate(
        &self,
        pool: &Arc<Blocks>,
        bytes: usize,
        allocate: impl FnOnce() -> Result<RawDeviceBuffer>,
    ) -> Result<RawDeviceBuffer> {
        self.context.state().enter()?;
        let reuse = |draft: &mut Draft| draft.temporaries.reuse(pool, bytes, draft.nodes.len());
        let reused = reuse(lock(&self.draft).as_mut().ok_or_else(ended)?);
        if let Some(buffer) = reused {
            return Ok(buffer);
        }
        let buffer = allocate()?;
        if let Some(draft) = lock(&self.draft).as_mut().filter(|_| bytes > 0) {
            draft.temporaries.add(pool, &buffer);
        }
        Ok(buffer)
    }

    /// Gives the value to the graph, or back if the recording has ended.
    pub(crate) fn keep(&self, value: Owner) -> Option<Owner> {
        match &mut *lock(&self.draft) {
            Some(draft) => draft.kept.push(value),
            None => return Some(value),
        }
        None
    }

    /// The error for a call that can't be recorded.
    #[cold]
    pub(crate) fn refusal(&self, call: &str) -> Error {
        self.enter().err().unwrap_or_else(|| too_early(call))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.context.state().retire(Vec::new(), Resource::CapturedStream(self.timeline.native));
    }
}

fn ended() -> Error {
    Error::invalid(
        "this stream was lent by `record`, which has returned; use the graph, or a real stream",
    )
}
