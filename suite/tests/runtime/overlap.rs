//! Launches that start early, and steps, on real devices.
//!
//! Every kernel here stays within the buffers that it is given.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::{compile, one_thread};
use anywarp::arg::{also_writes, bytes, read_only};
use anywarp::{
    Access, Context, Device, DeviceBuffer, Grid, Module, Overlap, Source, Stream, StreamOptions,
};
use anywarp_suite::{Outcome, Suite, device_tests, overlapping_gpu, tests};

pub fn add(suite: &mut Suite) {
    device_tests!(suite; step_follows_its_scalars_buffers_and_grids, any_size_of_shared_memory_is_kept);
    tests!(suite;
        only_launches_that_hide_nothing_run_side_by_side, whatever_follows_waits_for_all_that_ran_side_by_side,
        checker_sees_steps,
    );
}

const KERNELS: &str = r#"
struct Wrapped { int* to; };
__device__ void linger(int cycles) { for (long long start = clock64(); clock64() - start < cycles;) {} }
// These two meet through a flag that the runtime is not told is written.
__global__ void listen(volatile int* flag, int* heard) {
    for (long long start = clock64(); !*flag && clock64() - start < 100000000;) {}
    *heard = *flag;
}
__global__ void call(int* flag, size_t) { *flag = 1; }
__global__ void call_restricted(int* flag, const int* __restrict__ one) { *flag = __ldg(one); }
__global__ void call_wrapped(Wrapped flag) { *flag.to = 1; }
__global__ void call_number(unsigned long long flag) { *(int*)flag = 1; }
__global__ void call_table(const unsigned long long* flags) { *(int*)*flags = 1; }
__global__ void set(int* x, int value, int cycles) { linger(cycles); *x = value; }
__global__ void follow(const int* x, int* y) { *y = *x; }
"#;

/// A stream that is alone in its context, and so has no fences between its launches.
fn alone(overlap: Overlap) -> Outcome<(Stream, Module)> {
    let context = Context::separate(&overlapping_gpu()?)?;
    let module = context.compile(Source::text("overlap.cu", KERNELS))?;
    Ok((context.new_stream_with(StreamOptions::new().overlap(overlap))?, module))
}

fn only_launches_that_hide_nothing_run_side_by_side() -> Outcome {
    for overlap in [Overlap::Off, Overlap::Start, Overlap::Independent] {
        let (stream, module) = alone(overlap)?;
        let listen = module.function("listen")?;
        let names = [
            "call",
            "call",
            "call",
            "call_restricted",
            "call_wrapped",
            "call_number",
            "call_table",
        ];
        for (way, name) in names.into_iter().enumerate() {
            let (mut flag, mut heard) =
                (stream.alloc_zeros::<i32>(1)?, stream.alloc_zeros::<i32>(1)?);
            let (call, address) = (module.function(name)?, flag.raw().address());
            let (one, table) = (stream.upload(&[1])?, stream.upload(&[address])?);
            let mut other = stream.alloc_zeros::<i32>(1)?;
            unsafe {
                stream.launch(&listen, one_thread(), (read_only(&flag), &mut heard))?;
                match way {
                    0 => stream.launch(&call, one_thread(), (read_only(&flag), 5usize)),
                    1 => stream.launch(&call, one_thread(), (&mut flag, 5usize)),
                    2 => stream.launch(
                        &call,
                        one_thread(),
                        (read_only(&flag), 5usize, also_writes(&mut other)),
                    ),
                    3 => stream.launch(&call, one_thread(), (read_only(&flag), &one)),
                    4 => stream.launch(&call, one_thread(), (bytes(&address.to_ne_bytes()),)),
                    5 => stream.launch(&call, one_thread(), (address,)),
                    _ => stream.launch(&call, one_thread(), (&table,)),
                }?;
            }
            let expected = i32::from(way == 0 && overlap == Overlap::Independent);
            assert_eq!(
                (stream.download(&heard)?, stream.download(&flag)?),
                (vec![expected], vec![1]),
                "{overlap:?} {way}"
            );
        }
    }
    Ok(())
}

