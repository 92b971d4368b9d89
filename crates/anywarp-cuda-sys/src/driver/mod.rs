//! The driver API (`cuda.h`).
//!
//! With no driver a call returns [`CUDA_ERROR_SHARED_OBJECT_INIT_FAILED`], and with one that lacks
//! the function, [`CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER`]. [`load`] and [`since`] tell more.

mod enums;
mod functions;
mod textures;
mod types;

pub use enums::*;
pub use functions::*;
pub use textures::*;
pub use types::*;

#[doc(hidden)]
impl anywarp_loader::Status for CUresult {
    const NO_LIBRARY: Self = CUDA_ERROR_SHARED_OBJECT_INIT_FAILED;
    const NO_FUNCTION: Self = CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;
}
