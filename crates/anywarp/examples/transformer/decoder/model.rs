//! The model's sizes and its arrays, wherever those are.

pub const LAYERS: usize = 6;
pub const WIDTH: usize = 288;
pub const HEADS: usize = 6;
pub const HIDDEN: usize = 768;
pub const VOCABULARY: usize = 512;
pub const POSITIONS: usize = 256;

/// Matrices have a row for each output, and the caches one for each position.
pub struct Layer<A> {
    pub attention_gain: A,
    pub query: A,
    pub key: A,
    pub value: A,
    pub output: A,
    pub forward_gain: A,
    pub gate: A,
    pub up: A,
    pub down: A,
    pub keys: A,
    pub values: A,
}

pub struct Model<A> {
    /// The token embedding. The same matrix projects the last layer's output to the logits.
    pub embedding: A,
    pub layers: Vec<Layer<A>>,
    pub final_gain: A,
}

impl Model<Vec<f32>> {
    /// Weights from a fixed seed, and caches that are full, as after a prompt.
    pub fn random() -> Self {
        let mut state = 1u64;
        let mut array = |len: usize, mean: f32, spread: f32| {
            let next = |_| {
                state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                mean + spread * ((state >> 40) as f32 / (1 << 23) as f32 - 1.0)
            };
            (0..len).map(next).collect()
        };
        let layer = |_| Layer {
            attention_gain: array(WIDTH, 1.0, 0.2),
            query: array(WIDTH * WIDTH, 0.0, 0.3),
            key: array(WIDTH * WIDTH, 0.0, 0.1),
            value: array(WIDTH * WIDTH, 0.0, 0.1),
            output: array(WIDTH * WIDTH, 0.0, 0.1),
            forward_gain: array(WIDTH, 1.0, 0.2),
            gate: array(HIDDEN * WIDTH, 0.0, 0.1),
            up: array(HIDDEN * WIDTH, 0.0, 0.1),
            down: array(WIDTH * HIDDEN, 0.0, 0.06),
            keys: array(POSITIONS * WIDTH, 0.0, 1.7),
            values: array(POSITIONS * WIDTH, 0.0, 1.7),
        };
        let layers = (0..LAYERS).map(layer).collect();
        Self {
            layers,
            embedding: array(VOCABULARY * WIDTH, 0.0, 1.0),
            final_gain: array(WIDTH, 0.0, 0.1),
        }
    }

    /// The same model with each array moved, as to a device.
    pub fn map<A, E>(&self, to: impl Fn(&[f32]) -> Result<A, E>) -> Result<Model<A>, E> {
        let layer = |layer: &Layer<Vec<f32>>| {
            Ok(Layer {
                attention_gain: to(&layer.attention_gain)?,
                query: to(&layer.query)?,
                key: to(&layer.key)?,
                value: to(&layer.value)?,
                output: to(&layer.output)?,
                forward_gain: to(&layer.forward_gain)?,
                gate: to(&layer.gate)?,
                up: to(&layer.up)?,
                down: to(&layer.down)?,
                keys: to(&layer.keys)?,
                values: to(&layer.values)?,
            })
        };
        let layers = self.layers.iter().map(layer).collect::<Result<_, E>>()?;
        Ok(Model { layers, embedding: to(&self.embedding)?, final_gain: to(&self.final_gain)? })
    }
}
