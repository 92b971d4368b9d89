//! Kernel arguments.
//!
//! | Parameter | Argument |
//! |---|---|
//! | `int`, `float`, an enum | The number, of the same size and sign |
//! | A number or struct that changes between a graph's replays | [`variable`] |
//! | A struct | A [`DeviceRepr`] value with the same fields, or [`bytes`] |
//! | `const T*` | `&buffer` |
//! | `T*` | `&mut buffer` |
//! | `T*` that is only read | [`read_only`] |
//! | `T*`, from a shared reference | [`shared_mut`] |
//! | Two pointers to one buffer | [`twice`] |
//! | A pointer that may be null | `Option<_>`, or [`Null`] |
//! | `void*` | Any buffer |
//! | A pointer whose type is known only at run time | [`typed`], [`typed_mut`] |
//! | `cudaTextureObject_t`, `cudaSurfaceObject_t` | `&texture`, `&surface`: see [`texture`](crate::texture) |
//! | None: the kernel reaches the buffer through a stored pointer | [`also_reads`], [`also_writes`] |

mod bind;
mod check;
mod forms;
mod list;
#[cfg(feature = "tune")]
mod plain;
mod stored;
pub(crate) mod values;

use crate::types::FieldInfo;
use crate::{
    DeviceBuffer, DeviceRepr, DeviceSlice, DeviceView, DeviceViewMut, HostBuffer, RawDeviceBuffer,
    ReadOnlyBuffer,
};
use anywarp_hal::{Mode, Type};
pub(crate) use bind::Bound;
pub(crate) use bind::bind;
pub(crate) use forms::Unchecked;

pub use forms::{
    Arg, Null, also_reads, also_writes, bytes, read_only, shared_mut, twice, typed, typed_mut,
    variable,
};
pub use list::{ArgList, Args};
#[cfg(feature = "tune")]
pub(crate) use plain::{Plain, outputs, plain};
use std::any::TypeId;
use std::ffi::c_void;
pub(crate) use stored::{Given, Slot, Use, Value, snapshot};

/// A value that can be one argument of a kernel. The [module's table](self) lists them.
///
/// # Safety
/// The pointer is to what the description says. While `self` is borrowed it stays valid, and each
/// method always returns the same. A wrapper meets that by forwarding both to one argument.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be a kernel's argument",
    note = "pass a buffer as `&buffer` or `&mut buffer`; for a `#[repr(C)]` struct, derive `anywarp::DeviceRepr`"
)]
pub unsafe trait KernelArg {
    /// The launch's slot: a pointer to the value, or to a buffer's address. It is only read.
    fn as_kernel_arg_ptr(&self) -> *mut c_void;

    /// Its type, and the memory that it gives access to.
    fn describe(&self) -> ArgInfo<'_>;
}

/// The description of an argument, for the launch to check.
#[derive(Clone, Copy, Debug)]
pub struct ArgInfo<'a> {
    form: Form<'a>,
    /// The type of the value, or of the buffer's elements.
    ty: Type,
    /// The fields of that type, if it is a struct and they are known.
    fields: &'static [FieldInfo],
    type_name: &'static str,
    /// Equal for types with the same valid values. Layouts can't tell an enum from its integer.
    values: Option<TypeId>,
    /// What a graph knows the value by.
    name: Option<&'a str>,
}

#[derive(Clone, Copy, Debug)]
enum Form<'a> {
    Value,
    /// A value of which only the size is known.
    Bytes,
    Null,
    /// A pointer that is not tracked.
    Address,
    Buffer {
        raw: &'a RawDeviceBuffer,
        grant: Grant,
        /// Its type was given at run time, so it may also stand for vectors or structs.
        is_loose: bool,
    },
    /// A buffer that the kernel reaches through a stored pointer. It fills no parameter.
    Also(&'a RawDeviceBuffer, Mode),
    /// A texture, which reads its texels, or a surface, which writes them.
    Image {
        handle: &'a RawDeviceBuffer,
        texels: &'a RawDeviceBuffer,
        mode: Mode,
        /// Otherwise the kernel reaches it through a stored handle.
        fills_parameter: bool,
    },
}

impl<'a> Form<'a> {
    fn fills_parameter(self) -> bool {
        !matches!(self, Self::Also(..) | Self::Image { fills_parameter: false, .. })
    }

    /// The memory that the kernel reaches, though no pointer among its parameters leads there.
    fn hidden(self) -> impl Iterator<Item = (&'a RawDeviceBuffer, Mode)> {
        let both = match self {
            Self::Also(raw, mode) => [Some((raw, mode)), None],
            Self::Image { handle, texels, mode, .. } => {
                [Some((texels, mode)), Some((handle, Mode::Read))]
            }
            _ => [None; 2],
        };
        both.into_iter().flatten()
    }
}

