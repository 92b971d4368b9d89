//! Arguments as plain data, which the tuner can take to another process.

use super::bind::{Bound, bind};
use super::check::check;
use super::{Form, KernelArg};
use crate::{Error, Function, RawDeviceBuffer, Result};
use anywarp_hal::{Address, Class, Element, Mode, Param, Passing};

pub(crate) enum Plain<'a> {
    Value {
        bytes: Vec<u8>,
        /// Whether the value may be a problem size, and so belongs in the key of a stored result.
        is_size: bool,
    },
    Buffer(&'a RawDeviceBuffer),
}

pub(crate) fn plain(arg: &dyn KernelArg) -> Result<Plain<'_>> {
    let info = arg.describe();
    let size = match info.form {
        Form::Buffer { raw, .. } => return Ok(Plain::Buffer(raw)),
        Form::Value | Form::Bytes => info.ty.size as usize,
        Form::Null => size_of::<Address>(),
        Form::Image { .. } => {
            return Err(Error::invalid(
                "the tuner works on copies of the buffers, and can't copy a texture or a surface",
            ));
        }
        Form::Address | Form::Also(..) => return Err(stored_pointer()),
    };
    let mut bytes = vec![0u8; size.max(1)];
    // SAFETY: `KernelArg` promises that the pointer is to the value described, which has `size`
    // bytes. `bytes` is new, and at least as long.
    unsafe { bytes.as_mut_ptr().copy_from_nonoverlapping(arg.as_kernel_arg_ptr().cast(), size) };
    crate::order::freeze(bytes.as_mut_ptr());
    let is_float =
        matches!(info.ty.class, Class::Elements(element, _) if element.name().contains('f'));
    Ok(Plain::Value {
        bytes,
        is_size: !is_float && info.name.is_none() && info.ty.class != Class::Struct,
    })
}

fn stored_pointer() -> Error {
    Error::invalid(
        "the tuner works on copies of the buffers, which a stored pointer wouldn't reach; \
         pass each buffer as an argument",
    )
}

/// Whether a struct has a pointer that isn't null, or a buffer's elements have any.
fn holds_pointer(param: &Param, arg: Plain<'_>) -> bool {
    let mut pointers = param.fields.iter().filter(|field| field.ty.class == Class::Pointer);
    match (arg, param.passing) {
        (Plain::Value { bytes, .. }, Passing::Value(_)) => pointers.any(|field| {
            let size = (field.ty.size * field.count) as usize;
            bytes.iter().skip(field.offset as usize).take(size).any(|&byte| byte != 0)
        }),
        (Plain::Buffer(_), Passing::Pointer { to, .. }) => {
            to.class == Class::Pointer || pointers.next().is_some()
        }
        _ => false,
    }
}

/// Checks the arguments as a launch would. For each that the kernel may write, returns its index
/// and the type of its elements, which is bytes for a struct.
pub(crate) fn outputs(
    function: &Function,
    args: &[&dyn KernelArg],
) -> Result<Vec<(usize, Element)>> {
    bind(function, args, &|_: &Bound<'_>| function.context().state().enter().map(|_| 0))?;
    for (param, arg) in std::iter::zip(function.params().unwrap_or_default(), args) {
        if holds_pointer(&param.0, plain(*arg)?) {
            return Err(stored_pointer());
        }
    }
    let mut outputs = Vec::new();
    for (index, info) in args.iter().map(|arg| arg.describe()).enumerate() {
        if matches!(info.form, Form::Buffer { .. }) && check(function, index, &info)? == Mode::Write
        {
            let declared = function.params().and_then(|params| match params[index].0.passing {
                Passing::Pointer { to, .. } => Some(to),
                Passing::Value(_) => None,
            });
            let element = declared.into_iter().chain([info.ty]).find_map(|ty| match ty.class {
                Class::Elements(element, _) => Some(element),
                _ => None,
            });
            outputs.push((index, element.unwrap_or(Element::U8)));
        }
    }
    Ok(outputs)
}
