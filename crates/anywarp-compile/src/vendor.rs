//! Reads what precompiled code says of itself: PTX, cubins and fatbins here, and AMD's in `amd`.

use crate::signature;
use crate::{Code, Global, Target, amd, elf, mangled};
use anywarp_hal::{Cause, Class, Error, Kernel, Mode, Param, Passing, Result, Type};
use object::LittleEndian as LE;
use object::elf::{EM_CUDA, STT_FUNC, STT_OBJECT};
use std::collections::HashMap;

const FATBIN_MAGIC: [u8; 4] = 0xBA55_ED50_u32.to_le_bytes();
/// Marks a cubin's function as a kernel, in its symbol's `st_other`.
const ENTRY_FLAG: u8 = 0x10;

/// Whether these bytes start like vendor code, and not like source.
pub fn is_code(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF")
        || bytes.starts_with(&FATBIN_MAGIC)
        || amd::is_code(bytes)
        || ptx_text(&bytes[..bytes.len().min(1 << 16)]).is_some()
}

/// Checks that the code is whole, and for `target` if one is given, and lists what it holds.
pub fn inspect(bytes: &[u8], target: Option<&Target>) -> Result<Code> {
    let mut code = Code { image: bytes.to_vec(), is_opaque: true, ..Code::default() };
    let is_amd = amd::is_code(bytes);
    if is_amd {
        let wanted = if let Some(Target::Hip(arch)) = target { Some(*arch) } else { None };
        amd::inspect(bytes, wanted, &mut code)?;
    } else if bytes.starts_with(&FATBIN_MAGIC) {
        let parts = fatbin_parts(bytes)
            .ok_or_else(|| Error::new(Cause::Invalid, "the fatbin is damaged or cut short"))?;
        // A compressed part can't be read, and its kernels are then found by symbol alone.
        let readable = parts
            .into_iter()
            .any(|part| cubin(part, &mut code).is_ok() || ptx(part, &mut code).is_some());
        code.has_hidden_state = !readable;
    } else if bytes.starts_with(b"\x7fELF") {
        cubin(bytes, &mut code)?;
    } else {
        let text = ptx(bytes, &mut code).ok_or_else(|| {
            Error::new(Cause::Invalid, "this is not PTX, a cubin, a fatbin or AMD code")
        })?;
        code.image = text.into_bytes();
    }
    match (target, is_amd) {
        (None, _) | (Some(Target::Hip(_)), true) | (Some(Target::Cuda(_)), false) => {}
        (Some(target), _) => {
            let vendor = if is_amd { "AMD" } else { "NVIDIA" };
            let message = format!(
                "this code is for {vendor} GPUs, and can't run on {target}; compile its source instead"
            );
            return Err(Error::new(Cause::Invalid, message));
        }
    }
    let mut namesakes = HashMap::<_, usize>::new();
    code.kernels.iter().for_each(|kernel| *namesakes.entry(kernel.name.clone()).or_default() += 1);
    for kernel in &mut code.kernels {
        if let Some(params) = kernel.params.as_ref().filter(|_| namesakes[&kernel.name] > 1) {
            let types: Vec<_> = params.iter().map(|param| &*param.spelling).collect();
            kernel.name = format!("{}({})", kernel.name, types.join(", "));
        }
    }
    Ok(code)
}

fn fatbin_parts(bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let number = |bytes: &[u8], at: usize, len: usize| {
        Some(
            bytes
                .get(at..at + len)?
                .iter()
                .rev()
                .fold(0, |value, &byte| value << 8 | usize::from(byte)),
        )
    };
    let mut rest = bytes.get(number(bytes, 6, 2)?..)?.get(..number(bytes, 8, 8)?)?;
    let mut parts = Vec::new();
    while !rest.is_empty() {
        let (header, size) = (number(rest, 4, 4).filter(|&len| len >= 16)?, number(rest, 8, 8)?);
        rest = rest.get(header..)?;
        parts.push(rest.split_off(..size)?);
    }
    Some(parts)
}

fn cubin(bytes: &[u8], code: &mut Code) -> Result<()> {
    let file = elf::File::parse(bytes)?;
    if file.header.e_machine.get(LE) != EM_CUDA {
        return Err(Error::new(Cause::Invalid, "this ELF file holds no GPU code"));
    }
    for (name, symbol) in file.symbols() {
        let section = file.section_name(symbol);
        if symbol.st_type() == STT_FUNC && symbol.st_other & ENTRY_FLAG != 0 {
            code.kernels.push(kernel(name));
        } else if symbol.st_type() == STT_OBJECT
            && (section.starts_with(b".nv.global") || section == b".nv.constant3")
        {
            code.globals.extend(global(name, section == b".nv.constant3"));
        }
    }
    Ok(())
}

fn ptx_text(bytes: &[u8]) -> Option<String> {
    let text = crate::front::text::decode(bytes)?;
    let first = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with(['/', '*']))?;
    first.starts_with(".version").then_some(text)
}

