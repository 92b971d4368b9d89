//! One worker's checker: it advances the block and pass numbers that stamps are made of, and
//! answers what kernel code asks.

use super::launch::LaunchCheck;
use super::races::Races;
use crate::host::abi::check::{Own, Question, Request, Span, Stamp};
use crate::host::abi::engine::Frame;
use crate::host::engine::{Arena, Monitor, Monitors};
use crate::host::engine::{Job, coordinates};
use crate::host::report::{Place, Report, Xyz};
use anywarp_pool::sync::lock;
use std::ffi::CStr;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(super) struct WorkerCheck<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) launch: &'a LaunchCheck<'a>,
    pub(super) arena: &'a Arena,
    pub(super) races: Races,
    /// The spans of shared memory that this worker has given a shadow.
    pub(super) shared_spans: Vec<Span>,
    spans_found: usize,
}

impl Monitors for LaunchCheck<'_> {
    fn for_worker<'a>(&'a self, job: &'a Job<'a>, arena: &'a Arena) -> Box<dyn Monitor + 'a> {
        Box::new(WorkerCheck::new(job, self, arena))
    }
}

impl<'a> WorkerCheck<'a> {
    fn new(job: &'a Job<'a>, launch: &'a LaunchCheck<'a>, arena: &'a Arena) -> Self {
        // SAFETY: the checker's memory is this thread's, and zeros are a valid value. `drop`
        // removes the writer.
        unsafe {
            arena.checker().write_bytes(0, 1);
            (*arena.checker()).own.fibers = launch.kernel.entry.fibers;
            launch.add_writer(&raw const (*arena.checker()).writing);
        }
        let races = Races::default();
        Self { job, launch, arena, races, shared_spans: Vec::new(), spans_found: 0 }
    }

    pub(super) fn checker(&self) -> &Own {
        // SAFETY: the memory is this thread's, and kernel code is stopped while this code runs.
        unsafe { &(*self.arena.checker()).own }
    }

    pub(super) fn checker_mut(&mut self) -> &mut Own {
        // SAFETY: kernel code is stopped, and other workers read only `writing`, which is outside
        // it.
        unsafe { &mut (*self.arena.checker()).own }
    }

    pub(super) fn writing(&self) -> &AtomicUsize {
        // SAFETY: the arena outlives this, and all Rust code uses the field through `&`.
        unsafe { &(*self.arena.checker()).writing }
    }

    fn start_round(&mut self, first_serial: u32, serial: u32) {
        self.races.start_block();
        let checker = self.checker_mut();
        checker.launch_start = Stamp::new(first_serial, 0);
        checker.block_start = Stamp::new(serial, 0);
        checker.now = Stamp::new(serial, 1);
        checker.barrier = checker.now;
        checker.acquired = 0;
    }

    fn divergence(&self, first: &Frame, other: &Frame) -> Report {
        let module = &self.launch.kernel.module;
        let [mine, theirs] = [first, other].map(|frame| module.source_lines(frame.ip - 1));
        // If both are in one function, the calls that led there are what differs.
        let depth = mine.iter().zip(theirs.iter()).take_while(|(a, b)| a == b).count();
        let place =
            |lines: &[String]| lines.get(depth).cloned().map_or(Place::Unknown, Place::Line);
        let thread = |frame: &Frame| coordinates(frame.id.into(), self.job.block);
        let note = format!("thread {} waits at another barrier", Xyz(thread(other)));
        let report = Report {
            place: place(&mine),
            block: Some(self.block()),
            thread: Some(thread(first)),
            ..Report::new("divergent barriers")
        };
        report.note_at(note, place(&theirs))
    }

    pub(super) fn block_of(&self, stamp: Stamp) -> [u32; 3] {
        let index = stamp.serial().wrapping_sub(self.checker().launch_start.serial());
        coordinates(index.into(), self.job.grid)
    }

    pub(super) fn thread_of(&self, stamp: Stamp) -> [u32; 3] {
        coordinates(stamp.thread() as u64, self.job.block)
    }

    /// A report about the access that the thread `by` asked about.
    pub(super) fn report_by(&self, by: Stamp, question: &Question, kind: String) -> Report {
        Report {
            place: Place::Code(question.instruction.wrapping_sub(1)),
            block: Some(self.block_of(by)),
            thread: Some(self.thread_of(by)),
            ..Report::new(kind)
        }
    }

    pub(super) fn report(&self, question: &Question, kind: impl Into<String>) -> Report {
        self.report_by(self.checker().me, question, kind.into())
    }

    pub(super) fn no_memory(&self, question: &Question, error: &io::Error) -> Report {
        let note = format!("the checker needs four times a buffer's size to watch it: {error}");
        self.report(question, "lack of memory").note(note)
    }
}

