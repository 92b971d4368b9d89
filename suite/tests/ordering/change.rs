//! One step of a random program that writes a buffer: on a stream, and in the reference.

use crate::launch_mix;
use crate::model::Tracked;
use anywarp::{Access, DeviceSlice, Function, Native, Stream, Submission};
use anywarp_suite::native::{fill, is_hip};
use fastrand::Rng;
use std::ops::Range;

enum Kind {
    Mix {
        delay: u32,
        /// Which of the program's kernels does it.
        kernel: usize,
        /// Whether it reads a temporary copy of the source.
        is_indirect: bool,
    },
    Copy,
    Fill(u32),
    Upload(Vec<u32>),
    NativeFill(u32),
}

pub struct Change {
    kind: Kind,
    from: Range<usize>,
    to: Range<usize>,
}

impl Change {
    pub fn new(source: &Tracked, target: &Tracked, random: &mut Rng) -> Self {
        Self::among(18, source, target, random)
    }

    /// Nearly always a launch, since only those overlap.
    pub fn mostly_mix(source: &Tracked, target: &Tracked, random: &mut Rng) -> Self {
        Self::among(if random.u8(..4) == 0 { 18 } else { 8 }, source, target, random)
    }

    /// The same kind of change, of other elements.
    pub fn vary(&mut self, source: &Tracked, target: &Tracked, random: &mut Rng) {
        let other = Self::new(source, target, random);
        match &mut self.kind {
            Kind::Mix { delay, .. } | Kind::Fill(delay) => *delay = random.u32(..30_000),
            Kind::Upload(values) => *values = source.model[other.from.clone()].to_vec(),
            Kind::Copy | Kind::NativeFill(_) => {}
        }
        (self.from, self.to) = (other.from, other.to);
    }

    fn among(kinds: u8, source: &Tracked, target: &Tracked, random: &mut Rng) -> Self {
        let len = random.usize(1..=source.model.len().min(target.model.len()));
        let [from, to] = [source.model.len(), target.model.len()]
            .map(|whole| random.usize(..=whole - len))
            .map(|start| start..start + len);
        let kind = match random.u8(..kinds) {
            0..8 => Kind::Mix {
                delay: random.u32(..160_000) >> (random.u8(..4) * 3),
                kernel: (random.u8(..5) == 0).into(),
                is_indirect: random.u8(..10) == 0,
            },
            8..11 => Kind::Copy,
            11..13 => Kind::Fill(random.u32(..)),
            13..15 => Kind::Upload(source.model[from.clone()].to_vec()),
            _ => Kind::NativeFill(random.u32(..)),
        };
        Self { kind, from, to }
    }

    pub fn reads(&self) -> bool {
        matches!(self.kind, Kind::Mix { .. } | Kind::Copy)
    }

    pub fn is_native(&self) -> bool {
        matches!(self.kind, Kind::NativeFill(_))
    }

    pub fn submit(
        &self,
        kernels: &[Function; 2],
        stream: &Stream,
        source: &Tracked,
        target: &mut Tracked,
    ) -> anywarp::Result<Submission> {
        let src = source.buffer.slice(self.from.clone())?;
        let mut dst = target.buffer.slice_mut(self.to.clone())?;
        match &self.kind {
            &Kind::Mix { delay, kernel, is_indirect } => {
                // In a recording, a duplicate is also made at once, which a stream may refuse.
                let copy = (is_indirect && !stream.is_recording())
                    .then(|| stream.duplicate(&src))
                    .transpose()?;
                launch_mix(
                    &kernels[kernel],
                    stream,
                    copy.as_deref().unwrap_or(&src),
                    &mut dst,
                    delay,
                )
            }
            Kind::Copy => stream.copy(&src, &mut dst),
            Kind::Fill(value) => stream.fill(&mut dst, *value),
            Kind::Upload(values) => stream.upload_into(values, &mut dst),
            Kind::NativeFill(value) => {
                native_fill(stream, &mut dst, *value).map(|()| stream.last_submission())
            }
        }
    }

    pub fn apply(&self, source: &Tracked, target: &mut Tracked) {
        let (src, dst) = (&source.model[self.from.clone()], &mut target.model[self.to.clone()]);
        match &self.kind {
            Kind::Mix { .. } => {
                for (dst, src) in dst.iter_mut().zip(src) {
                    *dst = dst.wrapping_mul(31).wrapping_add(*src).wrapping_add(1);
                }
            }
            Kind::Copy => dst.copy_from_slice(src),
            Kind::Upload(values) => dst.copy_from_slice(values),
            Kind::Fill(value) | Kind::NativeFill(value) => dst.fill(*value),
        }
    }
}

/// A fill that another library would enqueue.
fn native_fill(stream: &Stream, dst: &mut DeviceSlice<u32>, value: u32) -> anywarp::Result<()> {
    let (len, device) = (dst.len(), stream.context().device());
    // SAFETY: the address has `len` elements, and on the other devices is the host's.
    let work = |native: &Native<'_>| unsafe {
        let address = native.address(0);
        if !is_hip(device) && !device.id().starts_with("cuda") {
            return native.run_on_host(move || {
                std::slice::from_raw_parts_mut(address as *mut u32, len).fill(value)
            });
        }
        assert_eq!(fill(device, native.stream(), address, value, len), 0);
        Ok(())
    };
    // SAFETY: the work writes `dst` alone, on the stream that it is lent, and depends only on the value.
    unsafe { stream.submit_reusable("fill", &value, &[Access::write(dst)], work)? }
}
