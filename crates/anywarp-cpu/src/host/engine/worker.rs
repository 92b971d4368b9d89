//! A system thread's part in a launch: it claims blocks and runs each to its end.

use super::arena::{Arena, STACK_BYTES};
use super::block::{Next, Scheduler};
use super::job::{Job, coordinates};
use super::monitor::Monitor;
use super::polling::Polling;
use super::services;
use super::signal::{self, Caught, Kind, Watch};
use crate::host::abi::engine::{self as abi, Failure, Frame, State, service};
use crate::host::report::{Place, Report, Xyz};
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char};
use std::io;

/// Why a block ended early: its own fault, or `None` if the context had failed elsewhere.
type Stop = Option<Box<Report>>;

struct Worker {
    arena: Arena,
    scheduler: Scheduler,
}

thread_local! {
    static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) };
}

/// Runs blocks of `job` on this thread while there are any and `go_on` holds.
pub(crate) fn work(job: &Job<'_>, go_on: &dyn Fn() -> bool) {
    if job.unclaimed() == 0 {
        return;
    }
    let outcome = WORKER.with_borrow_mut(|slot| {
        let worker = match slot {
            Some(worker) => worker,
            None => slot.insert(Worker::new().map_err(no_resources)?),
        };
        worker.work(job, go_on)
    });
    if let Err(Some(report)) = outcome {
        job.fail(*report);
    }
}

fn no_resources(error: io::Error) -> Stop {
    let report = Report::new("lack of system resources")
        .note(format!("can't get a block its thread and stacks: {error}"))
        .note("use fewer threads, or raise the limits on threads and address space");
    Some(report.into())
}

impl Worker {
    fn new() -> io::Result<Self> {
        let arena = Arena::new()?;
        // SAFETY: the stack is part of the arena, and `drop` releases it first.
        unsafe { signal::prepare_thread(arena.signal_stack()) };
        Ok(Self { arena, scheduler: Scheduler::new() })
    }

    fn work(&mut self, job: &Job<'_>, go_on: &dyn Fn() -> bool) -> Result<(), Stop> {
        let fibers = job.function.entry.fibers != 0;
        self.start_launch(job, if fibers { job.threads_per_block() } else { 1 })?;
        let (state, stacks) = (self.arena.state(), self.arena.stacks());
        let watch = Watch { job, state, stacks, caught: Cell::new(None) };
        let monitor = job.monitors.map(|monitors| monitors.for_worker(job, &self.arena));
        let batches = !fibers && monitor.is_none();
        let mut run = Run { job, scheduler: &mut self.scheduler, watch: &watch, monitor };
        watch.during(|| {
            while let Some(mut blocks) = job.claim() {
                while !blocks.is_empty() {
                    let block = coordinates(blocks.start, job.grid);
                    let rest_of_row = u64::from(job.grid[0] - block[0]);
                    let count =
                        if batches { rest_of_row.min(blocks.end - blocks.start) } else { 1 };
                    if let Some(monitor) = &mut run.monitor {
                        monitor.start_block(blocks.start);
                    }
                    run.blocks(block, count as u32)?;
                    blocks.start += count;
                }
                if !go_on() {
                    break;
                }
            }
            Ok(())
        })
    }

