//! A system thread's part in a launch: it claims blocks and runs each to its end.

use super::Reference;
use super::arena::{Arena, STACK_BYTES};
use super::block::{Next, Scheduler};
use crate::host::abi::engine::{self as abi, Failure, Frame, State, service};
use crate::host::engine::job::{Job, Stop, coordinates, no_resources};
use crate::host::engine::polling::Polling;
use crate::host::engine::regrouping::Regrouping;
use crate::host::engine::services;
use crate::host::engine::signal::{self, Caught, Kind, Recovery, Watch};
use crate::host::module::ObjectKernel;
use crate::host::report::{Place, Report};
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char};
use std::io;

struct Worker {
    arena: Arena,
    scheduler: Scheduler,
}

thread_local! {
    static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) };
}

pub(super) fn work(
    engine: &Reference<'_>,
    job: &Job<'_>,
    go_on: &dyn Fn() -> bool,
) -> Result<(), Stop> {
    WORKER.with_borrow_mut(|slot| {
        let worker = match slot {
            Some(worker) => worker,
            None => slot.insert(Worker::new().map_err(no_resources)?),
        };
        worker.work(engine, job, go_on)
    })
}

impl Worker {
    fn new() -> io::Result<Self> {
        let arena = Arena::new()?;
        // SAFETY: the stack is part of the arena, and `drop` releases it first.
        unsafe { signal::prepare_thread(arena.signal_stack()) };
        Ok(Self { arena, scheduler: Scheduler::new() })
    }

    fn work(
        &mut self,
        engine: &Reference<'_>,
        job: &Job<'_>,
        go_on: &dyn Fn() -> bool,
    ) -> Result<(), Stop> {
        let (kernel, fibers) = (engine.kernel, engine.kernel.entry.fibers != 0);
        self.start_launch(kernel, job, if fibers { job.threads_per_block() } else { 1 })?;
        let recovery = &Recovery { kernel, state: self.arena.state(), caught: Cell::new(None) };
        let watch = Watch { job, stacks: self.arena.stacks(), recovery: Some(recovery) };
        let mut run = Run { job, scheduler: &mut self.scheduler, recovery };
        watch.during(|| job.each_row(go_on, !fibers, |_, first, count| run.blocks(first, count)))
    }

    fn start_launch(
        &mut self,
        kernel: &ObjectKernel,
        job: &Job<'_>,
        fibers: usize,
    ) -> Result<(), Stop> {
        self.arena.grow(fibers).map_err(no_resources)?;
        // SAFETY: the state is this thread's, and no kernel code is running.
        let state = unsafe { &mut *self.arena.state() };
        state.grid_dim = job.grid;
        state.block_dim = job.block;
        state.params = job.params.as_ptr().cast();
        state.failed.message = std::ptr::null();
        state.asked.what = service::NONE;
        kernel.module.skip_shared_constructors(kernel.entry.version);

        let ip = kernel.entry.start as usize;
        let [x, y, z] = job.block.map(|n| n as u16);
        let threads = (0..z).flat_map(|z| (0..y).flat_map(move |y| (0..x).map(move |x| [x, y, z])));
        let frames = threads.take(fibers).enumerate().map(|(id, thread)| Frame {
            ip,
            sp: self.arena.stack_top(id),
            bp: 0,
            id: id as u16,
            thread,
        });
        let has_paths = kernel.entry.version > abi::OLDEST_VERSION;
        let (lanes, regrouping) =
            (job.context.info.warp_size, Regrouping::new(&job.function.futile_sites));
        self.scheduler.start_launch(lanes as usize, has_paths, regrouping, frames);
        Ok(())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        signal::release_thread();
    }
}

/// A worker during one launch.
struct Run<'a> {
    job: &'a Job<'a>,
    scheduler: &'a mut Scheduler,
    recovery: &'a Recovery<'a>,
}

