//! Queues of work, and the one path by which work enters them.

mod across;
mod alloc;
mod bypass;
mod copy;
mod event;
mod launch;
mod native;
mod staging;
mod step;
mod submission;
mod transfer;

use crate::order::{Claim, Order, Overlap, Rules, Timeline};
use crate::recording::Recorder;
use crate::state::{Owner, Resource, State};
use crate::sync::lock;
use crate::{Context, RawDeviceBuffer, Result};
use anywarp_hal::{self as hal, Command, Mode};
pub use copy::Pitched;
pub use event::Event;
pub use native::{Access, Native};
use std::ffi::c_void;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex};
pub use submission::{Completion, Submission};
pub use transfer::Download;

/// The size of [`Rules::scratch`].
const SCRATCH: usize = 4;

/// A queue of work that a device runs in order, while the host goes on.
///
/// Across streams, reads of the same bytes run together, and a write is ordered against any other
/// access to them, as the [`ConflictPolicy`] says. Cloning is cheap and gives the same stream.
#[derive(Clone)]
pub struct Stream(Arc<StreamInner>);

struct StreamInner {
    context: Context,
    timeline: Arc<Timeline>,
    /// If the stream was lent by `record`: what takes all its work, and the real stream that
    /// allocates for it.
    recording: Option<(Arc<Recorder>, Stream)>,
    /// What to retire. The default stream has none, since its context retires it.
    resource: Mutex<Option<Resource>>,
}

impl Drop for StreamInner {
    fn drop(&mut self) {
        if let Some(resource) = lock(&self.resource).take() {
            let state = self.context.state();
            let last = state.order.finish(&self.timeline);
            let scratch = self
                .timeline
                .rules
                .scratch
                .map(|at| Resource::Memory(hal::MemoryKind::Device, at, SCRATCH));
            for resource in [resource].into_iter().chain(scratch) {
                state.retire(vec![last.clone()], resource);
            }
            self.context.0.pools.share_temporaries(&self.timeline);
        }
    }
}

/// Enqueues work on the native stream. It is called once.
pub(crate) trait Enqueue: FnMut(&dyn hal::Context, hal::Stream) -> hal::Result<()> {}

impl<F: FnMut(&dyn hal::Context, hal::Stream) -> hal::Result<()>> Enqueue for F {}

/// What a stream does with work that conflicts with another stream's unfinished access.
///
/// A wait may cover more than it must:
///
/// - Work that was submitted while the context had one stream has no events, so a wait for any of it,
///   by a stream or by the host, covers all of it. `Stream::event` marks a point exactly.
/// - A stream that nobody has waited for in its last 256 submissions records an event for every 16th
///   only, unless some stream refuses conflicts. The next wait may cover 15 more.
/// - An access that overlaps more than 32 pending ranges waits for that stream's last on the buffer.
///   Past 262,144 pending ranges on one buffer, they count as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConflictPolicy {
    /// The device waits for that access. The host doesn't.
    #[default]
    Wait,
    /// The call submits nothing and returns [`NotReady`](crate::ErrorKind::NotReady), until that
    /// access has completed.
    Refuse,
}

/// How a stream is made.
#[derive(Clone, Debug, Default)]
pub struct StreamOptions {
    priority: u32,
    policy: ConflictPolicy,
    overlap: Overlap,
}

impl StreamOptions {
    /// The lowest priority, [`ConflictPolicy::Wait`] and [`Overlap::Start`].
    pub fn new() -> Self {
        Self::default()
    }

    /// How urgent its work is: 0 is the least, and a number past the device's range is the most.
    #[must_use]
    pub fn priority(self, priority: u32) -> Self {
        Self { priority, ..self }
    }

    /// What it does about conflicts.
    #[must_use]
    pub fn on_conflict(self, policy: ConflictPolicy) -> Self {
        Self { policy, ..self }
    }

    /// How much its launches may overlap. With [`Overlap::Independent`], other libraries must enqueue on
    /// it through [`Stream::submit`].
    #[must_use]
    pub fn overlap(self, overlap: Overlap) -> Self {
        Self { overlap, ..self }
    }
}

impl Stream {
    fn new(context: &Context, timeline: Arc<Timeline>, resource: Option<Resource>) -> Self {
        Self(Arc::new(StreamInner {
            context: context.clone(),
            timeline,
            recording: None,
            resource: Mutex::new(resource),
        }))
    }

