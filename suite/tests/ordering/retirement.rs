//! When memory, streams and modules are reused and released.

use crate::{Rig, compile_mix, launch_mix};
use anywarp::{
    ConflictPolicy, Context, DeviceAllocation, DeviceBuffer, ErrorKind, RawDeviceBuffer,
    StreamOptions,
};
use anywarp_hal::Cause;
use anywarp_suite::scripted::Scripted;
use anywarp_suite::{Drops, Outcome, Suite, Token, assert_fails, eventually, linger, tests};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        dropping_everything_waits_for_nothing_and_leaks_nothing, freed_block_is_reused_only_after_both_streams,
        steady_allocation_never_calls_the_driver, foreign_and_borrowed_memory_outlive_their_work,
        synchronous_free_waits_for_an_idle_device, no_work_slips_in_during_a_synchronous_free,
        full_device_is_trimmed_and_retried,
        nothing_is_released_after_a_fault, value_kept_inside_submit_outlives_that_work, memory_that_a_kept_value_holds_is_reclaimed, destructor_that_blocks_holds_up_nothing, large_pinned_block_makes_no_upload_wait, busy_device_does_not_pile_up_freed_memory, upload_is_done_with_its_slice, pinned_memory_for_uploads_is_bounded, pinned_cache_is_bounded,
    );
}

fn dropping_everything_waits_for_nothing_and_leaks_nothing() -> Outcome {
    let device = Scripted::default();
    let context = device.context()?;
    let (stream, pool) = (context.new_stream()?, context.new_pool()?);
    let (x, mut y) = (stream.alloc_unpooled::<u32>(4)?, stream.alloc_zeros_in::<u32>(&pool, 4)?);
    let (mut pinned, event) = (context.alloc_pinned::<u32>(4)?, stream.event()?);
    launch_mix(&compile_mix(&context)?, &stream, &x, &mut y, 0)?;
    stream.copy(&y, &mut pinned)?;
    drop((x, y, pinned, event, pool, stream, context));
    linger();
    let waits_and_frees =
        ["synchronize", "sync_stream", "sync_event", "free", "free_ordered", "unload_module"];
    assert_eq!(waits_and_frees.map(|method| device.calls(method)), [0; 6]);
    device.wander(1);
    assert!(eventually(|| device.live() == 0), "{} are left", device.live());
    assert_eq!(device.breaches(), [""; 0]);
    Ok(())
}

fn freed_block_is_reused_only_after_both_streams() -> Outcome {
    let rig = Rig::new()?;
    let refusing = StreamOptions::new().on_conflict(ConflictPolicy::Refuse);
    let (a, b, c) = (
        rig.context.new_stream()?,
        rig.context.new_stream()?,
        rig.context.new_stream_with(refusing)?,
    );
    let (mut y, mut z, pool) = (rig.ones(&a, 4)?, rig.ones(&a, 4)?, rig.context.new_pool()?);
    pool.set_limit(Some(512));
    let x = a.alloc_zeros_in::<u32>(&pool, 4)?;
    let address = x.raw().address();
    rig.launch(&a, &x, &mut y)?;
    rig.launch(&b, &x, &mut z)?;
    drop(x);
    // Even a stream that refuses conflicts waits for the block's past.
    let mut next = c.alloc_zeros_in::<u32>(&pool, 4)?;
    assert_eq!(next.raw().address(), address);
    c.fill(&mut next, 1000)?;
    rig.device.finish(&c);
    assert_eq!([a.download(&y)?, b.download(&z)?], [[32; 4]; 2]);
    Ok(())
}

fn steady_allocation_never_calls_the_driver() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    for len in 1000..1020 {
        stream.alloc_zeros::<u32>(len)?;
    }
    assert_eq!([rig.device.calls("alloc_ordered"), rig.device.calls("free_ordered")], [1, 0]);
    Ok(())
}

