//! PTX that clang has written, as a list of its variables and functions.

use anywarp_ptx::FOR_NVIDIA;

/// A declaration or a definition.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub(crate) name: &'a str,
    pub(crate) text: &'a str,
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_$%.".contains(c)
}

/// Cuts text into names, directives and numbers, and single characters.
pub(crate) fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let len = if is_in_name(first) {
            text.find(|c| !is_in_name(c)).unwrap_or(text.len())
        } else {
            first.len_utf8()
        };
        let piece;
        (piece, text) = text.split_at(len);
        Some(piece)
    })
}

/// The module itself, and what follows for NVIDIA's driver.
pub(crate) fn halves(ptx: &str) -> (&str, &str) {
    ptx.split_once(FOR_NVIDIA).unwrap_or((ptx, ""))
}

impl<'a> Item<'a> {
    fn new(text: &'a str) -> Self {
        // A function's result comes before its name, in brackets.
        let mut depth = 0;
        let name = pieces(text).find(|piece| {
            depth += i32::from(*piece == "(") - i32::from(*piece == ")");
            depth == 0 && piece.starts_with(|c: char| c.is_ascii_alphabetic() || "_$".contains(c))
        });
        Self { name: name.unwrap_or_default(), text }
    }

    /// Whether this directive stands before its name.
    pub(crate) fn has(&self, directive: &str) -> bool {
        pieces(self.text).take_while(|&it| it != self.name).any(|it| it == directive)
    }

    pub(crate) fn is_function(&self) -> bool {
        self.has(".func") || self.has(".entry")
    }

    pub(crate) fn is_definition(&self) -> bool {
        !self.has(".extern") && (!self.is_function() || self.text.contains("\n{"))
    }

    /// A function's declaration, from its definition.
    pub(crate) fn prototype(&self) -> String {
        let head = self.text.split("\n{").next().unwrap_or_default();
        let lines = head.lines().map(|it| it.split("//").next().unwrap_or_default());
        Vec::from_iter(lines).join("\n") + ";\n"
    }
}

/// Each starts at the start of a line. The directives between them, which are the module's head and its
/// information for debuggers, are left out.
pub(crate) fn items(ptx: &str) -> Vec<Item<'_>> {
    let starts = [
        ".visible ",
        ".weak ",
        ".extern ",
        ".common ",
        ".global ",
        ".const ",
        ".shared ",
        ".func ",
        ".entry ",
    ];
    let (mut all, mut open, mut depth, mut at) = (Vec::new(), None, 0, 0);
    for line in ptx.split_inclusive('\n') {
        if open.is_none() && starts.iter().any(|it| line.starts_with(it)) {
            open = Some(at);
        }
        at += line.len();
        let (Some(start), code) = (open, line.split("//").next().unwrap_or_default().trim_end())
        else {
            continue;
        };
        depth += code.matches('{').count() as isize - code.matches('}').count() as isize;
        if depth == 0 && code.ends_with([';', '}']) {
            all.push(Item::new(&ptx[start..at]));
            open = None;
        }
    }
    all
}
