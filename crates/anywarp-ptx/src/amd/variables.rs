//! A module's global and constant variables. Each is an array of its own, so that the host finds it by
//! its symbol, and one of zeros takes no room in the code object.

use super::list;
use crate::ir::ones;
use crate::module::{LEAST_ALIGNMENT, address_of_function, literal};
use crate::syntax::{Operand, Space, Variable};
use crate::{Module, invalid, lacking};
use anywarp_hal::Result;
use std::collections::HashMap;
use std::fmt::Write as _;

#[derive(Debug)]
pub(super) struct Variables<'m> {
    module: &'m Module,
    /// Each one's place in the module, by name.
    numbers: HashMap<&'m str, usize>,
}

impl<'m> Variables<'m> {
    pub(super) fn of(module: &'m Module) -> Self {
        Self { module, numbers: module.stored_variables().map(|it| &*it.name).zip(0..).collect() }
    }

    pub(super) fn identifier(&self, name: &str) -> String {
        format!("v{}", self.numbers[name])
    }

    /// All are declared before any is defined, since one may hold another's address.
    pub(super) fn definitions(&self, exports: bool) -> Result<String> {
        let (mut declarations, mut definitions) = (String::new(), String::new());
        for (number, variable) in self.module.stored_variables().enumerate() {
            let Variable { name, space, ty, align, .. } = variable;
            // Our headers' tables and marks have been read from the PTX.
            if self.numbers[&**name] != number || name.starts_with("__anywarp_") {
                continue;
            }
            let bits = ty.width().min(64);
            let head = format!(
                "__{}__ __attribute__((aligned({}))) u{bits} v{number}[{}]",
                if *space == Space::Const { "constant" } else { "device" },
                align.max(&LEAST_ALIGNMENT),
                (variable.bytes() * 8 / u64::from(bits)).max(1)
            );
            let symbol =
                if exports { name.clone() } else { format!("__anywarp_translated_{number}") };
            _ = writeln!(declarations, "extern {head} __asm__(\"{symbol}\");");
            let mut values = Vec::new();
            variable.initial.iter().try_for_each(|it| self.values(variable, it, &mut values))?;
            if values.len() as u64 * u64::from(bits / 8) > variable.bytes() {
                return Err(invalid(
                    variable.line,
                    format_args!("`{name}` has more initial values than elements"),
                ));
            }
            _ = writeln!(definitions, "{head} = {{{}}};", list(values));
        }
        Ok(declarations + &definitions)
    }

    /// Adds an initial value's elements. As on a GPU, a short row isn't padded.
    fn values(
        &self,
        variable: &Variable,
        initial: &Operand,
        values: &mut Vec<String>,
    ) -> Result<()> {
        if let Operand::Vector(items) = initial {
            return items.iter().try_for_each(|item| self.values(variable, item, values));
        }
        let value = self.value(variable, initial, 0).ok_or_else(|| {
            lacking(variable.line, format_args!("an initial value such as `{}` has", variable.name))
        })?;
        values.push(value);
        values.extend((variable.ty.width() == 128).then(|| "0".into()));
        Ok(())
    }

    /// An element, with `offset` added. Only a whole address can be left for the loader to fill in.
    fn value(&self, variable: &Variable, operand: &Operand, offset: u64) -> Option<String> {
        let (bits, functions) = (variable.ty.width(), &self.module.syntax.function_numbers);
        let function = |operand: &Operand| match operand {
            Operand::Name(name) => functions.get(name).copied().map(address_of_function),
            _ => None,
        };
        let number = match operand {
            Operand::Generic(inner) => return self.value(variable, inner, offset),
            Operand::Offset(base, by) => {
                return self.value(variable, base, offset.wrapping_add(*by));
            }
            Operand::Name(name) if bits == 64 && self.numbers.contains_key(&**name) => {
                return Some(format!("u64((char*){} + {})", self.identifier(name), offset as i64));
            }
            Operand::ByteOf(byte, of) => {
                function(of).or_else(|| literal(of, variable.ty))?.checked_shr(8 * byte)?
            }
            _ => function(operand).or_else(|| literal(operand, variable.ty))?,
        };
        Some(format!("{:#x}", number.wrapping_add(offset) & ones(bits)))
    }
}
