//! A decode step as ML code is written: a fresh buffer for each output, products from BLAS, and
//! attention that grows with the position. The model is written once, over what each rival supplies.

use crate::{Bench, Result};
use anywarp::{DeviceBuffer, Function, Grid, Source, Stream, TensorView, TensorViewMut};
use anywarp_linalg::Linalg;
use anywarp_timing::Plan;
use cudarc::cublas::sys::cublasOperation_t::{CUBLAS_OP_N, CUBLAS_OP_T};
use cudarc::cublas::{CudaBlas, Gemm, GemmConfig};
use cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, LaunchConfig, PushKernelArg,
};
use cudarc::nvrtc::{CompileOptions, compile_ptx_with_opts};
use std::sync::Arc;

const KERNELS: &str = include_str!("decode.cu");
const NAMES: [&str; 8] =
    ["embed", "layer_norm", "remember", "scores", "softmax", "mix", "gelu", "add"];
const POSITIONS: usize = 256;
/// The tokens in one round.
const TOKENS: usize = 16;

/// In the order of `NAMES`.
#[derive(Clone, Copy)]
enum Kernel {
    Embed,
    LayerNorm,
    Remember,
    Scores,
    Softmax,
    Mix,
    Gelu,
    Add,
}

/// Blocks along x and y, and threads.
type Shape = [usize; 3];

trait Backend {
    type Array;
    fn upload(&self, values: &[f32]) -> Result<Self::Array>;
    fn download(&self, array: &Self::Array) -> Result<Vec<f32>>;
    /// # Safety
    /// Each element is written before it is read.
    unsafe fn fresh(&self, len: usize) -> Result<Self::Array>;
    /// # Safety
    /// The kernel stays within the arrays.
    unsafe fn launch(
        &self,
        kernel: Kernel,
        shape: Shape,
        inputs: [&Self::Array; 2],
        out: &mut Self::Array,
        numbers: [usize; 2],
    ) -> Result;
    /// `matrix` has a row for each of the result's elements.
    fn linear(&self, matrix: &Self::Array, x: &Self::Array) -> Result<Self::Array>;
}

struct Ours {
    stream: Stream,
    linalg: Linalg,
    kernels: Vec<Function>,
}

impl Backend for Ours {
    type Array = DeviceBuffer<f32>;

    fn upload(&self, values: &[f32]) -> Result<Self::Array> {
        Ok(self.stream.upload(values)?)
    }

    fn download(&self, array: &Self::Array) -> Result<Vec<f32>> {
        Ok(self.stream.download(array)?)
    }

    unsafe fn fresh(&self, len: usize) -> Result<Self::Array> {
        // SAFETY: the caller writes it first.
        Ok(unsafe { self.stream.alloc_uninit(len) }?)
    }

    unsafe fn launch(
        &self,
        kernel: Kernel,
        [x, y, threads]: Shape,
        [a, b]: [&Self::Array; 2],
        out: &mut Self::Array,
        [n, m]: [usize; 2],
    ) -> Result {
        let (kernel, grid) = (&self.kernels[kernel as usize], Grid::new((x, y), threads));
        // SAFETY: the caller says that it stays within the arrays.
        Ok(unsafe { self.stream.launch(kernel, grid, (a, b, out, n as i32, m as i32)) }
            .map(drop)?)
    }

    fn linear(&self, matrix: &Self::Array, x: &Self::Array) -> Result<Self::Array> {
        let (rows, columns) = (matrix.len() / x.len(), x.len());
        // SAFETY: the product writes it.
        let mut out = unsafe { self.fresh(rows)? };
        let (x, weights) = (
            TensorView::new(x, &[1, columns])?,
            TensorView::strided(matrix, &[columns, rows], &[1, columns], 0)?,
        );
        self.linalg.gemm(
            &self.stream,
            1.0,
            x,
            weights,
            0.0,
            TensorViewMut::new(&mut out, &[1, rows])?,
        )?;
        Ok(out)
    }
}

/// On its default stream, where it is fastest.
struct Cudarc {
    stream: Arc<CudaStream>,
    blas: CudaBlas,
    kernels: Vec<CudaFunction>,
}

impl Backend for Cudarc {
    type Array = CudaSlice<f32>;

    fn upload(&self, values: &[f32]) -> Result<Self::Array> {
        Ok(self.stream.clone_htod(values)?)
    }

    fn download(&self, array: &Self::Array) -> Result<Vec<f32>> {
        Ok(self.stream.clone_dtoh(array)?)
    }

