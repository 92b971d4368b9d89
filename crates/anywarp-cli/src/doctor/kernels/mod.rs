//! The checks of kernels. Each has a file of its own, so that one which doesn't compile fails alone.
//!
//! Every kernel takes a number for each thread, and writes rows with a result for each thread.

use super::check::{Check, compare, missing};
use super::runtime::scrambled as input;
use anyhow::Result;
use anywarp::{Grid, Module, Source, Stream};
use half::{bf16, f16};
use std::ops::Range;

pub static CHECKS: [Check; 9] = [
    Check::new("arithmetic", arithmetic),
    Check::new("warps", warps),
    Check::new("barriers", barriers),
    Check::new("atomics", atomics),
    Check::new("half", half),
    Check::new("tables", tables),
    Check {
        name: "printf",
        work: printf,
        prints: &["thread 3: -7 beef 2.50", "thread 200: 8589934592"],
    },
    Check::new("inline-ptx", inline_ptx),
    Check::new("ptx-module", ptx_module),
];

/// The threads of a block and of the grid, as `rows.h` has them.
const BLOCK: usize = 128;
const THREADS: usize = 256;

/// What a row shows, and its value for a thread.
type Row<'a> = (&'static str, &'a dyn Fn(usize) -> u32);

macro_rules! compile {
    ($stream:ident, $file:literal) => {
        $stream.context().compile(
            Source::text($file, include_str!($file)).header("rows.h", include_str!("rows.h")),
        )?
    };
}

