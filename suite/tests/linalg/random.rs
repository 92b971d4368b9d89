//! Random fills, against Philox and Box-Muller in plain Rust.

use crate::reference::Number;
use anywarp::{Context, Device};
use anywarp_linalg::{Generator, Linalg};
use anywarp_suite::{Outcome, Suite, device_tests, gpu, tests};
use half::{bf16, f16};
use num_complex::{Complex32, Complex64};

const SEED: u64 = 0x0123_4567_89ab_cdef;
/// A fill from here crosses into the counter's second word.
const START: u64 = u32::MAX as u64 - 20;
const LEN: usize = 4001;

pub fn add(suite: &mut Suite) {
    device_tests!(suite; fills_are_philox);
    tests!(suite; gpu_and_cpu_give_the_same_bits);
}

fn philox(mut words: [u32; 4], mut key: [u32; 2]) -> [u32; 4] {
    for _ in 0..10 {
        let [first, second] =
            [u64::from(words[0]) * 0xD251_1F53, u64::from(words[2]) * 0xCD9E_8D57];
        words = [
            (second >> 32) as u32 ^ words[1] ^ key[0],
            second as u32,
            (first >> 32) as u32 ^ words[3] ^ key[1],
            first as u32,
        ];
        key = [key[0].wrapping_add(0x9E37_79B9), key[1].wrapping_add(0xBB67_AE85)];
    }
    words
}

/// The stream from `counter` on, in [0, 1).
fn fractions(counter: u64, is_wide: bool) -> impl Iterator<Item = f64> {
    (counter..).flat_map(move |at| {
        let words =
            philox([at as u32, (at >> 32) as u32, 0, 0], [SEED as u32, (SEED >> 32) as u32]);
        match is_wide {
            true => words
                .chunks(2)
                .map(|two| {
                    ((u64::from(two[1]) << 32 | u64::from(two[0])) >> 11) as f64 / 2f64.powi(53)
                })
                .collect(),
            false => Vec::from(words.map(|word| f64::from(word >> 8) / 2f64.powi(24))),
        }
    })
}

/// The real numbers of a uniform fill and of the normal one after it, and the counter between them.
fn fills<T: Number>(context: &Context) -> Outcome<([Vec<f64>; 2], u64)> {
    let (linalg, stream, mut generator) =
        (Linalg::new(context), context.default_stream(), Generator::at(SEED, START));
    let (mut uniform, mut normal) =
        (stream.alloc_zeros::<T>(LEN + 1)?, stream.alloc_zeros::<T>(LEN + 1)?);
    linalg.fill_uniform(&stream, &mut generator, -1.0..3.0, &mut uniform.slice_mut(..LEN)?)?;
    let between = generator.counter();
    linalg.fill_normal(&stream, &mut generator, 1.0, 2.0, &mut normal.slice_mut(..LEN)?)?;
    let parts = if T::of(Complex64::I).wide().im == 1.0 { 2 } else { 1 };
    let numbers = [stream.download(&uniform)?, stream.download(&normal)?].map(|mut all| {
        assert_eq!(all.pop().unwrap().wide(), Complex64::ZERO);
        all.iter()
            .flat_map(|value| [value.wide().re, value.wide().im].into_iter().take(parts))
            .collect()
    });
    Ok((numbers, between))
}

fn fills_are_philox(device: &Device) -> Outcome {
    // From the known-answer tests of Random123.
    assert_eq!(philox([0; 4], [0; 2]), [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8]);
    assert_eq!(philox([!0; 4], [!0; 2]), [0x408f_276d, 0x41c8_3b0e, 0xa20b_c7c6, 0x6d54_51fd]);
    fn check<T: Number>(context: &Context) -> Outcome {
        let (([uniform, normal], between), is_wide) = (fills::<T>(context)?, T::EPSILON < 1e-10);
        assert_eq!(between - START, uniform.len().div_ceil(if is_wide { 2 } else { 4 }) as u64);
        for (&got, fraction) in uniform.iter().zip(fractions(START, is_wide)) {
            let expected = T::of((4.0 * fraction - 1.0).into()).wide().re;
            assert_eq!(got, if expected < 3.0 { expected } else { -1.0 }, "{}", T::ELEMENT);
        }
        let fractions = Vec::from_iter(fractions(between, is_wide).take(normal.len() + 1));
        for (at, got) in normal.iter().enumerate() {
            let (radius, angle) = (
                (-2.0 * (1.0 - fractions[at & !1]).ln()).sqrt(),
                std::f64::consts::TAU * fractions[at | 1],
            );
            let expected = 1.0 + 2.0 * radius * if at % 2 == 0 { angle.cos() } else { angle.sin() };
            assert!(
                (got - expected).abs() <= 8.0 * T::EPSILON * (1.0 + radius),
                "{} at {at}: {got}, not {expected}",
                T::ELEMENT
            );
        }
        Ok(())
    }
    let context = Context::new(device)?;
    [
        check::<f32>,
        check::<f64>,
        check::<f16>,
        check::<bf16>,
        check::<Complex32>,
        check::<Complex64>,
    ]
    .iter()
    .try_for_each(|check| check(&context))
}

fn gpu_and_cpu_give_the_same_bits() -> Outcome {
    let (gpu, cpu) = (Context::new(&gpu()?)?, Context::new(&Device::cpu()?)?);
    for fills in [fills::<f32>, fills::<f64>, fills::<f16>, fills::<bf16>] {
        assert!(fills(&gpu)? == fills(&cpu)?);
    }
    Ok(())
}
