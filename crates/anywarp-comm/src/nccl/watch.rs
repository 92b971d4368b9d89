//! The two threads that watch a communicator. One asks the driver what has completed. The other
//! enforces the deadline and ends the communicator; it never asks the driver anything first, since
//! that can wait behind a launch into a stream that a stuck operation has let fill up.

use super::exit::{self, Hold, STOP_TIMEOUT};
use super::table::{IN_PROGRESS, SUCCESS, Table};
use crate::engine::Health;
use crate::lock;
use anywarp::{Error, ErrorKind, Result};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub(super) const LATE: &str = "an operation across ranks has not completed";
const TICK: Duration = Duration::from_millis(10);
/// The most operations under way at once. After an abort each queued operation still spins for a
/// while before it gives up, and the error reaches a thread that waits for the stream only behind
/// them all.
const MAX_PENDING: usize = 64;

pub(super) struct Link {
    pub(super) table: &'static Table,
    pub(super) health: Arc<Health>,
    /// Held across calls into the library, and never across one that waits for the device.
    pub(super) comm: Mutex<usize>,
    /// Never held across a call into the library or the driver.
    progress: Mutex<Progress>,
    /// Held by whoever queries or destroys the events.
    polling: Mutex<()>,
}

#[derive(Default)]
struct Progress {
    /// An event behind each operation that is under way, and when that was submitted.
    pending: VecDeque<(usize, Instant)>,
    spare: Vec<usize>,
    /// When an operation was last seen to have completed.
    advanced: Option<Instant>,
    /// When the operation that a graph is running began.
    replay: Option<Instant>,
    was_recorded: bool,
    /// A call was given up on, and the library's thread may yet enqueue it.
    has_abandoned_call: bool,
    /// Nothing more can be submitted.
    is_dropped: bool,
    /// Holds off the process's exit from the drop until the communicator has ended, since other
    /// ranks may need what this one still has to send.
    closing: Option<Hold>,
    has_ended: bool,
}

impl Progress {
    fn waiting_since(&self) -> Option<Instant> {
        let first = self.pending.front().and_then(|&(_, since)| self.advanced.max(Some(since)));
        first.into_iter().chain(self.replay).min()
    }
}

/// Held by the communicator, and by each graph that has recorded it.
pub(super) struct Owner(pub(super) Arc<Link>);

impl Drop for Owner {
    fn drop(&mut self) {
        let mut progress = lock(&self.0.progress);
        progress.is_dropped = true;
        // A graph's share can be dropped during the exit, when the watchers have already left.
        progress.closing = Hold::unless_exiting().filter(|_| !progress.has_ended);
    }
}

impl Link {
    pub(super) fn watch(table: &'static Table, comm: usize, health: Arc<Health>) -> Result<Owner> {
        exit::install_handler();
        let (comm, progress) = (Mutex::new(comm), Mutex::default());
        let owner =
            Owner(Arc::new(Self { table, health, comm, progress, polling: Mutex::default() }));
        for tick in [Self::enforce, Self::poll] {
            let (link, thread) = (owner.0.clone(), std::thread::Builder::new());
            thread.name("anywarp-comm".into()).spawn(move || link.repeat(tick)).map_err(|why| {
                Error::custom(ErrorKind::Unavailable, format!("can't start a thread: {why}"))
            })?;
        }
        Ok(owner)
    }

    /// Waits until another operation may be enqueued.
    pub(super) fn await_room(&self) -> Result<()> {
        while lock(&self.progress).pending.len() >= MAX_PENDING {
            self.health.check()?;
            std::thread::sleep(Duration::from_micros(20));
            self.poll();
        }
        Ok(())
    }

    /// Starts timing the operation that was just enqueued against the deadline.
    ///
    /// # Safety
    /// The stream is alive, and its context current.
    pub(super) unsafe fn expect_completion(&self, stream: usize) -> Result<()> {
        // Recording an event blocks while the stream is full, so the entry is queued first, with no
        // event, and the deadline covers that wait too.
        let mut event = {
            let mut progress = lock(&self.progress);
            progress.pending.push_back((0, Instant::now()));
            progress.spare.pop().unwrap_or(0)
        };
        // SAFETY: the caller promises a live stream whose context is current. The event is 0, or a
        // spare one that nobody else has.
        if !unsafe { (self.table.record)(&mut event, stream) } {
            let message = "an operation across ranks can't be watched: recording an event failed";
            return Err(self.health.fail(Error::custom(ErrorKind::Driver, message)));
        }
        lock(&self.progress).pending.back_mut().into_iter().for_each(|last| last.0 = event);
        Ok(())
    }

