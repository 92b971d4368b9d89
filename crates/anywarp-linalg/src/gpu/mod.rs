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
mod planned;
mod vendor;
mod workspace;

use crate::call::{Call, Work};
use crate::element::Kind;
use crate::failure::{Failure, Outcome};
use crate::fused::Product;
use crate::lock;
use crate::recent::Recent;
use crate::routine::Routine;
use anywarp::{Access, Context, Native, Stream};
pub(crate) use descriptors::destroy_unused_descriptors;
use generic::Libraries;
use handles::{Handle, Handles, Slot};
pub(crate) use planned::FourierPlan;
use planned::ProductPlan;
use smallvec::SmallVec;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, OnceLock};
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

/// What a call will be made with.
#[derive(Clone, Copy)]
struct Loan<'a> {
    library: Library,
    handle: &'a Mutex<Handle>,
    scratch: Option<Scratch>,
}

pub(crate) struct Gpu {
    pub(crate) vendor: &'static dyn Vendor,
    handles: Handles,
    workspaces: Workspaces,
    /// `None` for a product that the library has no kernel for.
    products: Recent<Product, Option<Arc<ProductPlan>>, 256>,
    lacks: [[OnceLock<Option<String>>; Kind::ALL.len()]; Routine::ALL.len()],
}

fn unrecordable() -> Failure {
    Failure::Missing("its library may wait or allocate, so it can't be recorded; use a step".into())
}

impl Gpu {
    pub(crate) fn new(vendor: &'static dyn Vendor, context: &Context) -> Self {
        Self {
            vendor,
            handles: Handles::new(context, vendor.has_hidden_workspace()),
            workspaces: Workspaces::new(vendor.has_hidden_workspace()),
            products: Recent::default(),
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

    #[inline]
    pub(crate) fn check_can_run(&self, stream: &Stream, routine: Routine, kind: Kind) -> Outcome {
        self.check_exports(routine, kind)?;
        if stream.is_recording() && !self.vendor.can_record(routine) {
            return Err(unrecordable());
        }
        Ok(())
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
        self.check_can_run(stream, routine, call.kind)?;
        let mut bytes =
            (!matches!(call.work, Work::Axpy { .. } | Work::Scal { .. } | Work::Ger { .. }))
                .then_some(0);
        let (library, name) = (Library::of(call), routine.name());
        // A descriptor that owns memory could be destroyed while a step holds its work back.
        let is_reusable = match library {
            Library::Sparse => routine != Routine::Spsv && !self.vendor.destroying_waits(),
            // cuSOLVER has a cuBLAS handle that we can't give a workspace, and which then allocates in a capture.
            Library::Solver if matches!(call.work, Work::Lapack { batch: None, .. }) => {
                match stream.is_recording() {
                    true => return Err(unrecordable()),
                    false => false,
                }
            }
            _ => self.vendor.can_record(routine),
        };
        loop {
            let ran = self.with_workspace(library, stream, accesses, bytes, |accesses, loan| {
                // It fails with the size of the workspace that it needs, or with a true failure.
                let work = |native: &Native<'_>| {
                    // SAFETY: the call stays within `accesses` and the scratch, which are all leased.
                    let ran = unsafe {
                        self.with_handle(loan, native, |lent| {
                            self.vendor.run(lent.handle, lent.scratch, call, mv_bytes)
                        })
                    };
                    ran.transpose().map_or(Ok(()), Err)
                };
                // SAFETY: `work` keeps to `accesses`, and depends only on those, the call and the
                // handle, which lasts as long as the context.
                Ok(unsafe {
                    match is_reusable {
                        true => stream.submit_reusable(
                            name,
                            &(call, std::ptr::from_ref(loan.handle)),
                            accesses,
                            work,
                        )?,
                        false => stream.submit_as(name, accesses, work)?,
                    }
                })
            })?;
            match ran {
                Ok(()) => return Ok(()),
                Err(needed) => bytes = Some(needed?),
            }
        }
    }

    /// Submits `work` with the library's handle, and with a workspace of at least `bytes`.
    ///
    /// # Safety
    /// As for [`Stream::submit`].
    pub(crate) unsafe fn lend<R>(
        &self,
        library: Library,
        stream: &Stream,
        accesses: &[Access<'_>],
        bytes: Option<usize>,
        work: impl FnOnce(Lent<'_>) -> Outcome<R>,
    ) -> Outcome<R> {
        let name = if library == Library::Blas { "BLAS" } else { "sparse library" };
        // SAFETY: `work` keeps to `accesses` and the workspace, which are all claimed.
        self.with_workspace(library, stream, accesses, bytes, |accesses, loan| unsafe {
            stream.submit_as(name, accesses, |native| self.with_handle(loan, native, work))?
        })
    }

    /// Gives `submit` a handle and a workspace of at least `bytes`, and `accesses` with what those add.
    #[inline]
    fn with_workspace<R>(
        &self,
        library: Library,
        stream: &Stream,
        accesses: &[Access<'_>],
        bytes: Option<usize>,
        submit: impl FnOnce(&[Access<'_>], Loan<'_>) -> Outcome<R>,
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
        submit(accesses, Loan { library, handle, scratch })
    }

    /// Runs `work` with the handle locked, and set to the stream and the workspace.
    ///
    /// # Safety
    /// The workspace is leased to the submission that `native` belongs to.
    #[inline]
    unsafe fn with_handle<R>(
        &self,
        Loan { library, handle, scratch }: Loan<'_>,
        native: &Native<'_>,
        work: impl FnOnce(Lent<'_>) -> Outcome<R>,
    ) -> Outcome<R> {
        let mut locked = lock(handle);
        // SAFETY: a submission has its context current, and its stream and leases alive.
        let handle = unsafe { self.prepare(library, &mut locked, native.stream(), scratch)? };
        work(Lent { handle, native, scratch: scratch.unwrap_or_default() })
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
