//! Asks the compiler to describe a unit's kernels and globals, and reads its answer from the code
//! object. `anywarp/signature.h` is the writer.

use crate::toolchain::{Object, Tables};
use anywarp_code::names::tidy;
use anywarp_code::{Code, Global, Unavailable, elf, named_type};
use anywarp_front::Unit;
use anywarp_front::token::quote;
use anywarp_hal::{Cause, Class, Element, Error, Kernel, Mode, Param, Passing, Result, Type};

/// How the tables' symbols start.
pub(crate) const TABLE: &str = "__anywarp_table_";

/// What comes between the element and the count where clang spells a vector type.
const EXT_VECTOR: &str = " __attribute__((ext_vector_type(";

/// The lines that make a table for each kernel, and then for each global.
pub(crate) fn request(unit: &Unit) -> String {
    let kernels = unit.kernels.iter().map(|kernel| ("of_kernel", &kernel.name, &kernel.address));
    let globals = unit.globals.iter().map(|global| ("of_global", &global.name, &global.expression));
    let line = |(at, (what, name, expression)): (usize, (&str, &String, &String))| {
        format!("#line 1 {}\nANYWARP_DESCRIBE({TABLE}{at}, {what}, {expression})\n", quote(name))
    };
    kernels.chain(globals).enumerate().map(line).collect()
}

/// Puts a compiler's output together with what its tables say.
pub(crate) fn describe(unit: &Unit, object: Object) -> Result<Code> {
    let in_elf = match &object.tables {
        Tables::InImage => elf::File::parse(&object.image)?.data_symbols(TABLE),
        Tables::Elf(file) => elf::File::parse(file)?.data_symbols(TABLE),
        Tables::Ptx(_) => Default::default(),
    };
    let table = |at: usize| {
        let name = format!("{TABLE}{at}");
        let bytes = match &object.tables {
            Tables::Ptx(module) => module.initial_bytes(&name),
            _ => in_elf.get(&*name).map(|bytes| bytes.to_vec()),
        };
        bytes.and_then(|bytes| params(&bytes)).ok_or_else(|| {
            Error::new(
                Cause::Compile,
                "the compiler left out a signature; try another version of it",
            )
        })
    };
    let mut symbols = object.symbols.into_iter().enumerate();
    let mut code =
        Code { has_hidden_state: unit.has_hidden_state, warnings: object.log, ..Code::default() };
    for (entry, (at, symbol)) in unit.kernels.iter().zip(&mut symbols) {
        let mut params = table(at)?;
        if params.len() == entry.params.len() {
            for (param, written) in params.iter_mut().zip(&entry.params) {
                param.name = written.name.clone();
                if let (Some(handle), Passing::Value(Type { size: 8, .. })) =
                    (written.handle, param.passing)
                {
                    param.spelling = handle.into();
                }
            }
        }
        let name = entry.name.clone();
        // Machine code for the CPU lacks the kernels whose PTX has an instruction that we don't know.
        let refusal = match &object.tables {
            Tables::Ptx(module) if object.image.starts_with(b"\x7fELF") => {
                module.program(&symbol).err()
            }
            _ => None,
        };
        match refusal {
            Some(error) => code.unavailable.push(Unavailable { name, reason: error.to_string() }),
            None => {
                let start = object.starts.get(at).copied().unwrap_or_default();
                code.kernels.push(Kernel { name, symbol, params: Some(params), start })
            }
        }
    }
    for (variable, (at, symbol)) in unit.globals.iter().zip(symbols) {
        if let [Param { passing: Passing::Pointer { to, mode }, ref spelling, .. }] = table(at)?[..]
        {
            let device = if variable.is_constant { Mode::Read } else { mode };
            code.globals.push(Global {
                name: variable.name.clone(),
                symbol,
                element: to,
                host: mode,
                device,
                spelling: spelling.clone(),
                fields: Vec::new(),
            });
        }
    }
    code.unavailable.extend_from_slice(&unit.unavailable);
    Ok(Code { image: object.image, templates: unit.templates.clone(), ..code })
}

fn params(mut table: &[u8]) -> Option<Vec<Param>> {
    let mut params = Vec::new();
    while let Some((&[passing, category, a, b, c, d, e, f, g, h], rest)) = table.split_first_chunk()
    {
        let (text, rest) = rest.split_at(rest.iter().position(|&byte| byte == 0)?);
        table = &rest[1..];
        let spelling = spelling(&String::from_utf8_lossy(text))?;
        let (size, align) = (u32::from_le_bytes([a, b, c, d]), u32::from_le_bytes([e, f, g, h]));
        let element = |options: &[Element]| {
            let found = options.iter().find(|element| element.size() == size as usize);
            found.map_or(Class::Struct, |&element| Class::Elements(element, 1))
        };
        use Element::*;
        let class = match category {
            0 => Class::Unknown,
            1 => element(&[Bool]),
            2 => Class::Char,
            3 => element(&[I8, I16, I32, I64]),
            4 => element(&[U8, U16, U32, U64]),
            5 => element(&[F32, F64]),
            6 => Class::Pointer,
            _ => ext_vector(&spelling)
                .or_else(|| named_type(base_name(&spelling)))
                .filter(|ty| ty.size == size)
                .map_or(Class::Struct, |ty| ty.class),
        };
        let ty = Type { class, size, align };
        let passing = match passing {
            0 => Passing::Value(ty),
            1 => Passing::Pointer { to: ty, mode: Mode::Write },
            _ => Passing::Pointer { to: ty, mode: Mode::Read },
        };
        params.push(Param { name: String::new(), spelling, passing, fields: Vec::new() });
    }
    Some(params)
}

/// The type in `… [with T = long unsigned int *]`, spelled the same whichever compiler wrote it.
fn spelling(function: &str) -> Option<String> {
    let (_, rest) = function.split_once("T = ")?;
    let mut text =
        tidy(&rest.strip_suffix(']')?.replace("__restrict__", "").replace("__restrict", ""));
    for (own, usual) in [
        ("long long unsigned int", "unsigned long long"),
        ("long unsigned int", "unsigned long"),
        ("short unsigned int", "unsigned short"),
        ("long int", "long"),
        ("__nv_bool", "bool"),
        ("__anywarp::float16", "_Float16"),
        ("short int", "short"),
    ] {
        text = text.replace(own, usual);
    }
    // The classes that stand in for HIP's types are spelled as those are.
    if let Some((before, rest)) = text.split_once("__anywarp::hip_vector<") {
        text = before.to_owned() + &rest.replacen('>', "", 1);
    }
    if let Some((before, rest)) = text.split_once("__anywarp::vector_class<") {
        text = before.to_owned() + &rest.replacen(", ", EXT_VECTOR, 1).replacen('>', ")))", 1);
    }
    Some(text)
}

/// The type of one of clang's vectors, or of what a pointer to one leads to.
fn ext_vector(spelling: &str) -> Option<Type> {
    let (element, rest) = spelling.split_once(EXT_VECTOR)?;
    let (element, count) = (
        named_type(base_name(element).trim_end_matches(" const"))?,
        rest.split(')').next()?.parse().ok()?,
    );
    let Class::Elements(kind, 1) = element.class else { return None };
    let size = element.size * u32::from(count);
    Some(Type { class: Class::Elements(kind, count), size, align: size })
}

fn base_name(spelling: &str) -> &str {
    let name = spelling.trim_start_matches("const ").trim_start_matches("volatile ");
    name.split(['*', '&', '(', '[']).next().unwrap_or(name)
}
