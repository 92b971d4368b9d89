//! Turns a source file's bytes into text, however an editor saved it.

/// Stands for bytes that aren't valid in a file's encoding. It is a noncharacter, which no text
/// holds.
pub const INVALID: char = '\u{ffff}';

/// Decodes UTF-8, or the encoding that a byte order mark names, and then applies [`clean`].
pub fn decode(bytes: &[u8]) -> Option<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => clean(&text),
        (text, _, true) => clean(&text.replace(char::REPLACEMENT_CHARACTER, &INVALID.to_string())),
    }
}

/// Ends every line with `\n`, and drops byte order marks and the end marks that old tools append.
/// Returns `None` if it holds a zero, and so isn't text.
pub fn clean(text: &str) -> Option<String> {
    let text = text.trim_end_matches(['\0', '\x1a']).replace('\u{feff}', "");
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    (!text.contains('\0')).then_some(text)
}
