//! Devices and contexts: which is current, and when each ends. The session ends with the last of them.

use super::DRIVER;
use crate::abi::*;
use crate::boundary::{functions, is_in};
use crate::device::{
    CURRENT_CONTEXT as CURRENT, Context, PRIMARY_CONTEXT as PRIMARY, Queue, Session, device,
    is_found, reset, started, working_context,
};
use crate::handle::{Handle, Object};
use crate::runtime::{RUNTIME, devices, errors};
use crate::status::{Result, ensure, valid};
use anywarp_pool::sync::lock;
use std::cell::RefCell;
use std::ffi::CString;
use std::sync::atomic::{
    AtomicBool,
    Ordering::{Acquire, Relaxed, Release},
};
use std::sync::{Arc, Mutex};

type CUgreenCtx = Pointer;

/// What keeps the session going.
struct Users {
    /// How often the program holds the primary context.
    primary: usize,
    /// How many other contexts there are.
    others: usize,
}

static USERS: Mutex<Users> = Mutex::new(Users { primary: 0, others: 0 });
/// Whether the runtime has used the primary context, which it then holds for good.
static HAS_RUNTIME: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// The contexts under the current one.
    static EARLIER: RefCell<Vec<CUcontext>> = const { RefCell::new(Vec::new()) };
}

impl Users {
    fn hold_primary(&self) -> bool {
        self.primary > 0 || HAS_RUNTIME.load(Relaxed)
    }

    /// Destroys what a context owns, or if no other context is left, the whole session.
    fn empty(&self, context: CUcontext) {
        if self.others == 0 && (context == *PRIMARY || !self.hold_primary()) {
            _ = started().map(|it| super::pages::release_all(&it));
            reset();
        } else if let Some(session) = started() {
            session.empty_context(context);
        }
    }
}

pub(crate) fn reset_primary() {
    lock(&USERS).empty(*PRIMARY);
}

/// Makes the primary context current, as the runtime's own.
pub(crate) fn use_primary() {
    if !HAS_RUNTIME.load(Acquire) {
        // The lock waits out another thread that is ending the session with its last context.
        let _users = lock(&USERS);
        HAS_RUNTIME.store(true, Release);
    }
    CURRENT.set(*PRIMARY);
}

/// The runtime and the math libraries work in the current context, or else in the primary one.
pub(crate) fn enter_from_runtime() {
    let takes_primary = match CURRENT.get().0 {
        0 => !is_in(&DRIVER),
        current => !HAS_RUNTIME.load(Relaxed) && current == PRIMARY.0 && is_in(&RUNTIME),
    };
    if takes_primary {
        use_primary();
    }
}

/// The context that an object reports as its own.
pub(super) fn or_current(own: Option<CUcontext>) -> CUcontext {
    own.filter(|it| it.0 != 0).unwrap_or_else(working_context)
}

fn initialised() -> Result {
    ensure(is_found(), cudaErrorInitializationError)
}

/// The session, if the thread has a context.
pub(super) fn session() -> Result<Arc<Session>> {
    initialised()?;
    ensure(CURRENT.get().0 != 0, Context::UNKNOWN)?;
    CURRENT.get().get().map_err(|_| cudaErrorContextIsDestroyed)?;
    crate::device::session()
}

/// The session, for a function that needs no context.
pub(super) fn any_session() -> Result<Arc<Session>> {
    initialised().and_then(|()| crate::device::session())
}

/// The session, for a call on this handle. An object knows its context; the numbers of the default streams don't.
pub(super) fn session_of<T>(handle: Handle<T>) -> Result<Arc<Session>> {
    if Queue::is_default(handle.0) { session() } else { any_session() }
}

/// The session, for a function that takes a context, or null for the current one.
fn session_in(context: CUcontext) -> Result<Arc<Session>> {
    if context.0 == 0 {
        session()
    } else {
        initialised().and(context.get()).and_then(|_| any_session())
    }
}

fn known(ordinal: CUdevice) -> Result<&'static anywarp::Device> {
    initialised().and_then(|()| Session::device(ordinal))
}

/// The functions that took other arguments before these versions of CUDA.
const LATER_FORMS: &[(&str, c_int)] = &[
    ("cuCtxCreate_v3", 11040),
    ("cuGetProcAddress_v2", 12000),
    ("cuMemAdvise_v2", 12020),
    ("cuMemPrefetchAsync_v2", 12020),
    ("cuCtxCreate_v4", 12050),
    ("cuStreamGetCtx_v2", 12050),
    ("cuCtxGetDevice_v2", 13000),
    ("cuCtxSynchronize_v2", 13000),
];

