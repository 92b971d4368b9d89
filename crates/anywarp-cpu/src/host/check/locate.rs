//! Finds the memory that an address lies in, or says why a kernel may not touch it.

use super::access::Access;
use super::launch::range_of;
use super::stamp::Cell;
use super::worker::WorkerCheck;
use crate::host::mapping::PAGE;
use crate::host::report::Report;
use anywarp_pool::sync::lock;
use anywarp_ptx::cpu::abi::Warp;
use std::io;
use std::ops::Range;

/// How many spans a worker remembers, besides the one at each site.
const MAX_KNOWN: usize = 64;

/// Memory that a kernel may use, all in the same way.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub(super) base: usize,
    pub(super) bytes: usize,
    /// The address of its cells, or 0 if no race is looked for in it.
    pub(super) shadow: usize,
    pub(super) is_writable: bool,
    pub(super) is_shared: bool,
    /// Whether some of it was allocated without being written.
    pub(super) may_be_unwritten: bool,
}

impl Span {
    pub(super) fn plain(range: Range<usize>, is_writable: bool) -> Self {
        Self { base: range.start, bytes: range.len(), is_writable, ..Self::default() }
    }

    pub(super) fn holds(&self, address: usize) -> bool {
        address.wrapping_sub(self.base) < self.bytes
    }

    /// The size of the shadow of so much memory. It has a plane for each of a word's bytes at which an
    /// access may start, of which most kernels touch only the first.
    pub(super) fn shadow_bytes(bytes: usize) -> usize {
        4 * (bytes / 4 + 2) * size_of::<Cell>()
    }

    /// Where the cell of address 0 would be.
    #[inline(always)]
    pub(super) fn origin(&self) -> usize {
        self.shadow.wrapping_sub(self.base / 4 * size_of::<Cell>())
    }

    /// # Safety
    /// It has a shadow, and the address is in one of its words.
    #[inline(always)]
    pub(super) unsafe fn cell<'a>(&self, address: usize) -> &'a Cell {
        let at = address % 4 * (self.bytes / 4 + 2) + (address / 4 - self.base / 4);
        // SAFETY: `shadow_bytes` has room for that cell, any bits are valid in it, and the shadow
        // outlives the launch.
        unsafe { &*(self.shadow as *const Cell).add(at) }
    }
}

impl WorkerCheck<'_> {
    /// The span of an access's first byte, which is then tried first at this site.
    pub(super) fn locate(
        &mut self,
        warp: &Warp,
        site: usize,
        access: &Access,
    ) -> Result<Span, Box<Report>> {
        let local = self.local(warp, access.by.thread() & (self.lanes - 1));
        let span = match self.sites[site] {
            known if known.holds(access.address) => Some(known),
            _ if local.contains(&access.address) => return Ok(Span::plain(local, true)),
            _ => self.span_at(access.address).transpose().map_err(|error| {
                let note =
                    format!("the checker needs four times a buffer's size to watch it: {error}");
                self.report(access, "lack of memory").note(note)
            })?,
        };
        let (report, remedy) = match span {
            Some(span) if span.is_writable || !access.writes() => {
                // The quick way takes every span that may be written to have a shadow.
                if span.shadow != 0 || !span.is_writable {
                    self.sites[site] = span;
                }
                if span.shadow == 0 && !span.is_writable && !span.may_be_unwritten {
                    // No access is so wide that it could pass the end from these.
                    let starts = span.bytes.saturating_sub(u8::MAX.into());
                    self.free_reads[site].set([span.base as u64, starts as u64]);
                }
                return Ok(span);
            }
            Some(_) if self.launch.argument_range(access.address).is_some() => (
                self.report(access, "write through a read-only argument"),
                Some("pass the buffer as writable, or don't write to it"),
            ),
            Some(_) => (self.report(access, "write to constant memory"), None),
            None if access.address.abs_diff(local.start) < 2 * local.len() + PAGE => {
                let report =
                    self.report(access, format!("out-of-bounds {} in local memory", access.noun()));
                return Err(report.note("it is outside all of the thread's own variables").into());
            }
            None => {
                let (noun, space) = (access.noun(), self.describe(access).space);
                (self.report(access, format!("out-of-bounds {noun} in {space}")), None)
            }
        };
        let report = report.note(self.describe(access).whereabouts);
        Err(remedy.into_iter().fold(report, Report::note).into())
    }

    /// A lane's local memory.
    pub(super) fn local(&self, warp: &Warp, lane: usize) -> Range<usize> {
        let bytes = self.launch.kernel.program.local_bytes as usize;
        warp.local + lane * bytes..warp.local + (lane + 1) * bytes
    }

    /// The span of an address that isn't local.
    pub(super) fn span_at(&mut self, address: usize) -> Option<io::Result<Span>> {
        if let Some(&known) =
            self.known.iter().chain(&self.shared_spans).find(|span| span.holds(address))
        {
            return Some(Ok(known));
        }
        let shared =
            self.shared_variables().map(|(range, _)| range).find(|range| range.contains(&address));
        if let Some(range) = shared {
            let shadow = lock(&self.launch.shadows).lend(Span::shadow_bytes(range.len()));
            let span =
                shadow.map(|shadow| Span { shadow, is_shared: true, ..Span::plain(range, true) });
            return Some(span.inspect(|&span| self.shared_spans.push(span)));
        }
        let found = self.find(address)?;
        self.known.truncate(MAX_KNOWN);
        Some(found.inspect(|&span| self.known.push_front(span)))
    }

    fn find(&self, address: usize) -> Option<io::Result<Span>> {
        if self.memory.params.contains(&address) {
            return Some(Ok(Span::plain(self.memory.params.clone(), false)));
        }
        let in_module =
            || lock(&self.job.context.modules).values().find_map(|it| it.variable_at(address));
        let allocation = || self.other_allocation_near(address).filter(|it| it.contains(&address));
        let (range, is_writable) = self
            .launch
            .argument_range(address)
            .or_else(in_module)
            .or_else(|| Some((allocation()?, true)))?;
        let memory = lock(&self.job.context.memory);
        let (may_be_unwritten, is_kernels) =
            (memory.unwritten.overlaps(&range), memory.is_kernel_allocation(range.start));
        drop(memory);
        // A kernel's own allocations get no shadow: one mapping for each of a million threads would
        // pass the system's limit.
        let span = if is_kernels {
            Ok(Span::plain(range, true))
        } else {
            self.launch.global_span(range, is_writable)
        };
        Some(span.map(|span| Span { may_be_unwritten, ..span }))
    }

    /// The allocation that holds `address` or has it in its margins, unless an argument lies in
    /// that allocation. The part outside the argument is then far more likely to have been reached
    /// by an overrun than through a stored pointer, so it must not count as valid.
    pub(super) fn other_allocation_near(&self, address: usize) -> Option<Range<usize>> {
        let range = lock(&self.job.context.memory).allocation_near(address)?;
        let holds_argument = self.launch.regions.iter().any(|r| range.contains(&range_of(r).start));
        (!holds_argument).then_some(range)
    }

    /// Each shared variable's addresses and symbol. The dynamic memory has none.
    pub(super) fn shared_variables(&self) -> impl Iterator<Item = (Range<usize>, Option<&str>)> {
        let (program, start) = (&self.launch.kernel.program, self.memory.shared);
        let dynamic = start + program.dynamic_shared_start as usize;
        let fixed = program.shared_variables.iter().map(move |(name, bytes)| {
            (start + bytes.start as usize..start + bytes.end as usize, Some(&**name))
        });
        fixed.chain([(dynamic..dynamic + self.job.shared as usize, None)])
    }
}
