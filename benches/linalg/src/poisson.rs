//! The example's conjugate gradients beside CuPy's, on Poisson's equation in a square.

use crate::solver::{BATCH, Solver};
use anywarp::{Result, Stream};
use anywarp_linalg::{Entries, Format, Linalg, SparseMatrix};
use anywarp_timing::quartiles;
use std::io::{BufRead as _, BufReader, Write as _};
use std::process::{Command, Stdio};
use std::time::Instant;

const SIDE: usize = 256;
/// Fewer than it takes to converge, so both make them all.
const ITERATIONS: usize = 20 * BATCH;
const PAIRS: usize = 21;

/// The five-point stencil.
pub fn matrix(side: usize) -> Entries<f64> {
    let mut all = Entries { shape: [side * side; 2], ..Entries::default() };
    for at in 0..side * side {
        let (row, column) = (at / side, at % side);
        let neighbours = [
            (row > 0, at.wrapping_sub(side)),
            (column > 0, at.wrapping_sub(1)),
            (true, at),
            (column + 1 < side, at + 1),
            (row + 1 < side, at + side),
        ];
        for (_, other) in neighbours.into_iter().filter(|(exists, _)| *exists) {
            all.rows.push(at as u32);
            all.columns.push(other as u32);
            all.values.push(if other == at { 4.0 } else { -1.0 });
        }
    }
    all
}

pub fn run(linalg: &Linalg, stream: &Stream) -> Result<()> {
    let n = SIDE * SIDE;
    println!("an iteration of conjugate gradients, with {n} unknowns");
    let (a, mut b) =
        (SparseMatrix::from_entries(stream, &matrix(SIDE), Format::Csr)?, stream.alloc_zeros(n)?);
    linalg.spmv(stream, 1.0, &a, &stream.alloc_filled(1.0, n)?, 0.0, &mut b)?;
    let mut solver =
        Solver::new(linalg, stream, &a, &vec![4.0; n], 1e-10 * linalg.nrm2(stream, &b)?)?;

    let mut python = Command::new("python3");
    python.args(["-c", include_str!("../cupy_cg.py"), &SIDE.to_string(), &ITERATIONS.to_string()]);
    let Ok(mut python) = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() else {
        println!("  skipped: it takes Python");
        return Ok(());
    };
    let mut answers = BufReader::new(python.stdout.take().unwrap()).lines();
    let mut pairs = Vec::new();
    while pairs.len() <= PAIRS && writeln!(python.stdin.as_ref().unwrap()).is_ok() {
        let Some(Ok(answer)) = answers.next() else { break };
        let [theirs, their_residual] =
            [0, 1].map(|at| answer.split(' ').nth(at).unwrap().parse::<f64>().unwrap());
        let start = Instant::now();
        stream.fill(&mut solver.x, 0.0)?;
        solver.restart(stream, &b)?;
        let progress =
            (0..ITERATIONS / BATCH).map(|_| solver.iterate(stream)).collect::<Result<Vec<_>>>()?;
        pairs.push([theirs, start.elapsed().as_secs_f64()]);
        let last = progress.last().unwrap();
        assert!(last.is_descending && last.iterations == pairs.len() * ITERATIONS);
        assert!(
            (last.residual / their_residual - 1.0).abs() < 0.01,
            "{} and {their_residual}",
            last.residual
        );
    }
    let _ = python.wait();
    if pairs.len() <= PAIRS {
        println!("  skipped: it takes CuPy");
        return Ok(());
    }
    // The first pair warms both up.
    let of = |figure: &dyn Fn([f64; 2]) -> f64| {
        quartiles(pairs[1..].iter().map(|&pair| figure(pair)).collect())
    };
    let ([low, ratio, high], micros) =
        (of(&|[theirs, ours]| theirs / ours), 1e6 / ITERATIONS as f64);
    let [theirs, ours] = [0, 1].map(|at| of(&|pair| pair[at])[1] * micros);
    println!(
        "  CuPy {theirs:.1} µs, anywarp {ours:.1} µs: {ratio:.2} times faster ({low:.2} to {high:.2})"
    );
    Ok(())
}
