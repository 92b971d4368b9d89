//! Retirement: a dropped resource waits here until the work that uses it has completed.
//!
//! Dropping only queues, so it never waits and is safe in a driver's callback. A resource whose
//! completion can't be established is kept for good.

use super::{Owner, State, catch_panic};
use crate::Result;
use crate::order::{Key, Leftovers, Ticket, Timeline};
use crate::process;
use crate::sync::lock;
use anywarp_hal::{self as hal, Address, MemoryKind};
use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};

/// With more retired memory than this waiting for an idle device, an allocation releases it first.
const MAX_RETIRED_BYTES: usize = 512 << 20;

/// Why the queue is gone through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReapMode {
    /// A routine sweep. It stalls no other thread, and may run users' destructors.
    Routine,
    /// A sweep for memory, even if the device is busy. It runs no user's destructor, since it is
    /// within a call of the user's, who may hold a lock that the destructor needs.
    Reclaim,
}

pub(crate) enum Resource {
    /// A synchronous allocation, with its size.
    Memory(MemoryKind, Address, usize),
    /// A block of a native pool, with a handle that keeps the pool from being destroyed first.
    Block(Address, Owner),
    Pool(hal::Pool),
    Reserved(Arc<crate::memory::Reservation>),
    /// What a handle was made from, the handle, and the memory that it takes.
    Image(Box<hal::Image>, u64, usize),
    /// A stream, with its owner if it was borrowed. Otherwise it is ours to destroy.
    Stream(Arc<Timeline>, Option<Owner>),
    /// A stream that has only been captured, and so has no work. It is not asked whether it is
    /// idle, which ROCm refuses to say once a capture on it has failed.
    CapturedStream(hal::Stream),
    Event(hal::Event),
    Module(hal::Module),
    Graph(hal::Graph),
    Capture(hal::Capture),
    Value(Owner),
}

impl Resource {
    /// Releasing it waits for the whole device, and stalls every thread's launches meanwhile.
    fn needs_idle_device(&self) -> bool {
        matches!(
            self,
            Self::Memory(..) | Self::Module(_) | Self::Image(.., 1..) | Self::Reserved(_)
        )
    }

    /// The memory that it holds, unless that is a pool's.
    fn bytes(&self) -> usize {
        match self {
            Self::Memory(.., bytes) | Self::Image(.., bytes) => *bytes,
            Self::Reserved(reservation) => reservation.mapped(),
            _ => 0,
        }
    }
}

pub(super) struct Retired {
    after: Vec<Ticket>,
    /// Never dropped by accident: only `release` may.
    resource: ManuallyDrop<Resource>,
}

impl State {
    /// Releases `resource` once the submissions have completed.
    pub(crate) fn retire(&self, after: Vec<Ticket>, resource: Resource) {
        if let bytes @ 1.. = resource.bytes() {
            self.retired_bytes.fetch_add(bytes, Ordering::Relaxed);
        }
        let retired = Retired { after, resource: ManuallyDrop::new(resource) };
        if !process::is_forked() {
            let mut queue = lock(&self.queue);
            queue.retired.push(retired);
            self.unpark_reaper(queue);
        }
    }

    /// Gives up the leases' keys, and releases `resources` once those leases have ended.
    pub(crate) fn retire_leased(
        &self,
        keys: &[Key],
        resources: impl IntoIterator<Item = Resource>,
    ) {
        let keys = keys.iter().filter(|_| !process::is_forked());
        let after: Vec<_> = keys.flat_map(|&key| self.order.table().remove(key)).collect();
        resources.into_iter().for_each(|resource| self.retire(after.clone(), resource));
    }

    /// Releases what a stream's steps no longer need, once its work so far has completed.
    pub(crate) fn retire_leftovers(
        &self,
        timeline: &Arc<Timeline>,
        Leftovers { graphs, values }: Leftovers,
    ) {
        let after = || vec![Ticket { timeline: timeline.clone(), number: timeline.numbered() }];
        let all =
            graphs.into_iter().map(Resource::Graph).chain(values.into_iter().map(Resource::Value));
        all.for_each(|resource| self.retire(after(), resource));
    }

