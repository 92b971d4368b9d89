//! Times two rivals in pairs, taking turns to go first.

use crate::Result;
use std::time::Instant;

const WARM_UP: usize = 2;
const PAIRS: usize = 21;

/// The lower quartile, the median and the upper quartile.
fn quartiles(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[(values.len() - 1) * quarter / 4])
}

/// Prints both times, and the first over the second.
pub fn compare(
    name: &str,
    mut first: impl FnMut() -> Result,
    mut second: impl FnMut() -> Result,
) -> Result {
    let rivals: [&mut dyn FnMut() -> Result; 2] = [&mut first, &mut second];
    let mut pairs = vec![[0.0; 2]; WARM_UP + PAIRS];
    for (round, pair) in pairs.iter_mut().enumerate() {
        for side in [round % 2, 1 - round % 2] {
            let start = Instant::now();
            rivals[side]()?;
            pair[side] = start.elapsed().as_secs_f64() * 1e3;
        }
    }
    let pairs = &pairs[WARM_UP..];
    let [first, second] = [0, 1].map(|side| quartiles(pairs.iter().map(|pair| pair[side]))[1]);
    let [low, ratio, high] = quartiles(pairs.iter().map(|pair| pair[0] / pair[1]));
    println!("  {name:<18} {first:8.2} ms / {second:8.2} ms = {ratio:5.2} ({low:.2} to {high:.2})");
    Ok(())
}
