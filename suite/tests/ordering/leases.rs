//! Who waits for whom.

use crate::Rig;
use anywarp::{Access, ConflictPolicy, ErrorKind, Stream, StreamOptions};
use anywarp_hal::Cause;
use anywarp_suite::{Outcome, Suite, assert_fails, eventually, tests};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        one_stream_records_no_event, reads_share_and_a_write_waits_for_them_all, halves_are_written_at_once,
        wait_covers_only_the_conflicting_submission, refuse_submits_nothing_until_the_access_completes,
        forgotten_future_keeps_its_lease, second_stream_orders_after_work_that_had_no_event,
        guard_waits_and_is_a_lease_itself, native_work_is_leased_even_if_it_panics, future_is_woken_on_completion,
        future_is_woken_by_a_fault, fences_are_recycled, stream_that_nobody_waits_for_records_few_events, many_slices_are_ordered_exactly,
    );
}

fn refusing(rig: &Rig) -> anywarp::Result<Stream> {
    rig.context.new_stream_with(StreamOptions::new().on_conflict(ConflictPolicy::Refuse))
}

fn one_stream_records_no_event() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.new_stream()?;
    let (x, mut y) = (rig.ones(&stream, 4)?, rig.ones(&stream, 4)?);
    for _ in 0..100 {
        rig.launch(&stream, &x, &mut y)?;
    }
    assert_eq!((rig.device.pending(&stream), rig.device.calls("record_event")), (100, 0));
    Ok(())
}

fn reads_share_and_a_write_waits_for_them_all() -> Outcome {
    let rig = Rig::new()?;
    let [a, b, c] = [(); 3].map(|()| rig.context.new_stream().unwrap());
    let (mut x, mut y, mut z) = (rig.ones(&a, 4)?, rig.ones(&a, 4)?, rig.ones(&a, 4)?);
    rig.launch(&a, &x, &mut y)?;
    rig.launch(&b, &x, &mut z)?;
    assert_eq!(rig.device.calls("wait_event"), 0);
    c.fill(&mut x, 100)?;
    assert_eq!(
        [&a, &b].map(|stream| rig.device.pending(stream)),
        [1, 1],
        "the host has not waited"
    );
    rig.device.finish(&c);
    assert_eq!([&a, &b].map(|stream| rig.device.pending(stream)), [0, 0]);
    assert_eq!([c.download(&y)?, c.download(&z)?], [[33; 4]; 2]);
    Ok(())
}

fn halves_are_written_at_once() -> Outcome {
    let rig = Rig::new()?;
    let (a, b) = (refusing(&rig)?, refusing(&rig)?);
    let mut x = rig.ones(&a, 6)?;
    let (mut low, mut high) = x.split_at_mut(2)?;
    assert_eq!(high.raw().offset(), 8);
    a.fill(&mut low, 7)?;
    b.fill(&mut high, 9)?;
    drop((low, high));
    assert_fails(b.fill(&mut x.slice_mut(1..3)?, 0), ErrorKind::NotReady, &[]);
    assert_eq!(rig.context.default_stream().download(&x)?, [7, 7, 9, 9, 9, 9]);
    Ok(())
}

fn wait_covers_only_the_conflicting_submission() -> Outcome {
    let rig = Rig::new()?;
    let (a, b) = (rig.context.new_stream()?, rig.context.new_stream()?);
    let (mut x, mut y, mut z) = (rig.ones(&a, 4)?, rig.ones(&a, 4)?, rig.ones(&a, 4)?);
    a.fill(&mut x, 2)?;
    a.fill(&mut z, 3)?;
    rig.launch(&b, &x, &mut y)?;
    rig.launch(&b, &x, &mut y)?;
    assert_eq!(rig.device.calls("wait_event"), 1);
    rig.device.finish(&b);
    assert_eq!(rig.device.pending(&a), 1);
    Ok(())
}

