//! Reads a tree for what it uses of the vendors': names, headers and assembly.
//!
//! Names are counted where they are written, in macros' bodies too, since that is where a port must
//! change them. A name that only `##` makes is counted where the macro is called.

mod assembly;
mod lanes;
mod own;

use crate::conditions::Known;
use crate::declared::{Declared, declared};
use crate::libraries::family_of;
use crate::reader::{self, Piece, before, text};
use crate::tree::{self, Tree};
use anywarp_front::macros::Macros;
use anywarp_front::token::Token;
pub(crate) use assembly::Assembly;
pub(crate) use lanes::Assumption;
use own::Own;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

/// A file's place in the tree's list, and a line.
pub(crate) type At = (usize, u32);

/// The uses of one name.
#[derive(Debug, Default)]
pub(crate) struct Uses {
    pub(crate) family: usize,
    pub(crate) places: Vec<At>,
    pub(crate) is_called: bool,
    pub(crate) is_type: bool,
}

/// All that a tree uses and doesn't supply itself.
#[derive(Default)]
pub(crate) struct Scan {
    pub(crate) names: BTreeMap<String, Uses>,
    pub(crate) headers: BTreeMap<String, Vec<At>>,
    pub(crate) assembly: BTreeMap<Assembly, Vec<At>>,
    pub(crate) lanes: BTreeMap<Assumption, Vec<At>>,
    /// The vendor-like names that the tree declares.
    pub(crate) declared: HashSet<String>,
    pub(crate) unread: Vec<(PathBuf, String)>,
    pub(crate) lines: usize,
}

/// `progress` is called twice for each file.
pub(crate) fn scan(tree: &Tree, known: &Known, progress: &mut dyn FnMut()) -> Scan {
    let mut scanner = Scanner {
        found: Scan { unread: tree.unread.clone(), ..Scan::default() },
        own: Own::new(&tree.files),
        macros: Macros::default(),
        in_macros: HashMap::new(),
        file: 0,
        groups: HashSet::new(),
    };
    // Which header a file gets is its build's business, so every header's macros hold everywhere.
    for path in &tree.files {
        let source = tree::is_header(path).then(|| tree::read(path).ok()).flatten();
        let tokens = source
            .filter(|text| text.contains("define"))
            .and_then(|text| tree::tokens(path, &text).ok());
        for piece in reader::pieces(&tokens.unwrap_or_default(), known) {
            if let Piece::Define(definition) = piece {
                scanner.define(definition);
            }
        }
        progress();
    }
    for (file, path) in tree.files.iter().enumerate() {
        scanner.file = file;
        match tree::read(path)
            .and_then(|text| Ok((text.lines().count(), tree::tokens(path, &text)?)))
        {
            Ok((lines, tokens)) => {
                scanner.found.lines += lines;
                scanner.read(&tokens, known);
            }
            Err(why) => scanner.found.unread.push((path.clone(), why)),
        }
        progress();
    }
    let Scanner { mut found, own, .. } = scanner;
    own.remove_from(&mut found);
    found
}

struct Scanner<'a> {
    found: Scan,
    own: Own<'a>,
    macros: Macros,
    /// The words of macros' bodies, by address. Holding them keeps an address from being reused.
    in_macros: HashMap<*const u8, Rc<str>>,
    file: usize,
    /// What this file calls `cooperative_groups`.
    groups: HashSet<Rc<str>>,
}

