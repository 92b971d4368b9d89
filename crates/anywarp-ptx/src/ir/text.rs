//! The text form, for reading and for tests. A register is written with its width, as in `r4:32`.

use super::{Atomic, End, Function, Instruction, Op, Program, Register, Value};
use std::fmt::{self, Display, Formatter};

fn list<T: Display>(items: &[T]) -> String {
    Vec::from_iter(items.iter().map(T::to_string)).join(", ")
}

impl Display for Register {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "r{}:{}", self.number, self.bits)
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register(register) => register.fmt(f),
            Self::Constant { bits, value } => write!(f, "{value:#x}:{bits}"),
        }
    }
}

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.results.is_empty() {
            write!(f, "{} = ", list(&self.results))?;
        }
        let operands = list(&self.operands);
        match &self.op {
            Op::Atomic { window, change: Atomic::Update(function), .. } => {
                write!(f, "Atomic {{ window: {window:?} }} {operands} by {function}")
            }
            op => f.write_str(format!("{op:?} {operands}").trim_end()),
        }
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}({}) -> ({}) {{", self.name, list(&self.params), list(&self.results))?;
        for (number, block) in self.blocks.iter().enumerate() {
            writeln!(f, "b{number}:")?;
            block.instructions.iter().try_for_each(|line| writeln!(f, "    {line}"))?;
            match block.end {
                End::Jump(target) => writeln!(f, "    Jump b{target}"),
                End::Branch(on, yes, no) => writeln!(f, "    Branch {on}, b{yes}, b{no}"),
                other => writeln!(f, "    {other:?}"),
            }?;
        }
        f.write_str("}")
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.functions.iter().try_for_each(|function| writeln!(f, "{function}"))
    }
}
