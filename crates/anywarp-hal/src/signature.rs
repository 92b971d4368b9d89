//! A kernel's parameters, as its compiler reports them.

use crate::overlap::Start;
use crate::{Element, Mode};

/// A kernel in a code object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernel {
    /// The name that users know it by, such as `ops::saxpy<float>`.
    pub name: String,
    /// The name that the code object knows it by.
    pub symbol: String,
    /// Its parameters, or `None` for vendor code that doesn't describe them.
    pub params: Option<Vec<Param>>,
    /// The soonest that a launch of it may start.
    pub start: Start,
}

/// One parameter of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    /// Its name in the source, or empty.
    pub name: String,
    /// Its C++ type, such as `const float*`.
    pub spelling: String,
    /// What it takes.
    pub passing: Passing,
    /// The fields of the struct that it is or points to; none if they aren't known.
    pub fields: Vec<Field>,
}

/// A field of a flattened struct: nested structs are replaced by their own fields, where known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its path from the outermost struct, such as `corners[1].x`.
    pub name: String,
    /// Where it starts in the outermost struct, in bytes.
    pub offset: u32,
    /// Its type or, for an array, its elements'.
    pub ty: Type,
    /// How many elements it has: 1 unless it is an array.
    pub count: u32,
}

impl Field {
    /// How many elements of an array of structs are flattened. The rest have the same layout, so
    /// checking them would add nothing, and they stay one field.
    const FLATTENED: u32 = 4;

    /// The flattened form of this field, given that of its type. With no `inner` ones it is itself.
    pub fn flattened(self, inner: &[Self]) -> Vec<Self> {
        let spread = if inner.is_empty() { 0 } else { self.count.min(Self::FLATTENED) };
        let start = |index: u32| self.offset + index * self.ty.size;
        let mut all = Vec::new();
        for index in 0..spread {
            let index_text = if self.count > 1 { format!("[{index}]") } else { String::new() };
            for field in inner {
                let dot =
                    if field.name.is_empty() || field.name.starts_with('[') { "" } else { "." };
                let name = format!("{}{index_text}{dot}{}", self.name, field.name);
                all.push(Self { name, offset: start(index) + field.offset, ..*field });
            }
        }
        if spread < self.count {
            let rest = if spread > 0 { format!("[{spread}..]") } else { String::new() };
            let (name, count) = (format!("{}{rest}", self.name), self.count - spread);
            all.push(Self { name, offset: start(spread), count, ty: self.ty });
        }
        all
    }
}

impl Param {
    /// The bytes that its argument takes, or 0 if they aren't known.
    pub fn size(&self) -> usize {
        match self.passing {
            Passing::Value(ty) => ty.size as usize,
            Passing::Pointer { .. } => size_of::<crate::Address>(),
        }
    }
}

/// How an argument reaches a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// By value.
    Value(Type),
    /// As an address.
    Pointer {
        /// The type pointed to.
        to: Type,
        /// What the kernel may do through it.
        mode: Mode,
    },
}

/// What the argument check knows of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    /// What sort of type it is.
    pub class: Class,
    /// Its size in bytes; 0 if unknown.
    pub size: u32,
    /// Its alignment in bytes; 0 if unknown.
    pub align: u32,
}

impl Type {
    /// `void`, or a type of which nothing is known.
    pub const UNKNOWN: Self = Self { class: Class::Unknown, size: 0, align: 0 };

    /// The type of one element.
    pub const fn of(element: Element) -> Self {
        let size = element.size() as u32;
        Self { class: Class::Elements(element, 1), size, align: size }
    }
}

/// The sorts of type that the argument check tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A scalar, or a vector such as `float4`, with its number of lanes. An enum counts as its
    /// underlying type.
    Elements(Element, u8),
    /// Plain `char`, whose sign depends on the platform.
    Char,
    /// A pointer.
    Pointer,
    /// A struct, union or array.
    Struct,
    /// `void`, an incomplete type, or a type that vendor code doesn't describe.
    Unknown,
}
