//! Copies between contexts, buffers that are shared with another process, and suspension.

use anywarp::ErrorKind::{InvalidArgument, NotReady, Peer, Unsupported};
use anywarp::{ConflictPolicy, Context, Device, Error, IpcHandle, Stream, StreamOptions};
use anywarp_suite::{
    Drops, Outcome, Suite, assert_fails, device_tests, eventually, gate, gpu, isolated,
    isolated_with, linger, tests,
};

pub fn add(suite: &mut Suite) {
    device_tests!(suite; copy_between_contexts_is_ordered_on_both_sides, copy_between_contexts_is_checked,
        opposite_copies_do_not_deadlock, suspended_context_fails_until_that_is_lifted);
    tests!(suite; copy_within_a_gpu_never_blocks_the_host, another_process_shares_a_buffer, cpu_shares_no_buffer);
}

fn separate(device: &Device) -> Outcome<Stream> {
    Ok(Context::separate(device)?.default_stream())
}

/// To and from every device, so that on a GPU it crosses to the CPU and to other vendors.
fn copy_between_contexts_is_ordered_on_both_sides(device: &Device) -> Outcome {
    let ours = separate(device)?;
    for other in Device::all()?.iter().filter(|other| other.is_cpu() || !device.is_cpu()) {
        let theirs = separate(other)?;
        // The last takes two stages, of elements that don't divide one.
        for (from, to, len) in
            [(&ours, &theirs, 0), (&theirs, &ours, 5), (&ours, &theirs, 2_900_000)]
        {
            let (writer, reader) = (from.context().new_stream()?, to.context().new_stream()?);
            let values = Vec::from_iter((0..len).map(|at| [at, 1, !at]));
            let (original, mut src) = (from.upload(&values)?, from.alloc_zeros(values.len())?);
            let (mut dst, mut old) =
                (to.alloc_filled([9u32; 3], src.len())?, to.alloc_zeros(src.len())?);
            writer.callback(linger)?;
            writer.copy(&original, &mut src)?;
            reader.callback(|| (0..2).for_each(|_| linger()))?;
            reader.copy(&dst, &mut old)?;
            from.copy_to(&src, to, &mut dst)?;
            writer.fill(&mut src, [0; 3])?;
            assert!(reader.download(&dst)? == values, "{from:?} to {to:?}");
            assert!(reader.download(&old)? == vec![[9; 3]; values.len()]);
        }
    }
    Ok(())
}

fn copy_between_contexts_is_checked(device: &Device) -> Outcome {
    isolated(|| check_refusals(device)).map(drop)
}

fn check_refusals(device: &Device) -> Outcome {
    let (a, b) = (separate(device)?, separate(device)?);
    let (src, mut dst) = (a.upload(&[1u8, 2])?, b.alloc_zeros(2)?);
    assert_fails(
        a.copy_to(&src, &b, &mut dst.slice_mut(1..)?),
        InvalidArgument,
        &["2 elements into 1"],
    );
    assert_fails(b.copy_to(&src, &b, &mut dst), InvalidArgument, &["source", "another context"]);
    assert_fails(a.copy_to(&src, &a, &mut dst), InvalidArgument, &["destination"]);
    let recorded = a.record(|r| r.copy_to(&src, &b, &mut dst).map(drop));
    assert!(recorded.is_err_and(|error| error.to_string().contains("copy between contexts")));
    let refusing = StreamOptions::new().on_conflict(ConflictPolicy::Refuse);
    let (refusing, mut pinned) =
        (b.context().new_stream_with(refusing)?, b.context().alloc_pinned(2)?);
    let held = gate(&b)?;
    b.fill(&mut dst, 7)?;
    assert_fails(a.copy_to(&src, &refusing, &mut dst), NotReady, &[]);
    drop(held);
    a.copy_to(&src, &b, &mut pinned)?;
    assert_eq!((b.download(&dst)?, &*pinned.read()?), (vec![7, 7], &[1, 2][..]));
    Ok(())
}

fn opposite_copies_do_not_deadlock(device: &Device) -> Outcome {
    let (a, b) = (&separate(device)?, &separate(device)?);
    let copies = |from: &Stream, to: &Stream| {
        let (src, mut dst) = (from.upload(&[4, 2])?, to.alloc_zeros(2)?);
        (0..100).try_for_each(|_| from.copy_to(&src, to, &mut dst).map(drop))?;
        to.download(&dst)
    };
    std::thread::scope(|scope| {
        let back = scope.spawn(|| copies(b, a));
        assert_eq!([copies(a, b)?, back.join().unwrap()?], [[4, 2]; 2]);
        Ok(())
    })
}