struct Foreign(RawDeviceBuffer, #[expect(dead_code)] Token);

// SAFETY: the inner buffer keeps the bytes allocated, and is not used otherwise.
unsafe impl DeviceAllocation for Foreign {
    fn context(&self) -> &Context {
        self.0.context()
    }

    fn address(&self) -> u64 {
        self.0.address()
    }

    fn size(&self) -> usize {
        self.0.len()
    }
}

fn foreign_and_borrowed_memory_outlive_their_work() -> Outcome {
    let (rig, drops) = (Rig::new()?, Drops::default());
    let stream = rig.context.default_stream();
    let (first, second) = (rig.ones(&stream, 4)?.into_raw(), rig.ones(&stream, 4)?.into_raw());
    let foreign = RawDeviceBuffer::from_allocation(Foreign(first, drops.token()))?;
    assert_eq!(foreign.context(), &rig.context);
    // SAFETY: the owner keeps the bytes allocated, and they hold `u32`s.
    let (x, mut y) = unsafe {
        let borrowed = RawDeviceBuffer::from_raw_parts(
            &rig.context,
            second.address(),
            16,
            (second, drops.token()),
        )?;
        (DeviceBuffer::from_raw(foreign)?, DeviceBuffer::from_raw(borrowed)?)
    };
    rig.launch(&stream, &x, &mut y)?;
    stream.keep_alive(drops.token());
    drop((x, y));
    linger();
    assert_eq!(drops.count(), 0);
    rig.device.finish(&stream);
    assert!(eventually(|| drops.count() == 3));
    Ok(())
}

fn synchronous_free_waits_for_an_idle_device() -> Outcome {
    let rig = Rig::new()?;
    let (a, b) = (rig.context.new_stream()?, rig.context.new_stream()?);
    let unpooled = a.alloc_unpooled::<u32>(4)?;
    a.synchronize()?;
    let _busy = b.alloc_zeros::<u32>(4)?;
    drop(unpooled);
    linger();
    assert_eq!(rig.device.calls("free"), 0);
    rig.device.finish(&b);
    assert!(eventually(|| rig.device.calls("free") == 1));
    Ok(())
}

fn no_work_slips_in_during_a_synchronous_free() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.new_stream()?;
    let unpooled = stream.alloc_unpooled::<u32>(4)?;
    stream.synchronize()?;
    let (device, later, (report, reported)) =
        (rig.device.clone(), stream.clone(), std::sync::mpsc::channel());
    rig.device.during_next_free(move || {
        let other = later.clone();
        let submitter = std::thread::spawn(move || other.callback(|| ()).map(drop));
        linger();
        report.send((device.pending(&later), submitter)).unwrap();
    });
    drop(unpooled);
    let (pending_during_free, submitter) = reported.recv().unwrap();
    submitter.join().unwrap()?;
    assert_eq!(pending_during_free, 0);
    assert!(rig.device.pending(&stream) > 0);
    rig.device.finish(&stream);
    Ok(())
}

fn full_device_is_trimmed_and_retried() -> Outcome {
    let rig = Rig::new()?;
    rig.device.set_capacity(1 << 20);
    let (stream, other_pool) = (rig.context.default_stream(), rig.context.new_pool()?);
    drop((
        stream.alloc_zeros::<u8>(400_000)?,
        stream.alloc_zeros_in::<u8>(&other_pool, 300_000)?,
        stream.alloc_unpooled::<u8>(200_000)?,
    ));
    let large = stream.alloc_filled(3u8, 900_000)?;
    assert_fails(stream.alloc_zeros::<u8>(900_000), ErrorKind::OutOfMemory, &["900000 bytes"]);
    assert_eq!(stream.download(&large.slice(..2)?)?, [3, 3]);
    assert_eq!(rig.context.default_pool().stats().used, 917_504);
    Ok(())
}

fn nothing_is_released_after_a_fault() -> Outcome {
    let (rig, drops) = (Rig::new()?, Drops::default());
    let stream = rig.context.new_stream()?;
    let x = stream.alloc_unpooled::<u32>(4)?;
    stream.keep_alive(drops.token());
    rig.device.fail(0, Cause::Fault);
    let first = stream.synchronize().unwrap_err().to_string();
    assert!(first.starts_with("the script failed"), "{first}");
    assert_fails(stream.download(&x), ErrorKind::DeviceFault, &[&first]);
    assert_fails(rig.context.new_stream(), ErrorKind::DeviceFault, &[&first]);
    let device = rig.device.clone();
    drop((x, stream, rig));
    linger();
    assert_eq!((device.calls("free"), device.calls("destroy_stream"), drops.count()), (0, 0, 0));
    Ok(())
}

