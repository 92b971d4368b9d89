//! The operations that aren't pure: accesses, calls, services, barriers and exchanges.

use super::expression::{number, real, real_type};
use super::{Writer, declare, list, spell, type_of};
use crate::ir::{Atomic, Exchange, Instruction, Op, Scope, Service, Sign, Value, Window};

/// A pointer in the address space that a window is in.
fn pointer(window: Option<Window>, address: Value, to: &str) -> String {
    let address = spell(address);
    match window {
        None => format!("({to}*){address}"),
        Some(Window::Global) => format!("(global<{to}>*){address}"),
        Some(Window::Module) => format!("(constant<{to}>*){address}"),
        Some(Window::Shared) => format!("shared().at<{to}>({address})"),
        Some(Window::Params) => format!("(constant<{to}>*)(params + u32({address}))"),
        Some(Window::Local) => format!("({to}*)(local + u32({address}))"),
    }
}

/// The type that an access of so many values moves at once.
fn moved(bits: u32, count: usize, is_volatile: bool) -> String {
    let ty = if count == 1 { type_of(bits) } else { format!("words<u{bits}, {count}>") };
    if is_volatile { format!("volatile {ty}") } else { ty }
}

fn integer(sign: Sign, bits: u32) -> String {
    format!("{}{bits}", if sign == Sign::Signed { 's' } else { 'u' })
}

impl Writer<'_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction) {
        let Instruction { op, results, operands, .. } = instruction;
        let all = || operands.iter().copied().map(spell);
        let bits = results.first().map_or(0, |it| it.bits);
        let text = match *op {
            Op::Load { window, is_volatile } => {
                format!(
                    "*{}",
                    pointer(window, operands[0], &moved(bits, results.len(), is_volatile))
                )
            }
            Op::Store { window, is_volatile } => {
                let to = moved(operands[1].bits(), operands.len() - 1, is_volatile);
                format!("*{} = {{{}}}", pointer(window, operands[0], &to), list(all().skip(1)))
            }
            Op::Atomic { window, ref change, scope } => {
                self.atomic(window, change, scope, operands, bits)
            }
            Op::Fence(Scope::Block) => "__threadfence_block()".into(),
            Op::Fence(Scope::Device) => "__threadfence()".into(),
            Op::Fence(Scope::System) => "__threadfence_system()".into(),
            Op::Call(callee) => format!("f{callee}({})", list(all().chain(["local".into()]))),
            Op::Library { ref name, signature } => library(name, signature, operands),
            Op::Service(service) => format!("{}({})", function_for(service), list(all())),
            Op::ActiveLanes { .. } => "ballot(true)".into(),
            Op::Permute => format!("permute({})", list(all())),
            Op::Exchange(kind) => exchange(kind, operands),
            Op::Barrier { .. } => {
                let (count, vote) = (spell(operands[1]), spell(operands[2]));
                match results.is_empty() {
                    true => format!("(require_whole_block({count}), __syncthreads())"),
                    false => format!("(require_whole_block({count}), __syncthreads_count({vote}))"),
                }
            }
            Op::GridBarrier => "grid_sync()".into(),
            _ => self.expression(op, operands, bits),
        };
        match results[..] {
            [] => self.line(format_args!("{text};")),
            [only] if !matches!(op, Op::Call(_)) => {
                self.line(format_args!("{} = {text};", spell(only)))
            }
            _ => {
                let set = |(at, &result)| format!("{} = all[{at}]; ", spell(result));
                let each = String::from_iter(results.iter().enumerate().map(set));
                self.line(format_args!("{{ auto all = {text}; {each}}}"));
            }
        }
    }

    fn atomic(
        &self,
        window: Option<Window>,
        change: &Atomic,
        scope: Scope,
        operands: &[Value],
        bits: u32,
    ) -> String {
        let scope = match scope {
            Scope::Block => "atomic_block",
            Scope::Device => "atomic",
            Scope::System => "atomic_system",
        };
        let (name, sign) = match *change {
            Atomic::Add => ("Add", Sign::Unsigned),
            Atomic::And => ("And", Sign::Unsigned),
            Atomic::Or => ("Or", Sign::Unsigned),
            Atomic::Xor => ("Xor", Sign::Unsigned),
            Atomic::Min(sign) => ("Min", sign),
            Atomic::Max(sign) => ("Max", sign),
            Atomic::Exchange => ("Exch", Sign::Unsigned),
            Atomic::CompareAndSwap => ("CAS", Sign::Unsigned),
            Atomic::AddFloats => {
                let ty = real_type(bits);
                return format!(
                    "bits({scope}::Add(({ty}*){}, {}))",
                    pointer(window, operands[0], ty),
                    real(operands[1])
                );
            }
            Atomic::Update(ref update) => {
                let mut inner = Writer { text: String::new(), ..*self };
                inner.body(update);
                return format!(
                    "update<{scope}>((u{bits}*){}, []({}) -> u{bits} {}, {})",
                    pointer(window, operands[0], &type_of(bits)),
                    list(update.params.iter().copied().map(declare)),
                    inner.text,
                    list(operands[1..].iter().copied().map(spell))
                );
            }
        };
        let ty = integer(sign, bits);
        let values = list(operands[1..].iter().map(|&it| format!("{ty}({})", spell(it))));
        format!("{scope}::{name}(({ty}*){}, {values})", pointer(window, operands[0], &ty))
    }
}

fn library(name: &str, signature: &str, operands: &[Value]) -> String {
    let has_output = name.starts_with("frexp") || name.starts_with("remquo");
    let argument = |(letter, &value): (char, &Value)| match letter {
        'f' => real(value),
        _ if has_output => format!("(int*){}", spell(value)),
        _ => number(value, Sign::Signed),
    };
    let call = format!("::{name}({})", list(signature.chars().skip(1).zip(operands).map(argument)));
    if signature.starts_with('f') { format!("bits({call})") } else { call }
}

fn function_for(service: Service) -> &'static str {
    match service {
        Service::Print => "print",
        Service::Allocate => "allocate",
        Service::Free => "release",
        Service::Clock => "nanoseconds",
        Service::FailedAssertion => "report_assertion",
        Service::Failure => "report",
        // A trap ends each fault's block.
        _ => "ignore",
    }
}

fn exchange(kind: Exchange, operands: &[Value]) -> String {
    let all = list(operands.iter().copied().map(spell));
    let reduced = |sign, combined: &str| {
        let ty = integer(sign, 32);
        format!("warp::reduced<{ty}>({all}, []({ty} a, {ty} b) {{ return {combined}; }})")
    };
    match kind {
        Exchange::Meet => format!("warp::meet({all})"),
        Exchange::Shuffle => format!("shuffle(tested, {all})"),
        Exchange::Ballot => format!("warp::voters({all}).matching"),
        Exchange::Match => format!("warp::peers({all}).matching"),
        Exchange::Sum => reduced(Sign::Unsigned, "a + b"),
        Exchange::Min(sign) => reduced(sign, "a < b ? a : b"),
        Exchange::Max(sign) => reduced(sign, "a > b ? a : b"),
        Exchange::And => reduced(Sign::Unsigned, "a & b"),
        Exchange::Or => reduced(Sign::Unsigned, "a | b"),
        Exchange::Xor => reduced(Sign::Unsigned, "a ^ b"),
    }
}
