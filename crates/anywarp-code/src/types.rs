//! The scalar and vector types that are known by their C++ names.

use anywarp_hal::{Class, Element, Type};

/// The type that C++ or the CUDA headers know by this name.
pub fn named_type(name: &str) -> Option<Type> {
    use Element::*;
    let (long, ulong) = if size_of::<std::ffi::c_long>() == 8 { (I64, U64) } else { (I32, U32) };
    let scalars = Element::ALL.iter().map(|&element| (element.cpp_name(), element));
    let mut scalars = scalars.chain([
        ("long", long),
        ("unsigned long", ulong),
        ("__hip_bfloat16", Bf16),
        ("hip_bfloat16", Bf16),
        ("_Float16", F16),
    ]);
    if let Some((_, element)) = scalars.find(|(known, _)| *known == name) {
        return Some(Type::of(element));
    }
    let vectors = [
        ("char", I8),
        ("uchar", U8),
        ("short", I16),
        ("ushort", U16),
        ("int", I32),
        ("uint", U32),
        ("long", long),
        ("ulong", ulong),
        ("longlong", I64),
        ("ulonglong", U64),
        ("float", F32),
        ("double", F64),
        ("__half", F16),
        ("__nv_bfloat16", Bf16),
    ];
    let name = name.trim_end_matches("_16a").trim_end_matches("_32a");
    let lanes = name.bytes().last().filter(|last| (b'1'..=b'4').contains(last))? - b'0';
    let (_, element) = vectors.into_iter().find(|(stem, _)| *stem == &name[..name.len() - 1])?;
    let size = element.size() as u32 * u32::from(lanes);
    let align = if lanes == 3 { element.size() as u32 } else { size.min(16) };
    Some(Type { class: Class::Elements(element, lanes), size, align })
}
