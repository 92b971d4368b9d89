//! The pure operations, as expressions on unsigned integers.

use super::{Writer, list, spell, type_of};
use crate::ir::{Approximation, FloatOp, Native, Op, Rounding, Sign, Special, Value, Window};

/// The test for each set of a comparison's outcomes, but for those with an unordered one. Each of those
/// is the opposite of one here.
const COMPARISONS: [&str; 8] = [
    "false",
    "A < B",
    "A == B",
    "A <= B",
    "A > B",
    "__builtin_islessgreater(A, B)",
    "A >= B",
    "!__builtin_isunordered(A, B)",
];

/// The value in at least 32 bits, so that C++ promotes nothing to a signed type.
pub(super) fn number(value: Value, sign: Sign) -> String {
    format!("{}({})", if sign == Sign::Signed { "with_sign" } else { "unsigned_" }, spell(value))
}

pub(super) fn real(value: Value) -> String {
    format!("real({})", spell(value))
}

pub(super) fn real_type(bits: u32) -> &'static str {
    if bits == 64 { "double" } else { "float" }
}

impl Writer<'_> {
    /// The result has so many bits.
    pub(super) fn expression(&self, op: &Op, operands: &[Value], bits: u32) -> String {
        let at = |at: usize, sign| number(operands[at], sign);
        let binary = |sign, operator| format!("{} {operator} {}", at(0, sign), at(1, sign));
        let shift = |sign, operator| {
            format!("{} {operator} ({} & {})", at(0, sign), spell(operands[1]), bits - 1)
        };
        let call = |name: &str| format!("{name}({})", list(operands.iter().copied().map(spell)));
        let unsigned = Sign::Unsigned;
        let text = match *op {
            Op::Copy => return spell(operands[0]),
            Op::Add => binary(unsigned, "+"),
            Op::Sub => binary(unsigned, "-"),
            Op::Mul => binary(unsigned, "*"),
            Op::Div(sign) => binary(sign, "/"),
            Op::And => binary(unsigned, "&"),
            Op::Or => binary(unsigned, "|"),
            Op::Xor => binary(unsigned, "^"),
            Op::ShiftLeft => shift(unsigned, "<<"),
            Op::ShiftRight(sign) => shift(sign, ">>"),
            Op::Min(sign) => format!("__builtin_elementwise_min({})", binary(sign, ",")),
            Op::Max(sign) => format!("__builtin_elementwise_max({})", binary(sign, ",")),
            Op::Equal => binary(unsigned, "=="),
            Op::Less(sign) => binary(sign, "<"),
            Op::Select => call("choose"),
            Op::Resize(sign) => at(0, sign),
            Op::ExtendOffset => at(0, Sign::Signed),
            Op::CountOnes => call("count_ones"),
            Op::LeadingZeros => call("leading_zeros"),
            Op::ReverseBits => call(&format!("__builtin_bitreverse{bits}")),
            Op::Float(op, rounding) => format!("bits({})", float(op, rounding, operands, bits)),
            Op::CompareFloats(outcomes) => {
                let (not, ordered) =
                    if outcomes < 8 { ("", outcomes) } else { ("!", 15 - outcomes) };
                let test = COMPARISONS[usize::from(ordered)].replace('A', &real(operands[0]));
                format!("{not}({})", test.replace('B', &real(operands[1])))
            }
            Op::ToInteger(Sign::Signed) => format!("s{bits}({})", real(operands[0])),
            Op::ToInteger(Sign::Unsigned) => real(operands[0]),
            Op::FromInteger(sign) => format!("bits({}({}))", real_type(bits), at(0, sign)),
            Op::CanonicalNan => call("canonical"),
            Op::Special(special) => self::special(special),
            Op::Native(Native::Variable(ref name)) => {
                format!("&{}", self.variables.identifier(name))
            }
            Op::Native(ref native) => call(&function_for(native, bits)),
            _ => unreachable!("{op:?} is not pure"),
        };
        if bits == 1 { format!("({text}) & 1") } else { format!("{}({text})", type_of(bits)) }
    }
}

