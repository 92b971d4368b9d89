//! Loads, stores, atomics and fences.
//!
//! An access whose addresses are known to be equal or evenly spaced is a few instructions in line.
//! Any other is `scattered`.

use super::Emitter;
use super::llvm::{Operand, Type, Value, Writer};
use super::registers::Held;
use crate::ir::{self, Atomic, Function, Instruction, Op, Scope, Window};
use std::collections::HashMap;

/// Lanes that are up to so many elements apart are reached as one wide vector with gaps.
const MAX_SPACING: u32 = 4;

impl Emitter<'_> {
    pub(super) fn access(&mut self, instruction: &Instruction, mask: &Value) -> Vec<Held> {
        let Instruction { op, results, operands, .. } = instruction;
        let is_volatile = matches!(
            op,
            Op::Load { is_volatile: true, .. }
                | Op::Store { is_volatile: true, .. }
                | Op::Atomic { .. }
        );
        // A block's warps share one system thread, so only the compiler could reorder for them.
        let hold_back =
            |out: &mut Writer<'_>| out.line("fence syncscope(\"singlethread\") seq_cst");
        self.tell(instruction, mask);
        is_volatile.then(|| hold_back(&mut self.out));
        if let Op::Load { window: None, .. } | Op::Store { window: None, .. } = op {
            self.prefetch(operands[0]);
        }
        let mut values = Vec::new();
        match op {
            Op::Load { window, .. } => {
                let each = Type { count: results.len() as u32, bits: results[0].bits };
                values = self.load(operands[0], each, *window == Some(Window::Params), mask);
            }
            Op::Store { .. } if self.program.is_checked => {}
            Op::Store { .. } => self.store(operands[0], &operands[1..], mask),
            Op::Atomic { window, change, .. } => {
                let mut inputs = Vec::from_iter(operands.iter().map(|&it| self.read_vector(it)));
                inputs.push(mask.clone());
                let is_private = matches!(window, Some(Window::Shared | Window::Local));
                values.push(self.out.atomic(change, is_private, &inputs));
            }
            Op::Fence(Scope::Device | Scope::System) => self.out.line("fence seq_cst"),
            _ => hold_back(&mut self.out),
        }
        is_volatile.then(|| hold_back(&mut self.out));
        values.into_iter().map(|value| Held::flat(value, self.layout)).collect()
    }

    /// `each` is what one lane reads. Returns a value for each element of that.
    fn load(
        &mut self,
        address: ir::Value,
        each: Type,
        is_constant: bool,
        mask: &Value,
    ) -> Vec<Value> {
        let (address, lanes) = (self.read(address), self.layout.lanes);
        let all = if address.shape.is_flat() && address.shape.group > 1 {
            self.load_flat(&address, each, is_constant, mask)
        } else {
            let slot = self.out.slot(Type { count: lanes * each.count, ..each });
            self.spaced_or_not(
                &address,
                each,
                mask,
                |this, spacing, runs| {
                    let read = |run| {
                        let group = address.shape.group;
                        let wide = this.out.load_run(Type { count: group * spacing, ..each }, run);
                        this.out.pick(&wide, group * each.count, |at| {
                            at / each.count * spacing + at % each.count
                        })
                    };
                    let parts = Vec::from_iter(runs.iter().map(read));
                    let all = this.out.concatenate(&parts);
                    this.out.set(&slot, &all);
                },
                |this, addresses| {
                    let all = this.out.gather(addresses, each, mask, this.has_masks);
                    this.out.set(&slot, &all);
                },
            );
            self.out.get(&slot)
        };
        let count = all.ty.count / each.count;
        (0..each.count)
            .map(|element| self.out.pick(&all, count, |at| at * each.count + element))
            .collect()
    }

    /// Reads once for each group. One that has no lane there reads the fiber's own state instead.
    fn load_flat(&mut self, address: &Held, each: Type, is_constant: bool, mask: &Value) -> Value {
        let (group, groups) = (address.shape.group, address.bases.ty.count);
        let read = |number: u32| {
            let mut start = self.out.pick(&address.bases, 1, |_| number);
            if groups > 1 {
                let own = self.out.with("and", mask, ir::ones(group) << (number * group));
                let is_idle = self.out.is_zero(&own);
                start = self.out.select(&is_idle, &super::runtime::warp(), &start);
            }
            self.out.load(each, &start, is_constant && groups == 1)
        };
        let parts = Vec::from_iter((0..groups).map(read));
        self.out.concatenate(&parts)
    }

    fn store(&mut self, address: ir::Value, values: &[ir::Value], mask: &Value) {
        let address = self.read(address);
        let each = Type { count: values.len() as u32, bits: values[0].bits() };
        if address.shape.is_uniform(self.layout) {
            let values = Vec::from_iter(values.iter().map(|&it| self.read_one(it, mask)));
            let all = self.out.concatenate(&values);
            return self.out.store(&all, &address.bases);
        }
        let all = self.lane_after_lane(values);
        self.spaced_or_not(
            &address,
            each,
            mask,
            |this, spacing, runs| {
                let group = address.shape.group;
                for (run, number) in runs.iter().zip(0..) {
                    let source = |at: u32| {
                        (number * group + at / spacing) * each.count
                            + (at % spacing).min(each.count - 1)
                    };
                    let wide = this.out.pick(&all, group * spacing, source);
                    this.out.store_run(&wide, run);
                }
            },
            |this, addresses| this.out.scatter(addresses, &all, mask, this.has_masks),
        );
    }

    /// One vector with all of the first lane's values, then all of the second's, and so on.
    pub(super) fn lane_after_lane(&mut self, values: &[ir::Value]) -> Value {
        let (count, lanes) = (values.len() as u32, self.layout.lanes);
        let vectors = Vec::from_iter(values.iter().map(|&it| self.read_vector(it)));
        let by_element = self.out.concatenate(&vectors);
        self.out.pick(&by_element, count * lanes, |at| at % count * lanes + at / count)
    }

    /// Has `spaced` write the access for addresses that are so many elements apart, if they may be,
    /// and `any` write it for all others.
    fn spaced_or_not(
        &mut self,
        address: &Held,
        each: Type,
        mask: &Value,
        spaced: impl FnOnce(&mut Self, u32, &[Run]),
        any: impl FnOnce(&mut Self, &Value),
    ) {
        let (shape, element) = (address.shape, i64::from(each.bits / 8));
        let most = if self.has_masks { each.count.max(MAX_SPACING) } else { each.count };
        let spacing = u32::try_from(shape.stride / element).ok();
        let spacing =
            spacing.filter(|it| shape.stride % element == 0 && (each.count..=most).contains(it));
        let (otherwise, after) = (self.out.name(), self.out.name());
        if let Some(spacing) = spacing {
            if let Some(fits) = &address.fits {
                let wraps = self.out.compare("ult", fits, &fits.like((shape.group - 1).into()));
                let is_even = self.out.is_none(&wraps);
                self.out.expect(&is_even, &otherwise);
            }
            if !self.has_masks {
                let is_full = self.out.compare("eq", mask, &mask.like(u64::MAX));
                self.out.expect(&is_full, &otherwise);
            }
            let runs = Vec::from_iter(
                (0..address.bases.ty.count)
                    .map(|it| self.run(address, it, (each.count, spacing), mask)),
            );
            spaced(self, spacing, &runs);
            if self.has_masks && address.fits.is_none() {
                return;
            }
            self.out.jump(&after);
            self.out.label(&otherwise);
        }
        let addresses = match (&address.fits, spacing) {
            // This is hardly ever run, and in line it would be most of a kernel's code.
            (Some(fits), Some(_)) => {
                let (inputs, ty) = ([address.bases.clone(), fits.clone()], self.vector(64));
                self.out.function(&format!("{shape:?}"), &inputs, ty, |out, params| {
                    let held =
                        Held { shape, bases: params[0].clone(), fits: Some(params[1].clone()) };
                    out.sample(&held, 1)
                })
            }
            _ => self.out.sample(address, 1),
        };
        any(self, &addresses);
        if spacing.is_some() {
            self.out.fall_into(&after);
        }
    }

    /// The memory of one group, whose lanes each have `used` elements out of every `spacing`.
    fn run(
        &mut self,
        address: &Held,
        number: u32,
        (used, spacing): (u32, u32),
        mask: &Value,
    ) -> Run {
        let (group, start) = (address.shape.group, self.out.pick(&address.bases, 1, |_| number));
        let mask = self.has_masks.then(|| {
            let lanes = self.out.spread(mask);
            let wide = self.out.pick(&lanes, group * spacing, |at| number * group + at / spacing);
            self.out.binary("and", &wide, &wide.ty.constant(|at| (at % spacing < used).into()))
        });
        Run { start, mask }
    }
}

