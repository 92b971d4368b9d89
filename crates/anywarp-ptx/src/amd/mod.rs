//! Writes programs as HIP C++, in which a lane runs each thread.
//!
//! A register is a variable, and a block a label. ROCm's compiler does the rest, so the text works under
//! every version of it, and can share a unit with native kernels. It counts on the device header
//! `anywarp/amd/translated.h`, whose barriers, exchanges and math functions are the native route's.

mod effects;
mod expression;
mod variables;

use crate::ir::{End, Function, Op, Program, Register, Special, Value, Window, verify};
use crate::{Kernel, Module, too_large};
use anywarp_hal::{Cause, Error, Result};
use std::collections::BTreeMap;
use std::fmt::{Display, Write as _};
use std::ops::Range;
use variables::Variables;

/// The most local memory that every AMD GPU gives a thread, less some for spills and calls.
const MAX_LOCAL: u32 = 120 * 1024;

/// A module's code for AMD, to which kernels are added one by one.
#[derive(Debug)]
pub struct Unit<'m> {
    module: &'m Module,
    variables: Variables<'m>,
    /// The shared memory that a block can have, in bytes.
    max_shared: u32,
    /// Whether the kernels that are added say which line of their source each operation is from.
    pub has_lines: bool,
    text: String,
    kernels: usize,
}

impl<'m> Unit<'m> {
    /// The module is one [for AMD](Module::for_amd). Unless the unit `exports` its variables, no
    /// symbol has their names.
    pub fn new(module: &'m Module, max_shared: u32, exports: bool) -> Result<Self> {
        let variables = Variables::of(module);
        let text = variables.definitions(exports)?;
        Ok(Self { module, variables, max_shared, has_lines: false, text, kernels: 0 })
    }

    /// Adds the module's kernel with this name, under `symbol`. An error leaves the unit as it was.
    pub fn add(&mut self, name: &str, symbol: &str) -> Result<()> {
        let (kernel, program) = (self.module.kernel(name)?, self.module.program(name)?);
        verify(&program)?;
        for (kind, bytes, limit) in [
            ("shared", program.static_shared, self.max_shared),
            ("local", program.local_bytes, MAX_LOCAL),
        ] {
            if bytes > limit {
                let what = format!(
                    "it has {bytes} bytes of {kind} memory, and this GPU's limit is {limit}"
                );
                return Err(too_large(name, what));
            }
        }
        let reads_params = |op: &Op| {
            matches!(
                op,
                Op::Load { window: Some(Window::Params), .. }
                    | Op::Special(Special::Start(Window::Params))
            )
        };
        if let Some(it) = program.functions[1..]
            .iter()
            .find(|it| it.instructions().any(|it| reads_params(&it.op)))
        {
            let message =
                format!("this device lacks a kernel's parameters in the function `{}`", it.name);
            return Err(Error::new(Cause::Unsupported, message));
        }
        let lines = self.has_lines.then_some(self.module);
        let writer =
            Writer { variables: &self.variables, program: &program, lines, text: String::new() };
        let text = writer.program(&kernel, &parameters(&kernel, name)?, self.kernels, symbol);
        _ = write!(self.text, "namespace kernel{} {{\n{text}}}\n", self.kernels);
        self.kernels += 1;
        Ok(())
    }

    /// Text to follow the prelude.
    pub fn finish(self) -> String {
        format!(
            "#include <anywarp/amd/translated.h>\n#pragma clang force_cuda_host_device end\n\
             #pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Weverything\"\n\
             namespace __anywarp::translated {{\n{}}}\n\
             #pragma clang diagnostic pop\n#pragma clang force_cuda_host_device begin\n",
            self.text
        )
    }
}

/// A kernel's parameters, as types that lie where the PTX has them.
fn parameters(kernel: &Kernel, name: &str) -> Result<String> {
    let ends = [0].into_iter().chain(kernel.params.iter().map(|it| it.end));
    let declare = |(bytes, end): (&Range<u64>, u64)| {
        let size = bytes.end - bytes.start;
        let fits = |by: &u64| {
            size > 0 && size.is_multiple_of(*by) && end.next_multiple_of(*by) == bytes.start
        };
        let alignment = [8, 4, 2, 1].into_iter().chain((4..=10).map(|it| 1 << it)).find(fits);
        alignment.map(|it| format!("parameter<{size}, {it}>")).ok_or_else(|| {
            let message = format!("this device lacks a parameter whose size isn't a multiple of its alignment, as `{name}` has");
            Error::new(Cause::Unsupported, message)
        })
    };
    kernel.params.iter().zip(ends).map(declare).collect::<Result<Vec<_>>>().map(list)
}

fn type_of(bits: u32) -> String {
    if bits == 1 { "bool".into() } else { format!("u{bits}") }
}

