//! Overlapped launches at every size, against the same kernels with no prologue.

use crate::raw::ok;
use crate::{Bench, Result};
use anywarp::{Context, DeviceBuffer, Function, Grid, Overlap, Source, Stream, StreamOptions};
use anywarp_cuda_sys::driver::*;
use anywarp_timing::Plan;
use cudarc::nvrtc::{CompileOptions, compile_ptx_with_opts};
use std::ffi::c_void;

const KERNELS: &str = r#"
extern "C" __global__ void stream(const float* matrix, const float* x, float* y, int) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    y[at] = matrix[at] + x[at];
}

extern "C" __global__ void product(const float* matrix, const float* x, float* y, int side) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    float sum = 0;
    for (int at = threadIdx.x % 32; at < side; at += 32) sum += matrix[(size_t)row * side + at] * x[at];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0) y[row] = sum;
}

extern "C" __global__ void compute(const float*, const float* x, float* y, int rounds) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    float a = x[at], b = a + 1, c = a + 2, d = a + 3;
    while (rounds--) a = a * a + 0.1f, b = b * b + 0.1f, c = c * c + 0.1f, d = d * d + 0.1f;
    y[at] = a + b + c + d;
}
"#;

/// A kernel, its blocks, its threads and its number.
type Case = (&'static str, u32, u32, i32);

struct Rig {
    context: Context,
    ours: anywarp::Module,
    /// The same kernels, as NVRTC alone compiles them.
    plain: anywarp::Module,
    matrix: DeviceBuffer<f32>,
}

impl Rig {
    /// Its context has no streams but those that are compared, since a second one brings fences.
    fn new(bench: &Bench) -> Result<Self> {
        let context = Context::separate(bench.context.device())?;
        let arch = format!("-arch={}", context.device().arch().replace("sm", "compute"));
        let ptx = compile_ptx_with_opts(
            KERNELS,
            CompileOptions { options: vec![arch], ..Default::default() },
        )?;
        // SAFETY: NVRTC has just made it.
        let plain = unsafe { context.load(ptx.to_src().as_bytes())? };
        let matrix = context.new_stream()?.alloc_zeros(1 << 28)?;
        context.synchronize()?;
        Ok(Self {
            ours: context.compile(Source::text("overlap.cu", KERNELS))?,
            plain,
            matrix,
            context,
        })
    }

    /// Compares raw launches with ours under each setting. A launch reads one buffer and writes
    /// another, which `pair` chooses from its number.
    fn compare(
        &self,
        (name, blocks, threads, n): Case,
        buffers: usize,
        count: usize,
        pair: fn(usize) -> [usize; 2],
        settings: &[Overlap],
    ) -> Result {
        println!(" {name}, {blocks} blocks of {threads}, {n}");
        let (ours, plain) = (self.ours.function(name)?, self.plain.function(name)?);
        let stream = |&it| self.context.new_stream_with(StreamOptions::new().overlap(it));
        let streams = settings.iter().map(stream).collect::<anywarp::Result<Vec<_>>>()?;
        let arrays = |stream: &Stream| {
            Vec::from_iter(
                (0..buffers)
                    .map(|_| stream.alloc_zeros::<f32>((blocks * threads) as usize).unwrap()),
            )
        };
        let raw_arrays = arrays(&streams[0]);
        let mut raw = || {
            // SAFETY: the context is alive, and is current only until the end of this.
            ok(unsafe { cuCtxSetCurrent(self.context.as_raw().cast()) });
            for at in 0..count {
                let [x, y] = pair(at).map(|at| &raw_arrays[at]);
                launch_raw(&streams[0], &plain, [blocks, threads], [&self.matrix, x, y], n);
            }
            streams[0].synchronize().unwrap();
            // SAFETY: to have no context is always allowed.
            ok(unsafe { cuCtxSetCurrent(std::ptr::null_mut()) });
        };
        let checked = streams.iter().map(|stream| {
            let (mut arrays, ours) = (arrays(stream), &ours);
            move || {
                for at in 0..count {
                    let [x, y] = arrays.get_disjoint_mut(pair(at)).unwrap();
                    // SAFETY: each array has an element for each thread, and the matrix is large enough.
                    unsafe {
                        stream.launch(ours, Grid::new(blocks, threads), (&self.matrix, &*x, y, n))
                    }
                    .unwrap();
                }
                stream.synchronize().unwrap();
            }
        });
        let mut checked = Vec::from_iter(settings.iter().map(|it| format!("{it:?}")).zip(checked));
        let mut rivals: Vec<(&str, &mut dyn FnMut())> = vec![("raw", &mut raw)];
        for (name, run) in &mut checked {
            // A new stream gives each of its first submissions a fence.
            (0..256usize.div_ceil(count)).for_each(|_| run());
            // The first is what the others are measured against.
            rivals.insert(if name == "Off" { 0 } else { rivals.len() }, (name, run));
        }
        Plan::new(41, count).compare(&mut rivals);
        Ok(())
    }
}

fn launch_raw(
    stream: &Stream,
    kernel: &Function,
    [blocks, threads]: [u32; 2],
    arrays: [&DeviceBuffer<f32>; 3],
    mut n: i32,
) {
    let mut addresses = arrays.map(|array| array.raw().address());
    let [a, b, c] =
        addresses.each_mut().map(|address| std::ptr::from_mut(address).cast::<c_void>());
    let (params, kernel, stream) =
        (&mut [a, b, c, (&raw mut n).cast()], kernel.as_raw().cast(), stream.as_raw().cast());
    // SAFETY: each array has an element for each thread, and the matrix is large enough.
    ok(unsafe {
        cuLaunchKernel(
            kernel,
            blocks,
            1,
            1,
            threads,
            1,
            1,
            0,
            stream,
            params.as_mut_ptr(),
            std::ptr::null_mut(),
        )
    });
}

/// Each launch reads what the one before wrote.
pub fn dependent(bench: &Bench) -> Result {
    let rig = Rig::new(bench)?;
    let streaming =
        [1, 132, 1056, 4096, 16_384, 65_536, 1 << 20].map(|blocks| ("stream", blocks, 256, 0));
    let products =
        [288, 1024, 2048, 4096, 8192, 16_384].map(|side| ("product", side / 4, 128, side as i32));
    let computing =
        [(1, 300), (100, 300), (264, 300), (66, 4000), (100, 4000), (200, 4000), (4000, 4000)];
    let computing = computing.map(|(blocks, rounds)| ("compute", blocks, 512, rounds));
    for case @ (_, blocks, _, n) in [&streaming[..], &products, &computing].concat() {
        let count = if blocks > 4000 || n > 2048 { 16 } else { 256 };
        rig.compare(case, 2, count, |at| [at % 2, 1 - at % 2], &[Overlap::Off, Overlap::Start])?;
    }
    Ok(())
}

/// Each launch writes the next of 64 buffers.
pub fn independent(bench: &Bench) -> Result {
    let rig = Rig::new(bench)?;
    for case in [
        ("product", 256, 128, 1024),
        ("product", 512, 128, 2048),
        ("compute", 16, 128, 1200),
        ("compute", 16, 128, 1600),
    ] {
        rig.compare(case, 65, 512, |at| [64, at % 64], &[Overlap::Independent])?;
    }
    Ok(())
}
