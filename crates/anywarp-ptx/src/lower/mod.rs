//! Translates PTX to the intermediate form. This is the one place that says what each instruction
//! means, for every target.
//!
//! `body` walks a function's statements and `line` reads one instruction's modifiers and operands.
//! The other modules each have a family of instructions. Where NVIDIA's manual is silent they do
//! what an sm_90 GPU does, to which the suite's record holds them.

mod approximate;
mod asynchronous;
mod bits;
mod body;
mod calls;
mod compare;
mod convert;
mod float;
mod formats;
mod integer;
mod library;
mod line;
mod matrix;
mod memory;
mod moves;
mod special;
mod video;
mod warp;

use crate::ir::{End, Op, Program, Special, Value};
use crate::module::{LEAST_ALIGNMENT, Module};
use crate::syntax::Variable;
use crate::{MAX_LOCAL, MAX_SHARED, SHARED_START, SHARED_WINDOW, invalid};
use anywarp_hal::Result;
pub use library::is_supplied;
use line::Line;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::Range;

/// On AMD, the bytes that recursion and `alloca` may add to a thread's local variables.
const AMD_STACK: u64 = 4096;

/// Where one of a program's functions comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Callee {
    /// The module has it, with this number.
    Defined(usize),
    Product(matrix::Product),
    Tiles(matrix::Tiles),
}

/// What the functions of one program share while they are translated.
struct Linker<'m> {
    module: &'m Module,
    functions: RefCell<Vec<Callee>>,
    /// Each one's place among those.
    numbers: RefCell<HashMap<Callee, usize>>,
    /// The offset of each shared variable that has been named.
    shared: RefCell<HashMap<*const Variable, u64>>,
    /// Their names and bytes, in order.
    shared_variables: RefCell<Vec<(String, Range<u64>)>>,
    /// Their size without any gaps.
    shared_bytes: Cell<u64>,
    needs: Needs,
}

/// What the functions have asked of memory so far.
#[derive(Default)]
struct Needs {
    /// The functions' local variables together.
    local_bytes: Cell<u64>,
    /// Whether a thread's stack can grow beyond those.
    uses_alloca: Cell<bool>,
    local_alignment: Cell<u64>,
    dynamic_shared_alignment: Cell<u64>,
}

impl Linker<'_> {
    /// The program's number for a function, which will be translated in turn.
    fn function(&self, callee: Callee) -> usize {
        let mut functions = self.functions.borrow_mut();
        *self.numbers.borrow_mut().entry(callee).or_insert_with(|| {
            functions.push(callee);
            functions.len() - 1
        })
    }

    /// Where another shared variable could start.
    fn next_shared(&self) -> u64 {
        let end =
            self.shared_variables.borrow().last().map_or(SHARED_START, |(_, bytes)| bytes.end);
        end + if end < SHARED_WINDOW / 2 { self.module.gap() } else { 0 }
    }

    /// Where a shared variable is in its window. Only those that a kernel names take room.
    fn shared_offset(&self, variable: &Variable) -> Result<u64> {
        let offset = *self.shared.borrow_mut().entry(variable).or_insert_with(|| {
            let start = self.next_shared().next_multiple_of(variable.align);
            self.shared_variables
                .borrow_mut()
                .push((variable.name.clone(), start..start + variable.bytes()));
            self.shared_bytes
                .set(self.shared_bytes.get().next_multiple_of(variable.align) + variable.bytes());
            start
        });
        if self.shared_bytes.get() > MAX_SHARED {
            let message =
                format!("a kernel's shared variables pass the limit of {MAX_SHARED} bytes");
            return Err(invalid(variable.line, message));
        }
        Ok(offset)
    }
}

pub(crate) fn program(module: &Module, kernel: usize) -> Result<Program> {
    let linker = Linker {
        module,
        needs: Needs::default(),
        functions: Default::default(),
        numbers: Default::default(),
        shared: Default::default(),
        shared_variables: Default::default(),
        shared_bytes: Default::default(),
    };
    linker.function(Callee::Defined(kernel));
    let mut functions = Vec::new();
    while let Some(callee) = { linker.functions.borrow().get(functions.len()).copied() } {
        functions.push(match callee {
            Callee::Defined(number) => body::function(&linker, &module.syntax.functions[number])?,
            Callee::Tiles(tiles) => tiles.function(),
            Callee::Product(product) => product.function(module.wave.is_some()),
        });
    }
    let mut program = Program {
        functions,
        lanes: module.lanes(),
        static_shared: linker.shared_bytes.get() as u32,
        // Some instructions want a dynamic array aligned to 1,024 bytes, the most that one can ask.
        dynamic_shared_start: linker.next_shared().next_multiple_of(1024) as u32,
        is_checked: module.is_checked,
        shared_variables: linker.shared_variables.take(),
        local_bytes: 0,
        local_alignment: linker.needs.local_alignment.get().max(LEAST_ALIGNMENT),
        dynamic_shared_alignment: linker.needs.dynamic_shared_alignment.get().max(LEAST_ALIGNMENT),
    };
    let is_unbounded = linker.needs.uses_alloca.get() || crate::passes::has_recursion(&program);
    let local_bytes = match linker.needs.local_bytes.get() {
        // Every thread that a GPU has under way takes this much, and not only those of a few workers.
        0 if module.wave.is_some() && !linker.needs.uses_alloca.get() => 0,
        frames if is_unbounded && module.wave.is_some() => frames.saturating_add(AMD_STACK),
        _ if is_unbounded => MAX_LOCAL,
        frames => frames,
    };
    let local_bytes = local_bytes.min(MAX_LOCAL);
    program.local_bytes = local_bytes.next_multiple_of(LEAST_ALIGNMENT) as u32;
    fill_in_sizes(&mut program, module, is_unbounded || linker.needs.local_bytes.get() > MAX_LOCAL);
    Ok(program)
}

