//! Work that isn't ours: other libraries' calls, and functions for the host.

use crate::order::{Claim, Ticket};
use crate::process;
use crate::state::{Owner, Resource, State};
use crate::sync::lock;
use crate::{DeviceSlice, RawDeviceBuffer, Result, Stream, Submission};
use anywarp_hal::{self as hal, Cause, Command, HostFn, Mode};
use smallvec::SmallVec;
use std::cell::Cell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

/// A buffer that native work uses, and how.
#[derive(Clone, Copy, Debug)]
pub struct Access<'a> {
    pub(super) buffer: &'a RawDeviceBuffer,
    pub(super) mode: Mode,
}

impl<'a> Access<'a> {
    /// The work only reads the buffer.
    pub fn read<T>(buffer: &'a DeviceSlice<T>) -> Self {
        Self::read_raw(buffer.raw())
    }

    /// The work may read and write the buffer.
    pub fn write<T>(buffer: &'a mut DeviceSlice<T>) -> Self {
        Self::write_raw(buffer.raw())
    }

    /// The work only reads these bytes.
    pub fn read_raw(buffer: &'a RawDeviceBuffer) -> Self {
        Self { buffer, mode: Mode::Read }
    }

    /// The work may read and write these bytes.
    pub fn write_raw(buffer: &'a RawDeviceBuffer) -> Self {
        Self { buffer, mode: Mode::Write }
    }
}

/// What [`Stream::submit`] lends to native work.
pub struct Native<'a> {
    stream: &'a Stream,
    accesses: &'a [Access<'a>],
    /// It is lent for one call, on one thread.
    unshared: PhantomData<Cell<()>>,
}

/// A function for the host. It is retired with its submission, so one that a fault skips is kept.
struct Job {
    code: Mutex<Box<dyn FnMut() + Send>>,
    state: Arc<State>,
}

/// # Safety
/// `job` points to a `Job` that is alive for the whole call.
unsafe extern "C" fn run_job(job: *mut c_void) {
    // SAFETY: the job is released only after its submission has completed, and so after this call.
    let job = unsafe { &*job.cast::<Job>() };
    // The back end knows nothing of an earlier function's panic, and so hasn't skipped this one.
    // A suspension may be lifted, so it skips nothing.
    if job.state.order.has_faulted() {
        return;
    }
    if let Err(panic) =
        catch_unwind(AssertUnwindSafe(|| process::as_callback(&mut **lock(&job.code))))
    {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        let message = format!("a stream's callback panicked: {}", text.unwrap_or("no message"));
        // The panic counts as a fault, since later work may depend on what the callback left
        // undone.
        let _ = job.state.order.track_fault::<()>(Err(hal::Error::new(Cause::Fault, message)));
        std::mem::forget(panic);
    }
}

impl Native<'_> {
    /// The native stream, such as a `CUstream`, to enqueue the work on.
    pub fn stream(&self) -> *mut c_void {
        self.stream.native_handle()
    }

    /// The address of the buffer of the access at `index`. On the CPU it is an ordinary pointer.
    ///
    /// # Panics
    /// If there are not that many accesses.
    pub fn address(&self, index: usize) -> u64 {
        self.accesses[index].buffer.address()
    }

    /// Enqueues a function for the host, as [`Stream::callback`] does. On the CPU, that is how
    /// native work runs. If it is being recorded, each replay calls it.
    pub fn run_on_host(&self, code: impl FnMut() + Send + 'static) -> Result<()> {
        let (state, order) = (self.stream.state().clone(), &self.stream.state().order);
        let job = Arc::new(Job { code: Mutex::new(Box::new(code)), state });
        let host = HostFn { call: run_job, data: Arc::as_ptr(&job).cast_mut().cast() };
        self.stream.keep_alive(job);
        // SAFETY: the stream is alive, and the job is retired with the submission.
        Ok(order.track_fault(unsafe {
            order.backend.execute(self.stream.timeline().native, Command::Host(host))
        })?)
    }
}

impl std::fmt::Debug for Native<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Native").field("stream", self.stream).finish_non_exhaustive()
    }
}

