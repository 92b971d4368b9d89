//! Reads each argument's text as the type that the kernel's signature gives it.

use super::array::Array;
use super::image::{self, Image, Made};
use super::{npy, number};
use anyhow::{Context as _, Result, anyhow, bail, ensure};
use anywarp::{ArgList, ElementType, Function, Param, RawDeviceBuffer, Stream, arg};
use std::path::Path;

pub enum Argument {
    Value(Vec<u8>),
    Null,
    Buffer(Array),
    Image(Image, Array),
}

/// Where an argument's array is on the device.
pub enum Uploaded {
    Buffer(RawDeviceBuffer),
    Image(Made),
}

pub fn parse_all(function: &Function, texts: &[String]) -> Result<Vec<Argument>> {
    let signature = function.signature();
    if let Some(params) = function.params() {
        let (expected, given) = (params.len(), texts.len());
        let plural = if expected == 1 { "" } else { "s" };
        ensure!(
            expected == given,
            "`{signature}` takes {expected} argument{plural}, but was given {given} after `--`"
        );
    }
    let parse_one = |(index, text): (usize, &String)| {
        let param = function.params().map(|params| &params[index]);
        let name =
            param.and_then(Param::name).map(|name| format!(" (`{name}`)")).unwrap_or_default();
        parse(text.trim(), param)
            .with_context(|| format!("argument {index}{name} of `{signature}`"))
    };
    texts.iter().enumerate().map(parse_one).collect()
}

/// Moves the arrays to the device. Returns each with its argument's index.
pub fn upload_all(stream: &Stream, arguments: &mut [Argument]) -> Result<Vec<(usize, Uploaded)>> {
    let mut buffers = Vec::new();
    for (index, argument) in arguments.iter_mut().enumerate() {
        let mut upload = || {
            Ok::<_, anyhow::Error>(Some(match argument {
                Argument::Buffer(array) => Uploaded::Buffer(array.move_to(stream)?.into_raw()),
                Argument::Image(image, array) => {
                    let packed = array.move_to(stream)?;
                    Uploaded::Image(image.make(stream, array, &packed)?)
                }
                _ => return Ok(None),
            }))
        };
        buffers
            .extend(upload().with_context(|| format!("argument {index}"))?.map(|it| (index, it)));
    }
    Ok(buffers)
}

/// For a launch, with the buffers from [`upload_all`].
pub fn for_launch<'a>(
    arguments: &'a [Argument],
    buffers: &'a mut [(usize, Uploaded)],
) -> ArgList<'a> {
    let (mut buffers, mut list) = (buffers.iter_mut(), ArgList::new());
    for argument in arguments {
        match argument {
            Argument::Value(bytes) => list.push(arg::bytes(bytes)),
            Argument::Null => list.push(arg::Null),
            Argument::Buffer(array) | Argument::Image(_, array) => match buffers.next() {
                Some((_, Uploaded::Buffer(raw))) => list.push(arg::typed_mut(raw, array.element)),
                Some((_, Uploaded::Image(Made::Texture(texture)))) => list.push(&*texture),
                Some((_, Uploaded::Image(Made::Surface(surface, _)))) => list.push(&*surface),
                None => list.push(arg::Null),
            },
        };
    }
    list
}

/// The type that an argument states, as `f32:zeros:8` does, and the rest of it.
fn split_type(text: &str) -> (Option<ElementType>, &str) {
    match text.split_once(':').and_then(|(name, rest)| Some((number::named(name)?, rest))) {
        Some((element, rest)) => (Some(element), rest),
        None => (None, text),
    }
}

/// The file that an argument is read from, if it turns out to name one.
pub fn as_path(text: &str) -> &Path {
    split_type(image::split(text.trim()).map_or(text.trim(), |(_, rest)| rest)).1.as_ref()
}

