//! Leases, retirement and faults: exactly on the scripted back end, and at random on all of them.

mod change;
mod failures;
mod graphs;
mod leases;
mod model;
mod retirement;
mod steps;

use anywarp::{Context, DeviceSlice, Function, Grid, Source, Stream, Submission};
use anywarp_suite::scripted::{KERNELS, Scripted};
use anywarp_suite::{Outcome, Suite};

fn main() {
    let mut suite = Suite::default();
    // SAFETY: no test has started, so this is the only thread.
    unsafe { anywarp_suite::for_amd::check_every_test(&mut suite) };
    leases::add(&mut suite);
    retirement::add(&mut suite);
    failures::add(&mut suite);
    graphs::add(&mut suite);
    steps::add(&mut suite);
    model::add(&mut suite);
    suite.run()
}

fn compile_mix(context: &Context) -> anywarp::Result<Function> {
    context.compile(Source::text("mix.cu", KERNELS))?.function("mix")
}

/// `dst = 31 dst + src + 1`.
fn launch_mix(
    mix: &Function,
    stream: &Stream,
    src: &DeviceSlice<u32>,
    dst: &mut DeviceSlice<u32>,
    delay: u32,
) -> anywarp::Result<Submission> {
    let n = src.len().min(dst.len()) as u32;
    // SAFETY: both buffers have `n` elements.
    unsafe { stream.launch(mix, Grid::new(1 + delay % 7, 32), (dst, src, n, delay)) }
}

/// A context on the scripted device, which must have seen no breach when this is dropped.
struct Rig {
    device: Scripted,
    context: Context,
    mix: Function,
}

impl Rig {
    fn new() -> Outcome<Self> {
        let device = Scripted::default();
        let context = device.context()?;
        Ok(Self { mix: compile_mix(&context)?, context, device })
    }

    /// A buffer of ones with nothing pending.
    fn ones(&self, stream: &Stream, len: usize) -> Outcome<anywarp::DeviceBuffer<u32>> {
        let buffer = stream.alloc_filled(1, len)?;
        stream.synchronize()?;
        Ok(buffer)
    }

    fn launch(
        &self,
        stream: &Stream,
        src: &DeviceSlice<u32>,
        dst: &mut DeviceSlice<u32>,
    ) -> anywarp::Result<Submission> {
        launch_mix(&self.mix, stream, src, dst, 0)
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.device.breaches(), [""; 0]);
        }
    }
}
