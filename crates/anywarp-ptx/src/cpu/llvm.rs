//! LLVM's text form. Every value is an integer or a vector of them, addresses included.

use crate::ir::sign_extended;
use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Display, Formatter, Write as _};

/// An integer, or with a count above 1 a vector of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Type {
    pub(super) count: u32,
    pub(super) bits: u32,
}

impl Type {
    pub(super) const fn scalar(bits: u32) -> Self {
        Self { count: 1, bits }
    }

    pub(super) fn with_bits(self, bits: u32) -> Self {
        Self { bits, ..self }
    }

    fn of(self, element: impl Display) -> String {
        if self.count == 1 { element.to_string() } else { format!("<{} x {element}>", self.count) }
    }

    /// The type of floats of the same size.
    pub(super) fn float(self) -> String {
        self.of(if self.bits == 64 { "double" } else { "float" })
    }

    /// How an intrinsic's name spells it, for elements of the kind `i` or `f`.
    pub(super) fn suffix(self, kind: char) -> String {
        if self.count == 1 {
            format!("{kind}{}", self.bits)
        } else {
            format!("v{}{kind}{}", self.count, self.bits)
        }
    }

    /// A constant with this number in every element.
    pub(super) fn splat(self, number: u64) -> Value {
        self.constant(|_| number)
    }

    pub(super) fn constant(self, element: impl Fn(u32) -> u64) -> Value {
        let number = |at| sign_extended(element(at), self.bits);
        let name = match self.count {
            1 => number(0).to_string(),
            _ if (0..self.count).all(|at| number(at) == 0) => "zeroinitializer".into(),
            _ => format!(
                "<{}>",
                list((0..self.count).map(|at| format!("i{} {}", self.bits, number(at))))
            ),
        };
        Value { ty: self, name }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.of(format_args!("i{}", self.bits)))
    }
}

/// It is displayed with its type, as most operands are written.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub(super) ty: Type,
    pub(super) name: String,
}

