//! Decodes tokens with a small transformer on the best device, eagerly, as steps and as a recorded
//! graph, and checks each against plain Rust. A path as the argument gets the graph, for Graphviz.

mod decoder;

use anywarp::{Context, Device};
use decoder::{Decoder, Model, POSITIONS, difference, reference};
use std::time::{Duration, Instant};

const STEPS: usize = 16;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, mut model) = (Device::best()?, Model::random());
    let stream = Context::new(&device)?.default_stream();
    let new = || Decoder::new(&stream, &model);
    let (mut eager, mut stepped, mut recorded) = (new()?, new()?, new()?);
    let (mut graph, ()) = stream.record(|r| recorded.step(r, 0, 0))?;
    println!("{graph:?}");
    if let Some(path) = std::env::args_os().nth(1) {
        std::fs::write(path, graph.to_dot())?;
    }

    let (mut token, mut times) = (1, [Vec::new(), Vec::new(), Vec::new()]);
    for position in POSITIONS - STEPS..POSITIONS {
        let start = Instant::now();
        eager.step(&stream, token, position)?;
        let launched = stream.download(&eager.logits)?;
        times[0].push(start.elapsed());

        let start = Instant::now();
        stream.step(|| stepped.step(&stream, token, position))?;
        let wrapped = stream.download(&stepped.logits)?;
        times[1].push(start.elapsed());

        let start = Instant::now();
        decoder::replay(&stream, &mut graph, token, position)?;
        let replayed = stream.download(&recorded.logits)?;
        times[2].push(start.elapsed());

        let error = difference(&launched, &reference::step(&mut model, token, position));
        assert!(
            error < 1e-4 && wrapped == launched && replayed == launched,
            "the logits are off by {error}"
        );
        token =
            (0..replayed.len()).max_by(|&a, &b| replayed[a].total_cmp(&replayed[b])).unwrap_or(0);
        println!("position {position}: token {token:3}, within {error:.1e} of the reference");
    }
    let [eager, stepped, recorded] =
        times.map(|mut times: Vec<Duration>| *times.select_nth_unstable(STEPS / 2).1);
    println!(
        "a token on {device} takes {eager:.1?} eagerly, {stepped:.1?} as a step, and {recorded:.1?} recorded"
    );
    Ok(())
}
