//! Compares the runtime with the fastest way of doing the same through the raw driver.

use anyhow::{Error, Result};
use anywarp_timing::{Plan, Rival};
use std::time::Duration;

pub struct Comparison {
    /// The median seconds for one operation.
    pub raw: f64,
    pub ours: f64,
    /// The quartiles of each round's ratio of our time to raw's.
    pub ratio: [f64; 3],
    pub rounds: usize,
}

/// Compares the first rival, which is ours, with the fastest other. Each does `count` operations
/// per call, and waits for them.
pub fn compare(count: usize, rivals: &mut [Rival<'_, Error>]) -> Result<Comparison> {
    let plan = Plan { operations: count, rounds: 9..=401, budget: Duration::from_millis(800) };
    let mut raws = plan.measure(rivals, &mut || {})?;
    let ours = raws.remove(0);
    raws.sort_by(|a, b| a.median().total_cmp(&b.median()));
    let (ratio, rounds) = (ours.ratio_to(&raws[0]), ours.0.len());
    Ok(Comparison { raw: raws[0].median(), ours: ours.median(), ratio, rounds })
}
