//! Steps as users see them, and the reuse of libraries' calls in them. `order::steps` has the design.

use crate::order::{Call, Found};
use crate::pools::Blocks;
use crate::recording::{Recorder, Work};
use crate::state::{Owner, Resource, State};
use crate::sync::lock;
use crate::{Access, Error, Native, RawDeviceBuffer, Result, Stream, process};
use anywarp_hal as hal;
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

/// Ends a step when dropped, even by a panic.
struct Ending<'a>(&'a Stream, &'a mut Result<()>);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        if !process::is_forked() {
            let (state, timeline) = (self.0.state(), self.0.timeline());
            let (sent, leftovers) = state.order.end_step(timeline);
            state.retire_leftovers(timeline, leftovers);
            *self.1 = sent.map_err(Error::from);
        }
    }
}

/// Keeps all that it is given, so that keys are compared whole.
#[derive(Default)]
struct KeyBytes(SmallVec<[u8; 512]>);

impl Hasher for KeyBytes {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("no `Hash` asks for the result")
    }
}

/// A graph, and what it needs for as long as it exists.
struct OwnedGraph(Arc<State>, hal::Graph, Mutex<Option<Owner>>);

impl Drop for OwnedGraph {
    fn drop(&mut self) {
        let needs = lock(&self.2).take().map(Resource::Value);
        for resource in [Resource::Graph(self.1)].into_iter().chain(needs) {
            self.0.retire(Vec::new(), resource);
        }
    }
}

impl Stream {
    /// Runs the body of a loop, and makes its work on this stream a graph once that repeats.
    ///
    /// `body` runs every time, uses the stream as usual, and gets the results that it would without
    /// this. What it submits is held back until it returns or needs a result. That is then compared
    /// with the last time, any scalars, buffers and grids that differ are patched, and the graph is
    /// launched.
    ///
    /// ```
    /// # let stream = anywarp::Context::new(&anywarp::Device::best()?)?.default_stream();
    /// for value in 0..10 {
    ///     let copy = stream.step(|| stream.duplicate(&stream.alloc_filled(value, 3)?))?;
    ///     assert_eq!(stream.download(&copy)?, [value; 3]);
    /// }
    /// # Ok::<(), anywarp::Error>(())
    /// ```
    ///
    /// Work that is enqueued on a handle which [`as_raw`](Self::as_raw) gave earlier would overtake what
    /// is held back, so ask for the handle again, or use [`submit`](Self::submit). Within another step of
    /// the stream, on any thread, or on a recording stream, it only runs `body`.
    pub fn step<R, E: From<Error>>(&self, body: impl FnOnce() -> Result<R, E>) -> Result<R, E> {
        self.state().enter()?;
        if self.is_recording() || !self.timeline().begin_step() {
            return body();
        }
        let mut sent = Ok(());
        let ending = Ending(self, &mut sent);
        let value = body();
        drop(ending);
        value.and_then(|value| Ok(sent.map(|()| value)?))
    }

