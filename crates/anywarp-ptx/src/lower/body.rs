//! Walks a function's statements, and keeps track of what its names mean.

use super::Linker;
use super::line::Line;
use crate::ir::builder::{Builder, Term};
use crate::ir::{End, Function, Native, Op, Place, Register, Service, Special, Window};
use crate::module::{LEAST_ALIGNMENT, address_of_function, param_ranges};
use crate::syntax::{self, Operand, Space, Statement, Variable};
use crate::{MAX_PARAMS, invalid, lacking};
use anywarp_hal::Result;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;

#[derive(Clone)]
pub(super) enum Symbol<'m> {
    /// One register, or several for a vector or for 128 bits.
    Registers(Vec<Register>),
    /// A device function's parameter or result, or a call's, kept in registers as words.
    Argument(Vec<Register>),
    /// A kernel's parameter, by its offset.
    Param(u64),
    /// A local variable, by its offset in the function's frame and its alignment.
    Local(u64, u64),
    /// A shared, global or constant variable.
    Variable(&'m Variable),
    /// One of the module's functions.
    Function(usize),
    Label(usize),
    Targets(&'m [Operand]),
}

/// The names that a pair of braces declares.
#[derive(Default)]
struct Scope<'m> {
    symbols: HashMap<&'m str, Symbol<'m>>,
    /// Declarations such as `%r<100>`, whose registers are made as they are named.
    families: HashMap<&'m str, (&'m Variable, HashMap<u64, Vec<Register>>)>,
}

pub(super) struct Body<'m> {
    pub(super) linker: &'m Linker<'m>,
    pub(super) builder: &'m Builder,
    pub(super) is_kernel: bool,
    scopes: RefCell<Vec<Scope<'m>>>,
    /// The flag of `add.cc` and its kin.
    pub(super) carry: Register,
    /// The offsets, in the warp's local memory, of this function's frame and of what is free.
    frame: Register,
    pub(super) stack: Register,
    frame_bytes: Cell<u64>,
    /// The block in which the lanes last met for a matrix, if they are still together.
    pub(super) met_in: Cell<Option<usize>>,
    /// The block that runs once the frame is there, before the function's own code.
    prologue: usize,
    /// The frame's copy of each parameter whose address is taken, by the parameter's first word.
    copies: RefCell<HashMap<Register, u64>>,
}

/// The widths of the words that hold an argument. They depend on its size alone, so that both
/// sides of a call agree however each declares it.
pub(super) fn words(variable: &Variable) -> Result<Vec<u32>> {
    match variable.bytes() {
        0..=4 => Ok(vec![32]),
        bytes @ ..=MAX_PARAMS => Ok(vec![64; bytes.div_ceil(8) as usize]),
        _ => {
            let message = format!("an argument is larger than the limit of {MAX_PARAMS} bytes");
            Err(invalid(variable.line, message))
        }
    }
}

pub(super) fn function(linker: &Linker<'_>, source: &syntax::Function) -> Result<Function> {
    let builder = Builder::new(&source.name, linker.module.wave.is_some());
    builder.place.set(Place { file: 0, line: source.line });
    let (scopes, frame_bytes, copies) = Default::default();
    let body = Body {
        linker,
        builder: &builder,
        is_kernel: source.is_kernel,
        scopes,
        carry: builder.register(1),
        frame: builder.register(32),
        stack: builder.register(32),
        frame_bytes,
        met_in: Cell::new(None),
        prologue: builder.block(),
        copies,
    };
    body.scopes.borrow_mut().push(Scope::default());
    let start = builder.block();
    builder.move_to(body.prologue);
    builder.end(End::Jump(start));
    let (mut params, mut results) = (Vec::new(), Vec::new());
    if source.is_kernel {
        for (param, range) in source.params.iter().zip(param_ranges(&source.params)) {
            body.define(&param.name, Symbol::Param(range.start));
        }
    } else {
        params = body.declare_arguments(&source.params)?;
        params.push(body.frame);
        results = body.declare_arguments(&source.results)?;
    }
    builder.move_to(start);
    body.statements(source.body.as_deref().unwrap_or_default())?;
    builder.end(if source.is_kernel { End::Exit } else { End::Return });
    builder.place.set(Place { file: 0, line: source.line });
    body.make_frame();
    Ok(builder.take(params, results))
}