    /// Waits for the work that holds up these of the retired resources. Returns whether there are
    /// any.
    fn await_retired(&self, wanted: fn(&Resource) -> bool) -> Result<bool> {
        let order = self.enter()?;
        let tickets: Vec<_> = {
            let _reaping = lock(&self.reaping);
            let queue = lock(&self.queue);
            let retired = queue.retired.iter().filter(|retired| wanted(&retired.resource));
            retired.map(|retired| retired.after.clone()).collect()
        };
        tickets.iter().flatten().try_for_each(|ticket| order.wait(ticket))?;
        Ok(!tickets.is_empty())
    }

    /// Waits for all retired memory, and releases it even if the device is busy.
    pub(crate) fn reclaim(&self) -> Result<()> {
        self.await_retired(|resource| {
            matches!(
                resource,
                Resource::Memory(..)
                    | Resource::Block(..)
                    | Resource::Image(..)
                    | Resource::Reserved(_)
            )
        })?;
        self.reap(ReapMode::Reclaim);
        // SAFETY: the stream lives as long as the state.
        self.call(|backend| unsafe { backend.sync_stream(self.free_stream) })
    }

    /// Reclaims if much memory is waiting to be released. On a device that is never idle, it would
    /// otherwise wait for ever.
    pub(crate) fn reclaim_if_much(&self) -> Result<()> {
        if self.holds_back_much() {
            self.take_back()?;
        }
        if self.retired_bytes.load(Ordering::Relaxed) > MAX_RETIRED_BYTES {
            self.reclaim()
        } else {
            Ok(())
        }
    }

    /// Waits for users' retired values, which may hold memory, to be dropped.
    pub(crate) fn await_values(&self) -> Result<()> {
        if self.await_retired(|resource| matches!(resource, Resource::Value(_)))? {
            self.await_pass();
        }
        self.await_drops();
        Ok(())
    }

    /// Releases what can be released now. Returns whether anything was.
    pub(super) fn reap(&self, mode: ReapMode) -> bool {
        let reaping = lock(&self.reaping);
        let retired = std::mem::take(&mut lock(&self.queue).retired);
        let (before, mut kept, mut owners) = (retired.len(), Vec::new(), Vec::new());
        let mut progress = Progress { state: self, behind: Vec::new() };
        let may_wait = mode == ReapMode::Reclaim || self.device.is_cpu();
        let mut when_idle = Vec::new();
        for Retired { after, resource } in retired {
            let is_ours = !matches!(*resource, Resource::Value(_) | Resource::Stream(_, Some(_)));
            let ready = (is_ours || mode == ReapMode::Routine)
                && after.iter().all(|ticket| progress.has_reached(ticket))
                && self.order.healthy().is_ok()
                && match &*resource {
                    Resource::Stream(timeline, lender) => {
                        // The stream may still hold waits, or other libraries' work, that no ticket
                        // covers.
                        // SAFETY: the stream is not destroyed before this.
                        let is_idle =
                            || unsafe { self.order.backend.query_stream(timeline.native) };
                        (lender.is_some() || is_idle().unwrap_or(false))
                            && timeline.close(&*self.order.backend)
                    }
                    _ => true,
                };
            if !ready {
                kept.push(Retired { after, resource });
            } else if resource.needs_idle_device() && !may_wait {
                when_idle.push(resource);
            } else {
                owners.extend(self.release(ManuallyDrop::into_inner(resource)));
            }
        }
        let mut is_busy = false;
        for resource in when_idle {
            let mut resource = Some(resource);
            is_busy = is_busy
                || !self.while_idle(&mut progress, || {
                    owners.extend(
                        resource.take().and_then(|it| self.release(ManuallyDrop::into_inner(it))),
                    );
                });
            kept.extend(resource.map(|resource| Retired { after: Vec::new(), resource }));
        }
        let released = kept.len() < before;
        let mut queue = lock(&self.queue);
        kept.append(&mut queue.retired);
        queue.retired = kept;
        queue.dropping += 1;
        self.unpark_reaper(queue);
        drop(reaping);
        // Users' destructors may do anything, so they run outside every lock.
        for owner in owners {
            catch_panic(|| drop(owner));
        }
        lock(&self.queue).dropping -= 1;
        self.changed.notify_all();
        released
    }