fn run(stream: &Stream, module: &Module, rows: &[Row<'_>]) -> Result<()> {
    let inputs = stream.upload(&Vec::from_iter((0..THREADS).map(input)))?;
    let mut outputs = stream.alloc_zeros::<u32>(rows.len() * THREADS)?;
    let grid = Grid::new(THREADS / BLOCK, BLOCK).shared_memory(BLOCK * size_of::<u32>());
    // SAFETY: each kernel here reads one input for each thread, and writes the rows that its check
    // lists.
    unsafe { stream.launch(&module.function("check")?, grid, (&inputs, &mut outputs))? };
    stream.synchronize()?;
    let found = stream.download(&outputs)?;
    let mut rows = rows.iter().zip(found.chunks(THREADS));
    rows.try_for_each(|((what, expected), found)| compare(what, found, expected))
}

/// The aligned group of `size` threads that has this one.
fn group(thread: usize, size: usize) -> Range<usize> {
    thread / size * size..(thread / size + 1) * size
}

/// The thread as far from its block's end as this one is from its start.
fn mirrored(thread: usize) -> usize {
    thread ^ (BLOCK - 1)
}

fn count_odd(threads: Range<usize>) -> u32 {
    threads.map(|thread| input(thread) & 1).sum()
}

fn sum(values: impl Iterator<Item = u32>) -> u32 {
    values.fold(0, u32::wrapping_add)
}

fn arithmetic(stream: &Stream) -> Result<()> {
    let float = |t| (input(t) % 100_000) as f32;
    let rows: [Row<'_>; _] = [
        ("integer division", &|t| input(t) / (t as u32 + 1)),
        ("a 64-bit product", &|t| (u64::from(input(t)).pow(2) >> 29) as u32),
        ("fmaf", &|t| float(t).mul_add(1.1, 0.3).to_bits()),
        ("sqrtf", &|t| float(t).sqrt().to_bits()),
        ("double division", &|t| (f64::from(input(t)) / 7.0).to_bits() as u32),
        ("sinf, to a hundredth", &|t| ((t as f64).sin() * 100.0).round() as i32 as u32),
    ];
    run(stream, &compile!(stream, "arithmetic.cu"), &rows)
}

fn warps(stream: &Stream) -> Result<()> {
    let lanes = stream.context().device().warp_size() as usize;
    let rows: [Row<'_>; _] = [
        ("__shfl_sync", &|t| input(group(t, 32).start + 5)),
        ("__shfl_up_sync", &|t| input(if t % 32 < 3 { t } else { t - 3 })),
        ("a sum by __shfl_xor_sync", &|t| sum(group(t, 32).map(input))),
        ("__ballot_sync", &|t| sum(group(t, 32).map(|lane| (input(lane) & 1) << (lane % 32)))),
        ("__any_sync and __all_sync", &|t| u32::from(t / 32 == 1) + 2 * u32::from(t / 32 != 2)),
        ("a shuffle across the whole warp", &|t| input(t ^ (lanes / 2))),
        ("a ballot of the whole warp", &|t| count_odd(group(t, lanes))),
    ];
    run(stream, &compile!(stream, "warps.cu"), &rows)
}

fn barriers(stream: &Stream) -> Result<()> {
    let after_returns = |t| match group(t, BLOCK) {
        block if t >= block.start + 40 => count_odd(block.start + 40..block.end),
        _ => 0,
    };
    let rows: [Row<'_>; _] = [
        ("static shared memory", &|t| input(mirrored(t))),
        ("dynamic shared memory", &|t| !input(t ^ 77)),
        ("__syncthreads_count", &|t| count_odd(group(t, BLOCK))),
        ("__syncthreads_count after 40 threads have returned", &after_returns),
    ];
    run(stream, &compile!(stream, "barriers.cu"), &rows)
}

/// Each thread acts on one of a row's first eight places, which its input chooses.
fn atomics(stream: &Stream) -> Result<()> {
    let at = |place| (0..THREADS).map(input).filter(move |value| *value as usize % 8 == place);
    let wide = |place| at(place).map(u64::from).sum::<u64>();
    let rows: [Row<'_>; _] = [
        ("atomicAdd", &|place| sum(at(place))),
        ("atomicMax", &|place| at(place).max().unwrap_or(0)),
        ("atomicAdd of floats", &|place| {
            (sum(at(place).map(|value| value % 1000)) as f32).to_bits()
        }),
        ("atomicAdd of 64 bits", &|half| (wide(half / 2) >> (half % 2 * 32)) as u32),
        ("a loop of atomicCAS", &|place| at(place).fold(0, |all, value| all ^ value)),
        ("atomicAdd in shared memory", &|t| sum(group(t, BLOCK).map(input))),
    ];
    run(stream, &compile!(stream, "atomics.cu"), &rows)
}

/// The operands are so short that each result is exact in `f32`, and is rounded only once.
fn half(stream: &Stream) -> Result<()> {
    let (a, b) = (|t| (input(t) % 2048) as f32 / 16.0, |t| (input(t) >> 26) as f32 / 8.0);
    let bits = |value| u32::from(f16::from_f32(value).to_bits());
    let rows: [Row<'_>; _] = [
        ("__hadd", &|t| bits(a(t) + b(t))),
        ("__hmul", &|t| bits(a(t) * b(t))),
        ("__hfma2", &|t| bits(a(t) * b(t) + a(t)) | bits(b(t) * a(t) + b(t)) << 16),
        ("__float2half", &|t| bits((input(t) >> 8) as f32 / 1024.0)),
        ("__hmul of bfloat16", &|t| {
            bf16::from_f32(bf16::from_f32(a(t)).to_f32() * b(t)).to_bits().into()
        }),
    ];
    run(stream, &compile!(stream, "half.cu"), &rows)
}

fn tables(stream: &Stream) -> Result<()> {
    let rows: [Row<'_>; _] = [
        ("a const __device__ table", &|t| (input(t) % 8 + 1).pow(2)),
        ("a __constant__ table", &|t| (input(t) % 4 + 1).pow(3)),
        ("a __device__ variable", &|t| input(t) ^ 0x5a5a),
    ];
    run(stream, &compile!(stream, "tables.cu"), &rows)
}

fn printf(stream: &Stream) -> Result<()> {
    run(stream, &compile!(stream, "printf.cu"), &[("a store after printf", &input)])
}

fn inline_ptx(stream: &Stream) -> Result<()> {
    if stream.context().device().is_cpu()
        && let Some(why) = anywarp_compile::vector::why_not_for_source()
    {
        return Err(missing(format!("on the CPU it takes the vector engine: {why}")));
    }
    let rows: [Row<'_>; _] = [
        ("brev.b32", &|t| input(t).reverse_bits()),
        ("mad.hi.u32", &|t| ((u64::from(input(t)).pow(2) >> 32) as u32).wrapping_add(9)),
        ("shfl.sync.bfly.b32", &|t| input(t ^ 6)),
    ];
    run(stream, &compile!(stream, "inline_ptx.cu"), &rows)
}

fn ptx_module(stream: &Stream) -> Result<()> {
    // SAFETY: the text is well-formed PTX.
    let module = unsafe { stream.context().load(include_bytes!("module.ptx"))? };
    let rows: [Row<'_>; _] = [
        ("shared memory and bar.sync", &|t| input(mirrored(t))),
        ("shfl.sync.bfly.b32", &|t| input(t ^ 1)),
    ];
    run(stream, &module, &rows)
}
