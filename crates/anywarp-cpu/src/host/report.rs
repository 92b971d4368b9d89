//! What a user is told about a kernel that failed.

use super::module::{Compiled, Function};
use anywarp_hal::{Cause, Error};
use std::fmt::{self, Write};

/// A place in a kernel.
#[derive(Clone, Debug, Default)]
pub(crate) enum Place {
    #[default]
    Unknown,
    /// `file:line`.
    Line(String),
    /// The address of an instruction, to be looked up in the module's line tables.
    Code(usize),
}

/// A block's or a thread's coordinates, for printing.
pub(crate) struct Xyz(pub(crate) [u32; 3]);

impl fmt::Display for Xyz {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.0;
        write!(f, "({x}, {y}, {z})")
    }
}

#[derive(Debug, Default)]
pub(crate) struct Report {
    /// The kind of fault, as a noun phrase.
    pub(crate) kind: String,
    pub(crate) place: Place,
    pub(crate) block: Option<[u32; 3]>,
    pub(crate) thread: Option<[u32; 3]>,
    /// Further lines, each of which may end with a place.
    pub(crate) notes: Vec<(String, Place)>,
}

impl Report {
    pub(crate) fn new(kind: impl Into<String>) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }

    pub(crate) fn note(self, note: impl Into<String>) -> Self {
        self.note_at(note, Place::Unknown)
    }

    pub(crate) fn note_at(mut self, note: impl Into<String>, place: Place) -> Self {
        self.notes.push((note.into(), place));
        self
    }

    /// Adds the other side of a deadlock.
    pub(crate) fn waiting_for(self, thread: [u32; 3], place: Place) -> Self {
        let thread = Xyz(thread);
        self.note_at(
            format!("it waits for thread {thread}, which waits at another barrier or warp call"),
            place,
        )
    }

    pub(crate) fn into_error(self, function: &Function) -> Error {
        let at = |place: &Place| {
            let line = match (place, &function.compiled) {
                (Place::Line(line), _) => Some(line.clone()),
                (&Place::Code(address), Compiled::Object(kernel)) => {
                    kernel.module.source_lines(address).first().cloned()
                }
                _ => None,
            };
            line.map_or_else(String::new, |line| format!(" at {line}"))
        };
        let mut message =
            format!("{} in kernel `{}`{}", self.kind, function.kernel.name, at(&self.place));
        if let Some(block) = self.block {
            _ = write!(message, "\n  block {}", Xyz(block));
            if let Some(thread) = self.thread {
                _ = write!(message, ", thread {}", Xyz(thread));
            }
        }
        for (note, place) in &self.notes {
            _ = write!(message, "\n  {note}{}", at(place));
        }
        Error::new(Cause::Fault, message)
    }
}
