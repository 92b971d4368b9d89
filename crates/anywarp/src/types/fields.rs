//! Compares a Rust struct with a C++ one of the same size, field by field.
//!
//! The two are rarely declared alike: one side spells out its padding, has an array where the other
//! has a vector, or keeps a pointer in an integer. So both are flattened to runs of scalars, and
//! only what would give the kernel a wrong value counts as a difference. A part whose fields aren't
//! known matches anything.

use super::compare::type_text;
use super::{FieldInfo, flatten};
use anywarp_hal::{Class, Element, Field, Type};
use std::any::TypeId;
use std::collections::HashMap;
use std::sync::OnceLock;

/// How the names of fields that only fill space start.
const PADDING: [&str; 7] = ["pad", "reserved", "unused", "dummy", "filler", "spare", "align"];

/// The Rust types that have passed the comparison for one parameter, so that a launch needn't
/// repeat it. Any beyond these few are compared each time.
#[derive(Default)]
pub(crate) struct Accepted([OnceLock<TypeId>; 4]);

impl Accepted {
    #[inline]
    pub(crate) fn has(&self, given: Option<TypeId>) -> bool {
        given.is_some_and(|id| self.0.iter().any(|slot| slot.get() == Some(&id)))
    }

    pub(crate) fn add(&self, given: Option<TypeId>) {
        let Some(id) = given else { return };
        for slot in &self.0 {
            if *slot.get_or_init(|| id) == id {
                break;
            }
        }
    }
}

/// What a scalar's bits mean. An integer's sign is left out, as C++ chooses that of an enum itself.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Integer,
    Pointer,
    Float(Element),
    Unknown,
}

/// One field, as scalars of one kind from `start` to `end`.
struct Run<'a> {
    field: &'a Field,
    kind: Kind,
    /// The size of one scalar, which is not 0.
    size: u64,
    start: u64,
    end: u64,
}

impl<'a> Run<'a> {
    fn new(field: &'a Field) -> Self {
        use Element::*;
        let (kind, size) = match field.ty.class {
            Class::Elements(float @ (F8E4M3 | F8E5M2 | F16 | Bf16 | F32 | F64), _) => {
                (Kind::Float(float), float.size())
            }
            Class::Elements(integer, _) => (Kind::Integer, integer.size()),
            Class::Char => (Kind::Integer, 1),
            Class::Pointer => (Kind::Pointer, size_of::<anywarp_hal::Address>()),
            Class::Struct | Class::Unknown => (Kind::Unknown, 1),
        };
        let start = u64::from(field.offset);
        let end = start + u64::from(field.ty.size) * u64::from(field.count);
        Self { field, kind, size: size as u64, start, end }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    fn is_bytes(&self) -> bool {
        self.kind == Kind::Integer && self.size == 1
    }

    /// Whether it is an array of unsigned integers, which is how Rust keeps bytes aligned.
    fn is_words(&self) -> bool {
        use Element::*;
        self.field.count > 1 && matches!(self.field.ty.class, Class::Elements(U16 | U32 | U64, 1))
    }

    fn own_name(&self) -> &str {
        self.field.name.rsplit('.').next().unwrap_or_default()
    }

    fn is_padding(&self) -> bool {
        let name = plain_name(self.own_name());
        PADDING.iter().any(|word| name.starts_with(word))
    }

    /// Whether the kernel makes no use of this C++ field as the type that it is declared with.
    fn is_untyped(&self) -> bool {
        self.kind == Kind::Unknown || self.is_bytes() && self.field.count > 1 || self.is_padding()
    }

    /// Whether this C++ field gets its values from the Rust one, as far as they overlap.
    fn takes(&self, given: &Self) -> bool {
        if self.is_untyped()
            || given.kind == Kind::Unknown
            || given.is_bytes()
            || given.is_padding()
        {
            return true;
        }
        // Words hold the bytes of something else, unless they mirror this field one for one.
        if given.is_words()
            && (self.start, self.end, self.size) != (given.start, given.end, given.size)
        {
            return true;
        }
        let (start, end) = (self.start.max(given.start), self.end.min(given.end));
        let are_in_step = (start - self.start).is_multiple_of(self.size)
            && (start - given.start).is_multiple_of(given.size);
        match (self.kind, given.kind) {
            (Kind::Float(wanted), Kind::Float(given)) => wanted == given && are_in_step,
            // Either language may lack the narrow floats, and keep their bits in integers.
            (Kind::Float(_), Kind::Integer) => self.size < 4 && given.size >= self.size,
            (Kind::Integer, Kind::Float(_)) => given.size < 4 && self.size >= given.size,
            (Kind::Float(_), _) | (_, Kind::Float(_)) => false,
            // A wider integer, such as a `u32` for a `bool`, will do if its high bytes fall on
            // padding.
            _ => {
                are_in_step
                    && (self.size == given.size
                        || self.size < given.size && end - start == self.size)
            }
        }
    }
}

impl std::fmt::Display for Run<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Field { name, offset, ty, count } = self.field;
        let ty = if ty.class == Class::Pointer {
            "a pointer".into()
        } else {
            type_text(*ty, "a struct")
        };
        let ty = if *count == 1 { ty } else { format!("[{ty}; {count}]") };
        match name.trim_start_matches('.') {
            "" => write!(f, "{ty} at byte {offset}"),
            name => write!(f, "`{name}` ({ty}) at byte {offset}"),
        }
    }
}

