//! Buffers that grow in place.
//!
//! Every kernel here stays within the buffers that it is given.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::start;
use anywarp::ErrorKind::{InvalidArgument, OutOfMemory, Unsupported};
use anywarp::{Context, CpuOptions, Device, Grid, GrowableBuffer, Source};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests, eventually, skip, tests};

pub fn add(suite: &mut Suite) {
    device_tests!(suite; any_resizing_keeps_contents_and_address, graphs_keep_the_part_that_they_use, bad_sizes_change_nothing);
    tests!(suite; checker_knows_the_length_and_memory_goes_back);
}

fn reserve<T>(context: &Context, capacity: usize) -> Outcome<GrowableBuffer<T>> {
    match context.reserve(capacity) {
        Err(error) if error.kind() == Unsupported => skip("the device has no virtual memory"),
        result => Ok(result?),
    }
}

fn any_resizing_keeps_contents_and_address(device: &Device) -> Outcome {
    let (first, module) = start(device)?;
    let (streams, add) = ([first.context().new_stream()?, first], module.function("add")?);
    let (mut random, mut model) = (fastrand::Rng::with_seed(1), Vec::<i32>::new());
    // Far more than any device has.
    let mut buffer = reserve::<i32>(streams[0].context(), 1 << 38)?;
    let (address, ones) = (buffer.raw().address(), streams[0].alloc_filled(1, 4000)?);
    for round in 0..60 {
        let len =
            [model.len() / 2, model.len(), model.len() + 1, model.len() + random.usize(..700_000)]
                [random.usize(..4)];
        streams[random.usize(..2)].resize(&mut buffer, len)?;
        model.resize(len, 0);
        let (from, stream) = (len.saturating_sub(4000), &streams[random.usize(..2)]);
        let old = stream.duplicate(&buffer.slice(from..)?)?;
        unsafe {
            stream.launch(
                &add,
                Grid::cover(old.len(), 128),
                (&old, &ones, buffer.slice_mut(from..)?, old.len() as i32),
            )?
        };
        model[from..].iter_mut().for_each(|value| *value += 1);
        assert!(round % 10 != 9 || streams[0].download(&buffer)? == model, "{round}");
    }
    assert_eq!((buffer.raw().address(), buffer.capacity()), (address, 1 << 38));
    let other = Context::separate(&Device::cpu()?)?.default_stream();
    assert_fails(other.resize(&mut buffer, 1), InvalidArgument, &["another context"]);
    Ok(())
}

fn graphs_keep_the_part_that_they_use(device: &Device) -> Outcome {
    let (stream, _) = start(device)?;
    let mut buffer = reserve::<u32>(stream.context(), 1 << 30)?;
    stream.resize(&mut buffer, 3)?;
    let (graph, copy) = stream.record(|r| r.duplicate(&buffer))?;
    assert_fails(stream.record(|r| r.resize(&mut buffer, 4)), InvalidArgument, &["grow a buffer"]);
    assert_eq!(buffer.len(), 3);
    for step in 1..8 {
        stream.step(|| {
            stream.resize(&mut buffer, step * 300_000)?;
            stream.fill(&mut buffer, step as u32)
        })?;
        assert_eq!(stream.download(&buffer)?, vec![step as u32; step * 300_000]);
    }
    drop(buffer);
    stream.context().synchronize()?;
    unsafe { stream.replay(&graph)? };
    assert_eq!(stream.download(&copy)?, [7; 3]);
    Ok(())
}

fn bad_sizes_change_nothing(device: &Device) -> Outcome {
    let (stream, _) = start(device)?;
    let (mut five, mut none) =
        (reserve::<u64>(stream.context(), 5)?, reserve::<u8>(stream.context(), 0)?);
    stream.resize(&mut five, 5).and(stream.resize(&mut none, 0))?;
    for len in [6, usize::MAX] {
        assert_fails(stream.resize(&mut five, len), InvalidArgument, &["capacity of 5"]);
    }
    assert_eq!((stream.download(&five)?, none.len()), (vec![0; 5], 0));
    assert_fails(
        stream.context().reserve::<u64>(usize::MAX),
        InvalidArgument,
        &["more than an address can span"],
    );
    assert!(
        stream
            .context()
            .reserve::<u8>(1 << 62)
            .unwrap_err()
            .to_string()
            .contains("can't set aside addresses")
    );
    Ok(())
}

fn checker_knows_the_length_and_memory_goes_back() -> Outcome {
    let context = Context::separate(&Device::cpu_with(CpuOptions::new().check(true))?)?;
    let (stream, total) = (context.default_stream(), context.device().total_memory() as usize);
    let mut buffer = context.reserve::<u8>(4 * total)?;
    assert_fails(stream.resize(&mut buffer, 2 * total), OutOfMemory, &["bytes"]);
    stream.resize(&mut buffer, 100)?;
    let start = format!("{:x}-", buffer.raw().address());
    let is_mapped = || {
        std::fs::read_to_string("/proc/self/maps")
            .unwrap()
            .lines()
            .any(|it| it.starts_with(&start) && it.contains(" rw-s "))
    };
    assert!(is_mapped());
    drop(buffer);
    assert!(eventually(|| context.synchronize().is_ok() && !is_mapped()));

    let mut buffer = context.reserve::<u8>(1000)?;
    stream.resize(&mut buffer, 100)?;
    let past = context
        .compile(Source::text("past.cu", "__global__ void past(unsigned char* x) { x[100] = 1; }"))?
        .function("past")?;
    let result =
        unsafe { stream.launch(&past, Grid::new(1, 1), (&mut buffer,)) }.and_then(|it| it.wait());
    assert_fails(result, anywarp::ErrorKind::DeviceFault, &["out-of-bounds"]);
    Ok(())
}
