//! Checks arguments against a kernel's signature, and gathers their slots and claims.

use super::forms::zero_slot;
use super::{ArgInfo, Args, Form, Grant, KernelArg};
use crate::order::Claim;
use crate::{Error, Function, RawDeviceBuffer, Result};
use anywarp_hal::{Class, Element, Mode, Passing, Region, Type};
use smallvec::SmallVec;
use std::ffi::c_void;

const POINTER_SIZE: u32 = 8;

/// Checked arguments. With up to 32 of them, nothing is allocated.
#[derive(Default)]
pub(crate) struct Bound {
    pub(crate) slots: SmallVec<[*mut c_void; 32]>,
    pub(crate) claims: SmallVec<[Claim; 36]>,
    /// Only for a device that checks accesses.
    pub(crate) regions: Vec<Region>,
}

/// Why an argument doesn't suit its parameter.
enum Problem {
    Type,
    NotMutable,
    Misaligned,
    Ragged,
}

impl Bound {
    pub(crate) fn bind(&mut self, function: &Function, args: &dyn Args) -> Result<()> {
        let mut result = Ok(());
        let mut count = 0;
        args.each(&mut |arg| {
            let info = arg.describe();
            if result.is_ok() {
                result = self.add(function, arg, &info);
            }
            count += usize::from(!matches!(info.form, Form::Also(..)));
        });
        match function.passing() {
            Some(params) if params.len() != count => {
                let (signature, expected) = (function.signature(), params.len());
                let plural = if expected == 1 { "" } else { "s" };
                Err(Error::invalid(format!(
                    "`{signature}` takes {expected} argument{plural}, but was given {count}"
                )))
            }
            _ => result,
        }
    }

    #[inline]
    fn add(&mut self, function: &Function, arg: &dyn KernelArg, info: &ArgInfo<'_>) -> Result<()> {
        if let Form::Also(raw, mode) = info.form {
            function.context().check_same(raw.context(), "a buffer that the kernel also uses")?;
            self.claim(function, raw, mode, None);
            return Ok(());
        }
        let index = self.slots.len();
        let unknown = Passing::Value(Type::UNKNOWN);
        let param = function.passing().and_then(|params| params.get(index)).unwrap_or(&unknown);
        let mode = suits(param, info).map_err(|problem| explain(function, index, info, problem))?;
        if let Form::Buffer { raw, .. } = info.form {
            if raw.context() != function.context() {
                return function.context().check_same(raw.context(), subject(function, index));
            }
            self.claim(function, raw, mode, Some(index as u32));
        }
        // An empty struct takes a byte in C++, and none in Rust.
        let is_empty = matches!(info.form, Form::Value | Form::Bytes) && info.ty.size == 0;
        self.slots.push(if is_empty { zero_slot() } else { arg.as_kernel_arg_ptr() });
        Ok(())
    }

    #[inline]
    fn claim(
        &mut self,
        function: &Function,
        raw: &RawDeviceBuffer,
        mode: Mode,
        param: Option<u32>,
    ) {
        if !raw.is_empty() {
            self.claims.push(raw.claim(mode));
        }
        if function.checks_accesses() {
            self.regions.push(Region { address: raw.address(), bytes: raw.len(), mode, param });
        }
    }
}

/// Whether the argument suits the parameter, and what the kernel may then do through it.
#[inline]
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

/// Whether a Rust type is the C++ one.
#[inline]
pub(crate) fn same(wanted: Type, given: Type) -> bool {
    match (wanted.class, given.class) {
        (Class::Elements(..), Class::Elements(..)) | (Class::Pointer, Class::Pointer) => {
            wanted.class == given.class
        }
        (Class::Char, Class::Elements(Element::I8 | Element::U8, 1)) => true,
        // A complex number or a vector, which one side has declared as a struct of its own.
        (Class::Struct, Class::Elements(_, 2..)) => wanted.size == given.size,
        (Class::Struct | Class::Elements(_, 2..), Class::Struct) => {
            wanted.size == given.size.max(1) && wanted.align == given.align
        }
        _ => false,
    }
}

/// Whether elements whose type was given at run time can make up the C++ type.
fn stands_for(wanted: Type, given: Type) -> bool {
    match (wanted.class, given.class) {
        (Class::Elements(wanted, _), Class::Elements(given, _)) => wanted == given,
        (wanted, _) => wanted == Class::Struct,
    }
}

fn subject(function: &Function, index: usize) -> String {
    let name = function.params().and_then(|params| params.get(index)?.name());
    let name = name.map(|name| format!(" (`{name}`)")).unwrap_or_default();
    format!("argument {index}{name} of `{}`", function.signature())
}

pub(crate) fn type_text(ty: Type, name: &str) -> String {
    match ty.class {
        Class::Elements(element, 1) => element.name().into(),
        Class::Elements(element, lanes) => format!("{lanes} × {}", element.name()),
        Class::Char => "i8 or u8".into(),
        Class::Pointer => "DevicePtr".into(),
        Class::Struct => format!("{name} ({} bytes, aligned to {})", ty.size, ty.align),
        Class::Unknown if ty.size > 0 => format!("{} bytes", ty.size),
        Class::Unknown => name.into(),
    }
}

#[cold]
fn explain(function: &Function, index: usize, arg: &ArgInfo<'_>, problem: Problem) -> Error {
    let subject = subject(function, index);
    let Some(param) = function.params().and_then(|params| params.get(index)) else {
        return Error::invalid(format!("{subject} is one too many"));
    };
    let name = param.type_name().trim_start_matches("const ").trim_end_matches('*');
    let (wanted, expected) = match param.0.passing {
        Passing::Value(ty) => (ty, type_text(ty, name)),
        Passing::Pointer { to, .. } if to.class == Class::Unknown => (to, "a buffer".into()),
        Passing::Pointer { to, .. } => (to, format!("a buffer of {}", type_text(to, name))),
    };
    let given = type_text(arg.ty, arg.type_name);
    let found = match arg.form {
        Form::Value | Form::Bytes => given,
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
