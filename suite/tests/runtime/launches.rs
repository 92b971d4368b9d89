//! Grids, limits and what kernel authors ask of a function.
//!
//! The launches that go through give each kernel buffers as long as it reads and writes.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::{one_thread, start};
use anywarp::ErrorKind::{InvalidArgument, Unsupported};
use anywarp::{Access, Device, Grid};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests, isolated};

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        empty_grid_and_empty_buffers_work, limits_are_named, shared_memory_past_48_kib_is_opted_into,
        grid_of_more_than_2_pow_32_threads_does_not_wrap, occupancy_bounds_a_cooperative_launch,
        clusters_run_or_are_unsupported, printf_reaches_stdout,
        raw_arguments_are_read_at_the_launch_and_ordered_by_accesses,
    );
}

fn raw_arguments_are_read_at_the_launch_and_ordered_by_accesses(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (add, other) = (module.function("add")?, stream.context().new_stream()?);
    let (a, mut sum) = (other.upload(&[1, 2])?, other.upload(&[10, 20])?);
    let mut values = [a.raw().address(), sum.raw().address(), sum.raw().address(), 2];
    let params = values.each_mut().map(|it| std::ptr::from_mut(it).cast());
    let (grid, accesses) = (Grid::new(1, 2), [Access::read(&a), Access::write(&mut sum)]);
    unsafe {
        stream.launch_raw(&add, grid, params.as_ptr(), &accesses)?;
        let (graph, _) =
            stream.record(|it| it.launch_raw(&add, grid, params.as_ptr(), &accesses))?;
        params[3].write_bytes(0, 4);
        stream.replay(&graph)?;
        let null = stream.launch_raw(&add, grid, std::ptr::null(), &[]);
        assert_fails(null, InvalidArgument, &["argument 0", "null"]);
    }
    assert_eq!(other.download(&sum)?, [12, 24]);

    let unnamed = |it: &anywarp::Stream| unsafe { it.launch_raw(&add, grid, params.as_ptr(), &[]) };
    let (graph, _) = stream.record(|it| unnamed(it).and_then(|_| unnamed(it)))?;
    assert_eq!(graph.to_dot().matches("->").count(), 1);
    Ok(())
}

fn empty_grid_and_empty_buffers_work(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (empty, mut also_empty, mut out) =
        (stream.upload::<i32>(&[])?, stream.alloc_zeros::<i32>(0)?, stream.upload(&[7])?);
    unsafe {
        stream.launch(
            &module.function("add")?,
            Grid::new(1, 8),
            (&empty, &empty, &mut also_empty, 0),
        )?;
        for grid in [Grid::cover(0, 64), Grid::new((4, 0), 64)] {
            stream.launch(&module.function("bounded")?, grid, (&mut out,))?.wait()?;
        }
    }
    stream.copy(&empty, &mut also_empty)?;
    stream.fill(&mut also_empty, 1)?;
    assert_eq!((stream.download(&also_empty)?, stream.download(&out)?), (vec![], vec![7]));
    Ok(())
}

fn limits_are_named(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (bounded, mut out) = (module.function("bounded")?, stream.upload(&[7])?);
    let shared = device.max_shared_memory().to_string();
    // It is 65535 on NVIDIA, and 65536 on AMD.
    let most_in_y = device.max_grid()[1].to_string();
    for (grid, texts) in [
        (Grid::new(1, 2048), ["2048 threads in x", "1024"]),
        (Grid::new(1, (16, 8)), ["128 threads", "64"]),
        (Grid::cover(10, 0), ["0 threads", "from 1"]),
        (Grid::new((1, 70_000), 1), ["70000 blocks in y", &most_in_y]),
        (Grid::cover(1u64 << 40, 1), ["1099511627776 blocks in x", "2147483647"]),
        (Grid::cover(-5, 64), ["negative", "2147483647"]),
        (one_thread().shared_memory(1 << 20), ["1048576 bytes", &shared]),
        (one_thread().shared_memory(1 << 32), ["4294967296 bytes", &shared]),
    ] {
        assert_fails(
            unsafe { stream.launch(&bounded, grid, (&mut out,)) },
            InvalidArgument,
            &["`bounded`", texts[0], texts[1]],
        );
    }
    assert_eq!(stream.download(&out)?, [7]);
    Ok(())
}

