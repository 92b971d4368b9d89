//! The complex numbers that AMD's math libraries take (`hip_complex.h`).

/// A complex number of two `f32`.
#[repr(C, align(8))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct hipComplex {
    /// The real part.
    pub x: f32,
    /// The imaginary part.
    pub y: f32,
}

/// A complex number of two `f64`.
#[repr(C, align(16))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct hipDoubleComplex {
    /// The real part.
    pub x: f64,
    /// The imaginary part.
    pub y: f64,
}