/// The address of one of this library's functions.
fn exported(name: &str) -> Option<usize> {
    let (name, library) = (CString::new(name).ok()?, crate::loader::own_path()?);
    // SAFETY: both are C strings, and nothing is loaded: the library is this one, which stays open.
    let address = unsafe {
        let own = libc::dlopen(library.as_ptr(), libc::RTLD_NOLOAD | libc::RTLD_LAZY);
        libc::dlsym(own, name.as_ptr())
    };
    Some(address as usize).filter(|&it| it != 0)
}

functions! {
    DRIVER;
    fn cuInit | hipInit (flags: u32) { valid(flags == 0).and_then(|()| device().map(drop)) }
    fn cuDriverGetVersion(version: Out<c_int>) { version.set(devices::VERSION) }
    fn cuGetErrorName(code: CUresult, name: Out<In<c_char>>) {
        let found = DRIVER_ENUMS[0].name_of(code);
        name.cast().set(found.map_or(std::ptr::null(), errors::lasting)).and(valid(found.is_some()))
    }
    fn cuGetErrorString(code: CUresult, text: Out<In<c_char>>) {
        let found = DRIVER_ENUMS[0].name_of(code).map(|name| errors::meaning(code).unwrap_or(name.into()));
        text.cast().set(found.as_deref().map_or(std::ptr::null(), errors::lasting)).and(valid(found.is_some()))
    }
    fn cuGetProcAddress_v2(
        name: In<c_char>, function: Out<Pointer>, version: c_int, flags: uint64_t,
        found: Out<CUdriverProcAddressQueryResult>,
    ) {
        let (name, is_per_thread) = (name.text()?, flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM as u64);
        let streams: &[&str] = if is_per_thread { &["_ptsz", "_ptds", ""] } else { &[""] };
        let forms = ["_v4", "_v3", "_v2", ""].map(|it| format!("{name}{it}")).into_iter();
        let mut forms = forms.filter(|form| !LATER_FORMS.iter().any(|it| it.0 == form && it.1 > version));
        let address = forms.find_map(|form| streams.iter().find_map(|end| exported(&format!("{form}{end}"))));
        found.offer(address.is_none().into());
        function.set(address.unwrap_or(0))
    }
    fn cuProfilerStart() { Ok(()) }
    fn cuProfilerStop() { Ok(()) }

    fn cuDeviceGetCount(count: Out<c_int>) { initialised().and_then(|()| count.set(1)) }
    fn cuDeviceGet(handle: Out<CUdevice>, ordinal: c_int) { known(ordinal).and_then(|_| handle.set(ordinal)) }
    fn cuDeviceGetName(name: Out<c_char>, room: c_int, ordinal: CUdevice) {
        name.set_text(known(ordinal)?.name(), room.max(0) as usize)
    }
    fn cuDeviceGetUuid_v2 | cuDeviceGetUuid (uuid: Out<CUuuid>, ordinal: CUdevice) { uuid.set(Session::uuid(known(ordinal)?)) }
    fn cuDeviceTotalMem_v2(bytes: Out<usize>, ordinal: CUdevice) { bytes.set(known(ordinal)?.total_memory() as usize) }
    fn cuDeviceGetAttribute(value: Out<c_int>, attribute: CUdevice_attribute, ordinal: CUdevice) {
        initialised().and_then(|()| devices::cudaDeviceGetAttribute(value, attribute, ordinal))
    }
    fn cuDeviceComputeCapability(major: Out<c_int>, minor: Out<c_int>, ordinal: CUdevice) {
        cuDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, ordinal)?;
        cuDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, ordinal)
    }
    fn cuDeviceGetPCIBusId(text: Out<c_char>, room: c_int, ordinal: CUdevice) {
        initialised().and_then(|()| devices::cudaDeviceGetPCIBusId(text, room, ordinal))
    }
    fn cuDeviceCanAccessPeer(can: Out<c_int>, ordinal: CUdevice, peer: CUdevice) {
        initialised().and_then(|()| devices::cudaDeviceCanAccessPeer(can, ordinal, peer))
    }

    fn cuDevicePrimaryCtxRetain(context: Out<CUcontext>, ordinal: CUdevice) {
        known(ordinal).and_then(|_| context.set(*PRIMARY)).map(|()| lock(&USERS).primary += 1)
    }
    fn cuDevicePrimaryCtxRelease_v2(ordinal: CUdevice) {
        let mut users = known(ordinal).map(|_| lock(&USERS))?;
        users.primary = users.primary.checked_sub(1).ok_or(Context::UNKNOWN)?;
        if !users.hold_primary() {
            users.empty(*PRIMARY);
        }
        Ok(())
    }
    fn cuDevicePrimaryCtxReset_v2(ordinal: CUdevice) { known(ordinal).map(|_| reset_primary()) }
    fn cuDevicePrimaryCtxSetFlags_v2(ordinal: CUdevice, flags: u32) { known(ordinal).and(valid(flags <= cudaDeviceMask)) }
    fn cuDevicePrimaryCtxGetState(ordinal: CUdevice, flags: Out<u32>, is_active: Out<c_int>) {
        known(ordinal).and_then(|_| flags.set(0))?;
        is_active.set(lock(&USERS).hold_primary().into())
    }
    fn cuCtxCreate_v4(context: Out<CUcontext>, _params: In<Void>, flags: u32, ordinal: CUdevice) {
        known(ordinal).and(valid(flags <= cudaDeviceMask))?;
        context.make(|| Ok(Handle::new(Context)))?;
        lock(&USERS).others += 1;
        cuCtxPushCurrent_v2(context.get()?)
    }
    fn cuCtxCreate_v3(context: Out<CUcontext>, _params: In<Void>, _count: c_int, flags: u32, ordinal: CUdevice) {
        cuCtxCreate_v4(context, In::NULL, flags, ordinal)
    }
    fn cuCtxCreate_v2(context: Out<CUcontext>, flags: u32, ordinal: CUdevice) {
        cuCtxCreate_v4(context, In::NULL, flags, ordinal)
    }
    fn cuCtxDestroy_v2(context: CUcontext) {
        valid(context.0 != 0).and(ensure(context != *PRIMARY, Context::UNKNOWN))?;
        context.take()?;
        let mut users = lock(&USERS);
        users.others -= 1;
        users.empty(context);
        if CURRENT.get() == context { cuCtxPopCurrent_v2(Out::NULL) } else { Ok(()) }
    }

    fn cuCtxGetCurrent(context: Out<CUcontext>) { initialised().and_then(|()| context.set(CURRENT.get())) }
    fn cuCtxSetCurrent(context: CUcontext) {
        initialised()?;
        if context.0 == 0 {
            return cuCtxPopCurrent_v2(Out::NULL).or(Ok(()));
        }
        context.get().map(|_| CURRENT.set(context))
    }
    fn cuCtxPushCurrent_v2(context: CUcontext) {
        initialised().and(valid(context.0 != 0)).and(context.get())?;
        let earlier = CURRENT.replace(context);
        EARLIER.try_with(|it| it.borrow_mut().push(earlier)).or(Ok(()))
    }
    fn cuCtxPopCurrent_v2(context: Out<CUcontext>) {
        initialised().and(ensure(CURRENT.get().0 != 0, Context::UNKNOWN))?;
        let earlier = EARLIER.try_with(|it| it.borrow_mut().pop()).ok().flatten();
        context.offer(CURRENT.replace(earlier.unwrap_or(Handle::NULL)));
        Ok(())
    }
    fn cuCtxGetDevice(ordinal: Out<CUdevice>) { session().and_then(|_| ordinal.set(0)) }
    fn cuCtxGetDevice_v2(ordinal: Out<CUdevice>, context: CUcontext) { session_in(context).and_then(|_| ordinal.set(0)) }
    fn cuCtxSynchronize_v2(context: CUcontext) { session_in(context)?.synchronize() }
    fn cuCtxGetApiVersion(context: CUcontext, version: Out<u32>) { session_in(context).and_then(|_| version.set(3020)) }
    fn cuCtxSynchronize() { session()?.synchronize() }
    fn cuCtxGetLimit(value: Out<usize>, limit: CUlimit) { value.set(session()?.limit(limit)?) }
    fn cuCtxSetLimit(limit: CUlimit, value: usize) { session()?.set_limit(limit, value) }
    fn cuCtxGetFlags(flags: Out<u32>) { session().and_then(|_| devices::cudaGetDeviceFlags(flags)) }
    fn cuCtxSetFlags(flags: u32) { session().and_then(|_| devices::cudaSetDeviceFlags(flags)) }
    fn cuCtxGetCacheConfig(preference: Out<CUfunc_cache>) {
        session().and_then(|_| devices::cudaDeviceGetCacheConfig(preference))
    }
    fn cuCtxSetCacheConfig(preference: CUfunc_cache) {
        session().and_then(|_| devices::cudaDeviceSetCacheConfig(preference))
    }
    fn cuCtxGetStreamPriorityRange(least: Out<c_int>, most: Out<c_int>) {
        session().and_then(|_| devices::cudaDeviceGetStreamPriorityRange(least, most))
    }
    fn cuStreamGetCtx @ "_ptsz" (stream: CUstream, context: Out<CUcontext>) {
        any_session()?.queue(stream).and_then(|_| context.set(or_current(stream.context())))
    }
    fn cuStreamGetCtx_v2 @ "_ptsz" (stream: CUstream, context: Out<CUcontext>, green: Out<CUgreenCtx>) {
        green.offer(0);
        cuStreamGetCtx(stream, context)
    }
}
