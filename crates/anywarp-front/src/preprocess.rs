//! Carries out the directives of the user's files. Headers that we or the vendor supply are only
//! noted, for the compiler to read, so the user's macros never reach them.

use crate::condition;
use crate::includes::{Found, Includes};
use crate::macros::{Macro, Macros, group_len};
use crate::predefined::{QUALIFIERS, QUESTIONS, of_hips_header};
use crate::token::{Kind, Token, spell, tokenize};
use anywarp_hal::Result;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

const MAX_INCLUDE_DEPTH: usize = 100;

const HIPCC_MACROS: &[&str] = &["__HIP__", "__HIPCC", "__HIP_PLATFORM", "__HIP_DEVICE_COMPILE__"];

pub(crate) struct Preprocessor<'a> {
    pub(crate) macros: Macros,
    pub(crate) includes: Includes<'a>,
    pub(crate) output: Vec<Token>,
    /// Whether a condition has named one of hipcc's macros.
    pub(crate) asks_for_hip: bool,
    /// Whether a line that counts has named one of the macros for the size of a warp.
    pub(crate) asks_for_warp_size: bool,
    /// Whether a pragma forbids fusing a product and a sum.
    pub(crate) forbids_fusing: bool,
    /// Whether the user's files have included `<assert.h>`, which settles what `assert` does.
    has_assert_h: bool,
    /// Text not yet expanded. It is held across conditionals, which may stand inside a macro call.
    pending: Vec<Token>,
    parsed: HashMap<PathBuf, Rc<[Token]>>,
    once: HashSet<PathBuf>,
    pushed: Vec<(Rc<str>, Option<Rc<Macro>>)>,
}

/// An `#if` that has not ended.
struct Group {
    start: Token,
    live: bool,
    /// A branch has been taken, or the whole group is skipped.
    done: bool,
}

/// What a `#line` says of the lines after it.
struct Numbering {
    file: Rc<str>,
    offset: u32,
}

impl Numbering {
    fn apply(&self, line: &[Token]) -> Vec<Token> {
        let place = |token: &Token| Token {
            file: self.file.clone(),
            line: token.line.wrapping_add(self.offset),
            ..token.clone()
        };
        line.iter().map(place).collect()
    }
}

impl<'a> Preprocessor<'a> {
    pub(crate) fn new(includes: Includes<'a>) -> Self {
        Self {
            macros: Macros::default(),
            includes,
            output: Vec::new(),
            asks_for_hip: false,
            asks_for_warp_size: false,
            forbids_fusing: false,
            has_assert_h: false,
            pending: Vec::new(),
            parsed: HashMap::new(),
            once: HashSet::new(),
            pushed: Vec::new(),
        }
    }

    /// Reads text as the file `path`.
    pub(crate) fn read(&mut self, path: &Path, text: &str) -> Result<()> {
        self.file(path, text, 0)
    }

