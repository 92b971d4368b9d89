//! Signals that kernel code raises.
//!
//! A stack overflow, a division by zero or an illegal instruction has damaged nothing, so the
//! handler returns to the scheduler, which faults the launch. A wild pointer may have, and ends
//! the process. So does an overflow inside a library that may have taken a lock, which no device
//! code calls. A signal from any other code goes to the handler that was there before.

use super::job::{Job, coordinates};
use super::processor::{OWN_SIGNAL, interrupted_at, resume_at};
use super::reference::stack_owner;
use crate::host::abi::engine::State;
use crate::host::mapping::GRANULE;
use crate::host::module::ObjectKernel;
use libc::{c_int, c_void, sigaction, siginfo_t, ucontext_t};
use std::cell::Cell;
use std::io::Write;
use std::ops::Range;
use std::ptr::{null, null_mut};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const SIGNALS: [c_int; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, OWN_SIGNAL];

static PREVIOUS: [OnceLock<sigaction>; SIGNALS.len()] = [const { OnceLock::new() }; SIGNALS.len()];
static EXIT_ON_CRASH: AtomicBool = AtomicBool::new(false);

thread_local! {
    static WATCH: Cell<*const Watch<'static>> = const { Cell::new(null()) };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    StackOverflow,
    Division,
    IllegalInstruction,
    BadAddress,
}

#[derive(Clone, Copy)]
pub(super) struct Caught {
    pub(super) kind: Kind,
    pub(super) instruction: usize,
    /// Unknown for a kernel that runs as a loop, whose threads share a stack.
    pub(super) thread: Option<[u32; 3]>,
}

/// What the handler knows of the launch that this thread works on.
pub(super) struct Watch<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) stacks: Range<usize>,
    /// The vector engine has none: its code tests for every fault but a wild pointer.
    pub(super) recovery: Option<&'a Recovery<'a>>,
}

/// How the handler gets back to the reference engine's scheduler.
pub(super) struct Recovery<'a> {
    pub(super) kernel: &'a ObjectKernel,
    pub(super) state: *mut State,
    pub(super) caught: Cell<Option<Caught>>,
}

impl Watch<'_> {
    /// Catches the signals of kernel code during `run`.
    pub(super) fn during<T>(&self, run: impl FnOnce() -> T) -> T {
        struct Unwatch;
        impl Drop for Unwatch {
            fn drop(&mut self) {
                WATCH.set(null());
            }
        }
        WATCH.set(std::ptr::from_ref(self).cast());
        let _even_on_a_panic = Unwatch;
        run()
    }
}

pub(crate) fn report_crashes() {
    EXIT_ON_CRASH.store(true, Relaxed);
}

/// Installs the handler, once.
pub(super) fn install() {
    for (signal, previous) in SIGNALS.into_iter().zip(&PREVIOUS) {
        // SAFETY: zeros are a valid action, and `handle` has the form that `SA_SIGINFO` asks for.
        previous.get_or_init(|| unsafe {
            let (mut ours, mut theirs): (sigaction, sigaction) = std::mem::zeroed();
            ours.sa_sigaction = handle as *const () as usize;
            ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            sigaction(signal, &ours, &mut theirs);
            theirs
        });
    }
}

/// Installs the handler, and lets it run on `stack` in this thread.
///
/// # Safety
/// The stack is unused memory that stays valid until [`release_thread`].
pub(super) unsafe fn prepare_thread(stack: Range<usize>) {
    install();
    let stack = libc::stack_t { ss_sp: stack.start as *mut _, ss_flags: 0, ss_size: stack.len() };
    // SAFETY: the caller keeps the stack mapped and unused until `release_thread` disables it.
    unsafe { libc::sigaltstack(&stack, null_mut()) };
}

pub(super) fn release_thread() {
    let none = libc::stack_t { ss_sp: null_mut(), ss_flags: libc::SS_DISABLE, ss_size: 0 };
    // SAFETY: disabling the stack names no memory.
    unsafe { libc::sigaltstack(&none, null_mut()) };
}