impl Run<'_> {
    /// Runs `count` blocks of a row: always one, unless the kernel runs as a loop.
    fn blocks(&mut self, first: [u32; 3], count: u32) -> Result<(), Stop> {
        let job = self.job;
        // SAFETY: the state is this thread's, and the reference is renewed after each pass.
        let mut state = unsafe { &mut *self.recovery.state };
        state.block = first;
        state.blocks = count;
        self.scheduler.start_block(state);
        let mut polling = Polling::default();
        loop {
            let frames = self.scheduler.pass();
            state.scheduler = frames.end;
            self.pass(frames.start)?;
            // SAFETY: kernel code has stopped, and the reference from before it ran isn't used
            // again.
            state = unsafe { &mut *self.recovery.state };
            if !state.failed.message.is_null() {
                return Err(Some(failure(&state.failed).into()));
            }
            if let Some(caught) = self.recovery.caught.get() {
                return Err(Some(signal(caught, (count == 1).then_some(first)).into()));
            }
            match self.scheduler.next(state) {
                Next::Finished => return Ok(()),
                Next::Poll => {
                    let changes = &state.changes[..job.threads_per_block()];
                    polling.note_pass(job, changes).map_err(no_resources)?;
                }
                _ if self.recovery.kernel.entry.fibers == 0 => return Err(unexpected_wait()),
                Next::Run => {}
                Next::GridBarrier => self.wait_for_grid(state)?,
                Next::Deadlock { waiter, absent } => {
                    return Err(Some(self.deadlock(state, waiter, absent).into()));
                }
            }
            if job.context.has_failed() {
                return Err(None);
            }
        }
    }

    /// Runs each runnable thread until it stops, and serves the requests that they make meanwhile.
    fn pass(&mut self, mut next: *mut Frame) -> Result<(), Stop> {
        let (job, state) = (self.job, self.recovery.state);
        loop {
            // SAFETY: the frames are this kernel's threads, and `Job::run`'s caller vouched for the
            // kernel. When the call returns its code has stopped, and only this thread uses the
            // state.
            let request = unsafe {
                (self.recovery.kernel.entry.pass)(state, next);
                (*state).asked
            };
            if request.what == service::NONE || self.recovery.caught.get().is_some() {
                return Ok(());
            }
            let abi::Request { what, address, bytes, instruction, .. } = request;
            let mut answer = 0;
            match what {
                service::ALLOCATE => answer = services::allocate(job, bytes),
                service::RELEASE if !services::free(job, address) => {
                    let place = Place::Code(instruction.wrapping_sub(1));
                    return Err(Some(Report { place, ..Report::new(services::BAD_FREE) }.into()));
                }
                service::PRINT => {
                    // SAFETY: `printf` has just written the text, on its caller's stack.
                    services::print(unsafe { std::slice::from_raw_parts(address as _, bytes) })
                }
                _ => {}
            }
            // SAFETY: the state is this thread's, and kernel code stays stopped until the next call
            // of `pass`.
            unsafe { (*state).asked.address = answer };
            next = request.caller;
        }
    }

    fn wait_for_grid(&self, state: &State) -> Result<(), Stop> {
        self.job.wait_for_grid(|kind| {
            self.at_thread(state, self.scheduler.runnable()[0].id.into(), kind)
        })
    }

    fn deadlock(&self, state: &State, waiter: usize, absent: usize) -> Report {
        let (other, place) =
            (coordinates(absent as u64, self.job.block), self.scheduler.stopped_at(absent));
        self.at_thread(state, waiter, "deadlock").waiting_for(other, Place::Code(place))
    }

    fn at_thread(&self, state: &State, thread: usize, kind: &str) -> Report {
        Report {
            place: Place::Code(self.scheduler.stopped_at(thread)),
            block: Some(state.block),
            thread: Some(coordinates(thread as u64, self.job.block)),
            ..Report::new(kind)
        }
    }
}

fn failure(failed: &Failure) -> Report {
    let text = |text: *const c_char| {
        // SAFETY: the engine passes null or a string constant of the module.
        (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned())
    };
    Report {
        kind: text(failed.message).unwrap_or_default(),
        place: text(failed.file)
            .map_or(Place::Unknown, |file| Place::Line(format!("{file}:{}", failed.line))),
        block: Some(failed.block),
        thread: Some(failed.thread),
        notes: text(failed.detail).map(|detail| (detail, Place::Unknown)).into_iter().collect(),
    }
}

fn signal(caught: Caught, block: Option<[u32; 3]>) -> Report {
    let report = match caught.kind {
        Kind::StackOverflow => Report::new("stack overflow").note(format!(
            "a thread has {} KiB of stack; bound the recursion, or move large arrays to a buffer",
            STACK_BYTES / 1024
        )),
        Kind::Division => Report::new("integer division by zero or overflow")
            .note("the reference engine can't give a GPU's result here; clang lifts this limit"),
        Kind::IllegalInstruction => Report::new("trap or illegal instruction"),
        Kind::BadAddress => unreachable!("the handler has ended the process"),
    };
    let place = Place::Code(caught.instruction);
    Report { place, block, thread: caught.thread, ..report }
}

fn unexpected_wait() -> Stop {
    let report = Report::new("unexpected barrier or warp call")
        .note("the kernel was compiled as one that has none, which is a bug in anywarp")
        .note("to work around it, call `__syncwarp()` at the start of the kernel");
    Some(report.into())
}
