//! Elements that kernels update atomically.

use crate::{DeviceRepr, TypeInfo};

/// An element that kernels change only with atomic operations. A buffer of them may be passed to a
/// `T*` by shared reference, and counts as written.
///
/// [`DeviceBuffer::from_inner`](crate::DeviceBuffer::from_inner) takes over a plain buffer, and
/// [`into_inner`](crate::DeviceBuffer::into_inner) gives it back, both with no copy.
#[derive(Debug)]
#[repr(transparent)]
pub struct DeviceAtomic<T>(T);

macro_rules! atomics {
    ($($ty:ty),*) => {$(
        // SAFETY: it is a transparent wrapper.
        unsafe impl DeviceRepr for DeviceAtomic<$ty> {
            type Inner = $ty;
            const INFO: TypeInfo = TypeInfo { is_atomic: true, ..<$ty>::INFO };
        }

        // SAFETY: zero is a valid number.
        unsafe impl bytemuck::Zeroable for DeviceAtomic<$ty> {}
    )*};
}

atomics!(u16, i32, u32, i64, u64, f32, f64);
#[cfg(feature = "half")]
atomics!(half::f16, half::bf16);
