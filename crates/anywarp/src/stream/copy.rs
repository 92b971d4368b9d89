//! Copies and fills within a context.

use crate::{
    DeviceCopy, DeviceSlice, Error, NoUninit, RawDeviceBuffer, Result, Stream, Submission,
};
use anywarp_hal::{Command, Mode, Pattern, Rows};

/// The shape of a two-dimensional copy, in elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pitched {
    /// The length of each row.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// From the start of one row of the source to that of the next.
    pub src_pitch: usize,
    /// The same in the destination.
    pub dst_pitch: usize,
}

pub(super) fn check_lengths(src: usize, dst: usize) -> Result<()> {
    if src != dst {
        return Err(Error::invalid(format!(
            "can't copy {src} elements into {dst}; slice the longer side"
        )));
    }
    Ok(())
}

impl Stream {
    /// Copies between two buffers of the same length. Either may be pinned or managed; if both are
    /// pinned, a GPU's driver makes the host wait for the copy.
    pub fn copy<T: DeviceCopy>(
        &self,
        src: &DeviceSlice<T>,
        dst: &mut DeviceSlice<T>,
    ) -> Result<Submission> {
        check_lengths(src.len(), dst.len())?;
        let (src, dst) = (src.raw(), dst.raw());
        let sides = self.copy_sides(src, dst)?;
        if src.is_empty() {
            return self.nothing();
        }
        // SAFETY: it stays within both sides, and the values are valid ones of the same type.
        unsafe {
            self.execute(
                sides,
                [Command::Copy { dst: dst.address(), src: src.address(), bytes: src.len() }],
            )
        }
    }

    /// Copies a rectangle, whose rows start at the first element of each buffer.
    pub fn copy_2d<T: DeviceCopy>(
        &self,
        src: &DeviceSlice<T>,
        dst: &mut DeviceSlice<T>,
        shape: Pitched,
    ) -> Result<Submission> {
        let Pitched { width, height, src_pitch, dst_pitch } = shape;
        let span = |side: &str, buffer: &DeviceSlice<T>, pitch: usize| {
            if pitch < width {
                return Err(Error::invalid(format!(
                    "the {side}'s pitch {pitch} is less than the width {width}"
                )));
            }
            let rows = height.checked_sub(1).filter(|_| width > 0);
            let end = rows.map_or(Some(0), |rows| rows.checked_mul(pitch)?.checked_add(width));
            let end = end.filter(|&end| end <= buffer.len()).ok_or_else(|| {
                let len = buffer.len();
                Error::invalid(format!("{height} rows of {width} at a pitch of {pitch} don't fit in the {side}'s {len} elements"))
            })?;
            // With one row the pitch plays no part, and may be huge.
            let rows =
                Rows { address: buffer.raw().address(), pitch: pitch.min(end) * size_of::<T>() };
            Ok((buffer.raw().part(0..end * size_of::<T>()), rows))
        };
        let ((src_bytes, src), (dst_bytes, dst)) =
            (span("source", src, src_pitch)?, span("destination", dst, dst_pitch)?);
        let sides = self.copy_sides(&src_bytes, &dst_bytes)?;
        if src_bytes.is_empty() {
            return self.nothing();
        }
        // SAFETY: the sides hold both rectangles, and the values are valid ones of the same type.
        unsafe {
            self.execute(
                sides,
                [Command::CopyRows { dst, src, width: width * size_of::<T>(), height }],
            )
        }
    }

    /// Allocates a buffer with the same elements as `src`.
    pub fn duplicate<T: DeviceCopy>(&self, src: &DeviceSlice<T>) -> Result<crate::DeviceBuffer<T>> {
        // SAFETY: it is written before anything else can see it.
        let mut dst = unsafe { self.alloc_uninit(src.len())? };
        self.initialise(|stream| stream.copy(src, &mut dst))?;
        Ok(dst)
    }

    /// Sets every element to `value`.
    pub fn fill<T: DeviceCopy + NoUninit>(
        &self,
        dst: &mut DeviceSlice<T>,
        value: T,
    ) -> Result<Submission> {
        // SAFETY: the bytes are a valid `T`.
        unsafe { self.fill_bytes(dst.raw(), bytemuck::bytes_of(&value)) }
    }

    /// # Safety
    /// `value`'s length divides the buffer's, and repeating it makes valid elements.
    pub(crate) unsafe fn fill_bytes(
        &self,
        buffer: &RawDeviceBuffer,
        value: &[u8],
    ) -> Result<Submission> {
        self.context().check_same(buffer.context(), "the buffer")?;
        if buffer.is_empty() {
            return self.nothing();
        }
        let (dst, bytes, side) = (buffer.address(), buffer.len(), (buffer, Mode::Write));
        let period = [1, 2, 4].into_iter().find(|&period| {
            dst % period as u64 == 0
                && value.chunks(period).all(|chunk| value.get(..period) == Some(chunk))
        });
        let pattern = match period.map(|period| &value[..period]) {
            Some(&[a]) => Pattern::U8(a),
            Some(&[a, b]) => Pattern::U16(u16::from_ne_bytes([a, b])),
            Some(&[a, b, c, d]) => Pattern::U32(u32::from_ne_bytes([a, b, c, d])),
            _ => {
                // No driver fills with a wider value, so a few copies of it are doubled until done.
                let seed =
                    self.stage(&value.repeat((bytes / value.len()).min(1 + 4096 / value.len())))?;
                let first = Command::Copy { dst, src: seed.address(), bytes: seed.len() };
                let filled = std::iter::successors(Some(seed.len()), |done| done.checked_mul(2))
                    .take_while(|&done| done < bytes);
                let doublings = filled.map(|done| Command::Copy {
                    dst: dst + done as u64,
                    src: dst,
                    bytes: done.min(bytes - done),
                });
                // SAFETY: every copy is of whole values, within the two buffers.
                return unsafe {
                    self.execute([side, (&seed, Mode::Read)], [first].into_iter().chain(doublings))
                };
            }
        };
        // SAFETY: it fills just the buffer, and the caller promises that the value makes valid
        // elements.
        unsafe {
            self.execute(
                [side],
                [Command::Fill { dst, pattern, count: bytes / period.unwrap_or(1) }],
            )
        }
    }

    pub(crate) fn copy_sides<'a>(
        &self,
        src: &'a RawDeviceBuffer,
        dst: &'a RawDeviceBuffer,
    ) -> Result<[(&'a RawDeviceBuffer, Mode); 2]> {
        self.context().check_same(src.context(), "the copy's source")?;
        self.context().check_same(dst.context(), "the copy's destination")?;
        if src.overlaps(dst) {
            return Err(Error::invalid(
                "the copy's source and destination overlap; copy through another buffer",
            ));
        }
        Ok([(src, Mode::Read), (dst, Mode::Write)])
    }
}
