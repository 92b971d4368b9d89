//! Small helpers for locking and waiting.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Locks a mutex. Every critical section here leaves its data valid at each step, so poison
/// means nothing.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sleeps on `signal`.
pub fn sleep<'a, T>(signal: &Condvar, guard: MutexGuard<'a, T>) -> MutexGuard<'a, T> {
    signal.wait(guard).unwrap_or_else(PoisonError::into_inner)
}

/// Polls for about as long as sleeping and being woken would take. Returns whether `ready` held.
pub fn poll(ready: impl Fn() -> bool) -> bool {
    if ready() {
        return true;
    }
    let start = Instant::now();
    while start.elapsed() < Duration::from_micros(50) {
        // Yielding, because the thread that we wait for may need this processor.
        std::thread::yield_now();
        if ready() {
            return true;
        }
    }
    false
}
