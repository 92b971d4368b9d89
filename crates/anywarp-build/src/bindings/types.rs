//! The Rust type for each C++ type, and the definitions of the structs among them. rustc checks
//! each struct's size, alignment and offsets against the figures of the kernels' compiler.

use super::names::{self, Names};
use anywarp_compile::layout::{Layouts, Member, type_name};
use anywarp_hal::{Class, Element, Type};
use std::collections::HashMap;

pub(super) struct Types {
    /// Each struct's name, by a description of all that it is. Files may give one name to different
    /// ones.
    known: HashMap<String, String>,
    taken: Names,
    definitions: String,
}

impl Default for Types {
    fn default() -> Self {
        Self {
            known: HashMap::new(),
            taken: Names::besides(&["Kernels"]),
            definitions: String::new(),
        }
    }
}

impl Types {
    pub(super) fn definitions(&self) -> &str {
        &self.definitions
    }

    /// The type of a parameter, or of its buffer's elements.
    pub(super) fn rust(&mut self, ty: Type, name: &str, layouts: &Layouts) -> String {
        match ty.class {
            Class::Unknown => "impl ::anywarp::DeviceRepr".into(),
            Class::Pointer => "::anywarp::DevicePtr<impl ::core::marker::Sized + 'static>".into(),
            _ => self.concrete(ty, name, layouts),
        }
    }

    fn concrete(&mut self, ty: Type, name: &str, layouts: &Layouts) -> String {
        match ty.class {
            Class::Elements(element, 1) => scalar(element),
            Class::Elements(element, lanes) => vector(element, lanes),
            Class::Char => "::core::ffi::c_char".into(),
            Class::Unknown => "::core::ffi::c_void".into(),
            Class::Pointer => "::anywarp::DevicePtr<::core::ffi::c_void>".into(),
            Class::Struct => self.structure(ty, name, layouts),
        }
    }

    fn structure(&mut self, ty: Type, name: &str, layouts: &Layouts) -> String {
        let description = describe(ty, name, layouts);
        if let Some(known) = self.known.get(&description) {
            return known.clone();
        }
        let own = self.taken.claim(&names::of_type(name));
        self.known.insert(description, own.clone());
        let (Type { size, align, .. }, mut taken) = (ty, Names::default());
        let (mut body, mut checks, mut end) = (String::new(), String::new(), 0u32);
        let known = fields(ty, name, layouts);
        for field in known.unwrap_or_default() {
            let (item, count) = (field.item.0, field.size / field.item.0.size);
            let mut rust = match item.class {
                Class::Pointer => format!(
                    "::anywarp::DevicePtr<{}>",
                    self.concrete(field.pointee.0, &field.pointee.1, layouts)
                ),
                _ => self.concrete(item, &field.item.1, layouts),
            };
            if count > 1 {
                rust = format!("[{rust}; {count}]");
            }
            if end.next_multiple_of(item.align) < field.offset {
                let padding = taken.claim(&format!("padding_at_{end}"));
                body +=
                    &format!("    /// Unused.\n    pub {padding}: [u8; {}],\n", field.offset - end);
            }
            let member = taken.claim(&names::identifier(&field.name));
            body += &format!("    /// At byte {}.\n    pub {member}: {rust},\n", field.offset);
            checks += &format!(
                "    ::core::assert!(::core::mem::offset_of!({own}, {member}) == {});\n",
                field.offset
            );
            end = field.offset + field.size;
        }
        if known.is_none() {
            body = format!(
                "    /// Its bytes, since Rust can't mirror its fields.\n    pub bytes: [u8; {size}],\n"
            );
        }
        let doc = format!(" The kernels' `{name}`.");
        let mut traits = vec!["DeviceCopy", "Zeroable"];
        traits.extend(
            all_items(ty, name, layouts, &|item| item.class != Class::Elements(Element::Bool, 1))
                .then_some("AnyBitPattern"),
        );
        traits.extend(is_dense(ty, name, layouts).then_some("NoUninit"));
        let impls = traits.iter().map(|name| format!("// SAFETY: each of its fields meets this trait's condition.\nunsafe impl ::anywarp::{name} for {own} {{}}\n"));
        self.definitions += &format!(
            "
#[doc = {doc:?}]
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align({align}))]
#[allow(dead_code, non_snake_case, non_camel_case_types, clippy::all, clippy::pedantic)]
pub struct {own} {{
{body}}}

const _: () = {{
    ::core::assert!(::core::mem::size_of::<{own}>() == {size} && ::core::mem::align_of::<{own}>() == {align});
{checks}}};

impl ::core::default::Default for {own} {{
    /// All zeroes.
    fn default() -> Self {{
        <Self as ::anywarp::Zeroable>::zeroed()
    }}
}}

{}
// SAFETY: it has the layout that is asserted above.
unsafe impl ::anywarp::DeviceRepr for {own} {{
    type Inner = Self;
}}

// SAFETY: the pointer is to the value that is described.
unsafe impl ::anywarp::KernelArg for {own} {{
    fn as_kernel_arg_ptr(&self) -> *mut ::core::ffi::c_void {{
        ::core::ptr::from_ref(self).cast_mut().cast()
    }}

