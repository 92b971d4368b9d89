//! Asks the compiler for the fields of the structs that kernels take.
//!
//! Each struct gets a probe: a kernel whose parameters point to types that have the size of each
//! field's offset and length, to its type, and to what that points to. Its signature is the answer.

use super::members;
use crate::compile::Plan;
use anywarp_compile::{Extras, Source, Target};
use anywarp_hal::{Class, Kernel, Param, Passing, Result, Type};
use std::collections::BTreeMap;

/// Structs that point to ever new instances of a template would never end.
const MAX_DEPTH: usize = 16;

const HELPERS: &str = "
template <unsigned long long N> struct __anywarp_bytes { char all[N + 1]; };
template <class T> struct __anywarp_item { using type = T; using pointee = void; };
template <class T> struct __anywarp_item<T*> { using type = T*; using pointee = T; };
template <class T> struct __anywarp_item<T* __restrict__> : __anywarp_item<T*> {};
template <class T> struct __anywarp_item<T* const> : __anywarp_item<T*> {};
template <class T, decltype(sizeof 0) N> struct __anywarp_item<T[N]> : __anywarp_item<T> {};
";

/// A type, with what C++ calls it.
pub(crate) type Named = (Type, String);

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) offset: u32,
    pub(crate) size: u32,
    /// Its type or, for an array, its elements'.
    pub(crate) item: Named,
    pub(crate) pointee: Named,
}

/// Each struct's fields, where they could be had.
pub(crate) type Layouts = BTreeMap<String, Option<Vec<Field>>>;

/// The type that a parameter is, or points to, without qualifiers.
pub(super) fn type_name(spelling: &str) -> String {
    let mut name = spelling.to_owned();
    for anonymous in ["{anonymous}::", "(anonymous namespace)::", "<unnamed>::"] {
        name = name.replace(anonymous, "");
    }
    let mut name = name.split("(*").next().unwrap_or_default();
    loop {
        let shorter = name
            .trim_start_matches("const ")
            .trim_start_matches("volatile ")
            .trim_end_matches(['*', '&', ' '])
            .trim_end_matches(" const");
        if shorter == name {
            return name.into();
        }
        name = shorter;
    }
}

fn named(param: &Param) -> Named {
    let (Passing::Value(ty) | Passing::Pointer { to: ty, .. }) = param.passing;
    (ty, type_name(&param.spelling))
}

/// Whether a kernel can reach other buffers through a value of this type.
pub(super) fn holds_pointers(ty: Type, spelling: &str, layouts: &Layouts) -> bool {
    match (ty.class, layouts.get(&type_name(spelling))) {
        (Class::Struct, Some(Some(fields))) => {
            fields.iter().any(|field| holds_pointers(field.item.0, &field.item.1, layouts))
        }
        // Its fields aren't known, and it has room for one.
        (Class::Struct, _) => ty.align >= 8,
        (class, _) => class == Class::Pointer,
    }
}

/// Adds the structs that these kernels take, and those that they hold.
pub(crate) fn layouts(
    kernels: &[Kernel],
    source: &Source,
    target: &Target,
    plan: &Plan,
    known: &mut Layouts,
) {
    let mut found: Vec<Named> =
        kernels.iter().flat_map(|kernel| kernel.params.iter().flatten()).map(named).collect();
    let mut tokens = None;
    for _ in 0..MAX_DEPTH {
        let mut asked = Vec::new();
        for (_, name) in found.drain(..).filter(|(ty, _)| ty.class == Class::Struct) {
            if !known.contains_key(&name) {
                let tokens = tokens.get_or_insert_with(|| {
                    let extras = Extras { keeps_lacking: true, ..Extras::default() };
                    plan.program(source, extras).device_code(target).unwrap_or_default()
                });
                known.insert(name.clone(), None);
                // The compilers declare `dim3` themselves.
                let built_in = (name == "dim3").then(|| ["x", "y", "z"].map(String::from).into());
                let members = members::of(tokens, &name).or(built_in);
                asked.extend(members.map(|members| (name, members)));
            }
        }
        // One that the compiler refuses must not cost the others their fields.
        let probed = probe(&asked, source, target, plan).unwrap_or_else(|_| {
            let alone =
                |one| probe(std::slice::from_ref(one), source, target, plan).unwrap_or_default();
            asked.iter().flat_map(alone).collect()
        });
        for (name, fields) in probed {
            found.extend(
                fields.iter().flat_map(|field| [field.item.clone(), field.pointee.clone()]),
            );
            known.insert(name, Some(fields));
        }
    }
}

fn probe(
    asked: &[(String, Vec<String>)],
    source: &Source,
    target: &Target,
    plan: &Plan,
) -> Result<Vec<(String, Vec<Field>)>> {
    if asked.is_empty() {
        return Ok(Vec::new());
    }
    let names: Vec<_> = (0..asked.len()).map(|at| format!("__anywarp_layout_{at}")).collect();
    let mut epilogue = HELPERS.to_owned();
    for ((ty, members), probe) in asked.iter().zip(&names) {
        let params = members.iter().map(|member| {
            let field = format!("decltype({probe}_type::{member})");
            format!(
                "__anywarp_bytes<offsetof({probe}_type, {member})>*, __anywarp_bytes<sizeof({field})>*, \
                 __anywarp_item<{field}>::type*, __anywarp_item<{field}>::pointee*"
            )
        });
        epilogue += &format!(
            "using {probe}_type = {ty};\n__global__ void {probe}({}) {{}}\n",
            params.collect::<Vec<_>>().join(", ")
        );
    }
    let code = plan
        .program(source, Extras { epilogue, ..Extras::default() })
        .compile_only(target, &names)?;
    let fields = |((name, members), probe): (&(String, Vec<String>), &String)| {
        let params = code.kernels.iter().find(|kernel| kernel.name == *probe)?.params.as_ref()?;
        let field = |(name, params): (&String, &[Param])| Field {
            name: name.clone(),
            offset: named(&params[0]).0.size - 1,
            size: named(&params[1]).0.size - 1,
            item: named(&params[2]),
            pointee: named(&params[3]),
        };
        Some((name.clone(), members.iter().zip(params.chunks_exact(4)).map(field).collect()))
    };
    Ok(asked.iter().zip(&names).filter_map(fields).collect())
}
