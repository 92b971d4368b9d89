//! Runs jobs in parallel, on as many threads as cargo's job server grants.

use jobserver::{Acquired, Client};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, OnceLock, mpsc};
use std::thread;

/// The vendors' compilers run in this process, and recurse deeply.
const STACK: usize = 64 << 20;

static SERVER: LazyLock<Option<Client>> = LazyLock::new(|| {
    // SAFETY: cargo leaves the descriptors that it names open for the script, and they are checked
    // to be pipes. Being static, the client never closes them.
    let inherited = unsafe { Client::from_env_ext(true) }.client;
    inherited.or_else(|_| Client::new(limit() - 1)).ok()
});

fn limit() -> usize {
    let asked = std::env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());
    asked.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from)
}

enum Event {
    /// A thread may start. The first uses the script's own token.
    Granted(Option<Acquired>),
    /// A thread has found no more to do.
    Drained,
}

/// The results of `work` on each job, in order.
pub(crate) fn map<J: Sync, R: Send + Sync>(jobs: &[J], work: impl Fn(&J) -> R + Sync) -> Vec<R> {
    let results: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let drain = || {
        loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(at) else { break };
            results[at].get_or_init(|| work(job));
        }
    };
    let (events, inbox) = mpsc::channel();
    let _ = events.send(Event::Granted(None));
    // A blocking wait for a token can't be cancelled, so the client's helper thread does the
    // waiting.
    let grants = events.clone();
    let grant = move |token: std::io::Result<Acquired>| {
        drop(token.map(|token| grants.send(Event::Granted(Some(token)))))
    };
    let asker = SERVER.clone().and_then(|server| server.into_helper_thread(grant).ok());
    (1..jobs.len().min(limit())).for_each(|_| asker.iter().for_each(|asker| asker.request_token()));
    thread::scope(|scope| {
        while let Ok(Event::Granted(token)) = inbox.recv() {
            let done = Done(events.clone());
            let worker = move || {
                let _held = (done, token);
                drain();
            };
            // With no thread to be had, the jobs are done below.
            let _ = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, worker);
        }
        // Tokens that are still to come go back to cargo at once.
        drop((asker, inbox));
    });
    drain();
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Reports a thread's end, also if that is a panic.
struct Done(mpsc::Sender<Event>);

impl Drop for Done {
    fn drop(&mut self) {
        let _ = self.0.send(Event::Drained);
    }
}
