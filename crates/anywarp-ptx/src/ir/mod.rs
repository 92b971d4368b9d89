//! The intermediate form: what one thread does, as a graph of blocks of simple operations.
//!
//! A value's type is its width in bits; an operation says whether it reads those bits as a float.
//! Registers may be written more than once, as in PTX. Every pure operation has a result for all
//! operands, so a target may run it in lanes that are idle.

pub(crate) mod builder;
mod fold;
mod op;
mod text;
mod verify;

pub(crate) use fold::{fold, ones, sign_extended};
pub use op::{
    Approximation, Atomic, Exchange, FloatOp, Native, Notice, Op, Rounding, Scope, Service, Sign,
    Special, Window,
};
pub(crate) use op::{EQUAL, GREATER, LESS, UNORDERED};
pub(crate) use verify::verify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    pub number: usize,
    /// 1, 8, 16, 32 or 64.
    pub bits: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Register(Register),
    /// The value has no bit set beyond the width.
    Constant {
        bits: u32,
        value: u64,
    },
}

impl Value {
    pub(crate) fn constant(bits: u32, value: u64) -> Self {
        Self::Constant { bits, value: value & ones(bits) }
    }

    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::Register(Register { bits, .. }) | Self::Constant { bits, .. } => bits,
        }
    }

    pub(crate) fn as_register(self) -> Option<Register> {
        if let Self::Register(register) = self { Some(register) } else { None }
    }

    pub(crate) fn as_constant(self) -> Option<u64> {
        if let Self::Constant { value, .. } = self { Some(value) } else { None }
    }
}

impl From<Register> for Value {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

/// A line of a source file that `.loc` names, or of the PTX itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Place {
    /// The number that `.file` gives it, plus one. 0 stands for the PTX.
    pub file: u32,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub results: Vec<Register>,
    pub operands: Vec<Value>,
    pub place: Place,
}

impl Instruction {
    pub(crate) fn copy(to: Register, from: Value) -> Self {
        Self { op: Op::Copy, results: vec![to], operands: vec![from], place: Place::default() }
    }

    /// One with no operands or results.
    pub(crate) fn bare(op: Op, place: Place) -> Self {
        Self { op, results: Vec::new(), operands: Vec::new(), place }
    }

    pub(crate) fn reads(&self) -> impl Iterator<Item = Register> + '_ {
        self.operands.iter().filter_map(|operand| operand.as_register())
    }
}

/// How a block ends. Blocks are named by their places in the function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    Jump(usize),
    /// To the first block if the condition holds, and otherwise to the second.
    Branch(Value, usize, usize),
    /// To the caller.
    Return,
    /// The thread ends.
    Exit,
    /// It follows a fault, from which no thread comes back.
    #[default]
    Unreachable,
}

impl End {
    pub(crate) fn targets(self) -> impl DoubleEndedIterator<Item = usize> {
        let targets = match self {
            Self::Jump(only) => [Some(only), None],
            Self::Branch(_, yes, no) => [Some(yes), Some(no)],
            _ => [None; 2],
        };
        targets.into_iter().flatten()
    }

    pub(crate) fn retarget(&mut self, mut change: impl FnMut(usize) -> usize) {
        match self {
            Self::Jump(only) => *only = change(*only),
            Self::Branch(_, yes, no) => (*yes, *no) = (change(*yes), change(*no)),
            _ => {}
        }
    }

    pub(crate) fn condition(self) -> Option<Register> {
        if let Self::Branch(condition, ..) = self { condition.as_register() } else { None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub instructions: Vec<Instruction>,
    pub end: End,
}

impl Block {
    pub(crate) fn ending(end: End) -> Self {
        Self { instructions: Vec::new(), end }
    }

    /// Puts another value in place of each register that it reads.
    pub(crate) fn change_reads(&mut self, change: impl Fn(Register) -> Value) {
        let condition = if let End::Branch(on, ..) = &mut self.end { Some(on) } else { None };
        let operands = self.instructions.iter_mut().flat_map(|it| &mut it.operands);
        for value in operands.chain(condition) {
            *value = value.as_register().map_or(*value, &change);
        }
    }

    /// Whether a thread that comes here has as good as ended.
    pub(crate) fn only_exits(&self) -> bool {
        self.instructions.is_empty() && self.end == End::Exit
    }
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub params: Vec<Register>,
    /// What the caller gets at a `Return`.
    pub results: Vec<Register>,
    /// It starts at the first, to which no block leads.
    pub blocks: Vec<Block>,
    /// Every register's number is below this.
    pub registers: usize,
}

impl Function {
    pub(crate) fn new_register(&mut self, bits: u32) -> Register {
        self.registers += 1;
        Register { number: self.registers - 1, bits }
    }

    pub(crate) fn add_block(&mut self, block: Block) -> usize {
        self.blocks.push(block);
        self.blocks.len() - 1
    }

    pub(crate) fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }

    /// How many places write each register. A parameter counts as written once.
    pub(crate) fn write_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.registers];
        let written = self.instructions().flat_map(|instruction| &instruction.results);
        written.chain(&self.params).for_each(|register| counts[register.number] += 1);
        counts
    }

    pub(crate) fn successors(&self) -> Vec<Vec<usize>> {
        self.blocks.iter().map(|block| block.end.targets().collect()).collect()
    }

    /// Keeps these blocks, in this order. None of them leads to any other.
    pub(crate) fn keep_blocks(&mut self, order: &[usize]) {
        let mut places = vec![0; self.blocks.len()];
        order.iter().enumerate().for_each(|(place, &block)| places[block] = place);
        self.blocks = order.iter().map(|&block| std::mem::take(&mut self.blocks[block])).collect();
        self.blocks.iter_mut().for_each(|block| block.end.retarget(|target| places[target]));
    }

    pub(crate) fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (number, block) in self.blocks.iter().enumerate() {
            block.end.targets().for_each(|target| predecessors[target].push(number));
        }
        predecessors
    }
}

/// One kernel, with all that it can call.
#[derive(Clone, Debug)]
pub struct Program {
    /// The kernel comes first.
    pub functions: Vec<Function>,
    /// Lanes to a warp: 32 or 64.
    pub lanes: u32,
    /// Whether it is for the checker.
    pub is_checked: bool,
    /// Each of its `.shared` variables, and its bytes in their window.
    pub shared_variables: Vec<(String, std::ops::Range<u64>)>,
    /// The size of those together.
    pub static_shared: u32,
    /// Where in its window a block's dynamic shared memory starts.
    pub dynamic_shared_start: u32,
    /// The local memory that a thread needs.
    pub local_bytes: u32,
    /// The greatest alignment that it asks of that, and of dynamic shared memory.
    pub local_alignment: u64,
    pub dynamic_shared_alignment: u64,
}

impl Program {
    /// Whether any of its functions has such an operation.
    pub fn has(&self, test: impl Fn(&Op) -> bool) -> bool {
        self.functions
            .iter()
            .flat_map(Function::instructions)
            .any(|instruction| test(&instruction.op))
    }
}
