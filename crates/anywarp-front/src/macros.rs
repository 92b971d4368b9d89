//! The table of macros, and their expansion, within limits of depth and size.

use crate::token::{Kind, Token, quote, spell, tokenize};
use anywarp_hal::Result;
use std::collections::HashMap;
use std::rc::Rc;

/// The deepest that macro calls may nest in each other's arguments.
const MAX_DEPTH: usize = 200;
/// The most tokens that reading and expanding one unit may handle.
const MAX_STEPS: usize = 20_000_000;

/// One definition.
#[derive(Debug)]
pub struct Macro {
    /// `None` for a macro that takes no arguments.
    params: Option<Vec<Rc<str>>>,
    variadic: bool,
    body: Vec<Token>,
    /// Whether it comes from a header that the compiler reads. Conditions expand it here; in code
    /// it is left for the compiler.
    is_supplied: bool,
}

/// The macros that are defined at one point of a unit.
#[derive(Debug, Default)]
pub struct Macros {
    /// Each by its name.
    pub table: HashMap<Rc<str>, Rc<Macro>>,
    /// The macros whose replacements are being rescanned.
    active: std::collections::HashSet<Rc<str>>,
    in_condition: bool,
    counter: u32,
    steps: usize,
}

impl Macros {
    /// Defines a macro from what follows `#define`.
    pub fn define(&mut self, directive: &Token, line: &[Token]) -> Result<()> {
        self.insert(directive, line, false)
    }

    /// Defines a macro of a header that the compiler reads, unless the source has one of its name.
    pub(crate) fn define_supplied(&mut self, directive: &Token, line: &[Token]) -> Result<()> {
        if line.first().is_some_and(|name| self.is_defined(&name.text)) {
            return Ok(());
        }
        self.insert(directive, line, true)
    }

    fn insert(&mut self, directive: &Token, line: &[Token], is_supplied: bool) -> Result<()> {
        let Some((name, mut body)) = line.split_first().filter(|(name, _)| name.is_word()) else {
            return Err(directive.error("a macro needs a name"));
        };
        let (mut params, mut variadic) = (None, false);
        if body.first().is_some_and(|open| open.is("(") && !open.after_space) {
            let close = body.iter().position(|token| token.is(")"));
            let close = close.ok_or_else(|| name.error("the macro's parameters have no `)`"))?;
            let mut names = Vec::new();
            for param in body[1..close].split(|token| token.is(",")).filter(|_| close > 1) {
                variadic = param.last().is_some_and(|token| token.is("..."));
                names.push(match param {
                    [_] if variadic => "__VA_ARGS__".into(),
                    [word] | [word, _] if word.is_word() => word.text.clone(),
                    _ => return Err(name.error("a macro's parameter must be a name")),
                });
            }
            (params, body) = (Some(names), &body[close + 1..]);
        }
        let definition = Macro { params, variadic, body: body.to_vec(), is_supplied };
        self.table.insert(name.text.clone(), Rc::new(definition));
        Ok(())
    }

    pub(crate) fn is_defined(&self, name: &str) -> bool {
        self.table.contains_key(name) || ["__FILE__", "__LINE__", "__COUNTER__"].contains(&name)
    }

