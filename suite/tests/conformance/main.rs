//! Every method of the HAL, on every back end, below the runtime.
//!
//! Each test keeps its handles and memory alive until its work has completed, which is all that the
//! HAL's unsafe methods ask.
#![allow(clippy::undocumented_unsafe_blocks)]

mod graphs;
mod kernels;
mod memory;
mod streams;

use anywarp_hal::*;
use anywarp_suite::{Outcome, Suite, skip};
use std::sync::Arc;

/// A context on one back end, with a stream.
struct Rig {
    device: Arc<dyn Device>,
    context: Box<dyn Context>,
    stream: Stream,
}

type Open = fn() -> Outcome<Arc<dyn Device>>;

const BACK_ENDS: &[(&str, Open)] = &[
    ("cpu", || Ok(anywarp_cpu::device(Default::default())?)),
    ("cuda", || {
        anywarp_gpu::cuda::devices()?.into_iter().next().map_or_else(|| skip("no NVIDIA GPU"), Ok)
    }),
    // The last, so that where there are several it is not the one that threads start with.
    ("hip", || anywarp_gpu::hip::devices()?.pop().map_or_else(|| skip("no AMD GPU"), Ok)),
];

impl Rig {
    fn new(open: Open) -> Outcome<Self> {
        let device = open()?;
        let context = unsafe { device.open(ContextKind::Primary)? };
        Ok(Self { stream: context.create_stream(0)?, context, device })
    }

    /// Pinned memory with these bytes.
    fn pinned(&self, bytes: &[u8]) -> Result<Address> {
        let address = self.context.alloc(MemoryKind::Pinned, bytes.len())?;
        unsafe { (address as *mut u8).copy_from(bytes.as_ptr(), bytes.len()) };
        Ok(address)
    }

    fn run(&self, command: Command<'_>) -> Result<()> {
        unsafe { self.context.execute(self.stream, command) }
    }

    fn read(&self, src: Address, bytes: usize) -> Result<Vec<u8>> {
        let dst = self.pinned(&vec![0; bytes])?;
        self.run(Command::Copy { dst, src, bytes })?;
        unsafe {
            self.context.sync_stream(self.stream)?;
            let values = std::slice::from_raw_parts(dst as *const u8, bytes).to_vec();
            self.context.free(MemoryKind::Pinned, dst).map(|()| values)
        }
    }
}

macro_rules! on_each_back_end {
    ($suite:expr; $($test:ident),*) => {
        for (name, open) in crate::BACK_ENDS {
            $($suite.test(&format!("{}::{name}", anywarp_suite::test_name!($test)), || $test(&crate::Rig::new(*open)?));)*
        }
    };
}

use on_each_back_end;

fn main() {
    let mut suite = Suite::default();
    // SAFETY: no test has started, so this is the only thread.
    unsafe { anywarp_suite::for_amd::check_every_test(&mut suite) };
    on_each_back_end!(suite; attributes_are_plausible, contexts_are_distinct_or_shared_as_asked);
    memory::add(&mut suite);
    streams::add(&mut suite);
    kernels::add(&mut suite);
    graphs::add(&mut suite);
    suite.run()
}

fn attributes_are_plausible(rig: &Rig) -> Outcome {
    let info = rig.device.info();
    assert!(!info.id.is_empty() && !info.name.is_empty() && info.multiprocessors > 0);
    assert!([32, 64].contains(&info.warp_size));
    assert!(
        info.max_threads_per_block >= 1024
            && info.max_block[0] >= 1024
            && info.max_grid[1] >= 65535
    );
    assert!(info.max_shared_per_block >= 48 << 10);
    assert!((1..=info.total_memory).contains(&rig.context.free_memory()?));
    let mut calls = 0;
    rig.context.with_current(&mut || calls += 1)?;
    assert_eq!(calls, 1);
    Ok(())
}

fn contexts_are_distinct_or_shared_as_asked(rig: &Rig) -> Outcome {
    let separate = unsafe { rig.device.open(ContextKind::Separate)? };
    assert_eq!(separate.native() == rig.context.native(), rig.device.info().has_one_context);
    match unsafe { rig.device.open(ContextKind::Borrowed(separate.native())) } {
        Ok(borrowed) => assert_eq!(borrowed.native(), separate.native()),
        Err(error) => assert!(rig.device.info().is_host && error.cause() == Cause::Unsupported),
    }
    // Dropping the borrower has not destroyed it.
    Ok(separate.synchronize()?)
}
