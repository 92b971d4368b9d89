//! Times rivals in turn, round after round, so that a change in the machine's speed hits all alike.

use anyhow::Result;
use std::time::{Duration, Instant};

const WARM_UP: usize = 2;
const ROUNDS: std::ops::RangeInclusive<usize> = 9..=401;
/// After this long, the fewest rounds will do.
const BUDGET: Duration = Duration::from_millis(800);

pub struct Comparison {
    /// The median seconds for one operation.
    pub raw: f64,
    pub ours: f64,
    /// The quartiles of each round's ratio of our time to raw's.
    pub ratio: [f64; 3],
    pub rounds: usize,
}

pub type Rival<'a> = &'a mut dyn FnMut() -> Result<()>;

fn quartiles(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[(values.len() - 1) * quarter / 4])
}

/// Compares the first rival, which is ours, with the fastest other. Each does `count` operations
/// per call, and waits for them.
pub fn compare(count: usize, rivals: &mut [Rival<'_>]) -> Result<Comparison> {
    for _ in 0..WARM_UP {
        rivals.iter_mut().try_for_each(|rival| rival())?;
    }
    let (mut times, began) = (vec![Vec::new(); rivals.len()], Instant::now());
    for round in 0..*ROUNDS.end() {
        if round >= *ROUNDS.start() && began.elapsed() > BUDGET {
            break;
        }
        for at in (0..rivals.len()).map(|turn| (round + turn) % times.len()).collect::<Vec<_>>() {
            let start = Instant::now();
            rivals[at]()?;
            times[at].push(start.elapsed().as_secs_f64() / count as f64);
        }
    }
    let median = |times: &[f64]| quartiles(times.to_vec())[1];
    let ours = times.remove(0);
    times.sort_by(|a, b| median(a).total_cmp(&median(b)));
    let ratio = quartiles(ours.iter().zip(&times[0]).map(|(ours, raw)| ours / raw).collect());
    Ok(Comparison { raw: median(&times[0]), ours: median(&ours), ratio, rounds: ours.len() })
}