fn spell(value: impl Into<Value>) -> String {
    match value.into() {
        Value::Register(register) => format!("r{}", register.number),
        Value::Constant { bits, value } => format!("{}({value:#x})", type_of(bits)),
    }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// Writes one kernel and its functions. Its methods are spread over the modules, by subject.
struct Writer<'a> {
    variables: &'a Variables<'a>,
    program: &'a Program,
    /// What names the files, if lines are wanted.
    lines: Option<&'a Module>,
    text: String,
}

impl Writer<'_> {
    fn line(&mut self, text: impl Display) {
        _ = writeln!(self.text, "{text}");
    }

    fn program(mut self, kernel: &Kernel, params: &str, number: usize, symbol: &str) -> String {
        let program = self.program;
        // The window of shared memory starts before the kernel's own variables, or with none before
        // the dynamic ones.
        self.line(format_args!(
            "extern __shared__ __attribute__((aligned({}))) char dynamic{number}[];",
            program.dynamic_shared_alignment
        ));
        let first = match program.static_shared {
            0 => format!("dynamic{number}"),
            bytes => {
                self.line(format_args!(
                    "static __shared__ __attribute__((aligned(1024))) char statics[{bytes}];"
                ));
                "statics".into()
            }
        };
        self.line(format_args!(
            "ANYWARP_FN shared_window shared() {{ return {{{first}, dynamic{number}, {}}}; }}",
            crate::SHARED_START
        ));
        let heads = Vec::from_iter(program.functions.iter().enumerate().skip(1).map(head));
        heads.iter().for_each(|head| self.line(format_args!("{head};")));
        for (head, function) in heads.iter().zip(&program.functions[1..]) {
            self.line(head);
            self.body(function);
        }
        self.kernel(kernel, params, symbol);
        self.text
    }

    /// The kernel reads its parameters where the launch has put them, so that it can index them.
    fn kernel(&mut self, kernel: &Kernel, declared: &str, symbol: &str) {
        let threads = kernel
            .required_block
            .map(|block| block.iter().fold(1u32, |all, &it| all.saturating_mul(it)));
        let bounds = threads
            .or(kernel.max_threads)
            .map(|it| format!("__launch_bounds__({})", it.clamp(1, 1024)));
        let head = format!("__global__ void {} kernel({declared})", bounds.unwrap_or_default());
        self.line(format_args!("{head} __asm__(\"{symbol}\");\n{head} {{"));
        self.line("auto* params = (constant<char>*)__builtin_amdgcn_kernarg_segment_ptr();");
        let Program { local_alignment, local_bytes, .. } = self.program;
        self.line(format_args!("alignas({local_alignment}) char local[{}];", local_bytes.max(&1)));
        if let Some(block) = kernel.required_block {
            self.line(format_args!("require_block({});", list(block)));
        }
        self.body(&self.program.functions[0]);
        self.line("}");
    }

    /// Writes a compound statement, which declares the registers that aren't parameters.
    fn body(&mut self, function: &Function) {
        // The PTX has said which products and sums are fused.
        self.line("{\n#pragma clang fp contract(off)\nlane_mask tested;");
        let conditions = function.blocks.iter().filter_map(|block| block.end.condition());
        let used =
            function.instructions().flat_map(|it| it.reads().chain(it.results.iter().copied()));
        let used = used.chain(conditions).chain(function.results.iter().copied());
        let mut registers = BTreeMap::from_iter(used.map(|it| (it.number, it)));
        function.params.iter().for_each(|it| _ = registers.remove(&it.number));
        registers.values().for_each(|&it| self.line(format_args!("{} = 0;", declare(it))));
        for (number, block) in function.blocks.iter().enumerate() {
            self.line(format_args!("b{number}: tested = 0;"));
            for instruction in &block.instructions {
                if let Some(file) = self.lines.and_then(|it| it.file_of(instruction.place)) {
                    let file = String::from_iter(file.bytes().map(|byte| format!("\\{byte:03o}")));
                    self.line(format_args!("#line {} \"{file}\"", instruction.place.line));
                }
                self.instruction(instruction);
            }
            self.line(match block.end {
                End::Jump(target) => format!("goto b{target};"),
                End::Branch(on, yes, no) => {
                    format!("if ({}) goto b{yes}; else goto b{no};", spell(on))
                }
                End::Return => {
                    format!("return {{{}}};", list(function.results.iter().copied().map(spell)))
                }
                End::Exit => "return;".into(),
                End::Unreachable => "__builtin_trap();".into(),
            });
        }
        self.line("}");
    }
}

fn declare(register: Register) -> String {
    format!("{} {}", type_of(register.bits), spell(register))
}

/// A function returns its results as words of 64 bits, and is told where the thread's local memory is.
fn head((number, function): (usize, &Function)) -> String {
    let params = function.params.iter().copied().map(declare).chain(["char* local".into()]);
    format!("static __device__ results<{}> f{number}({})", function.results.len(), list(params))
}
