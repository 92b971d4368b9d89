//! The decode step in plain Rust, with sums in `f64`.

use super::model::{HEADS, Model, WIDTH};
use std::iter::zip;

const HEAD: usize = WIDTH / HEADS;

fn dot(a: &[f32], b: &[f32]) -> f64 {
    zip(a, b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

fn project(matrix: &[f32], x: &[f32]) -> Vec<f32> {
    matrix.chunks(x.len()).map(|row| dot(row, x) as f32).collect()
}

fn rms_norm(x: &[f32], gain: &[f32]) -> Vec<f32> {
    let root = (dot(x, x) / WIDTH as f64 + 1e-5).sqrt() as f32;
    zip(x, gain).map(|(x, gain)| x / root * gain).collect()
}

fn rotate(x: &[f32], position: usize) -> Vec<f32> {
    let pair = |at: usize| {
        let (sine, cosine) =
            (position as f64 / 1e4f64.powf((at % HEAD) as f64 / HEAD as f64)).sin_cos();
        let (a, b) = (f64::from(x[at]), f64::from(x[at + 1]));
        [(a * cosine - b * sine) as f32, (a * sine + b * cosine) as f32]
    };
    (0..WIDTH).step_by(2).flat_map(pair).collect()
}

fn attend(query: &[f32], keys: &[f32], values: &[f32]) -> Vec<f32> {
    let head = |start: usize| {
        let score =
            |key: &[f32]| dot(&query[start..][..HEAD], &key[start..]) / (HEAD as f64).sqrt();
        let weights: Vec<_> = keys.chunks(WIDTH).map(|key| score(key).exp()).collect();
        let total: f64 = weights.iter().sum();
        (start..start + HEAD).map(move |at| {
            let terms = zip(&weights, values.chunks(WIDTH))
                .map(|(weight, row)| weight * f64::from(row[at]));
            (terms.sum::<f64>() / total) as f32
        })
    };
    (0..WIDTH).step_by(HEAD).flat_map(head).collect()
}

/// The logits of the token after `token`. The caches are written at `position`.
pub fn step(model: &mut Model<Vec<f32>>, token: usize, position: usize) -> Vec<f32> {
    let mut x = model.embedding[token * WIDTH..][..WIDTH].to_vec();
    let (start, end) = (position * WIDTH, (position + 1) * WIDTH);
    for layer in &mut model.layers {
        let normed = rms_norm(&x, &layer.attention_gain);
        layer.keys[start..end].copy_from_slice(&rotate(&project(&layer.key, &normed), position));
        layer.values[start..end].copy_from_slice(&project(&layer.value, &normed));
        let query = rotate(&project(&layer.query, &normed), position);
        let attended = attend(&query, &layer.keys[..end], &layer.values[..end]);
        zip(&mut x, project(&layer.output, &attended)).for_each(|(x, change)| *x += change);

        let normed = rms_norm(&x, &layer.forward_gain);
        let gated = zip(project(&layer.gate, &normed), project(&layer.up, &normed));
        let hidden: Vec<_> = gated.map(|(gate, up)| gate / (1.0 + (-gate).exp()) * up).collect();
        zip(&mut x, project(&layer.down, &hidden)).for_each(|(x, change)| *x += change);
    }
    project(&model.embedding, &rms_norm(&x, &model.final_gain))
}
