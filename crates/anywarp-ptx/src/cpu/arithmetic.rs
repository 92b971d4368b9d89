//! The pure operations, on scalars or on vectors of any length.

use super::llvm::{Operand, Type, Value, Writer};
use crate::ir::{FloatOp, Op, Rounding, Sign};

/// LLVM's name for each set of a comparison's outcomes.
const COMPARISONS: [&str; 16] = [
    "false", "olt", "oeq", "ole", "ogt", "one", "oge", "ord", "uno", "ult", "ueq", "ule", "ugt",
    "une", "uge", "true",
];

/// The letter with which LLVM tells a signed operation from an unsigned one.
pub(super) fn letter(sign: Sign) -> char {
    if sign == Sign::Signed { 's' } else { 'u' }
}

impl Writer<'_> {
    /// The result's elements have so many bits.
    pub(super) fn arithmetic(&mut self, op: &Op, operands: &[Value], bits: u32) -> Value {
        let (a, b) = (&operands[0], &operands[operands.len() - 1]);
        let to = a.ty.with_bits(bits);
        match *op {
            Op::Add => self.binary("add", a, b),
            Op::Sub => self.binary("sub", a, b),
            Op::Mul => self.binary("mul", a, b),
            Op::Div(sign) => self.divide(sign, a, b),
            Op::And => self.binary("and", a, b),
            Op::Or => self.binary("or", a, b),
            Op::Xor => self.binary("xor", a, b),
            Op::ShiftLeft => self.shift("shl", a, b),
            Op::ShiftRight(sign) => {
                self.shift(if sign == Sign::Signed { "ashr" } else { "lshr" }, a, b)
            }
            Op::Min(sign) => self.intrinsic(to, &format!("{}min", letter(sign)), &[a, b]),
            Op::Max(sign) => self.intrinsic(to, &format!("{}max", letter(sign)), &[a, b]),
            Op::Equal => self.compare("eq", a, b),
            Op::Less(sign) => self.compare(&format!("{}lt", letter(sign)), a, b),
            Op::Select => self.select(a, &operands[1], b),
            Op::Resize(Sign::Signed) | Op::ExtendOffset if bits > a.ty.bits => {
                self.cast("sext", a, to)
            }
            Op::Copy | Op::Resize(_) => self.resize(a, bits),
            Op::CountOnes => self.intrinsic(to, "ctpop", &[a]),
            Op::LeadingZeros => self.intrinsic(to, "ctlz", &[a, &Type::scalar(1).splat(0)]),
            Op::ReverseBits => self.intrinsic(to, "bitreverse", &[a]),
            Op::Float(op @ (FloatOp::Min | FloatOp::Max), _) => self.min_or_max(op, a, b),
            Op::Float(op @ FloatOp::Whole, rounding)
            | Op::Float(op, rounding @ Rounding::Nearest) => {
                self.float_arithmetic(op, rounding, operands, to)
            }
            Op::Float(op, rounding) => self.directed(op, rounding, operands, to),
            Op::CompareFloats(outcomes) => {
                self.compare_floats(COMPARISONS[usize::from(outcomes)], a, b)
            }
            Op::ToInteger(sign) => {
                let a = self.float(a);
                self.value(to, format_args!("fpto{}i {a} to {to}", letter(sign)))
            }
            Op::FromInteger(sign) => {
                let a = &if (a.ty.bits, bits) == (64, 32) {
                    self.fit_double(sign, a)
                } else {
                    a.clone()
                };
                self.bits_of(to, format_args!("{}itofp {a} to {}", letter(sign), to.float()))
            }
            Op::CanonicalNan => {
                let is_nan = self.compare_floats("uno", a, a);
                self.select(&is_nan, &a.like(i32::MAX as u64), a)
            }
            _ => unreachable!("{op:?} is no arithmetic"),
        }
    }

    /// For Arm, LLVM makes a float of 64 bits by way of a double. So that only the second step rounds, a
    /// large number's last bits become one sign of whether any is set.
    fn fit_double(&mut self, sign: Sign, number: &Value) -> Value {
        let last = self.with("and", number, 0x7ff);
        let carried = self.with("add", &last, 0x7ff);
        let marked = self.binary("or", number, &carried);
        let cut = self.with("and", &marked, !0x7ff);
        let least = if sign == Sign::Signed { 1 << 53 } else { 0 };
        let above_least = self.with("add", number, least);
        let is_small = self.compare("ult", &above_least, &number.like(least + (1 << 53)));
        self.select(&is_small, number, &cut)
    }

    fn shift(&mut self, op: &str, value: &Value, amount: &Value) -> Value {
        let amount = self.with("and", amount, (value.ty.bits - 1).into());
        self.binary(op, value, &amount)
    }

    /// Processors divide no vectors of integers. A quotient of 32 bits is exact in doubles, and most
    /// numbers of 64 bits are that small.
    fn divide(&mut self, sign: Sign, a: &Value, b: &Value) -> Value {
        let native = format!("{}div", letter(sign));
        if a.ty.count <= 2 || !b.name.starts_with('%') {
            return self.binary(&native, a, b);
        }
        if a.ty.bits <= 32 {
            let doubles = [a, b]
                .map(|it| self.arithmetic(&Op::FromInteger(sign), std::slice::from_ref(it), 64));
            let quotient =
                self.float_arithmetic(FloatOp::Div, Rounding::Nearest, &doubles, doubles[0].ty);
            return self.arithmetic(&Op::ToInteger(sign), &[quotient], a.ty.bits);
        }
        self.function(&native, &[a.clone(), b.clone()], a.ty, |out, operands| {
            let (both, large) = (out.binary("or", &operands[0], &operands[1]), out.name());
            let all = out.intrinsic(Type::scalar(64), "vector.reduce.or", &[&both]);
            let are_small = out.compare("ule", &all, &all.like(i32::MAX as u64));
            out.expect(&are_small, &large);
            let [a, b] = [0, 1].map(|at| out.resize(&operands[at], 32));
            let quotient = out.divide(Sign::Signed, &a, &b);
            let quotient = out.resize(&quotient, 64);
            out.line(format_args!("ret {quotient}"));
            out.label(&large);
            let every = Type::scalar(both.ty.count).splat(u64::MAX);
            let each =
                |out: &mut Writer<'_>, it: &[Value]| Some(out.binary(&native, &it[0], &it[1]));
            out.each_lane(&every, operands, Some(both.ty), each).expect("it has a result")
        })
    }

    fn compare_floats(&mut self, how: &str, a: &Value, b: &Value) -> Value {
        let (x, y) = (self.float(a), self.float(b));
        self.value(a.ty.with_bits(1), format_args!("fcmp {how} {x}, {}", y.name))
    }

    /// LLVM's own leave the order of the two zeros open. Equal values get their signs combined.
    fn min_or_max(&mut self, op: FloatOp, a: &Value, b: &Value) -> Value {
        let (beats, combine) = if op == FloatOp::Min { ("olt", "or") } else { ("ogt", "and") };
        let [wins, is_equal, is_nan] =
            [(beats, a), ("oeq", a), ("uno", b)].map(|(how, it)| self.compare_floats(how, it, b));
        let (is_first, combined) = (self.binary("or", &wins, &is_nan), self.binary(combine, a, b));
        let chosen = self.select(&is_first, a, b);
        self.select(&is_equal, &combined, &chosen)
    }

    /// Only `Whole` heeds the rounding here; the others round as the processor is set to.
    fn float_arithmetic(
        &mut self,
        op: FloatOp,
        rounding: Rounding,
        operands: &[Value],
        to: Type,
    ) -> Value {
        let floats: Vec<Operand> = operands.iter().map(|it| self.float(it)).collect();
        let (a, b) = (&floats[0], &floats[floats.len() - 1].name);
        let mut call =
            |name| self.call_text(to.float(), &format!("llvm.{name}.{}", to.suffix('f')), &floats);
        let text = match (op, rounding) {
            (FloatOp::Add, _) => format!("fadd {a}, {b}"),
            (FloatOp::Sub, _) => format!("fsub {a}, {b}"),
            (FloatOp::Mul, _) => format!("fmul {a}, {b}"),
            (FloatOp::Div, _) => format!("fdiv {a}, {b}"),
            (FloatOp::Convert, _) => {
                format!("{} {a} to {}", if to.bits == 64 { "fpext" } else { "fptrunc" }, to.float())
            }
            (FloatOp::Fma, _) => call("fma"),
            (FloatOp::Sqrt, _) => call("sqrt"),
            (_, Rounding::Nearest) => call("rint"),
            (_, Rounding::Zero) => call("trunc"),
            (_, Rounding::Down) => call("floor"),
            (_, Rounding::Up) => call("ceil"),
        };
        self.bits_of(to, text)
    }

    /// Sets the processor's rounding for one operation. LLVM takes that for constant, so the operands
    /// and the result pass through volatile memory, which keeps the operation between the two changes.
    fn directed(&mut self, op: FloatOp, rounding: Rounding, operands: &[Value], to: Type) -> Value {
        // The numbers are those of C's `FLT_ROUNDS`.
        let set_rounding = |out: &mut Writer<'_>, rounding| {
            let number = [Rounding::Zero, Rounding::Nearest, Rounding::Up]
                .iter()
                .position(|&it| it == rounding);
            let number = Type::scalar(32).splat(number.unwrap_or(3) as u64);
            let call = out.call_text("void", "llvm.set.rounding", &[(&number).into()]);
            out.line(call);
        };
        let pinned = |out: &mut Writer<'_>, value: &Value| {
            let slot = out.slot(value.ty);
            let address = out.address_of(&slot);
            let pointer = out.pointer(&address, value.ty);
            out.line(format_args!("store volatile {value}, {pointer}"));
            out.value(value.ty, format_args!("load volatile {}, {pointer}", value.ty))
        };
        self.function(&format!("{op:?} {rounding:?}"), operands, to, |out, operands| {
            set_rounding(out, rounding);
            let operands = Vec::from_iter(operands.iter().map(|it| pinned(out, it)));
            let result = out.float_arithmetic(op, rounding, &operands, to);
            let result = pinned(out, &result);
            set_rounding(out, Rounding::Nearest);
            result
        })
    }
}
