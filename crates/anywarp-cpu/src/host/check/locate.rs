//! Finds the memory that an address lies in, or says why a kernel may not touch it.

use super::launch::range_of;
use super::worker::WorkerCheck;
use crate::host::abi::check::{Question, Span};
use crate::host::module::{Code, Symbol};
use crate::host::report::Report;
use anywarp_pool::sync::lock;
use std::io;
use std::ops::Range;

impl WorkerCheck<'_> {
    pub(super) fn locate(&mut self, question: &Question) -> Result<Span, Box<Report>> {
        let found = self.find(question.address).transpose();
        let span = found.map_err(|error| self.no_memory(question, &error))?;
        let (report, remedy) = match span {
            Some(span) if span.writable != 0 || !question.access.writes() => return Ok(span),
            Some(_) if self.launch.argument_range(question.address).is_some() => (
                self.report(question, "write through a read-only argument"),
                Some("pass the buffer as writable, or don't write to it"),
            ),
            Some(_) => (self.report(question, "write to constant memory"), None),
            None => {
                let (noun, space) = (question.access.noun(), self.describe(question).space);
                (self.report(question, format!("out-of-bounds {noun} in {space}")), None)
            }
        };
        let report = report.note(self.describe(question).whereabouts);
        Err(remedy.into_iter().fold(report, Report::note).into())
    }

    fn find(&mut self, address: usize) -> Option<io::Result<Span>> {
        if let Some((range, writable)) = self.launch.argument_range(address) {
            return Some(self.launch.global_span(range, writable));
        }
        let own = [self.arena.stacks(), self.arena.state_range()];
        if let Some(range) = own.into_iter().find(|range| range.contains(&address)) {
            return Some(Ok(Span::plain(range, true)));
        }
        if self.dynamic_shared().contains(&address) {
            return Some(self.shared_span(self.dynamic_shared()));
        }
        let local = self.thread_locals().find(|(range, _)| range.contains(&address));
        if let Some((range, is_shared)) =
            local.map(|(range, symbol)| (range, is_users_shared(symbol)))
        {
            return Some(if is_shared {
                self.shared_span(range)
            } else {
                Ok(Span::plain(range, true))
            });
        }
        let modules = lock(&self.job.context.modules);
        let in_module = modules.values().find_map(|module| match &module.code {
            Code::Object(object) => object.data_at(address),
            Code::Ptx(_) => None,
        });
        drop(modules);
        let allocation = || self.other_allocation_near(address).filter(|r| r.contains(&address));
        let (range, writable) = in_module.or_else(|| Some((allocation()?, true)))?;
        // A kernel's own allocations get no shadow: one mapping for each of a million threads would
        // pass the system's limit.
        if lock(&self.job.context.memory).is_kernel_allocation(range.start) {
            return Some(Ok(Span::plain(range, true)));
        }
        Some(self.launch.global_span(range, writable))
    }

    /// The allocation that holds `address` or has it in its margins, unless an argument lies in
    /// that allocation. The part outside the argument is then far more likely to have been reached
    /// by an overrun than through a stored pointer, so it must not count as valid.
    pub(super) fn other_allocation_near(&self, address: usize) -> Option<Range<usize>> {
        let range = lock(&self.job.context.memory).allocation_near(address)?;
        let holds_argument = self.launch.regions.iter().any(|r| range.contains(&range_of(r).start));
        (!holds_argument).then_some(range)
    }

    fn shared_span(&mut self, range: Range<usize>) -> io::Result<Span> {
        if let Some(&known) = self.shared_spans.iter().find(|span| span.range() == range) {
            return Ok(known);
        }
        let shadow = lock(&self.launch.shadows).lend(Span::shadow_bytes(range.len()))?;
        let span = Span { shadow, shared: 1, ..Span::plain(range, true) };
        self.shared_spans.push(span);
        Ok(span)
    }

    pub(super) fn dynamic_shared(&self) -> Range<usize> {
        let module = &self.launch.kernel.module;
        let start = module.thread_locals().zip(module.image.dynamic_shared);
        start.map_or(0..0, |(base, offset)| base + offset..base + offset + self.job.shared as usize)
    }

    /// The module's thread-local variables, at their addresses in this thread.
    pub(super) fn thread_locals(&self) -> impl Iterator<Item = (Range<usize>, &Symbol)> {
        let symbols = &self.launch.kernel.module.image.thread_locals;
        let base = self.launch.kernel.module.thread_locals();
        symbols.iter().filter_map(move |symbol| Some((symbol.at(base?), symbol)))
    }
}

/// Whether a thread-local is a user's `__shared__` variable. Under the checker `qualifiers.h`
/// aligns those to 64 KiB, and nothing else is aligned so.
pub(super) fn is_users_shared(symbol: &Symbol) -> bool {
    symbol.is_shared() && symbol.range.start.is_multiple_of(1 << 16)
}
