//! One worker's checker.

use super::access::Access;
use super::asynchronous::UnderWay;
use super::barriers::Paths;
use super::describe::Target;
use super::launch::LaunchCheck;
use super::locate::Span;
use super::races::Races;
use super::stamp::{Clock, Stamp};
use crate::host::engine::{Job, Memory, Monitor, Monitors, Verdict, coordinates};
use crate::host::report::{Place, Report};
use anywarp_pool::sync::lock;
use anywarp_ptx::cpu::abi::{Mail, SITES, Warp, event};
use anywarp_ptx::ir::{self, Service};
use std::cell::Cell;
use std::collections::VecDeque;
use std::ffi::{CStr, c_char};

pub(super) struct WorkerCheck<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) launch: &'a LaunchCheck<'a>,
    pub(super) memory: Memory,
    /// Lanes to a warp.
    pub(super) lanes: usize,
    pub(super) clock: Clock,
    pub(super) races: Races,
    pub(super) paths: Paths,
    pub(super) under_way: UnderWay,
    /// The span that was last used at each place in the code. Places far apart share one.
    pub(super) sites: Box<[Span; SITES]>,
    /// What of those is so sure to be right to read that kernel code tests for it by itself.
    pub(super) free_reads: Box<[Cell<[u64; 2]>; SITES]>,
    /// The spans that were found last, and those of shared memory, whose shadows are this worker's.
    pub(super) known: VecDeque<Span>,
    pub(super) shared_spans: Vec<Span>,
    /// The warps that have let the others run before a read of unwritten memory, as bits.
    pub(super) delayed: u32,
}

impl Monitors for LaunchCheck<'_> {
    fn for_worker<'a>(&'a self, job: &'a Job<'a>, memory: Memory) -> Box<dyn Monitor + 'a> {
        let (clock, races, known, shared_spans, delayed) = Default::default();
        let (lanes, sites) =
            (self.kernel.program.lanes as usize, Box::new([Span::default(); SITES]));
        Box::new(WorkerCheck {
            job,
            launch: self,
            memory,
            lanes,
            clock,
            races,
            paths: Paths::new(),
            under_way: UnderWay::default(),
            sites,
            free_reads: Box::new([const { Cell::new([0; 2]) }; SITES]),
            known,
            shared_spans,
            delayed,
        })
    }
}

/// What clang's sanitizer says of a check.
#[repr(C)]
struct Violation {
    file: *const c_char,
    line: u32,
    column: u32,
    subject: *const TypeName,
    /// The logarithm of an alignment, in its first byte, or the type of an index.
    detail: *const TypeName,
}

#[repr(C, packed)]
struct TypeName {
    kind: u16,
    /// For an integer, the low bit says whether it is signed, and the rest is its width's logarithm.
    info: u16,
    name: [c_char; 0],
}

impl WorkerCheck<'_> {
    fn start_round(&mut self, first_serial: u32, serial: u32) {
        self.races.start_block();
        let (now, launch_start, block_start) =
            (Stamp::new(serial, 1), Stamp::new(first_serial, 0), Stamp::new(serial, 0));
        self.clock = Clock { now, barrier: now, block_start, launch_start, ..self.clock };
    }

    /// The stamp of what a lane does now.
    pub(super) fn stamp(&self, warp: &Warp, lane: usize) -> Stamp {
        Stamp(self.clock.now.0 + (warp.number as usize * self.lanes + lane) as u64)
    }

    pub(super) fn block_of(&self, stamp: Stamp) -> [u32; 3] {
        coordinates(
            stamp.serial().wrapping_sub(self.clock.launch_start.serial()).into(),
            self.job.grid,
        )
    }

    pub(super) fn thread_of(&self, stamp: Stamp) -> [u32; 3] {
        coordinates(stamp.thread() as u64, self.job.block)
    }

    pub(super) fn place(&self, place: ir::Place) -> Place {
        Place::Line(self.launch.kernel.ptx.module.describe(place))
    }

    pub(super) fn report_at(&self, by: Stamp, place: ir::Place, kind: impl Into<String>) -> Report {
        let (block, thread) = (Some(self.block_of(by)), Some(self.thread_of(by)));
        Report { place: self.place(place), block, thread, ..Report::new(kind) }
    }

    pub(super) fn report(&self, access: &Access, kind: impl Into<String>) -> Report {
        self.report_at(access.by, access.place, kind)
    }

    /// `what` needs the alignment.
    pub(super) fn misaligned(
        &self,
        warp: &Warp,
        access: &Access,
        what: &str,
        alignment: usize,
    ) -> Report {
        let target =
            match self.local(warp, access.by.thread() % self.lanes).contains(&access.address) {
                true => Target { space: "local memory", whereabouts: "a local variable".into() },
                false => self.describe(&Access { bytes: 0, ..*access }),
            };
        let excess = access.address % alignment;
        self.report(access, format!("misaligned access to {}", target.space))
            .note(target.whereabouts)
            .note(format!("{what} needs a multiple of {alignment}, and this is {excess} past one"))
    }
}

