//! Reads a module's directives, declarations and statements.

mod operands;

use super::lexer::{Lexer, Token};
use super::{Function, Instruction, Module, Operand, Space, Statement, Type, Variable};
use crate::invalid;
use anywarp_hal::{Error, Result};

/// The deepest that braces, or an operand's parts, may nest.
const MAX_DEPTH: usize = 100;
/// The largest variable, in bytes.
const MAX_VARIABLE: u64 = 1 << 32;
/// The largest alignment, in bytes.
const MAX_ALIGN: u64 = 1024;
const VERSIONS: std::ops::RangeInclusive<u32> = 1..=9;

/// Reads a module. An error has the line.
pub fn parse(text: &str) -> Result<Module> {
    let mut lexer = Lexer::new(text);
    let mut parser = Parser { token: lexer.next()?, lexer, module: Module::default(), depth: 0 };
    parser.header()?;
    while !parser.token.text.is_empty() {
        parser.directive()?;
    }
    Ok(parser.module)
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    /// The next token.
    token: Token<'a>,
    module: Module,
    depth: usize,
}

fn space(word: &str) -> Option<Space> {
    Some(match word {
        ".reg" => Space::Register,
        ".param" => Space::Param,
        ".local" => Space::Local,
        ".shared" => Space::Shared,
        ".global" => Space::Global,
        ".const" => Space::Const,
        _ => return None,
    })
}

