//! The operations, and their checks. One on its own is a group of one.

use crate::engine::{Kind, Step};
use crate::{Communicator, invalid};
use anywarp::{
    AnyBitPattern, DType, DeviceSlice, ElementType, Error, ErrorKind, NoUninit, RawDeviceBuffer,
    Result, Stream, Submission,
};

/// How the ranks' elements are combined. The order is the engine's, so floating-point results may
/// differ in their last bits between engines and numbers of ranks.
///
/// It works on `i8`, `u8`, 32-bit and 64-bit integers, `f16`, `bf16`, `f32` and `f64`. Complex
/// numbers can be summed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reduction {
    /// Their sum.
    Sum,
    /// Their product.
    Product,
    /// The least.
    Min,
    /// The greatest.
    Max,
}

/// A buffer, and whether it is written.
type Use = (RawDeviceBuffer, bool);

/// Operations that are submitted as one, by [`Communicator::group`].
#[derive(Debug)]
pub struct Group {
    rank: usize,
    size: usize,
    steps: Vec<Step>,
    buffers: Vec<Use>,
}

/// What `T` is reduced as. Only types that every engine has are allowed, so that a program works on
/// all of them.
fn reduced_as<T: DType>(reduction: Reduction) -> Result<ElementType> {
    use ElementType::*;
    match (T::ELEMENT, reduction) {
        (I8 | U8 | I32 | U32 | I64 | U64 | F16 | Bf16 | F32 | F64, _) => Ok(T::ELEMENT),
        (ComplexF32, Reduction::Sum) => Ok(F32),
        (ComplexF64, Reduction::Sum) => Ok(F64),
        (element, _) => Err(Error::custom(
            ErrorKind::Unsupported,
            format!("there is no {reduction:?} of {element} across ranks; use another type"),
        )),
    }
}

fn check_parts<T>(whole: &DeviceSlice<T>, parts: usize, part: &DeviceSlice<T>) -> Result<()> {
    let (whole, part) = (whole.len(), part.len());
    if part.checked_mul(parts) == Some(whole) {
        return Ok(());
    }
    Err(invalid(match parts {
        1 => format!("the buffers have {whole} and {part} elements, and need the same number"),
        _ => format!("a buffer of {whole} elements is not {part} for each of {parts} ranks"),
    }))
}

impl Group {
    pub(crate) fn new(rank: usize, size: usize) -> Self {
        Self { rank, size, steps: Vec::new(), buffers: Vec::new() }
    }

    fn peer(&self, rank: usize) -> Result<i32> {
        if rank >= self.size {
            return Err(invalid(format!("there is no rank {rank} of {}", self.size)));
        }
        Ok(rank as i32)
    }

