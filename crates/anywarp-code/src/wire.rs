//! The binary encoding of cache entries and bundles, which `docs/bundles.md` specifies. Reading
//! never allocates more than a small multiple of the input's size.

use crate::{Code, File, Global, Options, Origin, Source, Template, Unavailable};
use anywarp_hal::overlap::Start;
use anywarp_hal::{Class, Element, Field, Kernel, Mode, Param, Passing, Type};
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);
    fn take(input: &mut &[u8]) -> Option<Self>;

    fn put_all(items: &[Self], out: &mut Vec<u8>) {
        items.iter().for_each(|item| item.put(out));
    }

    fn take_all(count: usize, input: &mut &[u8]) -> Option<Vec<Self>> {
        (0..count).map(|_| Self::take(input)).collect()
    }
}

pub(crate) fn encode(value: &impl Wire) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.put(&mut bytes);
    bytes
}

pub(crate) fn decode<T: Wire>(mut bytes: &[u8]) -> Option<T> {
    T::take(&mut bytes).filter(|_| bytes.is_empty())
}

impl Wire for u8 {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(*self);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        input.split_off_first().copied()
    }

    fn put_all(items: &[Self], out: &mut Vec<u8>) {
        out.extend_from_slice(items);
    }

    fn take_all(count: usize, input: &mut &[u8]) -> Option<Vec<Self>> {
        input.split_off(..count).map(<[u8]>::to_vec)
    }
}

impl Wire for u32 {
    fn put(&self, out: &mut Vec<u8>) {
        out.extend(self.to_le_bytes());
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        Some(Self::from_le_bytes(input.split_off(..4)?.try_into().ok()?))
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        (self.len() as u32).put(out);
        T::put_all(self, out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        T::take_all(u32::take(input)? as usize, input)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        if bool::take(input)? { T::take(input).map(Some) } else { Some(None) }
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        Some((A::take(input)?, B::take(input)?))
    }
}

/// A type that is stored as another: `Type as Stored: to stored, from stored;`.
macro_rules! stored_as {
    ($($ty:ty as $stored:ty: $to:expr, $from:expr;)*) => {$(
        impl Wire for $ty {
            fn put(&self, out: &mut Vec<u8>) {
                let to: fn(&Self) -> $stored = $to;
                to(self).put(out);
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                let from: fn($stored) -> Option<Self> = $from;
                from(Wire::take(input)?)
            }
        }
    )*};
}

stored_as! {
    bool as u8: |flag| (*flag).into(), |byte| (byte < 2).then_some(byte == 1);
    String as Vec<u8>: |text| text.clone().into_bytes(), |bytes| String::from_utf8(bytes).ok();
    Arc<str> as String: |text| text.to_string(), |text| Some(text.into());
    PathBuf as String: |path| path.to_string_lossy().into(), |text| Some(text.into());
    Mode as bool: |mode| *mode == Mode::Write, |writes| Some(if writes { Mode::Write } else { Mode::Read });
    Start as u8: |start| *start as u8, |byte| [Start::InTurn, Start::Early, Start::Beside].get(usize::from(byte)).copied();
    Class as (u8, u8):
        |class| match *class {
            Class::Elements(element, lanes) => (element as u8, lanes),
            Class::Unknown => (0, 0),
            Class::Char => (0, 1),
            Class::Pointer => (0, 2),
            Class::Struct => (0, 3),
        },
        |(element, lanes)| match element {
            0 => [Class::Unknown, Class::Char, Class::Pointer, Class::Struct].get(usize::from(lanes)).copied(),
            _ => Some(Class::Elements(Element::from_code(element)?, lanes)),
        };
    Passing as (Type, Option<Mode>):
        |passing| match *passing {
            Passing::Value(ty) => (ty, None),
            Passing::Pointer { to, mode } => (to, Some(mode)),
        },
        |(to, mode)| Some(mode.map_or(Passing::Value(to), |mode| Passing::Pointer { to, mode }));
    Origin as (PathBuf, Option<String>):
        |origin| match origin {
            Origin::File(path) => (path.clone(), None),
            Origin::Text { name, text } => (name.into(), Some(text.clone())),
        },
        |(path, text)| Some(match text {
            None => Origin::File(path),
            Some(text) => Origin::Text { name: path.display().to_string(), text },
        });
}

/// A struct that is stored as its fields, in this order. Those after `..` are stored elsewhere, and
/// start out empty.
macro_rules! stored_fields {
    ($($ty:ident { $($field:ident)* $(.. $($absent:ident)*)? })*) => {$(
        impl $crate::wire::Wire for $ty {
            fn put(&self, out: &mut Vec<u8>) {
                $($crate::wire::Wire::put(&self.$field, out);)*
            }

            fn take(input: &mut &[u8]) -> Option<Self> {
                Some(Self {
                    $($field: $crate::wire::Wire::take(input)?,)*
                    $($($absent: Default::default(),)*)?
                })
            }
        }
    )*};
}

pub(crate) use stored_fields;

stored_fields! {
    Type { class size align }
    Field { name offset ty count }
    Param { name spelling passing .. fields }
    Kernel { name symbol params .. start }
    Global { name symbol element host device .. spelling fields }
    Template { name template_params params .. unavailable }
    Unavailable { name reason }
    Source { origin linked defines include_dirs headers instances cuda_arch fast_math toolkit_headers .. options }
    Options { is_cpp20 forbids_fusing flushes_to_zero max_registers has_lines }
    File { identity text }
}

impl Code {
    /// Encodes it for another process of the same program. The bytes carry no format version.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        decode(bytes)
    }
}

