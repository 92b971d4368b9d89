//! What a recording stream does with work in place of submitting it.

use super::Graph;
use super::depend::Dependencies;
use super::node::{Captured, Launch, Node, Use, Work, touch};
use crate::arg::{KernelArg, snapshot};
use crate::memory::Recorded;
use crate::order::Timeline;
use crate::state::{Owner, Resource};
use crate::sync::lock;
use crate::{Context, Error, Function, Grid, RawDeviceBuffer, Result, Stream};
use anywarp_hal::{Command, Mode};
use std::cell::RefCell;
use std::sync::{Arc, Mutex};

/// Nodes are numbered in 32 bits. Memory runs out long before this many.
const MAX_NODES: usize = 1 << 30;

thread_local! {
    /// The recordings whose closures this thread is in.
    static ACTIVE: RefCell<Vec<Arc<Recorder>>> = const { RefCell::new(Vec::new()) };
}

pub(crate) struct Recorder {
    /// The real stream, which allocates for the recording.
    pub(crate) parent: Stream,
    /// Of the native stream on which native work is captured. Nothing is ever submitted to it.
    pub(crate) timeline: Arc<Timeline>,
    capturing: Mutex<()>,
    /// `None` once the recording has ended.
    draft: Mutex<Option<Draft>>,
}

#[derive(Default)]
struct Draft {
    nodes: Vec<Node>,
    dependencies: Dependencies,
    kept: Vec<Owner>,
}

/// Ends a recording when dropped, even by a panic.
struct Active<'a>(&'a Recorder);

impl Drop for Active<'_> {
    fn drop(&mut self) {
        let _ = ACTIVE.try_with(|active| active.borrow_mut().pop());
        // Users' values are dropped outside the lock.
        let _draft = lock(&self.0.draft).take();
    }
}

impl Stream {
    /// Records work as a [`Graph`], which [`replay`](Self::replay) then runs at a fraction of the
    /// cost. Returns that, and what `work` does.
    ///
    /// `work` is lent a stream of its own, which takes launches, copies, fills, uploads, replays and
    /// [`submit`](Self::submit), and runs none of them. So any function that takes a stream can be
    /// recorded, unless it waits: a download, an event, a callback or a wait is an error, after
    /// which the recording can go on. Work on other streams, this one included, runs as usual.
    ///
    /// An upload's elements are copied now. A buffer that is allocated inside exists at once, and may
    /// outlive the graph; until a replay writes it, it holds its first values, or else zeroes. Each
    /// replay gives it those first values again, so allocate beforehand what must carry over.
    ///
    /// ```
    /// # let stream = anywarp::Context::new(&anywarp::Device::best()?)?.default_stream();
    /// let mut x = stream.upload(&[1, 2, 3])?;
    /// let (graph, y) = stream.record(|r| r.duplicate(&x))?;
    /// stream.fill(&mut x, 7)?;
    /// // SAFETY: it has no kernel.
    /// unsafe { stream.replay(&graph)? };
    /// assert_eq!(stream.download(&y)?, [7, 7, 7]);
    /// # Ok::<(), anywarp::Error>(())
    /// ```
    pub fn record<R>(&self, work: impl FnOnce(&Self) -> Result<R>) -> Result<(Graph, R)> {
        let recorder = Recorder::new(self)?;
        let _ = ACTIVE.try_with(|active| active.borrow_mut().push(recorder.clone()));
        let _active = Active(&recorder);
        let value = work(&Self::recording(recorder.clone()))?;
        Ok((recorder.finish()?, value))
    }
}

impl Recorder {
    fn new(stream: &Stream) -> Result<Arc<Self>> {
        let native = stream.state().call(|backend| backend.create_stream(0))?;
        Ok(Arc::new(Self {
            parent: stream.recorder().map_or(stream, |outer| &outer.parent).clone(),
            timeline: stream.state().order.open_idle(native),
            capturing: Mutex::default(),
            draft: Mutex::new(Some(Draft::default())),
        }))
    }