    /// Adds a step. With no `src`, it works in place on `dst`. The count is that of the shorter
    /// buffer.
    fn add<T>(
        &mut self,
        kind: Kind,
        element: ElementType,
        src: Option<&DeviceSlice<T>>,
        dst: Option<&DeviceSlice<T>>,
    ) -> Result<()> {
        let (src, dst) = (src.map(DeviceSlice::raw), dst.map(DeviceSlice::raw));
        let bytes = src.iter().chain(&dst).map(|buffer| buffer.len()).min().unwrap_or(0);
        if bytes > 0 {
            let address = |buffer: Option<_>| buffer.map_or(0, RawDeviceBuffer::address);
            let count = bytes / element.size();
            self.steps.push(Step {
                kind,
                src: address(src.or(dst)),
                dst: address(dst),
                count,
                element,
            });
            self.buffers.extend(src.map(|src| (src.clone(), false)));
            self.buffers.extend(dst.map(|dst| (dst.clone(), true)));
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, rank: usize, size: usize) -> Result<(Vec<Step>, Vec<Use>)> {
        // The steps were checked against this group's rank and size, and a user who is lent two
        // groups by `&mut` can swap them.
        if (self.rank, self.size) != (rank, size) {
            return Err(invalid(
                "the group is another communicator's; add to the one that is lent",
            ));
        }
        self.buffers.sort_unstable_by_key(|(buffer, _)| buffer.address());
        let (mut used_until, mut written_until) = (0, 0);
        for (buffer, is_written) in &self.buffers {
            if buffer.address() < if *is_written { used_until } else { written_until } {
                return Err(invalid(
                    "a buffer that is written overlaps another of the same operation or group; \
                     use separate buffers, or separate calls",
                ));
            }
            let end = buffer.address() + buffer.len() as u64;
            used_until = used_until.max(end);
            written_until = written_until.max(if *is_written { end } else { 0 });
        }
        Ok((self.steps, self.buffers))
    }
}

/// Defines each operation as a part of a group, and as a submission of its own.
macro_rules! operations {
    ($($(#[$doc:meta])* fn $name:ident<T$(: $bound:ident)?>($group:ident, $($param:ident: $ty:ty),*) $body:block)*) => {
        impl Group {$(
            $(#[$doc])*
            pub fn $name<T: AnyBitPattern + NoUninit $(+ $bound)?>(&mut self, $($param: $ty),*) -> Result<()> {
                let $group = self;
                $body
            }
        )*}

        impl Communicator {$(
            $(#[$doc])*
            pub fn $name<T: AnyBitPattern + NoUninit $(+ $bound)?>(
                &self,
                stream: &Stream,
                $($param: $ty),*
            ) -> Result<Submission> {
                self.group(stream, |group| group.$name($($param),*))
            }
        )*}
    };
}

operations! {
    /// Combines every rank's `src`, element by element, into every rank's `dst`.
    fn all_reduce<T: DType>(group, src: &DeviceSlice<T>, dst: &mut DeviceSlice<T>, reduction: Reduction) {
        check_parts(src, 1, dst)?;
        group.add(Kind::AllReduce(reduction), reduced_as::<T>(reduction)?, Some(src), Some(dst))
    }

    /// Like [`all_reduce`](Self::all_reduce), with one buffer as both.
    fn all_reduce_in_place<T: DType>(group, buffer: &mut DeviceSlice<T>, reduction: Reduction) {
        group.add(Kind::AllReduce(reduction), reduced_as::<T>(reduction)?, None, Some(buffer))
    }

    /// Combines every rank's `src` into the `dst` of `root`. Other ranks' is left alone, and may be
    /// empty.
    fn reduce<T: DType>(group, src: &DeviceSlice<T>, dst: &mut DeviceSlice<T>, reduction: Reduction, root: usize) {
        let dst = (group.rank == root).then_some(&*dst);
        dst.map(|dst| check_parts(src, 1, dst)).transpose()?;
        group.add(Kind::Reduce(reduction, group.peer(root)?), reduced_as::<T>(reduction)?, Some(src), dst)
    }

    /// Combines every rank's `src`, and gives each rank its part. `src` is as long as all the
    /// ranks' `dst` together.
    fn reduce_scatter<T: DType>(group, src: &DeviceSlice<T>, dst: &mut DeviceSlice<T>, reduction: Reduction) {
        check_parts(src, group.size, dst)?;
        group.add(Kind::ReduceScatter(reduction), reduced_as::<T>(reduction)?, Some(src), Some(dst))
    }

    /// Copies the `buffer` of `root` into every other rank's.
    fn broadcast<T>(group, buffer: &mut DeviceSlice<T>, root: usize) {
        group.add(Kind::Broadcast(group.peer(root)?), ElementType::U8, None, Some(buffer))
    }

    /// Copies every rank's `src` into every rank's `dst`, in the order of the ranks.
    fn all_gather<T>(group, src: &DeviceSlice<T>, dst: &mut DeviceSlice<T>) {
        check_parts(dst, group.size, src)?;
        group.add(Kind::AllGather, ElementType::U8, Some(src), Some(dst))
    }

    /// Sends to a rank that receives as many elements. It may not complete before that starts, so
    /// an exchange, or a send to this same rank, belongs in a [`group`](Communicator::group).
    fn send<T>(group, src: &DeviceSlice<T>, to: usize) {
        group.add(Kind::Send(group.peer(to)?), ElementType::U8, Some(src), None)
    }

    /// Receives what a rank sends. Messages between two ranks keep their order.
    fn receive<T>(group, dst: &mut DeviceSlice<T>, from: usize) {
        group.add(Kind::Receive(group.peer(from)?), ElementType::U8, None, Some(dst))
    }
}

#[cfg(test)]
mod tests {
    use super::Group;

    #[test]
    fn group_of_another_communicator_is_refused() {
        assert!(Group::new(0, 1).finish(0, 4).is_err());
        assert!(Group::new(1, 4).finish(0, 4).is_err());
        assert!(Group::new(0, 4).finish(0, 4).is_ok());
    }
}
