//! The scripted device's queues and memory.

use anywarp_hal::{Cause, HostFn, Mode};
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

/// For each stream, how many of its steps are known to come first.
type Clock = BTreeMap<usize, usize>;

#[derive(Clone, Default)]
pub(super) struct Work {
    pub(super) touches: Vec<(Range<u64>, Mode)>,
    /// The modules, captures and graph that it needs.
    pub(super) needs: Vec<usize>,
    pub(super) run: Option<Arc<dyn Fn() + Send + Sync>>,
    /// Steps of other streams that it waits for.
    pub(super) after: Clock,
}

impl Work {
    pub(super) fn host(job: HostFn) -> Self {
        let (call, data) = (job.call, job.data as usize);
        // SAFETY: the HAL says that it may be called on any thread.
        Self { run: Some(Arc::new(move || unsafe { call(data as _) })), ..Self::default() }
    }
}

#[derive(Default)]
struct Queue {
    pending: VecDeque<Work>,
    done: usize,
    clock: Clock,
}

#[derive(Default)]
pub(super) struct Machine {
    handles: HashMap<usize, &'static str>,
    last_handle: usize,
    queues: BTreeMap<usize, Queue>,
    pub(super) events: HashMap<usize, Clock>,
    /// By the stream while that is being captured, and then by the capture.
    pub(super) captures: HashMap<usize, Vec<Work>>,
    pub(super) graphs: HashMap<usize, super::graph::Graph>,
    /// The size of each live allocation, by its address.
    memory: BTreeMap<u64, usize>,
    /// Never given back while the machine lives, so that a breach is reported and does no harm.
    storage: Vec<Vec<u8>>,
    pub(super) during_free: Option<Box<dyn FnOnce() + Send>>,
    pub(super) capacity: Option<usize>,
    pub(super) random: Option<fastrand::Rng>,
    pub(super) failure: Option<(usize, Cause)>,
    pub(super) is_faulted: bool,
    pub(super) calls: HashMap<&'static str, usize>,
    pub(super) breaches: Vec<String>,
}

fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

impl Machine {
    pub(super) fn live(&self) -> usize {
        self.handles.len() + self.memory.len()
    }

    pub(super) fn allocated(&self) -> usize {
        self.memory.values().sum()
    }

    pub(super) fn create(&mut self, kind: &'static str) -> usize {
        self.last_handle += 1;
        self.handles.insert(self.last_handle, kind);
        self.last_handle
    }

    pub(super) fn expect(&mut self, handle: usize, kind: &str) {
        if self.handles.get(&handle) != Some(&kind) {
            self.breaches.push(format!("{handle} is not a live {kind}"));
        }
    }

    pub(super) fn destroy(&mut self, handle: usize, kind: &str) {
        self.expect(handle, kind);
        self.handles.remove(&handle);
        let is_busy = self.queues.get(&handle).is_some_and(|queue| !queue.pending.is_empty());
        if is_busy || self.all_pending().any(|work| work.needs.contains(&handle)) {
            self.breaches.push(format!("a {kind} was destroyed with work pending"));
        }
        self.queues.remove(&handle);
    }

    fn all_pending(&self) -> impl Iterator<Item = &Work> {
        self.queues.values().flat_map(|queue| &queue.pending)
    }

    pub(super) fn alloc(&mut self, bytes: usize) -> Option<u64> {
        if self.capacity.is_some_and(|capacity| self.allocated() + bytes > capacity) {
            return None;
        }
        let mut storage = vec![0xA5; bytes + 256];
        let address = (storage.as_mut_ptr() as u64).next_multiple_of(256);
        self.storage.push(storage);
        self.memory.insert(address, bytes);
        Some(address)
    }