/// What the caller lets a kernel do to a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Grant {
    /// Read it, through a pointer to const.
    Shared,
    /// Whatever the parameter allows.
    Exclusive,
    /// Read it, whatever the parameter allows.
    ReadOnly,
}

impl<'a> ArgInfo<'a> {
    /// Describes a `T` that is passed by value.
    #[inline]
    pub fn value<T: DeviceRepr>() -> Self {
        Self::of::<T>(Form::Value)
    }

    #[inline]
    fn of<T: DeviceRepr>(form: Form<'a>) -> Self {
        let (type_name, values) = (std::any::type_name::<T>(), Some(TypeId::of::<T::Inner>()));
        Self { form, ty: T::INFO.ty, fields: T::INFO.fields, type_name, values, name: None }
    }

    #[inline]
    fn buffer<T: DeviceRepr>(buffer: &'a DeviceSlice<T>, grant: Grant) -> Self {
        let grant =
            if T::INFO.is_atomic && grant == Grant::Shared { Grant::Exclusive } else { grant };
        Self::of::<T>(Form::Buffer { raw: buffer.raw(), grant, is_loose: false })
    }

    pub(crate) fn image(
        handle: &'a RawDeviceBuffer,
        texels: &'a RawDeviceBuffer,
        mode: Mode,
        fills_parameter: bool,
    ) -> Self {
        Self::untyped(Form::Image { handle, texels, mode, fills_parameter })
    }

    fn untyped(form: Form<'a>) -> Self {
        Self { form, ty: Type::UNKNOWN, fields: &[], type_name: "bytes", values: None, name: None }
    }
}

/// Implements `KernelArg` from expressions for the slot and the description of `$this`.
macro_rules! kernel_args {
    ($this:ident: $([$($generics:tt)*] $ty:ty => $slot:expr, $info:expr;)*) => {$(
        // SAFETY: the slot holds the value, or the address of the buffer, that is described.
        unsafe impl<$($generics)*> KernelArg for $ty {
            #[inline]
            fn as_kernel_arg_ptr(&$this) -> *mut c_void {
                $slot
            }

            #[inline]
            fn describe(&$this) -> ArgInfo<'_> {
                $info
            }
        }
    )*};
}

use kernel_args;

macro_rules! buffers {
    ($grant:ident: $([$($generics:tt)*] $ty:ty),*) => {
        kernel_args! { self:
            $([T: DeviceRepr, $($generics)*] $ty => self.raw().slot(), ArgInfo::buffer::<T>(self, Grant::$grant);)*
        }
    };
}

buffers!(Shared: [] &DeviceSlice<T>, [] &DeviceBuffer<T>, [] &ReadOnlyBuffer<T>, [K] &HostBuffer<T, K>);
buffers!(Shared: [] DeviceView<'_, T>, [] &DeviceView<'_, T>, [] &DeviceViewMut<'_, T>);
buffers!(Exclusive: [] &mut DeviceSlice<T>, [] &mut DeviceBuffer<T>, [K] &mut HostBuffer<T, K>);
buffers!(Shared: [] &crate::GrowableBuffer<T>);
buffers!(Exclusive: [] &mut crate::GrowableBuffer<T>);
buffers!(Exclusive: [] DeviceViewMut<'_, T>, [] &mut DeviceViewMut<'_, T>);

kernel_args! { self:
    [T: DeviceRepr] &T => std::ptr::from_ref::<T>(self).cast_mut().cast(), ArgInfo::value::<T>();
    [T: DeviceRepr] &mut T => std::ptr::from_ref::<T>(self).cast_mut().cast(), ArgInfo::value::<T>();
    [] &RawDeviceBuffer => self.slot(),
        ArgInfo::untyped(Form::Buffer { raw: self, grant: Grant::Shared, is_loose: false });
    [] &mut RawDeviceBuffer => self.slot(),
        ArgInfo::untyped(Form::Buffer { raw: self, grant: Grant::Exclusive, is_loose: false });
    [T: DeviceRepr] crate::DevicePtr<T> => std::ptr::from_ref(self).cast_mut().cast(), ArgInfo::of::<T>(Form::Address);
    [A: KernelArg] Option<A> => self.as_ref().map_or(Null.as_kernel_arg_ptr(), A::as_kernel_arg_ptr),
        self.as_ref().map_or(ArgInfo::untyped(Form::Null), A::describe);
}