    unsafe fn fresh(&self, len: usize) -> Result<Self::Array> {
        // SAFETY: the caller writes it first.
        Ok(unsafe { self.stream.alloc(len) }?)
    }

    unsafe fn launch(
        &self,
        kernel: Kernel,
        shape: Shape,
        [a, b]: [&Self::Array; 2],
        out: &mut Self::Array,
        numbers: [usize; 2],
    ) -> Result {
        let ([x, y, threads], [n, m]) = (shape.map(|it| it as u32), numbers.map(|it| it as i32));
        let config =
            LaunchConfig { grid_dim: (x, y, 1), block_dim: (threads, 1, 1), shared_mem_bytes: 0 };
        let mut launch = self.stream.launch_builder(&self.kernels[kernel as usize]);
        // SAFETY: the caller says that it stays within the arrays.
        Ok(unsafe { launch.arg(a).arg(b).arg(out).arg(&n).arg(&m).launch(config) }.map(drop)?)
    }

    fn linear(&self, matrix: &Self::Array, x: &Self::Array) -> Result<Self::Array> {
        let (m, k) = ((matrix.len() / x.len()) as i32, x.len() as i32);
        let config = GemmConfig {
            transa: CUBLAS_OP_T,
            transb: CUBLAS_OP_N,
            m,
            n: 1,
            k,
            alpha: 1.0,
            lda: k,
            ldb: k,
            beta: 0.0,
            ldc: m,
        };
        // SAFETY: the product writes the output, and its sizes are the arrays' own.
        unsafe {
            let mut out = self.fresh(m as usize)?;
            self.blas.gemm(config, matrix, x, &mut out)?;
            Ok(out)
        }
    }
}

#[derive(Clone, Copy)]
struct Sizes {
    layers: usize,
    width: usize,
    heads: usize,
    hidden: usize,
    vocabulary: usize,
}

struct Layer<A> {
    gains: [A; 2],
    /// For the query, the key, the value and the output.
    attention: [A; 4],
    up: A,
    down: A,
    keys: A,
    values: A,
}

struct Model<'a, B: Backend> {
    backend: &'a B,
    sizes: Sizes,
    tokens: B::Array,
    positions: B::Array,
    layers: Vec<Layer<B::Array>>,
    gain: B::Array,
}

impl<'a, B: Backend> Model<'a, B> {
    /// Weights from a fixed seed, and caches that are full, as after a prompt.
    fn new(backend: &'a B, sizes: Sizes) -> Result<Self> {
        let (Sizes { width, hidden, .. }, mut random) = (sizes, fastrand::Rng::with_seed(1));
        let mut array = |len: usize, spread: f32| {
            backend.upload(&Vec::from_iter((0..len).map(|_| spread * (2.0 * random.f32() - 1.0))))
        };
        let layer = |_| {
            let square = width * width;
            Ok(Layer {
                gains: [array(width, 1.0)?, array(width, 1.0)?],
                attention: [
                    array(square, 0.1)?,
                    array(square, 0.1)?,
                    array(square, 0.1)?,
                    array(square, 0.1)?,
                ],
                up: array(hidden * width, 0.1)?,
                down: array(hidden * width, 0.05)?,
                keys: array(POSITIONS * width, 1.0)?,
                values: array(POSITIONS * width, 1.0)?,
            })
        };
        let layers = (0..sizes.layers).map(layer).collect::<Result<_>>()?;
        let (tokens, positions) =
            (array(sizes.vocabulary * width, 1.0)?, array(POSITIONS * width, 1.0)?);
        Ok(Self { backend, sizes, tokens, positions, layers, gain: array(width, 1.0)? })
    }

