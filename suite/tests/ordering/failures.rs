//! Fails each call of the back end in turn, under a program that uses every feature.

use crate::{compile_mix, launch_mix};
use anywarp::{
    Access, ConflictPolicy, DeviceBuffer, Grid, Pitched, RawDeviceBuffer, Stream, StreamOptions,
    Tensor,
};
use anywarp_hal::Cause;
use anywarp_suite::scripted::Scripted;
use anywarp_suite::{Outcome, Suite, eventually};

pub fn add(suite: &mut Suite) {
    for cause in [Cause::Driver, Cause::OutOfMemory, Cause::Fault] {
        suite.test(&format!("failures::each_call_fails_in_turn::{cause:?}"), move || {
            each_call_fails_in_turn(cause)
        });
    }
}

fn each_call_fails_in_turn(cause: Cause) -> Outcome {
    let mut errors = 0;
    for after in 0.. {
        let device = Scripted::default();
        device.wander(after as u64);
        device.fail(after, cause);
        errors += usize::from(everything(&device).is_err());
        // What was refused is leaked, so the end shows only as the count coming to rest.
        let mut history = Vec::new();
        eventually(|| {
            history.push(device.live());
            history.ends_with(&[0]) || history.ends_with(&[device.live(); 100])
        });
        assert_eq!(device.breaches(), [""; 0], "with call {after} failing");
        if !device.has_failed()
            && eventually(|| device.live() == 0 || device.has_failed())
            && !device.has_failed()
        {
            assert!(
                after > 100 && errors > 40,
                "only {after} calls were made, and {errors} gave errors"
            );
            return Ok(());
        }
    }
    unreachable!()
}

/// A step that fails doesn't stop the ones that can do without it.
fn everything(device: &Scripted) -> anywarp::Result<()> {
    let context = device.context()?;
    let (mix, pool) = (compile_mix(&context)?, context.new_pool()?);
    let (a, b) =
        (context.default_stream(), context.new_stream_with(StreamOptions::new().priority(1))?);
    // SAFETY: the owner keeps the stream alive.
    let borrowed =
        unsafe { Stream::from_raw(&context, b.as_raw(), ConflictPolicy::Wait, b.clone())? };
    let (x, mut y) = (a.upload(&[1u32; 64])?, b.alloc_zeros_in::<u32>(&pool, 64)?);
    let (mut pinned, mut managed) =
        (context.alloc_pinned::<u32>(64)?, context.alloc_managed::<u32>(64)?);
    let (unpooled, mut wide) = (a.alloc_unpooled::<u32>(64)?, a.alloc_zeros::<u64>(2000)?);
    a.synchronize()?;
    // SAFETY: the owner keeps the bytes allocated, and nothing is pending on them.
    let mut lent = unsafe {
        DeviceBuffer::<u32>::from_raw(RawDeviceBuffer::from_raw_parts(
            &context,
            unpooled.raw().address(),
            256,
            unpooled,
        )?)?
    };
    let start = a.event()?;
    let shape = Pitched { width: 4, height: 4, src_pitch: 8, dst_pitch: 16 };
    let steps = [
        launch_mix(&mix, &a, &x, &mut y, 0).map(drop),
        launch_mix(&mix, &b, &y, &mut lent, 0).map(drop),
        // SAFETY: both buffers have 64 elements.
        unsafe {
            a.launch(
                &mix,
                Grid::new(1, 32).shared_memory(1 << 16).cooperative(),
                (&mut managed, &lent, 64u32, 0u32),
            )
        }
        .map(drop),
        borrowed.copy(&managed, &mut pinned).map(drop),
        pinned.write().map(drop),
        b.fill(&mut wide, 1 << 40).map(drop),
        a.copy_2d(&pinned, &mut y, shape).map(drop),
        // SAFETY: the job touches nothing.
        unsafe { b.submit(&[Access::write(&mut y)], |native| native.run_on_host(|| ())) }.flatten(),
        a.callback(|| ()).and_then(pollster::block_on),
        b.wait_for(&start).and_then(|_| b.event()?.elapsed_since(&start)).map(drop),
        a.download_async(&y).and_then(pollster::block_on).map(drop),
        b.download(&lent).map(drop),
        replay_twice(&a, &mut y),
        context.free_memory().map(drop),
    ];
    b.keep_alive(pinned);
    let tensor = Tensor::from_buffer(wide, &[20, 100])?;
    let copied = tensor.slice(1, ..50)?.to_contiguous(&a).map(drop);
    drop((y, lent));
    let last = [
        copied,
        pool.trim(),
        context.synchronize(),
        launch_mix(&mix, &b, &x, &mut managed, 0).map(drop),
    ];
    steps.into_iter().chain(last).collect()
}

/// The second replay needs a new native graph.
fn replay_twice(stream: &Stream, y: &mut DeviceBuffer<u32>) -> anywarp::Result<()> {
    let (mut graph, mut inner) = stream.record(|r| {
        // SAFETY: the job touches nothing.
        unsafe { r.submit(&[], |native| native.run_on_host(|| ()))?? };
        r.alloc_zeros::<u32>(64)
    })?;
    // SAFETY: the graph has no kernel, and its one job touches nothing.
    unsafe { stream.replay(&graph)? };
    graph.swap_buffers(&mut inner, y)?;
    // SAFETY: the graph has no kernel, and the swapped buffers both hold `u32`s.
    unsafe { stream.replay(&graph).map(drop) }
}
