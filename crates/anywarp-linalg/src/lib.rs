//! Dense and sparse linear algebra, factorisations and Fourier transforms on every device of
//! [`anywarp`]: through NVIDIA's libraries, AMD's, or Rust on the CPU.
//!
//! ```
//! use anywarp::{Context, Device, TensorView, TensorViewMut};
//! use anywarp_linalg::Linalg;
//!
//! let ctx = Context::new(&Device::best()?)?;
//! let (linalg, stream) = (Linalg::new(&ctx), ctx.default_stream());
//! let numbers = stream.upload(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
//! let a = TensorView::new(&numbers, &[2, 3])?;
//! let mut c = stream.alloc_zeros::<f32>(4)?;
//! linalg.gemm(&stream, 1.0, &a, a.clone().transpose(0, 1)?, 0.0, TensorViewMut::new(&mut c, &[2, 2])?)?;
//! assert_eq!(stream.download(&c)?, [14.0, 32.0, 32.0, 77.0]);
//! # Ok::<(), anywarp::Error>(())
//! ```
//!
//! Every call is safe, is ordered on its stream like a launch, and can be recorded in a graph
//! unless it waits for the device. A routine that the installed library lacks runs as a
//! kernel of ours if there is one, and otherwise changes nothing and returns
//! [`Unsupported`](anywarp::ErrorKind::Unsupported). [`support`] tells which.

mod adjoint;
mod call;
mod cpu;
mod dense;
mod element;
mod factor;
mod failure;
mod fourier;
mod fused;
mod gpu;
#[doc(hidden)]
pub mod lapack;
mod linalg;
pub mod matrix_market;
mod operand;
mod options;
mod random;
mod recent;
mod routine;
mod sparse;
mod support;
mod transfer;
mod updates;
mod zero;

pub use adjoint::{Adjoint, adjoint};
pub use element::{ComplexScalar, Element, Scalar};
pub use factor::{Cholesky, Eigh, Lu, Qr, Svd, Vectors};
pub use fused::{Activation, Fused, FusedInput, FusedOutput};
pub use linalg::Linalg;
pub use operand::{Input, Output};
pub use options::{Compute, Diagonal, Format, Norm, Triangle};
pub use random::Generator;
pub use routine::Routine;
pub use sparse::{Entries, SparseMatrix, Triangular};
pub use support::{BackEnd, Support, support};
pub use {float8, half, num_complex};

use anywarp::{Error, ErrorKind};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cold]
fn invalid(message: impl Into<String>) -> Error {
    Error::custom(ErrorKind::InvalidArgument, message)
}

/// Nothing that this crate guards is left half changed by a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
