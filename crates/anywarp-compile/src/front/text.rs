//! Turns a source file's bytes into text, however an editor saved it.

/// Decodes UTF-8, UTF-16 or Latin-1, drops a byte order mark, and ends every line with `\n`.
/// Returns `None` for a file that isn't text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // Source starts with ASCII, which gives away UTF-16 that has no mark.
        [1..=127, 0, 1..=127, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=127, 0, 1..=127, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => mixed(bytes),
        },
    };
    let text = clean(&text);
    (!text.contains('\0')).then_some(text)
}

/// Normalises line ends, and drops byte order marks and the end marks that old tools append.
pub(crate) fn clean(text: &str) -> String {
    let text = text.trim_end_matches(['\0', '\x1a']).replace('\u{feff}', "");
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// UTF-8 where it is valid, and Latin-1 elsewhere.
fn mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text
}
