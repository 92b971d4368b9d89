//! Branches and calls.

use super::body::{Symbol, words};
use super::line::Line;
use super::{Callee, library};
use crate::ir::builder::Term;
use crate::ir::{End, Op, Register, Service};
use crate::module::address_of_function;
use crate::syntax::{Operand, Type, Variable};
use anywarp_hal::Result;

pub(super) fn fail(line: &Line<'_>, fault: Service, operands: &[Term<'_>]) {
    line.builder().push(Op::Service(fault), &[], operands);
    line.builder().leave(End::Unreachable);
}

pub(super) fn transfer(line: &Line<'_>) -> Result<()> {
    let builder = line.builder();
    line.has("uni");
    match line.name {
        "bra" => builder.leave(End::Jump(line.label(line.operand(0)?)?)),
        "brx" => {
            line.choice(&["idx"])?;
            let index = line.input(0, Type::U32)?;
            let Operand::Name(list) = line.operand(1)? else { return Err(line.lacking()) };
            let Symbol::Targets(targets) = line.symbol(list)? else { return Err(line.lacking()) };
            for (target, at) in targets.iter().zip(0u32..) {
                let next = builder.block();
                builder.end(End::Branch(index.equals(at).value, line.label(target)?, next));
                builder.move_to(next);
            }
            fail(line, Service::Trap, &[]);
        }
        "ret" if !line.body.is_kernel => builder.leave(End::Return),
        "ret" | "exit" => builder.leave(End::Exit),
        "brkpt" => fail(line, Service::Breakpoint, &[]),
        _ => fail(line, Service::Trap, &[]),
    }
    Ok(())
}

/// The operands in one of a call's lists.
fn listed(operand: Option<&Operand>) -> Option<&[Operand]> {
    match operand? {
        Operand::List(items) => Some(items),
        // The reader takes `(5)` for a constant in parentheses.
        number @ Operand::Integer(_) => Some(std::slice::from_ref(number)),
        _ => None,
    }
}

/// The registers that hold an argument or a result, unless it is a literal.
fn registers(line: &Line<'_>, operand: &Operand) -> Result<Option<Vec<Register>>> {
    let Operand::Name(name) = operand else { return Ok(None) };
    match line.symbol(name)? {
        Symbol::Argument(words) | Symbol::Registers(words) => Ok(Some(words)),
        _ => Ok(None),
    }
}

pub(super) fn call(line: &Line<'_>) -> Result<()> {
    let (builder, operands) = (line.builder(), &line.source.operands);
    let results = listed(operands.first());
    let at = usize::from(results.is_some());
    let (callee, arguments) = (line.operand(at)?, listed(operands.get(at + 1)).unwrap_or_default());
    let call = Call { line, arguments, results: results.unwrap_or_default() };
    line.ignore_the_rest()?;
    // Some lanes may come back from it before others.
    line.body.met_in.set(None);
    if let Operand::Name(name) = callee
        && let Symbol::Function(number) = line.symbol(name)?
    {
        return match call.to(number)? {
            true => Ok(()),
            false => Err(line.invalid(format_args!("the arguments don't suit `{name}`"))),
        };
    }
    // Lanes may hold different pointers, so each function that one could lead to gets a branch.
    let (pointer, after) = (line.read(callee, Type::U64)?, builder.block());
    for &number in &line.body.linker.module.addressed {
        if call.suits(number)? {
            builder.when(pointer.equals(address_of_function(number)), || {
                call.to(number).map(|_| builder.leave(End::Jump(after)))
            })?;
        }
    }
    fail(line, Service::BadCall, &[]);
    builder.move_to(after);
    Ok(())
}

struct Call<'l, 'm> {
    line: &'l Line<'m>,
    arguments: &'m [Operand],
    results: &'m [Operand],
}

impl Call<'_, '_> {
    /// Whether it has the parameters and results of the module's function with this number.
    fn suits(&self, number: usize) -> Result<bool> {
        let callee = &self.line.body.linker.module.syntax.functions[number];
        let mut suits = !callee.is_kernel;
        for (operands, variables) in
            [(self.arguments, &callee.params), (self.results, &callee.results)]
        {
            suits &= operands.len() == variables.len();
            for (operand, variable) in operands.iter().zip(variables) {
                let wanted = words(variable)?;
                suits &= match registers(self.line, operand)? {
                    Some(given) => given.iter().map(|word| word.bits.max(32)).eq(wanted),
                    None => wanted.len() == 1,
                };
            }
        }
        Ok(suits)
    }

    /// Calls that function, if it suits.
    fn to(&self, number: usize) -> Result<bool> {
        let (line, builder, linker) = (self.line, self.line.builder(), self.line.body.linker);
        if !self.suits(number)? {
            return Ok(false);
        }
        let (callee, mut inputs) = (&linker.module.syntax.functions[number], Vec::new());
        for (operand, &Variable { ty, .. }) in self.arguments.iter().zip(&callee.params) {
            let terms = match registers(line, operand)? {
                Some(words) => words.into_iter().map(|word| builder.term(word)).collect(),
                None => vec![line.read(operand, ty)?],
            };
            inputs.extend(terms.into_iter().map(|term| term.to(term.bits().max(32))));
        }
        let mut targets = Vec::new();
        for operand in self.results {
            let words = registers(line, operand)?;
            targets.extend(words.ok_or_else(|| line.invalid("a result must go to a variable"))?);
        }
        let outputs =
            Vec::from_iter(targets.iter().map(|word| builder.register(word.bits.max(32))));
        if callee.body.is_some() {
            inputs.push(builder.term(line.body.stack));
            builder.push(Op::Call(linker.function(Callee::Defined(number))), &outputs, &inputs);
        } else {
            library::call(line, &callee.name, &inputs, &outputs)?;
        }
        for (target, output) in targets.into_iter().zip(outputs) {
            builder.set(target, builder.term(output).to(target.bits));
        }
        Ok(true)
    }
}
