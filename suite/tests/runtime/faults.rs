//! Device faults, exits and forks, each in a process of its own.

use crate::{one_thread, start};
use anywarp::ErrorKind::{DeviceFault, Unavailable};
use anywarp::{Context, Device, DeviceBuffer, Stream};
use anywarp_suite::{
    Outcome, Suite, assert_fails, device_tests, isolated, linger, need_reported_faults,
};

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        every_call_after_a_trap_reports_it, failed_assert_is_an_error_with_its_line, panicking_callback_is_a_fault,
        handles_in_a_static_allow_a_clean_exit, forked_child_gets_an_error,
    );
}

fn every_call_after_a_trap_reports_it(device: &Device) -> Outcome {
    need_reported_faults(device.arch())?;
    let body = || {
        let (stream, module) = start(device)?;
        let (context, trap) = (stream.context().clone(), module.function("trap")?);
        let (other, mut x, pinned, event) = (
            context.new_stream()?,
            stream.upload(&[1])?,
            context.alloc_pinned::<u8>(1)?,
            stream.event()?,
        );
        // SAFETY: the kernel touches no memory.
        let first =
            pollster::block_on(unsafe { stream.launch(&trap, one_thread(), ())? }).unwrap_err();
        for result in [
            Err(first.clone()),
            stream.synchronize(),
            other.fill(&mut x, 0).map(drop),
            other.download(&x).map(drop),
            other.alloc_zeros::<u8>(1).map(drop),
            pinned.read().map(drop),
            event.wait(),
            module.function("add").map(drop),
            context.default_pool().trim(),
            context.synchronize(),
        ] {
            assert_fails(result, DeviceFault, &[&first.to_string()]);
        }
        drop((stream, module, context, trap, other, x, pinned, event));
        linger();
        Ok(())
    };
    isolated(body).map(drop)
}

fn failed_assert_is_an_error_with_its_line(device: &Device) -> Outcome {
    need_reported_faults(device.arch())?;
    let output = isolated(|| {
        let (stream, module) = start(device)?;
        let kernel = module.function("insist")?;
        let insist = |n| {
            // SAFETY: the kernel touches no memory.
            unsafe { stream.launch(&kernel, one_thread(), (n,))? };
            stream.synchronize()
        };
        insist(42)?;
        let error = insist(41).unwrap_err();
        assert_eq!(error.kind(), DeviceFault);
        println!("{error}");
        Ok(())
    })?;
    let line = crate::KERNELS.lines().position(|line| line.contains("assert(")).unwrap() + 1;
    assert!(
        output.contains(&format!("kernels.cu:{line}")) && output.contains("n == 42"),
        "{output}"
    );
    Ok(())
}

fn panicking_callback_is_a_fault(device: &Device) -> Outcome {
    let body = || {
        let stream = Context::new(device)?.default_stream();
        let (gate, (tell, told)) = (anywarp_suite::gate(&stream)?, std::sync::mpsc::channel());
        stream.callback(|| panic!("on purpose"))?;
        let submission = stream.callback(move || _ = tell.send(()))?;
        drop(gate);
        assert_fails(submission.wait(), DeviceFault, &["panicked", "on purpose"]);
        linger();
        assert!(told.try_recv().is_err(), "a callback ran after the fault");
        assert_fails(stream.synchronize(), DeviceFault, &["on purpose"]);
        Ok(())
    };
    isolated(body).map(drop)
}

fn handles_in_a_static_allow_a_clean_exit(device: &Device) -> Outcome {
    static KEPT: std::sync::Mutex<Option<(Stream, DeviceBuffer<u8>)>> = std::sync::Mutex::new(None);
    extern "C" fn drop_after_the_driver_is_gone() {
        KEPT.lock().unwrap().take();
        linger();
    }
    // SAFETY: the handler is an ordinary function.
    let body = || unsafe {
        libc::atexit(drop_after_the_driver_is_gone);
        let stream = Context::separate(device)?.new_stream()?;
        // The runtime's thread is busy releasing these as the process exits.
        (0..200).try_for_each(|_| stream.alloc_unpooled::<u8>(1000).map(drop))?;
        *KEPT.lock().unwrap() = Some((stream.clone(), stream.alloc_unpooled(1)?));
        Ok(())
    };
    isolated(body).map(drop)
}

fn forked_child_gets_an_error(device: &Device) -> Outcome {
    let body = || {
        let (stream, module) = start(device)?;
        let x = stream.upload(&[1])?;
        // SAFETY: the child only makes calls that must fail at once, drops handles and exits.
        let child = unsafe { libc::fork() };
        if child == 0 {
            let results = [
                stream.download(&x).map(drop),
                Context::new(device).map(drop),
                stream.synchronize(),
                Device::all().map(drop),
            ];
            let is_clear = |error: anywarp::Error| {
                error.kind() == Unavailable && error.to_string().contains("forked")
            };
            let all_clear = results.into_iter().all(|result| result.is_err_and(is_clear));
            drop((x, stream, module));
            // SAFETY: it has no preconditions.
            unsafe { libc::_exit(i32::from(!all_clear)) };
        }
        let mut status = -1;
        // SAFETY: the pointer is to a local.
        unsafe { libc::waitpid(child, &mut status, 0) };
        assert_eq!((status, stream.download(&x)?), (0, vec![1]));
        Ok(())
    };
    isolated(body).map(drop)
}