fn float(op: FloatOp, rounding: Rounding, operands: &[Value], bits: u32) -> String {
    let reals = Vec::from_iter(operands.iter().copied().map(real));
    let (mode, whole) = match rounding {
        Rounding::Nearest => ("rn", "rint"),
        Rounding::Zero => ("rz", "trunc"),
        Rounding::Down => ("rd", "floor"),
        Rounding::Up => ("ru", "ceil"),
    };
    let (plain, rounded) = (
        |name: &str| {
            format!("__builtin_{name}{}({})", if bits == 32 { "f" } else { "" }, list(&reals))
        },
        |name: &str| format!("{name}({}, rounding::{mode})", list(&reals)),
    );
    match (op, rounding == Rounding::Nearest) {
        (FloatOp::Add, true) => reals.join(" + "),
        (FloatOp::Sub, true) => reals.join(" - "),
        (FloatOp::Mul, true) => reals.join(" * "),
        (FloatOp::Fma, true) => plain("fma"),
        (FloatOp::Add, false) => rounded("sum"),
        (FloatOp::Sub, false) => rounded("difference"),
        (FloatOp::Mul, false) => rounded("product"),
        (FloatOp::Fma, false) => rounded("fused"),
        (FloatOp::Div, _) => rounded("quotient"),
        (FloatOp::Sqrt, _) => rounded("square_root"),
        (FloatOp::Min, _) => plain("fmin"),
        (FloatOp::Max, _) => plain("fmax"),
        (FloatOp::Whole, _) => plain(whole),
        (FloatOp::Convert, _) if bits == 64 => format!("double({})", reals[0]),
        (FloatOp::Convert, _) => rounded("double_to_float"),
    }
}

fn function_for(native: &Native, bits: u32) -> String {
    match *native {
        Native::Half(FloatOp::Convert) => "convert_half".into(),
        Native::Half(op) => {
            let name = match op {
                FloatOp::Add => "add_rn",
                FloatOp::Sub => "sub_rn",
                FloatOp::Mul => "mul_rn",
                FloatOp::Min => "min",
                FloatOp::Max => "max",
                _ => "fma",
            };
            format!("amd::halves::{name}{}", if bits == 32 { "2" } else { "" })
        }
        Native::ComputeUnit => "compute_unit".into(),
        Native::CanonicalHalves => "canonical_halves".into(),
        Native::Dot(left, right) => {
            format!("amd::dot4<{}>", list([left, right].map(|it| it == Sign::Signed)))
        }
        Native::Approximate(Approximation::Exp2) => "approximate_exp2".into(),
        Native::Approximate(Approximation::Log2) => "approximate_log2".into(),
        Native::Approximate(Approximation::ReciprocalRoot) => "approximate_rsqrt".into(),
        Native::Variable(_) => unreachable!("an address is no call"),
    }
}

fn special(special: Special) -> String {
    let along = |name: &str, axis: usize| format!("::{name}.{}", ["x", "y", "z"][axis]);
    match special {
        Special::Thread(axis) => along("threadIdx", axis),
        Special::BlockSize(axis) => along("blockDim", axis),
        Special::Block(axis) => along("blockIdx", axis),
        Special::GridSize(axis) => along("gridDim", axis),
        Special::Lane => "lane_id()".into(),
        Special::Warp => "wave_id()".into(),
        Special::DynamicSharedBytes => "dynamic_shared_bytes()".into(),
        Special::DynamicSharedStart => "shared().dynamic_offset()".into(),
        Special::Start(Window::Shared) => "shared().start()".into(),
        Special::Start(Window::Params) => "(char*)params".into(),
        Special::Start(Window::Local) => "local".into(),
        Special::Start(Window::Global | Window::Module) => "0".into(),
        Special::LocalBytes => unreachable!("it has become a constant"),
    }
}
