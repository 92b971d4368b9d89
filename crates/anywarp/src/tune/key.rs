//! The text that a search's result is stored under. Results outlive releases, so for a search that
//! could already be made, it never changes.

use super::Variant;
use crate::Grid;
use crate::arg::Plain;
use std::fmt::Display;

/// All that the result depends on: the device's name and architecture, the kernel's name and the
/// source's fingerprint; the device's multiprocessors, lanes and whether it checks; and the search.
pub(super) fn key(
    names: [&str; 4],
    device: [u32; 3],
    tolerance: Option<f64>,
    variants: &[(Variant, Grid)],
    args: &[Plain<'_>],
) -> String {
    let text = |text: &str| format!("{}:{text}", text.len());
    let mut key = String::from("tuned 1");
    let mut add = |word: &dyn Display| key += &format!(" {word}");
    names.iter().for_each(|name| add(&text(name)));
    device.iter().for_each(|number| add(number));
    add(&tolerance.map_or(u64::MAX, f64::to_bits));
    for (variant, grid) in variants {
        let (blocks, threads, cluster, shared, cooperative) = grid.parts();
        add(&"variant");
        [blocks, threads, cluster.unwrap_or_default()].as_flattened().iter().for_each(|n| add(n));
        add(&format_args!("{shared} {cooperative}"));
        variant.defines().for_each(|(name, value)| add(&(text(name) + &text(value))));
    }
    for arg in args {
        add(&"argument");
        match arg {
            Plain::Buffer(raw) => add(&raw.len()),
            Plain::Value { bytes, is_size: true } => bytes.iter().for_each(|byte| add(byte)),
            Plain::Value { .. } => {}
        }
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn key_is_the_first_releases() {
        let variant = Variant { block: [64, 1, 1], defines: vec![("TILE".into(), "16".into())] };
        let variants = [(variant, Grid::new((2, 3), 64).shared_memory(128))];
        let args = [true, false].map(|is_size| Plain::Value { bytes: vec![1, 2], is_size });
        assert_eq!(
            key(["H200", "sm_90", "k<int>", "ab"], [132, 32, 0], Some(2.0), &variants, &args),
            "tuned 1 4:H200 5:sm_90 6:k<int> 2:ab 132 32 0 4611686018427387904 \
             variant 2 3 1 64 1 1 0 0 0 128 false 4:TILE2:16 argument 1 2 argument"
        );
    }
}