fn copy_within_a_gpu_never_blocks_the_host() -> Outcome {
    let device = gpu()?;
    // The forwarding library has a second device.
    let vendor = device.id().split(':').next().unwrap_or_default();
    let first = Device::get(vendor)?;
    let check = || {
        let (a, b) = (separate(&device)?, separate(&first)?);
        let (mut src, mut dst) = (a.alloc_zeros(3)?, b.alloc_zeros(3)?);
        a.copy_to(&src, &b, &mut dst)?.wait()?;
        let held = gate(&a)?;
        let filled = a.fill(&mut src, 6u32)?;
        let copied = a.copy_to(&src, &b, &mut dst)?;
        drop(src);
        assert!(!filled.is_complete()? && !copied.is_complete()?);
        drop(held);
        assert_eq!(b.download(&dst)?, [6; 3]);
        Ok(())
    };
    isolated(check).map(drop)
}

fn another_process_shares_a_buffer() -> Outcome {
    let stream = Context::new(&gpu()?)?.new_stream()?;
    let mut shared = stream.alloc_shareable::<u32>(6)?;
    stream.upload_into(&[1, 2, 3, 4, 5, 6], &mut shared)?.wait()?;
    let (handle, file) = (shared.slice(2..5)?.ipc_handle()?, tempfile::NamedTempFile::new()?);
    std::fs::write(&file, handle.to_bytes())?;
    let bools = stream.alloc_unpooled::<bool>(1)?;
    assert_fails(bools.cast::<u8>()?.ipc_handle(), InvalidArgument, &["alloc_shareable"]);
    // SAFETY: the buffer outlives the attempt.
    let own = unsafe { stream.context().open_ipc::<u32>(&handle) };
    assert!(own.is_err_and(|error| error.to_string().contains("another process's")));
    let child = || {
        let handle = IpcHandle::from_bytes(&std::fs::read(std::env::var("HANDLE")?)?)?;
        // SAFETY: the parent keeps the buffer, and waits for this process.
        let open = || unsafe { stream.context().open_ipc::<u32>(&handle) };
        assert_eq!(stream.download(&open()?)?, [3, 4, 5]);
        stream.context().synchronize()?;
        // SAFETY: the parent made the handle, and keeps the buffer until this process has ended.
        let misfit = unsafe { stream.context().open_ipc::<u64>(&handle) };
        assert_fails(misfit, InvalidArgument, &["whole number"]);
        stream.fill(&mut open()?, 9)?;
        Ok(stream.context().synchronize()?)
    };
    isolated_with(|command| Ok(_ = command.env("HANDLE", file.path())), child)?;
    assert_eq!(stream.download(&shared)?, [1, 2, 9, 9, 9, 6]);
    Ok(())
}

fn cpu_shares_no_buffer() -> Outcome {
    let stream = Context::new(&Device::cpu()?)?.default_stream();
    assert_fails(stream.alloc_shareable::<u8>(1), Unsupported, &["between processes"]);
    assert_fails(stream.alloc_unpooled::<u8>(1)?.ipc_handle(), Unsupported, &["between processes"]);
    for bytes in [&b""[..], b"awi1cuda", &[0; 88]] {
        assert_fails(IpcHandle::from_bytes(bytes), InvalidArgument, &["not a buffer's handle"]);
    }
    Ok(())
}

fn suspended_context_fails_until_that_is_lifted(device: &Device) -> Outcome {
    let (stream, drops) = (separate(device)?, Drops::default());
    let (x, context, (send, suspensions)) =
        (stream.upload(&[5u8])?, stream.context().clone(), std::sync::mpsc::channel());
    stream.callback(move || {
        linger();
        _ = send.send(["first", "second"].map(|why| context.suspend(Error::custom(Peer, why))));
    })?;
    assert_fails(stream.download(&x), Peer, &["first"]);
    stream.keep_alive(drops.token());
    let [first, second] = suspensions.recv()?;
    first.lift();
    assert_fails(stream.synchronize(), Peer, &["second"]);
    linger();
    assert_eq!(drops.count(), 0);
    second.lift();
    assert!(eventually(|| drops.count() == 1));
    assert_eq!(stream.download(&x)?, [5]);
    Ok(())
}
