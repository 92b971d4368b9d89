//! Decides which launches of a stream start before those ahead of them have completed.
//!
//! An early launch still waits for the one before it, so that it hides only the cost of starting.
//! It starts once that one's blocks have ended. Starting sooner gains no more, and can cost a factor
//! of three, since its blocks then crowd onto the multiprocessors that happen to be free.
//!
//! Launches that run side by side form a window. The first waits, and then releases the next. The
//! rest don't wait at all, so each must be clear of every other in the window. NVIDIA promises a
//! kernel's wait only for the kernel just before it, so whatever follows a window starts in turn.

use super::Claim;
use anywarp_hal::overlap::{RELEASES_NEXT, SKIPS_WAIT, Start};
use anywarp_hal::{Launch, Mode};

/// The most launches in a window, which bounds the search for conflicts.
const MAX_WINDOW: usize = 64;

/// How much of a launch may overlap the ones before it in its stream. Results are the same with each.
///
/// A kernel starts early only if anywarp compiled it from source for sm_90 or later, and not through `anywarp cc`. It
/// doesn't if its PTX has a load that isn't coherent, since the wait can't hold those back. `const __restrict__`, `__ldg`,
/// `__constant__`, textures, and the full-range `sinf` and `cosf` make such loads. Nor does it with a `griddepcontrol` of its own, a
/// call through a pointer, or dynamic shared memory that is no multiple of 4 bytes.
///
/// Under `Independent`, a launch still waits if it prints, or if a pointer could be hidden in its arguments or its module's
/// globals: in a struct, a `void*`, a buffer of 64-bit integers, or such an integer from 2³² on. A grid of more than eight
/// blocks for each multiprocessor has nothing start beside it. Other libraries must enqueue on such a stream through `submit`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Overlap {
    /// Nothing.
    Off,
    /// Its start. It waits for the one before it ahead of its first access.
    #[default]
    Start,
    /// All of it, if their accesses don't conflict and no argument could hide a pointer.
    Independent,
}

/// What a launch allows, given its kernel, its arguments and its stream.
#[derive(Clone, Copy)]
pub(crate) struct Leeway {
    pub(crate) start: Start,
    /// Whether it leaves room on the device for another. Releasing the next also costs each block a
    /// nanosecond, which a large grid of short blocks would feel.
    pub(crate) is_small: bool,
}

#[derive(Default)]
pub(super) struct Window {
    /// Whether the last thing in the stream is a launch of ours.
    follows_launch: bool,
    /// How many launches the window has, or 0 if no more can join it.
    len: usize,
    /// What those claim. Inputs are often shared, and are listed once.
    reads: Vec<Claim>,
    writes: Vec<Claim>,
    /// Whether the last launch may complete before earlier ones do.
    pub(super) is_out_of_order: bool,
}

impl Window {
    /// Says how the stream's next launch starts.
    #[inline]
    pub(super) fn admit(&mut self, launch: &mut Launch<'_>, leeway: Leeway, claims: &[Claim]) {
        launch.is_early =
            leeway.start >= Start::Early && self.follows_launch && !self.is_out_of_order;
        (self.follows_launch, self.is_out_of_order) = (true, false);
        if leeway.start == Start::Beside {
            self.admit_beside(launch, leeway.is_small, claims);
        } else {
            self.len = 0;
        }
    }

    #[inline(never)]
    fn admit_beside(&mut self, launch: &mut Launch<'_>, is_small: bool, claims: &[Claim]) {
        let is_clear = |claim: &Claim| {
            let misses = |others: &[Claim]| !others.iter().any(|other| other.overlaps(claim));
            misses(&self.writes) && (claim.mode == Mode::Read || misses(&self.reads))
        };
        if (1..MAX_WINDOW).contains(&self.len) && claims.iter().all(is_clear) {
            (launch.is_early, self.is_out_of_order) = (true, true);
            launch.shared |= SKIPS_WAIT;
        } else {
            self.reads.clear();
            self.writes.clear();
            self.len = 0;
        }
        if is_small {
            launch.shared |= RELEASES_NEXT;
            for claim in claims {
                match claim.mode {
                    Mode::Write => self.writes.push(claim.clone()),
                    Mode::Read if self.reads.contains(claim) => {}
                    Mode::Read => self.reads.push(claim.clone()),
                }
            }
        }
        self.len = if is_small { self.len + 1 } else { 0 };
    }

    /// Notes that something else has entered the stream.
    #[inline]
    pub(super) fn interrupt(&mut self) {
        (self.follows_launch, self.len) = (false, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Uses<'a> = &'a [(usize, Mode)];
    use crate::order::leases::Table;
    use anywarp_hal::Function;

    /// Each launch as a letter: in Turn, Early or Beside. A capital one releases the next.
    fn starts(launches: &[(Start, bool, Uses<'_>)]) -> String {
        let (mut window, mut table) = (Window::default(), Table::default());
        let keys = [(); 4].map(|()| table.add());
        let letter = |&(start, is_small, uses): &(_, _, &[(usize, Mode)])| {
            let claim =
                |&(at, mode): &(usize, Mode)| Claim { key: keys[at], range: at..at + 1, mode };
            let mut launch = Launch {
                function: Function(0),
                grid: [1; 3],
                block: [1; 3],
                cluster: None,
                shared: 0,
                cooperative: false,
                is_early: false,
                params: &[],
                regions: &[],
            };
            let claims = Vec::from_iter(uses.iter().map(claim));
            window.admit(&mut launch, Leeway { start, is_small }, &claims);
            let letter = match (launch.is_early, launch.shared & SKIPS_WAIT) {
                (false, _) => 't',
                (true, 0) => 'e',
                _ => 'b',
            };
            if launch.shared & RELEASES_NEXT == 0 { letter } else { letter.to_ascii_uppercase() }
        };
        launches.iter().map(letter).collect()
    }

    #[test]
    fn launch_runs_beside_others_only_if_it_is_clear_of_them_all() {
        use {Mode::*, Start::*};
        let small = |uses| (Beside, true, uses);
        let (a, b, reads_a) =
            (&[(0, Write), (3, Read)][..], &[(1, Write), (3, Read)][..], &[(0, Read)][..]);
        assert_eq!(starts(&[small(a), small(b), small(reads_a), small(b)]), "TBTB");
        assert_eq!(starts(&[small(a), small(a), small(reads_a)]), "TEE");
        assert_eq!(starts(&[small(a), small(b), (Early, true, &[]), small(a)]), "TBtE");
        assert_eq!(starts(&[(Beside, false, a), small(b), (Beside, false, a), small(&[])]), "tEbT");
        assert_eq!(starts(&[small(a), (InTurn, true, b), (Early, true, a)]), "Tte");
        assert_eq!(starts(&[small(reads_a); MAX_WINDOW + 1]).matches('T').count(), 2);
    }
}
