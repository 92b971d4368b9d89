//! The tuner in a program that gives it no child processes. The command's tests have those.
//!
//! Every variant here stays within the buffers that it is given.
#![allow(clippy::undocumented_unsafe_blocks)]

use anywarp::ErrorKind::{DeviceFault, InvalidArgument};
use anywarp::tune::{Outcome::*, Tuner, Variant};
use anywarp::{Context, Device, Grid, Source, arg};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests, isolated};

pub fn add(suite: &mut Suite) {
    device_tests!(suite; fastest_right_variant_wins_and_the_buffers_stay, fault_is_skipped_or_names_the_remedy,
        globals_are_given_restored_and_compared, pointers_within_arguments_are_refused);
}

/// With 0 rounds it is wrong. With 3 it is right only if its two buffers are one.
const DOUBLE: &str = "template <class T> __global__ void twice(int n, const T* in, T* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (ROUNDS < 0) __trap();
    if (i >= n) return;
    T value = in[i];
    for (int round = 0; round < ROUNDS; ++round) value = ((const volatile T*)in)[i];
    out[i] = 0;
    out[i] = ROUNDS == 0 ? 1 : 2 * value + (ROUNDS == 3 ? ((const volatile T*)in)[i] : 0);
}";

fn tuner<'a>(rounds: &[i32]) -> Tuner<'a> {
    Tuner::new(Source::text("twice.cu", DOUBLE), "twice<float>")
        .blocks([32])
        .define("ROUNDS", rounds)
        .recall(false)
}

fn grid(variant: &Variant) -> anywarp::Result<Grid> {
    Ok(Grid::cover(4, variant.block()))
}

fn fastest_right_variant_wins_and_the_buffers_stay(device: &Device) -> Outcome {
    let stream = Context::new(device)?.new_stream()?;
    let (mut x, mut seen) = (stream.upload(&[9.0f32, 1.0, 2.0, 3.0, 4.0])?, Vec::new());
    let mut part = x.slice_mut(1..)?;
    let (from, to) = arg::twice(&mut part);
    let search = tuner(&[20_000, 0, 3]).on_progress(|trials, all| seen.push((trials.len(), all)));
    let best = unsafe { search.run(&stream, grid, (4, from, to))? };
    assert_eq!(seen, [(1, 3), (2, 3), (3, 3)]);
    // Which is faster is the device's to say, and other tests share it.
    let (&Time(first), &Time(last)) = (&best.trials[0].outcome, &best.trials[2].outcome) else {
        panic!("{:?}", best.trials)
    };
    let rounds = if first <= last { 20_000 } else { 3 };
    assert_eq!(
        (best.variant.to_string(), best.variant.value("ROUNDS")?, best.time),
        (format!("block 32, ROUNDS={rounds}"), rounds, first.min(last))
    );
    assert!(
        matches!(&best.trials[1].outcome, WrongOutput(why) if why.contains("element 0 is 1.0, and the first variant's is 2.0"))
    );

    let recalled =
        unsafe { tuner(&[20_000, 0, 3]).recall(true).run(&stream, grid, (4, from, to))? };
    assert!(recalled.trials.is_empty() && recalled.variant == best.variant);
    unsafe { stream.launch(&recalled.function, recalled.grid, (4, from, to))? };
    assert_fails(
        unsafe { tuner(&[]).run(&stream, grid, (4, from, to)) },
        InvalidArgument,
        &["empty"],
    );
    assert_fails(
        unsafe { tuner(&[3]).run(&stream, grid, (4f64, from, to)) },
        InvalidArgument,
        &["no variant", "f64"],
    );
    assert_fails(
        unsafe { tuner(&[3]).run(&stream, grid, (4, x.device_ptr(), &mut x)) },
        InvalidArgument,
        &["stored pointer"],
    );
    assert_eq!(stream.download(&x)?, [9.0, 2.0, 4.0, 6.0, 8.0]);
    Ok(())
}

fn fault_is_skipped_or_names_the_remedy(device: &Device) -> Outcome {
    anywarp_suite::need_reported_faults(device.arch())?;
    let body = || {
        let stream = Context::new(device)?.new_stream()?;
        let (x, mut y) = (stream.upload(&[1f32; 4])?, stream.upload(&[0f32; 4])?);
        let found = unsafe { tuner(&[-1, 3]).run(&stream, grid, (4, &x, &mut y)) };
        if device.is_cpu() {
            assert!(matches!(
                [0, 1].map(|at| &found.as_ref().unwrap().trials[at].outcome),
                [Faulted(_), Time(_)]
            ));
        } else {
            assert_fails(found, DeviceFault, &["tune::serve"]);
        }
        Ok(())
    };
    isolated(body).map(drop)
}

/// In each kernel, the variant whose `OFF` is 1 is wrong.
fn globals_are_given_restored_and_compared(device: &Device) -> Outcome {
    let stream = Context::new(device)?.new_stream()?;
    let mut out = stream.alloc_zeros::<i32>(4)?;
    let tuner = |text: &str| {
        Tuner::new(Source::text("state.cu", text), "k")
            .blocks([32])
            .define("OFF", [0, 1])
            .recall(false)
    };
    let fails_in = |best: anywarp::tune::Tuned, place: &str| {
        let outcomes = Vec::from_iter(best.trials.iter().map(|trial| &trial.outcome));
        assert!(
            matches!(outcomes[..], [Time(_), WrongOutput(why)] if why.contains(place)),
            "{outcomes:?}"
        );
    };
    let queue =
        "__global__ void k(int* y) { for (int i; (i = atomicAdd(&next, 1)) < 4;) y[i] = 7 + OFF; }";
    let with_global = tuner(&format!("__device__ int next; {queue}"));
    fails_in(unsafe { with_global.run(&stream, grid, (&mut out,))? }, "argument 0");

    let with_static = tuner(&queue.replace("{ for", "{ static int next; for"));
    let found = unsafe { with_static.run(&stream, grid, (&mut out,)) };
    assert_fails(found, InvalidArgument, &["from run to run", "static"]);

    let total =
        tuner("__device__ int total; __global__ void k(int by) { atomicAdd(&total, by + OFF); }");
    fails_in(unsafe { total.run(&stream, grid, (1,))? }, "`total`");

    let weighted = tuner("__constant__ int w[2]; __global__ void k(int* y) { *y = w[OFF]; }");
    fails_in(unsafe { weighted.global("w", &[3, 4]).run(&stream, grid, (&mut out,))? }, "is 4");
    Ok(())
}

fn pointers_within_arguments_are_refused(device: &Device) -> Outcome {
    let stream = Context::new(device)?.new_stream()?;
    let out = stream.alloc_zeros::<i32>(1)?;
    let tuner = |text| Tuner::new(Source::text("held.cu", text), "k").blocks([32]).recall(false);
    let by_value = "struct Held { int* y; }; __global__ void k(Held it) { if (it.y) *it.y = 1; }";
    let address = out.raw().address().to_ne_bytes();
    let found = unsafe { tuner(by_value).run(&stream, grid, (arg::bytes(&address),)) };
    assert_fails(found, InvalidArgument, &["stored pointer"]);
    unsafe { tuner(by_value).run(&stream, grid, (arg::bytes(&[0; 8]),))? };

    let table = stream.upload(&[out.device_ptr()])?;
    let in_table = tuner("__global__ void k(int* const* all) { **all = 1; }");
    let found = unsafe { in_table.run(&stream, grid, (&table,)) };
    assert_fails(found, InvalidArgument, &["stored pointer"]);
    assert_eq!(stream.download(&out)?, [0]);
    Ok(())
}
