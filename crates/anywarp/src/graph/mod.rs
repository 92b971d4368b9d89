//! Recorded work as a dependency graph, and its replay.

mod dot;
mod replace;

use crate::order::{Claim, Key, Timeline};
use crate::recording::{Finished, Node, Nodes, Recorder, Work, lend};
use crate::state::{Owner, Resource};
use crate::sync::lock;
use crate::{Context, Overlap, Result, Stream, Submission};
use anywarp_hal::{self as hal, Mode};
use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

/// The most ranges of one allocation that a replay leases for reading, or for writing. With more,
/// it leases one range that spans them all.
const MAX_RANGES: usize = 32;

/// Work from [`Stream::record`], ready for [`Stream::replay`].
///
/// Each node waits only for the earlier ones whose accesses conflict with its own, so independent
/// work overlaps, except under ROCm. Native work also keeps its order among itself. The graph keeps
/// its buffers and kernels alive, and can be dropped at any time.
pub struct Graph {
    nodes: Vec<Node>,
    /// For each node, the nodes that it waits for.
    edges: Vec<Nodes>,
    /// The values that `keep_alive` was given for native work. A recording that replays this graph
    /// shares it.
    kept: Arc<Mutex<Vec<Owner>>>,
    /// The recording stream's timeline, by which `set_scalar` recognises that stream's tokens.
    origin: Arc<Timeline>,
    /// Where each node is now, by the index in its token. Empty if none has moved.
    moved: Vec<usize>,
    /// Stands for the graph in the lease table. Every replay claims it for writing, which orders
    /// the replays and keeps the native graph until they complete.
    key: Key,
    overlap: Overlap,
    prepared: Mutex<Prepared>,
    context: Context,
}

/// What is derived from the nodes. It catches up with them at the next replay.
#[derive(Default)]
struct Prepared {
    native: Option<hal::Graph>,
    /// The nodes that have changed since the native graph got them.
    changed: BTreeSet<usize>,
    /// What a replay claims. Replacing a buffer empties it, so that it is worked out again.
    claims: Vec<Claim>,
}