impl Source {
    /// Bytes that tell it from any other. Tuning results are stored under them, so those of a source with
    /// no [`Options`] are as in format 1.
    pub fn to_bytes(&self) -> Vec<u8> {
        let options = (self.options != Options::default()).then(|| encode(&self.options));
        [encode(self), options.unwrap_or_default()].concat()
    }
}

/// Code is stored as in format 1, followed by the fields of each parameter and of each global, by
/// what each template lacks, and by how soon each kernel may start.
impl Wire for Code {
    fn put(&self, out: &mut Vec<u8>) {
        self.image.put(out);
        self.kernels.put(out);
        self.globals.put(out);
        self.templates.put(out);
        self.unavailable.put(out);
        self.has_hidden_state.put(out);
        self.is_opaque.put(out);
        self.warnings.put(out);
        for param in self.kernels.iter().flat_map(|kernel| kernel.params.iter().flatten()) {
            param.fields.put(out);
        }
        for global in &self.globals {
            global.spelling.put(out);
            global.fields.put(out);
        }
        self.templates.iter().for_each(|template| template.unavailable.put(out));
        self.kernels.iter().for_each(|kernel| kernel.start.put(out));
    }

    fn take(input: &mut &[u8]) -> Option<Self> {
        let mut code = take_code_of_format_1(input)?;
        for param in code.kernels.iter_mut().flat_map(|kernel| kernel.params.iter_mut().flatten()) {
            param.fields = Wire::take(input)?;
        }
        for global in &mut code.globals {
            (global.spelling, global.fields) = Wire::take(input)?;
        }
        for template in &mut code.templates {
            template.unavailable = Wire::take(input)?;
        }
        for kernel in &mut code.kernels {
            kernel.start = Wire::take(input)?;
        }
        Some(code)
    }
}

pub(crate) fn take_code_of_format_1(input: &mut &[u8]) -> Option<Code> {
    Some(Code {
        image: Wire::take(input)?,
        kernels: Wire::take(input)?,
        globals: Wire::take(input)?,
        templates: Wire::take(input)?,
        unavailable: Wire::take(input)?,
        has_hidden_state: Wire::take(input)?,
        is_opaque: Wire::take(input)?,
        warnings: Wire::take(input)?,
    })
}