fn stream_that_nobody_waits_for_records_few_events() -> Outcome {
    let rig = Rig::new()?;
    let (a, b) = (rig.context.new_stream()?, rig.context.new_stream()?);
    let (mut x, mut y, mut z) = (rig.ones(&a, 4)?, rig.ones(&a, 4)?, rig.ones(&a, 4)?);
    let mut fill = |count| (0..count).try_for_each(|_| a.fill(&mut z, 3).map(drop));
    fill(5000)?;
    assert!(rig.device.calls("record_event") < 600);
    // The first wait covers a little more than it must, and the next is exact again.
    for least in [100 - 15, 100] {
        a.fill(&mut x, 2)?;
        fill(100)?;
        rig.launch(&b, &x, &mut y)?.wait()?;
        assert!((least..=100).contains(&rig.device.pending(&a)));
    }
    Ok(())
}

fn refuse_submits_nothing_until_the_access_completes() -> Outcome {
    let rig = Rig::new()?;
    let (a, b) = (rig.context.new_stream()?, refusing(&rig)?);
    let (mut x, mut y, mut z) = (rig.ones(&a, 4)?, rig.ones(&a, 4)?, rig.ones(&a, 4)?);
    a.fill(&mut x, 2)?;
    a.fill(&mut z, 3)?;
    let error = rig.launch(&b, &x, &mut y).unwrap_err();
    assert_eq!((error.kind(), error.code()), (ErrorKind::NotReady, Some(600)));
    assert_fails(b.download(&x), ErrorKind::NotReady, &[]);
    assert_eq!(rig.device.pending(&b), 0);
    // The refused launch took no lease on `y`.
    refusing(&rig)?.fill(&mut y, 5)?.wait()?;
    rig.device.step(&a, 1);
    rig.launch(&b, &x, &mut y)?;
    assert_eq!((b.download(&y)?, rig.device.pending(&a)), (vec![5 * 31 + 3; 4], 1));
    Ok(())
}

fn forgotten_future_keeps_its_lease() -> Outcome {
    let rig = Rig::new()?;
    let (a, b) = (rig.context.new_stream()?, refusing(&rig)?);
    let (mut x, mut y) = (rig.ones(&a, 4)?, rig.ones(&a, 4)?);
    std::mem::forget(a.fill(&mut x, 2)?.into_future());
    drop(a.fill(&mut y, 2)?.into_future());
    assert_fails(b.fill(&mut x, 0), ErrorKind::NotReady, &[]);
    assert_fails(b.fill(&mut y, 0), ErrorKind::NotReady, &[]);
    Ok(())
}

fn second_stream_orders_after_work_that_had_no_event() -> Outcome {
    let rig = Rig::new()?;
    let a = rig.context.new_stream()?;
    let x = a.alloc_filled(8u32, 4)?;
    assert_eq!(rig.device.calls("record_event"), 0);
    drop(a);
    assert_eq!(rig.context.new_stream()?.download(&x)?, [8; 4]);
    Ok(())
}

fn guard_waits_and_is_a_lease_itself() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    let (mut pinned, mut x) = (rig.context.alloc_pinned::<u32>(4)?, rig.ones(&stream, 4)?);
    pinned.write()?.fill(6);
    stream.copy(&pinned, &mut x)?;
    assert_eq!((pinned.read()?[0], rig.device.pending(&stream)), (6, 1), "reads share");
    pinned.write()?.fill(9);
    assert_eq!(stream.download(&x)?, [6; 4]);

    let guard = pinned.read()?;
    // SAFETY: it enqueues nothing.
    let write = unsafe { stream.submit(&[Access::write_raw(pinned.raw())], |_| ()) };
    assert_fails(write, ErrorKind::NotReady, &["guard"]);
    drop(guard);
    std::mem::forget(pinned.write()?);
    assert_fails(stream.copy(&pinned, &mut x), ErrorKind::NotReady, &["guard"]);
    drop(pinned.write()?);
    stream.copy(&x, &mut pinned)?;
    assert_eq!(*pinned.read()?, [6; 4]);
    Ok(())
}

