//! Graphs. The nodes run in waves, each of which holds the nodes whose longest path from the start
//! is the same. A wave that takes long enough is shared with the pool.

use super::copy;
use super::engine::{Byte, WORTH_SHARING};
use super::launch::{Launcher, Request};
use super::state::ContextState;
use anywarp_hal::{Command, HostFn, Node, Region, Result, Work};
use anywarp_pool::sync::lock;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

/// What a capture holds. On the CPU, the only native work is host functions.
#[derive(Default)]
pub(crate) struct Jobs(pub(crate) Vec<HostFn>);

// SAFETY: the HAL lets a host function be called from any thread.
unsafe impl Send for Jobs {}

enum Task {
    Launch { request: Request, params: Vec<Byte>, regions: Vec<Region> },
    Memory(Command<'static>),
    Host(Vec<HostFn>),
}

// SAFETY: the HAL lets a command's addresses and host functions be used from any thread.
unsafe impl Send for Task {}
// SAFETY: a task is never changed, and its addresses and host functions are not tied to a thread.
unsafe impl Sync for Task {}

impl Task {
    /// # Safety
    /// A launch's function is loaded and its arguments can be read; a capture isn't destroyed.
    unsafe fn new(work: Work<'_>) -> Result<Arc<Self>> {
        Ok(Arc::new(match work {
            Work::Command(Command::Launch(launch)) => {
                // SAFETY: the caller keeps the function loaded and the arguments readable during
                // this call, and they are copied before it returns.
                let (request, params) = unsafe { Request::of(launch)? };
                let params = params.collect::<Vec<_>>().concat();
                Self::Launch { request, params, regions: launch.regions.to_vec() }
            }
            Work::Command(command) => Self::Memory(command.detached()),
            // SAFETY: a capture's handle is the address of its jobs, and the caller hasn't
            // destroyed it.
            Work::Captured(jobs) => Self::Host(unsafe { &*(jobs.0 as *const Jobs) }.0.clone()),
            Work::Join => Self::Host(Vec::new()),
        }))
    }

    /// # Safety
    /// The work is sound to run now: all that it waits for has finished, and all that it uses is
    /// alive.
    unsafe fn run(&self, shared: &ContextState, launcher: &mut Launcher) {
        // SAFETY: the caller says that this node is sound to run now, which covers its function,
        // its memory and its host functions.
        unsafe {
            match self {
                _ if shared.has_failed() => {}
                Self::Launch { request, params, regions } => {
                    launcher.params.clone_from(params);
                    launcher.regions.clone_from(regions);
                    launcher.run(shared, request);
                }
                Self::Memory(command) => copy::run(shared, *command),
                Self::Host(jobs) => jobs.iter().for_each(|job| (job.call)(job.data)),
            }
        }
    }
}

#[derive(Default)]
struct Wave {
    nodes: Vec<usize>,
    /// Whether its last run was over before a helper could have woken.
    is_brief: AtomicBool,
}

/// A graph as it was when a run was enqueued.
#[derive(Clone)]
pub(crate) struct Plan {
    tasks: Vec<Arc<Task>>,
    waves: Arc<[Wave]>,
}

impl Plan {
    /// # Safety
    /// Each node is sound to run once those that it waits for have.
    pub(crate) unsafe fn run(&self, shared: &ContextState, launcher: &mut Launcher) {
        for Wave { nodes, is_brief } in self.waves.iter() {
            if let [only] = nodes[..] {
                // SAFETY: the nodes that it waits for are in earlier waves, which have finished.
                unsafe { self.tasks[only].run(shared, launcher) };
                continue;
            }
            let (next, nanoseconds) = (AtomicUsize::new(0), AtomicU64::new(0));
            let drain = |launcher: &mut Launcher| {
                let start = Instant::now();
                while let Some(&node) = nodes.get(next.fetch_add(1, Relaxed)) {
                    // SAFETY: the nodes that it waits for are in earlier waves, which have
                    // finished. No edge joins two nodes of one wave, so they may run together.
                    unsafe { self.tasks[node].run(shared, launcher) };
                }
                nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
            };
            if is_brief.load(Relaxed) {
                drain(launcher);
            } else {
                shared.pool.share(nodes.len() - 1, &|| drain(&mut Launcher::default()));
            }
            is_brief.store(nanoseconds.into_inner() < WORTH_SHARING.as_nanos() as u64, Relaxed);
        }
    }
}

pub(crate) struct Graph(Mutex<Arc<Plan>>);

impl Graph {
    /// # Safety
    /// The nodes' handles are live.
    pub(crate) unsafe fn new(nodes: &[Node<'_>]) -> Result<Self> {
        let (mut depths, mut waves) = (Vec::<usize>::new(), Vec::<Wave>::new());
        for (index, node) in nodes.iter().enumerate() {
            let depth = node.after.iter().map(|&at| depths[at as usize] + 1).max().unwrap_or(0);
            depths.push(depth);
            waves.resize_with(waves.len().max(depth + 1), Wave::default);
            waves[depth].nodes.push(index);
        }
        // SAFETY: the caller keeps each node's function, arguments and capture alive.
        let tasks =
            nodes.iter().map(|node| unsafe { Task::new(node.work) }).collect::<Result<_>>()?;
        Ok(Self(Mutex::new(Arc::new(Plan { tasks, waves: waves.into() }))))
    }

    /// # Safety
    /// The command's handles are live.
    pub(crate) unsafe fn update(&self, index: usize, command: Command<'_>) -> Result<()> {
        // SAFETY: the caller keeps the command's function and arguments alive.
        let task = unsafe { Task::new(Work::Command(command))? };
        Arc::make_mut(&mut lock(&self.0)).tasks[index] = task;
        Ok(())
    }

    pub(crate) fn plan(&self) -> Arc<Plan> {
        lock(&self.0).clone()
    }
}
