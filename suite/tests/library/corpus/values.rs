//! Seeded inputs, and the conversion of any element type to and from a number.

use crate::case::Fill;
use crate::random::Random;
use anywarp::ElementType;
use float8::{F8E4M3, F8E5M2};
use half::{bf16, f16};

pub fn is_float(element: ElementType) -> bool {
    use ElementType::*;
    matches!(element, F16 | Bf16 | F32 | F64 | F8E4M3 | F8E5M2)
}

fn is_signed(element: ElementType) -> bool {
    use ElementType::*;
    is_float(element) || matches!(element, I8 | I16 | I32 | I64)
}

pub fn encode(element: ElementType, value: f64) -> Vec<u8> {
    let bits = match element {
        ElementType::F64 => value.to_bits(),
        ElementType::F32 => (value as f32).to_bits().into(),
        ElementType::F16 => f16::from_f64(value).to_bits().into(),
        ElementType::Bf16 => bf16::from_f64(value).to_bits().into(),
        ElementType::F8E4M3 => F8E4M3::from_f64(value).to_bits().into(),
        ElementType::F8E5M2 => F8E5M2::from_f64(value).to_bits().into(),
        ElementType::Bool => (value > 0.0).into(),
        _ => value.round() as i64 as u64,
    };
    bits.to_le_bytes()[..element.size()].to_vec()
}

/// Integers beyond 2^53 lose precision here, so exact comparisons use the bytes.
pub fn decode(element: ElementType, bytes: &[u8]) -> f64 {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let unused = 64 - 8 * bytes.len();
    match element {
        ElementType::F64 => f64::from_bits(bits),
        ElementType::F32 => f32::from_bits(bits as u32).into(),
        ElementType::F16 => f16::from_bits(bits as u16).to_f64(),
        ElementType::Bf16 => bf16::from_bits(bits as u16).to_f64(),
        ElementType::F8E4M3 => F8E4M3::from_bits(bits as u8).to_f64(),
        ElementType::F8E5M2 => F8E5M2::from_bits(bits as u8).to_f64(),
        _ if is_signed(element) => ((bits << unused) as i64 >> unused) as f64,
        _ => bits as f64,
    }
}

pub fn generate(element: ElementType, length: usize, fill: Fill, random: &mut Random) -> Vec<u8> {
    let reach = if is_float(element) { 2.0 } else { 100.0 };
    let lowest = if is_signed(element) || element == ElementType::Bool { -1.0 } else { 0.0 };
    let mut next = || match fill {
        Fill::WithNans if random.below(5) == 0 => f64::NAN,
        Fill::Any | Fill::WithNans => random.between(lowest * reach, reach),
        Fill::Between(low, high) => random.between(low, high),
        Fill::Coarse => random.below(4) as f64 + lowest,
        Fill::Index(bound) => random.below(bound as u64) as f64,
        Fill::Zero => 0.0,
    };
    (0..length).flat_map(|_| encode(element, next())).collect()
}