fn native_work_is_leased_even_if_it_panics() -> Outcome {
    let rig = Rig::new()?;
    let (a, b) = (rig.context.new_stream()?, rig.context.new_stream()?);
    let mut x = rig.ones(&a, 1)?;
    let work = |native: &anywarp::Native<'_>| {
        assert_fails(a.synchronize(), ErrorKind::InvalidArgument, &["submit"]);
        let address = native.address(0);
        // SAFETY: the scripted device's memory is the host's, and the job has the lease.
        native.run_on_host(move || unsafe { *(address as *mut u32) = 77 }).unwrap();
        std::panic::resume_unwind(Box::new(()))
    };
    // SAFETY: the work writes the one element.
    let submit = || unsafe { a.submit(&[Access::write(&mut x)], work) };
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(submit)).is_err());
    assert_eq!(b.download(&x)?, [77]);
    Ok(a.synchronize()?)
}

#[derive(Default)]
struct Flag(AtomicBool);

impl Wake for Flag {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::SeqCst);
    }
}

/// Polls a fill, which must be pending, and again after `act` has made it wake its latest waker.
fn poll_around(act: impl FnOnce(&Rig, &Stream)) -> Outcome<Poll<anywarp::Result<()>>> {
    let (rig, flag) = (Rig::new()?, Arc::new(Flag::default()));
    let stream = rig.context.default_stream();
    let mut future = pin!(stream.fill(&mut *rig.ones(&stream, 4)?, 2)?.into_future());
    let waker = Waker::from(flag.clone());
    // A new future wakes itself, for a moment.
    for waker in [Waker::noop(), Waker::noop(), &waker] {
        assert!(future.as_mut().poll(&mut Context::from_waker(waker)).is_pending());
        anywarp_suite::linger();
    }
    assert!(!flag.0.load(Ordering::SeqCst));
    act(&rig, &stream);
    assert!(eventually(|| flag.0.load(Ordering::SeqCst)));
    Ok(future.poll(&mut Context::from_waker(&waker)))
}

fn future_is_woken_on_completion() -> Outcome {
    assert!(matches!(poll_around(|rig, stream| rig.device.finish(stream))?, Poll::Ready(Ok(()))));
    Ok(())
}

fn future_is_woken_by_a_fault() -> Outcome {
    let result = poll_around(|rig, _| rig.device.fail(0, Cause::Fault))?;
    assert!(matches!(result, Poll::Ready(Err(error)) if error.kind() == ErrorKind::DeviceFault));
    Ok(())
}

fn fences_are_recycled() -> Outcome {
    let rig = Rig::new()?;
    let (stream, _other) = (rig.context.new_stream()?, rig.context.new_stream()?);
    let (x, mut y) = (rig.ones(&stream, 1)?, rig.ones(&stream, 1)?);
    let _exact = refusing(&rig)?;
    // The device stays 100 launches behind, and the host never asks.
    for launch in 0..20_000 {
        rig.launch(&stream, &x, &mut y)?;
        rig.device.step(&stream, usize::from(launch >= 100));
    }
    assert!(rig.device.calls("create_event") < 400, "{}", rig.device.calls("create_event"));
    Ok(())
}

/// A refusing stream is refused exactly where a byte's last write is still pending.
fn many_slices_are_ordered_exactly() -> Outcome {
    let (rig, mut random) = (Rig::new()?, fastrand::Rng::with_seed(1));
    let (a, b) = (rig.context.new_stream()?, refusing(&rig)?);
    let (mut x, mut last_write, mut done) = (rig.ones(&a, 4000)?, [0; 4000], 0);
    let mut outcomes = [0; 2];
    for number in 1..3000 {
        let [write, read] = [(); 2].map(|()| {
            let start = random.usize(..3900);
            start..start + random.usize(1..100)
        });
        a.fill(&mut x.slice_mut(write.clone())?, 0)?;
        last_write[write].fill(number);
        if number - done > 60 {
            rig.device.step(&a, 20);
            done += 20;
        }
        // SAFETY: it enqueues nothing.
        let refused =
            unsafe { b.submit(&[Access::read(&x.slice(read.clone())?)], |_| ()) }.is_err();
        assert_eq!(refused, last_write[read].iter().any(|&write| write > done));
        outcomes[usize::from(refused)] += 1;
        b.synchronize()?;
    }
    assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
    Ok(())
}