fn parse(text: &str, param: Option<&Param>) -> Result<Argument> {
    let wanted = param.map(Param::type_name).filter(|it| anywarp_code::names::HANDLES.contains(it));
    let implied = wanted
        .filter(|_| text.parse::<u64>().is_err())
        .map(|it| (if it.ends_with("SurfaceObject_t") { "surface" } else { "texture" }, text));
    if let Some((words, rest)) = image::split(text).or(implied) {
        let image = Image::parse(words)?;
        let Argument::Buffer(array) = parse(rest.trim(), None)? else {
            bail!("expected texels, found `{rest}`; give x.npy, f32:[1,2,3] or f32:zeros:HxW");
        };
        return Ok(Argument::Image(image, array));
    }
    let (stated, text) = split_type(text);
    let declared = param.and_then(Param::element);
    let type_name = param.map_or("", Param::type_name);
    let is_pointer = param.is_some_and(Param::is_pointer);
    let is_value = !is_pointer && declared.is_some();
    if let (Some(stated), Some(declared)) = (stated, declared) {
        ensure!(
            stated == declared || is_char(param) && stated == ElementType::U8,
            "expected {declared}, found {stated}"
        );
    }
    let element = || {
        stated.or(declared).ok_or_else(|| match param {
            Some(param)
                if !is_pointer && param.item_size().is_some() && !type_name.ends_with(" bytes") =>
            {
                anyhow!("it is a {type_name} of {} bytes; give it as bytes:HEX", param.size())
            }
            _ => anyhow!("its type isn't known; give it first, as in f32:{text}"),
        })
    };
    let item_size = param.and_then(Param::item_size).filter(|_| is_pointer || is_value);
    let lanes = item_size.zip(declared).map_or(1, |(size, element)| size / element.size());

    if text == "null" || text == "nullptr" {
        return Ok(Argument::Null);
    }
    if let Some(hex) = text.strip_prefix("bytes:") {
        return from_hex(hex).map(Argument::Value);
    }
    if let Some(shape) = text.strip_prefix("zeros:") {
        ensure!(!is_value, "expected a number for {type_name}, found a buffer");
        let shape: Result<Vec<usize>, _> =
            shape.split(['x', 'X', '×']).map(|len| len.trim().replace('_', "").parse()).collect();
        let mut shape =
            shape.map_err(|_| anyhow!("`{text}` is not a shape; write zeros:N or zeros:HxW"))?;
        // A pointer to arrays, such as `float(*)[4]`.
        shape.extend(
            type_name
                .rsplit(')')
                .next()
                .unwrap_or("")
                .split(['[', ']'])
                .filter_map(|len| len.parse::<usize>().ok()),
        );
        shape.extend((lanes > 1).then_some(lanes));
        let array = match item_size.filter(|_| stated.or(declared).is_none()) {
            Some(size) => Array {
                record: Some((format!("'|V{size}'"), size)),
                ..Array::new(ElementType::U8, shape, Vec::new())
            },
            None => Array::new(element()?, shape, Vec::new()),
        };
        ensure!(array.size().is_some(), "`{text}` has too many elements to count");
        return Ok(Argument::Buffer(array));
    }
    let is_file = text.to_ascii_lowercase().ends_with(".npy")
        || !is_value && stated.is_none() && Path::new(text).exists();
    if is_file {
        ensure!(!is_value, "expected a number for {type_name}, found a buffer");
        return retype(npy::read(text.as_ref())?, declared, is_char(param)).map(Argument::Buffer);
    }
    if text.starts_with('[') {
        let array = list(text, element()?)?;
        if !is_value {
            return Ok(Argument::Buffer(array));
        }
        ensure!(lanes > 1, "expected a number for {type_name}, found a buffer");
        ensure!(array.shape == [lanes], "{type_name} needs {lanes} numbers");
        return Ok(Argument::Value(array.bytes));
    }
    ensure!(
        !is_pointer,
        "expected a buffer for {type_name}, found `{text}`; give x.npy, [1,2,3], zeros:N or null"
    );
    ensure!(lanes == 1, "{type_name} needs {lanes} numbers, as in [1,2]");
    number::parse(text, element()?).map(Argument::Value)
}

fn is_char(param: Option<&Param>) -> bool {
    param.is_some_and(|param| {
        param.type_name().trim_start_matches("const ").trim_end_matches('*') == "char"
    })
}

/// A file's array as the declared type, which NumPy may lack and hold as integers.
fn retype(mut array: Array, declared: Option<ElementType>, is_char: bool) -> Result<Array> {
    let Some(declared) = declared else { return Ok(array) };
    let found = array.element;
    if let Some((descr, _)) = &array.record {
        bail!("expected a buffer of {declared}, found one of {descr}");
    } else if number::npy_code(found) == number::npy_code(declared) {
        array.element = declared;
    } else if number::part(found) != declared && !(is_char && found == ElementType::U8) {
        let (wanted, held) = (numpy_name(declared), numpy_name(found));
        bail!(
            "expected a buffer of {declared}, found one of {found}; the file holds {held}, and needs {wanted}"
        );
    }
    Ok(array)
}

fn numpy_name(element: ElementType) -> String {
    let stem = match &number::npy_code(element)[..1] {
        "b" => return "bool".into(),
        "i" => "int",
        "u" => "uint",
        "f" => "float",
        _ => "complex",
    };
    format!("{stem}{}", 8 * element.size())
}

fn from_hex(text: &str) -> Result<Vec<u8>> {
    let digits: Option<Vec<_>> =
        text.chars().filter(|c| !c.is_whitespace() && *c != '_').map(|c| c.to_digit(16)).collect();
    let digits = digits
        .filter(|digits| digits.len() % 2 == 0)
        .ok_or_else(|| anyhow!("`{text}` is not pairs of hex digits"))?;
    Ok(digits.chunks(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect())
}

/// `[1,2,3]`, or nested lists of equal lengths.
fn list(text: &str, element: ElementType) -> Result<Array> {
    let rank =
        text.chars().take_while(|c| *c == '[' || c.is_whitespace()).filter(|c| *c == '[').count();
    ensure!(rank <= 32, "the list nests deeper than the limit of 32");
    let (mut shape, mut counts, mut bytes) = (vec![None; rank], Vec::new(), Vec::new());
    let ragged = || anyhow!("`{text}` is not a list whose rows have equal lengths");
    let mut is_closed = false;
    for piece in text.split_inclusive(['[', ']', ',']) {
        let (item, end) = piece.split_at(piece.trim_end_matches(['[', ']', ',']).len());
        ensure!(
            !is_closed && !end.is_empty(),
            "`{text}` is not a list; quote it, as in '[1, 2, 3]'"
        );
        for item in item.split_whitespace() {
            bytes.extend(number::parse(item, element)?);
            *counts.get_mut(rank - 1).ok_or_else(ragged)? += 1;
        }
        if end == "[" {
            counts.last_mut().into_iter().for_each(|count| *count += 1);
            counts.push(0);
        } else if end == "]" {
            let count = counts.pop().ok_or_else(ragged)?;
            ensure!(
                *shape.get_mut(counts.len()).ok_or_else(ragged)?.get_or_insert(count) == count,
                ragged()
            );
            is_closed = counts.is_empty();
        }
    }
    ensure!(is_closed, "`{text}` has no closing bracket; quote it, as in '[1, 2, 3]'");
    Ok(Array::new(element, shape.into_iter().flatten().collect(), bytes))
}