    /// Counts work against the limit, so that a small file can't expand without bound.
    pub(crate) fn spend(&mut self, steps: usize, at: &Token) -> Result<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            return Err(at.error(format_args!(
                "includes and macros come to more than the limit of {MAX_STEPS} tokens; split the file"
            )));
        }
        Ok(())
    }

    /// Starts the count of work afresh, with room for this many steps.
    pub fn allow(&mut self, steps: usize) {
        self.steps = MAX_STEPS.saturating_sub(steps);
    }

    /// The tokens with every macro among them replaced.
    pub fn expand(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>> {
        // An expansion that failed may have left macros marked as active.
        self.active.clear();
        self.expand_at(tokens, 0)
    }

    /// Like [`expand`](Self::expand), with the supplied headers' macros too.
    pub(crate) fn expand_condition(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>> {
        self.in_condition = true;
        let expanded = self.expand(tokens);
        self.in_condition = false;
        expanded
    }

    fn expand_at(&mut self, mut input: Vec<Token>, depth: usize) -> Result<Vec<Token>> {
        let mut output = Vec::with_capacity(input.len());
        input.reverse();
        while let Some(token) = self.next(&mut input) {
            if !token.is_word() || token.no_expand {
                output.push(token);
                continue;
            }
            let definition = self.table.get(&token.text);
            let definition = definition.filter(|found| self.in_condition || !found.is_supplied);
            let Some(definition) = definition.cloned() else {
                output.push(self.built_in(token));
                continue;
            };
            let mut arguments = Vec::new();
            if let Some(params) = &definition.params {
                match self.next(&mut input) {
                    Some(open) if open.is("(") => {}
                    other => {
                        input.extend(other);
                        output.push(token);
                        continue;
                    }
                }
                if depth >= MAX_DEPTH {
                    let message = format!("macro calls nest deeper than the limit of {MAX_DEPTH}");
                    return Err(token.error(message));
                }
                arguments =
                    self.arguments(&mut input, &token, params.len(), definition.variadic)?;
            }
            let mut call = Call { name: &token, definition: &definition, arguments, depth };
            let mut replacement = self.substitute(&mut call, &definition.body)?;
            if let Some(first) = replacement.first_mut() {
                first.after_space = token.after_space;
            }
            self.spend(1, &token)?;
            self.active.insert(token.text.clone());
            input.push(Token { kind: Kind::MacroEnd, ..token });
            input.extend(replacement.into_iter().rev());
        }
        Ok(output)
    }

    fn next(&mut self, input: &mut Vec<Token>) -> Option<Token> {
        loop {
            let mut token = input.pop()?;
            if token.kind != Kind::MacroEnd {
                token.no_expand |= !self.active.is_empty() && self.active.contains(&token.text);
                return Some(token);
            }
            self.active.remove(&token.text);
        }
    }

    fn built_in(&mut self, token: Token) -> Token {
        match &*token.text {
            "__FILE__" => token.replaced(Kind::Literal, &quote(&token.file)),
            "__LINE__" => token.replaced(Kind::Number, &token.line.to_string()),
            "__COUNTER__" => {
                self.counter += 1;
                token.replaced(Kind::Number, &(self.counter - 1).to_string())
            }
            _ => token,
        }
    }

    /// Reads a call's arguments, up to and with the closing parenthesis.
    fn arguments(
        &mut self,
        input: &mut Vec<Token>,
        name: &Token,
        expected: usize,
        variadic: bool,
    ) -> Result<Vec<Argument>> {
        let (mut arguments, mut current, mut open) = (Vec::new(), Vec::new(), 0usize);
        loop {
            let Some(token) = self.next(input) else {
                return Err(
                    name.error(format_args!("the call of the macro {} has no `)`", name.text))
                );
            };
            self.spend(1, name)?;
            match &*token.text {
                ")" if open == 0 => break,
                "," if open == 0 && !(variadic && arguments.len() + 1 == expected) => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                "(" => open += 1,
                ")" => open -= 1,
                _ => {}
            }
            current.push(token);
        }
        if expected > 0 || !current.is_empty() || !arguments.is_empty() {
            arguments.push(current);
        }
        if variadic && arguments.len() + 1 == expected {
            arguments.push(Vec::new());
        }
        if arguments.len() != expected {
            let (text, given) = (&name.text, arguments.len());
            let message = format!("the macro {text} takes {expected} arguments, and got {given}");
            return Err(name.error(message));
        }
        Ok(arguments.into_iter().map(|raw| Argument { raw, expanded: None }).collect())
    }

    fn expanded(&mut self, call: &mut Call<'_>, index: usize) -> Result<Vec<Token>> {
        let argument = &mut call.arguments[index];
        if argument.expanded.is_none() {
            argument.expanded = Some(self.expand_at(argument.raw.clone(), call.depth + 1)?);
        }
        Ok(argument.expanded.clone().unwrap_or_default())
    }

    /// The macro's body with the arguments in place, and `#` and `##` carried out.
    fn substitute(&mut self, call: &mut Call<'_>, body: &[Token]) -> Result<Vec<Token>> {
        let mut output: Vec<Token> = Vec::new();
        let (mut at, mut pasting, mut left_is_empty) = (0, false, true);
        while let Some(token) = body.get(at) {
            at += 1;
            if token.is("##") {
                pasting = true;
                continue;
            }
            let Token { file, line, .. } = call.name.clone();
            let placed = Token { file, line, column: 0, ..token.clone() };
            let param = call.param(token);
            let stringized =
                body.get(at).and_then(|next| call.param(next)).filter(|_| token.is("#"));
            let mut piece = if let Some(index) = stringized {
                at += 1;
                vec![placed.replaced(Kind::Literal, &quote(&spell(&call.arguments[index].raw)))]
            } else if let Some(index) = param {
                if pasting || body.get(at).is_some_and(|next| next.is("##")) {
                    call.arguments[index].raw.clone()
                } else {
                    self.expanded(call, index)?
                }
            } else if token.is("__VA_OPT__") && call.definition.variadic {
                let len = group_len(&body[at..]).ok_or_else(|| token.error("bad __VA_OPT__"))?;
                let inner = &body[at + 1..at + len - 1];
                at += len;
                if inner.iter().any(|token| token.is("__VA_OPT__")) {
                    return Err(token.error("__VA_OPT__ can't nest"));
                }
                let wanted = !self.expanded(call, call.arguments.len() - 1)?.is_empty();
                if wanted { self.substitute(call, inner)? } else { Vec::new() }
            } else {
                vec![placed]
            };
            self.spend(piece.iter().map(|token| 1 + token.text.len() / 32).sum(), call.name)?;
            piece.iter_mut().for_each(|token| token.column = 0);
            if let Some(first) = piece.first_mut() {
                first.after_space = token.after_space;
            }
            let is_rest = call.definition.variadic && param == Some(call.arguments.len() - 1);
            let piece_is_empty = piece.is_empty();
            match output.pop_if(|_| pasting && !left_is_empty) {
                // `, ## __VA_ARGS__` drops the comma if there are no arguments.
                Some(left) if is_rest && left.is(",") => {
                    output.extend((!piece_is_empty).then_some(left))
                }
                Some(left) if piece_is_empty => output.push(left),
                Some(left) => output.extend(paste(&left, &piece.remove(0))?),
                None => {}
            }
            output.extend(piece);
            left_is_empty = piece_is_empty && (left_is_empty || !pasting);
            pasting = false;
        }
        Ok(output)
    }
}

struct Argument {
    raw: Vec<Token>,
    expanded: Option<Vec<Token>>,
}

struct Call<'a> {
    name: &'a Token,
    definition: &'a Macro,
    arguments: Vec<Argument>,
    depth: usize,
}

impl Call<'_> {
    fn param(&self, token: &Token) -> Option<usize> {
        self.definition.params.as_ref()?.iter().position(|name| *name == token.text)
    }
}

fn paste(left: &Token, right: &Token) -> Result<Vec<Token>> {
    let text = format!("{}{}", left.text, right.text);
    let tokens = tokenize(&left.file, &text).unwrap_or_default();
    if tokens.is_empty() {
        return Err(left.error(format_args!("pasting gives `{text}`, which is not a token")));
    }
    Ok(tokens.iter().map(|token| left.replaced(token.kind, &token.text)).collect())
}

/// The length of the parenthesised group that starts `tokens`.
pub(crate) fn group_len(tokens: &[Token]) -> Option<usize> {
    let mut open = 0usize;
    for (at, token) in tokens.iter().enumerate() {
        open = (open + usize::from(token.is("("))).checked_sub(token.is(")").into())?;
        if open == 0 {
            return (at > 0).then_some(at + 1);
        }
    }
    None
}