    /// A stream whose work goes to `recorder`.
    pub(crate) fn lend_to(&self, recorder: Arc<Recorder>) -> Self {
        Self(Arc::new(StreamInner {
            context: self.context().clone(),
            timeline: recorder.timeline.clone(),
            recording: Some((recorder, self.parent().unwrap_or(self).clone())),
            resource: Mutex::default(),
        }))
    }

    pub(crate) fn default_of(context: &Context) -> Self {
        Self::new(context, context.0.default_timeline().clone(), None)
    }

    pub(crate) fn create(context: &Context, options: &StreamOptions) -> Result<Self> {
        let &StreamOptions { priority, policy, overlap } = options;
        let state = context.state();
        let scratch = (overlap == Overlap::Independent)
            .then(|| state.call(|backend| backend.alloc(hal::MemoryKind::Device, SCRATCH)))
            .transpose()?;
        let native = state.call(|backend| backend.create_stream(priority)).inspect_err(|_| {
            let unused = scratch.map(|at| Resource::Memory(hal::MemoryKind::Device, at, SCRATCH));
            unused.into_iter().for_each(|resource| state.retire(Vec::new(), resource));
        })?;
        Ok(Self::adopt(
            context,
            native,
            Rules { refuses: policy == ConflictPolicy::Refuse, overlap, scratch },
            None,
        ))
    }

    fn adopt(context: &Context, native: hal::Stream, rules: Rules, lender: Option<Owner>) -> Self {
        let timeline = context.state().open_stream(native, rules);
        Self::new(context, timeline.clone(), Some(Resource::Stream(timeline, lender)))
    }

    /// Borrows a native stream, such as a `CUstream`. `owner` is dropped once this stream is, and
    /// the work submitted through it has completed. The per-thread stream's handle is refused.
    ///
    /// # Safety
    /// `raw` is a stream of the context's driver. It stays alive until `owner` is dropped, and is
    /// not being captured into a graph while this one is used.
    pub unsafe fn from_raw(
        context: &Context,
        raw: *mut c_void,
        policy: ConflictPolicy,
        owner: impl Send + 'static,
    ) -> Result<Self> {
        let native = hal::Stream(raw as usize);
        // SAFETY: the caller promises that `raw` is a live stream of this driver. The call itself
        // checks that it is of this context.
        context.state().call(|backend| unsafe { backend.check_stream(native) })?;
        let rules = Rules { refuses: policy == ConflictPolicy::Refuse, ..Rules::default() };
        Ok(Self::adopt(context, native, rules, Some(Box::new(owner))))
    }

    /// The native stream, such as a `CUstream`. It stays alive as long as this one, and must not be
    /// destroyed. Work enqueued on it directly is not tracked; [`submit`](Self::submit)'s is.
    ///
    /// What a [step](Self::step) holds back is enqueued first.
    pub fn as_raw(&self) -> *mut c_void {
        if self.timeline().holds_back() && crate::process::check().is_ok() {
            // A failure is a fault, which the next call reports.
            let _ = self.state().order.hasten(self.timeline());
        }
        self.native_handle()
    }

    fn native_handle(&self) -> *mut c_void {
        self.timeline().native.0 as *mut c_void
    }

