//! Calls of functions that weren't inlined, and of the math library. Arguments are whole vectors.

use super::Emitter;
use super::abi::{Warp, stop};
use super::llvm::{Operand, Slot, Type, Value, Writer, list};
use super::registers::Held;
use super::runtime::warp;
use crate::ir::{Instruction, Op, Service};
use std::mem::offset_of;

impl Emitter<'_> {
    fn return_type(&self, function: usize) -> String {
        let results = self.program.functions[function].results.iter();
        format!("{{ {} }}", list(results.map(|it| self.vector(it.bits))))
    }

    pub(super) fn call(&mut self, instruction: &Instruction, mask: &Value) -> Vec<Held> {
        let mut arguments =
            Vec::from_iter(instruction.operands.iter().map(|&it| self.read_vector(it)));
        arguments.push(mask.clone());
        let types = Vec::from_iter(instruction.results.iter().map(|it| self.vector(it.bits)));
        let values: Vec<_> = match instruction.op {
            Op::Library { ref name, signature } => self
                .out
                .library_call(name, signature, &arguments, types.first().copied())
                .into_iter()
                .collect(),
            Op::Call(callee) => {
                let (ty, symbol) = (self.return_type(callee), self.symbol);
                let all = self.out.named(format_args!(
                    "call fastcc {ty} @{symbol}.{callee}({}, {})",
                    warp(),
                    list(&arguments)
                ));
                let result = |(at, &it): (usize, &Type)| {
                    self.out.value(it, format_args!("extractvalue {ty} {all}, {at}"))
                };
                types.iter().enumerate().map(result).collect()
            }
            _ => unreachable!("it is a call"),
        };
        values.into_iter().map(|value| Held::flat(value, self.layout)).collect()
    }

    /// Writes the start of a function that is called. Returns its head, and the lanes that call it.
    pub(super) fn enter(&mut self) -> (String, Value) {
        let function = &self.program.functions[self.number];
        let mask = Value { ty: self.mask_type(), name: "%lanes".into() };
        let mut params = vec![warp()];
        for register in &function.params {
            let value =
                Value { ty: self.vector(register.bits), name: format!("%p{}", params.len()) };
            self.write(*register, &Held::flat(value.clone(), self.layout), None);
            params.push(value);
        }
        let here = self.out.slot(Type::scalar(8));
        let (here, limit) =
            (self.out.address_of(&here), self.out.warp_constant(offset_of!(Warp, stack_limit)));
        let fits = self.out.compare("ugt", &here, &limit);
        self.out.nearly_always_jump(&fits, "fits");
        let place = function.instructions().next().map(|it| it.place).unwrap_or_default();
        self.out.stop_for(stop::SERVICE + Service::StackOverflow as u32, &mask, place);
        self.out.line("unreachable");
        self.out.label("fits");
        let (ty, symbol, number) = (self.return_type(self.number), self.symbol, self.number);
        (format!("fastcc {ty} @{symbol}.{number}({}, {mask}) noinline", list(params)), mask)
    }

    /// Keeps the results of some lanes, which return before others.
    pub(super) fn keep_results(&mut self, slots: &[Slot], mask: &Value) {
        for (slot, &register) in slots.iter().zip(&self.program.functions[self.number].results) {
            let (is_new, new, old) =
                (self.out.spread(mask), self.read_vector(register.into()), self.out.get(slot));
            let all = self.out.select(&is_new, &new, &old);
            self.out.set(slot, &all);
        }
    }

    pub(super) fn return_results(&mut self, slots: &[Slot]) {
        let (ty, mut all) = (self.return_type(self.number), String::from("zeroinitializer"));
        for (at, slot) in slots.iter().enumerate() {
            let value = self.out.get(slot);
            all = self.out.named(format_args!("insertvalue {ty} {all}, {value}, {at}"));
        }
        self.out.line(format_args!("ret {ty} {all}"));
    }
}

impl Writer<'_> {
    /// Calls a C function in each lane. The last argument is the mask.
    fn library_call(
        &mut self,
        name: &str,
        signature: &str,
        arguments: &[Value],
        result: Option<Type>,
    ) -> Option<Value> {
        let in_lane = |out: &mut Writer<'_>, inputs: &[Value]| {
            let operand =
                |(it, letter)| if letter == 'f' { out.float(it) } else { Operand::from(it) };
            let operands =
                Vec::from_iter(inputs.iter().zip(signature.chars().skip(1)).map(operand));
            let Some(ty) = result.map(|ty| Type::scalar(ty.bits)) else {
                let call = out.call_text("void", name, &operands);
                out.line(call);
                return None;
            };
            let is_float = signature.starts_with('f');
            let call =
                out.call_text(if is_float { ty.float() } else { ty.to_string() }, name, &operands);
            Some(if is_float { out.bits_of(ty, call) } else { out.value(ty, call) })
        };
        self.helper(name, arguments, result, |out, params| {
            let (mask, inputs) = params.split_last().expect("there is a mask");
            out.each_lane(mask, inputs, result, in_lane)
        })
    }
}
