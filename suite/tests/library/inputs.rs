//! Arguments for the tested expressions: the awkward values of each type, and seeded random ones.

use crate::random::Random;
use crate::rounding::nearest;
use crate::word::{Float, Word};

/// Every encoding of a type of 8 or 16 bits.
pub fn every<T: Word>() -> Vec<T> {
    (0..1 << (8 * size_of::<T>())).map(T::from_word).collect()
}

/// The powers of two with their neighbours and negatives, then random bits of random lengths.
pub fn integers<T: Word>() -> Vec<T> {
    let mut random = Random::seeded(T::NAME);
    let powers = (0..8 * size_of::<T>()).map(|bit| 1u64 << bit);
    let edges = powers.flat_map(|power| [power - 1, power, power + 1, power | power >> 11 | 1]);
    let others = (0..600).map(|_| random.word() >> random.below(64));
    edges.chain(others).flat_map(|word| [word, word.wrapping_neg()]).map(T::from_word).collect()
}

/// Zeros, infinities, a NaN and the ends of the normal and subnormal ranges.
pub fn specials<F: Float>() -> Vec<F> {
    let normal = 1 << (F::DIGITS - 1);
    let one = nearest::<F>(1.0).to_word();
    let magnitudes = [0, 1, normal - 1, normal, one, F::LARGEST, F::LARGEST + 1, F::sign_bit() - 1];
    magnitudes.into_iter().flat_map(|bits| [bits, bits | F::sign_bit()]).map(F::from_word).collect()
}

pub fn between<F: Float>(low: f64, high: f64) -> Vec<F> {
    let mut random = Random::seeded(F::NAME);
    (0..1500).map(|_| nearest(random.between(low, high))).collect()
}

/// Random signs and significands, with exponents up to `reach` either way.
pub fn scattered<F: Float>(reach: i32) -> Vec<F> {
    let mut random = Random::seeded("scattered");
    let mut exponent = || random.below(2 * reach as u64 + 1) as i32 - reach;
    between::<f64>(-2.0, 2.0).into_iter().map(|x| nearest(libm::scalbn(x, exponent()))).collect()
}

/// The special values, then random ones from the whole range and from near 1.
pub fn floats<F: Float>() -> Vec<F> {
    [specials(), scattered(F::DIGITS - F::LEAST_EXPONENT), scattered(4)].concat()
}

/// Values of `Wide` at and beside the midpoints between neighbouring values of `Narrow`. Rounding
/// twice, or breaking ties wrongly, shows on these.
pub fn midpoints<Narrow: Float, Wide: Float>() -> Vec<Wide> {
    let step = ((Narrow::LARGEST / 700) | 1) as usize;
    let lows = (0..Narrow::LARGEST).step_by(step).chain([Narrow::LARGEST]);
    let middle = |low: f64| nearest::<Wide>(low + Narrow::spacing(low) / 2.0).to_word();
    let middles = lows.map(|bits| middle(Narrow::from_word(bits).wide()));
    let around = middles.flat_map(|bits| [bits - 1, bits, bits + 1]);
    let signed = around.flat_map(|bits| [bits, bits | Wide::sign_bit()]);
    signed.map(Wide::from_word).chain(floats()).collect()
}

/// Every pair of the first 16 of each, which are the special values, then random pairs.
pub fn pairs<A: Copy, B: Copy>(left: &[A], right: &[B]) -> Vec<(A, B)> {
    let mut random = Random::seeded("pairs");
    let mut pick = |length: usize| random.below(length as u64) as usize;
    let firsts = left.iter().take(16).flat_map(|&a| right.iter().take(16).map(move |&b| (a, b)));
    firsts.chain((0..3000).map(|_| (left[pick(left.len())], right[pick(right.len())]))).collect()
}

pub fn triples<A: Copy, C: Copy>(firsts: &[A], last: &[C]) -> Vec<(A, A, C)> {
    pairs(last, &pairs(firsts, firsts)).into_iter().map(|(c, (a, b))| (a, b, c)).collect()
}
