//! Copies and fills. Every form that CUDA has is a box of rows between two sides.

use super::{Kind, Session, Work, typed};
use crate::abi::*;
use crate::status::{Result, ensure, valid};
use anywarp::{DeviceBuffer, Pitched, RawDeviceBuffer, Stream};
use std::slice::{from_raw_parts, from_raw_parts_mut};

/// Where a box starts, and the bytes from one of its rows, and one of its layers, to the next.
#[derive(Clone)]
pub(crate) struct Side {
    place: Place,
    pitches: [usize; 2],
    /// Whether the host can see it change.
    is_the_hosts: bool,
}

#[derive(Clone)]
enum Place {
    /// All that follows the box's start in its allocation.
    Known(RawDeviceBuffer),
    /// Ordinary memory of the program's.
    Host(usize),
}

/// Fails if the host can't read the first and the last of these bytes, as when they are a freed GPU's.
pub(super) fn check_host(address: usize, bytes: usize) -> Result {
    let last =
        address.checked_add(bytes - 1).filter(|_| address != 0).ok_or(cudaErrorInvalidValue)?;
    let mut read = [0u8; 2];
    let to = libc::iovec { iov_base: read.as_mut_ptr().cast(), iov_len: 2 };
    let from = [address, last].map(|it| libc::iovec { iov_base: it as *mut c_void, iov_len: 1 });
    // SAFETY: it writes only `read`, and the system checks the other addresses.
    let count = unsafe { libc::process_vm_readv(libc::getpid(), &to, 1, from.as_ptr(), 2, 0) };
    // A sandbox may forbid the call, and then nothing is known.
    valid(
        count == 2
            || count < 0 && std::io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT),
    )
}

impl Side {
    /// With `is_device`, the program has said that the address is one that the device knows.
    pub(crate) fn new(
        session: &Session,
        address: usize,
        pitches: [usize; 2],
        is_device: bool,
    ) -> Result<Self> {
        let Some(found) = session.allocation_at(address) else {
            valid(!is_device)?;
            return Ok(Self { place: Place::Host(address), pitches, is_the_hosts: true });
        };
        // Registering one part of the host's memory doesn't keep a copy from going on past it.
        let place = match found.kind {
            Kind::Registered if !is_device && !session.context.device().is_cpu() => {
                Place::Host(address)
            }
            _ => Place::Known(found.buffer.slice(address - found.start..)?),
        };
        Ok(Self { place, pitches, is_the_hosts: found.kind.is_the_hosts_too() })
    }

    pub(crate) fn of(memory: RawDeviceBuffer, pitches: [usize; 2]) -> Self {
        Self { place: Place::Known(memory), pitches, is_the_hosts: false }
    }

    /// Cuts it down to a box of this size, which isn't empty.
    fn fit(self, [width, height, depth]: [usize; 3]) -> Result<Self> {
        let [row, layer] = self.pitches;
        ensure(height == 1 && depth == 1 || row >= width, cudaErrorInvalidPitchValue)?;
        let span = |count: usize, pitch: usize, last: usize| {
            (count - 1).checked_mul(pitch)?.checked_add(last)
        };
        let area = span(height, row, width).filter(|&area| depth == 1 || layer >= area);
        let bytes = area.and_then(|area| span(depth, layer, area)).ok_or(cudaErrorInvalidValue)?;
        let place = match self.place {
            Place::Known(memory) => Place::Known(memory.slice(..bytes)?),
            Place::Host(address) => check_host(address, bytes).map(|()| Place::Host(address))?,
        };
        Ok(Self { place, pitches: [if height > 1 { row } else { width }, layer], ..self })
    }

    fn is_packed(&self, [width, height, depth]: [usize; 3]) -> bool {
        self.pitches[0] == width && (depth == 1 || self.pitches[1] == width * height)
    }

    /// The offset of each row.
    fn rows(&self, [_, height, depth]: [usize; 3]) -> impl Iterator<Item = usize> {
        let [row, layer] = self.pitches;
        (0..depth).flat_map(move |z| (0..height).map(move |y| z * layer + y * row))
    }
}

fn packed(stream: &Stream, [width, height, depth]: [usize; 3]) -> Result<Side> {
    // SAFETY: each caller writes all of it first.
    let memory = unsafe { stream.alloc_uninit::<u8>(width * height * depth)? };
    Ok(Side::of(memory.into_raw(), [width, width * height]))
}