    pub(super) fn note_recording(&self) {
        lock(&self.progress).was_recorded = true;
    }

    pub(super) fn note_abandoned_call(&self) {
        lock(&self.progress).has_abandoned_call = true;
    }

    pub(super) fn begin_replay(&self) {
        lock(&self.progress).replay = Some(Instant::now());
        if let Err(error) = self.health.check() {
            // The user may have made the context usable again, and this replay can't work.
            drop(self.health.context().suspend(error));
        }
    }

    pub(super) fn end_replay(&self) {
        let mut progress = lock(&self.progress);
        (progress.replay, progress.advanced) = (None, Some(Instant::now()));
    }

    /// Waits until the library can touch no buffer but through work that is in a stream.
    pub(super) fn await_end(&self) -> Result<()> {
        // The library can't end while a graph holds its operations, and a suspended context
        // releases no graph. So if it was recorded, it is enough that no abandoned call can still
        // enqueue work.
        let is_safe = || {
            let progress = lock(&self.progress);
            progress.has_ended || progress.was_recorded && !progress.has_abandoned_call
        };
        if exit::wait_until(is_safe) {
            return Ok(());
        }
        let name = self.table.name;
        let message = format!(
            "{name} has not stopped within {STOP_TIMEOUT:?}, so the context stays unusable"
        );
        Err(Error::custom(ErrorKind::Driver, message))
    }

    /// Calls `tick` until it returns true, or the process exits.
    fn repeat(&self, tick: fn(&Self) -> bool) {
        let is_closing = || lock(&self.progress).closing.is_some().then(Hold::new);
        while Hold::unless_exiting().or_else(is_closing).is_some_and(|_hold| !tick(self)) {
            std::thread::sleep(TICK);
        }
    }

    /// Returns whether the communicator has ended.
    fn enforce(&self) -> bool {
        let (is_dropped, waiting_since) = {
            let progress = lock(&self.progress);
            (progress.is_dropped, progress.waiting_since())
        };
        if waiting_since.is_some_and(|since| since.elapsed() > self.health.deadline()) {
            self.health.fail(self.health.late(LATE));
        }
        // With nothing under way, a rank that has gone may just have finished first.
        if let (Some(_), Ok(comm)) = (waiting_since, self.comm.try_lock()) {
            // SAFETY: only this thread ends the communicator, and it has the lock.
            match unsafe { (self.table.status)(*comm) } {
                SUCCESS | IN_PROGRESS => {}
                status => _ = self.health.fail(self.table.error(status, "during an operation")),
            }
        }
        let end = match self.health.check() {
            Err(_) => self.table.abort,
            Ok(()) if is_dropped && waiting_since.is_none() => self.table.destroy,
            Ok(()) => return false,
        };
        let comm = *lock(&self.comm);
        // SAFETY: nobody uses the communicator again. Either it has failed, which `enqueue` checks
        // once it has the lock, or its last owner has been dropped.
        unsafe { end(comm) };
        let mut progress = lock(&self.progress);
        (progress.has_ended, progress.closing) = (true, None);
        true
    }

    /// Forgets the operations that have completed. Returns whether the communicator has ended.
    fn poll(&self) -> bool {
        let _alone = lock(&self.polling);
        let first = || lock(&self.progress).pending.front().map(|&(event, _)| event);
        // SAFETY: the event is alive, since events leave the queue only under `polling`, held here.
        let is_over = |&event: &usize| event != 0 && !unsafe { (self.table.is_pending)(event) };
        while let Some(event) = first().filter(is_over) {
            let mut progress = lock(&self.progress);
            progress.pending.pop_front();
            progress.spare.push(event);
            progress.advanced = Some(Instant::now());
        }
        let events: Vec<_> = match &mut *lock(&self.progress) {
            Progress { has_ended: false, .. } => return false,
            Progress { pending, spare, .. } => {
                pending.drain(..).map(|(event, _)| event).chain(spare.drain(..)).collect()
            }
        };
        for event in events.into_iter().filter(|&event| event != 0) {
            // SAFETY: it is ours, and nobody else has it.
            unsafe { (self.table.destroy_event)(event) };
        }
        true
    }
}
