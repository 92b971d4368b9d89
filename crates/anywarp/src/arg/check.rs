//! Checks one argument against its parameter, and says what is wrong with it.

use super::{ArgInfo, Form, Grant};
use crate::types::{difference, same, type_text};
use crate::{Error, Function, Param, Result};
use anywarp_hal::{Class, Element, Mode, Passing, Type};

const POINTER_SIZE: u32 = 8;

/// Why an argument doesn't suit its parameter.
enum Problem {
    Type,
    NotMutable,
    Misaligned,
    Ragged,
}

/// What the kernel may do through the argument at `index`, if that suits its parameter.
pub(super) fn check(function: &Function, index: usize, arg: &ArgInfo<'_>) -> Result<Mode> {
    let param = function.params().and_then(|params| params.get(index));
    let passing = param.map_or(Passing::Value(Type::UNKNOWN), |param| param.0.passing);
    if let Form::Image { mode, .. } = arg.form {
        // Code that another compiler made reads textures with the hardware, if it can at all.
        let is_readable = param.is_some_and(|it| it.ty().class != Class::Unknown)
            || function.context().device().info.has_texture_units;
        let other_kind = if mode == Mode::Read { "SurfaceObject_t" } else { "TextureObject_t" };
        if !is_readable || param.is_some_and(|it| it.type_name().ends_with(other_kind)) {
            return Err(explain(function, index, arg, Problem::Type));
        }
    }
    let mode = suits(&passing, arg).map_err(|problem| explain(function, index, arg, problem))?;
    param.map_or(Ok(()), |param| check_fields(function, index, param, arg)).map(|()| mode)
}

/// Compares a struct's fields, unless its type has passed for this parameter before.
fn check_fields(function: &Function, index: usize, param: &Param, arg: &ArgInfo<'_>) -> Result<()> {
    let is_vector = matches!(arg.ty.class, Class::Elements(_, 2..)) && arg.values.is_some();
    let is_comparable = !arg.fields.is_empty() || is_vector && !param.0.fields.is_empty();
    if !is_comparable || function.accepted(index).has(arg.values) {
        return Ok(());
    }
    if let Some(difference) = difference((param.ty(), &param.0.fields), (arg.ty, arg.fields)) {
        let (subject, given) = (subject(function, index), arg.type_name);
        return Err(Error::invalid(format!(
            "{subject} has other fields than {given}\n  {difference}"
        )));
    }
    function.accepted(index).add(arg.values);
    Ok(())
}

/// Whether the argument suits the parameter, and what the kernel may then do through it.
fn suits(param: &Passing, arg: &ArgInfo<'_>) -> Result<Mode, Problem> {
    let ensure = |holds: bool| if holds { Ok(Mode::Read) } else { Err(Problem::Type) };
    match (*param, arg.form) {
        (Passing::Pointer { to, mode }, Form::Buffer { raw, grant, is_loose }) => {
            ensure(
                to.class == Class::Unknown
                    || same(to, arg.ty)
                    || is_loose && stands_for(to, arg.ty),
            )?;
            if raw.address() & u64::from(to.align.saturating_sub(1)) != 0 {
                return Err(Problem::Misaligned);
            }
            if is_loose && to.size > 0 && !raw.len().is_multiple_of(to.size as usize) {
                return Err(Problem::Ragged);
            }
            match (grant, mode) {
                (Grant::Shared, Mode::Write) => Err(Problem::NotMutable),
                (Grant::ReadOnly, _) => Ok(Mode::Read),
                _ => Ok(mode),
            }
        }
        (Passing::Pointer { .. }, Form::Null) => Ok(Mode::Read),
        (Passing::Pointer { to, .. }, Form::Address) => {
            ensure(to.class == Class::Unknown || same(to, arg.ty))
        }
        (Passing::Pointer { .. }, _) => Err(Problem::Type),
        (Passing::Value(ty), Form::Image { .. }) if ty.class != Class::Unknown => {
            ensure(ty == Type::of(Element::U64))
        }
        (Passing::Value(ty), Form::Value) if ty.class != Class::Unknown => ensure(same(ty, arg.ty)),
        (Passing::Value(ty), Form::Value | Form::Bytes) => {
            ensure(ty.size == 0 || ty.size == arg.ty.size.max(1))
        }
        // Vendor code may tell only a size, or nothing. A buffer then counts as written.
        (Passing::Value(ty), form) => {
            ensure(ty.class == Class::Unknown && matches!(ty.size, 0 | POINTER_SIZE))?;
            Ok(if matches!(form, Form::Buffer { grant: Grant::ReadOnly, .. }) {
                Mode::Read
            } else {
                Mode::Write
            })
        }
    }
}

/// Whether elements whose type was given at run time can make up the C++ type.
fn stands_for(wanted: Type, given: Type) -> bool {
    match (wanted.class, given.class) {
        (Class::Elements(wanted, _), Class::Elements(given, _)) => wanted == given,
        (wanted, _) => wanted == Class::Struct,
    }
}

pub(super) fn subject(function: &Function, index: usize) -> String {
    let name = function.params().and_then(|params| params.get(index)?.name());
    let name = name.map(|name| format!(" (`{name}`)")).unwrap_or_default();
    format!("argument {index}{name} of `{}`", function.signature())
}

#[cold]
fn explain(function: &Function, index: usize, arg: &ArgInfo<'_>, problem: Problem) -> Error {
    let subject = subject(function, index);
    let Some(param) = function.params().and_then(|params| params.get(index)) else {
        return Error::invalid(format!("{subject} is one too many"));
    };
    let name = param.type_name().trim_start_matches("const ").trim_end_matches('*');
    let (wanted, expected) = match param.0.passing {
        Passing::Value(ty) if name.ends_with("TextureObject_t") => (ty, "a texture".into()),
        Passing::Value(ty) if name.ends_with("SurfaceObject_t") => (ty, "a surface".into()),
        Passing::Value(ty) => (ty, type_text(ty, name)),
        Passing::Pointer { to, .. } if to.class == Class::Unknown => (to, "a buffer".into()),
        Passing::Pointer { to, .. } => (to, format!("a buffer of {}", type_text(to, name))),
    };
    let given = type_text(arg.ty, arg.type_name);
    let found = match arg.form {
        Form::Value | Form::Bytes => given,
        Form::Image { mode: Mode::Read, .. } => "a texture".into(),
        Form::Image { .. } => "a surface".into(),
        Form::Null => "a null pointer".into(),
        Form::Address => format!("a pointer to {given}"),
        Form::Buffer { .. } | Form::Also(..) => format!("a buffer of {given}"),
    };
    Error::invalid(match problem {
        Problem::Type => {
            format!("{subject} has the wrong type\n  expected {expected}, found {found}")
        }
        Problem::NotMutable => format!(
            "{subject} may be written, but was passed by shared reference\n  \
             pass `&mut`, or `arg::read_only(…)` if the kernel only reads it"
        ),
        Problem::Misaligned => format!(
            "{subject} is misaligned\n  {name} needs a multiple of {} bytes; start the slice at one",
            wanted.align
        ),
        Problem::Ragged => {
            format!(
                "{subject} doesn't hold a whole number of {name}, which takes {} bytes",
                wanted.size
            )
        }
    })
}