fn run(stream: &Stream, from: &Side, to: &Side, size: [usize; 3]) -> Result {
    let ([width, height, depth], total) = (size, size.iter().product());
    let are_packed = from.is_packed(size) && to.is_packed(size);
    let end = |it: &RawDeviceBuffer| it.address() + it.len() as u64;
    // SAFETY: for the host's ranges: the program has vouched for them, and leaves them alone meanwhile.
    // Where they are both the host's they may overlap, which `copy` allows.
    unsafe {
        match (&from.place, &to.place) {
            (Place::Known(a), Place::Known(b))
                if end(a) <= b.address() || end(b) <= a.address() =>
            {
                let (a, mut b) = (typed::<u8>(a)?, typed::<u8>(b)?);
                if are_packed {
                    return Ok(stream.copy(&a, &mut b).map(drop)?);
                }
                let shape =
                    Pitched { width, height, src_pitch: from.pitches[0], dst_pitch: to.pitches[0] };
                for z in 0..depth {
                    let (a, mut b) =
                        (a.slice(z * from.pitches[1]..)?, b.slice_mut(z * to.pitches[1]..)?);
                    stream.copy_2d(&a, &mut b, shape)?;
                }
            }
            (&Place::Host(a), Place::Known(b)) if are_packed => {
                stream.upload_into(from_raw_parts(a as *const u8, total), &mut *typed(b)?)?;
            }
            (Place::Known(a), &Place::Host(b)) if are_packed => {
                stream.download_into(&*typed(a)?, from_raw_parts_mut(b as *mut u8, total))?;
            }
            (&Place::Host(a), &Place::Host(b)) => {
                stream.synchronize()?;
                for (x, y) in from.rows(size).zip(to.rows(size)) {
                    std::ptr::copy((a + x) as *const u8, (b + y) as *mut u8, width);
                }
            }
            (&Place::Host(a), _) => {
                let rows = from.rows(size).map(|at| from_raw_parts((a + at) as *const u8, width));
                let staged = stream.upload(&Vec::from_iter(rows).concat())?.into_raw();
                run(stream, &Side::of(staged, [width, width * height]), to, size)?;
            }
            (Place::Known(a), &Place::Host(b)) if from.is_packed(size) => {
                for (row, at) in
                    stream.download(&*typed::<u8>(a)?)?.chunks(width).zip(to.rows(size))
                {
                    from_raw_parts_mut((b + at) as *mut u8, width).copy_from_slice(row);
                }
            }
            _ => {
                let between = packed(stream, size)?;
                run(stream, from, &between, size)?;
                run(stream, &between, to, size)?;
            }
        }
    }
    Ok(())
}

/// A copy of `size`: the bytes of a row, the rows and the layers. The sides are made only if it isn't empty.
pub(crate) fn copy(size: [usize; 3], sides: impl FnOnce() -> Result<[Side; 2]>) -> Result<Work> {
    if size.contains(&0) {
        return Ok(Work::new(cudaGraphNodeTypeMemcpy, |_, _| Ok(())));
    }
    let [from, to] = sides()?;
    let (from, to) = (from.fit(size)?, to.fit(size)?);
    let is_seen = from.is_the_hosts || to.is_the_hosts;
    let ordinary = if let Place::Host(address) = from.place { Some(address) } else { None };
    let work = Work::new(cudaGraphNodeTypeMemcpy, move |session, stream| {
        // Ordinary memory is read at once, as CUDA reads it. What the program has registered waits its turn.
        if ordinary.is_some_and(|it| session.allocation_at(it).is_some()) {
            stream.synchronize()?;
        }
        run(stream, &from, &to, size)
    });
    Ok(work.seen_by_host(is_seen))
}

/// A fill with the low `item` bytes of `value`. The size's first part is in bytes.
pub(crate) fn fill(
    size: [usize; 3],
    value: u32,
    item: usize,
    side: impl FnOnce() -> Result<Side>,
) -> Result<Work> {
    valid(matches!(item, 1 | 2 | 4))?;
    if size.contains(&0) {
        return Ok(Work::new(cudaGraphNodeTypeMemset, |_, _| Ok(())));
    }
    let to = side()?.fit(size)?;
    let is_seen = to.is_the_hosts;
    let whole = move |stream: &Stream, side: &Side| -> Result {
        let Place::Known(memory) = &side.place else { return Err(cudaErrorInvalidValue) };
        let filled = match item {
            1 => stream.fill(&mut *typed(memory)?, value as u8),
            2 => stream.fill(&mut *typed(memory)?, value as u16),
            _ => stream.fill(&mut *(typed(memory)? as DeviceBuffer<u32>), value),
        };
        Ok(filled.map(drop)?)
    };
    let work = Work::new(cudaGraphNodeTypeMemset, move |_, stream| {
        if to.is_packed(size) {
            return whole(stream, &to);
        }
        let values = packed(stream, size)?;
        whole(stream, &values).and_then(|()| run(stream, &values, &to, size))
    });
    Ok(work.seen_by_host(is_seen))
}
