//! Shape, strides and an offset over the same storage that buffers use.

#[cfg(feature = "ndarray")]
mod array;
mod gather;
mod layout;

use crate::{
    Context, DType, DeviceBuffer, DeviceSlice, DeviceView, DeviceViewMut, Error, Rejected, Result,
};
use layout::Layout;
use std::fmt;
use std::ops::{Deref, DerefMut, RangeBounds};

/// A [`Tensor`], a [`TensorView`] or a [`TensorViewMut`]. Strides and offsets count elements.
///
/// It is not a kernel argument itself, so that a strided one can't be taken for a plain pointer.
/// Pass [`as_buffer`](Self::as_buffer), or [`span`](Self::span) with the strides.
#[derive(Clone)]
pub struct TensorBase<Storage> {
    storage: Storage,
    layout: Layout,
}

/// An n-dimensional array that owns its storage.
pub type Tensor<T> = TensorBase<DeviceBuffer<T>>;

/// An n-dimensional array that borrows its storage for reading.
pub type TensorView<'a, T> = TensorBase<&'a DeviceSlice<T>>;

/// An n-dimensional array that borrows its storage for writing.
pub type TensorViewMut<'a, T> = TensorBase<&'a mut DeviceSlice<T>>;

impl<T: DType, S: Deref<Target = DeviceSlice<T>>> TensorBase<S> {
    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.layout.shape
    }

    /// The distance between neighbours along each axis.
    pub fn strides(&self) -> &[usize] {
        &self.layout.strides
    }

    /// The buffer that its elements lie in.
    pub fn storage(&self) -> &DeviceSlice<T> {
        &self.storage
    }

    /// Where its first element is in its storage.
    pub fn offset(&self) -> usize {
        self.layout.offset
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.layout.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether its elements lie in row-major order with no gaps.
    pub fn is_contiguous(&self) -> bool {
        self.layout.is_contiguous()
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        self.storage.context()
    }

    /// Borrows it for reading.
    pub fn view(&self) -> TensorView<'_, T> {
        TensorBase { storage: &self.storage, layout: self.layout.clone() }
    }

    /// Its elements, as a kernel's argument. A strided layout is refused.
    pub fn as_buffer(&self) -> Result<DeviceView<'_, T>> {
        self.storage.slice(self.layout.contiguous_span()?)
    }

    /// The storage from its first element to its last, for a kernel that is given the strides too.
    pub fn span(&self) -> Result<DeviceView<'_, T>> {
        self.storage.slice(self.layout.span())
    }
}

impl<T: DType, S: DerefMut<Target = DeviceSlice<T>>> TensorBase<S> {
    /// Borrows it for writing.
    pub fn view_mut(&mut self) -> TensorViewMut<'_, T> {
        TensorBase { storage: &mut self.storage, layout: self.layout.clone() }
    }

    /// Like [`as_buffer`](Self::as_buffer), for writing.
    pub fn as_buffer_mut(&mut self) -> Result<DeviceViewMut<'_, T>> {
        self.storage.slice_mut(self.layout.contiguous_span()?)
    }

    /// Like [`span`](Self::span), for writing.
    pub fn span_mut(&mut self) -> Result<DeviceViewMut<'_, T>> {
        self.storage.slice_mut(self.layout.span())
    }
}

#[cfg(feature = "dlpack")]
impl<S> TensorBase<S> {
    /// The same layout over the same elements, held in another way.
    pub(crate) fn wrap<U>(self, wrap: impl FnOnce(S) -> U) -> TensorBase<U> {
        TensorBase { storage: wrap(self.storage), layout: self.layout }
    }
}

fn check_unique<T>(buffer: &DeviceBuffer<T>) -> Result<()> {
    if !buffer.raw().is_unique() {
        return Err(Error::invalid("the storage has another handle; drop that, or make a copy"));
    }
    Ok(())
}

impl<T: DType> Tensor<T> {
    /// Gives a buffer a row-major shape, with no copy. The storage must have no other handle.
    pub fn from_buffer(
        buffer: DeviceBuffer<T>,
        shape: &[usize],
    ) -> Result<Self, Rejected<DeviceBuffer<T>>> {
        let layout = Layout::contiguous(shape, buffer.len());
        Self::own(buffer, layout)
    }

