//! The CPU device beside a plain Rust loop, PoCL, itself on one thread, and its checker. Arguments
//! pick benchmarks by name. Every kernel's output is checked before it is timed.

mod cases;
mod opencl;

use anywarp::{Context, CpuOptions, Device, Function, Grid, ManagedBuffer, Source, Stream};
use anywarp_timing::Plan;
use cases::{A, Case};
use std::cell::RefCell;
use std::hint::black_box;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A case on a CPU device, ready to run.
struct Ours {
    stream: Stream,
    kernel: Function,
    grid: Grid,
    n: i32,
    input: ManagedBuffer<f32>,
    output: ManagedBuffer<f32>,
}

impl Ours {
    fn new(case: &Case, options: CpuOptions) -> Result<Self> {
        let context = Context::separate(&Device::cpu_with(options)?)?;
        let source = Source::text("kernels.cu", include_str!("../kernels/kernels.cu"));
        let mut ours = Self {
            stream: context.default_stream(),
            kernel: context.compile(source)?.function(case.kernel)?,
            grid: Grid::new(case.blocks, case.threads),
            n: case.n as i32,
            input: context.alloc_managed(case.len)?,
            output: context.alloc_managed(case.len)?,
        };
        ours.input.write()?.copy_from_slice(&case.input());
        ours.run()?;
        case.verify(&ours.output.read()?)?;
        Ok(ours)
    }

    fn run(&mut self) -> Result {
        let arguments = (self.n, A, &self.input, &mut self.output);
        // SAFETY: each case's buffers cover its grid.
        unsafe { self.stream.launch(&self.kernel, self.grid, arguments) }?;
        Ok(self.stream.synchronize()?)
    }

    /// Saxpy on the very same memory, so that page sizes and caches favour neither side.
    fn run_plain_loop(&mut self) -> Result {
        let (x, mut y, a) = (self.input.read()?, self.output.write()?, black_box(A));
        y.iter_mut().zip(x.iter()).for_each(|(y, x)| *y += a * x);
        Ok(())
    }
}

/// Prints both times, and the first over the second.
fn compare(
    name: &str,
    mut first: impl FnMut() -> Result,
    mut second: impl FnMut() -> Result,
) -> Result {
    let times = Plan::new(21, 1).measure(&mut [&mut first, &mut second], &mut || {})?;
    let [first, second] = [0, 1].map(|side| times[side].median() * 1e3);
    let [low, ratio, high] = times[0].ratio_to(&times[1]);
    println!("  {name:<18} {first:8.2} ms / {second:8.2} ms = {ratio:5.2} ({low:.2} to {high:.2})");
    Ok(())
}

fn plain_loop() -> Result {
    println!("saxpy over 16M floats on one thread, against a plain Rust loop");
    for case in cases::saxpies() {
        let ours = RefCell::new(Ours::new(&case, CpuOptions::new().threads(1))?);
        compare(case.kernel, || ours.borrow_mut().run(), || ours.borrow_mut().run_plain_loop())?;
    }
    Ok(())
}

fn pocl() -> Result {
    println!("on all cores, against PoCL");
    let pocl = match opencl::Pocl::open(include_str!("../kernels/kernels.cl")) {
        Ok(pocl) => pocl,
        Err(why) => {
            println!("  skipped: {why}");
            return Ok(());
        }
    };
    let threads = pocl.threads()?;
    println!("  {threads} threads each");
    for case in cases::portable() {
        let mut ours = Ours::new(&case, CpuOptions::new().threads(threads))?;
        // PoCL gets memory of the same kind, again because of page sizes.
        let theirs = Ours::new(&case, CpuOptions::new())?;
        let (mut input, mut output) = (theirs.input, theirs.output);
        let (mut input, mut output) = (input.write()?, output.write()?);
        output.fill(0.0);
        let kernel = pocl.kernel(&case, &mut input, &mut output)?;
        kernel.run()?;
        case.verify(&kernel.output()?)?;
        compare(case.kernel, || ours.run(), || kernel.run())?;
    }
    Ok(())
}

fn scaling() -> Result {
    println!("compute-bound work on one thread, against eight");
    if Device::cpu()?.multiprocessors() < 8 {
        println!("  skipped: this machine has fewer than 8 processors");
        return Ok(());
    }
    for case in [cases::logistic(), cases::matrix_product()] {
        let mut one = Ours::new(&case, CpuOptions::new().threads(1))?;
        let mut eight = Ours::new(&case, CpuOptions::new().threads(8))?;
        compare(case.kernel, || one.run(), || eight.run())?;
    }
    Ok(())
}

fn checker() -> Result {
    println!("on all cores, with the checker against without");
    for case in cases::portable().into_iter().chain([cases::logistic()]) {
        let mut checked = Ours::new(&case, CpuOptions::new().check(true))?;
        let mut normal = Ours::new(&case, CpuOptions::new())?;
        compare(case.kernel, || checked.run(), || normal.run())?;
    }
    Ok(())
}

fn main() -> Result {
    println!("{}; ratios are medians of interleaved pairs, with their quartiles", Device::cpu()?);
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let all = [
        ("loop", plain_loop as fn() -> Result),
        ("pocl", pocl),
        ("scaling", scaling),
        ("checker", checker),
    ];
    for (name, run) in all {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            print!("{name}: ");
            run()?;
        }
    }
    Ok(())
}
