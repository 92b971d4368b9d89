//! Reads just enough of one declaration to know where it ends, what it names and whether it is
//! device code. Types are the compiler's business.

pub use crate::brackets::Tokens;
use crate::token::Kind;
use std::ops::Range;

/// Words whose parentheses are not a function's parameters.
const SPECIFIERS: &[&str] = &[
    "__launch_bounds__",
    "__attribute__",
    "__align__",
    "alignas",
    "__declspec",
    "__cluster_dims__",
    "__maxnreg__",
    "__block_size__",
    "decltype",
    "__typeof__",
    "typeof",
    "noexcept",
    "throw",
    "requires",
    "explicit",
    "sizeof",
    "asm",
    "__asm__",
    "__builtin_align__",
    "static_assert",
];

pub const KEYWORDS: &[&str] = &[
    "auto",
    "bool",
    "char",
    "const",
    "constexpr",
    "double",
    "extern",
    "float",
    "inline",
    "int",
    "long",
    "mutable",
    "short",
    "signed",
    "static",
    "typedef",
    "typename",
    "unsigned",
    "void",
    "volatile",
    "class",
    "struct",
    "union",
    "enum",
    "final",
    "using",
    "namespace",
    "__restrict__",
    "__restrict",
    "__grid_constant__",
    "__device__",
    "__constant__",
    "__shared__",
];

/// What a function's declaration holds.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name, with any qualifiers and template arguments.
    pub name: Range<usize>,
    /// The tokens between its parentheses.
    pub params: Range<usize>,
    /// Its body, including the braces, if it has one.
    pub body: Option<Range<usize>>,
}

#[derive(Clone, Debug, Default)]
pub struct Declaration {
    pub range: Range<usize>,
    /// Where the names that it declares stand. None for an operator.
    pub names: Vec<usize>,
    /// Those of `names` that are not types or enumerators.
    pub declarators: Vec<usize>,
    /// Between the angle brackets of `template<…>`; `Some` and empty for an explicit instance.
    pub template: Option<Range<usize>>,
    pub function: Option<Function>,
    /// The tokens between the braces of a class that it defines.
    pub members: Option<Range<usize>>,
    /// Where its keywords and qualifiers stand.
    words: Vec<usize>,
}

impl Declaration {
    /// Whether one of these words stands outside its brackets.
    pub fn has(&self, tokens: &Tokens, words: &[&str]) -> bool {
        self.words.iter().any(|&at| tokens.all[at].is_any(words))
    }

    /// Whether the word at `at` is one of its own, and not inside its brackets or an initial value.
    pub fn has_word_at(&self, at: usize) -> bool {
        self.words.contains(&at)
    }

    /// A function's body, with the braces.
    pub fn body(&self) -> Option<Range<usize>> {
        self.function.as_ref()?.body.clone()
    }

    /// Whether its variables are themselves `const`, as a pointer to constants isn't.
    pub fn is_constant(&self, tokens: &Tokens) -> bool {
        let is_const = |&at: &usize| match tokens.before(at) {
            "const" => true,
            "*" | "__restrict__" | "volatile" => false,
            _ => self.has(tokens, &["const"]),
        };
        self.has(tokens, &["constexpr"])
            || !self.declarators.is_empty() && self.declarators.iter().all(is_const)
    }

    /// Whether it only says that a class exists.
    pub fn is_forward(&self, tokens: &Tokens) -> bool {
        self.has(tokens, &["struct", "class", "union"])
            && self.members.is_none()
            && self.declarators.is_empty()
            && self.function.is_none()
    }

    /// Whether it specialises or explicitly instantiates a template.
    pub fn is_specialisation(&self, tokens: &Tokens) -> bool {
        self.template.as_ref().is_some_and(|params| {
            params.is_empty() || self.names.first().is_some_and(|&at| tokens.text(at + 1) == "<")
        })
    }

