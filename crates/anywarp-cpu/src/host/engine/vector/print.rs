//! A kernel's `printf`. Its arguments lie in a buffer, each aligned to its size, so the C library is
//! handed one conversion at a time.

use std::ffi::{CStr, CString, c_char};

/// The arguments that are left, and a test of whether an address may be read.
struct Arguments<'a>(usize, &'a dyn Fn(usize) -> bool);

impl Arguments<'_> {
    /// # Safety
    /// One of this type comes next, or else the test says so.
    unsafe fn take<T>(&mut self) -> Option<T> {
        let address = self.0.next_multiple_of(size_of::<T>());
        self.0 = address + size_of::<T>();
        // SAFETY: the caller says that one is there.
        self.1(address).then(|| unsafe { (address as *const T).read() })
    }
}

/// Appends what C makes of a format with one conversion.
macro_rules! append {
    ($text:expr, $format:expr, $value:expr) => {{
        let (format, value) = (CString::new($format).unwrap_or_default(), $value);
        let length =
            libc::snprintf(std::ptr::null_mut(), 0, format.as_ptr(), value).max(0) as usize;
        let start = $text.len();
        $text.resize(start + length + 1, 0);
        libc::snprintf($text[start..].as_mut_ptr().cast(), length + 1, format.as_ptr(), value);
        $text.pop();
    }};
}

/// The text, and how many arguments it took, which is what a GPU's `printf` returns. It is `None`
/// if it needs an address of which `can_read` doesn't hold.
///
/// # Safety
/// `format` is the address of a C string, and `next` that of the arguments that it asks for.
pub(super) unsafe fn format(
    format: usize,
    next: usize,
    can_read: &dyn Fn(usize) -> bool,
) -> Option<(Vec<u8>, u64)> {
    let mut arguments = can_read(format).then_some(Arguments(next, can_read))?;
    // SAFETY: the caller vouches for the string.
    let mut rest = unsafe { CStr::from_ptr(format as *const c_char) }.to_bytes();
    let (mut text, mut count) = (Vec::new(), 0);
    while let Some(&byte) = rest.split_off_first() {
        let length = rest.iter().position(|it| !b"-+ #0123456789.*hlLzjt".contains(it));
        let Some((&letter, options)) =
            length.filter(|_| byte == b'%').and_then(|it| rest[..=it].split_last())
        else {
            text.push(byte);
            continue;
        };
        if !b"diouxXcspeEfFgGaA".contains(&letter) {
            // `%%` is a sign, and anything else that is unknown is printed as it stands.
            text.push(byte);
            rest = &rest[usize::from(letter == b'%' && options.is_empty())..];
            continue;
        }
        rest = &rest[options.len() + 1..];
        let is_long = options.iter().any(|it| b"lLzjt".contains(it));
        let mut conversion = vec![b'%'];
        // SAFETY: each argument is read as the type that the format gives it, and is passed to a
        // conversion of that type, into a buffer of the length that the same call has measured.
        unsafe {
            for &option in options.iter().filter(|it| !b"lLzjt".contains(it)) {
                match option {
                    b'*' => match arguments.take::<i32>()? {
                        ..0 if conversion.ends_with(b".") => _ = conversion.pop(),
                        number => conversion.extend(number.to_string().bytes()),
                    },
                    _ => conversion.push(option),
                }
            }
            let with = |length: &[u8]| [&conversion[..], length, &[letter]].concat();
            match letter {
                b's' => append!(
                    text,
                    with(b""),
                    arguments.take::<usize>().filter(|&it| it == 0 || can_read(it))?
                ),
                b'p' => append!(text, with(b""), arguments.take::<usize>()?),
                b'd' | b'i' | b'o' | b'u' | b'x' | b'X' if is_long => {
                    append!(text, with(b"ll"), arguments.take::<u64>()?)
                }
                b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'c' => {
                    append!(text, with(b""), arguments.take::<u32>()?)
                }
                _ => append!(text, with(b""), arguments.take::<f64>()?),
            }
        }
        count += 1 + options.iter().filter(|&&it| it == b'*').count() as u64;
    }
    Some((text, count))
}
