//! What a step holds back, sends and remembers, on the scripted back end.

use crate::{Rig, compile_mix, launch_mix};
use anywarp::{
    Access, ConflictPolicy, DeviceBuffer, Error, ErrorKind, Result, Stream, StreamOptions,
};
use anywarp_hal::Cause;
use anywarp_suite::{Drops, Outcome, Suite, assert_fails, eventually, tests};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        step_that_repeats_is_one_graph_and_only_what_changed_is_patched,
        whatever_needs_held_work_sends_it_first, error_or_panic_sends_what_is_held,
        other_threads_work_keeps_its_place, shapes_are_remembered_within_a_bound,
        reusable_call_is_made_again_only_for_a_new_key, call_that_fails_is_not_reused,
        call_that_gives_the_stream_a_value_is_not_reused,
        place_of_an_empty_access_is_part_of_the_key,
        results_that_are_kept_leave_temporaries_where_they_were,
        graph_of_memory_or_code_that_is_gone_is_never_used,
        failure_to_make_a_graph_is_harmless_and_failure_to_start_is_a_fault,
        all_that_is_remembered_goes_with_the_stream,
    );
}

type Words = DeviceBuffer<u32>;

/// What `mix` leaves of 1 after so many launches, with 1 as the source.
fn mixed(launches: usize) -> u32 {
    (0..launches).fold(1u32, |value, _| value.wrapping_mul(31).wrapping_add(2))
}

impl Rig {
    fn launches(&self, stream: &Stream, ones: &Words, x: &mut Words, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| self.launch(stream, ones, x).map(drop))
    }

    /// How often each method is called while `work` runs.
    fn counts<const N: usize>(
        &self,
        methods: [&str; N],
        work: impl FnOnce() -> Outcome,
    ) -> Outcome<[usize; N]> {
        let before = methods.map(|method| self.device.calls(method));
        work()?;
        Ok(std::array::from_fn(|at| self.device.calls(methods[at]) - before[at]))
    }
}

const SENDING: [&str; 4] = ["execute", "create_graph", "update_graph", "run_graph"];

fn step_that_repeats_is_one_graph_and_only_what_changed_is_patched() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    let (ones, mut x, mut y) =
        (rig.ones(&stream, 16)?, rig.ones(&stream, 16)?, rig.ones(&stream, 16)?);
    let mut step = |len: usize| {
        rig.counts(SENDING, || {
            stream.step(|| {
                rig.launches(&stream, &ones, &mut x, 5)?;
                // A temporary, and a nested step.
                let copy = stream.step(|| stream.duplicate(&ones))?;
                Ok(_ = rig.launch(&stream, &copy.slice(..len)?, &mut y)?)
            })
        })
    };
    let first = [step(1)?, step(2)?, step(3)?];
    assert_eq!(first, [[7, 0, 0, 0], [7, 0, 0, 0], [0, 1, 0, 1]]);
    assert_eq!([step(3)?, step(4)?], [[0, 0, 0, 1], [0, 0, 1, 1]]);
    assert_eq!(stream.download(&x)?, [mixed(25); 16]);
    assert_eq!(stream.download(&y)?[..5], [5, 4, 3, 1, 0].map(mixed));
    Ok(())
}

