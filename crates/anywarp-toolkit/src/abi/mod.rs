//! The types of CUDA's C interfaces. Each is stated once, here, and `headers` writes it in C.

#![allow(dead_code, reason = "most constants and fields are only for programs")]

mod driver;
mod flags;
mod libraries;
mod pointers;
mod runtime;
mod statuses;
mod types;

pub(crate) use driver::*;
pub(crate) use flags::*;
pub(crate) use libraries::*;
pub(crate) use pointers::*;
pub(crate) use runtime::*;
pub(crate) use statuses::*;
pub(crate) use std::ffi::{c_char, c_int, c_void};
pub(crate) use types::*;

pub(crate) struct Enum {
    pub(crate) name: &'static str,
    pub(crate) values: &'static [(&'static str, c_int)],
}

impl Enum {
    pub(crate) fn name_of(&self, value: c_int) -> Option<&'static str> {
        self.values.iter().find(|it| it.1 == value).map(|it| it.0)
    }
}

pub(crate) struct Struct {
    pub(crate) name: &'static str,
    /// Each field's name, and its type in Rust.
    pub(crate) fields: &'static [[&'static str; 2]],
}

/// Defines enumerations and their table. Each is an `int`, since C may pass any value.
macro_rules! enums {
    ($table:ident: $ty:ty = $wrap:path; $($name:ident { $($item:ident = $value:expr),* })*) => {
        $(
            pub(crate) type $name = std::ffi::c_int;
            $(pub(crate) const $item: $ty = $wrap($value);)*
        )*

        pub(crate) const $table: &[super::Enum] = &[$(super::Enum {
            name: stringify!($name),
            values: &[$((stringify!($item), $value)),*],
        }),*];
    };
}

/// Defines structs and their table.
macro_rules! structs {
    ($table:ident; $($name:ident { $($field:ident: $ty:ty),* $(,)? })*) => {
        $(
            #[derive(Clone, Copy)]
            #[repr(C)]
            pub(crate) struct $name { $(pub(crate) $field: $ty),* }
        )*

        pub(crate) const $table: &[super::Struct] = &[$(super::Struct {
            name: stringify!($name),
            fields: &[$([stringify!($field), stringify!($ty)]),*],
        }),*];
    };
}

use {enums, structs};