/// A string's text. Compilers write the bytes of a file's name that aren't ASCII as octal escapes.
fn unquoted(string: &str) -> String {
    let inner = string.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let (mut rest, mut bytes) = (inner.unwrap_or(string).as_bytes(), Vec::new());
    while let Some(&byte) = rest.split_off_first() {
        let octal =
            rest.get(..3).and_then(|it| u8::from_str_radix(str::from_utf8(it).ok()?, 8).ok());
        bytes.push(match (byte, octal) {
            (b'\\', Some(byte)) => {
                rest = &rest[3..];
                byte
            }
            (b'\\', None) => *rest.split_off_first().unwrap_or(&byte),
            _ => byte,
        });
    }
    String::from_utf8_lossy(&bytes).into()
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<&'a str> {
        Ok(std::mem::replace(&mut self.token, self.lexer.next()?).text)
    }

    /// Steps over the next token if it is this.
    fn take(&mut self, text: &str) -> Result<bool> {
        if self.token.text == text { self.advance().map(|_| true) } else { Ok(false) }
    }

    fn expected(&self, what: &str) -> Error {
        match self.token.text {
            "" => invalid(self.token.line, format_args!("it is cut short; {what} should follow")),
            found => {
                invalid(self.token.line, format_args!("expected {what}, and found `{found:.60}`"))
            }
        }
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.take(text)? { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn name(&mut self) -> Result<String> {
        if !self.token.is_word() || self.token.text.starts_with('.') {
            return Err(self.expected("a name"));
        }
        self.advance().map(String::from)
    }

    /// Skips tokens up to `end`, and that too.
    fn skip_past(&mut self, end: &str) -> Result<()> {
        while !self.take(end)? {
            if self.advance()?.is_empty() {
                return self.expect(end);
            }
        }
        Ok(())
    }

    /// Skips the rest of a directive that ends with its line.
    fn skip_line(&mut self, line: u32) -> Result<()> {
        while self.token.line == line && !self.token.text.is_empty() {
            self.advance()?;
        }
        Ok(())
    }

    /// One or more items, with commas between them.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(",")? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items, and then `end`.
    fn list<T>(&mut self, end: &str, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let items = if self.token.text == end { Vec::new() } else { self.separated(item)? };
        self.expect(end).map(|()| items)
    }

    fn header(&mut self) -> Result<()> {
        self.expect(".version")?;
        let major = self.token.text.split_once('.').and_then(|(major, _)| major.parse().ok());
        if !major.is_some_and(|major| VERSIONS.contains(&major)) {
            return Err(self.expected(&format!("a version up to {}", VERSIONS.end())));
        }
        self.advance()?;
        self.expect(".target")?;
        self.separated(Self::name)?;
        if !self.take(".address_size")? || !self.take("64")? {
            return Err(self.expected("`.address_size 64`"));
        }
        Ok(())
    }

    fn directive(&mut self) -> Result<()> {
        let (line, is_extern) = (self.token.line, self.token.text == ".extern");
        if matches!(self.token.text, ".extern" | ".visible" | ".weak" | ".common") {
            self.advance()?;
        }
        match self.token.text {
            ".entry" | ".func" => self.function(),
            ".file" => {
                self.advance()?;
                let number = self.number()?;
                self.module.files.insert(number, unquoted(self.token.text));
                self.skip_line(line)
            }
            ".section" => self.skip_past("}"),
            ".pragma" => self.skip_past(";"),
            ".alias" => {
                self.advance()?;
                let [alias, function] = &self.list(";", Self::name)?[..] else {
                    return Err(invalid(line, "`.alias` takes two names"));
                };
                let numbers = &mut self.module.function_numbers;
                let number = numbers.get(function).copied();
                numbers.extend(number.map(|number| (alias.clone(), number)));
                Ok(())
            }
            ".global" | ".const" | ".shared" => {
                let variables = self.variables(is_extern)?;
                self.module.variables.extend(variables);
                Ok(())
            }
            _ => Err(self.expected("a kernel, a function or a variable")),
        }
    }

    /// What comes before a variable's name, as a variable with none.
    fn variable_head(&mut self, is_extern: bool) -> Result<Variable> {
        let line = self.token.line;
        let space = space(self.token.text).ok_or_else(|| self.expected("a state space"))?;
        let (mut ty, mut width, mut align, mut is_pointer) = (None, 1, 1, false);
        self.advance()?;
        while let Some(word) = self.token.text.strip_prefix('.') {
            let unknown = self.expected("a type");
            self.advance()?;
            match word {
                // After `.ptr`, the rest is about what it points to.
                "ptr" => is_pointer = true,
                "global" | "shared" | "const" | "local" if is_pointer => {}
                "align" if is_pointer => _ = self.number()?,
                "align" => align = self.number()?,
                "attribute" => self.skip_past(")")?,
                "v2" => width = 2,
                "v4" => width = 4,
                _ => ty = Some(Type::parse(word).ok_or(unknown)?),
            }
        }
        let ty = ty.ok_or_else(|| self.expected("a type"))?;
        if !align.is_power_of_two() || align > MAX_ALIGN {
            return Err(invalid(
                line,
                format_args!("an alignment is a power of two up to {MAX_ALIGN}"),
            ));
        }
        let align = align.max(ty.bytes() * width);
        let (name, numbered, initial) = Default::default();
        Ok(Variable { line, name, space, ty, width, count: 1, align, numbered, is_extern, initial })
    }

    fn declarator(&mut self, head: &Variable) -> Result<Variable> {
        let mut variable = Variable { name: self.name()?, ..head.clone() };
        if self.take("<")? {
            variable.numbered = Some(self.number()?);
            self.expect(">")?;
        }
        let mut lengths = Vec::new();
        while self.take("[")? {
            lengths.push(if self.token.text == "]" { 0 } else { self.number()? });
            self.expect("]")?;
        }
        if self.take("=")? {
            variable.initial = Some(self.operand()?);
        }
        if let ([first @ 0, ..], Some(Operand::Vector(items))) =
            (&mut lengths[..], &variable.initial)
        {
            *first = items.len() as u64;
        }
        variable.count = lengths.into_iter().fold(head.width, u64::saturating_mul);
        if variable.count > MAX_VARIABLE / head.ty.bytes() {
            return Err(invalid(
                head.line,
                format_args!("`{}` is larger than the limit of 4 GiB", variable.name),
            ));
        }
        Ok(variable)
    }

    fn variables(&mut self, is_extern: bool) -> Result<Vec<Variable>> {
        let head = self.variable_head(is_extern)?;
        self.list(";", |parser| parser.declarator(&head))
    }

    fn params(&mut self) -> Result<Vec<Variable>> {
        if !self.take("(")? {
            return Ok(Vec::new());
        }
        self.list(")", |parser| {
            parser.variable_head(false).and_then(|head| parser.declarator(&head))
        })
    }

    fn function(&mut self) -> Result<()> {
        let (line, is_kernel) = (self.token.line, self.advance()? == ".entry");
        let (results, name, params) = (self.params()?, self.name()?, self.params()?);
        let (max_threads, required_block, has_clusters, body) = Default::default();
        let mut function = Function {
            line,
            name,
            is_kernel,
            results,
            params,
            max_threads,
            required_block,
            has_clusters,
            body,
        };
        while self.token.text.starts_with('.') {
            let directive = self.advance()?;
            let numbers =
                if self.token.is_number() { self.separated(Self::number)? } else { Vec::new() };
            let sides = [0, 1, 2].map(|axis| numbers.get(axis).map_or(1, |&n| n.min(1024) as u32));
            match directive {
                ".maxntid" => function.max_threads = Some(sides.iter().product()),
                ".reqntid" => function.required_block = Some(sides),
                ".reqnctapercluster" | ".explicitcluster" => function.has_clusters = true,
                ".pragma" => self.skip_past(";")?,
                // The rest only guide NVIDIA's assembler.
                _ => {}
            }
        }
        if !self.take(";")? {
            function.body = Some(self.body()?);
        }
        let Module { functions, function_numbers, .. } = &mut self.module;
        let number = *function_numbers.entry(function.name.clone()).or_insert(functions.len());
        match functions.get_mut(number) {
            None => functions.push(function),
            Some(_) if function.body.is_none() => {}
            Some(earlier) if earlier.body.is_none() => *earlier = function,
            Some(_) => {
                return Err(invalid(line, format_args!("`{}` is defined twice", function.name)));
            }
        }
        Ok(())
    }

    fn body(&mut self) -> Result<Vec<Statement>> {
        self.expect("{")?;
        let (mut statements, mut depth) = (vec![Statement::Open], 1);
        while depth > 0 {
            let line = self.token.line;
            if self.take("{")? {
                statements.push(Statement::Open);
                depth += 1;
            } else if self.take("}")? {
                statements.push(Statement::Close);
                depth -= 1;
            } else if space(self.token.text).is_some() {
                statements.extend(self.variables(false)?.into_iter().map(Statement::Variable));
            } else if self.take(".loc")? {
                statements.push(Statement::Place(self.number()?, self.number()?));
                self.skip_line(line)?;
            } else if self.take(".pragma")? {
                self.skip_past(";")?;
            } else if !self.take(";")? {
                statements.extend(self.label_or_instruction()?);
            }
            if depth > MAX_DEPTH {
                return Err(invalid(
                    line,
                    format_args!("braces nest deeper than the limit of {MAX_DEPTH}"),
                ));
            }
        }
        Ok(statements)
    }

    fn label_or_instruction(&mut self) -> Result<Option<Statement>> {
        let line = self.token.line;
        let guard = if self.take("@")? { Some(self.unary()?) } else { None };
        let mut word = self.name()?;
        if guard.is_none() && self.take(":")? {
            if self.take(".branchtargets")? {
                return Ok(Some(Statement::Targets(word, self.list(";", Self::operand)?)));
            }
            // A call through a pointer is matched with functions by its own arguments.
            if self.take(".callprototype")? || self.take(".calltargets")? {
                return self.skip_past(";").map(|()| None);
            }
            return Ok(Some(Statement::Label(word)));
        }
        // Modifiers may stand apart from their opcode.
        while self.token.text.starts_with('.') && !self.token.is_number() {
            word += self.advance()?;
        }
        let operands = self.list(";", Self::operand)?;
        Ok(Some(Statement::Instruction(Instruction { line, guard, opcode: word, operands })))
    }
}
