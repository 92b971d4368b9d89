//! The runtime's lease and retirement core under shuttle, which tries many interleavings of threads.
//! The scripted back end reports any race, and any use of what has been released.

#[allow(dead_code, unused_imports, unexpected_cfgs)]
#[path = "../../crates/anywarp/src/order/mod.rs"]
mod order;

mod sync {
    pub use shuttle::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
    pub use shuttle::sync::{Mutex, MutexGuard, RwLock};

    pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        mutex.lock().unwrap()
    }
}

use anywarp_hal::{Address, Command, ContextKind, Device, MemoryKind, Mode};
use anywarp_suite::scripted::Scripted;
use order::{Claim, Key, Order, Ticket, Timeline};
use shuttle::rand::Rng as _;
use shuttle::thread;
use std::sync::Arc;

const RUNS: usize = 2000;

#[derive(Clone)]
struct World {
    order: Arc<Order>,
    buffers: [(Key, Address); 3],
}

impl World {
    fn stream(&self) -> Arc<Timeline> {
        self.order.open(self.order.backend.create_stream(0).unwrap(), Default::default())
    }

    fn copy(&self, stream: &Arc<Timeline>, from: usize, to: usize, refuse: bool) -> Option<Ticket> {
        let ((src_key, src), (dst_key, dst)) = (self.buffers[from], self.buffers[to]);
        let claims = [(src_key, Mode::Read), (dst_key, Mode::Write)].map(|(key, mode)| Claim {
            key,
            range: 0..8,
            mode,
        });
        let submitted = self.order.submit(stream, &claims, refuse, |native| {
            // A driver call takes long enough for anything to happen.
            thread::sleep(Default::default());
            // SAFETY: the scripted device never gives memory back.
            unsafe { self.order.backend.execute(native, Command::Copy { dst, src, bytes: 8 }) }
        });
        assert!(refuse || submitted.is_ok());
        submitted.ok().map(|number| Ticket { timeline: stream.clone(), number })
    }

    fn spawn(&self, code: impl FnOnce(Self) + Send + 'static) -> thread::JoinHandle<()> {
        let world = self.clone();
        thread::spawn(move || code(world))
    }

    /// Releases a stream as retirement does.
    fn retire_stream(&self, stream: &Arc<Timeline>) {
        self.order.wait(&self.order.finish(stream)).unwrap();
        if stream.close(&*self.order.backend) {
            // SAFETY: the stream's work has been waited for, and `close` has just ended all use of
            // it.
            unsafe { self.order.backend.destroy_stream(stream.native).unwrap() };
        }
    }

    /// Releases a buffer as retirement does.
    fn retire_buffer(&self, at: usize) {
        let pending = self.order.table().remove(self.buffers[at].0);
        for ticket in &pending {
            if !self.order.poll(ticket).unwrap() {
                self.order.wait(ticket).unwrap();
            }
        }
        // SAFETY: its leases have ended.
        unsafe { self.order.backend.free(MemoryKind::Device, self.buffers[at].1).unwrap() };
    }
}

fn explore(scenario: fn(&World) -> Vec<thread::JoinHandle<()>>) {
    let run = move || {
        let device = Scripted::default();
        device.wander(shuttle::rand::thread_rng().r#gen());
        // SAFETY: nothing is borrowed.
        let order = Arc::new(Order::new(unsafe { device.open(ContextKind::Separate).unwrap() }));
        let buffers = [(); 3]
            .map(|()| (order.table().add(), order.backend.alloc(MemoryKind::Device, 8).unwrap()));
        let world = World { order, buffers };
        scenario(&world).into_iter().for_each(|thread| thread.join().unwrap());
        (0..2).for_each(|at| world.retire_buffer(at));
        assert_eq!(device.breaches(), [""; 0]);
    };
    shuttle::Runner::new(
        shuttle::scheduler::RandomScheduler::new_from_seed(1, RUNS),
        Default::default(),
    )
    .run(run);
    shuttle::Runner::new(
        shuttle::scheduler::PctScheduler::new_from_seed(1, 3, RUNS),
        Default::default(),
    )
    .run(run);
}

#[test]
fn two_threads_share_one_stream() {
    explore(|world| {
        let stream = world.stream();
        let thread = |(from, to)| {
            let stream = stream.clone();
            world.spawn(move |world| {
                let first = world.copy(&stream, from, to, false).unwrap();
                let second = world.copy(&stream, to, from, false).unwrap();
                world.order.wait(&second).unwrap();
                assert!(first.number < second.number && world.order.poll(&first).unwrap());
            })
        };
        [(0, 1), (1, 0)].map(thread).into()
    });
}

#[test]
fn second_stream_first_appears_during_a_launch() {
    explore(|world| {
        let first = world.stream();
        vec![
            world.spawn(move |world| (0..2).for_each(|_| drop(world.copy(&first, 0, 1, false)))),
            world.spawn(|world| drop(world.copy(&world.stream(), 1, 0, false))),
        ]
    });
}

#[test]
fn streams_cross_without_deadlock_whatever_their_policy() {
    explore(|world| {
        let thread = |(from, to, refuse)| {
            let stream = world.stream();
            world.spawn(move |world| {
                (0..2).for_each(|_| drop(world.copy(&stream, from, to, refuse)))
            })
        };
        [(0, 1, false), (1, 0, false), (0, 1, true)].map(thread).into()
    });
}

#[test]
fn stream_and_buffer_retire_while_others_wait_for_them() {
    explore(|world| {
        let (first, second) = (world.stream(), world.stream());
        let ticket = world.copy(&first, 2, 0, false).unwrap();
        vec![
            world.spawn(move |world| world.retire_stream(&first)),
            world.spawn(|world| world.retire_buffer(2)),
            world.spawn(move |world| drop(world.copy(&second, 0, 1, false))),
            world.spawn(move |world| {
                world.order.lease_to_host(world.buffers[0].0, Mode::Read).unwrap();
                assert!(world.order.poll(&ticket).unwrap());
            }),
        ]
    });
}
