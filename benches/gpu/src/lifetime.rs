//! The cost of dropping things, and of remembering much pending work.

use crate::ROUNDS;
use crate::{Bench, LEN, Lane, Result};
use anywarp::Grid;
use anywarp_timing::{Plan, quartiles};
use std::time::{Duration, Instant};

/// Drops a buffer and a stream behind a kernel of 100 ms, while another thread launches.
pub fn drop_behind_kernel(bench: &Bench) -> Result {
    let (spin, mut other) = (bench.module.function("spin")?, Lane::new(bench)?);
    for kind in ["kept", "pooled", "unpooled"] {
        let (mut drops, mut means, mut slowest) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..11 {
            let stream = bench.context.new_stream()?;
            let mut buffer = if kind == "unpooled" {
                stream.alloc_unpooled::<f32>(1 << 20)?
            } else {
                stream.alloc_zeros(1 << 20)?
            };
            // SAFETY: the kernel writes one element.
            unsafe { stream.launch(&spin, Grid::new(1, 1), (&mut buffer, 100_000_000u64))? };
            let mut handles = Some((buffer, stream));
            let times = std::thread::scope(|scope| {
                let launcher =
                    scope.spawn(|| launch_for(bench, &mut other, Duration::from_millis(60)));
                std::thread::sleep(Duration::from_millis(10));
                let start = Instant::now();
                drop(handles.take_if(|_| kind != "kept"));
                drops.push(start.elapsed().as_secs_f64() * 1e6);
                launcher.join().unwrap()
            });
            means.push(times.iter().sum::<f64>() / times.len() as f64);
            slowest.push(times.into_iter().fold(0.0, f64::max));
            bench.context.synchronize()?;
        }
        let ([low, median, high], mean, slowest) =
            (quartiles(drops), quartiles(means)[1], quartiles(slowest)[1]);
        println!(
            "  {kind:<9} drop {median:5.1} µs ({low:.1} to {high:.1}); the other thread's launches: mean {mean:.2} µs, slowest {slowest:.0} µs"
        );
    }
    Ok(())
}

/// Each launch's time in microseconds.
fn launch_for(bench: &Bench, lane: &mut Lane, duration: Duration) -> Vec<f64> {
    let end = Instant::now() + duration;
    let time = |start: Instant| {
        lane.launch(&bench.add);
        start.elapsed().as_secs_f64() * 1e6
    };
    std::iter::repeat_with(Instant::now).take_while(|now| *now < end).map(time).collect()
}

/// Launches on slices of one allocation. The runtime is never told that they completed.
pub fn many_leases(bench: &Bench) -> Result {
    let lane = Lane::new(bench)?;
    let raw = crate::raw::Raw::new(&lane.stream, &bench.add);
    let rival = |slices: usize| -> Result<_> {
        let (mut buffer, mut next, lane) =
            (lane.stream.alloc_zeros::<f32>(slices * LEN)?, 0, &lane);
        let mut batch = move |count| {
            for _ in 0..count {
                // A stride that shares no factor with the count visits every slice, far apart.
                next = (next + 7919) % slices;
                let slice = buffer.slice_mut(next * LEN..(next + 1) * LEN).unwrap();
                // SAFETY: each buffer has `LEN` elements.
                unsafe {
                    lane.stream.launch(
                        &bench.add,
                        Grid::new(1, LEN),
                        (&lane.a, &lane.b, slice, LEN as i32),
                    )
                }
                .unwrap();
            }
            raw.synchronize();
        };
        batch(slices);
        Ok(move || batch(2000))
    };
    Plan::new(ROUNDS, 2000).compare(&mut [
        ("10 pending leases", &mut rival(10)?),
        ("100,000 pending leases", &mut rival(100_000)?),
    ]);
    Ok(())
}

/// With a second stream in use, so that launches also record fences.
pub fn ten_million_launches(bench: &Bench) -> Result {
    let (mut lane, _other) = (Lane::new(bench)?, Lane::new(bench)?);
    let mut resident = Vec::new();
    for _ in 0..10 {
        (0..1_000_000).for_each(|_| drop(lane.launch(&bench.add)));
        let status = std::fs::read_to_string("/proc/self/status")?;
        let line = status.lines().find(|line| line.starts_with("VmRSS:"));
        resident.extend(line.and_then(|line| line.split_whitespace().nth(1)).map(String::from));
    }
    println!("  resident KiB after each million: {}", resident.join(" "));
    Ok(())
}
