//! Which submissions may still touch which bytes of each allocation.
//!
//! Leases belong to the allocation, so nothing that happens to a launch's token changes them.

use super::ranges::Ranges;
use super::timeline::{Ticket, Timeline};
use anywarp_hal::Mode;
use std::ops::Range;
use std::sync::Arc;

/// How many of another stream's ranges are searched for a conflict. Past that it is cheaper to wait
/// for that stream's last access.
const MAX_SCANNED: usize = 32;

/// How often, in submissions, a shared allocation's leases are looked through for ones that ended.
const PRUNE_EVERY: u64 = 16;

/// One allocation's place in the [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    place: u32,
    /// Tells it from the other allocations that have had the place.
    generation: u32,
}

impl Key {
    /// A number that no other key in use has.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.place as usize
    }
}

/// Bytes of one allocation, by address, and what will be done to them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Claim {
    pub(crate) key: Key,
    pub(crate) range: Range<usize>,
    pub(crate) mode: Mode,
}

impl Claim {
    /// A placeholder for the unused entries of an array of claims.
    pub(crate) const NONE: Self = Self::whole(Key { place: u32::MAX, generation: 0 }, Mode::Read);

    pub(crate) const fn whole(key: Key, mode: Mode) -> Self {
        Self { key, range: 0..usize::MAX, mode }
    }

    /// Whether the two have bytes in common, as buffers that were borrowed over one memory may too.
    #[inline]
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let are_addresses = || self.range.end != usize::MAX && other.range.end != usize::MAX;
        self.range.start.max(other.range.start) < self.range.end.min(other.range.end)
            && (self.key == other.key || are_addresses())
    }
}

/// The one rule: accesses to the same bytes conflict unless both only read.
pub(crate) fn conflicts(a: Mode, b: Mode) -> bool {
    a == Mode::Write || b == Mode::Write
}

/// What stands in the way of some claims.
pub(super) enum Obstacle {
    /// An access by another stream, and whether waiting for it leaves nothing else in the way.
    Access(Ticket, bool),
    /// Work of another stream from before the memory had its present owner. It is always waited
    /// for.
    Inherited(Ticket),
    /// A host guard.
    Host,
}

/// One stream's leases on one allocation.
struct Held {
    timeline: Arc<Timeline>,
    /// The last submission that used the memory under its previous owner, or 0.
    inherited: u64,
    /// The last submission that needs the memory to exist, though it doesn't touch it, or 0.
    prolonged: u64,
    reads: Ranges,
    writes: Ranges,
}

impl Held {
    fn last(&self) -> u64 {
        self.last_against(Mode::Write).max(self.prolonged)
    }

    /// The last submission that could conflict with an access, wherever its bytes are.
    #[inline]
    fn last_against(&self, mode: Mode) -> u64 {
        let reads = if conflicts(Mode::Read, mode) { self.reads.last } else { 0 };
        self.inherited.max(self.writes.last).max(reads)
    }

    fn is_past(&self, mode: Mode) -> bool {
        self.last_against(mode) <= self.timeline.completed()
    }

    fn is_complete(&self) -> bool {
        self.last() <= self.timeline.completed()
    }

    fn ticket(&self, number: u64) -> Ticket {
        Ticket { timeline: self.timeline.clone(), number }
    }

    /// The last submission after `floor` that conflicts with the claim, or 0.
    fn conflict(&self, claim: &Claim, floor: u64, max_scanned: usize) -> u64 {
        let last = |mode, ranges: &Ranges| match conflicts(mode, claim.mode) && ranges.last > floor
        {
            true => ranges.last_in(&claim.range, max_scanned),
            false => 0,
        };
        let last = last(Mode::Read, &self.reads).max(last(Mode::Write, &self.writes));
        if last > floor { last } else { 0 }
    }
}

#[derive(Default)]
struct Leases {
    generation: u32,
    /// The id of the only stream in `streams`, if there is one and no host lease; else 0. It lets
    /// most launches skip the search for conflicts.
    sole: u64,
    /// Nothing that a read must wait for is pending. It lets reads of shared inputs skip the search
    /// for conflicts.
    is_settled: bool,
    streams: Vec<Held>,
    host_readers: usize,
    host_writer: bool,
}