impl Stream {
    /// Lets another library enqueue work on this stream. The buffers in `accesses` are ordered and
    /// kept alive as a launch's are, whatever `work` returns. `work` runs at once, with the native
    /// context current, and can't use a device through anywarp.
    ///
    /// On a recording stream, what it enqueues is captured into the graph, and then can't wait for
    /// the device or allocate in stream order.
    ///
    /// # Safety
    /// `work` enqueues on [`Native::stream`] only. What it enqueues touches no memory of anywarp's
    /// but `accesses`, in the ways stated there. It writes only valid values, and none in a buffer
    /// that its owner lends only for reading. Any other memory that it uses outlives it, or if it
    /// is recorded, the graph: see [`keep_alive`](Self::keep_alive).
    pub unsafe fn submit<R>(
        &self,
        accesses: &[Access<'_>],
        work: impl FnOnce(&Native<'_>) -> R,
    ) -> Result<R> {
        // SAFETY: the conditions are the same.
        unsafe { self.submit_as("native work", accesses, work) }
    }

    /// Like [`submit`](Self::submit), with a name for the timeline and for pictures of graphs.
    ///
    /// # Safety
    /// As for [`submit`](Self::submit).
    pub unsafe fn submit_as<R>(
        &self,
        name: &str,
        accesses: &[Access<'_>],
        work: impl FnOnce(&Native<'_>) -> R,
    ) -> Result<R> {
        let claims = self.claims_of(accesses)?;
        let native = Native { stream: self, accesses, unshared: PhantomData };
        let (mut work, mut result) = (Some(work), None);
        let code = &mut || result = work.take().map(|work| process::as_callback(|| work(&native)));
        match self.recorder() {
            Some(recorder) => {
                recorder.native(
                    name,
                    &mut accesses.iter().map(|access| (access.buffer, access.mode)),
                    code,
                )?;
            }
            None => {
                _ = self.enqueue_numbered(self.conflict_policy(), &claims, |backend, stream| {
                    match &self.state().tracer {
                        Some(tracer) => {
                            tracer.native(stream, name, &mut || backend.with_current(code))
                        }
                        None => backend.with_current(code),
                    }
                })?
            }
        }
        Ok(result.expect("the back end has called the closure"))
    }

    #[inline(always)]
    pub(super) fn claims_of(&self, accesses: &[Access<'_>]) -> Result<SmallVec<[Claim; 8]>> {
        let mut claims = SmallVec::new();
        for (index, Access { buffer, mode }) in accesses.iter().enumerate() {
            if self.context() != buffer.context() {
                self.context()
                    .check_same(buffer.context(), format_args!("the buffer of access {index}"))?;
            }
            if !buffer.is_empty() {
                claims.push(buffer.claim(*mode));
            }
        }
        Ok(claims)
    }

    /// Runs `code` on the host once the work so far has completed. Later work waits for it.
    ///
    /// It runs on a thread of the driver's, and can drop handles but not use a device. It is
    /// skipped after a fault, and a panic in it counts as a fault. A
    /// [suspension](crate::Context::suspend) doesn't skip it, so it is no sign that a collective
    /// worked.
    pub fn callback(&self, code: impl FnOnce() + Send + 'static) -> Result<Submission> {
        let native = Native { stream: self, accesses: &[], unshared: PhantomData };
        self.enter("enqueue a callback")?;
        let mut code = Some(code);
        let once = move || code.take().into_iter().for_each(|code| code());
        self.token(self.enqueue_numbered(self.conflict_policy(), &[], |_, _| {
            native.run_on_host(once).map_err(|error| error.0)
        }))
    }

    /// Drops `value` once the work submitted so far has completed, on another thread or in
    /// [`Context::synchronize`](crate::Context::synchronize). After a fault it is never dropped.
    ///
    /// Inside [`submit`](Self::submit), that work counts as submitted. A recording stream gives the
    /// value to its graph.
    pub fn keep_alive(&self, value: impl Send + 'static) {
        let value: Owner = Box::new(value);
        let value = match self.recorder() {
            Some(recorder) if !process::is_forked() => recorder.keep(value),
            _ => Some(value),
        };
        let Some(value) = value else { return };
        if self.timeline().is_stepping() && !process::is_forked() {
            lock(&self.timeline().history).values_kept += 1;
        }
        let last = Ticket { timeline: self.timeline().clone(), number: self.timeline().numbered() };
        self.state().retire(vec![last], Resource::Value(value));
    }
}
