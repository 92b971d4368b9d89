//! Events, memory, hardware queues and the thread's last error.

use super::{on_mock, stream_of, with_mock};
use anywarp::{ConflictPolicy, Context, Device, ErrorKind::OutOfMemory, Stream};
use anywarp_rocm_sys::hip::*;
use anywarp_suite::{Drops, Outcome, Suite, assert_fails, eventually, gate, linger, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        event_outlives_its_stream, trace_outlives_a_borrowed_stream, waiting_for_an_event_blocks_nobody_else,
        small_buffer_pins_no_large_block, shared_queue_holds_up_no_call, no_error_is_left_for_others_to_find,
        passing_error_is_not_kept,
    );
}

fn event_outlives_its_stream() -> Outcome {
    on_mock(|stream| {
        let (context, event) = (stream.context().clone(), stream.event()?);
        drop(stream);
        context.synchronize()?;
        event.wait()?;
        assert!(event.is_complete()?);
        Ok(())
    })
}

fn trace_outlives_a_borrowed_stream() -> Outcome {
    let file = tempfile::NamedTempFile::new()?;
    with_mock(&[("ANYWARP_TRACE", &file.path().to_string_lossy())], || unsafe {
        let (ours, drops, mut theirs) =
            (stream_of("hip:0")?, Drops::default(), std::ptr::null_mut());
        assert_eq!(hipStreamCreate(&mut theirs), hipSuccess);
        let policy = ConflictPolicy::Wait;
        Stream::from_raw(ours.context(), theirs.cast(), policy, drops.token())?.callback(|| ())?;
        assert!(eventually(|| drops.count() == 1));
        assert_eq!(hipStreamDestroy(theirs), hipSuccess);
        Ok(ours.synchronize()?)
    })?;
    assert!(std::fs::read_to_string(file)?.contains(r#""name":"callback""#));
    Ok(())
}

fn waiting_for_an_event_blocks_nobody_else() -> Outcome {
    on_mock(|stream| {
        let (other, held) = (stream.context().new_stream()?, gate(&stream)?);
        let event = stream.event()?;
        std::thread::scope(|scope| {
            let waiting = scope.spawn(|| event.wait());
            linger();
            // A call that blocked would return only once the gate has given up.
            other.wait_for(&event)?;
            assert!(!event.is_complete()?);
            drop(held);
            Ok(waiting.join().unwrap()?)
        })
    })
}

fn small_buffer_pins_no_large_block() -> Outcome {
    on_mock(|stream| {
        let (context, before) = (stream.context(), stream.context().free_memory()?);
        drop(unsafe { stream.alloc_uninit::<u8>(256 << 20)? });
        // The first of these finds too much cached, and gives it up.
        let _first = stream.alloc_zeros::<u8>(1)?;
        context.synchronize()?;
        let _second = stream.alloc_zeros::<u8>(1)?;
        context.default_pool().trim()?;
        assert!(before - context.free_memory()? < 1 << 20);
        Ok(())
    })
}

/// With one hardware queue, whatever is enqueued on any stream is behind the gate.
fn shared_queue_holds_up_no_call() -> Outcome {
    let body = || {
        let stream = stream_of("hip:1")?;
        let (context, buffer) = (stream.context(), stream.alloc_zeros::<u8>(1)?);
        stream.synchronize()?;
        let held = gate(&stream)?;
        // Nothing of the runtime's own may wait for another stream, or for the device.
        let other = context.new_stream()?;
        drop((buffer, other.upload(&[1u8; 5000])?, other.event()?));
        other.record(|r| r.alloc_zeros::<u8>(9000))?;
        drop(other);
        linger();
        stream.alloc_zeros::<u8>(70_000)?;
        assert!(!stream.last_submission().is_complete()?);
        drop(held);
        Ok(context.default_pool().trim()?)
    };
    with_mock(&[("GPU_MAX_HW_QUEUES", "1")], body).map(drop)
}

fn no_error_is_left_for_others_to_find() -> Outcome {
    on_mock(|stream| {
        let other = stream_of("hip:0")?;
        let (src, mut dst) = (stream.upload(&[5u8])?, other.alloc_zeros(1)?);
        // The second copy finds that peer access is enabled already.
        (0..2).try_for_each(|_| stream.copy_to(&src, &other, &mut dst).map(drop))?;
        assert_eq!((other.download(&dst)?, unsafe { hipGetLastError() }), (vec![5], hipSuccess));
        assert_fails(stream.alloc_zeros::<u8>(2 << 30), OutOfMemory, &[]);
        assert_eq!(unsafe { hipGetLastError() }, hipSuccess);
        Ok(())
    })
}

fn passing_error_is_not_kept() -> Outcome {
    let body = || {
        let device = Device::get("hip:0")?;
        let copies = || -> anywarp::Result<_> {
            let stream = Context::new(&device)?.default_stream();
            stream.download(&stream.upload(&[8u8])?)
        };
        assert_fails(copies(), OutOfMemory, &["hipDevicePrimaryCtxRetain"]);
        assert_eq!(copies()?, [8]);
        Ok(())
    };
    // Opening the device makes the first such call, and finding the current context the second.
    with_mock(&[("HIP_ON_CUDA_FAIL", "hipDevicePrimaryCtxRetain 2")], body).map(drop)
}