impl Leases {
    /// Whether an access by the stream is known to have nothing in its way.
    #[inline]
    fn is_plainly_clear(&self, mode: Mode, own: &Timeline) -> bool {
        self.sole == own.id || self.is_settled && mode == Mode::Read
    }

    #[inline]
    fn held_by(&mut self, timeline: &Arc<Timeline>, number: u64) -> &mut Held {
        let at = if self.sole == timeline.id { 0 } else { self.find(timeline, number) };
        &mut self.streams[at]
    }

    #[inline(never)]
    fn find(&mut self, timeline: &Arc<Timeline>, number: u64) -> usize {
        let known = self.streams.iter().position(|held| Arc::ptr_eq(&held.timeline, timeline));
        known
            .filter(|_| !number.is_multiple_of(PRUNE_EVERY))
            .unwrap_or_else(|| self.admit(timeline))
    }

    /// Finds or makes the stream's entry, and forgets other streams' that have ended.
    #[inline(never)]
    fn admit(&mut self, timeline: &Arc<Timeline>) -> usize {
        let (mut own, mut at) = (None, 0);
        while let Some(held) = self.streams.get(at) {
            if Arc::ptr_eq(&held.timeline, timeline) {
                own = Some(at);
            } else if held.is_complete() {
                self.streams.swap_remove(at);
                continue;
            }
            at += 1;
        }
        let at = own.unwrap_or_else(|| self.add(timeline));
        let is_sole = self.streams.len() == 1 && !self.is_guarded_against(Mode::Write);
        self.sole = if is_sole { timeline.id } else { 0 };
        self.is_settled =
            !self.host_writer && self.streams.iter().all(|held| held.is_past(Mode::Read));
        at
    }

    #[cold]
    fn add(&mut self, timeline: &Arc<Timeline>) -> usize {
        let (reads, writes) = Default::default();
        self.streams.push(Held {
            timeline: timeline.clone(),
            inherited: 0,
            prolonged: 0,
            reads,
            writes,
        });
        self.streams.len() - 1
    }

    #[inline]
    fn is_guarded_against(&self, mode: Mode) -> bool {
        self.host_writer || self.host_readers > 0 && conflicts(Mode::Read, mode)
    }
}

/// The leases of every allocation in a context. Its lock is never held across a driver call.
#[derive(Default)]
pub(crate) struct Table {
    slots: Vec<Leases>,
    free: Vec<usize>,
    /// Changes whenever a lease is taken, so that an answer can be known to still hold.
    pub(super) version: u64,
}

impl Table {
    pub(crate) fn add(&mut self) -> Key {
        let place = self.free.pop().unwrap_or_else(|| {
            // With room made now, a launch allocates nothing.
            self.slots.push(Leases { streams: Vec::with_capacity(2), ..Leases::default() });
            self.slots.len() - 1
        });
        Key { place: place as u32, generation: self.slots[place].generation }
    }

    /// Gives up a key, and returns what must complete before its memory is released.
    pub(crate) fn remove(&mut self, key: Key) -> Vec<Ticket> {
        let pending = self.pending(key);
        self.end_host_leases(key);
        self.slots[key.index()].streams.clear();
        self.slots[key.index()].sole = 0;
        self.slots[key.index()].generation = key.generation.wrapping_add(1);
        self.free.push(key.index());
        pending
    }

    /// Keeps these allocations until all that the stream has numbered has completed. Returns false if
    /// one has been given up. The caller holds the stream's lock.
    pub(super) fn prolong(&mut self, keys: &[Key], timeline: &Arc<Timeline>) -> bool {
        let number = timeline.numbered();
        keys.iter().all(|key| {
            let leases = &mut self.slots[key.index()];
            let is_alive = leases.generation == key.generation;
            if is_alive {
                leases.held_by(timeline, number).prolonged = number;
            }
            is_alive
        })
    }

    /// Each stream's last use of the memory, where that may not have completed.
    pub(crate) fn pending(&self, key: Key) -> Vec<Ticket> {
        let open = self.slots[key.index()].streams.iter().filter(|held| !held.is_complete());
        open.map(|held| held.ticket(held.last())).collect()
    }

    /// Whether `timeline` can use the memory without waiting for another stream.
    pub(crate) fn is_free_for(&self, key: Key, timeline: Option<&Arc<Timeline>>) -> bool {
        let is_own = |held: &Held| timeline.is_some_and(|own| Arc::ptr_eq(own, &held.timeline));
        self.slots[key.index()].streams.iter().all(|held| is_own(held) || held.is_complete())
    }