/// Lists the contents of PTX, and returns it as clean text.
fn ptx(bytes: &[u8], code: &mut Code) -> Option<String> {
    let text = ptx_text(bytes)?;
    let lines: Vec<_> = text.lines().map(|line| line.split("//").next().unwrap_or(line)).collect();
    let bare = lines.join("\n");
    for rest in bare.split(".entry").skip(1) {
        let head = rest.split('{').next().unwrap_or(rest);
        if head.split_once(')').is_some_and(|(_, after)| after.trim_start().starts_with(';')) {
            // It is only declared here.
            continue;
        }
        let (name, params) = head.split_once('(').unwrap_or((head, ""));
        let mut found = kernel(name.split_whitespace().next()?);
        let sizes = params
            .split(')')
            .next()?
            .split(',')
            .filter(|param| !param.trim().is_empty())
            .map(ptx_size);
        if let Some(sizes) = sizes.collect::<Option<Vec<_>>>() {
            set_sizes(&mut found, &sizes);
        }
        code.kernels.push(found);
    }
    for line in lines {
        let mut words =
            line.split_whitespace().skip_while(|word| matches!(*word, ".visible" | ".weak"));
        if let Some(space @ (".global" | ".const")) = words.next() {
            let name =
                words.find(|word| !word.starts_with(|c: char| c == '.' || c.is_ascii_digit()));
            let name = name.and_then(|name| name.split(['[', ';', '=']).next());
            code.globals.extend(name.and_then(|name| global(name, space == ".const")));
        }
    }
    Some(text)
}

/// The size of a parameter such as `.param .align 4 .b8 name[12]`.
fn ptx_size(param: &str) -> Option<u32> {
    let bits = |word: &str| {
        word.strip_prefix('.')?.strip_prefix(['b', 's', 'u', 'f'])?.parse::<u32>().ok()
    };
    let count = match param.split(['[', ']']).nth(1) {
        Some(count) => count.trim().parse().ok()?,
        None => 1,
    };
    (param.split_whitespace().find_map(bits)? / 8).checked_mul(count)
}

/// Completes a kernel's signature with its parameters' sizes, which the code or the driver gave.
pub fn set_sizes(kernel: &mut Kernel, sizes: &[u32]) {
    let unknown = Param {
        name: String::new(),
        spelling: String::new(),
        passing: Passing::Value(Type::UNKNOWN),
        fields: Vec::new(),
    };
    let params = kernel.params.get_or_insert_default();
    if params.len() != sizes.len() {
        *params = vec![unknown; sizes.len()];
    }
    for (param, &size) in params.iter_mut().zip(sizes) {
        if let Passing::Value(ty @ Type { size: 0, .. }) = &mut param.passing {
            ty.size = size;
            if param.spelling.is_empty() {
                param.spelling = format!("{size} bytes");
            }
        }
    }
}

pub(crate) fn global(symbol: &str, is_constant: bool) -> Option<Global> {
    // The compiler's own data, such as string literals, has names that no user can type.
    (!symbol.starts_with(['$', '.']) && !symbol.starts_with("__") && !symbol.contains("__anywarp"))
        .then(|| Global {
            name: mangled::read(symbol).map_or_else(|| symbol.to_owned(), |(name, _)| name),
            symbol: symbol.to_owned(),
            element: Type::UNKNOWN,
            host: Mode::Write,
            device: if is_constant { Mode::Read } else { Mode::Write },
            spelling: String::new(),
            fields: Vec::new(),
        })
}

/// A kernel, with the name and the types that its symbol carries.
pub fn kernel(symbol: &str) -> Kernel {
    let (name, types) = mangled::read(symbol).unzip();
    let params = types.map(|types| types.iter().map(|ty| param(ty)).collect());
    Kernel { name: name.unwrap_or_else(|| symbol.to_owned()), symbol: symbol.to_owned(), params }
}

/// A parameter from a demangled type such as `float const*`.
fn param(text: &str) -> Param {
    let text = text.trim_end_matches(" const").to_owned();
    let ty = |name: &str| match name {
        "char" => Type { class: Class::Char, size: 1, align: 1 },
        _ if name.ends_with('*') => Type { class: Class::Pointer, size: 8, align: 8 },
        _ => signature::named(name).unwrap_or(Type::UNKNOWN),
    };
    let (spelling, passing) = match text.strip_suffix(['*', '&']) {
        Some(to) => match to.strip_suffix(" const") {
            Some(to) if to.ends_with('*') => {
                (text.clone(), Passing::Pointer { to: ty(to), mode: Mode::Read })
            }
            Some(to) => (format!("const {to}*"), Passing::Pointer { to: ty(to), mode: Mode::Read }),
            None => (text.clone(), Passing::Pointer { to: ty(to), mode: Mode::Write }),
        },
        None => (text.clone(), Passing::Value(ty(&text))),
    };
    Param { name: String::new(), spelling, passing, fields: Vec::new() }
}
