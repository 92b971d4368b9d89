//! Lists every type and constant of the generated ROCm bindings, with the numbers that rustc gives
//! them, for `tests/drivers/rocm/abi.rs` to hold against the real headers.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::path::Path;

/// Each struct's and union's fields, by name and type.
type Records<'a> = BTreeMap<&'a str, Vec<(&'a str, &'a str)>>;

fn main() -> std::io::Result<()> {
    let mut text = String::new();
    for module in ["hip", "hiprtc"] {
        let path = format!("../crates/anywarp-rocm-sys/src/{module}/types.rs");
        println!("cargo::rerun-if-changed={path}");
        text += &std::fs::read_to_string(path)?;
    }
    let items: Vec<_> = text.split("\npub ").filter_map(|item| item.split_once(' ')).collect();
    let mut records = Records::new();
    for (_, item) in items.iter().filter(|(kind, _)| matches!(*kind, "struct" | "union")) {
        let Some((name, body)) =
            item.split_once(" {\n").filter(|(name, _)| !name.contains(['(', '<']))
        else {
            continue;
        };
        let fields = body.split("\n}").next().unwrap_or(body).split("    pub ").skip(1);
        let fields = fields.filter_map(|field| field.split_once(':'));
        records.insert(
            name,
            fields.map(|(name, ty)| (name, ty.trim().trim_end_matches(','))).collect(),
        );
    }
    let mut rows = String::new();
    for (kind, item) in items {
        let name = item.split([' ', ':', '(', '<']).next().unwrap_or(item);
        let head = item.split(';').next().unwrap_or(item);
        let (mut mentions, mut numbers) = (head.to_owned(), String::new());
        match kind {
            "const" if head.contains('(') => {
                let ty = head.split([':', '=']).nth(1).unwrap_or_default().trim();
                rows += &value(ty, name);
                continue;
            }
            "use" if head.contains(" as HIPRTC") => {
                let alias = head.rsplit(' ').next().unwrap_or(head);
                let ty = if alias.contains("INPUT") { "hipJitInputType" } else { "hipJitOption" };
                rows += &value(ty, alias);
                continue;
            }
            "const" => numbers = format!("({name:?}, {name} as i64)"),
            "struct" if head.contains("(pub") => numbers = sizes(name),
            "struct" | "union" => {
                let fields = records.get(name).map_or(&[][..], Vec::as_slice);
                mentions = fields.iter().map(|(_, ty)| format!("{ty} ")).collect();
                if !fields.is_empty() && !is_nested(name) {
                    numbers = sizes(name);
                    offsets(&records, name, name, ["", ""], &mut numbers);
                }
            }
            _ => {}
        }
        let name = if kind == "use" { head.rsplit(' ').next().unwrap_or(head) } else { name };
        let _ = writeln!(
            rows,
            "Item {{ name: {name:?}, mentions: {mentions:?}, numbers: &[{numbers}] }},"
        );
    }
    let out = std::env::var_os("OUT_DIR").expect("cargo sets it");
    std::fs::write(Path::new(&out).join("rocm_items.rs"), format!("&[{rows}]"))
}

/// A value belongs to its enum: if it differs, so does every use of the type.
fn value(ty: &str, name: &str) -> String {
    format!("Item {{ name: {ty:?}, mentions: \"\", numbers: &[({name:?}, {name}.0 as i64)] }},\n")
}

/// Whether bindgen made the name up, for a type that is defined inside another.
fn is_nested(name: &str) -> bool {
    name.contains("__bindgen_ty") || name.contains("_union_")
}

/// In C, `@` stands for the type's name with `struct`, `union` or `enum` where it needs one.
fn sizes(name: &str) -> String {
    format!(
        "(\"sizeof(@)\", size_of::<{name}>() as i64), (\"_Alignof(@)\", align_of::<{name}>() as i64),"
    )
}

/// Every field, and every field of those whose types have no name in C.
fn offsets(records: &Records<'_>, root: &str, name: &str, [rust, c]: [&str; 2], out: &mut String) {
    for (field, ty) in &records[name] {
        let c_field =
            if matches!(*field, "type_" | "fn_") { field.trim_end_matches('_') } else { field };
        let (rust, mut c) = (format!("{rust}{field}"), c.to_owned());
        if !field.starts_with("_bitfield") && !field.starts_with("__bindgen") {
            let _ =
                write!(out, "(\"offsetof(@, {c}{c_field})\", offset_of!({root}, {rust}) as i64),");
            c += &format!("{c_field}.");
        }
        if is_nested(ty) && records.contains_key(ty) {
            offsets(records, root, ty, [&format!("{rust}."), &c], out);
        }
    }
}