    /// Hands the memory to a new owner, who waits for all that is pending on it.
    pub(crate) fn hand_over(&mut self, key: Key) {
        self.end_host_leases(key);
        self.slots[key.index()].is_settled = false;
        for held in &mut self.slots[key.index()].streams {
            held.inherited = held.last();
            (held.reads, held.writes) = Default::default();
        }
    }

    /// True only if there is no [`obstacle`](Self::obstacle). It is quick, and usually enough.
    #[inline]
    pub(super) fn is_clear(&self, claims: &[Claim], own: &Timeline) -> bool {
        claims.iter().all(|claim| self.slots[claim.key.index()].is_plainly_clear(claim.mode, own))
    }

    /// The first thing that `claims` must wait for. `own` is the stream that asks, or `None` for
    /// the host, and `waited` tells how far it has already waited for another. With `exact`, an
    /// access counts until it has completed, waited for or not.
    pub(super) fn obstacle(
        &self,
        claims: &[Claim],
        own: Option<&Arc<Timeline>>,
        waited: impl Fn(&Timeline) -> u64,
        exact: bool,
    ) -> Option<Obstacle> {
        let (mut inherited, mut is_all) = (None, true);
        let mut access: Option<(&Held, u64)> = None;
        for claim in claims {
            let leases = &self.slots[claim.key.index()];
            if own.is_some_and(|own| leases.is_plainly_clear(claim.mode, own)) {
                continue;
            }
            if leases.is_guarded_against(claim.mode) && own.is_some() {
                return Some(Obstacle::Host);
            }
            for held in leases
                .streams
                .iter()
                .filter(|held| own.is_none_or(|own| !Arc::ptr_eq(own, &held.timeline)))
            {
                let (last, completed) = (held.last_against(claim.mode), held.timeline.completed());
                if last <= completed {
                    continue;
                }
                let ordered = completed.max(waited(&held.timeline));
                if held.inherited > ordered {
                    inherited = Some(held);
                }
                let (floor, max_scanned) =
                    if exact { (completed, usize::MAX) } else { (ordered, MAX_SCANNED) };
                // One wait for a stream's latest conflict covers its earlier ones.
                let found = held.conflict(claim, floor, max_scanned);
                is_all &= found == 0
                    || access.is_none_or(|(other, _)| Arc::ptr_eq(&other.timeline, &held.timeline));
                if found > access.map_or(0, |(_, number)| number) {
                    access = Some((held, found));
                }
            }
        }
        is_all &= inherited.is_none();
        let access = access.map(|(held, number)| Obstacle::Access(held.ticket(number), is_all));
        access.or_else(|| inherited.map(|held| Obstacle::Inherited(held.ticket(held.inherited))))
    }

    #[inline]
    pub(super) fn lease(&mut self, claims: &[Claim], timeline: &Arc<Timeline>, number: u64) {
        self.version += 1;
        let slots = &mut self.slots[..];
        for claim in claims {
            let leases = &mut slots[claim.key.index()];
            let held = leases.held_by(timeline, number);
            let ranges = if claim.mode == Mode::Write { &mut held.writes } else { &mut held.reads };
            ranges.insert(claim.range.clone(), number, || timeline.completed());
            leases.is_settled &= claim.mode == Mode::Read;
        }
    }

    pub(super) fn begin_host_lease(&mut self, key: Key, mode: Mode) {
        let leases = &mut self.slots[key.index()];
        (leases.sole, leases.is_settled) = (0, false);
        self.version += 1;
        // The borrow checker keeps conflicting guards apart. So any host lease that conflicts with
        // this one is of a guard that was leaked, as by `mem::forget`, and can be ended.
        match mode {
            Mode::Read => {
                (leases.host_readers, leases.host_writer) = (leases.host_readers + 1, false)
            }
            Mode::Write => (leases.host_readers, leases.host_writer) = (0, true),
        }
    }

    pub(crate) fn end_host_lease(&mut self, key: Key, mode: Mode) {
        match mode {
            Mode::Read => self.slots[key.index()].host_readers -= 1,
            Mode::Write => self.end_host_leases(key),
        }
    }

    fn end_host_leases(&mut self, key: Key) {
        (self.slots[key.index()].host_readers, self.slots[key.index()].host_writer) = (0, false);
    }
}
