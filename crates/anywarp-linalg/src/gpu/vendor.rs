//! A vendor's libraries in this crate's own terms, whichever vendor that is.

use super::planned::ProductPlan;
use crate::call::{Call, Sparse, Vector, Work};
use crate::element::Kind;
use crate::failure::Outcome;
use crate::fourier::Transform;
use crate::fused::{Addresses, Product};
use crate::lapack::Lapack;
use crate::options::Triangle;
use crate::routine::Routine;
use std::ffi::c_void;
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Library {
    Blas,
    Sparse,
    Solver,
    Fused,
    /// It has plans, and no handle.
    Fourier,
}

impl Library {
    #[inline]
    pub(super) fn of(call: &Call) -> Self {
        match call.work {
            Work::SparseMv { .. } | Work::SparseMm { .. } | Work::SparseSolve { .. } => {
                Self::Sparse
            }
            Work::Lapack { step: Lapack::Trtrs { .. }, .. }
            | Work::Lapack { step: Lapack::Getrf { .. } | Lapack::Getrs { .. }, batch: Some(_) } => {
                Self::Blas
            }
            Work::Lapack { .. } => Self::Solver,
            _ => Self::Blas,
        }
    }

    /// Those that a routine may call.
    fn needed_by(routine: Routine) -> &'static [Self] {
        use Routine::*;
        match routine {
            SpmvCsr | SpmvCoo | SpmvBsr | SpmmCsr | SpmmCoo | SpmmBsr | Spsv => &[Self::Sparse],
            Lu | Cholesky | Qr => &[Self::Solver, Self::Blas],
            Eigh | Svd => &[Self::Solver],
            GemmFused => &[Self::Fused],
            Fft => &[Self::Fourier],
            _ => &[Self::Blas],
        }
    }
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
    pub(super) destroy: unsafe fn(usize),
}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: that function goes with that object, which nothing uses any more.
        unsafe { (self.destroy)(self.address) }
    }
}

/// One vendor's libraries.
///
/// # Safety
/// The unsafe methods need the context to be current, each handle and object to be alive and this
/// vendor's, and each address to be of memory that is leased to the stream for that use.
pub(crate) trait Vendor: Sync {
    /// The library's name and version, or why there is none.
    fn identify(&self, library: Library) -> Result<String, String>;
    /// A function that the routine needs and the library doesn't export.
    fn absent(&self, library: Library, routine: Routine, kind: Kind) -> Option<&'static str>;
    /// Whether the libraries keep memory of their own, which two streams must not use at once.
    fn has_hidden_workspace(&self) -> bool;
    /// Whether destroying a sparse matrix's descriptor waits for the device.
    fn destroying_waits(&self) -> bool;
    /// The sparse products that are left to our own kernels, though the library has them.
    fn avoided(&self) -> &'static [Routine];
    /// Whether the routine never waits for the device or allocates.
    fn can_record(&self, routine: Routine) -> bool;
    /// Whether a Fourier transform of real numbers may overwrite them.
    fn overwrites_real_input(&self) -> bool;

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
    /// `bytes` gets the size of the workspace that the plan needs.
    unsafe fn plan_fourier(&self, transform: Transform, bytes: &mut usize) -> Outcome<Object>;
    /// With no stream, the plan keeps its last.
    unsafe fn run_fourier(
        &self,
        plan: usize,
        stream: Option<*mut c_void>,
        scratch: Scratch,
        transform: Transform,
        operands: [u64; 2],
    ) -> Outcome;
    unsafe fn plan_product(
        &self,
        handle: *mut c_void,
        product: &Product,
        addresses: Addresses,
    ) -> Outcome<ProductPlan>;
    unsafe fn run_product(
        &self,
        handle: *mut c_void,
        stream: *mut c_void,
        scratch: Scratch,
        plan: &ProductPlan,
        product: &Product,
        addresses: Addresses,
    ) -> Outcome;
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

/// Why the vendor's library can't do a routine, going by what it exports and what is avoided.
pub(crate) fn lack(vendor: &dyn Vendor, routine: Routine, kind: Kind) -> Option<String> {
    if vendor.avoided().contains(&routine) {
        return Some(format!("the library's {routine} is not used"));
    }
    Library::needed_by(routine).iter().find_map(|&library| match vendor.identify(library) {
        Ok(name) => vendor
            .absent(library, routine, kind)
            .map(|function| format!("{name} has no {function}")),
        Err(why) => Some(why),
    })
}
