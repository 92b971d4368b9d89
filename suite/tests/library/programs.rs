//! Tests of whole kernels: contention, waiting, the grid's barrier and device globals.

use anywarp::{Context, DeviceBuffer, Grid, Result, Source};

pub const SOURCE: &str = include_str!("kernels/programs.cu");

/// A test, which compiles the source that it is given.
pub type Program = fn(&Context, Source) -> Result<()>;

pub const PROGRAMS: &[(&str, Program)] = &[
    ("contended_atomics_lose_no_update", contended_atomics),
    ("polling_lets_other_warps_run", polling),
    ("returned_lanes_are_not_waited_for", returned_lanes),
    ("grid_sync_orders_blocks", grid_sync),
    ("globals_outlast_a_launch_but_not_a_module", globals),
];

/// Runs a kernel whose one parameter is an output with a word for each of `count` threads at most.
fn words(module: &anywarp::Module, name: &str, count: usize) -> Result<Vec<u32>> {
    let stream = module.context().default_stream();
    let mut out: DeviceBuffer<u32> = stream.alloc_zeros(count)?;
    // SAFETY: each of these kernels writes at an index below its number of threads.
    unsafe { stream.launch(&module.function(name)?, Grid::new(1, count), (&mut out,))? };
    stream.download(&out)
}

fn contended_atomics(context: &Context, source: Source) -> Result<()> {
    const THREADS: u32 = 60 * 256;
    let (stream, contend) =
        (context.default_stream(), context.compile(source)?.function("contend")?);
    let (mut whole, mut real) = (stream.alloc_zeros::<u32>(4)?, stream.alloc_zeros::<f64>(4)?);
    // SAFETY: the kernel changes the four cells of each buffer, through atomics only.
    unsafe { stream.launch(&contend, Grid::new(60, 256), (&mut whole, &mut real))? };

    let largest = (0..THREADS).map(|id| id * 7919 % 10007).max().unwrap();
    let mixed = (0..THREADS).fold(0, |bits, id| bits ^ id.wrapping_pow(3));
    assert_eq!(stream.download(&whole)?, [(0..THREADS).sum(), largest, mixed, THREADS % 1000]);
    assert_eq!(stream.download(&real)?, [0.5, 1.0, 3.0, 1.0].map(|each| each * f64::from(THREADS)));
    Ok(())
}

fn polling(context: &Context, source: Source) -> Result<()> {
    let warps = 256 / context.device().warp_size();
    let order = words(&context.compile(source)?, "take_turns", 256)?;
    assert_eq!(order[..warps as usize], Vec::from_iter((0..warps).rev()));
    Ok(())
}

fn returned_lanes(context: &Context, source: Source) -> Result<()> {
    let votes = words(&context.compile(source)?, "vote_after_returns", 64)?;
    assert_eq!(votes, Vec::from_iter((0..64).map(|id| if id % 32 < 20 { 0xa_aaaa } else { 0 })));
    Ok(())
}

fn grid_sync(context: &Context, source: Source) -> Result<()> {
    const ROUNDS: u32 = 5;
    let rotate = context.compile(source)?.function("rotate_across_blocks")?;
    let blocks = (rotate.occupancy(64, 0)? * context.device().multiprocessors()).min(24);
    let (stream, count) = (context.default_stream(), blocks * 64);
    let mut values = stream.upload(&Vec::from_iter((0..count).map(|id| 100 * id)))?;
    let grid = Grid::new(blocks, 64).cooperative();
    // SAFETY: there is a value for each thread, and the grid's barrier parts reads from writes.
    unsafe { stream.launch(&rotate, grid, (&mut values, ROUNDS as i32))? };
    let expected = (0..count).map(|id| 100 * ((id + 65 * ROUNDS) % count) + ROUNDS);
    assert_eq!(stream.download(&values)?, Vec::from_iter(expected));
    Ok(())
}

fn globals(context: &Context, source: Source) -> Result<()> {
    let module = context.compile(source.clone())?;
    assert_eq!(words(&module, "take_ticket", 3)?, [10, 20, 30]);
    assert_eq!(words(&module, "take_ticket", 3)?, [11, 22, 33]);
    assert_eq!(words(&context.compile(source)?, "take_ticket", 3)?, [10, 20, 30]);
    Ok(())
}
