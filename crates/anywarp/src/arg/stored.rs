//! Arguments that outlive their call, in a graph.

use super::check::{check, subject};
use super::{ArgInfo, Form, Grant, KernelArg};
use crate::memory::Recorded;
use crate::types::type_text;
use crate::{Error, Function, RawDeviceBuffer, Result};
use anywarp_hal::{Address, Mode, Passing, Type};
use smallvec::{SmallVec, smallvec};
use std::any::TypeId;
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// A buffer that recorded work uses.
#[derive(Clone)]
pub(crate) struct Use {
    pub(crate) buffer: Recorded,
    pub(crate) mode: Mode,
    /// What a replacement must be aligned to, or `None` if the buffer can't be replaced, because
    /// its address is stored in a struct, a texture or native work.
    pub(crate) align: Option<usize>,
}

/// What fills one parameter.
#[derive(Clone)]
pub(crate) enum Slot {
    /// A buffer, by its index in the node's `uses`.
    Buffer(usize),
    Value(Value),
}

impl Slot {
    /// Its name, if it is a variable.
    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Self::Value(value) => value.name.as_deref(),
            Self::Buffer(_) => None,
        }
    }
}

/// A copy of an argument that is not a buffer.
#[derive(Clone)]
pub(crate) struct Value {
    /// `MaybeUninit`, because a struct's padding is copied too.
    bytes: SmallVec<[MaybeUninit<u8>; 16]>,
    name: Option<Box<str>>,
}

impl Value {
    fn new(arg: &dyn KernelArg, info: &ArgInfo<'_>) -> Self {
        let size = match info.form {
            Form::Value | Form::Bytes => info.ty.size as usize,
            _ => size_of::<Address>(),
        };
        // An empty struct takes a byte in C++, and none in Rust.
        let mut bytes: SmallVec<[MaybeUninit<u8>; 16]> =
            smallvec![MaybeUninit::new(0); size.max(1)];
        // SAFETY: `KernelArg` promises that the pointer is to the value described, which has `size`
        // bytes. `bytes` is new, and at least as long.
        unsafe {
            bytes.as_mut_ptr().copy_from_nonoverlapping(arg.as_kernel_arg_ptr().cast(), size)
        };
        Self { bytes, name: info.name.map(Box::from) }
    }

    /// `arg` in place of the value at `index`, if it suits.
    pub(crate) fn replacing(
        function: &Function,
        slots: &[Slot],
        index: usize,
        arg: &dyn KernelArg,
    ) -> Result<Self> {
        let refusal =
            |why| Err(Error::invalid(format!("can't set {}: {why}", subject(function, index))));
        let info = arg.describe();
        let old = match (slots.get(index), info.form) {
            (None, _) => return refusal("it has no such parameter; they count from 0"),
            (Some(Slot::Value(old)), Form::Value | Form::Bytes) => old,
            (_, Form::Image { .. }) => {
                return refusal("a graph keeps its textures; copy into their memory");
            }
            _ => return refusal("only a scalar can replace a scalar; see `replace_buffer`"),
        };
        check(function, index, &info)?;
        let new = Self { name: old.name.clone(), ..Self::new(arg, &info) };
        if new.bytes.len() != old.bytes.len() {
            return refusal("the value has another size than the one that was recorded");
        }
        Ok(new)
    }

    /// Where a launch reads it from.
    pub(crate) fn slot(&self) -> *mut c_void {
        self.bytes.as_ptr().cast_mut().cast()
    }
}

/// Copies a launch's values, and shares its buffers.
pub(crate) fn snapshot(
    function: &Function,
    args: &[&dyn KernelArg],
) -> Result<(Vec<Slot>, Vec<Use>)> {
    let (mut slots, mut uses) = (Vec::with_capacity(args.len()), Vec::with_capacity(args.len()));
    for &arg in args {
        let (info, index) = (arg.describe(), slots.len());
        let fixed = |(raw, mode)| Use { buffer: Recorded::new(raw), mode, align: None };
        uses.extend(info.form.hidden().map(fixed));
        match info.form {
            form if !form.fills_parameter() => {}
            Form::Buffer { raw, .. } => {
                let needed = match function
                    .params()
                    .and_then(|params| params.get(index))
                    .map(|param| param.0.passing)
                {
                    Some(Passing::Pointer { to, .. }) => to.align,
                    _ => 0,
                };
                let align = Some(needed.max(info.ty.align).max(1) as usize);
                slots.push(Slot::Buffer(uses.len()));
                uses.push(Use {
                    buffer: Recorded::new(raw),
                    mode: check(function, index, &info)?,
                    align,
                });
            }
            _ => slots.push(Slot::Value(Value::new(arg, &info))),
        }
    }
    Ok((slots, uses))
}

/// A buffer that was given in the manner of an argument.
#[derive(Clone, Copy)]
pub(crate) struct Given<'a> {
    pub(crate) raw: &'a RawDeviceBuffer,
    pub(crate) is_writable: bool,
    ty: Type,
    type_name: &'static str,
    values: Option<TypeId>,
}

impl<'a> Given<'a> {
    pub(crate) fn new(arg: &'a dyn KernelArg) -> Result<Self> {
        match arg.describe() {
            ArgInfo { form: Form::Buffer { raw, grant, .. }, ty, type_name, values, .. } => {
                Ok(Self { raw, is_writable: grant == Grant::Exclusive, ty, type_name, values })
            }
            _ => Err(Error::invalid(
                "only a buffer can replace a buffer; pass `&buffer` or `&mut buffer`",
            )),
        }
    }

    /// The names of both element types, if they differ.
    pub(crate) fn type_mismatch(&self, other: &Self) -> Option<(String, String)> {
        if self.ty != other.ty {
            return Some((
                type_text(self.ty, self.type_name),
                type_text(other.ty, other.type_name),
            ));
        }
        let differs = self.values.zip(other.values).is_some_and(|(ours, theirs)| ours != theirs);
        differs.then(|| (self.type_name.into(), other.type_name.into()))
    }

    /// A size for a message: in elements if the buffer has a type, and otherwise in bytes.
    pub(crate) fn count(&self, bytes: usize) -> String {
        match bytes.checked_div(self.ty.size as usize) {
            Some(len) => format!("{len} elements"),
            None => format!("{bytes} bytes"),
        }
    }
}