    pub(super) fn free(&mut self, address: u64) {
        let Some(bytes) = self.memory.remove(&address) else {
            return self.breaches.push("memory was freed twice".into());
        };
        let freed = address..address + bytes as u64;
        if self
            .all_pending()
            .flat_map(|work| &work.touches)
            .any(|(range, _)| overlap(range, &freed))
        {
            self.breaches.push("memory was freed while in use".into());
        }
    }

    pub(super) fn enqueue(&mut self, stream: usize, work: Work) {
        self.expect(stream, "stream");
        if let Some(captured) = self.captures.get_mut(&stream) {
            return captured.push(work);
        }
        if !work.needs.iter().all(|handle| self.handles.contains_key(handle)) {
            self.breaches.push("a command needs something that was destroyed".into());
        }
        let clock = &mut self.queues.entry(stream).or_default().clock;
        for (&other, &steps) in &work.after {
            clock.entry(other).and_modify(|known| *known = steps.max(*known)).or_insert(steps);
        }
        *clock.entry(stream).or_default() += 1;
        let clock = self.queues[&stream].clock.clone();
        for (range, mode) in &work.touches {
            let holder = self.memory.range(..=range.start).next_back();
            if holder.is_none_or(|(&start, &bytes)| range.end > start + bytes as u64) {
                self.breaches.push("a command touches memory that is not allocated".into());
            }
            for (other, queue) in &self.queues {
                let ordered = clock.get(other).unwrap_or(&0).saturating_sub(queue.done);
                let mut unordered =
                    queue.pending.iter().skip(ordered).flat_map(|work| &work.touches);
                if unordered.any(|(theirs, how)| {
                    overlap(range, theirs) && [mode, how].contains(&&Mode::Write)
                }) {
                    self.breaches.push(format!("streams {stream} and {other} race"));
                }
            }
        }
        self.queues.entry(stream).or_default().pending.push_back(work);
    }

    /// The stream's work so far.
    pub(super) fn now(&mut self, stream: usize) -> Clock {
        self.expect(stream, "stream");
        self.queues.get(&stream).map(|queue| queue.clock.clone()).unwrap_or_default()
    }

    /// The work that the event stands for.
    pub(super) fn event(&mut self, event: usize) -> Clock {
        self.expect(event, "event");
        self.events.get(&event).cloned().unwrap_or_default()
    }

    pub(super) fn has_reached(&self, clock: &Clock) -> bool {
        clock
            .iter()
            .all(|(stream, &steps)| self.queues.get(stream).is_none_or(|queue| queue.done >= steps))
    }

    pub(super) fn reach(&mut self, clock: &Clock) {
        clock.iter().for_each(|(&stream, &steps)| self.finish(stream, steps));
    }

    /// Completes the stream's first `steps` steps.
    pub(super) fn finish(&mut self, stream: usize, steps: usize) {
        while let Some(queue) = self.queues.get_mut(&stream).filter(|queue| queue.done < steps) {
            let Some(work) = queue.pending.pop_front() else { return };
            queue.done += 1;
            self.reach(&work.after);
            work.run.into_iter().for_each(|run| run());
        }
    }

    pub(super) fn finish_all(&mut self) {
        self.reach(&self.queues.keys().map(|&stream| (stream, usize::MAX)).collect());
    }

    pub(super) fn pending(&self, stream: usize) -> usize {
        self.queues
            .get(&stream)
            .map_or(0, |queue| queue.pending.iter().filter(|work| work.run.is_some()).count())
    }

    pub(super) fn step(&mut self, stream: usize, count: usize) {
        let goal = self.pending(stream).saturating_sub(count);
        while self.pending(stream) > goal {
            self.finish(stream, self.queues[&stream].done + 1);
        }
    }

    pub(super) fn wander(&mut self) {
        let Some(random) = self.random.as_mut().filter(|_| !self.queues.is_empty()) else { return };
        if let Some((&stream, queue)) =
            self.queues.iter().nth(random.usize(..4 * self.queues.len()))
        {
            self.finish(stream, queue.done + 1);
        }
    }
}
