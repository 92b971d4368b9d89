//! Our routines beside the vendor's, called directly on the same stream and the same memory.
//!
//! The direct calls keep their handles, descriptors and workspaces from one call to the next.
#![allow(clippy::undocumented_unsafe_blocks)]

mod dense;
mod poisson;
#[path = "../../../crates/anywarp-linalg/examples/cg/solver.rs"]
mod solver;
mod sparse;

use anywarp::{Context, Device, Result, Stream};
use anywarp_linalg::Linalg;

/// The rounds of a comparison, unless its rivals are too slow for so many.
const ROUNDS: usize = 401;

fn main() -> Result<()> {
    let Ok(device) = Device::get("cuda:0") else {
        println!("skipped: it takes an NVIDIA GPU");
        return Ok(());
    };
    println!("{device}");
    let context = Context::new(&device)?;
    let (linalg, stream) = (Linalg::new(&context), context.default_stream());
    let chosen = Vec::from_iter(std::env::args().skip(1));
    let parts: [(_, fn(&_, &_) -> _); 3] =
        [("dense", dense::run), ("sparse", sparse::run), ("cg", poisson::run)];
    for (name, run) in parts {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            run(&linalg, &stream)?;
        }
    }
    Ok(())
}

/// A rival that makes `count` calls and waits for them. Every rival waits in the same way.
fn repeated(stream: &Stream, count: usize, mut call: impl FnMut()) -> impl FnMut() {
    move || {
        (0..count).for_each(|_| call());
        assert_eq!(
            unsafe { anywarp_cuda_sys::driver::cuStreamSynchronize(stream.as_raw().cast()) }.0,
            0
        );
    }
}