/// Consecutive elements in memory, and which of them an access is to, unless it is to all.
pub(super) struct Run {
    pub(super) start: Value,
    pub(super) mask: Option<Value>,
}

/// The least type that holds this one and fills whole vector registers.
fn padded(ty: Type) -> Type {
    Type { count: ty.count.next_power_of_two().max(128 / ty.bits), ..ty }
}

impl Writer<'_> {
    fn masked_access(
        &mut self,
        what: &str,
        ty: Type,
        run: &Run,
        mask: &Value,
    ) -> (String, [Operand; 3]) {
        // Where LLVM 19 pads a mask itself, it may drop the instruction that clears the new bits. It can't
        // see through a pinned slot.
        let mut mask = mask.clone();
        if mask.ty.count < ty.count {
            let (bits, slot) =
                (self.gather_bits(&mask), self.slot_pinned_if(true, Type::scalar(ty.count)));
            let bits = self.resize(&bits, ty.count);
            self.set(&slot, &bits);
            let bits = self.get(&slot);
            mask = self.spread(&bits);
        }
        let (pointer, alignment) = (self.pointer(&run.start, ty), Type::scalar(32).splat(1));
        (
            format!("llvm.masked.{what}.{0}.p0{0}", ty.suffix('i')),
            [pointer, (&alignment).into(), (&mask).into()],
        )
    }

    pub(super) fn load_run(&mut self, ty: Type, run: &Run) -> Value {
        let Some(mask) = &run.mask else { return self.load(ty, &run.start, false) };
        let wide = padded(ty);
        let (name, arguments) = self.masked_access("load", wide, run, mask);
        let call =
            self.call_text(wide, &name, &[&arguments[..], &[(&wide.splat(0)).into()]].concat());
        let all = self.value(wide, call);
        self.pick(&all, ty.count, |at| at)
    }

    pub(super) fn store_run(&mut self, value: &Value, run: &Run) {
        let Some(mask) = &run.mask else { return self.store(value, &run.start) };
        let value = &self.pick(value, padded(value.ty).count, |at| at % value.ty.count);
        let (name, arguments) = self.masked_access("store", value.ty, run, mask);
        let call = self.call_text("void", &name, &[&[value.into()], &arguments[..]].concat());
        self.line(call);
    }

    /// `inputs` are the addresses, the operands and the mask. No other system thread can reach memory
    /// that `is_private`.
    fn atomic(&mut self, change: &Atomic, is_private: bool, inputs: &[Value]) -> Value {
        let purpose = match change {
            Atomic::Update(function) => format!("{function} {is_private}"),
            _ => format!("{change:?} {is_private}"),
        };
        self.function(&purpose, inputs, inputs[1].ty, |out, params| {
            let (mask, inputs) = params.split_last().expect("there is a mask");
            let one = |out: &mut Writer<'_>, it: &[Value]| {
                Some(out.atomic_in_lane(change, is_private, &it[0], &it[1..]))
            };
            out.each_lane(mask, inputs, Some(inputs[1].ty), one).expect("it has a result")
        })
    }

    fn atomic_in_lane(
        &mut self,
        change: &Atomic,
        is_private: bool,
        address: &Value,
        operands: &[Value],
    ) -> Value {
        let ty = operands[0].ty;
        let signed =
            |name: &str, sign| format!("{}{name}", if sign == ir::Sign::Signed { "" } else { "u" });
        let (name, op) = match *change {
            Atomic::Add => ("add".into(), Op::Add),
            Atomic::And => ("and".into(), Op::And),
            Atomic::Or => ("or".into(), Op::Or),
            Atomic::Xor => ("xor".into(), Op::Xor),
            Atomic::Min(sign) => (signed("min", sign), Op::Min(sign)),
            Atomic::Max(sign) => (signed("max", sign), Op::Max(sign)),
            Atomic::Exchange | Atomic::Update(_) => ("xchg".into(), Op::Copy),
            Atomic::AddFloats | Atomic::CompareAndSwap => unreachable!("only AMD has {change:?}"),
        };
        let changed = |out: &mut Self, old: &Value| match change {
            Atomic::Update(function) => {
                out.inlined(function, &[std::slice::from_ref(old), operands].concat())
            }
            _ => out.arithmetic(&op, &[operands[0].clone(), old.clone()], ty.bits),
        };
        if is_private {
            let old = self.load(ty, address, false);
            let new = changed(self, &old);
            self.store(&new, address);
            return old;
        }
        let (pointer, bytes) = (self.pointer(address, ty), ty.bits / 8);
        if !matches!(change, Atomic::Update(_)) {
            return self
                .value(ty, format_args!("atomicrmw {name} {pointer}, {} monotonic", operands[0]));
        }
        let (again, done) = (self.name(), self.name());
        self.fall_into(&again);
        let old =
            self.value(ty, format_args!("load atomic {ty}, {pointer} monotonic, align {bytes}"));
        let new = changed(self, &old);
        // A lane that spins on a lock then only reads.
        let is_same = self.compare("eq", &old, &new);
        self.jump_if(&is_same, &done);
        let outcome =
            self.named(format_args!("cmpxchg {pointer}, {old}, {new} monotonic monotonic"));
        let is_done =
            self.value(Type::scalar(1), format_args!("extractvalue {{ {ty}, i1 }} {outcome}, 1"));
        self.line(format_args!("br {is_done}, label %{done}, label %{again}"));
        self.label(&done);
        old
    }

    /// The result of a function that is one block of pure operations, for one lane.
    fn inlined(&mut self, function: &Function, arguments: &[Value]) -> Value {
        let mut values: HashMap<_, _> =
            function.params.iter().zip(arguments.iter().cloned()).collect();
        for Instruction { op, results, operands, .. } in function.instructions() {
            let value = |operand: &ir::Value| match operand {
                ir::Value::Register(register) => values[register].clone(),
                &ir::Value::Constant { bits, value } => Type::scalar(bits).splat(value),
            };
            let result =
                self.arithmetic(op, &Vec::from_iter(operands.iter().map(value)), results[0].bits);
            values.insert(&results[0], result);
        }
        values[&function.results[0]].clone()
    }
}