impl<'m> Body<'m> {
    fn statements(&'m self, statements: &'m [Statement]) -> Result<()> {
        let (builder, mut labels) = (self.builder, self.labels(statements));
        let mut source_line = None;
        for (at, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Open => {
                    let symbols = labels.remove(&at).unwrap_or_default();
                    self.scopes.borrow_mut().push(Scope { symbols, ..Scope::default() });
                }
                Statement::Close => _ = self.scopes.borrow_mut().pop(),
                Statement::Variable(variable) => self.declare(variable)?,
                Statement::Label(name) => {
                    if let Some(Symbol::Label(block)) = self.find(name) {
                        builder.end(End::Jump(block));
                        builder.move_to(block);
                    }
                }
                Statement::Targets(name, targets) => self.define(name, Symbol::Targets(targets)),
                // Line 0 marks code that belongs to no one line.
                Statement::Place(_, 0) => {}
                &Statement::Place(file, line) => {
                    source_line =
                        Some(Place { file: (file as u32).wrapping_add(1), line: line as u32 });
                }
                Statement::Instruction(instruction) => {
                    builder
                        .place
                        .set(source_line.unwrap_or(Place { file: 0, line: instruction.line }));
                    Line::new(self, instruction).translate()?;
                }
            }
        }
        Ok(())
    }

    /// The labels of each scope, by the place of its `{`. A branch may name one that comes later.
    fn labels(&self, statements: &'m [Statement]) -> HashMap<usize, HashMap<&'m str, Symbol<'m>>> {
        let (mut labels, mut open) = (HashMap::<_, HashMap<_, _>>::new(), Vec::new());
        for (at, statement) in statements.iter().enumerate() {
            match (statement, open.last()) {
                (Statement::Open, _) => open.push(at),
                (Statement::Close, _) => _ = open.pop(),
                (Statement::Label(name), Some(&scope)) => {
                    let label = Symbol::Label(self.builder.block());
                    labels.entry(scope).or_default().insert(&**name, label);
                }
                _ => {}
            }
        }
        labels
    }

    fn define(&self, name: &'m str, symbol: Symbol<'m>) {
        if let Some(scope) = self.scopes.borrow_mut().last_mut() {
            scope.symbols.insert(name, symbol);
        }
    }

    fn registers(&self, variable: &Variable) -> Vec<Register> {
        let bits = variable.ty.width();
        let count = variable.width * u64::from(bits.div_ceil(64));
        (0..count).map(|_| self.builder.register(bits.min(64))).collect()
    }

    fn declare(&self, variable: &'m Variable) -> Result<()> {
        let symbol = match variable.space {
            Space::Register if variable.numbered.is_some() => {
                if let Some(scope) = self.scopes.borrow_mut().last_mut() {
                    scope.families.insert(&variable.name, (variable, HashMap::new()));
                }
                return Ok(());
            }
            Space::Register => Symbol::Registers(self.registers(variable)),
            Space::Param => {
                let words =
                    Vec::from_iter(words(variable)?.iter().map(|&b| self.builder.register(b)));
                // A store may fill only part of a word, which must not keep an earlier call's alive.
                words
                    .iter()
                    .for_each(|&word| self.builder.set(word, self.builder.constant(word.bits, 0)));
                Symbol::Argument(words)
            }
            Space::Local => {
                Symbol::Local(self.allocate(variable.bytes(), variable.align), variable.align)
            }
            Space::Shared | Space::Global | Space::Const => Symbol::Variable(variable),
        };
        self.define(&variable.name, symbol);
        Ok(())
    }

    /// Declares a device function's parameters or results, and returns all their words.
    fn declare_arguments(&self, variables: &'m [Variable]) -> Result<Vec<Register>> {
        let mut all = Vec::new();
        for variable in variables {
            let words = Vec::from_iter(words(variable)?.iter().map(|&b| self.builder.register(b)));
            all.extend(&words);
            let is_register = variable.space == Space::Register;
            let symbol =
                if is_register { Symbol::Registers(words) } else { Symbol::Argument(words) };
            self.define(&variable.name, symbol);
        }
        Ok(all)
    }

    /// Takes room in the frame. Frames are aligned to 16 bytes, so more than that takes slack.
    fn allocate(&self, bytes: u64, align: u64) -> u64 {
        self.linker.needs.local_alignment.update(|most| most.max(align));
        let start = self.frame_bytes.get();
        let slack = align.saturating_sub(LEAST_ALIGNMENT);
        self.frame_bytes.set((start + slack + bytes).next_multiple_of(LEAST_ALIGNMENT));
        start + slack
    }

    /// Writes the first block, which claims the frame and tests that it fits.
    fn make_frame(&self) {
        let (builder, bytes) = (self.builder, self.frame_bytes.get());
        self.linker
            .needs
            .local_bytes
            .set(self.linker.needs.local_bytes.get().saturating_add(bytes));
        builder.move_to(0);
        if self.is_kernel {
            builder.set(self.frame, self.stack_bottom());
        }
        builder.set(self.stack, builder.term(self.frame) + bytes.min(1 << 30));
        let overflow = builder.block();
        builder.end(End::Branch(self.has_overflowed().value, overflow, self.prologue));
        builder.move_to(overflow);
        builder.push(Op::Service(Service::StackOverflow), &[], &[]);
    }

    fn stack_bottom(&self) -> Term<'m> {
        if self.builder.is_for_amd {
            return self.builder.constant(32, 0);
        }
        self.builder.special(Special::Lane) * self.builder.special(Special::LocalBytes)
    }

    pub(super) fn has_overflowed(&self) -> Term<'m> {
        let used = self.builder.term(self.stack) - self.stack_bottom();
        used.above(self.builder.special(Special::LocalBytes))
    }

    pub(super) fn find(&self, name: &str) -> Option<Symbol<'m>> {
        let family = name.trim_end_matches(|c: char| c.is_ascii_digit());
        for scope in self.scopes.borrow_mut().iter_mut().rev() {
            if let Some(symbol) = scope.symbols.get(name) {
                return Some(symbol.clone());
            }
            // The family's own name may end with digits.
            for (family, number) in (family.len()..name.len()).take(8).map(|at| name.split_at(at)) {
                if let Some((variable, members)) = scope.families.get_mut(family)
                    && let Some(number) =
                        number.parse().ok().filter(|&n| Some(n) < variable.numbered)
                {
                    let registers =
                        members.entry(number).or_insert_with(|| self.registers(variable));
                    return Some(Symbol::Registers(registers.clone()));
                }
            }
        }
        let module = self.linker.module;
        let variable = module.variables.get(name).map(|&at| &module.syntax.variables[at]);
        let function = || module.syntax.function_numbers.get(name).copied().map(Symbol::Function);
        variable.map(Symbol::Variable).or_else(function)
    }

    /// A symbol's address in its own state space, with the window that it is an offset into.
    pub(super) fn address(
        &self,
        symbol: Symbol<'m>,
        line: u32,
    ) -> Result<(Term<'m>, Option<Window>)> {
        let builder = self.builder;
        let offset = |offset: u64| builder.constant(32, offset);
        let (address, window) = match symbol {
            Symbol::Param(start) => (offset(start), Window::Params),
            Symbol::Local(start, ..=LEAST_ALIGNMENT) => (self.in_frame(start), Window::Local),
            Symbol::Local(start, align) => (self.in_frame(start) & !(align - 1), Window::Local),
            Symbol::Argument(words) => (self.in_frame(self.copy_of(&words)), Window::Local),
            Symbol::Variable(variable) if variable.space == Space::Shared => {
                match variable.is_extern {
                    true => {
                        self.linker
                            .needs
                            .dynamic_shared_alignment
                            .update(|most| most.max(variable.align));
                        (builder.special(Special::DynamicSharedStart), Window::Shared)
                    }
                    false => (offset(self.linker.shared_offset(variable)?), Window::Shared),
                }
            }
            Symbol::Variable(variable) => {
                let Some(&start) = self.linker.module.offsets.get(&variable.name) else {
                    return Err(lacking(line, format_args!("a definition of `{}`", variable.name)));
                };
                if builder.is_for_amd {
                    let is_global = variable.space == Space::Global;
                    let window = if is_global { Window::Global } else { Window::Module };
                    return Ok((self.address_on_amd(variable), Some(window)));
                }
                let start = builder.constant(64, start);
                if variable.space == Space::Global {
                    return Ok((builder.special(Special::Start(Window::Module)) + start, None));
                }
                (start, Window::Module)
            }
            Symbol::Function(number) => {
                return Ok((builder.constant(64, address_of_function(number)), None));
            }
            _ => return Err(invalid(line, "this operand has no address")),
        };
        Ok((address, Some(window)))
    }

    pub(super) fn address_on_amd(&self, variable: &Variable) -> Term<'m> {
        self.builder.native(Native::Variable(variable.name.as_str().into()), &[], 64)
    }

    fn in_frame(&self, start: u64) -> Term<'m> {
        self.builder.term(self.frame) + start
    }

    /// The offset in the frame of a parameter's copy.
    fn copy_of(&self, words: &[Register]) -> u64 {
        *self.copies.borrow_mut().entry(words[0]).or_insert_with(|| {
            let (builder, start) = (self.builder, self.allocate(8 * words.len() as u64, 1));
            let here = builder.move_to(self.prologue);
            let first = super::memory::accessed(Window::Local, self.in_frame(start));
            for (&word, at) in words.iter().zip(0u64..) {
                let store = Op::Store { window: Some(Window::Local), is_volatile: false };
                builder.push(store, &[], &[first + 8 * at, builder.term(word)]);
            }
            builder.move_to(here);
            start
        })
    }
}
