//! What the workers of one checked launch share.

use super::locate::Span;
use super::shadow::Shadows;
use super::stamp::Stamp;
use crate::host::module::PtxKernel;
use anywarp_hal::{Mode, Region};
use anywarp_pool::sync::lock;
use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::sync::Mutex;

pub(crate) struct LaunchCheck<'a> {
    pub(super) kernel: &'a PtxKernel,
    pub(super) regions: &'a [Region],
    pub(super) first_serial: u32,
    pub(super) shadows: Mutex<Shadows>,
    /// The shadow of each writable range that has been touched, by where that starts.
    shadowed: Mutex<HashMap<usize, usize>>,
    /// For each block that has run a device-wide fence, the time at which it last did.
    fences: Mutex<HashMap<u32, u32>>,
}

pub(super) fn range_of(region: &Region) -> Range<usize> {
    region.address as usize..region.address as usize + region.bytes
}

impl<'a> LaunchCheck<'a> {
    pub(crate) fn new(
        kernel: &'a PtxKernel,
        regions: &'a [Region],
        blocks: u64,
        mut shadows: Shadows,
    ) -> Self {
        Self {
            kernel,
            regions,
            first_serial: shadows.start_launch(blocks),
            shadows: Mutex::new(shadows),
            shadowed: Mutex::default(),
            fences: Mutex::default(),
        }
    }

    pub(crate) fn into_shadows(self) -> Shadows {
        self.shadows.into_inner().unwrap_or_default()
    }

    /// The range around `address` that lies in the same arguments as it does, and whether one of
    /// those may be written.
    pub(super) fn argument_range(&self, address: usize) -> Option<(Range<usize>, bool)> {
        let holders = self.regions.iter().filter(|region| range_of(region).contains(&address));
        let writable = holders.map(|region| region.mode == Mode::Write).max()?;
        let edges = self.regions.iter().map(range_of).flat_map(|range| [range.start, range.end]);
        let start = edges.clone().filter(|&edge| edge <= address).max()?;
        Some((start..edges.filter(|&edge| edge > address).min()?, writable))
    }

    /// A span for global memory. Every worker gets the same shadow for the same range.
    pub(super) fn global_span(&self, range: Range<usize>, writable: bool) -> io::Result<Span> {
        let mut span = Span::plain(range, writable);
        if writable {
            let mut shadowed = lock(&self.shadowed);
            span.shadow = match shadowed.get(&span.base) {
                Some(&shadow) => shadow,
                None => lock(&self.shadows).lend(Span::shadow_bytes(span.bytes))?,
            };
            shadowed.insert(span.base, span.shadow);
        }
        Ok(span)
    }

    pub(super) fn note_fence(&self, at: Stamp) {
        lock(&self.fences).insert(at.serial(), at.time());
    }

    pub(super) fn last_fence(&self, serial: u32) -> Option<u32> {
        lock(&self.fences).get(&serial).copied()
    }

    pub(super) fn has_fences(&self) -> bool {
        !lock(&self.fences).is_empty()
    }
}