impl Monitor for WorkerCheck<'_> {
    fn free_reads(&self) -> usize {
        self.free_reads.as_ptr() as usize
    }

    fn start_block(&mut self, block: u64) {
        self.start_round(
            self.launch.first_serial,
            self.launch.first_serial.wrapping_add(block as u32),
        );
        self.under_way.abandon();
        self.paths.start_block(self.job.threads_per_block());
        (self.clock.shared_start, self.delayed) = (self.clock.block_start, 0);
    }

    fn hear(&mut self, warp: &Warp, mail: &Mail, event: u32) -> Result<(), Verdict> {
        match event & 255 {
            event::MEETING => self.meet(warp, mail)?,
            kind @ (event::FENCE | event::BLOCK_FENCE) => self.fence(kind == event::FENCE),
            kind @ (event::BARRIER | event::CALL | event::RETURN) => {
                self.paths.note(warp, warp.number as usize * self.lanes, kind)
            }
            event::COPY..=event::ATTACH => self.note_copies(warp, mail, event),
            event::PHASE => self.end_phase(warp, mail),
            event::POLL => self.note_poll(warp, mail)?,
            event::MATRIX => self.check_matrix(warp, mail)?,
            _ => self.access(warp, mail, event)?,
        }
        Ok(())
    }

    /// One for only some of the warps is taken to order them all, which may hide a race.
    fn pass_barrier(&mut self, warps: &[(u32, u64)]) -> Result<(), Box<Report>> {
        (self.clock.barrier, self.delayed) = (self.fresh_time(), 0);
        self.require_one_barrier(warps)
    }

    /// After a grid barrier the blocks get new serial numbers, as in a new launch.
    fn pass_grid_barrier(&mut self) {
        let renumber = |stamp: Stamp| stamp.serial().wrapping_add(self.job.blocks as u32);
        self.start_round(renumber(self.clock.launch_start), renumber(self.clock.block_start));
    }

    fn forget(&mut self, address: usize) {
        self.known.retain(|span| span.base != address);
    }

    fn can_read(&mut self, warp: &Warp, lane: usize, address: usize) -> bool {
        self.local(warp, lane).contains(&address) || self.span_at(address).is_some()
    }

    unsafe fn explain(
        &self,
        warp: &Warp,
        lane: usize,
        fault: Service,
        [check, value]: [usize; 2],
    ) -> Report {
        let (check, by) = (check as *const Violation, self.stamp(warp, lane));
        // SAFETY: the sanitizer has passed one of the module's variables, which leads to others. A check
        // of an alignment has a byte for its detail, and one of an index a pointer.
        unsafe {
            let name = CStr::from_ptr((&raw const (*(*check).subject).name).cast())
                .to_string_lossy()
                .replace('\'', "`");
            if fault == Service::Misaligned {
                let access =
                    Access { kind: event::READ, address: value, bytes: 0, by, place: warp.place };
                let alignment = 1 << *(&raw const (*check).detail).cast::<u8>();
                return self.misaligned(warp, &access, &name, alignment);
            }
            let info = (*(*check).detail).info;
            let unused = if info & 1 == 1 { 64u32.saturating_sub(1 << (info >> 1)) } else { 0 };
            let index = (value << unused) as i64 >> unused;
            self.report_at(by, warp.place, "out-of-bounds index")
                .note(format!("index {index} of an array of type {name}"))
        }
    }
}

impl Drop for WorkerCheck<'_> {
    fn drop(&mut self) {
        self.under_way.abandon();
        lock(&self.launch.shadows).note_serial(self.clock.now.serial());
    }
}
