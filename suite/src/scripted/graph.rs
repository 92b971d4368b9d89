//! Graphs on the scripted machine. Each run takes the nodes in a new order that the edges allow, so
//! that a missing edge shows.

use super::machine::Work;
use std::sync::Arc;

/// Each node's work, and the nodes that it waits for.
pub(super) type Graph = Vec<(Work, Vec<u32>)>;

/// Several steps as one.
pub(super) fn in_turn(steps: Vec<Work>) -> Work {
    let touches = steps.iter().flat_map(|step| step.touches.clone()).collect();
    let needs = steps.iter().flat_map(|step| step.needs.clone()).collect();
    let run = move || steps.iter().flat_map(|step| &step.run).for_each(|run| run());
    Work { touches, needs, run: Some(Arc::new(run)), ..Work::default() }
}

pub(super) fn shuffled(graph: &Graph, seed: u64) -> Work {
    // A node's time is later than its predecessors', by a step whose scale is random too.
    let (mut random, mut times) = (fastrand::Rng::with_seed(seed), Vec::<u64>::new());
    for (_, after) in graph {
        let (ready, scale) = (after.iter().map(|&at| times[at as usize]).max(), random.u32(..24));
        times.push(ready.unwrap_or(0) + random.u64(1..=1 << scale));
    }
    let mut order: Vec<_> = (0..graph.len()).collect();
    order.sort_by_key(|&at| times[at]);
    in_turn(order.into_iter().map(|at| graph[at].0.clone()).collect())
}