fn shared_memory_past_48_kib_is_opted_into(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let kernel = module.function("both_shared")?;
    // Neither part passes 48 KiB alone.
    for bytes in [32 << 10, device.max_shared_memory() as usize - (32 << 10)] {
        let mut out = stream.alloc_zeros::<i32>(1)?;
        unsafe {
            stream.launch(
                &kernel,
                Grid::new(1, 32).shared_memory(bytes),
                (&mut out, bytes as i32 / 4 - 1),
            )?
        };
        assert_eq!(stream.download(&out)?, [31 + 310]);
    }
    Ok(())
}

fn grid_of_more_than_2_pow_32_threads_does_not_wrap(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (mut out, threads) = (stream.alloc_zeros::<u64>(1)?, (1u64 << 32) + 1024);
    let kernel = module.function("last_index")?;
    let launched = unsafe { stream.launch(&kernel, Grid::cover(threads, 1024), (&mut out,)) };
    if anywarp_suite::native::is_hip(device) {
        assert_fails(launched, InvalidArgument, &["4294968320 threads in x", "4294967295"]);
        return Ok(());
    }
    launched?;
    assert_eq!(stream.download(&out)?, [threads - 1]);
    Ok(())
}

fn occupancy_bounds_a_cooperative_launch(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (kernel, mut out) = (module.function("last_index")?, stream.alloc_zeros::<u64>(1)?);
    let threads = kernel.suggested_block_size(0)?;
    assert!(
        threads.is_multiple_of(device.warp_size()) && threads <= kernel.max_threads_per_block()
    );
    assert_eq!(kernel.registers() == 0, device.is_cpu());
    let most = kernel.occupancy(64, 0)? * device.multiprocessors();
    let mut launch = |blocks| unsafe {
        stream.launch(&kernel, Grid::new(blocks, 64).cooperative(), (&mut out,))
    };
    assert_fails(launch(most + 1), InvalidArgument, &["cooperative", &most.to_string()]);
    launch(most)?;
    assert_eq!(stream.download(&out)?, [u64::from(most) * 64 - 1]);
    Ok(())
}

fn clusters_run_or_are_unsupported(device: &Device) -> Outcome {
    let output = isolated(|| {
        let (stream, module) = start(device)?;
        let (kernel, mut out) = (module.function("last_index")?, stream.alloc_zeros::<u64>(1)?);
        let mut launch = |blocks| unsafe {
            stream.launch(&kernel, Grid::new(blocks, 2).cluster(4), (&mut out,))
        };
        if device.supports_clusters() {
            assert_fails(launch(6), InvalidArgument, &["doesn't divide"]);
            launch(8)?;
        } else {
            (0..2).for_each(|_| assert_fails(launch(8), Unsupported, &["clusters"]));
        }
        assert_eq!(stream.download(&out)?, [if device.supports_clusters() { 15 } else { 0 }]);
        Ok(())
    })?;
    assert_eq!(
        output.matches("is not supported").count(),
        usize::from(!device.supports_clusters())
    );
    Ok(())
}

fn printf_reaches_stdout(device: &Device) -> Outcome {
    let output = isolated(|| {
        let (stream, module) = start(device)?;
        unsafe { stream.launch(&module.function("greet")?, Grid::new(1, 2), (2,))? };
        Ok(stream.synchronize()?)
    })?;
    assert!(
        (0..2).all(|thread| output.contains(&format!("hello from thread {thread} of 2\n"))),
        "{output}"
    );
    Ok(())
}