    /// Like [`from_buffer`](Self::from_buffer), with any layout that stays within the buffer.
    pub fn from_strided(
        buffer: DeviceBuffer<T>,
        shape: &[usize],
        strides: &[usize],
        offset: usize,
    ) -> Result<Self, Rejected<DeviceBuffer<T>>> {
        let layout = Layout::strided(shape, strides, offset, buffer.len());
        Self::own(buffer, layout)
    }

    fn own(
        storage: DeviceBuffer<T>,
        layout: Result<Layout>,
    ) -> Result<Self, Rejected<DeviceBuffer<T>>> {
        match check_unique(&storage).and(layout) {
            Ok(layout) => Ok(Self { storage, layout }),
            Err(error) => Err(Rejected { error, value: storage }),
        }
    }

    /// Its elements as a buffer, with no copy. It must be contiguous, and its storage must have no
    /// other handle.
    #[expect(clippy::result_large_err, reason = "the error gives the tensor back")]
    pub fn into_buffer(self) -> Result<DeviceBuffer<T>, Rejected<Self>> {
        match check_unique(&self.storage).and_then(|()| Ok(self.as_buffer()?.raw().clone())) {
            // SAFETY: they are whole elements of a buffer of `T`, which is given up.
            Ok(raw) => Ok(unsafe { DeviceBuffer::new(raw) }),
            Err(error) => Err(Rejected { error, value: self }),
        }
    }

    /// Another handle to the same storage. A write through one is seen through the other, in order.
    pub fn share(&self) -> Self {
        // SAFETY: both handles have the same type.
        let storage = unsafe { DeviceBuffer::new(self.storage.raw().clone()) };
        Self { storage, layout: self.layout.clone() }
    }
}

/// Defines the methods that change a layout: on views, and on a tensor as giving a view.
macro_rules! layout_methods {
    ($($(#[$doc:meta])* fn $name:ident($($param:ident: $ty:ty),*);)*) => {
        impl<T: DType> Tensor<T> {$(
            $(#[$doc])*
            pub fn $name(&self, $($param: $ty),*) -> Result<TensorView<'_, T>> {
                self.view().$name($($param),*)
            }
        )*}

        layout_methods!(@view TensorView, &'a DeviceSlice<T>; $($(#[$doc])* fn $name($($param: $ty),*);)*);
        layout_methods!(@view TensorViewMut, &'a mut DeviceSlice<T>; $($(#[$doc])* fn $name($($param: $ty),*);)*);
    };
    (@view $view:ident, $storage:ty; $($(#[$doc:meta])* fn $name:ident($($param:ident: $ty:ty),*);)*) => {
        impl<'a, T: DType> $view<'a, T> {
            /// Borrows elements with a row-major shape.
            pub fn new(storage: $storage, shape: &[usize]) -> Result<Self> {
                Ok(Self { layout: Layout::contiguous(shape, storage.len())?, storage })
            }

            /// Borrows elements with any layout that stays within them.
            pub fn strided(storage: $storage, shape: &[usize], strides: &[usize], offset: usize) -> Result<Self> {
                Ok(Self { layout: Layout::strided(shape, strides, offset, storage.len())?, storage })
            }

            $(
                $(#[$doc])*
                pub fn $name(self, $($param: $ty),*) -> Result<Self> {
                    Ok(Self { layout: self.layout.$name($($param),*)?, ..self })
                }
            )*
        }
    };
}

layout_methods! {
    /// The part whose index along `axis` is in `range`.
    fn slice(axis: usize, range: impl RangeBounds<usize>);
    /// The part at `index` along `axis`, without that axis.
    fn index(axis: usize, index: usize);
    /// With two axes exchanged.
    fn transpose(a: usize, b: usize);
    /// With its axes in this order.
    fn permute(axes: &[usize]);
    /// With another shape of as many elements. It must be contiguous.
    fn reshape(shape: &[usize]);
}

impl<S: fmt::Debug> fmt::Debug for TensorBase<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Layout { shape, strides, offset } = &self.layout;
        write!(f, "Tensor({shape:?}, strides {strides:?}, offset {offset}, in {:?})", self.storage)
    }
}