    /// Like [`submit_as`](Self::submit_as), for a call that a [step](Self::step) may capture and
    /// repeat. Once it has succeeded with this `key` and these accesses, a step may repeat what `work`
    /// enqueued in place of running it. It may also run twice in one call, if the first run, which is being
    /// captured, fails. What it gave to [`Native::run_on_host`] is then kept for as long as the call is remembered.
    ///
    /// # Safety
    /// As for [`submit`](Self::submit) on a recording stream. What `work` enqueues depends only on
    /// `name`, `accesses`, and the bytes that `key` gives a hasher. Any other memory that it uses outlives
    /// each call's work, which may not be enqueued until the step ends.
    #[inline]
    pub unsafe fn submit_reusable<E>(
        &self,
        name: &str,
        key: &impl Hash,
        accesses: &[Access<'_>],
        mut work: impl FnMut(&Native<'_>) -> Result<(), E>,
    ) -> Result<Result<(), E>> {
        // SAFETY: the caller vouches for `work`, and for what it enqueued when the key was the same.
        unsafe {
            if self.timeline().is_stepping() {
                let mut bytes = KeyBytes::default();
                // Two crates may choose one name, but their closures' types differ.
                (name, std::any::type_name_of_val(&work), key).hash(&mut bytes);
                if self.reuse(bytes, accesses, &mut |native| work(native).is_ok())? {
                    return Ok(Ok(()));
                }
            }
            self.submit_as(name, accesses, work)
        }
    }

    /// Holds back a capture of the call, or returns false if it must be made as usual.
    ///
    /// # Safety
    /// As for [`submit_reusable`](Self::submit_reusable).
    unsafe fn reuse(
        &self,
        mut key: KeyBytes,
        accesses: &[Access<'_>],
        work: &mut dyn FnMut(&Native<'_>) -> bool,
    ) -> Result<bool> {
        let (order, timeline, claims) =
            (self.state().enter()?, self.timeline(), self.claims_of(accesses)?);
        claims.hash(&mut key);
        // An empty buffer has no claim, but its place among the others counts.
        accesses.iter().for_each(|access| access.buffer.is_empty().hash(&mut key));
        let found = lock(&timeline.history).find_call(&key.0);
        let call = match found {
            Found::Nothing => None,
            Found::Kept(call) => call,
            Found::WorthKeeping => {
                let values_kept = || lock(&timeline.history).values_kept;
                let before = values_kept();
                // SAFETY: `work` can be recorded.
                let call = unsafe { self.capture(accesses, work) };
                // What it gave this stream to keep would be gone when the capture ran again.
                let call = call.filter(|_| values_kept() == before);
                lock(&timeline.history).keep_call(&key.0, call.clone());
                call
            }
        };
        let Some(call) = call else { return Ok(false) };
        // SAFETY: it is what `work` would enqueue, and the claims are those that it was captured with.
        unsafe { order.hold_call(timeline, &claims, call)? };
        Ok(true)
    }

    /// `None` if anything fails, which the call will then meet again if it matters.
    ///
    /// # Safety
    /// `work` is as [`submit`](Self::submit) asks on a recording stream.
    unsafe fn capture(
        &self,
        accesses: &[Access<'_>],
        work: &mut dyn FnMut(&Native<'_>) -> bool,
    ) -> Option<Arc<Call>> {
        static IDS: AtomicU64 = AtomicU64::new(0);
        let (state, recorder) = (self.state(), Recorder::new(self.context()).ok()?);
        // SAFETY: `work` keeps to `accesses`, and can be recorded.
        let record = || unsafe { self.lend_to(recorder.clone()).submit(accesses, work) };
        let (mut recorded, _) = recorder.run(record).ok().filter(|(_, succeeded)| *succeeded)?;
        let Work::Native(captured) = recorded.nodes.pop()?.work else { return None };
        let capture = captured.1;
        let node = hal::Node { work: hal::Work::Captured(capture), after: &[] };
        // SAFETY: the capture and the memory that it uses are alive.
        let graph = state.call(|backend| unsafe { backend.create_graph(&[node]) }).ok()?;
        let owner =
            OwnedGraph(state.clone(), graph, Mutex::new(Some(Box::new((captured, recorded.kept)))));
        Some(Arc::new(Call {
            id: IDS.fetch_add(1, Ordering::Relaxed),
            capture,
            graph,
            _owner: Box::new(owner),
        }))
    }

    /// Allocates in a step. Temporaries have blocks of their own, so that each gets the address that it
    /// had the last time.
    pub(super) fn allocate_in_step(
        &self,
        blocks: &Arc<Blocks>,
        bytes: usize,
    ) -> Result<RawDeviceBuffer> {
        let timeline = self.timeline();
        let is_temporary = lock(&timeline.history).expects_temporary();
        let raw =
            RawDeviceBuffer::pooled(self.context(), blocks, Some(timeline), bytes, is_temporary)?;
        lock(&timeline.history).note_allocation(raw.watch());
        Ok(raw)
    }
}