    /// The logits of the token after `token`.
    fn forward(&mut self, token: usize, position: usize) -> Result<Vec<f32>> {
        use Kernel::*;
        let (backend, Sizes { width, heads, hidden, vocabulary, .. }) = (self.backend, self.sizes);
        assert!(token < vocabulary && position < POSITIONS);
        let (row, seen, head) = ([1, 1, width], position + 1, width / heads);
        // SAFETY: each shape is the one that its kernel asks for, and writes all of its output. The
        // arrays have the model's sizes, and the token and the position are in range.
        unsafe {
            let apply = |kernel, shape, inputs: [&B::Array; 2], len, numbers| {
                let mut out = backend.fresh(len)?;
                backend.launch(kernel, shape, inputs, &mut out, numbers).map(|()| out)
            };
            let mut x =
                apply(Embed, row, [&self.tokens, &self.positions], width, [token, position])?;
            for Layer { gains, attention: [query, key, value, output], up, down, keys, values } in
                &mut self.layers
            {
                let normed = apply(LayerNorm, row, [&x, &gains[0]], width, [0; 2])?;
                let query = backend.linear(query, &normed)?;
                let (key, value) = (backend.linear(key, &normed)?, backend.linear(value, &normed)?);
                backend.launch(Remember, row, [&key; 2], keys, [position, 0])?;
                backend.launch(Remember, row, [&value; 2], values, [position, 0])?;
                let scores = apply(
                    Scores,
                    [seen.div_ceil(8), heads, 256],
                    [&query, keys],
                    heads * seen,
                    [seen, head],
                )?;
                let weights = apply(
                    Softmax,
                    [heads, 1, seen.next_multiple_of(32)],
                    [&scores; 2],
                    heads * seen,
                    [seen, 0],
                )?;
                let mixed =
                    apply(Mix, [width / 8, 1, 256], [&weights, values], width, [seen, head])?;
                x = apply(Add, row, [&x, &backend.linear(output, &mixed)?], width, [0; 2])?;

                let wide =
                    backend.linear(up, &apply(LayerNorm, row, [&x, &gains[1]], width, [0; 2])?)?;
                let wide = apply(Gelu, [hidden / 256, 1, 256], [&wide; 2], hidden, [0; 2])?;
                x = apply(Add, row, [&x, &backend.linear(down, &wide)?], width, [0; 2])?;
            }
            let normed = apply(LayerNorm, row, [&x, &self.gain], width, [0; 2])?;
            backend.download(&backend.linear(&self.tokens, &normed)?)
        }
    }
}

/// Each step has a new token and the next position, and ends with its logits on the host.
pub fn step(bench: &Bench) -> Result {
    let (context, stream) = (&bench.context, bench.context.new_stream()?);
    let module = context.compile(Source::text("decode.cu", KERNELS))?;
    let kernels = NAMES.iter().map(|name| module.function(name)).collect::<anywarp::Result<_>>()?;
    let ours = Ours { stream: stream.clone(), linalg: Linalg::new(context), kernels };

    let arch = format!("-arch={}", context.device().arch().replace("sm", "compute"));
    let ptx = compile_ptx_with_opts(
        KERNELS,
        CompileOptions { options: vec![arch], ..Default::default() },
    )?;
    let context = CudaContext::new(0)?;
    let module = context.load_module(ptx)?;
    let kernels =
        NAMES.iter().map(|name| Ok(module.load_function(name)?)).collect::<Result<_>>()?;
    let theirs = Cudarc {
        stream: context.default_stream(),
        blas: CudaBlas::new(context.default_stream())?,
        kernels,
    };

    for (name, sizes) in [
        (
            "6 layers of 288",
            Sizes { layers: 6, width: 288, heads: 6, hidden: 768, vocabulary: 512 },
        ),
        (
            "GPT-2's size",
            Sizes { layers: 12, width: 768, heads: 12, hidden: 3072, vocabulary: 50_257 },
        ),
    ] {
        println!(" {name}");
        let (mut rival, mut eager, mut stepped) =
            (Model::new(&theirs, sizes)?, Model::new(&ours, sizes)?, Model::new(&ours, sizes)?);
        let mut steps: [&mut dyn FnMut(usize, usize) -> Result<Vec<f32>>; 3] = [
            &mut |token, position| rival.forward(token, position),
            &mut |token, position| eager.forward(token, position),
            &mut |token, position| stream.step(|| stepped.forward(token, position)),
        ];
        for position in 0..40 {
            let [rival, eager, stepped] =
                steps.each_mut().map(|step| step(position + 7, position).unwrap());
            assert!(crate::graphs::difference(&eager, &rival) < 1e-4 && stepped == eager);
        }
        let [mut cudarc, mut eager, mut stepped] = steps.map(|step| {
            let mut positions = (0..POSITIONS).cycle();
            move || positions.by_ref().take(TOKENS).for_each(|at| drop(step(at, at).unwrap()))
        });
        Plan::new(64, TOKENS).compare(&mut [
            ("cudarc", &mut cudarc),
            ("anywarp, eager", &mut eager),
            ("anywarp, as a step", &mut stepped),
        ]);
    }
    Ok(())
}
