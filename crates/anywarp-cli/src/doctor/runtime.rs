//! The checks of the driver and its libraries: copies, streams, a graph and BLAS.

use super::check::{Check, compare, missing};
use anyhow::Result;
use anywarp::{Access, DeviceSlice, ElementType, Function, Grid, Native, Pitched};
use anywarp::{Source, Stream, Submission, Tensor};
use anywarp_linalg::{BackEnd, Linalg, Routine, Support, support};

pub static CHECKS: [Check; 4] = [
    Check::new("copies", copies),
    Check::new("streams", streams),
    Check::new("graph", graph),
    Check::new("blas", blas),
];

/// Enough that a step which started too early would see some of the old values.
const LEN: usize = 1 << 20;

const MIX: &str = "__global__ void mix(const unsigned* from, unsigned* to) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    to[i] = 31 * to[i] + from[i];
}";

/// A different number for each index.
pub fn scrambled(at: usize) -> u32 {
    (at as u32 + 1).wrapping_mul(0x9e37_79b9).rotate_left(13)
}

/// What the kernel `mix` makes of each element.
fn mixed(to: u32, from: u32) -> u32 {
    to.wrapping_mul(31).wrapping_add(from)
}

fn compile_mix(stream: &Stream) -> Result<Function> {
    Ok(stream.context().compile(Source::text("mix.cu", MIX))?.function("mix")?)
}

fn launch(
    mix: &Function,
    stream: &Stream,
    from: &DeviceSlice<u32>,
    to: &mut DeviceSlice<u32>,
) -> anywarp::Result<Submission> {
    let grid = Grid::new(from.len().min(to.len()) / 256, 256);
    // SAFETY: the grid has no more threads than either buffer has elements, and each touches one.
    unsafe { stream.launch(mix, grid, (from, to)) }
}

fn copies(stream: &Stream) -> Result<()> {
    let values = stream.upload(&Vec::from_iter((0..LEN).map(scrambled)))?;
    compare("an upload and a download", &stream.download(&values)?, scrambled)?;
    compare("a copy on the device", &stream.download(&stream.duplicate(&values)?)?, scrambled)?;

    let mut pinned = stream.context().alloc_pinned(LEN)?;
    stream.copy(&values, &mut pinned)?;
    compare("a copy to pinned memory", &pinned.read()?, scrambled)?;

    let mut halves = stream.alloc_zeros::<u16>(1001)?;
    stream.fill(&mut halves.slice_mut(3..998)?, 0x1234)?;
    let filled = |at| if (3..998).contains(&at) { 0x1234 } else { 0 };
    compare("a fill of a part", &stream.download(&halves)?, filled)?;

    let mut rows = stream.alloc_filled(7, 50 * 13)?;
    let shape = Pitched { width: 11, height: 50, src_pitch: 17, dst_pitch: 13 };
    stream.copy_2d(&values, &mut rows, shape)?;
    let copied = |at| if at % 13 < 11 { scrambled(at / 13 * 17 + at % 13) } else { 7 };
    compare("a copy of rows", &stream.download(&rows)?, copied)
}

/// Each step needs the one before, which is on another stream. There are more streams than ROCm has
/// hardware queues.
fn streams(first: &Stream) -> Result<()> {
    const STEPS: usize = 12;
    let (context, mix) = (first.context(), compile_mix(first)?);
    let streams = (0..6).map(|_| context.new_stream()).collect::<anywarp::Result<Vec<_>>>()?;
    let mut from = first.upload(&Vec::from_iter((0..LEN).map(scrambled)))?;
    let mut to = first.alloc_filled(1, LEN)?;
    let start = first.event()?;
    for stream in streams.iter().cycle().take(STEPS) {
        launch(&mix, stream, &from, &mut to)?;
        std::mem::swap(&mut from, &mut to);
    }
    let expected =
        |at| (0..STEPS).fold((scrambled(at), 1), |(from, to), _| (mixed(to, from), from)).0;
    compare("kernels on six streams in turn", &first.download(&from)?, expected)?;
    Ok(first.event()?.elapsed_since(&start).map(drop)?)
}

