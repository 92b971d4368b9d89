//! A buffer argument on the host.

use super::number;
use anywarp::{DeviceBuffer, ElementType, Stream};
use std::fmt;

/// How many items are shown at each end of a long axis.
const EDGE: usize = 4;
/// An array with no more elements than this is shown whole.
const SHORT: usize = 64;

pub struct Array {
    pub element: ElementType,
    pub shape: Vec<usize>,
    /// NumPy's description and the size of one item, for records, whose `element` is bytes.
    pub record: Option<(String, usize)>,
    /// In C order. Empty for zeroes, and while they are on the device.
    pub bytes: Vec<u8>,
}

impl Array {
    pub fn new(element: ElementType, shape: Vec<usize>, bytes: Vec<u8>) -> Self {
        Self { element, shape, record: None, bytes }
    }

    pub fn item_size(&self) -> usize {
        self.record.as_ref().map_or(self.element.size(), |(_, size)| *size)
    }

    /// Its size in bytes, if that can be counted.
    pub fn size(&self) -> Option<usize> {
        self.shape.iter().try_fold(self.item_size(), |size, &len| size.checked_mul(len))
    }

    pub fn move_to(&mut self, stream: &Stream) -> anywarp::Result<DeviceBuffer<u8>> {
        match std::mem::take(&mut self.bytes) {
            bytes if bytes.is_empty() => stream.alloc_zeros(self.size().unwrap_or(usize::MAX)),
            bytes => stream.upload(&bytes),
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, bytes: &[u8], shape: &[usize]) -> fmt::Result {
        let Some((&len, inner)) = shape.split_first() else {
            return match self.record {
                Some(_) => bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}")),
                None => f.write_str(&number::show(bytes, self.element)),
            };
        };
        let separator = if inner.is_empty() {
            ", ".into()
        } else {
            format!(",\n{:1$}", "", self.shape.len() - inner.len())
        };
        let is_cut = len > 2 * EDGE && self.bytes.len() > SHORT * self.item_size();
        f.write_str("[")?;
        let (head, tail) = if is_cut { (0..EDGE, len - EDGE..len) } else { (0..len, 0..0) };
        for at in head.chain(tail).filter(|_| !bytes.is_empty()) {
            f.write_str(if at == 0 { "" } else { &separator })?;
            if is_cut && at == len - EDGE {
                write!(f, "...{separator}")?;
            }
            self.write(f, &bytes[bytes.len() / len * at..][..bytes.len() / len], inner)?;
        }
        f.write_str("]")
    }
}

/// Its type, its shape and its values, abbreviated.
impl fmt::Display for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.record.is_some() { "record" } else { self.element.name() };
        write!(f, "{name}{:?} ={}", self.shape, if self.shape.len() > 1 { '\n' } else { ' ' })?;
        self.write(f, &self.bytes, if self.bytes.is_empty() { &[0] } else { &self.shape })
    }
}
