//! Writes a program in LLVM's text form, with a warp's lanes as the elements of vectors.
//!
//! Blocks follow each other in their order, and each has a *mask* of the lanes that are there. Pure
//! operations run in every lane, on the bases that their shapes leave to compute; only accesses and
//! calls heed the mask. The text has typed pointers and few intrinsics, so that every clang from
//! version 14 on reads it, for any processor.

pub mod abi;
mod arithmetic;
mod calls;
mod checks;
mod control;
mod exchanges;
mod llvm;
mod memory;
mod prefetch;
mod registers;
mod runtime;
mod scattered;
mod waits;

use crate::analysis::{Analysis, Layout};
use crate::ir::{Instruction, Op, Program, Window};
use llvm::{Library, Writer};
use registers::Held;
use std::collections::HashMap;

/// The stack that a warp has for calls, in bytes.
const CALL_STACK: usize = 16 << 20;

/// What the code may count on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// What [`row_of`] gives for the blocks that it will run, or 1 for any.
    pub row: u32,
    /// Whether the processor has quick masked loads and stores of every width.
    pub has_masks: bool,
}

/// How many consecutive lanes are sure to be in one row of a block of this width.
pub fn row_of(width: u32, lanes: u32) -> u32 {
    Some(1 << width.trailing_zeros().min(lanes.ilog2())).filter(|&row| row >= 8).unwrap_or(1)
}

/// The symbol of a kernel's [`abi::Entry`].
pub fn symbol_of(kernel: &str) -> String {
    // A name of PTX's may start with `%`, and may be that of a function of the C library.
    format!("kernel.{}", kernel.replace('%', "-"))
}

/// A definition of [`abi::TEXT`], to follow a unit.
pub fn embed(ptx: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:02x}"),
    };
    let text = String::from_iter(ptx.bytes().chain([0]).map(escape));
    format!("@{} = constant [{} x i8] c\"{text}\"\n", abi::TEXT, ptx.len() + 1)
}

/// A unit that exports an [`abi::Entry`] for each program.
pub fn emit(programs: &[&Program], options: Options) -> String {
    let mut library = Library::default();
    for &program in programs {
        let symbol = &symbol_of(&program.functions[0].name);
        let layout = Layout { lanes: program.lanes, row: options.row };
        let mut follows_rows = program.functions.len() == 1;
        for (number, function) in program.functions.iter().enumerate() {
            let analysis = &Analysis::of(function, number == 0, layout);
            follows_rows &= prefetch::follows_rows(function, analysis);
            let emitter = Emitter {
                out: Writer::new(&mut library),
                symbol,
                program,
                number,
                analysis,
                layout,
                has_masks: options.has_masks,
                takes_turns: function.instructions().any(|it| matches!(it.op, Op::Pause)),
                follows_rows,
                current: HashMap::new(),
                slots: HashMap::new(),
                turns: HashMap::new(),
                events: 0,
            };
            emitter.function();
        }
        library.define(entry(symbol, program, follows_rows));
    }
    library.finish()
}

fn entry(symbol: &str, program: &Program, follows_rows: bool) -> String {
    let has = |test: fn(&Op) -> bool| program.has(test);
    let uses_shared =
        has(|op| matches!(op, Op::Special(crate::ir::Special::Start(Window::Shared))));
    let overlap = match (
        has(|op| op.waits() && !matches!(op, Op::Exchange(_))),
        has(|op| matches!(op, Op::Pause)),
    ) {
        _ if program.is_checked => abi::overlap::BLOCK,
        (false, false) if follows_rows && !uses_shared => abi::overlap::ROWS,
        (false, false) => abi::overlap::NONE,
        (false, true) if !uses_shared => abi::overlap::FREE,
        _ => abi::overlap::BLOCK,
    };
    // No frame can hold more than a few vectors for each register, and a call has its arguments.
    let registers: usize = program.functions.iter().map(|function| function.registers).sum();
    let reserve = (128 << 10) + 4 * 8 * program.lanes as usize * registers;
    let stack_bytes = if program.functions.len() > 1 { 2 * reserve + CALL_STACK } else { reserve };
    let Program { dynamic_shared_start, local_bytes, .. } = program;
    format!(
        "@{symbol} = constant {{ i32, i32, i32, i32, i64, i64, void (i64)* }} {{ i32 {}, i32 {overlap}, \
         i32 {dynamic_shared_start}, i32 {local_bytes}, i64 {stack_bytes}, i64 {reserve}, \
         void (i64)* @{symbol}.0 }}, align 8\n",
        abi::VERSION
    )
}

/// Writes one function. Its methods are spread over the modules, by subject.
struct Emitter<'a> {
    out: Writer<'a>,
    /// The kernel's. A function's name is this and its number.
    symbol: &'a str,
    program: &'a Program,
    number: usize,
    analysis: &'a Analysis<'a>,
    layout: Layout,
    has_masks: bool,
    /// Whether the function has a loop in which warps take turns.
    takes_turns: bool,
    follows_rows: bool,
    /// The registers that the block has read or written so far.
    current: HashMap<usize, Held>,
    /// Where those that cross blocks are kept.
    slots: HashMap<usize, registers::Slots>,
    /// For each polling loop's header, the turns that lanes have taken since any entered it.
    turns: HashMap<usize, llvm::Slot>,
    /// How many places tell the checker something.
    events: u32,
}

impl Emitter<'_> {
    /// Writes an instruction that no lane is parked at, and returns its results.
    fn instruction(&mut self, instruction: &Instruction, mask: &llvm::Value) -> Vec<Held> {
        match instruction.op {
            Op::Special(special) => vec![self.special(special, instruction.results[0])],
            Op::Load { .. } | Op::Store { .. } | Op::Atomic { .. } | Op::Fence(_) => {
                self.access(instruction, mask)
            }
            Op::Call(_) | Op::Library { .. } => self.call(instruction, mask),
            Op::Enter | Op::Leave | Op::Notice(_) => {
                self.tell(instruction, mask);
                Vec::new()
            }
            Op::Service(service) => self.service(service, instruction, mask),
            Op::ActiveLanes { .. } => vec![Held::flat(mask.clone(), self.layout)],
            Op::Permute => {
                let offered = self.read_vector(instruction.operands[0]);
                vec![self.permute(&offered, instruction.operands[1])]
            }
            Op::Exchange(_)
            | Op::Barrier { .. }
            | Op::GridBarrier
            | Op::Poll { .. }
            | Op::Regroup
            | Op::Pause => self.wait_together(instruction, mask),
            _ => vec![self.pure(instruction)],
        }
    }
}
