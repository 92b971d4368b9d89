//! The cost of submitting work.

use crate::ROUNDS;
use crate::raw::{Raw, ok};
use crate::{Bench, KERNELS, LEN, Lane, Result};
use anywarp::Grid;
use anywarp_cuda_sys::driver::*;
use anywarp_timing::Plan;
use cudarc::driver::{CudaContext, CudaStream, LaunchConfig, PushKernelArg};
use std::sync::{Arc, Barrier};

const COUNT: usize = 500;

fn raw_batch(raw: Raw, addresses: [u64; 3]) {
    (0..COUNT).for_each(|_| raw.launch(addresses));
    raw.synchronize();
}

fn our_batch(bench: &Bench, lane: &mut Lane) {
    (0..COUNT).for_each(|_| drop(lane.launch(&bench.add)));
    lane.stream.synchronize().unwrap();
}

fn cudarc_batch(context: &Arc<CudaContext>, stream: Arc<CudaStream>) -> Result<impl FnMut()> {
    let add = context.load_module(cudarc::nvrtc::compile_ptx(KERNELS)?)?.load_function("add")?;
    let (a, b, mut c) = (
        stream.alloc_zeros::<f32>(LEN)?,
        stream.alloc_zeros::<f32>(LEN)?,
        stream.alloc_zeros::<f32>(LEN)?,
    );
    let config =
        LaunchConfig { grid_dim: (1, 1, 1), block_dim: (LEN as u32, 1, 1), shared_mem_bytes: 0 };
    Ok(move || {
        for _ in 0..COUNT {
            // SAFETY: each buffer has `LEN` elements.
            unsafe {
                stream
                    .launch_builder(&add)
                    .arg(&a)
                    .arg(&b)
                    .arg(&mut c)
                    .arg(&(LEN as i32))
                    .launch(config)
            }
            .unwrap();
        }
        stream.synchronize().unwrap();
    })
}

pub fn one_stream(bench: &Bench) -> Result {
    let mut lane = Lane::new(bench)?;
    let (raw, addresses) = (Raw::new(&lane.stream, &bench.add), lane.addresses());
    let (plain, tracked) = (CudaContext::new(0)?, CudaContext::new(0)?);
    Plan::new(ROUNDS, COUNT).compare(&mut [
        ("raw", &mut || raw_batch(raw, addresses)),
        ("anywarp", &mut || our_batch(bench, &mut lane)),
        ("cudarc, default stream", &mut cudarc_batch(&plain, plain.default_stream())?),
        ("cudarc, a stream of its own", &mut cudarc_batch(&tracked, tracked.new_stream()?)?),
    ]);
    assert_eq!(lane.stream.download(&lane.c)?, [3.0; LEN]);
    Ok(())
}

/// Launches on one stream while another is in use, and has read the same inputs.
pub fn several_streams(bench: &Bench) -> Result {
    let (mut lane, mut other) = (Lane::new(bench)?, Lane::new(bench)?);
    // SAFETY: each buffer has `LEN` elements.
    unsafe {
        other.stream.launch(
            &bench.add,
            Grid::new(1, LEN),
            (&lane.a, &lane.b, &mut other.c, LEN as i32),
        )?
    };
    let (raw, addresses) = (Raw::new(&lane.stream, &bench.add), lane.addresses());
    Plan::new(ROUNDS, COUNT).compare(&mut [
        ("raw", &mut || raw_batch(raw, addresses)),
        ("anywarp", &mut || our_batch(bench, &mut lane)),
    ]);
    Ok(())
}

/// Two streams write the same buffer in turn.
pub fn ping_pong(bench: &Bench) -> Result {
    let (mut lane, mut other) = (Lane::new(bench)?, bench.context.new_stream()?);
    let (raws, addresses) =
        ([&lane.stream, &other].map(|stream| Raw::new(stream, &bench.add)), lane.addresses());
    let mut events = [std::ptr::null_mut(); 2];
    // SAFETY: the pointers are to locals.
    events
        .iter_mut()
        .for_each(|event| ok(unsafe { cuEventCreate(event, CU_EVENT_DISABLE_TIMING.0) }));
    Plan::new(ROUNDS, COUNT).compare(&mut [
        ("raw", &mut || {
            for (own, other) in (0..COUNT).map(|turn| (turn % 2, 1 - turn % 2)) {
                // SAFETY: the streams and events are alive.
                unsafe {
                    ok(cuStreamWaitEvent(raws[own].stream, events[other], 0));
                    raws[own].launch(addresses);
                    ok(cuEventRecord(events[own], raws[own].stream));
                }
            }
            raws[1].synchronize();
        }),
        ("anywarp", &mut || {
            for _ in 0..COUNT {
                lane.launch(&bench.add);
                std::mem::swap(&mut lane.stream, &mut other);
            }
            other.synchronize().unwrap();
        }),
    ]);
    Ok(())
}

pub fn eight_threads(bench: &Bench) -> Result {
    let lanes =
        std::cell::RefCell::new((0..8).map(|_| Lane::new(bench)).collect::<Result<Vec<_>>>()?);
    let together = |work: &(dyn Fn(&mut Lane) + Sync)| {
        let start = &Barrier::new(8);
        let mut lanes = lanes.borrow_mut();
        std::thread::scope(|scope| {
            for lane in lanes.iter_mut() {
                scope.spawn(move || {
                    start.wait();
                    work(lane);
                });
            }
        });
    };
    Plan::new(ROUNDS, 8 * COUNT).compare(&mut [
        ("raw", &mut || {
            together(&|lane| raw_batch(Raw::new(&lane.stream, &bench.add), lane.addresses()))
        }),
        ("anywarp", &mut || together(&|lane| our_batch(bench, lane))),
    ]);
    Ok(())
}
