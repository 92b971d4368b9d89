//! Large copies from a slice and into a new `Vec`, each of which allocates its destination.

use crate::{Bench, Result};
use anywarp_timing::Plan;
use cudarc::driver::CudaContext;

const BYTES: usize = 256 << 20;

pub fn large(bench: &Bench) -> Result {
    let (ours, theirs) = (bench.context.new_stream()?, CudaContext::new(0)?.default_stream());
    let values: Vec<u32> = (0..BYTES as u32 / 4).collect();
    Plan::new(15, 1).compare(&mut [
        ("cudarc, upload", &mut || {
            theirs.clone_htod(&values).and_then(|_kept| theirs.synchronize()).unwrap()
        }),
        ("anywarp", &mut || ours.upload(&values).and_then(|_kept| ours.synchronize()).unwrap()),
    ]);

    let (our_buffer, their_buffer) = (ours.upload(&values)?, theirs.clone_htod(&values)?);
    assert!(ours.download(&our_buffer)? == values && theirs.clone_dtoh(&their_buffer)? == values);
    let pages = std::fs::read_to_string("/sys/kernel/mm/transparent_hugepage/enabled");
    println!("  huge pages: {}", pages.as_deref().map_or("unknown", str::trim));
    // The time includes dropping the `Vec`.
    Plan::new(9, 1).compare(&mut [
        ("cudarc, download", &mut || drop(theirs.clone_dtoh(&their_buffer).unwrap())),
        ("anywarp", &mut || drop(ours.download(&our_buffer).unwrap())),
    ]);
    Ok(())
}