/// Replaces the sizes that weren't known during translation. Unless a stack `may_overflow`, the
/// tests for that go.
fn fill_in_sizes(program: &mut Program, module: &Module, may_overflow: bool) {
    for function in &mut program.functions {
        for instruction in function.blocks.iter_mut().flat_map(|block| &mut block.instructions) {
            let size = match instruction.op {
                Op::Special(Special::DynamicSharedStart) if module.wave.is_none() => {
                    program.dynamic_shared_start
                }
                Op::Special(Special::LocalBytes) => program.local_bytes,
                _ => continue,
            };
            (instruction.op, instruction.operands) =
                (Op::Copy, vec![Value::constant(32, size.into())]);
        }
        // A function's first block ends with that test.
        if let (End::Branch(_, _, fits), false) = (function.blocks[0].end, may_overflow) {
            function.blocks[0].end = End::Jump(fits);
        }
    }
}

/// Translates one instruction, apart from its guard.
fn instruction(line: &Line<'_>) -> Result<()> {
    let is_float = line.types.first().is_some_and(|ty| ty.is_float());
    match line.name {
        "add" | "sub" | "mul" | "mad" | "fma" if is_float => float::arithmetic(line),
        "div" | "rcp" | "sqrt" if is_float => float::quotient_or_root(line),
        "min" | "max" if is_float => float::min_or_max(line),
        "abs" | "neg" | "copysign" if is_float => float::change_sign(line),
        "testp" => float::test(line),
        "rsqrt" | "ex2" | "lg2" | "sin" | "cos" | "tanh" => approximate::function(line),
        "add" | "sub" | "addc" | "subc" => integer::sum(line),
        "mul" | "mad" | "madc" | "mul24" | "mad24" => integer::product(line),
        "div" | "rem" => integer::quotient(line),
        "min" | "max" => integer::min_or_max(line),
        "abs" | "neg" | "sad" => integer::magnitude(line),
        "dp4a" | "dp2a" => integer::dot_product(line),
        "and" | "or" | "xor" | "not" | "cnot" | "lop3" => bits::logic(line),
        "shl" | "shr" | "shf" => bits::shift(line),
        "popc" | "clz" | "brev" | "bfind" => bits::count(line),
        "bfe" | "bfi" | "szext" | "bmsk" => bits::field(line),
        "fns" => bits::find_nth(line),
        "prmt" => bits::permute(line),
        "set" | "setp" => compare::compare(line),
        "selp" | "slct" => compare::select(line),
        "cvt" => convert::convert(line),
        "mov" => moves::mov(line),
        "cvta" | "isspacep" => moves::address_space(line),
        "alloca" | "stacksave" | "stackrestore" => moves::stack(line),
        "ld" | "ldu" => memory::load(line),
        "st" => memory::store(line),
        "atom" | "red" => memory::atomic(line),
        "membar" | "fence" | "nanosleep" => memory::fence(line),
        "bar" | "barrier" => warp::barrier(line),
        "shfl" => warp::shuffle(line),
        "vote" | "match" | "activemask" | "elect" => warp::vote(line),
        "redux" => warp::reduce(line),
        "mma" => matrix::mma(line),
        "wmma" => matrix::wmma(line),
        "ldmatrix" | "stmatrix" => matrix::transfer(line),
        "movmatrix" => matrix::transpose(line),
        "cp" => asynchronous::copy(line),
        "mbarrier" => asynchronous::barrier(line),
        "call" => calls::call(line),
        "bra" | "brx" | "ret" | "exit" | "trap" | "brkpt" => calls::transfer(line),
        // Hints, and ordering between launches, which don't overlap here.
        "prefetch" | "prefetchu" | "applypriority" | "discard" | "pmevent" | "griddepcontrol"
        | "setmaxnreg" => line.ignore_the_rest(),
        // A policy is only ever handed to an access, as a hint.
        "createpolicy" => line.output(line.builder().constant(64, 0)).and(line.ignore_the_rest()),
        name if name.starts_with('v') => video::video(line),
        _ => Err(line.lacking()),
    }
}
