//! Compares a Rust type with a C++ one as a whole.

use anywarp_hal::{Class, Element, Mode, Passing, Type};

/// Whether a Rust type is the C++ one.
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

/// A type as messages name it. `name` is for one that is known by nothing else.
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

/// A parameter's or an argument's type as one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TypeCode(pub(crate) u64);

impl TypeCode {
    pub(crate) const POINTER: u64 = 1;
    pub(crate) const WRITES: u64 = 2;

    /// A parameter whose type has no code gets one that no argument has.
    pub(crate) fn of_param(passing: Passing) -> Self {
        let (ty, how) = match passing {
            Passing::Value(ty) => (ty, 0),
            Passing::Pointer { to, mode: Mode::Read } => (to, Self::POINTER),
            Passing::Pointer { to, mode: Mode::Write } => (to, Self::POINTER | Self::WRITES),
        };
        Self(Self::of_type(ty).unwrap_or(0) | how)
    }

    #[inline(always)]
    pub(crate) fn of_type(Type { class, size, align }: Type) -> Option<u64> {
        let class = match class {
            Class::Elements(element, lanes) => (element as u64) << 8 | u64::from(lanes),
            Class::Struct if size > 0 => 1,
            _ => return None,
        };
        Some(u64::from(size) << 32 | u64::from(align.trailing_zeros()) << 24 | class << 8)
    }
}
