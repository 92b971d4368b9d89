//! What the lanes' values of a register have in common.

use super::Layout;

/// Lanes come in groups of consecutive ones. The first of a group has some value, its *base*, and
/// each of the others has `stride` more than the lane before. Only the bases need computing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    /// A power of two. With all the warp's lanes and no stride the value is *uniform*, and with 1
    /// nothing is known.
    pub(crate) group: u32,
    pub(crate) stride: i64,
    /// How many low bits of each base are zero.
    pub(crate) zeros: u32,
    /// An index of 32 bits may wrap inside a group, and once it has been extended to 64 that shows:
    /// from some lane on, which is known only when the code runs, the values are this much off.
    pub(crate) jump: i64,
}

impl Shape {
    pub(crate) const VARYING: Self = Self { group: 1, stride: 0, zeros: 0, jump: 0 };
    /// Smaller groups gain nothing over a whole vector.
    pub(super) const LEAST_GROUP: u32 = 8;

    /// One value in each group.
    pub(crate) fn flat(group: u32) -> Self {
        Self { group, ..Self::VARYING }
    }

    pub(super) fn constant(layout: Layout, value: u64) -> Self {
        Self { zeros: value.trailing_zeros(), ..Self::flat(layout.lanes) }
    }

    pub(crate) fn is_flat(self) -> bool {
        self.stride == 0 && self.jump == 0
    }

    pub(crate) fn is_uniform(self, layout: Layout) -> bool {
        self.group == layout.lanes && self.is_flat()
    }

    /// The same values in groups that are no larger than before.
    pub(super) fn regrouped(self, group: u32) -> Option<Self> {
        let step = self.stride.wrapping_mul(group.into());
        let smaller = Self { group, zeros: self.zeros.min(step.trailing_zeros()), ..self };
        if group == self.group { Some(self) } else { (self.jump == 0).then_some(smaller) }
    }

    /// What holds of a register that may get either.
    pub(super) fn meet(self, other: Self) -> Self {
        let group = self.group.min(other.group);
        match (self.regrouped(group), other.regrouped(group)) {
            (Some(a), Some(b))
                if group > 1
                    && a.stride == b.stride
                    && (a.jump == b.jump || a.jump == 0 || b.jump == 0) =>
            {
                Self { zeros: a.zeros.min(b.zeros), jump: a.jump | b.jump, ..a }
            }
            _ => Self::VARYING,
        }
    }

    /// The bits in which a group's lanes can differ, if those are all zero in the base, so that no lane
    /// carries into the others.
    pub(super) fn lane_bits(self) -> Option<u64> {
        if self.is_flat() {
            return Some(0);
        }
        let span = u64::try_from(self.stride).ok()?.checked_mul((self.group - 1).into())?;
        let bits = u64::MAX.checked_shr(span.leading_zeros())? >> self.stride.trailing_zeros()
            << self.stride.trailing_zeros();
        (self.jump == 0 && span.ilog2() < self.zeros).then_some(bits)
    }
}
