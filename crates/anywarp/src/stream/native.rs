//! Work that isn't ours: other libraries' calls, and functions for the host.

use crate::order::{Claim, Ticket};
use crate::state::{Resource, State, process};
use crate::sync::lock;
use crate::{DeviceSlice, RawDeviceBuffer, Result, Stream, Submission};
use anywarp_hal::{self as hal, Cause, Command, HostFn, Mode};
use smallvec::SmallVec;
use std::cell::RefCell;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

/// A buffer that native work uses, and how.
#[derive(Clone, Copy, Debug)]
pub struct Access<'a> {
    buffer: &'a RawDeviceBuffer,
    mode: Mode,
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
    jobs: RefCell<Vec<Arc<Job>>>,
}

/// A function for the host. It is retired with its submission, so one that a fault skips is kept.
struct Job {
    code: Mutex<Option<Box<dyn FnOnce() + Send>>>,
    state: Arc<State>,
}

unsafe extern "C" fn run_job(job: *mut c_void) {
    // SAFETY: the job is released only after its submission has completed, and so after this call.
    let job = unsafe { &*job.cast::<Job>() };
    let code = lock(&job.code).take();
    if let Err(panic) =
        catch_unwind(AssertUnwindSafe(|| process::as_callback(|| code.map(|code| code()))))
    {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        let message = format!("a stream's callback panicked: {}", text.unwrap_or("no message"));
        // Later work may depend on what it left undone.
        let _ = job.state.order.watch::<()>(Err(hal::Error::new(Cause::Fault, message)));
        std::mem::forget(panic);
    }
}

impl Native<'_> {
    /// The native stream, such as a `CUstream`, to enqueue the work on.
    pub fn stream(&self) -> *mut c_void {
        self.stream.as_raw()
    }

    /// The address of the buffer of the access at `index`. On the CPU it is an ordinary pointer.
    ///
    /// # Panics
    /// If there are not that many accesses.
    pub fn address(&self, index: usize) -> u64 {
        self.accesses[index].buffer.address()
    }

    /// Enqueues a function for the host, as [`Stream::callback`] does. On the CPU, that is how
    /// native work runs.
    pub fn run_on_host(&self, code: impl FnOnce() + Send + 'static) -> Result<()> {
        let (state, order) = (self.stream.state().clone(), &self.stream.state().order);
        let job = Arc::new(Job { code: Mutex::new(Some(Box::new(code))), state });
        let host = HostFn { call: run_job, data: Arc::as_ptr(&job).cast_mut().cast() };
        self.jobs.borrow_mut().push(job);
        // SAFETY: the stream is alive, and the job is retired with the submission.
        Ok(order.watch(unsafe {
            order.backend.execute(self.stream.timeline().native, Command::Host(host))
        })?)
    }
}

impl Drop for Native<'_> {
    fn drop(&mut self) {
        if !self.jobs.get_mut().is_empty() {
            self.stream.keep_alive(self.jobs.take());
        }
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
    /// # Safety
    /// `work` enqueues on [`Native::stream`] only. What it enqueues touches no memory of anywarp's
    /// but `accesses`, in the ways stated there, and writes only valid values.
    pub unsafe fn submit<R>(
        &self,
        accesses: &[Access<'_>],
        work: impl FnOnce(&Native<'_>) -> R,
    ) -> Result<R> {
        let mut claims = SmallVec::<[Claim; 8]>::new();
        for (index, Access { buffer, mode }) in accesses.iter().enumerate() {
            self.context()
                .check_same(buffer.context(), format_args!("the buffer of access {index}"))?;
            claims.extend((!buffer.is_empty()).then(|| buffer.claim(*mode)));
        }
        // It is dropped after the submission has its number, even if `work` panics.
        let native = Native { stream: self, accesses, jobs: RefCell::default() };
        let (mut work, mut result) = (Some(work), None);
        self.enqueue(&claims, |backend, _| {
            backend.with_current(&mut || {
                result = work.take().map(|work| process::as_callback(|| work(&native)))
            })
        })?;
        Ok(result.expect("the back end has called the closure"))
    }

    /// Runs `code` on the host once the work so far has completed. Later work waits for it.
    ///
    /// It runs on a thread of the driver's, and can drop handles but not use a device. It is skipped
    /// after a fault, and if it panics, that is one.
    pub fn callback(&self, code: impl FnOnce() + Send + 'static) -> Result<Submission> {
        let native = Native { stream: self, accesses: &[], jobs: RefCell::default() };
        self.enqueue(&[], |_, _| native.run_on_host(code).map_err(|error| error.0))
    }

    /// Drops `value` once the work submitted so far has completed, on another thread or in
    /// [`Context::synchronize`](crate::Context::synchronize). After a fault it is never dropped.
    ///
    /// Inside [`submit`](Self::submit), that work counts as submitted.
    pub fn keep_alive(&self, value: impl Send + 'static) {
        let last = Ticket { timeline: self.timeline().clone(), number: self.timeline().numbered() };
        self.state().retire(vec![last], Resource::Value(Box::new(value)));
    }
}
