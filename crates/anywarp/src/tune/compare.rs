//! Whether a variant's output is the first one's, give or take rounding.

use anywarp_hal::Element;
use std::iter::zip;

/// The bits of a floating-point type's exponent and fraction.
fn layout(element: Element) -> Option<(u32, u32)> {
    match element {
        Element::F64 => Some((11, 52)),
        Element::F32 => Some((8, 23)),
        Element::F16 => Some((5, 10)),
        Element::Bf16 => Some((8, 7)),
        Element::F8E4M3 => Some((4, 3)),
        Element::F8E5M2 => Some((5, 2)),
        _ => None,
    }
}

fn bits(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

fn float(bytes: &[u8], (exponent_bits, fraction_bits): (u32, u32)) -> f64 {
    let bits = bits(bytes);
    match bytes.len() {
        8 => return f64::from_bits(bits),
        4 => return f32::from_bits(bits as u32).into(),
        _ => {}
    }
    let (top, full) = ((1 << exponent_bits) - 1, (1 << fraction_bits) - 1);
    let (exponent, fraction) = (bits >> fraction_bits & top, bits & full);
    // e4m3 has no infinity, and one NaN.
    let magnitude = if exponent == top && (exponent_bits != 4 || fraction == full) {
        if fraction == 0 { f64::INFINITY } else { f64::NAN }
    } else {
        let digits = fraction + if exponent > 0 { full + 1 } else { 0 };
        digits as f64 * 2f64.powi(exponent.max(1) as i32 - top as i32 / 2 - fraction_bits as i32)
    };
    if bits >> (exponent_bits + fraction_bits) == 1 { -magnitude } else { magnitude }
}

/// Describes the first element that differs.
pub(super) fn difference(
    found: &[u8],
    expected: &[u8],
    element: Element,
    tolerance: Option<f64>,
) -> Option<String> {
    if found == expected {
        return None;
    }
    let size = element.size();
    let mut pairs = zip(found.chunks_exact(size), expected.chunks_exact(size)).enumerate();
    let describe = |at, found: String, expected: String| {
        format!("element {at} is {found}, and the first variant's is {expected}")
    };
    let Some(layout) = layout(element) else {
        let spare = 64 - 8 * size as u32;
        let show = |bytes| match element.name().starts_with('i') {
            true => ((bits(bytes) << spare) as i64 >> spare).to_string(),
            false => bits(bytes).to_string(),
        };
        return pairs
            .find(|(_, (found, expected))| found != expected)
            .map(|(at, (found, expected))| describe(at, show(found), show(expected)));
    };
    let tolerance = tolerance.unwrap_or(match element {
        Element::F64 => 1e-9,
        Element::F32 => 1e-4,
        _ => 4.0 / f64::from(1 << layout.1),
    });
    // A sum whose terms cancel has an error in proportion to the terms, not to the result. The
    // buffer's mean magnitude stands in for the size of those terms.
    let count = (expected.len() / size) as f64;
    let magnitudes = expected.chunks_exact(size).map(|bytes| float(bytes, layout).abs() / count);
    let mean: f64 = magnitudes.filter(|magnitude| magnitude.is_finite()).sum();
    pairs.find_map(|(at, (found, expected))| {
        let (found, expected) = (float(found, layout), float(expected, layout));
        let is_near = expected.is_finite()
            && (found - expected).abs() <= tolerance * expected.abs() + tolerance * mean;
        let matches = is_near || found == expected || found.is_nan() && expected.is_nan();
        let show = |value: f64| {
            if size == 8 { format!("{value:?}") } else { format!("{:?}", value as f32) }
        };
        (!matches).then(|| describe(at, show(found), show(expected)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(all(feature = "half", feature = "float8"))]
    fn narrow_floats_read_as_their_own_crates_do() {
        let check = |bytes: &[u8], element, expected: f64| {
            let found = float(bytes, layout(element).unwrap());
            assert!(
                found == expected || found.is_nan() && expected.is_nan(),
                "{element:?} {bytes:?}"
            );
        };
        for bits in 0..=u16::MAX {
            check(&bits.to_le_bytes(), Element::F16, half::f16::from_bits(bits).to_f64());
            check(&bits.to_le_bytes(), Element::Bf16, half::bf16::from_bits(bits).to_f64());
        }
        for bits in 0..=u8::MAX {
            check(&[bits], Element::F8E4M3, float8::F8E4M3::from_bits(bits).to_f64());
            check(&[bits], Element::F8E5M2, half::f16::from_bits(u16::from(bits) << 8).to_f64());
        }
    }

    #[test]
    fn rounding_passes_and_nothing_else_does() {
        let compare = |found: [f32; 4], tolerance| {
            let expected = [100.0, 0.0, f32::NAN, f32::INFINITY];
            difference(
                bytemuck::bytes_of(&found),
                bytemuck::bytes_of(&expected),
                Element::F32,
                tolerance,
            )
        };
        assert_eq!(compare([100.001, 0.001, -f32::NAN, f32::INFINITY], None), None);
        let rounded = compare([100.001, 0.0, f32::NAN, f32::INFINITY], Some(0.0));
        assert_eq!(rounded.unwrap(), "element 0 is 100.001, and the first variant's is 100.0");
        for (at, wrong) in [(0, 100.1), (0, f32::NAN), (1, 0.1), (2, 1.0), (3, f32::MAX)] {
            let mut found = [100.0, 0.0, f32::NAN, f32::INFINITY];
            found[at] = wrong;
            assert!(compare(found, None).unwrap().starts_with(&format!("element {at} ")));
        }
        let integers = difference(&[0, 0, 0xfe, 0xff], &[0, 0, 1, 0], Element::I16, Some(9.0));
        assert_eq!(integers.unwrap(), "element 1 is -2, and the first variant's is 1");
    }
}
