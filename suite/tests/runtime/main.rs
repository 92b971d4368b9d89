//! The runtime's public API, on every device.

mod across;
mod arguments;
mod bundles;
mod candle;
mod dlpack;
mod examples;
mod faults;
mod graphs;
mod growable;
mod heap;
mod interop;
mod launches;
mod memory;
mod modules;
mod overlap;
mod ranks;
mod rejected;
mod removals;
mod replacing;
mod sources;
mod streams;
mod structs;
mod tensors;
mod tracing;
mod transfers;
mod transformer;
mod tuning;

use anywarp::{Context, Device, Grid, Module, Source, Stream};
use anywarp_suite::{Outcome, Suite};

fn main() {
    ranks::play_if_asked();
    let mut suite = Suite::default();
    // SAFETY: no test has started, so this is the only thread.
    unsafe { anywarp_suite::for_amd::check_every_test(&mut suite) };
    for add in [
        across::add,
        arguments::add,
        bundles::add,
        candle::add,
        dlpack::add,
        examples::add,
        faults::add,
        graphs::add,
        growable::add,
        heap::add,
        interop::add,
        launches::add,
        memory::add,
        modules::add,
        overlap::add,
        ranks::add,
        rejected::add,
        removals::add,
        replacing::add,
        sources::add,
        streams::add,
        structs::add,
        tensors::add,
        tracing::add,
        transfers::add,
        transformer::add,
        tuning::add,
    ] {
        add(&mut suite);
    }
    suite.run()
}

const KERNELS: &str = include_str!("kernels.cu");

fn one_thread() -> Grid {
    Grid::new(1, 1)
}

/// A new stream of the primary context, and the kernels that most tests use.
fn start(device: &Device) -> Outcome<(Stream, Module)> {
    compile(device, KERNELS)
}

fn compile(device: &Device, text: &str) -> Outcome<(Stream, Module)> {
    let context = Context::new(device)?;
    Ok((context.new_stream()?, context.compile(Source::text("kernels.cu", text))?))
}
