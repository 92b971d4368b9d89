//! Streams, events and host functions.

use crate::{Rig, on_each_back_end};
use anywarp_hal::*;
use anywarp_suite::{Outcome, Suite, eventually, isolated, linger};
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};

pub fn add(suite: &mut Suite) {
    on_each_back_end!(suite; wait_holds_a_stream_until_the_recorded_work_is_done, events_time_the_work_between_them, streams_are_made_at_any_priority);
}

fn wait_holds_a_stream_until_the_recorded_work_is_done(rig: &Rig) -> Outcome {
    static OPEN: AtomicBool = AtomicBool::new(false);
    extern "C" fn gate(_: *mut c_void) {
        eventually(|| OPEN.load(Ordering::SeqCst));
    }
    let body = || unsafe {
        let (context, first) = (&rig.context, rig.stream);
        let (second, idle, event) =
            (context.create_stream(0)?, context.create_stream(0)?, context.create_event(false)?);
        let (src, dst) = (context.alloc(MemoryKind::Device, 1)?, rig.pinned(&[0])?);
        assert!(context.query_event(event)? && context.query_stream(first)?);
        rig.run(Command::Fill { dst: src, pattern: Pattern::U8(1), count: 1 })?;
        context.synchronize()?;

        rig.run(Command::Host(HostFn { call: gate, data: std::ptr::null_mut() }))?;
        rig.run(Command::Fill { dst: src, pattern: Pattern::U8(5), count: 1 })?;
        context.record_event(first, event)?;
        context.wait_event(second, event)?;
        context.execute(second, Command::Copy { dst, src, bytes: 1 })?;
        assert!(!context.query_event(event)?);
        // Neither recording it again nor destroying it releases the wait. The new record is not
        // waited for, since `idle` may share a hardware queue with the stream that is held up.
        context.record_event(idle, event)?;
        context.destroy_event(event)?;
        linger();
        assert!(!context.query_stream(first)? && !context.query_stream(second)?);

        OPEN.store(true, Ordering::SeqCst);
        context.sync_stream(second)?;
        assert_eq!(*(dst as *const u8), 5);
        assert!(context.query_stream(first)?);
        Ok(())
    };
    isolated(body).map(drop)
}

fn events_time_the_work_between_them(rig: &Rig) -> Outcome {
    extern "C" fn pause(_: *mut c_void) {
        linger();
    }
    let (context, start, end) =
        (&rig.context, rig.context.create_event(true)?, rig.context.create_event(true)?);
    unsafe {
        context.record_event(rig.stream, start)?;
        context.sync_event(start)?;
        rig.run(Command::Host(HostFn { call: pause, data: std::ptr::null_mut() }))?;
        context.record_event(rig.stream, end)?;
        context.sync_event(end)?;
        // The pause is 60 ms. The bounds only tell seconds from milliseconds.
        assert!((0.05..50.0).contains(&context.elapsed(start, end)?));
        assert!(context.elapsed(end, start)? < 0.0);
    }
    Ok(())
}

fn streams_are_made_at_any_priority(rig: &Rig) -> Outcome {
    for priority in [0, 1, u32::MAX] {
        let stream = rig.context.create_stream(priority)?;
        assert_ne!(stream, rig.stream);
        unsafe {
            rig.context.check_stream(stream)?;
            assert!(rig.context.query_stream(stream)?);
            rig.context.destroy_stream(stream)?;
        }
    }
    let other = unsafe { rig.device.open(ContextKind::Separate)? };
    let checked = unsafe { rig.context.check_stream(other.create_stream(0)?) };
    assert_eq!(checked.is_ok(), rig.device.info().has_one_context);
    Ok(())
}
