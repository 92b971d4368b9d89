//! Numbers of any element type, between text and bytes.

use anyhow::{Result, anyhow, bail, ensure};
use anywarp::ElementType::{self, *};
use float8::{F8E4M3 as E4M3, F8E5M2 as E5M2};
use half::{bf16, f16};

macro_rules! table {
    ($($variant:ident = $code:literal, $size:literal, $rust:literal, $cpp:literal, $npy:literal;)*) => {
        /// Each element type and the NumPy type that holds it.
        const TYPES: &[(ElementType, &str)] = &[$(($variant, $npy),)* (ComplexF32, "c8"), (ComplexF64, "c16")];
    };
}

anywarp_hal::element_table!(table);

/// The type with a name such as `f32`.
pub fn named(name: &str) -> Option<ElementType> {
    TYPES.iter().map(|(element, _)| *element).find(|element| element.name() == name)
}

/// The NumPy type that holds it, such as `f4`.
pub fn npy_code(element: ElementType) -> &'static str {
    TYPES.iter().find(|(known, _)| *known == element).map_or("u1", |(_, code)| code)
}

/// The type that NumPy means by a code.
pub fn from_npy_code(code: &str) -> Option<ElementType> {
    TYPES.iter().find(|(_, known)| *known == code).map(|(element, _)| *element)
}

/// The type of each of its parts: itself, unless it is complex.
pub fn part(element: ElementType) -> ElementType {
    match element {
        ComplexF32 => F32,
        ComplexF64 => F64,
        other => other,
    }
}

/// Whether it is signed, for an integer type.
fn signedness(element: ElementType) -> Option<bool> {
    match element {
        I8 | I16 | I32 | I64 => Some(true),
        U8 | U16 | U32 | U64 => Some(false),
        _ => None,
    }
}

/// The bytes of the number, if it is one and the type can hold it.
pub fn parse(text: &str, element: ElementType) -> Result<Vec<u8>> {
    // Text pasted from a document has a typographic minus.
    let text = text.trim().replace('\u{2212}', "-").replace('_', "");
    // Only a numeral is folded, so that a message gives a name back as it was typed.
    let is_known = text.contains(|c: char| c.is_ascii_digit()) || element == Bool;
    let text = if is_known { text.to_ascii_lowercase() } else { text };
    if element == Bool {
        return match &*text {
            "true" | "1" => Ok(vec![1]),
            "false" | "0" => Ok(vec![0]),
            _ => bail!("`{text}` is not true or false"),
        };
    }
    let Some(signed) = signedness(element) else { return real(&text, element) };
    let bits = 8 * element.size() as u32;
    let range =
        if signed { -1 << (bits - 1)..=(1 << (bits - 1)) - 1 } else { 0..=(1i128 << bits) - 1 };
    let value = integer(&text)
        .ok_or_else(|| anyhow!("`{text}` is not a whole number, which {element} needs"))?;
    ensure!(
        range.contains(&value),
        "`{text}` doesn't fit in {element}, which holds {} to {}",
        range.start(),
        range.end()
    );
    Ok(value.to_le_bytes()[..element.size()].to_vec())
}

fn integer(text: &str) -> Option<i128> {
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let exact = match digits.strip_prefix("0x") {
        Some(hex) => i128::from_str_radix(&format!("{sign}{hex}"), 16).ok(),
        None => text.parse().ok(),
    };
    // A form such as 1e6 is accepted if its value is whole.
    let scientific = || {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let scale = exponent.parse::<u32>().ok()?.checked_sub(fraction.len() as u32)?;
        Some(
            format!("{whole}{fraction}")
                .parse::<i128>()
                .ok()?
                .saturating_mul(10i128.saturating_pow(scale)),
        )
    };
    exact.or_else(scientific)
}

fn real(text: &str, element: ElementType) -> Result<Vec<u8>> {
    let is_numeral = text.contains(|c: char| c.is_ascii_digit());
    let text = text.strip_suffix('f').filter(|_| is_numeral).unwrap_or(text);
    let hint = if text.contains(',') { "; write the decimal point as `.`" } else { "" };
    let value: f64 = text.parse().map_err(|_| anyhow!("`{text}` is not a number{hint}"))?;
    let (bytes, most) = match element {
        F32 => (text.parse::<f32>()?.to_le_bytes().to_vec(), f64::MAX),
        F16 => (f16::from_f64(value).to_le_bytes().to_vec(), f64::MAX),
        Bf16 => (bf16::from_f64(value).to_le_bytes().to_vec(), f64::MAX),
        // These saturate, and so never show an overflow.
        F8E4M3 => (vec![E4M3::from_f64(value).to_bits()], 448.0),
        F8E5M2 => (vec![E5M2::from_f64(value).to_bits()], 57344.0),
        _ => (value.to_le_bytes().to_vec(), f64::MAX),
    };
    ensure!(
        !is_numeral || to_f64(&bytes, element).is_finite() && value.abs() <= most,
        "`{text}` is too large for {element}"
    );
    Ok(bytes)
}

fn to_integer(bytes: &[u8], signed: bool) -> i128 {
    let start = -i128::from(signed && bytes.last().is_some_and(|&top| top >= 0x80));
    bytes.iter().rev().fold(start, |value, &byte| value << 8 | i128::from(byte))
}

/// The value of a number that is not complex.
pub fn to_f64(bytes: &[u8], element: ElementType) -> f64 {
    let bits = to_integer(bytes, signedness(element) == Some(true));
    match element {
        F64 => f64::from_bits(bits as u64),
        F32 => f32::from_bits(bits as u32).into(),
        F16 => f16::from_bits(bits as u16).into(),
        Bf16 => bf16::from_bits(bits as u16).into(),
        F8E4M3 => E4M3::from_bits(bits as u8).to_f64(),
        F8E5M2 => E5M2::from_bits(bits as u8).to_f64(),
        _ => bits as f64,
    }
}

pub fn show(bytes: &[u8], element: ElementType) -> String {
    let text = match (element, signedness(element)) {
        (_, Some(signed)) => to_integer(bytes, signed).to_string(),
        (Bool, _) => (bytes[0] != 0).to_string(),
        (ComplexF32 | ComplexF64, _) => {
            let (real, imaginary) = bytes.split_at(bytes.len() / 2);
            format!("{}+{}i", show(real, part(element)), show(imaginary, part(element)))
                .replace("+-", "-")
        }
        (F64, _) => format!("{:?}", to_f64(bytes, element)),
        _ => format!("{:?}", to_f64(bytes, element) as f32),
    };
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}