fn whatever_needs_held_work_sends_it_first() -> Outcome {
    let rig = Rig::new()?;
    let (stream, other) = (rig.context.new_stream()?, rig.context.new_stream()?);
    let refusing =
        rig.context.new_stream_with(StreamOptions::new().on_conflict(ConflictPolicy::Refuse))?;
    let (ones, mut spare) = (rig.ones(&stream, 4)?, rig.ones(&stream, 4)?);
    stream.step(|| rig.launch(&stream, &ones, &mut spare))?;
    for way in 0..13 {
        let mut x = rig.context.alloc_pinned::<u32>(4)?;
        x.write()?.fill(1);
        stream.step(|| -> Outcome {
            let before = rig.device.calls("execute");
            let token = rig.launch(&stream, &ones, &mut x)?;
            // None of this needs it.
            drop(stream.alloc_zeros::<u32>(1000 << way)?);
            let _ = (format!("{stream:?}"), stream.id());
            assert_eq!(rig.device.calls("execute"), before);
            match way {
                0 => token.wait()?,
                1 => _ = token.is_complete()?,
                2 => stream.synchronize()?,
                3 => rig.context.synchronize()?,
                4 => assert_eq!(*x.read()?, [33; 4]),
                5 => assert_eq!(other.download(&x)?, [33; 4]),
                6 => assert_eq!(stream.download(&x)?, [33; 4]),
                7 => _ = stream.as_raw(),
                8 => _ = stream.event()?,
                9 => assert_fails(refusing.fill(&mut x, 0), ErrorKind::NotReady, &[]),
                // SAFETY: it enqueues nothing.
                10 => unsafe { stream.submit(&[], |_| ())? },
                11 => rig.context.with_no_capture(|| ())?,
                _ => std::thread::scope(|scope| scope.spawn(|| token.wait()).join()).unwrap()?,
            }
            assert!(rig.device.calls("execute") >= before + 2, "{way}");
            Ok(())
        })?;
        assert_eq!(*x.read()?, [33; 4]);
    }
    Ok(())
}

fn error_or_panic_sends_what_is_held() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    let (ones, mut x) = (rig.ones(&stream, 4)?, rig.ones(&stream, 4)?);
    for round in 0..8 {
        let body = || {
            rig.launches(&stream, &ones, &mut x, 4)?;
            assert!(round % 2 == 0, "the body panics");
            Err::<(), _>(Error::custom(ErrorKind::Io, "the body fails"))
        };
        match catch_unwind(AssertUnwindSafe(|| stream.step(body))) {
            Ok(result) => assert_fails(result, ErrorKind::Io, &["the body fails"]),
            Err(_) => assert_eq!(round % 2, 1),
        }
        // It is sent, and the step is over.
        assert_eq!(rig.counts(SENDING, || Ok(_ = stream.as_raw()))?, [0; 4]);
        assert_eq!(
            rig.counts(SENDING, || Ok(rig.launches(&stream, &ones, &mut x, 1)?))?,
            [1, 0, 0, 0]
        );
    }
    assert_eq!(stream.download(&x)?, [mixed(40); 4]);
    Ok(())
}

fn other_threads_work_keeps_its_place() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    let (ones, mut x) = (rig.ones(&stream, 4)?, rig.ones(&stream, 4)?);
    for _ in 0..4 {
        stream.step(|| {
            rig.launches(&stream, &ones, &mut x, 4)?;
            let fill = || stream.step(|| stream.fill(&mut x, 1));
            std::thread::scope(|scope| scope.spawn(fill).join()).unwrap()?;
            rig.launches(&stream, &ones, &mut x, 4)
        })?;
        assert_eq!(stream.download(&x)?, [mixed(4); 4]);
    }
    assert_eq!(rig.device.calls("create_graph"), 2);
    Ok(())
}

fn shapes_are_remembered_within_a_bound() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    let (ones, mut x) = (rig.ones(&stream, 1)?, rig.ones(&stream, 1)?);
    let mut total = 0;
    let mut cycle = |lengths: std::ops::Range<usize>, rounds| {
        rig.counts(["create_graph", "run_graph"], || {
            for length in (0..rounds).flat_map(|_| lengths.clone()) {
                stream.step(|| rig.launches(&stream, &ones, &mut x, length))?;
                stream.synchronize()?;
                total += length;
            }
            Ok(())
        })
    };
    cycle(1..2, 1)?;
    assert_eq!(cycle(4..7, 4)?, [3, 9]);
    // Eight of these fit, and the other two don't push them out.
    assert_eq!(cycle(4000..4010, 3)?, [8, 16]);
    // New shapes do, once those have not come up for a while.
    assert_eq!(cycle(1000..1001, 70)?[0], 1);
    assert!(eventually(|| rig.device.calls("destroy_graph") == 11));
    assert_eq!(stream.download(&x)?, [mixed(total)]);
    Ok(())
}