/// How the Rust type would give the kernel wrong values, and the remedy. Each side is a type, with
/// its fields if it is a struct and they are known.
pub(crate) fn difference(wanted: (Type, &[Field]), given: (Type, &[FieldInfo])) -> Option<String> {
    let or_whole = |ty, fields: Vec<Field>| match fields[..] {
        [] => vec![Field { name: String::new(), offset: 0, ty, count: 1 }],
        _ => fields,
    };
    let (wanted, given) =
        (or_whole(wanted.0, wanted.1.into()), or_whole(given.0, flatten(given.1)));
    let what = reordered(&wanted, &given).or_else(|| mistyped(&wanted, &given))?;
    Some(format!("{what}\n  declare the same fields in the same order on both sides"))
}

fn mistyped(wanted: &[Field], given: &[Field]) -> Option<String> {
    let [wanted, given] = [wanted, given].map(|fields| Vec::from_iter(fields.iter().map(Run::new)));
    if matches!(&given[..], [only] if only.is_words()) {
        return None;
    }
    let pairs = || {
        let all = wanted.iter().flat_map(|wanted| given.iter().map(move |given| (wanted, given)));
        all.filter(|(wanted, given)| wanted.overlaps(given))
    };
    let of_kinds = |kinds| {
        pairs()
            .find(|(wanted, given)| (wanted.kind, given.kind) == kinds && wanted.size == given.size)
    };
    // An integer may hold an address. If that happens both ways, though, the two have changed
    // places.
    let crossed =
        || of_kinds((Kind::Integer, Kind::Pointer)).and(of_kinds((Kind::Pointer, Kind::Integer)));
    if let Some((wanted, given)) =
        pairs().find(|(wanted, given)| !wanted.takes(given)).or_else(crossed)
    {
        return Some(format!("C++ has {wanted}, where Rust has {given}"));
    }
    let is_given = |byte| given.iter().any(|run| (run.start..run.end).contains(&byte));
    let is_needed = |run: &&Run<'_>| !run.is_untyped() && !run.own_name().starts_with('_');
    let missing = wanted
        .iter()
        .filter(is_needed)
        .find(|run| !(run.start..run.start + run.size).all(is_given))?;
    Some(format!("C++ has {missing}, where Rust has padding"))
}

/// Finds two fields that both sides name, in the opposite order. One name at another offset proves
/// nothing, since the sides may just call their fields differently.
fn reordered(wanted: &[Field], given: &[Field]) -> Option<String> {
    let given = places(given);
    let mut moved: Vec<_> = (places(wanted).into_iter())
        .filter_map(|(key, place)| Some((key.0, place?, given.get(&key).copied()??.0)))
        .filter(|(_, (wanted, _), given)| wanted != given)
        .collect();
    moved.sort();
    moved.windows(2).find_map(|pair| match *pair {
        [(parent, (at, first), given_at), (other_parent, (_, second), other_given_at)]
            if parent == other_parent && other_given_at < given_at =>
        {
            Some(format!("C++ has `{first}` at byte {at}, before `{second}`; Rust has it at byte {given_at}, after `{second}`"))
        }
        _ => None,
    })
}

/// The offset and the path of each field and nested struct, by the offset of the struct that it is
/// in and its plain name. A key that several fields share maps to `None`.
fn places(fields: &[Field]) -> HashMap<(u32, String), Option<(u32, &str)>> {
    let (mut starts, mut places) = (HashMap::new(), HashMap::new());
    for Field { name, offset, .. } in fields {
        let (mut parent, mut end) = (0, 0);
        for part in name.split('.') {
            let path = &name[..end + part.len()];
            if !starts.contains_key(path) && !part.is_empty() {
                let place = places.entry((parent, plain_name(part)));
                place.and_modify(|place| *place = None).or_insert(Some((*offset, path)));
            }
            // Fields come in the order of their offsets, so a struct starts where its first one
            // does.
            (parent, end) = (*starts.entry(path).or_insert(*offset), path.len() + 1);
        }
    }
    places
}

/// A name without what the two languages' conventions make differ: `rowCount` is `row_count`.
fn plain_name(name: &str) -> String {
    name.chars().filter(|&c| c != '_').flat_map(char::to_lowercase).collect()
}
