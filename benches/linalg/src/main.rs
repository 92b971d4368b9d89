//! Our routines beside the vendor's, called directly on the same stream and the same memory.
//!
//! The direct calls keep their handles, descriptors and workspaces from one call to the next.
#![allow(clippy::undocumented_unsafe_blocks)]

mod dense;
mod factors;
mod planned;
mod poisson;
mod scipy;
#[path = "../../../crates/anywarp-linalg/examples/cg/solver.rs"]
mod solver;
mod sparse;

use anywarp::{Context, Device, Result, Stream, Tensor};
use anywarp_linalg::{Element, Generator, Linalg};

/// The rounds of a comparison, unless its rivals are too slow for so many.
const ROUNDS: usize = 401;

fn main() -> Result<()> {
    let chosen = Vec::from_iter(std::env::args().skip(1));
    let is_chosen = |name| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name);
    if is_chosen("scipy") {
        scipy::run()?;
    }
    let Ok(device) = Device::get("cuda:0") else {
        println!("skipped: it takes an NVIDIA GPU");
        return Ok(());
    };
    println!("{device}");
    let context = Context::new(&device)?;
    let (linalg, stream) = (Linalg::new(&context), context.default_stream());
    let parts: [(_, fn(&_, &_) -> _); 6] = [
        ("dense", dense::run),
        ("factors", factors::run),
        ("fft", planned::fft),
        ("fused", planned::fused),
        ("sparse", sparse::run),
        ("cg", poisson::run),
    ];
    for (name, run) in parts {
        if is_chosen(name) {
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

/// Compares `count` direct calls with as many of ours.
fn compare(
    stream: &Stream,
    title: &str,
    [rounds, count]: [usize; 2],
    direct: impl FnMut(),
    ours: impl FnMut(),
) {
    println!("{title}");
    anywarp_timing::Plan::new(rounds, count).compare(&mut [
        ("direct", &mut repeated(stream, count, direct)),
        ("anywarp", &mut repeated(stream, count, ours)),
    ]);
}

/// Normally distributed numbers.
fn random<T: Element>(linalg: &Linalg, stream: &Stream, shape: &[usize]) -> Result<Tensor<T>> {
    let mut numbers = stream.alloc_zeros(shape.iter().product())?;
    linalg.fill_normal(stream, &mut Generator::new(1), 0.0, 1.0, &mut numbers)?;
    Ok(Tensor::from_buffer(numbers, shape)?)
}

fn at<T: anywarp::DType, P>(tensor: &Tensor<T>) -> *mut P {
    tensor.storage().raw().address() as _
}
