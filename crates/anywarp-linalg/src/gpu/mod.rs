//! Calls through a vendor's libraries. Handles, workspaces and what is missing are settled here.
//!
//! `cuda` and `hip` each describe their libraries as a `driver::Driver`. `generic` makes the calls
//! for either, and offers them as a [`Vendor`].

mod cuda;
mod descriptors;
mod driver;
mod generic;
mod handles;
mod hip;
mod vendor;
mod workspace;

use crate::call::{Call, Work};
use crate::element::Kind;
use crate::failure::{Failure, Outcome};
use crate::lock;
use crate::routine::Routine;
use anywarp::{Access, Context, Native, Stream};
pub(crate) use descriptors::destroy_unused_descriptors;
use generic::Libraries;
use handles::{Handle, Handles, Slot};
use smallvec::SmallVec;
use std::ffi::c_void;
use std::sync::{Mutex, OnceLock};
use vendor::library_of;
pub(crate) use vendor::{Library, Object, Scratch, Vendor, lack};
use workspace::Workspaces;

pub(crate) static CUDA: &dyn Vendor = &Libraries::<cuda::Cuda>::NEW;
pub(crate) static HIP: &dyn Vendor = &Libraries::<hip::Hip>::NEW;

/// What native work is lent.
pub(crate) struct Lent<'a> {
    pub(crate) handle: *mut c_void,
    pub(crate) native: &'a Native<'a>,
    scratch: Scratch,
}

pub(crate) struct Gpu {
    pub(crate) vendor: &'static dyn Vendor,
    handles: Handles,
    workspaces: Workspaces,
    lacks: [[OnceLock<Option<String>>; Kind::ALL.len()]; Routine::ALL.len()],
}

impl Gpu {
    pub(crate) fn new(vendor: &'static dyn Vendor, context: &Context) -> Self {
        Self {
            vendor,
            handles: Handles::new(context, vendor.has_hidden_workspace()),
            workspaces: Workspaces::new(vendor.has_hidden_workspace()),
            lacks: Default::default(),
        }
    }

    #[inline]
    pub(crate) fn check_exports(&self, routine: Routine, kind: Kind) -> Outcome {
        match self.lacks[routine as usize][kind as usize]
            .get_or_init(|| lack(self.vendor, routine, kind))
        {
            Some(why) => Err(Failure::Missing(why.clone())),
            None => Ok(()),
        }
    }

    /// # Safety
    /// The call's addresses and sizes lie within `accesses`, and it writes only those that say so.
    #[inline]
    pub(crate) unsafe fn run(
        &self,
        stream: &Stream,
        accesses: &[Access<'_>],
        call: &Call,
        mv_bytes: Option<&OnceLock<usize>>,
    ) -> Outcome {
        let routine = call.routine();
        self.check_exports(routine, call.kind)?;
        let mut bytes = (!matches!(call.work, Work::Axpy { .. } | Work::Scal { .. })).then_some(0);
        loop {
            // SAFETY: the call stays within `accesses` and the scratch, which are all leased.
            bytes = unsafe {
                self.lend(library_of(routine), stream, accesses, bytes, |lent| {
                    self.vendor.run(lent.handle, lent.scratch, call, mv_bytes)
                })?
            };
            if bytes.is_none() {
                return Ok(());
            }
        }
    }

    /// Submits `work` with the library's handle, and with a workspace of at least `bytes`.
    ///
    /// # Safety
    /// As for [`Stream::submit`].
    #[inline]
    pub(crate) unsafe fn lend<R>(
        &self,
        library: Library,
        stream: &Stream,
        accesses: &[Access<'_>],
        bytes: Option<usize>,
        work: impl FnOnce(Lent<'_>) -> Outcome<R>,
    ) -> Outcome<R> {
        let workspace =
            bytes.map(|bytes| self.workspaces.get(stream, library, bytes)).transpose()?;
        let scratch =
            workspace.as_ref().map(|buffer| Scratch { at: buffer.address(), bytes: buffer.len() });
        let mut with_workspace = SmallVec::<[_; 8]>::new();
        if let Some(workspace) = &workspace {
            with_workspace.extend_from_slice(accesses);
            with_workspace.push(Access::write_raw(workspace));
            if let Some(turn) = self.handles.turn(stream)? {
                with_workspace.push(Access::write_raw(turn));
            }
        }
        let accesses = if workspace.is_some() { &with_workspace } else { accesses };
        let slot = self.handles.slot(library);
        let handle = slot.get().map_or_else(|| self.create(library, stream.context(), slot), Ok)?;
        // SAFETY: `work` keeps to `accesses` and the workspace, which are all claimed. `submit`
        // makes the context current, and the handle is locked.
        unsafe {
            stream.submit(accesses, |native| {
                let mut locked = lock(handle);
                let handle = self.prepare(library, &mut locked, native.stream(), scratch)?;
                work(Lent { handle, native, scratch: scratch.unwrap_or_default() })
            })?
        }
    }

    /// Creates a library's handle. Under ROCm, doing so during any capture ends the process.
    #[cold]
    fn create<'a>(
        &self,
        library: Library,
        context: &Context,
        slot: &'a Slot,
    ) -> Outcome<&'a Mutex<Handle>> {
        self.vendor.identify(library).map_err(Failure::Missing)?;
        context.with_no_capture(|| {
            // SAFETY: the context is current.
            let object = unsafe { self.vendor.create(library)? };
            // If another thread was quicker, this handle is destroyed here.
            let handle = Handle { object, stream: None, scratch: Scratch::default() };
            Ok(slot.get_or_init(|| Mutex::new(handle)))
        })?
    }

    /// Sets a handle to a stream and a workspace.
    ///
    /// # Safety
    /// The context is current, and the stream and the scratch are alive and of it.
    #[inline]
    unsafe fn prepare(
        &self,
        library: Library,
        handle: &mut Handle,
        stream: *mut c_void,
        scratch: Option<Scratch>,
    ) -> Outcome<*mut c_void> {
        // SAFETY: the context is current, and the handle is this vendor's and ours alone.
        unsafe {
            let raw = handle.object.address as *mut c_void;
            if handle.stream != Some(stream as usize) {
                // This also makes cuBLAS forget its workspace.
                (handle.stream, handle.scratch) = (None, Scratch::default());
                self.vendor.set_stream(library, raw, stream)?;
                handle.stream = Some(stream as usize);
            }
            if let Some(scratch) =
                scratch.filter(|&scratch| library == Library::Blas && scratch != handle.scratch)
            {
                self.vendor.set_blas_workspace(raw, scratch)?;
                handle.scratch = scratch;
            }
            Ok(raw)
        }
    }
}