impl Monitor for WorkerCheck<'_> {
    fn start_block(&mut self, block: u64) {
        let serial = self.launch.first_serial.wrapping_add(block as u32);
        self.start_round(self.launch.first_serial, serial);
        let checker = self.checker_mut();
        checker.shared_start = checker.block_start;
    }

    /// After a grid barrier the blocks get new serial numbers, as in a new launch.
    fn pass_grid_barrier(&mut self) {
        let renumber = |stamp: Stamp| stamp.serial().wrapping_add(self.job.blocks as u32);
        let checker = self.checker();
        self.start_round(renumber(checker.launch_start), renumber(checker.block_start));
    }

    fn end_pass(&mut self) -> Result<(), Box<Report>> {
        self.settle_writes()?;
        self.writing().store(0, Relaxed);
        let checker = self.checker_mut();
        let pass = (checker.now.pass() + 1).min(Stamp::LAST_PASS);
        checker.now = Stamp::new(checker.now.serial(), pass);
        Ok(())
    }

    /// Also checks that every thread passed the same barrier.
    fn pass_barrier(&mut self, threads: &[Frame]) -> Result<(), Box<Report>> {
        let checker = self.checker_mut();
        checker.barrier = checker.now;
        let Some(first) = threads.first() else { return Ok(()) };
        let (lines, module) = (&self.checker().barrier_lines, &self.launch.kernel.module);
        let mut alike = first.ip;
        for other in threads {
            // The compiler may copy a barrier, so two addresses may be one place in the source.
            if lines[other.id as usize] != lines[first.id as usize]
                || other.ip != alike
                    && module.source_lines(other.ip - 1) != module.source_lines(first.ip - 1)
            {
                return Err(self.divergence(first, other).into());
            }
            alike = other.ip;
        }
        Ok(())
    }

    fn block(&self) -> [u32; 3] {
        self.block_of(self.checker().now)
    }

    fn thread(&self) -> [u32; 3] {
        self.thread_of(self.checker().me)
    }

    unsafe fn answer(&mut self, question: usize) -> Result<(), Box<Report>> {
        // SAFETY: the caller passes the address of a question that kernel code has just asked. That
        // is on the stack of a thread that stays stopped until this returns.
        let question = unsafe { &*(question as *const Question) };
        let type_name = || {
            // SAFETY: only `Misaligned` and `BadIndex` call this, and their `text` is the type's
            // name, a C string constant of the module.
            unsafe { CStr::from_ptr(question.text) }.to_string_lossy().replace('\'', "`")
        };
        let report = match question.about {
            Request::Locate => {
                let span = self.locate(question)?;
                let slot = self.spans_found;
                self.spans_found += 1;
                let checker = self.checker_mut();
                checker.answer = span;
                checker.spans[slot % checker.spans.len()] = span;
                return Ok(());
            }
            Request::WriteConflict | Request::ReadConflict => return self.conflict(question),
            Request::Fence => {
                self.fence(question.value != 0);
                return Ok(());
            }
            Request::OutsideMask => {
                self.report(question, "warp call by a lane outside its own mask").note(format!(
                    "the mask is {:#x}; only its lanes may make the call",
                    question.value
                ))
            }
            Request::Uninitialised => self
                .report(question, "read of uninitialised shared memory")
                .note(self.describe(question).whereabouts),
            Request::Misaligned => {
                let target = self.describe(question);
                let (name, alignment) = (type_name(), question.value);
                let excess = question.address as u64 % alignment;
                self.report(question, format!("misaligned access to {}", target.space))
                    .note(target.whereabouts)
                    .note(format!(
                        "{name} needs a multiple of {alignment}, and this is {excess} past one"
                    ))
            }
            Request::BadIndex => self.report(question, "out-of-bounds index").note(format!(
                "index {} of an array of type {}",
                question.value as i64,
                type_name()
            )),
        };
        Err(report.into())
    }

    fn forget(&mut self, address: usize) {
        let checker = self.checker_mut();
        let spans = checker.sites.as_flattened_mut().iter_mut().chain(&mut checker.spans);
        spans.filter(|span| span.base == address).for_each(|span| *span = Span::default());
        let shortcuts = checker.shortcuts.as_flattened_mut().as_flattened_mut().iter_mut();
        shortcuts
            .filter(|known| known.base == address)
            .for_each(|known| *known = Default::default());
    }

    fn pass_warp_barrier(&mut self, warp: usize, lanes: u64, is_whole: bool) {
        self.order_lanes(warp, lanes, is_whole);
    }
}

impl Drop for WorkerCheck<'_> {
    fn drop(&mut self) {
        self.launch.remove_writer(self.writing());
        lock(&self.launch.shadows).note_serial(self.checker().now.serial());
    }
}