    fn file(&mut self, path: &Path, text: &str, depth: usize) -> Result<()> {
        let tokens = match self.parsed.get(path) {
            Some(tokens) => tokens.clone(),
            None => tokenize(&path.to_string_lossy().into(), text)?.into(),
        };
        self.parsed.insert(path.to_owned(), tokens.clone());
        let mut groups: Vec<Group> = Vec::new();
        let mut numbering: Option<Numbering> = None;
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            let true_line = line[line.len() - 1].line;
            let renumbered = numbering.as_ref().map(|numbering| numbering.apply(line));
            let line = renumbered.as_deref().unwrap_or(line);
            let live = groups.last().is_none_or(|group| group.live);
            self.macros.spend(if live { line.len() } else { 1 }, &line[0])?;
            self.asks_for_warp_size |=
                live && line.iter().any(|token| token.is_any(crate::warp_size::MACROS));
            match line {
                [hash, name, rest @ ..] if hash.is("#") => {
                    let handled = self.conditional(&mut groups, name, rest, path)?;
                    if live && (name.is("line") || name.kind == Kind::Number) {
                        let operands = &line[1 + usize::from(name.is("line"))..];
                        numbering = Some(self.numbering(name, operands, true_line)?);
                    } else if live && !handled {
                        self.directive(name, rest, path, depth)?;
                    }
                }
                [hash] if hash.is("#") => {}
                _ if live => self.pending.extend_from_slice(line),
                _ => {}
            }
        }
        match groups.pop() {
            Some(group) => Err(group.start.error("this conditional has no #endif")),
            None => self.flush(),
        }
    }

    fn numbering(&mut self, at: &Token, operands: &[Token], true_line: u32) -> Result<Numbering> {
        let operands = self.macros.expand(operands.to_vec())?;
        let number = operands.first().and_then(|number| number.text.parse::<i32>().ok());
        let number = number.ok_or_else(|| at.error("#line needs a line's number"))?;
        let name = operands.get(1).map(|name| name.text.trim_matches('"').replace("\\\\", "\\"));
        Ok(Numbering {
            file: name.map_or(at.file.clone(), Rc::from),
            offset: (number as u32).wrapping_sub(true_line + 1),
        })
    }

    /// Handles a directive of the `#if` family, and returns false for any other.
    fn conditional(
        &mut self,
        groups: &mut Vec<Group>,
        name: &Token,
        rest: &[Token],
        path: &Path,
    ) -> Result<bool> {
        if name.is_any(&["if", "ifdef", "ifndef"]) {
            let skipped = groups.last().is_some_and(|group| !group.live);
            groups.push(Group { start: name.clone(), live: false, done: skipped });
        } else if !name.is_any(&["elif", "elifdef", "elifndef", "else", "endif"]) {
            return Ok(false);
        }
        self.asks_for_hip |=
            rest.iter().any(|word| HIPCC_MACROS.iter().any(|name| word.text.starts_with(name)));
        let group = groups.last_mut();
        let group = group.ok_or_else(|| name.error(format_args!("#{} has no #if", name.text)))?;
        let defined = |macros: &Macros| match rest.first() {
            Some(word) => Ok(is_defined(macros, word)),
            None => Err(name.error(format_args!("#{} needs a name", name.text))),
        };
        group.live = match name.text.trim_start_matches("el") {
            "endif" => return Ok(groups.pop().is_some()),
            _ if group.done => false,
            "if" => self.holds(name, rest, path)?,
            "ifdef" => defined(&self.macros)?,
            "ifndef" => !defined(&self.macros)?,
            _ => true,
        };
        group.done |= group.live;
        Ok(true)
    }

    fn holds(&mut self, directive: &Token, tokens: &[Token], path: &Path) -> Result<bool> {
        let answered = self.answer(tokens, path)?;
        let expanded = self.macros.expand_condition(answered)?;
        let answered = self.answer(&expanded, path)?;
        let value = |Token { text: name, .. }: &Token| match self.includes.hidden_by(name) {
            Some(header) => Err(directive.error(format_args!(
                "the value of {name} is unknown, since <{header}> is not available to device code; \
                 define it, as with `-D {name}=0`"
            ))),
            None => Ok(Some(0)),
        };
        Ok(condition::evaluate(directive, &answered, &value)? == Some(true))
    }

    /// Replaces `defined`, `__has_include` and their kin with their answers.
    fn answer(&mut self, mut tokens: &[Token], path: &Path) -> Result<Vec<Token>> {
        let mut output = Vec::new();
        while let Some((token, rest)) = tokens.split_first() {
            tokens = rest;
            let question = QUESTIONS.iter().find(|(name, _)| token.is(name));
            if !token.is_any(&["defined", "__has_include"]) && question.is_none() {
                output.push(token.clone());
                continue;
            }
            let len = group_len(rest);
            let operand = len.map_or(rest.get(..1), |len| rest.get(1..len - 1));
            let Some(operand @ [first, ..]) = operand else {
                return Err(token.error(format_args!("{} needs a name", token.text)));
            };
            tokens = &rest[len.unwrap_or(1)..];
            let yes = if token.is("defined") {
                is_defined(&self.macros, first)
            } else if let Some((_, names)) = question {
                names.split(' ').any(|name| name.trim_matches('_') == first.text.trim_matches('_'))
            } else {
                let (name, quoted) = self.header_name(token, operand)?;
                self.includes.exists(&name, quoted.then_some(path))?
            };
            output.push(token.replaced(Kind::Number, if yes { "1" } else { "0" }));
        }
        Ok(output)
    }

    fn directive(&mut self, name: &Token, rest: &[Token], path: &Path, depth: usize) -> Result<()> {
        if name.is("pragma") {
            return self.pragma(name, rest, path);
        }
        self.flush()?;
        match &*name.text {
            "define" => self.macros.define(name, rest)?,
            "undef" => drop(rest.first().and_then(|word| self.macros.table.remove(&word.text))),
            "include" | "include_next" | "import" => self.include(name, rest, path, depth)?,
            "error" => return Err(name.error(format_args!("#error {}", spell(rest)))),
            "warning" => log::warn!("{}: #warning {}", name.place(), spell(rest)),
            "ident" => {}
            other => return Err(name.error(format_args!("#{other} is not a directive"))),
        }
        if !self.has_assert_h && rest.first().is_some_and(|word| word.is("NDEBUG")) {
            self.define_assert(name)?;
        }
        Ok(())
    }

    fn pragma(&mut self, name: &Token, rest: &[Token], path: &Path) -> Result<()> {
        match rest {
            [once] if once.is("once") => drop(self.once.insert(self.includes.identity(path))),
            [action, _, literal, _] if action.is_any(&["push_macro", "pop_macro"]) => {
                self.flush()?;
                let key: Rc<str> = literal.text.trim_matches('"').into();
                if action.is("push_macro") {
                    self.pushed.push((key.clone(), self.macros.table.get(&key).cloned()));
                } else if let Some(at) = self.pushed.iter().rposition(|(name, _)| *name == key) {
                    match self.pushed.remove(at).1 {
                        Some(definition) => self.macros.table.insert(key, definition),
                        None => self.macros.table.remove(&key),
                    };
                }
            }
            _ => {
                let pragma = self.device_pragma(name, rest.to_vec())?;
                self.pending.extend(pragma);
            }
        }
        Ok(())
    }

    /// The pragma as one token, if it bears on device code.
    fn device_pragma(&mut self, at: &Token, mut words: Vec<Token>) -> Result<Option<Token>> {
        let pragma = spell(&words).replace(' ', "");
        // `on` forbids fusing across statements, which no other compiler can be told.
        let forbids = ["contract(off)", "contract(on)"].iter().any(|it| pragma.contains(it));
        self.forbids_fusing |=
            pragma == "STDCFP_CONTRACTOFF" || pragma.starts_with("clangfp") && forbids;
        let Some(first) =
            words.first_mut().filter(|word| word.is_any(&["unroll", "nounroll", "pack"]))
        else {
            return Ok(None);
        };
        first.no_expand = true;
        Ok(Some(at.replaced(Kind::Pragma, &spell(&self.macros.expand(words)?))))
    }

    fn flush(&mut self) -> Result<()> {
        let mut tokens = self.macros.expand(std::mem::take(&mut self.pending))?.into_iter();
        while let Some(token) = tokens.next() {
            match tokens.as_slice() {
                [_, text, _, ..] if token.is("_Pragma") && text.kind == Kind::Literal => {
                    let words = tokenize(&token.file, text.text.trim_matches('"'))?;
                    let pragma = self.device_pragma(&token, words)?;
                    self.output.extend(pragma);
                    tokens.nth(2);
                }
                _ => self.output.push(token.check_encoding().map(|()| token)?),
            }
        }
        Ok(())
    }

    /// The name in an `#include`, and whether it is in quotes.
    fn header_name(&mut self, at: &Token, tokens: &[Token]) -> Result<(String, bool)> {
        let mut tokens = tokens.to_vec();
        if tokens.first().is_some_and(Token::is_word) {
            tokens = self.macros.expand(tokens)?;
        }
        tokens.iter().try_for_each(Token::check_encoding)?;
        let close = tokens.iter().position(|token| token.is(">"));
        let (name, quoted) = match (tokens.first(), close) {
            (Some(open), Some(close)) if open.is("<") => (spell(&tokens[1..close]), false),
            (Some(name), _) if name.text.len() > 2 && name.text.starts_with('"') => {
                (name.text[1..name.text.len() - 1].to_owned(), true)
            }
            _ => return Err(at.error("expected \"file\" or <file>")),
        };
        Ok((name.replace('\\', "/"), quoted))
    }

    fn include(&mut self, at: &Token, rest: &[Token], from: &Path, depth: usize) -> Result<()> {
        let (name, quoted) = self.header_name(at, rest)?;
        match self.includes.resolve(at, &name, quoted.then_some(from))? {
            Found::User(path, _) if self.once.contains(&self.includes.identity(&path)) => Ok(()),
            Found::User(..) if depth == MAX_INCLUDE_DEPTH => Err(at.error(format_args!(
                "includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}; does {name} lack a guard?"
            ))),
            Found::User(path, text) => self.file(&path, &text, depth + 1),
            Found::Other => self.define_macros_of(at, &name),
        }
    }

    /// Defines the macros of a header that isn't read here.
    fn define_macros_of(&mut self, at: &Token, header: &str) -> Result<()> {
        if header.starts_with("hip/") {
            let is_amd = self.macros.is_defined("__HIP_PLATFORM_AMD__");
            self.read(Path::new("<hip>"), &of_hips_header(is_amd))?;
        }
        if matches!(header, "assert.h" | "cassert") {
            self.has_assert_h |= !at.file.starts_with('<');
            self.define_assert(at)?;
        }
        for definition in self.includes.definitions(header) {
            self.macros.define_supplied(at, &tokenize(&at.file, &definition)?)?;
        }
        self.includes.note_switches(&self.macros);
        Ok(())
    }

    /// The compiler's `assert` is always on, so this macro turns it off or passes it through,
    /// according to whether `NDEBUG` is defined at this point.
    fn define_assert(&mut self, at: &Token) -> Result<()> {
        let is_off = self.macros.is_defined("NDEBUG");
        let definition = if is_off { "assert(...) (void())" } else { "assert assert" };
        self.macros.define(at, &tokenize(&at.file, definition)?)
    }
}

fn is_defined(macros: &Macros, word: &Token) -> bool {
    macros.is_defined(&word.text)
        || word.is("__has_include")
        || word.is_any(QUALIFIERS)
        || QUESTIONS.iter().any(|(name, _)| word.is(name))
}
