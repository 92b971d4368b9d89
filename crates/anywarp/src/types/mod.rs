//! What the runtime needs to know of a Rust type to put it on a device.

mod atomic;
mod element;
mod pointer;
pub mod vector;

use anywarp_hal::{Class, Type};
pub use atomic::DeviceAtomic;
pub use element::ElementType;
pub use pointer::DevicePtr;

/// A type whose valid values may be moved between host and device as bytes.
///
/// # Safety
/// A value means the same wherever its bytes are: it holds no reference or host pointer.
#[diagnostic::on_unimplemented(note = "for a struct of your own, derive `anywarp::DeviceCopy`")]
pub unsafe trait DeviceCopy: Copy + Send + Sync + 'static {}

/// A type that a [`Tensor`](crate::Tensor) can hold.
///
/// # Safety
/// It has the size, the alignment and the valid values of `ELEMENT`.
pub unsafe trait DType: 'static {
    /// Which element type it is.
    const ELEMENT: ElementType;
}

/// A type with a fixed layout, which a kernel can take by value or through a pointer.
///
/// # Safety
/// Its layout is C's, and is what `INFO` says. It has the same size, alignment and valid values as
/// `Inner`.
#[diagnostic::on_unimplemented(
    note = "for a `#[repr(C)]` struct of your own, derive `anywarp::DeviceRepr`"
)]
pub unsafe trait DeviceRepr: Sized + 'static {
    /// The type that it wraps, or usually `Self`.
    type Inner: DeviceRepr;

    /// What it is checked against a kernel's parameter as.
    const INFO: TypeInfo = TypeInfo::of_struct::<Self>();
}

/// What a [`DeviceRepr`] type is in C++.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeInfo {
    pub(crate) ty: Type,
    /// Kernels may write it through a shared reference.
    pub(crate) is_atomic: bool,
}

impl TypeInfo {
    /// A struct with `T`'s size and alignment.
    pub const fn of_struct<T>() -> Self {
        Self::new::<T>(Class::Struct)
    }

    const fn new<T>(class: Class) -> Self {
        assert!(size_of::<T>() <= u32::MAX as usize);
        Self {
            ty: Type { class, size: size_of::<T>() as u32, align: align_of::<T>() as u32 },
            is_atomic: false,
        }
    }
}

/// Implements `DeviceCopy`, `DeviceRepr` and `KernelArg` for a type of plain numbers.
macro_rules! plain {
    ($ty:ty, $class:expr) => {
        // SAFETY: it is plain numbers.
        unsafe impl $crate::DeviceCopy for $ty {}

        // SAFETY: it has the layout of that C++ type.
        unsafe impl $crate::DeviceRepr for $ty {
            type Inner = Self;
            const INFO: $crate::TypeInfo = $crate::TypeInfo::new::<Self>($class);
        }

        $crate::arg::by_value!([] $ty);
    };
}

use plain;

// SAFETY: an array is its elements' bytes.
unsafe impl<T: DeviceCopy, const N: usize> DeviceCopy for [T; N] {}

// SAFETY: it has the layout of a C array, or of a struct that holds one.
unsafe impl<T: DeviceRepr, const N: usize> DeviceRepr for [T; N] {
    type Inner = Self;
}

crate::arg::by_value!([T: DeviceRepr, const N: usize] [T; N]);