impl Graph {
    fn new(stream: &Stream, origin: Arc<Timeline>, recorded: Finished) -> Result<Self> {
        let (Finished { nodes, edges, kept, moved }, context) = (recorded, stream.context());
        let overlap = stream.parent().unwrap_or(stream).timeline().rules.overlap;
        let key = context.state().enter()?.table().add();
        let (kept, context) = (Arc::new(Mutex::new(kept)), context.clone());
        let mut graph = Self {
            nodes,
            edges,
            kept,
            origin,
            moved,
            key,
            overlap,
            prepared: Mutex::default(),
            context,
        };
        graph.choose_starts();
        graph.prepare(&mut lock(&graph.prepared))?;
        Ok(graph)
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Lets each launch start early that waits for one other launch and nothing else.
    fn choose_starts(&mut self) {
        for (index, after) in self.edges.iter().enumerate() {
            let follows_launch =
                matches!(after[..], [before] if self.nodes[before as usize].is_plain_launch());
            if let Work::Launch(launch) = &mut self.nodes[index].work {
                launch.is_early = follows_launch && launch.can_start_early(self.overlap);
            }
        }
    }

    /// Has the next replay build the native graph again.
    fn discard(&self, prepared: &mut Prepared) {
        if let Some(native) = prepared.native.take() {
            let state = self.context.state();
            let replays = state.order.table().pending(self.key);
            state.retire(replays, Resource::Graph(native));
        }
    }

    /// Brings the native graph and the claims up to date.
    fn prepare(&self, prepared: &mut Prepared) -> Result<()> {
        let state = self.context.state();
        while let (Some(native), Some(&index)) = (prepared.native, prepared.changed.first()) {
            let is_updated = lend(&self.nodes[index..=index], |works| match works[0] {
                hal::Work::Command(command) => {
                    // SAFETY: the graph is alive and locked, and the node holds its buffers.
                    state.call(|backend| unsafe { backend.update_graph(native, index, command) })
                }
                _ => Ok(false),
            })?;
            prepared.changed.pop_first();
            if !is_updated {
                self.discard(prepared);
            }
        }
        if prepared.native.is_none() && !self.nodes.is_empty() {
            prepared.changed.clear();
            prepared.native = Some(lend(&self.nodes, |works| {
                let nodes = works.into_iter().zip(&self.edges);
                let nodes: Vec<_> = nodes.map(|(work, after)| hal::Node { work, after }).collect();
                // SAFETY: the nodes hold what their work uses.
                let created = state.call(|backend| unsafe { backend.create_graph(&nodes) });
                created.map_err(|error| error.0.during("can't build the graph"))
            })?);
        }
        if prepared.claims.is_empty() {
            prepared.claims = merge(self.nodes.iter().flat_map(Node::claims));
            prepared.claims.push(Claim::whole(self.key, Mode::Write));
        }
        Ok(())
    }

    fn prepared(&mut self) -> &mut Prepared {
        self.prepared.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Merges claims into a few that cover at least the same bytes.
fn merge(claims: impl Iterator<Item = Claim>) -> Vec<Claim> {
    // Most are repeats. Many of those are caught here, by the last claim to have had the same hash.
    let mut seen = [Claim::NONE; 127];
    let is_new = |claim: &Claim| {
        let hash = claim.key.index().wrapping_add(claim.range.start) % seen.len();
        std::mem::replace(&mut seen[hash], claim.clone()) != *claim
    };
    let mut claims = Vec::from_iter(claims.filter(is_new));
    let group = |claim: &Claim| (claim.key.index(), claim.mode == Mode::Write);
    claims.sort_unstable_by_key(|claim| (group(claim), claim.range.start));
    claims.dedup_by(|next, last| {
        let adjoins = group(next) == group(last) && next.range.start <= last.range.end;
        if adjoins {
            last.range.end = last.range.end.max(next.range.end);
        }
        adjoins
    });
    let mut merged = Vec::new();
    for claims in claims.chunk_by(|a, b| group(a) == group(b)) {
        match claims {
            [first, .., last] if claims.len() > MAX_RANGES => {
                merged.push(Claim { range: first.range.start..last.range.end, ..*first });
            }
            few => merged.extend_from_slice(few),
        }
    }
    merged
}

impl Stream {
    /// Records work as a [`Graph`], which [`replay`](Self::replay) then runs at a fraction of the
    /// cost. Returns that, and what `work` does.
    ///
    /// `work` is lent a stream of its own, which takes launches, copies, fills, uploads, replays
    /// and [`submit`](Self::submit), and runs none of them. So any function that takes a stream can
    /// be recorded, unless it waits: a download, an event, a callback or a wait is an error, after
    /// which the recording can go on. Work on other streams, this one included, runs as usual.
    ///
    /// An upload's elements are copied now. A buffer that is allocated inside exists at once, and
    /// may outlive the graph; until a replay writes it, it holds its first values, or else zeroes.
    /// Each replay gives it those first values again, so allocate beforehand what must carry over. Once it
    /// is dropped, a later one may get its memory.
    ///
    /// A node waits only for the earlier ones that conflict with it, and for these:
    ///
    /// - Launches of a module with writable `__device__` variables keep their order.
    /// - Native work keeps its order among itself, since libraries have state that the runtime can't see.
    /// - Buffers that share memory keep their order. That starts once eight of a length, or 256 KiB, have been dropped.
    ///   If the last of them outlives the recording, two copies in each replay keep its contents.
    /// - A read that spans more than 32 separately used ranges merges them, so later nodes on one of them
    ///   may wait for more than they must.
    ///
    /// An edge that a longer path implies is dropped; in a graph more than 64 branches wide, some may stay.
    ///
    /// After a change, the next replay updates the driver's graph in place. It builds that anew if the change
    /// touches a pitched copy or a cooperative or cluster launch, if a grid becomes empty or stops being so,
    /// or if the driver refuses.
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
        let recorder = Recorder::new(self.context())?;
        let (nodes, value) = recorder.run(|| work(&self.lend_to(recorder.clone())))?;
        Ok((Graph::new(self, recorder.timeline.clone(), nodes)?, value))
    }

    /// Runs a graph, as one submission that is ordered like any other. Replays of one graph never
    /// overlap. A recording stream takes a copy of the graph's nodes as they are now.
    ///
    /// # Safety
    /// Each recorded launch and [`submit`](Self::submit) meets its duties with the buffers' present
    /// contents, and with whatever has been replaced. Where a buffer or its replacement was given
    /// as bytes or as a cast, the two have the same valid values. No replacement that is written is
    /// a buffer that its owner lends only for reading.
    pub unsafe fn replay(&self, graph: &Graph) -> Result<Submission> {
        self.context().check_same(graph.context(), "the graph")?;
        self.state().enter()?;
        if let Some(recorder) = self.recorder() {
            let nodes = graph.nodes.iter().filter(|node| !matches!(node.work, Work::Join));
            self.keep_alive(graph.kept.clone());
            recorder.add(nodes.cloned())?;
            return self.nothing();
        }
        let prepared = &mut *lock(&graph.prepared);
        graph.prepare(prepared)?;
        let Some(native) = prepared.native else { return self.nothing() };
        // SAFETY: the claims cover every node and the graph itself. The caller promises that the
        // recorded work is sound to run with the buffers as they are.
        self.enqueue(&prepared.claims, |backend, stream| unsafe {
            backend.run_graph(stream, native)
        })
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // Captures and kept values must outlive the replays. Buffers and modules can be dropped at
        // once, since they have leases of their own.
        let captures = self.nodes.iter().filter_map(|node| match &node.work {
            Work::Native(captured) => Some(captured.clone()),
            _ => None,
        });
        let rest = Resource::Value(Box::new((
            captures.collect::<Vec<_>>(),
            std::mem::take(&mut self.kept),
        )));
        let native = self.prepared().native.map(Resource::Graph);
        self.context.state().retire_leased(&[self.key], native.into_iter().chain([rest]));
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (nodes, edges) = (self.nodes.len(), self.edges.iter().map(Nodes::len).sum::<usize>());
        write!(f, "Graph({nodes} nodes and {edges} edges on {})", self.context.device().id())
    }
}