/// A slow launch has a quick one beside it, and what comes next needs the slow one.
fn whatever_follows_waits_for_all_that_ran_side_by_side() -> Outcome {
    let (stream, module) = alone(Overlap::Independent)?;
    let (set, follow) = (module.function("set")?, module.function("follow")?);
    let mut slow = stream.context().alloc_pinned::<i32>(1)?;
    let (mut quick, mut copy) = (stream.alloc_zeros::<i32>(1)?, stream.alloc_zeros::<i32>(1)?);
    let (graph, _) =
        stream.record(|r| unsafe { r.launch(&follow, one_thread(), (&slow, &mut copy)) })?;
    for value in 1..=140 {
        unsafe {
            stream.launch(&set, one_thread(), (&mut slow, value, 1_000_000))?;
            let last = stream.launch(&set, one_thread(), (&mut quick, value, 0))?;
            let at = slow.raw().address() as *const i32;
            let found = match value % 7 {
                0 => stream
                    .launch(&follow, one_thread(), (&slow, &mut copy))
                    .and_then(|_| stream.download(&copy))?[0],
                1 => stream.replay(&graph).and_then(|_| stream.download(&copy))?[0],
                2 => stream.download(&slow)?[0],
                3 => last.wait().map(|()| at.read_volatile())?,
                4 => stream.event()?.wait().map(|()| at.read_volatile())?,
                5 => {
                    // This records a fence right behind the quick one.
                    while !last.is_complete()? {}
                    at.read_volatile()
                }
                _ => {
                    let found = std::sync::Arc::new(std::sync::OnceLock::new());
                    let (to, at) = (found.clone(), at as usize);
                    let read = move || _ = to.set((at as *const i32).read_volatile());
                    stream.submit(&[Access::read(&slow)], |native| native.run_on_host(read))??;
                    stream.synchronize()?;
                    found.get().copied().unwrap_or(0)
                }
            };
            assert_eq!(found, value, "way {}", value % 7);
        }
    }
    Ok(())
}

/// The prologue reads the low bits of the size.
fn any_size_of_shared_memory_is_kept(device: &Device) -> Outcome {
    let text = "__global__ void next(int last, int* x) {
        extern __shared__ char room[];
        int old = *x;
        for (long long start = clock64(); clock64() - start < 20000;) {}
        ((volatile char*)room)[last] = 1;
        *x = old + ((volatile char*)room)[last];
    }";
    let context = Context::separate(device)?;
    let next = context.compile(Source::text("next.cu", text))?.function("next")?;
    for overlap in [Overlap::Start, Overlap::Independent] {
        let stream = context.new_stream_with(StreamOptions::new().overlap(overlap))?;
        let mut x = stream.alloc_zeros::<i32>(1)?;
        let mut all = |stream: &Stream| {
            let sizes = (1..9).chain(49_149..49_156).chain([device.max_shared_memory() as usize]);
            sizes
                .map(|size| unsafe {
                    stream.launch(
                        &next,
                        one_thread().shared_memory(size),
                        (size as i32 - 1, &mut x),
                    )
                })
                .try_for_each(|token| token.map(drop))
        };
        all(&stream)?;
        (0..4).try_for_each(|_| stream.step(|| all(&stream)))?;
        unsafe { stream.replay(&stream.record(&mut all)?.0)? };
        assert_eq!(stream.download(&x)?, [6 * 16]);
    }
    Ok(())
}

const COUNT: &str = "__global__ void count(const int* from, int by, int* to) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    to[at] = from[at] + by;
}";

fn step_follows_its_scalars_buffers_and_grids(device: &Device) -> Outcome {
    let (stream, module) = compile(device, COUNT)?;
    let count = module.function("count")?;
    let (mut state, mut expected) = (stream.alloc_zeros::<i32>(512)?, vec![0; 512]);
    for round in 0..60 {
        let (blocks, threads) = (1 + round % 7, 1 + round % 64);
        let body = || {
            let add = |x: &DeviceBuffer<i32>, by: i32| {
                let mut sum = stream.duplicate(x)?;
                unsafe {
                    stream
                        .launch(&count, Grid::new(blocks, threads), (x, by, &mut sum))
                        .map(|_| sum)
                }
            };
            let mut x = add(&add(&state, 1)?, round)?;
            stream.upload_into(&[round, -round], &mut x.slice_mut(510..)?)?;
            if round % 11 == 10 {
                assert_eq!(stream.download(&x.slice(511..)?)?, [-round]);
            }
            stream.fill(&mut x.slice_mut(450..451 + round as usize % 50)?, round * 1001)?;
            add(&x, 2).map(|sum| state = sum)
        };
        stream.step(body)?;
        expected[..(blocks * threads) as usize].iter_mut().for_each(|value| *value += 3 + round);
        expected[510..].copy_from_slice(&[round, -round]);
        expected[450..451 + round as usize % 50].fill(round * 1001);
        if round % 3 == 0 {
            assert_eq!(stream.download(&state)?, expected, "{round}");
        }
    }
    Ok(())
}

/// The checker's bounds are patched along with the buffers.
fn checker_sees_steps() -> Outcome {
    anywarp_suite::need_clang()?;
    let (stream, module) =
        compile(&Device::cpu_with(anywarp::CpuOptions::new().check(true))?, COUNT)?;
    let (count, from, mut to) =
        (module.function("count")?, stream.upload(&[1; 8])?, stream.alloc_zeros::<i32>(8)?);
    let mut step = |len: usize| {
        let mut launch =
            || unsafe { stream.launch(&count, Grid::new(1, 8), (&from, 1, to.slice_mut(..len)?)) };
        stream
            .step(|| (0..4).try_for_each(|_| launch().map(drop)))
            .and_then(|()| stream.synchronize())
    };
    (0..5).try_for_each(|_| step(8))?;
    anywarp_suite::assert_fails(step(7), anywarp::ErrorKind::DeviceFault, &["count"]);
    Ok(())
}
