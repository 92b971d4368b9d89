//! The list of routines, and the types that each takes.

use crate::element::Kind;
use anywarp::ElementType;
use std::fmt;

macro_rules! routines {
    ($($(#[$doc:meta])* $variant:ident $name:literal)*) => {
        /// Something that [`Linalg`](crate::Linalg) does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Routine {
            $(#[doc = concat!("`", $name, "`")] $(#[$doc])* $variant,)*
        }

        impl Routine {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }

        impl fmt::Display for Routine {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

routines! {
    Axpy "axpy"
    Scal "scal"
    Dot "dot"
    Dotc "dotc"
    Nrm2 "nrm2"
    Gemv "gemv"
    Gemm "gemm"
    GemmBatched "gemm_batched"
    Trsm "trsm"
    SpmvCsr "spmv_csr"
    SpmvCoo "spmv_coo"
    SpmvBsr "spmv_bsr"
    SpmmCsr "spmm_csr"
    SpmmCoo "spmm_coo"
    SpmmBsr "spmm_bsr"
    Spsv "spsv"
    FillUniform "fill_uniform"
    FillNormal "fill_normal"
    /// and `gerc`.
    Ger "ger"
    Syrk "syrk"
    Herk "herk"
    Trmm "trmm"
    GemmFused "gemm_fused"
    Lu "lu"
    Cholesky "cholesky"
    Qr "qr"
    Eigh "eigh"
    Svd "svd"
    /// and its kin. A real type stands for `rfft` and `irfft`.
    Fft "fft"
}

impl Routine {
    /// The types that it takes.
    pub fn element_types(self) -> impl Iterator<Item = ElementType> {
        Kind::ALL.into_iter().filter(move |&kind| self.takes(kind)).map(Kind::element)
    }

    pub(crate) fn takes(self, kind: Kind) -> bool {
        match self {
            Self::GemmFused => !kind.is_complex() && kind != Kind::F64,
            _ if kind.element().size() == 1 => false,
            Self::Gemm | Self::GemmBatched | Self::FillUniform | Self::FillNormal => true,
            _ => !kind.is_narrow(),
        }
    }

    pub(crate) fn is_sparse_product(self) -> bool {
        use Routine::*;
        matches!(self, SpmvCsr | SpmvCoo | SpmvBsr | SpmmCsr | SpmmCoo | SpmmBsr)
    }
}
