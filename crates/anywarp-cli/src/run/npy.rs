//! NumPy's `.npy` files.

use super::array::Array;
use super::number;
use anyhow::{Context as _, Result, anyhow, bail, ensure};
use anywarp::ElementType;
use npyz::{DType, NpyHeader, Order};
use std::io::Read as _;
use std::path::Path;

const MAGIC: &[u8] = b"\x93NUMPY";
/// The longest header, and the deepest that its brackets may nest.
const HEADER_LIMITS: (usize, i32) = (1 << 16, 8);

pub fn read(path: &Path) -> Result<Array> {
    let unreadable = || format!("can't read {}", path.display());
    let mut file = std::fs::File::open(path).with_context(unreadable)?;
    let mut bytes = Vec::new();
    file.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes).with_context(unreadable)?;
    if bytes.starts_with(b"PK") {
        bail!("{} is an .npz archive; save the one array with numpy.save", path.display());
    }
    ensure!(bytes == MAGIC, "{} is not an .npy file; write one with numpy.save", path.display());
    file.read_to_end(&mut bytes).with_context(unreadable)?;
    decode(bytes).with_context(|| path.display().to_string())
}

fn decode(mut bytes: Vec<u8>) -> Result<Array> {
    let start = if bytes.get(6) == Some(&1) { 10 } else { 12 };
    let len = bytes
        .get(8..start)
        .map(|len| len.iter().rev().fold(0, |len, &byte| len << 8 | usize::from(byte)));
    let text = len
        .and_then(|len| bytes.get(start..start + len))
        .ok_or_else(|| anyhow!("it is cut short in its header"))?;
    let mut depths = text.iter().scan(0, |depth, byte| {
        *depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        Some(*depth)
    });
    let (longest, deepest) = HEADER_LIMITS;
    ensure!(
        text.len() <= longest && depths.all(|depth| depth <= deepest),
        "its header is past the limit of {longest} bytes or {deepest} levels"
    );
    let end = start + text.len();
    // `npyz` multiplies the shape out with no check for overflow, so that is checked first.
    let text = String::from_utf8_lossy(text);
    let numbers = text
        .split("shape")
        .skip(1)
        .flat_map(|rest| rest.split(')').next())
        .flat_map(|sizes| sizes.split(|c: char| !c.is_ascii_digit()));
    let count = numbers
        .filter(|digits| !digits.is_empty())
        .try_fold(1u64, |count, digits| count.checked_mul(digits.parse::<u64>().ok()?.max(1)));
    ensure!(count.is_some(), "its shape is too large");
    let header = NpyHeader::from_reader(&bytes[..end]).context("its header is damaged")?;

    let (dtype, shape) = (header.dtype(), header.shape().iter().map(|&len| len as usize).collect());
    let descr = dtype.descr();
    let size = dtype.num_bytes().filter(|_| !header.uses_pickled_array());
    let size = size.ok_or_else(|| anyhow!("it holds Python objects, not numbers"))?;
    let element = matches!(dtype, DType::Plain(_))
        .then(|| number::from_npy_code(&descr[2..descr.len() - 1]))
        .flatten();
    let mut array = Array::new(element.unwrap_or(ElementType::U8), shape, Vec::new());
    array.record = element.is_none().then(|| (descr.clone(), size));

    bytes.drain(..end);
    let expected = array.size().ok_or_else(|| anyhow!("its shape is too large"))?;
    ensure!(
        bytes.len() >= expected,
        "it is cut short: its shape needs {expected} bytes, and it has {}",
        bytes.len()
    );
    bytes.truncate(expected);
    if descr.contains("'>") {
        let element = element
            .ok_or_else(|| anyhow!("it holds big-endian records; convert them with astype"))?;
        bytes.chunks_mut(number::part(element).size()).for_each(<[u8]>::reverse);
    }
    array.bytes = if header.order() == Order::Fortran && expected > 0 {
        to_c_order(&bytes, &array.shape, size)
    } else {
        bytes
    };
    Ok(array)
}

fn to_c_order(bytes: &[u8], shape: &[usize], size: usize) -> Vec<u8> {
    let strides: Vec<_> = shape
        .iter()
        .scan(size, |stride, len| Some(std::mem::replace(stride, *stride * len)))
        .collect();
    let axes: Vec<_> = shape.iter().zip(strides).filter(|(len, _)| **len > 1).rev().collect();
    let mut ordered = Vec::with_capacity(bytes.len());
    for mut rest in 0..bytes.len() / size {
        let mut from = 0;
        for (len, stride) in &axes {
            from += rest % *len * stride;
            rest /= *len;
        }
        ordered.extend_from_slice(&bytes[from..from + size]);
    }
    ordered
}

pub fn encode(array: &Array) -> Vec<u8> {
    let order = if array.element.size() == 1 { '|' } else { '<' };
    let plain = || format!("'{order}{}'", number::npy_code(array.element));
    let descr = array.record.as_ref().map_or_else(plain, |(descr, _)| descr.clone());
    let shape: String = array.shape.iter().map(|len| format!("{len}, ")).collect();
    let header = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': ({shape}), }}");
    let (version, width) = if header.is_ascii() && header.len() < 60_000 { (1, 2) } else { (3, 4) };
    let start = MAGIC.len() + 2 + width;
    let len = (start + header.len() + 1).next_multiple_of(64) - start;
    let padding = " ".repeat(len - header.len() - 1) + "\n";
    [
        MAGIC,
        &[version, 0],
        &len.to_le_bytes()[..width],
        header.as_bytes(),
        padding.as_bytes(),
        &array.bytes,
    ]
    .concat()
}
