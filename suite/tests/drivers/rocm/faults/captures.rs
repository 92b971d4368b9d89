//! Captures, of which ROCm keeps one list for the whole process.

use super::{capture_survives, on_mock, stream_of};
use anywarp::{ConflictPolicy, Context, Stream};
use anywarp_rocm_sys::hip::*;
use anywarp_suite::{Drops, Outcome, Suite, eventually, gate, linger, tests};
use std::ptr::null_mut;

pub fn add(suite: &mut Suite) {
    tests!(suite;
        another_device_synchronises, another_context_synchronises, recording_need_not_wait_for_a_busy_device,
        context_ends_after_a_spoilt_capture, allocating_spares_a_global_capture, polling_spares_the_lenders_capture,
    );
}

fn another_device_synchronises() -> Outcome {
    on_mock(|stream| {
        let other = stream_of("hip:0")?;
        capture_survives(&stream, || Ok(other.context().synchronize()?))
    })
}

fn another_context_synchronises() -> Outcome {
    on_mock(|stream| {
        let other = Context::separate(stream.context().device())?;
        capture_survives(&stream, || Ok(other.synchronize()?))
    })
}

/// The busy device may be in a collective, which only the recorded work can end.
fn recording_need_not_wait_for_a_busy_device() -> Outcome {
    on_mock(|stream| {
        let other = stream_of("hip:0")?;
        let held = gate(&other)?;
        std::thread::scope(|scope| {
            let waiting = scope.spawn(|| other.context().synchronize());
            linger();
            stream.record(|r| unsafe { r.submit(&[], |_| ()) })?;
            assert!(!other.last_submission().is_complete()?);
            drop(held);
            Ok(waiting.join().unwrap()?)
        })
    })
}

fn context_ends_after_a_spoilt_capture() -> Outcome {
    on_mock(|stream| {
        let (context, drops) = (Context::separate(stream.context().device())?, Drops::default());
        context.local::<std::sync::OnceLock<_>>().get_or_init(|| drops.token());
        let waits = |r: &Stream| unsafe { r.submit(&[], |_| hipDeviceSynchronize()) };
        assert!(context.default_stream().record(waits).is_err());
        drop(context);
        assert!(eventually(|| drops.count() == 1));
        Ok(())
    })
}

/// A stream of another library's, on the device that the tests use.
fn foreign_stream() -> hipStream_t {
    let mut stream = null_mut();
    assert_eq!(unsafe { [hipSetDevice(1), hipStreamCreate(&mut stream)] }, [hipSuccess; 2]);
    stream
}

fn allocating_spares_a_global_capture() -> Outcome {
    on_mock(|stream| unsafe {
        let theirs = foreign_stream();
        assert_eq!(hipStreamBeginCapture(theirs, hipStreamCaptureModeGlobal), hipSuccess);
        let _held = (stream.alloc_zeros::<u8>(1)?, stream.context().alloc_pinned::<u8>(1)?);
        assert_eq!(hipStreamEndCapture(theirs, &mut null_mut()), hipSuccess);
        let mut mode = hipStreamCaptureModeGlobal;
        assert_eq!(hipThreadExchangeStreamCaptureMode(&mut mode), hipSuccess);
        assert_eq!(mode, hipStreamCaptureModeGlobal);
        Ok(())
    })
}

fn polling_spares_the_lenders_capture() -> Outcome {
    on_mock(|stream| unsafe {
        let (theirs, drops) = (foreign_stream(), Drops::default());
        let lent = Stream::from_raw(stream.context(), theirs.cast(), ConflictPolicy::Wait, ())?;
        // There are two streams, so this gets a fence, which the runtime's thread then polls.
        let held = gate(&lent)?;
        assert_eq!(hipStreamBeginCapture(theirs, hipStreamCaptureModeRelaxed), hipSuccess);
        lent.keep_alive(drops.token());
        linger();
        assert_eq!(hipStreamEndCapture(theirs, &mut null_mut()), hipSuccess);
        drop(held);
        assert!(eventually(|| drops.count() == 1));
        Ok(())
    })
}