impl Scanner<'_> {
    fn define(&mut self, definition: &[Token]) {
        // A build would refuse a malformed definition, but the names in it count all the same.
        let _ = self.macros.define(&definition[0], definition);
        let words = reader::body(definition).iter().filter(|token| token.is_word());
        self.in_macros.extend(words.map(|word| (word.text.as_ptr(), word.text.clone())));
    }

    fn read(&mut self, tokens: &[Token], known: &Known) {
        reader::budget(&mut self.macros, tokens);
        let is_alias = |words: &&[Token]| {
            words[0].is("namespace") && words[2].is("=") && words[3].is("cooperative_groups")
        };
        self.groups =
            tokens.windows(4).filter(is_alias).map(|words| words[1].text.clone()).collect();
        let (mut written, mut expanded, mut replaced) = (Vec::new(), Vec::new(), Vec::new());
        for piece in reader::pieces(tokens, known) {
            match piece {
                Piece::Include { name, line } => {
                    if !self.own.include(self.file, &name) {
                        self.found.headers.entry(name).or_default().push((self.file, line));
                    }
                }
                Piece::Define(definition) => {
                    let (name, body) = (&definition[0].text, reader::body(definition));
                    replaced.push((name.clone(), self.macros.table.get(name).cloned()));
                    self.define(definition);
                    if family_of(name, false).or(family_of(name, true)).is_some() {
                        self.own.declare(name, self.file, Declared::Other);
                    }
                    self.declarations(body);
                    self.uses(body, 0..body.len());
                    self.patterns(body, &[]);
                    let assumed = lanes::in_macro(name, body);
                    self.assumes(assumed.map(|assumed| (assumed, definition[0].line)));
                }
                Piece::Code(code) => {
                    written.extend_from_slice(code);
                    reader::expand(&mut self.macros, code, &mut expanded);
                }
            }
        }
        self.code(&written, &expanded);
        for (name, old) in replaced.into_iter().rev() {
            match old {
                Some(old) => self.macros.table.insert(name, old),
                None => self.macros.table.remove(&name),
            };
        }
    }

    fn code(&mut self, written: &[Token], expanded: &[Token]) {
        let names = |tokens: &[Token]| -> Vec<_> {
            (0..tokens.len()).filter_map(|at| Some((at, self.name(tokens, at)?.0))).collect()
        };
        let (as_written, as_expanded) = (names(written), names(expanded));
        // A token keeps its text's allocation through any expansion, unless `##` has made it.
        let id = |token: &Token| token.text.as_ptr();
        let mut seen: HashSet<_> = as_written.iter().map(|(at, _)| id(&written[*at])).collect();
        let mut is_pasted =
            |token: &Token| !self.in_macros.contains_key(&id(token)) && seen.insert(id(token));
        let pasted: Vec<_> =
            as_expanded.iter().filter(|(at, _)| is_pasted(&expanded[*at])).collect();
        // `cublasS` in `CALL(cublasS, gemm)` is only the start of a name.
        let survives: HashSet<_> = as_expanded.iter().map(|(_, name)| &**name).collect();
        let starts: HashSet<_> = pasted
            .iter()
            .flat_map(|(_, name)| (0..name.len().min(64)).filter_map(|len| name.get(..len)))
            .collect();
        let whole = as_written
            .iter()
            .filter(|(_, name)| survives.contains(&**name) || !starts.contains(&**name));
        self.uses(written, whole.map(|(at, _)| *at));
        self.uses(expanded, pasted.iter().map(|(at, _)| *at));
        for (at, name) in &as_expanded {
            if let Some(how) = declared(expanded, *at) {
                self.own.declare(name, self.file, how);
            } else if text(expanded, at + 1) == "(" {
                self.found.names.entry(name.clone()).or_default().is_called = true;
            }
        }
        for words in written.windows(3).filter(|words| words[0].is("namespace") && words[2].is("{"))
        {
            if words[1].is_any(&["cuda", "wmma"]) {
                self.own.declare(&format!("{}::", words[1].text), self.file, Declared::Other);
            }
        }
        self.patterns(written, expanded);
        self.assumes(lanes::masks(expanded));
    }

    fn patterns(&mut self, tokens: &[Token], expanded: &[Token]) {
        // A macro may supply a statement's text. One that supplies all of it has been counted.
        let in_place = assembly::find(expanded).filter(|(_, start)| start.column > 0);
        let statements = assembly::find(tokens).chain(in_place);
        let statements: HashMap<_, _> =
            statements.map(|(statement, start)| ((start.line, start.column), statement)).collect();
        for ((line, _), statement) in statements {
            self.found.assembly.entry(statement).or_default().push((self.file, line));
        }
        self.assumes(lanes::find(tokens));
    }

    fn assumes(&mut self, found: impl IntoIterator<Item = (Assumption, u32)>) {
        for (assumption, line) in found {
            self.found.lanes.entry(assumption).or_default().push((self.file, line));
        }
    }

    fn declarations(&mut self, tokens: &[Token]) {
        for at in 0..tokens.len() {
            if let Some(((name, _), how)) =
                self.name(tokens, at).and_then(|name| Some((name, declared(tokens, at)?)))
            {
                self.own.declare(&name, self.file, how);
            }
        }
    }

    fn uses(&mut self, tokens: &[Token], positions: impl Iterator<Item = usize>) {
        for at in positions {
            let Some((name, family)) = self.name(tokens, at) else { continue };
            let uses = self.found.names.entry(name).or_default();
            uses.family = family;
            uses.places.push((self.file, tokens[at].line));
            uses.is_called |= text(tokens, at + 1) == "(";
            uses.is_type |=
                tokens.get(at + 1).is_some_and(|next| next.is_word() || next.is_any(&["*", "::"]));
        }
    }

    /// The vendor's name that ends at `at`, with its namespace, and its family.
    fn name(&self, tokens: &[Token], at: usize) -> Option<(String, usize)> {
        let word = &*tokens.get(at).filter(|token| token.is_word())?.text;
        let (previous, next) = (before(tokens, at, 1), text(tokens, at + 1));
        if matches!(previous, "." | "->" | "##" | "#") || next == "##" {
            return None;
        }
        let scope =
            tokens.get(at.wrapping_sub(2)).filter(|scope| previous == "::" && scope.is_word());
        let Some(scope) = scope.filter(|scope| !scope.is_any(&["return", "else", "case"])) else {
            return family_of(word, matches!(next, "(" | "<")).map(|family| (word.into(), family));
        };
        let outer = tokens
            .get(at.wrapping_sub(4))
            .filter(|outer| before(tokens, at, 3) == "::" && outer.is_word());
        let name = match (outer.map(|outer| &*outer.text), &*scope.text) {
            (Some("cuda"), "std") => format!("cuda::std::{word}"),
            (_, "cuda") if word == "std" => return None,
            (None, _) if self.groups.contains(&scope.text) => format!("cooperative_groups::{word}"),
            (None | Some("nvcuda" | "return"), scope) => format!("{scope}::{word}"),
            _ => return None,
        };
        let family = family_of(&name, false)?;
        let is_namespace = |library: &crate::libraries::Library| library.prefixes.ends_with(':');
        crate::libraries::FAMILIES[family].libraries().any(is_namespace).then_some((name, family))
    }
}
