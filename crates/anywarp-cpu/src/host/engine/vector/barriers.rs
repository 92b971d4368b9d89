//! A block's barriers. Each counts whole warps of 32, as on a GPU, so a warp of 64 is two.

/// A set of a worker's fibers, as bits.
pub(super) type FiberSet = u32;

pub(super) fn members(set: FiberSet) -> impl Iterator<Item = usize> {
    crate::host::engine::lanes(set.into())
}

#[derive(Clone, Copy, Default)]
pub(super) struct Barrier {
    pub(super) waiting: FiberSet,
    /// Those that have arrived, whether they wait or not, and how many warps of 32 they are.
    arrived: FiberSet,
    count: u32,
    pub(super) votes: u32,
}

/// One warp at a barrier.
pub(super) struct Arrival {
    pub(super) fiber: FiberSet,
    /// Its lanes that haven't ended.
    pub(super) lanes: u64,
    pub(super) waits: bool,
    pub(super) votes: u32,
}

/// As many as a GPU has.
const COUNT: usize = 16;

#[derive(Default)]
pub(super) struct Barriers {
    all: [Barrier; COUNT],
    /// Those at which any warp has arrived, as bits.
    in_use: u64,
}

impl Barriers {
    /// Returns the barrier if it is for so many threads, and these were the last. 0 stands for all.
    pub(super) fn arrive(
        &mut self,
        number: u32,
        threads: u32,
        arrival: Arrival,
    ) -> Option<Barrier> {
        let barrier = &mut self.all[number as usize % COUNT];
        barrier.waiting |= if arrival.waits { arrival.fiber } else { 0 };
        barrier.arrived |= arrival.fiber;
        barrier.count += u32::from(arrival.lanes as u32 != 0) + u32::from(arrival.lanes >> 32 != 0);
        barrier.votes += arrival.votes;
        self.in_use |= 1 << (number as usize % COUNT);
        (threads != 0 && barrier.count >= threads.div_ceil(32)).then(|| std::mem::take(barrier))
    }

    /// A barrier at which every warp that hasn't ended has arrived.
    pub(super) fn take_complete(&mut self, live: FiberSet) -> Option<Barrier> {
        let is_complete =
            |&at: &usize| self.all[at].waiting != 0 && live & !self.all[at].arrived == 0;
        let at = crate::host::engine::lanes(self.in_use).find(is_complete)?;
        self.in_use &= !(1 << at);
        Some(std::mem::take(&mut self.all[at]))
    }

    pub(super) fn clear(&mut self) {
        let in_use = std::mem::take(&mut self.in_use);
        crate::host::engine::lanes(in_use).for_each(|at| self.all[at] = Barrier::default());
    }
}