    fn start_launch(&mut self, job: &Job<'_>, fibers: usize) -> Result<(), Stop> {
        self.arena.grow(fibers).map_err(no_resources)?;
        // SAFETY: the state is this thread's, and no kernel code is running.
        let state = unsafe { &mut *self.arena.state() };
        state.grid_dim = job.grid;
        state.block_dim = job.block;
        state.params = job.params.as_ptr().cast();
        state.failed.message = std::ptr::null();
        state.asked.what = service::NONE;
        job.function.module.skip_shared_constructors(job.function.entry.version);

        let ip = job.function.entry.start as usize;
        let [x, y, z] = job.block.map(|n| n as u16);
        let threads = (0..z).flat_map(|z| (0..y).flat_map(move |y| (0..x).map(move |x| [x, y, z])));
        let frames = threads.take(fibers).enumerate().map(|(id, thread)| Frame {
            ip,
            sp: self.arena.stack_top(id),
            bp: 0,
            id: id as u16,
            thread,
        });
        let has_paths = job.function.entry.version > abi::OLDEST_VERSION;
        self.scheduler.start_launch(job.context.info.warp_size as usize, has_paths, frames);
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
    watch: &'a Watch<'a>,
    monitor: Option<Box<dyn Monitor + 'a>>,
}

impl Run<'_> {
    /// Runs `count` blocks of a row: always one, unless the kernel runs as a loop.
    fn blocks(&mut self, first: [u32; 3], count: u32) -> Result<(), Stop> {
        let job = self.job;
        // SAFETY: the state is this thread's, and the reference is renewed after each pass.
        let mut state = unsafe { &mut *self.watch.state };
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
            state = unsafe { &mut *self.watch.state };
            if !state.failed.message.is_null() {
                return Err(Some(failure(&state.failed).into()));
            }
            if let Some(mut caught) = self.watch.caught.get() {
                caught.thread =
                    caught.thread.or(self.monitor.as_ref().map(|monitor| monitor.thread()));
                return Err(Some(signal(caught, (count == 1).then_some(first)).into()));
            }
            let next = self.scheduler.next(state, |warp, lanes, is_whole| {
                if let Some(monitor) = &mut self.monitor {
                    monitor.pass_warp_barrier(warp, lanes, is_whole);
                }
            });
            match next {
                Next::Finished => break,
                Next::Poll => {
                    let changes = &state.changes[..job.threads_per_block()];
                    polling.note_pass(job, changes).map_err(no_resources)?;
                }
                _ if job.function.entry.fibers == 0 => return Err(unexpected_wait()),
                Next::Run => {}
                Next::Barrier => {
                    if let Some(monitor) = &mut self.monitor {
                        monitor.pass_barrier(self.scheduler.runnable())?;
                    }
                }
                Next::GridBarrier => self.wait_for_grid(state)?,
                Next::Deadlock { waiter, absent } => {
                    return Err(Some(self.deadlock(state, waiter, absent).into()));
                }
            }
            if job.context.has_failed() {
                return Err(None);
            }
        }
        if let Some(barrier) = &job.barrier {
            (0..count).for_each(|_| barrier.leave());
        }
        Ok(())
    }

    /// Runs each runnable thread until it stops, and serves the requests that they make meanwhile.
    fn pass(&mut self, mut next: *mut Frame) -> Result<(), Stop> {
        let (job, state) = (self.job, self.watch.state);
        loop {
            // SAFETY: the frames are this kernel's threads, and `Job::run`'s caller vouched for the
            // kernel. When the call returns its code has stopped, and only this thread uses the
            // state.
            let request = unsafe {
                (job.function.entry.pass)(state, next);
                (*state).asked
            };
            if request.what == service::NONE || self.watch.caught.get().is_some() {
                return Ok(self.monitor.as_mut().map_or(Ok(()), |monitor| monitor.end_pass())?);
            }
            let answer = match &mut self.monitor {
                // SAFETY: such a request has the address of a question, on its caller's stack.
                Some(monitor) if request.what == service::CHECK => unsafe {
                    monitor.answer(request.address).map(|()| Some(0))?
                },
                // SAFETY: `printf` has just written the text, on its caller's stack.
                _ => unsafe { services::serve(job, &request) },
            };
            let Some(answer) = answer else { return Err(Some(self.bad_free(&request).into())) };
            if let Some(monitor) =
                self.monitor.as_mut().filter(|_| request.what == service::RELEASE)
            {
                monitor.forget(request.address);
            }
            // SAFETY: the state is this thread's, and kernel code stays stopped until the next call
            // of `pass`.
            unsafe { (*state).asked.address = answer };
            next = request.caller;
        }
    }

    fn bad_free(&self, request: &abi::Request) -> Report {
        let place = Place::Code(request.instruction.wrapping_sub(1));
        let (block, thread) =
            self.monitor.as_ref().map(|monitor| (monitor.block(), monitor.thread())).unzip();
        Report { place, block, thread, ..Report::new("`free` of memory that no kernel allocated") }
    }

    fn wait_for_grid(&mut self, state: &State) -> Result<(), Stop> {
        let Some(barrier) = &self.job.barrier else {
            let report = self.at_thread(
                state,
                self.scheduler.runnable()[0].id.into(),
                "grid-wide barrier without a cooperative launch",
            );
            return Err(Some(report.note("launch the kernel cooperatively").into()));
        };
        self.job.add_worker().map_err(no_resources)?;
        barrier.wait(|| self.job.context.has_failed());
        if let Some(monitor) = &mut self.monitor {
            monitor.pass_grid_barrier();
        }
        Ok(())
    }

    fn deadlock(&self, state: &State, waiter: usize, absent: usize) -> Report {
        let other = Xyz(coordinates(absent as u64, self.job.block));
        self.at_thread(state, waiter, "deadlock").note_at(
            format!("it waits for thread {other}, which waits at another barrier or warp call"),
            Place::Code(self.scheduler.stopped_at(absent)),
        )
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
        Kind::BadAddress(address) => Report::new(format!("invalid address {address:#x}")),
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
