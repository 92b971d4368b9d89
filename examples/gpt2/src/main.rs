//! GPT-2 on candle's CUDA back end and on its CPU's, side by side. It knows nothing of anywarp.
//!
//! Its argument is a folder with `model.safetensors` and `tokenizer.json`, of `openai-community/gpt2`.

use candle_core::{DType, Device, IndexOp as _, Module as _, Result, Tensor};
use candle_nn::{LayerNorm, VarBuilder, layer_norm, ops::softmax_last_dim};
use std::path::PathBuf;
use std::time::Instant;

const WIDTH: usize = 768;
const HEADS: usize = 12;
const PROMPT: &str = "The quickest way to test a program is";
const TOKENS: usize = 40;

struct Dense(Tensor, Tensor);

impl Dense {
    fn load(inputs: usize, outputs: usize, weights: VarBuilder) -> Result<Self> {
        Ok(Self(weights.get((inputs, outputs), "weight")?, weights.get(outputs, "bias")?))
    }

    fn apply(&self, x: &Tensor) -> Result<Tensor> {
        x.matmul(&self.0)?.broadcast_add(&self.1)
    }
}

struct Block {
    norms: [LayerNorm; 2],
    attention: [Dense; 2],
    mlp: [Dense; 2],
    /// The keys and the values so far.
    cache: Option<[Tensor; 2]>,
}

impl Block {
    fn load(weights: VarBuilder) -> Result<Self> {
        let dense =
            |inputs, outputs, name| Dense::load(inputs * WIDTH, outputs * WIDTH, weights.pp(name));
        Ok(Self {
            norms: [
                layer_norm(WIDTH, 1e-5, weights.pp("ln_1"))?,
                layer_norm(WIDTH, 1e-5, weights.pp("ln_2"))?,
            ],
            attention: [dense(1, 3, "attn.c_attn")?, dense(1, 1, "attn.c_proj")?],
            mlp: [dense(1, 4, "mlp.c_fc")?, dense(4, 1, "mlp.c_proj")?],
            cache: None,
        })
    }

    fn step(&mut self, x: &Tensor) -> Result<Tensor> {
        let all =
            self.attention[0].apply(&self.norms[0].forward(x)?)?.reshape((3, HEADS, 1, ()))?;
        let (query, mut keys, mut values) = (all.i(0)?, all.i(1)?, all.i(2)?);
        if let Some([old_keys, old_values]) = &self.cache {
            (keys, values) =
                (Tensor::cat(&[old_keys, &keys], 1)?, Tensor::cat(&[old_values, &values], 1)?);
        }
        let scores =
            softmax_last_dim(&(query.matmul(&keys.t()?)? / ((WIDTH / HEADS) as f64).sqrt())?)?;
        let x = (x + self.attention[1].apply(&scores.matmul(&values)?.reshape((1, WIDTH))?)?)?;
        self.cache = Some([keys, values]);
        &x + self.mlp[1].apply(&self.mlp[0].apply(&self.norms[1].forward(&x)?)?.gelu()?)?
    }
}

struct Model {
    words: Tensor,
    places: Tensor,
    blocks: Vec<Block>,
    norm: LayerNorm,
}

impl Model {
    fn load(weights: VarBuilder) -> Result<Self> {
        Ok(Self {
            words: weights.get((50257, WIDTH), "wte.weight")?,
            places: weights.get((1024, WIDTH), "wpe.weight")?,
            blocks: (0..12).map(|at| Block::load(weights.pp("h").pp(at))).collect::<Result<_>>()?,
            norm: layer_norm(WIDTH, 1e-5, weights.pp("ln_f"))?,
        })
    }

    /// The likeliest token after this one.
    fn step(&mut self, token: u32, place: usize) -> Result<u32> {
        let x = (self.words.narrow(0, token as usize, 1)? + self.places.narrow(0, place, 1)?)?;
        let x = self.blocks.iter_mut().try_fold(x, |x, block| block.step(&x))?;
        self.norm.forward(&x)?.matmul(&self.words.t()?)?.argmax(1)?.i(0)?.to_scalar()
    }
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name the model's folder")?);
    let tokenizer = tokenizers::Tokenizer::from_file(folder.join("tokenizer.json"))?;
    let load = |device: Device| {
        let weights = candle_core::safetensors::load(folder.join("model.safetensors"), &device)?;
        Model::load(VarBuilder::from_tensors(weights, DType::F32, &device))
    };
    let mut models = [load(Device::new_cuda(0)?)?, load(Device::Cpu)?];
    let mut tokens = tokenizer.encode(PROMPT, false)?.get_ids().to_vec();
    let (given, mut times) = (tokens.len(), Vec::new());
    for place in 0..given + TOKENS - 1 {
        let mut results = Vec::new();
        for model in &mut models {
            let start = Instant::now();
            results.push((model.step(tokens[place], place)?, start.elapsed().as_secs_f64()));
        }
        if results[0].0 != results[1].0 {
            return Err(format!("the back ends differ at token {place}").into());
        }
        if place + 1 >= given {
            tokens.push(results[0].0);
            times.push([results[0].1, results[1].1, results[0].1 / results[1].1]);
        }
    }
    println!("{}", tokenizer.decode(&tokens, false)?);
    let [cuda, cpu, ratios] = [0, 1, 2].map(|at| {
        let mut all = Vec::from_iter(times.iter().map(|it| it[at]));
        all.sort_by(f64::total_cmp);
        [1, 2, 3].map(|quarter| all[quarter * all.len() / 4])
    });
    println!(
        "Both back ends gave these tokens: CUDA's in {:.1} ms each, and the CPU's in {:.1}.",
        1e3 * cuda[1],
        1e3 * cpu[1]
    );
    println!(
        "The median ratio is {:.2}, and the middle half from {:.2} to {:.2}.",
        ratios[1], ratios[0], ratios[2]
    );
    Ok(())
}
