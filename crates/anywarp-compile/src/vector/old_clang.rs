//! Mends two mistakes in the PTX that clang writes before version 19.

/// The first version that is known to have neither.
pub(super) const MENDED_IN: u32 = 19;

pub(super) fn mend(ptx: &str) -> String {
    let (mut output, mut is_users) = (String::with_capacity(ptx.len()), false);
    for line in ptx.lines() {
        match line.trim() {
            "// begin inline asm" => is_users = true,
            "// end inline asm" => is_users = false,
            _ => {}
        }
        output += mended(line).filter(|_| !is_users).as_deref().unwrap_or(line);
        output.push('\n');
    }
    output
}

fn mended(line: &str) -> Option<String> {
    let words = line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    Some(match Vec::from_iter(words)[..] {
        // A field that reaches past the top was a signed shift and a mask, and has lost its sign bits.
        ["bfe.u64", to, from, start, len] => {
            let (start, len) = (start.parse::<u8>().ok()?, len.parse::<u8>().ok()?);
            let mask = u64::MAX.checked_shr(64u32.checked_sub(len.into())?)?;
            (u32::from(start) + u32::from(len) > 64)
                .then(|| format!("shr.s64 {to}, {from}, {start}; and.b64 {to}, {to}, {mask};"))?
        }
        // A rotation is two shifts, into `%lhs` and then by `%amt2`. It must take its amount modulo 64.
        [shift @ ("shl.b64" | "shr.b64"), "%lhs", from, by] if by.starts_with('%') => {
            format!("and.b32 %amt2, {by}, 63; {shift} %lhs, {from}, %amt2;")
        }
        ["sub.u32", "%amt2", "64", _] => "sub.u32 %amt2, 64, %amt2;".into(),
        _ => return None,
    })
}