    fn describe(&self) -> ::anywarp::ArgInfo<'_> {{
        ::anywarp::ArgInfo::value::<Self>()
    }}
}}
",
            impls.collect::<String>()
        );
        own
    }
}

/// Whether a kernel can reach other buffers through a value of this type.
pub(super) fn holds_pointers(ty: Type, spelling: &str, layouts: &Layouts) -> bool {
    match (ty.class, layouts.get(&type_name(spelling))) {
        (Class::Struct, Some(Some(fields))) => {
            fields.iter().any(|field| holds_pointers(field.item.0, &field.item.1, layouts))
        }
        // A struct whose fields aren't known may hold a pointer if it is aligned for one.
        (Class::Struct, _) => ty.align >= 8,
        (class, _) => class == Class::Pointer,
    }
}

/// A struct's fields, if Rust can put them where C++ does.
fn fields<'a>(ty: Type, name: &str, layouts: &'a Layouts) -> Option<&'a [Member]> {
    let fields = layouts.get(name).filter(|_| ty.class == Class::Struct)?.as_deref()?;
    let end = fields.iter().try_fold(0, |end, field| {
        let item = field.item.0;
        let is_usual =
            item.size > 0 && field.size > 0 && item.align <= ty.align && has_rust_layout(item);
        (is_usual && field.offset >= end && field.offset.is_multiple_of(item.align))
            .then_some(field.offset + field.size)
    })?;
    // A struct with no fields is given its byte, so that it can be a field or an element too.
    (!fields.is_empty() && end.next_multiple_of(ty.align) == ty.size).then_some(fields)
}

/// False for the vectors that are aligned unlike `anywarp::vector`'s, such as `double4_32a`.
fn has_rust_layout(ty: Type) -> bool {
    let Class::Elements(element, lanes @ 2..) = ty.class else { return true };
    let size = element.size() as u32 * u32::from(lanes);
    (ty.size, ty.align) == (size, if lanes == 3 { element.size() as u32 } else { size.min(16) })
}

fn describe(ty: Type, name: &str, layouts: &Layouts) -> String {
    let field = |field: &Member| {
        let (item, pointee) =
            (describe(field.item.0, &field.item.1, layouts), names::of_type(&field.pointee.1));
        format!("{} {} {} {item} {pointee};", field.name, field.offset, field.size)
    };
    let name = if ty.class == Class::Struct {
        (names::of_type(name), fields(ty, name, layouts))
    } else {
        Default::default()
    };
    format!(
        "{} {ty:?} {{{}}}",
        name.0,
        name.1.unwrap_or_default().iter().map(field).collect::<String>()
    )
}

fn all_items(ty: Type, name: &str, layouts: &Layouts, holds: &dyn Fn(Type) -> bool) -> bool {
    let inner = fields(ty, name, layouts).unwrap_or_default();
    holds(ty) && inner.iter().all(|field| all_items(field.item.0, &field.item.1, layouts, holds))
}

/// Whether it has no padding.
fn is_dense(ty: Type, name: &str, layouts: &Layouts) -> bool {
    fields(ty, name, layouts).is_none_or(|fields| {
        fields.iter().map(|field| field.size).sum::<u32>() == ty.size
            && fields.iter().all(|field| is_dense(field.item.0, &field.item.1, layouts))
    })
}

fn scalar(element: Element) -> String {
    match element {
        Element::F16 | Element::Bf16 | Element::F8E4M3 | Element::F8E5M2 => {
            format!("::anywarp::generated::{element:?}")
        }
        _ => element.name().into(),
    }
}

fn vector(element: Element, lanes: u8) -> String {
    let stem = match element {
        Element::F16 => "generated::Half",
        Element::Bf16 => "generated::Bfloat16",
        Element::I8 => "vector::Char",
        Element::U8 => "vector::UChar",
        Element::I16 => "vector::Short",
        Element::U16 => "vector::UShort",
        Element::I32 => "vector::Int",
        Element::U32 => "vector::UInt",
        Element::I64 => "vector::LongLong",
        Element::U64 => "vector::ULongLong",
        Element::F32 => "vector::Float",
        Element::F64 => "vector::Double",
        Element::Bool | Element::F8E4M3 | Element::F8E5M2 => {
            return format!("[{}; {lanes}]", scalar(element));
        }
    };
    format!("::anywarp::{stem}{lanes}")
}
