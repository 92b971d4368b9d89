//! The device's state from its first use until it is reset, and the errors that stick to it.

use super::memory::Memory;
use super::queue::Queues;
use super::unit::Registration;
use crate::abi::*;
use crate::handle::forget_the_devices;
use crate::status::{Result, Status, say_once};
use anywarp::{Context, CpuOptions, Device, Error, Module, Source, Stream};
use anywarp_linalg::Linalg;
use anywarp_pool::sync::lock;
use std::collections::BTreeMap;
use std::io::Write as _;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, OnceLock};

/// The environment variable that turns the checker on. It names a file, to which each finding is added.
pub const FINDINGS: &str = "ANYWARP_FINDINGS";

pub(crate) struct Session {
    pub(crate) context: Context,
    pub(crate) linalg: Linalg,
    pub(crate) is_checked: bool,
    /// For work that belongs to none of the program's streams.
    pub(crate) aside: Stream,
    pub(super) queues: Queues,
    pub(super) memory: Memory,
    /// The values that the program has given to limits and hints, by their kind and number.
    pub(crate) settings: Mutex<BTreeMap<(&'static str, c_int), usize>>,
    own_modules: Mutex<BTreeMap<&'static str, Module>>,
    sticky: OnceLock<Status>,
}

/// It is never dropped, so a program's static destructors can still call in.
static CURRENT: Mutex<Option<Arc<Session>>> = Mutex::new(None);

fn is_checked() -> bool {
    std::env::var_os(FINDINGS).is_some()
}

static DEVICE: OnceLock<Result<Device>> = OnceLock::new();

/// Whether `cuInit` or a function of the runtime has found the device.
pub(crate) fn is_found() -> bool {
    DEVICE.get().is_some_and(Result::is_ok)
}

pub(crate) fn device() -> Result<&'static Device> {
    let choose = || match is_checked() {
        true => Device::cpu_with(CpuOptions::new().check(true)),
        false => Device::best(),
    };
    let explain = |error| {
        say_once("error", error);
        cudaErrorNoDevice
    };
    DEVICE.get_or_init(|| choose().map_err(explain)).as_ref().map_err(|&status| status)
}

/// The session, which it starts if there is none. It fails if an error has stuck.
pub(crate) fn session() -> Result<Arc<Session>> {
    let mut current = lock(&CURRENT);
    let session = match &*current {
        Some(session) => session.clone(),
        None => current.insert(Session::start()?).clone(),
    };
    session.sticky.get().map_or(Ok(session.clone()), |&status| Err(status))
}

/// The session if there is one, whatever has stuck.
pub(crate) fn started() -> Option<Arc<Session>> {
    lock(&CURRENT).clone()
}

/// The error that has stuck, if one has.
pub(crate) fn stuck() -> Option<Status> {
    started()?.sticky.get().copied()
}

/// Destroys all that the program has made on the device.
pub(crate) fn reset() {
    let Some(session) = lock(&CURRENT).take() else { return };
    _ = session.context.synchronize().map_err(Status::from);
    forget_the_devices();
    Registration::unload_all();
    session.release_registered();
}

/// Reports a kernel's fault, and has it stick.
pub(crate) fn fault(error: &Error) -> Status {
    let report = error.to_string();
    if say_once("error", &report)
        && let Some(path) = std::env::var_os(FINDINGS)
    {
        let file = std::fs::File::options().append(true).open(path);
        _ = file.and_then(|mut file| writeln!(file, "{report}"));
    }
    // The CPU has no codes, and starts its report with the kind of fault.
    let kinds = [
        ("assertion", cudaErrorAssert),
        ("out-of-bounds", cudaErrorIllegalAddress),
        ("misaligned", cudaErrorMisalignedAddress),
    ];
    let by_kind = kinds.into_iter().find(|(start, _)| report.starts_with(start)).map(|it| it.1);
    error.code().map(Status::Cuda).or(by_kind).unwrap_or(cudaErrorLaunchFailure)
}

static IS_EXITING: AtomicBool = AtomicBool::new(false);

/// Whether the process is ending. It is true before a GPU's driver shuts down, which registered for that earlier.
pub(super) fn is_exiting() -> bool {
    IS_EXITING.load(Relaxed)
}

extern "C" fn at_exit() {
    IS_EXITING.store(true, Relaxed);
    // A finding must not be lost because the program never waited for its last kernel.
    if is_checked() {
        _ = started().map(|it| it.context.synchronize().map_err(Status::from));
    }
}

impl Session {
    fn start() -> Result<Arc<Self>> {
        static HAS_STARTED: AtomicBool = AtomicBool::new(false);
        let device = device()?;
        // An earlier context may have faulted, and still be held by a thread's own stream.
        let context = match HAS_STARTED.swap(true, Relaxed) && device.is_cpu() {
            true => Context::separate(device)?,
            false => Context::new(device)?,
        };
        static AT_EXIT: Once = Once::new();
        // SAFETY: the library is never unloaded, so the function is there at the exit.
        AT_EXIT.call_once(|| _ = unsafe { libc::atexit(at_exit) });
        let session = Self {
            linalg: Linalg::new(&context),
            is_checked: is_checked(),
            aside: context.new_stream()?,
            queues: Queues::new(&context)?,
            memory: Memory::default(),
            settings: Mutex::default(),
            own_modules: Mutex::default(),
            sticky: OnceLock::new(),
            context,
        };
        Registration::map_all_managed(&session)?;
        Ok(Arc::new(session))
    }

    /// Has every later call fail so, until the device is reset.
    pub(crate) fn stick(&self, status: Status) {
        _ = self.sticky.set(status);
    }

    /// Passes on a result that tells of the device's health. A fault then sticks, as a program first
    /// learns of one by waiting.
    pub(super) fn observe<T>(&self, result: anywarp::Result<T>) -> Result<T> {
        let is_fault = |error: &Error| error.kind() == anywarp::ErrorKind::DeviceFault;
        let sticks = result.as_ref().is_err_and(is_fault);
        result.map_err(|error| if sticks { self.stuck_with(error.into()) } else { error.into() })
    }

    /// Waits for all work.
    pub(crate) fn synchronize(&self) -> Result {
        self.queues.refuse_if_capturing()?;
        self.wait_for_all()
    }

    /// The same for our own purposes, which a capture doesn't stand in the way of.
    pub(crate) fn wait_for_all(&self) -> Result {
        self.observe(self.context.synchronize())
    }

    /// A kernel from a file of the toolkit's own.
    pub(crate) fn own_kernel(
        &self,
        (file, text): (&'static str, &str),
        name: &str,
    ) -> Result<anywarp::Function> {
        let mut modules = lock(&self.own_modules);
        if !modules.contains_key(file) {
            modules.insert(
                file,
                self.context.compile(Source::text(file, text).toolkit_headers(false))?,
            );
        }
        Ok(modules[file].function(name)?)
    }
}
