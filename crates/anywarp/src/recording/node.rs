//! One recorded node, which owns all that it needs, and its translation to the HAL's types.

use crate::arg::{Slot, Use};
use crate::memory::Recorded;
use crate::order::Claim;
use crate::state::{Resource, State, Touch};
use crate::{Function, Overlap, RawDeviceBuffer};
use anywarp_hal::{self as hal, Command, Mode, Pattern, Region, Rows};
use smallvec::SmallVec;
use std::ffi::c_void;
use std::sync::Arc;

#[derive(Clone, Default)]
pub(crate) struct Node {
    pub(crate) work: Work,
    /// Every address comes from here, so replacing a buffer changes nothing else.
    pub(crate) uses: Vec<Use>,
}

/// What a node does. For a copy or a fill, `uses[0]` is the destination, and `uses[1]` any source.
#[derive(Clone, Default)]
pub(crate) enum Work {
    Launch(Box<Launch>),
    Copy,
    CopyRows {
        dst_pitch: usize,
        src_pitch: usize,
        width: usize,
        height: usize,
    },
    Fill(Pattern),
    Native(Arc<Captured>),
    #[default]
    Join,
}

#[derive(Clone)]
pub(crate) struct Launch {
    pub(crate) function: Function,
    pub(crate) grid: crate::Grid,
    pub(crate) slots: Vec<Slot>,
    /// Whether it starts before the one launch that it waits for has completed.
    pub(crate) is_early: bool,
    /// Whether it came from `launch_raw`, and so may touch more than its uses.
    pub(crate) is_raw: bool,
}

impl Launch {
    pub(crate) fn can_start_early(&self, overlap: Overlap) -> bool {
        self.function.can_start_early(&self.grid.launch_of(&self.function), overlap)
    }
}

/// A capture, and its name.
pub(crate) struct Captured(pub(crate) Arc<State>, pub(crate) hal::Capture, pub(crate) Box<str>);

impl Drop for Captured {
    fn drop(&mut self) {
        self.0.retire(Vec::new(), Resource::Capture(self.1));
    }
}

impl Node {
    /// A copy or a fill, each side of which lies in one of `buffers`.
    pub(crate) fn of_command(command: Command<'_>, buffers: &[(&RawDeviceBuffer, Mode)]) -> Self {
        let side = |address: u64, bytes: usize, mode, align| {
            let part = buffers.iter().find_map(|(buffer, _)| {
                let start = usize::try_from(address.checked_sub(buffer.address())?).ok()?;
                (start + bytes <= buffer.len()).then(|| buffer.part(start..start + bytes))
            });
            Use {
                buffer: Recorded::new(&part.expect("a command stays within its buffers")),
                mode,
                align: Some(align),
            }
        };
        let (work, uses) = match command {
            Command::Copy { dst, src, bytes } => (
                Work::Copy,
                vec![side(dst, bytes, Mode::Write, 1), side(src, bytes, Mode::Read, 1)],
            ),
            Command::CopyRows { dst, src, width, height } => {
                let rows = |rows: Rows, mode| {
                    side(rows.address, (height - 1) * rows.pitch + width, mode, 1)
                };
                let work =
                    Work::CopyRows { dst_pitch: dst.pitch, src_pitch: src.pitch, width, height };
                (work, vec![rows(dst, Mode::Write), rows(src, Mode::Read)])
            }
            Command::Fill { dst, pattern, count } => {
                let size = pattern.size();
                (Work::Fill(pattern), vec![side(dst, count * size, Mode::Write, size)])
            }
            Command::Launch(_) | Command::Host(_) => unreachable!("not a copy or a fill"),
        };
        Self { work, uses }
    }

    /// Whether it is a launch that drivers have a kind of node for.
    pub(crate) fn is_plain_launch(&self) -> bool {
        matches!(&self.work, Work::Launch(it) if !it.grid.is_empty() && !it.grid.launch_of(&it.function).is_grouped())
    }

    fn buffers(&self) -> impl Iterator<Item = &Use> {
        self.uses.iter().filter(|used| !used.buffer.is_empty())
    }