impl Value {
    pub(super) fn like(&self, number: u64) -> Self {
        self.ty.splat(number)
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

/// A value of any type, which for a pointer or a float lasts only as far as the next instruction.
#[derive(Clone)]
pub(super) struct Operand {
    pub(super) ty: String,
    pub(super) name: String,
}

impl From<&Value> for Operand {
    fn from(value: &Value) -> Self {
        Self { ty: value.ty.to_string(), name: value.name.clone() }
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

/// A variable on the stack.
#[derive(Clone)]
pub(super) struct Slot {
    ty: Type,
    name: String,
    /// Whether it stays there. LLVM turns the others into its own registers.
    pub(super) is_pinned: bool,
}

impl Slot {
    fn qualifier(&self) -> &str {
        if self.is_pinned { "volatile " } else { "" }
    }
}

pub(super) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// A unit: its functions, and the helpers and declarations that they share.
#[derive(Default)]
pub(super) struct Library {
    definitions: String,
    declarations: BTreeSet<String>,
    /// Each helper's number, by what it does.
    helpers: HashMap<String, usize>,
}

impl Library {
    pub(super) fn define(&mut self, text: String) {
        self.definitions += &text;
    }

    pub(super) fn finish(self) -> String {
        self.definitions
            + &String::from_iter(self.declarations)
            + "!0 = !{}\n!1 = !{!\"branch_weights\", i32 1000, i32 1}\n"
    }
}

/// Writes one function's body.
pub(super) struct Writer<'a> {
    library: &'a mut Library,
    /// The first block, which makes the slots.
    prologue: String,
    text: String,
    names: usize,
}

impl<'a> Writer<'a> {
    pub(super) fn new(library: &'a mut Library) -> Self {
        Self { library, prologue: String::new(), text: String::new(), names: 0 }
    }

    /// Ends the function, whose text up to its attributes is `head`.
    pub(super) fn finish(self, head: impl Display) {
        self.library.define(format!(
            "define internal {head} nounwind {{\n{}{}}}\n",
            self.prologue, self.text
        ));
    }

    /// A new name, for a value or a label.
    pub(super) fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    pub(super) fn line(&mut self, text: impl Display) {
        _ = writeln!(self.text, "  {text}");
    }

    /// Writes an instruction, and returns the name of its result.
    pub(super) fn named(&mut self, text: impl Display) -> String {
        let name = format!("%{}", self.name());
        self.line(format_args!("{name} = {text}"));
        name
    }

    pub(super) fn value(&mut self, ty: Type, text: impl Display) -> Value {
        Value { ty, name: self.named(text) }
    }

    pub(super) fn label(&mut self, label: &str) {
        _ = writeln!(self.text, "{label}:");
    }

    pub(super) fn jump(&mut self, label: &str) {
        self.line(format_args!("br label %{label}"));
    }

    /// Jumps to a label that comes right here.
    pub(super) fn fall_into(&mut self, label: &str) {
        self.jump(label);
        self.label(label);
    }

    /// Jumps away if the condition holds, and otherwise goes on.
    pub(super) fn jump_if(&mut self, condition: &Value, label: &str) {
        let next = self.name();
        self.line(format_args!("br {condition}, label %{label}, label %{next}"));
        self.label(&next);
    }

    /// Goes on here if the condition holds, as it nearly always does.
    pub(super) fn expect(&mut self, condition: &Value, otherwise: &str) {
        let next = self.name();
        self.line(format_args!("br {condition}, label %{next}, label %{otherwise}, !prof !1"));
        self.label(&next);
    }

    /// Like `jump_if`, for a condition that nearly always holds.
    pub(super) fn nearly_always_jump(&mut self, condition: &Value, label: &str) {
        let next = self.name();
        self.line(format_args!("br {condition}, label %{label}, label %{next}, !prof !1"));
        self.label(&next);
    }

    /// Starts another block, after a jump that is never taken and that LLVM can't remove.
    pub(super) fn break_block(&mut self) {
        let (zero, [next, never]) =
            (self.slot_pinned_if(true, Type::scalar(8)), [self.name(), self.name()]);
        let zero = self.get(&zero);
        let always = self.is_zero(&zero);
        self.line(format_args!("br {always}, label %{next}, label %{never}, !prof !1"));
        self.label(&never);
        let trap = self.call_text("void", "llvm.trap", &[]);
        self.line(trap);
        self.line("unreachable");
        self.label(&next);
    }

    /// Has `write` work on whole values, or on each half of pairs. Those are mostly the addresses of a
    /// warp's two rows, and as plain numbers they leave the processor's vector units to the lanes.
    fn by_element<const N: usize>(
        &mut self,
        inputs: [&Value; N],
        mut write: impl FnMut(&mut Self, [&Value; N]) -> Value,
    ) -> Value {
        if inputs[0].ty.count != 2 {
            return write(self, inputs);
        }
        let halves = [0, 1].map(|at| {
            let parts = inputs.map(|input| self.pick(input, 1, |_| at));
            write(self, parts.each_ref())
        });
        self.concatenate(&halves)
    }

    pub(super) fn binary(&mut self, op: &str, a: &Value, b: &Value) -> Value {
        self.by_element([a, b], |out, [a, b]| out.value(a.ty, format_args!("{op} {a}, {}", b.name)))
    }

    /// An operation whose second operand is a constant.
    pub(super) fn with(&mut self, op: &str, a: &Value, b: u64) -> Value {
        self.binary(op, a, &a.like(b))
    }

    /// The bits of `a` that `b` lacks.
    pub(super) fn without(&mut self, a: &Value, b: &Value) -> Value {
        let rest = self.with("xor", b, u64::MAX);
        self.binary("and", a, &rest)
    }

    pub(super) fn compare(&mut self, how: &str, a: &Value, b: &Value) -> Value {
        self.by_element([a, b], |out, [a, b]| {
            out.value(a.ty.with_bits(1), format_args!("icmp {how} {a}, {}", b.name))
        })
    }

    pub(super) fn is_zero(&mut self, a: &Value) -> Value {
        self.compare("eq", a, &a.like(0))
    }

    pub(super) fn select(&mut self, condition: &Value, yes: &Value, no: &Value) -> Value {
        self.value(yes.ty, format_args!("select {condition}, {yes}, {no}"))
    }

    pub(super) fn cast(&mut self, op: &str, value: &Value, to: Type) -> Value {
        if value.ty == to {
            value.clone()
        } else if value.ty.count == to.count {
            self.by_element([value], |out, [value]| {
                let to = value.ty.with_bits(to.bits);
                out.value(to, format_args!("{op} {value} to {to}"))
            })
        } else {
            self.value(to, format_args!("{op} {value} to {to}"))
        }
    }

    /// Truncates, or extends with zeros.
    pub(super) fn resize(&mut self, value: &Value, bits: u32) -> Value {
        self.cast(
            if bits < value.ty.bits { "trunc" } else { "zext" },
            value,
            value.ty.with_bits(bits),
        )
    }

    /// A vector with a bit for each of a mask's.
    pub(super) fn spread(&mut self, mask: &Value) -> Value {
        self.cast("bitcast", mask, Type { count: mask.ty.bits, bits: 1 })
    }

    /// The reverse.
    pub(super) fn gather_bits(&mut self, bits: &Value) -> Value {
        self.cast("bitcast", bits, Type::scalar(bits.ty.count))
    }

    /// Whether none of the bits is set.
    pub(super) fn is_none(&mut self, bits: &Value) -> Value {
        let all = if bits.ty.count == 2 {
            let [low, high] = [0, 1].map(|at| self.pick(bits, 1, |_| at));
            self.binary("or", &low, &high)
        } else {
            self.gather_bits(bits)
        };
        self.is_zero(&all)
    }

    pub(super) fn element(&mut self, vector: &Value, at: &Value) -> Value {
        match vector.ty.count {
            1 => vector.clone(),
            _ => self
                .value(Type::scalar(vector.ty.bits), format_args!("extractelement {vector}, {at}")),
        }
    }

    /// `count` elements, each taken from the place that `source` gives.
    pub(super) fn pick(&mut self, from: &Value, count: u32, source: impl Fn(u32) -> u32) -> Value {
        let places = Type { count, bits: 32 }.constant(|at| source(at).into());
        if count == from.ty.count && (0..count).all(|at| source(at) == at) {
            return from.clone();
        }
        if count == 1 {
            return self.element(from, &places);
        }
        let ty = format!("<{} x i{}>", from.ty.count, from.ty.bits);
        let vector = match from.ty.count {
            1 => self.named(format_args!("insertelement {ty} undef, {from}, i32 0")),
            _ => from.name.clone(),
        };
        self.value(
            Type { count, ..from.ty },
            format_args!("shufflevector {ty} {vector}, {ty} undef, {places}"),
        )
    }

    /// Joins values of one type, end to end. Their number is a power of two.
    pub(super) fn concatenate(&mut self, parts: &[Value]) -> Value {
        let ty = Type { count: parts[0].ty.count * parts.len() as u32, ..parts[0].ty };
        match parts {
            [only] => only.clone(),
            _ if parts[0].ty.count == 1 => {
                parts.iter().zip(0..).fold(ty.splat(0), |all, (part, at)| {
                    self.value(ty, format_args!("insertelement {all}, {part}, i32 {at}"))
                })
            }
            _ => {
                let (low, high) = parts.split_at(parts.len() / 2);
                let (low, high) = (self.concatenate(low), self.concatenate(high));
                self.value(
                    ty,
                    format_args!(
                        "shufflevector {low}, {high}, {}",
                        ty.with_bits(32).constant(u64::from)
                    ),
                )
            }
        }
    }

    /// Makes a slot, which holds zero when the function starts.
    pub(super) fn slot(&mut self, ty: Type) -> Slot {
        let name = format!("%{}", self.name());
        _ = writeln!(
            self.prologue,
            "  {name} = alloca {ty}\n  store {}, {ty}* {name}",
            ty.splat(0)
        );
        Slot { ty, name, is_pinned: false }
    }

    pub(super) fn slot_pinned_if(&mut self, is_pinned: bool, ty: Type) -> Slot {
        Slot { is_pinned, ..self.slot(ty) }
    }

    pub(super) fn get(&mut self, slot @ Slot { ty, name, .. }: &Slot) -> Value {
        self.value(*ty, format_args!("load {}{ty}, {ty}* {name}", slot.qualifier()))
    }

    pub(super) fn set(&mut self, slot @ Slot { ty, name, .. }: &Slot, value: &Value) {
        self.line(format_args!("store {}{value}, {ty}* {name}", slot.qualifier()));
    }

    pub(super) fn clear(&mut self, slot: &Slot) {
        self.set(slot, &slot.ty.splat(0));
    }

    /// Adds lanes to a mask that a slot holds.
    pub(super) fn add_lanes(&mut self, slot: &Slot, lanes: &Value) {
        let old = self.get(slot);
        let new = self.binary("or", &old, lanes);
        self.set(slot, &new);
    }

    pub(super) fn remove_lanes(&mut self, slot: &Slot, lanes: &Value) {
        let old = self.get(slot);
        let new = self.without(&old, lanes);
        self.set(slot, &new);
    }

    pub(super) fn address_of(&mut self, Slot { ty, name, .. }: &Slot) -> Value {
        self.value(Type::scalar(64), format_args!("ptrtoint {ty}* {name} to i64"))
    }

    pub(super) fn pointer(&mut self, address: &Value, to: impl Display) -> Operand {
        Operand {
            ty: format!("{to}*"),
            name: self.named(format_args!("inttoptr {address} to {to}*")),
        }
    }

    /// The floats that have a value's bits.
    pub(super) fn float(&mut self, value: &Value) -> Operand {
        let ty = value.ty.float();
        Operand { name: self.named(format_args!("bitcast {value} to {ty}")), ty }
    }

    /// Writes an instruction that gives floats of the size of `ty`, and returns their bits.
    pub(super) fn bits_of(&mut self, ty: Type, text: impl Display) -> Value {
        let floats = self.named(text);
        self.value(ty, format_args!("bitcast {} {floats} to {ty}", ty.float()))
    }

    /// If the memory `is_constant`, it never changes while the fiber lives.
    pub(super) fn load(&mut self, ty: Type, address: &Value, is_constant: bool) -> Value {
        let (pointer, note) =
            (self.pointer(address, ty), if is_constant { ", !invariant.load !0" } else { "" });
        self.value(ty, format_args!("load {ty}, {pointer}, align 1{note}"))
    }

    pub(super) fn store(&mut self, value: &Value, address: &Value) {
        let pointer = self.pointer(address, value.ty);
        self.line(format_args!("store {value}, {pointer}, align 1"));
    }

    /// Declares a function, and returns the text of a call.
    pub(super) fn call_text(
        &mut self,
        result: impl Display,
        name: &str,
        arguments: &[Operand],
    ) -> String {
        let types = list(arguments.iter().map(|it| &it.ty));
        self.library.declarations.insert(format!("declare {result} @{name}({types})\n"));
        format!("call {result} @{name}({})", list(arguments))
    }

    /// Calls an intrinsic that is named after its first operand's type.
    pub(super) fn intrinsic(&mut self, result: Type, name: &str, operands: &[&Value]) -> Value {
        let name = format!("llvm.{name}.{}", operands[0].ty.suffix('i'));
        let call =
            self.call_text(result, &name, &Vec::from_iter(operands.iter().map(|&it| it.into())));
        self.value(result, call)
    }

    /// The number of a mask's lowest lane. It has one.
    pub(super) fn first_lane(&mut self, mask: &Value) -> Value {
        self.intrinsic(mask.ty, "cttz", &[mask, &Type::scalar(1).splat(0)])
    }

    /// Calls a function that is never inlined, which keeps a kernel's code small and quick to
    /// compile. `purpose` and the types tell it from others; `write` writes it on first use.
    pub(super) fn helper(
        &mut self,
        purpose: &str,
        arguments: &[Value],
        result: Option<Type>,
        write: impl FnOnce(&mut Writer<'_>, &[Value]) -> Option<Value>,
    ) -> Option<Value> {
        let returns = result.map_or("void".into(), |ty| ty.to_string());
        let key = format!("{purpose} {returns} {}", list(arguments.iter().map(|it| it.ty)));
        let count = self.library.helpers.len();
        let number = *self.library.helpers.entry(key).or_insert(count);
        if number == count {
            let param = |(at, it): (usize, &Value)| Value { ty: it.ty, name: format!("%p{at}") };
            let params = Vec::from_iter(arguments.iter().enumerate().map(param));
            let mut writer = Writer::new(self.library);
            let returned = write(&mut writer, &params).map_or("void".into(), |it| it.to_string());
            writer.line(format_args!("ret {returned}"));
            writer.finish(format_args!(
                "fastcc {returns} @helper{number}({}) noinline",
                list(&params)
            ));
        }
        let call = format!("call fastcc {returns} @helper{number}({})", list(arguments));
        match result {
            Some(ty) => Some(self.value(ty, call)),
            None => {
                self.line(call);
                None
            }
        }
    }

    /// A helper that has a result.
    pub(super) fn function(
        &mut self,
        purpose: &str,
        arguments: &[Value],
        result: Type,
        write: impl FnOnce(&mut Writer<'_>, &[Value]) -> Value,
    ) -> Value {
        let result =
            self.helper(purpose, arguments, Some(result), |out, params| Some(write(out, params)));
        result.expect("it has a result")
    }

    /// Puts a vector in a slot, for its elements to be read one by one. It is stored 32 bytes at a time,
    /// since a read from the upper half of a wider store stalls on Intel's processors.
    pub(super) fn spill(&mut self, value: &Value) -> Slot {
        // Bits in memory would be packed.
        let value = self.resize(value, value.ty.bits.max(8));
        let count = (256 / value.ty.bits).min(value.ty.count);
        let slot = Slot { ty: value.ty, name: format!("%{}", self.name()), is_pinned: true };
        _ = writeln!(self.prologue, "  {} = alloca {}, align 64", slot.name, slot.ty);
        let start = self.address_of(&slot);
        for first in (0..value.ty.count).step_by(count as usize) {
            let part = self.pick(&value, count, |at| first + at);
            let address = self.with("add", &start, (first * value.ty.bits / 8).into());
            let pointer = self.pointer(&address, part.ty);
            self.line(format_args!("store volatile {part}, {pointer}, align 1"));
        }
        slot
    }

    /// Runs `body` for each bit of a mask that isn't empty, with its number and with a mask of it alone.
    pub(super) fn each_bit(&mut self, mask: &Value, body: impl FnOnce(&mut Self, &Value, &Value)) {
        let (left, again) = (self.slot(mask.ty), self.name());
        self.set(&left, mask);
        self.fall_into(&again);
        let remaining = self.get(&left);
        let (number, less) = (self.first_lane(&remaining), self.with("sub", &remaining, 1));
        let rest = self.binary("and", &remaining, &less);
        let bit = self.binary("xor", &remaining, &rest);
        body(self, &number, &bit);
        self.set(&left, &rest);
        let goes_on = self.compare("ne", &rest, &rest.like(0));
        self.jump_if(&goes_on, &again);
    }

    /// Runs `body` for each lane of a mask that isn't empty, on that lane's part of each input. The
    /// parts of the result that belong to other lanes are zero.
    pub(super) fn each_lane(
        &mut self,
        mask: &Value,
        inputs: &[Value],
        result: Option<Type>,
        body: impl FnOnce(&mut Self, &[Value]) -> Option<Value>,
    ) -> Option<Value> {
        let spilled = Vec::from_iter(inputs.iter().map(|input| self.spill(input)));
        let output = result.map(|ty| self.slot(ty));
        self.each_bit(mask, |out, lane, _| {
            let part_of = |out: &mut Self, Slot { ty, name, .. }: &Slot| {
                let (element, part) =
                    (Type::scalar(ty.bits), Type { count: ty.count / mask.ty.bits, ..*ty });
                let first = out.named(format_args!("bitcast {ty}* {name} to {element}*"));
                let at = out.with("mul", lane, part.count.into());
                let start =
                    out.named(format_args!("getelementptr {element}, {element}* {first}, {at}"));
                (part, out.named(format_args!("bitcast {element}* {start} to {part}*")))
            };
            let read = |(slot, input): (&Slot, &Value)| {
                let (ty, pointer) = part_of(out, slot);
                let value = out.value(ty, format_args!("load {ty}, {ty}* {pointer}, align 1"));
                out.resize(&value, input.ty.bits)
            };
            let parts = Vec::from_iter(spilled.iter().zip(inputs).map(read));
            if let (Some(value), Some(output)) = (body(out, &parts), &output) {
                let (ty, pointer) = part_of(out, output);
                out.line(format_args!("store {value}, {ty}* {pointer}, align 1"));
            }
        });
        output.map(|slot| self.get(&slot))
    }
}
