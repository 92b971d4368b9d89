//! A slow, plain reference for rounding in any direction to any format: a search of the format's
//! own values. It shares no method with the headers, which work on bits.

use crate::word::Float;
use std::cmp::Ordering;

/// CUDA's suffixes: to nearest even, toward zero, up and down.
pub const MODES: [&str; 4] = ["rn", "rz", "ru", "rd"];

/// A real number, as the nearest double and the sign of what that leaves out.
#[derive(Clone, Copy)]
pub struct Exact {
    pub nearest: f64,
    pub rest: f64,
}

impl Exact {
    pub fn of(nearest: f64) -> Self {
        Self { nearest, rest: 0.0 }
    }

    pub fn integer(value: i128) -> Self {
        Self { nearest: value as f64, rest: (value - value as f64 as i128) as f64 }
    }

    pub fn sum(a: f64, b: f64) -> Self {
        let (large, small) = if a.abs() < b.abs() { (b, a) } else { (a, b) };
        Self { nearest: a + b, rest: small - ((a + b) - large) }
    }

    pub fn product(a: f64, b: f64) -> Self {
        Self { nearest: a * b, rest: libm::fma(a, b, -(a * b)) }
    }

    pub fn quotient(a: f64, b: f64) -> Self {
        Self { nearest: a / b, rest: libm::fma(-(a / b), b, a) * b.signum() }
    }

    pub fn root(a: f64) -> Self {
        Self { nearest: a.sqrt(), rest: libm::fma(-a.sqrt(), a.sqrt(), a) }
    }

    /// How its magnitude compares with a magnitude.
    fn against(self, magnitude: f64) -> Ordering {
        let outward = (self.rest * self.nearest.signum()).partial_cmp(&0.0);
        self.nearest.abs().total_cmp(&magnitude).then(outward.unwrap_or(Ordering::Equal))
    }

    /// Overflow gives the encoding after the largest finite one, which is usually infinity.
    pub fn round<F: Float>(self, mode: &str) -> F {
        let negative = self.nearest.is_sign_negative();
        let signed = |bits| F::from_word(bits | if negative { F::sign_bit() } else { 0 });
        if !self.nearest.is_finite() {
            return signed(if self.nearest.is_nan() { F::sign_bit() - 1 } else { F::LARGEST + 1 });
        }
        let (mut below, mut above) = (0, F::LARGEST + 1);
        while above - below > 1 {
            let middle = below + (above - below) / 2;
            match self.against(F::from_word(middle).wide()) {
                Ordering::Less => above = middle,
                _ => below = middle,
            }
        }
        let low = F::from_word(below).wide();
        let away = match mode {
            _ if self.against(low).is_eq() => false,
            "rn" if F::DIGITS == 53 => low < self.nearest.abs(),
            "rn" => self.against(low + F::spacing(low) / 2.0).then((below & 1).cmp(&0)).is_gt(),
            _ => mode == if negative { "rd" } else { "ru" },
        };
        signed(if away { above } else { below })
    }
}

pub fn nearest<F: Float>(value: f64) -> F {
    Exact::of(value).round("rn")
}

pub fn to_integral(value: f64, mode: &str) -> f64 {
    match mode {
        "rn" => value.round_ties_even(),
        "rz" => value.trunc(),
        "ru" => value.ceil(),
        _ => value.floor(),
    }
}