    fn module_claims(&self) -> impl Iterator<Item = Claim> {
        let claims = match &self.work {
            Work::Launch(launch) => Some(launch.function.module().claims()),
            _ => None,
        };
        claims
            .into_iter()
            .flat_map(|(constants, variables)| [constants].into_iter().chain(variables))
    }

    pub(crate) fn claims(&self) -> impl Iterator<Item = Claim> {
        self.buffers().map(|used| used.buffer.claim(used.mode)).chain(self.module_claims())
    }

    pub(crate) fn touches(&self) -> SmallVec<[Touch; 8]> {
        let of_module = |Claim { key, range, mode }| Touch { space: key.index(), range, mode };
        // All native work stays in order, because libraries count on stream order for what we can't
        // see, such as their workspaces and the sequence of collectives. So do raw launches.
        let is_raw = matches!(&self.work, Work::Launch(launch) if launch.is_raw);
        let hidden = (is_raw || matches!(self.work, Work::Native(_))).then_some(Touch {
            space: Touch::LIBRARIES,
            range: 0..1,
            mode: Mode::Write,
        });
        let buffers = self.buffers().map(|used| used.buffer.touch(used.mode));
        buffers.chain(self.module_claims().map(of_module)).chain(hidden).collect()
    }

    /// Adds the parameter slots and the regions that the HAL's `Launch` borrows.
    fn add_arguments(&self, params: &mut Vec<*mut c_void>, regions: &mut Vec<Region>) {
        let Work::Launch(launch) = &self.work else { return };
        let pointer = |slot: &Slot| match slot {
            Slot::Buffer(at) => self.uses[*at].buffer.slot(),
            Slot::Value(value) => value.slot(),
        };
        let region = |(at, Use { buffer, mode, .. }): (usize, &Use)| {
            let param = launch
                .slots
                .iter()
                .position(|slot| matches!(slot, Slot::Buffer(own) if *own == at));
            Region {
                address: buffer.address(),
                bytes: buffer.len(),
                mode: *mode,
                param: param.map(|at| at as u32),
            }
        };
        params.extend(launch.slots.iter().map(pointer));
        if launch.function.context().device().info.checks_accesses {
            regions.extend(self.uses.iter().enumerate().map(region));
        }
    }

    fn work<'a>(&self, launch: Option<&'a hal::Launch<'a>>) -> hal::Work<'a> {
        let (address, bytes) =
            (|at: usize| self.uses[at].buffer.address(), || self.uses[0].buffer.len());
        hal::Work::Command(match (&self.work, launch) {
            (_, Some(launch)) => Command::Launch(launch),
            (Work::Copy, _) => Command::Copy { dst: address(0), src: address(1), bytes: bytes() },
            (&Work::CopyRows { dst_pitch, src_pitch, width, height }, _) => Command::CopyRows {
                dst: Rows { address: address(0), pitch: dst_pitch },
                src: Rows { address: address(1), pitch: src_pitch },
                width,
                height,
            },
            (&Work::Fill(pattern), _) => {
                Command::Fill { dst: address(0), pattern, count: bytes() / pattern.size() }
            }
            (Work::Native(captured), _) => return hal::Work::Captured(captured.1),
            _ => return hal::Work::Join,
        })
    }
}

/// Lends each node's work in the HAL's terms.
pub(crate) fn lend<R>(nodes: &[Node], borrower: impl FnOnce(Vec<hal::Work<'_>>) -> R) -> R {
    let (mut params, mut regions) = (Vec::new(), Vec::new());
    let places = Vec::from_iter(nodes.iter().map(|node| {
        let starts = (params.len(), regions.len());
        node.add_arguments(&mut params, &mut regions);
        (starts.0..params.len(), starts.1..regions.len())
    }));
    let launches = nodes.iter().zip(places).map(|(node, places)| match &node.work {
        Work::Launch(own) if !own.grid.is_empty() => {
            let (params, regions) = (&params[places.0], &regions[places.1]);
            Some(hal::Launch {
                params,
                regions,
                is_early: own.is_early,
                ..own.grid.launch_of(&own.function)
            })
        }
        _ => None,
    });
    let launches: Vec<_> = launches.collect();
    borrower(nodes.iter().zip(&launches).map(|(node, launch)| node.work(launch.as_ref())).collect())
}