    /// Runs `job` if every stream is idle, and keeps them so until it returns. Work that slipped in
    /// would make a release wait for it, and every later submission wait for that release.
    fn while_idle(&self, progress: &mut Progress<'_>, job: impl FnOnce()) -> bool {
        let all = lock(&self.timelines);
        let timelines: Vec<_> = all.iter().filter_map(Weak::upgrade).collect();
        let mut is_idle = || {
            timelines.iter().all(|timeline| {
                progress.has_reached(&Ticket {
                    timeline: timeline.clone(),
                    number: timeline.submitted(),
                })
            })
        };
        // The first look takes no stream's lock, so a busy device's submissions never wait for it.
        if !is_idle() {
            return false;
        }
        let paused: Option<Vec<_>> =
            timelines.iter().map(|timeline| timeline.try_pause()).collect();
        (paused.is_some() && is_idle()).then(job).is_some()
    }

    /// If this closed context is on the CPU and has faulted, releases all that it has retired and
    /// returns true.
    ///
    /// A fault there skips the work that is left, so once its streams are empty nothing is in use.
    pub(super) fn release_after_fault(&self) -> bool {
        if !self.device.is_cpu() || !self.order.has_faulted() {
            return false;
        }
        // The error is the known fault, which the back end returns only once every stream is empty.
        let _ = self.order.backend.synchronize();
        // A user's value may hold more, which it retires as it is dropped.
        loop {
            let retired = std::mem::take(&mut lock(&self.queue).retired);
            if retired.is_empty() {
                return true;
            }
            for Retired { resource, .. } in retired {
                if let Resource::Stream(timeline, _) = &*resource {
                    timeline.close(&*self.order.backend);
                }
                catch_panic(|| drop(self.release(ManuallyDrop::into_inner(resource))));
            }
        }
    }

    /// Gives a resource back to the driver, and returns what is left to drop. One that the driver
    /// refuses is leaked, since a second try could free it twice.
    fn release(&self, resource: Resource) -> Option<Owner> {
        let backend = &*self.order.backend;
        if let Resource::Stream(timeline, _) = &resource {
            self.retire_leftovers(timeline, timeline.forget_steps());
        }
        self.retired_bytes.fetch_sub(resource.bytes(), Ordering::Relaxed);
        // SAFETY: a resource is retired once, by its last owner, and its work has completed.
        let (result, owner) = unsafe {
            match resource {
                Resource::Memory(kind, address, _) => (backend.free(kind, address), None),
                Resource::Reserved(reservation) => (reservation.release(backend), None),
                Resource::Block(address, pool) => {
                    (backend.free_ordered(self.free_stream, address), Some(pool))
                }
                Resource::Image(image, handle, _) => (backend.destroy_image(&image, handle), None),
                Resource::Pool(pool) => (backend.destroy_pool(pool), None),
                Resource::Stream(timeline, None) => (backend.destroy_stream(timeline.native), None),
                Resource::Stream(timeline, Some(owner)) => {
                    self.tracer.iter().for_each(|tracer| tracer.end_stream(timeline.native));
                    (Ok(()), Some(owner))
                }
                Resource::CapturedStream(stream) => (backend.destroy_stream(stream), None),
                Resource::Event(event) => (backend.destroy_event(event), None),
                Resource::Module(module) => (backend.unload_module(module), None),
                Resource::Graph(graph) => (backend.destroy_graph(graph), None),
                Resource::Capture(capture) => (backend.destroy_capture(capture), None),
                Resource::Value(owner) => (Ok(()), Some(owner)),
            }
        };
        if let Err(error) = self.order.track_fault(result) {
            log::warn!("a resource could not be released, and is kept: {error}");
        }
        owner
    }
}

/// Asks about many submissions, but about no stream again once it is known to be behind.
struct Progress<'a> {
    state: &'a State,
    behind: Vec<Ticket>,
}

impl Progress<'_> {
    fn has_reached(&mut self, ticket: &Ticket) -> bool {
        let implies = |known: &Ticket| {
            Arc::ptr_eq(&known.timeline, &ticket.timeline) && known.number <= ticket.number
        };
        if self.behind.iter().any(implies) {
            return false;
        }
        let reached = self.state.order.poll(ticket).unwrap_or(false);
        if !reached {
            self.behind.retain(|known| !Arc::ptr_eq(&known.timeline, &ticket.timeline));
            self.behind.push(ticket.clone());
        }
        reached
    }
}
