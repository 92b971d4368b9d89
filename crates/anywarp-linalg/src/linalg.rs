//! The handle through which routines are called, and the choice of who carries one out.

use crate::call::Call;
use crate::element::{Kind, Sealed};
use crate::failure::Failure;
use crate::fourier::Plans;
use crate::gpu::{Gpu, Library};
use crate::options::{Compute, Norm};
use crate::routine::Routine;
use crate::support::BackEnd;
use crate::{cpu, invalid, lock};
use anywarp::{
    Access, Context, Error, ErrorKind, Function, Module, Native, Result, Source, Stream, Submission,
};
use std::ffi::c_void;
use std::fmt;
use std::io::Write as _;
use std::sync::{Arc, Mutex, OnceLock};

/// The routines, for one context.
///
/// Keep one: it holds the libraries' workspaces and our compiled kernels. Clones share those, and
/// work from any thread.
#[derive(Clone)]
pub struct Linalg {
    inner: Arc<LinalgInner>,
    pub(crate) compute: Compute,
    pub(crate) norm: Norm,
    pub(crate) prefers_portable: bool,
}

struct LinalgInner {
    /// `None` on the CPU. Declared before `context`, so that the context is the last to hold the
    /// libraries' handles, and destroys them while it is current.
    gpu: Option<Gpu>,
    plans: Plans,
    context: Context,
    /// Each file of kernels, for each type.
    modules: [[OnceLock<Module>; Kind::ALL.len()]; 4],
}

/// A file of our kernels, in which `T` is the type.
#[derive(Clone, Copy)]
pub(crate) enum Kernels {
    Sparse,
    Random,
    Transfer,
    Fused,
}

impl Linalg {
    /// A vendor's library is loaded when a routine first needs it.
    pub fn new(context: &Context) -> Self {
        let gpu = BackEnd::of(context.device()).vendor().map(|vendor| Gpu::new(vendor, context));
        let inner = LinalgInner {
            context: context.clone(),
            gpu,
            plans: Plans::default(),
            modules: Default::default(),
        };
        Self {
            inner: Arc::new(inner),
            compute: Compute::Full,
            norm: Norm::Backward,
            prefers_portable: false,
        }
    }

    /// A clone whose [`gemm`](Self::gemm) and its kin compute so.
    #[must_use]
    pub fn with_compute(&self, compute: Compute) -> Self {
        Self { compute, ..self.clone() }
    }

    /// A clone whose Fourier transforms are scaled so.
    #[must_use]
    pub fn with_norm(&self, norm: Norm) -> Self {
        Self { norm, ..self.clone() }
    }

    /// A clone whose sparse products are always our own kernels, which sum in a fixed order and
    /// need no library.
    #[must_use]
    pub fn portable(&self) -> Self {
        Self { prefers_portable: true, ..self.clone() }
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        &self.inner.context
    }

