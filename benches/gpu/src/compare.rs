//! Times rivals in turn, round after round, and reports each against the first.

use std::time::Instant;

const ROUNDS: usize = 401;

/// The lower quartile, the median and the upper quartile.
pub fn quartiles(mut values: Vec<f64>) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[(values.len() - 1) * quarter / 4])
}

/// Each rival does `count` operations per call, and waits for them.
pub fn compare(count: usize, rivals: &mut [(&str, &mut dyn FnMut())]) {
    compare_for(ROUNDS, count, rivals);
}

/// For rivals that are too slow for the usual number of rounds.
pub fn compare_for(rounds: usize, count: usize, rivals: &mut [(&str, &mut dyn FnMut())]) {
    compare_between(rounds, count, rivals, &mut || {});
}

/// Like [`compare_for`], and calls `between`, untimed, before each turn.
pub fn compare_between(
    rounds: usize,
    count: usize,
    rivals: &mut [(&str, &mut dyn FnMut())],
    between: &mut dyn FnMut(),
) {
    let (mut times, warm_up) = (vec![Vec::new(); rivals.len()], (rounds / 3).min(3));
    for round in 0..warm_up + rounds {
        for turn in 0..rivals.len() {
            let at = (round + turn) % rivals.len();
            between();
            let start = Instant::now();
            rivals[at].1();
            times[at].extend(
                (round >= warm_up).then(|| start.elapsed().as_secs_f64() * 1e6 / count as f64),
            );
        }
    }
    for ((name, _), own) in rivals.iter().zip(&times) {
        let [low, ratio, high] =
            quartiles(own.iter().zip(&times[0]).map(|(own, first)| own / first).collect());
        println!(
            "  {name:<28} {:7.3} µs  ratio {ratio:.3} ({low:.3} to {high:.3})",
            quartiles(own.clone())[1]
        );
    }
}
