//! The runtime beside the raw CUDA driver and cudarc, in one process. Arguments pick benchmarks by
//! name. `anywarp bench` has more, which need no cudarc.

mod collectives;
mod copies;
mod decode;
mod graphs;
mod launches;
mod lifetime;
mod overlap;
mod raw;

use anywarp::{Context, Device, DeviceBuffer, Function, Grid, Module, Source, Stream, Submission};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const KERNELS: &str = r#"
extern "C" __global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

extern "C" __global__ void spin(float* done, unsigned long long nanoseconds) {
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); while (now - start < nanoseconds);
    *done = 1;
}
"#;

/// The rounds of a comparison, unless its rivals are too slow for so many.
const ROUNDS: usize = 401;

/// The elements in each buffer, and the threads of each launch.
const LEN: usize = 32;

struct Bench {
    context: Context,
    module: Module,
    add: Function,
}

/// A stream, and the three buffers that its launches take.
struct Lane {
    stream: Stream,
    a: DeviceBuffer<f32>,
    b: DeviceBuffer<f32>,
    c: DeviceBuffer<f32>,
}

impl Lane {
    fn new(bench: &Bench) -> Result<Self> {
        let stream = bench.context.new_stream()?;
        let [a, b, c] = [1.0, 2.0, 0.0].map(|value| stream.alloc_filled(value, LEN));
        stream.synchronize()?;
        Ok(Self { a: a?, b: b?, c: c?, stream })
    }

    fn launch(&mut self, add: &Function) -> Submission {
        // SAFETY: each buffer has `LEN` elements.
        unsafe {
            self.stream.launch(add, Grid::new(1, LEN), (&self.a, &self.b, &mut self.c, LEN as i32))
        }
        .unwrap()
    }

    fn addresses(&self) -> [u64; 3] {
        [&self.a, &self.b, &self.c].map(|buffer| buffer.raw().address())
    }
}

fn main() -> Result {
    let Some(device) = Device::all()?.into_iter().find(|device| device.id().starts_with("cuda"))
    else {
        println!("skipped: no NVIDIA GPU");
        return Ok(());
    };
    let context = Context::new(&device)?;
    if let Ok(rank) = std::env::var(collectives::RANK) {
        return collectives::play(&context, &rank);
    }
    let module = context.compile(Source::text("bench.cu", KERNELS))?;
    let bench = Bench { add: module.function("add")?, module, context };
    println!("{device}; ratios are medians of interleaved rounds, with their quartiles");
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    for (name, run) in [
        ("launch", launches::one_stream as fn(&Bench) -> Result),
        ("copies", copies::large),
        ("transformer", graphs::transformer),
        ("step", decode::step),
        ("dependent", overlap::dependent),
        ("independent", overlap::independent),
        ("recording", graphs::recording),
        ("launch_streams", launches::several_streams),
        ("ping_pong", launches::ping_pong),
        ("threads", launches::eight_threads),
        ("all_reduce", collectives::all_reduce),
        ("drop", lifetime::drop_behind_kernel),
        ("leases", lifetime::many_leases),
        ("flat_memory", lifetime::ten_million_launches),
    ] {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("{name}");
            run(&bench)?;
            bench.context.synchronize()?;
        }
    }
    Ok(())
}