    /// Lends the `cublasHandle_t` or `hipblasHandle_t`, set to this stream and to take scalars from
    /// the host, for a routine that isn't offered here.
    ///
    /// # Safety
    /// As for [`Stream::submit`]. The handle is shared: `work` doesn't destroy it or keep it, and
    /// leaves its settings as it found them, even if it panics.
    pub unsafe fn with_blas_handle<R>(
        &self,
        stream: &Stream,
        accesses: &[Access<'_>],
        work: impl FnOnce(*mut c_void, &Native<'_>) -> R,
    ) -> Result<R> {
        // SAFETY: the caller promises that `work` keeps to `accesses` and leaves the handle as it
        // was.
        unsafe { self.with_handle(Library::Blas, stream, accesses, work) }
    }

    /// Like [`with_blas_handle`](Self::with_blas_handle), for the `cusparseHandle_t` or
    /// `hipsparseHandle_t`.
    ///
    /// # Safety
    /// As for [`with_blas_handle`](Self::with_blas_handle).
    pub unsafe fn with_sparse_handle<R>(
        &self,
        stream: &Stream,
        accesses: &[Access<'_>],
        work: impl FnOnce(*mut c_void, &Native<'_>) -> R,
    ) -> Result<R> {
        // SAFETY: the caller promises that `work` keeps to `accesses` and leaves the handle as it
        // was.
        unsafe { self.with_handle(Library::Sparse, stream, accesses, work) }
    }

    /// # Safety
    /// `work` meets the conditions of [`with_blas_handle`](Self::with_blas_handle), for this
    /// library.
    unsafe fn with_handle<R>(
        &self,
        library: Library,
        stream: &Stream,
        accesses: &[Access<'_>],
        work: impl FnOnce(*mut c_void, &Native<'_>) -> R,
    ) -> Result<R> {
        self.check_stream(stream)?;
        let lent = match self.gpu() {
            // SAFETY: the caller promises that `work` enqueues only on the lent stream, and keeps
            // to `accesses`.
            Some(gpu) => unsafe {
                gpu.lend(library, stream, accesses, Some(0), |lent| {
                    Ok(work(lent.handle, lent.native))
                })
            },
            None => Err(Failure::Missing("the CPU has no vendor's library".into())),
        };
        lent.map_err(|failure| self.report("a vendor's handle", failure))
    }

    pub(crate) fn gpu(&self) -> Option<&Gpu> {
        self.inner.gpu.as_ref()
    }

    #[inline]
    pub(crate) fn check_stream(&self, stream: &Stream) -> Result<()> {
        if stream.context() != self.context() {
            return Err(invalid(
                "the stream belongs to another context; make the `Linalg` from its context",
            ));
        }
        Ok(())
    }

    pub(crate) fn plans(&self) -> &Plans {
        &self.inner.plans
    }

    /// Fails, before a routine of several steps takes its first, if a later one would be refused.
    pub(crate) fn check_can_run<T: Sealed>(&self, stream: &Stream, routine: Routine) -> Result<()> {
        self.check_stream(stream)?;
        let checked = self.gpu().map_or(Ok(()), |gpu| gpu.check_can_run(stream, routine, T::KIND));
        checked.map_err(|failure| self.report_routine(routine, T::KIND, failure))
    }

    /// Has the vendor's library, or the CPU, carry out a call.
    ///
    /// # Safety
    /// The call's addresses and sizes lie within `accesses`, and it writes only those that say so.
    #[inline]
    pub(crate) unsafe fn attempt(
        &self,
        stream: &Stream,
        accesses: &[Access<'_>],
        call: &Call,
        mv_bytes: Option<&OnceLock<usize>>,
    ) -> Result<(), Failure> {
        self.check_stream(stream)?;
        // SAFETY: the caller promises that the call stays within `accesses`. On the CPU the
        // addresses are pointers, and the leases last until the function has run.
        unsafe {
            match self.gpu() {
                Some(gpu) => gpu.run(stream, accesses, call, mv_bytes),
                None => Ok(cpu::submit(stream, call.routine().name(), accesses, *call, cpu::run)?),
            }
        }
    }

    /// Like [`attempt`](Self::attempt), for a routine with nothing to fall back on.
    ///
    /// # Safety
    /// The call's addresses and sizes lie within `accesses`, and it writes only those that say so.
    #[inline]
    pub(crate) unsafe fn run(
        &self,
        stream: &Stream,
        accesses: &[Access<'_>],
        call: &Call,
    ) -> Result<Submission> {
        // SAFETY: the caller promises that the call stays within `accesses`, in their modes.
        let result = unsafe { self.attempt(stream, accesses, call, None) };
        result.map_err(|failure| self.report_routine(call.routine(), call.kind, failure))?;
        Ok(stream.last_submission())
    }

    pub(crate) fn report_routine(&self, routine: Routine, kind: Kind, failure: Failure) -> Error {
        self.report(&format!("{routine} for {}", kind.element()), failure)
    }

    /// What is missing is also said on stderr, once.
    #[cold]
    fn report(&self, what: &str, failure: Failure) -> Error {
        static SAID: Mutex<Vec<String>> = Mutex::new(Vec::new());
        let message = match failure {
            Failure::Missing(why) => {
                format!("{what} is not supported on {}: {why}", self.context().device().id())
            }
            Failure::Other(error) => return error,
        };
        let mut said = lock(&SAID);
        if !said.contains(&message) {
            let _ = writeln!(std::io::stderr(), "anywarp: warning: {message}");
            said.push(message.clone());
        }
        Error::custom(ErrorKind::Unsupported, message)
    }

    pub(crate) fn kernel<T: Sealed>(&self, file: Kernels, name: &str) -> Result<Function> {
        let slot = &self.inner.modules[file as usize][T::KIND as usize];
        if let Some(module) = slot.get() {
            return module.function(name);
        }
        let source = match file {
            Kernels::Sparse => {
                Source::text("anywarp-linalg/sparse.cu", include_str!("sparse/portable.cu"))
            }
            Kernels::Random => Source::text("anywarp-linalg/random.cu", include_str!("random.cu")),
            Kernels::Transfer => {
                Source::text("anywarp-linalg/transfer.cu", include_str!("transfer.cu"))
            }
            Kernels::Fused => {
                Source::text("anywarp-linalg/fused.cu", include_str!("fused/steps.cu"))
            }
        };
        let module = self.context().compile(source.define("T", T::CPP).toolkit_headers(false))?;
        slot.get_or_init(|| module).function(name)
    }
}

impl fmt::Debug for Linalg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Linalg(on {}, {:?})", self.context().device().id(), self.compute)
    }
}
