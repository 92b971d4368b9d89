//! Calls through a vendor's libraries. Handles, workspaces and what is missing are settled here.
//! `shared` makes the calls, and is compiled once beside each vendor's table of names.

pub(crate) mod cuda;
mod handles;
pub(crate) mod hip;
mod workspace;

use crate::call::{Call, Sparse, Vector, Work};
use crate::element::Kind;
use crate::linalg::Failure;
use crate::{Routine, Triangle, lock};
use anywarp::{Access, Context, Native, Stream};
use handles::Handles;
use smallvec::SmallVec;
use std::ffi::c_void;
use std::sync::OnceLock;
use workspace::Workspaces;

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Library {
    Blas,
    Sparse,
}

/// Memory on the device that a library may use during one call.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Scratch {
    pub(crate) at: u64,
    pub(crate) bytes: usize,
}

/// A library's object, which is destroyed when this is dropped.
pub(crate) struct Object {
    pub(crate) address: usize,
    destroy: unsafe fn(usize),
}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: that function goes with that object, which nothing uses any more.
        unsafe { (self.destroy)(self.address) }
    }
}

/// A library's handle, and what it was last set to.
pub(crate) struct Handle {
    object: Object,
    stream: Option<usize>,
    scratch: Scratch,
}

/// One vendor's pair of libraries. The unsafe methods need the context current, and valid handles,
/// objects and addresses.
pub(crate) trait Vendor: Sync {
    /// The library's name and version, or why there is none.
    fn identify(&self, library: Library) -> Result<String, String>;
    /// A function that the routine needs and the library doesn't export.
    fn absent(&self, routine: Routine, kind: Kind) -> Option<&'static str>;
    /// Whether the libraries keep memory of their own, which two streams must not use at once.
    fn has_hidden_workspace(&self) -> bool;

    unsafe fn create(&self, library: Library) -> Outcome<Object>;
    unsafe fn set_stream(
        &self,
        library: Library,
        handle: *mut c_void,
        stream: *mut c_void,
    ) -> Outcome;
    unsafe fn set_blas_workspace(&self, handle: *mut c_void, scratch: Scratch) -> Outcome;
    /// With too little scratch it enqueues nothing, and returns how many bytes it needs. A
    /// sparse matrix's product with a vector remembers that number in `mv_bytes`.
    unsafe fn run(
        &self,
        handle: *mut c_void,
        scratch: Scratch,
        call: &Call,
        mv_bytes: Option<&OnceLock<usize>>,
    ) -> Outcome<Option<usize>>;
    /// A descriptor of a matrix, which is triangular if `triangle` says so.
    unsafe fn describe(&self, kind: Kind, a: Sparse, triangle: Option<Triangle>)
    -> Outcome<Object>;
    unsafe fn create_analysis(&self) -> Outcome<Object>;
    /// Fills in an analysis, which goes on using `scratch`. It returns as [`run`](Self::run) does.
    unsafe fn analyse(
        &self,
        handle: *mut c_void,
        scratch: Option<Scratch>,
        kind: Kind,
        a: Sparse,
        analysis: usize,
        vectors: [Vector; 2],
    ) -> Outcome<Option<usize>>;
}

fn library_of(routine: Routine) -> Library {
    use Routine::*;
    match routine {
        SpmvCsr | SpmvCoo | SpmvBsr | SpmmCsr | SpmmCoo | SpmmBsr | Spsv => Library::Sparse,
        _ => Library::Blas,
    }
}

/// Why the vendor's library can't do a routine, going by what it exports.
pub(crate) fn lack(vendor: &dyn Vendor, routine: Routine, kind: Kind) -> Option<String> {
    match vendor.identify(library_of(routine)) {
        Ok(library) => {
            vendor.absent(routine, kind).map(|function| format!("{library} has no {function}"))
        }
        Err(why) => Some(why),
    }
}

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
            // SAFETY: the caller's duty, and the scratch is leased too.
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
        // SAFETY: the caller's duty. `submit` makes the context current, and the handle is locked.
        unsafe {
            stream.submit(accesses, |native| {
                let mut slot = lock(slot);
                let handle = self.prepare(library, &mut slot, native.stream(), scratch)?;
                work(Lent { handle, native, scratch: scratch.unwrap_or_default() })
            })?
        }
    }

    #[inline]
    unsafe fn prepare(
        &self,
        library: Library,
        slot: &mut Option<Handle>,
        stream: *mut c_void,
        scratch: Option<Scratch>,
    ) -> Outcome<*mut c_void> {
        // SAFETY: the caller's duty.
        unsafe {
            let handle = match slot {
                Some(handle) => handle,
                None => {
                    self.vendor.identify(library).map_err(Failure::Missing)?;
                    slot.insert(Handle {
                        object: self.vendor.create(library)?,
                        stream: None,
                        scratch: Scratch::default(),
                    })
                }
            };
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
