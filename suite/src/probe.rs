//! Small instruments for observing what other threads and devices do.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(20);

/// Whether `holds` comes true before long.
pub fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_micros(200));
    }
    true
}

/// Gives the runtime's own thread time to do something wrong.
pub fn linger() {
    std::thread::sleep(Duration::from_millis(60));
}

/// Counts how many of its tokens have been dropped.
#[derive(Clone, Debug, Default)]
pub struct Drops(Arc<AtomicUsize>);

/// See [`Drops`].
#[derive(Debug)]
pub struct Token(Drops);

impl Drops {
    /// A value whose drop is counted.
    pub fn token(&self) -> Token {
        Token(self.clone())
    }

    /// How many have been dropped.
    pub fn count(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.0.0.fetch_add(1, Ordering::SeqCst);
    }
}

/// Holds a stream up until the result is dropped. A driver has one thread for all callbacks, and
/// some of its calls wait for every stream, so on a GPU this needs a process of its own.
/// ROCm's streams share hardware queues, so nothing enqueued after it on any stream of the device
/// may be waited for until then.
pub fn gate(stream: &anywarp::Stream) -> anywarp::Result<impl Send + use<>> {
    let (open, opened) = mpsc::channel::<()>();
    stream.callback(move || _ = opened.recv_timeout(PATIENCE)).map(|_| open)
}
