//! A transformer's decode step, and the cost of recording.

#[path = "../../../crates/anywarp/examples/transformer/decoder/mod.rs"]
mod decoder;

use crate::raw::Raw;
use crate::{Bench, LEN, Lane, Result};
use anywarp::Grid;
use anywarp_timing::Plan;
use cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, LaunchConfig, PushKernelArg,
};
use cudarc::nvrtc::{CompileOptions, compile_ptx_with_opts};
pub use decoder::difference;
use decoder::model::{HEADS, HIDDEN, VOCABULARY, WIDTH};
use decoder::{Decoder, KERNELS, Model, NAMES, POSITIONS, reference};
use std::cell::RefCell;
use std::sync::Arc;

type Array = CudaSlice<f32>;

/// The example's step, on cudarc's default stream, where it is fastest.
struct Rival {
    stream: Arc<CudaStream>,
    kernels: Vec<CudaFunction>,
    model: Model<Array>,
    arrays: Vec<Array>,
}

impl Rival {
    fn new(model: &Model<Vec<f32>>, arch: &str) -> Result<Self> {
        let options = CompileOptions {
            options: vec![format!("-arch={}", arch.replace("sm", "compute"))],
            ..Default::default()
        };
        let context = CudaContext::new(0)?;
        let (module, stream) = (
            context.load_module(compile_ptx_with_opts(KERNELS, options)?)?,
            context.default_stream(),
        );
        let lengths = [WIDTH; 6].into_iter().chain([HIDDEN, HIDDEN, VOCABULARY]);
        Ok(Self {
            kernels: NAMES
                .iter()
                .map(|name| Ok(module.load_function(name)?))
                .collect::<Result<_>>()?,
            model: model.map(|array| stream.clone_htod(array))?,
            arrays: lengths.map(|len| Ok(stream.alloc_zeros(len)?)).collect::<Result<_>>()?,
            stream,
        })
    }

    fn step(&mut self, token: i32, position: i32) -> Result<Vec<f32>> {
        let Self { stream, kernels, model, arrays } = self;
        let [embed, rms_norm, project, rotate, remember, attend, gate, add] = &kernels[..] else {
            unreachable!()
        };
        let [x, normed, query, key, value, attended, hidden, up, logits] = &mut arrays[..] else {
            unreachable!()
        };
        macro_rules! launch {
            ($kernel:expr, $blocks:expr, $threads:expr; $($arg:expr),*) => {{
                let (grid_dim, block_dim) = (($blocks as u32, 1, 1), ($threads as u32, 1, 1));
                let config = LaunchConfig { grid_dim, block_dim, shared_mem_bytes: 0 };
                // SAFETY: these are the example's own launches.
                unsafe { stream.launch_builder($kernel)$(.arg($arg))*.launch(config)? };
            }};
        }
        let project = |matrix: &Array, x: &Array, out: &mut Array| -> Result {
            launch!(project, out.len() / 4, 128; matrix, x, &(x.len() as i32), out);
            Ok(())
        };
        launch!(embed, 1, WIDTH; &model.embedding, &token, &mut *x);
        for layer in &mut model.layers {
            launch!(rms_norm, 1, WIDTH; &*x, &layer.attention_gain, &mut *normed);
            project(&layer.query, normed, query)?;
            project(&layer.key, normed, key)?;
            project(&layer.value, normed, value)?;
            launch!(rotate, 1, WIDTH / 2; &mut *query, &position);
            launch!(rotate, 1, WIDTH / 2; &mut *key, &position);
            launch!(remember, 1, WIDTH; &*key, &position, &mut layer.keys);
            launch!(remember, 1, WIDTH; &*value, &position, &mut layer.values);
            launch!(attend, HEADS, 4 * POSITIONS; &*query, &layer.keys, &layer.values, &position, &mut *attended);
            project(&layer.output, attended, normed)?;
            launch!(add, 1, WIDTH; &*normed, &mut *x);

            launch!(rms_norm, 1, WIDTH; &*x, &layer.forward_gain, &mut *normed);
            project(&layer.gate, normed, hidden)?;
            project(&layer.up, normed, up)?;
            launch!(gate, HIDDEN / 256, 256; &*up, &mut *hidden);
            project(&layer.down, hidden, normed)?;
            launch!(add, 1, WIDTH; &*normed, &mut *x);
        }
        launch!(rms_norm, 1, WIDTH; &*x, &model.final_gain, &mut *normed);
        project(&model.embedding, normed, logits)?;
        Ok(stream.clone_dtoh(logits)?)
    }
}

