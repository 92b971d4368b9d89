//! Keeps each register in as few numbers as its shape allows.

use super::Emitter;
use super::llvm::{Slot, Type, Value, Writer};
use crate::analysis::{Layout, Shape};
use crate::ir::{self, Instruction, Op, Register, Sign};

/// A value of every lane.
#[derive(Clone)]
pub(super) struct Held {
    pub(super) shape: Shape,
    /// One for each group.
    pub(super) bases: Value,
    /// If the shape has a jump: for each group, how many lanes after its first come before that.
    pub(super) fits: Option<Value>,
}

impl Held {
    /// One value for each of so many equal groups as there are elements.
    pub(super) fn flat(bases: Value, layout: Layout) -> Self {
        Self { shape: Shape::flat(layout.lanes / bases.ty.count), bases, fits: None }
    }
}

#[derive(Clone)]
pub(super) struct Slots {
    bases: Slot,
    fits: Option<Slot>,
}

impl Emitter<'_> {
    fn type_of(&self, shape: Shape, bits: u32) -> Type {
        Type { count: self.layout.lanes / shape.group, bits }
    }

    /// The type of a whole vector.
    pub(super) fn vector(&self, bits: u32) -> Type {
        Type { count: self.layout.lanes, bits }
    }

    pub(super) fn mask_type(&self) -> Type {
        Type::scalar(self.layout.lanes)
    }

    fn slots(&mut self, register: Register) -> Slots {
        let shape = self.analysis.shape(register);
        let (ty, out) = (self.type_of(shape, register.bits), &mut self.out);
        let is_pinned =
            self.analysis.is_tangled() && self.analysis.is_loosely_written[register.number];
        let make = || Slots {
            bases: out.slot_pinned_if(is_pinned, ty),
            fits: (shape.jump != 0).then(|| out.slot_pinned_if(is_pinned, ty.with_bits(32))),
        };
        self.slots.entry(register.number).or_insert_with(make).clone()
    }

    /// Forgets what the last warp left, or LLVM would have to keep all of it until the next.
    pub(super) fn clear_registers(&mut self) {
        let mut all = Vec::from_iter(self.slots.iter().filter(|(_, it)| !it.bases.is_pinned));
        all.sort_unstable_by_key(|(number, _)| **number);
        for (_, Slots { bases, fits }) in all {
            fits.iter().chain([bases]).for_each(|slot| self.out.clear(slot));
        }
    }

    pub(super) fn read(&mut self, value: ir::Value) -> Held {
        let shape = self.analysis.shape(value);
        let register = match value {
            ir::Value::Constant { bits, value } => {
                return Held { shape, bases: Type::scalar(bits).splat(value), fits: None };
            }
            ir::Value::Register(register) => register,
        };
        if let Some(held) = self.current.get(&register.number) {
            return held.clone();
        }
        let Slots { bases, fits } = self.slots(register);
        Held { shape, bases: self.out.get(&bases), fits: fits.map(|slot| self.out.get(&slot)) }
    }

    pub(super) fn read_sample(&mut self, value: ir::Value, group: u32) -> Value {
        if let ir::Value::Constant { bits, value } = value {
            return Type { count: self.layout.lanes / group, bits }.splat(value);
        }
        let held = self.read(value);
        self.out.sample(&held, group)
    }

    /// Every lane's value.
    pub(super) fn read_vector(&mut self, value: ir::Value) -> Value {
        self.read_sample(value, 1)
    }

    /// The value in one of the lanes of a mask.
    pub(super) fn read_one(&mut self, value: ir::Value, mask: &Value) -> Value {
        if self.analysis.shape(value).is_uniform(self.layout) {
            return self.read(value).bases;
        }
        let (all, lane) = (self.read_vector(value), self.out.first_lane(mask));
        self.out.element(&all, &lane)
    }

    /// Writes a register: in every lane, or with a mask only in those.
    pub(super) fn write(&mut self, register: Register, held: &Held, mask: Option<&Value>) {
        let shape = self.analysis.shape(register);
        let mut bases = self.out.sample(held, shape.group);
        if let Some(mask) = mask {
            let (old, is_new) = (self.read(register.into()).bases, self.out.spread(mask));
            bases = self.out.select(&is_new, &bases, &old);
        }
        let never = || bases.ty.with_bits(32).splat(u32::MAX.into());
        let fits = (shape.jump != 0).then(|| held.fits.clone().unwrap_or_else(never));
        if self.analysis.crosses_blocks(register) || mask.is_some() {
            let slots = self.slots(register);
            self.out.set(&slots.bases, &bases);
            slots.fits.iter().zip(&fits).for_each(|(slot, fits)| self.out.set(slot, fits));
        }
        self.current.insert(register.number, Held { shape, bases, fits });
    }

    /// A pure operation's result, in the shape of the register that gets it.
    pub(super) fn pure(&mut self, instruction: &Instruction) -> Held {
        let Instruction { op, results, operands, .. } = instruction;
        let shape = self.analysis.shape(results[0]);
        let inputs = Vec::from_iter(operands.iter().map(|&it| self.read_sample(it, shape.group)));
        let bases = self.out.arithmetic(op, &inputs, results[0].bits);
        let fits = match *op {
            // The register may have its jump from another write.
            _ if shape.jump == 0 || self.analysis.result_shape(instruction).jump == 0 => None,
            Op::Resize(sign) if inputs[0].ty.bits == 32 => {
                let last = if sign == Sign::Signed { i32::MAX as u32 } else { u32::MAX };
                let room = self.out.binary("sub", &inputs[0].like(last.into()), &inputs[0]);
                Some(self.out.with("udiv", &room, shape.stride as u64))
            }
            _ => operands.iter().find_map(|&it| self.read(it).fits),
        };
        Held { shape, bases, fits }
    }
}

impl Writer<'_> {
    /// The values of every `group`th lane. Its own groups are no smaller.
    pub(super) fn sample(&mut self, held: &Held, group: u32) -> Value {
        let (count, shape) = (held.bases.ty.count * held.shape.group / group, held.shape);
        if group == shape.group {
            return held.bases.clone();
        }
        // A condition for each of two rows is two halves of a mask, which takes no shuffle.
        if held.bases.ty == (Type { count: 2, bits: 1 }) && shape.is_flat() && count >= 32 {
            let ty = Type::scalar(count);
            let [low, high] = [0, 1].map(|at| {
                let holds = self.pick(&held.bases, 1, |_| at);
                self.select(
                    &holds,
                    &ty.splat(ir::ones(count / 2) << (at * count / 2)),
                    &ty.splat(0),
                )
            });
            let mask = self.binary("or", &low, &high);
            return self.spread(&mask);
        }
        let (own_group, place) =
            (|at| at * group / shape.group, |at| u64::from(at * group % shape.group));
        let mut values = self.pick(&held.bases, count, own_group);
        if shape.stride != 0 {
            let steps = values.ty.constant(|at| place(at).wrapping_mul(shape.stride as u64));
            values = self.binary("add", &values, &steps);
        }
        if let Some(fits) = &held.fits {
            let fits = self.pick(fits, count, own_group);
            let has_wrapped = self.compare("ugt", &fits.ty.constant(place), &fits);
            let error = self.select(&has_wrapped, &values.like(shape.jump as u64), &values.like(0));
            values = self.binary("add", &values, &error);
        }
        values
    }
}
