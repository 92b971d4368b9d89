//! The transformer example, against its plain Rust reference.

#[path = "../../../crates/anywarp/examples/transformer/decoder/mod.rs"]
mod decoder;

use anywarp::{Context, Device};
use anywarp_suite::{Outcome, Suite, device_tests};
use decoder::{Decoder, Model, POSITIONS, difference, reference};

pub fn add(suite: &mut Suite) {
    device_tests!(suite; eager_and_recorded_steps_match_the_reference);
}

fn eager_and_recorded_steps_match_the_reference(device: &Device) -> Outcome {
    let (stream, mut model) = (Context::new(device)?.new_stream()?, Model::random());
    let (mut eager, mut recorded) =
        (Decoder::new(&stream, &model)?, Decoder::new(&stream, &model)?);
    let (mut graph, ()) = stream.record(|r| recorded.step(r, 0, 0))?;
    for (token, position) in [(17, POSITIONS - 2), (400, POSITIONS - 1)] {
        eager.step(&stream, token, position)?;
        decoder::replay(&stream, &mut graph, token, position)?;
        let logits = stream.download(&eager.logits)?;
        assert!(difference(&logits, &reference::step(&mut model, token, position)) < 1e-4);
        assert!(logits == stream.download(&recorded.logits)?);
    }
    Ok(())
}
