//! Copies a struct that is aligned to 16 bytes, such as a `float4`, in pieces of that size, as nvcc does.
//! clang would use pieces of 8, and the checker would then pass an address at which a GPU faults.
//!
//! It works on LLVM's text form, before that is optimised.

/// The largest copy that is changed, in bytes.
const LARGEST: u32 = 128;

pub(super) fn widen(text: &str) -> String {
    let each = |(number, line)| replace(line, number).unwrap_or_else(|| format!("{line}\n"));
    text.lines().enumerate().map(each).collect()
}

fn replace(line: &str, number: usize) -> Option<String> {
    let (_, rest) = line.strip_prefix("  call void @llvm.memcpy.")?.split_once('(')?;
    let (arguments, notes) = rest.split_once(", i1 false)")?;
    let [to, from, size] = Vec::from_iter(arguments.split(", "))[..] else { return None };
    let bytes = size.strip_prefix("i64 ")?.parse::<u32>().ok()?;
    let ((pointer, to), (_, from)) =
        (to.split_once(" align 16 %")?, from.split_once(" align 16 %")?);
    let (ty, own) = (format!("<{} x i32>", bytes / 4), format!("%anywarp.copy{number}"));
    let wide = if pointer == "ptr" { pointer.into() } else { format!("{ty}*") };
    let place = notes.find(", !dbg").map_or("", |at| &notes[at..]).split(", !tbaa").next()?;
    (bytes.is_multiple_of(16) && (16..=LARGEST).contains(&bytes)).then(|| {
        format!(
            "  {own}.from = bitcast {pointer} %{from} to {wide}\n  \
             {own}.to = bitcast {pointer} %{to} to {wide}\n  \
             {own} = load {ty}, {wide} {own}.from, align 16{place}\n  \
             store {ty} {own}, {wide} {own}.to, align 16{place}\n"
        )
    })
}