/// Adds `by` to each word as a library would, and counts the calls.
fn library_add(
    stream: &Stream,
    x: &mut Words,
    by: u32,
    calls: &Cell<usize>,
    kept: &Drops,
) -> Result<()> {
    let len = x.len();
    let work = |native: &anywarp::Native<'_>| {
        calls.set(calls.get() + 1);
        let (address, token) = (native.address(0), kept.token());
        native.run_on_host(move || {
            // SAFETY: the scripted device's memory is the host's, and the buffer is leased.
            let words = unsafe { std::slice::from_raw_parts_mut(address as *mut u32, len) };
            words.iter_mut().for_each(|word| *word += by);
            let _ = &token;
        })
    };
    // SAFETY: the work depends on the buffer and on `by` alone.
    unsafe { stream.submit_reusable("add", &by, &[Access::write(x)], work)? }
}

fn reusable_call_is_made_again_only_for_a_new_key() -> Outcome {
    let (rig, calls, kept) = (Rig::new()?, Cell::new(0), Drops::default());
    let stream = rig.context.default_stream();
    let mut buffers = [rig.ones(&stream, 2)?, rig.ones(&stream, 2)?];
    let mut calls_of = |at: usize, by| -> Outcome<_> {
        for _ in 0..5 {
            stream.step(|| library_add(&stream, &mut buffers[at], by, &calls, &kept))?;
        }
        Ok(calls.take())
    };
    assert_eq!([calls_of(0, 1)?, calls_of(0, 10)?, calls_of(1, 1)?, calls_of(0, 1)?], [2, 2, 2, 0]);
    library_add(&stream, &mut buffers[0], 1, &calls, &kept)?;
    assert_eq!(calls.take(), 1);
    assert_eq!([stream.download(&buffers[0])?, stream.download(&buffers[1])?], [[62; 2], [6; 2]]);
    for _ in 0..5 {
        // SAFETY: it enqueues nothing.
        stream.step(|| unsafe { stream.submit(&[], |_| calls.set(calls.get() + 1)) })?;
    }
    assert_eq!(calls.get(), 5);
    Ok(())
}

fn place_of_an_empty_access_is_part_of_the_key() -> Outcome {
    let (rig, calls) = (Rig::new()?, Cell::new(0));
    let stream = rig.context.default_stream();
    let (full, empty) = (rig.ones(&stream, 2)?, rig.ones(&stream, 0)?);
    for buffers in [[&full, &empty], [&empty, &full]] {
        let accesses = buffers.map(|buffer| Access::read(buffer));
        let work = |_: &anywarp::Native<'_>| {
            calls.set(calls.get() + 1);
            Ok::<(), Error>(())
        };
        for _ in 0..5 {
            // SAFETY: it enqueues nothing.
            stream.step(|| unsafe { stream.submit_reusable("either", &(), &accesses, work)? })?;
        }
        assert_eq!(calls.take(), 2);
    }
    Ok(())
}

fn call_that_gives_the_stream_a_value_is_not_reused() -> Outcome {
    let (rig, calls) = (Rig::new()?, Cell::new(0));
    let stream = rig.context.default_stream();
    for _ in 0..5 {
        let before = calls.get();
        let work = |_: &anywarp::Native<'_>| {
            stream.keep_alive(calls.replace(calls.get() + 1));
            Ok::<(), Error>(())
        };
        // SAFETY: it enqueues nothing.
        stream.step(|| unsafe { stream.submit_reusable("keeps", &(), &[], work)? })?;
        assert!(calls.get() > before);
    }
    Ok(())
}

fn call_that_fails_is_not_reused() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    for _ in 0..4 {
        // SAFETY: it enqueues nothing.
        let result =
            stream.step(|| unsafe { stream.submit_reusable("fails", &(), &[], |_| Err(7)) })?;
        assert_eq!(result, Err(7));
    }
    Ok(())
}

