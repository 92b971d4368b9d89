//! A block's barriers. Each counts whole warps, as on a GPU.

/// A set of a worker's fibers, as bits.
pub(super) type FiberSet = u32;

pub(super) fn members(set: FiberSet) -> impl Iterator<Item = usize> {
    crate::host::engine::lanes(set.into())
}

#[derive(Clone, Copy, Default)]
pub(super) struct Barrier {
    pub(super) waiting: FiberSet,
    /// How many warps have arrived, whether they wait or not.
    arrived: u32,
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
    /// Notes a warp's arrival. Returns the barrier if it is for so many warps, and this was the last.
    pub(super) fn arrive(
        &mut self,
        number: u32,
        wanted: u32,
        waiter: FiberSet,
        votes: u32,
    ) -> Option<Barrier> {
        let barrier = &mut self.all[number as usize % COUNT];
        barrier.waiting |= waiter;
        barrier.arrived += 1;
        barrier.votes += votes;
        self.in_use |= 1 << (number as usize % COUNT);
        (barrier.arrived == wanted).then(|| std::mem::take(barrier))
    }

    /// A barrier at which every warp that hasn't ended has arrived.
    pub(super) fn take_complete(&mut self, live: FiberSet) -> Option<Barrier> {
        let is_complete =
            |&at: &usize| self.all[at].waiting != 0 && self.all[at].arrived >= live.count_ones();
        let at = crate::host::engine::lanes(self.in_use).find(is_complete)?;
        self.in_use &= !(1 << at);
        Some(std::mem::take(&mut self.all[at]))
    }

    pub(super) fn clear(&mut self) {
        let in_use = std::mem::take(&mut self.in_use);
        crate::host::engine::lanes(in_use).for_each(|at| self.all[at] = Barrier::default());
    }
}
