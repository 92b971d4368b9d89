//! cuRAND's integers and uniform numbers are NVIDIA's to the bit. Its normal ones are within a bound of
//! Box and Muller's transform of those integers.

use super::Rig;
use crate::random::Random;
use anywarp::Grid;
use anywarp_suite::Outcome;
use std::f64::consts::TAU;

const THREADS: usize = 64;

/// The next pair of normal numbers, and how far off each may be.
fn pair(bits: &mut impl Iterator<Item = u32>, is_double: bool) -> ([f64; 2], f64) {
    let mut uniform = || {
        let low = u64::from(bits.next().unwrap());
        match is_double {
            true => ((low ^ u64::from(bits.next().unwrap()) << 21) as f64 + 0.5) / 2f64.powi(53),
            false => f64::from((low as f32 + 0.5) / 2f32.powi(32)),
        }
    };
    let (radius, (sine, cosine)) = ((-2.0 * uniform().ln()).sqrt(), (TAU * uniform()).sin_cos());
    (
        [sine * radius, cosine * radius],
        radius.max(1.0) * 2f64.powi(if is_double { -48 } else { -19 }),
    )
}

pub(super) fn test(rig: &Rig) -> Outcome {
    let (stream, mut random, grid) =
        (rig.stream(), Random::seeded("generators"), Grid::new(1, THREADS));
    // Numbers of every length, with the carries between a counter's words among them.
    let mut numbers = Vec::from_iter((0..5 * THREADS).map(|at| random.word() >> (at / 5)));
    numbers[..10].copy_from_slice(&[
        0,
        0,
        0,
        0,
        0,
        u64::MAX,
        u64::MAX,
        u64::MAX,
        u64::MAX,
        u64::MAX,
    ]);
    numbers[10..15].copy_from_slice(&[1, u32::MAX.into(), (4 << 32) - 3, 3, 1]);
    let input = stream.upload(&numbers)?;
    for (name, doubles) in [
        ("xorwow", &[0, 0, 0, 0, 1, 1, 1, 1][..]),
        ("philox", &[0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1]),
    ] {
        let mut out = stream.alloc_zeros::<u32>(40 * THREADS)?;
        rig.launch(name, grid, (&input, &mut out))?;
        assert!(rig.is_recorded(name, &stream.download(&out)?)?, "{name} differs from the record");

        let (mut bits, mut out) =
            (stream.alloc_zeros::<u32>(48 * THREADS)?, stream.alloc_zeros::<f64>(25 * THREADS)?);
        rig.launch(&format!("{name}_normal"), grid, (&input, &mut bits, &mut out))?;
        for (bits, found) in
            stream.download(&bits)?.chunks(48).zip(stream.download(&out)?.chunks(25))
        {
            let mut bits = bits.iter().copied();
            for (at, (found, &is_double)) in found.chunks(2).zip(doubles).enumerate() {
                let (expected, bound) = pair(&mut bits, is_double == 1);
                let is_near = |i: usize| (found[i] - expected[i]).abs() <= bound;
                assert!(
                    is_near(0) && is_near(1),
                    "{name}'s pair {at} is {found:?}, and not {expected:?}"
                );
            }
            assert_eq!(Some(found[2 * doubles.len()]), bits.next().map(f64::from), "{name}");
        }
    }
    Ok(())
}
