//! A kernel's parameter, as users may ask about it.

use crate::ElementType;
use anywarp_hal::{self as hal, Class, Mode, Passing, Type};

/// One parameter of a kernel, as its compiler reports it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param(pub(crate) hal::Param);

impl Param {
    /// Its name in the source, if that is known.
    pub fn name(&self) -> Option<&str> {
        Some(&*self.0.name).filter(|name| !name.is_empty())
    }

    /// Its C++ type, such as `const float*`.
    pub fn type_name(&self) -> &str {
        &self.0.spelling
    }

    /// The bytes that its argument takes.
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// Whether it is known to be a pointer.
    pub fn is_pointer(&self) -> bool {
        matches!(self.0.passing, Passing::Pointer { .. })
    }

    /// Whether it is a pointer to `const`.
    pub fn is_read_only(&self) -> bool {
        matches!(self.0.passing, Passing::Pointer { mode: Mode::Read, .. })
    }

    /// The type of the value, or of what it points to, if that is a number or a vector of them.
    /// Plain `char` counts as `I8`.
    pub fn element(&self) -> Option<ElementType> {
        match self.ty().class {
            Class::Elements(element, _) => Some(ElementType::from_hal(element)),
            Class::Char => Some(ElementType::I8),
            _ => None,
        }
    }

    /// The size of the value, or of one of what it points to, if that is known.
    pub fn item_size(&self) -> Option<usize> {
        Some(self.ty().size as usize).filter(|&size| size > 0)
    }

    pub(crate) fn ty(&self) -> Type {
        let (Passing::Value(ty) | Passing::Pointer { to: ty, .. }) = self.0.passing;
        ty
    }
}
