//! Launches, one by one and in graphs.

use super::compare::{Comparison, compare};
use super::raw::{Addresses, Step};
use super::{Bench, Benchmark, LEN};
use anyhow::{Result, ensure};
use anywarp::{DeviceBuffer, Graph, Grid, Stream, Submission};

const LAUNCHES: usize = 500;
const ROUND_TRIPS: usize = 100;
const NODES: usize = 128;
const REPLAYS: usize = 10;

type Array = DeviceBuffer<f32>;

pub fn all() -> Vec<(String, Benchmark)> {
    let all: [(_, fn(&Bench) -> _); _] = [
        ("launch", launch),
        ("round_trip", |bench| round_trip(bench, |token| token.wait())),
        ("await", |bench| round_trip(bench, pollster::block_on)),
        ("alloc", alloc),
        ("step", step),
        ("graph_chain", |bench| against_graphs(bench, 1)),
        ("graph_wide", |bench| against_graphs(bench, 16)),
        ("graph_chain_vs_launches", |bench| against_launches(bench, 1)),
        ("graph_wide_vs_launches", |bench| against_launches(bench, 16)),
    ];
    all.into_iter().map(|(name, run)| (name.into(), Box::new(run) as _)).collect()
}

impl Bench {
    fn array(&self, value: f32) -> Result<Array> {
        let array = self.stream.alloc_filled(value, LEN)?;
        Ok(self.stream.synchronize().map(|()| array)?)
    }

    /// Two inputs and an output.
    fn arrays(&self) -> Result<(Array, Array, Array, Addresses)> {
        let (a, b, c) = (self.array(1.0)?, self.array(2.0)?, self.array(0.0)?);
        let addresses = [&a, &b, &c].map(|array| array.raw().address());
        Ok((a, b, c, addresses))
    }

    #[inline]
    fn launch(
        &self,
        stream: &Stream,
        a: &Array,
        b: &Array,
        c: &mut Array,
    ) -> anywarp::Result<Submission> {
        // SAFETY: each array has `LEN` elements.
        unsafe { stream.launch(&self.add, Grid::new(1, LEN), (a, b, c, LEN as i32)) }
    }

    fn ours(
        &self,
        count: usize,
        mut step: impl FnMut() -> anywarp::Result<Submission>,
    ) -> Result<()> {
        (0..count).try_for_each(|_| step().map(drop))?;
        Ok(self.stream.synchronize()?)
    }

    fn theirs(&self, count: usize, step: impl Fn(usize) -> Result<()>) -> Result<()> {
        (0..count).try_for_each(step).and(self.raw.synchronize())
    }
}

fn launch(bench: &Bench) -> Result<Comparison> {
    let (a, b, mut c, addresses) = bench.arrays()?;
    let ours = &mut || bench.ours(LAUNCHES, || bench.launch(&bench.stream, &a, &b, &mut c));
    // SAFETY: each array has `LEN` elements, and the other rival has finished with them.
    let raw = &mut || bench.theirs(LAUNCHES, |_| unsafe { bench.raw.launch(addresses) });
    compare(LAUNCHES, &mut [ours, raw])
}

fn round_trip(bench: &Bench, wait: fn(Submission) -> anywarp::Result<()>) -> Result<Comparison> {
    let (a, b, mut c, addresses) = bench.arrays()?;
    let ours = &mut || {
        Ok((0..ROUND_TRIPS)
            .try_for_each(|_| wait(bench.launch(&bench.stream, &a, &b, &mut c)?))?)
    };
    // SAFETY: each array has `LEN` elements, and the other rival has finished with them.
    let once = |_| bench.theirs(1, |_| unsafe { bench.raw.launch(addresses) });
    compare(ROUND_TRIPS, &mut [ours, &mut || (0..ROUND_TRIPS).try_for_each(once)])
}

fn alloc(bench: &Bench) -> Result<Comparison> {
    let (a, b, _, [a_at, b_at, _]) = bench.arrays()?;
    // SAFETY: nothing reads the output.
    let step =
        || bench.launch(&bench.stream, &a, &b, &mut unsafe { bench.stream.alloc_uninit(LEN)? });
    // SAFETY: both inputs have `LEN` elements, and nothing writes them.
    let raw = &mut || bench.theirs(LAUNCHES, |_| unsafe { bench.raw.launch_into_new(a_at, b_at) });
    compare(LAUNCHES, &mut [&mut || bench.ours(LAUNCHES, step), raw])
}