fn results_that_are_kept_leave_temporaries_where_they_were() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    let (ones, mut kept) = (rig.ones(&stream, 4)?, Vec::new());
    let mut step = || -> Outcome<_> {
        // What happens between steps takes memory of the same size.
        kept.push(stream.alloc_zeros(4)?);
        stream.step(|| {
            let (a, b, c) =
                (stream.duplicate(&ones)?, stream.duplicate(&ones)?, stream.duplicate(&ones)?);
            let addresses = [&a, &b, &c].map(|buffer| buffer.raw().address());
            drop((b, a));
            kept.push(stream.duplicate(&c)?);
            Ok(addresses)
        })
    };
    let addresses = [step()?, step()?, step()?, step()?, step()?, step()?];
    assert_eq!(addresses[2..], [addresses[2]; 4]);
    assert_eq!(rig.device.calls("create_graph"), 1);
    for pair in kept.chunks(2) {
        assert_eq!([stream.download(&pair[0])?, stream.download(&pair[1])?], [[0; 4], [1; 4]]);
    }
    Ok(())
}

fn graph_of_memory_or_code_that_is_gone_is_never_used() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    let ones = rig.ones(&stream, 4)?;
    for round in 1..=3 {
        let (mut x, mix) = (stream.alloc_unpooled::<u32>(4)?, compile_mix(&rig.context)?);
        let counts = rig.counts(["create_graph", "update_graph"], || {
            for _ in 0..4 {
                stream.step(|| (0..4).try_for_each(|_| stream.copy(&ones, &mut x).map(drop)))?;
                stream.step(|| {
                    (0..4).try_for_each(|_| launch_mix(&mix, &stream, &ones, &mut x, 0).map(drop))
                })?;
            }
            Ok(())
        })?;
        assert_eq!((counts, stream.download(&x)?), ([2, 0], vec![mixed(4); 4]));
        drop((x, mix));
        rig.context.synchronize()?;
        assert!(eventually(|| rig.device.calls("unload_module") == round));
    }
    Ok(())
}

fn failure_to_make_a_graph_is_harmless_and_failure_to_start_is_a_fault() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    let (ones, mut x) = (rig.ones(&stream, 4)?, rig.ones(&stream, 4)?);
    let mut step = |count, failure: Option<Cause>| {
        stream.step(|| {
            rig.launches(&stream, &ones, &mut x, count)?;
            failure.into_iter().for_each(|cause| rig.device.fail(0, cause));
            Ok::<_, Error>(())
        })?;
        stream.download(&x)
    };
    step(1, None)?;
    step(4, None)?;
    assert_eq!(step(4, Some(Cause::OutOfMemory))?, [mixed(9); 4]);
    assert!(rig.device.has_failed() && rig.device.calls("create_graph") == 1);
    assert_fails(
        step(2, Some(Cause::Driver)),
        ErrorKind::DeviceFault,
        &["could not be started", "outside a step"],
    );
    assert_fails(stream.synchronize(), ErrorKind::DeviceFault, &["could not be started"]);
    Ok(())
}

fn all_that_is_remembered_goes_with_the_stream() -> Outcome {
    let (rig, calls, kept) = (Rig::new()?, Cell::new(0), Drops::default());
    let (device, stream) = (rig.device.clone(), rig.context.new_stream()?);
    let ones = rig.ones(&stream, 4)?;
    let mut x = rig.ones(&stream, 4)?;
    for _ in 0..5 {
        stream.step(|| {
            let copy = stream.duplicate(&ones)?;
            rig.launches(&stream, &copy, &mut x, 3)?;
            library_add(&stream, &mut x, 1, &calls, &kept)
        })?;
    }
    let late = stream.step(|| stream.alloc_zeros::<u32>(5000))?;
    drop(stream);
    drop(late);
    rig.context.synchronize()?;
    assert!(eventually(|| kept.count() == calls.get()));
    // Another stream gets its temporaries.
    let other = rig.context.default_stream();
    let allocate = || Ok(_ = (other.alloc_zeros::<u32>(4)?, other.alloc_zeros::<u32>(5000)?));
    assert_eq!(rig.counts(["alloc_ordered"], allocate)?, [0]);
    drop((ones, x, other, rig));
    device.wander(1);
    assert!(eventually(|| device.live() == 0));
    assert_eq!(device.breaches(), [""; 0]);
    Ok(())
}
