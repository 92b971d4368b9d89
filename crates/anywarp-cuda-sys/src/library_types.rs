//! The types that NVIDIA's math libraries share (`library_types.h`, `cuComplex.h`).

use std::ffi::c_uint;

/// The runtime's name for a stream.
pub type cudaStream_t = crate::driver::CUstream;

/// A complex number of two `f32`.
#[repr(C, align(8))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct cuComplex {
    /// The real part.
    pub x: f32,
    /// The imaginary part.
    pub y: f32,
}

/// A complex number of two `f64`.
#[repr(C, align(16))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct cuDoubleComplex {
    /// The real part.
    pub x: f64,
    /// The imaginary part.
    pub y: f64,
}

anywarp_loader::open_enum! {
    cudaDataType(c_uint) {
        CUDA_R_16F = 2,
        CUDA_C_16F = 6,
        CUDA_R_16BF = 14,
        CUDA_C_16BF = 15,
        CUDA_R_32F = 0,
        CUDA_C_32F = 4,
        CUDA_R_64F = 1,
        CUDA_C_64F = 5,
        CUDA_R_8I = 3,
        CUDA_R_32I = 10,
        CUDA_R_8F_E4M3 = 28,
        CUDA_R_8F_E5M2 = 29,
    }
    libraryPropertyType(c_uint) {
        MAJOR_VERSION = 0,
        MINOR_VERSION = 1,
        PATCH_LEVEL = 2,
    }
}