    /// A number that no other stream of its context has, or ever will.
    pub fn id(&self) -> u64 {
        self.timeline().id
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// What it does about conflicts.
    pub fn conflict_policy(&self) -> ConflictPolicy {
        if self.timeline().rules.refuses { ConflictPolicy::Refuse } else { ConflictPolicy::Wait }
    }

    /// Whether it was lent by [`record`](Self::record), and so runs nothing.
    pub fn is_recording(&self) -> bool {
        self.0.recording.is_some()
    }

    /// Blocks until all its work has completed.
    pub fn synchronize(&self) -> Result<()> {
        self.enter("synchronize")?.hasten(self.timeline())?;
        let (timeline, submitted) = (self.timeline(), self.timeline().submitted());
        // SAFETY: the stream is alive while `self` is.
        self.state().call(|backend| unsafe { backend.sync_stream(timeline.native) })?;
        timeline.advance(submitted);
        Ok(())
    }

    /// The token for all that has been submitted so far.
    pub fn last_submission(&self) -> Submission {
        Submission { stream: self.clone(), number: self.timeline().numbered() }
    }

    #[inline]
    pub(crate) fn state(&self) -> &Arc<State> {
        self.context().state()
    }

    pub(crate) fn timeline(&self) -> &Arc<Timeline> {
        &self.0.timeline
    }

    #[inline]
    pub(crate) fn recorder(&self) -> Option<&Recorder> {
        self.0.recording.as_ref().map(|(recorder, _)| &**recorder)
    }

    /// The real stream behind one that is recording.
    #[inline]
    pub(crate) fn parent(&self) -> Option<&Self> {
        self.0.recording.as_ref().map(|(_, parent)| parent)
    }

    /// Fails if the device can't be used now, or the stream is recording and so can't do `call`.
    #[inline]
    pub(crate) fn enter(&self, call: &str) -> Result<&Order> {
        match self.recorder() {
            Some(recorder) => Err(recorder.refusal(call)),
            None => self.state().enter(),
        }
    }

    #[inline]
    pub(crate) fn token(&self, number: Result<u64>) -> Result<Submission> {
        number.map(|number| Submission { stream: self.clone(), number })
    }

    /// Leases `claims` under the stream's policy, and has `work` enqueue what uses them.
    pub(crate) fn enqueue(&self, claims: &[Claim], mut work: impl Enqueue) -> Result<Submission> {
        self.enqueue_as(self.conflict_policy(), claims, &mut work)
    }

    /// Like `enqueue`, with a given policy. It isn't generic, so that it is compiled once.
    pub(crate) fn enqueue_as(
        &self,
        policy: ConflictPolicy,
        claims: &[Claim],
        work: &mut dyn Enqueue,
    ) -> Result<Submission> {
        self.token(self.enqueue_numbered(policy, claims, work))
    }

    /// Like `enqueue_as`, inlined for hot paths such as a library's call. It returns only the submission's
    /// number, since a token would cost a clone of the stream's `Arc`.
    #[inline(always)]
    fn enqueue_numbered(
        &self,
        policy: ConflictPolicy,
        claims: &[Claim],
        work: impl FnOnce(&dyn hal::Context, hal::Stream) -> hal::Result<()>,
    ) -> Result<u64> {
        let order = self.enter("submit this")?;
        let refuse = policy == ConflictPolicy::Refuse;
        Ok(order.submit(self.timeline(), claims, refuse, |stream| work(&*order.backend, stream))?)
    }

    /// Submits copies and fills as one step, or records them.
    ///
    /// # Safety
    /// Each command's source and destination lie in one of `buffers`, which are of this context and
    /// not empty. Only those with `Mode::Write` are written, with valid values.
    #[inline]
    pub(crate) unsafe fn execute<'a, const N: usize>(
        &self,
        buffers: [(&RawDeviceBuffer, Mode); N],
        commands: impl IntoIterator<Item = Command<'a>>,
    ) -> Result<Submission> {
        let mut commands = commands.into_iter();
        if let Some(recorder) = self.recorder() {
            return self.token(recorder.commands(&buffers, &mut commands));
        }
        let claims = buffers.map(|(buffer, mode)| buffer.claim(mode));
        if self.timeline().is_stepping() {
            // SAFETY: the claims cover the commands, which write valid values.
            let held = unsafe {
                self.state().enter()?.hold_commands(self.timeline(), &claims, &mut commands)
            };
            return self.token(Ok(held?));
        }
        self.enqueue(&claims, |backend, stream| {
            // SAFETY: the leases keep that memory alive and ordered until the commands complete.
            commands.try_for_each(|command| unsafe { backend.execute(stream, command) })
        })
    }

    /// Gives a new buffer its first values. While recording that also happens at once, since the
    /// buffer can be read before any replay.
    pub(crate) fn initialise(
        &self,
        mut write: impl FnMut(&Self) -> Result<Submission>,
    ) -> Result<()> {
        self.parent().map(&mut write).transpose()?;
        write(self).map(drop)
    }

    /// The token for work that turned out to be empty.
    pub(crate) fn nothing(&self) -> Result<Submission> {
        self.recorder().map_or_else(|| self.state().enter().map(drop), Recorder::enter)?;
        Ok(self.last_submission())
    }
}

impl PartialEq for Stream {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.timeline(), other.timeline())
    }
}

impl Eq for Stream {}

impl Hash for Stream {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(self.timeline()).hash(state);
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stream({:p} on {})", self.native_handle(), self.context().device().id())
    }
}
