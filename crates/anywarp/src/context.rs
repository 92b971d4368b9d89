//! The handle to an execution context. There is one runtime state per native context, however many
//! handles it has.

use crate::loaded::Loaded;
use crate::order::Timeline;
use crate::pools::Pools;
use crate::process;
use crate::state::{Owner, Resource, State};
use crate::sync::lock;
use crate::{Device, Error, Result};
use anywarp_hal::{self as hal, ContextKind};
use std::any::Any;
use std::ffi::c_void;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, Weak};

/// An execution context on a device: the scope of its memory, streams and modules.
///
/// Cloning is cheap and gives the same context. Everything made from a context keeps it alive, and
/// works from any thread, whichever native context is current there.
#[derive(Clone)]
pub struct Context(pub(crate) Arc<ContextInner>);

pub(crate) struct ContextInner {
    pub(crate) state: Arc<State>,
    /// Whether it is from [`Context::separate`], and so can't be opened again once its last handle
    /// is gone.
    pub(crate) is_separate: bool,
    default_native: hal::Stream,
    /// Opened on first use, so that a program with one stream of its own counts as having one.
    default_timeline: OnceLock<Arc<Timeline>>,
    pub(crate) pools: Pools,
    /// The runtime's own kernels, compiled on first use.
    pub(crate) built_in: OnceLock<Result<Arc<Loaded>>>,
    /// Fields drop in order, so this closes the state only after those above have retired their
    /// resources.
    _close: Close,
}

struct Close(Arc<State>);

impl Drop for Close {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Drop for ContextInner {
    fn drop(&mut self) {
        if !process::is_forked() {
            let timeline = self.default_timeline();
            self.state.retire(
                vec![self.state.order.finish(timeline)],
                Resource::Stream(timeline.clone(), None),
            );
        }
    }
}

impl ContextInner {
    pub(crate) fn default_timeline(&self) -> &Arc<Timeline> {
        self.default_timeline
            .get_or_init(|| self.state.open_stream(self.default_native, Default::default()))
    }
}

/// An entry in the process's list of open contexts. It holds no `Device`, which would keep a CPU's
/// threads alive after its last context.
struct Known {
    native: usize,
    kind: ContextKind,
    inner: Weak<ContextInner>,
}

impl Context {
    /// The device's primary context, which other libraries in the process share, so that memory
    /// can pass between them.
    pub fn new(device: &Device) -> Result<Self> {
        // SAFETY: only a borrowed context has conditions, and the primary one isn't borrowed.
        unsafe { Self::open(device, ContextKind::Primary, None) }
    }

    /// A new context, which shares nothing with any other. HIP has one native context for each
    /// device, so there only the streams, pools and checks are separate.
    pub fn separate(device: &Device) -> Result<Self> {
        // SAFETY: only a borrowed context has conditions, and a new one isn't borrowed.
        unsafe { Self::open(device, ContextKind::Separate, None) }
    }

    /// Borrows a native context, a `CUcontext` or a `hipCtx_t`. `owner` is dropped after its last
    /// use.
    ///
    /// # Safety
    /// `raw` is a context of the device's driver, and stays alive until `owner` is dropped.
    pub unsafe fn from_raw(
        device: &Device,
        raw: *mut c_void,
        owner: impl Send + 'static,
    ) -> Result<Self> {
        if raw.is_null() {
            return Err(Error::invalid("a null pointer is not a context"));
        }
        // SAFETY: the caller keeps `raw` alive until `owner`, which becomes the lender, is dropped.
        unsafe { Self::open(device, ContextKind::Borrowed(raw as usize), Some(Box::new(owner))) }
    }

    /// # Safety
    /// If `kind` is borrowed, its handle is a context of the device's driver, and stays alive until
    /// `lender` is dropped.
    unsafe fn open(device: &Device, kind: ContextKind, mut lender: Option<Owner>) -> Result<Self> {
        static KNOWN: Mutex<Vec<Known>> = Mutex::new(Vec::new());
        process::check()?;
        let mut known = lock(&KNOWN);
        known.retain(|known| known.inner.strong_count() > 0);
        let is_primary = kind == ContextKind::Primary;
        let find = |matches: &dyn Fn(&Known) -> bool| {
            known
                .iter()
                .filter(|known| matches(known))
                // On such a device a separate context has the primary one's native handle, and must
                // not be mistaken for it.
                .filter(|known| {
                    !(device.info.has_one_context && known.kind == ContextKind::Separate)
                })
                .filter_map(|known| known.inner.upgrade())
                .find(|inner| inner.state.device == *device)
        };
        let found = find(&|known| {
            is_primary && known.kind == kind || kind == ContextKind::Borrowed(known.native)
        });
        let inner = match found {
            Some(inner) => inner,
            None => {
                // SAFETY: a borrowed handle lives until `lender` is dropped, and the state drops
                // its lenders after the back end.
                let backend = unsafe { device.hal.open(kind) };
                let backend =
                    backend.map_err(|error| error.during(format_args!("can't open {device}")))?;
                let native = backend.native();
                let inner = match find(&|known| is_primary && known.native == native) {
                    Some(borrowed) => borrowed,
                    None => Self::start(device, kind, backend, &mut lender)?,
                };
                known.push(Known { native, kind, inner: Arc::downgrade(&inner) });
                inner
            }
        };
        // A context that anywarp opened itself needs no lender. Keeping one could make a cycle,
        // since the lender may hold this very context.
        let is_ours = |known: &Known| {
            known.inner.as_ptr() == Arc::as_ptr(&inner)
                && !matches!(known.kind, ContextKind::Borrowed(_))
        };
        if !known.iter().any(is_ours) {
            lock(&inner.state.lenders).extend(lender.take());
        }
        drop(known);
        Ok(Self(inner))
    }

