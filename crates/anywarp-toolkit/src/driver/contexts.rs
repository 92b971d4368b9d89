//! Devices and contexts. All contexts are views of the one session, which ends with the last of them.

use super::DRIVER;
use crate::abi::*;
use crate::boundary::{functions, is_in};
use crate::device::{Session, device, is_found, reset};
use crate::handle::{Handle, Object};
use crate::runtime::{devices, errors};
use crate::status::{Result, Status, ensure, valid};
use anywarp_pool::sync::lock;
use std::cell::{Cell, RefCell};
use std::ffi::CString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex};

pub(crate) struct Context;

impl Object for Context {
    const UNKNOWN: Status = Status::Own(CUDA_ERROR_INVALID_CONTEXT);
    const IS_THE_DEVICES: bool = false;
}

pub(super) type CUcontext = Handle<Context>;
type CUgreenCtx = Pointer;

/// Whether the runtime has been used, which holds the primary context for good.
static HAS_RUNTIME: AtomicBool = AtomicBool::new(false);
static PRIMARY: LazyLock<CUcontext> = LazyLock::new(|| Handle::new(Context));
/// How often the primary context is held, and how many others there are.
static USERS: Mutex<[usize; 2]> = Mutex::new([0; 2]);

thread_local! {
    static CURRENT: Cell<CUcontext> = const { Cell::new(Handle::NULL) };
    /// The contexts under the current one.
    static EARLIER: RefCell<Vec<CUcontext>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn enter_from_runtime() {
    if CURRENT.get().0 == 0 && !is_in(&DRIVER) {
        HAS_RUNTIME.store(true, Relaxed);
        CURRENT.set(*PRIMARY);
    }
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

/// Stands for a handle in a function that needs no context.
pub(super) const ANY: CUcontext = Handle::of(usize::MAX);

/// The session, for a call on this handle. An object knows its context; the numbers of the default streams don't.
pub(super) fn session_of(handle: usize) -> Result<Arc<Session>> {
    if handle > 2 { initialised().and_then(|()| crate::device::session()) } else { session() }
}

fn known(ordinal: CUdevice) -> Result<&'static anywarp::Device> {
    initialised().and_then(|()| Session::device(ordinal))
}

/// Lets go of the primary context, for 0, or of another.
fn release(which: usize) -> Result {
    let mut users = lock(&USERS);
    users[which] = users[which].checked_sub(1).ok_or(Context::UNKNOWN)?;
    if *users == [0; 2] && !HAS_RUNTIME.load(Relaxed) {
        reset();
    }
    Ok(())
}

/// The functions that took other arguments before these versions of CUDA.
const LATER_FORMS: &[(&str, c_int)] = &[
    ("cuCtxCreate_v3", 11040),
    ("cuMemAdvise_v2", 12020),
    ("cuMemPrefetchAsync_v2", 12020),
    ("cuCtxCreate_v4", 12050),
    ("cuStreamGetCtx_v2", 12050),
    ("cuCtxGetDevice_v2", 13000),
    ("cuCtxSynchronize_v2", 13000),
];

/// The address of one of this library's functions.
fn exported(name: &str) -> Option<usize> {
    let (name, library) = (CString::new(name).ok()?, crate::layout::own_path()?);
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
        known(ordinal).and_then(|_| context.set(*PRIMARY)).map(|()| lock(&USERS)[0] += 1)
    }
    fn cuDevicePrimaryCtxRelease_v2(ordinal: CUdevice) { known(ordinal).and_then(|_| release(0)) }
    fn cuDevicePrimaryCtxReset_v2(ordinal: CUdevice) { known(ordinal).map(|_| reset()) }
    fn cuDevicePrimaryCtxSetFlags_v2(ordinal: CUdevice, flags: u32) { known(ordinal).and(valid(flags <= cudaDeviceMask)) }
    fn cuDevicePrimaryCtxGetState(ordinal: CUdevice, flags: Out<u32>, is_active: Out<c_int>) {
        known(ordinal).and_then(|_| flags.set(0))?;
        is_active.set((lock(&USERS)[0] > 0 || HAS_RUNTIME.load(Relaxed)).into())
    }
    fn cuCtxCreate_v4(context: Out<CUcontext>, _params: In<Void>, flags: u32, ordinal: CUdevice) {
        known(ordinal).and(valid(flags <= cudaDeviceMask))?;
        context.make(|| Ok(Handle::new(Context)))?;
        lock(&USERS)[1] += 1;
        cuCtxPushCurrent_v2(context.get()?)
    }
    fn cuCtxCreate_v3(context: Out<CUcontext>, _params: In<Void>, _count: c_int, flags: u32, ordinal: CUdevice) {
        cuCtxCreate_v4(context, In::NULL, flags, ordinal)
    }
    fn cuCtxCreate_v2(context: Out<CUcontext>, flags: u32, ordinal: CUdevice) {
        cuCtxCreate_v4(context, In::NULL, flags, ordinal)
    }
    fn cuCtxDestroy_v2(context: CUcontext) {
        valid(context.0 != 0).and(ensure(context.0 != PRIMARY.0, Context::UNKNOWN))?;
        context.take()?;
        if CURRENT.get().0 == context.0 {
            cuCtxPopCurrent_v2(Out::NULL)?;
        }
        release(1)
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
    fn cuCtxGetDevice_v2(ordinal: Out<CUdevice>, _context: CUcontext) { initialised().and_then(|()| ordinal.set(0)) }
    fn cuCtxSynchronize_v2(_context: CUcontext) { initialised().and_then(|()| crate::device::session()?.synchronize()) }
    fn cuCtxGetApiVersion(_context: CUcontext, version: Out<u32>) { session().and_then(|_| version.set(3020)) }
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
        initialised().and_then(|()| crate::device::session()?.queue(stream))?;
        context.set(if CURRENT.get().0 == 0 { *PRIMARY } else { CURRENT.get() })
    }
    fn cuStreamGetCtx_v2 @ "_ptsz" (stream: CUstream, context: Out<CUcontext>, green: Out<CUgreenCtx>) {
        green.offer(0);
        cuStreamGetCtx(stream, context)
    }
}