/// Each step has a new token and position, and ends with its logits on the host.
pub fn transformer(bench: &Bench) -> Result {
    let (stream, mut model) = (bench.context.new_stream()?, Model::random());
    let mut rival = Rival::new(&model, bench.context.device().arch())?;
    let (mut eager, mut recorded) =
        (Decoder::new(&stream, &model)?, Decoder::new(&stream, &model)?);
    let (mut graph, ()) = stream.record(|r| recorded.step(r, 0, 0))?;
    let mut steps: [&mut dyn FnMut(usize, usize) -> Result<Vec<f32>>; 3] = [
        &mut |token, position| rival.step(token as i32, position as i32),
        &mut |token, position| {
            Ok(eager
                .step(&stream, token, position)
                .and_then(|()| stream.download(&eager.logits))?)
        },
        &mut |token, position| {
            decoder::replay(&stream, &mut graph, token, position)?;
            Ok(stream.download(&recorded.logits)?)
        },
    ];
    let expected = reference::step(&mut model, 7, POSITIONS - 1);
    for step in &mut steps {
        assert!(difference(&step(7, POSITIONS - 1)?, &expected) < 1e-4);
    }
    let [mut cudarc, mut eager, mut recorded] =
        steps.map(|step| move || (0..8).for_each(|at| drop(step(at, POSITIONS - 8 + at).unwrap())));
    Plan::new(101, 8).compare(&mut [
        ("cudarc", &mut cudarc),
        ("anywarp, eager", &mut eager),
        ("anywarp, recorded", &mut recorded),
    ]);
    Ok(())
}

/// The whole of `record`, the driver's instantiation included, beside the driver's two ways to make
/// the same graph.
pub fn recording(bench: &Bench) -> Result {
    let lane = Lane::new(bench)?;
    let (raw, mut outputs) =
        (Raw::new(&lane.stream, &bench.add), lane.stream.alloc_zeros::<f32>(16 * LEN)?);
    let addresses = lane.addresses();
    for (nodes, chains, rounds) in [(200, 1, 51), (10_000, 1, 9), (10_000, 16, 9), (100_000, 16, 3)]
    {
        println!(" {nodes} nodes in {chains} chains");
        let (ours, theirs) = (RefCell::new(Vec::new()), RefCell::new(Vec::new()));
        let mut record = || {
            let recorded = lane.stream.record(|r| {
                (0..nodes).map(|at| at % chains * LEN).try_for_each(|start| {
                    let args =
                        (&lane.a, &lane.b, outputs.slice_mut(start..start + LEN)?, LEN as i32);
                    // SAFETY: each buffer has `LEN` elements.
                    unsafe { r.launch(&bench.add, Grid::new(1, LEN), args).map(drop) }
                })
            });
            ours.borrow_mut().push(recorded.unwrap());
        };
        let mut by_hand = || theirs.borrow_mut().push(raw.build(addresses, nodes, chains));
        let mut captured = || theirs.borrow_mut().push(raw.capture(addresses, nodes));
        let mut rivals: [(&str, &mut dyn FnMut()); 3] = [
            ("the driver, by hand", &mut by_hand),
            ("anywarp", &mut record),
            ("the driver, captured", &mut captured),
        ];
        // One stream captures one chain.
        Plan::new(rounds, nodes).compare_between(
            &mut rivals[..if chains == 1 { 3 } else { 2 }],
            &mut || {
                drop((ours.take(), theirs.take()));
                bench.context.synchronize().unwrap();
            },
        );
    }
    Ok(())
}