    fn start(
        device: &Device,
        kind: ContextKind,
        backend: Box<dyn hal::Context>,
        lender: &mut Option<Owner>,
    ) -> Result<Arc<ContextInner>> {
        let state = State::start(device, backend)?;
        lock(&state.lenders).extend(lender.take());
        let close = Close(state.clone());
        Ok(Arc::new(ContextInner {
            pools: Pools::new(&state)?,
            default_native: state.call(|backend| backend.create_stream(0))?,
            is_separate: kind == ContextKind::Separate,
            default_timeline: OnceLock::new(),
            built_in: OnceLock::new(),
            state,
            _close: close,
        }))
    }

    /// The native context, such as a `CUcontext`. It stays alive as long as this one, and must not
    /// be destroyed.
    pub fn as_raw(&self) -> *mut c_void {
        self.state().order.backend.native() as *mut c_void
    }

    /// This context's one value of type `T`, where a library keeps its native handles.
    ///
    /// It is dropped after the context's last work, with the native context current. If it holds a
    /// stream, a buffer or a module of this context, neither is ever dropped.
    pub fn local<T: Default + Send + Sync + 'static>(&self) -> &T {
        let find = |locals: &[Arc<dyn Any + Send + Sync>]| {
            locals.iter().find_map(|local| local.downcast_ref::<T>().map(std::ptr::from_ref))
        };
        let found = find(&lock(&self.state().locals));
        let local = found.unwrap_or_else(|| {
            let new = Arc::new(T::default());
            let mut locals = lock(&self.state().locals);
            find(&locals).unwrap_or_else(|| {
                locals.push(new.clone());
                Arc::as_ptr(&new)
            })
        });
        // SAFETY: the state holds the value until after its last handle is gone.
        unsafe { &*local }
    }

    /// The device that it is on.
    pub fn device(&self) -> &Device {
        &self.state().device
    }

    /// The device's free memory, in bytes. What pools hold for reuse doesn't count as free.
    pub fn free_memory(&self) -> Result<u64> {
        self.state().call(|backend| backend.free_memory())
    }

    /// Waits for all work in the context, and releases what was waiting for that.
    pub fn synchronize(&self) -> Result<()> {
        self.state().enter()?;
        self.state().check_not_recorded(None, "synchronize")?;
        self.state().synchronize()
    }

    /// Runs `work` at once, with the native context current, and keeps it apart from the native
    /// work that any thread is [recording](crate::Stream::record). It can't use a device through
    /// anywarp.
    ///
    /// This is the place to create or destroy another library's handles. That often makes
    /// synchronous calls of the driver, which would spoil a capture, and under ROCm those of every
    /// device.
    pub fn with_no_capture<R>(&self, work: impl FnOnce() -> R) -> Result<R> {
        self.state().hasten_all()?;
        let (mut work, mut result) = (Some(work), None);
        let code = &mut || result = work.take().map(process::as_callback);
        self.state().call(|backend| backend.with_no_capture(code))?;
        Ok(result.expect("the back end has called the closure"))
    }

    /// Waits for the driver's null stream, with which anywarp's streams are not ordered. Call it after
    /// making another library's handle or plan, if that library fills its tables there.
    pub fn wait_for_null_stream(&self) -> Result<()> {
        self.state().enter()?;
        self.state().call(|backend| backend.sync_null_stream())
    }

    #[inline]
    pub(crate) fn state(&self) -> &Arc<State> {
        &self.0.state
    }

    /// Fails unless `other`, the context of `what`, is this one.
    #[inline]
    pub(crate) fn check_same(&self, other: &Self, what: impl fmt::Display) -> Result<()> {
        if self == other {
            return Ok(());
        }
        let (ours, theirs) = (self.device().id(), other.device().id());
        let place = if ours == theirs {
            format!("also on {ours}")
        } else {
            format!("on {theirs}, not {ours}")
        };
        Err(Error::invalid(format!(
            "{what} belongs to another context ({place}); make it from the stream's context"
        )))
    }
}

impl PartialEq for Context {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Context {}

impl Hash for Context {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Context({:p} on {})", self.as_raw(), self.device().id())
    }
}
