//! The messages between a search and its runner, and the first of them: the arguments.

use crate::arg::Plain;
use crate::order::freeze;
use crate::{DeviceBuffer, Error, RawDeviceBuffer, Result, Stream};

/// A list of byte strings. In most messages the first is a list of `u64`, which [`numbers`] reads.
pub(super) type Message = Vec<Vec<u8>>;

pub(super) fn from_numbers(numbers: impl IntoIterator<Item = u64>) -> Vec<u8> {
    numbers.into_iter().flat_map(u64::to_le_bytes).collect()
}

pub(super) fn numbers(part: &[u8]) -> Vec<u64> {
    part.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
}

pub(super) fn garbled() -> Error {
    Error::invalid(
        "the tuner's two processes don't understand each other; was the program replaced?",
    )
}

/// In place of an offset, says that an argument is a value.
pub(super) const VALUE: u64 = u64::MAX;
/// A copy starts as far past a multiple of this as its original, so that it is as well aligned.
const ALIGN: u64 = 256;

/// A table with a part, an offset and a length for each argument, and then the parts. Buffers that
/// overlap share one, so that their copies overlap too.
pub(super) fn gather(stream: &Stream, args: &[Plain<'_>]) -> Result<Message> {
    let (mut table, mut message, mut buffers) =
        (vec![[0; 3]; args.len()], vec![Vec::new()], Vec::new());
    for (index, arg) in args.iter().enumerate() {
        match arg {
            Plain::Buffer(raw) => buffers.push((index, *raw)),
            Plain::Value { bytes, .. } => {
                table[index] = [message.len() as u64, VALUE, 0];
                message.push(bytes.clone());
            }
        }
    }
    buffers.sort_by_key(|(_, raw)| raw.address());
    let (mut start, mut end) = (0, 0);
    for (index, raw) in buffers {
        if raw.address() >= end {
            start = raw.address() / ALIGN * ALIGN;
            message.push(Vec::new());
        }
        end = end.max(raw.address() + raw.len() as u64);
        let (part, offset) = (message.len() - 1, raw.address() - start);
        message[part].resize((end - start) as usize, 0);
        let bytes = &mut message[part][offset as usize..][..raw.len()];
        stream.download_into(&as_bytes(raw), bytes)?;
        freeze(bytes.as_mut_ptr());
        table[index] = [part as u64, offset, raw.len() as u64];
    }
    message[0] = from_numbers(table.into_iter().flatten());
    Ok(message)
}

/// Downloads bytes that may include a struct's padding, and freezes them so that they can be
/// compared.
pub(super) fn download(stream: &Stream, buffer: &DeviceBuffer<u8>) -> Result<Vec<u8>> {
    let mut bytes = stream.download(buffer)?;
    freeze(bytes.as_mut_ptr());
    Ok(bytes)
}

pub(super) fn as_bytes(raw: &RawDeviceBuffer) -> DeviceBuffer<u8> {
    // SAFETY: the tuner writes only its own copies and modules through this, which have no other type.
    unsafe { DeviceBuffer::new(raw.clone()) }
}
