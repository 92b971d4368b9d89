//! The decode step on a device. It is written once, for one stream, and can be run or recorded.

pub mod model;
pub mod reference;

use anywarp::arg::variable;
use anywarp::{DeviceBuffer, Function, Graph, Grid, Result, Source, Stream};
use model::{HEADS, HIDDEN, VOCABULARY, WIDTH};
pub use model::{Model, POSITIONS};

pub const KERNELS: &str = include_str!("kernels.cu");
pub const NAMES: [&str; 8] =
    ["embed", "rms_norm", "project", "rotate", "remember", "attend", "gate", "add"];

type Array = DeviceBuffer<f32>;

pub struct Decoder {
    kernels: Vec<Function>,
    model: Model<Array>,
    narrow: [Array; 6],
    wide: [Array; 2],
    pub logits: Array,
}

impl Decoder {
    pub fn new(stream: &Stream, model: &Model<Vec<f32>>) -> Result<Self> {
        let module = stream.context().compile(Source::text("decoder.cu", KERNELS))?;
        let (narrow, wide) = (|| stream.alloc_zeros(WIDTH), || stream.alloc_zeros(HIDDEN));
        Ok(Self {
            kernels: NAMES.iter().map(|name| module.function(name)).collect::<Result<_>>()?,
            model: model.map(|array| stream.upload(array))?,
            narrow: [narrow()?, narrow()?, narrow()?, narrow()?, narrow()?, narrow()?],
            wide: [wide()?, wide()?],
            logits: stream.alloc_zeros(VOCABULARY)?,
        })
    }

    /// Computes the logits of the token after `token`, and writes the caches at `position`.
    pub fn step(&mut self, stream: &Stream, token: usize, position: usize) -> Result<()> {
        assert!(token < VOCABULARY && position < POSITIONS);
        let Self {
            kernels,
            model,
            narrow: [x, normed, query, key, value, attended],
            wide: [hidden, up],
            logits,
        } = self;
        let [embed, rms_norm, project, rotate, remember, attend, gate, add] = &kernels[..] else {
            unreachable!()
        };
        let (row, pairs) = (Grid::new(1, WIDTH), Grid::new(1, WIDTH / 2));
        let position = || variable("position", position as i32);
        // SAFETY: each grid is the one that its kernel asks for, each array has the model's sizes,
        // and the token and the position are in range.
        unsafe {
            let project = |matrix: &Array, x: &Array, out: &mut Array| {
                stream.launch(
                    project,
                    Grid::new(out.len() / 4, 128),
                    (matrix, x, x.len() as i32, out),
                )
            };
            stream.launch(
                embed,
                row,
                (&model.embedding, variable("token", token as i32), &mut *x),
            )?;
            for layer in &mut model.layers {
                stream.launch(rms_norm, row, (&*x, &layer.attention_gain, &mut *normed))?;
                project(&layer.query, normed, query)?;
                project(&layer.key, normed, key)?;
                project(&layer.value, normed, value)?;
                stream.launch(rotate, pairs, (&mut *query, position()))?;
                stream.launch(rotate, pairs, (&mut *key, position()))?;
                stream.launch(remember, row, (&*key, position(), &mut layer.keys))?;
                stream.launch(remember, row, (&*value, position(), &mut layer.values))?;
                let args = (&*query, &layer.keys, &layer.values, position(), &mut *attended);
                stream.launch(attend, Grid::new(HEADS, 4 * POSITIONS), args)?;
                project(&layer.output, attended, normed)?;
                stream.launch(add, row, (&*normed, &mut *x))?;

                stream.launch(rms_norm, row, (&*x, &layer.forward_gain, &mut *normed))?;
                project(&layer.gate, normed, hidden)?;
                project(&layer.up, normed, up)?;
                stream.launch(gate, Grid::cover(HIDDEN, 256), (&*up, &mut *hidden))?;
                project(&layer.down, hidden, normed)?;
                stream.launch(add, row, (&*normed, &mut *x))?;
            }
            stream.launch(rms_norm, row, (&*x, &model.final_gain, &mut *normed))?;
            project(&model.embedding, normed, logits).map(drop)
        }
    }
}

/// Runs a recording of [`Decoder::step`] with another token and position.
pub fn replay(stream: &Stream, step: &mut Graph, token: usize, position: usize) -> Result<()> {
    assert!(token < VOCABULARY && position < POSITIONS);
    step.set_variable("token", token as i32)?;
    step.set_variable("position", position as i32)?;
    // SAFETY: the graph holds the launches of `step`, which stay within their arrays for any token
    // and position that pass the assertion above.
    unsafe { stream.replay(step).map(drop) }
}

/// The largest difference between two arrays, relative to the largest expected value. A NaN counts
/// as the largest of all.
pub fn difference(found: &[f32], expected: &[f32]) -> f32 {
    let gaps = std::iter::zip(found, expected).map(|(found, expected)| (found - expected).abs());
    let largest = expected.iter().map(|value| value.abs()).fold(0.0, f32::max);
    gaps.max_by(f32::total_cmp).unwrap_or(f32::NAN) / largest
}
