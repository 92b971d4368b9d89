//! Reads the errors in the logs of g++, clang and NVRTC: where each is, and what led there.

/// A file's name and a line's number.
pub(crate) type Place<'a> = (&'a str, u32);

/// How the compilers say that a name is already declared.
const CLASHES: &[&str] = &[
    "redefinition",
    "redeclar",
    "conflicting declaration",
    "conflicts with",
    "already been de",
    "is incompatible with",
    "using typedef-name",
];

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Diagnostic<'a> {
    /// The error's own place, and then those that instantiated it, from the inside out.
    pub(crate) places: Vec<Place<'a>>,
    /// The line that states it.
    pub(crate) text: &'a str,
    message: &'a str,
}

impl Diagnostic<'_> {
    pub(crate) fn is_clash(&self) -> bool {
        CLASHES.iter().any(|words| self.message.contains(words))
    }

    pub(crate) fn is_refused_constructor(&self) -> bool {
        self.message.contains("initialization is not supported for")
    }

    pub(crate) fn wants_template_before(&self, name: &str) -> bool {
        self.message.contains("'template' keyword") && self.message.contains(&format!("'{name}'"))
    }

    pub(crate) fn is_false_assertion(&self) -> bool {
        ["static assertion failed", "static_assert failed"].iter().any(|w| self.message.contains(w))
    }
}

pub(crate) fn read(log: &str) -> Vec<Diagnostic<'_>> {
    let mut all: Vec<Diagnostic<'_>> = Vec::new();
    // g++ gives the context first, once for all the errors in it. The others give it after.
    let (mut context, mut is_open) = (Vec::new(), false);
    for text in log.lines() {
        let marks = [": error", ": fatal error", ": catastrophic error"];
        let error = marks.iter().find_map(|mark| text.split_once(mark));
        if let Some((first, message)) = error.and_then(|(at, rest)| Some((place(at)?, rest))) {
            let places = [first].into_iter().chain(context.iter().copied()).collect();
            all.push(Diagnostic { places, text, message });
            is_open = true;
        } else if let Some((at, _)) =
            text.split_once(":   ").filter(|(_, r)| r.contains("required "))
        {
            context.extend(place(at));
        } else if text.contains(": In ") || text.ends_with(": At global scope:") {
            context.clear();
        } else if text.contains(": warning") {
            is_open = false;
        } else if let Some(last) = all.last_mut().filter(|_| is_open) {
            last.places.extend(instantiated_at(text, last.places[0].0));
        }
    }
    all
}

/// From `file:line:column`, `file:line` or `file(line)`.
fn place(text: &str) -> Option<Place<'_>> {
    if let Some(rest) = text.strip_suffix(')') {
        let (file, line) = rest.rsplit_once('(')?;
        return Some((file, line.parse().ok()?));
    }
    let (rest, last) = text.rsplit_once(':')?;
    let last = last.parse().ok()?;
    let with_column =
        rest.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
    with_column.or(Some((rest, last)))
}

/// The place in one of clang's notes, or in NVRTC's `at line 5`, which is of the error's `file`
/// unless it names another.
fn instantiated_at<'a>(text: &'a str, file: &'a str) -> Option<Place<'a>> {
    if let Some((at, note)) = text.split_once(": note: ") {
        return place(at)
            .filter(|_| note.ends_with("requested here") || note.ends_with("required here"));
    }
    let is_context = text.contains("instantiation of") || text.contains("implicit generation of");
    let (_, rest) = text.rsplit_once(" at line ").filter(|_| is_context)?;
    let (line, file) = rest.split_once(" of ").unwrap_or((rest, file));
    Some((file, line.trim().parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn each_compilers_context_is_read_from_the_inside_out() {
        let gcc = "a.h: In instantiation of 'void f(T) [with T = int]':\n\
            my:k.cu:5:3:   required from 'void g(T)'\nmy:k.cu:9:4:   required from here\n\
            a.h:2:7: error: no\nmy:k.cu: In function 'void h()':\nmy:k.cu:12:1: error: nor";
        let clang = "a.h:2:7: error: no\nmy:k.cu:5:3: note: in instantiation of 'f' requested here\n\
            a.h:1:1: note: declared here\nmy:k.cu:9:4: note: in instantiation of 'g' requested here\n\
            my:k.cu:12:1: error: nor";
        let nvrtc = "a.h(2): error: no\n  detected during:\n\
            instantiation of \"void f(T)\" at line 5 of my:k.cu\n\
            instantiation of \"void g(T)\" at line 9 of my:k.cu\n\nmy:k.cu(12): error: nor\n\
            a.h(3): warning #1-D: hm\n detected during instantiation of \"f\" at line 7";
        for log in [gcc, clang, nvrtc] {
            let places: Vec<_> =
                read(log).into_iter().map(|diagnostic| diagnostic.places).collect();
            let first = vec![("a.h", 2), ("my:k.cu", 5), ("my:k.cu", 9)];
            assert_eq!(places, [first, vec![("my:k.cu", 12)]], "{log}");
        }
    }
}
