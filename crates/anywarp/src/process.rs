//! What the process or the calling thread may be doing that rules out using a device: having
//! forked, exiting, or running inside a stream's own callback.

use crate::{Error, Result};
use anywarp_hal::Cause;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};

static FORKED: AtomicBool = AtomicBool::new(false);
static EXITING: AtomicBool = AtomicBool::new(false);
/// How many of our threads are inside the driver.
static BUSY: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Whether this is the child of a process that had used a device. Its locks may be held by threads
/// that no longer exist, so destructors must leave them alone.
#[inline]
pub(crate) fn is_forked() -> bool {
    FORKED.load(Relaxed)
}

#[inline]
pub(crate) fn check() -> Result<()> {
    if is_forked() || IN_CALLBACK.get() { Err(refusal()) } else { Ok(()) }
}

#[cold]
fn refusal() -> Error {
    if is_forked() {
        let message = "this process was forked after its parent had used a device, and can't use one; \
                       start a new program instead, or fork first";
        return Error::new(Cause::Unavailable, message);
    }
    Error::invalid(
        "a stream's callback, or the closure given to `submit`, can't use a device through anywarp",
    )
}

/// Runs the user's code where a call back into the runtime could deadlock.
#[inline(always)]
pub(crate) fn as_callback<T>(code: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            IN_CALLBACK.set(self.0);
        }
    }
    let _restore = Restore(IN_CALLBACK.replace(true));
    code()
}

/// Runs background work unless the process is exiting, and holds off the exit meanwhile: the
/// driver's own exit handler must not find a thread of ours inside it.
pub(crate) fn unless_exiting<T>(work: impl FnOnce() -> T) -> Option<T> {
    BUSY.fetch_add(1, SeqCst);
    let result = (!EXITING.load(SeqCst)).then(work);
    BUSY.fetch_sub(1, SeqCst);
    result
}

#[cfg(unix)]
pub(crate) fn install_handlers() {
    use std::time::{Duration, Instant};

    extern "C" fn in_child() {
        FORKED.store(true, Relaxed);
    }

    extern "C" fn at_exit() {
        EXITING.store(true, SeqCst);
        let deadline = Instant::now() + Duration::from_secs(2);
        while !is_forked() && BUSY.load(SeqCst) > 0 && Instant::now() < deadline {
            std::thread::sleep(Duration::from_micros(100));
        }
    }

    // Exit handlers run in reverse order, and a driver registers its own as contexts are created.
    // So ours is registered again each time, up to a limit, in order to run before the driver's.
    static INSTALLED: AtomicUsize = AtomicUsize::new(0);
    if INSTALLED.fetch_add(1, Relaxed) < 64 {
        // SAFETY: both functions touch only atomics and the clock.
        unsafe {
            libc::pthread_atfork(None, None, Some(in_child));
            libc::atexit(at_exit);
        }
    }
}

/// Windows has no fork, and ends other threads before it unloads libraries.
#[cfg(not(unix))]
pub(crate) fn install_handlers() {}
