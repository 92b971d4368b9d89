//! The explicit forms of argument, for what references alone can't say.

use super::{ArgInfo, Form, Grant, KernelArg, kernel_args};
use crate::{DeviceRepr, DeviceSlice, ElementType, RawDeviceBuffer};
use anywarp_hal::{Mode, Passing, Type};
use std::ffi::c_void;

/// An argument in one of this module's explicit forms.
#[derive(Clone, Copy, Debug)]
pub struct Arg<'a> {
    info: ArgInfo<'a>,
    bytes: &'a [u8],
}

/// A null pointer, for any pointer parameter.
#[derive(Clone, Copy, Debug)]
pub struct Null;

struct Variable<'a, T>(&'a str, T);

/// An argument of a raw launch: a slot, and a description that its parameter is sure to take.
pub(crate) struct Unchecked<'a>(*mut c_void, ArgInfo<'a>);

impl<'a> Unchecked<'a> {
    /// # Safety
    /// `slot` points to a value for `param`, for as long as the result lives.
    pub(crate) unsafe fn value(slot: *mut c_void, param: &crate::Param) -> Self {
        let form = match param.0.passing {
            Passing::Pointer { .. } => Form::Address,
            Passing::Value(_) => Form::Bytes,
        };
        Self(slot, ArgInfo { ty: param.ty(), ..ArgInfo::untyped(form) })
    }

    pub(crate) fn also(buffer: &'a RawDeviceBuffer, mode: Mode) -> Self {
        Self(zero_slot(), ArgInfo::untyped(Form::Also(buffer, mode)))
    }
}

/// The slot of a null pointer, and of an empty struct.
pub(super) fn zero_slot() -> *mut c_void {
    static ZERO: u64 = 0;
    (&raw const ZERO).cast_mut().cast()
}

kernel_args! { self:
    [] Unchecked<'_> => self.0, self.1;
    [] Null => zero_slot(), ArgInfo::untyped(Form::Null);
    [T: DeviceRepr] Variable<'_, T> => (&raw const self.1).cast_mut().cast(),
        ArgInfo { name: Some(self.0), ..ArgInfo::value::<T>() };
    [] Arg<'_> => match self.info.form {
        Form::Buffer { raw, .. } => raw.slot(),
        _ => self.bytes.as_ptr().cast_mut().cast(),
    }, self.info;
}

impl<'a> ArgInfo<'a> {
    pub(crate) fn into_arg(self) -> Arg<'a> {
        Arg { info: self, bytes: &[] }
    }
}

/// A buffer that the kernel only reads, though its parameter is not `const`. Other streams may
/// then read it at the same time.
pub fn read_only<T: DeviceRepr>(buffer: &DeviceSlice<T>) -> Arg<'_> {
    ArgInfo::buffer(buffer, Grant::ReadOnly).into_arg()
}

/// A buffer that the kernel may write, from a shared reference. The write is ordered like any
/// other.
pub fn shared_mut<T: DeviceRepr>(buffer: &DeviceSlice<T>) -> Arg<'_> {
    ArgInfo::buffer(buffer, Grant::Exclusive).into_arg()
}

/// One buffer as two arguments, for a kernel that works in place.
pub fn twice<T: DeviceRepr>(buffer: &mut DeviceSlice<T>) -> (Arg<'_>, Arg<'_>) {
    (shared_mut(buffer), shared_mut(buffer))
}

/// Like `&buffer`, for bytes whose element type is known only at run time. They may also stand for
/// vectors of that type, such as `float4`, or for structs.
pub fn typed(buffer: &RawDeviceBuffer, element: ElementType) -> Arg<'_> {
    loose(buffer, element, Grant::Shared)
}

/// Like [`typed`], for a kernel that may write them.
pub fn typed_mut(buffer: &mut RawDeviceBuffer, element: ElementType) -> Arg<'_> {
    loose(buffer, element, Grant::Exclusive)
}

fn loose(raw: &RawDeviceBuffer, element: ElementType, grant: Grant) -> Arg<'_> {
    ArgInfo {
        form: Form::Buffer { raw, grant, is_loose: true },
        ty: element.ty(),
        fields: &[],
        type_name: element.name(),
        values: None,
        name: None,
    }
    .into_arg()
}

/// A value that [`Graph::set_variable`](crate::Graph::set_variable) can change by this name, if the
/// launch is being recorded. Otherwise it is just the value.
#[inline]
pub fn variable<T: DeviceRepr>(name: &str, value: T) -> impl KernelArg {
    Variable(name, value)
}

/// A value given as its bytes. Only its size is checked.
pub fn bytes(value: &[u8]) -> Arg<'_> {
    let ty = Type { size: value.len().try_into().unwrap_or(u32::MAX), ..Type::UNKNOWN };
    Arg { info: ArgInfo { ty, ..ArgInfo::untyped(Form::Bytes) }, bytes: value }
}

/// Says that the kernel reads this buffer through a pointer in a struct or a table. It can stand
/// anywhere among the arguments, and fills no parameter.
pub fn also_reads<T>(buffer: &DeviceSlice<T>) -> Arg<'_> {
    ArgInfo::untyped(Form::Also(buffer.raw(), Mode::Read)).into_arg()
}

/// Like [`also_reads`], for a buffer that the kernel may write.
pub fn also_writes<T>(buffer: &mut DeviceSlice<T>) -> Arg<'_> {
    ArgInfo::untyped(Form::Also(buffer.raw(), Mode::Write)).into_arg()
}
