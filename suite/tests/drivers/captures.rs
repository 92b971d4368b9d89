//! Letting go of tensors while another library captures a stream: on the mock driver, and on a GPU.
//!
//! Every native handle here lives until its process ends, and the memory that is lent is the test's.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::mock::{calls, on_mock};
use anywarp::dlpack::{Abi, ManagedTensor};
use anywarp::{ConflictPolicy, Context, DeviceBuffer, RawDeviceBuffer, Stream, Tensor};
use anywarp_cuda_sys::driver::*;
use anywarp_suite::{Drops, Outcome, Suite, eventually, isolated, linger, nvidia_gpu, tests};
use std::ptr::null_mut;

pub fn add(suite: &mut Suite) {
    type Test = fn(Context, CUstreamCaptureMode) -> Outcome;
    let tests: [(_, Test); 3] = [
        ("consumer_lets_go", consumer_lets_go),
        ("we_let_go", we_let_go),
        ("we_let_go_on_the_captured_stream", we_let_go_on_the_captured_stream),
    ];
    for (name, test) in tests {
        for (how, mode) in [
            ("global", CU_STREAM_CAPTURE_MODE_GLOBAL),
            ("thread_local", CU_STREAM_CAPTURE_MODE_THREAD_LOCAL),
            ("relaxed", CU_STREAM_CAPTURE_MODE_RELAXED),
        ] {
            suite.test(&format!("captures::{name}::{how}::mock"), move || {
                on_mock(&[], &[], |context| test(context, mode)).map(drop)
            });
            suite.test(&format!("captures::{name}::{how}::gpu"), move || {
                let device = nvidia_gpu()?;
                isolated(|| test(Context::new(&device)?, mode)).map(drop)
            });
        }
    }
    tests!(suite; returned_memory_comes_back_when_it_is_needed, separate_context_closes_with_memory_held_back);
}

#[track_caller]
fn ok(status: CUresult) {
    assert_eq!(status, CUDA_SUCCESS);
}

/// The other library, with a stream and 16 bytes of its own.
struct Other(CUstream, u64);

impl Other {
    fn new(context: &Context) -> Self {
        let (mut stream, mut address) = (null_mut(), 0);
        unsafe {
            ok(cuCtxSetCurrent(context.as_raw().cast()));
            ok(cuStreamCreateWithPriority(&mut stream, CU_STREAM_NON_BLOCKING.0, 0));
            ok(cuMemAlloc_v2(&mut address, 16));
        }
        Self(stream, address)
    }

    fn lend(&self, context: &Context, drops: &Drops) -> Outcome<DeviceBuffer<u8>> {
        unsafe {
            Ok(DeviceBuffer::from_raw(RawDeviceBuffer::from_raw_parts(
                context,
                self.1,
                16,
                drops.token(),
            )?)?)
        }
    }

    /// Asserts that its capture survives `code`, and what our threads do after that.
    #[track_caller]
    fn captures(&self, mode: CUstreamCaptureMode, code: impl FnOnce()) {
        ok(unsafe { cuStreamBeginCapture_v2(self.0, mode) });
        ok(unsafe { cuMemsetD8Async(self.1, 1, 16, self.0) });
        code();
        linger();
        ok(unsafe { cuStreamEndCapture(self.0, &mut null_mut()) });
    }
}

/// A new tensor of this many bytes as its consumer gets it, and its address.
fn export(stream: &Stream, bytes: usize, consumer: i64) -> Outcome<(ManagedTensor, u64)> {
    let buffer = stream.alloc_zeros::<u8>(bytes)?;
    let address = buffer.raw().address();
    let tensor = Tensor::from_buffer(buffer, &[bytes])?;
    Ok((unsafe { tensor.into_dlpack(stream, Some(consumer), Abi::Versioned)? }, address))
}

fn consumer_lets_go(context: Context, mode: CUstreamCaptureMode) -> Outcome {
    let (other, device) = (Other::new(&context), context.device().clone());
    let (tensor, address) = export(&context.new_stream()?, 16, other.0 as i64)?;
    // The tensor now has the context's last handle.
    drop(context);
    other.captures(mode, || drop(tensor));
    let stream = Context::new(&device)?.default_stream();
    let before = stream.alloc_zeros::<u8>(16)?;
    stream.context().synchronize()?;
    let after = stream.alloc_zeros::<u8>(16)?;
    assert_eq!([before, after].map(|buffer| buffer.raw().address() == address), [false, true]);
    Ok(())
}

fn we_let_go(context: Context, mode: CUstreamCaptureMode) -> Outcome {
    let (other, drops, stream) = (Other::new(&context), Drops::default(), context.default_stream());
    let mut lent = other.lend(&context, &drops)?;
    stream.fill(&mut lent, 7)?;
    other.captures(mode, || {
        drop(lent);
        assert!(eventually(|| drops.count() == 1));
    });
    Ok(())
}

fn we_let_go_on_the_captured_stream(context: Context, mode: CUstreamCaptureMode) -> Outcome {
    let (other, drops) = (Other::new(&context), Drops::default());
    // As the only stream it gets no fences, so only the stream itself can tell how far it is.
    let stream = unsafe { Stream::from_raw(&context, other.0.cast(), ConflictPolicy::Wait, ())? };
    let mut lent = other.lend(&context, &drops)?;
    stream.fill(&mut lent, 7)?;
    other.captures(mode, || drop(lent));
    assert!(eventually(|| drops.count() == 1));
    Ok(())
}

fn returned_memory_comes_back_when_it_is_needed() -> Outcome {
    on_mock(&[], &[], |context| {
        let (stream, pool) = (context.default_stream(), context.default_pool());
        let peak_of = |count, bytes| -> Outcome<usize> {
            let used = |_| export(&stream, bytes, -1).map(|_held| pool.stats().used);
            (0..count).map(used).try_fold(0, |peak, used| Ok(used?.max(peak)))
        };
        // The mock has 1 GiB, of which a sixteenth may be held back.
        assert_eq!(peak_of(12, 16 << 20)?, 80 << 20);
        pool.trim()?;
        assert_eq!((pool.stats().used, pool.stats().cached), (0, 0));
        assert_eq!(peak_of(5000, 512)?, 4096 * 512);
        pool.trim()?;
        pool.set_limit(Some(1024));
        assert_eq!(peak_of(5, 512)?, 1024);
        Ok(())
    })
    .map(drop)
}

fn separate_context_closes_with_memory_held_back() -> Outcome {
    let log = on_mock(&[], &[], |context| {
        let (separate, drops) = (Context::separate(context.device())?, Drops::default());
        separate.local::<std::sync::OnceLock<_>>().get_or_init(|| drops.token());
        drop(export(&separate.default_stream(), 16, -1)?);
        drop(separate);
        assert!(eventually(|| drops.count() == 1));
        linger();
        Ok(())
    })?;
    assert_eq!(calls(&log), ["context destroyed"]);
    Ok(())
}