    fn finish(&self) -> Result<Graph> {
        let Draft { mut nodes, dependencies, kept } = lock(&self.draft).take().unwrap_or_default();
        let edges = dependencies.into_edges();
        nodes.resize_with(edges.len(), Node::default);
        Graph::new(self.parent.context(), self.timeline.clone(), nodes, edges, kept)
    }

    /// Fails if the recording has ended, or the device can't be used.
    pub(crate) fn enter(&self) -> Result<()> {
        self.parent.state().enter()?;
        lock(&self.draft).as_ref().map(drop).ok_or_else(ended)
    }

    /// Adds nodes, and returns one more than the last's index, or 0.
    pub(super) fn add(&self, nodes: impl IntoIterator<Item = Node>) -> Result<u64> {
        self.parent.state().enter()?;
        let (mut draft, mut last) = (lock(&self.draft), 0);
        let draft = draft.as_mut().ok_or_else(ended)?;
        for node in nodes {
            if draft.nodes.len() >= MAX_NODES {
                return Err(Error::invalid(format!(
                    "a graph can't have more than {MAX_NODES} nodes"
                )));
            }
            let index = draft.dependencies.add(&node.touches());
            draft.nodes.resize_with(index as usize, Node::default);
            draft.nodes.push(node);
            last = draft.nodes.len() as u64;
        }
        Ok(last)
    }

    /// The arguments have passed their check.
    pub(crate) fn launch(
        &self,
        function: &Function,
        grid: Grid,
        args: &[&dyn KernelArg],
    ) -> Result<u64> {
        let (slots, uses) = snapshot(function, args)?;
        let launch = Launch { function: function.clone(), grid, slots };
        self.add([Node { work: Work::Launch(Box::new(launch)), uses }])
    }

    /// Copies and fills, each side of which lies in one of `buffers`.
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
        buffers: &mut dyn Iterator<Item = (&RawDeviceBuffer, Mode)>,
        code: &mut dyn FnMut(),
    ) -> Result<u64> {
        self.enter()?;
        let state = self.parent.state();
        let capture = state.call(|backend| {
            let _capturing = lock(&self.capturing);
            // SAFETY: the stream is alive and idle, and nobody else is capturing on it.
            unsafe { backend.capture(self.timeline.native, code) }
        })?;
        let uses =
            buffers.map(|(buffer, mode)| Use { buffer: Recorded::new(buffer), mode, align: None });
        self.add([Node {
            work: Work::Native(Arc::new(Captured(state.clone(), capture))),
            uses: uses.collect(),
        }])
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
        self.parent.state().retire(Vec::new(), Resource::Stream(self.timeline.clone(), None));
    }
}

fn ended() -> Error {
    Error::invalid(
        "this stream was lent by `record`, which has returned; use the graph, or a real stream",
    )
}

fn too_early(call: &str) -> Error {
    Error::invalid(format!(
        "can't {call} while recording, since recorded work runs only when the graph is replayed; \
         do it after `record` returns"
    ))
}

/// Fails if this thread is recording work that the host's `call` would seem to wait for, and
/// wouldn't: work on this access, or with none, any in the context.
pub(crate) fn check_not_recorded(
    context: &Context,
    access: Option<(&RawDeviceBuffer, Mode)>,
    call: &str,
) -> Result<()> {
    let holds_up = |draft: &Draft| {
        access.is_none_or(|(buffer, mode)| {
            !buffer.is_empty() && draft.dependencies.holds_up(&touch(buffer, mode))
        })
    };
    let is_recorded = |recorder: &Arc<Recorder>| {
        recorder.parent.context() == context && lock(&recorder.draft).as_ref().is_some_and(holds_up)
    };
    match ACTIVE.try_with(|active| active.borrow().iter().any(is_recorded)) {
        Ok(true) => Err(too_early(call)),
        _ => Ok(()),
    }
}
