//! Copies between two contexts: straight where one's device reaches the other's memory, and else
//! through the host.

use super::copy::check_lengths;
use crate::sync::lock;
use crate::{Context, DeviceCopy, DeviceSlice, RawDeviceBuffer, Result, Stream, Submission};
use anywarp_hal::{self as hal, Command, Mode};
use std::sync::Mutex;

/// The most bytes that a staged copy has on the host at once.
const STAGE: usize = 32 << 20;

/// A direct copy takes one stream's lock while it holds another's. Only the holder of this mutex
/// may do that, so two copies in opposite directions can't deadlock.
static NESTED_LOCKING: Mutex<()> = Mutex::new(());

impl Stream {
    /// Copies `src`, of this stream's context, into `dst`, of `to`'s. It is ordered on both sides,
    /// as a read on this stream and a write on `to`, whose submission it returns.
    ///
    /// Between contexts on one GPU, or on two that can reach each other, the host doesn't wait.
    /// Any other copy goes through host memory, and the call waits until `src` has been read.
    pub fn copy_to<T: DeviceCopy>(
        &self,
        src: &DeviceSlice<T>,
        to: &Stream,
        dst: &mut DeviceSlice<T>,
    ) -> Result<Submission> {
        check_lengths(src.len(), dst.len())?;
        self.context().check_same(src.context(), "the copy's source")?;
        to.context().check_same(dst.context(), "the copy's destination")?;
        if self.context() == to.context() {
            return to.copy(src, dst);
        }
        for (stream, buffer, mode) in [(self, src.raw(), Mode::Read), (to, dst.raw(), Mode::Write)]
        {
            stream.enter("copy between contexts")?;
            buffer.check_not_recorded(mode, "copy between contexts")?;
        }
        if src.is_empty() {
            return to.nothing();
        }
        if reaches(to.context(), src.raw())? {
            return self.copy_straight(src.raw(), to, dst.raw());
        }
        // A stream that refuses conflicts does so now, before any part is copied.
        self.enqueue(&[src.raw().claim(Mode::Read)], |_, _| Ok(()))?;
        let mut last = to.enqueue(&[dst.raw().claim(Mode::Write)], |_, _| Ok(()))?;
        let step = (STAGE / size_of::<T>()).max(1);
        let mut stage = self.download(&src.slice(..step.min(src.len()))?)?;
        for start in (0..src.len()).step_by(step) {
            let range = start..src.len().min(start + step);
            stage.truncate(range.len());
            if start > 0 {
                self.download_into(&src.slice(range.clone())?, &mut stage)?;
            }
            last = to.upload_into(&stage, &mut dst.slice_mut(range)?)?;
        }
        Ok(last)
    }

    /// `to` does the copy, within a submission of this stream that lasts until it is done.
    fn copy_straight(
        &self,
        src: &RawDeviceBuffer,
        to: &Stream,
        dst: &RawDeviceBuffer,
    ) -> Result<Submission> {
        let events = [super::Event::untimed(self.context())?, super::Event::untimed(to.context())?];
        let [ready, done] = events.each_ref().map(|event| event.native());
        let copy = Command::Copy { dst: dst.address(), src: src.address(), bytes: src.len() };
        let write = |backend: &dyn hal::Context, stream| {
            // SAFETY: the contexts are peers, the events are alive, and both sides are leased.
            unsafe {
                backend.wait_event(stream, ready)?;
                backend.execute(stream, copy)?;
                backend.record_event(stream, done)
            }
        };
        let (_alone, mut written) = (lock(&NESTED_LOCKING), None);
        self.enqueue(&[src.claim(Mode::Read)], |backend, stream| {
            // SAFETY: the stream and the event are alive, and of this context.
            unsafe { backend.record_event(stream, ready)? };
            let result = written.insert(to.enqueue(&[dst.claim(Mode::Write)], write));
            // SAFETY: the contexts are peers, and the event is alive.
            let held = unsafe { backend.wait_event(stream, done) };
            let was_refused = matches!(result, Err(e) if e.kind() == crate::ErrorKind::NotReady);
            if (result.is_err() || held.is_err()) && !was_refused {
                // The copy may be under way with nothing to keep the source's lease open.
                // SAFETY: the stream is alive while `to` is.
                let _ = unsafe { to.state().order.backend.sync_stream(to.timeline().native) };
            }
            held
        })?;
        written.expect("the closure has run")
    }
}

/// Whether the streams of `context` can copy straight out of `buffer`.
fn reaches(context: &Context, buffer: &RawDeviceBuffer) -> Result<bool> {
    let (theirs, ours) = (buffer.context().device().id(), context.device().id());
    if theirs.split(':').next() != ours.split(':').next() || buffer.is_reserved() {
        return Ok(false);
    }
    let (peer, pool) = (context.as_raw() as usize, buffer.native_pool());
    // SAFETY: the contexts have one back end, and the buffer keeps its pool alive.
    buffer.context().state().call(|backend| unsafe { backend.open_to_peer(peer, pool) })
}
