//! Native handles in and out, beside another user of the CUDA driver.
//!
//! Every native handle here stays alive until the test has destroyed it.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::{one_thread, start};
use anywarp::ErrorKind::InvalidArgument;
use anywarp::{ConflictPolicy, Context, DeviceBuffer, Event, Module, RawDeviceBuffer, Stream};
use anywarp_cuda_sys::driver::*;
use anywarp_rocm_sys::hip;
use anywarp_suite::{Drops, Outcome, Suite, assert_fails, eventually, nvidia_gpu, tests};
use std::ptr::null_mut;

pub fn add(suite: &mut Suite) {
    tests!(suite; another_librarys_context_stays_current, borrowed_handles_are_used_and_given_back, one_native_context_has_one_state, hip_handles_are_shared_with_other_libraries);
}

#[track_caller]
fn ok(status: CUresult) {
    assert_eq!(status, CUDA_SUCCESS);
}

fn current() -> CUcontext {
    let mut context = null_mut();
    ok(unsafe { cuCtxGetCurrent(&mut context) });
    context
}

fn another_librarys_context_stays_current() -> Outcome {
    let (device, mut theirs) = (nvidia_gpu()?, null_mut());
    ok(unsafe { cuCtxCreate_v2(&mut theirs, 0, 0) });
    let (stream, module) = start(&device)?;
    let (mut out, second) = (stream.alloc_zeros::<i32>(1)?, stream.context().new_stream()?);
    unsafe { second.launch(&module.function("bounded")?, one_thread(), (&mut out,))? };
    assert_eq!(unsafe { stream.submit(&[], |_| current())? }.cast(), stream.context().as_raw());
    assert_eq!(stream.download(&out)?, [1]);
    drop((Context::separate(&device)?, out, stream, second, module));
    assert_eq!(current(), theirs);
    ok(unsafe { cuMemAlloc_v2(&mut 0, 16) });
    ok(unsafe { cuCtxDestroy_v2(theirs) });
    Ok(())
}

const PTX: &str = ".version 7.0\n.target sm_52\n.address_size 64\n.visible .entry seven(.param .u64 out) {\n\
    .reg .b64 %a; ld.param.u64 %a, [out]; st.u32 [%a], 7; ret; }\n\0";

fn borrowed_handles_are_used_and_given_back() -> Outcome {
    let (device, drops) = (nvidia_gpu()?, Drops::default());
    let (mut raw_context, mut raw_stream, mut raw_event, mut raw_module, mut address) =
        (null_mut(), null_mut(), null_mut(), null_mut(), 0);
    unsafe {
        ok(cuCtxCreate_v2(&mut raw_context, 0, 0));
        ok(cuStreamCreateWithPriority(&mut raw_stream, 1, 0));
        ok(cuEventCreate(&mut raw_event, 0));
        ok(cuModuleLoadDataEx(&mut raw_module, PTX.as_ptr().cast(), 0, null_mut(), null_mut()));
        ok(cuMemAlloc_v2(&mut address, 8));
        ok(cuMemsetD32Async(address, 3, 2, raw_stream));
        ok(cuEventRecord(raw_event, raw_stream));

        let context = Context::from_raw(&device, raw_context.cast(), drops.token())?;
        let borrow = |context, raw: CUstream| {
            Stream::from_raw(context, raw.cast(), ConflictPolicy::Wait, ())
        };
        assert_fails(borrow(&context, CU_STREAM_PER_THREAD), InvalidArgument, &["per-thread"]);
        let primary = Context::new(&device)?;
        assert_fails(borrow(&primary, raw_stream), InvalidArgument, &["another context"]);
        let null_stream = borrow(&context, null_mut())?;
        let stream =
            Stream::from_raw(&context, raw_stream.cast(), ConflictPolicy::Wait, drops.token())?;
        let mut x = DeviceBuffer::<u32>::from_raw(RawDeviceBuffer::from_raw_parts(
            &context,
            address,
            8,
            drops.token(),
        )?)?;
        let seven =
            Module::from_raw(&context, raw_module.cast(), drops.token())?.function("seven")?;
        null_stream.wait_for(&Event::from_raw(&context, raw_event.cast(), drops.token())?)?;
        null_stream.launch(&seven, one_thread(), (&mut x,))?;
        assert_eq!((stream.download(&x)?, stream.as_raw()), (vec![7, 3], raw_stream.cast()));
    }
    assert!(eventually(|| drops.count() == 5));
    // Nothing of theirs has been destroyed.
    unsafe {
        [
            cuStreamQuery(raw_stream),
            cuEventQuery(raw_event),
            cuModuleUnload(raw_module),
            cuMemFree_v2(address),
            cuCtxDestroy_v2(raw_context),
        ]
    }
    .into_iter()
    .for_each(ok);
    Ok(())
}

fn one_native_context_has_one_state() -> Outcome {
    let device = nvidia_gpu()?;
    let primary = Context::new(&device)?;
    assert_eq!(unsafe { Context::from_raw(&device, primary.as_raw(), ())? }, primary);
    assert_ne!(Context::separate(&device)?, primary);
    Ok(())
}

fn hip_handles_are_shared_with_other_libraries() -> Outcome {
    let device = anywarp_suite::gpu()?;
    let Some(ordinal) = device.id().strip_prefix("hip:").map(str::parse).transpose()? else {
        return anywarp_suite::skip("no AMD GPU");
    };
    let (separate, drops) = (Context::separate(&device)?, Drops::default());
    let (own, module) = start(&device)?;
    let context = own.context();
    let (mut raw_context, mut raw_stream, mut current) = (null_mut(), null_mut(), -1);
    unsafe {
        hip::hipSetDevice(ordinal);
        hip::hipStreamCreate(&mut raw_stream);
        hip::hipDevicePrimaryCtxRetain(&mut raw_context, ordinal);
        hip::hipSetDevice(0);
        assert_eq!(&Context::from_raw(&device, raw_context.cast(), ())?, context);
        assert_ne!(&separate, context);
        let per_thread =
            Stream::from_raw(context, hip::hipStreamPerThread.cast(), ConflictPolicy::Wait, ());
        assert_fails(per_thread, anywarp::ErrorKind::InvalidArgument, &["per-thread"]);

        let stream =
            Stream::from_raw(context, raw_stream.cast(), ConflictPolicy::Wait, drops.token())?;
        let mut out = stream.alloc_zeros::<i32>(1)?;
        stream.launch(&module.function("bounded")?, one_thread(), (&mut out,))?;
        assert_eq!(own.download(&out)?, [1]);
        stream.submit(&[], |_| hip::hipGetDevice(&mut current))?;
        assert_eq!(current, ordinal);
        hip::hipGetDevice(&mut current);
    }
    assert_eq!(current, 0);
    assert!(eventually(|| drops.count() == 1));
    Ok(())
}
