//! Sends a batch to the device: as the graph of the last batch of its shape, patched, or else piece
//! by piece.

use super::batch::Batch;
use super::recent::{Found, Recent};
use super::{Leftovers, MAX_NODES};
use anywarp_hal::{Cause, Context, Graph, Node, Result, Stream, Work};

/// Fewer commands than this are no quicker as a graph.
const MIN_NODES: usize = 4;
/// What a graph weighs besides its nodes, which bounds how many there are.
const OVERHEAD: usize = 16;

/// A graph, and the batch that it runs.
struct Built(Graph, Batch);

#[derive(Default)]
pub(super) struct Graphs {
    known: Recent<Built, MAX_NODES>,
    /// How many batches this step has sent. That is part of a shape, so that two parts of a step
    /// which look alike don't keep patching one graph.
    sent: u64,
    unused: Vec<Built>,
}

impl Graphs {
    /// Enqueues the batch, and leaves it empty. `hold` keeps allocations for as long as the batch
    /// runs, and returns false if one is gone.
    ///
    /// # Safety
    /// The stream is alive, and the batch's work is sound to run on it now.
    pub(super) unsafe fn send(
        &mut self,
        backend: &dyn Context,
        stream: Stream,
        batch: &mut Batch,
        hold: &dyn Fn(&Batch) -> bool,
    ) -> Result<()> {
        // SAFETY: what the batch uses is alive, and the graph is given exactly its work.
        let sent = unsafe {
            match self.graph_of(backend, batch, hold) {
                Ok(Some(graph)) => backend.run_graph(stream, graph),
                Ok(None) => (0..batch.len()).try_for_each(|index| match batch.call(index) {
                    Some(call) => backend.run_graph(stream, call.graph),
                    None => batch.lend(index..index + 1, |works| match works[0] {
                        Work::Command(command) => backend.execute(stream, command),
                        _ => unreachable!("only a call is captured"),
                    }),
                }),
                Err(error) => Err(error),
            }
        };
        batch.clear();
        sent
    }

    /// A graph that runs the batch, which is then exchanged for one of no use. Only a fault is an
    /// error, since the batch can do without a graph.
    ///
    /// # Safety
    /// What the batch uses is alive.
    unsafe fn graph_of(
        &mut self,
        backend: &dyn Context,
        batch: &mut Batch,
        hold: &dyn Fn(&Batch) -> bool,
    ) -> Result<Option<Graph>> {
        if batch.len() < MIN_NODES {
            return Ok(None);
        }
        self.sent += 1;
        let (key, weight) =
            (batch.shape().wrapping_add(self.sent).to_ne_bytes(), batch.len() + OVERHEAD);
        // SAFETY: the graph is ours, what the batch uses is alive, and `hold` says so of the old one.
        match self.known.find(&key, weight, |built| unsafe { built.patch(backend, batch, hold) }) {
            Found::Nothing => return Ok(None),
            Found::Kept(Ok(Some(graph))) => return Ok(Some(graph)),
            Found::Kept(patched) => {
                self.unused.extend(self.known.forget(&key));
                patched?;
            }
            Found::WorthKeeping => {}
        }
        // A graph of memory that is about to be released could never be used again.
        if !hold(batch) {
            return Ok(None);
        }
        let before = Vec::from_iter(0..batch.len() as u32);
        let created = batch.lend(0..batch.len(), |works| {
            let node =
                |(at, &work): (usize, _)| Node { work, after: &before[at.saturating_sub(1)..at] };
            // SAFETY: what the batch uses is alive.
            unsafe { backend.create_graph(&Vec::from_iter(works.iter().enumerate().map(node))) }
        });
        match created {
            Ok(graph) => {
                self.known.keep(&key, Built(graph, std::mem::take(batch)), weight);
                Ok(Some(graph))
            }
            Err(error) if error.cause() == Cause::Fault => Err(error),
            Err(_) => Ok(None),
        }
    }

    pub(super) fn end_step(&mut self, leftovers: &mut Leftovers) {
        self.sent = 0;
        let evicted = self.known.end_step();
        self.give_up(evicted, leftovers);
    }

    pub(super) fn clear(&mut self, leftovers: &mut Leftovers) {
        let all = self.known.clear();
        self.give_up(all, leftovers);
    }

    fn give_up(&mut self, evicted: Vec<Built>, leftovers: &mut Leftovers) {
        for Built(graph, batch) in self.unused.drain(..).chain(evicted) {
            leftovers.graphs.push(graph);
            leftovers.values.push(Box::new(batch));
        }
    }
}

impl Built {
    /// Makes the graph run `batch`, and exchanges that for the old one. Returns `None` if it can't.
    ///
    /// # Safety
    /// What `batch` uses is alive.
    unsafe fn patch(
        &mut self,
        backend: &dyn Context,
        batch: &mut Batch,
        hold: &dyn Fn(&Batch) -> bool,
    ) -> Result<Option<Graph>> {
        let Self(graph, old) = self;
        let changes =
            batch.changes(old).filter(|_| old.allocations == batch.allocations || hold(old));
        let Some(changes) = changes else { return Ok(None) };
        for index in changes {
            let is_patched = batch.lend(index..index + 1, |works| match works[0] {
                // SAFETY: the graph is used under its stream's lock, and both commands' memory is alive.
                Work::Command(command) => unsafe { backend.update_graph(*graph, index, command) },
                _ => Ok(false),
            })?;
            if !is_patched {
                return Ok(None);
            }
        }
        std::mem::swap(old, batch);
        Ok(Some(*graph))
    }
}
