//! A module of PTX as it is written. No name is resolved here, and no instruction is understood.

mod lexer;
mod parser;
mod types;

pub use parser::parse;
use std::collections::HashMap;
pub use types::{Kind, Type};

#[derive(Debug, Default)]
pub struct Module {
    pub variables: Vec<Variable>,
    /// Each once: its definition if it has one.
    pub functions: Vec<Function>,
    /// Each function's place among those, by name.
    pub function_numbers: HashMap<String, usize>,
    /// The source files that `.loc` names by number.
    pub files: HashMap<u64, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Register,
    Param,
    Local,
    Shared,
    Global,
    Const,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub line: u32,
    pub name: String,
    pub space: Space,
    pub ty: Type,
    /// 1, or the length of a vector.
    pub width: u64,
    /// How many elements it has in all. With none, it is an array of no stated size.
    pub count: u64,
    pub align: u64,
    /// For `%r<8>`, which declares `%r0` to `%r7`, the 8.
    pub numbered: Option<u64>,
    pub is_extern: bool,
    pub initial: Option<Operand>,
}

impl Variable {
    pub fn bytes(&self) -> u64 {
        self.count * self.ty.bytes()
    }
}

#[derive(Debug)]
pub struct Function {
    pub line: u32,
    pub name: String,
    pub is_kernel: bool,
    pub results: Vec<Variable>,
    pub params: Vec<Variable>,
    /// From `.maxntid`.
    pub max_threads: Option<u32>,
    /// From `.reqntid`.
    pub required_block: Option<[u32; 3]>,
    pub has_clusters: bool,
    pub body: Option<Vec<Statement>>,
}

#[derive(Debug)]
pub enum Statement {
    /// `{`, after which names are local.
    Open,
    Close,
    Variable(Variable),
    Label(String),
    /// `name: .branchtargets …`
    Targets(String, Vec<Operand>),
    /// `.loc`, with the file's number and the line.
    Place(u64, u64),
    Instruction(Instruction),
}

#[derive(Debug)]
pub struct Instruction {
    pub line: u32,
    pub guard: Option<Operand>,
    /// With its modifiers, as in `add.sat.s32`.
    pub opcode: String,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Name(String),
    Integer(u64),
    /// The bits after `0f`.
    Single(u32),
    Double(f64),
    /// `!p`
    Not(Box<Operand>),
    /// `name+4`
    Offset(Box<Operand>, u64),
    /// `name[4]`, which counts elements.
    Index(String, u64),
    /// `a|b`
    Pair(Box<[Operand; 2]>),
    /// `{a, b}`
    Vector(Vec<Operand>),
    /// `(a, b)`
    List(Vec<Operand>),
    /// `[a+4]`. Only a texture's has several parts.
    Address(Vec<Operand>),
    /// `generic(name)`, in an initial value.
    Generic(Box<Operand>),
    /// `0xff00(name)`, in an initial value: the byte with this number, of an address.
    ByteOf(u32, Box<Operand>),
}

impl Operand {
    /// The names in it, from left to right.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Self::Name(name) | Self::Index(name, _) => return Some(&**name),
                    Self::Not(inner)
                    | Self::Offset(inner, _)
                    | Self::Generic(inner)
                    | Self::ByteOf(_, inner) => pending.push(inner),
                    Self::Pair(pair) => pending.extend(pair.iter().rev()),
                    Self::Vector(items) | Self::List(items) | Self::Address(items) => {
                        pending.extend(items.iter().rev())
                    }
                    Self::Integer(_) | Self::Single(_) | Self::Double(_) => {}
                }
            }
        })
    }
}