    /// Reads the declaration at `start`, which ends by `end`.
    pub fn read(tokens: &Tokens, start: usize, end: usize) -> Self {
        let mut reader = Reader { tokens, end, found: Self::default(), tag: None, name: None };
        let stop = reader.run(start).clamp(start + 1, end);
        Self { range: start..stop, ..reader.found }
    }
}

struct Reader<'a> {
    tokens: &'a Tokens,
    end: usize,
    found: Declaration,
    /// The last `struct`, `class`, `union` or `enum`, until its braces.
    tag: Option<usize>,
    /// The qualified name just passed: where it starts, and its last word.
    name: Option<(usize, usize)>,
}

impl Reader<'_> {
    fn run(&mut self, mut at: usize) -> usize {
        let tokens = self.tokens;
        let mut angles_close = true;
        while at < self.end {
            let token = &tokens.all[at];
            let mut next = tokens.after(at);
            match &*token.text {
                "template" if self.name.is_none() => {
                    let open = tokens.text(next) == "<";
                    let close = if open { tokens.after_angles(next, self.end) } else { None };
                    self.found.template =
                        Some(close.map_or(next..next, |close| next + 1..close - 1));
                    next = close.unwrap_or(next);
                }
                "try" | "friend" => self.found.words.push(at),
                "operator" => return self.operator(at),
                word if SPECIFIERS.contains(&word) && tokens.text(next) == "(" => {
                    next = tokens.after(next);
                }
                "struct" | "class" | "union" | "enum" => {
                    self.found.words.push(at);
                    self.tag = self.tag.or(Some(at));
                }
                "<" if angles_close => {
                    let close = tokens.after_angles(at, self.end);
                    angles_close = close.is_some();
                    next = close.unwrap_or(next);
                }
                "(" => match self.name {
                    Some((first, word)) if self.is_parameters(at) => {
                        self.found.names.push(word);
                        return self.function(first, at);
                    }
                    _ => self.parenthesised(at),
                },
                ":" if self.tag.is_some() => {
                    self.declare_tag();
                    let rest =
                        tokens.outer(at..self.end).find(|&at| matches!(tokens.text(at), "{" | ";"));
                    next = rest.unwrap_or(self.end);
                }
                "{" if self.tag.is_some() && self.found.members.is_none() => self.class_body(at),
                "=" => {
                    self.declare();
                    next = self.after_initializer(at);
                }
                "[" if tokens.text(at + 1) == "[" => {}
                "," | "[" | "{" => self.declare(),
                ";" => {
                    let is_forward = self.tag.is_some()
                        && self.found.names.is_empty()
                        && self
                            .name
                            .is_some_and(|(first, _)| KEYWORDS.contains(&tokens.before(first)));
                    if is_forward {
                        self.declare_tag()
                    } else {
                        self.declare()
                    }
                    return next;
                }
                word if token.is_word() => {
                    self.found.words.push(at);
                    if !KEYWORDS.contains(&word) {
                        let qualified = matches!(tokens.before(at), "::" | "~");
                        let first = self.name.filter(|_| qualified).map_or(at, |(first, _)| first);
                        self.name = Some((first, at));
                    } else if word != "final" {
                        self.name = None;
                    }
                }
                _ => {}
            }
            at = next;
        }
        at
    }

    fn declare(&mut self) {
        if let Some((_, word)) = self.name.take() {
            self.found.names.push(word);
            self.found.declarators.push(word);
            self.tag = None;
        }
    }

    fn declare_tag(&mut self) {
        self.found.names.extend(self.name.take().map(|(_, word)| word));
    }

    fn class_body(&mut self, open: usize) {
        self.declare_tag();
        let inside = open + 1..self.tokens.after(open) - 1;
        if self.tag.take().is_some_and(|tag| self.tokens.text(tag) == "enum") {
            let follows = |at: usize| matches!(self.tokens.before(at), "{" | ",");
            self.found.names.extend(self.tokens.outer(inside).filter(|&at| follows(at)));
        } else {
            self.found.members = Some(inside);
        }
    }

    /// Whether the parentheses after a name hold parameters, and not a pointer's declarator or an
    /// initial value.
    fn is_parameters(&self, open: usize) -> bool {
        let first = &self.tokens.all[open + 1];
        let is_value =
            matches!(first.kind, Kind::Number | Kind::Literal) || first.is_any(&["*", "&", "-"]);
        !is_value && !self.found.has(self.tokens, &["typedef"])
    }

    /// Notes the name in `(*name)`, or the one before an initial value.
    fn parenthesised(&mut self, open: usize) {
        let tokens = self.tokens;
        if matches!(tokens.text(open + 1), "*" | "&") {
            let inside = tokens.outer(open + 1..tokens.after(open) - 1);
            self.name = inside.filter(|&at| tokens.all[at].is_word()).last().map(|at| (at, at));
        }
        self.declare();
    }

    fn after_initializer(&self, equals: usize) -> usize {
        let tokens = self.tokens;
        let starts_declarator = |at: usize| {
            let name =
                (at..self.end).find(|&at| !matches!(tokens.text(at), "*" | "&")).unwrap_or(at);
            matches!(tokens.text(name + 1), "=" | "[" | ";" | "{" | "," | "(")
        };
        let ends = |at: usize| {
            tokens.text(at) == ";" || tokens.text(at) == "," && starts_declarator(at + 1)
        };
        tokens.outer(equals..self.end).find(|&at| ends(at)).unwrap_or(self.end)
    }

    fn operator(&mut self, word: usize) -> usize {
        let from = word + if self.tokens.text(word + 1) == "(" { 3 } else { 1 };
        let stop =
            self.tokens.outer(from..self.end).find(|&at| matches!(self.tokens.text(at), "(" | ";"));
        match stop {
            Some(open) if self.tokens.text(open) == "(" => self.function(word, open),
            stop => stop.map_or(self.end, |at| at + 1),
        }
    }

    /// Reads from a function's parameters to its end.
    fn function(&mut self, name: usize, open: usize) -> usize {
        let tokens = self.tokens;
        let close = tokens.after(open);
        let (mut body, mut stop, mut initializers) = (None, self.end, false);
        // Braces before this are in template arguments or a `requires` expression.
        let mut not_before = close;
        let mut has_clause = false;
        for at in tokens.outer(close..self.end) {
            let token = &tokens.all[at];
            match &*token.text {
                "<" if at >= not_before && tokens.all[at - 1].is_word() => {
                    not_before = tokens.after_angles(at, self.end).unwrap_or(at);
                }
                // The first opens the clause, and any other an expression.
                "requires" if std::mem::replace(&mut has_clause, true) => {
                    let has_params = tokens.text(at + 1) == "(";
                    not_before = 1 + if has_params { tokens.after(at + 1) } else { at + 1 };
                }
                "{" | ":" if at < not_before => {}
                ":" => initializers = true,
                "{" if initializers && !matches!(tokens.before(at), ")" | "}" | "...") => {}
                "{" => {
                    stop = tokens.after(at);
                    while tokens.text(stop) == "catch" && tokens.text(stop + 1) == "(" {
                        let handler = tokens.after(stop + 1);
                        stop = if handler < self.end { tokens.after(handler) } else { self.end };
                    }
                    body = Some(at..stop);
                    break;
                }
                ";" => {
                    stop = at + 1;
                    break;
                }
                // A new declaration starts here, so what looked like a function was a call of a
                // macro whose header is missing.
                "template" | "namespace" | "extern" | "static" | "__global__" | "__device__"
                | "struct"
                    if at == close =>
                {
                    stop = at;
                    break;
                }
                _ if token.is_word() => self.found.words.push(at),
                _ => {}
            }
        }
        self.found.function =
            Some(Function { name: name..open, params: open + 1..close - 1, body });
        stop
    }
}
