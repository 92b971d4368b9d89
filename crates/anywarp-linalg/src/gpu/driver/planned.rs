//! The shapes that cuFFT and hipFFT have in common, and cuBLASLt and hipBLASLt. The parameters are those
//! of their manuals.

use super::{Api, Blas, Handled, function};
use std::ffi::{c_int, c_longlong, c_void};

/// Its `Handle` is a plan itself, and not what one points to.
pub(crate) trait Fourier: Api<Handle: Copy> {
    type Kind: Copy;
    const TABLE: FourierTable<Self>;
}

pub(crate) struct FourierTable<L: Fourier> {
    pub(crate) create: function!(*mut L::Handle),
    pub(crate) destroy: function!(L::Handle),
    pub(crate) set_allocating: function!(L::Handle, c_int),
    pub(crate) plan: function! {
        L::Handle, c_int, *mut c_longlong, *mut c_longlong, c_longlong, c_longlong, *mut c_longlong,
        c_longlong, c_longlong, L::Kind, c_longlong, *mut usize,
    },
    pub(crate) set_stream: function!(L::Handle, *mut L::Stream),
    pub(crate) set_workspace: function!(L::Handle, *mut c_void),
    pub(crate) c2c: function!(L::Handle, *mut L::Complex32, *mut L::Complex32, c_int),
    pub(crate) r2c: function!(L::Handle, *mut f32, *mut L::Complex32),
    pub(crate) c2r: function!(L::Handle, *mut L::Complex32, *mut f32),
    pub(crate) z2z: function!(L::Handle, *mut L::Complex64, *mut L::Complex64, c_int),
    pub(crate) d2z: function!(L::Handle, *mut f64, *mut L::Complex64),
    pub(crate) z2d: function!(L::Handle, *mut L::Complex64, *mut f64),
    /// In the order of those six.
    pub(crate) kinds: [L::Kind; 6],
    /// Forward, and inverse.
    pub(crate) directions: [c_int; 2],
    pub(crate) to_number: fn(L::Handle) -> usize,
    pub(crate) from_number: fn(usize) -> L::Handle,
}

pub(crate) trait Fusing: Handled {
    /// Its enums are those of this library.
    type Blas: Blas;
    /// The next three are the opaque structs that its descriptors point to.
    type Layout;
    type Operation;
    type Preference;
    type Attribute: Copy;
    type Wish: Copy + 'static;
    type Epilogue: Copy;
    /// It starts with its `Algorithm`.
    type Proposal: Default;
    type Algorithm;

    const TABLE: FusingTable<Self>;
}

type Compute<L> = <<L as Fusing>::Blas as Blas>::Compute;

pub(crate) struct FusingTable<L: Fusing> {
    pub(crate) create_layout: function!(*mut *mut L::Layout, L::DataType, u64, u64, i64),
    pub(crate) destroy_layout: function!(*mut L::Layout),
    pub(crate) create_operation: function!(*mut *mut L::Operation, Compute<L>, L::DataType),
    pub(crate) destroy_operation: function!(*mut L::Operation),
    pub(crate) set: function!(*mut L::Operation, L::Attribute, *const c_void, usize),
    pub(crate) create_preference: function!(*mut *mut L::Preference),
    pub(crate) destroy_preference: function!(*mut L::Preference),
    pub(crate) wish: function!(*mut L::Preference, L::Wish, *const c_void, usize),
    pub(crate) propose: function! {
        *mut L::Handle, *mut L::Operation, *mut L::Layout, *mut L::Layout, *mut L::Layout,
        *mut L::Layout, *mut L::Preference, c_int, *mut L::Proposal, *mut c_int,
    },
    pub(crate) multiply: function! {
        *mut L::Handle, *mut L::Operation, *const c_void, *const c_void, *mut L::Layout,
        *const c_void, *mut L::Layout, *const c_void, *const c_void, *mut L::Layout, *mut c_void,
        *mut L::Layout, *const L::Algorithm, *mut c_void, usize, *mut L::Stream,
    },
    pub(crate) transposes: [L::Attribute; 2],
    /// Those of the two scales' addresses, and of the bias's.
    pub(crate) addresses: [L::Attribute; 3],
    pub(crate) bias_type: L::Attribute,
    pub(crate) epilogue: L::Attribute,
    /// In the order of `Activation`, without a bias and with one.
    pub(crate) epilogues: [[L::Epilogue; 2]; 3],
    pub(crate) most_workspace: L::Wish,
    /// Those that tell it how the matrices are aligned.
    pub(crate) alignments: &'static [L::Wish],
    pub(crate) i32: L::DataType,
    pub(crate) in_i32: Compute<L>,
    /// The status of a product that makes no sense to it.
    pub(crate) invalid: L::Status,
}