/// It has the shapes that ROCm gets wrong: native work on a second branch, and a step with more than
/// four successors.
fn graph(stream: &Stream) -> Result<()> {
    const BRANCHES: u32 = 6;
    let (context, mix) = (stream.context(), compile_mix(stream)?);
    let (mut input, mut root) = (stream.alloc_zeros::<u32>(LEN)?, stream.alloc_zeros(LEN)?);
    let (mut on_host, mut sum) = (context.alloc_pinned::<u32>(LEN)?, stream.alloc_zeros(LEN)?);
    let invert = |native: &Native<'_>| {
        let address = native.address(0);
        // SAFETY: the memory is pinned, has that many elements, and is leased to this step.
        native.run_on_host(move || unsafe {
            let values = std::slice::from_raw_parts_mut(address as *mut u32, LEN);
            values.iter_mut().for_each(|value| *value = !*value);
        })
    };
    let (graph, ()) = stream.record(|r| {
        r.copy(&input, &mut root)?;
        r.copy(&input, &mut on_host)?;
        // SAFETY: the work writes only that buffer, and on the stream that it is lent.
        unsafe { r.submit(&[Access::write(&mut on_host)], invert)?? };
        r.copy(&on_host, &mut sum)?;
        for number in 0..BRANCHES {
            let mut branch = r.alloc_filled(number, LEN)?;
            launch(&mix, r, &root, &mut branch)?;
            launch(&mix, r, &branch, &mut sum)?;
        }
        Ok(())
    })?;
    for replay in 0..3 {
        let value = |at| scrambled(at + replay);
        stream.upload_into(&Vec::from_iter((0..LEN).map(value)), &mut input)?;
        // SAFETY: nothing has been replaced, so each step is as it was recorded.
        unsafe { stream.replay(&graph)? };
        let expected =
            |at| (0..BRANCHES).fold(!value(at), |sum, number| mixed(sum, mixed(number, value(at))));
        compare(
            &format!("replay {replay} of a branching graph"),
            &stream.download(&sum)?,
            expected,
        )?;
    }
    Ok(())
}

/// The numbers are small integers, so the sums are exact in any order.
fn blas(stream: &Stream) -> Result<()> {
    const M: usize = 33;
    const N: usize = 47;
    const K: usize = 65;
    let back_end = BackEnd::of(stream.context().device());
    for routine in [Routine::Scal, Routine::Gemm] {
        if let Support::Missing(why) = support(back_end, routine, ElementType::F32) {
            return Err(missing(why));
        }
    }
    let (linalg, small) = (Linalg::new(stream.context()), |at| (scrambled(at) % 9) as f32 - 4.0);
    let matrix = |rows, columns| -> Result<Tensor<f32>> {
        let values = stream.upload(&Vec::from_iter((0..rows * columns).map(small)))?;
        Tensor::from_buffer(values, &[rows, columns])
            .map_err(|rejected| anywarp::Error::from(rejected).into())
    };
    let (a, b, mut c) = (matrix(M, K)?, matrix(K, N)?, matrix(M, N)?);
    // The library's first call is a recorded one, since setting it up must stay out of the capture.
    let (graph, _) = stream.record(|r| linalg.scal(r, 3.0, &mut *c.as_buffer_mut()?))?;
    // SAFETY: it has no kernel of ours.
    unsafe { stream.replay(&graph)? };
    compare("a recorded scal", &stream.download(&c.as_buffer()?)?, |at| 3.0 * small(at))?;
    linalg.gemm(stream, 2.0, a.view(), b.view(), 1.0, c.view_mut())?;
    let product = |at| (0..K).map(|k| small(at / N * K + k) * small(k * N + at % N)).sum::<f32>();
    compare("gemm", &stream.download(&c.as_buffer()?)?, |at| 2.0 * product(at) + 3.0 * small(at))
}