unsafe extern "C" fn handle(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    // SAFETY: the system passes valid pointers, and a watch outlives its time in `WATCH`.
    let (registers, watch, raised_by_code, address) = unsafe {
        let registers = &mut (*context.cast::<ucontext_t>()).uc_mcontext;
        (registers, WATCH.get().as_ref(), (*info).si_code > 0, (*info).si_addr() as usize)
    };
    let (instruction, stack) = interrupted_at(registers);
    let in_kernel = watch.and_then(|watch| Some((watch, stack_owner(&watch.stacks, stack)?)));
    let Some((watch, owner)) = in_kernel.filter(|_| raised_by_code) else {
        // SAFETY: this is the handler, and it passes on the arguments that the system gave it.
        return unsafe { pass_on(signal, info, context) };
    };
    let kind = match signal {
        libc::SIGFPE => Kind::Division,
        libc::SIGILL | libc::SIGTRAP => Kind::IllegalInstruction,
        _ if address.abs_diff(stack) <= GRANULE => Kind::StackOverflow,
        _ => Kind::BadAddress,
    };
    let (job, is_wild) = (watch.job, kind == Kind::BadAddress);
    let recovery =
        watch.recovery.filter(|it| !is_wild && !it.kernel.module.may_hold_a_lock(instruction));
    let Some(recovery) = recovery else {
        crash(job, kind);
        // SAFETY: this is the handler, and `registers`, which borrows `context`, isn't used again.
        return unsafe { pass_on(signal, info, context) };
    };
    let thread = (recovery.kernel.entry.fibers != 0).then(|| coordinates(owner as u64, job.block));
    recovery.caught.set(Some(Caught { kind, instruction, thread }));
    // SAFETY: kernel code only runs during a pass, which has saved the scheduler's frame.
    resume_at(registers, unsafe { &*(*recovery.state).scheduler });
}

/// Says which kernel crashed, without allocating or locking.
fn crash(job: &Job<'_>, kind: Kind) {
    static REPORTED: AtomicBool = AtomicBool::new(false);
    if REPORTED.swap(true, Relaxed) {
        // Another thread is about to end the process.
        // SAFETY: `sleep` may be called in a handler.
        unsafe { libc::sleep(1) };
        return;
    }
    let mut text = [0; 1024];
    let mut rest = &mut text[..];
    let what = match kind {
        Kind::StackOverflow => {
            "overflowed its stack inside the host's library\n  \
             bound the recursion, or call only what a GPU has"
        }
        _ => {
            "used an invalid or misaligned address\n  \
             run it with `--check`, or in a checking CPU context, to find the line"
        }
    };
    _ = writeln!(rest, "error: kernel `{:.600}` {what}", job.function.kernel.name);
    let unused = rest.len();
    // SAFETY: both functions may be called in a handler, and the bytes are initialised.
    unsafe {
        libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len() - unused);
        if EXIT_ON_CRASH.load(Relaxed) {
            libc::_exit(1);
        }
    }
}

/// Does what would have happened without our handler.
///
/// # Safety
/// It is called from a signal handler, with the arguments that the system gave that.
unsafe fn pass_on(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    type Plain = unsafe extern "C" fn(c_int);
    type Detailed = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void);
    let index = SIGNALS.iter().position(|&known| known == signal);
    let previous = index.and_then(|index| PREVIOUS[index].get());
    let (handler, flags) = previous.map_or((libc::SIG_DFL, 0), |p| (p.sa_sigaction, p.sa_flags));
    // SAFETY: the flags tell the handler's form, and `signal` and `raise` may be called here.
    unsafe {
        if handler == libc::SIG_DFL || handler == libc::SIG_IGN {
            libc::signal(signal, handler);
            libc::raise(signal);
        } else if flags & libc::SA_SIGINFO != 0 {
            std::mem::transmute::<usize, Detailed>(handler)(signal, info, context);
        } else {
            std::mem::transmute::<usize, Plain>(handler)(signal);
        }
    }
}
