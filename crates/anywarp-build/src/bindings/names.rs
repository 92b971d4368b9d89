//! Turns C++ names into Rust's.

use anywarp_hal::Element;
use std::collections::HashSet;

/// Rust's keywords, and the names that a pattern would take for a variant.
const RESERVED: &str = "_ abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct \
    super trait true try type typeof unsafe unsized use virtual where while yield Some None Ok Err";

/// Other spellings of the element types, longest first.
const SPELLINGS: &[(&str, &str)] = &[
    ("unsigned long", "u64"),
    ("unsigned", "u32"),
    ("long", "i64"),
    ("half", "f16"),
    ("nv_bfloat16", "bf16"),
    ("__hip_bfloat16", "bf16"),
    ("hip_bfloat16", "bf16"),
    ("size_t", "usize"),
];

/// The names in one scope.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    pub(super) fn besides(taken: &[&str]) -> Self {
        Self(taken.iter().map(|name| name.to_string()).collect())
    }

    /// `name`, or that with `_` or a number after it if it is taken.
    pub(super) fn claim(&mut self, name: &str) -> String {
        let others = (2..).map(|number| format!("{name}_{number}"));
        let is_reserved = |name: &str| RESERVED.split(' ').any(|word| word == name);
        let mut options = [name.into(), format!("{name}_")].into_iter().chain(others);
        options
            .find(|option| !is_reserved(option) && self.0.insert(option.clone()))
            .unwrap_or_default()
    }
}

/// The name with only what every version of Rust takes in one.
pub(super) fn identifier(name: &str) -> String {
    let mut plain =
        String::from(if name.starts_with(|c: char| c.is_ascii_digit()) || name.is_empty() {
            "_"
        } else {
            ""
        });
    for c in name.chars() {
        if c.is_ascii_alphanumeric() || c == '_' {
            plain.push(c)
        } else {
            plain += &format!("u{:x}", c as u32)
        }
    }
    plain
}

/// The words of a name, with element types as Rust calls them in its template arguments.
fn words(name: &str) -> Vec<String> {
    let (base, arguments) = name.split_at(name.find(['<', '(']).unwrap_or(name.len()));
    let split = |text: &str| -> Vec<String> {
        let words =
            text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        words.map(String::from).collect()
    };
    let arguments = split(&arguments.replace('*', " ptr ").replace('-', " minus "));
    let known = Element::ALL
        .iter()
        .map(|element| (element.cpp_name(), element.name()))
        .chain(SPELLINGS.iter().copied());
    let (mut words, mut rest) = (split(base), &arguments[..]);
    while let Some(first) = rest.first() {
        let starts = |(cpp, _): &(&str, &str)| {
            cpp.split(' ').enumerate().all(|(at, word)| rest.get(at).is_some_and(|own| own == word))
        };
        let (len, word) = match known.clone().filter(starts).max_by_key(|(cpp, _)| cpp.len()) {
            Some((cpp, rust)) => (cpp.split(' ').count(), rust.into()),
            None if first.starts_with(|c: char| c.is_ascii_digit()) => {
                (1, first.trim_end_matches(['u', 'U', 'l', 'L']).into())
            }
            None => (1, fixed_width(first).unwrap_or_else(|| first.clone())),
        };
        words.push(word);
        rest = &rest[len..];
    }
    words
}

/// `u8` for `uint8_t`.
fn fixed_width(name: &str) -> Option<String> {
    let (sign, bits) = name.strip_suffix("_t")?.split_once("int")?;
    let is_known = matches!(sign, "" | "u") && matches!(bits, "8" | "16" | "32" | "64");
    is_known.then(|| format!("{}{bits}", if sign.is_empty() { "i" } else { sign }))
}

/// `ops_saxpy_f32` for `ops::saxpy<float>`.
pub(super) fn of_kernel(name: &str) -> String {
    identifier(&words(name).join("_"))
}

/// `OpsConvParams` for `ops::conv_params`.
pub(super) fn of_type(name: &str) -> String {
    let words = words(name);
    let capitalised = words.iter().flat_map(|word| word.split('_')).flat_map(|word| {
        word.chars().enumerate().map(|(at, c)| if at == 0 { c.to_ascii_uppercase() } else { c })
    });
    identifier(&capitalised.collect::<String>())
}