fn upload_is_done_with_its_slice() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    let mut pinned = rig.context.alloc_pinned::<u32>(4)?;
    let mut guard = pinned.write()?;
    guard.fill(5);
    let x = stream.upload(&guard)?;
    guard.fill(6);
    assert_eq!(rig.device.pending(&stream), 1);
    assert_eq!(stream.download(&x)?, [5; 4]);
    Ok(())
}

fn pinned_memory_for_uploads_is_bounded() -> Outcome {
    let rig = Rig::new()?;
    let (stream, chunk) = (rig.context.default_stream(), vec![1u8; 2 << 20]);
    let mut x = stream.upload(&chunk)?;
    for _ in 0..100 {
        stream.upload_into(&chunk, &mut x)?;
    }
    assert!((64 << 20..72 << 20).contains(&rig.device.allocated()), "{}", rig.device.allocated());
    Ok(())
}

fn pinned_cache_is_bounded() -> Outcome {
    let rig = Rig::new()?;
    let buffers = (0..5).map(|_| rig.context.alloc_pinned::<u8>(60 << 20));
    drop(buffers.collect::<anywarp::Result<Vec<_>>>()?);
    rig.context.synchronize()?;
    assert_eq!(rig.device.allocated(), 4 * (60 << 20));
    Ok(())
}

fn value_kept_inside_submit_outlives_that_work() -> Outcome {
    let (rig, drops) = (Rig::new()?, Drops::default());
    let stream = rig.context.default_stream();
    // SAFETY: the job touches nothing.
    unsafe {
        stream.submit(&[], |native| {
            native.run_on_host(|| ()).map(|()| stream.keep_alive(drops.token()))
        })??
    };
    linger();
    assert_eq!(drops.count(), 0);
    rig.context.synchronize()?;
    assert_eq!(drops.count(), 1);
    Ok(())
}

fn memory_that_a_kept_value_holds_is_reclaimed() -> Outcome {
    let rig = Rig::new()?;
    rig.device.set_capacity(1 << 20);
    let stream = rig.context.default_stream();
    stream.keep_alive(stream.alloc_zeros::<u8>(700_000)?);
    assert_eq!(stream.alloc_zeros::<u8>(900_000)?.len(), 900_000);
    Ok(())
}

fn destructor_that_blocks_holds_up_nothing() -> Outcome {
    static HELD: std::sync::Mutex<()> = std::sync::Mutex::new(());
    struct Locks;
    impl Drop for Locks {
        fn drop(&mut self) {
            drop(HELD.lock());
        }
    }
    let (rig, _held) = (Rig::new()?, HELD.lock());
    let stream = rig.context.default_stream();
    drop(stream.alloc_zeros::<u8>(1)?);
    stream.keep_alive(Locks);
    rig.context.default_pool().trim()?;
    linger();
    let (mut x, device, later) = (rig.ones(&stream, 1)?, rig.device.clone(), stream.clone());
    let filled = stream.fill(&mut x, 2)?;
    std::thread::spawn(move || (linger(), device.finish(&later)));
    Ok(pollster::block_on(filled)?)
}

fn large_pinned_block_makes_no_upload_wait() -> Outcome {
    let rig = Rig::new()?;
    let stream = rig.context.default_stream();
    let mut x = stream.upload(&[1u8])?;
    drop(rig.context.alloc_pinned::<u8>(65 << 20)?);
    stream.upload_into(&[2], &mut x)?;
    assert_eq!(rig.device.pending(&stream), 2);
    Ok(())
}

fn busy_device_does_not_pile_up_freed_memory() -> Outcome {
    let rig = Rig::new()?;
    let _busy = rig.context.default_stream().alloc_zeros::<u8>(1)?;
    for _ in 0..3 {
        rig.context.alloc_managed::<u8>(257 << 20)?;
    }
    assert_eq!(rig.device.calls("free"), 2);
    Ok(())
}
