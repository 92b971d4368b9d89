//! Streams are bounded queues that don't hold each other up.

use crate::rig::{File, Rig};
use anywarp::{CpuOptions, Device, ErrorKind, Grid, arg};
use anywarp_suite::{Outcome, Suite, assert_fails, tests};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::channel;
use std::time::Duration;

const COUNTING: File = File(
    "counting.cu",
    "__global__ void count(int* total) { atomicAdd(total, 1); }
     __global__ void await_flag(long long address) { while (*(volatile int*)address == 0) {} }
     __global__ void raise_flag(long long address) { *(volatile int*)address = 1; }",
);

pub fn register(suite: &mut Suite) {
    tests!(suite;
        a_spinning_kernel_does_not_stop_another_stream,
        a_full_queue_makes_the_submitter_wait,
        bad_options_are_refused,
    );
}

fn a_spinning_kernel_does_not_stop_another_stream() -> Outcome {
    let rig = Rig::with(COUNTING, CpuOptions::new().threads(2))?;
    let other = rig.stream.context().new_stream()?;
    let flag = rig.stream.upload(&[0i32])?;
    rig.stream.synchronize()?;
    let address = (flag.device_ptr().address() as i64,);
    // SAFETY: both kernels touch only the flag, which outlives them.
    unsafe {
        let waiter =
            rig.stream.launch(&rig.module.function("await_flag")?, Grid::new(4, 1), address)?;
        assert!(!waiter.is_complete()?);
        other.launch(&rig.module.function("raise_flag")?, Grid::new(1, 1), address)?;
        waiter.wait()?;
    }
    assert_eq!(rig.stream.download(&flag)?, [1]);
    Ok(())
}

fn a_full_queue_makes_the_submitter_wait() -> Outcome {
    const LAUNCHES: usize = 20_000;
    let rig = Rig::new(COUNTING)?;
    let (count, total) = (rig.module.function("count")?, rig.stream.alloc_zeros::<i32>(1)?);
    let (open, gate) = channel::<()>();
    rig.stream.callback(move || _ = gate.recv())?;
    let submitted = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for _ in 0..LAUNCHES {
                // SAFETY: the kernel only adds to the total.
                unsafe { rig.stream.launch(&count, Grid::new(1, 2), (arg::shared_mut(&total),)) }
                    .expect("the launch is valid");
                submitted.fetch_add(1, SeqCst);
            }
        });
        let mut before = 0;
        while before == 0 || before != submitted.load(SeqCst) {
            before = submitted.load(SeqCst);
            std::thread::sleep(Duration::from_millis(100));
        }
        drop(open);
        assert!(before < LAUNCHES, "the queue took every launch");
    });
    assert_eq!(rig.stream.download(&total)?, [2 * LAUNCHES as i32]);
    Ok(())
}

fn bad_options_are_refused() -> Outcome {
    let with = Device::cpu_with;
    assert_fails(with(CpuOptions::new().threads(0)), ErrorKind::InvalidArgument, &["not 0"]);
    assert_fails(with(CpuOptions::new().warp_size(48)), ErrorKind::InvalidArgument, &["32 or 64"]);
    Ok(())
}
