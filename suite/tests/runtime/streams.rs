//! Streams, events, futures and callbacks on real devices.

use crate::{one_thread, start};
use anywarp::ErrorKind::{InvalidArgument, NotReady, Peer};
use anywarp::{ConflictPolicy, Context, Device, Error, StreamOptions};
use anywarp_suite::{
    Drops, Outcome, Suite, assert_fails, device_tests, eventually, gate, isolated, linger,
};
use std::sync::mpsc;
use std::time::Duration;

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        busy_stream_is_waited_for_or_refused, events_order_and_time_work, callback_runs_in_order_and_may_drop_handles,
        handles_work_and_drop_on_other_threads, suspension_skips_no_work, destructor_may_panic_with_anything,
    );
}

fn busy_stream_is_waited_for_or_refused(device: &Device) -> Outcome {
    let body = || {
        let (busy, module) = start(device)?;
        let options = StreamOptions::new().priority(9).on_conflict(ConflictPolicy::Refuse);
        let (waiting, refusing) =
            (busy.context().new_stream()?, busy.context().new_stream_with(options)?);
        let (add, drops) = (module.function("add")?, Drops::default());
        let (mut x, mut y) = (busy.upload(&[0])?, busy.upload(&[0])?);
        busy.synchronize()?;

        let gate = gate(&busy)?;
        let filled = busy.fill(&mut x, 21)?;
        // SAFETY: each buffer has one element.
        let mut launch = |stream: &anywarp::Stream| unsafe {
            stream.launch(&add, one_thread(), (&x, &x, &mut y, 1))
        };
        assert_fails(launch(&refusing), NotReady, &[]);
        let added = launch(&waiting)?;
        busy.keep_alive(drops.token());
        // None of these may wait for the gate.
        drop((x, busy, module, add));
        linger();
        assert!(!filled.is_complete()? && !added.is_complete()? && drops.count() == 0);

        std::thread::spawn(move || drop((linger(), gate)));
        pollster::block_on(added)?;
        assert_eq!(refusing.download(&y)?, [42]);
        refusing.context().synchronize()?;
        assert_eq!(drops.count(), 1);
        Ok(())
    };
    isolated(body).map(drop)
}

fn events_order_and_time_work(device: &Device) -> Outcome {
    let context = Context::new(device)?;
    let (first, second, (log, logged)) =
        (context.new_stream()?, context.new_stream()?, mpsc::channel());
    let (start, early) = (first.event()?, log.clone());
    start.wait()?;
    first.callback(move || _ = (linger(), early.send(1)))?;
    let end = first.event()?;
    second.wait_for(&end)?;
    second.callback(move || _ = log.send(2))?;
    pollster::block_on(second.event()?)?;
    assert_eq!(logged.try_iter().collect::<Vec<_>>(), [1, 2]);
    assert!(end.is_complete()? && end.elapsed_since(&start)?.as_millis() >= 50);
    assert!(start.elapsed_since(&end)?.is_zero());
    Ok(())
}

fn callback_runs_in_order_and_may_drop_handles(device: &Device) -> Outcome {
    let (stream, module) = start(device)?;
    let (inner, (send, receive)) = (stream.context().new_stream()?, mpsc::channel());
    let handles = (inner.alloc_unpooled::<u8>(1)?, inner.event()?, module);
    stream.callback(move || _ = (send.send(inner.synchronize()), handles))?.wait()?;
    assert_fails(receive.try_recv()?, InvalidArgument, &["callback"]);
    Ok(stream.synchronize()?)
}

fn handles_work_and_drop_on_other_threads(device: &Device) -> Outcome {
    let (context, drops) = (Context::separate(device)?, Drops::default());
    let stream = context.new_stream()?;
    let (x, token) = (stream.upload(&[5u8])?, drops.token());
    drop(context);
    let other = std::thread::spawn(move || {
        let found = stream.download(&stream.duplicate(&x)?);
        stream.keep_alive(token);
        found
    });
    assert_eq!(other.join().unwrap()?, [5]);
    assert!(eventually(|| drops.count() == 1));
    Ok(())
}

fn suspension_skips_no_work(device: &Device) -> Outcome {
    let body = || {
        let (stream, (send, receive)) = (Context::new(device)?.default_stream(), mpsc::channel());
        let gate = gate(&stream)?;
        let called = stream.callback(move || _ = send.send(()))?;
        let suspension = stream.context().suspend(Error::custom(Peer, "gone"));
        drop(gate);
        receive.recv_timeout(Duration::from_secs(20))?;
        assert_fails(called.wait(), Peer, &["gone"]);
        suspension.lift();
        Ok(called.wait()?)
    };
    isolated(body).map(drop)
}

fn destructor_may_panic_with_anything(device: &Device) -> Outcome {
    struct Bomb;

    impl Drop for Bomb {
        fn drop(&mut self) {
            std::panic::resume_unwind(Box::new(Bomb));
        }
    }

    let body = || {
        let (stream, drops) = (Context::new(device)?.default_stream(), Drops::default());
        for count in 1..=2 {
            stream.keep_alive(Bomb);
            stream.keep_alive(Bomb);
            stream.keep_alive(drops.token());
            assert!(eventually(|| drops.count() == count));
        }
        Ok(stream.context().synchronize()?)
    };
    isolated(body).map(drop)
}
