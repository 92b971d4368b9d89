//! Holds off the process's exit while a thread of ours is inside a vendor's library, whose own exit
//! handlers must not find it there.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// How long a library is given to stop.
pub(super) const STOP_TIMEOUT: Duration = Duration::from_secs(10);

static EXITING: AtomicBool = AtomicBool::new(false);
static HOLDS: AtomicUsize = AtomicUsize::new(0);

/// The exit waits a while for this to be dropped.
pub(super) struct Hold(());

impl Hold {
    pub(super) fn new() -> Self {
        HOLDS.fetch_add(1, SeqCst);
        Self(())
    }

    pub(super) fn unless_exiting() -> Option<Self> {
        Some(Self::new()).filter(|_| !EXITING.load(SeqCst))
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDS.fetch_sub(1, SeqCst);
    }
}

/// Whether `done` comes true within [`STOP_TIMEOUT`].
pub(super) fn wait_until(done: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !done() && start.elapsed() < STOP_TIMEOUT {
        std::thread::sleep(Duration::from_millis(1));
    }
    done()
}

/// Exit handlers run in reverse order, so this is called once the library has registered its own.
pub(super) fn install_handler() {
    extern "C" fn at_exit() {
        EXITING.store(true, SeqCst);
        wait_until(|| HOLDS.load(SeqCst) == 0);
    }
    static INSTALLED: Once = Once::new();
    // SAFETY: the function touches only atomics and the clock.
    INSTALLED.call_once(|| _ = unsafe { libc::atexit(at_exit) });
}