/// A chain of launches as eager code writes it: each into a fresh buffer, with a scalar that changes in
/// one of eight. The raw launches have their buffers ready.
fn step(bench: &Bench) -> Result<Comparison> {
    let (ones, b, c, [at_ones, at_b, at_c]) = bench.arrays()?;
    let (stream, mut turn) = (&bench.stream, 0);
    let mut chain = || {
        turn += 1;
        let add = |from: &Array, len: usize| {
            // SAFETY: each array has `LEN` elements, and the launch writes the first, which alone is used.
            unsafe {
                let mut to = stream.alloc_uninit(LEN)?;
                stream
                    .launch(&bench.add, Grid::new(1, LEN), (from, &ones, &mut to, len as i32))
                    .map(|_| to)
            }
        };
        let len = |at: usize| if at.is_multiple_of(8) { 1 + turn % LEN } else { LEN };
        stream.step(|| (1..NODES).try_fold(add(&ones, len(0))?, |sum, at| add(&sum, len(at))))
    };
    for _ in 0..REPLAYS {
        ensure!(
            stream.download(&chain()?.slice(..1)?)? == [NODES as f32 + 1.0],
            "the step's result is wrong"
        );
    }
    let ours = &mut || bench.ours(REPLAYS, || chain().map(|_| stream.last_submission()));
    // SAFETY: each array has `LEN` elements, and outlives the comparison.
    let launch = |at: usize| unsafe {
        bench.raw.launch([[at_b, at_ones, at_c], [at_c, at_ones, at_b]][at % 2])
    };
    let comparison = compare(REPLAYS, &mut [ours, &mut || bench.theirs(REPLAYS * NODES, launch)]);
    drop((b, c));
    comparison
}

/// Chains of launches, each of which adds one to the result of the one before.
struct Chains {
    /// The recorded launches. The graph also keeps their arrays alive.
    graph: Graph,
    /// The same launches, one chain after another.
    steps: Vec<Step>,
}

impl Chains {
    fn new(bench: &Bench, count: usize) -> Result<Self> {
        let (ones, length, mut steps) = (bench.array(1.0)?, NODES / count, Vec::new());
        let pairs = (0..count).map(|_| Ok([bench.array(0.0)?, bench.array(0.0)?]));
        let mut pairs = pairs.collect::<Result<Vec<_>>>()?;
        let (graph, ()) = bench.stream.record(|recording| {
            for at in 0..NODES {
                let [from, to] = &mut pairs[at / length];
                bench.launch(recording, from, &ones, to)?;
                let addresses = [&*from, &ones, to].map(|array| array.raw().address());
                steps.push((addresses, (at % length > 0).then(|| at as u32 - 1)));
                std::mem::swap(from, to);
            }
            Ok(())
        })?;
        let chains = Self { graph, steps };
        chains.replay(bench)?;
        for [last, _] in &pairs {
            ensure!(
                bench.stream.download(last)? == [NODES as f32 / count as f32 * REPLAYS as f32; LEN],
                "the graph's result is wrong"
            );
        }
        Ok(chains)
    }

    fn replay(&self, bench: &Bench) -> Result<()> {
        // SAFETY: each array has `LEN` elements.
        bench.ours(REPLAYS, || unsafe { bench.stream.replay(&self.graph) })
    }
}

/// Graphs built by hand: with one chain after another, and with the chains' launches in turn.
fn against_graphs(bench: &Bench, count: usize) -> Result<Comparison> {
    let chains = Chains::new(bench, count)?;
    let in_turn = |at: usize| {
        let (addresses, _) = chains.steps[at % count * (NODES / count) + at / count];
        (addresses, at.checked_sub(count).map(|before| before as u32))
    };
    let graphs = [
        bench.raw.graph(&chains.steps)?,
        bench.raw.graph(&Vec::from_iter((0..NODES).map(in_turn)))?,
    ];
    // SAFETY: both graphs are `raw`'s own, `chains` keeps their arrays, and one rival runs at a
    // time.
    let [mut first, mut second] =
        graphs.map(|graph| move || bench.theirs(REPLAYS, |_| unsafe { bench.raw.replay(graph) }));
    compare(REPLAYS, &mut [&mut || chains.replay(bench), &mut first, &mut second])
}

fn against_launches(bench: &Bench, count: usize) -> Result<Comparison> {
    let chains = Chains::new(bench, count)?;
    // SAFETY: `chains` keeps the arrays, of `LEN` elements each, and one rival runs at a time.
    let launch = |at: usize| unsafe { bench.raw.launch(chains.steps[at % NODES].0) };
    compare(
        REPLAYS,
        &mut [&mut || chains.replay(bench), &mut || bench.theirs(REPLAYS * NODES, launch)],
    )
}
