//! What the hot paths do to the host's heap.

use crate::{one_thread, start};
use anywarp::Device;
use anywarp_suite::{Outcome, Suite, device_tests, isolated};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering};

pub fn add(suite: &mut Suite) {
    device_tests!(suite; launch_and_lookup_allocate_nothing, unsynchronised_launches_leave_the_heap_flat);
}

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to `System` unchanged, and the counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        LIVE_BYTES.fetch_add(layout.size() as isize, Ordering::Relaxed);
        // SAFETY: `GlobalAlloc`'s caller passes a layout whose size isn't zero.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size() as isize, Ordering::Relaxed);
        // SAFETY: the block came from `alloc` above, and so from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn launch_and_lookup_allocate_nothing(device: &Device) -> Outcome {
    let body = || {
        let (stream, module) = start(device)?;
        let (a, b, mut sum) = (stream.upload(&[1])?, stream.upload(&[2])?, stream.upload(&[0])?);
        let mut launch = |count| -> anywarp::Result<usize> {
            let before = ALLOCATIONS.get();
            for _ in 0..count {
                module.function("saxpy<float>")?;
                // SAFETY: each buffer has one element.
                unsafe {
                    stream.launch(&module.function("add")?, one_thread(), (&a, &b, &mut sum, 1))?
                };
            }
            Ok(ALLOCATIONS.get() - before)
        };
        assert!(launch(5000)? > 0, "the first look-up allocates, so the counter works");
        assert_eq!(launch(5000)?, 0);
        Ok(())
    };
    isolated(body).map(drop)
}

/// The benchmarks run ten million.
fn unsynchronised_launches_leave_the_heap_flat(device: &Device) -> Outcome {
    let body = || {
        let (stream, module) = start(device)?;
        let (add, _second) = (module.function("add")?, stream.context().new_stream()?);
        let (a, mut sums, mut live) =
            (stream.upload(&[1])?, stream.alloc_zeros::<i32>(64)?, Vec::with_capacity(2));
        for _ in 0..2 {
            for at in 0..100_000 {
                // SAFETY: each buffer has an element.
                unsafe {
                    stream.launch(&add, one_thread(), (&a, &a, sums.slice_mut(at % 64..)?, 1))?
                };
            }
            live.push(LIVE_BYTES.load(Ordering::Relaxed));
        }
        assert!(live[1] - live[0] < 100_000, "{live:?}");
        Ok(())
    };
    isolated(body).map(drop)
}
