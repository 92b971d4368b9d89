//! Asks the compiler for the fields of the structs that kernels take, for the check of arguments
//! and for generated bindings.
//!
//! Each struct gets a probe: a kernel with four pointer parameters for each field. Two point to
//! types whose sizes encode the field's offset and length, one to its type, and one to what that
//! points to. The probe's signature is the answer. Probes are compiled apart from the kernels, so
//! one that fails costs only its struct's fields.

mod members;

use crate::compilation::Compilation;
use anywarp_code::{Code, Global, Target};
use anywarp_front::token::Token;
use anywarp_front::{Files, Request};
use anywarp_hal::{Class, Field, Kernel, Param, Passing, Result, Type};
use std::collections::BTreeMap;
use std::path::Path;

/// How deep structs are followed. A template that points to ever new instances of itself has no
/// end.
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
pub type Named = (Type, String);

/// A struct's data member.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its name in the source.
    pub name: String,
    /// Where it starts in its struct, in bytes.
    pub offset: u32,
    /// Its size in bytes, which for an array is that of all the elements.
    pub size: u32,
    /// Its type or, for an array, its elements'.
    pub item: Named,
    /// What that points to, if it is a pointer.
    pub pointee: Named,
}

/// Each struct's members, where they could be had.
pub type Layouts = BTreeMap<String, Option<Vec<Member>>>;

/// The type that a parameter is, or points to, without qualifiers.
pub fn type_name(spelling: &str) -> String {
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

/// Compiles probes after one source, for one target.
pub(crate) struct Prober<'a> {
    pub(crate) files: &'a Files,
    pub(crate) target: &'a Target,
    /// The folder that holds compiled code, in place of the user's cache.
    pub(crate) cache: Option<&'a Path>,
}

impl Prober<'_> {
    /// Adds the structs that these kernels take, and those that they hold or point to.
    pub(crate) fn add_layouts(&self, kernels: &[Kernel], known: &mut Layouts) {
        let found: Vec<_> = params(kernels).map(named).collect();
        if found.iter().any(|(ty, _)| ty.class == Class::Struct) {
            let request = Request { keeps_lacking: true, ..Request::default() };
            let whole = Compilation::new(self.files, self.target, request);
            let tokens = whole.and_then(|whole| whole.device_code()).unwrap_or_default();
            self.learn(found, &tokens, true, known);
        }
    }

    /// Gives the parameters and globals of `code`, which was compiled from `tokens`, their fields.
    pub(crate) fn add_fields(&self, mut code: Code, tokens: &[Token]) -> Code {
        let of_global = |global: &Global| (global.element, type_name(&global.spelling));
        let found = params(&code.kernels).map(named).chain(code.globals.iter().map(of_global));
        let mut known = Layouts::new();
        self.learn(found.collect(), tokens, false, &mut known);
        for param in code.kernels.iter_mut().flat_map(|kernel| kernel.params.iter_mut().flatten()) {
            param.fields = flatten(&named(param), &known, MAX_DEPTH);
        }
        for global in &mut code.globals {
            global.fields = flatten(&of_global(global), &known, MAX_DEPTH);
        }
        code
    }

    /// Adds the structs among `found` and those that they hold, with one compilation for each
    /// depth.
    fn learn(
        &self,
        mut found: Vec<Named>,
        tokens: &[Token],
        follows_pointers: bool,
        known: &mut Layouts,
    ) {
        for _ in 0..MAX_DEPTH {
            let mut asked = Vec::new();
            for (_, name) in found.drain(..).filter(|(ty, _)| ty.class == Class::Struct) {
                if !known.contains_key(&name) {
                    // The compilers declare `dim3` themselves.
                    let built_in =
                        (name == "dim3").then(|| ["x", "y", "z"].map(String::from).into());
                    let members = members::of(tokens, &name).or(built_in);
                    let is_empty = members.as_ref().is_some_and(Vec::is_empty);
                    known.insert(name.clone(), is_empty.then(Vec::new));
                    asked.extend(members.filter(|_| !is_empty).map(|members| (name, members)));
                }
            }
            // If the batch fails, each struct is probed alone, so that one can't cost the others
            // their fields.
            let probed = probe(self, &asked).unwrap_or_else(|_| {
                let alone = |one| probe(self, std::slice::from_ref(one)).unwrap_or_default();
                asked.iter().filter(|_| asked.len() > 1).flat_map(alone).collect()
            });
            for (name, members) in probed {
                for member in &members {
                    found.push(member.item.clone());
                    found.extend(follows_pointers.then(|| member.pointee.clone()));
                }
                known.insert(name, Some(members));
            }
        }
    }
}

fn params(kernels: &[Kernel]) -> impl Iterator<Item = &Param> {
    kernels.iter().flat_map(|kernel| kernel.params.iter().flatten())
}

/// A struct's fields with nested ones spread out; none for another type, or if they aren't known.
fn flatten((ty, name): &Named, known: &Layouts, depth: usize) -> Vec<Field> {
    let members = known.get(name).filter(|_| ty.class == Class::Struct && depth > 0);
    let members = members.and_then(Option::as_deref).unwrap_or_default();
    // Members that don't fit in the struct were read from another struct of the same name.
    if members.iter().any(|member| member.offset.saturating_add(member.size) > ty.size) {
        return Vec::new();
    }
    let spread = |member: &Member| {
        let (name, offset, ty) = (member.name.clone(), member.offset, member.item.0);
        let count = member.size.checked_div(ty.size).unwrap_or(0);
        Field { name, offset, ty, count }.flattened(&flatten(&member.item, known, depth - 1))
    };
    members.iter().flat_map(spread).collect()
}

fn probe(
    prober: &Prober<'_>,
    asked: &[(String, Vec<String>)],
) -> Result<Vec<(String, Vec<Member>)>> {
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
    let request =
        Request { only: &names, epilogue: &epilogue, keeps_lacking: false, describes_only: true };
    let code = Compilation::new(prober.files, prober.target, request)?
        .code(prober.cache, &|code, _| code)?;
    let fields = |((name, members), probe): (&(String, Vec<String>), &String)| {
        let params = code.kernels.iter().find(|kernel| kernel.name == *probe)?.params.as_ref()?;
        let field = |(name, params): (&String, &[Param])| Member {
            name: name.clone(),
            offset: named(&params[0]).0.size.saturating_sub(1),
            size: named(&params[1]).0.size.saturating_sub(1),
            item: named(&params[2]),
            pointee: named(&params[3]),
        };
        Some((name.clone(), members.iter().zip(params.chunks_exact(4)).map(field).collect()))
    };
    Ok(asked.iter().zip(&names).filter_map(fields).collect())
}
