//! What the runtime needs to know of a Rust type to put it on a device.

mod atomic;
mod compare;
mod element;
mod fields;
mod pointer;
pub mod vector;

use anywarp_hal::{Class, Field, Type};
pub use atomic::DeviceAtomic;
pub(crate) use compare::{TypeCode, same, type_text};
pub use element::ElementType;
pub(crate) use fields::{Accepted, difference};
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
    /// A struct's fields; none if they aren't known.
    pub(crate) fields: &'static [FieldInfo],
}

/// A field of a struct, as the derive of [`DeviceRepr`] describes it. Not for use by hand.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldInfo {
    name: &'static str,
    offset: u32,
    count: u32,
    info: TypeInfo,
}

impl FieldInfo {
    /// A `T` at this offset.
    pub const fn new<T: DeviceRepr>(name: &'static str, offset: usize) -> Self {
        Self { name, offset: offset as u32, count: 1, info: T::INFO }
    }
}

/// A struct's fields with nested ones spread out, as the compiler gives them for C++.
pub(crate) fn flatten(fields: &[FieldInfo]) -> Vec<Field> {
    let spread = |&FieldInfo { name, offset, count, info }: &FieldInfo| {
        Field { name: name.into(), offset, ty: info.ty, count }.flattened(&flatten(info.fields))
    };
    fields.iter().filter(|field| field.info.ty.size > 0).flat_map(spread).collect()
}

impl TypeInfo {
    /// A struct with `T`'s size and alignment, whose fields are not checked.
    pub const fn of_struct<T>() -> Self {
        Self::new::<T>(Class::Struct)
    }

    /// A struct with these fields. It is for the derive.
    #[doc(hidden)]
    pub const fn of_fields<T>(fields: &'static [FieldInfo]) -> Self {
        Self { fields, ..Self::of_struct::<T>() }
    }

    const fn new<T>(class: Class) -> Self {
        assert!(size_of::<T>() <= u32::MAX as usize);
        Self {
            ty: Type { class, size: size_of::<T>() as u32, align: align_of::<T>() as u32 },
            is_atomic: false,
            fields: &[],
        }
    }
}

/// Implements `DeviceCopy` and `DeviceRepr` for a type of plain numbers. `arg/values.rs` lists it
/// too.
macro_rules! plain {
    ($ty:ty, $class:expr) => {
        // SAFETY: it is plain numbers.
        unsafe impl $crate::DeviceCopy for $ty {}

        // SAFETY: it has the layout of that C++ type.
        unsafe impl $crate::DeviceRepr for $ty {
            type Inner = Self;
            const INFO: $crate::TypeInfo = $crate::TypeInfo::new::<Self>($class);
        }
    };
}

use plain;

// SAFETY: an array is its elements' bytes.
unsafe impl<T: DeviceCopy, const N: usize> DeviceCopy for [T; N] {}

// SAFETY: it has the layout of a C array, or of a struct that holds one.
unsafe impl<T: DeviceRepr, const N: usize> DeviceRepr for [T; N] {
    type Inner = Self;
    const INFO: TypeInfo = TypeInfo::of_fields::<Self>(
        const { &[FieldInfo { count: N as u32, ..FieldInfo::new::<T>("", 0) }] },
    );
}
